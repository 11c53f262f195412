"""The package's own interface."""

import concurrent.futures
import gc
import io
import math
import os
import signal
import threading
import time
from pathlib import Path

import numpy
import pytest
from PIL import Image

import vkreel

BLACK, RED, GREEN, BLUE = [0, 0, 0, 1], [1, 0, 0, 1], [0, 1, 0, 1], [0, 0, 1, 1]


def children():
    return [int(pid) for task in Path("/proc/self/task").glob("*/children") for pid in task.read_text().split()]


def test_state_needs_no_driver(meshes, use_driver):
    use_driver("none.json")
    assert [draw.num_indices for draw in meshes.draws] == [4, 4, 4]
    states = [meshes.get_pipeline_state(draw.event_id) for draw in meshes.draws]
    assert [state["rasterizer"]["cull_mode"] for state in states] == ["NONE", "BACK", "NONE"]
    assert states[0]["output_targets"][0]["size"] == [64, 64]
    with pytest.raises(vkreel.ReplayError, match="driver"):
        meshes.texture()


def test_a_buffer_is_a_tensor_or_a_table_of_arrays(meshes):
    stored = numpy.array([0, 0, 1, 2, 3, 4], "<u2")
    halves = meshes.get_buffer_data("indices", dtype="float16", shape=[-1, 3])["values"]
    assert (halves.dtype, halves.shape, halves.tobytes()) == (numpy.float16, (2, 3), stored.tobytes())
    first, rest = meshes.get_buffer_data("indices", layout="uint16_t first, rest[2];")["columns"]
    assert (first["values"].tolist(), rest["values"].tolist()) == ([0, 2], [[0, 1], [3, 4]])
    with pytest.raises(vkreel.UsageError, match="line 1"):
        meshes.get_buffer_data("indices", layout="vec5 a;")


def test_contents_are_arrays_bytes_and_pictures(meshes):
    middle = meshes.draws[1].event_id
    pixels = meshes.texture("canvas", numpy.int64(middle))
    assert (pixels.shape, pixels.dtype) == ((64, 64, 4), numpy.float32)
    assert pixels[10, [10, 30, 50]].tolist() == [RED, GREEN, BLACK]
    assert meshes.get_buffer_data("indices")["data"] == numpy.array([0, 0, 1, 2, 3, 4], "<u2").tobytes()
    assert meshes.get_mesh(middle)["positions"].tolist() == [[0, 0, 0], [0, 8, 0], [8, 0, 0], [8, 8, 0]]
    shown = Image.open(io.BytesIO(meshes.image()._repr_png_())).convert("RGB")
    assert (shown.size, shown.getpixel((50, 10))) == (meshes.image().size, (0, 0, 255))
    meshes.save_texture("canvas", Path("out/canvas.bmp"))
    assert Image.open("out/canvas.bmp").convert("RGB").tobytes() == shown.tobytes()


def test_special_numbers_are_floats_and_integers_stay_integers(reel):
    with vkreel.open(reel("texel-formats")) as capture:
        frame = capture.frame()
        red, green, blue, alpha = frame.pick_pixel(0, 0, resource_id="R16G16B16A16_SFLOAT")["rgba"].values()
        assert (red, math.isnan(green), blue, alpha) == (-2, True, math.inf, 20)
        assert frame.texture("R32_UINT")[0, 0, 0].item() == 0xFFFF_FFFE


@pytest.mark.parametrize(
    ("query", "arguments", "error", "message"),
    [
        ("get_pipeline_state", {"event_id": 9999}, vkreel.EventError, "no event 9999: its events are 1 to"),
        ("get_pipeline_state", {"event_id": -1}, vkreel.EventError, "-1.* 1 to"),
        ("get_buffer_data", {"resource_id": "indexes"}, vkreel.ResourceError, r"'indexes'.*\(indices\)"),
        ("get_shader_reflection", {"stage": "vortex"}, vkreel.UsageError, "'vortex': use one of vertex"),
        ("pick_pixel", {"x": 64, "y": 0}, vkreel.UsageError, "x cannot be 64: the valid range is 0 to 63"),
        ("pick_pixel", {"x": -1, "y": 0}, vkreel.UsageError, "x cannot be -1: the valid range is 0 to 63"),
        ("pick_pixel", {"x": object(), "y": 0}, vkreel.UsageError, "not a number"),
        ("save_render_target", {"path": "/dev/null/a.png"}, vkreel.FileError, "/dev/null/a.png"),
        ("pick_pixels", {}, vkreel.UsageError, "pick_pixel,"),
    ],
)
def test_a_wrong_request_names_what_is_valid(meshes, query, arguments, error, message):
    with pytest.raises(error, match=message):
        meshes.query(query, **arguments)


def test_a_wrong_file_or_frame_is_named(meshes):
    Path("text.reel").write_text("not a capture at all, but long enough to hold a header" * 9)
    for name in ("missing.reel", "text.reel"):
        with pytest.raises(vkreel.Error, match=name):
            vkreel.open(name)
    for number in (3, -1):
        with pytest.raises(vkreel.FrameError, match=f"no frame {number}: it holds frames 0 to 2"):
            meshes.capture.frame(number)


def test_a_driver_crash_is_an_exception_and_the_frame_stays_usable(meshes, quirks):
    quirks("crash=vkCmdDrawIndexed:1")
    with pytest.raises(vkreel.CrashError, match="replaying"):
        meshes.texture()
    quirks("")
    assert meshes.texture()[10, 50].tolist() == BLUE


@pytest.fixture
def ctrl_c():
    """A shell's background jobs ignore SIGINT, and Python then leaves it ignored."""
    inherited = signal.signal(signal.SIGINT, signal.default_int_handler)
    yield
    signal.signal(signal.SIGINT, inherited)


def test_ctrl_c_ends_a_query_that_hangs(meshes, ctrl_c):
    others = children()
    meshes.texture()
    [worker] = set(children()) - set(others)
    os.kill(worker, signal.SIGSTOP)
    # The timer can fire only if the query has released the GIL.
    threading.Timer(0.1, os.kill, (os.getpid(), signal.SIGINT)).start()
    with pytest.raises(KeyboardInterrupt):
        meshes.texture()
    assert worker not in children()
    assert meshes.texture()[10, 10].tolist() == RED


def test_a_query_leaves_the_collector_as_it_was(meshes):
    meshes.list_actions()
    assert gc.isenabled()
    gc.disable()
    try:
        meshes.list_actions()
        assert not gc.isenabled()
    finally:
        gc.enable()


def test_threads_take_turns_at_the_replay(meshes):
    with concurrent.futures.ThreadPoolExecutor(3) as pool:
        sums = pool.map(lambda draw: meshes.texture(event_id=draw.event_id)[..., :3].sum(), meshes.draws * 2)
        assert list(sums) == [256, 512, 768] * 2


def test_a_capture_is_made_replayed_and_trimmed(program):
    capture = vkreel.capture([program, "rectangles", "--frames", "5"], frames=(1, 3), checksums=True)
    assert (capture.frame_numbers, capture.info["first_frame"], capture.check()["intact"]) == ([1, 2, 3], 1, True)
    assert [call["args"]["vertexCount"] for call in capture.calls(2, "CmdDraw")] == [6, 6]
    checks = capture.trim(2, "one.reel").replay(verify=True, screenshots="shots")["checks"]
    assert checks["passed"] > 0 == checks["failed"]
    assert os.listdir("shots") == ["frame-000002.png"]
    path = capture.path
    del capture
    assert not path.exists()


def test_a_program_that_fails_or_hangs_is_reported(program):
    assert vkreel.capture([program, "load", "--fault", "abort"]).exit_status == 128 + signal.SIGABRT
    with pytest.raises(vkreel.Error, match="no-such-program"):
        vkreel.capture(["no-such-program"])
    started = time.monotonic()
    with pytest.raises(vkreel.TimeLimitError):
        vkreel.capture([program, "paced"], timeout=0.3)
    assert time.monotonic() - started < 50, "the program ran to its end"


def test_each_answer_of_an_inexact_replay_has_its_limitations(program, quirks):
    quirks("")
    vkreel.capture([program, "gpu-dependent", "--uses", "subgroups"], "test.reel")
    quirks("wide-subgroups")
    frame = vkreel.open("test.reel").frame()
    with pytest.warns(vkreel.CaptureWarning, match="subgroup size"):
        [limitation] = frame.pick_pixel(0, 0)["limitations"]
    assert frame.get_buffer_data("count")["limitations"] == [limitation]
    assert "limitations" not in frame.list_actions()


def test_wide_vertex_outputs_stay_exact(reel):
    frame = vkreel.open(reel("wide-vertices")).frame()
    assert frame.get_post_vs_data(frame.draws[0].event_id)["vertices"][0][4:6] == [0.1, 2**63 + 1]


def test_a_cut_off_capture_warns_and_answers(reel):
    whole = reel("labelled-meshes").read_bytes()
    Path("cut.reel").write_bytes(whole[:-20])
    with pytest.warns(vkreel.CaptureWarning, match="cut.reel"):
        assert len(vkreel.open("cut.reel").frame().draws) == 3
