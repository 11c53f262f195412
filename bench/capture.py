#!/usr/bin/env python3
"""Compares what recording and replaying cost under vkreel and under GFXReconstruct, on vkload.

The tools take turns in each round, and medians over the rounds are printed. VK_DRIVER_FILES picks the driver.
Without GFXReconstruct, vkreel's figures are printed alone.
"""

import argparse
import json
import os
import shlex
import shutil
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

from loads import VKLOAD_HELP, built

Figures = dict[str, float]

CALLS = ["--draws", "20000"]
MAPPED = ["--draws", "512", "--mapped-mb", "256", "--dirty-kb", "1024"]
GFXR = "env VK_INSTANCE_LAYERS=VK_LAYER_LUNARG_gfxreconstruct GFXRECON_CAPTURE_FILE_TIMESTAMP=false"


def family(pid: int) -> list[int]:
    lists = Path(f"/proc/{pid}/task").glob("*/children")
    return [pid, *(member for path in lists for child in path.read_text().split() for member in family(int(child)))]


def proportional_megabytes(pid: int) -> float:
    """The PSS of a process and its descendants."""
    try:
        lines = "".join(Path(f"/proc/{member}/smaps_rollup").read_text() for member in family(pid)).splitlines()
    except OSError:
        return 0
    return sum(int(line.split()[1]) for line in lines if line.startswith("Pss:")) / 1024


def run(command: list[str], watch_memory: bool = False) -> Figures:
    """Gives vkload's figures, the seconds in all, and the CPU seconds of the first process alone."""
    with tempfile.TemporaryFile("w+") as log:
        began, peak = time.perf_counter(), 0.0
        process = subprocess.Popen(command, stdout=log, stderr=log)
        # Reading page tables slows the program, so memory has runs of its own.
        while not os.waitid(os.P_PID, process.pid, os.WEXITED | os.WNOWAIT | (os.WNOHANG if watch_memory else 0)):
            peak = max(peak, proportional_megabytes(process.pid))
            time.sleep(0.01)
        seconds = time.perf_counter() - began
        user, system = Path(f"/proc/{process.pid}/stat").read_text().rpartition(")")[2].split()[11:13]
        log.seek(0)
        output = log.read()
    if process.wait() != 0:
        raise SystemExit(f"{shlex.join(command)} failed:\n{output}")
    printed = json.loads(next((line for line in output.splitlines() if line.startswith('{"device"')), "{}"))
    figures = {key: value for key, value in printed.items() if not isinstance(value, str)}
    own_cpu = (int(user) + int(system)) / os.sysconf("SC_CLK_TCK")
    return figures | {"seconds": seconds, "own_cpu_s": own_cpu, "peak_mb": peak}


class Bench:
    def __init__(self, args: argparse.Namespace, folder: Path) -> None:
        self.args = args
        self.files = {"vkreel": folder / "load.reel", "peer": folder / "load.gfxr"}
        self.recorders = {"native": [], "vkreel": [args.vkreel, "capture", "-o", str(self.files["vkreel"]), "--"]}
        self.replayers = {"vkreel": [args.vkreel, "replay", str(self.files["vkreel"])]}
        if shutil.which("gfxrecon-replay"):
            self.recorders["peer"] = [*shlex.split(args.gfxr), f"GFXRECON_CAPTURE_FILE={self.files['peer']}"]
            self.replayers["peer"] = ["gfxrecon-replay", str(self.files["peer"])]

    def in_turns(self, commands: dict[str, list[str]], watch_memory: bool = False) -> dict[str, Figures]:
        rounds = range(1 if watch_memory else self.args.rounds)
        runs = [{tool: run(command, watch_memory) for tool, command in commands.items()} for _ in rounds]
        return {
            tool: {key: statistics.median(one[tool][key] for one in runs) for key in runs[0][tool]} for tool in commands
        }

    def record(self, load: list[str], watch_memory: bool = False) -> dict[str, Figures]:
        program = [self.args.vkload, "--frames", str(self.args.frames), *load]
        return self.in_turns({tool: prefix + program for tool, prefix in self.recorders.items()}, watch_memory)

    def show(self, what: str, figure: Callable[[str], float], limit: str = "") -> None:
        ours = figure("vkreel")
        theirs = f"{figure('peer'):>10.2f}{ours / figure('peer'):>8.3f}  {limit}" if "peer" in self.recorders else ""
        print(f"{what:<62}{ours:>9.2f}{theirs}", flush=True)

    def calls(self, threads: int) -> None:
        runs = self.record([*CALLS, "--threads", str(threads)])
        native, name = runs["native"], f"calls, {threads} thread{'s' * (threads > 1)}"
        calls = native["calls_per_frame"] * self.args.frames

        def added(tool: str) -> float:
            return (runs[tool]["app_cpu_ms"] - native["app_cpu_ms"]) * 1e6 / native["calls_per_frame"]

        def recorder(tool: str) -> float:
            return runs[tool]["own_cpu_s"] * 1e9 / calls if tool == "vkreel" else 0

        self.show(f"{name}: CPU ns added a call on the program's threads", added, "0.067")
        self.show(f"{name}: all CPU ns added a call", lambda tool: added(tool) + recorder(tool), "0.2")
        self.show(f"{name}: frame time, times native", lambda tool: runs[tool]["frame_ms"] / native["frame_ms"])
        if threads == 1:
            self.show("calls: file bytes a call", lambda tool: self.files[tool].stat().st_size / calls, "0.167")
            replays = self.in_turns(self.replayers)
            what = f"calls: seconds to replay (the program takes {native['seconds']:.2f})"
            self.show(what, lambda tool: replays[tool]["seconds"], "0.5")

    def mapped(self) -> None:
        runs, peaks = self.record(MAPPED), self.record(MAPPED, watch_memory=True)
        for what, key in [("ms", "frame_ms"), ("CPU ms on the program's threads", "app_cpu_ms")]:
            added = {tool: figures[key] - runs["native"][key] for tool, figures in runs.items()}
            self.show(f"mapped: {what} added a frame", added.__getitem__, "0.25")
        self.show("mapped: MB added (PSS)", lambda tool: peaks[tool]["peak_mb"] - peaks["native"]["peak_mb"], "0.25")

    def growth(self) -> None:
        peaks = []
        for frames in (self.args.frames // 2, self.args.frames * 5):
            program = [self.args.vkload, "--frames", str(frames), *CALLS]
            commands = (self.recorders["vkreel"] + program, self.replayers["vkreel"])
            peaks.append([run(command, watch_memory=True)["peak_mb"] for command in commands])
        for what, short, long in zip(("capture", "replay"), *peaks, strict=True):
            print(
                f"calls: peak MB of {what} at ten times the frames: {short:.0f} to {long:.0f} ({long / short - 1:+.1%})"
            )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--vkreel", default="vkreel", help="a release build")
    parser.add_argument("--vkload", help=VKLOAD_HELP)
    parser.add_argument("--gfxr", default=GFXR, help="what runs a program under GFXReconstruct")
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--frames", type=int, default=60)
    parser.add_argument("--threads", type=int, nargs="+", default=[1, 2], help="of the calls load")
    parser.add_argument("--only", choices=["calls", "mapped", "growth"])
    args = parser.parse_args()
    args.vkload = args.vkload or built("vkload")

    with tempfile.TemporaryDirectory() as folder:
        bench = Bench(args, Path(folder))
        print(f"{'':<62}{'vkreel':>9}{'peer':>10}{'ratio':>8}  at most")
        if args.only in (None, "calls"):
            for threads in args.threads:
                bench.calls(threads)
        if args.only in (None, "mapped"):
            bench.mapped()
        if args.only in (None, "growth"):
            bench.growth()


if __name__ == "__main__":
    main()
