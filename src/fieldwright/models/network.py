"""A small fitted network that scores rows of named features."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import chain, repeat
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

Matrix = NDArray[np.float32]
Features = Mapping[str, float]


@dataclass(frozen=True, slots=True)
class Network:
    """One hidden layer of rectifiers beside a linear path. `training/forms` and `training/tables` fit them."""

    names: tuple[str, ...]
    hidden: Matrix
    bias: Matrix
    output: Matrix
    direct: Matrix
    offset: Matrix
    context: Sequence[Matrix] = ()
    """For rows in a sequence, residual layers of which the nth also sees the rows n places away. Bias comes last."""

    def __call__(self, rows: Matrix) -> Matrix:
        """The log-odds of each output, for features in the order of `names`."""
        active = np.maximum(rows @ self.hidden + self.bias, 0)
        for reach, layer in enumerate(self.context, 1):
            active += np.maximum(with_neighbours(active, reach) @ layer[:-1] + layer[-1], 0)
        scores: Matrix = active @ self.output + rows @ self.direct + self.offset
        return scores

    def score(self, rows: Sequence[Features]) -> Matrix:
        return self(matrix(rows, self.names))

    def save(self, path: Path) -> None:
        arrays = (self.hidden, self.bias, self.output, self.direct, self.offset, *self.context)
        np.savez_compressed(path, np.array(self.names), *arrays)


@cache
def load_network(path: Path) -> Network:
    with np.load(path) as stored:
        names, hidden, bias, output, direct, offset, *context = stored.values()
    return Network(tuple(names.tolist()), hidden, bias, output, direct, offset, context)


def matrix(rows: Sequence[Features], names: Sequence[str]) -> Matrix:
    values = chain.from_iterable(map(row.get, names, repeat(0.0)) for row in rows)
    return np.fromiter(values, np.float32).reshape(len(rows), len(names))


def with_neighbours(rows: Matrix, reach: int) -> Matrix:
    """Each row between those that stand `reach` places before and after it."""
    if not reach:
        return rows
    edge = np.zeros((reach, rows.shape[1]), np.float32)
    padded = np.concatenate([edge, rows, edge])
    return np.hstack([padded[: -2 * reach], rows, padded[2 * reach :]])


def sigmoid(scores: Matrix) -> Matrix:
    chances: Matrix = 1 / (1 + np.exp(-np.clip(scores, -30, 30)))
    return chances


def softmax(scores: Matrix) -> Matrix:
    odds = np.exp(scores - scores.max(axis=-1, keepdims=True))
    shares: Matrix = odds / odds.sum(axis=-1, keepdims=True)
    return shares
