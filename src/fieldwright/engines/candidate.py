"""What engines hand to the shared pipeline."""

from __future__ import annotations

import dataclasses
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from fieldwright.documents.document import Span
from fieldwright.schemas.field import Field
from fieldwright.schemas.field import Keys as Keys
from fieldwright.values.mention import Scalar


def overlap(some: Iterable[Span], others: Iterable[Span]) -> bool:
    return any(one.start < other.end and other.start < one.end for other in others for one in some)


@dataclass(slots=True, eq=False)
class Candidate:
    """A possible value, with its evidence and what speaks for or against it."""

    value: Scalar
    spans: tuple[Span, ...]
    """Several where the value runs over lines; none for a judgement."""
    engine: str
    signals: dict[str, float] = dataclasses.field(default_factory=dict)
    """Named features of this value for this field, each roughly within -3 to 3."""
    place: Mapping[str, float] = dataclasses.field(default_factory=dict)
    """Named features of the spans themselves. Candidates of different fields share one mapping."""
    doubt: str | None = None
    probability: float = 0.0


@dataclass(slots=True, eq=False)
class Contest:
    """The candidates for one single value, or for the items of one list of single values."""

    field: Field
    candidates: list[Candidate]
    signals: dict[str, float] = dataclasses.field(default_factory=dict)
    """Named features of the field in this document. They bear on every candidate and on null."""
    null_probability: float = 1.0
