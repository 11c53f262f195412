"""What `vkreel.ini` says about a capture."""

from __future__ import annotations

import configparser
import fnmatch
import functools
import os
from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from pathlib import Path
from typing import Any

from .._command import frame_range
from ..errors import UsageError

SUFFIXES = (".reel", ".rdc", ".gfxr")
_SUITE_FILE = "vkreel.ini"
ALL = "all"
"""In place of a name, it stands for all that shaders write."""
_ELEMENT_TYPES = [f"{kind}{bits}" for kind in ("uint", "int", "float") for bits in (8, 16, 32, 64)]
_ELEMENT_TYPES.remove("float8")


@dataclass(frozen=True)
class Settings:
    frames: tuple[int, int] | None = None
    goldens: str = "golden"
    images: bool = True
    buffers: dict[str, str] | None = None
    """By name or id: the type of the elements."""
    storage_images: list[str] | None = None
    absolute_tolerance: float = 0
    relative_tolerance: float = 0
    verify: bool = False
    validate: bool = False
    channel_tolerance: list[float] | None = None
    pixel_share: float | None = None
    flip: float | None = None
    max_seconds: float | None = None
    max_memory_mb: float | None = None
    max_device_memory_mb: float | None = None
    timeout: float | None = 300


def _number(text: str) -> float:
    value = Fraction(text.removesuffix("%").replace(" ", "")) / (100 if text.endswith("%") else 1)
    if value < 0:
        raise ValueError(text)
    return float(value)


def _channels(text: str) -> list[float]:
    values = [_number(value.strip()) for value in text.split(",")]
    red, green, blue, alpha = values * 4 if len(values) == 1 else values
    return [red, green, blue, alpha]


def _names(text: str) -> list[str]:
    switch = configparser.ConfigParser.BOOLEAN_STATES.get(text.lower()) if not text.isdecimal() else None
    return [name.strip() for name in text.split(",")] if switch is None else [ALL] * switch


def _typed_names(text: str) -> dict[str, str]:
    parts = ((entry, *entry.rpartition(" as ")) for entry in _names(text))
    typed = {(name.strip() or entry): (dtype.strip() if name else "uint8") for entry, name, _, dtype in parts}
    if not set(typed.values()) <= set(_ELEMENT_TYPES):
        raise ValueError(text)
    return typed


_NUMBER = (_number, "a number such as 2, 0.01, 1% or 2/255")
_SWITCH = (lambda text: configparser.ConfigParser.BOOLEAN_STATES[text.lower()], "yes or no")
_KEYS: dict[str, tuple[Callable[[str], Any], str]] = {
    "frames": (frame_range, "a frame, or the first and the last as in 5-9"),
    "goldens": (str, "a folder"),
    **dict.fromkeys(["images", "verify", "validate"], _SWITCH),
    "buffers": (_typed_names, f"names such as 'counts, logits as float32', with the types {', '.join(_ELEMENT_TYPES)}"),
    "storage_images": (_names, "names with commas between them"),
    **dict.fromkeys(["absolute_tolerance", "relative_tolerance"], _NUMBER),
    "channel_tolerance": (_channels, "one number such as 2/255, or four with commas between them"),
    **dict.fromkeys(
        ["pixel_share", "flip", "max_seconds", "max_memory_mb", "max_device_memory_mb", "timeout"], _NUMBER
    ),
}


def find_suite(capture: Path) -> Path | None:
    """The nearest `vkreel.ini` in or above the capture's folder."""
    return next((folder / _SUITE_FILE for folder in capture.parents if (folder / _SUITE_FILE).is_file()), None)


def read_settings(capture: Path) -> Settings:
    """Each section is a pattern for the capture's path from the file's folder. Later ones override earlier ones."""
    suite = find_suite(capture)
    if suite is None:
        return Settings()
    parser = configparser.ConfigParser(interpolation=None, inline_comment_prefixes=("#", ";"), default_section="")
    try:
        parser.read_string(suite.read_text(encoding="utf-8-sig"), str(suite))
    except (OSError, UnicodeError, configparser.Error) as error:
        raise UsageError(f"cannot read {suite} as UTF-8 text with sections such as [*]: {error}") from None
    path, values = capture.relative_to(suite.parent).as_posix(), {}
    for pattern in parser.sections():
        if not _matches(pattern, path) and not is_used(suite, pattern):
            raise UsageError(f"{suite}: the section [{pattern}] matches no capture of this suite")
        if _matches(pattern, path):
            values.update({key.replace("-", "_"): text for key, text in parser[pattern].items()})
    # An empty value takes back what an earlier section has set.
    return Settings(**{key: _parse(suite, key, text) for key, text in values.items() if text})


def _matches(pattern: str, path: str) -> bool:
    return pattern in ("DEFAULT", path) or fnmatch.fnmatchcase(path.lower(), pattern.strip().lower())


@functools.cache
def is_used(suite: Path, pattern: str) -> bool:
    """Whether a section applies to any capture, be that chosen for this run or not."""
    paths = (Path(folder, name) for folder, _, names in os.walk(suite.parent, followlinks=True) for name in names)
    return any(
        path.suffix.lower() in SUFFIXES
        and _matches(pattern, path.relative_to(suite.parent).as_posix())
        and find_suite(path) == suite
        for path in paths
    )


def _parse(suite: Path, key: str, text: str) -> Any:
    if key not in _KEYS:
        raise UsageError(f"{suite}: there is no setting '{key}': the settings are {', '.join(_KEYS)}")
    parse, expected = _KEYS[key]
    try:
        return parse(text)
    except (ArithmeticError, KeyError, ValueError, UsageError):
        raise UsageError(f"{suite}: {key} cannot be '{text}': give {expected}") from None
