"""The words that say what a row or a column is for."""

import re
import unicodedata
from functools import cache, lru_cache

from fieldwright import lang

_WORD = re.compile(r"[^\W\d_]+")


@lru_cache(maxsize=16_384)
def words_of(text: str) -> tuple[str, ...]:
    """The words in lower case, without accents."""
    letters = unicodedata.normalize("NFKD", text).casefold()
    return tuple(_WORD.findall(letters if letters.isascii() else "".join(filter(_is_letter, letters))))


def _is_letter(character: str) -> bool:
    return not unicodedata.combining(character)


@cache
def listed(name: str) -> frozenset[str]:
    return frozenset(words_of(" ".join(lang.listed(f"table_word.{name}"))))


@cache
def phrases(name: str) -> frozenset[tuple[str, ...]]:
    return frozenset(map(words_of, lang.groups("table_phrase").get(name) or lang.listed(f"table_caption.{name}")))


@cache
def heading_words() -> frozenset[str]:
    return listed("headings").union(*(words_of(" ".join(group)) for group in lang.groups("table_caption").values()))


@lru_cache(maxsize=4096)
def is_sum(text: str) -> bool:
    """Whether the words caption a total, a tax or a sum carried over, and not a thing such as "Total protein"."""
    words, known = set(words_of(text)) - listed("joining") - listed("fillers"), listed("totals") | listed("adjustments")
    is_carried = len(words_of(text)) > 1 and words_of(text) in phrases("carried")
    return is_carried or (bool(words & listed("totals")) and 2 * len(words & known) > len(words))


@lru_cache(maxsize=4096)
def topic_of(text: str) -> str | None:
    """The topic of sections that a title or a list's name has a word of."""
    words = {each for word in words_of(re.sub(r"(?<=[a-z])(?=[A-Z])", " ", text)) for each in (word, word.rstrip("s"))}
    return next((topic for topic in ("other", "education", "experience") if words & listed(f"{topic}_titles")), None)


def has_phrase(name: str, words: tuple[str, ...]) -> bool:
    """Whether the words are one of a list's phrases, or hold one of several words."""
    known = phrases(name)
    runs = (words[at : at + size] for size in (2, 3) for at in range(min(len(words), 6) - size + 1))
    return words in known or not known.isdisjoint(runs)
