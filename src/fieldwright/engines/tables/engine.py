"""Read a document in each way that a list can be written, and rank the results."""

from collections.abc import Iterable, Iterator
from itertools import groupby
from typing import NamedTuple

from fieldwright.documents.document import Document
from fieldwright.engines.candidate import Table
from fieldwright.engines.tables.columns import Columns, columns_of
from fieldwright.engines.tables.dated import dated_stretches, periods_by_line, section_of
from fieldwright.engines.tables.entries import Row
from fieldwright.engines.tables.groups import fill_groups, has_groups
from fieldwright.engines.tables.headed import headed_stretches
from fieldwright.engines.tables.labelled import labelled_stretches
from fieldwright.engines.tables.prose import prose_stretches
from fieldwright.engines.tables.records import Stretch, join_lines
from fieldwright.engines.tables.scoring import Judge, weigh
from fieldwright.engines.tables.selection import Selection, selections
from fieldwright.engines.tables.shapes import read_shape
from fieldwright.engines.tables.stacked import stacked_stretches
from fieldwright.engines.tables.things import sort_texts
from fieldwright.engines.tables.tokens import Sheet
from fieldwright.engines.tables.transposed import transposed_stretches
from fieldwright.schemas import Check, Field
from fieldwright.values import Conventions

_MOST_TABLES = 3
_LEAST_ODDS = -1.5
_CONVINCING_ODDS = 6.0

_Readings = Iterator[tuple[Stretch, Iterable[Selection]]]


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
    sheet = Sheet(document, conventions, has_currency_column=columns.currency is not None)
    judge = Judge(sheet, columns)
    options: list[_Option] = []
    for read in (_headed, _labelled, _shaped, _prose):
        found = [option for stretch, choices in read(sheet, columns) for option in _options(judge, stretch, choices)]
        options += [option for option in found if not (option.stretch.is_prose and _is_covered(option, options))]
        if any(option.odds > _CONVINCING_ODDS for option in options):
            break
    best = sorted(options, key=lambda option: (-option.odds, -len(option.rows)))[:_MOST_TABLES]
    return [judge.table(option.rows, option.stretch, option.signals) for option in best]


def _headed(sheet: Sheet, columns: Columns) -> _Readings:
    for stretch in headed_stretches(sheet, columns):
        join_lines(sheet, columns, stretch)
        sort_texts((row for row in stretch.rows if row.anchored), [c for c, how in stretch.named.items() if how])
        if columns.group and not stretch.named.get(columns.group):
            fill_groups(sheet, columns.group, stretch.rows)
        yield stretch, selections(sheet, columns, stretch)


def _shaped(sheet: Sheet, columns: Columns) -> _Readings:
    if periods := periods_by_line(sheet, columns):
        yield from _whole(dated_stretches(sheet, columns, periods))
        if section_of(columns.name):
            return
    stretch = _every_line(sheet, columns.without(columns.group))
    if columns.group and has_groups(stretch.rows):
        fill_groups(sheet, columns.group, stretch.rows)
    elif columns.group:
        stretch = _every_line(sheet, columns)
    yield stretch, selections(sheet, columns, stretch)


def _every_line(sheet: Sheet, columns: Columns) -> Stretch:
    stretch = Stretch([read_shape(sheet, columns, index) for index in range(len(sheet.lines))], 0)
    for is_list, rows in groupby(stretch.rows, key=lambda row: row.anchored):
        sort_texts(rows if is_list else ())
    join_lines(sheet, columns, stretch)
    return stretch


def _labelled(sheet: Sheet, columns: Columns) -> _Readings:
    readers = (labelled_stretches, stacked_stretches, transposed_stretches)
    return _whole(stretch for read in readers for stretch in read(sheet, columns))


def _prose(sheet: Sheet, columns: Columns) -> _Readings:
    return _whole(prose_stretches(sheet, columns))


def _whole(stretches: Iterable[Stretch]) -> _Readings:
    return ((stretch, [(stretch.rows, True)]) for stretch in stretches)


def _is_covered(prose: _Option, others: list[_Option]) -> bool:
    """Whether a likely table gives as many values from the same lines, which are then a list and not sentences."""
    lines, values = {row.line for row in prose.rows}, sum(len(row.entries) for row in prose.rows)
    shared = ([row for row in other.rows if row.line in lines] for other in others if other.odds > 0)
    return len(lines) > 1 and any(sum(len(row.entries) for row in rows) >= values for rows in shared)


def _options(judge: Judge, stretch: Stretch, choices: Iterable[Selection]) -> Iterator[_Option]:
    seen = set()
    for rows, stands_alone in choices:
        if rows and tuple(rows) not in seen:
            seen.add(tuple(rows))
            signals = judge.signals(rows, stretch)
            if (stands_alone or signals["adds_up"]) and weigh(signals) > _LEAST_ODDS:
                yield _Option(weigh(signals), rows, stretch, signals)
