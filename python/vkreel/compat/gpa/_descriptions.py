"""Puts what `vkreel.Frame.get_resource` tells of an object in GPA's terms."""

from __future__ import annotations

import functools
import operator
from collections.abc import Mapping
from typing import Any

from ._enums import AddressModeEnum, BufferTypeEnum, FilterEnum, ResourceTypeEnum, TextureTypeEnum
from ._resources import ResourceMetadata, SamplerMetadata

_BUFFER_TYPES = {
    "INDEX_BUFFER": BufferTypeEnum.Index,
    "INDIRECT_BUFFER": BufferTypeEnum.Indirect,
    "STORAGE_BUFFER": BufferTypeEnum.Storage,
    "STORAGE_TEXEL_BUFFER": BufferTypeEnum.Storage | BufferTypeEnum.Texel,
    "UNIFORM_BUFFER": BufferTypeEnum.Uniform,
    "UNIFORM_TEXEL_BUFFER": BufferTypeEnum.Uniform | BufferTypeEnum.Texel,
    "VERTEX_BUFFER": BufferTypeEnum.Vertex,
}
_FILTERS = {"NEAREST": FilterEnum.Nearest, "LINEAR": FilterEnum.Linear, "CUBIC": FilterEnum.CubicImg}
_ADDRESS_MODES = {
    "REPEAT": AddressModeEnum.Wrap,
    "MIRRORED_REPEAT": AddressModeEnum.Mirror,
    "CLAMP_TO_EDGE": AddressModeEnum.Clamp,
    "CLAMP_TO_BORDER": AddressModeEnum.Border,
    "MIRROR_CLAMP_TO_EDGE": AddressModeEnum.MirrorOnce,
}


def _texture_type(texture: Mapping[str, Any]) -> TextureTypeEnum:
    name, layers = ("Cube", 6) if texture["is_cube"] else (f"Texture{texture['dimension']}D", 1)
    return TextureTypeEnum[name + "Array" * (texture["array_size"] > layers)]


def _filter(name: str) -> FilterEnum:
    return next((ours for word, ours in _FILTERS.items() if word in name), FilterEnum.Unknown)


def _address_mode(name: str) -> AddressModeEnum:
    return _ADDRESS_MODES.get(name.removeprefix("VK_SAMPLER_ADDRESS_MODE_"), AddressModeEnum.Unknown)


def _border_color(info: Mapping[str, Any]) -> list[float]:
    name = info["borderColor"]
    return [float("WHITE" in name)] * 3 + [float("OPAQUE" in name)]


def _sampler(info: Mapping[str, Any]) -> SamplerMetadata:
    return SamplerMetadata(
        mag_filter=_filter(info["magFilter"]),
        min_filter=_filter(info["minFilter"]),
        mipmap_mode=_filter(info["mipmapMode"]),
        address_mode_u=_address_mode(info["addressModeU"]),
        address_mode_v=_address_mode(info["addressModeV"]),
        address_mode_w=_address_mode(info["addressModeW"]),
        mip_lod_bias=float(info["mipLodBias"]),
        max_anisotropy=float(info["maxAnisotropy"]) if info["anisotropyEnable"] else 0.0,
        compare_enable=bool(info["compareEnable"]),
        compare_op=str(info["compareOp"]).removeprefix("VK_COMPARE_OP_"),
        min_lod=float(info["minLod"]),
        max_lod=float(info["maxLod"]),
        border_color=_border_color(info),
        unnormalized_coordinates=bool(info["unnormalizedCoordinates"]),
        flags=info["flags"],
    )


def describe(details: Mapping[str, Any]) -> ResourceMetadata:
    metadata = ResourceMetadata(debug_name=details["debug_name"] or "")
    if texture := details["texture"]:
        metadata.resource_type, metadata.sub_type = ResourceTypeEnum.Texture, _texture_type(texture)
        metadata.width, metadata.height, metadata.depth = texture["width"], texture["height"], texture["depth"]
        metadata.mips, metadata.slices = texture["mips"], texture["array_size"]
        metadata.sample_count, metadata.format = texture["samples"], texture["format"]
    elif buffer := details["buffer"]:
        kinds = (_BUFFER_TYPES.get(flag, BufferTypeEnum.Unknown) for flag in buffer["creation_flags"])
        metadata.resource_type, metadata.length = ResourceTypeEnum.Buffer, buffer["length"]
        metadata.sub_type = functools.reduce(operator.or_, kinds, BufferTypeEnum.Unknown)
    elif details["type"] == "SAMPLER":
        metadata.resource_type = ResourceTypeEnum.Sampler
        metadata.sampler_metadata = _sampler(details["args"]["pCreateInfo"])
    return metadata
