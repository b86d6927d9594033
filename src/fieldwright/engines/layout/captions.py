"""How well a piece of text works as a caption for each field of a schema."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from functools import lru_cache
from heapq import nlargest
from typing import NamedTuple

from fieldwright.engines.layout.phrases import phrases
from fieldwright.engines.layout.terms import Terms, name_terms, terms, weight
from fieldwright.schemas import Field

_MOST_FIELDS = 16
_LEAST_RECALL = 0.3
_STEM = 5
_SHORTEST_PART = 4
_SHORTEST_MISPRINT = 6


class Match(NamedTuple):
    """One text held against one field."""

    score: float
    recall: float
    """The share of the field's best phrase that the text holds."""
    precision: float
    """The share of the text that the phrase explains."""
    first: int
    last: int
    """The positions in the text of the first and last matching terms."""
    about: float
    """Overlap with the field's description."""


class _Phrase(NamedTuple):
    field: Field
    terms: Terms
    trust: float
    weight: float


class Captions:
    """An index of one schema's wording. It holds no document state, so one serves every thread."""

    def __init__(self, fields: Sequence[Field]) -> None:
        self._phrases = [
            _Phrase(field, phrase, trust, sum(map(weight, set(phrase))))
            for field in fields
            for phrase, trust in phrases(field).items()
        ]
        self._least = [_LEAST_RECALL * phrase.weight for phrase in self._phrases]
        self._holding: dict[str, list[int]] = defaultdict(list)
        for index, phrase in enumerate(self._phrases):
            for term in set(phrase.terms):
                self._holding[term].append(index)
        self._run_together = {"".join(p.terms): p.terms for p in self._phrases if len(p.terms) > 1}
        self._describing: dict[str, list[Field]] = defaultdict(list)
        for field in fields:
            for term in dict.fromkeys(terms(field.description) + name_terms(field.name)):
                if weight(term) >= 0.5:
                    self._describing[term].append(field)
        self._known = {*self._holding, *self._describing}
        self._lookalikes: dict[str, list[str]] = defaultdict(list)
        for term in sorted(self._known):
            for key in _lookalike_keys(term):
                self._lookalikes[key].append(term)
        self.kin = _kin(fields)
        self.match = lru_cache(maxsize=8192)(self._match)
        self._readings = lru_cache(maxsize=8192)(self._read)

    def _read(self, term: str) -> dict[str, float]:
        """The known terms that this one may stand for, each with its likeness."""
        found = {known: 0.8 for key in _lookalike_keys(term) for known in self._lookalikes.get(key, ())}
        if len(term) <= 40:
            parts = (part for cut in range(_SHORTEST_PART, len(term)) for part in (term[:cut], term[-cut:]))
            found = {part: 0.7 for part in parts if part in self._known} | found
        found |= dict.fromkeys(self._run_together.get(term, ()), 1.0)
        return found | ({term: 1.0} if term in self._known else {})

    def _match(self, text: Terms) -> dict[Field, Match]:
        seen: dict[str, tuple[float, int]] = {}
        for position, term in enumerate(text):
            for known, likeness in self._readings(term).items():
                if likeness >= seen.get(known, (0.0, 0))[0]:
                    seen[known] = (likeness, position)
        if not seen:
            return {}
        covered: dict[int, float] = defaultdict(float)
        about: dict[Field, float] = defaultdict(float)
        for known, (likeness, _) in seen.items():
            gain = likeness * weight(known)
            for index in self._holding.get(known, ()):
                covered[index] += gain
            described = self._describing.get(known, ())
            for field in described:
                about[field] += gain / len(described) ** 0.5
        whole = sum(map(weight, text))
        best: dict[Field, tuple[float, float, float, Terms]] = {}
        for index, gain in covered.items():
            if gain < self._least[index]:
                continue
            field, phrase, trust, needed = self._phrases[index]
            recall, precision = gain / needed, min(gain / whole, 1.0)
            # A caption that matches on "to" or "date" alone is weak unless that is all it says.
            score = trust * recall * recall * (0.5 + 0.5 * precision) * min(1.0, gain + precision)
            if score > best.get(field, (0.0,))[0]:
                best[field] = (score, recall, precision, phrase)
        matches = {field: Match(0.0, 0.0, 0.0, -1, -1, min(overlap, 2.0)) for field, overlap in about.items()}
        for field, (score, recall, precision, phrase) in best.items():
            positions = [seen[term][1] for term in phrase if term in seen]
            overlap = min(about.get(field, 0.0), 2.0)
            matches[field] = Match(score, recall, precision, min(positions), max(positions), overlap)
        if len(matches) <= _MOST_FIELDS:
            return matches
        return dict(nlargest(_MOST_FIELDS, matches.items(), key=lambda item: (item[1].score, item[1].about)))


def _lookalike_keys(term: str) -> Iterator[str]:
    """Keys that two terms share if they have one stem or differ by one misread letter."""
    if len(term) >= _STEM:
        yield f"{term[:_STEM]}*" if len(term) <= _STEM + 4 else f"{term[:-3]}*"
    if _SHORTEST_MISPRINT <= len(term) <= 20:
        yield term
        yield from (term[:at] + term[at + 1 :] for at in range(len(term)))


def _kin(fields: Sequence[Field]) -> dict[Field, list[Field]]:
    """For each field, the others that describe the same party or thing, such as `seller_name` and `seller_phone`."""
    family = {
        field: field.keys[:-1] if len(field.keys) > 1 and field.keys[-1] else name_terms(field.name)[:1]
        for field in fields
    }
    sizes = Counter(family.values())
    return {
        field: [other for other in fields if other is not field and family[other] == name] if sizes[name] <= 8 else []
        for field, name in family.items()
    }
