"""Numbers, whole numbers and amounts of money."""

import re
from collections.abc import Iterator
from functools import cache

from fieldwright.values import lookalikes
from fieldwright.values.conventions import likely_decimal
from fieldwright.values.currencies import find_currencies
from fieldwright.values.dates import find_dates
from fieldwright.values.digits import Figure, is_ambiguous, read_figure
from fieldwright.values.lexicon import LANGUAGES, vocabulary
from fieldwright.values.mention import Mention
from fieldwright.values.number_words import cardinals, find_number_words
from fieldwright.values.scan import WRAP, Scan, traits
from fieldwright.values.signs import Extent, read_sign
from fieldwright.values.times import find_times

_RUN = re.compile(r"(?:\d|(?<![\w.,)])\.\d)\d*+(?:[.,'’]\d++)*+")
_SPACED = re.compile(r"[1-9]\d{0,2}(?: \d{3}){1,4}(?:[.,]\d++)?(?![\d/%:]|[.,-]\d)")
_EXPONENT = re.compile(r"e[-+]?\d\d?\b")
_FRACTION = re.compile(r"(?<![\w/.,-])(?:(\d{1,3})[ -])?([1-9]\d?)[/⁄]([1-9]\d?)(?![\d/]|[.,-]\d)|(\d{1,3})? ?([¼½¾])")
_VULGAR = {"¼": 0.25, "½": 0.5, "¾": 0.75}
_SUFFIX = re.compile(rf"(?P<gap>{WRAP})?(?P<word>%|[^\W\d_]+)")
_NO_CENTS = re.compile(r"[.,][-–—]{1,2}(?!\d)")
_RANGE_END = re.compile(r"(?: ?[-–] ?| (?:to|and|bis|à|a|tot|do) )[$€£]?[\d.,]{1,9}+")
_JOINED_BEFORE = re.compile(r"(?:[^\W\d]|\w[-/_#]|\d[:/])\Z")
_TIMES_BEFORE = re.compile(r"(?<![^\W\d])x\Z")
_JOINED_AFTER = re.compile(r"[^\W\d]{1,6}\d|[-/_]\w|:\d")
_GARBLED = re.compile(
    rf"(?<![\w.,])(?:RM)?([\d{lookalikes.LETTERS}][\d{lookalikes.LETTERS},.]{{0,12}}[.,][\d{lookalikes.LETTERS}]{{2}})(?!\w|[.,]\d)"
)
_BROKEN = re.compile(r"(?<![\d.,])(\d{1,6})(?:[.,] | [.,] ?)(\d\d)(?![\w/:%-]|[.,]\d| [^\W\d]{4})")
_SAME_SEPARATOR = re.compile(r"[1-9]\d{0,2}([.,])(?:\d{3}\1)+\d\d")
_PERCENT = vocabulary("% percent pct prozent pourcent procent")
_ORDINAL_ENDINGS = vocabulary("st nd rd th er re e ème eme º ª o de ste")
_SHORT_SCALES = {
    "k": 10**3,
    "tsd": 10**3,
    "tys": 10**3,
    "mn": 10**6,
    "mio": 10**6,
    "mln": 10**6,
    "bn": 10**9,
    "mrd": 10**9,
    "mld": 10**9,
}
# These are also metres, millimetres and bytes.
_MONEY_SCALES = {"m": 10**6, "mm": 10**6, "b": 10**9}
_NEVER_MONEY = frozenset(
    {"inside_date", "inside_time", "ordinal", "common_word", "fraction", "unscaled", "percent_as_fraction"}
)


def find_numbers(scan: Scan) -> list[Mention]:
    return [mention._replace(value=float(mention.value)) for mention in scan.mentions(_find_all)]


def find_integers(scan: Scan) -> list[Mention]:
    whole = (mention for mention in scan.mentions(_find_all) if int(mention.value) == mention.value)
    return [mention._replace(value=int(mention.value)) for mention in whole]


def find_amounts(scan: Scan) -> list[Mention]:
    return [mention for mention in scan.mentions(find_numbers) if _NEVER_MONEY.isdisjoint(mention.traits)]


def _find_all(scan: Scan) -> list[Mention]:
    reader = _Reader(scan)
    return [*reader.figures(), *reader.repairs(), *reader.words(), *_fractions(scan)]


@cache
def _scale_words() -> dict[str, int]:
    words = {word: value for language in LANGUAGES for word, value in cardinals(language).items()}
    return {
        word: value for word, value in words.items() if value in (10**3, 10**5, 10**6, 10**7, 10**9, 10**12)
    } | _SHORT_SCALES


def _fractions(scan: Scan) -> Iterator[Mention]:
    if not any(mark in scan.text for mark in "/⁄¼½¾"):
        return
    for match in _FRACTION.finditer(scan.text):
        if match[5]:
            start = match.start(4 if match[4] else 5)
            yield Mention(start, match.end(), int(match[4] or 0) + _VULGAR[match[5]], ("fraction",))
        elif int(match[2]) < int(match[3]):
            yield Mention(*match.span(), int(match[1] or 0) + int(match[2]) / int(match[3]), ("fraction",))


class _Reader:
    """Reads each number together with what stands around it."""

    def __init__(self, scan: Scan) -> None:
        self.scan = scan
        currencies = scan.mentions(find_currencies)
        self.currency_ending = {currency.end: currency for currency in currencies}
        self.currency_starting = {currency.start: currency for currency in currencies}
        self.in_date = scan.coverage(
            date for date in scan.mentions(find_dates) if "compact" not in date.traits and "no_year" not in date.traits
        )
        self.in_time = scan.coverage(time for time in scan.mentions(find_times) if "unmarked" not in time.traits)

    def figures(self) -> Iterator[Mention]:
        text = self.scan.text
        spaced_until = 0
        for run in _RUN.finditer(text):
            start, end = run.span()
            continues = start < spaced_until
            if not self.in_date[start] and (spaced := _SPACED.match(text, start)) and not self._is_joined_before(start):
                spaced_until = spaced.end()
                yield from self._read(start, spaced_until, spaced[0], traits(spaced=True, part_of_spaced=continues))
            if not (continues and run[0].startswith("0")):
                yield from self._read_run(start, end, run[0], traits(part_of_spaced=start < spaced_until))

    def repairs(self) -> Iterator[Mention]:
        """Amounts in which OCR took a digit for a letter or put a space beside the decimal mark."""
        for match in _GARBLED.finditer(self.scan.text):
            digits = lookalikes.as_digits(match[1])
            if digits != match[1] and sum(map(str.isdigit, match[1])) >= 2:
                yield from self._read(*match.span(1), digits, ("repaired",))
        for match in _BROKEN.finditer(self.scan.text):
            yield from self._read(*match.span(), f"{match[1]}.{match[2]}", ("repaired",))

    def words(self) -> Iterator[Mention]:
        for number in self.scan.mentions(find_number_words):
            if self.scan.char(number.start - 2).isdigit() and number.value in _scale_words().values():
                continue
            extent = self._extent(number.start, number.end)
            suffix = self.scan.after(_SUFFIX, number.end)
            noticed = traits(has_currency=extent.outer_end > number.end, percent=suffix and suffix["word"] in _PERCENT)
            yield number._replace(traits=number.traits + noticed)

    def _read_run(self, start: int, end: int, digits: str, noticed: tuple[str, ...]) -> Iterator[Mention]:
        readings = list(self._read(start, end, digits, noticed))
        yield from readings
        if not readings and _SAME_SEPARATOR.fullmatch(digits):
            yield from self._read(start, end, re.sub(r"\D", "", digits[:-3]) + digits[-3:], ("repaired",))
        elif "," in digits and (not readings or self.scan.char(start - 1) in "[({"):
            for item in digits.split(","):
                yield from self._read(start, start + len(item), item, ("list_item",))
                start += len(item) + 1

    def _read(self, start: int, end: int, digits: str, noticed: tuple[str, ...]) -> Iterator[Mention]:
        scan = self.scan
        extent = self._extent(start, end)
        is_money = extent.outer_start < start or extent.outer_end > end
        decimal, doubt = self._decimal_mark(digits, extent) if is_ambiguous(digits) else (None, None)
        if not (figure := read_figure(digits, decimal)):
            return
        noticed += traits(
            two_decimals=figure.decimals == 2,
            other_decimals=figure.decimals not in (0, 2),
            grouped=figure.grouped,
            year_like=len(digits) == 4 and not figure.decimals and 1900 <= figure.value < 2100,
            leading_zero=digits[0] == "0" and digits[1:2].isdigit(),
            long=len(digits) > 6 and digits.isdigit(),
            ambiguous=doubt,
        )
        if self.in_date[start] or self.in_time[start]:
            yield Mention(start, end, figure.value, (*noticed, "inside_date" if self.in_date[start] else "inside_time"))
            return
        for stop, value, suffixed in self._suffixed(extent, figure, is_money):
            reach = extent if stop == end else self._extent(start, stop)
            priced = reach.outer_start < start or reach.outer_end > stop
            found = (
                noticed
                + suffixed
                + traits(has_currency=priced, inside_identifier=not priced and self._is_joined(start, stop))
            )
            for signed in read_sign(scan, reach, has_decimals=figure.decimals > 0, is_money=priced or figure.grouped):
                yield Mention(signed.start, signed.end, signed.sign * value or 0, found + signed.traits, doubt)

    def _suffixed(self, extent: Extent, figure: Figure, is_money: bool) -> list[tuple[int, float, tuple[str, ...]]]:
        """The end, value and traits of each reading of a figure with what follows it."""
        scan, end, value = self.scan, extent.end, figure.value
        if exponent := scan.after(_EXPONENT, end):
            return [(exponent.end(), float(f"{value:f}{exponent[0]}"), ("scaled",))]
        if no_cents := scan.after(_NO_CENTS, end):
            return [(no_cents.end(), value, ("no_cents",))]
        if suffix := scan.after(_SUFFIX, end):
            word, glued = suffix["word"], not suffix["gap"]
            if word in _PERCENT:
                return [(end, value, ("percent",)), (suffix.end(), round(value / 100, 12), ("percent_as_fraction",))]
            if scale := self._scale(suffix, is_money):
                return [(suffix.end(), round(value * scale, 6), ("scaled",)), (end, value, ("unscaled",))]
            if glued and word in _ORDINAL_ENDINGS and not figure.decimals:
                return [(suffix.end(), value, ("ordinal",))]
            if word in ("x", "×") or (glued and extent.outer_end == end):
                return [(end, value, ("times",) if word == "x" else ("has_unit",))]
        if (upper := scan.after(_RANGE_END, end)) and value < 1000:
            suffix = scan.after(_SUFFIX, upper.end())
            if suffix and (scale := self._scale(suffix, is_money)):
                return [(end, round(value * scale, 6), ("scaled", "range_start")), (end, value, ("unscaled",))]
        return [(end, value, traits(at_least=scan.char(end) == "+", range_start=upper))]

    def _scale(self, suffix: re.Match[str], is_money: bool) -> int | None:
        word = suffix["word"]
        if word in _MONEY_SCALES:
            capital = not suffix["gap"] and self.scan.text[suffix.start() : suffix.end()] == "M"
            priced = is_money or any(suffix.end() + gap in self.currency_starting for gap in (0, 1))
            return _MONEY_SCALES[word] if capital or (priced and not (suffix["gap"] and word == "b")) else None
        return None if self.scan.char(suffix.end()).isdigit() else _scale_words().get(word)

    def _extent(self, start: int, end: int) -> Extent:
        char = self.scan.char
        left = start - (char(start - 1) in "-−–(")
        before = self.currency_ending.get(left - (char(left - 1) == " "))
        after = self.currency_starting.get(end + (char(end) == " "))
        # A dash between a currency and a number is a minus, unless the currency closes the start of a range.
        if before and left < start and char(before.start - 1).isdigit():
            before = None
        return Extent(start, end, before.start if before else start, after.end if after else end)

    def _decimal_mark(self, digits: str, extent: Extent) -> tuple[str, str | None]:
        """The decimal mark under which to read digits such as `1.408`, and the doubt that remains."""
        conventions = self.scan.conventions
        if conventions.decimal:
            return conventions.decimal, None
        currency = self.currency_starting.get(extent.outer_start) or self.currency_ending.get(extent.outer_end)
        likely = likely_decimal(conventions)
        mark, other = (".", ",") if "." in digits else (",", ".")
        if likely == other and (digits.endswith("000") or (currency and conventions.language)):
            return other, None
        if mark == "," and currency and currency.value in ("USD", "GBP", "INR") and not likely:
            return other, None
        # Money seldom has three decimals, and euros are mostly grouped with points.
        decimal = (
            other if currency and (currency.value == "EUR" and conventions.language in ("en", None)) else likely or "."
        )
        thousands, decimals = digits.replace(mark, ""), digits.replace(",", ".")
        read, alternative = (decimals, thousands) if decimal == mark else (thousands, decimals)
        return decimal, f"{digits} was read as {read} but may mean {alternative}. Set the locale to settle it."

    def _is_joined_before(self, start: int) -> bool:
        scan = self.scan
        return (
            bool(scan.before(_JOINED_BEFORE, start, 2))
            and start not in self.currency_ending
            and not scan.before(_TIMES_BEFORE, start, 1)
        )

    def _is_joined(self, start: int, end: int) -> bool:
        return self._is_joined_before(start) or bool(self.scan.after(_JOINED_AFTER, end))
