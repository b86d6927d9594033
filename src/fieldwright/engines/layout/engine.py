"""One document laid out for one schema."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from functools import cache, lru_cache
from heapq import nlargest
from itertools import islice
from typing import NamedTuple

from fieldwright import lang
from fieldwright.documents import Document, Span
from fieldwright.engines.candidate import Candidate, Slot
from fieldwright.engines.engine import Proposals
from fieldwright.engines.layout import choices, prose
from fieldwright.engines.layout.captions import Captions
from fieldwright.engines.layout.context import Context, Contexts, claim
from fieldwright.engines.layout.discourse import SUPERSEDED
from fieldwright.engines.layout.grid import Grid
from fieldwright.engines.layout.passages import Passages
from fieldwright.engines.layout.phrases import is_common_caption
from fieldwright.engines.layout.places import Places, step
from fieldwright.engines.layout.pools import Found, Passage, Pools
from fieldwright.engines.layout.terms import DIGITS, name_terms, terms
from fieldwright.schemas import Field, Schema
from fieldwright.values import KINDS, Conventions, Kind, parse

_MOST_PAIRS, _FEWEST_KEPT = 40_000, 60
_MOST_REPEATS, _FIRST_MENTIONS = 6, 2
_FRAGMENTS = frozenset({"cut_before", "cut_after", "form_dropped", "short"})
_MOST_EXAMPLES = 30
_CAPTIONS = ("left", "above", "heading", "role", "defined")
_KEEPING = [f"{relation}:claimed" for relation in ("left", "far", "above", "role", "defined")]
_SHORTEST_SERIES = 3
_FAINT_CLAIM = 0.3
_OPENING_TERMS, _CLOSING_TERMS, _EARLIER_TERMS = (
    frozenset(terms(" ".join(lang.words(name)))) for name in ("opens_range", "closes_range", "earlier_value")
)
_DIGIT_RUN = re.compile(r"\d+")


class _Described(NamedTuple):
    found: Found
    context: Context


def slot_fields(schema: Schema) -> list[Field]:
    """The single values and lists of single values. Cells in lists of objects are the tables' business."""
    return [field for field in schema.leaves if None not in field.keys[:-1]]


@lru_cache(maxsize=32)
def captions_of(schema: Schema) -> Captions:
    return Captions(slot_fields(schema))


class LayoutEngine:
    """Lists every plausible value of each field's kind, since nothing later can repair a miss."""

    def __init__(self, schema: Schema) -> None:
        self._captions = captions_of(schema)

    def propose(self, proposals: Proposals) -> None:
        proposals.layout = Layout(proposals.document, proposals.schema, self._captions, proposals.conventions)
        proposals.slots += proposals.layout.slots()


class Layout:
    """Proposes candidates, each with the features by which the ranker will judge it."""

    def __init__(self, document: Document, schema: Schema, captions: Captions, conventions: Conventions) -> None:
        self.document, self.schema, self.conventions = document, schema, conventions
        grid = Grid(document)
        self._pools = Pools(document, grid, captions, conventions)
        self._contexts = Contexts(document, grid, captions, conventions)
        self._places = Places(document, grid, self._pools)
        self.passages = Passages(document, self._contexts.index, captions, self._contexts.roles)
        self._alone = cache(self._describe_alone)
        self._entries, self._mentioned = cache(self._describe_pool), cache(self._describe_mentioned)

    def slots(self) -> list[Slot]:
        """One slot for each single value and each list of single values."""
        return [self._slot(field) for field in slot_fields(self.schema)]

    def candidate(self, field: Field, *spans: Span) -> Candidate | None:
        """Another engine's text as a candidate with layout features, or None if it is no value of the field's kind."""
        written = self._pools.written(spans)
        if _pool_kind(field) in ("text", "name", "address"):
            return self._candidate(field, self._describe(Found(spans, written, ()))) if written else None
        if mention := parse(_pool_kind(field), written, self.conventions):
            return self._candidate(field, self._describe(Found(spans, *mention[2:])))
        # The words may be a value only where they stand, as a date without its year is.
        start, end = spans[0].start, spans[-1].end
        same = (entry for entry in self._search(field) if entry.found.spans == (Span(start, end),))
        return next((self._candidate(field, entry) for entry in same), None)

    def _slot(self, field: Field) -> Slot:
        if field.choices or field.type == "boolean":
            candidates = list(choices.propose(field, self.document, self._contexts))
        else:
            candidates = [self._candidate(field, entry) for entry in self._shortlist(field)]
            self._compare_with_examples(field, candidates)
            _mark_turns(candidates)
        names = [
            f"kind={'enum' if field.choices else 'boolean' if field.type == 'boolean' else field.kind}",
            f"pool={_pool_kind(field)}",
            f"field={field.path}",
            f"lines={step(len(self.document.lines))}",
            f"candidates={step(len(candidates))}",
            *(f"name={term}" for term in name_terms(field.name)),
            *(["list"] if field.is_item else []),
            *(["described"] if field.description else []),
            *(["name:common"] if is_common_caption(name_terms(field.name)) else []),
        ]
        return Slot(field, candidates, dict.fromkeys(names, 1.0) | _best_captions(candidates))

    def _compare_with_examples(self, field: Field, candidates: list[Candidate]) -> None:
        """Mark the candidates that are, or hold, one of the schema's `examples`, and add those that were missed."""
        examples = [
            found for example in field.json.get("examples", ()) if (found := terms(str(example))) and found[0] != DIGITS
        ]
        if not examples or _pool_kind(field) != "text":
            return
        index, known = self._contexts.index, {candidate.spans for candidate in candidates}
        written = [Span(*found) for found in islice(index.find(examples), _MOST_EXAMPLES)]
        candidates += filter(None, (self.candidate(field, span) for span in written if (span,) not in known))
        for candidate in candidates:
            start, end = candidate.spans[0].start, candidate.spans[-1].end
            if held := sum(span.end - span.start + 1 for span in written if start <= span.start and span.end <= end):
                share = min(held / (end - start + 1), 1.0)
                candidate.features |= {"example:share": share, "example:is" if share == 1 else "example:holds": 1.0}

    def _shortlist(self, field: Field) -> list[_Described]:
        """All that was found, unless the schema is so wide that each field can afford only its best-captioned."""
        entries = self._search(field)
        most = max(_MOST_PAIRS // len(self.schema.leaves), _FEWEST_KEPT)
        if len(entries) <= most or field.is_item:
            return entries
        kind = f"trait:is_{field.kind}"
        claims = [sum(context.by_field.get(field, {}).values()) + (kind in context.shared) for _, context in entries]
        return [entries[at] for at in sorted(nlargest(most, range(len(entries)), key=claims.__getitem__))]

    def _search(self, field: Field) -> list[_Described]:
        kind, passages = _pool_kind(field), tuple(self.passages.of(field))
        if field.is_item and self.passages.is_long:
            if kind != "text":
                return self._entries(kind, tuple(self.passages.all))
            searched = {line for first, last in passages for line in range(first, last)}
            rest = self._mentioned(field.kind)
            return self._entries(kind, passages) + [
                entry for entry in rest if self.document.line_at(entry.found.spans[0].start) not in searched
            ]
        return self._entries(kind, passages)

    def _describe_mentioned(self, guess: Kind) -> list[_Described]:
        """The first mentions of each whole value."""
        seen: Counter[object] = Counter()
        pool = []
        for found in (found for passage in self.passages.all for found in self._pools.mentioned(guess, passage)):
            seen[found.value] += 1
            if seen[found.value] <= _FIRST_MENTIONS and _FRAGMENTS.isdisjoint(found.traits):
                pool.append(found)
        return self._describe_all("text", pool)

    def _describe_pool(self, kind: Kind, passages: tuple[Passage, ...]) -> list[_Described]:
        return self._describe_all(kind, [found for passage in passages for found in self._pools.of(kind, passage)])

    def _describe_all(self, kind: Kind, pool: list[Found]) -> list[_Described]:
        entries = [self._describe(found) for found in pool]
        described = [entry.context.shared for entry in entries]
        self._places.compare(pool, described)
        if KINDS[kind].is_ordered:
            self._places.order(pool, described)
        _share_captions(entries)
        _mark_series(entries)
        return list(_without_echoes(entries))

    def _describe(self, found: Found) -> _Described:
        """A copy, since each pool adds what it knows of the value's rivals."""
        alone = self._alone(found)
        return _Described(found, Context(dict(alone.shared), dict(alone.by_field)))

    def _describe_alone(self, found: Found) -> Context:
        context = self._contexts.of(found.spans)
        context.shared.update(self._places.describe(found))
        return context

    def _candidate(self, field: Field, entry: _Described) -> Candidate:
        found, (place, by_field) = entry.found, (entry.context.shared, entry.context.by_field)
        features = dict(by_field.get(field, ()))
        if f"trait:is_{field.kind}" in place:
            features["fits_kind"] = 1.0
        if ("opens_range" in place or "closes_range" in place) and (side := _side(field)):
            features["range_agrees" if side in place else "range_disagrees"] = 1.0
        if (SUPERSEDED in place or "supersedes" in place) and not _EARLIER_TERMS.isdisjoint(name_terms(field.name)):
            features["earlier_agrees" if SUPERSEDED in place else "earlier_disagrees"] = 1.0
        if part := prose.named_part(field):
            agrees = prose.is_part(part, str(found.value), place)
            features["name_part_agrees" if agrees else "name_part_disagrees"] = 1.0
        return Candidate(found.value, found.spans, "layout", features, place, found.doubt)


def _pool_kind(field: Field) -> Kind:
    return "text" if field.type == "string" and not field.kind_declared else field.kind


def _side(field: Field) -> str | None:
    """The end of a range that the field's name asks for."""
    name = name_terms(field.name)
    if _OPENING_TERMS.intersection(name):
        return "opens_range"
    return "closes_range" if _CLOSING_TERMS.intersection(name) else None


def _share_captions(entries: list[_Described]) -> None:
    """A caption at one mention of a value tells the others whose value it is."""
    mentions: dict[str, list[Context]] = defaultdict(list)
    for entry in entries:
        mentions[str(entry.found.value).casefold()].append(entry.context)
    for contexts in (contexts for contexts in mentions.values() if len(contexts) > 1):
        _share("elsewhere", contexts, _CAPTIONS)


def _mark_series(entries: list[_Described]) -> None:
    """Identifiers of one shape are things of one sort, so the words at any of them tell of all."""
    shapes: dict[str, list[_Described]] = defaultdict(list)
    for entry in entries:
        if "has_letters" in entry.found.traits:
            shapes[_DIGIT_RUN.sub("0", str(entry.found.value))].append(entry)
    for alike in shapes.values():
        if (count := len({entry.found.value for entry in alike})) >= _SHORTEST_SERIES:
            _share("series", [entry.context for entry in alike], (*_CAPTIONS, "before"))
            for entry in alike:
                entry.context.shared |= {"series": 1.0, f"series={step(count)}": 1.0}


def _share(name: str, contexts: list[Context], relations: tuple[str, ...]) -> None:
    claims: dict[Field, float] = defaultdict(float)
    for field, features in (each for context in contexts for each in context.by_field.items()):
        claims[field] = max(claims[field], claim(features, relations))
    if (top := max(claims.values(), default=0.0)) > _FAINT_CLAIM:
        shared = {field: {f"{name}:score": score} for field, score in claims.items() if score > _FAINT_CLAIM}
        for context in contexts:
            context.add(Context({f"{name}:claimed": top}, shared))


def _without_echoes(entries: list[_Described]) -> Iterable[_Described]:
    """Drop the later repeats of a value, unless a caption claims them."""
    seen: Counter[object] = Counter()
    for entry in entries:
        seen[entry.found.value] += 1
        shared = entry.context.shared
        is_kept = seen[entry.found.value] <= _MOST_REPEATS or "last_mention" in shared
        if is_kept or any(shared.get(name, 0.0) > _FAINT_CLAIM for name in _KEEPING):
            yield entry


def _mark_turns(candidates: list[Candidate]) -> None:
    """Where the field's caption stands beside several values, mark the first and the last of them."""
    captioned = [
        candidate
        for candidate in candidates
        if "left:whole" in candidate.features and "left:best" in candidate.features
    ]
    if len({candidate.value for candidate in captioned}) > 1:
        for candidate in captioned:
            turn = (
                "first"
                if candidate.value == captioned[0].value
                else "last"
                if candidate.value == captioned[-1].value
                else "middle"
            )
            candidate.features[f"turn={turn}"] = 1.0


def _best_captions(candidates: list[Candidate]) -> dict[str, float]:
    """How good the best caption in the document is, against which a weaker one or null can be weighed."""
    return {
        f"best_{relation}": max(
            (candidate.features.get(f"{relation}:score", 0.0) for candidate in candidates), default=0.0
        )
        for relation in ("left", "above", "role")
    }
