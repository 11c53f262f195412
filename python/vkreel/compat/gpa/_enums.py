"""GPA's enums and exceptions."""

from __future__ import annotations

from enum import IntEnum, IntFlag, auto

from ...errors import UsageError


class InvalidRangeException(UsageError):
    """A frame or a call's index lies outside the stream or the range, or the first comes after the last."""


class CallableTypeEnum(IntFlag):
    """The bits of a callable's `_category`."""

    Other = auto()
    Clear = auto()
    Draw = auto()
    Dispatch = auto()
    ExecuteIndirect = auto()
    CopyResource = auto()
    BlitWrite = auto()
    GpuSync = auto()
    Present = auto()
    ExecuteCommandList = auto()
    Marker = auto()
    BeginUserRegion = auto()
    EndUserRegion = auto()
    CloseCommandList = auto()
    GpuEvent = auto()
    GpuCall = auto()
    DispatchRays = auto()
    AccelerationStructureCall = auto()
    DebugMarker = auto()
    Create = auto()
    Destroy = auto()
    Unknown = 1 << 21
    AllTypes = (1 << 22) - 1


class BufferTypeEnum(IntFlag):
    Unknown = 0
    Dynamic = auto()
    Index = auto()
    Indirect = auto()
    Storage = auto()
    Texel = auto()
    Uniform = auto()
    Vertex = auto()


class ShaderLanguageEnum(IntEnum):
    """A Vulkan shader can be had as `GLSL`, `HLSL` or `SPIRV`."""

    UNKNOWN = 0
    GLSL = auto()
    HLSL = auto()
    CM = auto()
    DXBC = auto()
    DXIL = auto()
    SPIRV = auto()
    ISA = auto()


class ShaderStageEnum(IntEnum):
    """Ray tracing shaders are `Library`."""

    Vertex = 0
    Hull = auto()
    Domain = auto()
    Geometry = auto()
    Amplification = auto()
    Mesh = auto()
    Fragment = auto()
    Compute = auto()
    Library = auto()
    Invalid = auto()


class ResourceTypeEnum(IntEnum):
    Invalid = 0
    Buffer = auto()
    Texture = auto()
    Shader = auto()
    Sampler = auto()


class AspectEnum(IntEnum):
    Color = 0
    Depth = auto()
    Stencil = auto()
    Metadata = auto()


class TextureTypeEnum(IntEnum):
    Texture1D = 0
    Texture1DArray = auto()
    Texture2D = auto()
    Texture2DArray = auto()
    Texture3D = auto()
    Cube = auto()
    CubeArray = auto()
    Invalid = auto()


class FilterEnum(IntEnum):
    Unknown = 0
    Nearest = auto()
    Linear = auto()
    Point = auto()
    Anisotropic = auto()
    CubicImg = auto()


class AddressModeEnum(IntEnum):
    Unknown = 0
    Wrap = auto()
    Mirror = auto()
    Clamp = auto()
    Border = auto()
    MirrorOnce = auto()


_STAGES = {
    "vertex": ShaderStageEnum.Vertex,
    "tessellation_control": ShaderStageEnum.Hull,
    "tessellation_evaluation": ShaderStageEnum.Domain,
    "geometry": ShaderStageEnum.Geometry,
    "task": ShaderStageEnum.Amplification,
    "mesh": ShaderStageEnum.Mesh,
    "fragment": ShaderStageEnum.Fragment,
    "compute": ShaderStageEnum.Compute,
}


def gpa_stage(stage: str) -> ShaderStageEnum:
    return _STAGES.get(stage, ShaderStageEnum.Library)


def word(value: str | IntEnum) -> str:
    """A name in lower case, whether it was given as text or as an enum."""
    return (value.name if isinstance(value, IntEnum) else value).lower()


def vulkan_stage(stage: str | ShaderStageEnum) -> str:
    names = {"pixel": "fragment"} | {word(theirs): ours for ours, theirs in _STAGES.items()}
    return names.get(word(stage), word(stage))
