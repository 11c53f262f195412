"""Turns arguments into JSON, and the JSON of a result into Python's own types."""

from __future__ import annotations

import base64
import functools
import gc
import json
import os
from collections.abc import Iterable, Iterator, Mapping
from typing import Any, TypeAlias

from . import _native
from .errors import UsageError

Path: TypeAlias = str | os.PathLike[str]
ResourceRef: TypeAlias = int | str
"""An id, `ResourceId::123` or a unique debug name."""
Schema: TypeAlias = Any

_PNG_SIGNATURE = b"\x89PNG\r\n\x1a\n"
_SPECIAL_NUMBERS = ("NaN", "Infinity", "-Infinity")


class Png(bytes):
    """The bytes of a PNG file, which a notebook shows as a picture."""

    @property
    def size(self) -> tuple[int, int]:
        """The width and the height."""
        return int.from_bytes(self[16:20], "big"), int.from_bytes(self[20:24], "big")

    def save(self, path: Path) -> None:
        _native.Destination(path).write(self)

    def _repr_png_(self) -> bytes:
        return bytes(self)

    def __repr__(self) -> str:
        return "<vkreel.Png {}x{}>".format(*self.size)

    __str__ = __repr__


def _plain(value: object) -> object:
    if isinstance(value, os.PathLike):
        return os.fspath(value)
    if isinstance(value, bytes | bytearray | memoryview):
        return base64.b64encode(value).decode()
    if hasattr(value, "tolist"):
        return value.tolist()
    if isinstance(value, Mapping):
        return dict(value)
    if isinstance(value, Iterable):
        return list(value)
    raise TypeError(f"{value!r} is not a number, a text, a path or a collection of them")


_ENCODER = json.JSONEncoder(default=_plain, allow_nan=False)


def encode(arguments: object) -> str:
    """NumPy's numbers and arrays, paths, bytes and iterables are accepted beside what JSON has."""
    try:
        return _ENCODER.encode(arguments)
    except (TypeError, ValueError) as error:
        raise UsageError(f"bad argument: {error}") from None


def decode(query: str, text: str, blobs: list[bytes]) -> Any:
    result = _parse(text)
    if not blobs and '"NaN"' not in text and 'Infinity"' not in text:
        return result
    schema = _result_schema(query)
    return _Reviver(schema.get("$defs", {}), blobs).revive(result, [schema])


def _parse(text: str) -> Any:
    """JSON has no cycles, and the collector's passes over a growing result would take half the time of a large one."""
    was_collecting = gc.isenabled()
    gc.disable()
    try:
        return json.loads(text)
    finally:
        if was_collecting:
            gc.enable()


@functools.cache
def _result_schema(query: str) -> Schema:
    return json.loads(_native.result_schema(query))


class _Reviver:
    """Puts back what JSON cannot hold. It follows the schema, so that an object named "NaN" keeps its name."""

    def __init__(self, definitions: dict[str, Schema], blobs: list[bytes]) -> None:
        self._definitions = definitions
        self._blobs = blobs

    def revive(self, value: Any, schemas: list[Schema]) -> Any:
        if isinstance(value, str):
            return float(value) if value in _SPECIAL_NUMBERS and not self._is_text(schemas) else value
        if isinstance(value, list):
            items = [schema["items"] for schema in self._alternatives(schemas) if "items" in schema]
            return [self.revive(item, items) for item in value]
        if not isinstance(value, dict):
            return value
        if "$blob" in value:
            blob = self._blobs[value["$blob"]]
            return Png(blob) if blob.startswith(_PNG_SIGNATURE) else blob
        if value.keys() == {"dtype", "shape", "data"}:
            # The command line and the worker process start faster without NumPy.
            import numpy

            return numpy.frombuffer(self._blobs[value["data"]["$blob"]], value["dtype"]).reshape(value["shape"]).copy()
        objects = list(self._alternatives(schemas))
        return {
            key: self.revive(
                item, [it.get("properties", {}).get(key, it.get("additionalProperties")) for it in objects]
            )
            for key, item in value.items()
        }

    def _is_text(self, schemas: list[Schema]) -> bool:
        return any("string" in schema.get("type", "") for schema in self._alternatives(schemas))

    def _alternatives(self, schemas: list[Schema]) -> Iterator[Schema]:
        for schema in schemas:
            if isinstance(schema, dict):
                yield schema
                named = self._definitions.get(schema.get("$ref", "").rpartition("/")[2])
                yield from self._alternatives([named, *schema.get("anyOf", ()), *schema.get("oneOf", ())])
