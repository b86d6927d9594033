"""The layout engine: typed candidates, described by their captions, position and arithmetic."""

from fieldwright.engines.layout.captions import Captions
from fieldwright.engines.layout.engine import Layout, LayoutEngine, captions_of, slot_fields

__all__ = ["Captions", "Layout", "LayoutEngine", "captions_of", "slot_fields"]
