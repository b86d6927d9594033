"""Propose the rows of any list of objects."""

from fieldwright.engines.tables.engine import propose
from fieldwright.engines.tables.sums import unbalanced

__all__ = ["propose", "unbalanced"]
