"""GPA's streams, players and layers."""

import os
import platform
from pathlib import Path

import pytest
from PIL import Image

import vkreel
from vkreel.compat import gpa as GPA


@pytest.fixture
def stream(reel):
    return GPA.Stream(reel("rectangles --frames 10").parent)


def shots(folder="."):
    paths = sorted(Path(folder).glob("frame-*"))
    numbers = [int(path.stem.partition("-")[2]) for path in paths]
    for path in paths:
        path.unlink()
    return numbers


def test_a_stream_is_captured_only_under_the_capture_layer(program):
    GPA.init_gpa_metrics()
    assert GPA.capture_stream(program, target_args=["rectangles"]) is None
    GPA.capture_stream(program, [("screenshot", ["frame=2"])], ["rectangles"])
    assert (shots(), list(Path().rglob("*.reel"))) == ([1], [])
    layers = ["hud-layer", ("capture", ["directory=kept"]), ("screenshot", ["frames=3", "file-format=bmp"])]
    GPA.capture_stream(program, layers, ["rectangles"])
    assert GPA.Stream("kept").range_count == 3
    assert Image.open("frame-000002.bmp").convert("RGB").getpixel((50, 40)) == (255, 0, 0)
    part = GPA.capture_stream(program, [("capture", ["captured-frames=1", "fixed-frame-count=2"])], ["rectangles"])
    assert part.capture.frame_numbers == [1, 2]


def test_a_wrong_layer_or_folder_is_named(stream):
    with pytest.raises(GPA.Error, match="no layer 'hub-layer': the layers are capture"):
        GPA.Player(stream, ["hub-layer"])
    with pytest.raises(GPA.Error, match="no argument 'frmae'"):
        GPA.Player(stream, [("screenshot", ["frmae=1"])])
    with pytest.raises(GPA.Error, match="holds none"):
        GPA.Stream(".")


def test_a_player_plays_fractions_and_frames_under_its_layers(stream, capsys):
    layers = ["hud-layer", ("screenshot", [("frame", "7")])]
    player = GPA.Player(stream=stream, pre_layer=layers, post_layer=["logging"])
    player.play_stream(start=0.5, end=0.7)
    assert (shots(), capsys.readouterr().out.count("vkCmdDraw(")) == ([6], 4)
    player = GPA.Player(stream, ["screenshot"])
    player.play_stream(start=0.7)
    assert shots() == [7, 8, 9]
    player.play_stream_by_range(start=2, end=3)
    assert shots() == [2, 3]
    player.play_stream()
    assert shots() == list(range(10))
    for play, start, end in [(player.play_stream, 0.7, 0.5), (player.play_stream_by_range, 5, 2)]:
        with pytest.raises(ValueError, match=str(start)):
            play(start, end)


def test_a_scrubber_starts_from_the_nearest_keyframe(program):
    capture = vkreel.capture([program, "rectangles", "--frames", "8"], "keyed.reel", options=["--keyframe-every=3"])
    data = GPA.StreamData(stream := GPA.Stream(capture))
    scrubber = GPA.StreamScrubber(data, GPA.Player(stream, ["screenshot"]))
    scrubber.play_to_bookmark(data.bookmarks[7])
    assert shots() == [6, 7]
    scrubber.play_to_bookmark(data.bookmarks[1])
    assert (shots(), scrubber.position) == ([0, 1], data.bookmarks[1])


def test_the_header_describes_the_host(stream):
    data = GPA.StreamData(stream)
    header = data.header_info
    assert (header.num_frames, header.graphics_API, header.hostname) == (10, "Vulkan", platform.node())
    assert header.dram_memory == os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE")
    assert header.gpu_name and header.gpa_build_number is None
    assert sum(call["name"] == "vkCmdDraw" for call in data.api_log) == 20


def test_a_range_lists_the_events_of_its_frames(stream):
    player = GPA.RangePlayer(stream, stream.get_range(2, 4))
    draws = [call for call in player.range_cache if call._category & GPA.CallableTypeEnum.Draw]
    assert [(call.name, call.frame) for call in draws] == [("vkCmdDraw", frame) for frame in (2, 2, 3, 3, 4, 4)]
    player.play_range()
    with pytest.raises(GPA.InvalidRangeException, match="holds frames 0 to 9"):
        stream.get_range(5, 10)
    with pytest.raises(GPA.InvalidRangeException, match=f"0 to {len(player.range_cache) - 1}"):
        player.prepare_for_metrics_collection(0, len(player.range_cache))


def test_layers_may_name_frames_that_never_come(program):
    stream = GPA.capture_stream(program, [("screenshot", ["frame=100"]), "capture"], ["rectangles", "--frames", "62"])
    player = GPA.Player(stream=stream, pre_layer=["hud-layer", ("screenshot", [("frame", "200")])])
    player.play_stream_by_range(start=60)
    assert (stream.range_count, shots()) == (62, [])
