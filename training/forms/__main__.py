"""Fits the networks that read forms, each on what the earlier ones give, and writes them into the package."""

import argparse
from itertools import chain
from pathlib import Path

from training.forms import pooling, stages
from training.forms.examples import corpus, generated, public, rough, written


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path, help="what `python -m training.corpus FOLDER --per-kind 12` wrote")
    parser.add_argument("shared", type=Path, help="the folder that holds data/SET/train.jsonl")
    folder, shared = vars(parser.parse_args()).values()

    stages.fit_roles([each for each in chain(rough(range(600)), corpus(folder, range(11, 12))) if each.structure])
    stages.fit_pairs([each for each in chain(rough(range(550, 930)), corpus(folder, range(10, 11))) if each.structure])
    # Documents that no generator of ours laid out count for more.
    sources = [
        (rough(range(930, 1630)), 1),
        (corpus(folder, range(2)), 1),
        (generated(), 1),
        (written(), 2),
        (public(shared), 1.5),
    ]
    stages.fit_binder(
        (example, weight) for examples, weight in sources for example in examples if not example.is_held_out
    )
    sources = [
        (rough(range(2000, 2450)), 1),
        (corpus(folder, range(2, 5)), 1),
        (generated(), 1),
        (written(), 2),
        (public(shared), 2),
    ]
    held = ((example, weight) for examples, weight in sources for example in examples if example.is_held_out)
    # The same weights serve with the reader and without it.
    pooling.fit_pooling(
        [
            (group, weight)
            for at, (example, weight) in enumerate(held)
            for group in pooling.groups_of(example, reader=at % 3 > 0)
        ]
    )


if __name__ == "__main__":
    main()
