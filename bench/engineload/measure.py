#!/usr/bin/env python3
"""Times each load natively and under each tool, and replays what was recorded. compare.sh sets up its environment.

Tools take turns within a round. Each run appends a row to OUT/rows.jsonl; `--table` prints the medians of such a file.
Sampling memory slows a program, so memory has a round of its own, whose times are left out.
"""

import argparse
import json
import os
import shlex
import shutil
import signal
import statistics
import subprocess
import tempfile
import threading
import time
from pathlib import Path

FRAMES = {"calls": 60, "calls8": 60, "descriptors": 100, "bindless": 200, "submits": 20, "streaming": 40,
          "dynamic": 60, "objects": 100, "deferred": 40}  # fmt: skip
TOOLS = ["native", "vkreel", "standby", "checksums", "gfxr", "rdoc-idle", "vkreel-1frame", "rdoc-1frame"]
REPLAYS = {
    "vkreel": "vkreel-replay",
    "checksums": "vkreel-verify",
    "gfxr": "gfxr-replay",
    "vkreel-1frame": "1frame-verify",
}


def program(load, tiny, capture_frame=False):
    frames = 8 if tiny else FRAMES[load]
    if load.startswith("calls"):
        command = ["vkload", "--draws", "200" if tiny else "20000", "--threads", load[5:] or "1"]
        trigger = "--rdoc-frame"
    else:
        command = ["engineload", load, *(["--scale", "0.02", "--size", "320x180"] if tiny else [])]
        trigger = "--capture-frame"
    return [*command, "--frames", *(["8", trigger, "5"] if capture_frame else [str(frames)])]


def command_of(tool, load, folder, tiny):
    reel, gfxr = str(folder / "load.reel"), str(folder / "load.gfxr")
    vkreel, renderdoc = ["vkreel", "capture", "-o", reel], shlex.split(os.environ["RENDERDOC"])
    replays = {
        "vkreel-replay": ["vkreel", "replay", reel],
        "vkreel-verify": ["vkreel", "replay", reel, "--verify"],
        "1frame-verify": ["vkreel", "replay", str(next(folder.glob("*.reel"), reel)), "--verify"],
        "gfxr-replay": ["gfxrecon-replay", gfxr],
    }
    prefixes = {
        "native": [],
        "vkreel": [*vkreel, "--"],
        "standby": [*vkreel, "--standby", "--"],
        "checksums": [*vkreel, "--checksums", "--"],
        "gfxr": [*shlex.split(os.environ["GFXR"]), f"GFXRECON_CAPTURE_FILE={gfxr}"],
        "rdoc-idle": renderdoc,
        "vkreel-1frame": [*vkreel, "--standby", "--"],
        "rdoc-1frame": [*renderdoc, f"RENDERDOC_TEMP={folder}"],
    }
    return replays.get(tool) or [*prefixes[tool], *program(load, tiny, tool.endswith("1frame"))]


def family(pid):
    lists = Path(f"/proc/{pid}/task").glob("*/children")
    return [pid, *(member for path in lists for child in path.read_text().split() for member in family(int(child)))]


def pss_mb(pid):
    try:
        lines = "".join(Path(f"/proc/{member}/smaps_rollup").read_text() for member in family(pid)).splitlines()
    except OSError:
        return 0
    return sum(int(line.split()[1]) for line in lines if line.startswith("Pss:")) / 1024


def end(pid):
    for member in family(pid):
        os.kill(member, signal.SIGKILL)


def run(command, limit, watch_memory):
    """The program's own figures, with the time, CPU and peak PSS of all its processes."""
    with tempfile.TemporaryFile("w+", errors="replace") as log:
        began, peak = time.perf_counter(), 0
        process = subprocess.Popen(command, stdout=log, stderr=log)
        timer = threading.Timer(limit, end, [process.pid])
        timer.start()
        while not (ended := os.wait4(process.pid, os.WNOHANG if watch_memory else 0))[0]:
            peak = max(peak, pss_mb(process.pid))
            time.sleep(0.02)
        seconds = time.perf_counter() - began
        timer.cancel()
        log.seek(0)
        lines = log.read().splitlines()
    _, status, used = ended
    process.returncode = os.waitstatus_to_exitcode(status)
    row = json.loads(next((line for line in lines if line.startswith('{"device"')), "{}"))
    row |= {"status": "timeout" if seconds >= limit else process.returncode, "wall_s": seconds}
    row |= {"all_cpu_s": used.ru_utime + used.ru_stime, "sys_s": used.ru_stime}
    row["said"] = "\n".join(line for line in lines if not line.startswith('{"device"'))[-600:]
    return row | ({"pss_mb": peak} if watch_memory else {})


def measure(args):
    deadline = time.monotonic() + args.seconds
    rounds = [True] * args.memory + [False] * args.rounds
    failed = set()
    with open(args.out / "rows.jsonl", "a") as rows:
        for watch_memory, load, tool in ((r, load, tool) for r in rounds for load in args.loads for tool in args.tools):
            if time.monotonic() > deadline:
                print("out of time")
                return
            folder = Path(tempfile.mkdtemp())
            for step in filter(None, [tool, REPLAYS.get(tool)]):
                if (load, step) in failed:
                    break
                row = run(command_of(step, load, folder, args.tiny), args.limit, watch_memory)
                if step == tool:
                    row["file_mb"] = sum(file.stat().st_size for file in folder.rglob("*.*")) / 2**20
                print(json.dumps(row | {"load": load, "tool": step}), file=rows, flush=True)
                if row["status"] == "timeout":
                    failed.add((load, step))
                    break
            shutil.rmtree(folder)


def print_table(path):
    groups = {}
    for row in map(json.loads, path.open()):
        row.setdefault("p99_frame_ms", row.get("worst_frame_ms"))
        row.setdefault("captured_frame_ms", row.get("rdoc_frame_ms"))
        groups.setdefault((row["load"], row["tool"]), []).append(row)

    def median(key, column):
        rows = groups.get(key, [])
        if column != "pss_mb":
            rows = [row for row in rows if "pss_mb" not in row] or rows
        values = [row[column] for row in rows if row.get(column)]
        return statistics.median(values) if values else None

    columns = ["frame_ms", "p99_frame_ms", "captured_frame_ms", "wall_s", "all_cpu_s", "pss_mb", "file_mb"]
    print(f"{'load':12}{'tool':14}", *(f"{c[:8]:>8}" for c in ["x native", *columns]), " status")
    for (load, tool), rows in groups.items():
        values = [median((load, tool), column) for column in columns]
        native = median((load, "native"), "frame_ms")
        values.insert(0, values[0] / native if values[0] and native else None)
        hashes = {row["hash"] for row in rows + groups.get((load, "native"), []) if "hash" in row}
        note = " IMAGE DIFFERS" if len(hashes) > 1 and not tool.endswith("1frame") else ""
        statuses = ",".join(sorted({str(row["status"]) for row in rows}))
        print(f"{load:12}{tool:14}", *(f"{v:8.2f}" if v else " " * 8 for v in values), f" {statuses}{note}")


parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("out", type=Path)
parser.add_argument("--loads", nargs="+", choices=FRAMES, default=list(FRAMES))
parser.add_argument("--tools", nargs="+", choices=TOOLS, default=TOOLS)
parser.add_argument("--rounds", type=int, default=3, help="timed rounds")
parser.add_argument("--memory", action="store_true", help="add a round that samples memory")
parser.add_argument("--limit", type=float, default=30, help="seconds for one run")
parser.add_argument("--seconds", type=float, default=3600, help="start no run after this")
parser.add_argument("--tiny", action="store_true", help="small loads, to try the script")
parser.add_argument("--table", action="store_true", help="only print the table")
arguments = parser.parse_args()
if not arguments.table:
    measure(arguments)
print_table(arguments.out / "rows.jsonl")
