"""How likely a set of rows is to be the list that the schema asks for."""

from __future__ import annotations

import math
import re
from collections.abc import Iterator
from functools import cached_property
from statistics import fmean

from fieldwright.documents import Span
from fieldwright.engines.candidate import Candidate, Keys, Table
from fieldwright.engines.layout.terms import terms
from fieldwright.engines.tables.columns import Column, Columns
from fieldwright.engines.tables.entries import Entry, Row
from fieldwright.engines.tables.records import Stretch, proved_rows
from fieldwright.engines.tables.selection import amount_of
from fieldwright.engines.tables.shapes import summarises
from fieldwright.engines.tables.tokens import Sheet
from fieldwright.values.mention import Scalar

_ITEM = re.compile(r"[^\s,;]+(?: [^\s,;]+)*")
_MOST_STATEMENTS = 8
# Log odds, set by judgement. The pipeline's confidence model is fitted on the same signals.
_BIAS = -4.0
_WEIGHTS = {
    "headed": 3.0,
    "filled": 2.0,
    "worded": 2.0,
    "multiplies": 2.5,
    "adds_up": 3.0,
    "introduced": 2.0,
    "bulleted": 1.0,
    "rows": 0.7,
    "bare": -1.0,
    "cued": 1.2,
    "closed": 1.1,
    "omits": -5.0,
    "prose": -0.2,
    "counted": 0.8,
}


class Judge:
    """Weighs the possible tables of one list in one document."""

    def __init__(self, sheet: Sheet, columns: Columns) -> None:
        self._sheet = sheet
        self._columns = columns

    def signals(self, rows: list[Row], stretch: Stretch) -> dict[str, float]:
        """What speaks for the rows, each from 0 to about 1."""
        columns = self._columns
        texts = columns.holding("text")
        omitted = 1 - len(proved_rows(rows)) / len(stretch.proved) if stretch.proved else 0.0
        named = sorted(stretch.named.values(), reverse=True)[:3]
        return {
            "headed": sum(named) / min(len(columns.all), 3),
            "filled": fmean(len(row.entries) for row in rows) / len(columns.all),
            "worded": fmean(not texts or any(text in row.entries for text in texts) for row in rows),
            "multiplies": fmean(row.multiplies for row in rows),
            "adds_up": self._adds_up(rows, stretch),
            "introduced": self._introduced(stretch.start if stretch.named else rows[0].line) / (1 + stretch.is_prose),
            "closed": float(not stretch.is_prose and any(self._is_sum(rows[-1].line + step) for step in (1, 2))),
            "cued": fmean(row.cued for row in rows),
            "omits": float(omitted > 0) if stretch.named else min(2 * omitted, 1.0),
            "prose": float(stretch.is_prose),
            "counted": fmean(
                columns.count in row.entries and bool({columns.price, columns.total} & row.entries.keys())
                for row in rows
            ),
            "bulleted": fmean(row.bulleted for row in rows),
            "rows": math.log(min(len(rows), 20)),
            "bare": fmean(self._bareness(row) for row in rows),
        }

    def table(self, rows: list[Row], stretch: Stretch, signals: dict[str, float]) -> Table:
        """The rows as candidates."""
        score = _sigmoid(weigh(signals))
        shared = {f"table_{name}": value for name, value in signals.items()}
        place = tuple(str(key) for key in self._columns.field.keys)
        cells: dict[Keys, Candidate] = {}
        for number, row in enumerate(rows):
            for column, entry in row.entries.items():
                own = {
                    "column_named": stretch.named.get(column, 0.0),
                    "column_numeric": float(column.holds == "number"),
                    "row_multiplies": float(row.multiplies),
                    "cell_wrapped": float(len(entry.spans) > 1),
                }
                probability = score * self._reliability(column, own, signals)
                for index, value, spans in self._values(column, entry):
                    candidate = Candidate(value, spans, "layout", own, shared, entry.doubt, probability)
                    cells[*place, number, *column.keys, *index] = candidate
        return Table(cells, score)

    def _values(self, column: Column, entry: Entry) -> Iterator[tuple[Keys, Scalar, tuple[Span, ...]]]:
        """The cell's value, or the numbered items of the list that it holds."""
        if not column.is_list:
            yield (), entry.value, entry.spans
            return
        text = self._sheet.document.text
        parted = (Span(*item.span()) for span in entry.spans for item in _ITEM.finditer(text, *span))
        for index, span in enumerate(entry.spans if entry.is_itemised else parted):
            yield (index,), " ".join(self._sheet.text(span).split()), (span,)

    def _bareness(self, row: Row) -> float:
        """Any caption may end in a bare number. Fewer lines start with one."""
        return 0.0 if not row.bare or row.multiplies else 0.4 if row.leftmost is self._columns.money else 1.0

    def _reliability(self, column: Column, own: dict[str, float], signals: dict[str, float]) -> float:
        is_summed = column is self._columns.total and signals["adds_up"] > 0
        is_proved = own["column_numeric"] and (own["row_multiplies"] or is_summed)
        return 0.99 if is_proved else 0.8 + 0.13 * own["column_named"] - 0.1 * own["cell_wrapped"]

    def _adds_up(self, rows: list[Row], stretch: Stretch) -> float:
        """Whether the rows' sum is stated elsewhere. It proves less for one row, or with no caption."""
        cents = round(100 * abs(amount_of(self._columns, rows)))
        stating = self._stated.get(cents, [])[-_MOST_STATEMENTS:] if cents else []
        if stretch.is_prose:
            own = {entry.spans[0].start for row in rows for entry in row.entries.values()}
            lines = [line for line, start in stating if start not in own]
        else:
            lines = list({line for line, _ in stating} - {row.line for row in rows})
        if not lines:
            return 0.0
        is_captioned = any(summarises(self._sheet.tokens(line)) for line in lines)
        if len(rows) > 1:
            return 1.0 if is_captioned else 0.8
        if stretch.is_prose:
            return 0.0
        return 0.6 if is_captioned else 0.15

    @cached_property
    def _stated(self) -> dict[int, list[tuple[int, int]]]:
        """The line and offset of every number, by its value in cents."""
        stated: dict[int, list[tuple[int, int]]] = {}
        for index in range(len(self._sheet.lines)):
            for token in self._sheet.tokens(index):
                if token.sort == "number":
                    stated.setdefault(round(100 * abs(token.value)), []).append((index, token.start))
        return stated

    def _is_sum(self, line: int) -> bool:
        tokens = self._sheet.tokens(line) if line < len(self._sheet.lines) else []
        return summarises(tokens) in ("total", "adjustment") and any(token.money for token in tokens)

    def _introduced(self, first: int) -> float:
        """Whether the line above names the list, or looks like its title. What follows a sum is seldom a list."""
        above = self._sheet.text(self._sheet.lines[first - 1]) if first else ""
        words = terms(above)
        if first and self._is_sum(first - 1):
            return -1.0
        if first and len(self._sheet.lines[first - 1].cells) > 1:
            return 0.0
        if len(words) <= 8 and self._columns.name.intersection(words):
            return 1.0
        is_title = first > 1 and 0 < len(words) < 4 and above.replace(" ", "").isalpha()
        return 0.4 if above.endswith(":") else 0.25 if is_title else 0.0


def weigh(signals: dict[str, float]) -> float:
    """The log odds of a table."""
    return _BIAS + sum(_WEIGHTS[name] * value for name, value in signals.items())


def _sigmoid(odds: float) -> float:
    return 1 / (1 + math.exp(-odds))
