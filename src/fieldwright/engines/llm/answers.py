"""What a model said about one question, once tied to the document."""

from __future__ import annotations

import re
from dataclasses import dataclass, field

from fieldwright.documents import Span
from fieldwright.engines.candidate import Candidate, Keys
from fieldwright.engines.llm.source import letters
from fieldwright.errors import Problem
from fieldwright.values.mention import Scalar

Row = dict[Keys, Candidate]
"""One item of a list, keyed from the item down. A list of single values has the one key `()`."""

# These are no punctuation: they tell A+ from A-, C++ from C# and <18 from >18.
_TELLING_SIGNS = re.compile(r"^[<>≤≥](?= ?\d)|(?<=\w)[+#-]+$")


@dataclass(slots=True)
class Answer:
    """The answer for a single value or a list, from one passage or from several."""

    options: list[Candidate] = field(default_factory=list)
    """For a single value: each place where the document states what a passage's answer was."""
    rows: list[Row] = field(default_factory=list)
    rejected: list[Problem] = field(default_factory=list)
    """The values that were withheld, each with the model's words."""
    passages: list[Span] = field(default_factory=list)
    """The passages for which the model gave a value."""
    complete: bool = True
    """Whether every request for it was answered."""

    @property
    def is_whole(self) -> bool:
        """Whether what the answer lacks is what the model holds to be absent."""
        return self.complete and not self.rejected

    def add(self, other: Answer) -> list[Row]:
        """Take in the answer from another passage, and return the rows that are new."""
        known = set(map(_identity, self.rows))
        new_rows = [row for row in other.rows if _identity(row) not in known]
        self.rows = sorted(self.rows + new_rows, key=position) if self.rows else new_rows
        self.options += other.options
        self.rejected += other.rejected
        self.passages += other.passages
        return new_rows


def position(row: Row) -> int:
    """Where the row stands. It is the middle cell's offset, since rows may share a heading far above them."""
    starts = sorted(span.start for span in spans_of(row))
    return starts[len(starts) // 2] if starts else 0


def spans_of(row: Row) -> list[Span]:
    return [span for cell in row.values() for span in cell.spans]


def comparable(value: Scalar) -> Scalar:
    """The value in a form in which two spellings of it are equal."""
    if not (isinstance(value, str) and (plain := letters(value))):
        return value
    return plain + "".join(_TELLING_SIGNS.findall(value.strip()))


def _identity(row: Row) -> object:
    """A table may repeat a row of figures, so its place tells it apart. A name is the same wherever it stands."""
    has_figures = any(type(cell.value) in (int, float) for cell in row.values())
    return frozenset((keys, comparable(cell.value), cell.spans if has_figures else ()) for keys, cell in row.items())
