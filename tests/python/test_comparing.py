"""Pictures, diffs and reductions from Python. The doc comment of the `planted` program gives the expected values."""

import flip_evaluator
import numpy
import pytest
from PIL import Image

import vkreel


def pictures(seed):
    """Smooth colours with edges and points, and the same with noise, a shifted patch and a changed hue."""
    random = numpy.random.default_rng(seed)
    before = random.random((6, 9, 3)).repeat(8, 0).repeat(7, 1) * numpy.linspace(0, 1, 63)[:, None]
    before[random.random(before.shape[:2]) < 0.02] = 1
    after = before + random.normal(0, 0.02, before.shape)
    after[10:30, 10:30] = before[12:32, 11:31]
    after[35:, 40:] = after[35:, 40:, ::-1]
    return before.astype(numpy.float32), after.clip(0, 1).astype(numpy.float32)


@pytest.mark.parametrize("seed", range(3))
def test_flip_agrees_with_its_authors_evaluator(seed):
    before, after = pictures(seed)
    errors, mean, _ = flip_evaluator.evaluate(before, after, "LDR", applyMagma=False)
    assert mean > 0.05
    assert vkreel.flip_errors(before, after) == pytest.approx(errors[..., 0], abs=1e-3)
    assert vkreel.compare_images(before, after, flip=1)["flip"] == pytest.approx(mean, abs=1e-5)


def test_each_tolerance_holds_up_to_its_value():
    before = numpy.full((10, 10, 3), 100, numpy.uint8)
    after = before.copy()
    after[3, 4, 1], after[7, 2, 2] = 102, 95
    Image.fromarray(after).save("after.png")
    exact = vkreel.compare_images(before, "after.png", image=True)
    assert (exact["differing_pixels"], exact["first_pixel"], exact["region"]) == (2, [4, 3], [2, 3, 3, 5])
    assert exact["max_difference"] == pytest.approx([0, 2 / 255, 5 / 255, 0])
    assert exact["difference"].size == (10, 10)

    def passes(**tolerance):
        return vkreel.compare_images(before, after, **tolerance)["is_within_tolerance"]

    assert not passes() and not passes(channel_tolerance=4 / 255) and not passes(pixel_share=0.01)
    assert passes(channel_tolerance=5 / 255) and passes(channel_tolerance=[0, 2 / 255, 5 / 255, 0])
    assert passes(pixel_share=0.02) and passes(channel_tolerance=2 / 255, pixel_share=0.01)
    assert passes(flip=0.05) and not passes(flip=0.05, pixel_share=0) and not passes(flip=0)


def test_nan_equals_only_nan_and_bad_pictures_are_refused():
    nan, zero = numpy.full((2, 2), numpy.nan), numpy.zeros((2, 2))
    assert vkreel.compare_images(nan, -nan)["is_within_tolerance"]
    assert not vkreel.compare_images(nan, zero, channel_tolerance=1e9)["is_within_tolerance"]
    with pytest.raises(vkreel.UsageError, match="2 x 2 and 3 x 2"):
        vkreel.flip_errors(zero, numpy.zeros((2, 3)))
    with pytest.raises(vkreel.UsageError, match="shape"):
        vkreel.compare_images(numpy.zeros((2, 2, 2)), zero)
    with pytest.raises(vkreel.FileError, match="missing"):
        vkreel.compare_images("missing.png", zero)


def test_a_diff_and_a_reduction(reel):
    result = vkreel.diff(reel("planted"), reel("planted --plant constant"), frames=1)
    assert result["first_difference"]["field"] == "push_constants.color"
    assert result["first_output"]["images"]["after"].size == (64, 64)
    assert vkreel.diff(reel("planted"), frames=1, other_frames=2, replay=False)["identical"]
    reduced = vkreel.reduce(reel("planted --plant constant"), "small.reel", pixel=(5, 32))
    with vkreel.open("small.reel") as small:
        assert (reduced["draws"], list(small.frame().texture()[32, 5])) == (1, [1, 1, 1, 1])
