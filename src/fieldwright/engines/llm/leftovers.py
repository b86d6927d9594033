"""Lines that look like a list's rows, and that a model took no row from."""

import re
from bisect import bisect_right
from collections.abc import Sequence
from itertools import groupby
from typing import NamedTuple

from fieldwright.documents import Document, Span
from fieldwright.engines.candidate import Row, position, spans_of

_MIN_ROWS = 3
_LONGEST_ROW = 2_000
_MIN_LINES, _MIN_FIGURES = 6, 20
_DECIMAL = re.compile(r"\d[.,]\d")


class Leftover(NamedTuple):
    """Such lines, with no row between them."""

    span: Span
    lines: int
    figures: int
    own_heading: int | None
    """The offset of the title or heading that they stand under, if no row does. They may then be another table."""

    @property
    def is_table(self) -> bool:
        """Whether there are too many to be the totals and captions that happen to look like rows."""
        return self.lines >= _MIN_LINES and self.figures >= _MIN_FIGURES


def table_starts(document: Document) -> list[int]:
    """The lines at which a new title or row of column headings stands. Those that each page repeats count once."""
    texts = [" ".join(document.text[line.start : line.end].split()) for line in document.lines]
    is_words = [not any(map(str.isdigit, text)) for text in texts]
    starts, seen = [], set[str]()
    for index, line in enumerate(document.lines):
        if len(line.cells) > 1 and is_words[index] and not all(is_words[index + 1 : index + 3]):
            first = index - 1 if index and is_words[index - 1] else index
            if not seen.issuperset(texts[first : index + 1]):
                starts.append(first)
            seen.update(texts[first : index + 1])
    return starts


def leftovers(document: Document, passage: Span, rows: Sequence[Row], tables: Sequence[int]) -> list[Leftover]:
    """The stretches of the passage whose lines have figures in the same pattern as the rows."""
    row_lines = {document.line_at(position(row)) for row in rows if spans_of(row)}
    if len(row_lines) < _MIN_ROWS:
        return []
    taken = {document.line_at(span.start) for row in rows for span in spans_of(row)}
    shapes = set(filter(_figures, (shape(document, index) for index in row_lines)))
    indices = range(document.line_at(passage.start), document.line_at(passage.end - 1) + 1)
    with_rows = {bisect_right(tables, index) for index in row_lines}
    found = []
    for (is_taken, table), stretch in groupby(indices, lambda index: (index in taken, bisect_right(tables, index))):
        if alike := [] if is_taken else [index for index in stretch if shape(document, index) in shapes]:
            span = Span(document.lines[alike[0]].start, document.lines[alike[-1]].end)
            figures = sum(_figures(shape(document, index)) for index in alike)
            heading = document.lines[tables[table - 1]].start if table and table not in with_rows else None
            found.append(Leftover(span, len(alike), figures, heading))
    return found


def shape(document: Document, index: int) -> str:
    """The line as `.` for each decimal number, `9` for each other word with a digit and `a` for each run of words."""
    line = document.lines[index]
    words = document.text[line.start : min(line.end, line.start + _LONGEST_ROW)].split()
    marks = ("." if _DECIMAL.search(word) else "9" if any(map(str.isdigit, word)) else "a" for word in words)
    return "".join("a" if mark == "a" else "".join(run) for mark, run in groupby(marks))


def _figures(marks: str) -> int:
    return len(marks) - marks.count("a")
