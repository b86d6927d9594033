"""What a text says of dates that are not whole: with no year, century or day, or in a further language."""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cache

from fieldwright import lang
from fieldwright.values.date_parts import DateParts
from fieldwright.values.dates import find_dates
from fieldwright.values.lexicon import vocabulary
from fieldwright.values.mention import Conventions
from fieldwright.values.scan import Scan
from fieldwright.values.worded_dates import around_month, month_of_year

_FURTHER_LANGUAGES = vocabulary("ar bg ca cs da el et fi he hr hu id lt lv ms nb ro ru sk sl sr sv tr uk")
_PIECE = re.compile(r"( ?_[ _]*)|(?:(?! ?_).)+", re.DOTALL)
_TWO_NUMBERS = re.compile(r"(?<![\w/.-])(\d\d?)(?:[/-](\d\d?)|[/.-](\d{4}))(?![\w/]|[.,-]\d)")


def partial_dates(text: str, conventions: Conventions) -> list[DateParts]:
    """Every reading of every date. A year has the digits that are written, and a missing day is 0."""
    # The blanks of a form are drawn with underscores.
    pieces = list(_PIECE.finditer(text))
    offsets = [at for piece in pieces for at in (range(*piece.span()) if piece[1] is None else [piece.start()])]
    scan = Scan("".join(" " if piece[1] else piece[0] for piece in pieces), conventions)
    whole = [date for date in scan.mentions(find_dates) if "no_year" not in date.traits]
    found = []
    for start, end, value, noticed, _ in whole:
        year, month, day = str(value).split("-")
        found.append(DateParts(start, end, year[2:] if "two_digit_year" in noticed else year, int(month), int(day)))
    covered = scan.coverage(whole)
    found += [parts for parts in (*_with_month_names(scan), *_in_two_numbers(scan)) if not covered[parts.start]]
    return [parts._replace(start=offsets[parts.start], end=offsets[parts.end - 1] + 1) for parts in found]


def _with_month_names(scan: Scan) -> Iterator[DateParts]:
    for word in scan.words_in(_months()):
        for month in _months()[word[0]]:
            days = around_month(scan, word, month)
            # In "4 March 25" the last number may as well be no year.
            yield from (parts._replace(year=None) if len(parts.year or "") == 2 else parts for parts in days)
            if not days and (whole_month := month_of_year(scan, word, month)):
                yield whole_month


def _in_two_numbers(scan: Scan) -> Iterator[DateParts]:
    for match in _TWO_NUMBERS.finditer(scan.text):
        if match[3]:
            yield DateParts(*match.span(), match[3], int(match[1]), 0)
            continue
        if scan.conventions.day_first is not True:
            yield DateParts(*match.span(), None, int(match[1]), int(match[2]))
        if scan.conventions.day_first is not False:
            yield DateParts(*match.span(), None, int(match[2]), int(match[1]))


@cache
def _months() -> dict[str, set[int]]:
    """A name may mean different months in two languages."""
    from babel.dates import get_month_names

    months = defaultdict(set)
    for language in (*lang.LANGUAGES, *_FURTHER_LANGUAGES):
        for width, context in (("wide", "format"), ("wide", "stand-alone"), ("abbreviated", "format")):
            for number, name in get_month_names(width, context, language).items():  # type: ignore[arg-type]
                months[name.lower().rstrip(".").rpartition(" ")[2]].add(number)
    return {name: numbers for name, numbers in months.items() if len(name) > 2}
