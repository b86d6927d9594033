"""Read the shape and the facts that an English prompt states, and keep account of what was not understood."""

from fieldwright.generation.prompts.outline import read_outline
from fieldwright.generation.prompts.sketch import Outline

__all__ = ["Outline", "read_outline"]
