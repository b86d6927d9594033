"""Cells linked to their neighbours above and below."""

from __future__ import annotations

from bisect import bisect_right
from dataclasses import dataclass, field

from fieldwright.documents import Document, Span
from fieldwright.documents.document import Cell

_LINES_UP = 5
_REACH = 3.2
"""The widest gap, in line heights, over which a cell still has a neighbour above."""
_BLOCK_REACH = 0.95
_WIDE_SPACE = 2.1


@dataclass(slots=True, eq=False)
class Node:
    """A cell in its surroundings."""

    cell: Cell
    text: str
    line: int
    column: int
    left: Node | None = None
    up: Node | None = None
    down: Node | None = None
    joined: bool = False
    """Whether it continues the block of the cell above: close under it, and aligned with it."""
    flows: bool = False
    """Whether it goes on with a sentence for which the cell above had no more room."""
    depth: int = 0
    """How many cells of its block stand above it."""
    header: Node | None = None
    """The nearest cell above that is made of words, where only figures lie between."""
    is_figure: bool = field(init=False)

    def __post_init__(self) -> None:
        self.is_figure = sum(map(str.isdigit, self.text)) * 2 >= sum(map(str.isalpha, self.text))

    @property
    def span(self) -> Span:
        return Span(self.cell.start, self.cell.end)

    @property
    def next_in_block(self) -> Node | None:
        return self.down if self.down and self.down.joined else None


class Grid:
    """Every cell of a document, in reading order."""

    def __init__(self, document: Document) -> None:
        self.rows: list[list[Node]] = []
        for index, line in enumerate(document.lines):
            row: list[Node] = []
            earlier = [
                self.rows[at]
                for at in range(index - 1, max(index - _LINES_UP, 0) - 1, -1)
                if document.lines[at].page == line.page
            ]
            for column, cell in enumerate(line.cells):
                node = Node(cell, document.text[cell.start : cell.end], index, column, row[-1] if row else None)
                _link(node, earlier, alone=len(line.cells) == 1)
                row.append(node)
            self.rows.append(row)
        self.nodes = [node for row in self.rows for node in row]
        self._starts = [node.cell.start for node in self.nodes]

    def at(self, offset: int) -> Node:
        """The cell that holds the offset, or the last one before it."""
        return self.nodes[max(bisect_right(self._starts, offset) - 1, 0)]

    def with_neighbours(self, node: Node) -> Span:
        """The cell with those to its right that are so near that the gap may be just a wide space."""
        last = node.cell
        for other in self.rows[node.line][node.column + 1 : node.column + 4]:
            if other.cell.left - last.right > _WIDE_SPACE * (last.bottom - last.top):
                break
            last = other.cell
        return Span(node.cell.start, last.end)


def _link(node: Node, earlier: list[list[Node]], *, alone: bool) -> None:
    cell = node.cell
    height = max(cell.bottom - cell.top, 1.0)
    for row in earlier:
        reached = bisect_right(row, cell.right, key=lambda other: other.cell.left)
        over = [other for other in row[max(reached - 4, 0) : reached] if other.cell.right > cell.left]
        if not over:
            continue
        up = min(over, key=lambda other: _misalignment(other.cell, cell))
        gap = (cell.top - up.cell.bottom) / height
        if gap > _REACH:
            return
        node.up, node.header = up, up.header if up.is_figure else up
        if up.down is None or (up.down.line == node.line and not up.down.joined):
            up.down = node
            # Lines that stand alone need no common edge: tills and scanners centre them roughly.
            aligned = _misalignment(up.cell, cell) < (4 if alone and len(row) == 1 else 2) * height
            node.joined = gap < _BLOCK_REACH and aligned
            node.flows = node.joined and _is_unfinished(up)
            node.depth = up.depth + 1 if node.joined else 0
        return


def _is_unfinished(node: Node) -> bool:
    words = node.text.split()
    is_prose = sum(word.islower() for word in words) > 1 or len(words) > 7
    is_full_stop = words[-1].endswith(".") and len(words[-1]) > 4 and words[-1][1:].islower()
    return len(words) > 3 and is_prose and not is_full_stop and words[-1][-1] not in ":!?;"


def _misalignment(one: Cell, other: Cell) -> float:
    left, right = one.left - other.left, one.right - other.right
    return min(abs(left), abs(right), abs(left + right) / 2)
