"""What workers do for a reviewer: describe a schema's fields, read a value, and check corrected data."""

import sys
from collections.abc import Iterable
from dataclasses import asdict
from typing import Any

from fieldwright.batch.lines import Line, identity
from fieldwright.engines.tables import unbalanced
from fieldwright.errors import UsageError
from fieldwright.limits import Limits
from fieldwright.schemas import Field
from fieldwright.schemas.field import write_path
from fieldwright.server.schemas import NamedSchema, compiled
from fieldwright.settings import Settings
from fieldwright.values import Conventions, Kind, find, parse, settle
from fieldwright.values.mention import Scalar

_PYTHON_TYPES: dict[str, tuple[type, ...]] = {
    "string": (str,),
    "number": (int, float),
    "integer": (int,),
    "boolean": (bool,),
    "object": (dict,),
    "array": (list,),
}


def outline(schema: NamedSchema, limits: Limits, records: list[Any]) -> list[dict[str, Any]]:
    """The schema's fields, with references and unions resolved. An open map has the keys that the records give it."""
    fields: list[dict[str, Any]] = _describe(compiled(schema, limits).root, records)["children"]
    return fields


def read_value(settings: Settings, schema: NamedSchema, path: str, written: str, document_text: str) -> Scalar:
    """Words as a value of the field at `path`, by the document's own way of writing dates and numbers."""
    loaded = compiled(schema, settings.limits)
    entries = (each.entry for each in loaded.root.walk() if each.entry)
    field = next((leaf for leaf in (*loaded.leaves, *entries) if leaf.path == path), None)
    if field is None:
        raise UsageError(f"The schema has no field {path[:80]!r}. Write its path like line_items[].total.")
    kind = "text" if field.type == "string" and not field.kind_declared else field.kind
    value = _value_in(written, kind, settle(document_text, settings.locale))
    if field.choices:
        spellings = {str(value).casefold(), written.strip().casefold()}
        value = next((choice for choice in field.choices if not spellings.isdisjoint(_wordings(field, choice))), None)
    elif field.type == "integer" and isinstance(value, float) and value.is_integer():
        value = int(value)
    elif field.type == "string" and value is not None:
        value = str(value)
    if value is None or not _fits(value, field):
        wanted = "one of the field's choices" if field.choices else f"a value of the kind {kind.replace('_', ' ')}"
        raise UsageError(f"{written[:80]!r} cannot be read as {wanted}. Write it another way.", "invalid_value")
    return value


def check(schema: NamedSchema, limits: Limits, data: dict[str, Any]) -> tuple[dict[str, Any], list[dict[str, Any]]]:
    """The data with every field present, and the rules that it breaks. Only a wrong name or type is refused."""
    loaded = compiled(schema, limits)
    whole = _completed(data, loaded.root, ())
    problems = [*loaded.validate(whole), *loaded.failed_checks(whole), *unbalanced(loaded, whole)]
    return whole, [asdict(problem) for problem in problems]


def identify(schema: NamedSchema, limits: Limits, line: Line, file_digest: str | None) -> list[str]:
    return identity(line, compiled(schema, limits), file_digest)


def _value_in(written: str, kind: Kind, conventions: Conventions) -> Scalar | None:
    if whole := parse(kind, written, conventions):
        return whole.value
    if kind == "identifier" and len(written.split()) > 1:
        return None
    # A click takes whole words, so the value may come with a caption or punctuation attached.
    longest = max(find(kind, written, conventions), key=lambda found: found.end - found.start, default=None)
    if longest is None:
        return None
    # One of several numbers, as in `100+20` or a mistyped `1,2,00`, would be a guess.
    rest = written[: longest.start] + written[longest.end :]
    return None if not isinstance(longest.value, str) and any(map(str.isdigit, rest)) else longest.value


def _describe(field: Field, values: list[Any]) -> dict[str, Any]:
    objects = [value for value in values if isinstance(value, dict)]
    items = [item for value in values if isinstance(value, list) for item in value]
    children = _children(field, (key for each in objects for key in each))
    return {
        "name": field.name,
        "path": field.path,
        "type": field.type,
        "kind": field.kind,
        "description": field.description,
        "choices": list(field.choices),
        "children": [
            _describe(child, [each.get(key) for each in objects]) | {"name": key} for key, child in children.items()
        ],
        "item": field.item and _describe(field.item, items),
    }


def _children(field: Field, keys: Iterable[str]) -> dict[str, Field]:
    named = {child.name: child for child in field.children}
    return named | {key: field.entry for key in keys if field.entry and key not in named}


def _wordings(field: Field, choice: Scalar) -> set[str]:
    return {wording.casefold() for wording in (str(choice), *field.choice_labels.get(str(choice), ()))}


def _fits(value: Any, field: Field) -> bool:
    if isinstance(value, int | float) and not abs(value) <= sys.float_info.max:
        return False
    return type(value) in _PYTHON_TYPES[field.type] or value in field.choices


def _completed(value: Any, field: Field, keys: tuple[str | int, ...]) -> Any:
    if value is not None and not _fits(value, field):
        raise UsageError(f"{write_path(keys)} is not of the type {field.type}. Give that, or null.", "invalid_value")
    if field.item:
        return [_completed(item, field.item, (*keys, index)) for index, item in enumerate(value or [])]
    # JavaScript writes 7020.0 as 7020.
    if field.type == "number" and type(value) is int and float(value) == value:
        return float(value)
    if field.type != "object":
        return value
    given = value or {}
    children = _children(field, given)
    if unknown := given.keys() - children.keys():
        path = write_path((*keys, min(unknown)[:80]))
        raise UsageError(f"The schema has no field {path!r}. Leave it out.", "invalid_value")
    whole = {key: _completed(given.get(key), child, (*keys, key)) for key, child in children.items()}
    return {key: inner for key, inner in whole.items() if inner is not None or children[key] is not field.entry}
