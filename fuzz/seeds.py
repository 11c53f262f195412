"""Adds captures to the fuzz corpora, expanded so that a changed byte reaches the parsers.

Usage: seeds.py FILE...    Takes .rdc and .gfxr files that use LZ4, and .reel files. Needs the zstd command.
"""

import struct
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path


def expand_lz4(block: bytes, out: bytearray) -> None:
    """Appends to `out`, which the block may refer back to."""
    at = 0

    def length(nibble: int) -> int:
        nonlocal at
        total, more = nibble, nibble == 15
        while more:
            total, more, at = total + block[at], block[at] == 255, at + 1
        return total

    while at < len(block):
        token, at = block[at], at + 1
        literals = length(token >> 4)
        out += block[at : at + literals]
        at += literals
        if at < len(block):
            distance, at = int.from_bytes(block[at : at + 2], "little"), at + 2
            for _ in range(length(token & 15) + 4):
                out.append(out[-distance])


def expand_rdc(file: bytes) -> bytes:
    (start,) = struct.unpack_from("<I", file, 12)
    stored_size, size, version, _, name_length = struct.unpack_from("<QQQII", file, start + 8)
    at, frame = start + 40 + name_length, bytearray()
    end = at + stored_size
    while at < end:
        (length,) = struct.unpack_from("<I", file, at)
        expand_lz4(file[at + 4 : at + 4 + length], frame)
        at += 4 + length
    return file[: start + 8] + struct.pack("<QQQII", size, size, version, 0, 0) + frame


def expand_gfxr(file: bytes) -> bytes:
    """Expands the calls, and leaves uploads compressed."""
    out, at = bytearray(file[:24]), 24
    while at + 12 <= len(file):
        size, kind = struct.unpack_from("<QI", file, at)
        body = bytearray(file[at + 12 : at + 12 + size])
        if kind == 0x8000_0004:
            kind, stored, body = 4, bytes(body[20:]), body[:12]
            expand_lz4(stored, body)
        out += struct.pack("<QI", len(body), kind) + body
        at += 12 + size
    return bytes(out)


def expand_reel(file: bytes) -> bytes:
    """Leaves the checksums to the fuzz target."""
    out, at, offsets = bytearray(file[:16]), 16, []
    while at + 20 <= len(file):
        kind, flags, method, stored_size = struct.unpack_from("<HBBI", file, at)
        stored = file[at + 20 : at + 20 + stored_size]
        if method:
            stored = subprocess.run(["zstd", "-d"], input=stored, capture_output=True, check=True).stdout
        contents = bytearray(stored)
        if kind == 5:
            for number, offset in enumerate(offsets):
                struct.pack_into("<Q", contents, 12 + 10 * number, offset)
        offsets.append(len(out))
        out += struct.pack("<HBBIIQ", kind, flags, 0, len(contents), len(contents), 0) + contents
        at += 20 + stored_size
    return bytes(out) + struct.pack("<Q", offsets[-1]) + file[-8:]


EXPANDERS: dict[str, Callable[[bytes], bytes]] = {"rdc": expand_rdc, "gfxr": expand_gfxr, "reel": expand_reel}

for path in map(Path, sys.argv[1:]):
    corpus = Path(__file__).parent / "corpus" / path.suffix[1:]
    corpus.mkdir(parents=True, exist_ok=True)
    (corpus / path.name).write_bytes(EXPANDERS[corpus.name](path.read_bytes()))
