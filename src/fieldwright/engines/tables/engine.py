"""Read a document in each way that a list can be written, and rank the results."""

from collections.abc import Iterable, Iterator
from itertools import groupby

from fieldwright.documents.document import Document
from fieldwright.engines.candidate import Table
from fieldwright.engines.engine import Proposals
from fieldwright.engines.tables.binding import Learned
from fieldwright.engines.tables.columns import Columns, columns_of
from fieldwright.engines.tables.dated import dated_stretches, periods_by_line, section_of
from fieldwright.engines.tables.gridded import grid_stretches
from fieldwright.engines.tables.groups import fill_groups, has_groups
from fieldwright.engines.tables.headed import headed_stretches
from fieldwright.engines.tables.labelled import labelled_stretches
from fieldwright.engines.tables.matrix import matrix
from fieldwright.engines.tables.priced import priced_stretches
from fieldwright.engines.tables.prose import prose_stretches
from fieldwright.engines.tables.records import Stretch, join_lines
from fieldwright.engines.tables.scoring import Judge, Reading
from fieldwright.engines.tables.selection import Selection, selections
from fieldwright.engines.tables.shapes import read_shape
from fieldwright.engines.tables.stacked import stacked_stretches
from fieldwright.engines.tables.things import sort_texts
from fieldwright.engines.tables.tokens import Sheet
from fieldwright.schemas import Check, Field, Schema
from fieldwright.values import Conventions

_MOST_TABLES = 3
_LEAST_SCORE = 0.1
_LEAST_ODDS, _CONVINCING_ODDS = -1.5, 6.0
_GRID_MARGIN, _PRICED_MARGIN = 0.25, 0.04
_CONVINCING = 0.92

_Readings = Iterator[tuple[Stretch, Iterable[Selection]]]


class TableEngine:
    """Proposes the rows of each outermost list of objects or of lists."""

    def __init__(self, schema: Schema) -> None:
        lists = (each for each in schema.root.walk() if None not in each.keys)
        self._lists = [each for each in lists if each.item and (each.item.children or each.item.item)]

    def propose(self, proposals: Proposals) -> None:
        document, conventions, checks = proposals.document, proposals.conventions, proposals.schema.checks
        for field in self._lists:
            proposals.tables[field] = propose(document, field, conventions, checks, proposals.learned.get(field.path))


def propose(
    document: Document,
    field: Field,
    conventions: Conventions,
    checks: Iterable[Check] = (),
    learned: Learned | None = None,
) -> list[Table]:
    """The likeliest readings of an outermost list, best first. `learned` is a sum of what `observe` gives."""
    columns = columns_of(field, tuple(checks))
    if not columns.all:
        return []
    if columns.all[0].keys == (None,):
        return matrix(document, field, conventions)
    sheet = Sheet(document, conventions, has_currency_column=columns.currency is not None)
    judge = Judge(sheet, columns)
    is_typed = not document.shapes and not any(word.box for word in document.lines[0].cells[0].words)

    def merit(reading: Reading) -> float:
        """The rules know typed lists and priced rows well, so there a network's reading must be clearly better."""
        if not reading.is_fitted or (ruled and _completes(reading, ruled[0])):
            return reading.accuracy + reading.is_fitted
        signals, rival = reading.signals, ruled[0] if ruled else None
        if "reader=priced" in signals:
            is_poorer = rival and (
                rival.signals["multiplies"] > signals["multiplies"]
                or (rival.stretch.named and rival.signals["adds_up"] >= signals["adds_up"])
            )
            return reading.accuracy - (2 * _GRID_MARGIN if is_poorer else _PRICED_MARGIN)
        if rival and not (rival.stretch.named or columns.is_bill) and signals["likeness"] > 0.3:
            return reading.accuracy + _GRID_MARGIN
        is_familiar = (is_typed and reading.stretch.is_flat) or (
            columns.is_bill and not reading.signals["outside_cells"]
        )
        return reading.accuracy - _GRID_MARGIN * is_familiar

    fitted: list[Reading] = []
    ruled: list[Reading] = []
    for batch in readings(sheet, columns, judge, learned or {}):
        likely = [reading for reading in batch if not _is_spurious(reading, ruled + fitted)]
        ruled = sorted(ruled + [each for each in likely if not each.is_fitted], key=lambda e: (-e.odds, -len(e.rows)))
        fitted = sorted(fitted + [each for each in likely if each.is_fitted], key=merit, reverse=True)
        # A table that users have confirmed has no rivals.
        if confirmed := [reading for reading in fitted if reading.stretch.history[0] and reading.score > 0.7]:
            return [judge.table(confirmed[0])]
        is_settled = any(_is_convincing(sheet, reading) for reading in ruled[:1])
        if is_settled or any(merit(each) > _CONVINCING and "reader=grid" in each.signals for each in fitted):
            break
    bar = max((reading.accuracy for reading in ruled[:1] if reading.odds > 0), default=0.0)
    fitted.sort(key=merit, reverse=True)
    better = [reading for reading in fitted if merit(reading) > bar]
    return [judge.table(reading) for reading in (better + ruled + fitted[len(better) :])[:_MOST_TABLES]]


def _is_convincing(sheet: Sheet, reading: Reading) -> bool:
    """It is not if a row's text may start on the line above its figures."""
    lines = {sheet.document.line_at(s.start) for row in reading.rows for e in row.entries.values() for s in e.spans}
    hanging = (line for line in lines if line - 1 not in lines and line - 2 > reading.stretch.start)
    is_centred = any(sheet.gap_above(line) < sheet.gap_above(line - 1) - 0.2 < 8 for line in hanging)
    return reading.odds > _CONVINCING_ODDS and reading.accuracy > 0.8 and not is_centred


def _completes(reading: Reading, other: Reading) -> bool:
    """Whether the rows are the other's, but with the first lines of texts that the other has only the ends of."""
    pairs = [
        (str(entry.value) if (entry := row.entries.get(column)) else "", str(theirs.value))
        for row, rival in zip(reading.rows, other.rows, strict=False)
        for column, theirs in rival.entries.items()
    ]
    is_longer = any(own != theirs and theirs[0].islower() for own, theirs in pairs)
    return len(reading.rows) == len(other.rows) and is_longer and all(own.endswith(theirs) for own, theirs in pairs)


def _is_spurious(reading: Reading, others: list[Reading]) -> bool:
    """A lone line with numbers may as well be an address, and the lines of a likely list are no sentences."""
    if reading.score < _LEAST_SCORE if reading.is_fitted else reading.odds < _LEAST_ODDS:
        return True
    rows, signals = reading.rows, reading.signals
    if not reading.stretch.is_prose:
        is_borne_out = (
            reading.stretch.named or signals["multiplies"] or (signals["adds_up"] > 0.5 and signals["closed"])
        )
        is_unstated = signals["has_count"] and not (signals["adds_up"] or signals["closed"])
        is_doubtful = rows[0].bare or is_unstated or "reader=priced" in signals
        return len(rows) == 1 and bool(signals["has_money"]) and is_doubtful and not is_borne_out
    lines, values = {row.line for row in rows}, sum(len(row.entries) for row in rows)
    likely = (other for other in others if (other.score > 0.5 if other.is_fitted else other.odds > 0))
    shared = ([row for row in other.rows if row.line in lines] for other in likely)
    return len(lines) > 1 and any(sum(len(row.entries) for row in each) >= values for each in shared)


def readings(sheet: Sheet, columns: Columns, judge: Judge, learned: Learned) -> Iterator[list[Reading]]:
    """What each reader in turn makes of the document."""

    def _grid(sheet: Sheet, columns: Columns) -> _Readings:
        return _whole(grid_stretches(sheet, columns, learned))

    # Where rows multiply out, the reader that goes by arithmetic and known headings is quicker, and often enough.
    first = (_headed, _grid) if columns.is_bill and not learned else (_grid, _headed)
    for read in (*first, _priced, _labelled, _shaped, _prose):
        batch = []
        for stretch, choices in read(sheet, columns):
            stretch.signals[f"reader={read.__name__[1:]}"] = 1.0
            for rows, stands_alone in {tuple(rows): alone for rows, alone in reversed([*choices]) if rows}.items():
                reading = judge.reading(list(rows), stretch)
                batch += [reading] * bool(
                    (stands_alone and not reading.signals.get("turned")) or reading.signals["adds_up"]
                )
        yield batch


def _headed(sheet: Sheet, columns: Columns) -> _Readings:
    for stretch in headed_stretches(sheet, columns):
        join_lines(sheet, columns, stretch)
        sort_texts((row for row in stretch.rows if row.anchored), [c for c, how in stretch.named.items() if how])
        if columns.group and not stretch.named.get(columns.group):
            fill_groups(sheet, columns.group, stretch.rows)
        yield stretch, selections(sheet, columns, stretch)


def _shaped(sheet: Sheet, columns: Columns) -> _Readings:
    if periods := periods_by_line(sheet, columns):
        for stretch in dated_stretches(sheet, columns, periods):
            stretch.signals["dated"] = 1.0
            yield stretch, [(stretch.rows, True)]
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


def _priced(sheet: Sheet, columns: Columns) -> _Readings:
    return _whole(priced_stretches(sheet, columns))


def _labelled(sheet: Sheet, columns: Columns) -> _Readings:
    return _whole(stretch for read in (labelled_stretches, stacked_stretches) for stretch in read(sheet, columns))


def _prose(sheet: Sheet, columns: Columns) -> _Readings:
    return _whole(prose_stretches(sheet, columns))


def _whole(stretches: Iterable[Stretch]) -> _Readings:
    return ((stretch, [(stretch.rows, True)]) for stretch in stretches)
