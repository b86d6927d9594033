"""A list's rows, and one list from the rows that several passages gave."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence

from fieldwright.documents import Span
from fieldwright.engines.candidate import Candidate, Keys, Row, nest, overlap, position, spans_of
from fieldwright.engines.llm.spelling import comparable

_WRITTEN_AMOUNT = re.compile(r"\W*[\d.,' ]+[.,]\d\d\W*")


def merge(known: Sequence[Row], others: Sequence[Row]) -> tuple[list[Row], list[Row]]:
    """All rows, and those among them that are new or have gained a cell.

    Passages overlap, and one may end inside a row or say more of a thing that another has named.
    """
    if not (known and others):
        return [*known, *others], list(others)
    index, rows, news = _Index(known), list(known), []
    for row in others:
        if (at := index.claim(row)) is None:
            rows.append(row)
            news.append(row)
            continue
        rows[at] = _united(known[at], row)
        if len(rows[at]) > len(known[at]):
            news.append(rows[at])
    return sorted(rows, key=position), news


class _Index:
    """Rows by the text that they cite and by what they are called."""

    def __init__(self, rows: Sequence[Row]) -> None:
        self._rows = rows
        self._claimed: set[int] = set()
        self._citing: dict[Span, set[int]] = defaultdict(set)
        self._named: dict[object, list[int]] = defaultdict(list)
        for at, row in enumerate(rows):
            self._named[_name(row)].append(at)
            for span in spans_of(row):
                self._citing[span].add(at)

    def claim(self, row: Row) -> int | None:
        """The row that this one tells of again. Each is given out once."""
        partners = (at for at in self._partners(row) if at not in self._claimed)
        if (at := next(partners, None)) is not None:
            self._claimed.add(at)
        return at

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
        for at in self._named.get(_name(row), ()):
            known = self._rows[at]
            may_be_one = not (has_figures and _has_figures(known)) or spans_of(known) == spans_of(row)
            if may_be_one and not _differ(known, row, judgements=True):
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
        row |= nest(keys, merge(ours.get(keys, []), theirs.get(keys, []))[0])
    return row


def _length(cell: Candidate) -> int:
    return sum(span.end - span.start for span in cell.spans)
