"""The reader engine: a second opinion, from the local models, on what the layout engine left open."""

from fieldwright.engines.reader.engine import ReaderEngine

__all__ = ["ReaderEngine"]
