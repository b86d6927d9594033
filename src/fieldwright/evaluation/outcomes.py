"""Each case held against its output."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from fieldwright.evaluation.cases import Case
from fieldwright.evaluation.classic import classic_f1
from fieldwright.evaluation.matching import Verdict, judge
from fieldwright.evaluation.outputs import Citation, Detail, Output


@dataclass(frozen=True, slots=True)
class Outcome:
    """A case, its output, and a verdict on each labelled value."""

    case: Case
    output: Output
    verdicts: list[Verdict]

    @property
    def schema_name(self) -> str:
        match schema := self.case.schema:
            case Path():
                return schema.stem.removesuffix(".schema")
            case Mapping():
                return str(schema.get("title") or "inline")
            case type():
                return schema.__name__
        return str(getattr(schema, "name", schema))

    @property
    def classic_f1(self) -> float:
        return 0.0 if self.output.error is not None else classic_f1(self.case.expected, self.output.data)

    def confidence(self, verdict: Verdict) -> float:
        """The confidence of a predicted value. One that states none counts as certain."""
        stated = self.output.fields.get(verdict.path, Detail()).confidence
        return 1.0 if stated is None else stated

    def citations(self, verdict: Verdict) -> Sequence[Citation]:
        return self.output.fields.get(verdict.path, Detail()).evidence or ()

    def cites_its_label(self, verdict: Verdict) -> bool:
        """Whether the value's evidence is at the labelled place, if the case labels one."""
        span = self.case.spans.get(verdict.path)
        return span is None or any([place.start, place.end] == span for place in self.citations(verdict))


def outcomes_of(cases: Iterable[Case], outputs: Iterable[Output]) -> list[Outcome]:
    """Judge the outputs, which are in the order of the cases."""
    return [_outcome(case, output) for case, output in zip(cases, outputs, strict=True)]


def _outcome(case: Case, output: Output) -> Outcome:
    by_value = Outcome(case, output, judge(case.expected, output.data))
    verdicts = [
        verdict if by_value.cites_its_label(verdict) else replace(verdict, right=False) for verdict in by_value.verdicts
    ]
    return replace(by_value, verdicts=verdicts)
