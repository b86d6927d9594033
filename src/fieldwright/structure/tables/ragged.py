"""Lists whose lines end in an amount and keep to no columns, as on a till's receipt."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import groupby

from fieldwright.structure.tables.finding import is_plain_sum, runs_of
from fieldwright.structure.tables.grid import Grid, Row
from fieldwright.structure.tables.passages import BULLET, tokens_of
from fieldwright.structure.tables.pieces import Frame, Pages, Piece, kind_of
from fieldwright.structure.tables.roles import label
from fieldwright.structure.tables.slots import PARTS, Slot, grid_of, records_of, slots_of, with_one_name

_REACH = 5
_FAINTEST = 0.02
_MOST_FIGURES = 5


def ragged_grids(pages: Pages) -> Iterator[Grid]:
    """The lines around those that end in a number, as the rows of one grid."""
    rows: list[tuple[Row, list[Slot]]] = []
    lines, context = pages.document.lines, None
    for run in (run for frame in ragged_frames(pages) for run in runs_of(frame, label(pages, frame))):
        first = run.strips[0].line
        if run.role == "note" and rows:
            rows[-1][0].notes += (piece for strip in run.strips for piece in pages.pieces(strip.line))
        if run.data_chance < _FAINTEST:
            continue
        cells = [cell for strip in run.strips for cell in lines[strip.line].cells]
        tokens, opening = tokens_of(pages.document.text, cells), cells[0].words[0]
        if BULLET.fullmatch(pages.document.text, opening.start, opening.end):
            tokens = [token for token in tokens if token.start >= opening.end]
        slots = slots_of(pages, tokens, 0, is_priced=True)
        if any(slot.key in PARTS[1:] for slot in slots):
            role = "total" if run.role == "data" and is_plain_sum(run.strips[0].pieces) else run.role
            if role == "data" and context is None:
                context = [pages.pieces(at) for at in range(first - 1, max(first - 4, -1), -1) if pages.pieces(at)]
            rows.append((Row(role, [], first, run.data_chance, run.cohesion, context=context or ()), slots))
    if context is not None:
        yield grid_of("ragged", [with_one_name(pages, record) for record in records_of(pages, rows)])


def ragged_frames(pages: Pages) -> Iterator[Frame]:
    """The three columns are a line's words, its other figures and its last figure, wherever they stand."""
    lines, text = pages.document.lines, pages.document.text
    priced = (
        at for at, line in enumerate(lines) if any(map(str.isdigit, text[max(line.start, line.end - 6) : line.end]))
    )
    near = sorted({each for at in priced for each in range(max(at - _REACH, 0), min(at + _REACH + 1, len(lines)))})
    for _, run in groupby(enumerate(near), key=lambda pair: pair[1] - pair[0]):
        strips = [pages.strip(at, _sorted(pages, pages.pieces(at))) for _, at in run if pages.pieces(at)]
        if strips:
            left, right = min(strip.pieces[0].left for strip in strips), max(strip.pieces[-1].right for strip in strips)
            yield Frame("ragged", [(left, right)] * 3, strips)


def _sorted(pages: Pages, pieces: list[Piece]) -> list[Piece]:
    words, text = [word for piece in pieces for word in piece.words], pages.document.text
    kinds = [kind_of(text[word.start : word.end]) for word in words]
    is_short = [word.end - word.start < 4 and (at > 0 or len(words) > 1) for at, word in enumerate(words)]
    start = len(words)
    for at in range(len(words) - 1, max(len(words) - 2 * _MOST_FIGURES, -1), -1):
        if kinds[at] == "number":
            start = at
        elif not is_short[at] or "number" not in kinds[max(at - 1, 0) : at]:
            break
    opening = int(start > 1 and kinds[0] != "text")
    figures = [
        pages.piece([word]).at(1, 1)
        for word, kind in zip(words[start:], kinds[start:], strict=True)
        if kind == "number"
    ]
    found = [pages.piece(words[:1]).at(1, 1)] * opening + (
        [pages.piece(words[opening:start]).at(0, 0)] if start else []
    )
    return found + figures[:-1] + [last.at(2, 2) for last in figures[-1:]]
