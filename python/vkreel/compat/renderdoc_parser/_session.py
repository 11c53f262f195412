"""The one capture that is open, and the way from a function's arguments to its result."""

from __future__ import annotations

import functools
from collections.abc import Callable
from typing import Any, ParamSpec, TypeAlias

from ..._capture import Capture
from ..._frame import Frame
from ..._values import Path
from ...errors import Error, EventError, ResourceError, UnavailableError
from ._translation import translate

Result: TypeAlias = dict[str, Any]
Parameters = ParamSpec("Parameters")

_frame: Frame | None = None
# Open in place of a frame, since it is not of Vulkan.
_described: Capture | None = None


class _NothingOpenError(Error):
    pass


_CODES = {_NothingOpenError: "NO_CAPTURE_OPEN", EventError: "INVALID_EVENT_ID", ResourceError: "INVALID_RESOURCE_ID"}


def parser_function(function: Callable[Parameters, Result]) -> Callable[Parameters, Result]:
    """Gives `{"error", "code"}` in place of an exception."""

    @functools.wraps(function)
    def guarded(*arguments: Parameters.args, **keywords: Parameters.kwargs) -> Result:
        try:
            return function(*arguments, **keywords)
        except Error as error:
            return {"error": str(error), "code": _CODES.get(type(error), "API_ERROR")}

    return guarded


def current_frame() -> Frame:
    if _described is not None:
        raise UnavailableError(_described.info["other_api"]["message"])
    if _frame is None:
        raise _NothingOpenError("no capture is open: call open_capture first")
    return _frame


def ask(query: str, /, **arguments: Any) -> Result:
    """An event that is given must be an action, and becomes the current event."""
    frame = current_frame()
    if (event_id := arguments.get("event_id")) is not None:
        frame.get_action(event_id, read_indirect=False)
        frame.set_event(event_id)
    return dict(translate(frame.query(query, **arguments)))


@parser_function
def open_capture(filepath: Path, frame: int | None = None, gpu: int | str | None = None) -> Result:
    """Opens a Vulkan `.rdc`, a `.reel` or a `.gfxr` in place of the capture that is open.

    The default frame is the last that ends at a boundary, else the only one. For an `.rdc` of another API it
    gives the API, the tool's version, the thumbnail and the chunk counts, and every query then says why it has no more.
    """
    global _frame, _described
    close_capture()
    capture = Capture(filepath, gpu=gpu)
    if other_api := capture.info["other_api"]:
        _described = capture
        return {**other_api, "filepath": str(capture.path)}
    opened = capture.frame(frame)
    counts = opened.open_capture()
    _frame = opened
    return {**counts, "filepath": str(opened.capture.path)}


@parser_function
def close_capture() -> Result:
    """Closes the capture. With none open, this does nothing."""
    global _frame, _described
    closed, _frame, _described = (_frame.capture if _frame else _described), None, None
    if closed is None:
        return {"status": "no capture was open"}
    closed.close()
    return {"status": "closed", "filepath": str(closed.path)}


@parser_function
def get_capture_info() -> Result:
    """The API, the resolution, the counts of resources, and the known quirks of the captured GPU."""
    return ask("get_capture_info") | {"filepath": str(current_frame().capture.path)}


@parser_function
def get_frame_overview() -> Result:
    """The frame's draws, clears, dispatches, memory and render targets."""
    return ask("get_frame_overview") | {"filepath": str(current_frame().capture.path)}
