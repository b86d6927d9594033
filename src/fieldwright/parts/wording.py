"""The titles and phrases that tell types of document apart."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache
from typing import NamedTuple

from fieldwright import lang

_ACCENT = re.compile("[\u0300-\u036f]")
_WORD = re.compile(r"n[°º]|[^\W\d_]+(?![\w/-]*\d)|\w(?:[\w./,-]*\w)?|#")


class Phrase(NamedTuple):
    group: str
    start: int
    end: int


def words_of(text: str) -> list[str]:
    """In lower case and without accents. A figure or code is one word."""
    plain = text.lower() if text.isascii() else _ACCENT.sub("", unicodedata.normalize("NFKD", text).casefold())
    return _WORD.findall(plain.replace("ł", "l"))


@cache
def listed(*names: str) -> frozenset[str]:
    return frozenset(words_of(" ".join(lang.words(*names))))


def phrases_in(words: Sequence[str], family: str) -> Iterator[Phrase]:
    """Where the entries of a word list stand, the longer first."""
    index = _index(family)
    for start, word in enumerate(words):
        for phrase, group in index.get(word, ()):
            if words[start : start + len(phrase)] == phrase:
                yield Phrase(group, start, start + len(phrase))


def longest(words: Sequence[str], family: str) -> Phrase | None:
    return max(phrases_in(words, family), key=lambda each: each.end - each.start, default=None)


@cache
def _index(family: str) -> dict[str, list[tuple[list[str], str]]]:
    index = defaultdict(list)
    for group, entries in lang.groups(family).items():
        for phrase in map(words_of, dict.fromkeys(entries)):
            index[phrase[0]].append((phrase, group))
    return dict(index)
