"""Read the keys and facts of a prompt. A clause is read whole, or reported as not understood."""

from fieldwright.generation.prompts.lines import read_outline
from fieldwright.generation.prompts.outline import Outline

__all__ = ["Outline", "read_outline"]
