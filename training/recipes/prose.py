"""Tickets, job advertisements and contracts: the general weights, taught each schema's own wording."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from fieldwright.evaluation.cases import Case
from fieldwright.extraction.weights import GENERAL, Weights, mark, shipped_weights
from fieldwright.learning.validation import fit_calibration
from training.long_contracts import long_contracts
from training.ranker.descent import Hyperparameters
from training.ranker.trainer import Trainer
from training.recipes.general import examples_of, report_each, some
from training.recipes.steps import generated
from training.splits import ranker_cases, reader_cases
from training.written import written_cases

_UNVERSIONED = ("browser", "os")
"""The public tickets leave the version out of these, and the schema keeps it."""


class Part(NamedTuple):
    """Cases of one source, of which the first `read` are put to the reader as well."""

    title: str
    cases: Sequence[Case]
    read: int
    weight: float


def support_ticket(data: Path, seed: int) -> Weights:
    public = [
        replace(case, expected={name: label for name, label in case.expected.items() if name not in _UNVERSIONED})
        for case in some(ranker_cases(data, "tickets"), 500)
    ]
    return _fit("support_ticket", "ticket", "tickets", [Part("public", public, 90, 0.8)], seed)


def job_description(data: Path, seed: int) -> Weights:
    public = [*some(ranker_cases(data, "jobs"), 500), *reader_cases(data, "jobs")]
    return _fit("job_description", "job", "jobs", [Part("public", public, 70, 1.0)], seed)


def contract(data: Path, seed: int) -> Weights:
    return _fit(
        "contract",
        "contract",
        "contracts",
        [Part("long", list(long_contracts(150, seed)), 36, 1.0)],
        seed,
    )


def _fit(name: str, family: str, written: str, public: list[Part], seed: int) -> Weights:
    general = shipped_weights(GENERAL)
    trainer, own = Trainer(general.ranker), written_cases(written)
    made = [replace(case, group=case.id) for case in generated(family, 300, seed + 1)]
    parts = [*public, Part("written", own, len(own), 2.0), Part("generated", made, 60, 0.3)]
    sets = {}
    for title, cases, read, weight in parts:
        sets[title] = list(examples_of(trainer, cases[:read], weight, read=True))
        sets[f"{title}, no reader"] = list(examples_of(trainer, cases, weight / 2, read=False))
    examples = [example for held in sets.values() for example in held]

    settings = Hyperparameters(least_groups=2, epochs=6, seed=seed)
    predictions = trainer.cross_validate(examples, settings, count=3)
    report_each(name, sets, predictions)
    seen = frozenset(mark(example.proposals.document) for example in sets.get("public, no reader", ()))
    ranker = trainer.fit(examples, settings)
    return Weights(True, ranker, fit_calibration(predictions, general.calibration), seen)
