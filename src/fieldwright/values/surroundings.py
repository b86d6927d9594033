"""What stands around a number: a currency, a unit or scale, the rest of a code."""

import math
import re
import unicodedata
from functools import cache
from typing import NamedTuple

from fieldwright import lang
from fieldwright.values.currencies import find_currencies
from fieldwright.values.digits import Figure
from fieldwright.values.number_words import cardinals, languages_to_read
from fieldwright.values.scan import WRAP, Scan, traits

NO_CENTS = re.compile(r"[.,][-–—]{1,2}(?!\d)|/-")
_EXPONENT = re.compile(r"e[-+]?\d\d?\b")
_TIMES_POWER = re.compile(r" ?[x×*·⋅] ?10(?:\^([-−+]?\d\d?)|([⁻⁺]?[⁰¹²³⁴-⁹]{1,2}+))(?![\w/]| /)")
"""Before a slash, as in a blood count's `4.5 x10⁹/L`, the power is part of the unit."""
_NEGATIVE_POWER = re.compile(r"(?<=\b10)⁻[⁰¹²³⁴-⁹]{1,2}")
_MYRIAD = re.compile(r"(\d[\d,]{0,4})?([千百천]?)([万萬만億亿억兆])|(\d{1,4})[千천]?")
_MYRIADS = dict(zip("百千천万萬만億亿억兆", [100, 10**3, 10**3, *[10**4] * 3, *[10**8] * 3, 10**12], strict=True))
_SUFFIX = re.compile(rf"(?P<gap>{WRAP})?(?P<word>[%×]|per cent\b|[^\W\d_]+)")
_RANGE_END = re.compile(rf"(?: ?[-–] ?| (?:and|{lang.either('up_to')}) )[$€£]?\d[\d.,]{{0,9}}+")
_JOINED_BEFORE = re.compile(r"(?:[^\W\dx]|[^\W\d]x|\w[-/_#]|\d[:/])\Z")
_JOINED_AFTER = re.compile(r"[^\W\d]{1,6}\d|[-/_]\w|:\d")
_PERCENT = lang.words("percent") | {"%"}
_ORDINAL_ENDINGS = lang.words("ordinal_ending")
_SHORT_SCALES = {word: int(scale) for word, scale in lang.meanings("scale").items()}
# These are also kelvins, metres, millimetres, bytes and the tax classes on a receipt.
_LETTER_SCALES = {"k": 10**3, "m": 10**6, "mm": 10**6, "b": 10**9}
_RUPEE_SCALES = {"l": 10**5, "lac": 10**5, "lk": 10**5, "lpa": 10**5, "cr": 10**7, "crs": 10**7}
_RUPEES = ("INR", "PKR", "NPR", "LKR", "BDT")
_LEDGER = re.compile(rf"\d ?dr\b|\b{lang.either('ledger')}\b")
_NEXT_PART = re.compile(r"(?: (\d{1,3}))? ([^\W\d_]+)")


class Extent(NamedTuple):
    """Where a number lies, and how far it reaches with the currency beside it."""

    start: int
    end: int
    outer_start: int
    outer_end: int
    currency: str | None


class Reading(NamedTuple):
    """A figure together with what follows it."""

    end: int
    value: float
    traits: tuple[str, ...] = ()


@cache
def scale_words(language: str | None) -> dict[str, int]:
    tables = map(cardinals, reversed(languages_to_read(language)))
    words = {word: value for table in tables for word, value in table.items() if str(value).rstrip("0") == "1"}
    return {word: value for word, value in words.items() if value >= 1000} | _SHORT_SCALES


def _is_ledger(scan: Scan) -> bool:
    return _LEDGER.search(scan.lower) is not None


class Surroundings:
    def __init__(self, scan: Scan) -> None:
        self._scan = scan
        currencies = scan.mentions(find_currencies)
        self._currency_ending = {currency.end: currency for currency in currencies}
        self._currency_starting = {currency.start: currency for currency in currencies}
        self._near_currency = {
            position for start, end, *_ in currencies for position in (start - 1, start, end, end + 1, end + 2)
        }

    def extent(self, start: int, end: int) -> Extent:
        if start not in self._near_currency and end not in self._near_currency:
            return Extent(start, end, start, end, None)
        char = self._scan.char
        left = start - (char(start - 1) in "-−–(")
        before = self._currency_ending.get(left - (char(left - 1) == " "))
        after = self._currency_starting.get(end + (char(end) == " "))
        # In "5€-9€" the first sign is the first number's, and in "2 $9" it is the second's.
        if before and char(before.start - 1).isdigit() and not char(before.end).isdigit():
            before = None
        if after and char(after.end).isdigit():
            after = None
        currency = before or after
        return Extent(
            start,
            end,
            before.start if before else start,
            after.end if after else end,
            str(currency.value) if currency else None,
        )

    def is_percent(self, end: int) -> bool:
        suffix = self._scan.after(_SUFFIX, end)
        return suffix is not None and suffix["word"] in _PERCENT

    def is_joined(self, start: int, end: int) -> bool:
        """Whether the digits are part of a longer code."""
        if self._scan.before(_JOINED_BEFORE, start, 2) and start not in self._currency_ending:
            return True
        return self._scan.after(_JOINED_AFTER, end) is not None

    def readings(self, extent: Extent, figure: Figure) -> list[Reading]:
        scan, end, value = self._scan, extent.end, figure.value
        if scan.text.startswith(("\n", "  "), end):
            return [Reading(end, value)]
        if exponent := scan.after(_EXPONENT, end):
            return [Reading(exponent.end(), float(f"{value:f}{exponent[0]}"), ("scaled",))]
        if power := scan.after(_TIMES_POWER, end) or scan.after(_NEGATIVE_POWER, end):
            digits = unicodedata.normalize("NFKC", power[power.lastindex or 0]).replace("−", "-")
            return [Reading(power.end(), float(f"{value if power.lastindex else 1:f}e{digits}"), ("scaled",))]
        if (part := scan.after(_MYRIAD, end)) and part[3]:
            return [self._in_myriads(end, value)]
        if no_cents := scan.after(NO_CENTS, end):
            return [Reading(no_cents.end(), value, ("no_cents",))]
        if (suffix := scan.after(_SUFFIX, end)) and (readings := self._suffixed(extent, figure, suffix)):
            return readings
        upper = scan.after(_RANGE_END, end)
        # In "60-80k" both ends are thousands.
        suffix = scan.after(_SUFFIX, upper.end()) if upper and value < 1000 else None
        if suffix and (scale := self._scale(extent, suffix)):
            return [
                Reading(end, round(value * scale, 6), ("scaled", "range_start")),
                Reading(end, value, ("unscaled",)),
            ]
        return [Reading(end, value, traits(at_least=scan.char(end) == "+", range_start=upper))]

    def _suffixed(self, extent: Extent, figure: Figure, suffix: re.Match[str]) -> list[Reading]:
        end, value = extent.end, figure.value
        word, glued = suffix["word"], not suffix["gap"]
        if word in _PERCENT:
            share = Reading(suffix.end(), round(value / 100, 12), ("percent_as_fraction",))
            return [Reading(end, value, ("percent",)), share]
        if scale := self._scale(extent, suffix):
            may_be_tax_class = len(word) == 1 and figure.decimals == 2
            plain = Reading(end, value, ("has_unit" if may_be_tax_class else "unscaled",))
            scaled = self._with_further_scales(suffix.end(), value, scale)
            return [scaled] if word in _RUPEE_SCALES else [scaled, plain]
        if glued and word in _ORDINAL_ENDINGS and not figure.decimals:
            return [Reading(suffix.end(), value, ("ordinal",))]
        if word in ("x", "×"):
            return [Reading(end, value, ("times",))]
        return [Reading(end, value, ("has_unit",))] if glued and extent.outer_end == end else []

    def _with_further_scales(self, end: int, value: float, scale: int) -> Reading:
        """ "1.2 lakh crore" multiplies, and "1 crore 20 lakh" adds."""
        scales, value = scale_words(self._scan.conventions.language), value * scale
        while (part := self._scan.after(_NEXT_PART, end)) and (further := scales.get(part[2], scale)) != scale:
            if bool(part[1]) != (further < scale):
                break
            value = value + int(part[1]) * further if part[1] else value * further
            end, scale = part.end(), further
        return Reading(end, round(value, 6), ("scaled",))

    def _in_myriads(self, end: int, first: float) -> Reading:
        """Chinese, Japanese and Korean count in ten thousands, and add the parts of `1億2千万` and `3万5000`."""
        value = 0.0
        for _ in range(4):
            if not (part := self._scan.after(_MYRIAD, end)):
                break
            count = int(digits.replace(",", "")) if (digits := part[1] or part[4]) else first
            value += count * math.prod(_MYRIADS.get(sign, 1) for sign in part[0])
            end, first = part.end(), 0
        return Reading(end, round(value, 6), ("scaled",))

    def _is_in_rupees(self, extent: Extent, word: str) -> bool:
        """Whether `Cr` is a crore and not a credit, and `L` a lakh and not a litre."""
        scan = self._scan
        has_cents = scan.char(extent.end - 3) == "."
        if word != "cr":
            return extent.currency in _RUPEES or word in ("lpa", "crs")
        if has_cents and ("," in scan.text[extent.start : extent.end] or scan.shared(_is_ledger)):
            return False
        is_tenths = scan.char(extent.end - 2) == "."
        is_indian = scan.conventions.region == "IN" and not scan.shared(_is_ledger)
        return extent.currency in _RUPEES if extent.currency else is_indian or is_tenths

    def _scale(self, extent: Extent, suffix: re.Match[str]) -> int | None:
        scan, word, gap = self._scan, suffix["word"], suffix["gap"]
        if scan.char(suffix.end()).isdigit():
            return None
        if word in _RUPEE_SCALES:
            return _RUPEE_SCALES[word] if gap in (None, " ") and self._is_in_rupees(extent, word) else None
        if word not in _LETTER_SCALES:
            return scale_words(scan.conventions.language).get(word)
        is_money = extent.currency or self.extent(extent.start, suffix.end()).currency
        if gap:
            return _LETTER_SCALES[word] if is_money and gap == " " and word != "b" else None
        return _LETTER_SCALES[word] if is_money or scan.text[suffix.start() : suffix.end()] in "kKM" else None
