"""Column names that spell out nesting, such as `address.city` and `items[0].name`."""

import re
from typing import Any

from fieldwright.formats.paths import Steps, parse_path

# Prose such as "No." or "Price incl. VAT" is a name, not a path.
_PATH = re.compile(r"[^\W\d][\w-]*(?:\.@?[^\W\d][\w-]*|\[[0-9]{1,4}\]){1,90}")


def nest(rows: list[dict[str, str]]) -> list[dict[str, Any]]:
    """The rows as nested records, or as they are if their columns contradict each other."""
    places = {name: parse_path(name) if _PATH.fullmatch(name) else (name,) for name in (rows[0] if rows else ())}
    try:
        return [_record(row, places) for row in rows]
    except (LookupError, TypeError):
        return list(rows)


def _record(row: dict[str, str], places: dict[str, Steps]) -> dict[str, Any]:
    record: dict[str, Any] = {}
    for name, cell in row.items():
        _put(record, places[name], cell)
    return record


def _put(node: Any, steps: Steps, cell: str) -> None:
    step, rest = steps[0], steps[1:]
    if isinstance(node, str) or isinstance(node, list) != isinstance(step, int):
        raise TypeError(step)
    fresh: Any = cell if not rest else [] if isinstance(rest[0], int) else {}
    if isinstance(step, str) and step not in node:
        node[step] = fresh
    elif step == len(node):
        node.append(fresh)
    elif not rest:
        raise LookupError(step)
    if rest:
        _put(node[step], rest, cell)
