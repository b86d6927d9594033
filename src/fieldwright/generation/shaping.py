"""Settle the shape of the whole document, and name its parts as each format needs."""

from collections.abc import Sequence
from typing import Any

from fieldwright.errors import UsageError
from fieldwright.formats import Format
from fieldwright.formats.paths import Steps
from fieldwright.generation.grading import steps_of
from fieldwright.generation.prompts import Outline
from fieldwright.generation.prompts.vocabulary import is_plural, same_key, singular
from fieldwright.generation.shape import Shape

_XML_TEXT = "#text"
_FEED_KEYS = {"name": "title", "url": "link", "date": "pubDate", "entries": "entry"}
_FEED_KEYS |= dict.fromkeys(("items", "posts", "episodes", "articles", "stories"), "item")


def with_required(described: Shape, require: Sequence[str], format: Format) -> Shape:
    """The required paths, typed from the prompt, and whatever else the prompt describes that fits beside them."""
    shape = Shape()
    add_required(shape, require, format)
    names = {_name(place): node for place, node in shape.walk()}
    for place, leaf in described.leaves():
        same = shape.at(place) or names.get(_name(place))
        if same is None:
            if format != "xml" or place[0] in shape.members:
                shape.add(place, leaf.rules)
        elif isinstance(place[-1], str) or same.item:
            same.rules = leaf.rules | same.rules
        elif same.is_leaf and not shape.at(place):
            same.item, same.min_items = Shape(rules=leaf.rules), 1
    return shape


def add_required(shape: Shape, require: Sequence[str], format: Format) -> None:
    columns = {".".join(key for key in place if isinstance(key, str)) for place, _ in shape.walk()}
    for path in require:
        steps = steps_of(path, format)
        if not (format == "csv" and steps[0] in columns) and not shape.add(steps):
            raise UsageError(
                f"The path {path!r} takes a list for an object, or an object for a list, "
                "in the schema or another path. Make them agree."
            )


def _name(place: Steps) -> str:
    return next((step for step in reversed(place) if isinstance(step, str)), "")


def fit_xml(shape: Shape) -> None:
    """Give text to elements that have a type beside their attributes, and one root to a list of elements."""
    for place, node in list(shape.walk()):
        only_attributes = node.members and all(key.startswith("@") for key in node.members)
        if place and only_attributes and "type" in node.rules and node.rules["type"] != "object":
            node.members[_XML_TEXT] = Shape(rules=node.rules)
    if len(shape.members) == 1:
        ((name, root),) = shape.members.items()
        if root.item:
            shape.members[name] = Shape({singular(name) if name[1:].endswith("s") else "item": root})


def as_document(data: Any, outline: Outline) -> Any:
    """The record or the list that a prompt describes, under the root that its format needs."""
    format, root, subject = outline.format, outline.root, outline.subject
    is_rooted = isinstance(data, dict) and len(data) == 1 and isinstance(next(iter(data.values())), dict)
    if format == "csv":
        return _as_rows(data, singular(subject) or "value")
    if isinstance(data, list) and format in ("toml", "xml"):
        plural = subject if is_plural(subject) else "items" if outline.top.is_list else f"{subject or 'item'}s"
        data = {
            root or (plural if is_plural(subject) else subject or plural): {singular(plural): data}
            if format == "xml"
            else data
        }
    elif root and not (is_rooted and root in data):
        data = {root: data}
    elif format == "xml" and not is_rooted:
        data = {subject or "root": data} if subject or len(data) > 1 or not is_plural(next(iter(data))) else data
    return _as_elements(data, outline, "") if format == "xml" else data


def _as_rows(data: Any, column: str) -> list[Any]:
    if isinstance(data, list):
        return [row if isinstance(row, dict) else {column: row} for row in data]
    lists = [key for key, value in data.items() if isinstance(value, list) and value]
    if len(lists) != 1:
        return [data]
    rows, about = _as_rows(data[lists[0]], singular(lists[0])), {key: data[key] for key in data if key not in lists}
    return [data] if any(about.keys() & row for row in rows) else [about | row for row in rows]


def _as_elements(data: Any, outline: Outline, parent: str) -> Any:
    """Name the keys as XML would, with `books` round each `book`."""
    if not isinstance(data, dict):
        return [_as_elements(item, outline, parent) for item in data] if isinstance(data, list) else data
    named, is_feed = {}, outline.root in ("rss", "feed")
    is_everyday = outline.top.has_values or not outline.is_explicit  # Keys that were spelled out stay as they are.
    for key, inner in data.items():
        name = key.lower() if is_feed and key.istitle() else key
        name = _FEED_KEYS.get(name, name) if is_feed and _FEED_KEYS.get(name) not in data else name
        value = _as_elements(inner, outline, name)
        if is_feed and name in ("item", "entry") and isinstance(value, list):
            value = [item if isinstance(item, dict) else {"title": item} for item in value]
        if not isinstance(value, dict | list) and any(same_key(key, one) for one in outline.attributes):
            name = f"@{key.lstrip('@')}"
        elif isinstance(value, list) and is_plural(name) and same_key(name, parent):
            name = singular(name)
        elif (
            isinstance(value, list)
            and is_plural(name)
            and (is_everyday or f"{singular(name)} of the {name}" in outline.text)
        ):
            value = {singular(name): value}
        named[name] = value
    if len(plain := [key for key in named if key[0] != "@"]) == 1 < len(named) and plain[0] in (
        "text",
        "content",
        "value",
    ):
        named[_XML_TEXT] = named.pop(plain[0])
    if parent == "rss":
        version = named.pop("@version", None) or "2.0"
        named = {"@version": version} | (named if "channel" in named else {"channel": named})
    return named
