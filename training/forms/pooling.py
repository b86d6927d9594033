"""Fits the pooling of the forms engine with the ranker, on documents that the binder never saw."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

import numpy as np

from fieldwright.engines.engine import Proposals
from fieldwright.engines.forms import FormsEngine
from fieldwright.extraction.pipeline import Pipeline, TableEngine
from fieldwright.extraction.ranking import rank
from fieldwright.extraction.stacking import WEIGHTS, rows_for
from fieldwright.extraction.weights import weights_for
from fieldwright.learning.examples import UNLABELLED, label_of
from fieldwright.schemas import load_schema
from fieldwright.values import settle
from training.forms import descent
from training.forms.examples import Example, bills, corpus, folders, generated, public, rough, written
from training.forms.stages import is_same

_DOUBT = 0.03
"""Real pages hold surprises that generated ones lack, so each case is also taught, this weakly, as if it were wrong."""

Group = tuple[list[dict[str, float]], np.ndarray]


def groups_of(example: Example, *, reader: bool) -> Iterator[Group]:
    """For each single value that the forms engine voted on, its rows and which of them are right."""
    spec, expected = example.cases[0]
    schema = load_schema(spec)
    pipeline = Pipeline(schema, weights_for(schema), reader=reader)
    proposals = Proposals(example.document, schema, settle(example.document.text, None), pipeline.decide)
    # The forms engine goes first, so that nothing is spent on a document that it leaves alone.
    for engine in sorted(pipeline.engines, key=lambda engine: not isinstance(engine, FormsEngine)):
        if not isinstance(engine, TableEngine):
            engine.propose(proposals)
        if not proposals.votes:
            return
    votes = {field: each.pop("forms") for field, each in proposals.votes.items() if "forms" in each}
    slots = {slot.field: slot for slot in proposals.slots}
    for ranking in rank(proposals, pipeline.weights.ranker):
        field = ranking.field
        if field in votes and not field.item and (label := label_of(expected, field)) is not UNLABELLED:
            options, rows = rows_for(ranking, votes[field], slots[field])
            right = [*(is_same(option.candidates[0].value, label) for option in options), label in (None, "")]
            yield rows, np.array([*right, not any(right)])


def fit_pooling(groups: Sequence[tuple[Group, float]]) -> None:
    taught = []
    for (rows, right), weight in groups:
        matrix = np.array([list(row.values()) for row in rows], np.float32)
        taught += [(matrix, right, weight), (matrix, ~right, _DOUBT * weight)]
    names = list(groups[0][0][0][0])
    descent.fit(names, descent.rankings(taught), hidden=12, epochs=25, decay=0.3, dropout=0.0).save(WEIGHTS)


def main() -> None:
    folder, shared = folders(__doc__)
    sources = [
        (rough(range(4000, 4900)), 1),
        (corpus(folder, range(5), held_out=True), 1),
        (generated(), 1),
        (written(), 2),
        (public(shared), 2),
    ]
    held = [(example, weight) for examples, weight in sources for example in examples if example.is_held_out]
    held += ((example, 2) for example in bills(shared))
    # The same weights serve with the reader and without it.
    groups = ((groups_of(example, reader=at % 2 > 0), weight) for at, (example, weight) in enumerate(held))
    fit_pooling([(group, weight) for some, weight in groups for group in some])


if __name__ == "__main__":
    main()
