"""How one document writes its dates, numbers, money and captions."""

from __future__ import annotations

from dataclasses import dataclass
from datetime import date
from functools import cache
from random import Random
from typing import Protocol

from babel import Locale
from babel.dates import parse_pattern

_locale = cache(Locale.parse)
_ORDINALS = {1: "st", 2: "nd", 3: "rd", 21: "st", 22: "nd", 23: "rd", 31: "st"}


class PhraseSource(Protocol):
    rng: Random
    language: str

    def chance(self, probability: float) -> bool: ...

    def say(self, key: str) -> str: ...


@dataclass(frozen=True, slots=True)
class Style:
    language: str
    date_pattern: str
    """A CLDR pattern, in which ^ is an English ordinal ending."""
    separators: str
    """For thousands (_ for a space, 0 for none, L for lakhs) and for decimals."""
    currency: str
    symbol: str
    money_pattern: str
    """Where the symbol ¤ stands around the number #."""
    colon: str
    joiner: str
    """What stands between the parts of an address or footer set on one line."""

    @classmethod
    def choose(cls, writer: PhraseSource, *, prose: bool) -> Style:
        foreign = writer.chance(0.07)
        currency, *symbols = writer.say("foreign_currency" if foreign else "currency").split()
        symbol = writer.rng.choice(symbols)
        pattern = writer.say("money_pattern" if len(symbol) == 1 or "$" in symbol else "code_pattern")
        return cls(
            language=writer.language,
            date_pattern=writer.say("prose_date" if prose else "date_pattern"),
            separators=writer.say("separators"),
            currency=currency,
            symbol=symbol,
            money_pattern=pattern,
            colon=writer.say("colon").replace("_", " "),
            joiner=", " if prose else writer.say("joiner").replace("_", " "),
        )

    def date(self, day: date, pattern: str | None = None) -> str:
        written = parse_pattern(pattern or self.date_pattern).apply(day, _locale(self.language))
        return written.replace("^", _ORDINALS.get(day.day, "th"))

    def number(self, value: float, decimals: int = 2) -> str:
        thousands, point = self.separators[0], self.separators[1]
        whole, _, fraction = f"{value + 0:,.{decimals}f}".partition(".")
        if thousands == "L" and 100_000 <= value < 1_000_000:
            whole = f"{whole[0]},{whole[1:]}"
        whole = whole.replace(",", {"_": " ", "0": "", "L": ","}.get(thousands, thousands))
        return f"{whole}{point}{fraction}" if fraction else whole

    def short_number(self, value: float) -> str:
        return f"{value:g}".replace(".", self.separators[1])

    def money(self, value: float, decimals: int = 2) -> str:
        written = self.money_pattern.replace("#", self.number(abs(value), decimals)).replace("¤", self.symbol)
        return f"-{written}" if value < 0 else written
