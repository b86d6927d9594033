"""What got better and worse between two runs over the same cases."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from fieldwright.evaluation.bootstrap import Interval, change_interval
from fieldwright.evaluation.matching import Verdict
from fieldwright.evaluation.outcomes import Outcome
from fieldwright.evaluation.summary import f1_share, outside_tables, summarise

_COMPARED = ("f1", "precision", "recall", "table_f1", "classic_f1", "null_rate", "calibration_gap", "auroc", "ece")


@dataclass(frozen=True, slots=True)
class Change:
    """One score in both runs."""

    before: float | None
    after: float | None

    @property
    def difference(self) -> float | None:
        return None if self.before is None or self.after is None else self.after - self.before


@dataclass(frozen=True, slots=True)
class Mistake:
    """An error that only one of the runs makes."""

    id: str
    field: str
    predicted: Any
    expected: Any


@dataclass(frozen=True, slots=True)
class Comparison:
    """A run beside an earlier one."""

    scores: dict[str, Change]
    f1_change_interval: Interval | None
    fields: dict[str, Change]
    """The F1 of each field where it differs."""
    fixed: list[Mistake]
    broken: list[Mistake]


def compare(before: Sequence[Outcome], after: Sequence[Outcome]) -> Comparison:
    """Compare two runs whose outcomes are in the same order."""
    old, new = summarise(before), summarise(after)
    old_f1, new_f1 = ({name: part.f1 for name, part in summary.fields.items()} for summary in (old, new))
    old_shares, new_shares = ([f1_share(each.verdicts) for each in outside_tables(run)] for run in (before, after))
    return Comparison(
        scores={name: Change(getattr(old, name), getattr(new, name)) for name in _COMPARED},
        f1_change_interval=change_interval(old_shares, new_shares),
        fields={
            name: Change(old_f1.get(name), new_f1.get(name))
            for name in sorted(old_f1 | new_f1)
            if old_f1.get(name) != new_f1.get(name)
        },
        fixed=list(_only_in(before, after)),
        broken=list(_only_in(after, before)),
    )


def _only_in(run: Sequence[Outcome], other: Sequence[Outcome]) -> Iterator[Mistake]:
    """The errors of a run, less those on labels that the other run gets wrong too."""
    for outcome, twin in zip(run, other, strict=True):
        shared = Counter(_label(verdict) for verdict in twin.verdicts if not verdict.right)
        for verdict in outcome.verdicts:
            if not verdict.right:
                shared[_label(verdict)] -= 1
                if shared[_label(verdict)] < 0:
                    yield Mistake(outcome.case.id, verdict.field, verdict.predicted, verdict.expected)


def _label(verdict: Verdict) -> tuple[str, str]:
    return verdict.field, repr(verdict.expected)
