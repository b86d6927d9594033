"""Tables as grids: from markup, from ruling lines, and from alignment."""

from fieldwright.structure.tables.finding import grids_of
from fieldwright.structure.tables.grid import Grid, Row
from fieldwright.structure.tables.pieces import Piece

__all__ = ["Grid", "Piece", "Row", "grids_of"]
