"""Frames from text that lines up."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Container, Iterator, Sequence
from itertools import pairwise

from fieldwright.structure.tables.pieces import Extent, Frame, Pages, Piece, misalignment, overlapped, share

_TOLERANCE = 0.45
"""In heights of the type."""
_PATIENCE = 10
_MARGINS = 4, 2
_STEP = 4.0
_PARTING = re.compile(r"\. ?\.|\|")


def seeds(pages: Pages) -> list[int]:
    """The lines of several pieces, starting with those whose edges most others on their page share."""
    lines = pages.document.lines
    edges = {
        index: [_edges(piece, line.page) for piece in pieces]
        for index, line in enumerate(lines)
        if (len(line.cells) > 1 or _PARTING.search(pages.document.text, line.start, line.end))
        and len(pieces := pages.pieces(index)) > 1
    }
    counts = Counter(edge for pieces in edges.values() for piece in pieces for edge in piece)

    def support(index: int) -> float:
        shared = (max(counts[edge] for edge in piece) for piece in edges[index])
        figures = sum(piece.kind == "number" for piece in pages.pieces(index))
        return sum(min(count, 6) if count > 1 else 0.5 for count in shared) + 0.6 * figures

    return sorted(edges, key=support, reverse=True)


def _edges(piece: Piece, page: int) -> list[tuple[int, int, int]]:
    places = piece.left, piece.right, (piece.left + piece.right) / 2
    return [(page, side, round(place / _STEP)) for side, place in enumerate(places)]


def frame_around(pages: Pages, seed: int, taken: Container[int]) -> Frame | None:
    """The lines around a seed for as long as some of them fit its columns."""
    columns = [(piece.left, piece.right) for piece in pages.pieces(seed)]
    fits = (
        {seed: 1.0} | dict(_fitting(pages, seed, -1, columns, taken)) | dict(_fitting(pages, seed, 1, columns, taken))
    )
    if len(fits) < 2:
        return None
    nearest = sorted(fits, key=lambda index: abs(index - seed))[:200]
    chosen = [index for index in nearest if fits[index] > 0.55]
    # The second line of a record may share no column with the first.
    seconds = [index + 1 for index in chosen if index + 1 not in fits and index + 1 < len(pages.document.lines)]
    seconds = [index for index in seconds if share(piece.kind != "text" for piece in pages.pieces(index)) > 0.6]
    columns = columns_of(pages, [pages.pieces(index) for index in chosen + seconds * (2 * len(seconds) > len(chosen))])
    lines = range(max(min(fits) - _MARGINS[0], 0), min(max(fits) + 1 + _MARGINS[1], len(pages.document.lines)))
    strips = [pages.strip(at, placed(pages, pages.pieces(at), columns)) for at in lines if pages.pieces(at)]
    return Frame("aligned", columns, strips) if len(columns) > 1 else None


def _fitting(
    pages: Pages, seed: int, step: int, columns: list[Extent], taken: Container[int]
) -> Iterator[tuple[int, float]]:
    """The lines on one side that fit, each with the share of its pieces that are aligned."""
    lines, index, strain = pages.document.lines, seed + step, 0
    while 0 <= index < len(lines) and strain <= _PATIENCE and index not in taken:
        # Footers and letterheads stand between the pages of a table.
        strain = -_PATIENCE if lines[index].page != lines[index - step].page else strain
        pieces = pages.pieces(index)
        under = [overlapped(piece.left, piece.right, columns) for piece in pieces] if len(pieces) > 1 else []
        hits = {run.start: piece for run, piece in zip(under, pieces, strict=False) if len(run) == 1}
        bridges = sum(len(run) > 1 for run in under)
        aligned = sum(misalignment(p.left, p.right, columns[at]) < _TOLERANCE * p.height for at, p in hits.items())
        if len(hits) >= max(len(pieces) / 2, 1 + (len(columns) > 2)) and 3 * bridges <= len(hits) and under:
            yield index, aligned / len(pieces)
            strain = 0
        else:
            strain += 1 + (len(pieces) > 1)
        index += step


def columns_of(pages: Pages, lines: Sequence[list[Piece]]) -> list[Extent]:
    """The fullest lines settle the columns, and the others widen them or add some."""
    columns: list[Extent] = []
    for pieces in sorted(lines, key=len, reverse=True):
        for piece in pieces:
            under = overlapped(piece.left, piece.right, columns)
            if not under:
                columns.insert(under.start, (piece.left, piece.right))
            elif len(under) == 1:
                left, right = columns[under.start]
                columns[under.start] = min(left, piece.left), max(right, piece.right)
    # A wide space inside one text makes a column that the other texts run across.
    votes = [0.0] * len(columns)
    for pieces in lines:
        cut = placed(pages, pieces, columns)
        starts = {piece.first for piece in cut}
        for piece in cut:
            votes[piece.first] += 1 if piece.first - 1 in starts else 0.5
            for at in range(piece.first + 1, piece.last + 1):
                votes[at] -= 1
    for at in range(len(columns) - 1, 0, -1):
        if votes[at] < 0:
            columns[at - 1 : at + 1] = [(columns[at - 1][0], columns[at][1])]
    return [part for column in columns for part in _without_overhang(column, lines)]


def _without_overhang(column: Extent, lines: Sequence[list[Piece]]) -> list[Extent]:
    """Where a record takes two lines, its long texts may reach over figures that are a column of their own."""
    inside = [piece for line in lines[:100] for piece in line if column[0] <= piece.left and piece.right <= column[1]]
    texts = [piece for piece in inside if piece.left < column[0] + piece.height]
    far = [piece for piece in inside if piece.left > column[0] + 4 * piece.height]
    if not far or share(piece.kind == "text" for piece in texts) < 0.7 or share(p.kind == "text" for p in far) > 0.35:
        return [column]
    edge = min(piece.left for piece in far)
    is_apart = 2 * len(far) >= len(texts) and len(texts) + len(far) >= 0.8 * len(inside)
    return [(column[0], edge - 1), (edge, max(piece.right for piece in far))] if is_apart else [column]


def placed(pages: Pages, pieces: Sequence[Piece], columns: Sequence[Extent]) -> list[Piece]:
    """The pieces with their columns. One that runs into another column is cut where a word lines up with that."""
    found = []
    for whole in pieces:
        under = overlapped(whole.left, whole.right, columns)
        for piece in _cut(pages, whole, [columns[at] for at in under], len(pieces)) if len(under) > 1 else [whole]:
            run = under if piece is whole else overlapped(piece.left, piece.right, columns)
            first = run.start if run else nearest(piece, columns, run.start)
            found.append(piece.at(first, run[-1] if run else first))
    return found


def nearest(piece: Piece, columns: Sequence[Extent], following: int) -> int:
    beside = range(max(following - 1, 0), min(following + 1, len(columns)))
    return min(beside, key=lambda at: max(columns[at][0] - piece.right, piece.left - columns[at][1]))


def _cut(pages: Pages, piece: Piece, columns: list[Extent], company: int) -> list[Piece]:
    words, tolerance, starts = piece.words, _TOLERANCE * piece.height, [0]
    for before, column in pairwise(columns):
        at = next((at for at in range(starts[-1] + 1, len(words)) if words[at].left > column[0] - tolerance), None)
        if at is None or words[at].left > column[1]:
            continue
        is_figure = any(map(str.isdigit, pages.document.text[words[at].start : words[at].end]))
        is_clear = words[at - 1].right < before[1] + tolerance and words[at - 1].right < column[0]
        is_flush = words[at].left - column[0] < tolerance
        is_closing = any(abs(word.right - column[1]) < tolerance for word in words[at : at + 2])
        if (is_figure and (is_closing or is_clear)) or (company > 1 and is_flush and is_clear):
            starts.append(at)
    return [piece] if len(starts) == 1 else [pages.piece(words[a:b]) for a, b in pairwise([*starts, len(words)])]
