"""The advanced, performance and diagnostic functions."""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator
from typing import Any

from ._session import Result, ask, parser_function
from ._translation import stage_name, translate


def _renamed(findings: list[Result], **names: str) -> list[Result]:
    """Each finding, with some of its values also under other keys."""
    return [finding | {theirs: finding[ours] for theirs, ours in names.items()} for finding in findings]


def _anomalies(rgba: dict[str, float]) -> Iterator[str]:
    for channel, value in rgba.items():
        if not 0 <= value < math.inf:
            yield f"{channel} is {value}"


@parser_function
def pixel_history(x: int, y: int, **options: Any) -> Result:
    """Everything that touched a pixel up to the current event, with its values before and after."""
    return ask("pixel_history", x=x, y=y, **options)


@parser_function
def get_post_vs_data(event_id: int, stage: str = "vertex", **options: Any) -> Result:
    """A draw's vertices as they leave a stage."""
    return ask("get_post_vs_data", event_id=event_id, stage=stage, **options)


@parser_function
def diff_draw_calls(event_id1: int, event_id2: int) -> Result:
    """The state that differs between two draws, with what each difference may do to the picture."""
    diff = ask("diff_draw_calls", event_id1=event_id1, event_id2=event_id2)
    for difference in diff["differences"]:
        path = [stage_name(part) for part in difference["field"].split(".")]
        difference.update({side: translate(difference[side], path[-1]) for side in ("eid1", "eid2")})
        difference["field"] = ".".join(path)
    return diff


@parser_function
def analyze_render_passes(event_id: int | None = None) -> Result:
    """The render passes with their draws and targets. `current_pass` is the one that holds the event."""
    return ask("analyze_render_passes", event_id=event_id)


@parser_function
def sample_pixel_region(x: int, y: int, w: int, h: int, event_id: int | None = None, **options: Any) -> Result:
    """Counts the pixels of a region that are NaN, infinite, negative or brighter than 10."""
    sample = ask("sample_pixel_region", x=x, y=y, w=w, h=h, event_id=event_id, **options)
    sample["anomalies"]["anomaly_rate"] = f"{sample['anomalies']['anomaly_rate']:.1%}"
    return sample


@parser_function
def debug_shader_at_pixel(x: int, y: int, event_id: int | None = None, **options: Any) -> Result:
    """Each value that the pixel shader computes at a pixel, step by step."""
    debugged = ask("debug_shader_at_pixel", x=x, y=y, event_id=event_id, **options)
    trace = [
        step | {"variables": [{"name": step["variable"] or step["instruction"], "value": step["value"]}]}
        for step in debugged.pop("steps")
    ]
    if anomalies := list(_anomalies(debugged["current_pixel_rgba"] or {})):
        debugged["pixel_anomalies"] = anomalies
    return debugged | {"debug_trace": {"steps_with_changes": debugged["step_count"], "trace": trace}}


@parser_function
def get_pass_timing(granularity: str = "pass", top_n: int = 20, **options: Any) -> Result:
    """The measured GPU time of the costliest passes or, with `"draw_call"`, draws."""
    return ask("get_pass_timing", granularity=granularity, top_n=top_n, **options)


@parser_function
def analyze_overdraw(sample_count: int = 64, **options: Any) -> Result:
    """How many times each pixel is shaded, as rows under `counts`."""
    overdraw = ask("analyze_overdraw", sample_count=sample_count, **options)
    return {"pass_filter": None} | {key: value for key, value in overdraw.items() if key != "heat_map"}


@parser_function
def analyze_bandwidth(**options: Any) -> Result:
    """An estimate of the bytes that the frame reads and writes."""
    return ask("analyze_bandwidth", **options)


@parser_function
def analyze_state_changes(track: Iterable[str] | None = None, **options: Any) -> Result:
    """How often each kind of state changes between draws."""
    return ask("analyze_state_changes", track=track or None, **options)


@parser_function
def diagnose_negative_values(event_id: int | None = None, **options: Any) -> Result:
    """Finds render targets that receive negative, infinite or NaN values."""
    scan = ask("diagnose_negative_values", event_id=event_id, **options)
    for target in scan["affected_targets"]:
        target["negative_rate"] = f"{target['negative_count'] / max(1, target['sample_count']):.1%}"
    causes = _renamed(scan["findings"], likelihood="severity", cause="title", evidence="detail")
    return scan | {"root_cause_candidates": causes}


@parser_function
def diagnose_precision_issues(event_id: int | None = None, **options: Any) -> Result:
    """Finds places where half-precision arithmetic or a narrow format may lose precision."""
    scan = ask("diagnose_precision_issues", event_id=event_id, **options)
    names = {"type": "code", "target": "resource_id", "description": "detail", "affected_event_count": "event_count"}
    return scan | {"issues": _renamed(scan["findings"], **names)}


@parser_function
def diagnose_reflection_mismatch(event_id: int | None = None, **options: Any) -> Result:
    """Finds shader resources whose declaration does not match what is bound."""
    return ask("diagnose_reflection_mismatch", event_id=event_id, **options)


@parser_function
def diagnose_mobile_risks(event_id: int | None = None, **options: Any) -> Result:
    """Finds what is slow or unsafe on Adreno, Mali, PowerVR and Apple GPUs."""
    scan = ask("diagnose_mobile_risks", event_id=event_id, **options)
    return scan | {"risks": scan["findings"]}
