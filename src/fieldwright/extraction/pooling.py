"""Weighs an engine's vote against the probabilities before it, by Bayes' rule.

A voter that is right with probability p gives the true answer that often, and else one of a few plausible others.
"""

from __future__ import annotations

from bisect import insort
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import replace
from itertools import chain
from statistics import fmean

from fieldwright.engines.candidate import Candidate, Keys, Row, Vote, nest, overlap, position, rows_of, spans_of
from fieldwright.engines.draft import renumbered
from fieldwright.engines.llm.spelling import comparable
from fieldwright.extraction.options import FAINTEST, WORTH_GIVING, Option, Ranking, pick
from fieldwright.schemas import Field, Schema

_PLAUSIBLE_ANSWERS = 4
_SUREST = 0.97
"""No earlier answer is so sure that a voter could not know better."""
_OVERLOOKED, _OVERLOOKED_ROW = 0.1, 0.3
"""The chance that a value, or a row, is there where nothing was found."""
_MISCUT = 0.15
"""The chance that a value was found but not cut out right: it is easier to find one than to tell what belongs to it."""
_UNMERGED = 0.2
"""The chance of either side's list as it stands. It wins where a check bears it out."""


def pool(ranking: Ranking, vote: Vote, schema: Schema) -> Ranking:
    return _pool_list(ranking, vote, schema) if ranking.field.item else _pool_value(ranking, vote)


def _pool_value(ranking: Ranking, vote: Vote, overlooked: float = _OVERLOOKED, *, is_cell: bool = False) -> Ranking:
    options: dict[Hashable, Option] = {comparable(each.candidates[0].value): each for each in ranking.options[::-1]}
    voted: dict[Hashable, list[Candidate]] = defaultdict(list)
    for candidate in sorted(vote.candidates, key=lambda candidate: -candidate.probability):
        voted[comparable(candidate.value)].append(candidate)
    masses = {key: sum(each.probability for each in alike) for key, alike in voted.items()} | {None: vote.null}
    prior: dict[Hashable, float] = {key: option.probability for key, option in options.items()} | {None: ranking.null}
    top = max(prior, key=prior.__getitem__)
    rest = max(1 - sum(prior.values()), 0.0)
    for key in (key for key, mass in masses.items() if mass):
        # The engines before may not have thought of the answer at all, so it gets a share of their doubt.
        least = (1 - min(prior[top], _SUREST)) / _PLAUSIBLE_ANSWERS
        if top is None or key == top:
            least = max(least, overlooked)
        elif key is not None:
            is_near = is_cell or overlap(voted[key][0].spans, options[top].candidates[0].spans)
            least = max(least, _MISCUT if is_near else 1 - _SUREST)
        least, before = least * min(2 * masses[key], 1.0), prior.get(key, 0.0)
        if before < least:
            prior = {other: chance * (1 - least) / (1 - before) for other, chance in prior.items()} | {key: least}
    unsure = max(1 - sum(masses.values()), 0.0)
    weights = {key: chance * (_PLAUSIBLE_ANSWERS * masses.get(key, 0.0) + unsure) for key, chance in prior.items()}
    total = sum(weights.values()) + rest * unsure
    pooled = [
        _option(weight / total, options.get(key), voted.get(key, []), vote)
        for key, weight in weights.items()
        if key is not None and weight / total > FAINTEST
    ]
    return Ranking(ranking.field, sorted(pooled, key=lambda each: -each.probability), weights[None] / total, True)


def _option(probability: float, before: Option | None, voted: list[Candidate], vote: Vote) -> Option:
    """The value as the voter wrote it, if it did, with what was known of it before."""
    features = {**(before.features if before else {}), **(voted[0].features if voted else {}), **vote.features}
    if before and voted:
        voted = [replace(each, features=before.candidates[0].features | each.features) for each in voted]
    return Option(probability, voted or (before.candidates if before else []), features)


def _pool_list(ranking: Ranking, vote: Vote, schema: Schema) -> Ranking:
    """The vote's rows merged into the best reading before it, beside those two as they stand."""
    field, keys = ranking.field, ranking.field.data_keys
    best = max(ranking.options, key=lambda option: option.probability, default=None)
    before = rows_of(keys, best.cells) if best and best.probability >= min(ranking.null, WORTH_GIVING) else []
    rows: list[Row] = []
    for voted, found in _pair(vote.rows, before):
        if voted:
            rows += filter(None, [_pool_row(voted, found, vote, field, schema)])
        elif kept := found if field.path in vote.unanswered else _pool_omitted(found, vote, field):
            insort(rows, kept, key=position)
    if not rows:
        unanswered = field.path in vote.unanswered or not vote.null
        null = ranking.null if unanswered else _pool_value(_alone(field, None, ranking.null), Vote(null=vote.null)).null
        return Ranking(field, [], null, True)
    options = [Option(1.0, cells=renumbered(nest(keys, rows)))]
    if before and vote.rows and 0 < vote.null < 1:
        as_voted = [{at: _marked(cell, vote) for at, cell in row.items()} for row in vote.rows]
        options += (Option(_UNMERGED, cells=nest(keys, each)) for each in (as_voted, before))
    return Ranking(field, options, 0.0, True)


def _pool_row(voted: Row, found: Row, vote: Vote, field: Field, schema: Schema) -> Row:
    row = {}
    for at in voted | found:
        leaf = schema.field_at((*field.data_keys, 0, *at))
        if at in voted:
            cell = _pool_cell(leaf, found.get(at), replace(vote, candidates=[voted[at]], null=0.0))
        else:
            cell = found[at] if leaf.path in vote.unanswered else _pool_cell(leaf, found[at], vote)
        if cell:
            row[at] = cell
    return row


def _pool_omitted(found: Row, vote: Vote, field: Field) -> Row:
    """A row that the vote lacks stands or falls as a whole."""
    mean = fmean(cell.probability for cell in found.values())
    # Which items belong to a list of single values is as hard to tell as what belongs to a value.
    typical = replace(next(iter(found.values())), probability=min(mean, 1 - _MISCUT if () in found else 1.0))
    if not (kept := _pool_cell(field, typical, vote)) or kept.probability < 0.5:
        return {}
    return {
        at: _marked(replace(cell, probability=min(cell.probability, kept.probability)), vote)
        for at, cell in found.items()
    }


def _pool_cell(leaf: Field, found: Candidate | None, vote: Vote) -> Candidate | None:
    null = 1 - found.probability if found else 1.0
    ranking = _pool_value(_alone(leaf, found, null), vote, _OVERLOOKED_ROW, is_cell=True)
    chosen = ranking.options[pick([*(option.probability for option in ranking.options), ranking.null]) :][:1]
    return chosen[0].answer(chosen[0].probability) if chosen else None


def _alone(field: Field, found: Candidate | None, null: float) -> Ranking:
    return Ranking(field, [Option(1 - null, [found], found.features)] if found else [], null)


def _marked(cell: Candidate, vote: Vote) -> Candidate:
    return replace(cell, features={**cell.features, **vote.features})


def _pair(voted: Sequence[Row], found: Sequence[Row]) -> Iterator[tuple[Row, Row]]:
    """Each voted row with the row that was found in the same text or has the same values, then the rest."""
    at_offset = {at: index for index, row in enumerate(found) for span in spans_of(row) for at in range(*span)}
    alike: dict[object, list[int]] = defaultdict(list)
    for index, row in enumerate(found):
        alike[_values(row)].append(index)
    free = set(range(len(found)))
    for row in voted:
        shared = Counter(at_offset.get(at, -1) for span in spans_of(row) for at in range(*span))
        partners = chain((index for index, _ in shared.most_common()), alike.get(_values(row), ()))
        partner = next((index for index in partners if index in free), None)
        free.discard(partner)
        yield row, {} if partner is None else found[partner]
    yield from (({}, found[index]) for index in sorted(free))


def _values(row: Row) -> frozenset[tuple[Keys, Hashable]]:
    return frozenset((keys, comparable(cell.value)) for keys, cell in row.items())
