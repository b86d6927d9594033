"""Read a table that is turned on its side, with a caption for each line and a record in each column."""

from collections.abc import Iterator
from itertools import groupby

from fieldwright.engines.tables.columns import Columns
from fieldwright.engines.tables.entries import Row, read_entry
from fieldwright.engines.tables.records import Stretch
from fieldwright.engines.tables.stacked import caption_meanings, places_of
from fieldwright.engines.tables.tokens import Sheet, Token, cells_of, span_of

_LEAST_SHARE_NAMED = 0.6


def transposed_stretches(sheet: Sheet, columns: Columns) -> Iterator[Stretch]:
    """Each block of equally wide lines whose first cells name most columns. The line above may name the records."""
    for width, group in groupby(range(len(sheet.lines)), key=lambda index: len(sheet.lines[index].cells)):
        lines = list(group)
        grid = [cells_of(sheet.tokens(index)) for index in lines] if width > 2 and len(lines) > 1 else []
        if not grid or any(
            len(cells) != width or any(cell[-1].text[-1] == ":" for cell in cells[1:]) for cells in grid
        ):
            continue
        captions = [caption_meanings(columns, sheet.text(span_of(cells[0]))) for cells in grid]
        places = places_of(columns, captions)
        if len(places) < max(2, _LEAST_SHARE_NAMED * len(columns.all)):
            continue
        values = {column: grid[at][1:] for column, at in places.items()}
        for column in columns.holding("text")[:1]:
            if column not in places and (names := _names(sheet, lines[0], grid, is_free=0 not in places.values())):
                values[column] = names
        rows = [Row(lines[0], anchored=True) for _ in range(width - 1)]
        for column, cells in values.items():
            for row, cell in zip(rows, cells, strict=True):
                row.entries |= {column: entry} if (entry := read_entry(sheet, column, cell)) else {}
        if all(len(row.entries) > 1 for row in rows):
            yield Stretch(rows, lines[0], {column: captions[at][column] for column, at in places.items()})


def _names(sheet: Sheet, first: int, grid: list[list[list[Token]]], *, is_free: bool) -> list[list[Token]]:
    """The cells over the records. With an empty corner, their line is narrower than the block."""
    above = cells_of(sheet.tokens(first - 1)) if first else []
    return above if len(above) == len(grid[0]) - 1 else grid[0][1:] if is_free else []
