"""Event navigation."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

from ._session import Result, ask, parser_function

_DRAW_ARGUMENTS = ("num_indices", "num_instances", "index_offset", "base_vertex", "vertex_offset", "instance_offset")


def _fill_counts(nodes: list[Result]) -> None:
    for node in nodes:
        node.update(num_indices=node["num_indices"] or 0, num_instances=node["num_instances"] or 0)
        _fill_counts(node.get("children", []))


@parser_function
def list_actions(
    max_depth: int | None = 2,
    filter_flags: Iterable[str] | None = None,
    filter: str | None = None,
    event_type: str | None = None,
    **options: Any,
) -> Result:
    """The tree of actions, down to `max_depth`. A filter keeps what matches and the labels above it."""
    filters = {"filter_flags": filter_flags or None, "filter": filter, "event_type": event_type}
    tree = ask("list_actions", max_depth=max_depth, **filters, **options)
    _fill_counts(tree["actions"])
    return tree


@parser_function
def get_action(event_id: int, **options: Any) -> Result:
    """One action's arguments, targets and place in the tree."""
    action = ask("get_action", event_id=event_id, **options)
    return action | {name: action[name] or 0 for name in _DRAW_ARGUMENTS} | {"drawIndex": 0}


@parser_function
def set_event(event_id: int) -> Result:
    """Makes an action the current event."""
    return ask("set_event", event_id=event_id)


@parser_function
def search_actions(name_pattern: str | None = None, flags: Iterable[str] | None = None, **options: Any) -> Result:
    """The actions with some text in their name, or with some of these flags."""
    found = ask("search_actions", name_pattern=name_pattern, flags=flags or None, **options)
    _fill_counts(found["matches"])
    return found


@parser_function
def find_draws(filter: str | None = None, **options: Any) -> Result:
    """All draws, or those with some text in their name or labels."""
    found = ask("find_draws", filter=filter, **options)
    _fill_counts(found["matches"])
    return found | {"max_results": options.get("limit") or found["count"]}
