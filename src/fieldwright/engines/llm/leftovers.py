"""Lines that look like a list's rows, and that a model took no row from."""

import re
from collections.abc import Sequence
from itertools import groupby
from typing import NamedTuple

from fieldwright.documents import Document, Span
from fieldwright.engines.llm.answers import Row, position, spans_of

_MIN_ROWS = 3
_MIN_LINES, _MIN_FIGURES = 6, 20
_DECIMAL = re.compile(r"\d[.,]\d")


class Leftover(NamedTuple):
    """Such lines, with no row between them."""

    span: Span
    lines: int
    figures: int

    @property
    def is_table(self) -> bool:
        """Whether there are too many to be the totals and captions that happen to look like rows."""
        return self.lines >= _MIN_LINES and self.figures >= _MIN_FIGURES


def leftovers(document: Document, passage: Span, rows: Sequence[Row]) -> list[Leftover]:
    """The stretches of the passage whose lines have figures in the same pattern as the rows."""
    row_lines = {document.line_at(position(row)) for row in rows if spans_of(row)}
    if len(row_lines) < _MIN_ROWS:
        return []
    taken = {document.line_at(span.start) for row in rows for span in spans_of(row)}
    shapes = {shape for index in row_lines if _figures(shape := _shape(document, index))}
    indices = range(document.line_at(passage.start), document.line_at(passage.end - 1) + 1)
    found = []
    for is_taken, stretch in groupby(indices, taken.__contains__):
        if alike := [] if is_taken else [index for index in stretch if _shape(document, index) in shapes]:
            span = Span(document.lines[alike[0]].start, document.lines[alike[-1]].end)
            found.append(Leftover(span, len(alike), sum(_figures(_shape(document, index)) for index in alike)))
    return found


def _shape(document: Document, index: int) -> str:
    """The line as `.` for each decimal number, `9` for each other word with a digit and `a` for each run of words."""
    line = document.lines[index]
    words = document.text[line.start : line.end].split()
    marks = ("." if _DECIMAL.search(word) else "9" if any(map(str.isdigit, word)) else "a" for word in words)
    return "".join("a" if mark == "a" else "".join(run) for mark, run in groupby(marks))


def _figures(shape: str) -> int:
    return len(shape) - shape.count("a")
