"""Invoices and receipts: many generated documents first, then the few real and written ones."""

from collections import Counter
from collections.abc import Iterator, Mapping
from copy import copy
from dataclasses import dataclass, replace
from pathlib import Path

from fieldwright.evaluation.cases import Case, read_cases
from fieldwright.extraction.confidence import Calibration
from fieldwright.extraction.ranker import Ranker
from fieldwright.extraction.weights import Weights, mark
from fieldwright.learning.examples import Example
from fieldwright.learning.validation import fit_calibration
from fieldwright.values import join_address
from training.ranker.descent import Hyperparameters
from training.ranker.trainer import Trainer
from training.recipes.steps import generated, pipeline_of, report
from training.written import written_cases

_FIRST = Hyperparameters(hidden_features=2000, least_groups=5, hidden_pull=8, direct_pull=1.5)
_THEN = Hyperparameters(least_groups=2, hidden_features=1500, hidden_pull=30, direct_pull=2, epochs=10, rate=0.02)
_FRESH_SHARE = 0.08
_FRESH_WEIGHT, _WRITTEN_WEIGHT = 0.3, 0.7
_MOST_OF_A_LAYOUT = 5


@dataclass(frozen=True)
class Recipe:
    name: str
    families: Mapping[str, int]
    """How many documents of each family to generate."""
    written: tuple[str, ...]
    public: Mapping[str, float]
    """The weight of each public train split."""

    def __call__(self, shared: Path, seed: int) -> Weights:
        return self.refine(self.start(seed), shared, seed)

    def start(self, seed: int) -> Ranker:
        """A ranker that has seen generated documents only."""
        pipeline, trainer = copy(pipeline_of(self.name)), Trainer(None)
        # The ranker sees only the layout engine's candidates.
        pipeline.engines = pipeline.engines[:1]
        cases = (
            replace(case, group=None)
            for family, count in self.families.items()
            for case in generated(family, count, seed)
        )
        return trainer.fit(trainer.prepare(cases, pipeline), replace(_FIRST, seed=seed))

    def examples(self, trainer: Trainer, shared: Path, seed: int) -> dict[str, list[Example]]:
        """Real and written cases, with some fresh generated ones so that nothing is forgotten."""
        pipeline = pipeline_of(self.name)
        fresh = (
            case
            for family, count in self.families.items()
            for case in generated(family, int(count * _FRESH_SHARE), seed + 1)
        )
        return {
            "real": [
                example
                for folder, weight in self.public.items()
                for example in trainer.prepare(_public_cases(shared, folder), pipeline, weight)
            ],
            "written": list(trainer.prepare(written_cases(*self.written), pipeline, _WRITTEN_WEIGHT)),
            "generated": list(trainer.prepare(fresh, pipeline, _FRESH_WEIGHT)),
        }

    def refine(self, start: Ranker, shared: Path, seed: int) -> Weights:
        trainer, settings = Trainer(start), replace(_THEN, seed=seed)
        sources = self.examples(trainer, shared, seed)
        examples = [example for source in sources.values() for example in source]
        predictions = trainer.cross_validate(examples, settings, count=4)
        for title, source in sources.items():
            ids = {example.case.id for example in source}
            report(
                f"{self.name}, {title}", [prediction for prediction in predictions if prediction.example.case.id in ids]
            )
        ranker = trainer.fit(examples, settings)
        seen = frozenset(mark(example.proposals.document) for example in sources["real"])
        return Weights(False, ranker, fit_calibration(predictions, Calibration()), seen)


invoice = Recipe(
    "invoice",
    {"invoice": 1200, "invoice_prose": 1100, "invoice_reply": 250},
    ("invoices_english", "invoices_european"),
    {"invoices": 1, "invoice-scans": 1},
)
receipt = Recipe(
    "receipt",
    {"receipt": 2000},
    ("receipts_english", "receipts_european"),
    {"receipts-sroie": 1, "receipts-world": 2, "receipts-cord": 0.4},
)


def _public_cases(shared: Path, folder: str) -> Iterator[Case]:
    """A train split with a few cases of each layout, and its addresses written as ours are: without the country."""
    taken: Counter[str | None] = Counter()
    for case in read_cases(shared / "data" / folder / "train.jsonl"):
        taken[case.group] += 1
        if taken[case.group] <= _MOST_OF_A_LAYOUT:
            labels = {name: label for name, label in case.expected.items() if label and "address" in name}
            yield replace(
                case, expected=case.expected | {name: join_address([label]) for name, label in labels.items()}
            )
