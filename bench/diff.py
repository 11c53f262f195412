#!/usr/bin/env python3
"""Times the structural diff of two large frames against opening both, and counts the replays that find an image.

    cargo build --release --features test-programs
    bench/diff.py --vkreel target/release/vkreel --test-program target/release/vkreel-test-program

The exit status is 1 if a figure is over its limit.
"""

import argparse
import json
import math
import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from loads import VKLOAD_HELP, built

TIME_LIMIT = 3


def output(*command: object) -> str:
    finished = subprocess.run([str(word) for word in command], stdout=subprocess.PIPE, text=True)
    if finished.returncode > 1:
        sys.exit(f"{command} failed")
    return finished.stdout


def seconds(runs: int, *command: object) -> tuple[float, float]:
    """The least wall time and the least CPU time."""
    times = []
    for _ in range(runs):
        before, start = resource.getrusage(resource.RUSAGE_CHILDREN), time.perf_counter()
        output(*command)
        after = resource.getrusage(resource.RUSAGE_CHILDREN)
        times.append((time.perf_counter() - start, after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime))
    return min(wall for wall, _ in times), min(cpu for _, cpu in times)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    for name in ("vkreel", "test-program"):
        parser.add_argument(f"--{name}", type=Path, required=True)
    parser.add_argument("--vkload", type=Path, help=VKLOAD_HELP)
    parser.add_argument("--draws", type=int, default=20000)
    parser.add_argument("--runs", type=int, default=7)
    args = parser.parse_args()
    args.vkload = args.vkload or Path(built("vkload"))
    vkreel, are_met = args.vkreel.absolute(), []

    with tempfile.TemporaryDirectory() as folder:

        def capture(name: str, program: Path, *options: object) -> Path:
            path = Path(folder, f"{name}.reel")
            output(vkreel, "capture", "-o", path, "--", program.absolute(), *options)
            return path

        def load(name: str, *options: object) -> Path:
            path = capture(name, args.vkload, "--draws", args.draws, "--frames", 2, *options)
            output(vkreel, "trim", path, "--frames", 1, "-o", path)
            return path

        def scene(plant: str) -> Path:
            return capture(plant, args.test_program, "planted", "--frames", 1, "--dots", args.draws, "--plant", plant)

        calls, plain, late = load("calls"), scene("none"), scene("vertex")
        pairs = {
            "calls, one thread against two": (calls, load("threads", "--threads", 2)),
            "calls, other constants": (calls, load("constants", "--dirty-kb", 128)),
            "an inserted draw": (plain, scene("draw")),
            "a vertex of a late draw": (plain, late),
        }
        print(f"Structural diff of two frames of {args.draws} draws, against opening both (limit {TIME_LIMIT})")
        for name, files in pairs.items():
            opened = [seconds(args.runs, vkreel, "inspect", file, "open-capture", "--json") for file in files]
            wall, cpu = seconds(args.runs, vkreel, "diff", *files, "--no-replay", "--json")
            open_wall, open_cpu = map(sum, zip(*opened, strict=True))
            are_met.append(wall / open_wall < TIME_LIMIT)
            times = f"{wall * 1e3:.0f} ms against {open_wall * 1e3:.0f} ms"
            print(f"  {name:32}{wall / open_wall:5.2f} ({times}), in CPU time {cpu / open_cpu:5.2f}")

        # Changed data gives the search no hint, so this is its longest way.
        found = json.loads(output(vkreel, "diff", plain, late, "--json"))
        limit = 2 * math.ceil(math.log2(args.draws)) + 6
        are_met.append(found["first_output"] is not None and found["replays"] <= limit)
        print(
            f"Replays to find the first differing image, at the last draw but one: {found['replays']} (limit {limit})"
        )
    return int(not all(are_met))


if __name__ == "__main__":
    sys.exit(main())
