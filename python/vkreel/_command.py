"""Runs the `vkreel` command in a process of its own, for work that starts programs or loads a driver."""

from __future__ import annotations

import codecs
import contextlib
import json
import os
import re
import signal
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import IO, Any, Protocol, TypeAlias, runtime_checkable

from ._values import Path
from .errors import CrashError, Error, TimeLimitError, UsageError

Frames: TypeAlias = int | tuple[int, int] | range | str
"""One frame, the first and the last, a `range`, or `"A-B"`."""

# Unlike `-m vkreel`, this finds the same package however it was imported and whatever the current folder holds.
_START = "import sys; sys.path.append(sys.argv.pop(1)); from vkreel.__main__ import main; main()"
OWN_COMMAND = [sys.executable, "-I", "-S", "-c", _START, os.path.dirname(os.path.dirname(os.path.abspath(__file__)))]

_USAGE_STATUS = 2
_POLL_SECONDS = 0.01
_STOPPING_SECONDS = 5


@runtime_checkable
class _OpenFile(Protocol):
    def _to_inherit(self) -> tuple[str, list[int]]:
        """The argument that stands for it, and the descriptors that the command must inherit."""


@dataclass(frozen=True)
class Finished:
    status: int
    """Negative if a signal ended the process."""
    stdout: bytes
    stderr: str
    peak_memory: int
    """Resident bytes, as last seen before the process ended."""

    @property
    def errors(self) -> list[str]:
        return re.findall(r"vkreel: error: (.*)", self.stderr)

    def json(self, failure: type[Error]) -> Any:
        """The result that `--json` printed. If there is none, this raises the command's error."""
        if self.status < 0:
            last_words = "".join(f"\n{line}" for line in self.stderr.splitlines()[-10:])
            raise CrashError(f"the process crashed ({signal.strsignal(-self.status)}){last_words}")
        if not self.stdout:
            raise self.error(failure)
        return json.loads(self.stdout)

    def error(self, failure: type[Error]) -> Error:
        cause = "\n".join(self.errors) or self.stderr.strip().partition("\n\n")[0].removeprefix("error: ")
        return (UsageError if self.status == _USAGE_STATUS else failure)(cause or f"exit status {self.status}")


def frame_range(frames: Frames) -> tuple[int, int]:
    """The first frame and the last."""
    ends: Sequence[int | str]
    if isinstance(frames, range):
        ends = [frames.start, frames.stop - 1] if frames.step == 1 else []
    else:
        ends = frames if isinstance(frames, tuple | list) else str(frames).split("-")
    if len(ends) not in (1, 2) or not all(str(end).isdecimal() for end in ends) or int(ends[0]) > int(ends[-1]):
        raise UsageError(f"frames cannot be {frames!r}: give a number from 0 up, or the first and the last")
    return int(ends[0]), int(ends[-1])


def flags(frames: Frames | None = None, **values: object) -> list[str]:
    """`loop=2, verify=True, gpu=None` becomes `--loop=2 --verify`."""
    values["frames"] = None if frames is None else "{}-{}".format(*frame_range(frames))
    given = {
        name.replace("_", "-"): value for name, value in values.items() if value is not None and value is not False
    }
    return [f"--{name}" if value is True else f"--{name}={_text(value)}" for name, value in given.items()]


def _text(value: object) -> str:
    return os.fspath(value) if isinstance(value, os.PathLike) else str(value)


def run(
    arguments: Iterable[Path],
    *,
    timeout: float | None = None,
    env: Mapping[str, str] | None = None,
    shows_output: bool = False,
) -> Finished:
    """Files take the output, since a program's children can keep a pipe open long after it has ended.

    An open capture among the arguments reaches the command as that very file.
    """
    passed = [it._to_inherit() if isinstance(it, _OpenFile) else (it, []) for it in arguments]
    with tempfile.TemporaryFile() as stdout, tempfile.TemporaryFile() as stderr:
        process = subprocess.Popen(
            [*OWN_COMMAND, *(argument for argument, _ in passed)],
            pass_fds=[descriptor for _, descriptors in passed for descriptor in descriptors],
            stdin=None if shows_output else subprocess.DEVNULL,
            stdout=None if shows_output else stdout,
            stderr=stderr,
            env={**os.environ, **(env or {})},
        )
        messages, started, peak_memory = _Messages(stderr, shows_output), time.monotonic(), 0
        try:
            while process.poll() is None:
                if timeout is not None and time.monotonic() - started > timeout:
                    raise TimeLimitError(f"it had not finished after {timeout:g} seconds, and was stopped")
                time.sleep(_POLL_SECONDS)
                peak_memory = max(peak_memory, _peak_memory(process.pid))
                messages.read()
        finally:
            _stop(process)
            messages.read()
        stdout.seek(0)
        return Finished(process.returncode, stdout.read(), messages.text, peak_memory)


class _Messages:
    """Follows a file as it grows. Passing it on through `sys.stderr` lets a notebook show it."""

    _KEPT_CHARACTERS = 1 << 16

    def __init__(self, file: IO[bytes], is_shown: bool) -> None:
        self._file, self._is_shown, self._offset = file, is_shown, 0
        self._decoder = codecs.getincrementaldecoder("utf-8")("replace")
        self.text = ""

    def read(self) -> None:
        while data := os.pread(self._file.fileno(), 1 << 20, self._offset):
            self._offset += len(data)
            text = self._decoder.decode(data)
            self.text = (self.text + text)[-self._KEPT_CHARACTERS :]
            if self._is_shown:
                print(text, end="", file=sys.stderr, flush=True)


def _peak_memory(pid: int) -> int:
    # The figure that `wait4` gives starts from this process's own.
    with contextlib.suppress(OSError), open(f"/proc/{pid}/status") as status:
        return sum(int(line.split()[1]) << 10 for line in status if line.startswith("VmHWM:"))
    return 0


def _stop(process: subprocess.Popen[bytes]) -> None:
    """`capture` passes the first signal on to its program, and then completes the file."""
    process.terminate()
    try:
        process.wait(_STOPPING_SECONDS)
    except subprocess.TimeoutExpired:
        process.kill()
        process.wait()
