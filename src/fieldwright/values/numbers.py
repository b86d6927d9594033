"""Numbers, whole numbers and amounts of money."""

import re
from collections.abc import Iterator

from fieldwright import lang
from fieldwright.values.conventions import likely_decimal
from fieldwright.values.dates import inside_dates
from fieldwright.values.digits import Figure, is_ambiguous, read_figure
from fieldwright.values.lookalikes import DIGIT_LIKE, as_digits
from fieldwright.values.mention import Mention
from fieldwright.values.number_words import find_number_words
from fieldwright.values.scan import Scan, traits
from fieldwright.values.signs import minus_word, read_sign
from fieldwright.values.surroundings import NO_CENTS, Extent, Surroundings, scale_words
from fieldwright.values.times import find_times
from fieldwright.values.worded_fractions import with_fractions

_RUN = re.compile(r"[\d.](?:(?<=\d)|(?<![\w.,)]\.)\d)\d*+(?:[.,'’]\d++)*+")
_SPACED = re.compile(r"[1-9]\d{0,2}(?: \d{3}){1,4}(?:[.,]\d++)?(?![\d/%:]|[.,-]\d)")
_FRACTION = re.compile(r"(?<![\w/.,-])(?:(\d{1,3})[ -])?([1-9]\d?)[/⁄]([1-9]\d?)(?![\d/]|[.,-]\d)")
_FRACTION_SIGN = re.compile(r"(?:(\d{1,3}) ?)?([¼½¾])")
_FRACTION_SIGNS = {"¼": 0.25, "½": 0.5, "¾": 0.75}
_GARBLED = re.compile(
    rf"(?<![\d.,])(?<![a-z])({DIGIT_LIKE}(?:{DIGIT_LIKE}|[.,]){{0,12}}[.,]{DIGIT_LIKE}{{2}})(?!\w|[.,]\d)"
)
_BROKEN = re.compile(r"(?<![\d.,])(\d{1,6})(?:[.,] | [.,] ?)(\d\d)(?![\w/:%-]|[.,]\d| [^\W\d]{4})")
_ONE_SEPARATOR_FOR_BOTH = re.compile(r"[1-9]\d{0,2}([.,])(?:\d{3}\1)+\d\d")
_COUNTED = re.compile(r" [^\W\d_]{4}")
"""A word after a number says what it counts. Units, which may take three decimals, are shorter."""
_LINK = lang.either("and", "or", "up_to")
_CLAUSE = re.compile(rf"(?<!\w){lang.either('clause')}\s?(?:[\d.]+(?:,| {_LINK}) )?\Z", re.IGNORECASE)
_HEADING = re.compile(r"\d\d?(?:(?:\.\d\d?)+\.?|\.)(?<!\.00)(?: {1,4}[^\W\d]{2,}[.,:]?)(?: {1,2}[^\W\d]+[.,:]?){4}")
_THOUSANDS = re.compile(r"[1-9]\d{0,2}(?:[.,]\d{3})+")
_MEASURE = re.compile(r" ?(?:%|(?:kgs?|kwh|km|lt?r?s?|liters?|litres?|m[²³23]?|t)\b)")
_RAISED = re.compile(r" [⁰¹²³⁴-⁹]{2}|(?<=\b10)[⁰¹²³⁴-⁹]++(?!/)")
"""What a document leaves in its text because it may be cents or a power, or only mark a footnote."""
_GROUPED_WITH_COMMAS = ("USD", "GBP", "INR", "CNY", "JPY")
_NEVER_MONEY = frozenset(
    {"inside_date", "inside_time", "ordinal", "common_word", "fraction", "unscaled", "percent_as_fraction", "clause"}
)


def is_clause_number(text: str, start: int, end: int) -> bool:
    """Whether the digits number a part of the text: "Section 4.10", or a "4.10" that opens a sentence's line."""
    if "," in text[start:end]:
        return False
    is_heading = text[start - 1 : start] in "\n" and _HEADING.match(text, start)
    return bool(is_heading or _CLAUSE.search(text, max(start - 24, 0), start))


def find_numbers(scan: Scan) -> Iterator[Mention]:
    reader = _Reader(scan)
    for start, end, value, noticed, doubt in (*reader.figures(), *reader.repairs(), *reader.words(), *_fractions(scan)):
        yield Mention(start, end, float(value), noticed, doubt)


def find_integers(scan: Scan) -> Iterator[Mention]:
    for start, end, value, noticed, doubt in scan.mentions(find_numbers):
        # Past this size a float has lost digits, so a plain run of them is read again.
        if abs(float(value)) >= 2**53 and (digits := scan.text[start:end]).isdecimal():
            yield Mention(start, end, int(digits), noticed, doubt)
        elif int(value) == value:
            yield Mention(start, end, int(value), noticed, doubt)


def find_amounts(scan: Scan) -> list[Mention]:
    return [mention for mention in scan.mentions(find_numbers) if _NEVER_MONEY.isdisjoint(mention.traits)]


def _fractions(scan: Scan) -> Iterator[Mention]:
    for match in _FRACTION.finditer(scan.text):
        if int(match[2]) < int(match[3]):
            yield Mention(*match.span(), int(match[1] or 0) + int(match[2]) / int(match[3]), ("fraction",))
    if any(sign in scan.text for sign in _FRACTION_SIGNS):
        for match in _FRACTION_SIGN.finditer(scan.text):
            yield Mention(*match.span(), int(match[1] or 0) + _FRACTION_SIGNS[match[2]], ("fraction",))


def _shape(digits: str, figure: Figure) -> tuple[str, ...]:
    return traits(
        two_decimals=figure.decimals == 2,
        other_decimals=figure.decimals not in (0, 2),
        grouped=figure.grouped,
        year_like=len(digits) == 4 and not figure.decimals and 1900 <= figure.value < 2100,
        leading_zero=digits[0] == "0" and digits[1:2].isdigit(),
        long=len(digits) > 6 and digits.isdigit(),
    )


class _Reader:
    """Reads each number together with what stands around it."""

    def __init__(self, scan: Scan) -> None:
        self._scan = scan
        self._around = Surroundings(scan)
        self._in_date = scan.shared(inside_dates)
        self._in_time = scan.coverage(time for time in scan.mentions(find_times) if "unmarked" not in time.traits)

    def figures(self) -> Iterator[Mention]:
        text = self._scan.text
        spaced_until = 0
        for run in _RUN.finditer(text):
            start, end = run.span()
            continues = start < spaced_until
            spaced = _SPACED.match(text, start)
            # Letters glued to the front make an identifier, unless cents follow, as in R4 830.00.
            joined = spaced and spaced[0][-3] not in ".," and self._around.is_joined(start, end)
            if spaced and not (self._in_date[start] or self._in_time[start] or joined):
                spaced_until = spaced.end()
                yield from self._read(start, spaced_until, spaced[0], traits(spaced=True, part_of_spaced=continues))
            if not (continues and run[0].startswith("0")):
                yield from self._read_run(start, end, run[0], ("part_of_spaced",) if start < spaced_until else ())

    def repairs(self) -> Iterator[Mention]:
        """Amounts in which OCR took a digit for a letter or put a space beside the decimal mark."""
        for match in _GARBLED.finditer(self._scan.text):
            digits = as_digits(match[1])
            if digits != match[1] and sum(map(str.isdigit, match[1])) >= 2:
                yield from self._read(*match.span(1), digits, ("repaired",))
        for match in _BROKEN.finditer(self._scan.text):
            yield from self._read(*match.span(), f"{match[1]}.{match[2]}", ("repaired",))

    def words(self) -> Iterator[Mention]:
        scan = self._scan
        scales = scale_words(scan.conventions.language)
        for number in with_fractions(scan, scan.mentions(find_number_words)):
            if not (scan.char(number.start - 2).isdigit() and scan.lower[number.start : number.end] in scales):
                currency = self._around.extent(number.start, number.end).currency
                noticed = traits(has_currency=currency, percent=self._around.is_percent(number.end))
                is_count = {"ordinal", "common_word"}.isdisjoint(number.traits)
                if is_count and (minus := minus_word(scan, number.start)) is not None:
                    number, noticed = number._replace(start=minus, value=-float(number.value)), (*noticed, "negative")
                yield number._replace(traits=number.traits + noticed)

    def _read_run(self, start: int, end: int, digits: str, noticed: tuple[str, ...]) -> Iterator[Mention]:
        readings = list(self._read(start, end, digits, noticed))
        yield from readings
        if not readings and _ONE_SEPARATOR_FOR_BOTH.fullmatch(digits):
            yield from self._read(start, end, re.sub(r"\D", "", digits[:-3]) + digits[-3:], ("repaired",))
        elif "," in digits and (not readings or self._is_in_list(start, digits)):
            for item in digits.split(","):
                yield from self._read(start, start + len(item), item, ("list_item",))
                start += len(item) + 1

    def _is_in_list(self, start: int, digits: str) -> bool:
        """`[10,20]` and `(3,4)` hold two numbers, but `(64,15)` is a negative amount."""
        bracket = self._scan.char(start - 1)
        return bracket in "[{" or (bracket == "(" and len(digits.rpartition(",")[2]) == 1)

    def _read(self, start: int, end: int, digits: str, noticed: tuple[str, ...]) -> Iterator[Mention]:
        extent = self._around.extent(start, end)
        decimal, doubt = self._decimal_mark(digits, extent) if is_ambiguous(digits) else (None, None)
        if self._is_whole(digits, end):
            digits, decimal, doubt = digits.replace(".", ","), ".", None
        if not (figure := read_figure(digits, decimal)):
            return
        is_clause = not extent.currency and is_clause_number(self._scan.lower, start, end)
        noticed += _shape(digits, figure) + traits(ambiguous=doubt, clause=is_clause)
        if " " in digits and not (figure.decimals or extent.currency or " 0" in digits):
            is_usual = (self._scan.conventions.decimal or likely_decimal(self._scan.conventions)) == ","
            doubt = None if is_usual else f"{digits} was read as one number, but may be several."
        if raised := self._scan.after(_RAISED, end):
            doubt = f"The raised {raised[0].strip()} after {digits} was taken for a footnote's mark. Check the page."
        if self._in_date[start] or self._in_time[start]:
            inside = "inside_date" if self._in_date[start] else "inside_time"
            yield Mention(start, end, figure.value, (*noticed, inside))
            return
        for reading in self._around.readings(extent, figure):
            reach = extent if reading.end == end else self._around.extent(start, reading.end)
            joined = not reach.currency and self._around.is_joined(start, reading.end)
            found = noticed + reading.traits + traits(has_currency=reach.currency, inside_identifier=joined)
            for signed in read_sign(self._scan, reach, figure):
                yield Mention(signed.start, signed.end, signed.sign * reading.value or 0, found + signed.traits, doubt)

    def _is_whole(self, digits: str, end: int) -> bool:
        scan = self._scan
        return bool(scan.conventions.whole_units and _THOUSANDS.fullmatch(digits) and not scan.after(_MEASURE, end))

    def _decimal_mark(self, digits: str, extent: Extent) -> tuple[str, str | None]:
        """The decimal mark under which to read digits such as `1.408`, and the doubt that remains."""
        conventions = self._scan.conventions
        mark, other = (".", ",") if "." in digits else (",", ".")
        if self._scan.after(NO_CENTS, extent.end):
            return other, None
        if conventions.decimal:
            return conventions.decimal, None
        likely = likely_decimal(conventions) or ("." if extent.currency in _GROUPED_WITH_COMMAS else None)
        if likely == other and (extent.currency or digits.endswith("000") or self._scan.after(_COUNTED, extent.end)):
            return other, None
        # Money seldom has three decimals, and a euro amount in English may be grouped either way.
        is_grouped_euros = extent.currency == "EUR" and likely != ","
        decimal = other if is_grouped_euros else likely or "."
        thousands, decimals = digits.replace(mark, ""), digits.replace(",", ".")
        read, alternative = (decimals, thousands) if decimal == mark else (thousands, decimals)
        return decimal, f"{digits} was read as {read} but may mean {alternative}. Set the locale to settle it."
