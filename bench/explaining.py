#!/usr/bin/env python3
"""Times pixel history and per-draw timings against RenderDoc on one frame, and compares the answers of the two.

    bench/explaining.py                     captures and times vkload's calls load
    bench/explaining.py --rdc frame.rdc     compares on any capture of RenderDoc's

Run it with a Python that imports a release build of vkreel. Both tools open RenderDoc's capture, so that their event
ids agree, and answer in fresh processes. VK_DRIVER_FILES picks the driver. The exit status is 1 if they disagree.
"""

import argparse
import json
import math
import statistics
import struct
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, TypeVar

from loads import VKLOAD_HELP, built

Answers = dict[str, Any]
Result = TypeVar("Result")

# As shares of the target's size.
PLACES = [(0.5, 0.5), (0.4, 0.62), (0.61, 0.37), (0.3, 0.45), (0.02, 0.03)]
MESHES = 5
REASONS = {
    "backfaceCulled": "backface_culled",
    "depthClipped": "depth_clipped",
    "scissorClipped": "scissor_clipped",
    "shaderDiscarded": "shader_discarded",
    "stencilTestFailed": "stencil_test_failed",
    "depthTestFailed": "depth_test_failed",
}


def timed(times: list[float], work: Callable[..., Result], *arguments: Any) -> Result:
    started = time.perf_counter()
    result = work(*arguments)
    times.append(time.perf_counter() - started)
    return result


def spread(items: list[Result]) -> list[Result]:
    return items[:: max(1, len(items) // MESHES)]


def walk(actions: Any) -> Iterator[Any]:
    for action in actions:
        yield action
        yield from walk(action.children)


def ask_vkreel(path: str) -> Answers:
    import vkreel

    frame = vkreel.open(path).frame()
    draws = [draw.event_id for draw in frame.draws]
    height, width = frame.texture(None, draws[-1]).shape[:2]
    answers: Answers = {"history": [], "timings": [], "fragments": []}
    for across, down in PLACES:
        history = timed(answers["history"], frame.pixel_history, int(across * width), int(down * height), draws[-1])
        for it in history["modifications"]:
            if it["kind"] == "draw":
                values = [it[key][name] for key in ("shader_output", "post_value") if it["passed"] for name in "rgba"]
                answers["fragments"].append([across, it["event_id"], it["failure_reasons"], it["primitive_id"], values])
    answers["timed draws"] = len(timed(answers["timings"], frame.get_metrics, "draw", 1)["entries"])
    answers["vertices"] = [frame.get_post_vs_data(draw)["positions"].tolist() for draw in spread(draws)]
    return answers


def their_positions(controller: Any, event: int) -> list[list[float]]:
    import renderdoc as rd

    controller.SetFrameEvent(event, True)
    mesh = controller.GetPostVSData(0, 0, rd.MeshDataStage.VSOut)
    vertices = controller.GetBufferData(mesh.vertexResourceId, mesh.vertexByteOffset, 0)
    rows = list(range(mesh.numIndices))
    if mesh.indexResourceId != rd.ResourceId.Null():
        indices = controller.GetBufferData(mesh.indexResourceId, mesh.indexByteOffset, 0)
        layout = f"{mesh.numIndices}{' BH I'[mesh.indexByteStride]}"
        rows = [index + mesh.baseVertex for index in struct.unpack_from(layout, indices)]
    return [list(struct.unpack_from("4f", vertices, row * mesh.vertexByteStride)) for row in rows]


def ask_renderdoc(path: str) -> Answers:
    import renderdoc as rd

    rd.InitialiseReplay(rd.GlobalEnvironment(), [])
    file = rd.OpenCaptureFile()
    file.OpenFile(path, "", None)
    result, controller = file.OpenCapture(rd.ReplayOptions(), None)
    if not result.OK():
        sys.exit(f"RenderDoc cannot replay {path}: {result.Message()}")
    draws = {it.eventId: it for it in walk(controller.GetRootActions()) if it.flags & rd.ActionFlags.Drawcall}
    target = next(it for it in controller.GetTextures() if it.resourceId == draws[max(draws)].outputs[0])
    controller.SetFrameEvent(max(draws), False)
    answers: Answers = {"history": [], "timings": [], "fragments": []}
    for across, down in PLACES:
        place = (target.resourceId, int(across * target.width), int(down * target.height))
        for it in timed(answers["history"], controller.PixelHistory, *place, rd.Subresource(), rd.CompType.Typeless):
            if it.eventId in draws:
                reasons = [ours for theirs, ours in REASONS.items() if getattr(it, theirs)]
                values = [*it.shaderOut.col.floatValue[:4], *it.postMod.col.floatValue[:4]] if it.Passed() else []
                answers["fragments"].append([across, it.eventId, reasons, it.primitiveID, values])
    answers["timed draws"] = len(timed(answers["timings"], controller.FetchCounters, [rd.GPUCounter.EventGPUDuration]))
    answers["vertices"] = [their_positions(controller, draw) for draw in spread(list(draws))]
    controller.Shutdown()
    return answers


def agree(ours: Any, theirs: Any, tolerance: float) -> bool:
    if isinstance(ours, list) and isinstance(theirs, list):
        return len(ours) == len(theirs) and all(agree(*pair, tolerance) for pair in zip(ours, theirs, strict=True))
    if isinstance(ours, float) and isinstance(theirs, float):
        return math.isclose(ours, theirs, rel_tol=1e-6, abs_tol=tolerance)
    return bool(ours == theirs)


def count_differences(ours: Answers, theirs: Answers) -> int:
    differing = 0
    # Between the fragments of one draw, each tool has its own rounding to eight bits.
    for key, tolerance in [("fragments", 1 / 255), ("vertices", 0.0)]:
        pairs = list(zip(ours[key], theirs[key], strict=False))
        wrong = [pair for pair in pairs if not agree(*pair, tolerance)]
        for our_side, their_side in wrong[:5]:
            print(f"  vkreel    {our_side!s:.300}\n  RenderDoc {their_side!s:.300}")
        print(
            f"{key}: {len(pairs) - len(wrong)} agree, of vkreel's {len(ours[key])} and RenderDoc's {len(theirs[key])}"
        )
        differing += len(wrong) + abs(len(ours[key]) - len(theirs[key]))
    return differing


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--rdc")
    parser.add_argument("--vkload", help=VKLOAD_HELP)
    parser.add_argument("--renderdoc-python", default="/usr/bin/python3", help="a Python that imports renderdoc")
    parser.add_argument("--draws", type=int, default=20000)
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--ask", help=argparse.SUPPRESS)
    args = parser.parse_args()
    if args.ask:
        print(json.dumps((ask_renderdoc if args.ask == "renderdoc" else ask_vkreel)(args.rdc)))
        return 0

    with tempfile.TemporaryDirectory() as folder:
        if not args.rdc:
            load = [args.vkload or built("vkload"), "--frames", "4", "--draws", str(args.draws), "--rdoc-frame", "2"]
            subprocess.run(
                ["renderdoccmd", "capture", "-w", "-c", f"{folder}/load", *load], check=True, capture_output=True
            )
            args.rdc = str(*Path(folder).glob("*.rdc"))
        tools = [(sys.executable, "vkreel"), (args.renderdoc_python, "renderdoc")]
        commands = [[python, __file__, "--rdc", args.rdc, "--ask", tool] for python, tool in tools] * args.rounds
        answers = [json.loads(subprocess.check_output(command).splitlines()[-1]) for command in commands]

    print(f"{'seconds':<34}{'vkreel':>9}{'RenderDoc':>11}{'ratio':>9}{'at most':>9}")
    for what, key, part, target in [
        ("pixel history, the first", "history", slice(1), 0.5),
        ("pixel history, later ones", "history", slice(1, None), 0.5),
        ("per-draw timings, one run", "timings", slice(1), 1.0),
    ]:
        ours, theirs = (statistics.median(t for run in answers[tool::2] for t in run[key][part]) for tool in (0, 1))
        print(f"{what:<34}{ours:>9.3f}{theirs:>11.3f}{ours / theirs:>9.2f}{target:>9}")
    print(f"timed events: {answers[0]['timed draws']} and {answers[1]['timed draws']}")
    return int(count_differences(answers[0], answers[1]) > 0)


if __name__ == "__main__":
    sys.exit(main())
