#!/usr/bin/env python3
"""Runs long captures and watches their memory, and opens a file of over 4 GB. It exits with 1 if a check fails."""

import argparse
import json
import subprocess
import tempfile
import time
from pathlib import Path

from capture import proportional_megabytes
from loads import VKLOAD_HELP, built

MODES = {"capture": [], "standby": ["--standby"], "flight recorder": ["--last", "5"]}
ALLOWED_GROWTH = 0.1


def memory_over_time(command: list[str]) -> tuple[float, float]:
    """The peak PSS in the first third of a run, and in the rest."""
    process, samples = subprocess.Popen(command, stdout=subprocess.DEVNULL), []
    while process.poll() is None:
        samples.append(proportional_megabytes(process.pid))
        time.sleep(0.05)
    if process.returncode != 0:
        raise SystemExit(f"{command} exited with {process.returncode}")
    third = len(samples) // 3 + 1
    return max(samples[:third]), max(samples[third:], default=0)


def timed(command: list[str]) -> tuple[float, str]:
    began = time.perf_counter()
    output = subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout
    return time.perf_counter() - began, output


def soak(args: argparse.Namespace, file: Path) -> bool:
    programs = {
        f"{args.frames:,} frames": [args.vkload, "--frames", str(args.frames), "--draws", "16"],
        "churn on 8 threads": [args.test_program, "handle-churn", "--threads", "8", "--frames", str(args.churn_frames)],
    }
    is_flat = True
    for name, program in programs.items():
        for mode, flags in MODES.items():
            early, late = memory_over_time([args.vkreel, "capture", "-o", str(file), *flags, "--", *program])
            print(f"{name}, {mode}: peak MB {early:.1f} in the first third, {late:.1f} after", flush=True)
            is_flat &= late <= early * (1 + ALLOWED_GROWTH)
    return is_flat


def large_file(args: argparse.Namespace, file: Path) -> bool:
    program = [args.test_program, "noise", "--frames", "1100"]
    timed([args.vkreel, "capture", "-o", str(file), "--checksums", "--keyframe-every", "100", "--", *program])
    opening, info = timed([args.vkreel, "info", str(file), "--json"])
    last = json.loads(info)["frames"] - 1
    seeking, _ = timed([args.vkreel, "replay", str(file), "--frames", str(last), "--verify"])
    size = file.stat().st_size
    print(f"{size / 1e9:.2f} GB: opens in {opening:.3f} s, and frame {last} verifies in {seeking:.2f} s")
    return size > 1 << 32 and opening < 1


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--vkreel", default="vkreel", help="a release build")
    parser.add_argument("--test-program", default="vkreel-test-program")
    parser.add_argument("--vkload", help=VKLOAD_HELP)
    parser.add_argument("--frames", type=int, default=100_000)
    parser.add_argument("--churn-frames", type=int, default=100)
    parser.add_argument("--only", choices=["soak", "large-file"])
    args = parser.parse_args()
    args.vkload = args.vkload or built("vkload")

    with tempfile.TemporaryDirectory() as folder:
        checks = [check for name, check in [("soak", soak), ("large-file", large_file)] if args.only in (None, name)]
        results = [check(args, Path(folder) / "long.reel") for check in checks]
    raise SystemExit(0 if all(results) else 1)


if __name__ == "__main__":
    main()
