"""Reading order: prose in columns is read column by column, and everything else row by row."""

from collections import Counter
from collections.abc import Iterable
from itertools import groupby

from fieldwright.documents.page import Page, Phrase, Row
from fieldwright.documents.rows import rows_of

_FEWEST_PROSE_LINES = 5
_EDGE_TOLERANCE = 4.0


def arrange(phrases: Iterable[Phrase]) -> Page:
    """The rows of a page in reading order."""
    return _in_reading_order(rows_of(phrases))


def _in_reading_order(rows: list[Row]) -> Page:
    gutter = _gutter(rows)
    if gutter is None:
        return rows
    page: Page = []
    for is_crossed, group in groupby(rows, key=lambda row: any(c[0].left < gutter < c[-1].right for c in row)):
        block = list(group)
        left = [cell for row in block for cell in row if cell[0].left < gutter]
        right = [cell for row in block for cell in row if cell[0].left >= gutter]
        if not is_crossed and _is_prose_column(left) and _is_prose_column(right):
            page += arrange(left) + arrange(right)
        else:
            page += block
    return page


def _gutter(rows: list[Row]) -> float | None:
    """A place just left of where many lines of prose start, well to the right of other prose."""
    prose = [cell for row in rows for cell in row if _is_prose(cell)]
    if len(prose) < 2 * _FEWEST_PROSE_LINES:
        return None
    first_column_ends = sorted(cell[-1].right for cell in prose)[_FEWEST_PROSE_LINES - 1]
    starts = Counter(round(cell[0].left / _EDGE_TOLERANCE) for cell in prose if cell[0].left > first_column_ends)
    edges = [edge for edge, count in starts.items() if count + starts[edge + 1] >= _FEWEST_PROSE_LINES]
    return (min(edges) - 1) * _EDGE_TOLERANCE if edges else None


def _is_prose(cell: Phrase) -> bool:
    return len(cell) >= 4 and 2 * sum(word.text[0].islower() for word in cell) >= len(cell)


def _is_prose_column(cells: list[Phrase]) -> bool:
    prose = [cell for cell in cells if _is_prose(cell)]
    return len(prose) >= _FEWEST_PROSE_LINES and sum(map(len, prose)) >= 0.6 * sum(map(len, cells))
