"""Runs a folder of captures as a regression suite. Each capture under a `vkreel.ini` is one test case."""

from __future__ import annotations

from collections.abc import Generator
from pathlib import Path

import pytest

from ._cases import CaptureCase, CaptureFile
from ._results import Results
from ._settings import SUFFIXES, find_suite, is_used


def pytest_addoption(parser: pytest.Parser) -> None:
    add = parser.getgroup("vkreel", "regression suites of Vulkan captures").addoption
    add("--vkreel", action="store_true", help="Also run captures that have no vkreel.ini in or above their folder.")
    add("--vkreel-update", action="store_true", help="Replace the golden files that are missing or do not match.")
    add("--vkreel-report", metavar="FILE", help="Write a report as one HTML file.")
    add("--vkreel-gpu", metavar="N|NAME", help="The GPU: its number, part of its name, or a driver's manifest.")
    add("--vkreel-goldens", metavar="FOLDER", help="The golden images' folder, from each capture's own.")


def pytest_configure(config: pytest.Config) -> None:
    config.addinivalue_line("markers", "vkreel: replays a capture")
    is_used.cache_clear()
    # Only the process that the user started writes files, as workers may be on other machines.
    if not hasattr(config, "workerinput"):
        config.pluginmanager.register(Results(config), "vkreel-results")


def pytest_collect_file(file_path: Path, parent: pytest.Collector) -> CaptureFile | None:
    if file_path.suffix.lower() in SUFFIXES and (parent.config.getoption("vkreel") or find_suite(file_path)):
        return CaptureFile.from_parent(parent, path=file_path)
    return None


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(
    item: pytest.Item, call: pytest.CallInfo[None]
) -> Generator[None, pytest.TestReport, pytest.TestReport]:
    report = yield
    if isinstance(item, CaptureCase) and call.when == "call":
        # pytest-xdist carries a report's further attributes from worker to controller.
        vars(report)["vkreel"] = item.take_outcome()
    return report
