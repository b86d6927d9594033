"""How likely a set of rows is to be the list that the schema asks for, and each of its cells to be right."""

from __future__ import annotations

import math
import re
from collections.abc import Iterator
from functools import cached_property
from statistics import fmean
from typing import NamedTuple

from fieldwright.documents import Span
from fieldwright.engines.candidate import Candidate, Keys, Table
from fieldwright.engines.layout.terms import terms
from fieldwright.engines.tables.columns import Column, Columns
from fieldwright.engines.tables.entries import Entry, Row
from fieldwright.engines.tables.records import Stretch, proved_rows
from fieldwright.engines.tables.selection import amount_of
from fieldwright.engines.tables.shapes import summarises
from fieldwright.engines.tables.tokens import Sheet
from fieldwright.models.network import load_network, sigmoid
from fieldwright.structure.tables.roles import WEIGHTS

_ITEM = re.compile(r"[^\s,;]+(?: [^\s,;]+)*")
_FIGURE = re.compile(r"\d(?:[\d.,'’]| (?=\d{3}\b))*")
_MOST_STATEMENTS = 8
_SAMPLE = 200
# Log odds, set by judgement, that rows which were read by rule are the list. Fitted ones miss too many typed lists.
_BIAS = -4.0
_WEIGHTS = {
    "headed": 3.0,
    "filled": 2.0,
    "worded": 2.0,
    "multiplies": 2.5,
    "adds_up": 3.0,
    "introduced": 2.0,
    "bulleted": 1.0,
    "rows": 1.4,
    "bare": -1.0,
    "cued": 1.2,
    "closed": 1.1,
    "omits": -5.0,
    "reader=prose": -0.2,
    "counted": 0.8,
}


class Reading(NamedTuple):
    rows: list[Row]
    stretch: Stretch
    signals: dict[str, float]
    accuracy: float
    """The F1 that its cells are expected to have."""
    score: float

    @property
    def is_fitted(self) -> bool:
        """Whether networks found its rows, and not rules."""
        return "roles" in self.signals

    @property
    def odds(self) -> float:
        return _BIAS + sum(weight * self.signals.get(name, 0.0) for name, weight in _WEIGHTS.items())


class Judge:
    """Weighs the possible tables of one list in one document."""

    def __init__(self, sheet: Sheet, columns: Columns) -> None:
        self._sheet = sheet
        self._columns = columns

    def reading(self, rows: list[Row], stretch: Stretch) -> Reading:
        return self.weighed(rows, stretch, self.signals(rows, stretch))

    def weighed(self, rows: list[Row], stretch: Stretch, signals: dict[str, float]) -> Reading:
        accuracy, score = sigmoid(load_network(WEIGHTS / "tables.npz").score([signals]))[0].tolist()
        taken, seen = stretch.history
        # The network counts for half a labelled document.
        accuracy, score = ((each / 2 + taken) / (0.5 + max(seen, taken)) for each in (accuracy, score))
        return Reading(rows, stretch, signals, accuracy, score)

    def signals(self, rows: list[Row], stretch: Stretch) -> dict[str, float]:
        """What speaks for the rows, each from 0 to about 1."""
        columns, sample = self._columns, rows[:_SAMPLE]
        texts = columns.holding("text")
        omitted = 1 - len(proved_rows(rows)) / len(stretch.proved) if stretch.proved else 0.0
        named = sorted(stretch.named.values(), reverse=True)
        words = [str(entry.value) for row in sample for column, entry in row.entries.items() if column in texts] or [""]
        lines = self._sheet.lines
        return stretch.signals | {
            "headed": sum(named[:3]) / min(len(columns.all), 3),
            "all_headed": sum(named) / len(columns.all),
            "filled": fmean(len(row.entries) for row in sample) / len(columns.all),
            "ever_filled": len({column for row in sample for column in row.entries}) / len(columns.all),
            "priced": fmean(
                columns.money is None or any(c.field.kind == "amount" or c is columns.money for c in row.entries)
                for row in sample
            ),
            "totalled": fmean(columns.total is None or columns.total in row.entries for row in sample),
            "regular": 1 / len({frozenset(row.entries) for row in sample}),
            "worded": fmean(not texts or any(text in row.entries for text in texts) for row in sample),
            "lettered": fmean(sum(map(str.isalpha, text)) / (len(text) or 1) for text in words),
            "wordy": math.log1p(fmean(text.count(" ") for text in words)),
            "captions": fmean(":" in text for text in words),
            "multiplies": fmean(row.multiplies for row in sample),
            "adds_up": self._adds_up(rows, stretch),
            "introduced": self._introduced(stretch.start if stretch.named else rows[0].line) / (1 + stretch.is_prose),
            "closed": float(not stretch.is_prose and any(self._is_sum(rows[-1].line + step) for step in (1, 2))),
            "sums_inside": fmean(self._is_sum(row.line) for row in (*rows[:2], *rows[-4:])),
            "cued": fmean(row.cued for row in sample),
            "omits": float(omitted > 0) if stretch.named else min(2 * omitted, 1.0),
            "counted": fmean(
                columns.count in row.entries and bool({columns.price, columns.total} & row.entries.keys())
                for row in sample
            ),
            "bulleted": fmean(row.bulleted for row in sample),
            "rows": math.log(min(len(rows), 20)) / 2,
            "single": float(len(rows) == 1),
            "of_document": min(len(rows) / len(lines), 1.0),
            "cells_per_line": min(fmean(len(lines[row.line].cells) for row in sample), 6) / 3,
            "bare": fmean(self._bareness(row) for row in sample),
            "fields": min(len(columns.all), 8) / 4,
            "has_money": float(columns.money is not None),
            "has_count": float(columns.count is not None),
            "has_labels": float(any(column.field.labels for column in columns.all)),
        }

    def cell_signals(self, reading: Reading) -> Iterator[tuple[Row, Column, Entry, dict[str, float]]]:
        stretch, signals = reading.stretch, reading.signals
        shared = {
            name: signals[name] for name in signals if name.startswith(("reader=", "source=", "shape=", "adds_up"))
        }
        shared |= {"accuracy": _logit(reading.accuracy), "score": _logit(reading.score), "filled": signals["filled"]}
        for row in reading.rows:
            for column, entry in row.entries.items():
                is_number = column.holds == "number"
                yield (
                    row,
                    column,
                    entry,
                    shared
                    | {
                        "column_named": stretch.named.get(column, 0.0),
                        "column_bound": _logit(stretch.chances.get(column, 0.5)),
                        "column_numeric": float(is_number),
                        "column_summed": signals["adds_up"] * (column is self._columns.total),
                        "row_role": _logit(row.chance),
                        "row_cohesion": _logit(row.cohesion),
                        "row_filled": len(row.entries) / len(self._columns.all) - signals["filled"],
                        "row_multiplies": float(row.multiplies),
                        "cell_multiplies": float(row.multiplies and is_number),
                        "cell_wrapped": float(len(entry.spans) > 1),
                        "cell_doubted": float(entry.doubt is not None),
                        "cell_words": math.log1p(str(entry.value).count(" ")) / 2,
                    },
                )

    def table(self, reading: Reading) -> Table:
        """The rows as candidates."""
        found = list(self.cell_signals(reading))
        chances = sigmoid(load_network(WEIGHTS / "cells.npz").score([signals for *_, signals in found]))[:, 0].tolist()
        shared = {f"table_{name}": value for name, value in reading.signals.items()}
        places = dict(zip(reading.rows, self._places(reading.rows), strict=True))
        cells: dict[Keys, Candidate] = {}
        for (row, column, entry, signals), chance in zip(found, chances, strict=True):
            own = {name: value for name, value in signals.items() if name.startswith(("column_", "row_", "cell_"))}
            for index, item in self._values(column, entry):
                candidate = Candidate(item.value, item.spans, "layout", own, shared, item.doubt, chance)
                cells.setdefault((*places[row][column], *index), candidate)
        return Table(cells, reading.score if reading.is_fitted else 1 / (1 + math.exp(-reading.odds)))

    def _places(self, rows: list[Row]) -> Iterator[dict[Column, Keys]]:
        """The keys of each row's values. In a list of lists, rows with the same outer values share an outer item."""
        root = tuple(str(key) for key in self._columns.field.keys)
        lists = {
            column: [column.keys[:at] for at, key in enumerate(column.keys) if key is None]
            for column in self._columns.all
        }
        counts: dict[Keys, int] = {}
        previous: dict[Keys, list[object]] = {}
        for row in rows:
            items: dict[tuple[str | None, ...], Keys] = {}
            for path in sorted({path for column in row.entries for path in lists[column]}, key=len):
                outer = max((each for each in items if path[: len(each)] == each), key=len, default=None)
                holder = root if outer is None else (*items[outer], *map(str, path[len(outer) + 1 :]))
                own: list[object] = [entry.value for column, entry in row.entries.items() if lists[column][-1] == path]
                has_inner = any(path in lists[column][:-1] for column in row.entries)
                if not has_inner or holder not in counts or (own and own != previous[holder]):
                    counts[holder], previous[holder] = counts.get(holder, -1) + 1, own
                items[path] = (*holder, counts[holder])
            yield {
                column: (*items[lists[column][-1]], *map(str, column.keys[len(lists[column][-1]) + 1 :]))
                for column in row.entries
            }

    def _values(self, column: Column, entry: Entry) -> Iterator[tuple[Keys, Entry]]:
        """The cell's value, or the numbered items of the list that it holds."""
        if not column.is_list:
            yield (), entry
            return
        text = self._sheet.document.text
        parted = (Span(*item.span()) for span in entry.spans for item in _ITEM.finditer(text, *span))
        spans = entry.spans if entry.is_itemised else parted
        items = (Entry(" ".join(self._sheet.text(span).split()), (span,), 0, 0) for span in spans)
        for index, item in enumerate(
            entry.items or ([entry] if column.field.choices or column.holds == "number" else items)
        ):
            yield (index,), item

    def _bareness(self, row: Row) -> float:
        """Any caption may end in a bare number. Fewer lines start with one."""
        return 0.0 if not row.bare or row.multiplies else 0.4 if row.leftmost is self._columns.money else 1.0

    def _adds_up(self, rows: list[Row], stretch: Stretch) -> float:
        """Whether the rows' sum is stated elsewhere. It proves less for one row, or with no caption."""
        digits = f"{abs(amount_of(self._columns, rows)):.2f}".replace(".", "").strip("0")
        stating = self._stated.get(digits, [])[-_MOST_STATEMENTS:] if digits else []
        if stretch.is_prose:
            spans = [entry.spans[0] for row in rows for entry in row.entries.values()]
            lines = [line for line, start in stating if not any(span.start <= start < span.end for span in spans)]
        else:
            own = (entry.spans[0].start for row in rows for c, entry in row.entries.items() if c.holds == "number")
            lines = list({line for line, _ in stating} - set(map(self._sheet.document.line_at, own))) if stating else []
        if not lines:
            return 0.0
        is_captioned = any(summarises(self._sheet.tokens(line)) for line in lines)
        if len(rows) > 1:
            return 1.0 if is_captioned else 0.8 if len(digits) > 2 else 0.3
        return 0.0 if stretch.is_prose else 0.6 if is_captioned else 0.15

    @cached_property
    def _stated(self) -> dict[str, list[tuple[int, int]]]:
        """The line and offset of every number, by its digits."""
        stated: dict[str, list[tuple[int, int]]] = {}
        document = self._sheet.document
        for number in _FIGURE.finditer(document.text):
            digits = "".join(filter(str.isdigit, number[0])).strip("0")
            stated.setdefault(digits, []).append((document.line_at(number.start()), number.start()))
        return stated

    def _is_sum(self, line: int) -> bool:
        tokens = self._sheet.tokens(line) if line < len(self._sheet.lines) else []
        summary = summarises(tokens)
        is_stated = any(token.money or (token.sort == "number" and summary == "total") for token in tokens)
        return summary in ("total", "adjustment") and is_stated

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


def _logit(chance: float) -> float:
    bounded = min(max(chance, 0.002), 0.998)
    return math.log(bounded / (1 - bounded)) / 4
