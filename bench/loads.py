#!/usr/bin/env python3
"""Builds a benchmark program in target/bench, unless it is current, and prints its path. Usage: loads.py NAME"""

import subprocess
import sys
from pathlib import Path

BENCH = Path(__file__).resolve().parent
VKLOAD_HELP = "by default, bench/vkload is built"


def built(name: str) -> str:
    """The path of `vkload` or `engineload`."""
    program = BENCH.parent / "target/bench" / name
    changed = max(source.stat().st_mtime for source in (BENCH / name).rglob("*"))
    if not program.exists() or program.stat().st_mtime < changed:
        subprocess.run([BENCH / name / "build.sh", program.parent], check=True, stdout=sys.stderr)
    return str(program)


if __name__ == "__main__":
    print(built(sys.argv[1]))
