"""One immutable document: its text, and where each word, cell and line stands."""

from __future__ import annotations

import unicodedata
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from operator import attrgetter
from typing import Literal, NamedTuple, TypeVar

from fieldwright.errors import Problem

Box = tuple[float, float, float, float]
"""Left, top, right and bottom, as fractions of the page as displayed."""


def enclosing(boxes: Iterable[Box]) -> Box:
    """The smallest box around all of these."""
    lefts, tops, rights, bottoms = zip(*boxes, strict=True)
    return min(lefts), min(tops), max(rights), max(bottoms)


class Span(NamedTuple):
    """A half-open range of `Document.text`."""

    start: int
    end: int


class Style(NamedTuple):
    """How a word is printed."""

    size: float = 0.0
    """In points, and 0 where the file does not say."""
    bold: bool = False
    raised: bool = False


PLAIN = Style()


class Word(NamedTuple):
    """A run of text without spaces.

    The four edges are in points on the upright, unskewed page, with y growing downwards. Text that has no
    page is set on a grid of 6 points a column and 12 a line, so that layout code treats every source alike.
    """

    start: int
    end: int
    left: float
    top: float
    right: float
    bottom: float
    box: Box | None = None
    quality: float = 1.0
    """OCR's score, and 1.0 for text that needed none."""
    style: Style = PLAIN


class Cell(NamedTuple):
    """Neighbouring words of a line, set off from the rest by a wide gap, a tab or a bar."""

    start: int
    end: int
    left: float
    top: float
    right: float
    bottom: float
    words: tuple[Word, ...]

    @classmethod
    def of(cls, words: Sequence[Word]) -> Cell:
        first, last = words[0], words[-1]
        top, bottom = min([word.top for word in words]), max([word.bottom for word in words])
        return cls(first.start, last.end, first.left, top, last.right, bottom, tuple(words))


class Line(NamedTuple):
    """Cells that stand side by side. A line is never empty."""

    start: int
    end: int
    page: int
    top: float
    bottom: float
    cells: tuple[Cell, ...]


ShapeKind = Literal["rule", "fill", "frame", "mark", "ring", "cell", "header"]


class Shape(NamedTuple):
    """Something on a page that is not text. The edges are as for `Word`.

    A `rule` is a straight line across or down the page, and a `fill` a shaded area. A `frame` is a small outline that
    could be ticked, and a `mark` a tick, cross or dot. A `ring` is an oval that may circle a word. A `cell` or `header`
    is a cell of a table in the file's markup.
    """

    kind: ShapeKind
    page: int
    left: float
    top: float
    right: float
    bottom: float


class Erasure(NamedTuple):
    """Words that the file holds and its reader would not take: they are no part of the text, and never a value."""

    cause: Literal["hidden", "struck"]
    page: int
    text: str


class Origin(NamedTuple):
    """The file itself, or one that is attached to it or packed in it."""

    name: str | None
    pages: tuple[int, ...]
    is_message: bool = False
    xml: str | None = None
    unread: tuple[Problem, ...] = ()


@dataclass(frozen=True, slots=True)
class Evidence:
    """The place of a value in its source."""

    text: str
    start: int
    end: int
    page: int | None = None
    box: Box | None = None


@dataclass(frozen=True)
class Document:
    """Normalised text with its geometry, in reading order.

    Engines work on `text`. Results cite `source_text`, which is the input itself for text and `text` for a file.
    """

    text: str
    lines: tuple[Line, ...]
    source_text: str
    source_offsets: Sequence[int] | None = None
    """For each offset into `text` and for its end, the offset into `source_text`; None where they are equal."""
    warnings: tuple[Problem, ...] = ()
    xml: str | None = None
    """The e-invoice that the file is or carries."""
    unread: tuple[Problem, ...] = ()
    """Why parts of the file are missing from the text."""
    shapes: tuple[Shape, ...] = ()
    erasures: tuple[Erasure, ...] = ()
    origins: tuple[Origin, ...] = field(default=(), compare=False)
    """Which file each page came from. Empty for plain text."""
    scanned: tuple[int, ...] = field(default=(), compare=False)
    """The pages that OCR read."""
    page_numbers: tuple[int, ...] = ()
    """For a selection from a file, the file's own number of each page."""
    render: Callable[[int], bytes] | None = field(default=None, compare=False, repr=False)
    """Gives a PNG of the file's page with that number."""

    @property
    def page_count(self) -> int:
        return max([self.lines[-1].page, *(page for origin in self.origins for page in origin.pages)])

    def page_number(self, page: int) -> int:
        """The number that one of these pages has in the file."""
        return self.page_numbers[page - 1] if self.page_numbers else page

    @cached_property
    def _line_starts(self) -> list[int]:
        return [line.start for line in self.lines]

    def line_at(self, offset: int) -> int:
        """The index of the line that holds this offset, or of the last one before it."""
        return max(bisect_right(self._line_starts, offset) - 1, 0)

    def words(self, span: Span) -> list[Word]:
        """The words that the span touches."""
        lines = self.lines[self.line_at(span.start) : self.line_at(span.end - 1) + 1]
        return [word for line in lines for cell in _touching(line.cells, span) for word in _touching(cell.words, span)]

    def cite(self, span: Span) -> Evidence:
        """The span as users see it. Its box covers the part that lies on its first page."""
        start, end = self._in_source(span)
        lines = self.lines[self.line_at(span.start) : self.line_at(max(span.start, span.end - 1)) + 1]
        page = lines[0].page
        page_end = max(line.end for line in lines if line.page == page)
        boxes = [word.box for word in self.words(Span(span.start, min(span.end, page_end))) if word.box]
        if span.start == span.end and lines[0].cells[0].words[0].box:
            boxes = [(0.0, 0.0, 1.0, 1.0)]  # An empty span stands for something on the page that was not read.
        text = self.source_text[start:end]
        return Evidence(text, start, end, *((self.page_number(page), enclosing(boxes)) if boxes else ()))

    def _in_source(self, span: Span) -> Span:
        if self.source_offsets is None:
            return span
        start, following = self.source_offsets[span.start], self.source_offsets[span.end]
        if span.start == span.end:
            return Span(start, start)
        # What was dropped between two characters belongs to neither, unless it is an accent.
        end = self.source_offsets[span.end - 1] + 1
        while end < following and unicodedata.combining(self.source_text[end]):
            end += 1
        return Span(start, end)


_Part = TypeVar("_Part", Cell, Word)


def _touching(parts: tuple[_Part, ...], span: Span) -> tuple[_Part, ...]:
    first = bisect_right(parts, span.start, key=attrgetter("end"))
    return parts[first : bisect_left(parts, span.end, key=attrgetter("start"))]
