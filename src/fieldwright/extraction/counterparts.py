"""The built-in schema that a user's schema amounts to under other names, so that its profile can vote."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import replace
from functools import cache
from statistics import fmean
from typing import NamedTuple

from fieldwright.engines.candidate import Candidate, Contest
from fieldwright.engines.layout import Captions, Layout, contested
from fieldwright.engines.layout.terms import name_terms
from fieldwright.extraction.draft import Draft
from fieldwright.extraction.options import data_keys
from fieldwright.extraction.profile import builtin_name
from fieldwright.extraction.ranker import value_key
from fieldwright.schemas import Field, Schema, load_schema

_QUICK = ("invoice", "receipt")
"""The built-in schemas that are quick to extract, since their profiles do without the reader."""
_LEAST_PAIRS, _LEAST_SHARE = 2, 0.4
_LEAST_SCORE, _SAME_KIND = 0.55, 0.2


class Counterpart(NamedTuple):
    """A built-in schema, and its field for each of the user's that means the same."""

    schema: Schema
    pairs: Mapping[Field, Field]
    share: float
    """Of the user's single values, how many have a pair."""

    def vote(self, draft: Draft, layout: Layout, contests: Iterable[Contest]) -> None:
        """Mark the values in the built-in schema's draft among the candidates, and add those that were missed."""
        values = (draft.values.get(data_keys(field)) for field in contested(self.schema))
        # How much the document looks like one of the built-in schema's kind.
        fit = fmean(chosen.probability if chosen else 0.0 for chosen in values)
        for contest in (contest for contest in contests if contest.field in self.pairs):
            keys = data_keys(self.pairs[contest.field])
            contest.signals |= {"builtin:asked": 1.0, "builtin:share": self.share, "builtin:fit": 2 * fit}
            if chosen := draft.values.get(keys):
                contest.signals["builtin:found"] = 2 * chosen.probability
                for candidate in _same(chosen, contest) or _added(chosen, contest, layout):
                    candidate.signals |= {
                        "builtin:chosen": 3 * chosen.probability,
                        "builtin:chosen_where_fit": 4 * chosen.probability * fit,
                    }
            else:
                contest.signals["builtin:absent"] = 2 * (1 - draft.missed.get(keys, 0.0))


def counterpart(schema: Schema) -> Counterpart | None:
    """The built-in schema with the most fields in common, if there are enough. A built-in schema has none."""
    if builtin_name(schema):
        return None
    fields = [field for field in contested(schema) if field.keys[-1] is not None]
    name, pairs = max(((name, _pairs(fields, name)) for name in _QUICK), key=lambda found: len(found[1]))
    if len(pairs) < max(_LEAST_PAIRS, _LEAST_SHARE * len(fields)):
        return None
    return Counterpart(load_schema(name), pairs, len(pairs) / len(fields))


@cache
def _wording(name: str) -> Captions:
    # Only a field without labels is also known by the synonyms of its name.
    return Captions([each for field in contested(load_schema(name)) for each in (field, replace(field, labels=()))])


def _pairs(fields: list[Field], name: str) -> dict[Field, Field]:
    """Each field's name is read as if it were a caption in a document. The best matches are paired first."""
    matches = [
        (match.score * match.precision + _SAME_KIND * (field.kind == other.kind), field, other.keys)
        for field in fields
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


def _same(chosen: Candidate, contest: Contest) -> list[Candidate]:
    """The candidates with that value or, for a field that keeps its text as written, with its place."""
    key = value_key(chosen)
    return [each for each in contest.candidates if value_key(each) == key or each.spans == chosen.spans]


def _added(chosen: Candidate, contest: Contest, layout: Layout) -> list[Candidate]:
    added = layout.candidate(contest.field, *chosen.spans) if chosen.spans else None
    if added and len(chosen.spans) > 1:
        added.value = chosen.value
    contest.candidates += filter(None, [added])
    return [added] if added else []
