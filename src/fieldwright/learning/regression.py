"""Fits additions to a ranker's weights: a softmax regression that takes the ranker's scores as given."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from fieldwright.extraction.profile import Numbers
from fieldwright.extraction.ranker import NULL_FEATURES, Ranker
from fieldwright.learning.examples import Example
from fieldwright.learning.numerics import Sparse, Vector, minimise

_RIVALS = 30
"""How many of a query's likeliest candidates take part. The others teach little."""
_HOPELESS = -9.0
_NEGLIGIBLE = 0.004


class _Rows(NamedTuple):
    """The queries of one example, with a row for each candidate and for null."""

    features: Sparse
    scores: Vector
    right: NDArray[np.bool_]
    sizes: list[int]
    weights: list[float]
    paths: list[str]


class Regression:
    """Examples as matrices, with a column for each pair of field and feature."""

    def __init__(self, examples: Sequence[Example], ranker: Ranker) -> None:
        self._columns: dict[tuple[str, str], int] = {}
        self._rows = {example: self._encode(example, ranker) for example in examples}
        self._names = list(self._columns)

    @property
    def zero(self) -> Vector:
        return np.zeros(len(self._columns))

    def fit(self, examples: Sequence[Example], pull: float, start: Vector, paths: Collection[str]) -> Vector:
        """The likeliest addition to `start`, for these fields. `pull` holds its weights to zero."""
        rows = self._stacked(examples, start)
        present = np.flatnonzero(np.bincount(rows.features.columns)).tolist()
        used = [column for column in present if self._names[column][0] in paths]
        found, features = self.zero, rows.features.only(used, len(self._names))

        def objective(weights: Vector) -> tuple[float, Vector]:
            loss, error = _loss(rows, rows.scores + features.times(weights))
            gradient = features.transposed_times(error, len(used))
            return loss + pull * float(weights @ weights) / 2, gradient + pull * weights

        if used:
            found[used] = minimise(objective, found[used], iterations=40)
        return np.where(np.abs(found) < _NEGLIGIBLE, 0, found.round(3))

    def chances(self, examples: Sequence[Example], weights: Vector) -> list[tuple[str, float]]:
        """For each query, its field's path and the probability of its label."""
        rows = self._stacked(examples, weights)
        if not rows.sizes:
            return []
        chances = np.add.reduceat(_softmax(rows.scores, rows.sizes)[0] * rows.right, _starts(rows.sizes))
        return list(zip(rows.paths, chances.tolist(), strict=True))

    def named(self, weights: Vector) -> Numbers:
        found: dict[str, dict[str, float]] = defaultdict(dict)
        for column in np.flatnonzero(weights):
            path, feature = self._names[column]
            found[path][feature] = float(weights[column])
        return dict(found)

    def _stacked(self, examples: Sequence[Example], weights: Vector) -> _Rows:
        features, scores, right, *per_query = zip(*(self._rows[example] for example in examples), strict=True)
        matrix = Sparse.stacked(features)
        joined = ([each for part in parts for each in part] for parts in per_query)
        return _Rows(matrix, np.concatenate(scores) + matrix.times(weights), np.concatenate(right), *joined)

    def _encode(self, example: Example, ranker: Ranker) -> _Rows:
        slots = example.proposals.slots
        scored = dict(zip(slots, ranker.scores(slots), strict=True))
        columns: list[int] = []
        values: list[float] = []
        counts, scores, right, sizes, weights, paths = [], [], [], [], [], []
        for slot, members, verdicts, weight in example.queries:
            own = scored[slot][[*members, -1]]
            if slot.field.is_item and verdicts[-1] and own[:-1].max() - own[-1] < _HOPELESS:
                continue
            likeliest = set(np.argsort(-own[:-1], kind="stable")[:_RIVALS].tolist())
            kept = [at for at, is_right in enumerate(verdicts[:-1]) if is_right or at in likeliest]
            taken = (slot.candidates[members[at]] for at in kept)
            for bag in [*({**each.span_features, **each.features} for each in taken), NULL_FEATURES]:
                columns += (self._columns.setdefault((slot.field.path, name), len(self._columns)) for name in bag)
                values += bag.values()
                counts.append(len(bag))
            scores += own[[*kept, -1]].tolist()
            right += [verdicts[at] for at in [*kept, -1]]
            sizes.append(len(kept) + 1)
            weights.append(weight)
            paths.append(slot.field.path)
        matrix = Sparse(np.array(counts, np.intp), np.array(columns, np.intp), np.array(values, np.float64))
        return _Rows(matrix, np.array(scores), np.array(right, bool), sizes, weights, paths)


def _loss(rows: _Rows, scores: Vector) -> tuple[float, Vector]:
    """The negative log-likelihood of the right rows, and its gradient by each row's score."""
    (belief, whole), (truth, right) = (
        _softmax(each, rows.sizes) for each in (scores, np.where(rows.right, scores, -1e9))
    )
    return float(np.dot(rows.weights, whole - right)), (belief - truth) * np.repeat(rows.weights, rows.sizes)


def _softmax(scores: Vector, sizes: Sequence[int]) -> tuple[Vector, Vector]:
    """Each row's share of its query, and the logarithm of each query's sum."""
    best = np.maximum.reduceat(scores, starts := _starts(sizes))
    odds = np.exp(scores - np.repeat(best, sizes))
    totals = np.add.reduceat(odds, starts)
    return odds / np.repeat(totals, sizes), best + np.log(totals)


def _starts(sizes: Sequence[int]) -> NDArray[np.intp]:
    return np.cumsum([0, *sizes[:-1]])
