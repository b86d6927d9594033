"""Settle how a document writes numbers and dates."""

import re
from collections import Counter
from collections.abc import Iterator
from functools import lru_cache
from typing import Literal, TypeVar

from fieldwright import lang
from fieldwright.errors import UsageError
from fieldwright.values.cues import guess_language, region_cues, winner
from fieldwright.values.lexicon import lexicon
from fieldwright.values.mention import Conventions
from fieldwright.values.whole_units import has_whole_units

T = TypeVar("T")
Separator = Literal[".", ","]

_NUMERIC_DATE = re.compile(r"(?<![\d./])(?<![\d.A-Z]-(?=\d\d?-))(\d\d?)([./-])(\d\d?)\2((?:19|20)\d\d|\d\d)(?!\d|\2\d)")
_SEPARATED = re.compile(r"(?<![\d.,])(?<![vV])\d{1,15}+(?:[.,]\d{1,9}+){1,6}+(?![.,]?\d)")
_GROUPED = re.compile(r"[1-9]\d{0,2}([.,])(?:\d\d\1)*\d{3}(?:(\1\d{3})+|(?:\1\d{3})*(?!\1)[.,]\d+)")
_TWO_DECIMALS = re.compile(r"\d+([.,])\d\d")
_NOT_AN_AMOUNT = re.compile(rf"[./-]\d|\. ?-| ?(?:{lang.either('clock')}|[ap]m)\b", re.IGNORECASE)
_NUMBERING = re.compile(rf"(?:\[|§ ?|\b{lang.either('numbering')} )\Z", re.IGNORECASE)


def conventions_of(text: str, locale: str | None = None) -> Conventions:
    """Take the conventions from the document's own unambiguous values, else from the locale."""
    stated = Conventions() if locale is None else _of_locale(locale)
    day_first = _majority(Counter(_day_first_votes(text)))
    cues = (stated.region,) if stated.region else region_cues(text)
    region = winner(Counter(cues))
    return Conventions(
        decimal=_majority(Counter(_decimal_votes(text))) or stated.decimal,
        day_first=stated.day_first if day_first is None else day_first,
        language=guess_language(text) or stated.language,
        region=region,
        cues=cues,
        whole_units=has_whole_units(text, region, is_stated=locale is not None),
    )


def likely_decimal(conventions: Conventions) -> Separator | None:
    """What the language and country suggest, for when nothing settles it."""
    if conventions.language == "en":
        return "."
    if habits := lexicon().regions.get(conventions.region or ""):
        return habits["decimal"]
    return "," if conventions.language else None


def likely_day_first(conventions: Conventions) -> bool | None:
    """What the language and country suggest, for when nothing settles it."""
    if conventions.language not in ("en", None) or conventions.decimal == ",":
        return True
    habits = lexicon().regions.get(conventions.region or "")
    return habits["day_first"] if habits else None


@lru_cache(maxsize=64)
def _of_locale(name: str) -> Conventions:
    from babel import Locale, UnknownLocaleError
    from babel.numbers import get_decimal_symbol

    try:
        locale = Locale.parse(name.replace("-", "_"))
    except (ValueError, UnknownLocaleError):
        raise UsageError(
            f"The locale {name!r} is unknown. Give a language and country, such as en-GB or de-DE."
        ) from None
    order = re.sub("[^dMy]", "", locale.date_formats["short"].pattern)
    decimal: Separator = "," if get_decimal_symbol(locale) == "," else "."
    # A locale that puts the year first says nothing about dates that end with it.
    return Conventions(decimal, {"d": True, "M": False}.get(order[0]), locale.language, locale.territory)


def _majority(votes: Counter[T]) -> T | None:
    """The choice with more than twice the votes of the other: a stray version number must not unsettle a document."""
    return next((choice for choice, count in votes.items() if 3 * count > 2 * votes.total()), None)


def _day_first_votes(text: str) -> Iterator[bool]:
    for first, separator, second, year in set(_NUMERIC_DATE.findall(text)):
        if 12 < int(first) <= 31 and 1 <= int(second) <= 12:
            yield True
        elif 12 < int(second) <= 31 and 1 <= int(first) <= 12 and (separator != "." or len(year) == 4):
            yield False


def _decimal_votes(text: str) -> Iterator[Separator]:
    for number in _SEPARATED.finditer(text):
        if grouped := _GROUPED.fullmatch(number[0]):
            yield "," if grouped[1] == "." else "."
        elif (plain := _TWO_DECIMALS.fullmatch(number[0])) and _may_be_amount(text, *number.span()):
            yield "," if plain[1] == "," else "."


def _may_be_amount(text: str, start: int, end: int) -> bool:
    return not (_NOT_AN_AMOUNT.match(text, end) or _NUMBERING.search(text, max(0, start - 9), start))
