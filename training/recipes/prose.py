"""Tickets, job advertisements and contracts: the general profile, taught each schema's own wording."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from fieldwright.evaluation.cases import Case
from fieldwright.extraction.profile import GENERAL, Profile, mark, shipped_profile
from fieldwright.learning.descent import Hyperparameters
from fieldwright.learning.trainer import Trainer, fit_calibration
from fieldwright.schemas import load_schema
from training.long_contracts import long_contracts
from training.recipes.general import examples_of, report_each, some
from training.recipes.steps import generated
from training.splits import adapter_cases, ranker_cases
from training.written import written_cases

_UNVERSIONED = ("browser", "os")
"""The public tickets leave the version out of these, and the schema keeps it."""


class Part(NamedTuple):
    """Cases of one source, of which the first `read` are put to the reader as well."""

    title: str
    cases: Sequence[Case]
    read: int
    weight: float


def support_ticket(shared: Path, seed: int) -> Profile:
    public = [
        replace(case, expected={name: label for name, label in case.expected.items() if name not in _UNVERSIONED})
        for case in some(ranker_cases(shared, "tickets"), 500)
    ]
    return _fit("support_ticket", "ticket", "tickets", [Part("public", public, 90, 0.8)], seed)


def job_description(shared: Path, seed: int) -> Profile:
    public = [*some(ranker_cases(shared, "jobs"), 500), *adapter_cases(shared, "jobs")]
    return _fit("job_description", "job", "jobs", [Part("public", public, 70, 1.0)], seed)


def contract(shared: Path, seed: int) -> Profile:
    return _fit(
        "contract",
        "contract",
        "contracts",
        [Part("long", list(long_contracts(150, seed)), 36, 1.0)],
        seed,
    )


def _fit(name: str, family: str, written: str, public: list[Part], seed: int) -> Profile:
    general = shipped_profile(GENERAL)
    trainer, own = Trainer(general.ranker), written_cases(written)
    made = [replace(case, group=case.id) for case in generated(family, 300, seed + 1)]
    parts = [*public, Part("written", own, len(own), 2.0), Part("generated", made, 60, 0.3)]
    sets = {}
    for title, cases, read, weight in parts:
        sets[title] = list(examples_of(trainer, cases[:read], weight, read=True))
        sets[f"{title}, no reader"] = list(examples_of(trainer, cases, weight / 2, read=False))
    examples = [example for held in sets.values() for example in held]

    settings = Hyperparameters(least_groups=2, epochs=6, seed=seed)
    predictions = trainer.cross_validate(examples, settings, folds=3)
    report_each(name, sets, predictions)
    seen = frozenset(mark(example.proposals.document) for example in sets.get("public, no reader", ()))
    ranker = trainer.fit([example.encoded for example in examples], settings)
    return Profile(
        name, load_schema(name).fingerprint, True, ranker, fit_calibration(predictions, general.calibration), seen
    )
