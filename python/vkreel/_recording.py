"""Makes a capture."""

from __future__ import annotations

import os
import shlex
import shutil
import tempfile
import weakref
from collections.abc import Iterable, Mapping

from . import _command
from ._capture import Capture
from ._command import Frames, flags
from ._values import Path
from .errors import CaptureError, UsageError


def capture(
    command: Path | Iterable[Path],
    output: Path | None = None,
    *,
    frames: Frames | None = None,
    exit_after: bool = True,
    last: int | None = None,
    checksums: bool = False,
    screenshots: Path | None = None,
    gl: bool = False,
    frame_per_submit: bool = False,
    validate: bool = False,
    callstacks: bool = False,
    cwd: Path | None = None,
    env: Mapping[str, str] | None = None,
    timeout: float | None = None,
    options: Iterable[str] = (),
) -> Capture:
    """Runs a program to its end under `vkreel capture`, and opens the capture.

    A program that fails or crashes still gives its capture; see `Capture.exit_status`.

    Args:
        command: The program and its arguments. Text is split as a shell would.
        output: The file to write. By default it is a temporary one, which lasts as long as the `Capture`.
        frames: Only this frame, or these. `100` is the frame with that number.
        exit_after: With `frames`, ends the program after the last of them.
        last: Only the last so many frames before the program exits or crashes.
        checksums: Also stores the hashes that `Capture.replay(verify=True)` compares.
        screenshots: A folder for the live frames.
        gl: Runs an OpenGL program on Zink.
        frame_per_submit: Ends a frame at every submit.
        validate: Runs the validation layer, and stores its messages with their calls.
        callstacks: Stores where the program made each call.
        cwd: The program's working folder.
        env: Variables to add to the program's environment.
        timeout: Seconds after which the program is ended and `TimeLimitError` raised.
        options: Further flags of `vkreel capture`, such as `["--hud"]`.
    """
    if isinstance(command, str | os.PathLike):
        command = [command] if os.path.isfile(command) else shlex.split(os.fspath(command))
    if not (words := list(command)):
        raise UsageError("the command is empty: give a program and its arguments")
    chosen = flags(
        frames,
        exit_after=exit_after and frames is not None,
        last=last,
        checksums=checksums,
        screenshots=screenshots,
        gl=gl,
        frame_per_submit=frame_per_submit,
        validate=validate,
        callstacks=callstacks,
        working_dir=cwd,
    )
    arguments: list[Path] = [*chosen, *options, "--", *(os.fspath(word) for word in words)]
    if output is not None:
        return _record(output, arguments, env, timeout)
    folder = tempfile.mkdtemp(prefix="vkreel-")
    try:
        made = _record(os.path.join(folder, "capture.reel"), arguments, env, timeout)
    except BaseException:
        shutil.rmtree(folder)
        raise
    weakref.finalize(made, _remove, folder, os.getpid())
    return made


def _remove(folder: str, owner: int) -> None:
    """A fork leaves the folder to its parent."""
    if os.getpid() == owner:
        shutil.rmtree(folder, ignore_errors=True)


def _record(output: Path, arguments: list[Path], env: Mapping[str, str] | None, timeout: float | None) -> Capture:
    finished = _command.run(["capture", *flags(output=output), *arguments], timeout=timeout, env=env, shows_output=True)
    if finished.errors or "vkreel: wrote " not in finished.stderr:
        raise finished.error(CaptureError)
    made = Capture(output)
    made.exit_status = finished.status
    return made
