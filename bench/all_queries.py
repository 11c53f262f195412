#!/usr/bin/env python3
"""Asks one frame of each capture every question about its state and contents, under the validation layer.

It prints each query that fails or adds a validation error to those of a plain replay, and exits with 1 if any does.
"""

import argparse
import contextlib
import re
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from typing import Any, TypeVar

import vkreel

Item = TypeVar("Item")
Ask = Callable[..., Any]

OF_THE_FRAME = """open_capture get_capture_info get_frame_overview list_frames list_actions search_actions find_draws
list_events list_messages analyze_render_passes list_passes analyze_state_changes list_resources"""
OF_AN_ACTION = """set_event get_action get_event get_event_usage get_pipeline_state get_shader_bindings
get_vertex_inputs get_draw_call_state"""
OF_AN_IMAGE = "read_texture_pixels get_texture_data get_texture_stats sample_pixel_region get_texture_image"
# An object that the frame makes later, or has destroyed, rightly has no contents.
EXPECTED = "has no contents at event"


def spread(items: Sequence[Item], count: int) -> Sequence[Item]:
    return items[:: -max(1, len(items) // count)][:count]


def ask_of_shaders(ask: Ask, event_id: int) -> None:
    for stage in ask("get_pipeline_state", event_id=event_id).get("shaders", ()):
        for target in ask("disassemble_shader", stage=stage).get("available_targets", ()):
            ask("disassemble_shader", stage=stage, target=target)
        for block in ask("get_shader_reflection", stage=stage).get("constant_blocks", ()):
            if block["is_used"]:
                ask("get_cbuffer_contents", stage=stage, slot=block["index"])


def ask_of_action(ask: Ask, action: Any, other: int, folder: str) -> None:
    event_id, flags = action["event_id"], action["flags"]
    for query in OF_AN_ACTION.split():
        ask(query, event_id=event_id)
    ask("diff_draw_calls", event_id1=event_id, event_id2=other)
    ask_of_shaders(ask, event_id)
    if "Drawcall" in flags:
        ask("export_draw_textures", event_id=event_id, path=folder)
        if "MeshDispatch" not in flags:
            ask("export_mesh", event_id=event_id)
        if action.get("outputs"):
            ask("pick_pixel", x=0, y=0)
            ask("save_render_target", path=f"{folder}/target.exr")
    if "DispatchRay" in flags:
        ask("get_ray_tracing_state")


def ask_of_frame(ask: Ask, samples: int, folder: str) -> None:
    for query in OF_THE_FRAME.split():
        ask(query)
    for build in spread(ask("search_actions", flags=["BuildAccStruct"])["matches"], samples):
        ask("get_acceleration_builds", event_id=build["event_id"])
    work = ask("search_actions", flags=["Drawcall", "Dispatch", "DispatchRay"])["matches"]
    for action in spread(work, samples):
        ask_of_action(ask, action, work[0]["event_id"], folder)
    for kind in ("textures", "buffers"):
        for resource in spread(ask(f"list_{kind}")[kind], samples):
            for query in ["get_resource", "get_resource_usage"]:
                ask(query, resource_id=resource["resource_id"])
            for query in OF_AN_IMAGE.split() if kind == "textures" else ["get_buffer_data"]:
                ask(query, resource_id=resource["resource_id"])
            if kind == "textures":
                ask("save_texture", resource_id=resource["resource_id"], path=f"{folder}/texture.dds")
    ask("close_capture")


def check(path: str, number: int | None, samples: int) -> bool:
    frame, faults, seconds = vkreel.open(path, validate=True).frame(number), [], {}
    errors: dict[str, str] = {}

    def ask(query: str, **arguments: object) -> Any:
        started, answer = time.perf_counter(), {}
        try:
            answer = frame.query(query, **arguments)
        except vkreel.Error as error:
            faults.extend([f"{query} {arguments}: {error}"] * (EXPECTED not in str(error)))
        seconds[query] = max(seconds.get(query, 0.0), time.perf_counter() - started)
        for error_text in frame.take_validation_errors():
            rule = re.findall(r"(?:VUID|UNASSIGNED)[\w-]+", error_text) or [error_text]
            errors.setdefault(rule[-1], f"{query} {arguments}: {error_text}")
        return answer

    with tempfile.TemporaryDirectory() as folder:
        ask_of_frame(ask, samples, folder)
    own = ""
    with contextlib.suppress(vkreel.ReplayError):
        own = str(frame.capture.replay(frame.number, validate=True)["validation"]) if errors else ""
    faults += [text for rule, text in errors.items() if rule not in own]
    slowest = max(seconds, key=seconds.__getitem__)
    print(f"{path}, frame {frame.number}: {len(seconds)} queries, {len(faults)} faults; slowest: {slowest}", flush=True)
    print("".join(f"  {fault:.500}\n" for fault in faults), end="", flush=True)
    return not faults


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("captures", nargs="+")
    parser.add_argument("--frame", type=int)
    parser.add_argument("--samples", type=int, default=5, help="the actions, textures and buffers to ask about")
    args = parser.parse_args()
    results = [check(path, args.frame, args.samples) for path in args.captures]
    return int(not all(results))


if __name__ == "__main__":
    sys.exit(main())
