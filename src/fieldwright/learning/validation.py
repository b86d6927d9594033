"""Cross-validation, and the calibration that is fitted on its predictions."""

from __future__ import annotations

from collections import Counter
from collections.abc import Hashable, Iterator, Mapping, Sequence
from typing import NamedTuple

from fieldwright.engines.candidate import EXACT
from fieldwright.engines.draft import Draft, assemble
from fieldwright.evaluation.matching import Verdict, judge
from fieldwright.extraction.confidence import Calibration, missed_features, offline_key, value_features
from fieldwright.extraction.pipeline import choose
from fieldwright.extraction.profile import UNADAPTED, Adaptation
from fieldwright.extraction.ranker import Ranker
from fieldwright.learning.examples import UNLABELLED, Example, label_of
from fieldwright.learning.logistic import Outcome, fit_logistic
from fieldwright.schemas.field import write_path

_CELLS_PER_TABLE = 8


class Prediction(NamedTuple):
    """An example answered by a ranker that never saw its group."""

    example: Example
    draft: Draft

    @property
    def verdicts(self) -> list[Verdict]:
        return judge(self.example.case.expected, assemble(self.example.proposals.schema, self.draft.values))

    def value_outcomes(self, feature: str | None = None) -> Iterator[Outcome]:
        """Whether each labelled value was right; with `feature`, only the values that carry it."""
        schema = self.example.proposals.schema
        verdicts = {verdict.path: verdict for verdict in self.verdicts}
        cells = sum(verdict.in_table for verdict in verdicts.values())
        for keys, chosen in self.draft.values.items():
            verdict = verdicts.get(write_path(keys))
            if verdict and EXACT not in chosen.features and feature in (None, *chosen.features):
                # The cells of a table stand or fall together, so a long one must not count as many outcomes.
                weight = self.example.weight * (min(1.0, _CELLS_PER_TABLE / cells) if verdict.in_table else 1.0)
                yield Outcome(value_features(keys, schema.field_at(keys), self.draft), verdict.right, weight)

    def null_outcomes(self) -> Iterator[Outcome]:
        """Whether each labelled field that was left null had a value."""
        wanted = {verdict.field.partition("[")[0] for verdict in self.verdicts if verdict.expected is not None}
        for keys in self.draft.missed:
            absent = self.example.proposals.schema.field_at(keys)
            if keys not in self.draft.voted and label_of(self.example.case.expected, absent) is not UNLABELLED:
                yield Outcome(
                    missed_features(keys, absent, self.draft), write_path(keys) in wanted, self.example.weight
                )


def predict(example: Example, ranker: Ranker, adaptation: Adaptation = UNADAPTED) -> Prediction:
    """The example as this ranker answers it. The probabilities are not calibrated."""
    return Prediction(example, choose(example.proposals, ranker, adaptation))


def fit_calibration(predictions: Sequence[Prediction], start: Calibration, *, per_field: bool = True) -> Calibration:
    """A fit for each way of running that the predictions show: with the reader, without, or both."""
    fits = {}
    for read in sorted({prediction.example.proposals.used_reader for prediction in predictions}):
        alike = [prediction for prediction in predictions if prediction.example.proposals.used_reader == read]
        outcomes = [
            outcome for prediction in alike for outcome in (*prediction.value_outcomes(), *prediction.null_outcomes())
        ]
        if not per_field:
            outcomes = [
                outcome._replace(
                    features={name: value for name, value in outcome.features.items() if ":field=" not in name}
                )
                for outcome in outcomes
            ]
        fits[offline_key(read)] = fit_logistic(outcomes, start.offline(read))
    return Calibration(fits)


def folds(
    examples: Sequence[Example], groups: Mapping[Example, Hashable], count: int
) -> list[tuple[list[Example], list[Example]]]:
    """For each fold, the examples to fit on and those held out. Whole groups are dealt out, the largest first.

    Where all are of one group, each counts as its own.
    """
    if len(set(groups.values())) == 1:
        groups = {example: example for example in examples}
    sizes, fold_of = [0] * count, {}
    for group, size in Counter(groups.values()).most_common():
        fold_of[group] = sizes.index(min(sizes))
        sizes[fold_of[group]] += size
    held = ({each for each in examples if fold_of[groups[each]] == fold} for fold in range(count) if sizes[fold])
    return [([one for one in examples if one not in out], [one for one in examples if one in out]) for out in held]
