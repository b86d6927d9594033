"""For each single value and list, the few answers that are worth weighing against those of other fields."""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import replace

from fieldwright.engines import bullets
from fieldwright.engines.candidate import Candidate, Slot, Table, Vote, nest, overlap, value_key
from fieldwright.engines.draft import assemble
from fieldwright.engines.engine import Proposals
from fieldwright.engines.layout.discourse import SUPERSEDED
from fieldwright.extraction.confidence import TAUGHT
from fieldwright.extraction.options import FAINTEST, Option, Ranking
from fieldwright.extraction.profile import UNADAPTED, Adaptation
from fieldwright.extraction.ranker import Ranker
from fieldwright.schemas import Field, Schema

_OPTIONS, _TABLES = 4, 3
_WORTH_LISTING = 0.3
"""The bar is half the F1 that can be had, and lists reach less than single values."""
_CONSTRAINTS = frozenset(
    {"pattern", "minLength", "maxLength", "minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum", "multipleOf"}
)
_INVALID = 0.02
"""What is left of the probability of a value that the schema forbids."""
_CARRIED = ("left:score", "above:score", "role:score", "fits_kind", "choice:written", "builtin:chosen", "reader:")
_CARRIED_TRAITS = (
    *(f"trait:{trait}" for trait in ("checksum_ok", "repaired", "found", "rate_whole", "payment_base", "relative")),
    *("quoted", "superseded", "supersedes", "negated", "cut_by_line"),
)
"""How the names of the ranker's features begin that confidence is fitted on too."""


def rank(proposals: Proposals, ranker: Ranker, adaptation: Adaptation = UNADAPTED) -> list[Ranking]:
    """The ranker's probabilities, pooled with the engines' votes."""
    schema = proposals.schema
    ranker.rank([slot for slot in proposals.slots if slot.ranked_by is not ranker])
    found = [_of_items(slot, schema) if slot.field.is_item else _of_slot(slot) for slot in proposals.slots]
    found += [_of_tables(field, tables[:_TABLES]) for field, tables in proposals.tables.items()]
    rankings = {ranking.field: ranking for ranking in found}
    slots = {slot.field: slot for slot in proposals.slots}
    for field, votes in proposals.votes.items():
        from fieldwright.extraction.pooling import pool
        from fieldwright.extraction.stacking import stack

        for engine, vote in votes.items():
            # A list that the user's labels have shaped need not be its bullets.
            if engine == bullets.NAME and f"{field.path}[]" in adaptation.weights:
                continue
            before = rankings.get(field) or Ranking(field, [], 1.0)
            slot = slots.get(field) or Slot(field, [])
            if not vote.is_stacked:
                rankings[field] = pool(before, vote, schema)
            elif field.path not in adaptation.overruling and not _is_prose(vote, before, slot):
                rankings[field] = stack(before, vote, slot)
    for field, ranking in rankings.items():
        if not field.item and field.path in adaptation.taught:
            ranking.options[:] = [replace(each, features={**each.features, TAUGHT: 1.0}) for each in ranking.options]
    return [_shortlist(ranking, schema) for ranking in rankings.values()]


def _is_prose(vote: Vote, before: Ranking, slot: Slot) -> bool:
    """The page's structure knows nothing of a party's role, a value that was replaced, or a message's own date."""
    if any("role:whole" in mention.features for option in before.options[:1] for mention in option.candidates[:1]):
        return True
    voted = [span for candidate in vote.candidates[:1] for span in candidate.spans]
    marks = {SUPERSEDED, "in_header"} if slot.field.kind == "date" else {SUPERSEDED}
    return any(marks & each.span_features.keys() and overlap(each.spans, voted) for each in slot.candidates)


def _of_slot(slot: Slot) -> Ranking:
    """The slot's distinct values, each with the probability of all its mentions."""
    field = slot.field
    mentions: dict[Hashable, list[Candidate]] = defaultdict(list)
    live = (candidate for candidate in slot.candidates if candidate.probability > FAINTEST / 4)
    for candidate in sorted(live, key=lambda candidate: -candidate.probability):
        mentions[candidate.value if field.choices else value_key(candidate)].append(candidate)
    options = [
        Option(probability, alike, _features(field, alike))
        for alike in mentions.values()
        if (probability := sum(candidate.probability for candidate in alike)) > FAINTEST
    ]
    return Ranking(field, sorted(options, key=lambda option: -option.probability), slot.null_probability)


def _features(field: Field, mentions: Sequence[Candidate]) -> dict[str, float]:
    best = max(mentions, key=lambda mention: (bool(mention.spans), mention.probability))
    features = {name: value for name, value in best.features.items() if name.startswith(_CARRIED)}
    features |= {name: 1.0 for name in _CARRIED_TRAITS if name in best.span_features}
    kind = "choice" if field.choices or field.type == "boolean" else field.kind
    return features | {f"kind={kind}": 1.0, "mentions": math.log(len(mentions))}


def _of_tables(field: Field, tables: Sequence[Table]) -> Ranking:
    options, left = [], 1.0
    for table in tables:
        options.append(Option(max(left * table.score, 1e-6), cells=table.cells))
        left *= 1 - table.score
    return Ranking(field, options, left)


def _of_items(slot: Slot, schema: Schema) -> Ranking:
    """Every likely item that overlaps no likelier one, in the order of the text."""
    options, field = _of_slot(slot).options, schema.field_at(slot.field.data_keys)
    items = sorted(_separate(options), key=lambda item: item.spans)
    if not items:
        return Ranking(field, [], 1 - options[0].probability if options else 1.0)
    best = max(item.probability for item in items)
    for item in items:
        item.features |= {"items": math.log(len(items)) / 2, "behind_best": best - item.probability}
    return Ranking(field, [Option(1.0, cells=nest(field.data_keys, ({(): item} for item in items)))], 0.0)


def _separate(options: Sequence[Option]) -> Iterator[Candidate]:
    taken: set[int] = set()
    for option in (option for option in options if option.probability >= _WORTH_LISTING):
        item = option.answer(option.probability)
        covered = {offset for span in item.spans for offset in range(*span)}
        if taken.isdisjoint(covered):
            taken |= covered
            yield item


def _shortlist(ranking: Ranking, schema: Schema) -> Ranking:
    """Forbidden values give way to allowed ones but not to null, so that one that is plainly meant gets reported."""
    field, options = ranking.field, ranking.options
    if field.type != "array" and not _CONSTRAINTS.isdisjoint(field.json):
        weights = [option.probability * (1 if _is_allowed(field, option, schema) else _INVALID) for option in options]
        scale = sum(option.probability for option in options) / (sum(weights) or 1)
        options = [replace(option, probability=scale * weight) for option, weight in zip(options, weights, strict=True)]
    return replace(ranking, options=sorted(options, key=lambda option: -option.probability)[:_OPTIONS])


def _is_allowed(field: Field, option: Option, schema: Schema) -> bool:
    problems = schema.validate(assemble(schema, {field.data_keys: option.candidates[0]}))
    return all(problem.path != field.path for problem in problems)
