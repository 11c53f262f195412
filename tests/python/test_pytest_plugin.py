"""Runs regression suites as a user does, with pytest in a process of its own."""

import contextlib
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest
from PIL import Image

import vkreel

ENVIRONMENT = {"PYTHONPATH": str(Path(vkreel.__file__).parents[1]), "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}
# execnet's own server for pytest-xdist, on a port that the system picks.
SOCKET_SERVER = """
import execnet
from execnet.script import socketserver
socketserver.execmodel = execnet.gateway_base.get_execmodel("thread")
listener = socketserver.bind_and_listen(("127.0.0.1", 0), socketserver.execmodel)
print(listener.getsockname()[1], flush=True)
socketserver.startserver(listener)
"""


@pytest.fixture
def suite(reel):
    Path("suite").mkdir()
    Path("suite/vkreel.ini").touch()
    Path("pytest.ini").touch()

    def add(name, program="planted"):
        shutil.copy(reel(program), f"suite/{name}.reel")

    return add


def run(*options):
    """Gives each case's failure, or `None` where it passed."""
    command = [sys.executable, "-m", "pytest", "-p", "vkreel.pytest_plugin", "--junitxml=junit.xml", *options]
    finished = subprocess.run(command, env=os.environ | ENVIRONMENT, capture_output=True, text=True, timeout=170)
    assert finished.returncode in (0, 1), finished.stdout + finished.stderr
    cases = ElementTree.parse("junit.xml").iter("testcase")
    return {case.get("classname").split(".")[1]: case.findtext("failure") for case in cases}


def test_goldens_are_made_on_request_and_a_change_fails_with_its_pictures(suite):
    suite("same")
    suite("<b>changed")
    assert "--vkreel-update" in run()["same"]
    assert run("--vkreel-update") == {"same": None, "<b>changed": None}
    assert Image.open("suite/golden/same/frame-000002.png").getpixel((5, 32)) == (0, 255, 0)

    suite("<b>changed", "planted --plant constant --from 2")
    results = run("--vkreel-report=report.html")
    assert results["same"] is None
    assert results["<b>changed"].startswith("frame-000002.png: 1 pixels differ (0.024%), first at (5, 32)")
    page = Path("report.html").read_text()
    assert "&lt;b&gt;changed" in page and "<b>" not in page
    assert re.findall(r'src="(.{22})', page) == ["data:image/png;base64,"] * 3


def test_settings_give_tolerances_and_budgets(suite):
    for name in ("tolerant", "slow", "large", "typo", "hung"):
        suite(name)
    run("--vkreel-update", "-k", "tolerant")
    suite("tolerant", "planted --plant constant")
    Path("suite/cut.reel").write_bytes(Path("suite/slow.reel").read_bytes()[:-100])
    settings = """[*]
        images = No
        [Tolerant.reel]
        images = yes
        pixel-share = 0.1%  # four pixels
        max_seconds = 170
        [slow.reel]
        max_seconds = 0
        [large.reel]
        max_memory_mb = 1
        max_device_memory_mb = 1/1000
        [typo.reel]
        flips = 1
        [hung.reel]
        timeout = 0
    """
    Path("suite/vkreel.ini").write_text("\r\n".join(map(str.strip, settings.splitlines())), encoding="utf-8-sig")
    results = run()
    assert results["tolerant"] is None
    assert "over the budget of 0" in results["slow"] and results["large"].count("over the budget") == 2
    assert "no setting 'flips'" in results["typo"] and "was stopped" in results["hung"] and results["cut"]


def test_two_workers_over_sockets_share_a_suite_and_a_crash_fails_one_case(suite, quirks):
    for name in "abc":
        suite(name)
    suite("crash", "compute")
    quirks("crash=vkCmdDispatch:1")
    with contextlib.ExitStack() as servers:
        workers = []
        for _ in range(2):
            command = [sys.executable, "-c", SOCKET_SERVER]
            server = subprocess.Popen(command, env=os.environ | ENVIRONMENT, stdout=subprocess.PIPE, text=True)
            servers.enter_context(server)
            servers.callback(server.kill)
            workers.append(f"--tx=socket=127.0.0.1:{int(server.stdout.readline())}//chdir={Path.cwd()}")
        results = run("-p", "xdist.plugin", "--dist=load", *workers, "--vkreel-update", "--vkreel-report=report.html")
    assert "crashed" in results.pop("crash")
    assert results == dict.fromkeys("abc")
    assert len(list(Path("suite/golden").glob("*/*.png"))) == 9
    assert "1 failed, 3 updated" in Path("report.html").read_text()


def test_a_cut_off_capture_fails_and_keeps_its_goldens_even_with_a_limitation(suite, program, quirks):
    quirks("")
    vkreel.capture([program, "multisampled-depth", "--frames", "42"], "suite/cut.reel", frames=(2, 41))
    quirks("few-formats")
    assert run("--vkreel-update") == {"cut": None}
    goldens = sorted(Path("suite/golden/cut").iterdir())
    whole = Path("suite/cut.reel").read_bytes()
    Path("suite/cut.reel").write_bytes(whole[: len(whole) * 3 // 4])
    with pytest.warns(vkreel.CaptureWarning):
        report = vkreel.open("suite/cut.reel").replay()
    assert report["limitations"] and 0 < report["frames"] < len(goldens)
    for options in ([], ["--vkreel-update"]):
        assert "cut off" in run(*options)["cut"]
    assert sorted(Path("suite/golden/cut").iterdir()) == goldens


def test_a_section_that_matches_no_capture_is_an_error(suite):
    suite("forest")
    suite("desert")
    Path("suite/vkreel.ini").write_text("[*]\nimages = no\n[desert*]\nverify = yes\n")
    assert run("suite/forest.reel") == {"forest": None}
    Path("suite/vkreel.ini").write_text("[*]\nimages = no\n[forrest.reel]\nverify = yes\n")
    assert "[forrest.reel] matches no capture" in run()["forest"]


def test_buffers_get_goldens_where_nothing_is_drawn_and_floats_have_tolerances(suite):
    suite("kernel", "compute")
    assert "there is no golden array" in run()["kernel"]
    assert run("--vkreel-update") == {"kernel": None}
    golden = Path("suite/golden/kernel/frame-000002.output.npy")
    assert sorted(os.listdir(golden.parent)) == [f"frame-00000{number}.output.npy" for number in range(3)]
    right = np.load(golden)
    wrong = right.copy()
    wrong[9] ^= 1
    np.save(golden, wrong)
    assert run()["kernel"].startswith(f"{golden.name}: 1 of {right.size} bytes differ, first at [9]: {right[9]} in")

    Path("suite/vkreel.ini").write_text("[*]\nframes = 2\nbuffers = output as float32\nrelative_tolerance = 1%")
    assert "the golden array is uint8" in run()["kernel"]
    with np.errstate(all="ignore"):
        floats = right.view(np.float32)
        np.save(golden, np.where(np.abs(floats) > 1e-30, floats * np.float32(0.995), floats))
        assert run() == {"kernel": None}
        np.save(golden, floats * np.float32(0.9))
    assert "values differ" in run()["kernel"]
    Path("suite/vkreel.ini").write_text("[*]\nbuffers = outptu")
    assert "no frame writes a buffer or a storage image 'outptu'" in run()["kernel"]


def test_the_goldens_of_a_long_capture_are_each_frames_own(suite):
    suite("long", "compute --frames 40")
    assert run("--vkreel-update") == {"long": None}
    assert len(os.listdir("suite/golden/long")) == 40
    with vkreel.open("suite/long.reel") as capture:
        for number in (9, 10, 20, 39):
            golden = np.load(f"suite/golden/long/frame-{number:06}.output.npy")
            assert golden.tobytes() == bytes(capture.frame(number).get_buffer_data("output")["data"])


def test_storage_images_get_goldens_on_request(suite):
    suite("stores", "diagnosed-faults --faults false")
    Path("suite/vkreel.ini").write_text("[*]\nframes = 1\nstorage_images = all\nabsolute_tolerance = 0.1")
    assert run("--vkreel-update") == {"stores": None}
    golden = Path("suite/golden/stores/frame-000001.stored.npy")
    right = np.load(golden)
    assert (right.dtype, right.shape) == (np.float32, (1, 64, 64, 4))
    np.save(golden, right + 0.05)
    assert run() == {"stores": None}
    right[0, 3, 5, 1] += 1
    np.save(golden, right)
    assert "1 of 16384 values differ, first at [0, 3, 5, 1]" in run()["stores"]
