"""Scores candidates from their named features.

A candidate's score is a one-layer network over all its features, plus a weight per feature, plus a weight per feature
and field. The first two carry over to any schema; the last is what a profile learns about its own.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain, repeat

import numpy as np
from numpy.typing import NDArray

from fieldwright.engines.candidate import Slot, value_key

Floats = NDArray[np.float32]

NULL_FEATURES = {"null": 1.0}
"""The features of null, which competes in every slot."""
_BATCH = 256


@dataclass(frozen=True, eq=False)
class Ranker:
    """Fitted weights. Only the first `len(hidden)` features feed the network."""

    features: tuple[str, ...]
    fields: tuple[str, ...]
    hidden: Floats
    bias: Floats
    output: Floats
    direct: Floats
    """A row per feature: its weight for any field, then for each of `fields`."""

    @cached_property
    def _rows(self) -> dict[str, int]:
        return {feature: row for row, feature in enumerate(self.features)}

    @cached_property
    def words(self) -> frozenset[str]:
        """The terms that its features name."""
        return frozenset(feature.partition("=")[2] for feature in self.features)

    @cached_property
    def _table(self) -> Floats:
        return self.table()

    def table(self) -> Floats:
        """Hidden and direct weights side by side, over a last row of zeros for unknown features."""
        table = np.zeros((len(self.features) + 1, len(self.bias) + self.direct.shape[1]), np.float32)
        table[: len(self.hidden), : len(self.bias)] = self.hidden
        table[:-1, len(self.bias) :] = self.direct
        return table

    def rank(self, slots: Sequence[Slot]) -> None:
        """Set the probability of every candidate, and of null."""
        for slot, scores in zip(slots, self.scores(slots), strict=True):
            _share_out(slot, scores)
            slot.ranked_by = self

    def plus(self, additions: Mapping[str, Mapping[str, float]]) -> Ranker:
        """With these added to the direct weights: by field path, or by "" for every field, and then by feature."""
        features = tuple(dict.fromkeys(chain(self.features, *additions.values())))
        fields = tuple(dict.fromkeys([*self.fields, *filter(None, additions)]))
        direct = np.pad(self.direct, ((0, len(features) - len(self.features)), (0, len(fields) - len(self.fields))))
        added = replace(self, features=features, fields=fields, direct=direct)
        for path, weights in additions.items():
            direct[[added._rows[name] for name in weights], ("", *fields).index(path)] += list(weights.values())
        return added

    def scores(self, slots: Sequence[Slot]) -> Iterator[NDArray[np.float64]]:
        """For each slot, the scores of its candidates and then of null."""
        places = {
            id(candidate.span_features): candidate.span_features for slot in slots for candidate in slot.candidates
        }
        position = {key: at for at, key in enumerate(places)}
        summed = self._sum(list(places.values()))
        width = len(self.bias)
        for slot in slots:
            own = self._sum([*(candidate.features for candidate in slot.candidates), NULL_FEATURES, slot.features])
            totals = own[:-1] + own[-1]
            totals[:-1] += summed[[position[id(candidate.span_features)] for candidate in slot.candidates]]
            scores = np.maximum(totals[:, :width] + self.bias, 0) @ self.output + totals[:, width]
            if slot.field.path in self.fields:
                scores += totals[:, width + 1 + self.fields.index(slot.field.path)]
            yield scores.astype(np.float64)

    def _sum(self, bags: Sequence[Mapping[str, float]]) -> Floats:
        """For each set of features, the weighted sum of their rows."""
        sums = np.zeros((len(bags), self._table.shape[1]), np.float32)
        for first in range(0, len(bags), _BATCH):
            batch = bags[first : first + _BATCH]
            names = chain.from_iterable(batch)
            rows = np.fromiter(map(self._rows.get, names, repeat(-1)), np.intp)
            values = np.fromiter(chain.from_iterable(bag.values() for bag in batch), np.float32)
            used, columns = np.unique(rows, return_inverse=True)
            present = np.zeros((len(batch), len(used)), np.float32)
            present[np.repeat(np.arange(len(batch)), [len(bag) for bag in batch]), columns] = values
            sums[first : first + _BATCH] = present @ self._table[used]
        return sums


def _share_out(slot: Slot, scores: NDArray[np.float64]) -> None:
    """A single value's candidates compete with each other and null; each value of a list competes with null alone."""
    odds = np.exp(np.clip(scores[:-1] - scores[-1], -50, 50)).tolist()
    keys = [value_key(candidate) if slot.field.is_item else None for candidate in slot.candidates]
    totals = dict.fromkeys(keys, 1.0)
    for key, chance in zip(keys, odds, strict=True):
        totals[key] += chance
    for candidate, key, chance in zip(slot.candidates, keys, odds, strict=True):
        candidate.probability = chance / totals[key]
    slot.null_probability = 1 / max(totals.values(), default=1.0)
