"""Read a document in each way that a list can be written, and rank the results."""

from collections.abc import Iterable, Iterator
from itertools import chain
from typing import NamedTuple

from fieldwright.documents.document import Document
from fieldwright.engines.tables.columns import Columns, columns_of
from fieldwright.engines.tables.entries import Row
from fieldwright.engines.tables.headed import headed_stretches
from fieldwright.engines.tables.labelled import labelled_stretches
from fieldwright.engines.tables.prose import prose_stretches
from fieldwright.engines.tables.records import Stretch, join_lines
from fieldwright.engines.tables.scoring import Judge, Table, weigh
from fieldwright.engines.tables.selection import Selection, selections
from fieldwright.engines.tables.shapes import read_shape
from fieldwright.engines.tables.stacked import stacked_stretches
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
    sheet = Sheet(document, conventions, has_currency_column=columns.currency is not None)
    judge = Judge(sheet, columns)
    options: list[_Option] = []
    for read in (_headed, _labelled, _shaped, _prose):
        options += [option for stretch, choices in read(sheet, columns) for option in _options(judge, stretch, choices)]
        if any(option.odds > _CONVINCING_ODDS for option in options):
            break
    best = sorted(options, key=lambda option: (-option.odds, -len(option.rows)))[:_MOST_TABLES]
    return [judge.table(option.rows, option.stretch, option.signals) for option in best]


def _headed(sheet: Sheet, columns: Columns) -> Iterator[tuple[Stretch, Iterable[Selection]]]:
    for stretch in headed_stretches(sheet, columns):
        join_lines(sheet, columns, stretch)
        yield stretch, selections(sheet, columns, stretch)


def _shaped(sheet: Sheet, columns: Columns) -> Iterator[tuple[Stretch, Iterable[Selection]]]:
    stretch = Stretch([read_shape(sheet, columns, index) for index in range(len(sheet.lines))], 0)
    join_lines(sheet, columns, stretch)
    yield stretch, selections(sheet, columns, stretch)


def _labelled(sheet: Sheet, columns: Columns) -> Iterator[tuple[Stretch, Iterable[Selection]]]:
    stretches = chain(labelled_stretches(sheet, columns), stacked_stretches(sheet, columns))
    return ((stretch, [(stretch.rows, True)]) for stretch in stretches)


def _prose(sheet: Sheet, columns: Columns) -> Iterator[tuple[Stretch, Iterable[Selection]]]:
    return ((stretch, [(stretch.rows, True)]) for stretch in prose_stretches(sheet, columns))


def _options(judge: Judge, stretch: Stretch, choices: Iterable[Selection]) -> Iterator[_Option]:
    seen = set()
    for rows, stands_alone in choices:
        if rows and tuple(rows) not in seen:
            seen.add(tuple(rows))
            signals = judge.signals(rows, stretch)
            if (stands_alone or signals["adds_up"]) and weigh(signals) > _LEAST_ODDS:
                yield _Option(weigh(signals), rows, stretch, signals)
