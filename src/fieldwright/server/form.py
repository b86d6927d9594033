"""A document's data as reviewers edit it: a tree in which rows have ids, and removed rows keep their place.

A node is `{"fields": {name: node}}`, `{"rows": [node]}` or `{"value": ..., "spans": ...}`, and an absent one is empty.
A row also has an `id`, and may be `removed`. An extracted row's id is its index in the extraction, so the keys that
lead to a value also lead to its evidence, whatever rows have come and gone.
"""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, Literal

from fieldwright.errors import FieldwrightError
from fieldwright.schemas.field import Keys, write_path
from fieldwright.values.mention import Scalar

Node = dict[str, Any]
Action = Literal["set", "add", "remove", "restore"]

_LOOK_AHEAD = 20


@dataclass(frozen=True, slots=True)
class Change:
    """One step, which has the same effect if it is sent twice."""

    action: Action
    keys: Keys
    was: Scalar | None = None
    value: Scalar | None = None
    spans: list[tuple[int, int]] | None = None
    before: int | None = None


def apply(form: Node, change: Change) -> None:
    """Make the change, unless someone has given that value another or removed its row. Its keys must fit the schema."""
    if change.action == "add":
        rows = _reach(form, change.keys[:-1]).setdefault("rows", [])
        ids = [row["id"] for row in rows]
        if change.keys[-1] not in ids:
            rows.insert(ids.index(change.before) if change.before in ids else len(ids), {"id": change.keys[-1]})
    elif change.action == "set":
        leaf = _reach(form, change.keys)
        if leaf.get("removed") or leaf.get("value") not in (change.was, change.value):
            raise _conflict(change.keys)
        leaf.update(value=change.value, spans=[*map(list, change.spans or ())] or None)
    else:
        _reach(form, change.keys)["removed"] = change.action == "remove"


def data_of(node: Node) -> Any:
    """The data, without the rows that are removed or still empty."""
    if "rows" in node:
        return [data_of(row) for row in _kept(node)]
    if "fields" in node:
        return {name: data_of(inner) for name, inner in node["fields"].items()}
    return node.get("value")


def spans_of(node: Node, keys: Keys = ()) -> dict[str, Any]:
    """The words that reviewers picked, by their values' paths in the data."""
    own = {write_path(keys): node["spans"]} if node.get("spans") else {}
    for key, inner in (*node.get("fields", {}).items(), *enumerate(_kept(node))):
        own |= spans_of(inner, (*keys, key))
    return own


def form_of(value: Any, extracted: Any, spans: dict[str, Any], keys: Keys = ()) -> Node:
    """The form of data that came without ids: an extraction, or a whole record from a program."""
    if isinstance(value, dict):
        given = extracted if isinstance(extracted, dict) else {}
        return {"fields": {key: form_of(inner, given.get(key), spans, (*keys, key)) for key, inner in value.items()}}
    if not isinstance(value, list):
        return {"value": value, "spans": spans.get(write_path(keys))}
    originals = dict(enumerate(extracted if isinstance(extracted, list) else []))
    ids = [*_origins(value, originals)]
    gone = sorted(originals.keys() - ids, reverse=True)
    rows = []

    def removed(id: int) -> Node:
        return form_of(originals[id], originals[id], {}) | {"id": id, "removed": True}

    for index, (id, item) in enumerate(zip(ids, value, strict=True)):
        while gone and id in originals and gone[-1] < id:
            rows.append(removed(gone.pop()))
        rows.append(form_of(item, originals.get(id), spans, (*keys, index)) | {"id": id})
    return {"rows": [*rows, *map(removed, reversed(gone))]}


def _origins(items: list[Any], originals: dict[int, Any]) -> Iterator[int]:
    """For each item the index of an equal original, else of a near one that is mostly the same, else a new id."""
    equal: dict[str, list[int]] = {}
    for id, original in reversed(originals.items()):
        equal.setdefault(_canonical(original), []).append(id)
    exact = [same.pop() if (same := equal.get(_canonical(item))) else None for item in items]
    unused, last = originals.keys() - exact, -1
    for index, (item, origin) in enumerate(zip(items, exact, strict=True)):
        if origin is None:
            near = (id for id in range(last + 1, last + _LOOK_AHEAD) if id in unused)
            origin = next((id for id in near if _is_mostly(item, originals[id])), None)
            unused.discard(origin)
        last = last if origin is None else origin
        yield len(originals) + index if origin is None else origin


def _canonical(item: Any) -> str:
    return json.dumps(item, sort_keys=True)


def _is_mostly(item: Any, original: Any) -> bool:
    if not (isinstance(item, dict) and isinstance(original, dict)):
        return False
    agreeing = [item.get(key) == value for key, value in original.items() if value is not None]
    return 2 * sum(agreeing) >= max(1, len(agreeing))


def _kept(node: Node) -> list[Node]:
    return [row for row in node.get("rows", ()) if not row.get("removed") and _is_filled(row)]


def _is_filled(node: Node) -> bool:
    return node.get("value") is not None or any(map(_is_filled, node.get("fields", {}).values())) or bool(_kept(node))


def _reach(node: Node, keys: Keys) -> Node:
    for key in keys:
        if node.get("removed"):
            raise _conflict(keys)
        if isinstance(key, str):
            node = node.setdefault("fields", {}).setdefault(key, {})
        elif not (node := next((row for row in node.get("rows", ()) if row["id"] == key), {})):
            raise _conflict(keys)
    return node


def _conflict(keys: Keys) -> FieldwrightError:
    return FieldwrightError(
        f"Someone else has changed or removed {write_path(keys)[:80]}. Load the document again, and choose.",
        "edit_conflict",
    )
