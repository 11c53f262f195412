"""An open capture."""

from __future__ import annotations

import json
import operator
import os
import pathlib
import warnings
from collections.abc import Iterable, Iterator
from typing import Any

from . import _command, _native
from ._command import Frames, flags
from ._frame import Frame
from ._values import Path
from .errors import CaptureWarning, FrameError, ReplayError

_CALLS_AT_ONCE = 1000

os.register_at_fork(
    before=_native.before_fork, after_in_parent=_native.after_fork_in_parent, after_in_child=_native.after_fork_in_child
)


class Capture:
    """A `.reel`, an `.rdc` or a `.gfxr` that is open for questions. `vkreel.open` and `vkreel.capture` give one.

    It stays the file that was opened, whatever is later put at its `path`.
    """

    def __init__(self, path: Path, *, gpu: int | Path | None = None, validate: bool = False) -> None:
        self.path = pathlib.Path(path).absolute()
        self.exit_status: int | None = None
        """The program's status, as a shell gives it, if `vkreel.capture` made this capture."""
        self._gpu = None if gpu is None else str(gpu)
        same_file = path._to_inherit()[0] if isinstance(path, Capture) else self.path
        self._native: _native.Capture = _native.Capture(same_file, self._gpu, validate)
        if damage := self._native.damage():
            warnings.warn(f"{self.path}: {damage}", CaptureWarning, stacklevel=3)

    @property
    def info(self) -> dict[str, Any]:
        """What the capture holds and where it was made, as `vkreel info --json` gives it."""
        return dict(json.loads(self._native.info()))

    @property
    def frame_numbers(self) -> list[int]:
        """The numbers of its frames, which are the program's own."""
        return self._native.frame_numbers()

    def frame(self, number: int | None = None) -> Frame:
        """A frame by its number. The default is the last that ends at a boundary, else the only one."""
        if number is not None and not 0 <= operator.index(number) < 1 << 64:
            numbers = self.frame_numbers
            held = f"frames {numbers[0]} to {numbers[-1]}" if numbers else "no frames"
            raise FrameError(f"the capture has no frame {number}: it holds {held}")
        return Frame(self, self._native.frame(number))

    def frames(self) -> Iterator[Frame]:
        """Each frame in turn."""
        return map(self.frame, self.frame_numbers)

    def calls(self, frames: Frames | None = None, names: str | Iterable[str] = ()) -> Iterator[dict[str, Any]]:
        """The calls, as `vkreel calls --json` gives them: all, or those whose name holds one of `names`."""
        ends = None if frames is None else _command.frame_range(frames)
        log = self._native.calls(ends, [names] if isinstance(names, str) else list(names))
        while True:
            calls, error = log.read(_CALLS_AT_ONCE)
            yield from map(json.loads, calls)
            if error:
                raise error
            if not calls:
                return

    def check(self) -> dict[str, Any]:
        """Reads every block and decodes every call, with no GPU. The result has `intact` and `damage`."""
        return dict(json.loads(self._native.check()))

    def replay(
        self,
        frames: Frames | None = None,
        *,
        screenshots: Path | None = None,
        verify: bool = False,
        validate: bool = False,
        loop: int = 1,
        window: bool = False,
        timeout: float | None = None,
        options: Iterable[str] = (),
    ) -> dict[str, Any]:
        """Replays the capture, and gives the report of `vkreel replay --json`.

        Checksums that differ and validation errors are counted in the report. A replay that ends early, or that has
        nothing to verify, raises `ReplayError`. `options` are further flags of `vkreel replay`.
        """
        chosen = flags(
            frames, screenshots=screenshots, verify=verify, validate=validate, loop=loop, window=window, gpu=self._gpu
        )
        finished = _command.run(["replay", self, "--json", *chosen, *options], timeout=timeout)
        report: dict[str, Any] = finished.json(ReplayError)
        if finished.errors:
            raise finished.error(ReplayError)
        for limitation in report["limitations"]:
            warnings.warn(f"the replay may differ from the program: {limitation}", CaptureWarning, stacklevel=2)
        return report

    def trim(self, frames: Frames, output: Path, *, all_resources: bool = False, anonymous: bool = False) -> Capture:
        """Writes these frames to `output` as a capture that stands alone, and opens it.

        With `anonymous`, that has no command line, paths or host name.
        """
        options = flags(frames, output=output, all_resources=all_resources, anonymous=anonymous, gpu=self._gpu)
        _command.run(["trim", self, "--json", *options]).json(ReplayError)
        return Capture(output, gpu=self._gpu)

    def close(self) -> None:
        """Ends the replay's process and gives the GPU back. A later query starts it again."""
        self._native.release()

    def _to_inherit(self) -> tuple[str, list[int]]:
        return self._native.to_inherit()

    def __enter__(self) -> Capture:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def __fspath__(self) -> str:
        return str(self.path)

    def __repr__(self) -> str:
        return f"<vkreel.Capture {str(self.path)!r}>"


def open(path: Path, *, gpu: int | Path | None = None, validate: bool = False) -> Capture:
    """Opens a `.reel`, an `.rdc` or a `.gfxr`.

    Args:
        gpu: The GPU for replays: its number, part of its name, or a driver's manifest.
        validate: Runs queries under the validation layer; see `Frame.take_validation_errors`.
    """
    return Capture(path, gpu=gpu, validate=validate)
