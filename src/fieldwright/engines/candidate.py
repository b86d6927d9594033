"""What engines hand to the shared pipeline."""

from __future__ import annotations

import dataclasses
import re
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain

from fieldwright.documents.document import Span
from fieldwright.schemas.field import Field
from fieldwright.schemas.field import Keys as Keys
from fieldwright.values.mention import Scalar

EXACT = "exact"
"""The feature of a value that the file states as data. It holds the value's confidence, which nothing is fitted to."""
INDIRECT = "indirect"
"""The feature of a value that is not written at its spans: it follows from them, or only a picture shows it."""
_PUNCTUATION = re.compile(r"[^\w+#]|_|(?<![a-z])#|#(?=\s*\d)")
"""What two spellings of one value may differ in. C, C++ and C# are three values, but #7 is 7."""


@dataclass(slots=True, eq=False)
class Candidate:
    """A possible value, with its evidence and what speaks for or against it."""

    value: Scalar
    spans: tuple[Span, ...]
    """Several where the value runs over lines; none for a judgement."""
    engine: str
    features: dict[str, float] = dataclasses.field(default_factory=dict)
    """Of this value for this field, each roughly within -3 to 3."""
    span_features: Mapping[str, float] = dataclasses.field(default_factory=dict)
    """Of the spans themselves. Candidates of different fields share one mapping."""
    doubt: str | None = None
    probability: float = 0.0


Row = dict[Keys, Candidate]
"""One item of a list, keyed from the item down. A list of single values has the one key `()`."""


@dataclass(slots=True, eq=False)
class Slot:
    """The candidates that the ranker scores for one single value, or for the items of one list of single values."""

    field: Field
    candidates: list[Candidate]
    features: dict[str, float] = dataclasses.field(default_factory=dict)
    """Of the field in this document. They bear on every candidate and on null."""
    null_probability: float = 1.0
    ranked_by: object = None
    """The ranker whose probabilities these are. An engine that changes the slot sets this to None."""


@dataclass(frozen=True, slots=True)
class Table:
    """One reading of a list. Its rows are numbered from 0 without gaps."""

    cells: dict[Keys, Candidate]
    score: float
    """The probability that these are the list's rows."""


@dataclass(frozen=True, slots=True)
class Vote:
    """An engine's answer for a single value or a whole list, with probabilities that the engine vouches for itself.

    A single value's candidates and null add up to at most 1, and the rest is "I cannot tell".
    """

    candidates: list[Candidate] = dataclasses.field(default_factory=list)
    rows: list[Row] = dataclasses.field(default_factory=list)
    null: float = 0.0
    """The probability that there is no value or, for a list, that a row or cell which it lacks is not there."""
    unanswered: frozenset[str] = frozenset()
    """The paths of a list's columns, or of the list for its rows, about whose gaps the vote says nothing."""
    features: Mapping[str, float] = dataclasses.field(default_factory=dict)
    """For the confidence of whichever value is chosen."""
    is_stacked: bool = False
    """Whether a fitted network weighs it against the ranker. The probabilities of any other vote stand."""
    is_final: bool = False
    """Whether the engine has weighed the other fields and the checks too, so that decoding leaves it alone."""


def overlap(some: Iterable[Span], others: Iterable[Span]) -> bool:
    return any(one.start < other.end and other.start < one.end for other in others for one in some)


def value_key(candidate: Candidate) -> Hashable:
    """Equal for candidates that give the same answer."""
    value = candidate.value
    return _PUNCTUATION.sub("", value.casefold()) if isinstance(value, str) else value


def spans_of(row: Row) -> list[Span]:
    return [span for cell in row.values() for span in cell.spans]


def position(row: Row) -> int:
    """Where the row stands. It is the middle cell's offset, since rows may share a heading far above them."""
    starts = sorted(span.start for span in spans_of(row))
    return starts[len(starts) // 2] if starts else 0


def pair_rows(rows: Sequence[Row], others: Sequence[Row]) -> Iterator[tuple[Row, Row]]:
    """Each row with the other that cites the same text or has the same values, then the others that are left."""

    def values(row: Row) -> Hashable:
        return frozenset((keys, value_key(cell)) for keys, cell in row.items())

    at_offset = {at: index for index, row in enumerate(others) for span in spans_of(row) for at in range(*span)}
    alike: dict[Hashable, list[int]] = defaultdict(list)
    for index, row in enumerate(others):
        alike[values(row)].append(index)
    free = set(range(len(others)))
    for row in rows:
        shared = Counter(at_offset.get(at, -1) for span in spans_of(row) for at in range(*span))
        partners = chain((index for index, _ in shared.most_common()), alike.get(values(row), ()))
        partner = next((index for index in partners if index in free), None)
        free.discard(partner)
        yield row, {} if partner is None else others[partner]
    yield from (({}, others[index]) for index in sorted(free))


def nest(keys: Keys, rows: Iterable[Row]) -> dict[Keys, Candidate]:
    """The cells of a list that stands at these keys."""
    return {(*keys, index, *at): cell for index, row in enumerate(rows) for at, cell in row.items()}


def rows_of(keys: Keys, cells: Mapping[Keys, Candidate]) -> list[Row]:
    """The rows of the list that stands at these keys."""
    rows: dict[str | int, Row] = {}
    for at, cell in cells.items():
        if at[: len(keys)] == keys and len(at) > len(keys):
            rows.setdefault(at[len(keys)], {})[at[len(keys) + 1 :]] = cell
    return [rows[index] for index in sorted(rows)]
