"""A small fitted network that scores rows of named features."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

Matrix = NDArray[np.float32]


@dataclass(frozen=True, slots=True)
class Network:
    """One hidden layer of rectifiers beside a linear path. `training/forms` fits them."""

    names: tuple[str, ...]
    hidden: Matrix
    bias: Matrix
    output: Matrix
    direct: Matrix
    offset: Matrix

    def __call__(self, rows: Matrix) -> Matrix:
        """The log-odds of each output, for features in the order of `names`."""
        return np.maximum(rows @ self.hidden + self.bias, 0) @ self.output + rows @ self.direct + self.offset

    def save(self, path: Path) -> None:
        arrays = (self.hidden, self.bias, self.output, self.direct, self.offset)
        np.savez_compressed(path, np.array(self.names), *arrays)


@cache
def load_network(path: Path) -> Network:
    with np.load(path) as stored:
        names, *arrays = stored.values()
    return Network(tuple(names.tolist()), *arrays)


def sigmoid(scores: Matrix) -> Matrix:
    chances: Matrix = 1 / (1 + np.exp(-np.clip(scores, -30, 30)))
    return chances


def softmax(scores: Matrix) -> Matrix:
    odds = np.exp(scores - scores.max(axis=-1, keepdims=True))
    shares: Matrix = odds / odds.sum(axis=-1, keepdims=True)
    return shares
