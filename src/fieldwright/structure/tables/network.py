"""The small fitted networks that read tables. `training/tables` fits them."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import chain, repeat
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float32]
Features = Mapping[str, float]

WEIGHTS = Path(__file__).with_name("weights")


@dataclass(frozen=True)
class Network:
    """Layers of rectified units. One with a reach also sees the inputs that many places before and after each."""

    features: Sequence[str]
    reaches: Sequence[int]
    layers: Sequence[Floats]
    """The last row of each is its bias."""

    def __call__(self, inputs: Sequence[Features]) -> Floats:
        values = matrix(inputs, self.features)
        for at, (reach, layer) in enumerate(zip(self.reaches, self.layers, strict=True)):
            sums = with_neighbours(values, reach) @ layer[:-1] + layer[-1]
            values = sums if at == len(self.layers) - 1 else np.maximum(sums, 0) + (values if at else 0)
        return values


@cache
def network(name: str) -> Network:
    with np.load(WEIGHTS / f"{name}.npz") as file:
        layers = [file[f"layer{at}"].astype(np.float32) for at in range(len(file["reaches"]))]
        return Network(file["features"].tolist(), file["reaches"].tolist(), layers)


def matrix(inputs: Sequence[Features], names: Sequence[str]) -> Floats:
    values = chain.from_iterable(map(each.get, names, repeat(0.0)) for each in inputs)
    return np.fromiter(values, np.float32).reshape(len(inputs), len(names))


def with_neighbours(values: Floats, reach: int) -> Floats:
    if not reach:
        return values
    edge = np.zeros((reach, values.shape[1]), np.float32)
    padded = np.concatenate([edge, values, edge])
    return np.hstack([padded[: -2 * reach], values, padded[2 * reach :]])
