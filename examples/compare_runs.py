#!/usr/bin/env python3
"""Captures a program twice, and tells whether both runs drew the same. Usage: compare_runs.py PROGRAM [ARGUMENT...]"""

import sys
import tempfile
from pathlib import Path

import vkreel

with tempfile.TemporaryDirectory() as folder:
    first, second = Path(folder, "first.reel"), Path(folder, "second.reel")
    for path in (first, second):
        vkreel.capture(sys.argv[1:], path)
    diff = vkreel.diff(first, second)

if not diff["identical"]:
    sys.exit(f"The runs differ: {diff['first_difference']}")
print("The runs are identical.")
