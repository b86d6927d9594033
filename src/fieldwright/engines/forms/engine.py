"""Turns the binder's beliefs into votes."""

from __future__ import annotations

from collections import Counter
from collections.abc import Hashable, Sequence
from statistics import fmean

from fieldwright.documents import Document
from fieldwright.engines.candidate import Candidate, Vote, position, value_key
from fieldwright.engines.engine import Proposals
from fieldwright.engines.forms.binding import Binder, Readings, assign
from fieldwright.engines.forms.maps import fill_maps
from fieldwright.schemas import Schema
from fieldwright.structure.sheet import Sheet

NAME = "forms"
_FAINTEST = 0.003
_IS_A_FORM = 0.25
"""Unless some field is answered this surely, the document is taken for running text and left to the other engines."""
_SETTLED = 0.85
_AT_EACH_END, _LONG_LINE, _MOSTLY = 4, 60, 0.75


class FormsEngine:
    def __init__(self, schema: Schema) -> None:
        self._schema = schema
        self._binder = Binder(field for field in schema.leaves if None not in field.keys[:-1] and not field.derived)

    def propose(self, proposals: Proposals) -> None:
        sheet = Sheet(proposals.document, self._binder.known, _prose_pages(proposals.document))
        readings = self._binder.readings(sheet, proposals.conventions)
        beliefs = [belief.tolist() for belief in assign(readings)] if readings else []
        answered = [1 - belief[-1] for belief in beliefs]
        taken: list[Candidate] = []
        if max(answered, default=0.0) > _IS_A_FORM:
            for each, belief in zip(readings, beliefs, strict=True):
                vote = _vote(each, belief, fmean(answered))
                proposals.votes[self._schema.field_at(each.field.data_keys)][NAME] = vote
                taken += (candidate for candidate in vote.candidates if candidate.probability > 0.5)
        proposals.tables |= fill_maps(self._schema, sheet, proposals.conventions, taken)


def _prose_pages(document: Document) -> set[int]:
    """The pages inside a long document that are mostly running text."""
    prose: Counter[int] = Counter()
    total: Counter[int] = Counter()
    for line in document.lines:
        if _AT_EACH_END < line.page <= document.page_count - _AT_EACH_END:
            text = document.text[line.start : line.end]
            total[line.page] += len(text)
            is_prose = len(text) > _LONG_LINE and len(line.cells) <= 2 and "__" not in text and ": " not in text[:40]
            prose[line.page] += len(text) * is_prose
    return {page for page, length in total.items() if prose[page] > _MOSTLY * length}


def _vote(readings: Readings, belief: Sequence[float], answered: float) -> Vote:
    """Answers that agree add up, and the likeliest of them is cited."""
    found: dict[Hashable, Candidate] = {}
    null = 0.0
    for answer, probability in sorted(zip(readings.answers, belief, strict=False), key=lambda each: -each[1]):
        null += probability * (not answer.items)
        how = {"forms:bare": float(answer.pair.relation == "bare"), "forms:pair": answer.pair.probability}
        given = (Candidate(value, spans, NAME, features={**how}, doubt=doubt) for value, spans, doubt in answer.items)
        for key, candidate in {
            each.value if readings.field.choices else value_key(each): each for each in given
        }.items():
            found.setdefault(key, candidate).probability += probability
    candidates = sorted(
        (each for each in found.values() if each.probability > _FAINTEST), key=lambda each: -each.probability
    )
    features = {"forms:answered": 1 - belief[-1], "forms:schema": answered}
    if readings.field.is_item:
        return Vote(
            rows=sorted(({(): each} for each in candidates), key=position),
            null=null,
            features=features,
            is_stacked=True,
        )
    return Vote(candidates, null=null, features=features, is_stacked=True)


def is_settled(vote: Vote | None) -> bool:
    """Whether the page's structure leaves no doubt about a field."""
    if vote is None:
        return False
    if vote.rows:
        return vote.features["forms:answered"] > _SETTLED
    return max([vote.null, *(each.probability for each in vote.candidates)]) > _SETTLED
