"""Find a period, such as "Mar 2020 – present" or "09:00-10:30", and give it to the columns that want it."""

from __future__ import annotations

import re
from collections.abc import Sequence
from functools import cache

from fieldwright.documents.document import Span
from fieldwright.engines.tables.columns import Column, Columns
from fieldwright.engines.tables.entries import Entry, Row
from fieldwright.engines.tables.tokens import Sheet, Token, span_of
from fieldwright.engines.tables.vocabulary import ONGOING, SINCE, UNTIL
from fieldwright.values import find
from fieldwright.values.lexicon import lexicon

YEAR = re.compile(r"(?:19|20)\d\d")
_TIME = r"\d\d?(?:[:.h][0-5]\d(?: ?[ap]m)?| ?[ap]m)"


@cache
def _patterns() -> tuple[re.Pattern[str], re.Pattern[str]]:
    """For a period, and for a single day, month or year."""
    months = {name for table in (lexicon().months, lexicon().short_months) for each in table.values() for name in each}
    month, since, until, ongoing = ("|".join(map(re.escape, sorted(each))) for each in (months, SINCE, UNTIL, ONGOING))
    lead = rf"(?:\d\d?\.? )?(?:{month})\.? (?:\d\d?, )?|(?:\d\d?[./]){{1,2}}"
    date = rf"(?:{lead})?{YEAR.pattern}(?:-[01]\d(?:-[0-3]\d)?)?"
    period = (
        rf"(?<![\w.,/])(?:(?P<since>(?:{since}) )?(?P<start>{date}|{_TIME})"
        rf"(?:(?: ?[-–—] ?| (?:{until}) )(?P<end>{date}|{_TIME}|{ongoing})|(?(since)|(?!))))(?![\w/]|[.,]\d)"
    )
    return re.compile(period, re.IGNORECASE), re.compile(rf"(?P<start>{date})(?P<end>)", re.IGNORECASE)


def find_period(sheet: Sheet, tokens: Sequence[Token]) -> re.Match[str] | None:
    """The first period among the tokens, with the groups `start` and `end`."""
    if not any(token.sort in ("number", "date", "code") for token in tokens):
        return None
    return _patterns()[0].search(sheet.document.text, *span_of(tokens))


def as_moment(sheet: Sheet, tokens: Sequence[Token]) -> re.Match[str] | None:
    """The tokens as a period that has only a start, if they are a day, a month or a year."""
    return _patterns()[1].fullmatch(sheet.document.text, *span_of(tokens))


def take_period(
    sheet: Sheet, columns: Columns, row: Row, tokens: list[Token], period: re.Match[str] | None = None
) -> list[Token]:
    """Fill the columns for a period and for its start and end, and leave the other tokens."""
    if not (columns.period or columns.bounds) or not (period := period or find_period(sheet, tokens)):
        return tokens
    if columns.has_hours and YEAR.search(period[0]):
        return tokens
    inside = [token for token in tokens if token.start < period.end() and period.start() < token.end]
    if columns.period:
        row.entries[columns.period] = Entry(period[0], (Span(*period.span()),), inside[0].left, inside[-1].right)
    for column, part in zip(columns.bounds or (), ("start", "end"), strict=False):
        row.entries.pop(column, None)
        if period[part] and (entry := _bound(sheet, column, period, part, inside)):
            row.entries[column] = entry
    return [token for token in tokens if token.end <= period.start() or period.end() <= token.start]


def _bound(sheet: Sheet, column: Column, period: re.Match[str], part: str, tokens: list[Token]) -> Entry | None:
    span, left, right = Span(*period.span(part)), tokens[0].left, tokens[-1].right
    if column.holds == "number":
        year = YEAR.search(sheet.document.text, *span)
        return year and Entry(int(year[0]), (Span(*year.span()),), left, right)
    if not column.field.kind_declared or column.holds == "text":
        return Entry(period[part], (span,), left, right)
    # The whole period is read, since the "pm" of "2:00-3:30 pm" holds for its start too.
    mentions = find(column.field.kind, period[0], sheet.conventions)
    found = next((each for each in mentions if span.start <= period.start() + each.start < span.end), None)
    return found and Entry(found.value, (span,), left, right, found.doubt)
