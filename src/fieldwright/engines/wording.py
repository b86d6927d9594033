"""How well the words of a field meet the words of a page: by spelling, as synonyms and by meaning."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cache, lru_cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from rapidfuzz import process
from rapidfuzz.distance import Indel, LCSseq, Postfix, Prefix

from fieldwright import lang
from fieldwright.models import meaning
from fieldwright.models.network import Matrix
from fieldwright.structure.words import weight

_ASIDE = re.compile(r"(\([^)]{4,}\)?|(?<=[a-z]{3}[.?]) .*)")
_LONGEST_SYNONYM = 4
_MOST_WORDS = 40
_SKELETON = re.compile(r".[^aeiou\d]{2,4}")


class Term(NamedTuple):
    word: str
    senses: frozenset[str]
    """The first wording of each group of synonyms that it stands for, alone or with its neighbours."""


class Wording(NamedTuple):
    terms: tuple[Term, ...]
    weights: tuple[float, ...]
    senses: frozenset[str]

    @property
    def words(self) -> tuple[str, ...]:
        return tuple(term.word for term in self.terms)


@lru_cache(maxsize=20_000)
def wording(text: str) -> Wording:
    """Late words count for less, as do asides, which are in brackets or in a second sentence."""
    pieces = [(word, at % 2) for at, piece in enumerate(_ASIDE.split(text)) for word in meaning.words(piece)]
    pieces = pieces[:_MOST_WORDS] or [("", 0)]
    stems, groups = tuple(_stem(word) for word, _ in pieces), _synonyms()
    senses: list[frozenset[str]] = [frozenset()] * len(stems)
    for first in range(len(stems)):
        for last in range(first + 1, min(first + _LONGEST_SYNONYM, len(stems)) + 1):
            # A little word is a synonym only in a short phrase, as "To" is of "recipient".
            is_little = last - first == 1 and len(stems) > 2 and weight(stems[first]) < 0.2
            if (found := groups.get(stems[first:last])) and not is_little:
                senses[first:last] = [known | found for known in senses[first:last]]
    return Wording(
        tuple(Term(word, sense) for (word, _), sense in zip(pieces, senses, strict=True)),
        tuple(weight(word) * (0.3 if is_aside else 5 / max(at, 5)) for at, (word, is_aside) in enumerate(pieces)),
        frozenset().union(*senses),
    )


@lru_cache(maxsize=50_000)
def contrast(some: frozenset[str], others: frozenset[str]) -> float:
    """1 if the senses exclude each other, as "start" and "end" do; else -1 if they take the same side; else 0."""
    verdicts = [some.isdisjoint(others & line) for line in _contrasts() if some & line and others & line]
    return 1.0 if any(verdicts) else -1.0 if verdicts else 0.0


def _stem(word: str) -> str:
    return word[:-1] if len(word) > 3 and word.endswith("s") and not word.endswith("ss") else word


@cache
def _contrasts() -> list[frozenset[str]]:
    return [frozenset(group) for group in lang.groups("opposites").values()]


@cache
def _synonyms() -> dict[tuple[str, ...], frozenset[str]]:
    alone = ([sense] for group in _contrasts() for sense in group)
    found: dict[tuple[str, ...], frozenset[str]] = defaultdict(frozenset)
    for group in (*lang.groups("synonym").values(), *lang.groups("near_synonym").values(), *alone):
        for text in group:
            found[tuple(map(_stem, meaning.words(text)))] |= {group[0]}
    return dict(found)


class Match(NamedTuple):
    """One wording against every text of an index. The last text is an empty one."""

    weights: Matrix
    """Of the wording's words. They add up to 1."""
    spelled: Matrix
    """For each word of the wording, in rows, its best match by spelling in each text."""
    meant: Matrix
    """The same, by any means."""
    spelled_back: Matrix
    """For each word of the index, its best match by spelling in the wording."""
    meant_back: Matrix


class Index:
    """The texts of a page, ready to be compared with the wordings that are given."""

    def __init__(self, texts: Iterable[str], wordings: Iterable[Wording]) -> None:
        self.numbers = {text: at for at, text in enumerate([*dict.fromkeys(filter(None, texts)), ""])}
        self.texts = list(self.numbers)
        self.wordings = [wording(text) for text in self.texts]
        terms = [term for each in self.wordings for term in each.terms]
        self._vocabulary = {term: at for at, term in enumerate(dict.fromkeys(terms))}
        self._terms = np.array([self._vocabulary[term] for term in terms])
        lengths = [len(each.terms) for each in self.wordings]
        self._starts, self._owners = np.cumsum([0, *lengths[:-1]]), np.repeat(np.arange(len(lengths)), lengths)
        self._weights = np.array([weight for each in self.wordings for weight in each.weights], np.float32)
        self.sizes = np.add.reduceat(self._weights, self._starts)
        """How much each text says."""
        self._places: dict[str, list[int]] = defaultdict(list)
        for at, term in enumerate(terms):
            self._places[term.word].append(at)
        telling = [at for at, term in enumerate(terms) if weight(term.word) > 0.2]
        self._initials = [
            (places, "".join(terms[at].word[:1] or " " for at in places)) for places in (range(len(terms)), telling)
        ]
        asked = list(dict.fromkeys(term for each in wordings for term in each.terms))
        self._asked = {term: at for at, term in enumerate(asked)}
        self._spelled, self._meant = _compare(asked, list(self._vocabulary))

    def number(self, text: str) -> int:
        return self.numbers.get(text, len(self.texts) - 1)

    def match(self, asked: Wording) -> Match:
        rows = [self._asked[term] for term in asked.terms]
        spelled, meant = self._spelled[rows][:, self._terms], self._meant[rows][:, self._terms]
        for ours, theirs in self._acronyms(asked.words):
            spelled[ours, theirs] = np.maximum(spelled[ours, theirs], 0.8)
            meant[ours, theirs] = np.maximum(meant[ours, theirs], 0.8)
        weights = np.array(asked.weights, np.float32)
        best = (np.maximum.reduceat(each, self._starts, axis=1) for each in (spelled, meant))
        return Match(weights / weights.sum(), next(best), next(best), spelled.max(axis=0), meant.max(axis=0))

    def share(self, back: Matrix) -> Matrix:
        """How much of each text is matched, given how well each of its words is."""
        return np.asarray(np.add.reduceat(back * self._weights, self._starts) / self.sizes)

    def worst(self, back: Matrix) -> Matrix:
        """How much the least matched word of each text says."""
        return np.maximum.reduceat((1 - back) * self._weights, self._starts)

    def _acronyms(self, words: Sequence[str]) -> Iterable[tuple[slice, slice | list[int]]]:
        """The words of a wording and of the index where one side spells out the other."""
        for at, word in enumerate(words):
            if 3 <= len(word) <= 5 and weight(word) == 1:
                for places, initials in self._initials:
                    for found in re.finditer(word, initials):
                        first, last = places[found.start()], places[found.end() - 1]
                        if self._owners[first] == self._owners[last]:
                            yield slice(at, at + 1), slice(first, last + 1)
            for end in range(at + 2, min(at + 5, len(words)) + 1):
                short = "".join(each[0] for each in words[at:end])
                if short in self._places and weight(short) == 1 and (end - at > 2 or len(words) <= 3):
                    yield slice(at, end), self._places[short]


def _compare(asked: list[Term], known: list[Term]) -> tuple[Matrix, Matrix]:
    """How alike each two terms are, from 0 to 1: by spelling, and by any means."""
    ours, theirs = [term.word for term in asked], [term.word for term in known]

    def measure(scorer: Any) -> Matrix:
        return np.asarray(process.cdist(ours, theirs, scorer=scorer, dtype=np.float32))

    def test(check: object) -> tuple[NDArray[np.bool_], NDArray[np.bool_]]:
        some, others = (np.array([bool(check(word)) for word in words]) for words in (ours, theirs))  # type: ignore[operator]
        return some[:, None], others[None, :]

    lengths = np.array(list(map(len, ours)))[:, None], np.array(list(map(len, theirs)))[None, :]
    shorter, longer, prefix = np.minimum(*lengths), np.maximum(*lengths), measure(Prefix.similarity)
    telling, skeleton = test(lambda word: weight(word) > 0.2), test(_SKELETON.fullmatch)
    is_skeleton = np.where(lengths[0] < lengths[1], *skeleton)
    spelled = np.select(
        [
            (prefix == longer) & (longer > 0),
            ~(telling[0] & telling[1]),
            (prefix == shorter) & (shorter >= 3) & (longer - shorter <= 1),
            (shorter >= 5) & (measure(Indel.normalized_similarity) >= 0.84),
            ((prefix == shorter) & (shorter >= 4)) | (prefix >= 6),
            (prefix >= 1) & is_skeleton & (measure(LCSseq.similarity) == shorter),
            ((prefix == shorter) & (shorter == 3)) | (prefix == 5),
            (shorter >= 4) & (measure(Postfix.similarity) == shorter),
        ],
        [1.0, 0.0, 0.95, 0.8, 0.75, 0.65, 0.6, 0.55],
    ).astype(np.float32)
    meant = np.maximum(spelled, (_directions(ours) @ _directions(theirs).T - 0.2) * 1.1)
    columns: dict[str, list[int]] = defaultdict(list)
    for at, term in enumerate(known):
        for sense in term.senses:
            columns[sense].append(at)
    for row, term in zip(meant, asked, strict=True):
        alike = [at for sense in term.senses for at in columns.get(sense, ())]
        row[alike] = np.maximum(row[alike], 0.8)
    return spelled, meant


def _directions(words: Sequence[str]) -> Matrix:
    return np.array([_direction(word) for word in words], np.float32)


@lru_cache(maxsize=50_000)
def _direction(word: str) -> Matrix:
    vector = meaning.word_vector(word) if weight(word) > 0.2 and word else np.zeros(meaning.DIMENSIONS, np.float32)
    return vector / np.float32(max(float(np.linalg.norm(vector)), 1e-6))
