"""GPU times and counters. GPA documents these classes only for C++, so the names follow that."""

from __future__ import annotations

from collections.abc import Callable as Function
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field

from ..._frame import Frame
from ...errors import UsageError
from ._callables import Callable, by_frame, callables_between

GPU_TIME = "gpu_time_ms"


def init_gpa_metrics() -> None:
    """Does nothing: vkreel needs no set-up before it measures."""


@dataclass(slots=True)
class MetricsRequest:
    metrics: list[str] = field(default_factory=lambda: [GPU_TIME])
    ranges: list[tuple[int, int]] = field(default_factory=list)
    """The first and the last call of each. By default there is one for each draw, dispatch, clear and copy."""
    runs: int = 5
    """A time is the median over this many runs."""


@dataclass(slots=True)
class MetricsQueryResult:
    metrics: list[str]
    ranges: list[tuple[int, int]]
    values: list[dict[str, float]]
    """For each range: by metric, the sum over its calls."""

    def __iter__(self) -> Iterator[dict[str, float]]:
        return iter(self.values)

    def __len__(self) -> int:
        return len(self.values)

    def __getitem__(self, index: int) -> dict[str, float]:
        return self.values[index]


class MetricsExtractor:
    """Makes the requests that `PlaybackEngine.execute` takes. `PlaybackEngine.get_metrics_extractor` gives one."""

    def __init__(self, callables: Sequence[Callable], frame_of: Function[[int], Frame]) -> None:
        self._callables, self._frame_of = callables, frame_of

    def get_available_metrics(self) -> list[str]:
        """`gpu_time_ms`, and the counters that the replaying GPU has."""
        measured = self._frame_of(self._callables[0].frame).get_metrics("frame", runs=0, all_counters=True)
        return [GPU_TIME, *dict.fromkeys(name for entry in measured["entries"] for name in entry["counters"])]

    def get_requests_for_metrics(
        self, metrics: Iterable[str] | None = None, ranges: Iterable[int | tuple[int, int]] | None = None
    ) -> list[MetricsRequest]:
        """A range is a call's index, or the first and the last. The default metrics are all that there are."""
        available = self.get_available_metrics()
        wanted = available if metrics is None else [metrics] if isinstance(metrics, str) else list(metrics)
        if unknown := [name for name in wanted if name not in available]:
            raise UsageError(f"there is no metric '{unknown[0]}': this GPU has {', '.join(available)}")
        ends = [(it, it) if isinstance(it, int) else (it[0], it[1]) for it in ranges or ()]
        for first, last in ends:
            callables_between(self._callables, first, last)
        return [MetricsRequest(wanted, ends)]

    def _measure(self, request: MetricsRequest, default_range: tuple[int, int]) -> MetricsQueryResult:
        ranges = request.ranges or [default_range]
        covered = [callables_between(self._callables, first, last) for first, last in ranges]
        counters = [name for name in request.metrics if name != GPU_TIME]
        runs = request.runs if GPU_TIME in request.metrics else 0
        measured: dict[tuple[int, int], dict[str, float]] = {}
        for number, event_ids in by_frame(call for calls in covered for call in calls).items():
            events = {"first_event": min(event_ids), "last_event": max(event_ids)}
            answer = self._frame_of(number).query(
                "get_metrics", granularity="draw", runs=runs, counters=counters, **events
            )
            for entry in answer["entries"]:
                time = {GPU_TIME: entry["time_ms"]["median"]} if entry.get("time_ms") else {}
                measured[number, entry["event_id"]] = time | entry["counters"]
        if not request.ranges:
            indexed = enumerate(covered[0], default_range[0])
            ranges = [(index, index) for index, call in indexed if (call.frame, call.event_id) in measured]
            covered = [[self._callables[index]] for index, _ in ranges]

        def total(calls: Sequence[Callable], name: str) -> float:
            return sum(measured.get((call.frame, call.event_id), {}).get(name, 0) for call in calls)

        values = [{name: total(calls, name) for name in request.metrics} for calls in covered]
        return MetricsQueryResult(list(request.metrics), list(ranges), values)
