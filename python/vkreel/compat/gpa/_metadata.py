"""What the calls of a range use, and what those resources are. None of it needs a GPU."""

from __future__ import annotations

import functools
import json
import operator
from collections.abc import Callable as Function
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from ..._frame import Frame
from ...errors import ResourceError, ShaderError
from ._callables import WORK, Callable, callable_at
from ._descriptions import describe
from ._enums import CallableTypeEnum, ResourceTypeEnum, ShaderLanguageEnum, gpa_stage, word
from ._resources import (
    InputResource,
    OutputResource,
    ResourceBindings,
    ResourceMetadata,
    ShaderMetadata,
    ShaderRequest,
    ShaderSource,
)

if TYPE_CHECKING:
    from ...results import UsedResource

_LANGUAGES = ("glsl", "hlsl", "spirv")
_OWN_LISTS = ("Shader", "VertexBuffer", "IndexBuffer")


@dataclass(slots=True)
class _FirstUse:
    call: Callable
    as_shader: dict[str, Callable] = field(default_factory=dict)
    """By stage."""


class MetadataExtractor:
    """The resources of a range. `PlaybackEngine.get_metadata` gives one."""

    def __init__(self, callables: Sequence[Callable], frame_of: Function[[int], Frame]) -> None:
        self._callables, self._frame_of = callables, frame_of

    def _uses(self, call: Callable) -> list[UsedResource]:
        uses = self._frame_of(call.frame).get_event_usage(call.event_id)["usages"] if call._category & WORK else []
        return [use for use in uses if use["usage"] not in ("Pipeline", "Discard")]

    @functools.cached_property
    def _first_uses(self) -> dict[int, _FirstUse]:
        found: dict[int, _FirstUse] = {}
        for call in self._callables:
            for use in self._uses(call):
                first = found.setdefault(use["resource_id"], _FirstUse(call))
                if use["usage"] == "Shader":
                    first.as_shader.setdefault(str(use["stage"]), call)
        return found

    @property
    def resource_count(self) -> int:
        """The number of distinct resources that the range uses."""
        return len(self._first_uses)

    def get_all_bound_resources(self) -> list[int]:
        """The ids of the images, buffers, samplers and shaders that the range uses."""
        return sorted(self._first_uses)

    def is_valid_resource(self, resource_id: int) -> bool:
        return resource_id in self._first_uses

    def get_resource_bindings_at_index(self, index: int) -> ResourceBindings:
        call = callable_at(self._callables, index)
        uses = self._uses(call)

        def ids(test: Function[[UsedResource], bool]) -> list[int]:
            return list(dict.fromkeys(use["resource_id"] for use in uses if test(use)))

        read = ids(lambda use: (use["reads"] or use["usage"] == "Sampler") and use["usage"] not in _OWN_LISTS)
        return ResourceBindings(
            inputs=list(map(InputResource, read)),
            outputs=list(map(OutputResource, ids(operator.itemgetter("writes")))),
            shaders=ids(lambda use: use["usage"] == "Shader"),
            vertexBuffers=ids(lambda use: use["usage"] == "VertexBuffer"),
            indexBuffers=ids(lambda use: use["usage"] == "IndexBuffer"),
            is_draw_call=bool(call._category & CallableTypeEnum.Draw),
        )

    def get_all_resource_bindings(self) -> list[ResourceBindings]:
        """One for each call, so that an index means the same as in `range_cache`."""
        return [self.get_resource_bindings_at_index(index) for index in range(len(self._callables))]

    def get_metadata_for_resource(self, resource_id: int) -> ResourceMetadata:
        """The resource's description, which is false if the range does not use it."""
        if (first := self._first_uses.get(resource_id)) is None:
            return ResourceMetadata()
        metadata = describe(self._details(resource_id))
        for stage, call in first.as_shader.items():
            sources = [self._source(call, stage, language, resource_id) for language in _LANGUAGES]
            metadata.shader_source.append(ShaderMetadata(gpa_stage(stage), list(filter(None, sources))))
        if metadata.shader_source:
            metadata.resource_type, metadata.sub_type = ResourceTypeEnum.Shader, metadata.shader_source[0].shader_stage
        return metadata

    def get_sampler_json(self, resource_id: int) -> str:
        """The sampler's `VkSamplerCreateInfo`."""
        if (details := self._details(resource_id))["type"] != "SAMPLER":
            raise ResourceError(f"resource {resource_id} is not a sampler: its type is {details['type']}")
        return json.dumps(details["args"]["pCreateInfo"], indent=2)

    def get_source_for_shader(self, shader_request: ShaderRequest) -> ShaderSource:
        """The shader in that language. It is empty if the id is not a shader's or the language cannot express it."""
        first, language = self._first_uses.get(shader_request.resource_id), word(shader_request.language)
        if not (first and first.as_shader and language in _LANGUAGES):
            return ShaderSource()
        stage, call = next(iter(first.as_shader.items()))
        return self._source(call, stage, language, shader_request.resource_id)

    def pipeline_json_at_erg(self, index: int) -> str:
        """What `vkreel.Frame.get_pipeline_state` gives at a call. `Experiment.pipeline_as_json` takes it back."""
        call = callable_at(self._callables, index)
        return json.dumps(self._frame_of(call.frame).get_pipeline_state(call.event_id), indent=2)

    def _details(self, resource_id: int) -> Mapping[str, Any]:
        call = first.call if (first := self._first_uses.get(resource_id)) else callable_at(self._callables, 0)
        return self._frame_of(call.frame).get_resource(resource_id)

    def _source(self, call: Callable, stage: str, language: str, resource_id: int) -> ShaderSource:
        ask = functools.partial(self._frame_of(call.frame).query, event_id=call.event_id)
        # A ray tracing pipeline has several shaders of a stage.
        indices = range(ask("get_pipeline_state")["shaders"][stage]["count"])
        index = next(
            i for i in indices if ask("get_shader_reflection", stage=stage, index=i)["resource_id"] == resource_id
        )
        try:
            shown = ask("disassemble_shader", stage=stage, index=index, target=language, binary=language == "spirv")
        except ShaderError:
            return ShaderSource()
        source = ShaderSource(shown["disassembly"], ShaderLanguageEnum[language.upper()].name, gpa_stage(stage).name)
        if shown["spirv"]:
            source.entry_point, source._assembled = shown["entry_point"], (source.contents, shown["spirv"])
        return source
