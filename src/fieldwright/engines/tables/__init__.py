"""Propose the rows of any list of objects."""

from fieldwright.engines.tables.engine import TableEngine, propose
from fieldwright.engines.tables.observing import observe
from fieldwright.engines.tables.sums import unbalanced

__all__ = ["TableEngine", "observe", "propose", "unbalanced"]
