"""Rewrites a result in RenderDoc's words. What a value means is told by its key."""

from __future__ import annotations

import re
from collections.abc import Callable
from typing import Any

import numpy

_STAGES = {"tessellation_control": "hull", "tessellation_evaluation": "domain", "fragment": "pixel"}
_ENUM_WORDS = {
    "_WITH_ADJACENCY": "__Adj",
    "ONE_MINUS_": "INV_",
    "CONSTANT_COLOR": "BLEND_FACTOR",
    "CONSTANT_ALPHA": "BLEND_FACTOR_ALPHA",
    "SATURATE": "SAT",
    "REVERSE": "REV",
    "_OR_": "_",
}
_FILL_MODES = {"FILL": "Solid", "LINE": "Wireframe", "POINT": "Point"}
_FORMATS = {
    "D16_UNORM": "D16",
    "X8_D24_UNORM_PACK32": "D24",
    "D32_SFLOAT": "D32",
    "S8_UINT": "S8",
    "D16_UNORM_S8_UINT": "D16S8",
    "D24_UNORM_S8_UINT": "D24S8",
    "D32_SFLOAT_S8_UINT": "D32S8",
    "B10G11R11_UFLOAT_PACK32": "R11G11B10_FLOAT",
    "E5B9G9R9_UFLOAT_PACK32": "R9G9B9E5_FLOAT",
    "A2B10G10R10_UNORM_PACK32": "R10G10B10A2_UNORM",
    "A2R10G10B10_UNORM_PACK32": "B10G10R10A2_UNORM",
}
# These keys are left out when they have nothing to say.
_OPTIONAL_KEYS = {
    *("depth_target", "formula", "parent_event_id", "previous_event_id", "next_event_id", "per_slice_stats"),
    *("warnings", "diagnosis_hint", "implication", "failure_reasons", "pixel_anomalies"),
    *("first_introduced_at", "accumulation_warning", "tile_bandwidth_warnings"),
}
_RESOURCE_KEYS = (
    *("resource_id", "shader_resource_id", "pipeline_id", "view_id", "sampler_id", "copy_source"),
    *("inputs", "outputs", "depth_output", "render_targets"),
)
_ENUM_KEYS = (
    *("topology", "cull_mode", "cull", "depth_function", "func", "function", "source", "destination", "operation"),
    *("color_src", "color_dst", "color_op", "alpha_src", "alpha_dst", "alpha_op"),
)
# The keys beneath these are the program's own names.
_OPAQUE_KEYS = {"variables", "value", "args"}

NULL_ID = "ResourceId::0"


def resource_name(value: Any) -> Any:
    return f"ResourceId::{value}" if isinstance(value, int) else value


def stage_name(stage: Any) -> Any:
    return _STAGES.get(stage, stage)


def camel_case(name: str) -> str:
    return "".join(word.capitalize() or "_" for word in name.split("_"))


def _enum_name(name: Any) -> Any:
    """`ONE_MINUS_SRC_ALPHA` is `InvSrcAlpha`."""
    if not isinstance(name, str) or not name.isupper():
        return name
    for vulkan, renderdoc in _ENUM_WORDS.items():
        name = name.replace(vulkan, renderdoc)
    return camel_case(name)


def _format_name(name: Any) -> Any:
    if not isinstance(name, str):
        return name
    return _FORMATS.get(name) or re.sub(r"_BLOCK$|_PACK\d+$|(?<=BC1)_RGBA?", "", name).replace("_SFLOAT", "_FLOAT")


_WORDS: dict[str, Callable[[Any], Any]] = {
    **dict.fromkeys(_RESOURCE_KEYS, resource_name),
    **dict.fromkeys(_ENUM_KEYS, _enum_name),
    **dict.fromkeys(("fill", "fill_mode"), lambda mode: _FILL_MODES.get(mode, mode)),
    **dict.fromkeys(("format", "main_color_format"), _format_name),
    "stage": stage_name,
}


def translate(value: Any, key: str = "") -> Any:
    if key in _OPAQUE_KEYS:
        return value
    if isinstance(value, numpy.ndarray):
        return value.tolist()
    if isinstance(value, dict):
        return {
            stage_name(name) if key == "shaders" else name: translate(item, name)
            for name, item in value.items()
            if name not in _OPTIONAL_KEYS or item not in (None, [])
        }
    if isinstance(value, list):
        is_size = key in ("size", "resolution", "main_resolution")
        return "x".join(map(str, value)) if is_size else [translate(item, key) for item in value]
    if value is None:
        return "unknown" if key in ("resolution", "main_resolution", "main_color_format") else None
    return _WORDS[key](value) if key in _WORDS else value
