"""Frames from ruling lines, and from the cells of a file's own markup."""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from itertools import groupby, pairwise
from typing import NamedTuple

import numpy as np

from fieldwright.documents.document import Word
from fieldwright.structure.tables.aligned import placed
from fieldwright.structure.tables.pieces import Extent, Frame, Pages, Piece, Source, Strip, overlapped, share

_SNAP = 3.0
_LINES_ABOVE = 3
_MOST_CROSSINGS = 20_000_000


class _Rule(NamedTuple):
    place: float
    start: float
    end: float


class _Box(NamedTuple):
    """Edges by their numbers."""

    top: int
    left: int
    bottom: int
    right: int


_Lines = dict[int, list[Piece]]


def ruled_frames(pages: Pages) -> list[Frame]:
    """A frame runs on over a page break, or an empty row, into one with the same columns."""
    frames: list[Frame] = []
    for page, numbers in groupby(range(len(pages.document.lines)), key=lambda at: pages.document.lines[at].page):
        lines = sorted((pages.document.lines[at].top + pages.document.lines[at].bottom, at) for at in numbers)
        for source, across, down in _rules(pages, page):
            for mesh in _meshes(across, down):
                for frame in _Lattice(pages, source, *mesh, lines).frames():
                    if frames and _continues(pages, frames[-1], frame):
                        frames[-1].strips += frame.strips
                    else:
                        frames.append(frame)
    held = {word.start for frame in frames for strip in frame.strips for piece in strip.pieces for word in piece.words}
    return [_with_lines_above(pages, frame, held) for frame in frames]


def _rules(pages: Pages, page: int) -> Iterator[tuple[Source, list[_Rule], list[_Rule]]]:
    if cells := pages.shapes[page, "cell"] + pages.shapes[page, "header"]:
        across = (_Rule(edge, cell.left, cell.right) for cell in cells for edge in (cell.top, cell.bottom))
        down = (_Rule(edge, cell.top, cell.bottom) for cell in cells for edge in (cell.left, cell.right))
        yield "markup", _merged(across), _merged(down)
    if pages.shapes[page, "down"]:
        across = (_Rule((rule.top + rule.bottom) / 2, rule.left, rule.right) for rule in pages.shapes[page, "across"])
        down = (_Rule((rule.left + rule.right) / 2, rule.top, rule.bottom) for rule in pages.shapes[page, "down"])
        yield "ruled", _merged(across), _merged(down)


def _merged(rules: Iterable[_Rule]) -> list[_Rule]:
    """Rules that were drawn in pieces or twice, as whole ones, in order."""
    levels: list[list[_Rule]] = []
    for rule in sorted(rules):
        if levels and rule.place - levels[-1][0].place <= _SNAP:
            levels[-1].append(rule)
        else:
            levels.append([rule])
    merged: list[_Rule] = []
    for level in levels:
        place = level[len(level) // 2].place
        for at, rule in enumerate(sorted(level, key=lambda rule: rule.start)):
            if at and rule.start <= merged[-1].end + _SNAP:
                merged[-1] = _Rule(place, merged[-1].start, max(merged[-1].end, rule.end))
            else:
                merged.append(_Rule(place, rule.start, rule.end))
    return [rule for rule in merged if rule.end - rule.start > 1.5 * _SNAP]


def _meshes(across: list[_Rule], down: list[_Rule]) -> list[tuple[list[_Rule], list[_Rule]]]:
    """The sets of rules that touch one another, from the top."""
    places = [rule.place for rule in across]
    parents = list(range(len(across)))

    def root(at: int) -> int:
        while parents[at] != at:
            parents[at] = at = parents[parents[at]]
        return at

    anchors: dict[_Rule, int] = {}
    for rule in down:
        near = range(bisect_left(places, rule.start - _SNAP), bisect_right(places, rule.end + _SNAP))
        for at in near:
            if across[at].start - _SNAP <= rule.place <= across[at].end + _SNAP:
                parents[root(at)] = root(anchors.setdefault(rule, at))
    meshes: dict[int, tuple[list[_Rule], list[_Rule]]] = defaultdict(lambda: ([], []))
    for at, rule in enumerate(across):
        meshes[root(at)][0].append(rule)
    for rule, at in anchors.items():
        meshes[root(at)][1].append(rule)
    return [mesh for mesh in meshes.values() if mesh[1] and len(mesh[0]) * len(mesh[1]) < _MOST_CROSSINGS]


def _edges(rules: list[_Rule], crossing: list[_Rule]) -> list[float]:
    """The places of the rules, and the open sides that the crossing ones reach to."""
    edges = sorted({rule.place for rule in rules})
    start, end = min(rule.start for rule in crossing), max(rule.end for rule in crossing)
    return [start] * (start < edges[0] - 2 * _SNAP) + edges + [end] * (end > edges[-1] + 2 * _SNAP)


def _walls(rules: list[_Rule], edges: list[float], crossing: list[float]) -> list[list[bool]]:
    """For each gap between the crossing edges, whether a rule runs along each edge there."""
    middles = [(one + other) / 2 for one, other in pairwise(crossing)]
    walls = np.zeros((len(middles), len(edges)), bool)
    walls[:, [0, -1]] = True
    for rule in rules:
        walls[bisect_left(middles, rule.start) : bisect_right(middles, rule.end), bisect_left(edges, rule.place)] = True
    return list(walls.tolist())


class _Lattice:
    """One mesh of rules, and the words in each of its boxes."""

    def __init__(
        self, pages: Pages, source: Source, across: list[_Rule], down: list[_Rule], lines: list[tuple[float, int]]
    ) -> None:
        self._pages, self._source = pages, source
        self._xs, self._ys = _edges(down, across), _edges(across, down)
        self._sides, self._floors = _walls(down, self._xs, self._ys), _walls(across, self._ys, self._xs)
        self._known: dict[tuple[int, int], _Box] = {}
        self._boxes: dict[_Box, _Lines] = defaultdict(lambda: defaultdict(list))
        within = lines[bisect_left(lines, (2 * self._ys[0], 0)) : bisect_left(lines, (2 * self._ys[-1], 0))]
        for _, index in within if len(self._xs) > 2 and len(self._ys) > 1 else ():
            for piece in pages.pieces(index):
                if self._is_across(piece) and (box := self._box_of(piece.words[0], piece)):
                    self._boxes[box][index].append(piece)
                    continue
                for box, run in groupby(piece.words, key=lambda word: self._box_of(word, piece)):
                    if box and (words := tuple(run)):
                        self._boxes[box][index].append(piece if words == piece.words else pages.piece(words))

    def _is_across(self, piece: Piece) -> bool:
        """Whether a rule runs through a word, and so is hidden there or is no border of this text."""
        sides, edges = self._sides[self._band_of(piece.words[0])], self._xs
        crossed = range(bisect_right(edges, piece.left), bisect_left(edges, piece.right))
        return any(
            sides[at] and word.left + _SNAP < edges[at] < word.right - _SNAP for at in crossed for word in piece.words
        )

    def _band_of(self, word: Word) -> int:
        return min(max(bisect_right(self._ys, (word.top + word.bottom) / 2) - 1, 0), len(self._ys) - 2)

    def _box_of(self, word: Word, piece: Piece) -> _Box | None:
        # In a spreadsheet, a long text runs on over the empty cells beside it.
        place = piece.words[0].left + 1 if self._source == "markup" else (word.left + word.right) / 2
        band, column = self._band_of(word), bisect_right(self._xs, place) - 1
        if not 0 <= column < len(self._xs) - 1:
            return None
        if (band, column) not in self._known:
            sides, floors = self._sides[band], self._floors[column]
            top = next(at for at in range(band, -1, -1) if floors[at] or (at, column) in self._known)
            left = next(at for at in range(column, -1, -1) if sides[at])
            above = self._known.get((top, column))
            top, bottom = (above.top, above.bottom) if above else (top, floors.index(True, band + 1))
            self._known[band, column] = _Box(top, left, bottom, sides.index(True, column + 1))
        return self._known[band, column]

    def frames(self) -> list[Frame]:
        """One for each run of bands that are parted at the same places: a form may hold several tables."""
        own: dict[int, list[tuple[_Box, _Lines]]] = defaultdict(list)
        merged: dict[int, list[tuple[_Box, _Lines]]] = defaultdict(list)
        filled = {box.top for box in self._boxes if box.bottom - box.top == 1}
        level = {index for box, lines in self._boxes.items() if box.bottom - box.top == 1 for index in lines}
        for box, lines in self._boxes.items():
            bands = [band for band in range(box.top, box.bottom) if band in filled]
            if len(bands) < 2:
                own[bands[0] if bands else box.top].append((box, lines))
            elif self._source == "markup" or not self._is_unruled(lines, level, bands):
                for band in bands:
                    merged[band].append((box, lines))
            else:
                for index, pieces in lines.items():
                    own[self._band_of(pieces[0].words[0])].append((box, {index: pieces}))
        bands = sorted(own)
        parts = [frozenset(at for at, side in enumerate(self._sides[band][1:-1], 1) if side) for band in bands]
        frames = []
        for edges, run in _runs(parts):
            columns = list(pairwise(self._xs[at] for at in (0, *sorted(edges), len(self._xs) - 1)))
            strips = [
                s
                for at in run
                for s in self._strips(own[bands[at]], merged[bands[at]], columns, len(run), at - run.start)
            ]
            frames.append(Frame(self._source, columns, strips))
        return sorted(frames, key=lambda frame: frame.strips[0].top)

    def _is_unruled(self, lines: _Lines, level: set[int], bands: list[int]) -> bool:
        """Whether a box that spans rows has a text for each of them, and is only left without the rules between."""
        pieces = [pieces[0] for pieces in lines.values()]
        spread = len({self._band_of(piece.words[0]) for piece in pieces})
        is_listed = len(lines) > 3 or all(piece.kind != "text" for piece in pieces)
        is_whole = spread == len(bands) and (is_listed or len(bands) > 2)
        return spread > 1 and share(index in level for index in lines) > 0.6 and (is_whole or len(lines) > 4)

    def _strips(
        self,
        own: list[tuple[_Box, _Lines]],
        merged: list[tuple[_Box, _Lines]],
        columns: list[Extent],
        bands: int,
        place: int,
    ) -> list[Strip]:
        lines: _Lines = defaultdict(list)
        for box, inside in own:
            first, last = self._columns_of(box, columns)
            is_parted = last > first and any(len(pieces) > 1 for pieces in inside.values())
            is_parted |= self._source == "ruled" and any(
                p.right > columns[last][1] + 20 for ps in inside.values() for p in ps
            )
            for index, pieces in inside.items():
                lines[index] += (
                    placed(self._pages, pieces, columns) if is_parted else (p.at(first, last) for p in pieces)
                )
        strips = [self._pages.strip(index, sorted(lines[index], key=lambda p: p.left)) for index in sorted(lines)]
        if self._source == "markup" or len(strips) == 1 or _is_one_row(strips, bands, place):
            cells: _Lines = defaultdict(list)
            for piece in (piece for strip in strips for piece in strip.pieces):
                cells[piece.first].append(piece)
            if len(strips) > 1:
                strips[0].pieces = [self._pages.joined(cells[at]) for at in sorted(cells)]
            strips[0].bottom, strips[0].whole, strips = strips[-1].bottom, True, strips[:1]
        spanning = [
            self._pages.joined([piece for pieces in inside.values() for piece in pieces])
            .at(*self._columns_of(box, columns))
            ._replace(merged=True)
            for box, inside in merged
        ]
        for strip in strips:
            strip.band, strip.pieces = strips[0].line, sorted(strip.pieces + spanning, key=lambda piece: piece.first)
        return strips

    def _columns_of(self, box: _Box, columns: list[Extent]) -> tuple[int, int]:
        under = overlapped(self._xs[box.left] + 1, self._xs[box.right] - 1, columns)
        return under.start, max(under.stop - 1, under.start)


def _is_one_row(strips: list[Strip], bands: int, place: int) -> bool:
    """Where rules part only the header from the body, or one group from the next, a band holds many rows."""
    figures = Counter(p.first for strip in strips for p in strip.pieces if p.kind in ("number", "date"))
    full = sum(len(strip.pieces) > 1 for strip in strips)
    is_header = place == 0 < bands - 1 and not figures
    return (is_header or bands > 8 or (bands > 4 and full < 7)) and share(count > 1 for count in figures.values()) < 0.5


def _runs(parts: list[frozenset[int]]) -> Iterator[tuple[frozenset[int], range]]:
    """The inner edges of each table, and its bands. Bands with fewer edges, such as titles, may go with two tables."""
    counts, taken = Counter(parts), set[int]()
    for seed in sorted(range(len(parts)), key=lambda at: -len(parts[at]) * counts[parts[at]] ** 0.5):
        edges = parts[seed]
        if seed in taken or not edges:
            continue
        ends = []
        for step in (-1, 1):
            at = seed
            while 0 <= at + step < len(parts) and len(parts[at + step] & edges) >= 0.7 * len(parts[at + step]):
                at += step
            ends.append(at)
        run = range(ends[0], ends[1] + 1)
        taken.update(run)
        yield edges.union(*(parts[at] for at in run if parts[at] > edges)), run


def _continues(pages: Pages, frame: Frame, following: Frame) -> bool:
    if frame.source != following.source or len(frame.columns) != len(following.columns):
        return False
    widths = zip(frame.columns, following.columns, strict=True)
    is_alike = all(abs(one[1] - one[0] - other[1] + other[0]) < 2 * _SNAP for one, other in widths)
    last, first = frame.strips[-1], following.strips[0]
    is_next = first.page == last.page and pages.document.lines[first.line - 1].top < last.bottom <= first.top
    return is_alike and (is_next or first.page == last.page + 1)


def _with_lines_above(pages: Pages, frame: Frame, held: set[int]) -> Frame:
    """The header may stand over the rules."""
    first = frame.strips[0]
    for index in range(first.line - 1, max(first.line - 1 - _LINES_ABOVE, -1), -1):
        line = pages.document.lines[index]
        pieces = [piece for piece in pages.pieces(index) if overlapped(piece.left, piece.right, frame.columns)]
        if any(piece.words[0].start in held for piece in pieces):
            break
        if pieces and line.page == first.page and line.bottom <= first.top:
            frame.strips.insert(0, pages.strip(index, placed(pages, pieces, frame.columns)))
    return frame
