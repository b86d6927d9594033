"""Read a list of lists of single values."""

from itertools import groupby

from fieldwright.engines.candidate import Candidate, Row, Table, nest
from fieldwright.engines.tables.cells import Cells
from fieldwright.engines.tables.gridded import views_of
from fieldwright.structure.tables import Piece

_UNSURE = 0.6
"""Nothing but its size says that a table is the one that was meant."""


def matrix(cells: Cells) -> list[Table]:
    """The table, or the run of lines of nothing but numbers, that has the most such values."""
    views = views_of(cells.document)

    def read(pieces: list[Piece]) -> Row:
        entries = filter(None, (cells.value(cells.columns.all[0], piece) for piece in pieces))
        return {
            (at,): Candidate(entry.value, entry.spans, "layout", doubt=entry.doubt, probability=_UNSURE)
            for at, entry in enumerate(entries)
        }

    lines = [[views.pages.piece([word]) for cell in line.cells for word in cell.words] for line in cells.document.lines]
    runs = groupby(lines, key=lambda pieces: len(pieces) * all(piece.kind == "number" for piece in pieces))
    options = [list(run) for width, run in runs if width > 1]
    options += ([list(filter(None, row.cells)) for row in view.grid.data] for view in views.tables)
    found = (nest(cells.columns.field.data_keys, filter(None, map(read, rows))) for rows in options)
    return [Table(best, _UNSURE)] if (best := max(found, key=len, default=None)) else []
