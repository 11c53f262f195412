"""Plays streams and ranges as they were captured."""

from __future__ import annotations

import math
import os
import sys

from ..._capture import Capture
from ..._command import flags
from ._callables import Callable, callables_between
from ._capturing import output_path
from ._enums import InvalidRangeException
from ._layers import LayerList, Layers
from ._streams import Bookmark, Range, Stream, StreamData


class Player:
    """Plays a stream under layers. With `hud-layer` it opens a window, if there is a display."""

    def __init__(self, stream: Stream, pre_layer: LayerList | None = None, post_layer: LayerList | None = None) -> None:
        self.stream = stream
        self._layers = Layers(pre_layer, post_layer)

    def play_stream(self, start: float = 0.0, end: float = 1.0) -> None:
        """Plays the frames between two fractions of the stream. Earlier ones run unseen, from the nearest keyframe."""
        if not (0 <= start <= end <= 1 and start < 1):
            raise InvalidRangeException(f"cannot play from {start} to {end}: they must rise within 0 to 1")
        numbers = self.stream.capture.frame_numbers
        # Rounding keeps 0.7 of 10 frames at 7.
        first, last = (round(fraction * len(numbers), 6) for fraction in (start, end))
        if chosen := numbers[math.floor(first) : math.ceil(last)]:
            self.play_stream_by_range(chosen[0], chosen[-1])

    def play_stream_by_range(self, start: int = 0, end: int | None = None) -> None:
        """Plays the frames from `start` to `end`, both included. A `start` of 0 is the stream's first frame."""
        numbers, layers = self.stream.capture.frame_numbers or [0], self._layers
        played = self.stream.get_range(start or numbers[0], numbers[-1] if end is None else end)
        frames = played.first_frame, played.last_frame
        capture = Capture(self.stream.capture, gpu=layers.get("device-override", {}).get("device"))
        has_window = "hud" in layers and bool(os.environ.get("DISPLAY"))
        with layers.screenshots() as (pictures, picture_flags):
            options = [*picture_flags, *flags(hud=has_window)]
            report = capture.replay(frames, validate="validation" in layers, window=has_window, options=options)
            layers.deliver_screenshots(pictures, capture)
        for error in report["validation"]:
            print(error["message"], file=sys.stderr)
        layers.log(capture, frames)
        if "capture" in layers:
            capture.trim(frames, output_path(layers["capture"], capture))


class StreamScrubber:
    """Moves about a stream, in either direction."""

    def __init__(self, stream_data: StreamData, player: Player) -> None:
        self._data, self._player = stream_data, player
        self.position: Bookmark | None = None
        """The bookmark that was last played to."""

    def play_to_bookmark(self, bookmark: Bookmark | int) -> None:
        """Plays to the end of a frame, from the nearest keyframe before it or else from the stream's start."""
        target = self._data.get_bookmark(bookmark.frame if isinstance(bookmark, Bookmark) else bookmark)
        start = max((keyframe.frame for keyframe in self._data.keyframes if keyframe <= target), default=0)
        self._player.play_stream_by_range(start, target.frame)
        self.position = target


class RangePlayer:
    """Plays one range, each time from the state in which it was captured."""

    def __init__(self, stream: Stream, range: Range) -> None:
        self.stream, self.range = stream, range
        self._cache = range.callables()
        self.metrics_range = (0, len(self._cache) - 1)
        """The first and the last call that a request for metrics covers unless it says otherwise."""

    @property
    def range_cache(self) -> list[Callable]:
        """The range's events in order. A call's index is its place in this list."""
        return self._cache

    def play_range(self, range: Range | None = None) -> None:
        """Plays this player's range, or another, without experiments."""
        played = range or self.range
        self.stream.capture.replay((played.first_frame, played.last_frame))

    def prepare_for_metrics_collection(self, first: int | tuple[int, int], last: int | None = None) -> None:
        """Sets `metrics_range`. Indices that are outside the range or out of order raise `InvalidRangeException`."""
        ends = first if isinstance(first, tuple) else (first, first if last is None else last)
        callables_between(self._cache, *ends)
        self.metrics_range = ends
