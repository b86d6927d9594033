"""Generate valid documents in five formats, and grade those that others wrote."""

from fieldwright.generation.generating import Generated, generate
from fieldwright.generation.grading import Grade, grade

__all__ = ["Generated", "Grade", "generate", "grade"]
