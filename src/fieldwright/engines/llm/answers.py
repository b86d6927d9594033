"""What a model said about one question, once tied to the document."""

from __future__ import annotations

from dataclasses import dataclass, field

from fieldwright.documents import Span
from fieldwright.engines.candidate import Candidate, Row
from fieldwright.engines.llm.rows import Merger
from fieldwright.errors import Problem

_FEWEST_TO_TELL = 3


@dataclass(slots=True)
class Answer:
    """The answer for a single value or a list, from one passage or from several."""

    options: list[Candidate] = field(default_factory=list)
    """For a single value: each place where the document states what a passage's answer was."""
    rows: list[Row] = field(default_factory=list)
    written: int = 0
    """How many rows the model wrote, repeated and invented ones included."""
    rejected: list[Problem] = field(default_factory=list)
    """The values that were withheld, each with the model's words."""
    passages: list[Span] = field(default_factory=list)
    """The passages for which the model gave a value."""
    complete: bool = True
    """Whether every request for it was answered."""
    _merger: Merger = field(default_factory=Merger, repr=False, compare=False)

    @property
    def is_whole(self) -> bool:
        """Whether what the answer lacks is what the model holds to be absent."""
        return self.complete and not self.rejected

    @property
    def runs_on(self) -> bool:
        """Whether most of a reply's rows were repeats or inventions."""
        return self.written > max(2 * len(self.rows), _FEWEST_TO_TELL)

    def add(self, other: Answer) -> list[Row]:
        """Take in the answer from another passage, and return the rows that are new or have grown."""
        wasted = self.written - len(self.rows) + other.written - len(other.rows)
        new_rows = self._merger.add(other.rows)
        self.rows = self._merger.rows
        self.written = len(self.rows) + wasted
        self.options += other.options
        # A clause stands in one passage, and of all the others a model says that there is none.
        self.options = [option for option in self.options if option.value is True] or self.options
        self.rejected += other.rejected
        self.passages += other.passages
        return new_rows
