"""The per-case F1 that other evaluation harnesses report."""

from collections.abc import Mapping
from typing import Any

_NOT_FIELDS = frozenset({"confidence", "validation_errors"})
_ONE_CENT = 0.01


def classic_f1(expected: Mapping[str, Any], data: Mapping[str, Any]) -> float:
    """F1 over the top-level fields of the flat form.

    Unlike the strict score, a wrong value is only a false negative, and a value without a label is a false positive.
    """
    labels = {name: label for name, label in expected.items() if label is not None}
    values = {name: value for name, value in data.items() if value is not None and value != []}
    matched = sum(name in values and _matches(values[name], label) for name, label in labels.items())
    invented = len(values.keys() - labels.keys() - _NOT_FIELDS)
    return 2 * matched / (matched + len(labels) + invented) if labels or invented else 1.0


def _matches(value: Any, label: Any) -> bool:
    if isinstance(label, int | float) and not isinstance(label, bool):
        try:
            return abs(float(value) - label) < _ONE_CENT
        except (TypeError, ValueError, OverflowError):
            return False
    return str(value).strip().lower() == str(label).strip().lower()
