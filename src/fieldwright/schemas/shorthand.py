"""Expand `name, age int, joined date, skills list` to JSON Schema."""

from collections import Counter
from collections.abc import Iterator
from typing import Any, NamedTuple

from fieldwright.errors import SchemaError
from fieldwright.schemas.kinds import guess_kind, is_quantity, name_words
from fieldwright.values import KINDS

_TYPES: dict[str, dict[str, Any]] = {
    **{name: {"type": kind.type, "x-kind": name} for name, kind in KINDS.items()},
    **{name: {"type": "string"} for name in ("str", "string")},
    **{name: {"type": "integer"} for name in ("int", "integer")},
    **{name: {"type": "number"} for name in ("float", "number")},
    **{name: {"type": "boolean"} for name in ("bool", "boolean")},
    "date": {"type": "string", "format": "date"},
    "list": {"type": "array", "items": {"type": "string"}},
}
_NOUNS = KINDS.keys() - {"integer"}
"""The types that are also everyday words, and so may be part of a name."""
_DOCUMENTS = frozenset({"bill", "contract", "document", "invoice", "order", "policy", "quote", "receipt", "statement"})
_NOT_POSTAL = {"email": "email", "mail": "email", "web": "url", "website": "url", "ip": "identifier"}


class _Entry(NamedTuple):
    words: list[str]
    type: str
    description: str


def expand_shorthand(text: str) -> dict[str, Any]:
    """Each field is `name [type][: description]`. Written one a line, descriptions may hold commas."""
    entries = [_split(entry.strip(" \t,")) for entry in _entries(text) if entry.strip()]
    stems = Counter(tuple(entry.words) for entry in entries)
    properties: dict[str, Any] = {}
    for entry in entries:
        name, schema = _expand(entry, shares_stem=stems[tuple(entry.words)] > 1)
        if name in properties:
            raise SchemaError(f"Field {name!r} is named twice. Remove or rename one.")
        properties[name] = {**schema, "description": entry.description} if entry.description else schema
    return {"type": "object", "properties": properties}


def _entries(text: str) -> Iterator[str]:
    for line in text.splitlines():
        described_line = "\n" in text and ":" in line and "," not in line.partition(":")[0]
        yield from [line] if described_line else line.split(",")


def _split(entry: str) -> _Entry:
    head, _, description = (part.strip() for part in entry.partition(":"))
    if not head:
        raise SchemaError(f"The field {entry!r} has no name. Write it as 'name type: description'.")
    name, *rest = head.split()
    if not rest and description.lower() in _TYPES:
        return _Entry([name], f":{description.lower()}", "")
    if not rest or "|" in head:
        return _Entry([name], " ".join(rest) or "str", description)
    if rest[-1].lower() not in _TYPES:
        raise SchemaError(
            f"Field {name!r} has unknown type {' '.join(rest)!r}. Use one of: {', '.join(sorted(_TYPES))}, "
            "or choices such as 'low|high'. Join the words of a name with underscores."
        )
    return _Entry([name, *rest[:-1]], rest[-1].lower(), description)


def _expand(entry: _Entry, *, shares_stem: bool) -> tuple[str, dict[str, Any]]:
    """The last word is the type, unless people would read it as the end of the name."""
    stem, last = "_".join(entry.words), entry.type
    if "|" in last:
        return stem, {"type": "string", "enum": [choice.strip() for choice in last.split("|") if choice.strip()]}
    whole, words = f"{stem}_{last}", name_words(stem)
    if last not in _NOUNS or last in words:
        return stem, _TYPES[last.removeprefix(":")]
    if last == "number" and not is_quantity(stem):
        return whole, _TYPES[guess_kind(whole, "", "string")]
    if last == "name":
        return whole, _TYPES["str"]
    if last == "address" and words and words[-1] in _NOT_POSTAL:
        return whole, _TYPES[_NOT_POSTAL[words[-1]]]
    is_phrase = shares_stem or len(entry.words) > 1 or stem.lower() in _DOCUMENTS
    return whole if is_phrase else stem, _TYPES[last]
