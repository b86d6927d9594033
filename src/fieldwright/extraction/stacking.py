"""Pools the forms engine's vote with the ranker's probabilities, by a small fitted network."""

from __future__ import annotations

import math
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from fieldwright.engines.candidate import Candidate, Row, Slot, Vote, nest, overlap, position, rows_of, value_key
from fieldwright.extraction.confidence import POOLED
from fieldwright.extraction.options import FAINTEST, WORTH_GIVING, Option, Ranking
from fieldwright.models.network import load_network, softmax

WEIGHTS = Path(__file__).with_name("stacking.npz")
_MOST_OPTIONS = 5
_SILENT = 0.25
"""A real page has many layouts that the forms engine cannot read, so its silence is no evidence against a value."""
_TOLD = ("builtin:chosen_where_fit", "left:score", "above:score", "forms:bare", "forms:pair")
"""The features of a candidate that say how it was found."""
_UNLISTED = Candidate("", (), "")


def stack(ranking: Ranking, vote: Vote, slot: Slot) -> Ranking:
    if ranking.field.item:
        return _stack_items(ranking, vote)
    if vote.features["forms:answered"] < _SILENT:
        return ranking
    options, rows = rows_for(ranking, vote, slot)
    scores = load_network(WEIGHTS).score(rows)[:, 0]
    *chances, null, _ = softmax(np.append(scores, np.float32(0))).tolist()
    pooled = [
        replace(option, probability=chance)
        for option, chance in zip(options, chances, strict=True)
        if chance > FAINTEST
    ]
    return Ranking(ranking.field, sorted(pooled, key=lambda option: -option.probability), null, True)


def rows_for(ranking: Ranking, vote: Vote, slot: Slot) -> tuple[list[Option], list[dict[str, float]]]:
    """The values of both sides, and the features of each and, last, of null."""
    field = ranking.field

    def key(candidate: Candidate) -> Hashable:
        return candidate.value if field.choices else value_key(candidate)

    ranked = {key(option.candidates[0]): option for option in ranking.options[:_MOST_OPTIONS]}
    voted = {key(candidate): candidate for candidate in vote.candidates[:_MOST_OPTIONS]}
    ranked_first = ranking.options[0].candidates[0] if ranked else _UNLISTED
    voted_first = vote.candidates[0] if voted else _UNLISTED
    shared = {
        **vote.features,
        "ranker:best": ranking.options[0].probability if ranked else 0.0,
        "ranker:null": ranking.null,
        "forms:best": voted_first.probability,
        "forms:null": vote.null,
        "agree": key(ranked_first) == key(voted_first),
        "read": any(name.startswith("reader:") for name in slot.features),
        "builtin": slot.features.get("builtin:fit", 0.0),
        "builtin:found": slot.features.get("builtin:found", 0.0) * slot.features.get("builtin:fit", 0.0) / 2,
        "choice": bool(field.choices),
        "boolean": field.type == "boolean",
        "typed": field.type != "string" or field.kind_declared,
        "name": field.kind == "name",
    }

    def row(by_ranker: float, by_forms: float, candidate: Candidate, told: Mapping[str, float]) -> dict[str, float]:
        return shared | {
            **{f"own:{name}": told.get(name, 0.0) for name in _TOLD},
            "is_null": candidate is _UNLISTED,
            "ranker": by_ranker,
            "ranker:log": math.log(by_ranker + 1e-3) / 3,
            "ranker:doubt": math.log(max(1 - by_ranker, 0) + 1e-3) / 3,
            "forms": by_forms,
            "forms:log": math.log(by_forms + 1e-3) / 3,
            "forms:doubt": math.log(max(1 - by_forms, 0) + 1e-3) / 3,
            "judged": candidate is not _UNLISTED and not candidate.spans,
            **_extent("ranker", candidate, ranked_first),
            **_extent("forms", candidate, voted_first),
        }

    options, rows = [], []
    for each in ranked | voted:
        before, candidate = ranked.get(each), voted.get(each)
        by_ranker, by_forms = before.probability if before else 0.0, candidate.probability if candidate else 0.0
        mentions = before.candidates if before else []
        told = {
            name: value
            for mention in (*mentions[::-1], *filter(None, [candidate]))
            for name, value in mention.features.items()
        }
        if candidate and (not before or by_forms > 0.3):
            # The place that structure gives is cited. The ranker's features still tell whether a caption claims it.
            same = next((mention for mention in mentions if mention.spans == candidate.spans), candidate)
            claim = {"left:best": 1.0, "left:whole": 1.0} if by_forms > 0.9 else {}
            cited = _without_full_stop(candidate, mentions) if same is candidate else candidate
            mentions = [replace(cited, features=same.features | claim)]
        agreement = {"by_ranker": by_ranker, "by_forms": by_forms, "by_both": by_ranker * by_forms}
        options.append(Option(0.0, mentions, {**(before.features if before else {}), **agreement, POOLED: 1.0}))
        rows.append(row(by_ranker, by_forms, mentions[0], told))
    return options, [*rows, row(ranking.null, vote.null, _UNLISTED, {})]


def _without_full_stop(voted: Candidate, mentions: Sequence[Candidate]) -> Candidate:
    """Structure takes all that follows a caption. The ranker knows a sentence's full stop from an abbreviation's."""
    bare = (each for each in mentions if f"{each.value}." == voted.value and overlap(each.spans, voted.spans))
    return next((replace(voted, value=each.value, spans=each.spans) for each in bare), voted)


def _extent(side: str, candidate: Candidate, first: Candidate) -> dict[str, float]:
    """Whether the candidate is more or less of what that side likes best."""
    lengths = [sum(end - start for start, end in each.spans) for each in (candidate, first)]
    touches = overlap(candidate.spans, first.spans)
    return {f"{side}:more": touches and lengths[0] > lengths[1], f"{side}:less": touches and lengths[0] < lengths[1]}


def _stack_items(ranking: Ranking, vote: Vote) -> Ranking:
    """The ranker's items count for as much as the page's structure leaves open."""
    keys, unanswered = ranking.field.data_keys, 1 - vote.features["forms:answered"]
    if unanswered > 1 - WORTH_GIVING:
        return ranking
    items = {value_key(row[()]): replace(row[()], features={POOLED: 1.0}) for row in vote.rows}
    for row in rows_of(keys, ranking.options[0].cells) if ranking.options else ():
        item = items.setdefault(value_key(row[()]), replace(row[()], probability=0.0))
        item.probability += unanswered * row[()].probability
    rows: list[Row] = [{(): item} for item in items.values() if item.probability >= WORTH_GIVING]
    rows.sort(key=position)
    return Ranking(
        ranking.field, [Option(1.0, cells=nest(keys, rows))] if rows else [], 0.0 if rows else vote.null, True
    )
