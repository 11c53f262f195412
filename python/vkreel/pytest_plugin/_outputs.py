"""Reads the buffers and storage images that frames write, and compares them with golden arrays."""

from __future__ import annotations

import io
import re
import tempfile
import warnings
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .._capture import Capture
from .._frame import Frame
from ..errors import CaptureWarning, Error, UsageError
from ._settings import ALL, Settings

_LONGEST_NAME = 100
_MOST_FRAMES_AT_ONCE = 16


def read_outputs(path: Path, gpu: str | None, settings: Settings) -> Iterator[tuple[str, NDArray[Any]]]:
    """Gives the name of each golden file with the array that it should hold, frame by frame."""
    first, last = settings.frames or (0, float("inf"))
    unseen = {*(settings.buffers or {}), *(settings.storage_images or ())} - {ALL}
    # The case has told of limitations already.
    with warnings.catch_warnings(), Capture(path, gpu=gpu) as capture:
        warnings.simplefilter("ignore", CaptureWarning)
        for frame in _frames(capture, [it for it in capture.frame_numbers if first <= it <= last]):
            yield from _read_frame(frame, settings, unseen)
    if unseen:
        raise UsageError(f"no frame writes a buffer or a storage image '{min(unseen)}'")


def _frames(capture: Capture, numbers: list[int]) -> Iterator[Frame]:
    """Each frame is replayed from its capture's start, so the later half of many comes from a trimmed copy."""
    if len(numbers) <= _MOST_FRAMES_AT_ONCE:
        yield from map(capture.frame, numbers)
        return
    early, late = numbers[: len(numbers) // 2], numbers[len(numbers) // 2 :]
    yield from _frames(capture, early)
    capture.close()
    with tempfile.TemporaryDirectory(prefix="vkreel-") as folder:
        try:
            rest = capture.trim((late[0], late[-1]), Path(folder, "rest.reel"))
        except Error:
            yield from map(capture.frame, late)
            return
        with rest:
            is_faithful = rest.info["limitations"] == capture.info["limitations"]
            yield from _frames(rest, late) if is_faithful else map(capture.frame, late)


def _read_frame(frame: Frame, settings: Settings, unseen: set[str]) -> Iterator[tuple[str, NDArray[Any]]]:
    passes = frame.list_passes()["passes"]
    # A resource may be destroyed before the frame ends, so it is read after the last pass that writes it.
    last_writes = {output: it["end_event"] for it in passes for output in it["outputs"]}
    of_shaders = {output for it in passes if it["kind"] != "transfer" for output in it["outputs"]}
    buffers = [(it, settings.buffers or {}) for it in frame.list_buffers()["buffers"]]
    images = [it for it in frame.list_textures()["textures"] if "STORAGE" in it["creation_flags"]]
    image_names = dict.fromkeys(settings.storage_images or (), "")
    resources: list[tuple[Any, dict[str, str]]] = [*buffers, *((it, image_names) for it in images)]
    written = [(it, wanted) for it, wanted in resources if it["resource_id"] in last_writes]
    stems = Counter(_stem(it["name"]).lower() for it, _ in written)
    for resource, wanted in sorted(written, key=lambda pair: last_writes[pair[0]["resource_id"]]):
        resource_id, stem = resource["resource_id"], _stem(resource["name"])
        names = [str(resource_id), resource["name"], *([ALL] if resource_id in of_shaders else [])]
        name = next((it for it in names if it in wanted), None)
        if name is None:
            continue
        unseen.difference_update(names)
        file = f"frame-{frame.number:06}.{stem}{f'.{resource_id}' if stems[stem.lower()] > 1 else ''}.npy"
        event = last_writes[resource_id]
        if "length" in resource:
            data, dtype = bytes(frame.get_buffer_data(resource_id, event_id=event)["data"]), np.dtype(wanted[name])
            yield file, np.frombuffer(data, dtype, len(data) // dtype.itemsize)
        else:
            layers = range(max(resource["depth"], resource["array_size"]))
            yield file, np.stack([frame.texture(resource_id, event, mip=0, layer=layer) for layer in layers])


def _stem(name: str) -> str:
    return re.sub(r"[^\w.-]+", "_", name, flags=re.ASCII)[:_LONGEST_NAME]


def encode(array: NDArray[Any]) -> bytes:
    file = io.BytesIO()
    np.save(file, array)
    return file.getvalue()


def compare(golden: Path, actual: NDArray[Any], settings: Settings) -> str | None:
    """What is wrong with an array. Tolerances apply to floats, and one NaN equals another."""
    if not golden.exists():
        return f"there is no golden array in {golden.parent}: make one with --vkreel-update"
    try:
        # Mapping it checks its header against its size before anything is allocated.
        expected = np.load(golden, mmap_mode="r", allow_pickle=False)
        shapes = [f"{it.dtype} of shape {it.shape}" for it in (expected, actual)]
    except (AttributeError, EOFError, OSError, ValueError) as error:
        return f"the golden array cannot be read: {error}"
    if shapes[0] != shapes[1]:
        return f"the golden array is {shapes[0]}, and the replay's is {shapes[1]}"
    wrong = actual != expected
    if actual.dtype.kind == "f":
        wide = [it.astype(np.float64) for it in (actual, expected)]
        wrong = ~np.isclose(wide[0], wide[1], settings.relative_tolerance, settings.absolute_tolerance, equal_nan=True)
    if not wrong.any():
        return None
    place = np.unravel_index(wrong.argmax(), wrong.shape)
    index = ", ".join(map(str, place))
    counts = f"{np.count_nonzero(wrong)} of {wrong.size} {'bytes' if actual.dtype == np.uint8 else 'values'} differ"
    return f"{counts}, first at [{index}]: {actual[place]} in place of {expected[place]}"
