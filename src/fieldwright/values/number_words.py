"""Numbers written in words."""

import re
from collections.abc import Iterator, Sequence
from functools import cache, lru_cache
from typing import NamedTuple

from fieldwright import lang
from fieldwright.values.lexicon import lexicon
from fieldwright.values.mention import Mention
from fieldwright.values.scan import WORD, WRAP, Scan, traits

_AND = {language: lang.listed("and", language)[0] for language in lang.LANGUAGES}
_DOZEN = lang.words("dozen")
_COMPOUNDING = [language for language in lang.LANGUAGES if lang.listed("compounding", language)]
_COMMON_WORDS = lang.words("not_only_number")
_NEXT_WORD = re.compile(rf"(?:-|,?{WRAP})([^\W\d_]+)")
_MOST_WORDS = 24
_LONGEST_PART = 20


class _Term(NamedTuple):
    """One written word."""

    values: tuple[int, ...]
    ordinal: bool = False


@cache
def cardinals(language: str) -> dict[str, int]:
    return lexicon().cardinals[language] | {word: int(key) for word, key in lang.meanings("number", language).items()}


def languages_to_read(language: str | None) -> tuple[str, ...]:
    """The document's language and English, or all when it is unknown."""
    return tuple(dict.fromkeys((language, "en"))) if language in lang.LANGUAGES else lang.LANGUAGES


def find_number_words(scan: Scan) -> list[Mention]:
    languages = languages_to_read(scan.conventions.language)
    openers = {word: spoken for word in set(WORD.findall(scan.lower)) if (spoken := _languages_of(word, languages))}
    mentions: list[Mention] = []
    for word in scan.words_in(openers):
        if not mentions or word.start() >= mentions[-1].end:
            readings = [mention for spoken in openers[word[0]] for mention in _read_from(scan, word, spoken)]
            mentions += [max(readings, key=lambda mention: mention.end)] if readings else []
    return mentions


@lru_cache(maxsize=20_000)
def _languages_of(word: str, languages: tuple[str, ...]) -> tuple[str, ...]:
    return tuple(language for language in languages if _term(word, language))


def _read_from(scan: Scan, first: re.Match[str], language: str) -> Iterator[Mention]:
    """Every well-formed number that opens with this word, shortest first."""
    values: list[int] = []
    word, end = first[0], first.end()
    for _ in range(_MOST_WORDS):
        if term := _term(word, language):
            values += term.values
            if (value := _evaluate(values, language)) is None:
                return
            common = end == first.end() and word in _COMMON_WORDS
            yield Mention(first.start(), end, value, traits(in_words=True, ordinal=term.ordinal, common_word=common))
            if term.ordinal:
                return
        elif word in _DOZEN:
            yield Mention(first.start(), end, 12 * (_evaluate(values, language) or 0), ("in_words",))
            return
        elif word != _AND[language] or (language == "en" and values[-1] < 100):
            return
        following = scan.after(_NEXT_WORD, end)
        if not following or (following[0].startswith(",") and values[-1] < 1000):
            return
        word, end = following[1], following.end()


def _term(word: str, language: str) -> _Term | None:
    if (value := cardinals(language).get(word)) is not None:
        return _Term((value,))
    if value := lexicon().ordinals[language].get(word):
        return _Term((value,), ordinal=True)
    if language in _COMPOUNDING and 6 < len(word) < 90 and (values := _split(word, language)):
        return _Term(values)
    return None


@lru_cache(maxsize=4096)
def _split(word: str, language: str) -> tuple[int, ...]:
    """The parts of a compound such as `zweitausendvierhundert`; none if it is no number."""
    known = cardinals(language)
    if word in known:
        return (known[word],)
    for size in range(min(len(word) - 2, _LONGEST_PART), 1, -1):
        if word[:size] in known:
            rest = word[size:]
            if parts := _split(rest, language) or _split(rest.removeprefix(_AND[language]), language):
                return (known[word[:size]], *parts)
    return ()


def _evaluate(values: Sequence[int], language: str) -> int | None:
    """Add and multiply the parts. None if they are two numbers side by side, like "two three"."""
    if 0 in values:
        return 0 if len(values) == 1 else None
    parts: list[int] = []
    for value in values:
        multiplies = value == 100 or value >= 1000 or (language == "fr" and value == 20 and parts[-1:] == [4])
        if multiplies:
            smaller = 0
            while parts and parts[-1] < value:
                smaller += parts.pop()
            value *= smaller or 1
        if parts and value >= _room(parts[-1], language):
            return None
        parts.append(value)
    return sum(parts)


def _room(number: int, language: str) -> int:
    """What can be added after a number must be smaller than this."""
    if language == "fr" and number in (60, 80):
        return 20
    if number == 10 and language != "fr":
        return 1
    digits = str(number)
    return int(10 ** (len(digits) - len(digits.rstrip("0"))))
