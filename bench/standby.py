#!/usr/bin/env python3
"""Compares what standby and one captured frame cost under vkreel and under RenderDoc, on vkload.

The tools take turns in each round, and medians over the rounds are printed. VK_DRIVER_FILES picks the driver.
"""

import argparse
import json
import os
import shlex
import statistics
import subprocess
import tempfile
from pathlib import Path

from loads import VKLOAD_HELP, built

Figures = dict[str, float]

PEERS = ["vkreel", "renderdoc"]
LOADS = {
    "calls": ["--draws", "20000"],
    "mapped": ["--draws", "512", "--mapped-mb", "256", "--dirty-kb", "1024"],
}


def run(command: list[str]) -> Figures:
    """Gives vkload's figures, and the CPU seconds of the first process alone, which under vkreel is the recorder."""
    with tempfile.TemporaryFile("w+") as log:
        process = subprocess.Popen(command, stdout=log, stderr=log)
        os.waitid(os.P_PID, process.pid, os.WEXITED | os.WNOWAIT)
        user, system = Path(f"/proc/{process.pid}/stat").read_text().rpartition(")")[2].split()[11:13]
        log.seek(0)
        output = log.read()
    if process.wait() != 0:
        raise SystemExit(f"{shlex.join(command)} failed:\n{output}")
    figures: Figures = json.loads(next(line for line in output.splitlines() if line.startswith('{"device"')))
    return figures | {"own_cpu_s": (int(user) + int(system)) / os.sysconf("SC_CLK_TCK")}


def measure(tools: dict[str, list[str]], program: list[str], rounds: int) -> dict[str, Figures]:
    runs = [{tool: run(prefix + program) for tool, prefix in tools.items()} for _ in range(rounds)]
    numbers = [key for key, value in runs[0]["native"].items() if not isinstance(value, str)]
    return {tool: {key: statistics.median(one[tool][key] for one in runs) for key in numbers} for tool in tools}


def show(what: str, ours: float, theirs: float, target: str) -> None:
    print(f"{what:<58}{ours:>9.1f}{theirs:>11.1f}{ours / theirs:>8.3f}  {target}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--vkreel", default="vkreel", help="a release build")
    parser.add_argument("--vkload", help=VKLOAD_HELP)
    parser.add_argument(
        "--renderdoc", default="env ENABLE_VULKAN_RENDERDOC_CAPTURE=1", help="what runs a program under RenderDoc"
    )
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--frames", type=int, default=60, help="of each idle run")
    args = parser.parse_args()
    args.vkload = args.vkload or built("vkload")

    with tempfile.TemporaryDirectory() as folder:
        tools = {
            "native": [],
            "vkreel": [args.vkreel, "capture", "--standby", "-o", f"{folder}/load.reel", "--"],
            # RenderDoc saves under RENDERDOC_TEMP.
            "renderdoc": ["env", f"RENDERDOC_TEMP={folder}", *shlex.split(args.renderdoc)],
        }
        print(f"{'Added to the native run':<58}{'vkreel':>9}{'RenderDoc':>11}{'ratio':>8}  at most")
        idle = measure(tools, [args.vkload, "--frames", str(args.frames), *LOADS["calls"]], args.rounds)
        calls = idle["native"]["calls_per_frame"]
        ours, theirs = ((idle[tool]["app_cpu_ms"] - idle["native"]["app_cpu_ms"]) * 1e6 / calls for tool in PEERS)
        show("standby, calls: ns a call on the program's threads", ours, theirs, "0.1")
        recorder = idle["vkreel"]["own_cpu_s"] * 1e9 / (calls * args.frames)
        show("standby, calls: ns a call with the recorder's process", ours + recorder, theirs, "")

        for load, target in [("calls", "0.25"), ("mapped", "0.5")]:
            taken = measure(tools, [args.vkload, "--frames", "5", "--rdoc-frame", "3", *LOADS[load]], args.rounds)
            if not all(taken[tool]["rdoc_captured"] for tool in PEERS):
                raise SystemExit("a tool took no capture")
            ours, theirs = (taken[tool]["rdoc_frame_ms"] - taken["native"]["rdoc_frame_ms"] for tool in PEERS)
            show(f"captured frame, {load}: ms", ours, theirs, target)


if __name__ == "__main__":
    main()
