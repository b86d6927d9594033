"""The reader engine: a second opinion, from the local models, on what the layout engine left open."""

from fieldwright.engines.reader.engine import consult

__all__ = ["consult"]
