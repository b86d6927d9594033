"""Fits a `Network` by Adam, under one of three losses."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence

import numpy as np

from fieldwright.models.network import Network, sigmoid, softmax

Batch = tuple[np.ndarray, Callable[[np.ndarray], np.ndarray]]
"""Rows, and the function from their scores to the gradient of their loss."""


def fit(
    names: Sequence[str],
    epoch: Callable[[np.random.Generator], list[Callable[[], Batch]]],
    outputs: int = 1,
    hidden: int = 48,
    epochs: int = 6,
    decay: float = 0.03,
    dropout: float = 0.04,
    seed: int = 0,
) -> Network:
    """Each step hides a few features from all of its rows, so that the network leans on none alone."""
    rng, width = np.random.default_rng(seed), len(names)
    shapes = ((width, hidden), (hidden,), (hidden, outputs), (width, outputs), (outputs,))
    weights = [
        (rng.standard_normal(shape) * scale).astype(np.float32)
        for shape, scale in zip(shapes, (width**-0.5, 0, 0.1, 0, 0), strict=True)
    ]
    means, squares = ([np.zeros_like(each) for each in weights] for _ in range(2))
    steps = [step for _ in range(epochs) for step in epoch(rng)]
    for count, step in enumerate(steps, 1):
        rows, gradient = step()
        shown = (rng.random(width) > dropout * min(3 - 3 * count / len(steps), 1)).astype(np.float32)
        rows = rows.astype(np.float32) * shown
        active = np.maximum(rows @ weights[0] + weights[1], 0)
        slope = gradient(active @ weights[2] + rows @ weights[3] + weights[4]).astype(np.float32)
        inner = (slope @ weights[2].T if outputs > 1 else slope * weights[2].T) * (active > 0)
        slopes = (rows.T @ inner, inner.sum(axis=0), active.T @ slope, rows.T @ slope, slope.sum(axis=0))
        rate = 0.006 * min(count / 50, 1.02 - count / len(steps))
        for each, mean, square, change in zip(weights, means, squares, slopes, strict=True):
            mean += 0.1 * (change - mean)
            square += 0.005 * (change**2 - square)
            each -= rate * (mean / (np.sqrt(square / (1 - 0.995**count)) + 1e-6) + decay * each * (each.ndim > 1))
    return Network(tuple(names), *weights)


def _parts(rng: np.random.Generator, count: int, size: int) -> Iterator[np.ndarray]:
    return iter(np.array_split(rng.permutation(count), max(count // size, 1)))


def classes(rows: np.ndarray, targets: np.ndarray) -> Callable:
    """Each row has a probability for each of several classes, or for one that may or may not hold."""
    squash = softmax if targets.shape[1] > 1 else sigmoid

    def batch(chosen: np.ndarray) -> Batch:
        return rows[chosen], lambda scores: squash(scores) - targets[chosen]

    return lambda rng: [lambda chosen=chosen: batch(chosen) for chosen in _parts(rng, len(rows), 256)]


def rankings(groups: Sequence[tuple[np.ndarray, np.ndarray, float]]) -> Callable:
    """Each group has rows, which of them are right, and a weight. Its last flag is for none of them, which scores 0."""

    def batch(chosen: np.ndarray) -> Batch:
        rows, flags, weights = zip(*(groups[at] for at in chosen), strict=True)
        sizes = np.array([len(each) for each in flags])
        starts, right = np.cumsum(sizes) - sizes, np.concatenate(flags)
        is_row = np.ones(len(right), bool)
        is_row[starts + sizes - 1] = False

        def gradient(scores: np.ndarray) -> np.ndarray:
            odds = np.ones(len(right))
            odds[is_row] = np.exp(np.clip(scores[:, 0], -40, 40))
            shares = [each / np.repeat(np.add.reduceat(each, starts), sizes) for each in (odds, odds * right)]
            return ((shares[0] - shares[1]) * np.repeat(weights, sizes))[is_row, None]

        return np.concatenate(rows), gradient

    return lambda rng: [lambda chosen=chosen: batch(chosen) for chosen in _parts(rng, len(groups), 48)]
