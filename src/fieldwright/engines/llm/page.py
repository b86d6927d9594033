"""A document as a model is shown it: tables as tables, ticks as ticks, and the pictures of doubtful pages."""

from __future__ import annotations

import io
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Sequence
from contextlib import suppress
from functools import cache
from itertools import groupby, pairwise
from typing import NamedTuple

from fieldwright.documents import Document, Span
from fieldwright.documents.document import Word
from fieldwright.errors import FieldwrightError
from fieldwright.structure.phrases import rules_of, runs_of
from fieldwright.structure.tables import Grid, Piece, Row, grids_of

IMAGE_TOKENS = 1_600
_IMAGE_SIDE = 1_568
"""Providers shrink a larger picture themselves."""
_LEGIBLE = 0.95
_BOXES = ("☒", "☐")
_POINTS_OF_A_SPACE, _WIDEST = 5, 200
_LONGEST_HEADING, _LEAST_SHARE = 8, 0.75


class _Mark(NamedTuple):
    """A word or a tick box of a line."""

    left: float
    right: float
    text: str
    start: int | None = None


class Pages:
    def __init__(self, document: Document) -> None:
        self._document = document
        self.image, self.in_doubt = cache(self._image), cache(self._in_doubt)
        self._lines: dict[int, list[_Mark]] = {}
        self._rows: dict[int, tuple[int, str]] = {}
        """By the first line of a table's row, its last line and its text."""
        # Plain text has its own layout, which a model reads as well as we do.
        if document.shapes or document.words(Span(0, document.lines[0].end))[0].box:
            self._openings = {cell.start for line in document.lines for cell in line.cells}
            self._margin = min(line.cells[0].left for line in document.lines)
            self._place_ticks()
            for grid in (grid for grid in grids_of(document) if grid.headings_at is None and not grid.is_side):
                for at, (_, rows) in enumerate(groupby(grid.rows, key=lambda row: (row.page, id(row.context)))):
                    self._add(grid, list(rows), has_header=not at)

    def text(self, span: Span) -> str:
        """The span's text. Only a row that lies wholly in it is set as one."""
        document, parts, at = self._document, [], span.start
        for index in range(document.line_at(span.start), document.line_at(span.end - 1) + 1):
            last, text = self._rows.get(index) or (index, self._laid_out(self._lines.get(index, ())))
            start, end = document.lines[index].start, document.lines[last].end
            if text and at <= start and end <= span.end:
                parts += [document.text[at:start].rstrip(" "), text]
                at = end
        return "".join([*parts, document.text[at : span.end]])

    def _in_doubt(self, *, ticks_matter: bool) -> dict[int, float]:
        """The pages whose picture may tell more than their text, each with how much it may."""
        document, doubts = self._document, defaultdict[int, float](float)
        scanned = set(document.scanned)
        for line in (line for line in document.lines if line.page in scanned):
            doubts[line.page] += sum(word.quality < _LEGIBLE for cell in line.cells for word in cell.words)
        for shape in document.shapes if ticks_matter else ():
            doubts[shape.page] += shape.kind == "mark" or (shape.kind == "frame" and shape.page in scanned)
        return {page: doubt for page, doubt in doubts.items() if doubt}

    def _image(self, page: int) -> bytes | None:
        """A JPEG, if the page is one that can be drawn."""
        from PIL import Image

        with suppress(FieldwrightError):
            if render := self._document.render:
                picture = Image.open(io.BytesIO(render(self._document.page_number(page)))).convert("RGB")
                picture.thumbnail((_IMAGE_SIDE, _IMAGE_SIDE))
                picture.save(jpeg := io.BytesIO(), "JPEG", quality=85)
                return jpeg.getvalue()
        return None

    def _place_ticks(self) -> None:
        document = self._document
        for index, runs in enumerate(runs_of(document, *rules_of(document))):
            marks = {word.start: self._mark(word) for cell in document.lines[index].cells for word in cell.words}
            drawn = []
            for run in (run for run in runs if run.ticked is not None and run.framed):
                token, sign = run.tokens[0], "☒" if run.ticked else "☐"
                if token.start == token.end:
                    drawn.append(_Mark(token.left, token.right, sign))
                elif (word := marks.get(token.start)) and len(word.text) >= token.end - token.start:
                    marks[token.start] = word._replace(text=sign + word.text[token.end - token.start :])
            self._lines[index] = line = list(marks.values())
            for box in drawn:
                line.insert(bisect_left(line, box.left, key=lambda mark: (mark.left + mark.right) / 2), box)

    def _mark(self, word: Word) -> _Mark:
        return _Mark(word.left, word.right, self._document.text[word.start : word.end], word.start)

    def _laid_out(self, marks: Sequence[_Mark]) -> str:
        """A line with each cell as far to the right as it is on the page, so that a value stays under its caption."""
        text, before = "", None
        for mark in marks:
            is_label = before and before.text in _BOXES and mark.left - before.right < 4 * _POINTS_OF_A_SPACE
            is_apart = not before or mark.text in _BOXES or (mark.start in self._openings and not is_label)
            column = min(int((mark.left - self._margin) / _POINTS_OF_A_SPACE), _WIDEST)
            text = (text.ljust(max(column, len(text) + 2 * bool(text))) if is_apart else f"{text} ") + mark.text
            before = mark
        return text

    def _add(self, grid: Grid, rows: Sequence[Row], *, has_header: bool) -> None:
        """Rows under one printing of a header. Boxed forms look like tables too, and are better left as they stand."""
        cells = [[[piece] if piece else [] for piece in row.cells] for row in rows]
        starts = [self._first_line(piece for piece in row.cells if piece and not piece.merged) for row in rows]
        headings = [piece for path in grid.paths for piece in path]
        if has_header:
            cells, starts = [grid.paths, *cells], [self._first_line(headings), *starts]
        words = {word.start for row in cells for cell in row for piece in cell for word in piece.words}
        if not (words and min(starts) >= 0 and starts == sorted(set(starts)) and _is_table(grid, rows)):
            return
        lines = range(starts[0], self._document.line_at(max(words)) + 1)
        marks = {mark.start: mark for index in lines for mark in self._lines[index]}
        if not self._rows.keys().isdisjoint(lines) or len(words) < _LEAST_SHARE * len(marks):
            return
        shown: set[Piece] = set()
        for row, first, end in zip(cells, starts, [*starts[1:], lines.stop], strict=True):
            is_header = row is grid.paths
            texts = []
            for cell in row:
                fresh = [each for each in cell if is_header or each not in shown or _is_repeated(each)]
                texts.append([marks.get(word.start) or self._mark(word) for each in fresh for word in each.words])
                shown.update(cell)
            notes: list[str] = []
            for index in range(first, end):
                others = [mark for mark in self._lines[index] if mark.start not in words]
                for box in (mark for mark in others if mark.start is None):
                    gaps = [max(left - box.right, box.left - right) for left, right in grid.columns]
                    own = texts[gaps.index(min(gaps))]
                    own.insert(next((at for at, each in enumerate(own) if each.left > box.left), len(own)), box)
                notes += filter(
                    None, [" ".join(mark.text for mark in others if mark.start and mark.text.strip("._-=|…"))]
                )
            text = f"| {' | '.join(' '.join(mark.text for mark in cell) for cell in texts)} |"
            self._rows |= dict.fromkeys(range(first, end), (end - 1, ""))
            self._rows[first] = (end - 1, "\n".join([text, *[f"{'|-' * len(row)}|"] * is_header, *notes]))

    def _first_line(self, pieces: Iterable[Piece]) -> int:
        return min((self._document.line_at(piece.words[0].start) for piece in pieces if piece.words), default=-1)


def _is_table(grid: Grid, rows: Sequence[Row]) -> bool:
    """Whether it has short headings, and rows of data that are mostly filled, from left to right."""
    data = [[piece for piece in dict.fromkeys(row.cells) if piece] for row in rows if row.role == "data"]
    headed = [path for path in grid.paths if path and len(path[-1].words) <= _LONGEST_HEADING]
    is_ordered = all(
        one.left <= other.left for row in data for one, other in pairwise(row) if one.words and other.words
    )
    is_filled = sum(map(len, data)) > len(data) * len(grid.columns) / 2
    return is_ordered and is_filled and len(headed) >= _LEAST_SHARE * len(grid.columns)


def _is_repeated(piece: Piece) -> bool:
    """A short cell that spans several rows is given in each."""
    return piece.merged and len(piece.words) <= _LONGEST_HEADING and piece.first == piece.last
