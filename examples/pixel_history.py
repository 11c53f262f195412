#!/usr/bin/env python3
"""Prints what each event of a capture's last frame did to one pixel. Usage: pixel_history.py CAPTURE X Y"""

import sys

import vkreel

path, x, y = sys.argv[1:]
with vkreel.open(path) as capture:
    history = capture.frame().pixel_history(int(x), int(y))

for change in history["modifications"]:
    outcome = change["post_value"] if change["passed"] else f"failed: {change['failure_reasons']}"
    print(change["event_id"], change["name"], outcome)
