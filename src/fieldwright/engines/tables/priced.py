"""Read the records of a list that has amounts and no columns."""

from collections.abc import Iterator
from functools import reduce
from statistics import fmean

from fieldwright.engines.tables.columns import Columns
from fieldwright.engines.tables.entries import Entry, Row
from fieldwright.engines.tables.records import Stretch, drop_positions
from fieldwright.engines.tables.shapes import take_values
from fieldwright.engines.tables.texts import without_bullet
from fieldwright.engines.tables.tokens import Sheet
from fieldwright.structure.tables.ragged import ragged_rows

_DOUBTS = 3


def priced_stretches(sheet: Sheet, columns: Columns) -> Iterator[Stretch]:
    """The likeliest rows, and the same with each of the most doubtful taken the other way."""
    is_wanted = columns.money and not (columns.details or columns.group)
    runs = [run for run in ragged_rows(sheet.document) if run.data_chance > 0.03] if is_wanted else []
    rows = []
    for run in runs:
        row = _record(sheet, columns, [strip.line for strip in run.strips])
        row.chance, row.cohesion = run.data_chance, run.cohesion
        row.anchored = True
        rows += [row] * (columns.money in row.entries)
    drop_positions(columns, [row for row in rows if row.chance > 0.5])
    doubtful = sorted((row for row in rows if row.chance < 0.97), key=lambda row: abs(row.chance - 0.5))[:_DOUBTS]
    for turned in (None, *doubtful):
        if kept := [row for row in rows if (row.chance > 0.5) != (row is turned)]:
            signals = {
                "roles": fmean(row.chance for row in kept),
                "least_role": min(row.chance for row in kept),
                "cohesion": fmean(row.cohesion for row in kept),
                "left_out": max((row.chance for row in set(rows) - set(kept)), default=0.0),
                "turned": 0.5 + abs(turned.chance - 0.5) if turned else 0.0,
            }
            yield Stretch(kept, kept[0].line, signals=signals)


def _record(sheet: Sheet, columns: Columns, lines: list[int]) -> Row:
    """The figures are those of the line that has the most, and the words are those of all."""
    parts = [Row(line) for line in lines]
    for part in parts:
        take_values(sheet, columns, part, without_bullet(sheet.tokens(part.line)))
    row, name = Row(lines[0]), next(iter(columns.holding("text")), None)

    def merit(part: Row) -> tuple[bool, bool, int, float]:
        amount = part.entries.get(columns.total) if columns.total else None
        is_written = amount is not None and not sheet.text(amount.spans[0]).isdigit()
        return part.multiplies, is_written, round(amount.right / 24) if amount else 0, part.line

    main = max(parts, key=merit)
    for part in (*parts, main):
        row.entries |= part.entries
    names = [part.entries[name] for part in parts if name in part.entries]
    if name and names:
        worded = [entry for entry in names if sum(map(str.isalpha, str(entry.value))) > 2]
        row.entries[name] = reduce(Entry.joined, worded or names)
    row.multiplies, row.bare = row.has_product(columns), main.bare
    return row
