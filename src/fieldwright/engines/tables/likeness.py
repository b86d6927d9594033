"""How far a field's wording says the same as a heading or a title."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from functools import cache, lru_cache
from typing import NamedTuple

import numpy as np
from rapidfuzz.distance import Indel

from fieldwright import lang
from fieldwright.models import meaning
from fieldwright.structure.tables.wording import listed

Words = tuple[str, ...]

_UNSPACED = re.compile(r"[\u0e00-\u0e7f\u3040-\u9fff]+")
_SIGNS = str.maketrans(
    {"$": " dollar ", "€": " euro ", "£": " pound ", "≤": " max ", "<": " max ", "≥": " min ", ">": " min "}
)


class Cover(NamedTuple):
    """The share of some words that others hold."""

    spelled: float
    meant: float


@cache
def _spelled_out() -> dict[str, Words]:
    pairs = (entry.split() for entry in lang.listed("table_phrase.abbreviations"))
    return {short: tuple(long) for short, *long in pairs}


@lru_cache(maxsize=16_384)
def words_in(text: str) -> Words:
    """The telling words, with abbreviations spelled out. Scripts without spaces give each pair of characters."""
    runs = _UNSPACED.findall(text)
    pairs = [run[at : at + 2] for run in runs for at in range(max(len(run) - 1, 1))]
    plain = meaning.words((_UNSPACED.sub(" ", text) if runs else text).translate(_SIGNS))
    words = [word.lstrip("0") or word for short in plain for word in _spelled_out().get(short, (short,))]
    return tuple(dict.fromkeys([word for word in words if word not in listed("joining")] + pairs or words))


@lru_cache(maxsize=16_384)
def initials(text: str) -> Words:
    """What runs of a text's words could be shortened to."""
    words = [word for word in meaning.words(text)[:8] if word.isalpha()]
    runs = (words[start : start + size] for size in (2, 3, 4) for start in range(len(words) - size + 1))
    return tuple("".join(word[0] for word in run) for run in runs)


@lru_cache(maxsize=16_384)
def weight(word: str) -> float:
    return 1.0 if word.isdigit() else 0.3 + 0.7 * float(np.linalg.norm(meaning.word_vector(word)))


@lru_cache(maxsize=200_000)
def _alike(one: str, other: str) -> tuple[float, float]:
    if one == other:
        return 1.0, 1.0
    short, long = sorted((one, other), key=len)
    if short.isdigit():
        months = lang.listed("table_word.months")
        is_month = int(short[:3]) in range(1, 13) and len(long) > 2 and months[int(short[:3]) - 1].startswith(long)
        return (0.8, 0.8) if is_month or (len(short) == 2 and long in (f"19{short}", f"20{short}")) else (0.0, 0.0)
    if long.isdigit():
        return 0.0, 0.0
    similarity, letters = Indel.normalized_similarity(short, long), iter(long)
    if long.startswith(short):
        spelled = 0.95 if len(short) > 2 and len(long) - len(short) < 3 else min(0.2 + 0.17 * len(short), 0.85)
    elif len(short) > 3 and (short in long or similarity > 0.74):
        spelled = max(similarity, 0.7)
    else:
        spelled = 0.5 * (1 < len(short) < 5 and short[0] == long[0] and all(letter in letters for letter in short))
    return spelled, max(spelled, float(meaning.embed(one) @ meaning.embed(other)))


@lru_cache(maxsize=50_000)
def _nearest(word: str, others: Words) -> tuple[float, float]:
    spelled, meant = zip(*(_alike(word, other) for other in others), strict=True)
    return max(spelled), max(meant) ** 2


def cover(some: Words, others: Words, weights: Mapping[str, float] | None = None) -> Cover:
    spelled = meant = total = 0.0
    for word in some if others else ():
        nearest, size = _nearest(word, others), weight(word) * (weights.get(word, 1.0) if weights else 1.0)
        spelled, meant, total = spelled + size * nearest[0], meant + size * nearest[1], total + size
    return Cover(spelled / total, meant / total) if total else Cover(0.0, 0.0)


def vector(words: Words) -> meaning.Vectors:
    return meaning.embed(" ".join(words))


def rarities(texts: Sequence[Words]) -> dict[str, float]:
    """A word that many of the texts have does little to tell them apart."""
    counts: dict[str, int] = {}
    for word in (word for words in texts for word in words):
        counts[word] = counts.get(word, 0) + 1
    return {word: count**-0.5 for word, count in counts.items()}
