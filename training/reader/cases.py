"""Finds the labels of cases in their text, which makes them examples for the reader."""

import re
from collections.abc import Iterable, Iterator
from typing import Any

from fieldwright.engines.layout.engine import slot_fields
from fieldwright.engines.reader.questions import choices_of, topic, type_of, wording
from fieldwright.evaluation.cases import Case
from fieldwright.extraction.sources import open_source
from fieldwright.learning.examples import UNLABELLED, label_of
from fieldwright.limits import DEFAULT_LIMITS
from fieldwright.schemas import Field, load_schema
from fieldwright.values import find, settle
from training.reader.example import Example, Label


def examples_of(cases: Iterable[Case]) -> Iterator[Example]:
    """A field whose value cannot be found in the text is left out."""
    source, text = None, ""
    for case in cases:
        if case.source != source:
            source, text = case.source, open_source(case.source, None, DEFAULT_LIMITS).text
        found = (_label(text, field, label_of(case.expected, field)) for field in slot_fields(load_schema(case.schema)))
        if labels := tuple(filter(None, found)):
            yield Example(text, labels, group=case.group or case.id)


def _label(text: str, field: Field, expected: Any) -> Label | None:
    values = [each for each in (expected if isinstance(expected, list) else [expected]) if each not in (None, "")]
    names, descriptions = (topic(field),), (field.description,) * bool(field.description)
    if expected is UNLABELLED:
        return None
    if choices := choices_of(field):
        if field.is_item or any(value not in choices for value in values):
            return None
        type_ = "boolean" if field.type == "boolean" else "choice"
        return Label(
            names, type_, descriptions, (), tuple(map(wording, choices)), wording(values[0]) if values else None
        )
    places = [_places(text, field, value) for value in values]
    return Label(names, type_of(field), descriptions, _outermost(places)) if all(places) else None


def _places(text: str, field: Field, value: Any) -> list[tuple[int, int]]:
    if not isinstance(value, str) or field.kind_declared:
        mentions = find(field.kind, text, settle(text, None))
        if found := [(mention.start, mention.end) for mention in mentions if mention.value == value]:
            return found
    words = re.findall(r"\w+|[^\s,]", str(value))
    pattern = r"(?<![A-Z\d])(?:(?<![a-z])|(?=[A-Z]))(?i:" + r",?\s*".join(map(re.escape, words)) + r")(?![a-z\d])"
    return [match.span() for match in re.finditer(pattern, text)] if words else []


def _outermost(places: Iterable[list[tuple[int, int]]]) -> tuple[tuple[int, int], ...]:
    """Where one item's words are part of another's, they are not a mention of it."""
    kept: list[tuple[int, int]] = []
    for start, end in sorted((place for each in places for place in each), key=lambda place: (place[0], -place[1])):
        if not kept or start >= kept[-1][1]:
            kept.append((start, end))
    return tuple(kept)
