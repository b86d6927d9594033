"""A table as it is printed: headings over columns, and rows that each have a role."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field

from fieldwright.structure.tables.pieces import Extent, Piece, Source
from fieldwright.structure.tables.roles import Role

Context = Sequence[Sequence[Piece]]
"""The lines over a table, nearest first."""


@dataclass(slots=True, eq=False)
class Row:
    role: Role
    cells: list[Piece | None]
    """One for each column. A merged cell is in each row and column that it spans."""
    line: int
    probability: float = 1.0
    """That it is a row of data."""
    cohesion: float = 1.0
    """The probability that it starts and ends at the right lines."""
    titles: tuple[Piece, ...] = ()
    """Of the groups that it is in, outermost first."""
    notes: list[Piece] = field(default_factory=list)
    context: Context = ()
    """Rows under one printing of the header share it."""
    page: int = 1
    is_bulleted: bool = False


@dataclass(slots=True, eq=False)
class Grid:
    source: Source
    columns: list[Extent]
    paths: list[list[Piece]]
    """For each column, its headings from the top level down."""
    rows: list[Row]
    headings_at: int | None = None
    """In a grid that was unfolded, the column that its headings became."""
    is_side: bool = False
    """Whether it is one of several that stand side by side, which are also given as one."""
    parts: dict[int, str] = field(default_factory=dict)
    """The columns that the rows themselves mark as a count, a price or a total."""

    @property
    def data(self) -> list[Row]:
        return [row for row in self.rows if row.role == "data"]

    @property
    def headings(self) -> list[str]:
        return [" ".join(piece.text for piece in path) for path in self.paths]
