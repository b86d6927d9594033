"""How scores are named and written, alike in the terminal and in the report."""

import json
from typing import Any

from fieldwright.evaluation.bootstrap import Interval
from fieldwright.evaluation.targets import Target

SCORE_NAMES = {
    "f1": "Strict F1",
    "precision": "Precision",
    "recall": "Recall",
    "table_f1": "Table F1",
    "classic_f1": "Classic F1",
    "perfect": "Perfect cases",
    "null_rate": "Null rate",
    "calibration_gap": "Calibration gap",
    "auroc": "AUROC",
    "ece": "Calibration error",
    "accepted_at_98": "Accepted at 98%",
}
LOWER_IS_BETTER = frozenset({"null_rate", "ece"})


def figure(score: float | None) -> str:
    return "–" if score is None else f"{score:.3f}"


def signed(difference: float | None) -> str:
    return "–" if difference is None else f"{difference:+.3f}"


def extent(interval: Interval | None) -> str:
    return "" if interval is None else f"{interval[0]:.3f} to {interval[1]:.3f}"


def quoted(value: Any) -> str:
    """A value as JSON, so that 12 and "12" look as different as they score."""
    return json.dumps(value, ensure_ascii=False)


def demand(target: Target) -> str:
    return f"{'under' if target.score in LOWER_IS_BETTER else 'at least'} {target.bound:g}"


def standing(target: Target) -> str:
    return {True: "met", False: "missed", None: "not measurable"}[target.met]


def trend(score: str, difference: float | None) -> str:
    """Whether a change in the score is `better`, `worse` or, to three decimals, the `same`."""
    if not round(difference or 0, 3):
        return "same"
    return "better" if ((difference or 0) < 0) == (score in LOWER_IS_BETTER) else "worse"
