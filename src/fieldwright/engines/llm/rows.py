"""A list's rows, and one list from the rows that several passages gave."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence

from fieldwright.documents import Span
from fieldwright.engines.candidate import Candidate, Keys, Row, nest, overlap, position, spans_of
from fieldwright.engines.llm.spelling import comparable

_WRITTEN_AMOUNT = re.compile(r"\W*[\d.,' ]+[.,]\d\d\W*")


class Merger:
    """Gathers the rows of one list, indexed by the text that they cite and by what they are called.

    Passages overlap, and one may end inside a row or say more of a thing that another has named.
    """

    def __init__(self) -> None:
        self._rows: dict[int, Row] = {}
        self._positions: dict[int, int] = {}
        self._order: list[int] = []
        self._citing: dict[Span, set[int]] = defaultdict(set)
        self._named: dict[object, set[int]] = defaultdict(set)

    @property
    def rows(self) -> list[Row]:
        return [*map(self._rows.__getitem__, self._order)]

    def add(self, rows: Sequence[Row]) -> list[Row]:
        """Take in one passage's rows, and return those that are new or have gained a cell."""
        known, news = len(self._order), []
        changed: dict[int, Row] = {}
        for row in rows:
            partners = (at for at in self._partners(row) if at not in changed)
            if (at := next(partners, None) if known else None) is None:
                self._order.append(at := len(self._order))
            changed[at] = _united(self._rows[at], row) if at < known else row
            if at >= known or len(changed[at]) > len(self._rows[at]):
                news.append(changed[at])
        for at, row in changed.items():
            for entry in self._entries(self._rows[at]) if at < known else ():
                entry.discard(at)
            for entry in self._entries(row):
                entry.add(at)
            self._rows[at], self._positions[at] = row, position(row)
        if known and rows:
            self._order.sort(key=self._positions.__getitem__)
        return news

    def _entries(self, row: Row) -> list[set[int]]:
        name, spans = _name(row), tuple(spans_of(row))
        named = self._named[name, "any"], self._named[name, spans if _has_figures(row) else "no figures"]
        return [*named, *(self._citing[span] for span in spans)]

    def _partners(self, row: Row) -> Iterator[int]:
        """A table may repeat a row of figures, so its place tells it apart. A name is the same wherever it stands."""
        has_figures = _has_figures(row)
        for cell in row.values():
            # Text that several rows cite, such as a heading, belongs to none of them.
            citing = {at for span in cell.spans for at in self._citing.get(span, ())}
            for at in citing if len(citing) == 1 else ():
                is_telling = _is_figure(cell) or not (has_figures and _has_figures(self._rows[at]))
                if is_telling and not _differ(self._rows[at], row, judgements=False):
                    yield at
        name, sorts = _name(row), (tuple(spans_of(row)), "no figures") if has_figures else ("any",)
        namesakes = (at for sort in sorts for at in self._named.get((name, sort), ()))
        for at in sorted(namesakes, key=lambda at: (self._positions[at], at)):
            if not _differ(self._rows[at], row, judgements=True):
                yield at


def _own_cells(row: Row) -> Row:
    return {keys: cell for keys, cell in row.items() if not any(isinstance(key, int) for key in keys)}


def _lists(row: Row) -> dict[Keys, list[Row]]:
    """The lists inside a row, by their keys."""
    lists: dict[Keys, dict[object, Row]] = defaultdict(lambda: defaultdict(dict))
    for keys, cell in row.items():
        if (depth := next((at for at, key in enumerate(keys) if isinstance(key, int)), None)) is not None:
            lists[keys[:depth]][keys[depth]][keys[depth + 1 :]] = cell
    return {keys: list(rows.values()) for keys, rows in lists.items()}


def _name(row: Row) -> object:
    """The row's first copied value, or else all its judgements."""
    values = [(keys, comparable(cell.value), "judgement" in cell.features) for keys, cell in _own_cells(row).items()]
    return next((value for value in values if not value[2]), tuple(values))


def _is_figure(cell: Candidate) -> bool:
    is_amount = isinstance(cell.value, str) and _WRITTEN_AMOUNT.fullmatch(cell.value)
    return bool(cell.spans) and (type(cell.value) in (int, float) or bool(is_amount))


def _has_figures(row: Row) -> bool:
    return any(map(_is_figure, _own_cells(row).values()))


def _differ(one: Row, other: Row, *, judgements: bool) -> bool:
    """A judgement may come out differently each time, and text that a passage cuts short is still the same text."""
    pairs = ((cell, other[keys]) for keys, cell in _own_cells(one).items() if keys in other)
    return any(
        comparable(ours.value) != comparable(theirs.value) and not overlap(ours.spans, theirs.spans)
        for ours, theirs in pairs
        if judgements or "judgement" not in ours.features
    )


def _united(known: Row, other: Row) -> Row:
    row = _own_cells(known)
    for keys, cell in _own_cells(other).items():
        if keys not in row or (overlap(cell.spans, row[keys].spans) and _length(cell) > _length(row[keys])):
            row[keys] = cell
    ours, theirs = _lists(known), _lists(other)
    for keys in ours | theirs:
        merger = Merger()
        merger.add(ours.get(keys, []))
        merger.add(theirs.get(keys, []))
        row |= nest(keys, merger.rows)
    return row


def _length(cell: Candidate) -> int:
    return sum(span.end - span.start for span in cell.spans)
