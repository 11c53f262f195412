#!/usr/bin/env python3
"""Checks that captures give the same results on another GPU, but for rounding. The two may be on different machines.

    bench/travel.py pack FOLDER     adds this GPU's screenshots, and a trimmed copy, to each .reel in the folder
    bench/travel.py check FOLDER    replays each .reel here, and compares its results with those

Pictures are compared within a tolerance, and so are the buffers that a capture named by --floats reads back. Any other
capture, and one named by --exact, must match all its checksums.

VK_DRIVER_FILES picks the driver. The exit status is 1 if a replay fails or a result differs by more than rounding.
"""

import argparse
import base64
import json
import math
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
# Of a float's size, or of 1 if that is more. Vulkan allows a sine to be off by half as much.
FLOAT_TOLERANCE = 1e-3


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


def read_floats(args: argparse.Namespace, capture: Path, frame: int, buffer: int, event: int) -> bytes:
    place = ["--frame", frame, "--resource-id", buffer, "--event-id", event]
    return base64.b64decode(vkreel(args, "inspect", capture, "get-buffer-data", *place)["data"])


def pack_floats(args: argparse.Namespace, capture: Path, frame: int) -> None:
    """Keeps each buffer that the frame only copies to, after each such copy."""
    folder = capture.with_suffix("")
    folder.mkdir(exist_ok=True)
    for buffer in vkreel(args, "inspect", capture, "list-buffers", "--frame", frame)["buffers"]:
        if set(buffer["creation_flags"]) <= {"TRANSFER_SRC", "TRANSFER_DST"}:
            place = ["--frame", frame, "--resource-id", buffer["resource_id"]]
            for usage in vkreel(args, "inspect", capture, "get-resource-usage", *place)["usages"]:
                if usage["usage"] == "CopyDst":
                    numbers = frame, buffer["resource_id"], usage["event_id"]
                    (folder / "{}-{}-{}.floats".format(*numbers)).write_bytes(read_floats(args, capture, *numbers))


def float_errors(args: argparse.Namespace, capture: Path, reference: Path) -> list[float]:
    frame, buffer, event = map(int, reference.stem.split("-"))
    both = read_floats(args, capture, frame, buffer, event), reference.read_bytes()
    ours, theirs = (struct.unpack_from(f"{len(data) // 4}f", data) for data in both)

    def error(one: float, other: float) -> float:
        if math.isfinite(one) and math.isfinite(other):
            return abs(one - other) / max(1, abs(other))
        return 0 if repr(one) == repr(other) else math.inf

    return [error(one, other) for one, other in zip(ours, theirs, strict=True)]


def pack(args: argparse.Namespace, capture: Path) -> None:
    """Keeps the last frame that has a picture."""
    info, folder = vkreel(args, "info", capture), capture.with_suffix("")
    vkreel(args, "replay", capture, "--screenshots", folder)
    pictures = sorted(folder.glob("*.png"))
    for picture in pictures[:-1]:
        picture.unlink()
    last = int(pictures[-1].stem.removeprefix("frame-")) if pictures else info["first_frame"] + info["frames"] - 1
    if capture.stem in args.floats:
        pack_floats(args, capture, last)
    command = [args.vkreel, "trim", capture, "--frames", str(last), "-o", capture.with_suffix(".trimmed.reel")]
    subprocess.run(command, stdout=subprocess.DEVNULL, check=True)


def check(args: argparse.Namespace, capture: Path) -> bool:
    name = capture.name.partition(".")[0]
    references, floats = (sorted(capture.with_name(name).glob(pattern)) for pattern in ("*.png", "*.floats"))
    if name in args.exact:
        references, floats = [], []
    with tempfile.TemporaryDirectory() as folder:
        options = ["--screenshots", folder] if references or floats else ["--verify"]
        report = vkreel(args, "replay", capture, *options, *(["--validate"] * args.validate))
        is_good, summary = report["status"] == 0, report["message"] if report["status"] else "equal checksums"
        for reference in references if is_good else []:
            ours, theirs = read_screenshot(Path(folder, reference.name)), read_screenshot(reference)
            differences = [abs(one - other) for one, other in zip(ours, theirs, strict=True)]
            large = sum(difference > SMALL_DIFFERENCE for difference in differences) / len(differences)
            is_good &= large <= MOST_LARGE_DIFFERENCES
            summary = f"mean difference {sum(differences) / len(differences):.3f}, {large:.2%} above {SMALL_DIFFERENCE}"
        if is_good and floats:
            errors = [error for reference in floats for error in float_errors(args, capture, reference)]
            large = sum(error > FLOAT_TOLERANCE for error in errors) / len(errors)
            is_good = large <= args.outliers
            summary = f"{len(errors)} floats, largest error {max(errors):.2g}, {large:.2%} above {FLOAT_TOLERANCE}"
    print(f"{'PASS' if is_good else 'FAIL'} {capture.name} on {report.get('gpu')}: {summary}", flush=True)
    return bool(is_good)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("step", choices=["pack", "check"])
    parser.add_argument("folder", type=Path)
    parser.add_argument("--vkreel", default="vkreel")
    parser.add_argument("--validate", action="store_true", help="also fail on a validation error")
    parser.add_argument("--floats", nargs="*", default=[], metavar="NAME", help="pack: these read floats back")
    parser.add_argument("--exact", nargs="*", default=[], metavar="NAME", help="check: by checksums, despite pictures")
    parser.add_argument("--outliers", type=float, default=0, help="check: the share of floats that may be far apart")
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
