"""Lets a user's field share the weights of the built-in field that it means."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import replace
from functools import cache, lru_cache
from statistics import fmean
from typing import NamedTuple

from fieldwright.engines.candidate import Candidate, Slot, value_key
from fieldwright.engines.engine import Proposals
from fieldwright.engines.layout import Captions, Layout, captions_of, slot_fields
from fieldwright.engines.layout.terms import name_terms
from fieldwright.schemas import Field, Schema, load_schema

_QUICK = ("invoice", "receipt")
"""The built-in schemas whose profiles do without the reader."""
_LEAST_PAIRS, _LEAST_SHARE = 2, 0.4
_LEAST_SCORE, _SAME_KIND = 0.55, 0.2


class Builtin(NamedTuple):
    """A built-in schema, and its field for each of the user's that means the same."""

    schema: Schema
    pairs: Mapping[Field, Field]
    share: float
    """Of the user's single values, how many have a pair."""


class BuiltinEngine:
    """Scores the candidates under the built-in fields' captions and weights, and hands the scores on as features."""

    def __init__(self, builtin: Builtin, rank: Callable[[Sequence[Slot]], None]) -> None:
        self._builtin, self._rank = builtin, rank

    def propose(self, proposals: Proposals) -> None:
        schema, pairs, share = self._builtin
        twins = Layout(proposals.document, schema, captions_of(schema), proposals.conventions).slots()
        self._rank(twins)
        best = {twin.field: _best(twin) for twin in twins}
        # How much the document looks like one of the built-in schema's kind.
        fit = fmean(chosen.probability if chosen else 0.0 for chosen in best.values())
        nulls = {twin.field: twin.null_probability for twin in twins}
        for slot in (slot for slot in proposals.slots if slot.field in pairs):
            slot.features |= {"builtin:asked": 1.0, "builtin:share": share, "builtin:fit": 2 * fit}
            if chosen := best[pairs[slot.field]]:
                slot.features["builtin:found"] = 2 * chosen.probability
                for candidate in _same(chosen, slot) or _added(chosen, slot, proposals.layout):
                    candidate.features["builtin:chosen"] = 3 * chosen.probability
                    candidate.features["builtin:chosen_where_fit"] = 4 * chosen.probability * fit
            else:
                slot.features["builtin:absent"] = 2 * nulls[pairs[slot.field]]


def closest_builtin(schema: Schema) -> Builtin | None:
    """The built-in schema with the most fields in common, if there are enough."""
    name = max(_QUICK, key=lambda name: len(meanings(schema, name)))
    pairs, singles = meanings(schema, name), sum(not field.is_item for field in slot_fields(schema))
    if len(pairs) < max(_LEAST_PAIRS, _LEAST_SHARE * singles):
        return None
    return Builtin(load_schema(name), pairs, len(pairs) / singles)


def _best(slot: Slot) -> Candidate | None:
    """The likeliest value with the probability of all its mentions, unless null is far likelier."""
    totals: dict[Hashable, float] = defaultdict(float)
    for candidate in slot.candidates:
        totals[value_key(candidate)] += candidate.probability
    best = max(slot.candidates, key=lambda each: (totals[value_key(each)], each.probability), default=None)
    if best is None or 1.5 * totals[value_key(best)] < slot.null_probability:
        return None
    return replace(best, probability=totals[value_key(best)])


@cache
def _wording(name: str) -> Captions:
    # Only a field without labels is also known by the synonyms of its name.
    return Captions([each for field in slot_fields(load_schema(name)) for each in (field, replace(field, labels=()))])


@lru_cache(maxsize=64)
def meanings(schema: Schema, name: str) -> dict[Field, Field]:
    """For the schema's single values, the fields of this built-in schema that mean the same.

    Each field's name is read as if it were a caption in a document. The best matches are paired first.
    """
    matches = [
        (match.score * match.precision + _SAME_KIND * (field.kind == other.kind), field, other.keys)
        for field in slot_fields(schema)
        if not field.is_item
        for other, match in _wording(name).match(name_terms(" ".join(filter(None, field.keys)))).items()
        if _may_hold(field, other)
    ]
    pairs: dict[Field, Field] = {}
    for score, field, keys in sorted(matches, key=lambda match: -match[0]):
        other = load_schema(name).field_at(keys)
        if score >= _LEAST_SCORE and field not in pairs and other not in pairs.values():
            pairs[field] = other
    return pairs


def _may_hold(field: Field, other: Field) -> bool:
    if field.choices or other.choices or field.type == "boolean":
        return False
    if field.type != "string":
        return other.type != "string"
    return not field.kind_declared or field.kind == other.kind


def _same(chosen: Candidate, slot: Slot) -> list[Candidate]:
    """The candidates with that value or, for a field that keeps its text as written, with its place."""
    key = value_key(chosen)
    return [each for each in slot.candidates if value_key(each) == key or each.spans == chosen.spans]


def _added(chosen: Candidate, slot: Slot, layout: Layout | None) -> list[Candidate]:
    added = layout.candidate(slot.field, *chosen.spans) if layout and chosen.spans else None
    if added and len(chosen.spans) > 1:
        added.value = chosen.value
    slot.candidates += filter(None, [added])
    return [added] if added else []
