"""Labelled slots as sparse matrices."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from fieldwright.engines.candidate import Slot, value_key
from fieldwright.evaluation.matching import same
from fieldwright.extraction.ranker import NULL_FEATURES
from fieldwright.schemas import Field

Indices = NDArray[np.intp]
_UNLABELLED = object()
_LIST_VALUE_WEIGHT = 0.5


class Vocabulary(dict[str, int]):
    """Numbers the features as they are met."""

    def __missing__(self, feature: str) -> int:
        self[feature] = len(self)
        return len(self) - 1

    def matrix(self, bags: Sequence[Mapping[str, float]]) -> csr_array:
        """A row for each set of features."""
        columns = np.fromiter(map(self.__getitem__, chain.from_iterable(bags)), np.int32)
        values = np.fromiter(chain.from_iterable(bag.values() for bag in bags), np.float32)
        starts = np.cumsum([0, *map(len, bags)], dtype=np.int32)
        return csr_array((values, columns, starts), shape=(len(bags), len(self)))


@dataclass(frozen=True, slots=True)
class Encoded:
    """The queries of one document. In each, the right rows should win against the others; the last row is null."""

    bags: csr_array
    rows: Indices
    """For each row, the three bags that add up to its features: its place, its own features and its slot's."""
    right: NDArray[np.bool_]
    sizes: Indices
    """The number of rows in each query."""
    fields: list[str]
    weights: NDArray[np.float32]
    group: str
    unfound: list[tuple[str, Any]]
    """The labels that no candidate has, each with its field's path. They teach nothing."""


def encode(
    slots: Sequence[Slot], expected: Mapping[str, Any], vocabulary: Vocabulary, group: str, weight: float = 1.0
) -> Encoded:
    """Find each label among the candidates of its field."""
    bags: list[Mapping[str, float]] = [{}, NULL_FEATURES]
    numbers: dict[int, int] = {}

    def number(bag: Mapping[str, float]) -> int:
        if bag and id(bag) not in numbers:
            numbers[id(bag)] = len(bags)
            bags.append(bag)
        return numbers.get(id(bag), 0)

    rows: list[tuple[int, int, int]] = []
    right: list[bool] = []
    sizes, fields, weights, unfound = [], [], [], []
    for slot in slots:
        field, label = slot.field, _label_of(expected, slot.field)
        if label is _UNLABELLED:
            continue
        labels = [each for each in (label if isinstance(label, list) else [label]) if each not in (None, "")]
        matching = [[same(candidate.value, each) for each in labels] for candidate in slot.candidates]
        missing = [each for at, each in enumerate(labels) if not any(matches[at] for matches in matching)]
        unfound += [(field.path, each) for each in missing]
        if missing and not field.is_item:
            continue
        for members in _queries(slot):
            shared = number(slot.features)
            rows += [
                (number(slot.candidates[at].span_features), number(slot.candidates[at].features), shared)
                for at in members
            ]
            rows.append((0, 1, shared))
            verdicts = [any(matching[at]) for at in members]
            right += [*verdicts, not any(verdicts)]
            sizes.append(len(members) + 1)
            fields.append(field.path)
            weights.append(weight * (_LIST_VALUE_WEIGHT if field.is_item else 1))
    return Encoded(
        vocabulary.matrix(bags),
        np.array(rows, np.intp).reshape(-1, 3),
        np.array(right, bool),
        np.array(sizes, np.intp),
        fields,
        np.array(weights, np.float32),
        group,
        unfound,
    )


def is_labelled(expected: Mapping[str, Any], field: Field) -> bool:
    """Whether the labels say anything about the field, if only that it is absent."""
    return _label_of(expected, field) is not _UNLABELLED


def _label_of(expected: Any, field: Field) -> Any:
    for key in field.keys:
        if key is None or expected is None:
            break
        if not isinstance(expected, Mapping) or key not in expected:
            return _UNLABELLED
        expected = expected[key]
    return expected


def _queries(slot: Slot) -> Iterator[list[int]]:
    """All the candidates together or, for a list, those of each value on their own."""
    members: dict[Hashable, list[int]] = defaultdict(list)
    for at, candidate in enumerate(slot.candidates):
        members[value_key(candidate) if slot.field.is_item else None].append(at)
    return iter(members.values())
