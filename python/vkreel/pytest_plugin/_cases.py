"""Replays one capture, in a process of its own, and checks its pictures, outputs and budgets."""

from __future__ import annotations

import os
import tempfile
from collections.abc import Iterator
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import Any

import pytest

from .. import _command
from .._comparing import compare_images
from ..errors import CaptureError, Error, ReplayError, UsageError
from ._outputs import compare, encode, read_outputs
from ._settings import ALL, Settings, read_settings

_MEGABYTE = 1 << 20
_SHOWN_FRAMES = 3
_NAMED_FRAMES = 10


@dataclass
class Outcome:
    """Plain data, for the process that writes the report and the golden images."""

    problems: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    figures: dict[str, Any] = field(default_factory=dict)
    pictures: dict[str, dict[str, bytes]] = field(default_factory=dict)
    """By file name: the PNGs of some frames that do not match."""
    updates: dict[str, bytes | None] = field(default_factory=dict)
    """By path from pytest's root folder: a new golden file, or `None` for one that is no longer made."""


class CaptureFile(pytest.File):
    def collect(self) -> Iterator[pytest.Item]:
        case = CaptureCase.from_parent(self, name="replay")
        case.add_marker("vkreel")
        yield case


class CaptureCase(pytest.Item):
    outcome: Outcome

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, 0, self.path.name

    def runtest(self) -> None:
        self.outcome = Outcome()
        try:
            self._check(read_settings(self.path))
        except Error as error:
            self.outcome.problems.append(str(error))
        self.user_properties.extend(self.outcome.figures.items())
        if self.outcome.problems:
            pytest.fail("\n".join(self.outcome.problems + self.outcome.notes), pytrace=False)

    def take_outcome(self) -> dict[str, Any]:
        outcome, self.outcome = getattr(self, "outcome", Outcome()), Outcome()
        return asdict(outcome)

    def _replay(self, settings: Settings, **options: object) -> tuple[dict[str, Any], _command.Finished]:
        flags = _command.flags(settings.frames, gpu=self.config.getoption("vkreel_gpu"), **options)
        finished = _command.run(["replay", self.path, "--json", *flags], timeout=settings.timeout)
        report = finished.json(ReplayError)
        if finished.errors or (finished.status > 1 and not report["limitations"]):
            raise finished.error(ReplayError)
        # A limitation or a failed check also explains the status, but the frames that a damaged file lacks must not
        # pass, nor be taken for frames that are no longer drawn.
        if finished.status:
            info = _command.run(["info", self.path, "--json"], timeout=settings.timeout).json(CaptureError)
            if not info["complete"]:
                raise CaptureError(info["damage"])
        return report, finished

    def _check(self, settings: Settings) -> None:
        outcome = self.outcome
        with tempfile.TemporaryDirectory() as folder:
            screenshots = folder if settings.images else None
            report, _ = self._replay(
                settings, screenshots=screenshots, verify=settings.verify, validate=settings.validate
            )
            outcome.figures.update(frames=report["frames"], gpu=report["gpu"])
            outcome.notes += [f"the replay may differ from the program: {text}" for text in report["limitations"]]
            if report["checks"]["failed"]:
                outcome.problems.append(f"checksums that differ from the program's: {report['checks']['failed']}")
            outcome.problems += [f"validation: {error['message']}" for error in report["validation"]]
            has_pictures = settings.images and self._check_pictures(Path(folder), settings)
        is_outputs_chosen = settings.buffers is not None or settings.storage_images is not None
        lacks_checks = settings.images and not has_pictures and not settings.verify
        if lacks_checks and not is_outputs_chosen:
            settings = replace(settings, buffers={ALL: "uint8"}, storage_images=[ALL])
        has_outputs = bool(settings.buffers or settings.storage_images) and self._check_outputs(settings)
        if lacks_checks and not has_outputs:
            raise UsageError("it draws nothing to compare: set 'verify = yes' for its checksums, or 'images = no'")
        self._check_budgets(settings)

    def _goldens(self, settings: Settings, pattern: str) -> tuple[Path, set[str]]:
        """The folder of the golden files, and the names of those that belong to the frames that are checked."""
        name = self.path.stem if self.path.suffix.lower() == ".reel" else self.path.name
        folder = self.path.parent / (self.config.getoption("vkreel_goldens") or settings.goldens) / name
        first, last = settings.frames or (0, float("inf"))
        numbers = {path.name: path.name.removeprefix("frame-").partition(".")[0] for path in folder.glob(pattern)}
        return folder, {name for name, it in numbers.items() if it.isdecimal() and first <= int(it) <= last}

    def _settle(self, golden: Path, problem: str, contents: bytes | None, problems: list[str]) -> None:
        """Replaces a golden file that does not match, or else notes the problem."""
        if self.config.getoption("vkreel_update"):
            self.outcome.updates[os.path.relpath(golden, self.config.rootpath)] = contents
        else:
            problems.append(f"{golden.name}: {problem}")

    def _tell(self, problems: list[str], things: str) -> None:
        self.outcome.problems += problems[:_NAMED_FRAMES]
        if len(problems) > _NAMED_FRAMES:
            self.outcome.problems.append(f"and {len(problems) - _NAMED_FRAMES} more {things}")

    def _check_pictures(self, folder: Path, settings: Settings) -> bool:
        """Gives whether there is any, golden or drawn."""
        goldens, expected = self._goldens(settings, "frame-*[0-9].png")
        names = sorted(expected.union(os.listdir(folder)))
        problems: list[str] = []
        for name in names:
            golden, drawn = goldens / name, folder / name
            if problem := self._compare(golden, drawn, settings):
                self._settle(golden, problem, drawn.read_bytes() if drawn.exists() else None, problems)
        self._tell(problems, "frames")
        return bool(names)

    def _check_outputs(self, settings: Settings) -> bool:
        """As `_check_pictures`, for buffers and storage images."""
        goldens, expected = self._goldens(settings, "frame-*.npy")
        names: set[str] = set()
        problems: list[str] = []
        for name, array in read_outputs(self.path, self.config.getoption("vkreel_gpu"), settings):
            names.add(name)
            if problem := compare(goldens / name, array, settings):
                self._settle(goldens / name, problem, encode(array), problems)
        for name in sorted(expected - names):
            self._settle(goldens / name, "the replay has no such output", None, problems)
        self._tell(problems, "arrays")
        return bool(names or expected)

    def _compare(self, golden: Path, drawn: Path, settings: Settings) -> str | None:
        """What is wrong with a frame's picture."""
        is_shown = bool(self.config.getoption("vkreel_report")) and len(self.outcome.pictures) < _SHOWN_FRAMES
        shown = {}
        if not golden.exists():
            problem = f"there is no golden image in {golden.parent}: make one with --vkreel-update"
        elif not drawn.exists():
            problem = "the replay has no picture of this frame"
        else:
            tolerance = {key: getattr(settings, key) for key in ("channel_tolerance", "pixel_share", "flip")}
            try:
                result = compare_images(golden, drawn, **tolerance)
                if result["is_within_tolerance"]:
                    return None
                problem = _describe(result)
                if is_shown:
                    shown["Difference"] = bytes(compare_images(golden, drawn, image=True)["difference"])
            except Error as error:
                problem = str(error)
        if is_shown:
            pair = {"Golden": golden, "Replay": drawn}
            self.outcome.pictures[drawn.name] = {
                key: it.read_bytes() for key, it in pair.items() if it.exists()
            } | shown
        return problem

    def _check_budgets(self, settings: Settings) -> None:
        figures = self.outcome.figures
        if settings.max_seconds is not None or settings.max_memory_mb is not None:
            # Saving pictures takes time and memory, so this replay saves none.
            report, finished = self._replay(settings)
            figures.update(seconds=round(report["seconds"], 4), memory_mb=round(finished.peak_memory / _MEGABYTE, 2))
        if settings.max_device_memory_mb is not None:
            memory = _command.run(["memory", self.path, "--json"], timeout=settings.timeout).json(ReplayError)
            figures["device_memory_mb"] = memory["peak_bytes"] / _MEGABYTE
        for name in ("seconds", "memory_mb", "device_memory_mb"):
            budget = getattr(settings, f"max_{name}")
            if budget is not None and figures[name] > budget:
                self.outcome.problems.append(f"{name} is {figures[name]:g}, over the budget of {budget:g}")


def _describe(result: dict[str, Any]) -> str:
    flip = "" if result["flip"] is None else f"; FLIP {result['flip']:.5f}"
    first = " first at ({}, {}),".format(*result["first_pixel"]) if result["first_pixel"] else ""
    most = max(result["max_difference"]) * 255
    return f"{result['differing_pixels']} pixels differ ({result['share']:.3%}),{first} by up to {most:.0f}/255{flip}"
