"""Plays a range with experiments, and reads the results."""

from __future__ import annotations

import functools
import numbers
from collections.abc import Iterable

from ..._capture import Capture
from ...errors import Error, ShaderError, UsageError
from . import _contents
from ._callables import WORK, by_frame, callable_at
from ._experiments import Experiment, ResourceExperiment, shader_arguments
from ._metadata import MetadataExtractor
from ._metrics import MetricsExtractor, MetricsQueryResult, MetricsRequest
from ._players import RangePlayer
from ._resources import (
    InputResource,
    OutputResource,
    RequestedResource,
    ResourceData,
    ResourceDataRequest,
    ShaderSource,
)


def _indices(given: int | Iterable[object]) -> list[int]:
    """As in GPA, elements that are not integers are ignored."""
    items = given if isinstance(given, Iterable) else [given]
    return [int(item) for item in items if isinstance(item, numbers.Integral) and not isinstance(item, bool)]


def _whole(resource: int | RequestedResource | InputResource | OutputResource) -> RequestedResource:
    if isinstance(resource, RequestedResource):
        return resource
    return RequestedResource(resource.resource_id if isinstance(resource, InputResource | OutputResource) else resource)


class PlaybackEngine:
    """Each frame of the range starts from its captured state, so an experiment shows only in the frame of its call."""

    def __init__(self, range_player: RangePlayer) -> None:
        self.range_player = range_player
        self.shader_errors: list[str] = []
        """What the compiler said in the last `validate_shader`."""
        self._callables = range_player.range_cache
        # Experiments belong to an open capture, so each engine opens its own.
        self._frame_of = functools.cache(Capture(range_player.stream.capture).frame)
        self._metadata = MetadataExtractor(self._callables, self._frame_of)
        self._metrics = MetricsExtractor(self._callables, self._frame_of)
        self._disabled: set[int] = set()
        self._skipping: list[tuple[int, int]] = []
        """The frame and the id of each experiment that skips the disabled calls."""
        self._applied: list[tuple[int, int]] = []

    def get_metadata(self) -> MetadataExtractor:
        return self._metadata

    def get_metrics_extractor(self) -> MetricsExtractor:
        return self._metrics

    def validate_shader(self, shader: ShaderSource) -> bool:
        """Whether it compiles. `shader_errors` says why not."""
        try:
            arguments = shader_arguments(shader)
            frame = self._frame_of(self.range_player.range.first_frame)
            errors = [] if "spirv" in arguments else frame.query("check_shader", **arguments)["errors"]
            self.shader_errors = [f"line {it['line']}: " * bool(it["line"]) + it["message"] for it in errors]
        except (ShaderError, UsageError) as error:
            self.shader_errors = [str(error)]
        return not self.shader_errors

    def apply_experiment(self, experiment: Experiment | ResourceExperiment, ergs: int | Iterable[object]) -> None:
        """Applies the experiment, as it is now, to the calls at these indices, on top of earlier experiments."""
        added: list[tuple[int, int]] = []
        try:
            for number, event_ids in by_frame(callable_at(self._callables, index) for index in _indices(ergs)).items():
                frame = self._frame_of(number)
                for change in experiment._changes(frame, min(event_ids)):
                    added.append(
                        (number, frame.query("add_experiment", event_ids=event_ids, **change)["experiment_id"])
                    )
        except Error:
            self._remove(added)
            raise
        self._applied += added

    def remove_experiments(self) -> None:
        """Undoes every `apply_experiment`. Disabled calls stay disabled."""
        self._remove(self._applied)

    def disable_calls(self, indices: Iterable[int]) -> None:
        """Skips draws, dispatches, clears and copies. Another call raises: a replay without it may be invalid."""
        chosen = _indices(indices)
        for index in chosen:
            if not (call := callable_at(self._callables, index))._category & WORK:
                raise UsageError(f"call {index} is {call.name}: only a draw, dispatch, clear or copy can be disabled")
        self._skip(self._disabled.union(chosen))

    def enable_calls(self, indices: Iterable[int]) -> None:
        self._skip(self._disabled.difference(_indices(indices)))

    def enable_all_calls(self) -> None:
        self._skip(set())

    def execute_range(self) -> None:
        """Runs each frame of the range once, with the experiments."""
        for number in by_frame(self._callables):
            self._frame_of(number).get_metrics("frame", runs=1)

    def execute(self, request: MetricsRequest | None = None) -> MetricsQueryResult:
        """Measures, with the experiments. Without ranges, the request covers the player's `metrics_range`."""
        return self._metrics._measure(request or MetricsRequest(), self.range_player.metrics_range)

    def execute_resource_request(self, request: ResourceDataRequest) -> list[ResourceData]:
        """The contents of each listed resource after the request's call, with the experiments."""
        call = callable_at(self._callables, request.index)
        return [_contents.read(self._frame_of(call.frame), call.event_id, _whole(it)) for it in request.resource_list]

    def _skip(self, disabled: set[int]) -> None:
        if disabled != self._disabled:
            self._remove(self._skipping)
            self._disabled = disabled
            for number, event_ids in by_frame(self._callables[index] for index in disabled).items():
                added = self._frame_of(number).query("add_experiment", kind="skip", event_ids=event_ids)
                self._skipping.append((number, added["experiment_id"]))

    def _remove(self, experiments: list[tuple[int, int]]) -> None:
        while experiments:
            number, experiment_id = experiments.pop()
            self._frame_of(number).remove_experiments([experiment_id])
