"""Short, model-written and model-labelled cases in the manner of real mail, notes and records.

A case is its text, then a line `@ field | field...`. A field is `name [type] = value [# description]`, where the
type is `int`, `num`, `date`, `bool`, `list` (items split by `;`) or choices split by `/`, and no value means null.
After `@@ name` the fields are those of a built-in schema, and any that are left out are unlabelled.
"""

import re
from pathlib import Path
from typing import Any

from fieldwright.evaluation.cases import Case

_CASE = re.compile(r"(?P<text>.+?)\n@(?:@ (?P<builtin>\w+))? (?P<fields>[^\n]+)\n+", re.DOTALL)
_FIELD = re.compile(r"(?P<path>[\w.]+)(?: (?P<type>\S+))? =(?P<value>.*?)(?: # (?P<description>.+))?")
_TYPES = {
    None: ({"type": "string"}, str),
    "int": ({"type": "integer"}, int),
    "num": ({"type": "number"}, float),
    "date": ({"type": "string", "format": "date"}, str),
    "bool": ({"type": "boolean"}, {"yes": True, "no": False}.__getitem__),
    "list": ({"type": "array", "items": {"type": "string"}}, lambda value: value.split("; ")),
}


def written_cases(*names: str) -> list[Case]:
    """The cases of the files with these names."""
    return [
        _case(f"{name}-{number}", match)
        for name in names
        for number, match in enumerate(_CASE.finditer(Path(__file__).with_name(f"{name}.txt").read_text("utf-8")))
    ]


def _case(name: str, match: re.Match[str]) -> Case:
    schema: dict[str, Any] = {"type": "object", "properties": {}}
    expected: dict[str, Any] = {}
    for entry in match["fields"].split(" | "):
        field = _FIELD.fullmatch(entry)
        if field is None:
            raise ValueError(f"{name}: cannot read {entry!r}")
        definition, read = _TYPES.get(field["type"]) or ({"type": "string", "enum": field["type"].split("/")}, str)
        *parents, key = field["path"].split(".")
        properties, values = schema["properties"], expected
        for parent in parents:
            properties = properties.setdefault(parent, {"type": "object", "properties": {}})["properties"]
            values = values.setdefault(parent, {})
        properties[key] = definition | ({"description": field["description"]} if field["description"] else {})
        values[key] = read(field["value"].strip()) if field["value"] else None
    return Case(name, match["text"], match["builtin"] or schema, expected, name)
