"""Labelled slots as sparse matrices."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import chain

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from fieldwright.extraction.ranker import NULL_FEATURES
from fieldwright.learning.examples import Example

Indices = NDArray[np.intp]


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


def encode(example: Example, vocabulary: Vocabulary) -> Encoded:
    bags: list[Mapping[str, float]] = [{}, NULL_FEATURES]
    numbers: dict[int, int] = {}

    def number(bag: Mapping[str, float]) -> int:
        if bag and id(bag) not in numbers:
            numbers[id(bag)] = len(bags)
            bags.append(bag)
        return numbers.get(id(bag), 0)

    rows: list[tuple[int, int, int]] = []
    right: list[bool] = []
    for slot, members, verdicts, _ in example.queries:
        shared, candidates = number(slot.features), map(slot.candidates.__getitem__, members)
        rows += [*((number(each.span_features), number(each.features), shared) for each in candidates), (0, 1, shared)]
        right += verdicts
    return Encoded(
        vocabulary.matrix(bags),
        np.array(rows, np.intp).reshape(-1, 3),
        np.array(right, bool),
        np.array([len(query.right) for query in example.queries], np.intp),
        [query.slot.field.path for query in example.queries],
        np.array([query.weight for query in example.queries], np.float32),
        example.group,
    )
