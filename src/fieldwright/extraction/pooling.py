"""An engine's vote beside the ranking before it. The vote's probabilities stand, and the ranking has what is left."""

from __future__ import annotations

from dataclasses import replace

from fieldwright.engines.candidate import Vote, nest, pair_rows, rows_of, value_key
from fieldwright.engines.draft import renumbered
from fieldwright.extraction.options import FAINTEST, Option, Ranking, pick
from fieldwright.schemas import Schema


def pool(ranking: Ranking, vote: Vote, schema: Schema) -> Ranking:
    pooled = _pool_list(ranking, vote, schema) if ranking.field.item else _pool_value(ranking, vote)
    return replace(pooled, is_voted=True, is_final=vote.is_final)


def _pool_value(ranking: Ranking, vote: Vote) -> Ranking:
    options = [Option(each.probability, [each], {**each.features, **vote.features}) for each in vote.candidates]
    chances = [vote.null, *(option.probability for option in options)]
    left = max(1 - sum(chances), 0.0)
    share = min(left, max(chances) / 2) if vote.is_final else left
    voted = set(map(value_key, vote.candidates))
    options += [
        replace(option, probability=share * option.probability, features={**option.features, **vote.features})
        for option in ranking.options
        if value_key(option.candidates[0]) not in voted and share * option.probability > FAINTEST
    ]
    options.sort(key=lambda option: -option.probability)
    return Ranking(ranking.field, options, vote.null or share * ranking.null)


def _pool_list(ranking: Ranking, vote: Vote, schema: Schema) -> Ranking:
    """The vote's rows, with the columns that it leaves unanswered from the best reading before it."""
    field, keys = ranking.field, ranking.field.data_keys
    best = ranking.options[pick(ranking.prior) :][:1] if vote.unanswered else []
    rows = [
        {at: cell for at, cell in found.items() if schema.field_at((*keys, 0, *at)).path in vote.unanswered} | voted
        for voted, found in pair_rows(vote.rows, rows_of(keys, best[0].cells) if best else [])
        if voted
    ]
    return (
        Ranking(field, [Option(1.0, cells=renumbered(nest(keys, rows)))], 0.0)
        if rows
        else Ranking(field, [], vote.null)
    )
