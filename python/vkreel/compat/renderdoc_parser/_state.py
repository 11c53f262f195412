"""Pipeline state and resources."""

from __future__ import annotations

from typing import Any

from ..._values import ResourceRef
from ._session import Result, ask, parser_function
from ._translation import NULL_ID, camel_case

_GRAPHICS_STAGES = ("vertex", "hull", "domain", "geometry", "pixel")
_STAGE_PREFIXES = {"vertex": "VS", "hull": "HS", "domain": "DS", "geometry": "GS", "pixel": "PS", "compute": "CS"}
_SHADER_USAGES = {
    "Constants": "Constants",
    "ShaderRead": "Resource",
    "ShaderWrite": "RWResource",
    "ShaderReadWrite": "RWResource",
}
_RESOURCE_TYPES = {"IMAGE": "Texture", "SHADER_MODULE": "Shader", "PIPELINE": "PipelineState"}


def _formula(equation: Result) -> str:
    source, destination = f"src * {equation['source']}", f"dst * {equation['destination']}"
    sums = {"Add": f"{source} + {destination}", "Subtract": f"{source} - {destination}"}
    sums["RevSubtract"] = f"{destination} - {source}"
    return sums.get(equation["operation"], f"{equation['operation'].lower()}(src, dst)")


@parser_function
def get_pipeline_state(event_id: int | None = None) -> Result:
    """The shaders, fixed functions and targets at an action."""
    state = ask("get_pipeline_state", event_id=event_id)
    bound = {stage: {"bound": True, **shader} for stage, shader in state["shaders"].items()}
    state["shaders"] = {stage: {"bound": False} for stage in _GRAPHICS_STAGES} | bound
    for blend in state["color_blend"]["blends"]:
        blend["write_mask"] = sum(1 << "RGBA".index(channel) for channel in blend["write_mask"])
        if blend["enabled"]:
            blend["formula"] = f"color: {_formula(blend['color'])}; alpha: {_formula(blend['alpha'])}"
    return state


@parser_function
def get_shader_bindings(event_id: int | None = None, stage: str | None = None, **options: Any) -> Result:
    """What is bound to the resources of one stage's shader, or of every stage's."""
    bindings = ask("get_shader_bindings", event_id=event_id, stage=stage, **options)
    for block in bindings["constant_buffers"]:
        block["resource_id"] = block["resource_id"] or NULL_ID
    for resource in bindings["read_only_resources"] + bindings["read_write_resources"] + bindings["samplers"]:
        for element in resource["bindings"]:
            element["resource_id"] = element["resource_id"] or element.get("sampler_id") or NULL_ID
    return bindings


@parser_function
def get_vertex_inputs(event_id: int | None = None) -> Result:
    """The index buffer, the vertex buffers and the layout of their attributes."""
    inputs = ask("get_vertex_inputs", event_id=event_id)
    inputs["index_buffer"] = inputs["index_buffer"] or {"resource_id": NULL_ID, "byte_offset": 0, "byte_stride": 0}
    for buffer in inputs["vertex_buffers"]:
        buffer["resource_id"] = buffer["resource_id"] or NULL_ID
    return inputs


@parser_function
def get_draw_call_state(event_id: int | None = None) -> Result:
    """A summary of a draw: its counts, its main state, its textures and its targets."""
    state = ask("get_draw_call_state", event_id=event_id)
    if state["vertex_count"] is None:
        action = ask("get_action", event_id=state["event_id"])
        state.update(vertex_count=action["num_indices"] or 0, instance_count=action["num_instances"] or 0)
    return state


@parser_function
def list_textures(**options: Any) -> Result:
    """Every texture, with its size, format, mip levels and bytes."""
    listed = ask("list_textures", **options)
    for texture in listed["textures"]:
        texture.update(mssamp=texture["samples"], msqual=0, memory_mb=texture["byte_size"] / (1 << 20))
    return listed


@parser_function
def list_buffers(**options: Any) -> Result:
    """Every buffer, with its length and its usage flags."""
    return ask("list_buffers", **options)


@parser_function
def list_resources(**options: Any) -> Result:
    """The textures and the buffers."""
    listed = ask("list_resources", **options)
    for resource in listed["resources"]:
        resource["type"] = _RESOURCE_TYPES.get(resource["type"]) or camel_case(resource["type"])
    return listed


@parser_function
def get_resource_usage(resource_id: ResourceRef, **options: Any) -> Result:
    """The events that use a resource, and how, by the names of RenderDoc's `ResourceUsage`."""
    uses = ask("get_resource_usage", resource_id=resource_id, **options)
    for use in uses["usages"]:
        if kind := _SHADER_USAGES.get(use["usage"]):
            use["usage"] = f"{_STAGE_PREFIXES.get(use['stage'], 'All')}_{kind}"
    return uses
