"""The labelled, written and generated documents that the reader is trained on, and those that are kept from it."""

import random
from collections.abc import Iterator
from pathlib import Path

from fieldwright.evaluation.cases import Case, read_cases
from training.disguise import disguised
from training.generator import generate_cases
from training.long_contracts import long_contracts
from training.reader.cases import examples_of
from training.reader.example import Example, read_examples
from training.scenarios import scenarios
from training.scenarios.variants import varied
from training.sources.reading import READING
from training.splits import (
    BFCL,
    CROSSNER,
    FORMS,
    LETTERS,
    REDOCRED,
    SCENARIOS_KEPT,
    SGD,
    WRITTEN,
    is_kept_from_reader,
    ranker_cases,
    reader_cases,
)

_SEED = 100
"""Of generated documents. The rankers' seeds are low, so they are fitted on other documents."""
_VARIANTS = 5
_LABELLED = (SGD, BFCL, CROSSNER, REDOCRED, "jobs", WRITTEN, FORMS, LETTERS)
_GENERATED = {
    "prose": 2000,
    "form": 1200,
    "invoice": 400,
    "receipt": 200,
    "invoice_prose": 300,
    "ticket": 300,
    "job": 300,
    "contract": 400,
    "revision": 500,
    "agreement": 40,
    "journal": 40,
}


def examples(data: Path, corpus: Path) -> Iterator[tuple[str, list[Example], list[Example]]]:
    """Each source, with its examples to train on and those to keep back."""
    yield from own_examples(data, corpus)
    for name, source in READING.items():
        public = read_examples(data / "data" / name / "train.jsonl")
        yield (name, [], public) if source.held_out else (name, public, [])


def own_examples(data: Path, corpus: Path) -> Iterator[tuple[str, list[Example], list[Example]]]:
    rng, written = random.Random(0), scenarios()
    taught = [each for each in written if not is_kept_from_reader(each.name, SCENARIOS_KEPT)]
    yield (
        "scenarios",
        [
            varied(example, each.kinds, rng) if draw else example
            for each in taught
            for example in each.examples
            for draw in range(_VARIANTS)
        ],
        [example for each in written if each not in taught for example in each.examples],
    )
    for name in _LABELLED:
        yield name, list(examples_of(reader_cases(data, name))), list(examples_of(ranker_cases(data, name)[:300]))
    for name, count in _GENERATED.items():
        cases = (
            Case(each["id"], each["input"], each["schema"], each["expected"])
            for each in generate_cases(name, count, _SEED)
        )
        renamed = (disguised(case) if isinstance(case.schema, str) and rng.random() < 0.7 else case for case in cases)
        yield name, list(examples_of(renamed)), []
    yield "long contracts", list(examples_of(long_contracts(120, _SEED))), []
    rendered = list(examples_of(read_cases(corpus / "cases.jsonl")))
    yield "corpus", *([each for each in rendered if is_kept_from_reader(each.group) == kept] for kept in (False, True))
