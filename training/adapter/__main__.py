"""Trains the reader's adapter: python -m training.adapter SHARED WORK. Needs torch; resumes from WORK."""

import argparse
import random
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import torch

from fieldwright.models.reader.store import SPAN_SOURCE, download
from fieldwright.models.reader.tokens import Splitter
from training.adapter.descent import Lesson, descend
from training.adapter.lessons import lessons_of, sample
from training.adapter.network import SpanNetwork
from training.disguise import disguised
from training.generator import FAMILIES
from training.recipes.steps import generated
from training.splits import BFCL, CROSSNER, FORMS, LETTERS, REDOCRED, SGD, WRITTEN, adapter_cases

_SEED = 100
"""Of generated documents. The rankers' seeds are low, so they are fitted on other documents."""
COURSES = {
    "public": {SGD: 2400, BFCL: 450, CROSSNER: 650, REDOCRED: 600},
    "varied": {
        WRITTEN: 1800,
        SGD: 250,
        "jobs": 260,
        "job": 140,
        "ticket": 160,
        "contract": 160,
        "invoice_prose": 160,
        "invoice": 80,
        "prose": 1300,
        "form": 350,
    },
    "mixed": {WRITTEN: 900, "prose": 200, SGD: 650, BFCL: 350, CROSSNER: 120, REDOCRED: 170},
    "everyday": {
        FORMS: 900,
        LETTERS: 1400,
        WRITTEN: 200,
        "form": 160,
        "invoice": 60,
        "contract": 60,
        "jobs": 70,
        SGD: 420,
        BFCL: 300,
        CROSSNER: 130,
        REDOCRED: 110,
    },
}
"""Taken in order. Each draws this many lessons from each labelled set or generated family."""


def lessons(shared: Path, course: str, splitter: Splitter) -> Iterator[Lesson]:
    rng = random.Random(course)
    for name, size in COURSES[course].items():
        if name in FAMILIES:
            cases = [
                disguised(case) if isinstance(case.schema, str) and (name.startswith("invoice") or at % 2) else case
                for at, case in enumerate(generated(name, size // 2, _SEED + list(COURSES).index(course)))
            ]
        else:
            cases = adapter_cases(shared, name)
        yield from sample(lessons_of(rng.sample(cases, min(len(cases), size // 2)), splitter, rng), size, rng)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shared", type=Path)
    parser.add_argument("work", type=Path)
    arguments = parser.parse_args()
    arguments.work.mkdir(parents=True, exist_ok=True)

    torch.manual_seed(0)
    source = download(SPAN_SOURCE)
    network, splitter = SpanNetwork(source), Splitter(source / "tokenizer.json")
    for course in COURSES:
        finished = arguments.work / f"{course}.weights"
        if not finished.exists():
            descend(network, list(lessons(arguments.shared, course, splitter)), arguments.work / f"{course}.pt")
            torch.save(network.state_dict(), finished)
        network.load_state_dict(torch.load(finished))
    arrays = {name: tensor.numpy().astype(np.float16) for name, tensor in network.state_dict().items()}
    np.savez_compressed(arguments.work / "adapter.npz", **arrays)


if __name__ == "__main__":
    main()
