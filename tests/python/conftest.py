"""Captures of the test programs, whose doc comments in crates/scenes/src/programs give the expected values."""

import functools
import json
import os
from pathlib import Path

import pytest

import vkreel

BUILD = Path(os.environ.get("CARGO_TARGET_DIR", Path(__file__).parents[2] / "target")).absolute() / "debug"


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    return fail_if_skipped((yield))


@pytest.hookimpl(wrapper=True)
def pytest_make_collect_report():
    return fail_if_skipped((yield))


def fail_if_skipped(report):
    """These tests run on every driver, so where skips are checked, none is expected."""
    if report.skipped and "VKREEL_EXPECTED_SKIPS" in os.environ:
        report.outcome, report.longrepr = "failed", f"an unexpected skip: {report.longrepr}"
        vars(report).pop("wasxfail", None)
    return report


@pytest.fixture(autouse=True)
def sandbox(tmp_path, monkeypatch):
    """Each test has its own folder and no display. Its targets are neither listed nor found outside it."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("XDG_RUNTIME_DIR", str(tmp_path))
    monkeypatch.setenv("VKREEL_CONTROL_PORTS", "0")
    monkeypatch.delenv("DISPLAY", raising=False)
    monkeypatch.delenv("WAYLAND_DISPLAY", raising=False)


@pytest.fixture(scope="session")
def program():
    """The executable that holds the test programs."""
    return BUILD / "vkreel-test-program"


@pytest.fixture(scope="session")
def reel(program, tmp_path_factory):
    """Gives the path of a capture of a test program, such as "rectangles --frames 5". Each is made once."""

    @functools.cache
    def make(arguments):
        path = tmp_path_factory.mktemp("capture") / "test.reel"
        assert vkreel.capture([program, *arguments.split()], path, checksums=True).exit_status == 0
        return path

    return make


@pytest.fixture
def meshes(reel):
    """The last frame of `labelled-meshes`: squares of 16 pixels, red at (4, 4), green at (24, 4), blue at (44, 4)."""
    with vkreel.open(reel("labelled-meshes")) as capture:
        yield capture.frame()


@pytest.fixture
def use_driver(monkeypatch):
    def use(manifest):
        monkeypatch.setenv("VK_ICD_FILENAMES", str(manifest))
        monkeypatch.setenv("VK_DRIVER_FILES", str(manifest))

    return use


@pytest.fixture
def quirks(tmp_path, monkeypatch, use_driver):
    """Runs later processes on lavapipe with these quirks of the test layer."""

    def use(names):
        driver = {"library_path": str(BUILD / "deps/libvkreel_test_layer.so"), "api_version": "1.3.0"}
        (tmp_path / "test-layer.json").write_text(json.dumps({"file_format_version": "1.0.0", "ICD": driver}))
        use_driver(tmp_path / "test-layer.json")
        monkeypatch.setenv("VKREEL_TEST_QUIRKS", names)

    return use
