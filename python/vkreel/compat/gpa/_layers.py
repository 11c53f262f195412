"""Reads GPA's lists of layers, and does what each layer asks with vkreel's own options."""

from __future__ import annotations

import contextlib
import json
import pathlib
import re
import tempfile
from collections.abc import Iterable, Iterator, Mapping
from typing import TypeAlias

from ... import _native
from ..._capture import Capture
from ..._command import Frames, flags
from ...errors import UsageError

LayerArguments: TypeAlias = Iterable[str | tuple[str, object]] | Mapping[str, object]
LayerList: TypeAlias = Iterable[str | tuple[str, LayerArguments]]

_KNOWN_ARGUMENTS = {
    "capture": "directory name captured-frames fixed-frame-count deferred compression "
    "keyframe-trigger-type time-interval",
    "screenshot": "frames frame path file-format time-interval async",
    "hud": "",
    "logging": "verbose condensed callindex log-filter deferred",
    "validation": "",
    "device-override": "device",
}


def _arguments(layer: str, given: LayerArguments) -> dict[str, str]:
    """An argument is `"name=value"`, `("name", value)`, or a name alone for a switch."""
    pairs = given.items() if isinstance(given, Mapping) else [given] if isinstance(given, str) else given
    arguments = {}
    for pair in pairs:
        name, value = (pair.split("=", 1) if "=" in pair else (pair, True)) if isinstance(pair, str) else pair
        if name not in (known := _KNOWN_ARGUMENTS[layer].split()):
            raise UsageError(f"the layer '{layer}' has no argument '{name}': it takes {', '.join(known) or 'none'}")
        arguments[name] = str(value)
    return arguments


def is_on(arguments: Mapping[str, str], name: str) -> bool:
    return arguments.get(name, "false").lower() not in ("false", "0", "no", "off")


def number(arguments: Mapping[str, str], name: str, default: int = 0) -> int:
    if not (text := arguments.get(name, str(default)).strip()).isdecimal():
        raise UsageError(f"the layer argument '{name}' cannot be '{text}': it must be a whole number")
    return int(text)


def _counted_from_zero(frames: str) -> str:
    """GPA numbers screenshots from 1. A number after a colon is a step."""

    def lower(found: re.Match[str]) -> str:
        if int(found[0]) == 0:
            raise UsageError(f"the screenshot layer counts frames from 1, so it cannot take '{frames}'")
        return str(int(found[0]) - 1)

    return re.sub(r"(?<![:\d])\d+", lower, frames.replace(" ", ""))


class Layers(dict[str, dict[str, str]]):
    """The arguments of each layer that was named."""

    def __init__(self, *lists: LayerList | None) -> None:
        for layer in (layer for layers in lists for layer in layers or ()):
            given, arguments = (layer, ()) if isinstance(layer, str) else layer
            name = given.removesuffix("-layer").replace("api-debug", "validation")
            if name not in _KNOWN_ARGUMENTS:
                raise UsageError(f"there is no layer '{given}': the layers are {', '.join(_KNOWN_ARGUMENTS)}")
            self.setdefault(name, {}).update(_arguments(name, arguments))
        if self._file_format not in ("png", "jpg", "bmp"):
            raise UsageError(f"a screenshot's file-format cannot be '{self._file_format}': give png, jpg or bmp")

    @property
    def _file_format(self) -> str:
        return self.get("screenshot", {}).get("file-format", "png").lower().replace("jpeg", "jpg")

    @contextlib.contextmanager
    def screenshots(self) -> Iterator[tuple[pathlib.Path, list[str]]]:
        """A folder in which screenshots wait for `deliver_screenshots`, and the flags that fill it."""
        if (arguments := self.get("screenshot")) is not None:
            _native.check_folder(arguments.get("path", ""))
        with tempfile.TemporaryDirectory(prefix="vkreel-") as folder:
            frames = arguments and arguments.get("frames", arguments.get("frame"))
            chosen = flags(screenshots=folder, screenshot_frames=_counted_from_zero(frames) if frames else None)
            yield pathlib.Path(folder), [] if arguments is None else chosen

    def deliver_screenshots(self, folder: pathlib.Path, capture: Capture | None) -> None:
        """With a `time-interval`, the capture tells which frames lay that far apart."""
        if (arguments := self.get("screenshot")) is None:
            return
        pictures = {int(path.stem.rpartition("-")[2]): path for path in sorted(folder.glob("frame-*.png"))}
        if capture and (interval := number(arguments, "time-interval")):
            waited = float(interval)
            for frame in capture.frame().list_frames()["frames"]:
                waited += frame["milliseconds"] or 0
                if waited < interval:
                    pictures.pop(frame["frame"], None)
                elif frame["frame"] in pictures:
                    waited = 0
        target = pathlib.Path(arguments.get("path", ""))
        target.mkdir(parents=True, exist_ok=True)
        for picture in pictures.values():
            path = target / f"{picture.stem}.{self._file_format}"
            if self._file_format == "png":
                _native.Destination(path).write(picture.read_bytes())
            else:
                _native.convert_picture(picture, path)

    def log(self, capture: Capture, frames: Frames | None = None) -> None:
        """Prints the calls. A `log-filter` is a list of parts of names."""
        if (arguments := self.get("logging")) is None:
            return
        names = re.findall(r"\w+", arguments.get("log-filter", ""))
        for index, call in enumerate(capture.calls(frames, names)):
            shown = {} if is_on(arguments, "condensed") else call["args"]
            if not is_on(arguments, "verbose"):
                shown = {name: "..." if isinstance(value, dict | list) else value for name, value in shown.items()}
            listed = ", ".join(f"{name}={json.dumps(value)}" for name, value in shown.items())
            print(f"{index}: " * is_on(arguments, "callindex") + f"{call['name']}({listed})")
