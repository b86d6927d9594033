"""Many examples as one set of matrices over the features that are worth a weight."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array, vstack

from fieldwright.extraction.ranker import Floats, Ranker
from training.ranker.encoding import Encoded, Indices, Vocabulary

_HARDEST, _AT_RANDOM = 10, 3
_EASY_MARGIN = 7.0


class Batch(NamedTuple):
    """Some queries, row by row."""

    features: csr_array
    starts: Indices
    right: NDArray[np.bool_]
    columns: Indices
    """For each query, its field's column of direct weights."""
    weights: Floats


def spread(examples: Sequence[Encoded], size: int) -> Indices:
    """For each feature, the number of groups that it occurs in."""
    used: dict[str, list[Indices]] = {}
    for each in examples:
        used.setdefault(each.group, []).append(np.unique(each.bags.indices))
    return np.bincount(np.concatenate([np.unique(np.concatenate(found)) for found in used.values()]), minlength=size)


class TrainingSet:
    """The examples in the feature order of a ranker."""

    def __init__(self, examples: Sequence[Encoded], vocabulary: Vocabulary, ranker: Ranker) -> None:
        known = [(vocabulary[name], row) for row, name in enumerate(ranker.features) if name in vocabulary]
        shape = (len(vocabulary), len(ranker.features))
        reorder = csr_array((np.ones(len(known), np.float32), np.array(known, np.int32).reshape(-1, 2).T), shape=shape)
        widened = [
            csr_array(
                (each.bags.data, each.bags.indices, each.bags.indptr), shape=(each.bags.shape[0], len(vocabulary))
            )
            for each in examples
        ]
        self._bags = vstack(widened, format="csr") @ reorder
        offsets = np.cumsum([0, *(each.bags.shape[0] for each in examples)])
        self._rows = np.concatenate([each.rows + offset for each, offset in zip(examples, offsets, strict=False)])
        self._right = np.concatenate([each.right for each in examples])
        self._sizes = np.concatenate([each.sizes for each in examples])
        self._query = np.repeat(np.arange(len(self._sizes)), self._sizes)
        self._starts = np.cumsum(self._sizes) - self._sizes
        columns = {path: at for at, path in enumerate(ranker.fields, 1)}
        self._columns = np.array([columns.get(path, 0) for each in examples for path in each.fields], np.intp)
        self._weights = np.concatenate([each.weights for each in examples])
        self.weight = float(self._weights.sum())

    def hardest(self, ranker: Ranker, size: int, random: np.random.Generator) -> list[Batch]:
        """Batches of the right rows, null, and the wrong rows that the ranker likes best. The rest teach little."""
        scores = self._scores(ranker)
        ends = self._starts + self._sizes - 1
        keep = self._right.copy()
        keep[ends] = True
        for liking, count in ((scores, _HARDEST), (random.random(len(scores)), _AT_RANDOM)):
            order = np.lexsort((np.where(keep, np.inf, -liking), self._query))
            keep[order[np.arange(len(order)) - self._starts[self._query] < count]] = True
        best_right = np.maximum.reduceat(np.where(self._right, scores, -np.inf), self._starts)
        best_wrong = np.maximum.reduceat(np.where(self._right, -np.inf, scores), self._starts)
        # Most queries of a list are a plainly wrong value against null: one in ten stands for them all.
        easy = (best_right - best_wrong > _EASY_MARGIN) & (self._sizes <= 3) & self._right[ends]
        queries = random.permutation(np.flatnonzero(~easy | (random.random(len(easy)) < 0.1)))
        weights = np.where(easy, 10, 1).astype(np.float32) * self._weights
        place = np.full(len(self._sizes), -1)
        place[queries] = np.arange(len(queries))
        rows = np.flatnonzero(keep & (place[self._query] >= 0))
        rows = rows[np.argsort(place[self._query[rows]], kind="stable")]
        bounds = np.searchsorted(place[self._query[rows]], np.arange(len(queries) + 1))
        batches = []
        for first in range(0, len(queries), size):
            chosen, starts = queries[first : first + size], bounds[first : first + size + 1]
            taken = rows[starts[0] : starts[-1]]
            picker = csr_array(
                (
                    np.ones(3 * len(taken), np.float32),
                    self._rows[taken].ravel().astype(np.int32),
                    np.arange(0, 3 * len(taken) + 1, 3, dtype=np.int32),
                ),
                shape=(len(taken), self._bags.shape[0]),
            )
            batches.append(
                Batch(
                    picker @ self._bags,
                    starts[:-1] - starts[0],
                    self._right[taken],
                    self._columns[chosen],
                    weights[chosen],
                )
            )
        return batches

    def _scores(self, ranker: Ranker) -> Floats:
        width = len(ranker.bias)
        sums = self._bags @ ranker.table()[:-1]
        scores = []
        for first in range(0, len(self._rows), 20_000):
            rows = self._rows[first : first + 20_000]
            columns = self._columns[self._query[first : first + 20_000]]
            totals = sums[rows[:, 0]] + sums[rows[:, 1]] + sums[rows[:, 2]]
            own = totals[np.arange(len(rows)), width + columns] * (columns > 0)
            scores.append(np.maximum(totals[:, :width] + ranker.bias, 0) @ ranker.output + totals[:, width] + own)
        return np.concatenate(scores)
