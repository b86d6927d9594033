"""How likely a reading is to be the list that the schema asks for, and each of its cells to be right."""

from __future__ import annotations

import math
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import pairwise
from statistics import fmean

from fieldwright.engines.candidate import Candidate, Keys, Table
from fieldwright.engines.tables.cells import Cells, significant
from fieldwright.engines.tables.columns import Column
from fieldwright.engines.tables.reading import Entry, Reading, Record, log_odds
from fieldwright.models.network import load_network, sigmoid
from fieldwright.structure.tables.pieces import share
from fieldwright.structure.tables.roles import WEIGHTS
from fieldwright.structure.tables.wording import is_sum, listed, words_of

_SEPARATOR = re.compile(r" [-–—|] |[,:;] | \(")
_AFTER_CAPTION = re.compile(r"(?<=[^\W\d]{3})[: ]+(?:[A-Z]{3} |[$€£] ?)?\d.*")
_MARKED = re.compile(r"[$€£¥₹…]|\.\.")
_MOST_STATEMENTS = 8
_SAMPLE = 200
_BOLDNESS = 3.5
"""Where nothing else is found, records in prose are given at these odds against. Their cells say how sure they are."""
_CARRIED = (
    "list_precision",
    "list_recall",
    "list_score",
    "list_lead",
    "column_named",
    "column_bound",
    "row_role",
    "cell_disputed",
)
"""The features that the confidence of a cell is fitted on too."""


class Scorer:
    """Weighs the readings of one list in one document."""

    def __init__(self, cells: Cells) -> None:
        self._cells, self._document, self._columns = cells, cells.document, cells.columns
        self.readings: list[Reading] = []

    def add(self, readings: Iterable[Reading]) -> None:
        for reading in readings:
            reading.features |= self._features(reading)
            self.readings += [reading] * self._is_possible(reading)

    def _is_possible(self, reading: Reading) -> bool:
        """Only arithmetic can bear out a row that was in doubt, or a lone priced line under no header."""
        features, amounts = reading.features, [record.number(self._columns.total) for record in reading.records]
        if features.get("misplaced") or self._is_of_captions(reading):
            return False
        if features.get("turned"):
            return features["adds_up"] > 0.5 and (sum(map(bool, amounts)) > 1 or len(amounts) == 1)
        if features["has_count"] and not features.get("has_header") and reading.source != "prose" and len(amounts) == 1:
            return bool(
                features["priced"]
                and amounts[0] != 0
                and (features["multiplies"] or features["closed"] or features["adds_up"] > 0.5)
            )
        return not (features["has_count"] and 0 in amounts and not any(amounts) and features.get("likeness", 0) < 0.5)

    def _is_of_captions(self, reading: Reading) -> bool:
        """Whether goods were pieced together from the lines that state the document's own number, date and sums."""
        features, records, document = reading.features, reading.records, self._document
        if reading.source not in ("captioned", "blocks", "listed") or not features["has_count"]:
            return False
        texts, total = self._columns.holding("text"), self._columns.total
        if features["multiplies"] or any(
            reading.column_features.get(text, {}).get("column_named", 0) > 0.5 for text in texts
        ):
            return False
        if amounts := [entry for record in records for column, entry in record.entries.items() if column is total]:
            return all(self._is_sum(document.line_at(entry.spans[0].start)) for entry in amounts)
        names = [entry for record in records for column, entry in record.entries.items() if column in texts]
        are_captions = bool(names) and all(document.text.startswith((":", " :"), name.spans[-1].end) for name in names)
        return are_captions and 2 * sum(record.entries.keys() <= {*texts} for record in records) >= len(records)

    def compared(self) -> list[dict[str, float]]:
        """The features of each reading, with how it compares with those that cite the same text."""
        found = []
        for reading in self.readings:
            own = self._cited[reading]
            lines = {record.line for record in reading.records}
            rivals = [each for each in self.readings if not lines.isdisjoint(record.line for record in each.records)]
            others = [self._cited[each] for each in rivals if each.source != reading.source]
            features = {"agreed": max((len(own.items() & other.items()) / len(own) for other in others), default=0.0)}
            features["of_most_cells"] = len(own) / max(len(self._cited[each]) for each in rivals)
            for name in ("proved", "adds_up", "likeness", "bound", "title", "roles"):
                best = max(each.features.get(name, 0.0) for each in (self.readings if name != "roles" else rivals))
                features[f"{name}_short"] = min(best - reading.features.get(name, 0.0), 1.5)
            found.append(reading.features | features)
        return found

    def ranked(self) -> list[Reading]:
        scores = load_network(WEIGHTS / "tables.npz").score(self.compared())
        for reading, rank, chances in zip(self.readings, scores[:, 0], sigmoid(scores[:, 1:]).tolist(), strict=True):
            taken, seen = reading.history
            # The network counts for half a labelled document.
            reading.precision, reading.recall, reading.score = (
                (chance / 2 + taken) / (0.5 + max(seen, taken)) for chance in chances
            )
            reading.rank = float(rank) + 4 * (log_odds(reading.score) - log_odds(chances[-1]))
        for reading in self.readings if all(each.score <= 0.5 for each in self.readings) else ():
            if reading.source == "prose" and (reading.features["priced"] or reading.features["filled"] > 0.6):
                reading.score *= _BOLDNESS / (1 + (_BOLDNESS - 1) * reading.score)
        return sorted(self.readings, key=lambda reading: (reading.score > 0.5, reading.rank), reverse=True)

    @cached_property
    def _cited(self) -> dict[Reading, dict[tuple[Column, int], object]]:
        """Each reading's values, by their column and place."""
        return {
            reading: {
                (column, entry.spans[0].start): entry.value
                for record in reading.records[:_SAMPLE]
                for column, entry in record.entries.items()
            }
            for reading in self.readings
        }

    def _features(self, reading: Reading) -> dict[str, float]:
        """What speaks for the records, each from 0 to about 1."""
        columns, records, lines = self._columns, reading.records, self._document.lines
        sample, texts = records[:_SAMPLE], columns.holding("text")
        words = [str(entry.value) for each in sample for column, entry in each.entries.items() if column in texts] or [
            ""
        ]
        amounts = [entry for record in sample if columns.money and (entry := record.entries.get(columns.money))]
        proved = sum(record.multiplies(columns) for record in sample)
        return {
            f"source={reading.source}": 1.0,
            "filled": fmean(len(record.entries) for record in sample) / len(columns.all),
            "ever_filled": len({column for record in sample for column in record.entries}) / len(columns.all),
            "values_in_row": min(fmean(len(record.entries) for record in sample), 5) / 3,
            "priced": len(amounts) / len(sample) if columns.money else 1.0,
            "bare": share(self._is_bare(*entry.spans[0]) for entry in amounts),
            "regular": 1 / len({frozenset(record.entries) for record in sample}),
            "worded": fmean(not texts or any(text in record.entries for text in texts) for record in sample),
            "lettered": fmean(sum(map(str.isalpha, text)) / (len(text) or 1) for text in words),
            "wordy": math.log1p(fmean(text.count(" ") for text in words)),
            "captions": fmean(":" in text for text in words),
            "separators": share(map(_SEPARATOR.search, words)),
            "scattered": share(
                self._is_scattered(entry) for record in sample[:20] for entry in record.entries.values()
            ),
            "multiplies": proved / len(sample),
            "proved": math.log1p(proved),
            "adds_up": self._adds_up(records),
            "closed": any(self._is_sum(records[-1].line + step) for step in (1, 2, 3)),
            "after_sum": self._is_sum(records[0].line - 1),
            "sums_inside": fmean(self._is_sum(record.line) for record in (*records[:2], *records[-4:])),
            "rows": math.log(min(len(records), 20)) / 2,
            "single": len(records) == 1,
            "of_document": min(len(records) / len(lines), 1.0),
            "document_length": math.log(min(len(lines), 300)) / 3,
            "cells_per_line": min(fmean(len(lines[record.line].cells) for record in sample), 6) / 3,
            "fields": min(len(columns.all), 8) / 4,
            "has_money": columns.money is not None,
            "has_count": columns.count is not None and columns.money is not None,
            "has_labels": any(column.field.labels for column in columns.all),
        }

    def cell_features(self, reading: Reading) -> Iterator[tuple[Record, Column, Entry, dict[str, float]]]:
        """Of the table, the column, the row and the cell itself."""
        columns, known = self._columns, reading.features
        shared = {name: known[name] for name in known if name.startswith(("source=", "shape=", "adds_up", "single"))}
        shared |= {f"list_{name}": log_odds(getattr(reading, name)) for name in ("precision", "recall", "score")}
        others = [self._cited[each] for each in self.readings if each.source != reading.source and each.score > 0.4]
        rivals = [each for each in self.readings if each is not reading]
        shared["list_lead"] = min(reading.rank - max((each.rank for each in rivals), default=-9.0), 6) / 3
        lengths: dict[Column, list[int]] = defaultdict(list)
        for column, entry in (item for record in reading.records[:_SAMPLE] for item in record.entries.items()):
            lengths[column].append(len(str(entry.value)))
        usual = {column: sorted(sizes)[len(sizes) // 2] for column, sizes in lengths.items()}
        for record in reading.records:
            multiplies = record.multiplies(columns)
            row = shared | record.features | {"row_multiplies": multiplies}
            row["row_filled"] = len(record.entries) / len(columns.all) - known["filled"]
            row["row_at_end"] = record in (reading.records[0], reading.records[-1])
            row["row_like_sum"] = self._is_sum(record.line)
            for column, entry in record.entries.items():
                is_number, text = column.holds == "number", str(entry.value)
                said = [other.get((column, entry.spans[0].start)) for other in others]
                own = {
                    "column_numeric": is_number,
                    "column_worded": column.holds == "text",
                    "column_summed": known["adds_up"] * (column is columns.total),
                    "cell_multiplies": multiplies and is_number,
                    "cell_agreed": entry.value in said,
                    "cell_disputed": any(value not in (None, entry.value) for value in said),
                    "cell_wrapped": len(entry.spans) > 1,
                    "cell_doubted": entry.doubt is not None,
                    "cell_words": math.log1p(text.count(" ")) / 2,
                    "cell_odd": min(abs(math.log(len(text) / usual.get(column, len(text)))), 2) / 2,
                    "cell_mixed": column.holds == "text" and any(map(str.isdigit, text)),
                }
                yield record, column, entry, {**row, **reading.column_features.get(column, {}), **own}

    def scored_cells(self, reading: Reading) -> list[tuple[Record, Column, Entry, dict[str, float], float]]:
        found = list(self.cell_features(reading))
        chances = sigmoid(load_network(WEIGHTS / "cells.npz").score([features for *_, features in found]))
        return [(*cell, chance) for cell, chance in zip(found, chances[:, 0].tolist(), strict=True)]

    def table(self, reading: Reading) -> Table:
        """The records as candidates."""
        shared = {f"table_{name}": float(value) for name, value in reading.features.items()}
        places = dict(zip(reading.records, self._places(reading.records), strict=True))
        cells: dict[Keys, Candidate] = {}
        for record, column, entry, features, chance in self.scored_cells(reading):
            own = {name: float(features.get(name, 0.0)) for name in _CARRIED}
            items = [((at,), item) for at, item in enumerate(entry.items or [entry])]
            for index, item in items if column.is_list else [((), entry)]:
                candidate = Candidate(item.value, item.spans, "layout", dict(own), shared, item.doubt, chance)
                cells.setdefault((*places[record][column], *index), candidate)
        return Table(cells, reading.score)

    def _places(self, records: list[Record]) -> Iterator[dict[Column, Keys]]:
        """The keys of each record's values. Those with the same outer values share an item of an outer list."""
        root = tuple(str(key) for key in self._columns.field.keys)
        lists = {
            column: [column.keys[:at] for at, key in enumerate(column.keys) if key is None]
            for column in self._columns.all
        }
        counts: dict[Keys, int] = {}
        previous: dict[Keys, list[object]] = {}
        for entries in (record.entries for record in records):
            items: dict[tuple[str | None, ...], Keys] = {}
            for path in sorted({path for column in entries for path in lists[column]}, key=len):
                outer = max((each for each in items if path[: len(each)] == each), key=len, default=None)
                holder = root if outer is None else (*items[outer], *map(str, path[len(outer) + 1 :]))
                own: list[object] = [entry.value for column, entry in entries.items() if lists[column][-1] == path]
                has_inner = any(path in lists[column][:-1] for column in entries)
                if not has_inner or holder not in counts or (own and own != previous[holder]):
                    counts[holder], previous[holder] = counts.get(holder, -1) + 1, own
                items[path] = (*holder, counts[holder])
            yield {
                column: (*items[lists[column][-1]], *map(str, column.keys[len(lists[column][-1]) + 1 :]))
                for column in entries
            }

    def _adds_up(self, records: list[Record]) -> float:
        """Whether the records' sum is stated elsewhere. It proves less for one record, or with no caption."""
        columns = self._columns
        total = sum(
            record.number(columns.total) or (record.number(columns.count) or 0) * (record.number(columns.price) or 0)
            for record in records
        )
        digits = significant(total)
        stating = self._cells.stated.get(digits, [])[-_MOST_STATEMENTS:] if digits else []
        spans = [entry.spans[0] for record in records for entry in record.entries.values()] if stating else []
        free = [at for at in stating if not any(span.start <= at < span.end for span in spans)]
        is_captioned = any(self._is_sum(self._document.line_at(at)) for at in free)
        if not free or len(records) == 1:
            return 0.6 if is_captioned else 0.15 * bool(free)
        return 1.0 if is_captioned else 0.8 if len(digits) > 2 else 0.3

    def _is_bare(self, start: int, end: int) -> bool:
        """Whether an amount has no cents, currency or leader, and so may be any number."""
        return self._document.text[start:end].isdigit() and not _MARKED.search(
            self._document.text, max(start - 4, 0), start
        )

    def _is_scattered(self, entry: Entry) -> bool:
        """Whether a value is made of texts that stand apart on one line."""
        gaps = (self._document.text[one.end : other.start] for one, other in pairwise(entry.spans))
        return any(gap.strip() and "\n" not in gap for gap in gaps)

    def _is_sum(self, index: int) -> bool:
        """Whether a line has a number, and is captioned as a total, a tax or a payment is."""
        lines = self._document.lines[max(index, 0) : index + 1]
        texts = [self._document.text[cell.start : cell.end] for line in lines for cell in line.cells]
        known = listed("totals") | listed("adjustments") | listed("fillers")
        captions = (text for cell in texts if len(cell) < 60 and words_of(text := _AFTER_CAPTION.sub("", cell)))
        is_captioned = any(is_sum(text) or share(word in known for word in words_of(text)) > 0.6 for text in captions)
        return is_captioned and any(map(str.isdigit, "".join(texts)))
