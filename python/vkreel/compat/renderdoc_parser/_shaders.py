"""Shader analysis."""

from __future__ import annotations

from typing import Any

from ...errors import UsageError
from ._session import Result, ask, parser_function

_VARIABLE_TYPES = {
    "float": {16: "Half", 32: "Float", 64: "Double"},
    "int": {8: "SByte", 16: "SShort", 32: "SInt", 64: "SLong"},
    "uint": {8: "UByte", 16: "UShort", 32: "UInt", 64: "ULong"},
    "bool": {32: "Bool"},
    "address": {64: "GPUPointer"},
}
_BUILT_INS = {"FragCoord": "Position", "FragDepth": "DepthOutput", "FrontFacing": "IsFrontFace"}


def _signature(element: Result) -> Result:
    """SPIR-V has no semantics, so the name stands for one."""
    numeric = element["type"]
    while "element" in numeric:
        numeric = numeric["element"]
    return {
        "var_name": element["name"],
        "semantic_name": element["name"],
        "semantic_index": 0,
        "semantic_idx_name": element["name"],
        "var_type": _VARIABLE_TYPES.get(numeric.get("scalar"), {}).get(numeric.get("bits"), "Struct"),
        "comp_count": numeric.get("columns", 0),
        "system_value": _BUILT_INS.get(element["built_in"], element["built_in"] or "Undefined"),
        "reg_index": element["location"] or 0,
    }


@parser_function
def disassemble_shader(
    event_id: int | None = None, stage: str | None = None, target: str | None = None, **options: Any
) -> Result:
    """A stage's shader as `spirv` assembly, as `glsl` or `hlsl`, or as its embedded `source`."""
    if stage is None:
        ask("get_action", event_id=event_id, read_indirect=False)
        raise UsageError("disassemble_shader needs a stage, such as vertex, pixel or compute")
    # RenderDoc's own names are such as "SPIR-V (RenderDoc)".
    target = target and target.partition(" (")[0].replace("-", "")
    shader = ask("disassemble_shader", event_id=event_id, stage=stage, target=target, **options)
    return shader | {"source_type": "disasm"}


@parser_function
def get_shader_reflection(event_id: int | None = None, stage: str | None = None, **options: Any) -> Result:
    """A shader's inputs, outputs, constant blocks, textures and samplers."""
    reflection = ask("get_shader_reflection", event_id=event_id, stage=stage, **options)
    reflection["input_signature"] = [_signature(element) for element in reflection["inputs"]]
    reflection["output_signature"] = [_signature(element) for element in reflection["outputs"]]

    blocks = {(it["set"], it["binding"]): it["block"] for it in reflection["resources"] if it["block"]}
    for block in reflection["constant_blocks"]:
        members = {
            "push_constants": (reflection["push_constants"] or {}).get("block", {}).get("members"),
            "specialization": reflection["specialization_constants"],
        }.get(block["source"]) or blocks.get((block["set"], block["binding"]), {}).get("members", ())
        block.update(bind_point=block["binding"] or 0, variables_count=len(members))

    bindings = ask("get_shader_bindings", event_id=event_id, stage=reflection["stage"], limit=0)
    for kind in ("read_only_resources", "read_write_resources", "samplers"):
        reflection[kind] = [
            {"name": it["name"], "type": it["type"], "set": it["set"], "bind_point": it["binding"]}
            for it in bindings[kind]
        ]
    return reflection


@parser_function
def get_cbuffer_contents(event_id: int, stage: str, slot: int, **options: Any) -> Result:
    """The values, by name, in the constant buffer that has this `index` in `get_shader_bindings`."""
    return ask("get_cbuffer_contents", event_id=event_id, stage=stage, slot=slot, **options)
