"""A record on its way to becoming a result."""

from dataclasses import dataclass, field

from fieldwright.engines.candidate import Candidate, Keys
from fieldwright.errors import Problem
from fieldwright.models.usage import Usage


@dataclass(slots=True)
class Draft:
    """The values chosen so far. Each one's `probability` is its confidence."""

    values: dict[Keys, Candidate] = field(default_factory=dict)
    """One entry per non-null leaf. The items of a list are numbered from 0 without gaps."""
    missed: dict[Keys, float] = field(default_factory=dict)
    """For each null field or list, the probability that the document holds a value that was not taken."""
    errors: list[Problem] = field(default_factory=list)
    warnings: list[Problem] = field(default_factory=list)
    partial: bool = False
    usage: Usage = field(default_factory=Usage)
