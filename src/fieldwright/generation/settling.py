"""Settle the shape of the whole document from the schema, the required paths and the prompt."""

from collections.abc import Sequence
from copy import deepcopy
from typing import Any

from fieldwright.errors import UsageError
from fieldwright.formats import Format
from fieldwright.formats.paths import EVERY, Steps
from fieldwright.generation.grading import steps_of
from fieldwright.generation.prompts import Outline
from fieldwright.generation.prompts.sketch import CONTAINER, named_keys, same_key
from fieldwright.generation.prompts.vocabulary import is_plural, singular
from fieldwright.generation.shape import Shape

_XML_TEXT = "#text"
_FEED_KEYS = {
    "name": "title",
    "url": "link",
    "date": "pubDate",
    "entries": "entry",
}
_FEED_KEYS |= dict.fromkeys(("items", "posts", "episodes", "articles"), "item")


def described_shape(outline: Outline) -> tuple[Shape, Steps]:
    """The document that the prompt describes, and the path of its record or of each of them."""
    record, format, root, subject = outline.shape, outline.format, outline.root, outline.subject
    is_sections = record.members and not any(node.is_leaf for node in record.members.values())
    is_lone = outline.count == 0 and (
        is_sections or any(fact.is_named for facts in outline.facts.values() for fact in facts)
    )
    several = (outline.count is not None and not is_lone) or any(place[0] for place in outline.facts)
    lists = [node for _, node in record.walk() if node.item and node.item.members]
    own = record.at(outline.find(subject)) if subject and outline.find(subject) else None
    holder = own if own and own.item else lists[0] if len(lists) == 1 == len(record.members) else None
    if several and holder and format != "csv":
        several = False
        if outline.count:
            holder.min_items = holder.rules["maxItems"] = outline.count
    plural = subject if is_plural(subject) else f"{subject or 'item'}s"
    path: Steps = (root,) if root and list(record.members) != [root] else ()
    if format == "csv" or (several and format in ("json", "yaml")):
        path = (EVERY,) if format == "csv" else (*path, EVERY)
    elif several:
        path = (root or plural, *[singular(subject) or "item"] * (format == "xml"), EVERY)
    elif format == "xml" and not root:
        owners = (place[1] if place[1:] else "" for place in outline.facts if place[1:] or not named_keys(record))
        keys = (fact.key[0] if fact.key[1:] else "" for fact in outline.facts.get((0,), ()) if not named_keys(record))
        tops = {*record.members, *owners, *keys}
        is_list = subject and any(node.item for node in record.members.values())
        path = (
            ()
            if len(tops) == 1 and not is_list and tops != {""} and (*tops,) not in named_keys(record)
            else (subject or "root",)
        )
    whole, record.rules[CONTAINER] = record, True
    for step in reversed(path):
        least = outline.count or (1 if several or not outline.facts else 0)
        rules = {"maxItems": outline.count or 1} if outline.count or not several else {}
        whole = Shape({step: whole}) if isinstance(step, str) else Shape(item=whole, min_items=least, rules=rules)
    return whole, path


def home_of(place: Steps, record: Steps, shape: Shape, *, several: bool) -> Steps:
    """Where in the document the object is that the prompt has at this place."""
    inner = place[1:]
    direct = (*(place[0] if step is EVERY else step for step in record), *inner)
    lists = [path for path, node in shape.walk() if node.item and node.item.members and EVERY not in path]
    index = next((step for step in inner if isinstance(step, int)), place[0] if several else None)
    if shape.at(direct) and (EVERY in record or not several):
        return direct
    name = next((step for step in reversed(inner) if isinstance(step, str)), "")
    named = [path for path, node in shape.walk() if path and EVERY not in path and same_key(path[-1], name)]
    if index is not None and (found := [path for path in named if (node := shape.at(path)) and node.item] or lists):
        return (*found[0], index)
    return named[0] if named else direct[: len(direct) - len(inner)] if shape.at(record) else ()


def with_required(described: Shape, require: Sequence[str], format: Format) -> Shape:
    """The required paths, typed from the prompt, and whatever else the prompt describes that fits beside them."""
    if not require:
        return described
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
        else:
            same.item, same.min_items = (Shape(rules=leaf.rules), 1) if same.is_leaf else (None, 0)
            same.rules = {} if same.item else same.rules
    for place, node in described.walk():
        if not node.is_leaf and (same := shape.at(place)):
            same.min_items, same.rules = max(same.min_items, node.min_items), node.rules | same.rules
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


def as_elements(shape: Shape, data: Any, outline: Outline, parent: str = "") -> Any:
    """Name the keys of a shape as XML would, with `books` round each `book`. Returns the data under the same names."""
    if shape.item:
        inner = [as_elements(deepcopy(shape.item), item, outline, parent) for item in data or ()]
        as_elements(shape.item, None, outline, parent)
        return inner
    if not shape.members:
        return data
    members, given, shape.members, renamed = shape.members, data or {}, {}, {}
    attributes, is_feed = outline.attributes, outline.root in ("rss", "feed")
    is_everyday = outline.facts or not outline.is_explicit  # Keys that were spelled out stay as they are.
    has_text = sum(key[0] != "@" for key in members) == 1 < len(members)
    for key, member in members.items():
        name = key.lower() if is_feed and key.istitle() else key
        name = _FEED_KEYS.get(name, name) if is_feed and _FEED_KEYS.get(name) not in members else name
        value = as_elements(member, given.get(key), outline, name)
        if is_feed and name in ("item", "entry") and member.item and member.item.is_leaf:
            member.item, value = Shape({"title": member.item}), [{"title": title} for title in value]
        if member.is_leaf and (key in attributes or (has_text and key in ("text", "content", "value"))):
            name = f"@{key}" if key in attributes else _XML_TEXT
        elif member.item and is_plural(name) and same_key(name, parent):
            name = singular(name)
        elif member.item and is_plural(name) and (is_everyday or f"{singular(name)} of the {name}" in outline.text):
            member, value = Shape({singular(name): member}), {singular(name): value}
        shape.members[name], renamed[name] = member, value
    if parent == "rss":
        version = renamed.pop("@version", None) or "2.0"
        shape.members.pop("@version", None)
        if "channel" not in renamed:
            shape.members, renamed = {"channel": Shape(shape.members)}, {"channel": renamed}
        shape.members, renamed = {"@version": Shape()} | shape.members, {"@version": version} | renamed
    return renamed
