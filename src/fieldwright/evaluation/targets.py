"""The three scores that a run is held to."""

import operator
from collections.abc import Callable
from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Target:
    """The verdict on one target. `met` is None where the score is not measurable."""

    score: str
    value: float | None
    bound: float
    met: bool | None


@dataclass(frozen=True, slots=True)
class Targets:
    """The bound for each score."""

    min_f1: float
    min_gap: float
    max_null_rate: float

    def judge(self, classic_f1: float | None, gap: float | None, null_rate: float | None) -> list[Target]:
        return [
            _target("classic_f1", classic_f1, operator.ge, self.min_f1),
            _target("calibration_gap", gap, operator.ge, self.min_gap),
            _target("null_rate", null_rate, operator.lt, self.max_null_rate),
        ]


STANDARD_TARGETS = Targets(min_f1=0.80, min_gap=0.15, max_null_rate=0.10)


def _target(score: str, value: float | None, holds: Callable[[float, float], bool], bound: float) -> Target:
    # Rounded, so that ten cases of 0.8 do not add up to a miss of 0.8.
    return Target(score, value, bound, None if value is None else holds(round(value, 9), bound))
