"""Read what a reviewer typed or clicked as the value of a field."""

import re
from collections.abc import Iterator
from typing import Any

from fieldwright.errors import UsageError
from fieldwright.schemas import Field, Schema
from fieldwright.schemas.field import Keys, write_path
from fieldwright.server.corrections import fits
from fieldwright.server.schemas import compiled
from fieldwright.server.store.records import Json, Stored
from fieldwright.settings import Settings
from fieldwright.values import Conventions, Kind, find, parse, settle
from fieldwright.values.mention import Mention, Scalar

Span = tuple[int, int]

_REACH = 80
_SPACE = re.compile(r"[^\S\n\t\f]")
_WITHOUT_BOUNDS = ("text", "name", "address", "identifier", "currency")


def read_value(
    settings: Settings, stored: Stored, path: str, written: str, document_text: str, span: Span | None
) -> tuple[Scalar, Span | None]:
    """By the document's own way of writing dates and numbers. Words at a `span` give the whole value, and its span."""
    loaded = compiled(stored.schema, settings.limits)
    entries = (each.entry for each in loaded.root.walk() if each.entry)
    field = next((leaf for leaf in (*loaded.leaves, *entries) if leaf.path == path), None)
    if field is None:
        raise UsageError(f"The schema has no field {path[:80]!r}. Write its path like line_items[].total.")
    kind = "text" if field.type == "string" and not field.kind_declared else field.kind
    conventions = settle(document_text, settings.locale)
    whole = _around(document_text, span, kind, conventions) if span and kind not in _WITHOUT_BOUNDS else None
    value = whole.value if whole else _value_in(written, kind, conventions)
    if whole and stored.result and isinstance(value, int | float) and value > 0:
        value *= -1 if _is_negated(field, loaded, stored.result, document_text, conventions) else 1
    if field.choices:
        spellings = {str(value).casefold(), written.strip().casefold()}
        value = next((choice for choice in field.choices if not spellings.isdisjoint(_wordings(field, choice))), None)
    elif field.type == "integer" and isinstance(value, float) and value.is_integer():
        value = int(value)
    elif field.type == "string" and value is not None:
        value = str(value)
    if value is None or not fits(value, field):
        wanted = "one of the field's choices" if field.choices else _named(kind, field)
        raise UsageError(f"{written[:80]!r} cannot be read as {wanted}. Write it another way.", "invalid_value")
    return value, whole and (whole.start, whole.end)


def _around(text: str, span: Span, kind: Kind, conventions: Conventions) -> Mention | None:
    """The longest value that the words are part of, as `383,60` is of `-1 383,60`."""
    offset = max(0, span[0] - _REACH)
    near, start, end = _SPACE.sub(" ", text[offset : span[1] + _REACH]), span[0] - offset, span[1] - offset
    whole = (
        found._replace(start=found.start + offset, end=found.end + offset)
        for found in find(kind, near, conventions)
        if found.start < end
        and start < found.end
        and "percent_as_fraction" not in found.traits
        and not any(map(str.isdigit, near[start : found.start] + near[found.end : end]))
    )
    return max(whole, key=lambda found: found.end - found.start, default=None)


def _is_negated(field: Field, schema: Schema, result: Json, text: str, conventions: Conventions) -> bool:
    """Whether this is a credit note whose values of the field, or else its amounts, are printed without their minus."""
    if (result.get("document_type") or {}).get("name") != "credit_note":
        return False
    numbers = [(schema.field_at(keys), write_path(keys), value) for keys, value in _numbers(result["data"])]
    own = [each for each in numbers if each[0] is field]
    alike = [each for each in numbers if each[0].kind == field.kind == "amount" and None not in field.keys]
    for _, path, value in own or alike:
        for place in result["fields"][path]["evidence"] if value < 0 else ():
            printed = _around(text, (place["start"], place["end"]), "number", conventions)
            if printed and printed.value == -value:
                return True
    return False


def _numbers(value: Any, keys: Keys = ()) -> Iterator[tuple[Keys, float]]:
    if isinstance(value, dict | list):
        for key, inner in value.items() if isinstance(value, dict) else enumerate(value):
            yield from _numbers(inner, (*keys, key))
    elif isinstance(value, int | float):
        yield keys, value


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


def _wordings(field: Field, choice: Scalar) -> set[str]:
    return {wording.casefold() for wording in (str(choice), *field.choice_labels.get(str(choice), ()))}


def _named(kind: Kind, field: Field) -> str:
    name = "whole number" if field.type == "integer" else kind.replace("_", " ")
    return f"{'an' if name[0] in 'aeio' else 'a'} {name}"
