"""Dates written in digits."""

import re
from collections.abc import Iterator

from fieldwright.values.conventions import likely_day_first
from fieldwright.values.date_parts import YEAR_END, DateParts
from fieldwright.values.lookalikes import DIGIT_LIKE, as_digits
from fieldwright.values.scan import Scan, traits

_SEPARATED = re.compile(
    r"(?<!\d)(?<!\d[./])(\d{4}|\d\d?) ?([./-]) ?(\d\d?) ?\2 ?"
    rf"((?:1[89]|2[01])\d\d(?!:\d\d){YEAR_END}|\d\d(?=\d\d:\d\d)|\d\d?(?![\d%]|:\d\d|,\d\d(?![\d.])))"
    r"(?!\2\d{1,3}(?![\d./:]))"
)
_LOOSE = re.compile(r"(?<![\w.,/-])(\d\d?)[ ./,-](\d\d?)[ ./,-]((?:19|20)\d\d)(?!\d|[.,]\d)")
_COMPACT = re.compile(r"(?<![\w.,/-])(\d{8})(?:[T/]?\d{4}(?:\d\d)?Z?)?(?![\w/-]|[.,]\d)")
_GARBLED = re.compile(rf"(?<![\w./-]){DIGIT_LIKE}{{1,2}}([./-]){DIGIT_LIKE}{{1,2}}\1(?:{DIGIT_LIKE}{{2}}){{1,2}}(?!\w)")
_NO_YEAR = re.compile(r"(?<![\w./,])(\d\d?)(?:/(\d\d?)(?![\w/]|[.,]\d)|\.(\d\d?)\.(?!\w))")
_ROMAN = re.compile(r"(?<![\w.])(\d\d?)[ .]([IVX]{1,4})[ .]((?:19|20)\d\d)(?!\d)")
_ROMAN_MONTHS = ("I", "II", "III", "IV", "V", "VI", "VII", "VIII", "IX", "X", "XI", "XII")
_CJK = re.compile(r"(?:(\d{4}) ?[年년] ?)?(\d\d?) ?[月월] ?(\d\d?) ?[日号일]")
_CENTURIES = ("19", "20")


def numeric_dates(scan: Scan) -> Iterator[DateParts]:
    for find in (_separated, _compact, _damaged, _foreign, _without_year):
        yield from find(scan)


def _separated(scan: Scan) -> Iterator[DateParts]:
    for match in _SEPARATED.finditer(scan.text):
        first, separator, second, last = match.groups()
        before = scan.text[max(0, match.start() - 2) : match.start()].rstrip("-/")
        noticed = traits(inside_identifier=before[-1:].isalpha())
        if len(last) <= 2 and (len(first) == 4 or (int(first) > 31 and len(second) == len(last) == 2)):
            yield DateParts(*match.span(), first, int(second), int(last), (*noticed, "year_first"))
        elif len(first) <= 2 and len(last) > 1:
            noticed += traits(version_like=separator == "." and len(last) == 2 and len(second) == 1)
            yield _ordered(scan, match, first, second, last, noticed)


def _compact(scan: Scan) -> Iterator[DateParts]:
    for match in _COMPACT.finditer(scan.text):
        digits = match[1]
        if digits.startswith(_CENTURIES) and int(digits[4:6]) <= 12:
            yield DateParts(*match.span(), digits[:4], int(digits[4:6]), int(digits[6:]), ("compact", "year_first"))
        elif digits == match[0] and digits[4:].startswith(_CENTURIES):
            yield _ordered(scan, match, digits[:2], digits[2:4], digits[4:], ("compact",))


def _damaged(scan: Scan) -> Iterator[DateParts]:
    for match in _LOOSE.finditer(scan.text):
        if not _SEPARATED.fullmatch(match[0]):
            yield _ordered(scan, match, match[1], match[2], match[3], ("loose",))
    for match in _GARBLED.finditer(scan.text):
        digits = as_digits(match[0])
        if digits != match[0] and sum(map(str.isdigit, match[0])) >= 4:
            first, second, year = digits.split(match[1])
            yield _ordered(scan, match, first, second, year, ("repaired",))


def _foreign(scan: Scan) -> Iterator[DateParts]:
    for match in _ROMAN.finditer(scan.text):
        if match[2] in _ROMAN_MONTHS:
            yield DateParts(*match.span(), match[3], _ROMAN_MONTHS.index(match[2]) + 1, int(match[1]), ("month_name",))
    if not scan.unmasked.isascii():
        for match in _CJK.finditer(scan.unmasked):
            yield DateParts(*match.span(), match[1], int(match[2]), int(match[3]), ("year_first",))


def _without_year(scan: Scan) -> Iterator[DateParts]:
    for match in _NO_YEAR.finditer(scan.text):
        second = match[2] or match[3]
        # Page 1/2 and clause 3.1. are likelier than dates so short.
        if len(match[1] + second) > 2:
            yield _ordered(scan, match, match[1], second, None, ())


def _ordered(
    scan: Scan, match: re.Match[str], first: str, second: str, year: str | None, noticed: tuple[str, ...]
) -> DateParts:
    """Decide which of two numbers is the day."""
    one, two = int(first), int(second)
    day_first, doubt = scan.conventions.day_first, None
    if max(one, two) > 12:
        noticed += traits(against_order=day_first == (two > 12))
        day_first = one > 12
    elif day_first is None and one != two:
        day_first, doubt = _guess_order(scan, match[0])
    day, month = (one, two) if day_first else (two, one)
    return DateParts(*match.span(), year, month, day, noticed, doubt)


def _guess_order(scan: Scan, written: str) -> tuple[bool, str | None]:
    likely = likely_day_first(scan.conventions)
    if likely and "." in written:
        return True, None
    day_first = likely if likely is not None else "." in written or not scan.shared(_uses_dollars)
    return day_first, (
        f"{written} was read with the {'day' if day_first else 'month'} first, "
        "but the document does not settle the order. Set the locale to settle it."
    )


def _uses_dollars(scan: Scan) -> bool:
    return "$" in scan.text or "USD" in scan.text
