"""What a short phrase means, as a vector: `surname`, "Family name" and "Nachname" lie close together.

The word vectors are distilled from paraphrase-multilingual-MiniLM-L12-v2 by `training/meaning.py`.
"""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from functools import cache, lru_cache
from pathlib import Path
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

Vectors = NDArray[np.float32]

FILE = Path(__file__).with_name("vectors.npy")
DIMENSIONS = 112
RECORD = np.dtype([("key", "<u4"), ("weight", "u1"), ("vector", "i1", DIMENSIONS)])
"""One word: the CRC-32 of its folded spelling, how much it says (0 to 255), and its direction. Sorted by key."""

_WORD = re.compile(r"[^\W\d_]+|\d+|[%#]")
_CAMEL_HUMP = re.compile(r"(?<=[a-z]{2})(?=[A-Z][a-z]|ID\b)|(?<=[A-Z])(?=[A-Z][a-z]{2})")
_SPELLED = {"%": "percent", "pct": "percent", "#": "number", "nr": "number", "qty": "quantity", "amt": "amount"}
_UNACCENTED = str.maketrans("łøđ", "lod")
_LONGEST = 40


@lru_cache(maxsize=20_000)
def words(phrase: str) -> tuple[str, ...]:
    """The words and numbers of a caption or of a name in any case, in lower case and without accents."""
    letters = unicodedata.normalize("NFKD", _CAMEL_HUMP.sub(" ", phrase)).casefold().translate(_UNACCENTED)
    plain = letters if letters.isascii() else "".join(each for each in letters if not unicodedata.combining(each))
    return tuple(_SPELLED.get(word, word) for word in _WORD.findall(plain))


@lru_cache(maxsize=20_000)
def embed(phrase: str) -> Vectors:
    """A unit vector, so that a dot product is a cosine; zeros for a phrase without words. Never write to it."""
    return _unit(sum((word_vector(word) for word in words(phrase)), np.zeros(DIMENSIONS, np.float32)))


def embed_all(phrases: Iterable[str]) -> Vectors:
    """One row for each phrase."""
    return np.array([embed(phrase) for phrase in phrases], np.float32).reshape(-1, DIMENSIONS)


def similarities(some: Sequence[str], others: Sequence[str]) -> Vectors:
    """The cosine of each of some phrases, in rows, with each of the others."""
    return embed_all(some) @ embed_all(others).T


@lru_cache(maxsize=50_000)
def word_vector(word: str) -> Vectors:
    """The vector of one of `words`, whose length, at most 1, is how much the word says."""
    if rows := _parts(word[:_LONGEST]) if word.isalpha() else []:
        records = _table()[0][rows]
        weights = records["weight"].astype(np.float32) / 255
        directions = records["vector"].astype(np.float32)
        return _unit(weights / np.linalg.norm(directions, axis=1) @ directions) * np.float32(weights.max())
    # A number or an unknown word is like itself and nothing else.
    direction = np.random.default_rng(key(word)).standard_normal(DIMENSIONS, np.float32)
    return _unit(direction) * np.float32(0.4 if word.isdigit() else 0.8)


def key(word: str) -> int:
    return crc32(word.encode())


def _parts(word: str) -> list[int]:
    """The rows of the word itself, or of the known words that best make it up, as in a compound or an inflection."""
    if (row := _row(word)) is not None:
        return [row]
    best: list[tuple[int, int, list[int]]] = [(0, 0, [])]
    for end in range(1, len(word) + 1):
        options = [best[-1]]
        for start in range(end - (3 if len(word) < 6 else 4) + 1):
            if (row := _row(word[start:end])) is not None:
                merit, covered, rows = best[start]
                options.append((merit + (end - start) ** 2, covered + end - start, [*rows, row]))
        best.append(max(options))
    _, covered, rows = best[-1]
    return rows if covered > 0.5 * len(word) else []


def _row(word: str) -> int | None:
    return _table()[1].get(key(word))


@cache
def _table() -> tuple[NDArray[np.void], dict[int, int]]:
    records = np.load(FILE, mmap_mode="r").view(np.ndarray)
    return records, dict(zip(records["key"].tolist(), range(len(records)), strict=True))


def _unit(vector: Vectors) -> Vectors:
    return vector / np.float32(max(float(np.linalg.norm(vector)), 1e-9))
