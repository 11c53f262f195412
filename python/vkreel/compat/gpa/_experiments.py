"""GPA's experiments. Each turns into the arguments of one or more calls of `vkreel.Frame.add_experiment`."""

from __future__ import annotations

import dataclasses
import json
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any, TypeAlias

from ... import _native
from ..._frame import Frame
from ...errors import ShaderError, UsageError
from ._enums import ShaderStageEnum, vulkan_stage, word
from ._resources import ShaderSource

Change: TypeAlias = dict[str, Any]

_TWO_BY_TWO = bytes.fromhex("ff0000ff 00ff00ff 0000ffff ffffffff")


def shader_arguments(shader: ShaderSource) -> Change:
    arguments = {"stage": vulkan_stage(shader.stage), "entry_point": shader.entry_point}
    if (language := word(shader.language)) != "spirv":
        return arguments | {"source": shader.contents, "language": None if language == "unknown" else language}
    if shader._assembled is None or shader._assembled[0] != shader.contents:
        raise ShaderError("SPIR-V assembly cannot be assembled: edit the shader as GLSL or HLSL")
    return arguments | {"spirv": shader._assembled[1]}


class Experiment:
    """Other shaders, other pipeline state, or both."""

    def __init__(self) -> None:
        self.pipeline_as_json = ""
        """All or some of the keys of `MetadataExtractor.pipeline_json_at_erg`; empty for no change."""
        self._shaders: dict[str, ShaderSource] = {}

    def add_shader(self, shader: ShaderSource) -> None:
        """Replaces the shader of the stage that `shader` names."""
        self._shaders[vulkan_stage(shader.stage)] = dataclasses.replace(shader)

    def remove_shader(self, stage: str | ShaderStageEnum) -> None:
        self._shaders.pop(vulkan_stage(stage), None)

    def _changes(self, frame: Frame, event_id: int) -> Iterator[Change]:
        for shader in self._shaders.values():
            yield {"kind": "shader", **shader_arguments(shader)}
        if self.pipeline_as_json:
            try:
                state = json.loads(self.pipeline_as_json)
            except ValueError as error:
                raise UsageError(f"pipeline_as_json is not JSON: {error}") from None
            yield {"kind": "state", "state": state}


class SimpleFragmentShaderExperiment(Experiment):
    """Draws in one colour."""

    def __init__(self, color: Iterable[float] = (1.0, 0.0, 1.0, 1.0)) -> None:
        super().__init__()
        self.color = list(color)
        """Red, green, blue and alpha."""

    def _changes(self, frame: Frame, event_id: int) -> Iterator[Change]:
        yield from super()._changes(frame, event_id)
        yield {"kind": "flat_color", "color": self.color}


class WireframeExperiment(Experiment):
    """Draws only the edges of triangles."""

    def _changes(self, frame: Frame, event_id: int) -> Iterator[Change]:
        yield from super()._changes(frame, event_id)
        yield {"kind": "wireframe"}


@dataclass(slots=True)
class ImageBinding:
    descriptor_set: int = 0
    binding: int = 0
    array_index: int = 0
    handle: int = 0
    """That of an `ImageData`, or else the id of one of the capture's images."""


@dataclass(slots=True)
class ImageMetadata:
    width: int = 0
    height: int = 0
    depth: int = 1
    mips: int = 1
    slices: int = 1
    format: str = "R8G8B8A8_UNORM"
    """Vulkan's name, with or without its prefix."""
    total_size: int = 0
    """Bytes."""


@dataclass(slots=True)
class ImageData:
    handle: int = 0
    """Any number, by which an `ImageBinding` refers to this image."""
    data: bytes = b""
    """Tightly packed rows. Only the first mip level of the first slice is used."""
    metadata: ImageMetadata = field(default_factory=ImageMetadata)


def _binding(binding: ImageBinding | tuple[int, ...] | int, rest: tuple[int, ...]) -> ImageBinding:
    """A place is an `ImageBinding`, or a set, a binding and perhaps an array index, in a tuple or not."""
    if isinstance(binding, ImageBinding):
        return dataclasses.replace(binding)
    return ImageBinding(*(binding if isinstance(binding, tuple) else (binding, *rest)))


def _texture_change(place: ImageBinding, image: bytes) -> Change:
    slot = {"set": place.descriptor_set, "binding": place.binding, "element": place.array_index}
    return {"kind": "texture", "image": image, **slot}


class ResourceExperiment:
    """Other images in place of the textures at some bindings."""

    def __init__(self) -> None:
        self.image_bindings: dict[tuple[int, int], ImageBinding] = {}
        """By set and binding."""
        self.image_data: dict[int, ImageData] = {}
        """By handle."""

    def set_image_data(self, image: ImageData | int, data: ImageData | None = None) -> None:
        """Takes `(image)` or `(handle, image)`."""
        if isinstance(image, ImageData):
            self.image_data[image.handle] = image
        elif data is None:
            raise UsageError(f"set_image_data needs an ImageData for the handle {image}")
        else:
            self.image_data[image] = dataclasses.replace(data, handle=image)

    def remove_image_data(self, handle: int) -> None:
        """Forgets an image, and the bindings that name it."""
        if self.image_data.pop(handle, None):
            self.image_bindings = {key: it for key, it in self.image_bindings.items() if it.handle != handle}

    def set_image_at_binding(self, image: ImageBinding | int, place: ImageBinding | int = 0, *rest: int) -> None:
        """Takes `(image_binding)`, `(handle, image_binding)` or `(handle, set, binding[, array_index])`."""
        bound = _binding(image if isinstance(image, ImageBinding) else place, rest)
        if not isinstance(image, ImageBinding):
            bound.handle = image
        self.image_bindings[bound.descriptor_set, bound.binding] = bound

    def remove_image_binding(self, place: ImageBinding | tuple[int, int] | int, *rest: int) -> None:
        """Takes `(image_binding)` or `(set, binding)`."""
        bound = _binding(place, rest)
        self.image_bindings.pop((bound.descriptor_set, bound.binding), None)

    def _changes(self, frame: Frame, event_id: int) -> Iterator[Change]:
        for place in self.image_bindings.values():
            if own := self.image_data.get(place.handle):
                data, format_name, size = (
                    bytes(own.data),
                    own.metadata.format,
                    (own.metadata.width, own.metadata.height),
                )
            else:
                held = frame.get_texture_data(place.handle, event_id=event_id)
                data, format_name = held["data"], held["format"]
                size = held["region"]["width"], held["region"]["height"]
            yield _texture_change(place, _native.encode_picture(data, format_name, *size))


class TwoByTwoTextureReplacementExperiment(ResourceExperiment):
    """Images of 2 x 2 texels in place of the textures at the listed bindings or, if none is listed, at all."""

    def __init__(self) -> None:
        super().__init__()
        self._targets: list[ImageBinding] = []

    def add_target_replacement_binding(self, place: ImageBinding | tuple[int, int] | int, *rest: int) -> None:
        """Takes `(image_binding)` or `(set, binding[, array_index])`."""
        self._targets.append(_binding(place, rest))

    def clear_replacment_bindings(self) -> None:
        """Spelt as GPA spells it."""
        self._targets.clear()

    def _changes(self, frame: Frame, event_id: int) -> Iterator[Change]:
        image = _native.encode_picture(_TWO_BY_TWO, "R8G8B8A8_UNORM", 2, 2)
        yield from [_texture_change(place, image) for place in self._targets] or [{"kind": "small_textures"}]
        yield from super()._changes(frame, event_id)
