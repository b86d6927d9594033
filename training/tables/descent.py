"""Gradient descent for the networks that read tables."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from fieldwright.models.network import Features, Matrix, Network, load_network, matrix, with_neighbours
from fieldwright.structure.tables.roles import WEIGHTS


class Group(NamedTuple):
    """Inputs that are scored together, such as the strips of a frame. `targets` has a row for each."""

    names: Sequence[str]
    inputs: Matrix
    targets: Matrix

    @classmethod
    def of(cls, inputs: Sequence[Features], targets: Any) -> Group:
        names = sorted({name for each in inputs for name in each})
        return cls(
            names, matrix(inputs, names).astype(np.float16), np.array(targets, np.float32).reshape(len(inputs), -1)
        )


Gradient = Callable[[Matrix, Matrix, Any], tuple[float, Matrix]]
"""From a batch's scores, its targets and the start of each group, the loss and its gradient."""


def fit(
    groups: Sequence[Group],
    gradient: Gradient,
    reaches: Sequence[int],
    width: int,
    outputs: int,
    epochs: int,
    batch: int,
    direction: Callable[[str], int] | None = None,
    seed: int = 0,
) -> Network:
    """`direction` is 1 for a feature that may only raise the outputs, and -1 for one that may only lower them.

    It needs a single hidden layer, and keeps the network sensible on documents unlike those that it was fitted on.
    """
    rng = np.random.default_rng(seed)
    counts = Counter(name for group in groups for name in group.names)
    names = sorted(name for name, count in counts.items() if count > 3)
    places = {name: at for at, name in enumerate(names)}
    gap, inputs = max(reaches), []
    for group in groups:
        dense = np.zeros((len(group.inputs) + gap, len(names) + 1), np.float16)
        dense[: len(group.inputs), [places.get(name, -1) for name in group.names]] = group.inputs
        dense[:, -1] = np.arange(len(dense)) < len(group.inputs)
        inputs.append(dense)
    sizes = [len(names), *[width] * (len(reaches) - 1), outputs]
    shapes = [
        (size * (3 if reach else 1) + 1, following)
        for reach, size, following in zip(reaches, sizes, sizes[1:], strict=False)
    ]
    layers = [(rng.standard_normal(shape) * (0.7 / shape[0]) ** 0.5).astype(np.float32) for shape in shapes]
    means, squares = ([np.zeros_like(layer) for layer in layers] for _ in range(2))
    signs = np.resize([1, -1], width)
    bounds = [np.outer([*map(direction, names), 0], signs), np.append(signs, 0)[:, None]] if direction else []
    steps, step = epochs * -(-len(groups) // batch), 0
    for _ in range(epochs):
        order, total = rng.permutation(len(groups)), 0.0
        for chosen in (order[start : start + batch] for start in range(0, len(order), batch)):
            stacked = np.concatenate([inputs[at] for at in chosen]).astype(np.float32)
            # Inputs are dropped at random, so that no one sign is relied on.
            values = stacked[:, :-1] * (rng.random(stacked[:, :-1].shape, np.float32) > 0.04)
            starts = np.cumsum([0, *(len(groups[at].targets) for at in chosen)])[:-1]
            targets = np.concatenate([groups[at].targets for at in chosen])
            loss, slopes = _slopes(
                layers, reaches, values, stacked[:, -1:], lambda s, t=targets, at=starts: gradient(s, t, at)
            )
            step, total = step + 1, total + loss * len(chosen) / len(groups)
            rate = 0.006 * min(step / 30, 1) * (1.02 - step / steps)
            for layer, slope, mean, square in zip(layers, slopes, means, squares, strict=True):
                mean += 0.1 * (slope - mean)
                square += 0.01 * (slope * slope - square)
                layer -= rate * (mean / (np.sqrt(square / (1 - 0.99**step)) + 1e-7) + 0.08 * layer)
            for layer, bound in zip(layers, bounds, strict=False):
                layer[layer * bound < 0] *= -1 if step == 1 else 0
    print(f"{len(groups)} groups of {len(names)} features: loss {total:.4f}", flush=True)
    layers[0][:-1] *= 0.96
    first, *context, last = layers
    direct = np.zeros((len(names), outputs), np.float32)
    return Network(tuple(names), first[:-1], first[-1], last[:-1], direct, last[-1], context)


def committee(
    groups: Sequence[Group],
    gradient: Gradient,
    width: int,
    outputs: int,
    epochs: int,
    batch: int,
    direction: Callable[[str], int],
) -> Network:
    """The mean of three networks of one hidden layer, as one. It errs less on unfamiliar documents than any of them."""
    members = [fit(groups, gradient, (0, 0), width, outputs, epochs, batch, direction, seed) for seed in range(3)]
    return replace(
        members[0],
        hidden=np.hstack([each.hidden for each in members]),
        bias=np.hstack([each.bias for each in members]),
        output=np.vstack([each.output for each in members]) / len(members),
        offset=np.mean([each.offset for each in members], axis=0),
    )


def _slopes(
    layers: list[Matrix],
    reaches: Sequence[int],
    values: Matrix,
    real: Matrix,
    gradient: Callable[[Matrix], tuple[float, Matrix]],
) -> tuple[float, list[Matrix]]:
    """`real` is 0 for the empty rows that keep the groups of a batch apart."""
    seen = []
    for at, (reach, layer) in enumerate(zip(reaches, layers, strict=True)):
        wide = with_neighbours(values, reach)
        sums = wide @ layer[:-1] + layer[-1]
        seen.append((wide, (sums > 0) * real))
        values = sums if at == len(layers) - 1 else np.maximum(sums, 0) * real + (values if at else 0)
    back, is_real = np.zeros_like(values), real[:, 0] > 0
    loss, back[is_real] = gradient(values[is_real])
    slopes = []
    for at in range(len(layers) - 1, -1, -1):
        (wide, is_active), reach, is_last = seen[at], reaches[at], at == len(layers) - 1
        own = back if is_last else back * is_active
        slopes.append(np.vstack([wide.T @ own, own.sum(axis=0)]))
        if at:
            spread = own @ layers[at][:-1].T
            if reach:
                before, spread, after = np.hsplit(spread, 3)
                spread[:-reach] += before[reach:]
                spread[reach:] += after[:-reach]
            back = spread if is_last else spread + back
    return loss, slopes[::-1]


def save(name: str, fitted: Network) -> None:
    fitted.save(WEIGHTS / f"{name}.npz")
    load_network.cache_clear()
