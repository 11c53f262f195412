"""Puts programs in standby: by launching them, by attaching to them, or through the global hook."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from enum import IntEnum

from ... import _native
from ..._values import Path
from ...errors import Error, UsageError
from ._options import CaptureOptions, EnvironmentModification, environment_json, options_json


class ResultCode(IntEnum):
    """The codes of RenderDoc's that these functions give."""

    Succeeded = 0
    UnknownError = 1
    InternalError = 2
    FileNotFound = 3
    InjectionFailed = 4
    InvalidParameter = 29


@dataclass(eq=False)
class ResultDetails:
    """Success, or why not. It is true on success, and equals its own `ResultCode`."""

    code: ResultCode = ResultCode.Succeeded
    _message: str = "Success"

    def OK(self) -> bool:
        return self.code == ResultCode.Succeeded

    def Message(self) -> str:
        return self._message

    def __bool__(self) -> bool:
        return self.OK()

    def __eq__(self, other: object) -> bool:
        return self.code == (other.code if isinstance(other, ResultDetails) else other)

    def __str__(self) -> str:
        return self._message


@dataclass
class ExecuteResult:
    result: ResultDetails = field(default_factory=ResultDetails)
    ident: int = 0
    """The port at which the program listens for target control, or 0 after a failure."""


def _attempt(work: Callable[[], int | None]) -> ExecuteResult:
    try:
        return ExecuteResult(ident=work() or 0)
    except (UsageError, OverflowError) as error:
        return ExecuteResult(ResultDetails(ResultCode.InvalidParameter, str(error)))
    except Error as error:
        return ExecuteResult(ResultDetails(ResultCode.InjectionFailed, str(error)))


def ExecuteAndInject(
    app: Path,
    workingDir: Path,
    cmdLine: str,
    env: Iterable[EnvironmentModification],
    capturefile: Path,
    opts: CaptureOptions,
    waitForExit: bool,
) -> ExecuteResult:
    """Launches a program in standby. Each capture is `<capturefile>_frame<N>.reel`.

    An empty `workingDir` is the program's own folder, and an empty `capturefile` a name in the user's cache.
    """
    arguments = app, workingDir or None, cmdLine, environment_json(env), capturefile or None, options_json(opts)
    return _attempt(lambda: _native.execute_and_inject(*arguments, bool(waitForExit)))


def InjectIntoProcess(
    pid: int, env: Iterable[EnvironmentModification], capturefile: Path, opts: CaptureOptions, waitForExit: bool
) -> ExecuteResult:
    """Attaches to a process that is in standby or under the hook. Vulkan lets no layer into any other."""
    arguments = pid, environment_json(env), capturefile or None, options_json(opts)
    return _attempt(lambda: _native.inject(*arguments, bool(waitForExit)))


def StartGlobalHook(pathmatch: str, logfile: Path, opts: CaptureOptions) -> ResultDetails:
    """Puts in standby each new program of this user whose path holds `pathmatch`. It needs no special rights."""
    return _attempt(lambda: _native.start_hook(pathmatch, logfile or None, options_json(opts))).result


def StopGlobalHook() -> None:
    """Removes the hook. Programs in which it has woken stay in standby."""
    _native.stop_hook()


def IsGlobalHookActive() -> bool:
    return _native.is_hook_active()


def CanGlobalHook() -> bool:
    return _native.can_hook()
