"""Paragraphs and tables that have no page of their own, set on a grid of characters."""

from __future__ import annotations

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate, groupby, islice, pairwise, repeat
from typing import Literal, NamedTuple

from fieldwright.documents.content import Content
from fieldwright.documents.document import PLAIN, Erasure, Shape, Style
from fieldwright.documents.normalise import normalise, notes_in, without_marks
from fieldwright.documents.page import Phrase, Token
from fieldwright.documents.raised import raised_text

COLUMN_WIDTH = 6.0
LINE_HEIGHT = 12.0
GUTTER = 3
TICKED, UNTICKED = "☑", "☐"
_CELL = re.compile(r"\S+(?: \S+)*")
_WORD = re.compile(r"\S+")
_BESIDE_TICK = re.compile(r"(?<=\S)(?=[☐☑☒])|(?<=[☐☑☒])(?=\S)")
_MOST_EMPTY_CELLS = 500_000

Cause = Literal["hidden", "struck"]


class Run(NamedTuple):
    """Text that is printed in one way."""

    text: str
    style: Style = PLAIN
    erased: Cause | None = None


class TableCell(NamedTuple):
    column: int
    blocks: list[Block]
    columns: int = 1
    rows: int = 1
    kind: Literal["cell", "header"] | None = "cell"
    """None for things that only stand side by side."""


Block = str | tuple[Run, ...] | list[TableCell]
"""A paragraph, plain or in runs, or a row of a table. Rows that follow each other share their columns."""


class _Text(NamedTuple):
    start: int
    text: str
    styles: tuple[Style, ...]
    """One for each word."""


class _Area(NamedTuple):
    """Lines of texts, and the table cells around them, measured in characters and lines."""

    lines: list[list[_Text]]
    shapes: list[Shape]

    @property
    def width(self) -> int:
        """With the gutter that follows."""
        texts = (line[-1].start + len(line[-1].text) + GUTTER for line in self.lines if line)
        return max([1, *texts, *(int(shape.right) for shape in self.shapes)])


_Row = list[tuple[TableCell, _Area]]


def table_row(texts: Iterable[str]) -> list[TableCell]:
    return [TableCell(column, [text]) for column, text in enumerate(texts) if text]


def text_of(blocks: Iterable[Block]) -> str:
    """All the text, erased or not, without its layout."""
    return " ".join(
        block
        if isinstance(block, str)
        else "".join(run.text for run in block)
        if isinstance(block, tuple)
        else " ".join(text_of(cell.blocks) for cell in block)
        for block in blocks
    )


def typeset(blocks: Iterable[Block]) -> Content:
    """One page on which the cells of each table column stand under each other."""
    erasures: list[Erasure] = []
    blocks = list(blocks)
    area = _area(blocks, erasures, set(_notes(blocks)))
    page = [[_phrase(text, number) for text in line] for number, line in enumerate(area.lines) if line]
    shapes = [
        Shape(kind, 1, left * COLUMN_WIDTH, top * LINE_HEIGHT, right * COLUMN_WIDTH, bottom * LINE_HEIGHT)
        for kind, _, left, top, right, bottom in dict.fromkeys(area.shapes)
    ]
    return Content([page], shapes=shapes, erasures=erasures)


def _notes(blocks: list[Block]) -> Iterator[str]:
    for block in blocks:
        if isinstance(block, list):
            yield from (note for cell in block for note in _notes(cell.blocks))
        elif block and isinstance(block, tuple):
            first = block[0]
            yield from (
                [first.text.strip()] if first.style.raised else () if first.text.isascii() else notes_in(first.text)
            )


def _area(blocks: Iterable[Block], erasures: list[Erasure], notes: set[str]) -> _Area:
    area = _Area([], [])
    for is_row, group in groupby(_lines_and_rows(blocks, erasures, notes), key=lambda part: isinstance(part, list)):
        if is_row:
            _add_table([row for row in group if isinstance(row, list)], area)
        else:
            area.lines.extend(line for part in group if isinstance(part, _Area) for line in part.lines)
    return area


def _lines_and_rows(blocks: Iterable[Block], erasures: list[Erasure], notes: set[str]) -> Iterator[_Area | _Row]:
    for block in blocks:
        if isinstance(block, list):
            yield [(cell, _trimmed(_area(cell.blocks, erasures, notes))) for cell in block]
            continue
        text, styles = _shown([Run(block)] if isinstance(block, str) else block, erasures, notes)
        if not text.strip() and not isinstance(block, str) and any(run.erased == "hidden" for run in block):
            # A blank line in its place would part the rows of a table.
            continue
        for line in text.split("\n"):
            if "\t" not in line:
                yield _line(line, styles)
                continue
            # What follows the last tab runs on as far as it needs.
            *parts, last = map(str.strip, re.split(r"\t+", line))
            row = [(TableCell(column, [], kind=None), _line(part, styles)) for column, part in enumerate(parts)]
            yield [*row, (TableCell(len(parts), [], 1 << 30, kind=None), _line(last, styles))]


def _shown(runs: Sequence[Run], erasures: list[Erasure], notes: set[str]) -> tuple[str, Iterator[Style]]:
    """A paragraph's text, and the style of each of its words."""
    if len(runs) == 1 and not runs[0].erased and (text := runs[0].text).isascii() and text.isprintable():
        return text, repeat(runs[0].style)
    kept = _kept(runs, erasures)
    texts: list[str] = []
    before = ""
    for index, (text, style, _) in enumerate(kept):
        if style.raised:
            after = kept[index + 1].text if index + 1 < len(kept) else ""
            text = raised_text(before.rpartition("\n")[2], text, after, notes)
            text = text.lstrip(" ") if before.endswith(" ") else text
        texts.append(_BESIDE_TICK.sub(" ", before[-1:] + without_marks(text, before, notes))[len(before[-1:]) :])
        before = (before + texts[-1])[-40:]
    ends, whole = list(accumulate(map(len, texts))), "".join(texts)
    return whole, (kept[bisect_right(ends, word.start())].style for word in _WORD.finditer(whole))


def _kept(runs: Sequence[Run], erasures: list[Erasure]) -> list[Run]:
    kept: list[Run] = []
    follows_erasure = False
    for (erased, style), group in groupby(runs, key=lambda run: (run.erased, PLAIN if run.erased else run.style)):
        # RTF gives the halves of a surrogate pair one by one.
        text = "".join(run.text for run in group).encode("utf-16", "surrogatepass").decode("utf-16", "replace")
        text = normalise(text)
        if erased and text.strip():
            erasures.append(Erasure(erased, 1, " ".join(text.split())))
        if erased == "struck":
            # The white space around struck words still parts their neighbours.
            text = re.sub(r"[^\t\n]", "", text) or " " * (text != text.strip())
        elif erased:
            text = ""
        if (erased or follows_erasure) and (not kept or kept[-1].text[-1].isspace()) and not text.startswith("  "):
            text = text.removeprefix(" ")
        if text:
            kept.append(Run(text, style))
        follows_erasure = bool(erased)
    return kept


def _line(line: str, styles: Iterator[Style]) -> _Area:
    cells = _CELL.finditer(line)
    return _Area([[_Text(cell.start(), cell[0], tuple(islice(styles, cell[0].count(" ") + 1))) for cell in cells]], [])


def _add_table(rows: list[_Row], area: _Area) -> None:
    edges = _edges(rows)
    tops = list(accumulate((max([1, *(len(inner.lines) for _, inner in row)]) for row in rows), initial=0))
    first = len(area.lines)
    area.lines.extend([] for _ in range(tops[-1]))
    for index, cell in _with_empty_cells([[cell for cell, _ in row] for row in rows], list(edges)):
        top, bottom = first + tops[index], first + tops[min(index + cell.rows, len(rows))]
        if cell.kind:
            area.shapes.append(Shape(cell.kind, 1, edges[cell.column], top, edges[cell.column + cell.columns], bottom))
    for row, top in zip(rows, tops, strict=False):
        for cell, inner in row:
            left = edges[cell.column]
            for number, line in enumerate(inner.lines, first + top):
                area.lines[number] += (_Text(left + start, text, styles) for start, text, styles in line)
            area.shapes.extend(_moved(shape, left, first + top) for shape in inner.shapes)


def _edges(rows: list[_Row]) -> dict[int, int]:
    """Where each column starts or ends on the grid, from left to right."""
    widths: dict[int, dict[int, int]] = {}
    for row in rows:
        for cell, inner in row:
            widths.setdefault(cell.column, {})
            ending = widths.setdefault(cell.column + cell.columns, {})
            ending[cell.column] = max(inner.width, ending.get(cell.column, 0))
    edges: dict[int, int] = {}
    edge = -1
    for column in sorted(widths):
        edge = edges[column] = max([edge + 1, *(edges[start] + width for start, width in widths[column].items())])
    return edges


def _with_empty_cells(rows: list[list[TableCell]], columns: list[int]) -> Iterator[tuple[int, TableCell]]:
    """Each cell with its row, and those that the file leaves out. A row without any cell ends a table."""
    is_too_sparse = len(rows) * len(columns) - sum(map(len, rows)) > _MOST_EMPTY_CELLS
    table: list[tuple[int, list[TableCell]]] = []
    above: list[tuple[int, TableCell]] = []
    for index, row in enumerate([*rows, []]):
        own = [(index, cell) for cell in row if cell.kind]
        yield from own
        if is_too_sparse:
            continue
        above = [(top, cell) for top, cell in above if index < min(top + cell.rows, len(rows))] + own
        if above:
            table.append((index, [cell for _, cell in above]))
        elif table:
            ends = [end for _, cells in table for cell in cells for end in (cell.column, cell.column + cell.columns)]
            used = columns[bisect_left(columns, min(ends)) : bisect_right(columns, max(ends))]
            for number, cells in table:
                reach = {cell.column: cell.column + cell.columns for cell in cells}
                taken = 0
                for start, end in pairwise(used):
                    if (taken := max(taken, reach.get(start, 0))) <= start:
                        yield number, TableCell(start, [], end - start)
            table = []


def _moved(shape: Shape, across: int, down: int) -> Shape:
    return Shape(shape.kind, 1, shape.left + across, shape.top + down, shape.right + across, shape.bottom + down)


def _trimmed(area: _Area) -> _Area:
    filled = [index for index, line in enumerate(area.lines) if line]
    start, end = (filled[0], filled[-1] + 1) if filled else (0, 0)
    shapes = [shape._replace(top=max(shape.top, start), bottom=min(shape.bottom, end)) for shape in area.shapes]
    return _Area(area.lines[start:end], [_moved(shape, 0, -start) for shape in shapes if shape.top < shape.bottom])


def _phrase(text: _Text, line: int) -> Phrase:
    phrase = []
    start, top = text.start, line * LINE_HEIGHT
    for word, style in zip(text.text.split(" "), text.styles, strict=True):
        end = start + len(word)
        phrase.append(Token(word, start * COLUMN_WIDTH, top, end * COLUMN_WIDTH, top + LINE_HEIGHT, style=style))
        start = end + 1
    return phrase
