"""A first schema, drafted from the captions, tick boxes and tables of one sample."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import chain, count
from typing import Any, NamedTuple

import regex

from fieldwright.documents import Document
from fieldwright.errors import DocumentError
from fieldwright.extraction.sources import Source, open_source
from fieldwright.limits import DEFAULT_LIMITS, Limits
from fieldwright.schemas.kinds import guess_kind
from fieldwright.structure.outline import outline
from fieldwright.structure.pairs import Pair
from fieldwright.structure.sheet import Sheet
from fieldwright.structure.tables import Grid, grids_of
from fieldwright.structure.words import answer, is_blank, weight
from fieldwright.values import KINDS, Conventions, address_traits, parse, settle

_MOST_FIELDS, _MOST_SAMPLES = 200, 20
_LONGEST_NAME, _LONGEST_CAPTION = 6, 20
"""In words."""
_NUMBERING = re.compile(r"^(?:\d{1,2}[a-z]?[.)]?|\(?[a-zA-Z]\)|[A-Z]\.)\s+(?=\D)")
_ASIDE = re.compile(r"['’]|(?<= )\([^()]*\)|(?<= )\d[\d.,]* ?%")
_FUNCTION_WORD = 0.2
_CODE = re.compile(r"0\d+|\d{6,}|\+.*")
"""Digits that a number would spoil."""

Json = dict[str, Any]


class _Draft(NamedTuple):
    caption: str
    json: Json
    section: str = ""
    start: int = 0


def suggest_schema(
    source: Source | Document,
    *,
    password: str | None = None,
    locale: str | None = None,
    limits: Limits = DEFAULT_LIMITS,
) -> Json:
    """A JSON Schema for documents like this one, to prune and rename. It is drafted offline."""
    document = open_source(source, password, limits)
    conventions = settle(document.text, locale)
    grids = [grid for grid in grids_of(document) if _is_list(grid)]
    drafts = [*_singles(document, grids, conventions), *(_table(grid, conventions) for grid in grids)]
    if not drafts:
        raise DocumentError(
            "The document has no captioned values, tick boxes or tables to draft a schema from. "
            "Name the fields yourself, as in 'name, age int'.",
            "nothing_to_suggest",
        )
    return _object(sorted(drafts, key=lambda draft: draft.start))


def _is_list(grid: Grid) -> bool:
    """A boxed form is a grid too, but a ragged one, with captions among its cells."""
    headings = [heading for heading in grid.headings if heading]
    cells = [cell for row in grid.data for cell in row.cells if cell]
    if grid.is_side or not cells or 2 * len(set(headings)) < len(grid.paths):
        return False
    is_form = (
        2 * len(cells) < len(grid.data) * len(grid.paths)
        or sum(cell.text.endswith(":") for cell in cells) > 0.1 * len(cells)
        or any(len(heading.split()) > 2 * _LONGEST_NAME for heading in headings)
    )
    has_figures = sum(cell.kind == "number" for cell in cells) > 1
    return not is_form and (len(grid.data) > 1 or (has_figures and len(grid.rows) > 1))


def _singles(document: Document, grids: Sequence[Grid], conventions: Conventions) -> Iterator[_Draft]:
    cells = [cell for grid in grids for row in grid.data for cell in row.cells if cell]
    cells += [heading for grid in grids for path in grid.paths for heading in path]
    tabled = {word.start for cell in cells for word in cell.words}
    sheet = Sheet(document)
    found, seen = outline(sheet), set()
    for pair in (*found.pairs, *found.groups):
        start, caption = pair.caption.tokens[0].start, _caption(pair.caption.text)
        value = pair.value.text if pair.value else ""
        is_caption = any(map(str.isalpha, caption)) and len(caption.split()) <= _LONGEST_CAPTION
        if not is_caption or start in tabled or (pair.value and pair.value.tokens[0].start in tabled):
            continue
        if not pair.caption.is_closed and _is_address(f"{pair.caption.first.whole.text}\n{value}"):
            continue
        section = "".join(_caption(heading.text) for heading in sheet.section(pair.caption)[-1:])
        # Each page of a form may repeat its head.
        if (key := (caption, value or section)) not in seen:
            seen.add(key)
            fields = _choices(pair) if pair.options else [(caption, _type(caption, [value], conventions))]
            yield from (_Draft(name, json, section, start) for name, json in fields)


def _is_address(lines: str) -> bool:
    """A street over its town looks like a numbered caption over its value."""
    return {"house_number", "has_postcode"} <= set(address_traits(lines)) and lines[0].isdigit()


def _choices(pair: Pair) -> list[tuple[str, Json]]:
    labels = list(dict.fromkeys(_caption(option.label.text) for option in pair.options))
    if len(labels) == 1 and answer(labels[0]) is None:
        return [(labels[0], {"type": "boolean"})]
    if not pair.is_captioned:
        return [(label, {"type": "boolean"}) for label in labels if answer(label) is None]
    json: Json = {"type": "string", "enum": labels}
    if all(answer(label) is not None for label in labels):
        json = {"type": "boolean"}
    elif sum(option.ticked for option in pair.options) > 1:
        json = {"type": "array", "items": json}
    return [(_caption(pair.caption.text), json)]


def _table(grid: Grid, conventions: Conventions) -> _Draft:
    rows, columns = grid.data, []
    if len({row.titles[-1].text for row in rows if row.titles}) > 1:
        columns.append(_Draft("Group", {"type": "string"}))
    for at, heading in enumerate(grid.headings):
        if values := [cell.text for row in rows if (cell := row.cells[at])] or ([""] if heading else []):
            caption = heading.rstrip(": ") or "Name"
            columns.append(_Draft(caption, _type(caption, values, conventions)))
    above = [_caption(line[0].text) for line in rows[0].context[:1] if len(line) == 1]
    title = next(
        (text for text in above if re.fullmatch(r"[^\d:.,]+", text) and len(text.split()) <= _LONGEST_NAME), ""
    )
    start = min(cell.words[0].start for cell in rows[0].cells if cell)
    return _Draft(title or "Rows", {"type": "array", "items": _object(columns)}, start=start)


def _type(caption: str, values: Sequence[str], conventions: Conventions) -> Json:
    """The narrowest type that holds every value. Where there is none, the caption may tell."""
    samples = [value for value in values if not is_blank(value)][:_MOST_SAMPLES]
    named = guess_kind(caption.replace("#", " number"), "", "string")

    def all_are(kind: str) -> bool:
        return all(parse(kind, sample, conventions) for sample in samples)

    if not samples:
        return _of_kind(named if named in ("date", "email") else "text")
    if all(answer(sample) is not None and len(sample) > 1 for sample in samples):
        return {"type": "boolean"}
    if named in ("identifier", "phone", "tax_id") or any(map(_CODE.fullmatch, samples)):
        return _of_kind("text")
    has_letters = any(char.isalpha() for sample in samples for char in sample)
    for kind in ("email", "iban", *(("date", "time") if named in ("date", "time") else ()), "number", "date", "time"):
        if all_are(kind) and (kind != "number" or all(any(map(str.isdigit, sample)) for sample in samples)):
            return _of_kind("datetime" if kind == "date" and all_are("datetime") else kind)
    return _of_kind("number" if has_letters and all_are("amount") else "text")


def _of_kind(name: str) -> Json:
    kind = KINDS[name]
    if kind.formats:
        return {"type": kind.type, "format": kind.formats[0]}
    return {"type": kind.type} | ({"x-kind": name} if kind.is_tidied else {})


def _object(drafts: Sequence[_Draft]) -> Json:
    """Equal captions are told apart by their sections, and else by number."""
    drafts = drafts[:_MOST_FIELDS]
    sections = Counter(name for name, _ in {(_name(draft.caption), draft.section) for draft in drafts})
    properties: Json = {}
    for draft in drafts:
        stem = _name(draft.caption)
        if sections[stem] > 1 and 0 < len(draft.section.split()) <= _LONGEST_NAME:
            stem = f"{_name(draft.section)}_{stem}"
        names = chain([stem], (f"{stem}_{at}" for at in count(2)))
        properties[next(name for name in names if name not in properties)] = {"title": draft.caption, **draft.json}
    return {"type": "object", "properties": properties}


def _caption(text: str) -> str:
    return _NUMBERING.sub("", text).strip(" :：*_")


def _name(caption: str) -> str:
    spelled = _ASIDE.sub("", caption.lower()).replace("#", " number ").replace("%", " percent ")
    words = regex.findall(r"\w+", spelled)  # Unlike `re`, it takes in the combining marks of Hindi and Thai.
    if len(words) > _LONGEST_NAME:
        words = [word for word in words if weight(word) > _FUNCTION_WORD][:_LONGEST_NAME]
    return "_".join(words) or "value"
