"""The headings over each column, from the top level down."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Sequence
from itertools import groupby, pairwise

from fieldwright.structure.tables.aligned import nearest
from fieldwright.structure.tables.pieces import Extent, Pages, Piece, Strip, misalignment, overlapped, share

Path = list[Piece]

_COLUMN_NUMBER = re.compile(r"\(?(\d\d?)(?!\d)")


def header_paths(pages: Pages, header: Sequence[Strip], columns: list[Extent], *, are_boxes: bool) -> list[Path]:
    """`columns` are the boxes of a ruled table, or else the room that the texts of the body take."""
    header = [strip for strip in header if not _numbers_columns(strip)]
    lines = [] if are_boxes or not header else [pages.pieces(strip.line) for strip in header]
    room, real = _with_empty_columns(columns, max(reversed(lines), key=len, default=[]))
    paths: list[Path] = [[] for _ in room]
    for strip in reversed(header):
        for piece in _widened(strip.pieces, paths) if are_boxes else _placed(pages, strip, room, paths):
            for path in paths[piece.first : piece.last + 1]:
                if not path or path[0].words != piece.words:
                    path.insert(0, piece)
    return [[_joined(pages, [*run]) for _, run in groupby(paths[at], key=lambda p: (p.first, p.last))] for at in real]


def _widened(pieces: list[Piece], below: list[Path]) -> list[Piece]:
    """A heading with only empty boxes beside it stands for the whole of its round of headings."""
    widened = list(pieces)
    for block in repeating_blocks(below):
        over = [at for at, piece in enumerate(pieces) if piece.first < block.stop and block.start <= piece.last]
        if len(over) == 1 and not (piece := widened[over[0]]).merged:
            widened[over[0]] = piece.at(min(piece.first, block.start), max(piece.last, block[-1]))
    return widened


def _joined(pages: Pages, pieces: list[Piece]) -> Piece:
    return pages.joined(sorted(pieces, key=lambda piece: piece.words[0].start))


def _numbers_columns(strip: Strip) -> bool:
    sizes = [int(number[1]) if (number := _COLUMN_NUMBER.match(piece.text)) else 0 for piece in strip.pieces]
    return len(sizes) > 2 and sizes[0] < 3 and share(b - a == 1 for a, b in pairwise(sizes)) > 0.6


def _with_empty_columns(columns: list[Extent], headings: list[Piece]) -> tuple[list[Extent], list[int]]:
    """The columns widened to the headings beside them, with one for each heading left over, and their places."""
    under = [overlapped(piece.left, piece.right, columns) for piece in headings]
    headed = {at for run in under for at in run}
    room, empty = list(columns), []
    for at, (piece, run) in enumerate(zip(headings, under, strict=True)):
        free = [each for each in (run.start - 1, run.start) if 0 <= each < len(columns) and each not in headed]
        is_wanted = any(not later and later.start == run.start for later in under[at + 1 :])
        if not run and free:
            is_in_order = len(headings) == len(columns) and at in free
            own = at if is_in_order else free[0] if is_wanted or len(free) == 1 else nearest(piece, columns, run.start)
            room[own] = min(room[own][0], piece.left), max(room[own][1], piece.right)
            headed.add(own)
        elif not run:
            empty.append((piece.left, piece.right))
    every = sorted(room + [each for each in empty if not overlapped(*each, room)])
    return every, [every.index(each) for each in room]


def _placed(pages: Pages, strip: Strip, columns: list[Extent], below: list[Path]) -> list[Piece]:
    extents = [
        (min(left, path[-1].left), max(right, path[-1].right))
        if path and path[-1].first == path[-1].last
        else (left, right)
        for (left, right), path in zip(columns, below, strict=True)
    ]
    pieces = [part for piece in pages.pieces(strip.line) for part in _parted(pages, piece, columns, below)]
    runs = []
    for piece in pieces:
        run = overlapped(piece.left, piece.right, columns)
        # A heading that is wider than its figures may graze the next column.
        own = [at for at in run if misalignment(piece.left, piece.right, extents[at]) < 0.2 * piece.height]
        if len(run) > 1 and not any(below[at] for at in run):
            own = own or [max(run, key=lambda at: min(piece.right, columns[at][1]) - max(piece.left, columns[at][0]))]
            run = range(own[0], own[0] + 1)
        elif not run:
            at = nearest(piece, extents, run.start)
            run = range(at, at + 1)
        runs.append(run)
    blocks = repeating_blocks(below)
    for at, piece in enumerate(pieces):
        free = range(runs[at - 1].stop if at else 0, runs[at + 1].start if at + 1 < len(runs) else len(columns))
        if any(below[each] for each in runs[at]):
            drawn = _drawn_run(pages, strip, piece, columns)
            block = next((block for block in blocks if set(block) & set(runs[at])), None)
            options = (run for run in (drawn, block) if run and free.start <= run.start and run.stop <= free.stop)
            runs[at] = next(options, None) or _centred_run(piece, runs[at], free, extents, below)
    return [piece.at(run.start, run[-1]) for piece, run in zip(pieces, runs, strict=True)]


def _parted(pages: Pages, piece: Piece, columns: list[Extent], below: list[Path]) -> list[Piece]:
    """Headings that are set so close that they read as one."""
    run = overlapped(piece.left, piece.right, columns)
    if len(run) < 2 or len(piece.words) < 2:
        return [piece]

    def owner(left: float, right: float) -> int:
        return max(run, key=lambda at: min(right, columns[at][1]) - max(left, columns[at][0]))

    groups = groupby(piece.words, key=lambda word: owner(word.left, word.right))
    parts = {at: pages.piece([*words]) for at, words in groups}
    lower = {at: (below[at][0].left, below[at][0].right) for at in parts if below[at]}
    is_spaced = all(b.left - a.right > 0.6 * piece.height for a, b in pairwise(parts.values()))
    are_own = is_spaced or all(
        misalignment(parts[at].left, parts[at].right, extent) < 1.5 for at, extent in lower.items()
    )
    return [*parts.values()] if are_own else [piece]


def repeating_blocks(below: list[Path]) -> list[range]:
    """Where the same headings come again and again, each round of them has one heading above it."""
    texts = [tuple(piece.text for piece in path) for path in below]
    counts, blocks = Counter(texts), [range(0)]
    for at, text in enumerate(texts):
        if text and counts[text] > 1:
            goes_on = blocks[-1] and blocks[-1].stop == at and text not in texts[blocks[-1].start : at]
            blocks.append(range(blocks.pop().start if goes_on else at, at + 1))
    return [block for block in blocks if len(block) > 1]


def _drawn_run(pages: Pages, strip: Strip, piece: Piece, columns: list[Extent]) -> range | None:
    """The columns that an underline or a shaded box of the heading reaches over."""
    middle = (piece.left + piece.right) / 2
    shapes = pages.starting(strip.page, "across", strip.bottom - 2, strip.bottom + 0.8 * piece.height)
    runs = [
        overlapped(shape.left + 2, shape.right - 2, columns)
        for shape in shapes + pages.crossing(strip.page, "fill", (strip.top + strip.bottom) / 2)
        if shape.left < piece.left + 2 and piece.right - 2 < shape.right and shape.left < middle
    ]
    return min((run for run in runs if 1 < len(run) < len(columns)), key=len, default=None)


def _centred_run(piece: Piece, run: range, free: range, extents: list[Extent], below: list[Path]) -> range:
    """The narrowest run of columns that the heading is centred over, unless it lines up with one alone."""
    lower = [(path[0].left, path[0].right) for path in below[run.start : run.stop] if path]
    if (
        len(run) == 1
        and min(misalignment(piece.left, piece.right, e) for e in (extents[run.start], *lower)) < 0.3 * piece.height
    ):
        return run
    options = [
        range(start, stop)
        for start in range(max(free.start, run.start - 6), run.start + 1)
        for stop in range(run.stop, min(free.stop, run.stop + 6) + 1)
    ]

    def cost(option: range) -> float:
        offset = abs(extents[option.start][0] + extents[option[-1]][1] - piece.left - piece.right) / 2
        return offset / piece.height + 0.25 * len(option)

    return min(options, key=cost, default=run)
