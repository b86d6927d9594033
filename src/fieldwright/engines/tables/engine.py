"""Read a document in each way that a list can be written, and rank the results."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from fieldwright.documents.document import Document
from fieldwright.engines.tables.columns import Columns, columns_of
from fieldwright.engines.tables.entries import Row
from fieldwright.engines.tables.headed import headed_stretches
from fieldwright.engines.tables.records import Stretch, join_lines
from fieldwright.engines.tables.scoring import Judge, Table, weigh
from fieldwright.engines.tables.selection import selections
from fieldwright.engines.tables.shapes import read_shape
from fieldwright.engines.tables.tokens import Sheet
from fieldwright.schemas import Check, Field
from fieldwright.values import Conventions

_MOST_TABLES = 3
_LEAST_ODDS = -1.5
_CONVINCING_ODDS = 6.0


class _Option(NamedTuple):
    odds: float
    rows: list[Row]
    stretch: Stretch
    signals: dict[str, float]


def propose(document: Document, field: Field, conventions: Conventions, checks: Iterable[Check] = ()) -> list[Table]:
    """The likeliest readings of a list of objects, best first. The list may lie in objects, but not in another list."""
    columns = columns_of(field, tuple(checks))
    if not columns.all:
        return []
    sheet = Sheet(document, conventions)
    judge = Judge(sheet, columns)
    options: list[_Option] = []
    for read in (headed_stretches, _shaped_stretches):
        options += [option for stretch in read(sheet, columns) for option in _options(sheet, columns, judge, stretch)]
        if any(option.odds > _CONVINCING_ODDS and option.signals["adds_up"] for option in options):
            break
    best = sorted(options, key=lambda option: (-option.odds, -len(option.rows)))[:_MOST_TABLES]
    return [judge.table(option.rows, option.stretch, option.signals) for option in best]


def _shaped_stretches(sheet: Sheet, columns: Columns) -> Iterator[Stretch]:
    yield Stretch([read_shape(sheet, columns, index) for index in range(len(sheet.lines))], 0)


def _options(sheet: Sheet, columns: Columns, judge: Judge, stretch: Stretch) -> Iterator[_Option]:
    join_lines(sheet, columns, stretch)
    seen = set()
    for rows, stands_alone in selections(sheet, columns, stretch):
        if rows and (lines := tuple(row.line for row in rows)) not in seen:
            seen.add(lines)
            signals = judge.signals(rows, stretch)
            if (stands_alone or signals["adds_up"]) and weigh(signals) > _LEAST_ODDS:
                yield _Option(weigh(signals), rows, stretch, signals)
