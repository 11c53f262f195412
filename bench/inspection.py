#!/usr/bin/env python3
"""Compares what questions about one frame of vkload's calls load cost in vkreel's and in RenderDoc's Python module.

Run it with a Python that imports a release build of vkreel. Each tool captures the frame itself and answers in a fresh
process; the tools take turns, and medians over the rounds are printed. VK_DRIVER_FILES picks the driver.
"""

import argparse
import json
import random
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from loads import VKLOAD_HELP, built

Figures = dict[str, float]

FRAME = 2
PIXELS = 9
PEER_STATE_SECONDS = 5


def walk(actions: Any, children: Callable[[Any], Any]) -> Iterator[Any]:
    for action in actions:
        yield action
        yield from walk(children(action), children)


def seconds(work: Callable[..., object], *arguments: object) -> float:
    started = time.perf_counter()
    work(*arguments)
    return time.perf_counter() - started


def peak_megabytes() -> float:
    """Of this process and its children, which for vkreel is the worker that holds the driver."""
    children = [pid for task in Path("/proc/self/task").glob("*/children") for pid in task.read_text().split()]
    lines = [line for pid in ["self", *children] for line in Path(f"/proc/{pid}/status").read_text().splitlines()]
    return sum(int(line.split()[1]) for line in lines if line.startswith("VmHWM:")) / 1024


def shuffled(events: list[int]) -> list[int]:
    return random.Random(1).sample(events, len(events))


def ask_vkreel(path: str) -> Figures:
    import vkreel

    started = time.perf_counter()
    frame = vkreel.open(path).frame(FRAME)
    actions = walk(frame.list_actions()["actions"], lambda action: action.get("children", ()))
    draws = [action["event_id"] for action in actions if "Drawcall" in action["flags"]]
    figures = {"open": time.perf_counter() - started, "draws": len(draws)}

    def read_state(event: int) -> object:
        return frame.get_pipeline_state(event), frame.get_shader_bindings(event, "fragment")

    figures["state"] = sum(seconds(read_state, event) for event in draws)
    pixels = [seconds(frame.pick_pixel, 64, 64, event) for event in shuffled(draws)[:PIXELS]]
    return figures | {"first pixel": pixels[0], "pixel": statistics.median(pixels), "memory": peak_megabytes()}


def ask_renderdoc(path: str) -> Figures:
    import renderdoc as rd

    rd.InitialiseReplay(rd.GlobalEnvironment(), [])
    started = time.perf_counter()
    file = rd.OpenCaptureFile()
    file.OpenFile(path, "", None)
    result, controller = file.OpenCapture(rd.ReplayOptions(), None)
    if not result.OK():
        sys.exit(f"RenderDoc cannot replay {path}: {result.Message()}")
    actions = walk(controller.GetRootActions(), lambda action: action.children)
    targets = {action.eventId: action.outputs[0] for action in actions if action.flags & rd.ActionFlags.Drawcall}
    figures = {"open": time.perf_counter() - started, "draws": len(targets)}

    def read_state(event: int) -> object:
        controller.SetFrameEvent(event, False)
        state = controller.GetPipelineState()
        return state.GetVBuffers(), state.GetIBuffer(), state.GetReadOnlyResources(rd.ShaderStage.Pixel)

    def pick_pixel(event: int) -> None:
        controller.SetFrameEvent(event, False)
        controller.PickPixel(targets[event], 64, 64, rd.Subresource(), rd.CompType.Typeless)

    # The cost grows with the event's place in the frame, so a random sample stands for all.
    states: list[float] = []
    for event in shuffled(list(targets)):
        if sum(states) < PEER_STATE_SECONDS:
            states.append(seconds(read_state, event))
    figures["state"] = statistics.mean(states) * len(targets)
    pixels = [seconds(pick_pixel, event) for event in shuffled(list(targets))[:PIXELS]]
    figures |= {"first pixel": pixels[0], "pixel": statistics.median(pixels), "memory": peak_megabytes()}
    controller.Shutdown()
    return figures


def measure(runs: list[tuple[str, str]], rounds: int) -> list[Figures]:
    """Each run is a Python and a capture."""
    answers = [
        [
            json.loads(subprocess.check_output([python, __file__, "--ask", path]).splitlines()[-1])
            for python, path in runs
        ]
        for _ in range(rounds)
    ]
    return [{key: statistics.median(it[key] for it in run) for key in run[0]} for run in zip(*answers, strict=True)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--vkload", help=VKLOAD_HELP)
    parser.add_argument("--renderdoc-python", default="/usr/bin/python3", help="a Python that imports renderdoc")
    parser.add_argument("--draws", type=int, default=20000, help="vkreel alone is also timed on ten times as many")
    parser.add_argument("--only", choices=["peer", "growth"], help="lavapipe 26 crashes on 200,000 draws")
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--ask", help=argparse.SUPPRESS)
    args = parser.parse_args()
    if args.ask:
        print(json.dumps((ask_renderdoc if args.ask.endswith(".rdc") else ask_vkreel)(args.ask)))
        return

    with tempfile.TemporaryDirectory() as folder:
        load = [args.vkload or built("vkload"), "--frames", str(FRAME + 2), "--draws"]

        def capture(draws: int) -> tuple[str, str]:
            path = f"{folder}/{draws}.reel"
            command = [sys.executable, "-m", "vkreel", "capture", "--frames", str(FRAME), "-o", path, "--"]
            subprocess.run([*command, *load, str(draws)], check=True, capture_output=True)
            return sys.executable, path

        runs = {"vkreel": capture(args.draws)}
        if args.only != "peer":
            runs["larger"] = capture(10 * args.draws)
        if args.only != "growth":
            peer = ["renderdoccmd", "capture", "-w", "-c", f"{folder}/peer"]
            subprocess.run([*peer, *load, str(args.draws), "--rdoc-frame", str(FRAME)], check=True, capture_output=True)
            runs["peer"] = args.renderdoc_python, str(*Path(folder).glob("*.rdc"))
        figures = dict(zip(runs, measure(list(runs.values()), args.rounds), strict=True))
    ours, larger, theirs = figures["vkreel"], figures.get("larger"), figures.get("peer")
    if theirs and ours["draws"] != theirs["draws"]:
        sys.exit(f"vkreel lists {ours['draws']} draws, and RenderDoc {theirs['draws']}")

    print(f"{'':<50}{'vkreel':>9}{'RenderDoc':>11}{'ratio':>9}{'at most':>9}{'10 x draws':>12}")
    for key, what, target in [
        ("open", "open and list all actions: s", "0.2"),
        ("state", "state of all draws (RenderDoc's extrapolated): s", "0.001"),
        ("pixel", "a pixel at a random event: s", "1"),
        ("first pixel", "the first, which starts vkreel's replay: s", ""),
        ("memory", "peak memory: MB", "0.5"),
    ]:
        compared = f"{theirs[key]:>11.3f}{ours[key] / theirs[key]:>9.4f}{target:>9}" if theirs else " " * 29
        print(f"{what:<50}{ours[key]:>9.3f}{compared}" + (f"{larger[key] / ours[key]:>10.1f} x" if larger else ""))


if __name__ == "__main__":
    main()
