"""Compares captures and pictures, and shrinks frames."""

from __future__ import annotations

import base64
import json
import os
import tempfile
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, TypeAlias

from . import _command, _native
from ._command import Frames, flags, frame_range
from ._values import Path, Png, ResourceRef
from .errors import ReplayError, UsageError

if TYPE_CHECKING:
    from numpy.typing import NDArray

Picture: TypeAlias = "Path | NDArray[Any]"
"""An image file, or an array of shape `(height, width)` or `(height, width, channels)`."""
Gpu: TypeAlias = int | Path
ChannelTolerance: TypeAlias = float | Sequence[float]
"""One value, or one each for red, green, blue and alpha. Eight-bit values count from 0 to 1."""


def _channels(tolerance: ChannelTolerance | None) -> list[float] | None:
    if tolerance is None:
        return None
    return [float(value) for value in (tolerance if isinstance(tolerance, Sequence) else [tolerance] * 4)]


def _native_picture(picture: Picture) -> Path | tuple[bytes, int, int, bool]:
    if isinstance(picture, str | os.PathLike):
        return picture
    import numpy

    given = numpy.atleast_3d(picture)
    if numpy.ndim(picture) not in (2, 3) or given.shape[2] not in (1, 3, 4):
        raise UsageError(f"a picture cannot have the shape {numpy.shape(picture)}: it has 1, 3 or 4 channels")
    (height, width, count), has_floats = given.shape, given.dtype != numpy.uint8
    pixels = numpy.full((height, width, 4), 1 if has_floats else 255, numpy.float32 if has_floats else numpy.uint8)
    pixels[..., : max(count, 3)] = given
    return pixels.tobytes(), width, height, has_floats


def compare_images(
    before: Picture,
    after: Picture,
    *,
    channel_tolerance: ChannelTolerance | None = None,
    pixel_share: float | None = None,
    flip: float | None = None,
    image: bool = False,
) -> dict[str, Any]:
    """Compares two pictures of one size: exactly, unless a tolerance is given.

    The result has `is_within_tolerance`, `differing_pixels`, `share`, `max_difference`, `first_pixel`, `region` and
    `flip`. With `image`, its `difference` is a `Png` that shows where they differ.

    Args:
        channel_tolerance: A pixel differs if a channel is further off than this, such as `2 / 255`.
        pixel_share: The share of the pixels that may differ.
        flip: The highest mean FLIP error. If it is the only tolerance, pixels are not counted.
    """
    tolerance = {"channel": _channels(channel_tolerance), "pixel_share": pixel_share, "flip": flip}
    text, png = _native.compare_pictures(_native_picture(before), _native_picture(after), json.dumps(tolerance), image)
    result: dict[str, Any] = json.loads(text)
    result["max_difference"] = [float(value) for value in result["max_difference"]]
    return {**result, "difference": png and Png(png)}


def flip_errors(before: Picture, after: Picture) -> NDArray[Any]:
    """The FLIP error of each pixel of two sRGB pictures, from 0 to 1, as an array of shape `(height, width)`."""
    import numpy

    errors, width = _native.flip_errors(_native_picture(before), _native_picture(after))
    return numpy.frombuffer(errors, numpy.float32).reshape(-1, width).copy()


def diff(
    before: Path,
    after: Path | None = None,
    *,
    frames: Frames | None = None,
    other_frames: Frames | None = None,
    gpus: Sequence[Gpu] = (),
    channel_tolerance: ChannelTolerance | None = None,
    pixel_share: float | None = None,
    flip: float | None = None,
    replay: bool = True,
    limit: int | None = None,
    timeout: float | None = None,
) -> dict[str, Any]:
    """What differs between two captures, or between two `gpus` on one, as `vkreel diff --json` gives it.

    The `images` of its `first_output` are `Png`s. A replay that fails is named in its `limitations`.
    """
    channels = _channels(channel_tolerance)
    with tempfile.TemporaryDirectory() as folder:
        options = flags(
            frames,
            other_frames=None if other_frames is None else "{}-{}".format(*frame_range(other_frames)),
            channel_tolerance=channels and ",".join(map(str, channels)),
            pixel_share=pixel_share,
            flip=flip,
            no_replay=not replay,
            images=folder if replay else None,
            limit=limit,
        )
        options += [flag for gpu in gpus for flag in flags(gpu=gpu)]
        files = [before] if after is None else [before, after]
        result: dict[str, Any] = _command.run(["diff", "--json", *options, "--", *files], timeout=timeout).json(
            ReplayError
        )
    if (output := result["first_output"]) and output["images"]:
        output["images"] = {name: Png(base64.b64decode(png)) for name, png in output["images"].items()}
    return result


def reduce(
    capture: Path,
    output: Path,
    *,
    frame: int | None = None,
    pixel: tuple[int, int] | None = None,
    event_id: int | None = None,
    resource_id: ResourceRef | None = None,
    gpu: Gpu | None = None,
    timeout: float | None = None,
    options: Sequence[str] = (),
) -> dict[str, Any]:
    """Writes the work that a pixel or an event depends on to `output`, and gives the report of `vkreel reduce --json`.

    `options` are further flags of that command.
    """
    x, y = pixel or (None, None)
    chosen = flags(output=output, frame=frame, x=x, y=y, event_id=event_id, resource_id=resource_id, gpu=gpu)
    return dict(_command.run(["reduce", "--json", *chosen, *options, "--", capture], timeout=timeout).json(ReplayError))
