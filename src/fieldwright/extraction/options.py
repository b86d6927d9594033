"""The few answers per field that are worth weighing against those of other fields."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Hashable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from fieldwright.engines.candidate import Candidate, Contest, Keys
from fieldwright.extraction.assemble import assemble
from fieldwright.extraction.ranker import value_key
from fieldwright.schemas import Field, Schema
from fieldwright.schemas.field import write_path

_FAINTEST = 0.002
_CONSTRAINTS = frozenset(
    {"pattern", "minLength", "maxLength", "minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum", "multipleOf"}
)
_INVALID = 0.02
"""What is left of the probability of a value that the schema forbids."""


@dataclass(frozen=True, slots=True)
class Option:
    """One answer for a field."""

    probability: float
    candidates: list[Candidate]
    """The places where a single value is written, likeliest first, or the cells of a table."""
    operands: dict[str, Any]
    """What checks read, by field path."""


@dataclass(frozen=True, slots=True)
class Question:
    """A field's options, likeliest first. Null comes after them."""

    field: Field
    options: list[Option]
    null: float

    @property
    def prior(self) -> NDArray[np.float64]:
        return np.array([*(option.probability for option in self.options), self.null + 1e-9])


def data_keys(field: Field) -> Keys:
    """The keys of a field that stands in no list, or of the list that it is the item of."""
    return tuple(key for key in field.keys if key is not None)


def options_of(contest: Contest, schema: Schema, most: int | None = None) -> list[Option]:
    """The contest's distinct values, each with the probability of all its mentions."""
    mentions: dict[Hashable, list[Candidate]] = defaultdict(list)
    live = (candidate for candidate in contest.candidates if candidate.probability > _FAINTEST / 4)
    for candidate in sorted(live, key=lambda candidate: -candidate.probability):
        mentions[value_key(candidate)].append(candidate)
    options = [
        Option(probability, alike, {contest.field.path: alike[0].value})
        for alike in mentions.values()
        if (probability := sum(candidate.probability for candidate in alike)) > _FAINTEST
    ]
    if contest.field.keys[-1] is not None and not _CONSTRAINTS.isdisjoint(contest.field.json):
        options = _favour_valid(options, contest.field, schema)
    return sorted(options, key=lambda option: -option.probability)[:most]


def _favour_valid(options: list[Option], field: Field, schema: Schema) -> list[Option]:
    """Forbidden values give way to allowed ones but not to null, so that one that is plainly meant gets reported."""
    weights = [
        option.probability * (1 if _allowed(field, option.candidates[0], schema) else _INVALID) for option in options
    ]
    total = sum(option.probability for option in options)
    return [
        replace(option, probability=total * weight / sum(weights))
        for option, weight in zip(options, weights, strict=True)
    ]


def _allowed(field: Field, candidate: Candidate, schema: Schema) -> bool:
    keys = data_keys(field)
    return all(problem.path != write_path(keys) for problem in schema.validate(assemble(schema, {keys: candidate})))
