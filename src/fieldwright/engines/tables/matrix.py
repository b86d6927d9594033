"""Read a list of lists of single values."""

from itertools import groupby

from fieldwright.documents import Document
from fieldwright.engines.candidate import Candidate, Table, nest
from fieldwright.engines.tables.cells import Cells
from fieldwright.engines.tables.columns import columns_of
from fieldwright.engines.tables.gridded import plain_views
from fieldwright.engines.tables.tokens import Sheet
from fieldwright.schemas import Field
from fieldwright.structure.tables import Piece
from fieldwright.structure.tables.pieces import Pages
from fieldwright.values import Conventions

_UNSURE = 0.6
"""Nothing but its size says that a table is the one that was meant."""


def matrix(document: Document, field: Field, conventions: Conventions) -> list[Table]:
    """The table, or the run of lines of nothing but numbers, that has the most such values."""
    columns, pages = columns_of(field, ()), Pages(document)
    cells = Cells(Sheet(document, conventions, has_currency_column=False), columns)
    lines = [[pages.piece([word]) for cell in line.cells for word in cell.words] for line in document.lines]
    runs = groupby(lines, key=lambda pieces: len(pieces) * all(piece.kind == "number" for piece in pieces))
    options: list[list[list[Piece]]] = [list(run) for width, run in runs if width > 1]
    options += ([list(filter(None, row.cells)) for row in view.grid.data] for view in plain_views(document))
    tables = []
    for rows in options:
        read = ([entry for piece in row if (entry := cells.value(columns.all[0], piece))] for row in rows)
        found = (
            {
                (at,): Candidate(e.value, e.spans, "layout", doubt=e.doubt, probability=_UNSURE)
                for at, e in enumerate(row)
            }
            for row in read
            if row
        )
        tables.append(Table(nest(field.data_keys, found), _UNSURE))  # type: ignore[arg-type]
    return sorted((table for table in tables if table.cells), key=lambda table: -len(table.cells))[:1]
