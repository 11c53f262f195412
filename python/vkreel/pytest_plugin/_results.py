"""Gathers the cases' outcomes, and writes the golden images and the report."""

from __future__ import annotations

from pathlib import Path

import pytest

from .. import _native
from ..errors import Error
from ._cases import Outcome
from ._html import Case, page


def _claim(path: Path) -> _native.Destination:
    path.parent.mkdir(parents=True, exist_ok=True)
    return _native.Destination(path)


class Results:
    def __init__(self, config: pytest.Config) -> None:
        self._root = config.rootpath
        self._may_update = config.getoption("vkreel_update")
        report = config.getoption("vkreel_report")
        self._report: Path | None = report and config.invocation_params.dir / report
        try:
            self._destination = self._report and _claim(self._report)
        except (Error, OSError) as error:
            raise pytest.UsageError(f"--vkreel-report: {error}") from None
        self._cases: list[Case] = []
        self._updated = 0

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        sent = vars(report).pop("vkreel", None)
        if sent is None and not (report.failed and report.nodeid.endswith("::replay")):
            return
        outcome = Outcome(**(sent or {}))
        if report.failed and not outcome.problems:
            outcome.problems.append(report.longreprtext)
        for name, png in outcome.updates.items() if self._may_update else ():
            path = self._root / name
            try:
                path.unlink(missing_ok=True) if png is None else _claim(path).write(png)
                self._updated += 1
            except (Error, OSError) as error:
                pytest.exit(f"cannot update a golden image: {error}", pytest.ExitCode.USAGE_ERROR)
        status = "updated" if report.passed and outcome.updates else report.outcome
        outcome.updates = {}
        self._cases.append(Case(report.nodeid.removesuffix("::replay"), status, report.duration, outcome))

    def pytest_sessionfinish(self) -> None:
        if self._destination:
            self._destination.write(page(self._cases).encode(errors="replace"))
        self._destination = None

    def pytest_terminal_summary(self, terminalreporter: pytest.TerminalReporter) -> None:
        for case in self._cases:
            for note in case.outcome.notes if case.status != "failed" else ():
                terminalreporter.write_line(f"vkreel: {case.name}: {note}")
        if self._may_update:
            terminalreporter.write_line(f"vkreel: golden images updated: {self._updated}")
        if self._report:
            terminalreporter.write_line(f"vkreel: report: {self._report}")
