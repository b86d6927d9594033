"""Read a table that was flattened to one cell a line, as text copied from a page often is."""

from collections.abc import Iterator
from itertools import count, takewhile

from fieldwright.engines.layout.terms import terms
from fieldwright.engines.tables.columns import Column, Columns
from fieldwright.engines.tables.entries import Row, read_entry
from fieldwright.engines.tables.glossary import Meanings, glossary_of
from fieldwright.engines.tables.records import Stretch
from fieldwright.engines.tables.shapes import summarises
from fieldwright.engines.tables.tokens import Sheet

_LONGEST_HEADING = 30


def stacked_stretches(sheet: Sheet, columns: Columns) -> Iterator[Stretch]:
    """Each run of lines that are only captions, and the cells that follow it in the same order."""
    index = 0
    while index < len(sheet.lines):
        headings = list(takewhile(bool, (_heading(sheet, columns, line) for line in count(index))))
        places = places_of(columns, headings)
        if len(places) > 1 and (rows := list(_rows(sheet, columns, places, index + len(headings), len(headings)))):
            yield Stretch(rows, index, {column: headings[at][column] for column, at in places.items()})
        index += len(headings) + 1


def _heading(sheet: Sheet, columns: Columns, index: int) -> Meanings:
    text = sheet.text(sheet.lines[index]) if index < len(sheet.lines) and len(sheet.lines[index].cells) == 1 else ""
    return caption_meanings(columns, text)


def caption_meanings(columns: Columns, text: str) -> Meanings:
    """What the text may mean, if it is a caption and little else."""
    if len(text) > _LONGEST_HEADING or any(map(str.isdigit, text)):
        return {}
    words = terms(text)
    start, end, meanings = next(glossary_of(columns).captions(words), (0, 0, {}))
    return meanings if start == 0 and 2 * end > len(words) else {}


def places_of(columns: Columns, headings: list[Meanings]) -> dict[Column, int]:
    """The heading that names each column best."""
    places: dict[Column, int] = {}
    for column in columns.all:
        free = [at for at, meanings in enumerate(headings) if column in meanings and at not in places.values()]
        if free:
            places[column] = max(free, key=lambda at: headings[at][column])
    return places


def _rows(sheet: Sheet, columns: Columns, places: dict[Column, int], first: int, width: int) -> Iterator[Row]:
    for line in range(first, len(sheet.lines) - width + 1, width):
        cells = {column: sheet.tokens(line + at) for column, at in places.items()}
        entries = {column: entry for column, cell in cells.items() if (entry := read_entry(sheet, column, cell))}
        is_shifted = any(column.holds == "number" and len(cell) > 2 for column, cell in cells.items())
        if len(entries) < len(places) or is_shifted or summarises(sheet.tokens(line)) == "total":
            return
        row = Row(line, entries, anchored=True)
        row.multiplies = row.has_product(columns)
        yield row
