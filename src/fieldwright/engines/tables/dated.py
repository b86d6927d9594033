"""Read records that each have a period and take a few lines, as the jobs and the schools of a CV do."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import pairwise, takewhile

from fieldwright.documents.document import Span
from fieldwright.engines.layout.terms import FUNCTION_TERMS, terms
from fieldwright.engines.tables.columns import Columns
from fieldwright.engines.tables.entries import Entry, Row
from fieldwright.engines.tables.periods import YEAR, as_moment, find_period, take_period
from fieldwright.engines.tables.records import Stretch
from fieldwright.engines.tables.shapes import is_sentence, take_values
from fieldwright.engines.tables.texts import pieces_of, without_bullet
from fieldwright.engines.tables.things import looks_right, sort_texts
from fieldwright.engines.tables.tokens import Sheet, Token, cells_of, span_of
from fieldwright.engines.tables.vocabulary import SECTIONS, TITLE_FILLERS

_MOST_TITLE_WORDS = 4
_MOST_NAME_WORDS = 12
_MOST_LINES_ABOVE = 2

_Periods = dict[int, re.Match[str]]


def periods_by_line(sheet: Sheet, columns: Columns) -> _Periods:
    """The period of each line that dates a record. There are none unless the list is one of dated records."""
    if columns.money or not (columns.period or columns.bounds) or columns.has_hours:
        return {}
    lines = (index for index, line in enumerate(sheet.lines) if YEAR.search(sheet.text(line)))
    found = {index: period for index in lines if (period := _period_on(sheet, sheet.tokens(index)))}
    return found if any(period[0] != period["start"] for period in found.values()) else {}


def dated_stretches(sheet: Sheet, columns: Columns, periods: _Periods) -> Iterator[Stretch]:
    """The records of each part of the document, but for parts whose title shows them to be of another list."""
    own = section_of(columns.name)
    titles = [index for index in range(len(sheet.lines)) if index not in periods and _is_title(sheet, columns, index)]
    for title, end in pairwise([-1, *titles, len(sheet.lines)]):
        words = frozenset(terms(sheet.text(sheet.lines[title])) if title >= 0 else ())
        is_other = bool(own and words) and section_of(words) != own and columns.name.isdisjoint(words)
        if not is_other and (rows := _records(sheet, columns, periods, range(title + 1, end))):
            sort_texts(rows)
            for row in rows:
                row.cued = any(looks_right(column, str(entry.value)) for column, entry in row.entries.items())
            yield Stretch(rows, rows[0].line)


def _period_on(sheet: Sheet, tokens: list[Token]) -> re.Match[str] | None:
    if is_sentence(tokens) and tokens[-1].text[-1] == ".":
        return None
    period = find_period(sheet, tokens)
    if period and YEAR.search(period[0]):
        return period
    cells = cells_of(tokens)
    return (as_moment(sheet, cells[0]) or as_moment(sheet, cells[-1])) if len(cells) > 1 else None


def section_of(words: frozenset[str]) -> str | None:
    """The part of a CV that the words name."""
    return next((name for name, titles in reversed(SECTIONS.items()) if titles & words), None)


def _is_title(sheet: Sheet, columns: Columns, index: int) -> bool:
    """Whether the line only names a part. "Project manager" and "Hill School" each have a word that no title has."""
    text = sheet.text(sheet.lines[index])
    words = set(terms(text)) - FUNCTION_TERMS - {"&"}
    if len(sheet.lines[index].cells) > 1 or not 0 < len(words) <= _MOST_TITLE_WORDS:
        return False
    known = words & columns.name.union(*SECTIONS.values())
    is_set_off = text.isupper() or text.endswith(":") or sheet.document.text.endswith("# ", 0, sheet.lines[index].start)
    return bool(known) and (is_set_off or words <= known | TITLE_FILLERS)


def _records(sheet: Sheet, columns: Columns, periods: _Periods, lines: range) -> list[Row]:
    dated = [index for index in lines if index in periods]
    if not dated:
        return []
    # Every record is laid out like the first, which has only the title above it.
    above = dated[0] - lines.start
    if above > _MOST_LINES_ABOVE or not lines.start:
        above = min(_names_above(sheet, periods, index) for index in dated)
    firsts = [index - min(above, _names_above(sheet, periods, index)) for index in dated]
    blocks = (range(*ends) for ends in pairwise([*firsts, lines.stop]))
    rows = [_record(sheet, columns, block, periods[index], index) for index, block in zip(dated, blocks, strict=True)]
    return [row for row in rows if row.anchored]


def _names_above(sheet: Sheet, periods: _Periods, dated: int) -> int:
    lines = range(dated - 1, max(dated - 1 - _MOST_LINES_ABOVE, -1), -1)
    return len(list(takewhile(lambda index: index not in periods and _is_name_line(sheet, index), lines)))


def _is_name_line(sheet: Sheet, index: int) -> bool:
    tokens = sheet.tokens(index)
    is_short = 0 < len(tokens) <= _MOST_NAME_WORDS and not is_sentence(tokens)
    return is_short and without_bullet(tokens) is tokens and not tokens[0].text[0].islower()


def _record(sheet: Sheet, columns: Columns, block: range, period: re.Match[str], dated: int) -> Row:
    row = Row(block.start)
    named = columns.without(columns.details)
    wanted = sum(column is not columns.period and column not in (columns.bounds or ()) for column in named.all)
    tokens = [token for index in range(block.start, dated) for token in sheet.tokens(index)]
    tokens += take_period(sheet, columns, row, without_bullet(sheet.tokens(dated)), period)
    end, timed = dated + 1, len(row.entries)
    while end in block and _adds_name(sheet, named, tokens, wanted, end):
        tokens += sheet.tokens(end)
        end += 1
    take_values(sheet, named, row, tokens)
    row.anchored = len(row.entries) > timed
    if columns.details and (details := _details(sheet, range(end, block.stop))):
        row.entries[columns.details] = details
    return row


def _adds_name(sheet: Sheet, columns: Columns, tokens: list[Token], wanted: int, below: int) -> bool:
    """Whether the line below names what the record lacks. Commas may part "Engineer, Payments" as well as two names."""
    if len(pieces_of(sheet, tokens, 0)) >= wanted or not _is_name_line(sheet, below) or sheet.gap_above(below) > 0.9:
        return False
    text = sheet.text(sheet.lines[below])
    return len(pieces_of(sheet, tokens, wanted)) < wanted or any(looks_right(column, text) for column in columns.all)


def _details(sheet: Sheet, lines: range) -> Entry | None:
    """The text under a record, with a span for each of its bullets."""
    spans: list[Span] = []
    for index in lines:
        tokens = sheet.tokens(index)
        words = without_bullet(tokens)
        if not words or (spans and words is tokens and sheet.gap_above(index) > 0.9):
            break
        start = spans.pop().start if spans and words is tokens else words[0].start
        spans.append(Span(start, span_of(words).end))
    if not spans:
        return None
    line = sheet.lines[lines.start]
    text = " ".join(word for span in spans for word in sheet.text(span).split())
    return Entry(text, tuple(spans), line.cells[0].left, line.cells[-1].right, is_itemised=True)
