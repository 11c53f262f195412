#!/usr/bin/env python3
"""Times the questions that a person asks of a frame, through the HTTP routes of one `vkreel view`.

Usage: latency.py CAPTURE.reel FRAME. Prints a line for each: the first time, and the median of the later ones, in ms.
"""

import json
import random
import re
import signal
import statistics
import subprocess
import sys
import time
import urllib.request

path, frame = sys.argv[1:]
opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))


def ask(query, **arguments):
    """The answer, its size, and the milliseconds until its last byte."""
    request = urllib.request.Request(
        f"{address}/api/query/{query}?frame={frame}&capture=0",
        json.dumps(arguments).encode(),
        {"Content-Type": "application/json"},
    )
    began = time.perf_counter()
    body = opener.open(request, timeout=60).read()
    milliseconds = (time.perf_counter() - began) * 1e3
    return json.loads(body), len(body), milliseconds


def report(name, query, cases):
    results = [ask(query, **case) for case in cases]
    times = [milliseconds for _, _, milliseconds in results]
    later = f"{statistics.median(times[1:]):9.1f}" if times[1:] else " " * 9
    answer, size, _ = results[-1]
    remark = answer.get("error") or " ".join(f"{key}={answer[key]}" for key in ("count", "step_count") if key in answer)
    print(f"{name:28}{times[0]:9.1f}{later}{size / 1024:9.0f} KB  {remark[:200]}", flush=True)
    return [answer for answer, _, _ in results]


began = time.perf_counter()
viewer = subprocess.Popen(
    ["vkreel", "view", path, "--no-open"], stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True
)
try:
    address = next(
        found[0].rstrip("/") for line in viewer.stdout if (found := re.search(r"http://127\.0\.0\.1\S+", line))
    )
    print(f"{'server start':28}{(time.perf_counter() - began) * 1e3:9.1f}")
    report("open, with the action tree", "get_action_table", [{}])
    report("first picture", "get_texture_image", [{}])
    passes = ask("list_passes")[0]["passes"]
    draws = [draw["event_id"] for draw in ask("find_draws")[0]["matches"]]
    last = max(draw for draw in draws if draw <= max(reversed(passes), key=lambda p: p["draw_count"])["end_event"])
    pick = random.Random(1)
    events = [{"event_id": pick.choice(draws)} for _ in range(40)]
    width, height = report("picture at a random draw", "get_texture_image", events[:10])[0]["size"]
    report("... as a thumbnail", "get_texture_image", [event | {"max_size": 192} for event in events[10:20]])
    report("... one pixel of it", "pick_pixel", [event | {"x": 9, "y": 9} for event in events[20:30]])
    report("state at a random draw", "get_pipeline_state", events[30:])
    for dispatch in ask("search_actions", flags=["Dispatch"], limit=1)[0]["matches"]:
        event = {"event_id": dispatch["event_id"]}
        hdr = ask("get_shader_bindings", **event)[0]["read_write_resources"][0]["bindings"][0]["resource_id"]
        report("picture of an HDR image", "get_texture_image", [event | {"resource_id": hdr, "gamma": True}] * 3)
        report("... its histogram", "get_texture_stats", [event | {"resource_id": hdr, "buckets": 256}] * 2)
        report("compute shader debug", "debug_compute", [event | {"invocation": [i, i]} for i in (50, 60, 70)])
    pixels = [{"x": width // 2 + 7 * i, "y": height // 2 + 5 * i, "event_id": last} for i in range(4)]
    histories = report("pixel history", "pixel_history", pixels)
    drawn = [
        p
        for p, h in zip(pixels, histories, strict=True)
        if any(m["event_id"] in draws and m["passed"] for m in h["modifications"])
    ]
    report("pixel shader debug", "debug_shader_at_pixel", [p | {"event_id": last + 1} for p in drawn or pixels[:1]])
    report("time of every draw", "get_metrics", [{}] * 2)
    report("... from one run", "get_metrics", [{"runs": 1}] * 2)
    report("time of every pass", "get_pass_timing", [{}] * 2)
    report("report", "report", [{}])
finally:
    viewer.send_signal(signal.SIGINT)
    viewer.wait(10)
