"""Data reading."""

from __future__ import annotations

from typing import Any

from ..._values import Path, ResourceRef
from ._session import Result, ask, parser_function


@parser_function
def save_texture(resource_id: ResourceRef, path: Path, fmt: str | None = None, **options: Any) -> Result:
    """Writes a texture to a png, jpg, bmp, tga, hdr, exr or dds file. The default type is the path's extension."""
    return ask("save_texture", resource_id=resource_id, path=path, fmt=fmt, **options)


@parser_function
def get_buffer_data(resource_id: ResourceRef, **options: Any) -> Result:
    """A buffer's contents at the current event, as `bytes` under `data`."""
    contents = ask("get_buffer_data", resource_id=resource_id, **options)
    return contents | {"data": bytes(contents["data"]), "format": options.get("format") or "bytes"}


@parser_function
def pick_pixel(x: int, y: int, event_id: int | None = None, **options: Any) -> Result:
    """The value of a pixel of the first colour target, after an action or else after the current event."""
    return ask("pick_pixel", x=x, y=y, event_id=event_id, **options)


@parser_function
def get_texture_stats(resource_id: ResourceRef, **options: Any) -> Result:
    """The least, greatest and average value of each channel, over every texel."""
    statistics = ask("get_texture_stats", resource_id=resource_id, **options)
    return statistics | {"avg": statistics["mean"]}


@parser_function
def read_texture_pixels(resource_id: ResourceRef, x: int, y: int, w: int, h: int, **options: Any) -> Result:
    """A region of a texture, as rows of `[r, g, b, a]`."""
    return ask("read_texture_pixels", resource_id=resource_id, x=x, y=y, w=w, h=h, **options)


@parser_function
def export_draw_textures(event_id: int, path: Path, **options: Any) -> Result:
    """Writes each render target of a draw to a file in the folder `path`."""
    return ask("export_draw_textures", event_id=event_id, path=path, **options)


@parser_function
def save_render_target(resource_id: ResourceRef, path: Path, **options: Any) -> Result:
    """Writes a render target, as it is at the current event, to an image file."""
    return ask("save_render_target", resource_id=resource_id, path=path, **options)


@parser_function
def export_mesh(
    event_id: int, vertex_buffer: ResourceRef | None = None, index_buffer: ResourceRef | None = None, **options: Any
) -> Result:
    """A draw's `positions`, `normals`, `uvs` and `indices`, as lists. `vertices` and `triangles` are counts."""
    mesh = ask("export_mesh", event_id=event_id, vertex_buffer=vertex_buffer, index_buffer=index_buffer, **options)
    arrays = {name: mesh[name] or [] for name in ("positions", "normals", "uvs")}
    return mesh | arrays | {"vertices": mesh["vertex_count"], "triangles": mesh["triangle_count"]}
