"""Dates that a model can read and the finders cannot: with no year, century or day, or in a further language."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from fieldwright.documents import Span
from fieldwright.lang import LANGUAGES
from fieldwright.values import Conventions, find
from fieldwright.values.lexicon import vocabulary

_FURTHER_LANGUAGES = vocabulary("ar bg ca cs da el et fi he hr hu id lt lv ms nb ro ru sk sl sr sv tr uk")
_WORD = re.compile(r"[^\W\d_]{3,}")
_DAY = r"(?P<day>\d\d?)(?:_*(?:st|nd|rd|th))?"
_BEFORE_MONTH = re.compile(rf"(?<!\d)(?:(?P<year>\d{{4}})|{_DAY})[ _.-]*(?:(?:day of|of|de)[\s_]+)?\Z")
_AFTER_MONTH = re.compile(
    rf"(?:[ _.-]*{_DAY}(?!\d|[.,:]\d))?(?:[\s_.,/-]{{0,12}}(?:de |of )?(?P<year>(?:19|20)\d\d)(?!\d|[.,]\d))?"
)
_TWO_NUMBERS = re.compile(r"(?<![\w/.-])(\d\d?)(?:[/-](\d\d?)|[/.-](\d{4}))(?![\w/]|[.,-]\d)")
_REACH = 30


class PartialDate(NamedTuple):
    """What one stretch of text says of a date."""

    span: Span
    year: str
    """Its last digits: four, two or none."""
    month: int
    day: int | None


def partial_dates(text: str, conventions: Conventions) -> dict[int, list[PartialDate]]:
    """Every reading of every date in the text, by month."""
    found, in_full = [], set[int]()
    for mention in find("date", text, conventions):
        if "no_year" not in mention.traits:
            year, month, day = str(mention.value).split("-")
            written = year[2:] if "two_digit_year" in mention.traits else year
            found.append(PartialDate(Span(mention.start, mention.end), written, int(month), int(day)))
            in_full.update(range(mention.start, mention.end))
    others = (*_with_month_names(text), *_in_two_numbers(text, conventions))
    found += [date for date in others if date.span.start not in in_full]
    by_month = defaultdict(list)
    for date in found:
        by_month[date.month].append(date)
    return by_month


def _with_month_names(text: str) -> Iterator[PartialDate]:
    for word in _WORD.finditer(text):
        for month in _months().get(word[0].lower(), ()):
            before = _BEFORE_MONTH.search(text, max(word.start() - _REACH, 0), word.start())
            sides = [side for side in (before, _AFTER_MONTH.match(text, word.end())) if side and side[0]]
            span = Span(min(part.start() for part in (word, *sides)), max(part.end() for part in (word, *sides)))
            year = next((side["year"] for side in reversed(sides) if side["year"]), "")
            days = [int(side["day"]) for side in sides if side["day"]]
            yield from (PartialDate(span, year, month, day) for day in days)
            if year and not days:
                yield PartialDate(span, year, month, None)


def _in_two_numbers(text: str, conventions: Conventions) -> Iterator[PartialDate]:
    for match in _TWO_NUMBERS.finditer(text):
        span, first = Span(*match.span()), int(match[1])
        if match[3]:
            yield PartialDate(span, match[3], first, None)
            continue
        if conventions.day_first is not True:
            yield PartialDate(span, "", first, int(match[2]))
        if conventions.day_first is not False:
            yield PartialDate(span, "", int(match[2]), first)


@cache
def _months() -> dict[str, set[int]]:
    """A name may mean different months in two languages."""
    from babel.dates import get_month_names

    months = defaultdict(set)
    for language in (*LANGUAGES, *_FURTHER_LANGUAGES):
        names = (
            get_month_names("wide", "format", language),
            get_month_names("wide", "stand-alone", language),
            get_month_names("abbreviated", "format", language),
        )
        for number, name in (entry for table in names for entry in table.items()):
            months[name.lower().rstrip(".").rpartition(" ")[2]].add(number)
    return months
