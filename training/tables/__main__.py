"""Fit the networks that read tables, each on what those before it make of the documents.

    python -m training.tables --cases CORPUS/cases.jsonl DATA/receipts-cord/train.jsonl DATA/invoices/train.jsonl

One kind of document in six is held out, and measured at the end.
"""

from __future__ import annotations

import argparse
import pickle
from collections import defaultdict
from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path
from random import Random
from statistics import fmean

from fieldwright.engines.tables.reading import Reading
from fieldwright.engines.tables.scoring import Scorer
from training.tables import lessons
from training.tables.bills import drawn_bill, till_receipt
from training.tables.descent import Group, committee, fit, save
from training.tables.drawing import Example, drawn
from training.tables.examples import drawn_examples, generated_examples, is_held_out, labelled_examples
from training.tables.typed import pasted, typed

STAGES = ("roles", "ragged", "columns", "tables", "measure")
_DRAWN = {drawn: 1300, typed: 1800, drawn_bill: 800, till_receipt: 600, pasted: 500}
_FAMILIES = {"invoice": 300, "receipt": 300, "invoice_prose": 300}
_HELD = 100
_SHOWN = {"drawn": (800, 300), "typed": (900, 800), "drawn_bill": (350, 220), "corpus": (600, 250)}
_SHOWN |= {"till_receipt": (150, 300), "pasted": (200, 150)}
"""How many of a set the binder is fitted on, and how many others the scorer. A set with one schema teaches less."""
_SHOWN_OF_OTHERS = 100, 160


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--cases", type=Path, nargs="*", default=[], help="files of labelled cases")
    parser.add_argument("--stages", nargs="+", choices=STAGES, default=STAGES)
    parser.add_argument("--share", type=float, default=1.0, help="draw only this share of the documents")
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

    sets, held = {}, {}
    for draw, count in _DRAWN.items():
        for part, size in ((sets, count), (held, _HELD)):
            make = partial(drawn_examples, draw, round(size * arguments.share), held_out=part is held)
            part[draw.__name__] = cached(draw.__name__ + "-held" * (part is held), make)[:size]
    for family, count in _FAMILIES.items():
        examples = cached(family, partial(generated_examples, family, round(count * arguments.share), 15))
        sets[family], held[family] = examples[len(examples) // 10 :], examples[: len(examples) // 10]
    for path in arguments.cases:
        name = "corpus" if path.name == "cases.jsonl" else path.parent.name
        examples = cached(name, partial(labelled_examples, path))
        Random(0).shuffle(examples)
        groups = [
            example.name if example.name.startswith(f"{name}/") else example.name.split("/")[0] for example in examples
        ]
        sets[name] = [example for example, group in zip(examples, groups, strict=True) if not is_held_out(group)]
        held[name] = [example for example, group in zip(examples, groups, strict=True) if is_held_out(group)]
    if "roles" in arguments.stages:
        groups = _groups(lessons.role_groups, (each for name in sets if "receipt" not in name for each in sets[name]))
        save("roles", fit(groups, lessons.role_gradient, (0, 1, 2, 3, 0), 56, 7, epochs=14, batch=16))
    if "ragged" in arguments.stages:
        names = [name for name in sets if any(map(name.count, ("receipt", "invoice", "bill")))]
        bills = (each for name in names for each in sets[name] * (3 if name == "receipts-cord" else 1))
        save(
            "ragged", fit(_groups(lessons.ragged_groups, bills), lessons.role_gradient, (0, 1, 2, 3, 0), 40, 7, 16, 12)
        )
    if "columns" in arguments.stages:
        varied = (each for name, part in sets.items() for each in part[: _SHOWN.get(name, _SHOWN_OF_OTHERS)[0]])
        groups = _groups(lessons.column_groups, varied)
        save("columns", committee(groups, lessons.column_gradient, 48, 1, 14, 48, lessons.direction))
    if "tables" in arguments.stages:
        _fit_tables([each for name, part in sets.items() for each in part[-_SHOWN.get(name, _SHOWN_OF_OTHERS)[1] :]])
    if "measure" in arguments.stages:
        for name, examples in held.items():
            _measure(name, examples[:_HELD])


def _weight(example: Example) -> int:
    """Real pages are few, and show best what goes wrong."""
    return 8 if example.name.startswith(("invoices/", "invoice-scans/", "receipts-world/")) else 1


def _groups(make: Callable[[Example], Iterable[Group]], examples: Iterable[Example]) -> list[Group]:
    return [group for example in examples for group in [*make(example)] * _weight(example)]


def _best(scorer: Scorer, verdicts: list[lessons.Verdict]) -> tuple[Reading, lessons.Verdict]:
    reading = scorer.ranked()[0]
    return reading, verdicts[scorer.readings.index(reading)]


def _fit_tables(examples: list[Example]) -> None:
    rng = Random(0)
    judged = [each[:2] for example in examples for each in [*lessons.judged(example)] * _weight(example) if each[1]]
    groups = [lessons.reading_group(*each) for each in judged]
    save("tables", committee(groups, lessons.reading_gradient, 48, 4, 50, 32, lessons.direction))
    groups = []
    for scorer, verdicts in judged:
        reading, (*_, right) = _best(scorer, verdicts)
        found = scorer.cell_features(reading) if reading.score > 0.3 else ()
        cells = [
            (features, right[record, column]) for record, column, _, features in found if (record, column) in right
        ]
        if cells := rng.sample(cells, min(len(cells), 24)):
            groups.append(Group.of(*zip(*cells, strict=True)))
    save("cells", committee(groups, lessons.logistic_gradient, 16, 1, 12, 32, lessons.direction))


def _measure(name: str, examples: list[Example]) -> None:
    """The F1 of the chosen reading and of the best, how often a missing list is invented, and how sure cells fare."""
    scores, cells = defaultdict(list), []
    for scorer, verdicts, is_present in (each for example in examples for each in lessons.judged(example)):
        reading, verdict = _best(scorer, verdicts) if verdicts else (None, None)
        is_given = reading is not None and reading.score > 0.5
        scores["chosen" if is_present else "invented"].append(is_given * (verdict.f1 if verdict and is_present else 1))
        scores["best"] += [max((each.f1 for each in verdicts), default=0.0)] * is_present
        if is_given:
            chances = (((record, column), chance) for record, column, *_, chance in scorer.scored_cells(reading))
            cells += [(chance, verdict.cells[key]) for key, chance in chances if key in verdict.cells]
    scores["sure"] = [chance >= 0.9 for chance, _ in cells]
    scores["sure_right"] = [is_right for chance, is_right in cells if chance >= 0.9]
    print(name, len(scores["best"]), *(f"{key}={fmean(values):.3f}" for key, values in scores.items() if values))


if __name__ == "__main__":
    main()
