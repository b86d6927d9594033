"""Trains the reader's adapter: the `adapter` step of `python -m training`. It resumes from its checkpoints."""

import argparse
import random
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import torch

from fieldwright.disk import replacing
from fieldwright.models.reader.store import ADAPTER, SPAN_SOURCE, download
from fieldwright.models.reader.tokens import Splitter
from training.adapter.descent import TrainingExample, train_epoch
from training.adapter.examples import examples_of, sample
from training.adapter.network import SpanNetwork
from training.disguise import disguised
from training.generator import FAMILIES
from training.recipes.steps import generated
from training.splits import BFCL, CROSSNER, FORMS, LETTERS, REDOCRED, SGD, WRITTEN, adapter_cases

_SEED = 100
"""Of generated documents. The rankers' seeds are low, so they are fitted on other documents."""
STAGES = {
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
"""Taken in order. Each draws this many examples from each labelled set or generated family."""


def examples(data: Path, stage: str, splitter: Splitter) -> Iterator[TrainingExample]:
    rng = random.Random(stage)
    for name, size in STAGES[stage].items():
        if name in FAMILIES:
            cases = [
                disguised(case) if isinstance(case.schema, str) and (name.startswith("invoice") or at % 2) else case
                for at, case in enumerate(generated(name, size // 2, _SEED + list(STAGES).index(stage)))
            ]
        else:
            cases = adapter_cases(data, name)
        yield from sample(examples_of(rng.sample(cases, min(len(cases), size // 2)), splitter, rng), size, rng)


def train(data: Path, checkpoints: Path) -> dict[str, np.ndarray]:
    torch.manual_seed(0)
    source = download(SPAN_SOURCE)
    splitter, weights = Splitter(source / "tokenizer.json"), {}
    for stage in STAGES:
        finished = checkpoints / f"{stage}.weights"
        network = SpanNetwork(source)
        if not finished.exists():
            network.load_state_dict(weights or network.state_dict())
            train_epoch(network, list(examples(data, stage, splitter)), checkpoints / f"{stage}.pt")
            with replacing(finished) as draft:
                torch.save(network.state_dict(), draft)
        weights = torch.load(finished)
    return {name: tensor.numpy().astype(np.float16) for name, tensor in weights.items()}


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds data/")
    parser.add_argument("checkpoints", type=Path)
    arrays = train(**vars(parser.parse_args()))
    with replacing(ADAPTER) as draft, draft.open("wb") as file:
        np.savez_compressed(file, **arrays)
