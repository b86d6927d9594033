"""Fills single values from the captions, boxes and ticks of a page."""

from fieldwright.engines.forms.engine import FormsEngine, is_settled

__all__ = ["FormsEngine", "is_settled"]
