#!/usr/bin/env python3
"""Times `vkreel memory` on a large VMA recording, against sha256sum and against a bare loop of the same VMA calls.

    cargo build --release -p vkreel -p vkreel-memory --bin vkreel --example bare_vma
    bench/memory.py target/release

The exit status is 1 if a ratio is over its limit.
"""

import argparse
import json
import resource
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

# These and the sizes match crates/memory/examples/bare_vma.rs.
LIVE_BUFFERS = 2000
BUFFERS_PER_FRAME = 500


def write_recording(path: Path, buffers: int) -> None:
    """Each buffer is freed when the one that takes its place is made."""
    with path.open("w") as out:
        out.write("Vulkan Memory Allocator,Calls recording\n1,8\n8644,0.000,0,vmaCreateAllocator\n")
        for index in range(buffers + LIVE_BUFFERS):
            start = f"8644,{index / 30000:.3f},{index // BUFFERS_PER_FRAME}"
            pointer = f"{0x1D85B8B0000 + 72 * (index % LIVE_BUFFERS):016X}"
            if index >= LIVE_BUFFERS:
                out.write(f"{start},vmaDestroyBuffer,{pointer}\n")
            if index < buffers:
                size = 256 * (1 + index * 7919 % 251)
                out.write(f"{start},vmaCreateBuffer,0,{size},128,0,32,0,0,1,0,{0:016X},{pointer},mesh {index % 1000}\n")
        out.write(f"{start},vmaDestroyAllocator\n")


def output(*command: object) -> str:
    return subprocess.run([str(word) for word in command], check=True, stdout=subprocess.PIPE, text=True).stdout


def cpu_seconds(*command: object) -> float:
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    output(*command)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("build", type=Path, help="the folder that holds vkreel and examples/bare_vma")
    parser.add_argument("--calls", type=int, default=1_000_000)
    parser.add_argument("--runs", type=int, default=5, help="the best of this many counts")
    args = parser.parse_args()
    vkreel, buffers = args.build / "vkreel", args.calls // 2

    with tempfile.TemporaryDirectory() as folder:
        large, small = Path(folder, "large.csv"), Path(folder, "small.csv")
        write_recording(large, buffers)
        write_recording(small, buffers // 10)

        def replay() -> float:
            # The bare loop gives no names and asks for no budget.
            options = ["--UserData", 0, "--VK_EXT_memory_budget", 0, "--json"]
            return float(json.loads(output(vkreel, "memory", large, *options))["allocators"][0]["seconds"])

        measures: dict[str, Callable[[], float]] = {
            "report": lambda: cpu_seconds(vkreel, "memory", large, "--json"),
            "sha256sum": lambda: cpu_seconds("sha256sum", large),
            "report of a tenth": lambda: cpu_seconds(vkreel, "memory", small, "--json"),
            "replay": replay,
            "bare loop": lambda: float(output(args.build / "examples" / "bare_vma", buffers)),
        }
        runs = [{name: measure() for name, measure in measures.items()} for _ in range(args.runs)]

    best = {name: min(run[name] for run in runs) for name in measures}
    limits = [("report", "sha256sum", 5.0), ("report", "report of a tenth", 12.0), ("replay", "bare loop", 1.2)]
    for ours, other, limit in limits:
        ratio = best[ours] / best[other]
        print(f"{ours} {best[ours]:.3f} s / {other} {best[other]:.3f} s = {ratio:.2f} (at most {limit})")
    return int(any(best[ours] > limit * best[other] for ours, other, limit in limits))


if __name__ == "__main__":
    sys.exit(main())
