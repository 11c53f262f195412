#!/usr/bin/env python3
"""Times the measuring of a frame's use against a replay of that frame.

    bench/measuring.py                 captures and times engineload's bindless load
    bench/measuring.py game.reel       times any captures whose shaders index arrays or follow addresses

Run it with a Python that imports a release build of vkreel. Each round has a new worker, which has already reached the
frame. The first also fills the driver's cache of shaders. VK_DRIVER_FILES picks the driver.
"""

import argparse
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from typing import Any

from loads import built

import vkreel

REPLAYS = 5


def seconds(work: Callable[..., object], **arguments: Any) -> float:
    started = time.perf_counter()
    work(**arguments)
    return time.perf_counter() - started


def one_round(path: str) -> tuple[float, float]:
    """The seconds of one replay, and of measuring."""
    with vkreel.open(path) as capture:
        frame = capture.frame()
        work = frame.search_actions(flags=["Drawcall", "Dispatch", "DispatchRay"])["matches"][-1]["event_id"]
        buffer = frame.list_buffers()["buffers"][0]["resource_id"]
        # An event other than the last one asked for makes the frame run again.
        events = [work + index % 2 for index in range(REPLAYS + 1)]
        replays = [seconds(frame.get_buffer_data, resource_id=buffer, length=4, event_id=event) for event in events]
        if frame.get_event_usage(work, may_use=True)["is_exact"]:
            sys.exit(f"the last draw or dispatch of {path} needs no measuring")
        return statistics.median(replays[1:]), seconds(frame.get_event_usage, event_id=work)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("captures", nargs="*")
    parser.add_argument("--rounds", type=int, default=5)
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        if not args.captures:
            args.captures = [f"{folder}/bindless.reel"]
            capture = [sys.executable, "-m", "vkreel", "capture", "--frames", "5", "-o", *args.captures, "--"]
            load = [built("engineload"), "bindless", "--frames", "8"]
            subprocess.run([*capture, *load], check=True, capture_output=True)
        print(f"{'seconds':<24}{'replay':>9}{'measuring':>11}{'ratio':>7}{'first round':>13}")
        for path in args.captures:
            first = one_round(path)[1]
            replay, measuring = map(statistics.median, zip(*(one_round(path) for _ in range(args.rounds)), strict=True))
            print(f"{path.rsplit('/')[-1]:<24}{replay:>9.4f}{measuring:>11.4f}{measuring / replay:>7.1f}{first:>13.4f}")


if __name__ == "__main__":
    main()
