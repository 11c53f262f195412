"""Reads the part of a resource that a request names."""

from __future__ import annotations

from typing import cast

from ..._frame import Frame
from ...errors import ResourceError
from ._descriptions import describe
from ._enums import AspectEnum, BufferTypeEnum, ResourceTypeEnum, TextureTypeEnum, word
from ._resources import (
    BufferMetadata,
    RequestedResource,
    ResourceData,
    ResourceMetadata,
    ResultResourceMetadata,
    TextureBox,
    TextureSlice,
    TextureSubresourceDesc,
)


def read(frame: Frame, event_id: int, wanted: RequestedResource) -> ResourceData:
    details = frame.get_resource(wanted.id)
    resource = describe(details)
    metadata = ResultResourceMetadata(resource.resource_type, resource.debug_name)
    if resource.resource_type == ResourceTypeEnum.Buffer:
        data = frame.get_buffer_data(wanted.id, wanted.buffer.offset, wanted.buffer.range or None, event_id)["data"]
        metadata.buffer = BufferMetadata(cast(BufferTypeEnum, resource.sub_type), len(data))
    elif resource.resource_type == ResourceTypeEnum.Texture:
        data, metadata.texture = _read_texture(frame, event_id, wanted, resource)
    else:
        raise ResourceError(f"only images and buffers have contents, but the type of {wanted.id} is {details['type']}")
    return ResourceData(details["resource_id"], memoryview(data), metadata)


def _read_texture(
    frame: Frame, event_id: int, wanted: RequestedResource, resource: ResourceMetadata
) -> tuple[bytes, TextureSubresourceDesc]:
    box, part = wanted.texture.box, wanted.texture.slice
    layers = range(part.array_index, part.array_index + 1)
    if resource.sub_type == TextureTypeEnum.Texture3D:
        layers = range(box.z, box.z + (box.depth or max(1, (resource.depth >> part.mip_index) - box.z)))
    region = {"x": box.x, "y": box.y, "w": box.width or None, "h": box.height or None}
    chosen = {"mip": part.mip_index, "aspect": None if part.aspect is None else word(part.aspect)}
    slices = [
        frame.query("get_texture_data", resource_id=wanted.id, event_id=event_id, layer=layer, **region, **chosen)
        for layer in layers
    ]
    first = slices[0]
    aspect = AspectEnum.__members__.get(first["aspect"].capitalize(), AspectEnum.Color)
    description = TextureSubresourceDesc(
        slice=TextureSlice(part.array_index, part.mip_index, aspect),
        box=TextureBox(z=box.z, depth=len(slices), **first["region"]),
        format=first["format"],
        row_stride=first["row_stride"],
        texure_type=cast(TextureTypeEnum, resource.sub_type),
    )
    return b"".join(it["data"] for it in slices), description
