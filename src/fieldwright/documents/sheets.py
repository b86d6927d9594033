"""Sheets of cells, from whichever format."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import groupby

from fieldwright.documents.content import Content
from fieldwright.documents.document import Erasure
from fieldwright.documents.grid import Block, TableCell, text_of, typeset
from fieldwright.errors import Problem
from fieldwright.limits import Limits

Place = tuple[int, int]
"""A row and a column, from 0."""
_FAILED = re.compile(r"#(?:DIV/0!|REF!|VALUE!|NAME\?|NUM!|NULL!|SPILL!|CALC!)|Err:\d{3}")
"""Not #N/A, which is also how a sheet says that there is no value."""


@dataclass(slots=True)
class Sheet:
    name: str = ""
    cells: dict[Place, list[Block]] = field(default_factory=dict)
    merged: dict[Place, Place] = field(default_factory=dict)
    """The last place of each merged range, by its first."""
    hidden_rows: set[int] = field(default_factory=set)
    """Not those that a filter hides, which are still data."""
    hidden_columns: set[int] = field(default_factory=set)
    uncalculated: list[Place] = field(default_factory=list)
    """Programs that write workbooks leave it to the spreadsheet to work out formulas."""
    boxes: list[Block] = field(default_factory=list)
    erasures: list[Erasure] = field(default_factory=list)

    def blocks(self) -> Iterator[Block]:
        """The rows, without empty columns, and with one blank row for any number."""
        shown = {}
        for place, blocks in self.cells.items():
            if seen := self.first_shown(place):
                shown[seen] = blocks, self.merged.get(place, place)
            else:
                self.erasures.append(Erasure("hidden", 1, text_of(blocks)))
        rows, columns = sorted({row for row, _ in shown}), sorted({column for _, column in shown})
        covered: dict[int, int] = {}
        reach = rows[0] if rows else 0
        for index, (row, places) in enumerate(groupby(sorted(shown), key=lambda place: place[0])):
            if any(skipped not in self.hidden_rows for skipped in range(reach + 1, row)):
                yield []
            cells = []
            for place in places:
                blocks, (bottom, right) = shown[place]
                start, end = bisect_left(columns, place[1]), bisect_right(columns, right)
                if covered.get(start, -1) >= row:
                    self.erasures.append(Erasure("hidden", 1, text_of(blocks)))
                    continue
                covered.update(dict.fromkeys(range(start, end), bottom))
                cells.append(TableCell(start, blocks, end - start, bisect_right(rows, bottom) - index))
                reach = max(reach, bottom)
            yield cells
        yield from ["", *self.boxes] if self.boxes else []

    def first_shown(self, place: Place) -> Place | None:
        """Where a cell is seen. A merged one is as long as any of its rows and columns is."""
        (top, left), (bottom, right) = place, self.merged.get(place, place)
        row = next((row for row in range(top, bottom + 1) if row not in self.hidden_rows), None)
        column = next((column for column in range(left, right + 1) if column not in self.hidden_columns), None)
        return None if row is None or column is None else (row, column)


def content_of(sheets: Iterable[Sheet], limits: Limits) -> Content:
    """One page for each sheet."""
    pages = []
    characters = 0
    for number, sheet in enumerate(sheets, 1):
        limits.enforce("max_pages", number, "The number of sheets")
        texts = {place: text_of(blocks) for place, blocks in sheet.cells.items()}
        characters += sum(map(len, texts.values())) + len(texts)
        for failed in (place for place, text in texts.items() if _FAILED.fullmatch(text)):
            del sheet.cells[failed]
            sheet.uncalculated.append(failed)
        limits.enforce("max_characters", characters, "The number of characters read so far")
        pages.append(page := typeset(sheet.blocks()))
        page.erasures += sheet.erasures
        if place := next(filter(sheet.first_shown, sheet.uncalculated), None):
            cell = f"{sheet.name}!{_letters(place[1])}{place[0] + 1}"
            message = (
                f"The formula in {cell} has no result. Open the file in a spreadsheet, mend any error and save it."
            )
            page.unread.append(Problem(None, "formula_not_calculated", message))
    return Content.joined(pages)


def _letters(column: int) -> str:
    return (_letters(column // 26 - 1) if column >= 26 else "") + chr(ord("A") + column % 26)
