"""Fit the networks that read tables, each on what those before it make of the documents.

    python -m training.tables --cases CORPUS/cases.jsonl DATA/receipts-cord/train.jsonl DATA/invoices/train.jsonl

One kind of document in six is held out, and measured at the end.
"""

from __future__ import annotations

import argparse
import pickle
from collections import defaultdict
from collections.abc import Callable, Iterable
from pathlib import Path
from random import Random
from statistics import fmean

from training.tables import lessons
from training.tables.descent import Group, fit, save
from training.tables.drawing import Example
from training.tables.examples import drawn_examples, generated_examples, is_held_out, labelled_examples
from training.tables.typed import typed

STAGES = ("roles", "ragged", "columns", "tables", "measure")
_FAMILIES = {"invoice": 350, "receipt": 350, "invoice_prose": 150}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--cases", type=Path, nargs="*", default=[], help="files of labelled cases")
    parser.add_argument("--stages", nargs="+", choices=STAGES, default=STAGES)
    parser.add_argument("--drawn", type=int, default=1300, help="how many documents to draw")
    parser.add_argument("--judged", type=int, default=300, help="how many of each set the scorer is fitted on")
    parser.add_argument("--cache", type=Path, help="a folder of your own, to keep the documents between runs")
    arguments = parser.parse_args()

    def cached(name: str, make: Callable[[], Iterable[Example]]) -> list[Example]:
        path = arguments.cache and arguments.cache / f"{name}.pickle"
        if path and path.exists():
            return pickle.loads(path.read_bytes())
        examples = list(make())
        if path:
            path.write_bytes(pickle.dumps(examples))
        return examples

    sets = {"drawn": cached("drawn", lambda: drawn_examples(arguments.drawn, held_out=False))}
    held = {"drawn": cached("drawn-held", lambda: drawn_examples(150, held_out=True))}
    written = cached("typed", lambda: (typed(f"typed-{number}") for number in range(700)))
    sets["typed"], held["typed"] = written[80:], written[:80]
    for family, count in _FAMILIES.items():
        examples = cached(family, lambda family=family, count=count: generated_examples(family, count, 15))
        sets[family], held[family] = examples[len(examples) // 10 :], examples[: len(examples) // 10]
    for path in arguments.cases:
        name = path.parent.name
        examples = cached(name, lambda path=path: labelled_examples(path))
        groups = [
            example.name if example.name.startswith(f"{name}/") else example.name.split("/")[0] for example in examples
        ]
        sets[name] = [example for example, group in zip(examples, groups, strict=True) if not is_held_out(group)]
        held[name] = [example for example, group in zip(examples, groups, strict=True) if is_held_out(group)]
    every = [example for examples in sets.values() for example in examples]
    some = [example for examples in sets.values() for example in _spread(examples, arguments.judged)]
    if "roles" in arguments.stages:
        groups = [group for example in every if "receipt" not in example.name for group in lessons.role_groups(example)]
        save("roles", fit(groups, lessons.role_gradient, (0, 1, 2, 3, 0), 56, 7, epochs=18, batch=16))
    if "ragged" in arguments.stages:
        bills = (example for example in every if "line_items" in example.expected or "receipt" in example.name)
        groups = [group for example in bills for group in lessons.ragged_groups(example)]
        save("ragged", fit(groups, lessons.role_gradient, (0, 1, 2, 0), 40, 7, epochs=20, batch=12))
    if "columns" in arguments.stages:
        # Sets with one schema would teach little but its order of fields.
        varied = [each for part in sets.values() for each in part[: 120 if isinstance(part[0].schema, str) else None]]
        groups = [group for example in varied for group in lessons.column_groups(example)]
        save("columns", fit(groups, lessons.column_gradient, (0, 0), 48, 1, 14, 48, lessons.direction))
    if "tables" in arguments.stages:
        _fit_tables(some)
    if "measure" in arguments.stages:
        _measure(held)


def _spread(examples: list[Example], count: int) -> list[Example]:
    """Some of a set, in neighbouring pairs since those may share a document. A set with one schema counts half."""
    pairs = Random(0).sample(range(0, len(examples), 2), (len(examples) + 1) // 2)
    return [
        each
        for at in pairs[: count // (4 if isinstance(examples[0].schema, str) else 2)]
        for each in examples[at : at + 2]
    ]


def _weight(example: Example) -> int:
    """Real pages are few, and show best what goes wrong."""
    return 6 if example.name.startswith(("invoices/", "invoice-scans/", "receipts-world/")) else 1


def _fit_tables(examples: list[Example]) -> None:
    rng, judged = Random(0), []
    for example in examples:
        for judge, found in lessons.judged(example):
            best = sorted(found, key=lambda each: -each[1])
            judged += [(judge, best[:8] + rng.sample(best[8:], min(len(best[8:]), 4)))] * _weight(example)
    groups = [
        Group.of([reading.signals for reading, *_ in found], [[f1, f1 > 0.4] for _, f1, _ in found])
        for _, found in judged
        if found
    ]
    save("tables", fit(groups, lessons.logistic_gradient, (0, 0), 40, 2, 25, 32, lessons.direction))
    groups = []
    for judge, found in judged:
        weighed = [
            (judge.weighed(reading.rows, reading.stretch, reading.signals), right) for reading, _, right in found
        ]
        for reading, right in sorted(weighed, key=lambda each: -each[0].accuracy)[:1]:
            cells = [
                (signals, right[row, column])
                for row, column, _, signals in judge.cell_signals(reading)
                if (row, column) in right
            ]
            if cells := rng.sample(cells, min(len(cells), 24)):
                groups.append(Group.of(*zip(*cells, strict=True)))
    save("cells", fit(groups, lessons.logistic_gradient, (0, 0), 12, 1, 15, 32, lessons.direction))


def _measure(held: dict[str, list[Example]]) -> None:
    """The mean F1 of the reading that is ranked first, of the best one, and of each reader's first."""
    for name, examples in held.items():
        scores = defaultdict(list)
        for example in examples[:150]:
            for judge, found in lessons.judged(example) if any(example.expected.values()) else ():
                found = [(judge.weighed(*reading[:3]), f1, right) for reading, f1, right in found]
                found.sort(key=lambda each: -each[0].accuracy)
                scores["chosen"].append(found[0][1] if found else 0.0)
                scores["best"].append(max((f1 for _, f1, _ in found), default=0.0))
                for reader in ("grid", "headed", "priced", "shaped"):
                    scores[reader].append(
                        next((f1 for reading, f1, _ in found if f"reader={reader}" in reading.signals), 0.0)
                    )
        print(name, len(scores["chosen"]), *(f"{key}={fmean(values):.3f}" for key, values in scores.items() if values))


if __name__ == "__main__":
    main()
