"""A date as it is written, before it is known to exist."""

from datetime import date
from typing import NamedTuple

from fieldwright import lang
from fieldwright.values.mention import Mention
from fieldwright.values.scan import WRAP, traits

YEAR_END = r"(?=\d\d?:\d\d|(?!\d))"
"""A time may follow the year with no space, where OCR dropped it."""
UNTIL = rf"(?: ?[-–—] ?|{WRAP}{lang.either('until')}{WRAP})"
"""What joins the two ends of a range."""

_FIRST_YEAR_OF_LAST_CENTURY = 69
_YEARS = range(1000, 2200)


class DateParts(NamedTuple):
    start: int
    end: int
    year: str | None
    month: int
    day: int
    traits: tuple[str, ...] = ()
    doubt: str | None = None

    def in_year(self, written: str, *noticed: str) -> Mention | None:
        """None if that year has no such day."""
        year = int(written)
        if short := len(written) == 2:
            year += 1900 if year >= _FIRST_YEAR_OF_LAST_CENTURY else 2000
        try:
            value = date(year, self.month, self.day).isoformat()
        except ValueError:
            return None
        noticed += self.traits + traits(two_digit_year=short, ambiguous=self.doubt)
        return Mention(self.start, self.end, value, noticed, self.doubt) if year in _YEARS else None
