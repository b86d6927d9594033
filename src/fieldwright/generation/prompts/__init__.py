"""Read the shape that an English prompt describes."""

from fieldwright.generation.prompts.outline import Outline, read_outline

__all__ = ["Outline", "read_outline"]
