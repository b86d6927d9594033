"""Calendar dates."""

import re
from collections import Counter
from collections.abc import Iterator
from datetime import date
from functools import cache
from typing import NamedTuple

from fieldwright.values import lookalikes
from fieldwright.values.conventions import likely_day_first
from fieldwright.values.lexicon import LANGUAGES, lexicon
from fieldwright.values.mention import Mention
from fieldwright.values.number_words import find_number_words
from fieldwright.values.scan import WRAP, Scan, traits

_CENTURY_PIVOT = 69
_YEARS = range(1000, 2200)
# A time may follow the year with no space, where OCR dropped it.
_YEAR_END = r"(?=\d\d?:\d\d|(?!\d))"
_NUMERIC = re.compile(
    rf"(?<!\d)(?<!\d[./])(\d{{4}}|\d\d?) ?([./-]) ?(\d\d?) ?\2 ?((?:1[89]|2[01])\d\d{_YEAR_END}|\d\d?(?![\d:]))(?!\2\d{{1,3}}(?![\d./:]))"
)
_LOOSE = re.compile(r"(?<![\w.,/-])(\d\d?)[ ./,-](\d\d?)[ ./,-]((?:19|20)\d\d)(?!\d|[.,]\d)")
_COMPACT = re.compile(
    r"(?<![\w.,/-])(?:((?:19|20)\d\d)(\d\d)(\d\d)(?:t?\d{4}(?:\d\d)?z?)?|(\d\d)(\d\d)(20\d\d))(?![\w/-]|[.,]\d)"
)
_CJK = re.compile(r"(\d{4}) ?[年년] ?(\d\d?) ?[月월] ?(\d\d?) ?[日일]")
_GARBLED = re.compile(r"(?<![\w./-])[\dOoIlSB]{1,2}([./-])[\dOoIlSB]{1,2}\1(?:[\dOoIlSB]{4}|[\dOoIlSB]{2})(?!\w)")
_NO_YEAR = re.compile(r"(?<![\w./,])(\d\d?)(?:/(\d\d?)(?![\w/]|[.,]\d)|\.(\d\d?)\.(?!\w))")

_ORDINAL = r"(?: ?(?:st|nd|rd|th)|er|ste|de|e|\.?[º°ª]|o|-go)?"
_TO = rf"(?: ?[-–—] ?|{WRAP}(?:to|through|until|till|and|&|bis|bis zum|und|au|et|al|a|y|tot|t/m|do){WRAP})"
_DAY_TO_MONTH = rf"(?:{WRAP}(?:day{WRAP}?of|day|of|de|di|d[ií]as? del mes de)|[.,])?(?:{WRAP}|[-/])?\Z"
_DAY_BEFORE = re.compile(rf"(?<![\d:])(?<!\d[.,])(\d\d?){_ORDINAL}_{{0,6}}{_DAY_TO_MONTH}")
_WORDS_BEFORE = re.compile(rf"(?<=[^\W\d]){_DAY_TO_MONTH}")
_DAY_AFTER = re.compile(rf"\.?(?:{WRAP}(?:the )?|[-/])?(\d\d?){_ORDINAL}(?![\d:a-z]|\.\d\d(?!\d))")
_YEAR = re.compile(
    rf"\.?(?: ?,|{WRAP}(?:del?|of|in the year))?(?:{WRAP}|[-/.])?((?:1\d|2[01])\d\d){_YEAR_END}(?![.,]\d\d\b)"
)
_SHORT_YEAR = re.compile(r"\.?(?:,? ?['’]|[-/ ]|, )?(\d\d)(?![\w:%]|[.,/]\d)")
_YEAR_BEFORE = re.compile(r"(?<!\d)((?:19|20)\d\d)[-/ .]\Z")
_FIRST_DAY = re.compile(rf"(?<![\w.,/:-])(\d\d?){_ORDINAL}\.?{_TO}\Z")
_LAST_DAY = re.compile(rf"{_TO}(\d\d?){_ORDINAL}(?![\d:/a-z]|\.\d)")
_RANGE = re.compile(_TO)
_ANY_YEAR = re.compile(r"(?<![\w.,/-])(?:19[89]|20[0-6])\d(?!\w|[.,/-]\d)")
_ROMAN = re.compile(r"(?<![\w.])(\d\d?)[ .]([IVX]{1,4})[ .]((?:19|20)\d\d)(?!\d)")
_ROMAN_MONTHS = ("I", "II", "III", "IV", "V", "VI", "VII", "VIII", "IX", "X", "XI", "XII")
_INFORMAL_MONTHS = {
    "sept": 9,
    "mrz": 3,
    "jän": 1,
    "jänner": 1,
    "fev": 2,
    "fév": 2,
    "juill": 7,
    "febr": 2,
    "setiembre": 9,
    "mär": 3,
    "maa": 3,
}


class _Parts(NamedTuple):
    """A date as written, which may lack its year or not exist."""

    start: int
    end: int
    year: str | None
    month: int
    day: int
    traits: tuple[str, ...] = ()
    doubt: str | None = None


def find_dates(scan: Scan) -> list[Mention]:
    found = [*_numeric(scan), *_unusual(scan), *_with_month_names(scan)]
    dated = [mention for parts in found if parts.year and (mention := _mention(parts, parts.year))]
    covered = scan.coverage(dated)
    yearless = [
        parts for parts in (*found, *_numeric_without_year(scan)) if not parts.year and not covered[parts.start]
    ]
    return dated + list(_borrow_years(scan, yearless, dated)) if yearless else dated


def _mention(parts: _Parts, written_year: str) -> Mention | None:
    year = int(written_year)
    if short := len(written_year) == 2:
        year += 1900 if year >= _CENTURY_PIVOT else 2000
    try:
        value = date(year, parts.month, parts.day).isoformat()
    except ValueError:
        return None
    noticed = parts.traits + traits(two_digit_year=short, ambiguous=parts.doubt)
    return Mention(parts.start, parts.end, value, noticed, parts.doubt) if year in _YEARS else None


def _borrow_years(scan: Scan, yearless: list[_Parts], dated: list[Mention]) -> Iterator[Mention]:
    """Give each date the year of the range it opens, else the document's year."""
    starting = {mention.start: str(mention.value) for mention in dated}
    years = Counter([value[:4] for value in starting.values()] or _ANY_YEAR.findall(scan.text))
    usual = years.most_common(1)[0][0] if years else None
    for parts in yearless:
        if (link := scan.after(_RANGE, parts.end)) and (last := starting.get(link.end())):
            year = int(last[:4]) - (f"{parts.month:02}-{parts.day:02}" > last[5:])
            mention = _mention(parts._replace(traits=(*parts.traits, "range_start")), str(year))
        elif usual:
            doubt = (
                f"{scan.written(parts.start, parts.end)} has no year; {usual} was taken from elsewhere in the document."
            )
            mention = _mention(parts._replace(traits=(*parts.traits, "no_year"), doubt=doubt), usual)
        else:
            continue
        if mention:
            yield mention


def _ordered(
    scan: Scan, span: tuple[int, int], first: str, second: str, year: str | None, noticed: tuple[str, ...] = ()
) -> _Parts:
    """Decide which of two numbers is the day."""
    one, two = int(first), int(second)
    day_first, doubt = scan.conventions.day_first, None
    if max(one, two) > 12 or one == two:
        noticed += traits(against_order=one != two and day_first == (two > 12))
        day_first = one > 12
    elif day_first is None:
        written = scan.text[span[0] : span[1]]
        likely = likely_day_first(scan.conventions)
        day_first = likely if likely is not None else "." in written or not scan.shared(_uses_dollars)
        # No country that writes these languages puts the month first, and none writes it first with points.
        if not ("." in written and likely):
            doubt = f"{written} was read with the {'day' if day_first else 'month'} first, but the document does not settle the order. Set the locale to settle it."
    day, month = (one, two) if day_first else (two, one)
    return _Parts(*span, year, month, day, noticed, doubt)


def _uses_dollars(scan: Scan) -> bool:
    return "$" in scan.text or "USD" in scan.text


def _numeric(scan: Scan) -> Iterator[_Parts]:
    for match in _NUMERIC.finditer(scan.text):
        first, separator, second, last = match.groups()
        before = scan.char(match.start() - 1)
        joined = before.isalpha() or (before in "-/" and scan.char(match.start() - 2).isalpha())
        noticed = traits(inside_identifier=joined)
        if len(first) == 4 and len(last) <= 2:
            yield _Parts(*match.span(), first, int(second), int(last), (*noticed, "year_first"))
        elif len(first) <= 2 and len(last) > 1:
            noticed += traits(version_like=separator == "." and len(last) == 2 and len(second) == 1)
            yield _ordered(scan, match.span(), first, second, last, noticed)
            if int(first) > 31 and len(last) == 2 and len(second) == 2:
                yield _Parts(*match.span(), first, int(second), int(last), (*noticed, "year_first"))


def _unusual(scan: Scan) -> Iterator[_Parts]:
    text = scan.text
    for match in _COMPACT.finditer(scan.lower):
        if match[1] and int(match[2]) <= 12:
            yield _Parts(*match.span(), match[1], int(match[2]), int(match[3]), ("compact", "year_first"))
        elif len(digits := match[0]) == 8:
            yield _ordered(scan, match.span(), digits[:2], digits[2:4], digits[4:], ("compact",))
    for match in _LOOSE.finditer(text):
        if not _NUMERIC.fullmatch(match[0]):
            yield _ordered(scan, match.span(), match[1], match[2], match[3], ("loose",))
    for match in _GARBLED.finditer(text):
        digits = lookalikes.as_digits(match[0])
        if digits != match[0] and sum(map(str.isdigit, match[0])) >= 4:
            first, second, year = digits.split(match[1])
            yield _ordered(scan, match.span(), first, second, year, ("repaired",))
    for match in _ROMAN.finditer(text):
        if match[2] in _ROMAN_MONTHS:
            yield _Parts(*match.span(), match[3], _ROMAN_MONTHS.index(match[2]) + 1, int(match[1]), ("month_name",))
    if not text.isascii():
        for match in _CJK.finditer(text):
            yield _Parts(*match.span(), match[1], int(match[2]), int(match[3]), ("year_first",))


def _numeric_without_year(scan: Scan) -> Iterator[_Parts]:
    for match in _NO_YEAR.finditer(scan.text):
        second = match[2] or match[3]
        # Page 1/2 and clause 3.1. are likelier than dates so short.
        if len(match[1] + second) > 2 or scan.after(_RANGE, match.end()):
            yield _ordered(scan, match.span(), match[1], second, None)


@cache
def _months() -> dict[str, int]:
    tables = (*lexicon().months.values(), *lexicon().short_months.values(), _INFORMAL_MONTHS)
    return {name: month for table in tables for name, month in table.items()}


@cache
def _plain_months(language: str | None) -> frozenset[str]:
    """Names that are months even with no year beside them, unlike `set` or `ago` in English."""
    names = {name for table in lexicon().months.values() for name in table} | {"sept", *lexicon().short_months["en"]}
    return frozenset(names | set(lexicon().short_months[language] if language in LANGUAGES else ()))


def _with_month_names(scan: Scan) -> Iterator[_Parts]:
    for word in scan.words_in(_months()):
        readings = [*_day_then_month(scan, word), *_month_then_day(scan, word)]
        if any(parts.year and len(parts.year) == 4 for parts in readings):
            readings = [parts for parts in readings if parts.year and len(parts.year) == 4]
        is_verb = scan.text[word.start() : word.end()] in ("may", "march", "mar")
        is_plain = word[0] in _plain_months(scan.conventions.language) and not is_verb
        for parts in readings:
            if parts.year or is_plain:
                yield parts._replace(traits=("month_name", *parts.traits))


def _days_in_words(scan: Scan) -> tuple[dict[int, Mention], dict[int, Mention]]:
    """By where they start and where they end."""
    days = [
        day for day in scan.mentions(find_number_words) if 1 <= int(day.value) <= 31 and "common_word" not in day.traits
    ]
    return {day.start: day for day in days}, {day.end: day for day in days}


def _year_after(scan: Scan, position: int) -> tuple[int, str | None]:
    year = scan.after(_YEAR, position) or scan.after(_SHORT_YEAR, position)
    return (year.end(), year[1]) if year else (position, None)


def _day_then_month(scan: Scan, word: re.Match[str]) -> Iterator[_Parts]:
    month = _months()[word[0]]
    end, year = _year_after(scan, word.end())
    if day := scan.before(_DAY_BEFORE, word.start()):
        yield _Parts(day.start(), end, year, month, int(day[1]))
        if (first := scan.before(_FIRST_DAY, day.start())) and int(first[1]) < int(day[1]):
            yield _Parts(*first.span(1), year, month, int(first[1]), ("range_start",))
    elif (link := scan.before(_WORDS_BEFORE, word.start())) and (
        spelled := scan.shared(_days_in_words)[1].get(link.start())
    ):
        yield _Parts(spelled.start, end, year, month, int(spelled.value), ("in_words",))


def _month_then_day(scan: Scan, word: re.Match[str]) -> Iterator[_Parts]:
    month = _months()[word[0]]
    if day := scan.after(_DAY_AFTER, word.end()):
        last = scan.after(_LAST_DAY, day.end())
        end, year = _year_after(scan, day.end())
        if (
            last
            and int(day[1]) < int(last[1]) <= 31
            and not (year and last[0].startswith("-") and scan.char(word.end()) == "-")
        ):
            end, year = _year_after(scan, last.end())
            yield _Parts(word.start(), day.end(), year, month, int(day[1]), ("range_start",))
            yield _Parts(last.start(1), end, year, month, int(last[1]), ("range_end",))
        elif not year and (leading := scan.before(_YEAR_BEFORE, word.start())):
            yield _Parts(leading.start(), end, leading[1], month, int(day[1]), ("year_first",))
        else:
            yield _Parts(word.start(), end, year, month, int(day[1]))
    elif scan.char(word.end() + 1).isalpha() and (spelled := scan.shared(_days_in_words)[0].get(word.end() + 1)):
        end, year = _year_after(scan, spelled.end)
        yield _Parts(word.start(), end, year, month, int(spelled.value), ("in_words",))
