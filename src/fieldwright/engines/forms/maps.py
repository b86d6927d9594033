"""Open maps, such as `dict[str, str]`: each caption is a key."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from fieldwright.engines.candidate import Candidate, Keys, Table, overlap
from fieldwright.engines.forms.answers import Answers
from fieldwright.engines.wording import Index, wording
from fieldwright.schemas import Field, Schema
from fieldwright.structure.outline import outline
from fieldwright.structure.pairs import Pair
from fieldwright.structure.phrases import Phrase
from fieldwright.structure.sheet import Sheet
from fieldwright.values import Conventions

_SAME_TOPIC = 0.5


def fill_maps(
    schema: Schema, sheet: Sheet, conventions: Conventions, taken: Sequence[Candidate]
) -> dict[Field, list[Table]]:
    """A map gets the pairs of the section that it is named after, or else all those that no other field has."""
    maps = [field for field in schema.root.walk() if field.entry and None not in field.keys]
    if not maps:
        return {}
    found, answers = outline(sheet), Answers(conventions)
    sections = {pair: sheet.section(pair.caption) for pair in (*found.pairs, *found.groups)}
    headings = list(dict.fromkeys(heading for path in sections.values() for heading in path))
    own = {field: _section_of(field, headings) for field in maps}
    cited = [span for candidate in taken for span in candidate.spans]
    tables = {}
    for field, title in own.items():
        assert field.entry
        cells: dict[Keys, Candidate] = {}
        names = {child.name for child in field.children}
        for pair in sorted(sections, key=lambda pair: pair.caption.tokens[0].start):
            titles = {heading.text for heading in sections[pair]}
            if title in titles if title else titles.isdisjoint(own.values()):
                for key, candidate in _entries(field.entry, pair, answers):
                    if key not in names and (title or not overlap(candidate.spans, cited)):
                        cells[_free_keys(field, key, sections[pair], cells)] = candidate
        tables[field] = [Table(cells, 0.95)] if cells else []
    return tables


def _section_of(field: Field, headings: Sequence[Phrase]) -> str | None:
    asked = [wording(text) for text in (field.name, *field.labels, field.description) if text]
    if not (headings and asked):
        return None
    index = Index((heading.text for heading in headings), asked)
    fits = [(each.weights @ each.meant) * (1 + index.share(each.meant_back)) / 2 for each in map(index.match, asked)]
    best = np.sum(fits, axis=0)
    return index.texts[best.argmax()] if best.max() > _SAME_TOPIC else None


def _entries(entry: Field, pair: Pair, answers: Answers) -> list[tuple[str, Candidate]]:
    if pair.options and entry.type == "boolean" and not (pair.is_captioned and len(pair.options) == 2):
        return [
            (label.text, Candidate(bool(box.first.ticked), label.spans, "forms", probability=pair.probability))
            for label, box in pair.options
        ]
    given = [
        answer for answer in answers.of(entry, [pair]) if answer.items and answer.traits.opens and answer.traits.closes
    ]
    if not (given and pair.is_captioned):
        return []
    items = [answer.items[0] for answer in given[: None if pair.options and entry.type == "string" else 1]]
    value = ", ".join(str(item.value) for item in items) if len(items) > 1 else items[0].value
    spans = tuple(span for item in items for span in item.spans)
    return [
        (
            pair.caption.text.rstrip(" :"),
            Candidate(value, spans, "forms", doubt=items[0].doubt, probability=pair.probability),
        )
    ]


def _free_keys(field: Field, key: str, section: Sequence[Phrase], cells: dict[Keys, Candidate]) -> Keys:
    """A caption that comes again is told apart by its section, or else by a number."""
    keys = [key, *(f"{key} ({heading.text.rstrip(' :')})" for heading in section[-1:])]
    free = next((each for each in keys if (*field.data_keys, each) not in cells), None)
    count = 2
    while free is None or (*field.data_keys, free) in cells:
        free, count = f"{key} ({count})", count + 1
    return (*field.data_keys, free)
