"""Values that a document does not state, but that follow from what it does: a sum, a due date, "tomorrow".

Among enough figures, any number is the sum of two. So a derivation counts only if chance would seldom have given one.
"""

from __future__ import annotations

import math
import re
from bisect import bisect_left, bisect_right
from calendar import monthrange
from collections.abc import Callable, Iterable, Iterator, Sequence
from datetime import date, timedelta
from functools import cached_property
from itertools import accumulate, chain, combinations, product
from typing import NamedTuple

from fieldwright import lang
from fieldwright.documents import Document, Span

_MOST_CHANCE = 0.3
_NEIGHBOURS, _FURTHER, _LONGEST_COLUMN, _MOST_FIGURES, _MOST_DATES = 3, 24, 60, 1_500, 40
_HALF_A_CENT = 0.00501
_UNITS = {
    r"(?:hours?|hrs?|h|min(?:ute)?s?|sec(?:ond)?s?|stunden?|heures?|horas?|ore|uur)\b": (60, 3600),
    r"(?:days?|weeks?|months?|years?|tagen?|wochen?|monaten?|jahren?|jours?|mois|ans?|días?|meses|años?)\b": (
        7,
        12,
        24,
        52,
    ),
    r"(?:k?g|kilo\w*|gram\w*|t|ton\w*|m?l|lit\w+|[kmc]?m|[mk]?wh?|[kmgt]b)\b": (100, 1000),
    r"dozen": (12,),
}
"""What a figure with each unit may be multiplied or divided by, to give it in another."""
_CONVERSIONS = [(re.compile(rf"[ -]?{unit}", re.IGNORECASE), factors) for unit, factors in _UNITS.items()]
_TERMS = re.compile(r"\b(?:net|netto|n/)[ -]?(\d{1,3})\b(?![.,]\d)", re.IGNORECASE)
_END_OF_MONTH = re.compile(r"\bEOM\b|end of (?:the |this |next )?month|month[ -]end|fin de m[eo]i?s|monatsende", re.I)
_WORKING_DAYS = re.compile(r"business|working|werk|arbeits|ouvr|hábil|lavorativ", re.IGNORECASE)


class Figure(NamedTuple):
    value: float
    spans: tuple[Span, ...]


class Derivation(NamedTuple):
    spans: tuple[Span, ...]
    """What the value rests on."""
    chance: float
    """Roughly how often a value like it would have a derivation by accident."""


class Workings:
    """All that follows in one step from some figures, dates, times and lengths of time, each in reading order.

    A date is its ordinal, a time its minute, and a length of time its count.
    """

    def __init__(
        self,
        document: Document,
        passage: Span,
        figures: Sequence[Figure],
        dates: Sequence[Figure],
        times: Sequence[Figure],
        durations: Sequence[Figure],
    ) -> None:
        self._document, self._text, self._passage = document, document.text, passage
        self._figures, self._dates = figures[:_MOST_FIGURES], dates[:_MOST_DATES]
        self._times, self._durations = times[:_MOST_DATES], durations[:_MOST_DATES]
        self._results: dict[int, list[Figure]] = {}

    def number(self, value: float) -> Derivation | None:
        """The plainest way to the number."""
        size, chance = abs(value), 0.0
        digits = f"{size:.2f}".replace(".", "")
        step = 10.0 ** (len(digits) - len(digits.rstrip("0")) - 2)
        ways: tuple[Callable[[], Iterable[Figure]], ...] = (self._plainest, self._plain, self._remote)
        for at, way in enumerate(ways if size else ()):
            if at not in self._results:
                self._results[at] = sorted(way(), key=lambda each: each.value)
            results = self._results[at]
            alike = {round(each.value, 2) for each in _between(results, size / 2, size * 2)}
            # A round number is only met by round ones, but there are few of it to tell apart.
            rivals = sum(abs(math.remainder(each, step)) < _HALF_A_CENT for each in alike)
            hits = _between(results, size - _HALF_A_CENT, size + _HALF_A_CENT)
            chance += (rivals - 0.7 * bool(hits)) * step / (1.5 * size)
            if hits and chance <= _MOST_CHANCE:
                return Derivation(tuple(sorted({*min(hits, key=lambda each: len(each.spans)).spans})), max(chance, 0))
        return None

    def date(self, day: date) -> Derivation | None:
        near = [each for each in self._days if abs(each.value - day.toordinal()) <= 90]
        chance = len({each.value for each in near}) / 180
        hits = (each for each in near if each.value == day.toordinal() and chance <= _MOST_CHANCE)
        return next((Derivation(tuple(sorted({*each.spans})), chance) for each in hits), None)

    def minute(self, minute: int) -> Derivation | None:
        """The time that is a stated length after or before another."""
        for time, length, unit, sign in product(self._times, self._durations, (60, 1), (1, -1)):
            if (time.value + sign * unit * length.value) % 1440 == minute:
                return Derivation(tuple(sorted(time.spans + length.spans)), 0.05)
        return None

    def _plainest(self) -> Iterator[Figure]:
        """A figure in another unit, the time between two dates or hours, and the sum of a column."""
        for value, spans in self._figures:
            if self._is_percent(spans):
                yield Figure(value / 100, spans)
            for factor in (
                f for unit, factors in _CONVERSIONS if unit.match(self._text, spans[0].end) for f in factors
            ):
                yield from (Figure(value * factor, spans), Figure(value / factor, spans))
        for one, other in _pairs(self._dates, _NEIGHBOURS):
            days, spans = abs(other.value - one.value), one.spans + other.spans
            yield from (Figure(each, spans) for each in {days, days + 1, days // 365.25, round(days / 30.44)} if each)
        for one, other in _pairs(self._times, 1):
            minutes = (other.value - one.value) % 1440
            yield from (Figure(each, one.spans + other.spans) for each in (minutes, minutes / 60))
        for column in self._columns():
            yield from _sums(column)

    def _plain(self) -> Iterator[Figure]:
        for one, other in _pairs(self._figures, _NEIGHBOURS):
            yield from self._of_two(one, other)
        for column in self._columns():
            for first in range(1, len(column)):
                yield from _sums(column[first:])

    def _remote(self) -> Iterator[Figure]:
        for one, other in _pairs(self._figures, _FURTHER):
            yield from self._of_two(one, other)
            if other.value and not self._is_percent(other.spans):
                yield Figure(one.value / other.value, one.spans + other.spans)
        for first, figure in enumerate(self._figures):
            for second, third in combinations(self._figures[first + 1 : first + 2 * _NEIGHBOURS], 2):
                spans = figure.spans + second.spans + third.spans
                yield Figure(figure.value + second.value + third.value, spans)
                yield Figure(abs(figure.value * second.value + third.value), spans)

    def _of_two(self, one: Figure, other: Figure) -> Iterator[Figure]:
        rate, base = (one, other) if self._is_percent(one.spans) else (other, one)
        if self._is_percent(rate.spans) and not self._is_percent(base.spans):
            share = rate.value / 100
            factors = (share, 1 + share, 1 - share, 1 / (1 + share), share / (1 + share))
            values = [base.value * factor for factor in factors]
        else:
            values = [one.value + other.value, abs(one.value - other.value), one.value * other.value]
        return (Figure(value, one.spans + other.spans) for value in values)

    def _is_percent(self, spans: tuple[Span, ...]) -> bool:
        start, end = spans[0]
        return self._text[start:end].endswith("%") or bool(re.match(r" ?(%|per ?cent)", self._text[end : end + 9]))

    def _columns(self) -> Iterator[list[Figure]]:
        """The figures that are last on lines close together, those that are last but one, and so on."""
        by_line: dict[int, list[Figure]] = {}
        for figure in self._figures:
            by_line.setdefault(self._document.line_at(figure.spans[0].start), []).append(figure)
        for place in range(1, 5):
            column: list[Figure] = []
            before = -1
            for line, figures in by_line.items():
                if len(figures) >= place:
                    if line - before > _NEIGHBOURS or len(column) == _LONGEST_COLUMN:
                        yield column
                        column = []
                    column, before = [*column, figures[-place]], line
            yield column

    @cached_property
    def _days(self) -> list[Figure]:
        terms = [Figure(int(each[1]), (Span(*each.span()),)) for each in _TERMS.finditer(self._text, *self._passage)]
        month_ends = [Span(*each.span()) for each in _END_OF_MONTH.finditer(self._text, *self._passage)][:1]
        relative, weekdays = self._named("relative_day"), self._named("weekday")
        days = []
        for ordinal, spans in self._dates:
            day = date.fromordinal(int(ordinal))
            if not 1000 < day.year < 8000:
                continue
            days += [Figure(ordinal + count, spans + words) for count, words in relative]
            for weekday, words in weekdays:
                gap = (weekday - day.weekday()) % 7
                days += [Figure(ordinal + gap + weeks, spans + words) for weeks in (0, 7, -7)]
            days += [Figure(_month_end(_later(day, more)), (*spans, at)) for at in month_ends for more in (0, 1)]
            for count, words in chain(terms, self._durations):
                ends = list(_after(day, count, self._text[slice(*words[0])]))
                days += [Figure(end, spans + words) for end in ends]
                for at in month_ends:
                    reached = (_month_end(day) + count, *(_month_end(date.fromordinal(end)) for end in ends[:1]))
                    days += [Figure(end, (*spans, *words, at)) for end in reached]
        return days

    def _named(self, name: str) -> list[Figure]:
        meanings = lang.meanings(name)
        words = re.compile(rf"\b{lang.either(*(f'{name}.{key}' for key in lang.groups(name)))}\b", re.IGNORECASE)
        found = ((meanings.get(each[0].lower()), each) for each in words.finditer(self._text, *self._passage))
        return list({key: Figure(int(key), (Span(*each.span()),)) for key, each in found if key}.values())


def _after(day: date, count: float, wording: str) -> Iterator[int]:
    """The days on which that many of the unit end, forwards and backwards. A term may end on its anniversary's eve."""
    if not 0 < count < 1000 or count % 1:
        return
    units = lang.meanings("days_in")
    known = next((int(units[word]) for word in re.findall(r"[^\W\d]+", wording.lower()) if word in units), None)
    for signed in (int(count), -int(count)):
        yield day.toordinal() + signed * (known or 1)
        if _WORKING_DAYS.search(wording):
            steps = (day + timedelta(step * signed // int(count)) for step in range(1, 2 * int(count) + 3))
            yield [each for each in steps if each.weekday() < 5][int(count) - 1].toordinal()
        for months in () if known or _TERMS.match(wording) else (signed, 12 * signed):
            yield from (_later(day, months).toordinal() - eve for eve in (0, 1))


def _later(day: date, months: int) -> date:
    year, month = divmod(day.year * 12 + day.month - 1 + months, 12)
    return date(year, month + 1, min(day.day, monthrange(year, month + 1)[1]))


def _month_end(day: date) -> int:
    return day.toordinal() + monthrange(day.year, day.month)[1] - day.day


def _pairs(figures: Sequence[Figure], reach: int) -> Iterator[tuple[Figure, Figure]]:
    return ((one, other) for at, one in enumerate(figures, 1) for other in figures[at : at + reach])


def _sums(figures: Sequence[Figure]) -> Iterator[Figure]:
    """Of the first two, the first three and so on."""
    running = accumulate(figures, lambda one, other: Figure(one.value + other.value, one.spans + other.spans))
    return (each for each in running if len(each.spans) > 1)


def _between(results: Sequence[Figure], least: float, most: float) -> Sequence[Figure]:
    first = bisect_left(results, least, key=lambda each: each.value)
    return results[first : bisect_right(results, most, key=lambda each: each.value)]
