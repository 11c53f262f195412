"""An open capture stays the file that was opened, in this process, in its workers and in its forks."""

import multiprocessing
import os
import shutil
import subprocess
import sys
import threading
from pathlib import Path

import pytest

import vkreel

GREEN, WHITE = [0, 1, 0, 1], [1, 1, 1, 1]
CHANGED = "planted --plant constant"
RDC = Path(__file__).parents[2] / "crates/import/fixtures/secondaries.rdc"

pytestmark = pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")


def dot(frame):
    return frame.texture()[32, 5].tolist()


@pytest.mark.parametrize("mishap", ["capture", "move", "remove"])
def test_an_open_capture_outlasts_its_path(program, reel, mishap):
    shutil.copy(reel("planted"), "game.reel")
    with vkreel.open("game.reel") as capture:
        if mishap == "capture":
            assert dot(vkreel.capture([program, *CHANGED.split()], "game.reel").frame()) == WHITE
        elif mishap == "move":
            os.rename(shutil.copy(reel(CHANGED), "new.reel"), "game.reel")
        else:
            os.remove("game.reel")
        assert dot(capture.frame()) == GREEN
        capture.close()
        assert dot(capture.frame(1)) == dot(vkreel.open(capture).frame()) == GREEN
        assert dot(capture.trim(1, "cut.reel").frame()) == GREEN
        assert capture.replay(verify=True)["checks"]["passed"] > 0
        assert vkreel.diff(capture, reel("planted"))["identical"]
        assert vkreel.reduce(capture, "small.reel", pixel=(5, 32))["value"] == GREEN


def test_two_captures_that_had_one_path_differ(program):
    first, second = (vkreel.capture([program, *words.split()], "game.reel") for words in ("planted", CHANGED))
    assert vkreel.diff(first, second)["first_output"]["name"]


def test_a_copy_into_the_open_file_is_an_error_and_no_mixed_answer(reel):
    shutil.copy(reel("planted"), "game.reel")
    frame = vkreel.open("game.reel").frame()
    assert frame.draws
    shutil.copyfile(reel(CHANGED), "game.reel")
    with pytest.raises(vkreel.CaptureError, match="open it again"):
        dot(frame)


def test_an_import_outlasts_its_source_and_its_cache(monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", os.path.abspath("cache"))
    frame = vkreel.open(shutil.copy(RDC, "frame.rdc")).frame()
    with pytest.raises(vkreel.UsageError, match="would overwrite"):
        frame.export_metrics("frame.rdc")
    shutil.rmtree("cache")
    os.remove("frame.rdc")
    assert frame.texture().any()
    assert frame.get_capture_info()["filepath"] == os.path.abspath("frame.rdc")


def test_pictures_are_written_like_any_output(meshes):
    Path("link.png").symlink_to("private.png")
    Path("private.png").touch(0o600)
    meshes.image().save("link.png")
    assert Path("link.png").is_symlink() and Path("private.png").read_bytes() == meshes.image()
    assert Path("private.png").stat().st_mode & 0o777 == 0o600
    for save in (meshes.image().save, lambda path: meshes.save_texture("canvas", path, fmt="png")):
        with pytest.raises(vkreel.UsageError, match="would overwrite"):
            save(meshes.capture.path)


def test_an_anonymous_trim_has_no_program_or_host(reel):
    info = vkreel.open(reel("planted")).trim(1, "cut.reel", anonymous=True).info
    assert (info["program"], info["arguments"], info["host"]["hostname"]) == ("", [], None)


inherited = {}


def colour_at(x):
    return list(inherited["frame"].pick_pixel(x=x, y=10)["rgba"].values())


COLOURS = {10: [1, 0, 0, 1], 30: GREEN, 50: [0, 0, 1, 1]}


def test_a_pool_and_its_parent_each_get_their_own_answers(meshes):
    inherited["frame"] = meshes
    assert colour_at(10) == COLOURS[10]
    with multiprocessing.get_context("fork").Pool(3) as pool:
        asked = pool.map_async(colour_at, [*COLOURS] * 4, chunksize=1)
        assert [colour_at(x) for x in COLOURS] == [*COLOURS.values()]
        assert asked.get(170) == [*COLOURS.values()] * 4
    assert [colour_at(x) for x in COLOURS] == [*COLOURS.values()]


def test_a_fork_may_come_while_another_thread_asks(reel):
    capture = vkreel.open(reel("labelled-meshes"))
    inherited["frame"], is_done, answers = capture.frame(), threading.Event(), []

    def ask():
        while not is_done.is_set():
            answers.append(colour_at(30))

    asker = threading.Thread(target=ask)
    asker.start()
    try:
        with multiprocessing.get_context("fork").Pool(2, maxtasksperchild=1) as pool:
            assert pool.map_async(colour_at, [*COLOURS] * 2, chunksize=1).get(170) == [*COLOURS.values()] * 2
    finally:
        is_done.set()
        asker.join()
    assert answers and all(answer == GREEN for answer in answers)


FORKING_SCRIPT = """
import os, sys, vkreel
capture = vkreel.capture([sys.argv[1], "planted"])
frame = capture.frame()
before = frame.texture()
if os.fork() == 0:
    with capture:
        sys.exit(int((frame.texture() != before).any()))
assert os.wait()[1] == 0 and capture.path.exists() and (frame.texture() == before).all()
"""


def test_a_fork_that_ends_leaves_its_parents_worker_and_file(program):
    environment = os.environ | {"PYTHONPATH": str(Path(vkreel.__file__).parents[1])}
    subprocess.run([sys.executable, "-c", FORKING_SCRIPT, program], env=environment, check=True, timeout=170)
