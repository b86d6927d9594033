"""Trains one of the reader's encoders: a step of `python -m training`. It resumes from its checkpoint."""

import argparse
from pathlib import Path
from typing import NamedTuple

import numpy as np

from fieldwright.disk import replacing
from fieldwright.models.reader.store import ADAPTERS, ENGLISH, MULTILINGUAL
from training.reader.batches import Draws
from training.reader.descent import train
from training.reader.graph import graph
from training.reader.mixture import examples
from training.reader.network import Network
from training.reader.pretrained import pretrained
from training.reader.scoring import f1
from training.reader.shares import by_language


class Recipe(NamedTuple):
    steps: int
    rate: float
    rank: int
    foreign: float
    """What languages other than English count for."""


RECIPES = {ENGLISH: Recipe(3100, 5e-4, 32, 0.03), MULTILINGUAL: Recipe(2400, 7e-4, 48, 2.5)}
_ROWS = 2


def save(network: Network, draws: Draws, path: Path) -> None:
    with replacing(path) as draft, draft.open("wb") as file:
        np.savez_compressed(file, graph=np.frombuffer(graph(network.shape), np.uint8), **network.adapter(draws[0]))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("name", choices=RECIPES)
    parser.add_argument("data", type=Path, help="the folder that holds data/")
    parser.add_argument("scratch", type=Path, help="the folder of the rendered corpus, which also gets the checkpoint")
    arguments = parser.parse_args()
    recipe = RECIPES[arguments.name]
    network, splitter = pretrained(arguments.name, recipe.rank, arguments.scratch)
    sources = list(examples(arguments.data, arguments.scratch))
    draws = Draws(*by_language({name: taught for name, taught, _ in sources}, recipe.foreign), splitter, _ROWS)
    train(network, draws, recipe.steps, recipe.rate, arguments.scratch / f"{arguments.name}.pt")
    save(network, draws, ADAPTERS / f"{arguments.name}.npz")
    for name, kept in by_language({name: kept for name, _, kept in sources}, 1)[0].items():
        print(f"{name}: f1 {f1(network, splitter, kept):.3f} on {len(kept)} examples that were kept back")


if __name__ == "__main__":
    main()
