#!/usr/bin/env python3
"""Checks that captures give the same pictures on another GPU, but for rounding. The two may be on different machines.

    bench/travel.py pack FOLDER     adds this GPU's screenshots, and a trimmed copy, to each .reel in the folder
    bench/travel.py check FOLDER    replays each .reel here, and compares its screenshots with those

VK_DRIVER_FILES picks the driver. The exit status is 1 if a replay fails or a picture differs by more than rounding.
"""

import argparse
import json
import struct
import subprocess
import sys
import tempfile
import zlib
from pathlib import Path
from typing import Any

# Drivers differ in which pixels an edge covers and in how they filter, so a few values may be far apart.
SMALL_DIFFERENCE = 8
MOST_LARGE_DIFFERENCES = 0.02


def paeth(left: int, above: int, corner: int) -> int:
    return min((left, above, corner), key=lambda value: abs(left + above - corner - value))


def read_screenshot(path: Path) -> bytes:
    """Decodes 8-bit RGB, since a machine that is lent for its GPU may have no imaging library."""
    file, at, packed = path.read_bytes(), 8, b""
    while at < len(file):
        size, kind = struct.unpack_from(">I4s", file, at)
        packed += file[at + 8 : at + 8 + size] if kind == b"IDAT" else b""
        at += 12 + size
    stride, rows = 3 * struct.unpack_from(">I", file, 16)[0], zlib.decompress(packed)
    above, values = bytearray(3 + stride), bytearray()
    for start in range(0, len(rows), 1 + stride):
        kind, row = rows[start], bytearray(3) + rows[start + 1 : start + 1 + stride]
        for x in range(3, len(row) if kind else 0):
            left, up = row[x - 3], above[x]
            row[x] = (
                row[x] + (paeth(left, up, above[x - 3]) if kind == 4 else (left, up, (left + up) // 2)[kind - 1])
            ) & 255
        above = row
        values += row[3:]
    return bytes(values)


def vkreel(args: argparse.Namespace, *arguments: object) -> dict[str, Any]:
    run = subprocess.run([args.vkreel, *map(str, arguments), "--json"], capture_output=True, text=True, check=False)
    report: dict[str, Any] = json.loads(run.stdout or "{}")
    return report | {"status": run.returncode, "message": run.stderr.strip().rpartition("\n")[2][:300]}


def pack(args: argparse.Namespace, capture: Path) -> None:
    """Keeps the last frame that has a picture."""
    info, folder = vkreel(args, "info", capture), capture.with_suffix("")
    vkreel(args, "replay", capture, "--screenshots", folder)
    pictures = sorted(folder.glob("*.png"))
    for picture in pictures[:-1]:
        picture.unlink()
    last = int(pictures[-1].stem.removeprefix("frame-")) if pictures else info["first_frame"] + info["frames"] - 1
    command = [args.vkreel, "trim", capture, "--frames", str(last), "-o", capture.with_suffix(".trimmed.reel")]
    subprocess.run(command, stdout=subprocess.DEVNULL, check=True)


def check(args: argparse.Namespace, capture: Path) -> bool:
    references = sorted(capture.with_name(capture.name.partition(".")[0]).glob("*.png"))
    with tempfile.TemporaryDirectory() as folder:
        # Without pictures, only the checksums of what it computed can be compared.
        options = ["--screenshots", folder] if references else ["--verify"]
        report = vkreel(args, "replay", capture, *options, *(["--validate"] * args.validate))
        is_good, summary = report["status"] == 0, report["message"] if report["status"] else "equal checksums"
        for reference in references if is_good else []:
            ours, theirs = read_screenshot(Path(folder, reference.name)), read_screenshot(reference)
            differences = [abs(one - other) for one, other in zip(ours, theirs, strict=True)]
            large = sum(difference > SMALL_DIFFERENCE for difference in differences) / len(differences)
            is_good &= large <= MOST_LARGE_DIFFERENCES
            summary = f"mean difference {sum(differences) / len(differences):.3f}, {large:.2%} above {SMALL_DIFFERENCE}"
    print(f"{'PASS' if is_good else 'FAIL'} {capture.name} on {report.get('gpu')}: {summary}", flush=True)
    return is_good


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("step", choices=["pack", "check"])
    parser.add_argument("folder", type=Path)
    parser.add_argument("--vkreel", default="vkreel")
    parser.add_argument("--validate", action="store_true", help="also fail on a validation error")
    args = parser.parse_args()

    captures = sorted(args.folder.glob("*.reel"))
    if args.step == "check":
        return int(sum(not check(args, capture) for capture in captures) > 0)
    for capture in captures:
        if not capture.name.endswith(".trimmed.reel"):
            pack(args, capture)
    return 0


if __name__ == "__main__":
    sys.exit(main())
