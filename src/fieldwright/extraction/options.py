"""The answers to one single value or list, as ranking hands them to decoding."""

from __future__ import annotations

import dataclasses
from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from fieldwright.documents import Span
from fieldwright.engines.candidate import Candidate, Keys
from fieldwright.schemas import Field
from fieldwright.schemas.field import write_path

FAINTEST = 0.002
"""The probability below which an answer is dropped."""
WORTH_GIVING = 0.4
"""A value adds to F1, on average, when it is right about this often."""


@dataclass(frozen=True)
class Option:
    """One answer for a single value or a list."""

    probability: float
    candidates: list[Candidate] = dataclasses.field(default_factory=list)
    """The places where a single value is written, likeliest first."""
    features: Mapping[str, float] = dataclasses.field(default_factory=dict)
    """What the confidence of a single value is fitted on."""
    cells: Mapping[Keys, Candidate] = dataclasses.field(default_factory=dict)
    """A list's values, under their full keys."""

    def answer(self, probability: float, cited: Collection[tuple[Span, ...]] = ()) -> Candidate:
        """The single value where it is written, preferring a place that is not cited yet."""
        best = max(
            self.candidates, key=lambda each: (bool(each.spans), each.probability * (0.1 if each.spans in cited else 1))
        )
        doubt = best.doubt if all(candidate.doubt for candidate in self.candidates) else None
        return Candidate(best.value, best.spans, best.engine, dict(self.features), doubt=doubt, probability=probability)

    def operands(self, field: Field) -> Mapping[str, Any]:
        """What checks read, by field path."""
        return {field.path: self.candidates[0].value} if self.candidates else self._columns

    @cached_property
    def _columns(self) -> dict[str, list[Any]]:
        columns = defaultdict(list)
        for keys, cell in self.cells.items():
            columns[write_path(key if isinstance(key, str) else None for key in keys)].append(cell.value)
        return columns


@dataclass(frozen=True, slots=True)
class Ranking:
    """The options for a single value or an outermost list, likeliest first. Null comes after them."""

    field: Field
    options: list[Option]
    null: float
    is_voted: bool = False
    is_final: bool = False

    @property
    def prior(self) -> NDArray[np.float64]:
        return np.array([*(option.probability for option in self.options), self.null + 1e-9])


def pick(belief: NDArray[np.float64] | Sequence[float]) -> int:
    """The likeliest value, unless it is too unlikely and null is likelier. Null is the last option."""
    null = len(belief) - 1
    best = max(range(null), key=belief.__getitem__, default=null)
    return best if belief[best] >= min(WORTH_GIVING, belief[null]) else null


def operands(rankings: Sequence[Ranking], picks: Sequence[int]) -> dict[str, Any]:
    """What checks read if these options are picked."""
    picked = (
        (each.field, option) for each, at in zip(rankings, picks, strict=True) for option in each.options[at:][:1]
    )
    return {path: value for field, option in picked for path, value in option.operands(field).items()}
