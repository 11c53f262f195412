#!/usr/bin/python3
"""Compares what vkreel and RenderDoc say about one frame: its draws and, at some of them, state, constants and pixels.

    bench/agreement.py frame.rdc                      vkreel imports RenderDoc's capture
    bench/agreement.py frame.rdc run.reel --frame 2   vkreel reads its own capture of the same frame

Both `renderdoc` and `vkreel` must be importable, and both replay on the driver that the environment names.
The exit status is 1 if they disagree.
"""

import argparse
import collections
import math
import sys
from collections.abc import Iterator
from typing import Any

import renderdoc as rd

import vkreel

STAGES = {"vertex": rd.ShaderStage.Vertex, "geometry": rd.ShaderStage.Geometry, "fragment": rd.ShaderStage.Pixel}
# RenderDoc's words for what Vulkan spells differently, after `word` has been applied to both.
SYNONYMS = {"nocull": "none", "solid": "fill", "alwaystrue": "always", "lessequal": "lessorequal"}
SYNONYMS |= {"greaterequal": "greaterorequal", "srccol": "srccolor", "dstcol": "dstcolor"}
PIXELS_A_SIDE = 4

Facts = dict[str, Any]


def word(value: object) -> str:
    text = str(getattr(value, "name", value)).lower().replace("_", "")
    prefix = "oneminus" if text.startswith("inv") else ""
    text = text.removeprefix("inv")
    return prefix + SYNONYMS.get(text, text)


def flatten(value: Any) -> list[float]:
    return [number for item in value for number in flatten(item)] if isinstance(value, list) else [float(value)]


def trimmed(numbers: list[float]) -> list[float]:
    """Past the end of a bound range RenderDoc shows zeros, and vkreel nothing."""
    return numbers[: max((index + 1 for index, number in enumerate(numbers) if number), default=0)]


def walk(actions: Any) -> Iterator[Any]:
    for action in actions:
        yield action
        yield from walk(action.children)


def places(size: list[int]) -> list[tuple[int, int]]:
    steps = [(step + 0.5) / PIXELS_A_SIDE for step in range(PIXELS_A_SIDE)]
    return [(int(across * size[0]), int(down * size[1])) for across in steps for down in steps]


def their_numbers(variable: Any) -> list[float]:
    if variable.members:
        return [number for member in variable.members for number in their_numbers(member)]
    kinds = {rd.VarType.Float: "f32v", rd.VarType.SInt: "s32v", rd.VarType.Double: "f64v"}
    return flatten(list(getattr(variable.value, kinds.get(variable.type, "u32v"))[: variable.rows * variable.columns]))


def our_numbers(variable: Facts) -> list[float]:
    members = variable.get("members", [])
    return flatten([our_numbers(member) for member in members] if variable["value"] is None else variable["value"])


def their_facts(controller: Any, draw: Any) -> Facts:
    controller.SetFrameEvent(draw.eventId, True)
    state, vulkan = controller.GetPipelineState(), controller.GetVulkanPipelineState()
    textures = {texture.resourceId: texture for texture in controller.GetTextures()}
    view, scissor, depth = state.GetViewport(0), state.GetScissor(0), vulkan.depthStencil
    facts: Facts = {
        "state topology": word(state.GetPrimitiveTopology()),
        "state viewport": [view.x, view.y, view.width, view.height, view.minDepth, view.maxDepth],
        "state scissor": [scissor.x, scissor.y, scissor.width, scissor.height],
        "state rasterizer": [word(vulkan.rasterizer.cullMode), word(vulkan.rasterizer.fillMode)],
        "state winding": vulkan.rasterizer.frontCCW,
        "state depth": depth.depthTestEnable and [depth.depthWriteEnable, word(depth.depthFunction)],
        "state stencil": depth.stencilTestEnable,
    }
    if draw.flags & rd.ActionFlags.Indexed:
        facts["state index size"] = state.GetIBuffer().byteStride
    strides = [buffer.byteStride for buffer in state.GetVBuffers()]
    attributes = sorted(vulkan.vertexInput.attributes, key=lambda attribute: attribute.location)
    facts["state attributes"] = [[it.location, it.byteOffset, strides[it.binding]] for it in attributes]
    targets = [(slot, bound) for slot, bound in enumerate(state.GetOutputTargets()) if bound.resourceId in textures]
    for slot, _ in targets:
        blend = state.GetColorBlends()[slot]
        equations = [[word(it.source), word(it.destination)] for it in (blend.colorBlend, blend.alphaBlend)]
        facts[f"state blend {slot}"] = [blend.writeMask, blend.enabled and equations]
    for slot, bound in [*targets, ("depth", state.GetDepthTarget())]:
        if texture := textures.get(bound.resourceId):
            size = [max(1, texture.width >> bound.firstMip), max(1, texture.height >> bound.firstMip)]
            part = rd.Subresource(bound.firstMip, bound.firstSlice, 0)
            pixels = [controller.PickPixel(bound.resourceId, *at, part, rd.CompType.Typeless) for at in places(size)]
            is_integer = texture.format.compType == rd.CompType.UInt
            channels = 1 if slot == "depth" else texture.format.compCount
            facts[f"state size {slot}"] = size
            facts[f"pixels {slot}"] = [
                list((it.uintValue if is_integer else it.floatValue)[:channels]) for it in pixels
            ]
    for name, stage in STAGES.items():
        if not (shader := state.GetShaderReflection(stage)):
            continue
        mapping, blocks = state.GetBindpointMapping(stage), []
        for index, block in enumerate(shader.constantBlocks):
            if mapping.constantBlocks[block.bindPoint].used:
                bound, pipeline = state.GetConstantBuffer(stage, index, 0), state.GetGraphicsPipelineObject()
                place = (bound.resourceId, bound.byteOffset, bound.byteSize)
                variables = controller.GetCBufferVariableContents(
                    pipeline, shader.resourceId, stage, shader.entryPoint, index, *place
                )
                blocks.append(trimmed([number for variable in variables for number in their_numbers(variable)]))
        facts[f"constants {name}"] = blocks
        used = [(it.bindset, it.bind) for it in mapping.readOnlyResources if it.used]
        arrays = [it for it in state.GetReadOnlyResources(stage) if (it.bindPoint.bindset, it.bindPoint.bind) in used]
        images = [(textures.get(it.resourceId), it.firstMip) for array in arrays for it in array.resources]
        facts[f"state textures {name}"] = sorted(max(1, image.width >> mip) for image, mip in images if image)
    return facts


def our_facts(frame: vkreel.Frame, draw: Facts) -> Facts:
    event = draw["event_id"]
    state = frame.get_pipeline_state(event)
    depth, rasterizer = state["depth_state"], state["rasterizer"]
    facts: Facts = {
        "state topology": word(state["topology"]),
        "state viewport": list(state["viewports"][0].values()),
        "state scissor": list(state["scissors"][0].values()),
        "state rasterizer": [word(rasterizer["cull_mode"]), word(rasterizer["fill_mode"])],
        "state winding": rasterizer["front_ccw"],
        "state depth": depth["depth_enable"] and [depth["depth_write_mask"], word(depth["depth_function"])],
        "state stencil": state["stencil_state"]["stencil_enable"],
    }
    if "Indexed" in draw["flags"] and state["index_buffer"]:
        facts["state index size"] = state["index_buffer"]["byte_stride"]
    strides = {buffer["slot"]: buffer["byte_stride"] for buffer in state["vertex_buffers"]}
    attributes = frame.get_vertex_inputs(event)["vertex_attributes"]
    facts["state attributes"] = [[it["location"], it["byte_offset"], strides[it["vertex_buffer"]]] for it in attributes]
    targets: list[tuple[Any, Any]] = [(target["slot"], target) for target in state["output_targets"]]
    for slot, _ in targets:
        blend = state["color_blend"]["blends"][slot]
        equations = [[word(it["source"]), word(it["destination"])] for it in (blend["color"], blend["alpha"])]
        mask = sum(1 << "RGBA".index(channel) for channel in blend["write_mask"])
        facts[f"state blend {slot}"] = [mask, blend["enabled"] and equations]
    for slot, target in [*targets, ("depth", state["depth_target"])]:
        if target:
            pixels = frame.texture(target["resource_id"], event)
            channels = 1 if slot == "depth" else sum(letter in target["format"].split("_")[0] for letter in "RGBA")
            facts[f"state size {slot}"] = list(target["size"])
            facts[f"pixels {slot}"] = [pixels[y, x, :channels].tolist() for x, y in places(target["size"])]
    for stage in state["shaders"]:
        bindings = frame.get_shader_bindings(event, stage)
        # RenderDoc counts push constants as used wherever they are declared.
        slots = [
            it["index"] for it in bindings["constant_buffers"] if it["is_used"] or it["source"] == "push_constants"
        ]
        blocks: list[Any] = [frame.get_cbuffer_contents(event, stage, slot)["variables"] for slot in slots]
        facts[f"constants {stage}"] = [trimmed(flatten(list(map(our_numbers, block)))) for block in blocks]
        elements = [it for array in bindings["read_only_resources"] if array["is_used"] for it in array["bindings"]]
        facts[f"state textures {stage}"] = sorted(it["size"][0] for it in elements if "size" in it)
    return facts


def agree(ours: Any, theirs: Any) -> bool:
    if isinstance(ours, list) and isinstance(theirs, list):
        return len(ours) == len(theirs) and all(map(agree, ours, theirs))
    if isinstance(ours, float) and isinstance(theirs, float):
        # Each tool has its own rounding from fixed point to single precision.
        return math.isclose(ours, theirs, rel_tol=1e-6) or (math.isnan(ours) and math.isnan(theirs))
    return bool(ours == theirs)


def first_difference(ours: Any, theirs: Any) -> str:
    if not (isinstance(ours, list) and isinstance(theirs, list)):
        return f": vkreel {ours}, RenderDoc {theirs}"
    for index, pair in enumerate(zip(ours, theirs, strict=False)):
        if not agree(*pair):
            return f"[{index}]{first_difference(*pair)}"
    return f": vkreel has {len(ours)} values, RenderDoc {len(theirs)}"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("rdc")
    parser.add_argument("reel", nargs="?")
    parser.add_argument("--frame", type=int)
    parser.add_argument("--samples", type=int, default=12, help="the number of draws to compare in depth")
    args = parser.parse_args()

    rd.InitialiseReplay(rd.GlobalEnvironment(), [])
    file = rd.OpenCaptureFile()
    file.OpenFile(args.rdc, "", None)
    result, controller = file.OpenCapture(rd.ReplayOptions(), None)
    if not result.OK():
        sys.exit(f"RenderDoc cannot replay {args.rdc}: {result.Message()}")
    theirs = [action for action in walk(controller.GetRootActions()) if action.flags & rd.ActionFlags.Drawcall]
    checks: collections.Counter[tuple[str, bool]] = collections.Counter()

    def compare(where: str, name: str, our_value: Any, their_value: Any) -> None:
        is_same = agree(our_value, their_value)
        checks[name.split()[0], is_same] += 1
        if not is_same:
            print(f"{where}: {name}{first_difference(our_value, their_value)}")

    with vkreel.open(args.reel or args.rdc) as capture:
        frame = capture.frame(args.frame)
        compare("the frame", "draws in all", len(frame.draws), len(theirs))
        pairs = list(zip(frame.draws, theirs, strict=False))
        for our_draw, their_draw in pairs:
            counts = [our_draw.num_indices, our_draw.num_instances, bool(args.reel) or our_draw.event_id]
            their_counts = [their_draw.numIndices, their_draw.numInstances, bool(args.reel) or their_draw.eventId]
            compare(f"event {our_draw.event_id}", "draws with their counts", counts, their_counts)
        for our_draw, their_draw in pairs[:: -max(1, len(pairs) // args.samples)]:
            our_side, their_side = our_facts(frame, our_draw), their_facts(controller, their_draw)
            for name in sorted(our_side.keys() | their_side.keys()):
                compare(f"event {our_draw.event_id}", name, our_side.get(name), their_side.get(name))
    controller.Shutdown()
    for kind in sorted({kind for kind, _ in checks}):
        print(f"{kind}: {checks[kind, True]} agree, {checks[kind, False]} differ")
    return int(any(not is_same for _, is_same in checks))


if __name__ == "__main__":
    sys.exit(main())
