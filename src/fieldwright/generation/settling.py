"""Settle one shape from the schema, the required paths and the prompt."""

from collections.abc import Sequence

from fieldwright.errors import UsageError
from fieldwright.formats import Format
from fieldwright.formats.paths import Steps
from fieldwright.generation.grading import steps_of
from fieldwright.generation.prompts.vocabulary import singular
from fieldwright.generation.shape import Shape

_XML_TEXT = "#text"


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
