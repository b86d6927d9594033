"""One list from the offline engines' rows and a model's."""

import re
from bisect import insort
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain
from statistics import fmean

from fieldwright.engines.candidate import Candidate, Keys
from fieldwright.engines.llm.answers import Answer
from fieldwright.engines.llm.grounding import keys_of
from fieldwright.engines.llm.rows import Row, position, spans_of
from fieldwright.engines.llm.spelling import comparable
from fieldwright.extraction.assemble import renumbered
from fieldwright.extraction.consult.dispute import Dispute
from fieldwright.extraction.consult.weighing import Trust, Vote
from fieldwright.extraction.consult.witness import Witness, agree
from fieldwright.schemas import Field

_INDEX = re.compile(r"\[\d+\]")
_LEAST_SUPPORT_FOR_ROW = 0.3
"""The offline engines overlook a row more often than a single value."""


def reconcile_list(
    question: Field, answer: Answer, witness: Witness, trust: Trust, check: float
) -> tuple[dict[Keys, Candidate], float]:
    """The list's values, and the probability that the document holds more."""
    missed = witness.missed(question)
    support = max(missed, _LEAST_SUPPORT_FOR_ROW)
    # Where a value of the model's was rejected, its gap does not mean that nothing is there.
    rejected = {_INDEX.sub("[]", problem.path or "") for problem in answer.rejected}
    omits_on_purpose = answer.complete and rejected.isdisjoint({question.path, f"{question.path}[]"})
    keys, rows = keys_of(question), list[Row]()
    for model, offline in _pair(answer.rows, witness.rows(question)):
        if model:
            gaps = (at for at in offline if at not in model)
            unopposed = {at: offline[at] for at in gaps if witness.schema.field_at((*keys, 0, *at)).path in rejected}
            rows += filter(None, [_reconcile_row(model, offline, support, trust, check) | unopposed])
        elif kept := _reconcile_omitted(offline, trust, check) if omits_on_purpose else offline:
            insort(rows, kept, key=position)
    if answer.is_whole and len(rows) >= len(answer.rows):
        missed = 1 - trust.weigh(Vote(1 - missed))[0]
    values = {(*keys, index, *at): cell for index, row in enumerate(rows) for at, cell in row.items()}
    return renumbered(values), missed


def _reconcile_row(model: Row, offline: Row, support: float, trust: Trust, check: float) -> Row:
    row = {}
    for keys in model | offline:
        ours, theirs = offline.get(keys), model.get(keys)
        given = support if ours is None else ours.probability if agree(ours, theirs) else 0.0
        if cell := Dispute.of(theirs, ours, given, check, detail=True).settle(trust)[0]:
            row[keys] = cell
    return row


def _reconcile_omitted(offline: Row, trust: Trust, check: float) -> Row:
    """A row that only the offline engines have stands or falls as a whole."""
    mean = fmean(cell.probability for cell in offline.values())
    typical = replace(next(iter(offline.values())), probability=mean)
    kept, _ = Dispute.of(None, typical, 1 - mean, check, detail=() in offline).settle(trust)
    if kept is None:
        return {}
    return {
        keys: replace(cell, probability=min(cell.probability, kept.probability), signals=dict(kept.signals))
        for keys, cell in offline.items()
    }


def _pair(model: Sequence[Row], offline: Sequence[Row]) -> Iterator[tuple[Row, Row]]:
    """Each of the model's rows with the offline row from the same text or with the same values, then the rest."""
    at_offset = {at: index for index, row in enumerate(offline) for span in spans_of(row) for at in range(*span)}
    alike: dict[object, list[int]] = defaultdict(list)
    for index, row in enumerate(offline):
        alike[_values(row)].append(index)
    free = set(range(len(offline)))
    for row in model:
        shared = Counter(at_offset.get(at, -1) for span in spans_of(row) for at in range(*span))
        partners = chain((index for index, _ in shared.most_common()), alike.get(_values(row), ()))
        partner = next((index for index in partners if index in free), None)
        free.discard(partner)
        yield row, {} if partner is None else offline[partner]
    yield from (({}, offline[index]) for index in sorted(free))


def _values(row: Row) -> object:
    return frozenset((keys, comparable(cell.value)) for keys, cell in row.items())
