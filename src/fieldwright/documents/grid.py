"""Paragraphs and tables that have no page of their own, set on a grid of characters."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import groupby, pairwise
from typing import NamedTuple

from fieldwright.documents.normalise import normalise
from fieldwright.documents.page import Page, Phrase, Token

COLUMN_WIDTH = 6.0
LINE_HEIGHT = 12.0
_GUTTER = 3
_CELL = re.compile(r"\S+(?: \S+)*")


class TableCell(NamedTuple):
    column: int
    blocks: list[Block]


Block = str | list[TableCell]
"""A paragraph, or a row of a table. Rows that follow each other share their columns."""


class Entry(NamedTuple):
    """A cell that is not empty, measured in characters."""

    column: int
    width: int


_GridLine = list[tuple[int, str]]
"""Texts, each with the grid column at which it starts."""


def table_row(texts: Iterable[str]) -> list[TableCell]:
    return [TableCell(column, [text]) for column, text in enumerate(texts) if text]


def typeset(blocks: Iterable[Block]) -> Page:
    """One page on which the cells of each table column stand under each other."""
    lines = enumerate(_lines(blocks))
    return [[_phrase(start, text, number) for start, text in line] for number, line in lines if line]


def column_starts(rows: Iterable[list[Entry]]) -> dict[int, int]:
    """Where each column starts. As in a spreadsheet, a long text runs on into the empty cells beside it."""
    neighbours: dict[int, list[Entry]] = defaultdict(list)
    narrowest: dict[int, int] = {}
    for row in rows:
        for entry in row:
            narrowest[entry.column] = min(entry.width, narrowest.get(entry.column, entry.width))
        for before, entry in pairwise(row):
            neighbours[entry.column].append(before)
    starts: dict[int, int] = {}
    earliest = 0
    for column in sorted(narrowest):
        starts[column] = max([earliest, *(starts[left.column] + left.width + _GUTTER for left in neighbours[column])])
        earliest = starts[column] + narrowest[column] + _GUTTER
    return starts


def _lines(blocks: Iterable[Block]) -> list[_GridLine]:
    lines: list[_GridLine] = []
    for is_text, group in groupby(_with_tabs_as_rows(blocks), key=lambda block: isinstance(block, str)):
        if is_text:
            lines += ([(cell.start(), cell[0]) for cell in _CELL.finditer(str(line))] for line in group)
        else:
            lines += _table([row for row in group if isinstance(row, list)])
    return lines


def _with_tabs_as_rows(blocks: Iterable[Block]) -> Iterator[Block]:
    for block in blocks:
        if isinstance(block, str):
            for line in normalise(block).split("\n"):
                yield table_row(map(str.strip, re.split(r"\t+", line))) if "\t" in line else line
        else:
            yield block


def _table(rows: list[list[TableCell]]) -> list[_GridLine]:
    laid = [[(cell.column, lines) for cell in row if (lines := _trimmed(_lines(cell.blocks)))] for row in rows]
    starts = column_starts([Entry(column, _width(lines)) for column, lines in row] for row in laid)
    table: list[_GridLine] = []
    for row in laid:
        merged: list[_GridLine] = [[] for _ in range(max((len(lines) for _, lines in row), default=1))]
        for column, lines in row:
            for target, line in zip(merged, lines, strict=False):
                target += ((starts[column] + start, text) for start, text in line)
        table += merged
    return table


def _trimmed(lines: list[_GridLine]) -> list[_GridLine]:
    filled = [index for index, line in enumerate(lines) if line]
    return lines[filled[0] : filled[-1] + 1] if filled else []


def _width(lines: list[_GridLine]) -> int:
    return max(start + len(text) for line in lines for start, text in line)


def _phrase(start: int, text: str, line: int) -> Phrase:
    phrase = []
    for word in text.split(" "):
        end = start + len(word)
        phrase.append(
            Token(word, start * COLUMN_WIDTH, line * LINE_HEIGHT, end * COLUMN_WIDTH, (line + 1) * LINE_HEIGHT)
        )
        start = end + 1
    return phrase
