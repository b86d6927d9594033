"""Expand `name, age int, joined date, skills list` to JSON Schema."""

from typing import Any, get_args

from fieldwright.errors import SchemaError
from fieldwright.values.mention import Kind

_TYPES: dict[str, dict[str, Any]] = {
    **{kind: {"type": "string", "x-kind": kind} for kind in get_args(Kind)},
    **{name: {"type": "string"} for name in ("str", "string")},
    **{name: {"type": "integer"} for name in ("int", "integer")},
    **{name: {"type": "number"} for name in ("float", "number")},
    **{name: {"type": "boolean"} for name in ("bool", "boolean")},
    "amount": {"type": "number", "x-kind": "amount"},
    "date": {"type": "string", "format": "date"},
    "list": {"type": "array", "items": {"type": "string"}},
}


def expand_shorthand(text: str) -> dict[str, Any]:
    """Each field is `name [type][: description]`. Written one a line, descriptions may hold commas."""
    properties: dict[str, Any] = {}
    for line in text.splitlines():
        described_line = "\n" in text and ":" in line and "," not in line.partition(":")[0]
        for entry in [line] if described_line else line.split(","):
            if not entry.strip():
                continue
            name, schema = _expand_field(entry.strip(" \t,"))
            if name in properties:
                raise SchemaError(f"Field {name!r} is named twice. Remove or rename one.")
            properties[name] = schema
    return {"type": "object", "properties": properties}


def _expand_field(entry: str) -> tuple[str, dict[str, Any]]:
    head, _, description = (part.strip() for part in entry.partition(":"))
    if not head:
        raise SchemaError(f"The field {entry!r} has no name. Write it as 'name type: description'.")
    name, *rest = head.split(maxsplit=1)
    if not rest and description.lower() in _TYPES:
        return name, _expand_type(name, description)
    schema = _expand_type(name, rest[0] if rest else "str")
    return name, {**schema, "description": description} if description else schema


def _expand_type(name: str, written: str) -> dict[str, Any]:
    if "|" in written:
        return {"type": "string", "enum": [choice.strip() for choice in written.split("|") if choice.strip()]}
    if written.lower() not in _TYPES:
        raise SchemaError(
            f"Field {name!r} has unknown type {written!r}. Use one of: {', '.join(sorted(_TYPES))}, "
            "or choices such as 'low|high'. Join the words of a name with underscores."
        )
    return _TYPES[written.lower()]
