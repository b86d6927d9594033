"""The scores of a run. `Summary` is what `eval --json` prints, so its names are kept for good."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from statistics import fmean

from fieldwright.evaluation import calibration
from fieldwright.evaluation.bootstrap import Interval, Share, interval
from fieldwright.evaluation.calibration import Cut
from fieldwright.evaluation.matching import Verdict, f1
from fieldwright.evaluation.outcomes import Outcome
from fieldwright.evaluation.targets import STANDARD_TARGETS, Target, Targets


@dataclass(frozen=True, slots=True)
class Failure:
    """A case that has no result."""

    id: str
    message: str


@dataclass(frozen=True, slots=True)
class Part:
    """The strict scores of one field or one schema."""

    values: int
    f1: float | None
    f1_interval: Interval | None
    precision: float | None
    recall: float | None
    null_rate: float | None
    auroc: float | None
    ece: float | None


@dataclass(frozen=True, slots=True, kw_only=True)
class Summary:
    """Every score of a run. None stands for a score that is not measurable on these cases."""

    cases: int
    failed: int
    f1: float | None
    precision: float | None
    recall: float | None
    table_f1: float | None
    perfect: float
    classic_f1: float | None
    null_rate: float | None
    auroc: float | None
    ece: float | None
    accepted_at_98: float | None
    calibration_gap: float | None
    intervals: dict[str, Interval | None]
    passed: bool
    targets: list[Target]
    schemas: dict[str, Part]
    fields: dict[str, Part]
    coverage: list[Cut]
    failures: list[Failure]


def summarise(outcomes: Sequence[Outcome], targets: Targets = STANDARD_TARGETS) -> Summary:
    """Score a run. Cells of tables count towards `table_f1` and their own fields, and nowhere else."""
    plain = outside_tables(outcomes)
    scored = scored_values(plain)
    shares: dict[str, list[Share]] = {
        **{name: [share(outcome.verdicts) for outcome in plain] for name, share in _SHARES.items()},
        "table_f1": [f1_share([cell for cell in outcome.verdicts if cell.in_table]) for outcome in outcomes],
        "classic_f1": [(outcome.classic_f1, 1) for outcome in outcomes],
    }
    scores = {name: _ratio(parts) for name, parts in shares.items()}
    gap = calibration.calibration_gap(
        [(each.output.confidence or 0.0, score) for each in outcomes if (score := f1(each.verdicts)) is not None]
    )
    verdicts = targets.judge(scores["classic_f1"], gap, scores["null_rate"])
    failures = [Failure(each.case.id, each.output.error) for each in outcomes if each.output.error is not None]
    return Summary(
        cases=len(outcomes),
        failed=len(failures),
        f1=scores["f1"],
        precision=scores["precision"],
        recall=scores["recall"],
        table_f1=scores["table_f1"],
        perfect=fmean(all(verdict.right for verdict in outcome.verdicts) for outcome in outcomes),
        classic_f1=scores["classic_f1"],
        null_rate=scores["null_rate"],
        auroc=calibration.auroc(scored),
        ece=calibration.calibration_error(scored),
        accepted_at_98=calibration.accepted_at(scored, 0.98),
        calibration_gap=gap,
        intervals={name: interval(parts) for name, parts in shares.items()},
        passed=all(target.met is not False for target in verdicts),
        targets=verdicts,
        schemas=_parts((outcome.schema_name, outcome) for outcome in plain),
        fields=_parts(named for outcome in outcomes for named in _by_field(outcome)),
        coverage=calibration.coverage_curve(scored),
        failures=failures,
    )


def outside_tables(outcomes: Iterable[Outcome]) -> list[Outcome]:
    """The outcomes without the verdicts on table cells."""
    return [replace(each, verdicts=[value for value in each.verdicts if not value.in_table]) for each in outcomes]


def scored_values(outcomes: Iterable[Outcome]) -> calibration.Scored:
    """The confidence and rightness of every predicted value."""
    return [
        (outcome.confidence(verdict), verdict.right)
        for outcome in outcomes
        for verdict in outcome.verdicts
        if verdict.predicted is not None
    ]


def f1_share(verdicts: Sequence[Verdict]) -> Share:
    (right, predicted), (_, expected) = _precision_share(verdicts), _recall_share(verdicts)
    return 2 * right, predicted + expected


def _precision_share(verdicts: Sequence[Verdict]) -> Share:
    return sum(verdict.right for verdict in verdicts), sum(verdict.predicted is not None for verdict in verdicts)


def _recall_share(verdicts: Sequence[Verdict]) -> Share:
    return sum(verdict.right for verdict in verdicts), sum(verdict.expected is not None for verdict in verdicts)


def _null_share(verdicts: Sequence[Verdict]) -> Share:
    return sum(verdict.predicted is None for verdict in verdicts), _recall_share(verdicts)[1]


_SHARES = {"f1": f1_share, "precision": _precision_share, "recall": _recall_share, "null_rate": _null_share}


def _ratio(shares: Sequence[Share]) -> float | None:
    whole = sum(denominator for _, denominator in shares)
    return sum(numerator for numerator, _ in shares) / whole if whole else None


def _by_field(outcome: Outcome) -> Iterable[tuple[str, Outcome]]:
    verdicts = defaultdict(list)
    for verdict in outcome.verdicts:
        verdicts[verdict.field].append(verdict)
    return ((field, replace(outcome, verdicts=own)) for field, own in verdicts.items())


def _parts(named: Iterable[tuple[str, Outcome]]) -> dict[str, Part]:
    groups = defaultdict(list)
    for name, outcome in named:
        groups[name].append(outcome)
    return {name: _part(groups[name]) for name in sorted(groups)}


def _part(outcomes: Sequence[Outcome]) -> Part:
    shares = {name: [share(outcome.verdicts) for outcome in outcomes] for name, share in _SHARES.items()}
    scored = scored_values(outcomes)
    return Part(
        values=sum(len(outcome.verdicts) for outcome in outcomes),
        f1_interval=interval(shares["f1"]),
        auroc=calibration.auroc(scored),
        ece=calibration.calibration_error(scored),
        **{name: _ratio(parts) for name, parts in shares.items()},
    )
