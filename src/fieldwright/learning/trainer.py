"""From labelled cases to a profile: fit, cross-validate, calibrate."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from fieldwright.documents import Document
from fieldwright.engines.draft import Draft, assemble
from fieldwright.engines.engine import Proposals
from fieldwright.evaluation.cases import Case
from fieldwright.evaluation.matching import Verdict, judge
from fieldwright.extraction.confidence import Calibration, missed_features, offline_key, value_features
from fieldwright.extraction.decoding import decode
from fieldwright.extraction.pipeline import Pipeline
from fieldwright.extraction.ranker import Ranker
from fieldwright.extraction.ranking import rank
from fieldwright.learning.descent import Hyperparameters, fit_ranker
from fieldwright.learning.encoding import Encoded, Vocabulary, encode, is_labelled
from fieldwright.learning.logistic import Outcome, fit_logistic
from fieldwright.schemas.field import write_path

_CELLS_PER_TABLE = 8


@dataclass(frozen=True, slots=True)
class Example:
    """A case with everything that the engines proposed for it."""

    case: Case
    proposals: Proposals
    encoded: Encoded
    weight: float


class Prediction(NamedTuple):
    """An example answered by a ranker that never saw its group."""

    example: Example
    draft: Draft
    ranker: Ranker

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
            if verdict and chosen.engine != "einvoice" and feature in (None, *chosen.features):
                # The cells of a table stand or fall together, so a long one must not count as many outcomes.
                weight = self.example.weight * (min(1.0, _CELLS_PER_TABLE / cells) if verdict.in_table else 1.0)
                yield Outcome(value_features(keys, schema.field_at(keys), chosen), verdict.right, weight)

    def null_outcomes(self) -> Iterator[Outcome]:
        """Whether each labelled field that was left null had a value."""
        wanted = {verdict.field.partition("[")[0] for verdict in self.verdicts if verdict.expected is not None}
        for keys, probability in self.draft.missed.items():
            absent = self.example.proposals.schema.field_at(keys)
            if keys not in self.draft.voted and is_labelled(self.example.case.expected, absent):
                yield Outcome(missed_features(absent, probability), write_path(keys) in wanted, self.example.weight)


class Trainer:
    """Examples that share one numbering of features, and a ranker to start from."""

    def __init__(self, base: Ranker | None) -> None:
        self.base = base
        self.vocabulary = Vocabulary()

    def prepare(self, case: Case, document: Document, pipeline: Pipeline, weight: float = 1.0) -> Example:
        """Run the engines on a case once, for every fit and prediction to come."""
        proposals = (pipeline.using(ranker=self.base) if self.base else pipeline).propose(document)
        encoded = encode(proposals.slots, case.expected, self.vocabulary, case.group or case.id, weight)
        return Example(case, proposals, encoded, weight)

    def fit(self, examples: Sequence[Encoded], settings: Hyperparameters) -> Ranker:
        return fit_ranker(examples, self.vocabulary, self.base, settings)

    def cross_validate(
        self, examples: Sequence[Example], settings: Hyperparameters, folds: int = 5
    ) -> list[Prediction]:
        """Answer each example with a ranker fitted on the other folds."""
        predictions = []
        for held_out in _folds(examples, folds):
            ranker = self.fit([example.encoded for at, example in enumerate(examples) if at not in held_out], settings)
            predictions += predict([examples[at] for at in sorted(held_out)], ranker)
        return predictions


def predict(examples: Sequence[Example], ranker: Ranker) -> list[Prediction]:
    """Answer the examples with this ranker. The probabilities are not calibrated."""
    return [
        Prediction(each, decode(rank(each.proposals, ranker), each.proposals.document, each.proposals.schema), ranker)
        for each in examples
    ]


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


def _folds(examples: Sequence[Example], count: int) -> list[set[int]]:
    """Whole groups, dealt out largest first. Where all cases are of one group, each case counts as its own."""
    groups = [example.encoded.group for example in examples]
    if len(set(groups)) == 1:
        groups = [example.case.id for example in examples]
    sizes = [0] * count
    fold_of = {}
    for group, size in Counter(groups).most_common():
        fold_of[group] = sizes.index(min(sizes))
        sizes[fold_of[group]] += size
    return [{at for at, group in enumerate(groups) if fold_of[group] == fold} for fold in range(count) if sizes[fold]]
