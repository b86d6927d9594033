"""Dates that name their month."""

import re
from collections.abc import Iterator
from functools import cache

from fieldwright import lang
from fieldwright.values.date_parts import UNTIL, YEAR_END, DateParts
from fieldwright.values.lexicon import lexicon
from fieldwright.values.mention import Mention
from fieldwright.values.number_words import find_number_words
from fieldwright.values.scan import WRAP, Scan

_DAY = rf"(\d\d?)(?:{lang.either('day_ending')}| (?:st|nd|rd|th)|\.?[º°ª])?"
_DAY_TO_MONTH = rf"(?:{WRAP}(?:day{WRAP}?of|{lang.either('before_month')})|[.,])?(?:{WRAP}|[-/])?\Z"
_DAY_BEFORE = re.compile(rf"(?<![\d:])(?<!\d[.,]){_DAY}_{{0,6}}{_DAY_TO_MONTH}")
_WORDS_BEFORE = re.compile(rf"(?<=[^\W\d]){_DAY_TO_MONTH}")
_DAY_AFTER = re.compile(rf"\.?(?:{WRAP}(?:the )?|[-/])?{_DAY}(?![\d:a-z]|\.\d\d(?!\d))")
_DAY_AND_YEAR_AFTER = re.compile(r"\.? ?(\d\d?)(20\d\d)(?!\d)")
_YEAR = re.compile(
    rf"\.?(?: ?,|{WRAP}{lang.either('before_year')})?(?:{WRAP}|[-/.])?((?:1\d|2[01])\d\d){YEAR_END}(?![.,]\d\d\b)"
)
_SHORT_YEAR = re.compile(r"\.?(?:,? ?['’]|[-/ ]|, )?(\d\d)(?![\w:%]|[.,/]\d| ?[ap]m\b)")
_COUNT = re.compile(r", \d\d [a-z]{3}")
_YEAR_BEFORE = re.compile(r"(?<!\d)((?:19|20)\d\d)(?:[-/ ]|\. ?)\Z")
_FIRST_DAY = re.compile(rf"(?<![\w.,/:-]){_DAY}\.?{UNTIL}\Z")
_LAST_DAY = re.compile(rf"{UNTIL}{_DAY}(?![\d:/a-z]|\.\d)")
_MORE_MONTHS = {name: int(month) for name, month in lang.meanings("month").items()}
_VERBS = ("may", "march", "mar")


def worded_dates(scan: Scan) -> Iterator[DateParts]:
    for word in scan.words_in(_months()):
        is_plain = word[0] in _plain_months(scan.conventions.language)
        is_verb = scan.text[word.start() : word.end()] in _VERBS
        for parts in around_month(scan, word, _months()[word[0]]):
            if parts.year or (is_plain and not is_verb):
                yield parts._replace(traits=("month_name", *parts.traits))


def around_month(scan: Scan, word: re.Match[str], month: int) -> list[DateParts]:
    """The days that stand beside a month's name."""
    readings = [*_day_then_month(scan, word, month), *_month_then_day(scan, word, month)]
    return [parts for parts in readings if len(parts.year or "") == 4] or readings


def month_of_year(scan: Scan, word: re.Match[str], month: int) -> DateParts | None:
    """A month's name with its year, as day 0."""
    if year := scan.after(_YEAR, word.end()):
        return DateParts(word.start(), year.end(), year[1], month, 0)
    year = scan.before(_YEAR_BEFORE, word.start())
    return year and DateParts(year.start(), word.end(), year[1], month, 0)


@cache
def _months() -> dict[str, int]:
    tables = (*lexicon().months.values(), *lexicon().short_months.values(), _MORE_MONTHS)
    return {name: month for table in tables for name, month in table.items()}


@cache
def _plain_months(language: str | None) -> frozenset[str]:
    """Names that are months even with no year beside them, unlike `set` or `ago` in English."""
    short = lexicon().short_months
    return frozenset().union(*lexicon().months.values(), short["en"], short.get(language or "", ()), _MORE_MONTHS)


def _days_in_words(scan: Scan) -> dict[int, Mention]:
    """Keyed by both of their ends."""
    numbers = scan.mentions(find_number_words)
    days = (day for day in numbers if 1 <= int(day.value) <= 31 and "common_word" not in day.traits)
    return {position: day for day in days for position in (day.start, day.end)}


def _year_after(scan: Scan, position: int) -> tuple[int, str | None]:
    # In "On 4 March, 25 people came" the digits are no year.
    if _COUNT.match(scan.text, position):
        return position, None
    year = scan.after(_YEAR, position) or scan.after(_SHORT_YEAR, position)
    return (year.end(), year[1]) if year else (position, None)


def _day_then_month(scan: Scan, word: re.Match[str], month: int) -> Iterator[DateParts]:
    end, year = _year_after(scan, word.end())
    if day := scan.before(_DAY_BEFORE, word.start()):
        yield DateParts(day.start(), end, year, month, int(day[1]))
        if (first := scan.before(_FIRST_DAY, day.start())) and int(first[1]) < int(day[1]):
            yield DateParts(*first.span(1), year, month, int(first[1]), ("range_start",))
        return
    link = scan.before(_WORDS_BEFORE, word.start())
    if link and (spelled := scan.shared(_days_in_words).get(link.start())):
        yield DateParts(spelled.start, end, year, month, int(spelled.value), ("in_words",))


def _month_then_day(scan: Scan, word: re.Match[str], month: int) -> Iterator[DateParts]:
    if day := scan.after(_DAY_AFTER, word.end()):
        yield from _from_day(scan, word, month, day)
    elif glued := scan.after(_DAY_AND_YEAR_AFTER, word.end()):
        yield DateParts(word.start(), glued.end(), glued[2], month, int(glued[1]), ("repaired",))
    elif scan.char(word.end()) == " " and (spelled := scan.shared(_days_in_words).get(word.end() + 1)):
        end, year = _year_after(scan, spelled.end)
        yield DateParts(word.start(), end, year, month, int(spelled.value), ("in_words",))


def _from_day(scan: Scan, word: re.Match[str], month: int, day: re.Match[str]) -> Iterator[DateParts]:
    end, year = _year_after(scan, day.end())
    # "Mar-03-18" is one date, "March 3-18" two.
    last = None if scan.char(word.end()) == "-" else scan.after(_LAST_DAY, day.end())
    if last and int(day[1]) < int(last[1]) <= 31:
        end, year = _year_after(scan, last.end())
        yield DateParts(word.start(), day.end(), year, month, int(day[1]), ("range_start",))
        yield DateParts(last.start(1), end, year, month, int(last[1]), ("range_end",))
    elif not year and (leading := scan.before(_YEAR_BEFORE, word.start())):
        yield DateParts(leading.start(), end, leading[1], month, int(day[1]), ("year_first",))
    else:
        yield DateParts(word.start(), end, year, month, int(day[1]))
