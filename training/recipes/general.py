"""The weights for any schema: many documents without the reader first, then fewer, kept from the reader, with it."""

import json
import random
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from fieldwright.evaluation.cases import Case
from fieldwright.extraction.confidence import Calibration
from fieldwright.extraction.weights import GENERAL, Weights
from fieldwright.learning.examples import Example
from fieldwright.learning.validation import Prediction, fit_calibration
from training.disguise import disguised
from training.ranker.descent import Hyperparameters
from training.ranker.trainer import Trainer
from training.recipes.steps import generated, pipeline_of, report
from training.splits import (
    BFCL,
    CORPUS,
    CROSSNER,
    FORMS,
    LETTERS,
    REDOCRED,
    SCENARIOS,
    SGD,
    WRITTEN,
    ranker_cases,
    reader_cases,
)

_WRITTEN = {WRITTEN: (300, 1.5), FORMS: (300, 1.5), LETTERS: (300, 1.0)}
_UNREAD = {
    SGD: (300, 0.4),
    BFCL: (200, 1.0),
    CROSSNER: (50, 0.15),
    REDOCRED: (70, 0.6),
    SCENARIOS: (700, 0.7),
    **_WRITTEN,
}
_UNREAD_FAMILIES = {
    "form": 400,
    "prose": 300,
    "invoice": 220,
    "receipt": 60,
    "invoice_prose": 80,
    "job": 60,
    "contract": 60,
    "revision": 700,
    "agreement": 220,
    "journal": 50,
}
_READ = {
    SGD: (260, 0.6),
    BFCL: (150, 1.2),
    CROSSNER: (50, 0.3),
    REDOCRED: (60, 1.0),
    **_WRITTEN,
    CORPUS: (120, 0.7),
    SCENARIOS: (800, 1.0),
}
_READ_FAMILIES = {
    "form": 50,
    "prose": 30,
    "invoice": 60,
    "receipt": 20,
    "invoice_prose": 20,
    "revision": 120,
    "agreement": 40,
    "journal": 15,
}
"""For each set, the most cases to use and their weight; for each generated family, the number of documents."""
_GENERATED_WEIGHT = 0.5
_FULL_WEIGHT = ("revision", "agreement", "journal")
"""No other source teaches what these families do."""
FIRST_FIT = Hyperparameters(
    per_field=False, hidden_features=2000, least_groups=8, hidden_pull=12, direct_pull=4, epochs=6, word_dropout=0.4
)
SECOND_FIT = Hyperparameters(
    per_field=False, hidden_features=900, least_groups=8, hidden_pull=30, direct_pull=8, word_dropout=0.4, dropout=0.1
)


def general(data: Path, seed: int) -> Weights:
    trainer = Trainer(None)
    unread = unread_examples(trainer, data, seed)
    trainer.base = trainer.fit(unread, replace(FIRST_FIT, seed=seed))
    return finish(trainer, held_out_examples(trainer, data, seed), replace(SECOND_FIT, seed=seed))


def unread_examples(trainer: Trainer, data: Path, seed: int) -> Iterator[Example]:
    sets = [(some(reader_cases(data, name), count), weight) for name, (count, weight) in _UNREAD.items()]
    sets += [(_generated(name, count, seed + 1), _weight(name)) for name, count in _UNREAD_FAMILIES.items()]
    return (example for cases, weight in sets for example in examples_of(trainer, cases, weight, read=False))


def held_out_examples(trainer: Trainer, data: Path, seed: int) -> dict[str, list[Example]]:
    """Half of the cases twice, since the same weights and a calibration must serve where there is no reader."""
    sets = {name: (some(ranker_cases(data, name), count), weight) for name, (count, weight) in _READ.items()}
    sets |= {name: (_generated(name, count, seed + 2), _weight(name)) for name, count in _READ_FAMILIES.items()}
    return {
        f"{name}{'' if read else ', no reader'}": list(
            examples_of(trainer, cases if read else cases[::2], weight / (1 if read else 1.5), read=read)
        )
        for read in (True, False)
        for name, (cases, weight) in sets.items()
    }


def finish(trainer: Trainer, sets: dict[str, list[Example]], settings: Hyperparameters) -> Weights:
    examples = [example for held in sets.values() for example in held]
    predictions = trainer.cross_validate(examples, settings, count=3)
    report_each(GENERAL, sets, predictions)
    ranker = trainer.fit(examples, settings)
    return Weights(True, ranker, fit_calibration(predictions, Calibration(), per_field=False))


def report_each(title: str, sets: dict[str, list[Example]], predictions: Sequence[Prediction]) -> None:
    for name, held in sets.items():
        members = set(map(id, held))
        report(f"{title}, {name}", [prediction for prediction in predictions if id(prediction.example) in members])


def some(cases: Sequence[Case], count: int) -> list[Case]:
    return random.Random(0).sample(cases, len(cases))[:count]


def _weight(family: str) -> float:
    return 1.0 if family in _FULL_WEIGHT else _GENERATED_WEIGHT


def _generated(family: str, count: int, seed: int) -> list[Case]:
    """Generated cases, those of a built-in schema under field names that a user might have chosen."""
    return [disguised(case) if isinstance(case.schema, str) else case for case in generated(family, count, seed)]


def examples_of(trainer: Trainer, cases: Iterable[Case], weight: float, *, read: bool) -> Iterator[Example]:
    for case in cases:
        spec = json.dumps(case.schema) if isinstance(case.schema, dict) else case.schema
        yield from trainer.prepare([case], pipeline_of(spec, read), weight)
