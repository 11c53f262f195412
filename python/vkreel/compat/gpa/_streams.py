"""Streams, their ranges and their descriptions."""

from __future__ import annotations

import dataclasses
import functools
import pathlib
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from ..._capture import Capture
from ..._values import Path
from ...errors import CaptureError
from ._callables import Callable, callables_of
from ._enums import InvalidRangeException


def _capture_in(folder: pathlib.Path) -> pathlib.Path:
    """A program's children have captures beside its own, named `STEM.PID.reel`."""
    names = {path.name for path in folder.glob("*.reel")}
    own = sorted(name for name in names if re.sub(r"\.\d+\.reel$", ".reel", name) not in names - {name})
    if len(own) != 1:
        raise CaptureError(f"a stream's folder holds one .reel, but {folder} holds {', '.join(own) or 'none'}")
    return folder / own[0]


class Stream:
    """A capture, or a folder that holds one."""

    def __init__(self, arg: Path) -> None:
        path = pathlib.Path(arg)
        self.capture = Capture(_capture_in(path) if path.is_dir() else path)
        """The same stream through vkreel's own interface."""

    @property
    def range_count(self) -> int:
        """The number of frames."""
        return len(self.capture.frame_numbers)

    def get_range(self, first: int, last: int | None = None) -> Range:
        """The frames from `first` to `last`, both included. They keep the program's own numbers, from 0."""
        numbers, last = self.capture.frame_numbers, first if last is None else last
        if not (numbers and numbers[0] <= first <= last <= numbers[-1]):
            held = f"frames {numbers[0]} to {numbers[-1]}" if numbers else "no frames"
            raise InvalidRangeException(f"frames {first} to {last} are not a range of the stream, which holds {held}")
        return Range(self, first, last)

    def get_storage_count(self) -> int:
        """A capture keeps all of its threads' calls in one stream."""
        return 1


@dataclass
class Range:
    """Whole frames of a stream."""

    stream: Stream
    first_frame: int
    last_frame: int

    @functools.cached_property
    def _callables(self) -> list[Callable]:
        numbers = range(self.first_frame, self.last_frame + 1)
        return callables_of(map(self.stream.capture.frame, numbers))

    def callables(self) -> list[Callable]:
        """The events, in order."""
        return list(self._callables)

    @property
    def count(self) -> int:
        """The number of events."""
        return len(self._callables)

    @property
    def start(self) -> int:
        """Nanoseconds from the end of the stream's first frame to the start of this range, in the captured program."""
        return self._time_before(self.first_frame)

    @property
    def end(self) -> int:
        """As `start`, to the end of this range."""
        return self._time_before(self.last_frame + 1)

    def _time_before(self, number: int) -> int:
        frames = self.stream.capture.frame().list_frames()["frames"]
        return round(1e6 * sum(frame["milliseconds"] or 0 for frame in frames if frame["frame"] < number))


class ApiLog:
    """The calls of a stream or a range as the program made them, each a `dict` with `frame`, `name` and `args`."""

    def __init__(self, source: Stream | Range | None = None) -> None:
        self._source = source

    def __iter__(self) -> Iterator[dict[str, Any]]:
        if isinstance(self._source, Range):
            return self._source.stream.capture.calls((self._source.first_frame, self._source.last_frame))
        return self._source.capture.calls() if self._source else iter(())

    @functools.cached_property
    def _calls(self) -> list[dict[str, Any]]:
        return list(iter(self))

    def __len__(self) -> int:
        return len(self._calls)

    def __getitem__(self, index: int) -> dict[str, Any]:
        return self._calls[index]


@dataclass(slots=True)
class StreamHeaderInfo:
    """Where a stream was made. What the machine did not tell, or has no meaning on Linux, is `None`."""

    architecture: str | None = None
    bios_date: str | None = None
    bios_version: str | None = None
    color_depth: int | None = None
    cores_count: int | None = None
    developer_mode_enabled: None = None
    dram_memory: int | None = None
    """Bytes."""
    file_version: int | None = None
    gpa_build_number: None = None
    gpa_release_quarter: None = None
    gpa_release_sprint: None = None
    gpa_release_year: None = None
    gpu_driver_date: None = None
    gpu_driver_version: str | None = None
    gpu_name: str | None = None
    gpu_product_id: int | None = None
    gpu_stepping: None = None
    gpu_vendor: str | None = None
    graphics_API: str | None = None
    graphics_API_version: str | None = None
    hostname: str | None = None
    locale: str | None = None
    num_api_calls: int | None = None
    num_frames: int | None = None
    os_version: str | None = None
    resolution_height: int | None = None
    resolution_width: int | None = None
    secure_boot_enabled: bool | None = None


def _header_of(info: Mapping[str, Any]) -> StreamHeaderInfo:
    counts = {"file_version": info["format_version"], "num_api_calls": info["calls"], "num_frames": info["frames"]}
    known = info["host"] | counts
    return StreamHeaderInfo(**{field.name: known.get(field.name) for field in dataclasses.fields(StreamHeaderInfo)})


@dataclass(frozen=True, slots=True, order=True)
class Bookmark:
    """The end of a frame."""

    frame: int


class StreamData:
    """What is known of a stream without playing it."""

    def __init__(self, stream: Stream) -> None:
        self.stream = stream

    @property
    def header_info(self) -> StreamHeaderInfo:
        return _header_of(self.stream.capture.info)

    @property
    def api_log(self) -> ApiLog:
        return ApiLog(self.stream)

    @property
    def bookmarks(self) -> list[Bookmark]:
        """One for each frame."""
        return [Bookmark(number) for number in self.stream.capture.frame_numbers]

    @property
    def keyframes(self) -> list[Bookmark]:
        """The frames at which playback can start."""
        return [Bookmark(number) for number in self.stream.capture.info["keyframes"]]

    def get_bookmark(self, frame: int) -> Bookmark:
        return Bookmark(self.stream.get_range(frame).first_frame)
