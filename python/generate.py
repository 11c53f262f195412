#!/usr/bin/env python3
"""Writes the typed methods of a frame, the types of their results and docs/queries.md from the catalogue of queries.

Usage: python/generate.py COMMAND...

COMMAND runs vkreel, as `cargo run -q --` or `target/debug/vkreel` does.
"""

from __future__ import annotations

import json
import keyword
import re
import subprocess
import sys
import textwrap
from pathlib import Path
from typing import Any, TypeAlias

Schema: TypeAlias = Any

PACKAGE = Path(__file__).parent / "vkreel"
HEADER = """\
# Generated from the catalogue of queries by `python/generate.py cargo run -q --`. Do not edit.
# ruff: noqa
# fmt: off
"""
SCALARS = {"integer": "int", "number": "float", "boolean": "bool", "string": "str", "null": "None"}
RESULT_TYPES = {"Real": "float", "Blob": "bytes", "Array": "NDArray[Any]", "ResourceRef": "int | str"}
ARGUMENT_TYPES = {"Real": "float", "Blob": "bytes", "ResourceRef": "ResourceRef"}
RESULT_IMPORTS = '''\
"""The types of the results of queries. At run time each result is a plain `dict`."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, Literal, TypedDict

if TYPE_CHECKING:
    from numpy.typing import NDArray
    from typing_extensions import NotRequired
'''
QUERY_IMPORTS = '''\
"""A method for each query."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any, Literal

if TYPE_CHECKING:
    from . import results
    from ._values import Path, ResourceRef


class Queries:
    def _call(self, name: str, arguments: dict[str, Any]) -> Any:
        raise NotImplementedError
'''


def paragraphs(schema: Schema) -> list[str]:
    return [" ".join(text.split()) for text in schema.get("description", "").split("\n\n") if text]


def docstring(blocks: list[str], indent: str) -> str:
    text = "\n\n".join(blocks).replace("\\", "\\\\").replace('"""', '\\"\\"\\"')
    return textwrap.indent(f'"""{text}\n"""' if "\n" in text or text.endswith('"') else f'"""{text}"""', indent)


def union(types: list[str]) -> str:
    """Joins the literals into one, and puts `None` last."""
    words = [match[1] for name in types if (match := re.fullmatch(r"Literal\[([^]]*)\]", name))]
    others = [name for name in types if not re.fullmatch(r"Literal\[[^]]*\]", name)]
    merged = ([f"Literal[{', '.join(words)}]"] if words else []) + sorted(others, key=lambda name: name == "None")
    return "Any" if "Any" in merged else " | ".join(dict.fromkeys(merged))


class Types:
    """Names the Python type of a schema. Results get a class for each object; arguments take any mapping."""

    def __init__(self, root: Schema, classes: dict[str, str] | None = None) -> None:
        self.definitions: dict[str, Schema] = root.get("$defs", {})
        self.classes = classes
        self.names = dict(ARGUMENT_TYPES if classes is None else RESULT_TYPES)

    def of(self, schema: Schema) -> str:
        if not isinstance(schema, dict):
            return "Any"
        if "$ref" in schema:
            name = schema["$ref"].rpartition("/")[2]
            return self.names.get(name) or self.named(name, self.definitions[name])
        if "const" in schema or "enum" in schema:
            values = schema.get("enum", [schema.get("const")])
            return union(["None" if value is None else f"Literal[{value!r}]" for value in values])
        if "properties" not in schema and (alternatives := schema.get("anyOf", schema.get("oneOf"))):
            return union([self.of(alternative) for alternative in alternatives])
        kinds = schema.get("type", "any")
        return union([self.of_kind(kind, schema) for kind in ([kinds] if isinstance(kinds, str) else kinds)])

    def of_kind(self, kind: str, schema: Schema) -> str:
        sequence, mapping = ("Iterable", "Mapping") if self.classes is None else ("list", "dict")
        if kind == "array":
            return f"{sequence}[{self.of(schema.get('items'))}]"
        if kind == "object":
            return f"{mapping}[str, {self.of(schema.get('additionalProperties'))}]"
        return SCALARS.get(kind, "Any")

    def named(self, name: str, schema: Schema) -> str:
        if self.classes is None or "properties" not in schema or "oneOf" in schema or "anyOf" in schema:
            self.names[name] = "Any"  # What a type that holds itself is called meanwhile.
            self.names[name] = self.of(schema)
            return self.names[name]
        # Two queries may give one name to different types.
        unique = plain = re.sub(r"\W", "", name)
        for number in range(2, 100):
            self.names[name] = unique
            text = self.typed_dict(unique, schema)
            if self.classes.setdefault(unique, text) == text:
                break
            unique = f"{plain}{number}"
        return unique

    def typed_dict(self, name: str, schema: Schema) -> str:
        fields = {}
        for key, field in schema["properties"].items():
            kind = self.of(field)
            # A field that may be null is there unless its default says that it can be left out.
            is_optional = key not in schema.get("required", ()) and not kind.endswith(("None", "Any"))
            fields[key] = (f"NotRequired[{kind}]" if is_optional else kind, field)
        if any(keyword.iskeyword(key) or not key.isidentifier() for key in fields):
            return f"{name} = TypedDict({name!r}, { {key: kind for key, (kind, _) in fields.items()}!r})\n"
        lines = [f"class {name}(TypedDict):", *(docstring([text], "    ") for text in paragraphs(schema)[:1])]
        for key, (kind, field) in fields.items():
            lines.append(f"    {key}: {kind}")
            lines += [docstring([text], "    ") for text in paragraphs(field)[:1]] if isinstance(field, dict) else []
        return "\n".join(lines if fields else [*lines, "    pass"]) + "\n"


def released_signatures() -> dict[str, list[str]]:
    found = re.findall(r"^(\w+)\((.*)\)$", (PACKAGE.parent / "released_signatures.txt").read_text(), re.MULTILINE)
    return {query: re.findall(r"\w+", arguments) for query, arguments in found}


def variable_of(name: str) -> str:
    return f"{name}_" if keyword.iskeyword(name) else name


def in_released_order(query: Schema) -> list[tuple[str, Schema]]:
    """Arguments that have been released keep their places, wherever the catalogue has newer ones."""
    places = {name: place for place, name in enumerate(released_signatures().get(query["name"], []))}
    arguments = query["arguments"].get("properties", {}).items()
    return sorted(arguments, key=lambda it: places.get(variable_of(it[0]), len(places)))


def method(query: Schema, result: str) -> str:
    schema, types = query["arguments"], Types(query["arguments"])
    parameters, passed, helps, has_default = ["self"], [], [], False
    for name, argument in in_released_order(query):
        argument = argument if isinstance(argument, dict) else {}
        variable = variable_of(name)
        kind = types.of(argument)
        kind = kind.replace("str", "Path") if re.search("(^|_)(path|folder|file)$", name) else kind
        if name in schema.get("required", ()):
            parameters += ["*"] * (has_default and "*" not in parameters) + [f"{variable}: {kind}"]
        else:
            default, has_default = argument.get("default"), True
            default = None if isinstance(default, list | dict) else default
            kind = union([kind.removesuffix(" | None"), "None"]) if default is None else kind
            parameters.append(f"{variable}: {kind} = {default!r}")
        passed.append(f"{name!r}: {variable}")
        text = f"{variable}: {' '.join(paragraphs(argument))}"
        helps.append(textwrap.fill(text, 110, initial_indent="    ", subsequent_indent="        "))
    blocks = [textwrap.fill(text, 110) for text in paragraphs(schema)]
    blocks += ["Needs no GPU."] * (query["gpu"] == "never") + ["\n".join(["Args:", *helps])] * bool(helps)
    return (
        f"    def {query['name']}(\n"
        + "".join(f"        {parameter},\n" for parameter in parameters)
        + f"    ) -> {result}:\n{docstring(blocks, ' ' * 8)}\n"
        + f"        result: {result} = self._call({query['name']!r}, {{{', '.join(passed)}}})\n        return result\n"
    )


def generate(command: list[str]) -> dict[Path, str]:
    """Gives the text that each generated file should have."""
    catalogue = json.loads(subprocess.check_output([*command, "inspect", "--schema"]))
    classes: dict[str, str] = {}
    methods = []
    for query in catalogue:
        result = Types(query["result"], classes).named(query["result"]["title"], query["result"])
        methods.append(method(query, f"results.{result}" if result in classes else "Any"))
    return {
        PACKAGE.parents[1] / "docs/queries.md": subprocess.check_output([*command, "inspect", "--reference"]).decode(),
        PACKAGE / "_queries.py": "\n".join([HEADER + QUERY_IMPORTS, *methods]),
        PACKAGE / "results.py": "\n\n".join([HEADER + RESULT_IMPORTS, *(classes[name] for name in sorted(classes))]),
    }


if __name__ == "__main__":
    for path, text in generate(sys.argv[1:] or sys.exit(__doc__)).items():
        path.write_text(text)
