"""The fitted weights of named features. `training/parts` makes them."""

import json
import math
from collections.abc import Mapping
from functools import cache
from pathlib import Path

FILE = Path(__file__).with_name("weights.json")

Features = Mapping[str, float]


def score(model: str, features: Features) -> float:
    fitted = weights()[model]
    return sum(fitted.get(name, 0.0) * value for name, value in features.items())


def probability(odds: float) -> float:
    return 1 / (1 + math.exp(-max(odds, -50)))


@cache
def weights() -> dict[str, dict[str, float]]:
    stored: dict[str, dict[str, float]] = json.loads(FILE.read_bytes())
    return stored
