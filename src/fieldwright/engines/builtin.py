"""Lets a user's field share the weights of the built-in field that it means."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import replace
from statistics import fmean
from typing import NamedTuple

from fieldwright.engines.candidate import Candidate, Slot, value_key
from fieldwright.engines.engine import Proposals
from fieldwright.engines.layout import Layout, captions_of, slot_fields
from fieldwright.engines.meanings import ON_INVOICE, of_values
from fieldwright.schemas import Field, Schema, load_schema

_QUICK = ("invoice", "receipt")
"""The built-in schemas whose profiles do without the reader."""
_LEAST_PAIRS, _LEAST_SHARE = 2, 0.4
_PLAIN = 0.65


class Builtin(NamedTuple):
    """A built-in schema, and its field for each of the user's that means the same."""

    schema: Schema
    pairs: Mapping[Field, Field]
    share: float
    """Of the user's single values, how many have a pair."""


class BuiltinEngine:
    """Scores the candidates under the built-in fields' captions and weights, and hands the scores on as features.

    Where the fields could be those of several built-in schemas, the one that suits the document best is taken.
    """

    def __init__(self, schema: Schema, rank_for: Callable[[str], Callable[[Sequence[Slot]], None]]) -> None:
        self._builtins = [(each, rank_for(each.schema.name)) for each in close_builtins(schema)]

    def propose(self, proposals: Proposals) -> None:
        readings = []
        for builtin, rank in self._builtins:
            schema = builtin.schema
            rank(twins := Layout(proposals.document, schema, captions_of(schema), proposals.conventions).slots())
            best = {twin.field: _best(twin) for twin in twins}
            # How much the document looks like one of the built-in schema's kind.
            fit = fmean(chosen.probability if chosen else 0.0 for chosen in best.values())
            readings.append((fit, builtin, best, {twin.field: twin.null_probability for twin in twins}))
        if not readings:
            return
        fit, (_, pairs, share), best, nulls = max(readings, key=lambda each: each[0])
        for slot in (slot for slot in proposals.slots if slot.field in pairs):
            slot.features |= {"builtin:asked": 1.0, "builtin:share": share, "builtin:fit": 2 * fit}
            if chosen := best[pairs[slot.field]]:
                slot.features["builtin:found"] = 2 * chosen.probability
                for candidate in _same(chosen, slot) or _added(chosen, slot, proposals.layout):
                    candidate.features["builtin:chosen"] = 3 * chosen.probability
                    candidate.features["builtin:chosen_where_fit"] = 4 * chosen.probability * fit
            else:
                slot.features["builtin:absent"] = 2 * nulls[pairs[slot.field]]


def close_builtins(schema: Schema) -> list[Builtin]:
    """The built-in schemas with the most fields in common, if there are enough."""
    singles = sum(not field.is_item for field in slot_fields(schema))
    found = {name: meanings(schema, name) for name in _QUICK}
    least = max(_LEAST_PAIRS, _LEAST_SHARE * singles, *map(len, found.values()))
    return [
        Builtin(load_schema(name), pairs, len(pairs) / singles) for name, pairs in found.items() if len(pairs) >= least
    ]


def closest_builtin(schema: Schema) -> Builtin | None:
    return next(iter(close_builtins(schema)), None)


def _best(slot: Slot) -> Candidate | None:
    """The likeliest value with the probability of all its mentions, unless null is far likelier."""
    totals: dict[Hashable, float] = defaultdict(float)
    for candidate in slot.candidates:
        totals[value_key(candidate)] += candidate.probability
    best = max(slot.candidates, key=lambda each: (totals[value_key(each)], each.probability), default=None)
    if best is None or 1.5 * totals[value_key(best)] < slot.null_probability:
        return None
    return replace(best, probability=totals[value_key(best)])


def meanings(schema: Schema, name: str) -> dict[Field, Field]:
    """For the schema's single values, the fields of this built-in schema that mean the same."""
    own = {ON_INVOICE.get(field.name, field.name): field for field in load_schema(name).fields}
    # A far-fetched name counts only among others that are plainly a bill's.
    plain = {field: each.name for field, each in of_values(schema).items() if each.score >= _PLAIN}
    found = {field: each.name for field, each in of_values(schema).items()} if len(plain) >= _LEAST_PAIRS else plain
    # What is paid or due is the total, unless the schema has a field for that too.
    for field in [field for field, meant in found.items() if meant in ("amount_due", "amount_paid")][:1]:
        found[field] = found[field] if "total_amount" in found.values() else "total_amount"
    return {field: own[meant] for field, meant in found.items() if meant in own}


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
