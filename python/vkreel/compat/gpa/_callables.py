"""The events of a range, in GPA's categories."""

from __future__ import annotations

import functools
import operator
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from ..._frame import Frame
from ._enums import CallableTypeEnum as Category
from ._enums import InvalidRangeException

WORK = (
    Category.Draw
    | Category.Dispatch
    | Category.DispatchRays
    | Category.Clear
    | Category.CopyResource
    | Category.BlitWrite
    | Category.AccelerationStructureCall
)
"""The calls that read or write resources."""

_BY_FLAG = {
    "Drawcall": Category.Draw,
    "MeshDispatch": Category.Draw,
    "Dispatch": Category.Dispatch,
    "DispatchRay": Category.DispatchRays,
    "BuildAccStruct": Category.AccelerationStructureCall,
    "Indirect": Category.ExecuteIndirect,
    "Clear": Category.Clear,
    "Copy": Category.CopyResource,
    "Resolve": Category.BlitWrite,
    "Present": Category.Present,
}
_BY_NAME = {
    "QueueSubmit|ExecuteCommands": Category.ExecuteCommandList,
    "EndCommandBuffer": Category.CloseCommandList,
    "Barrier|Wait": Category.GpuSync,
    "etEvent|WaitEvents": Category.GpuEvent,
    "Blit": Category.BlitWrite,
    "BeginDebugUtilsLabel|MarkerBegin": Category.BeginUserRegion | Category.DebugMarker,
    "EndDebugUtilsLabel|MarkerEnd": Category.EndUserRegion | Category.DebugMarker,
    "InsertDebugUtilsLabel|MarkerInsert": Category.Marker | Category.DebugMarker,
}


@dataclass(frozen=True, slots=True)
class Callable:
    """A queue call or a recorded command."""

    name: str
    _category: Category
    frame: int
    event_id: int
    """Its id in its frame, by which `vkreel.Frame` knows it."""


@functools.cache
def _category(name: str, flags: tuple[str, ...]) -> Category:
    found = [_BY_FLAG[flag] for flag in flags if flag in _BY_FLAG]
    found += [category for pattern, category in _BY_NAME.items() if re.search(pattern, name)]
    category = functools.reduce(operator.or_, found) if found else Category.Other
    return category | Category.GpuCall if category & WORK else category


def callables_of(frames: Iterable[Frame]) -> list[Callable]:
    callables = []
    for frame in frames:
        flags = {action["event_id"]: tuple(action["flags"]) for action in frame.search_actions()["matches"]}
        for event in frame.list_events()["events"]:
            name, event_id = event["name"], event["event_id"]
            callables.append(Callable(name, _category(name, flags.get(event_id, ())), frame.number, event_id))
    return callables


def callable_at(callables: Sequence[Callable], index: int) -> Callable:
    if not 0 <= index < len(callables):
        raise InvalidRangeException(f"the range has no call {index}: its indices are 0 to {len(callables) - 1}")
    return callables[index]


def callables_between(callables: Sequence[Callable], first: int, last: int) -> Sequence[Callable]:
    """Both ends are included."""
    callable_at(callables, first)
    callable_at(callables, last)
    if first > last:
        raise InvalidRangeException(f"the first call, {first}, comes after the last, {last}")
    return callables[first : last + 1]


def by_frame(callables: Iterable[Callable]) -> dict[int, list[int]]:
    """The ids of the events in each frame."""
    frames: dict[int, list[int]] = {}
    for call in callables:
        frames.setdefault(call.frame, []).append(call.event_id)
    return frames
