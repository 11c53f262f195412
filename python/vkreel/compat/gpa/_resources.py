"""The plain data that describes resources and asks for their contents."""

from __future__ import annotations

from dataclasses import dataclass, field

from ._enums import (
    AddressModeEnum,
    AspectEnum,
    BufferTypeEnum,
    FilterEnum,
    ResourceTypeEnum,
    ShaderLanguageEnum,
    ShaderStageEnum,
    TextureTypeEnum,
)


@dataclass(slots=True, unsafe_hash=True)
class InputResource:
    resource_id: int = 0


@dataclass(slots=True, unsafe_hash=True)
class OutputResource:
    resource_id: int = 0


@dataclass(slots=True)
class ResourceBindings:
    """What one call uses. All are empty for a call that does no work on the GPU."""

    inputs: list[InputResource] = field(default_factory=list)
    """The images, buffers and samplers that it reads."""
    outputs: list[OutputResource] = field(default_factory=list)
    """Its targets, and the storage images and buffers that it may write."""
    shaders: list[int] = field(default_factory=list)
    vertexBuffers: list[int] = field(default_factory=list)
    indexBuffers: list[int] = field(default_factory=list)
    is_draw_call: bool = False


@dataclass(slots=True)
class ShaderRequest:
    resource_id: int = 0
    language: ShaderLanguageEnum = ShaderLanguageEnum.GLSL


@dataclass(slots=True)
class ShaderSource:
    """A shader's text. It is false while it is empty."""

    contents: str = ""
    language: str = "UNKNOWN"
    """`GLSL`, `HLSL` or `SPIRV`."""
    stage: str = "Invalid"
    """A name of `ShaderStageEnum`, such as `Fragment`."""
    entry_point: str | None = None
    """The function to start at, in HLSL; `main` by default."""
    _assembled: tuple[str, bytes] | None = field(default=None, repr=False, compare=False)
    """SPIR-V assembly, and the module that it was made from."""

    def __bool__(self) -> bool:
        return bool(self.contents)


@dataclass(slots=True)
class ShaderMetadata:
    shader_stage: ShaderStageEnum = ShaderStageEnum.Invalid
    shader_sources: list[ShaderSource] = field(default_factory=list)
    """One for each language that the shader can be had in."""


@dataclass(slots=True)
class SamplerMetadata:
    mag_filter: FilterEnum = FilterEnum.Unknown
    min_filter: FilterEnum = FilterEnum.Unknown
    mipmap_mode: FilterEnum = FilterEnum.Unknown
    address_mode_u: AddressModeEnum = AddressModeEnum.Unknown
    address_mode_v: AddressModeEnum = AddressModeEnum.Unknown
    address_mode_w: AddressModeEnum = AddressModeEnum.Unknown
    mip_lod_bias: float = 0.0
    max_anisotropy: float = 0.0
    compare_enable: bool = False
    compare_op: str = "NEVER"
    min_lod: float = 0.0
    max_lod: float = 0.0
    border_color: list[float] = field(default_factory=lambda: [0.0] * 4)
    unnormalized_coordinates: bool = False
    flags: list[str] = field(default_factory=list)


@dataclass(slots=True)
class ResourceMetadata:
    """The attributes that do not fit `resource_type` keep their defaults."""

    resource_type: ResourceTypeEnum = ResourceTypeEnum.Invalid
    sub_type: TextureTypeEnum | BufferTypeEnum | ShaderStageEnum | None = None
    debug_name: str = ""
    width: int = 0
    height: int = 0
    depth: int = 0
    mips: int = 0
    slices: int = 0
    sample_count: int = 1
    format: str = ""
    """Vulkan's name without its prefix, such as `R8G8B8A8_UNORM`."""
    length: int = 0
    """Of a buffer, in bytes."""
    sampler_metadata: SamplerMetadata | None = None
    shader_source: list[ShaderMetadata] = field(default_factory=list)

    def __bool__(self) -> bool:
        return self.resource_type != ResourceTypeEnum.Invalid


@dataclass(slots=True)
class BufferRange:
    offset: int = 0
    range: int = 0
    """In bytes; 0 is to the end."""


@dataclass(slots=True)
class BufferMetadata:
    buffer_type: BufferTypeEnum = BufferTypeEnum.Unknown
    length: int = 0


@dataclass(slots=True)
class TextureBox:
    """A width, height or depth of 0 reaches to the edge."""

    x: int = 0
    y: int = 0
    z: int = 0
    width: int = 0
    height: int = 0
    depth: int = 0


@dataclass(slots=True)
class TextureSlice:
    array_index: int = 0
    mip_index: int = 0
    aspect: AspectEnum | None = None
    """By default colour, or else depth."""


@dataclass(slots=True)
class TextureSubresourceDesc:
    """A request needs only `slice` and `box`. A result has every attribute filled in."""

    slice: TextureSlice = field(default_factory=TextureSlice)
    box: TextureBox = field(default_factory=TextureBox)
    format: str = ""
    row_stride: int = 0
    texure_type: TextureTypeEnum = TextureTypeEnum.Invalid
    """Spelt as GPA spells it."""


@dataclass(slots=True)
class RequestedResource:
    """A part of a resource. Its type is found from its id."""

    id: int = 0
    resource_type: ResourceTypeEnum = ResourceTypeEnum.Invalid
    buffer: BufferRange = field(default_factory=BufferRange)
    texture: TextureSubresourceDesc = field(default_factory=TextureSubresourceDesc)


@dataclass(slots=True)
class ResourceDataRequest:
    """Asks for the contents of resources after the call at `index`."""

    index: int = 0
    resource_list: list[int | RequestedResource | InputResource | OutputResource] = field(default_factory=list)


@dataclass(slots=True)
class ResultResourceMetadata:
    metadata_type: ResourceTypeEnum = ResourceTypeEnum.Invalid
    debug_name: str = ""
    buffer: BufferMetadata = field(default_factory=BufferMetadata)
    texture: TextureSubresourceDesc = field(default_factory=TextureSubresourceDesc)


@dataclass(slots=True)
class ResourceData:
    resource_id: int = 0
    resource_data: memoryview = field(default_factory=lambda: memoryview(b""))
    """A buffer's bytes, or a texture's in its own format, tightly packed."""
    metadata: ResultResourceMetadata = field(default_factory=ResultResourceMetadata)
