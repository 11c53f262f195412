"""Runs a program under layers."""

from __future__ import annotations

import pathlib
import tempfile
import time
from collections.abc import Iterable, Mapping

from ... import _command
from ..._capture import Capture
from ..._command import flags
from ..._values import Path
from ...errors import CaptureError, UsageError
from ._layers import LayerList, Layers, is_on, number
from ._streams import Stream

# vkreel spaces keyframes by frames, and GPA by seconds.
_ASSUMED_FRAME_RATE = 60
_DEFAULT_KEYFRAME_SECONDS = 4


def output_path(arguments: Mapping[str, str], program: Path) -> pathlib.Path:
    """Where the capture layer writes."""
    folder = pathlib.Path(arguments.get("directory", ""))
    folder.mkdir(parents=True, exist_ok=True)
    name = arguments.get("name") or f"{pathlib.Path(program).stem}-{time.strftime('%Y%m%d-%H%M%S')}"
    return folder / f"{name.removesuffix('.reel')}.reel"


def _mode(arguments: Mapping[str, str]) -> list[str]:
    frames = _command.frame_range(arguments["captured-frames"]) if "captured-frames" in arguments else None
    if count := number(arguments, "fixed-frame-count"):
        first = frames[0] if frames else 0
        frames = first, first + count - 1
    if frames or is_on(arguments, "deferred"):
        return flags(frames, standby=not frames)
    if (trigger := arguments.get("keyframe-trigger-type", "time")) != "time":
        raise UsageError(f"keyframe-trigger-type cannot be '{trigger}': keyframes are made only by time")
    if "keyframe-trigger-type" not in arguments and "time-interval" not in arguments:
        return []
    return flags(keyframe_every=number(arguments, "time-interval", _DEFAULT_KEYFRAME_SECONDS) * _ASSUMED_FRAME_RATE)


def capture_stream(
    target_name: Path, layer_list: LayerList | None = None, target_args: Iterable[str] | None = None
) -> Stream | None:
    """Runs a program to its end, and gives its stream if the layers hold `capture`. Other threads run meanwhile.

    A layer is a name, or a name with arguments such as `("screenshot", ["frame=100"])`. A `deferred` capture writes a
    file for each press of F12, and gives no stream.
    """
    layers = Layers(layer_list)
    if "device-override" in layers:
        raise UsageError("the layer 'device-override' is for playback: a live program chooses its own GPU")
    wanted = layers.get("capture")
    needs_calls = "logging" in layers or "validation" in layers or "time-interval" in layers.get("screenshot", {})
    with tempfile.TemporaryDirectory(prefix="vkreel-") as scratch, layers.screenshots() as (pictures, picture_flags):
        output = pathlib.Path(scratch, "stream.reel") if wanted is None else output_path(wanted, target_name)
        mode = flags(standby=not needs_calls, no_preload=True) if wanted is None else _mode(wanted)
        chosen = flags(output=output, hud="hud" in layers, show_messages="validation" in layers)
        command = ["capture", *chosen, *mode, *picture_flags, "--", target_name, *(target_args or ())]
        finished = _command.run(command, shows_output=True)
        has_file = "--standby" not in mode
        if finished.errors or (has_file and not output.is_file()):
            raise finished.error(CaptureError)
        capture = Capture(output) if has_file else None
        layers.deliver_screenshots(pictures, capture)
        if capture:
            layers.log(capture)
    return Stream(output) if has_file and wanted is not None else None
