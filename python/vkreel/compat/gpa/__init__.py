"""Intel GPA Framework's Python module, on vkreel's captures.

```python
from vkreel.compat import gpa as GPA

stream = GPA.Stream("game.reel")
player = GPA.RangePlayer(stream, stream.get_range(100, 100))
engine = GPA.PlaybackEngine(player)
draws = [index for index, call in enumerate(player.range_cache) if call._category & GPA.CallableTypeEnum.Draw]
engine.apply_experiment(GPA.WireframeExperiment(), draws)
```

A stream is a `.reel` or a folder that holds one. A call's index is its place in `RangePlayer.range_cache`.
"""

from ...errors import Error
from ._callables import Callable
from ._capturing import capture_stream
from ._engine import PlaybackEngine
from ._enums import (
    AddressModeEnum,
    AspectEnum,
    BufferTypeEnum,
    CallableTypeEnum,
    FilterEnum,
    InvalidRangeException,
    ResourceTypeEnum,
    ShaderLanguageEnum,
    ShaderStageEnum,
    TextureTypeEnum,
)
from ._experiments import (
    Experiment,
    ImageBinding,
    ImageData,
    ImageMetadata,
    ResourceExperiment,
    SimpleFragmentShaderExperiment,
    TwoByTwoTextureReplacementExperiment,
    WireframeExperiment,
)
from ._metadata import MetadataExtractor
from ._metrics import MetricsExtractor, MetricsQueryResult, MetricsRequest, init_gpa_metrics
from ._players import Player, RangePlayer, StreamScrubber
from ._resources import (
    BufferMetadata,
    BufferRange,
    InputResource,
    OutputResource,
    RequestedResource,
    ResourceBindings,
    ResourceData,
    ResourceDataRequest,
    ResourceMetadata,
    ResultResourceMetadata,
    SamplerMetadata,
    ShaderMetadata,
    ShaderRequest,
    ShaderSource,
    TextureBox,
    TextureSlice,
    TextureSubresourceDesc,
)
from ._streams import ApiLog, Bookmark, Range, Stream, StreamData, StreamHeaderInfo

__all__ = [
    "AddressModeEnum",
    "ApiLog",
    "AspectEnum",
    "Bookmark",
    "BufferMetadata",
    "BufferRange",
    "BufferTypeEnum",
    "Callable",
    "CallableTypeEnum",
    "Error",
    "Experiment",
    "FilterEnum",
    "ImageBinding",
    "ImageData",
    "ImageMetadata",
    "InputResource",
    "InvalidRangeException",
    "MetadataExtractor",
    "MetricsExtractor",
    "MetricsQueryResult",
    "MetricsRequest",
    "OutputResource",
    "PlaybackEngine",
    "Player",
    "Range",
    "RangePlayer",
    "RequestedResource",
    "ResourceBindings",
    "ResourceData",
    "ResourceDataRequest",
    "ResourceExperiment",
    "ResourceMetadata",
    "ResourceTypeEnum",
    "ResultResourceMetadata",
    "SamplerMetadata",
    "ShaderLanguageEnum",
    "ShaderMetadata",
    "ShaderRequest",
    "ShaderSource",
    "ShaderStageEnum",
    "SimpleFragmentShaderExperiment",
    "Stream",
    "StreamData",
    "StreamHeaderInfo",
    "StreamScrubber",
    "TextureBox",
    "TextureSlice",
    "TextureSubresourceDesc",
    "TextureTypeEnum",
    "TwoByTwoTextureReplacementExperiment",
    "WireframeExperiment",
    "capture_stream",
    "init_gpa_metrics",
]
