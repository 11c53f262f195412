"""A suite's report, as one page with its pictures inside it and no script."""

from __future__ import annotations

import base64
from collections import Counter
from dataclasses import dataclass
from html import escape

from ._cases import Outcome

_HEAD = """<!doctype html>
<html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; img-src data:; style-src 'unsafe-inline'">
<title>vkreel regression suite</title>
<style>
:root { color-scheme: light dark; font: 15px/1.5 system-ui, sans-serif }
body { max-width: 90rem; margin: 2rem auto; padding: 0 1rem }
table { border-collapse: collapse; width: 100% }
th, td { text-align: left; padding: .3rem .8rem .3rem 0; border-bottom: 1px solid #8884 }
pre { white-space: pre-wrap }
.failed { color: #d33; font-weight: 600 } .passed { color: #294 } .updated { color: #b70 }
.frame { display: grid; grid-template-columns: repeat(3, 1fr); gap: 1rem }
figure { margin: 0 } img { width: 100%; image-rendering: pixelated; outline: 1px solid #8884 }
</style>
<h1>vkreel regression suite</h1>"""

_FIGURES = {
    "frames": "Frames",
    "seconds": "Replay (s)",
    "memory_mb": "Memory (MiB)",
    "device_memory_mb": "Device memory (MiB)",
    "gpu": "GPU",
}


@dataclass
class Case:
    name: str
    status: str
    duration: float
    outcome: Outcome


def page(cases: list[Case]) -> str:
    cases = sorted(cases, key=lambda case: (case.status != "failed", case.name))
    counts = ", ".join(f"{count} {escape(status)}" for status, count in Counter(it.status for it in cases).items())
    columns = [key for key in _FIGURES if any(key in case.outcome.figures for case in cases)]
    titles = "".join(f"<th>{title}" for title in ["Capture", "Result", "Test (s)", *map(_FIGURES.get, columns)])
    rows = [_row(index, case, columns) for index, case in enumerate(cases)]
    details = [_details(index, case) for index, case in enumerate(cases) if _has_details(case)]
    return "\n".join([_HEAD, f"<p>{counts or 'No capture was run'}.<table><tr>{titles}", *rows, "</table>", *details])


def _has_details(case: Case) -> bool:
    return bool(case.outcome.problems or case.outcome.notes or case.outcome.pictures)


def _row(index: int, case: Case, columns: list[str]) -> str:
    name = f'<a href="#case-{index}">{escape(case.name)}</a>' if _has_details(case) else escape(case.name)
    values = (case.outcome.figures.get(key) for key in columns)
    cells = "".join(f"<td>{it:.2f}" if isinstance(it, float) else f"<td>{escape(str(it or ''))}" for it in values)
    return f'<tr><td>{name}<td class="{escape(case.status)}">{escape(case.status)}<td>{case.duration:.2f}{cells}'


def _details(index: int, case: Case) -> str:
    text = escape("\n".join(case.outcome.problems + case.outcome.notes))
    parts = [f'<h2 id="case-{index}">{escape(case.name)}</h2><pre>{text}</pre>']
    for name, pictures in case.outcome.pictures.items():
        parts.append(f'<h3>{escape(name)}</h3><div class="frame">')
        for title, png in pictures.items():
            image = f'<img alt="{escape(title)}" src="data:image/png;base64,{base64.b64encode(png).decode()}">'
            parts.append(f"<figure>{image}<figcaption>{escape(title)}</figcaption></figure>")
        parts.append("</div>")
    return "".join(parts)
