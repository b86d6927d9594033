"""The sparse products and the minimiser that learning needs. SciPy has both, and would add 110 MB to every install."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Vector = NDArray[np.float64]

_MEMORY = 10
_FLAT_GRADIENT, _LEAST_GAIN, _SHORTEST_STEP = 1e-5, 2e-9, 1e-9


class Sparse(NamedTuple):
    """A matrix, as each row's number of entries and then all the entries, row by row."""

    counts: NDArray[np.intp]
    columns: NDArray[np.intp]
    values: Vector

    @classmethod
    def stacked(cls, parts: Sequence[Sparse]) -> Sparse:
        counts, columns, values = (np.concatenate(each) for each in zip(*parts, strict=True))
        return cls(counts, columns, values)

    def times(self, vector: Vector) -> Vector:
        return self._row_sums(self.values * vector.take(self.columns))

    def transposed_times(self, vector: Vector, width: int) -> Vector:
        return np.asarray(np.bincount(self.columns, self.values * vector.repeat(self.counts), width), np.float64)

    def only(self, columns: Sequence[int], width: int) -> Sparse:
        """These columns, numbered from zero."""
        numbers = np.full(width, -1)
        numbers[columns] = range(len(columns))
        kept = (renumbered := numbers[self.columns]) >= 0
        return Sparse(self._row_sums(kept.astype(np.float64)).astype(np.intp), renumbered[kept], self.values[kept])

    def _row_sums(self, entries: Vector) -> Vector:
        sums, filled = np.zeros(len(self.counts)), self.counts > 0
        sums[filled] = np.add.reduceat(entries, (self.counts.cumsum() - self.counts)[filled])
        return sums


def minimise(objective: Callable[[Vector], tuple[float, Vector]], point: Vector, iterations: int) -> Vector:
    """L-BFGS with a backtracking line search. The objective gives its value and its gradient."""
    value, gradient = objective(point)
    history: deque[tuple[Vector, Vector, float]] = deque(maxlen=_MEMORY)
    for _ in range(iterations):
        if np.abs(gradient).max() < _FLAT_GRADIENT:
            break
        step, length = _direction(gradient, history), 1.0
        while (tried := objective(point + length * step))[0] > value + 1e-4 * length * (gradient @ step):
            if (length := length / 3) < _SHORTEST_STEP:
                return point
        moved, change = length * step, tried[1] - gradient
        if (curvature := float(moved @ change)) > 0:
            history.append((moved, change, curvature))
        gain, point, (value, gradient) = value - tried[0], point + moved, tried
        if gain < _LEAST_GAIN * max(value, 1):
            break
    return point


def _direction(gradient: Vector, history: Sequence[tuple[Vector, Vector, float]]) -> Vector:
    step: Vector = -gradient
    shares: list[float] = []
    for moved, change, curvature in reversed(history):
        shares.append(float(moved @ step) / curvature)
        step -= shares[-1] * change
    step *= history[-1][2] / (history[-1][1] @ history[-1][1]) if history else 1 / np.linalg.norm(gradient)
    for moved, change, curvature in history:
        step += (shares.pop() - change @ step / curvature) * moved
    return step
