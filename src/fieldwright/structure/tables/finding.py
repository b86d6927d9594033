"""Find a document's tables. Where it can be read in several ways, each way gives a grid."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import groupby, pairwise
from math import prod

from rapidfuzz.fuzz import ratio

from fieldwright.documents.document import Document
from fieldwright.structure.tables.aligned import columns_of, frame_around, placed, seeds
from fieldwright.structure.tables.grid import Context, Grid, Row
from fieldwright.structure.tables.headers import header_paths
from fieldwright.structure.tables.pieces import Extent, Frame, Pages, Piece, Strip, figure, kind_of, overlapped, share
from fieldwright.structure.tables.roles import ROLES, Label, Role, has_product, label
from fieldwright.structure.tables.ruled import ruled_frames
from fieldwright.structure.tables.wording import has_phrase, listed, phrases, words_of

Labeller = Callable[[Pages, Frame], list[Label]]

_CAPTIONED = re.compile(r"[^\W\d]\S*(?: \S+)? ?:(?: |$)")
_CONTEXT_LINES = 6
_MOST_VISITS = 3
_MOST_LINES = 2000
_RECENT = 6


@dataclass(slots=True)
class Run:
    """The strips of one row."""

    strips: list[Strip]
    role: Role
    data_chance: float
    cohesion: float


@dataclass(slots=True)
class _Section:
    """A header, if there is one, and the rows up to the next."""

    header: list[Strip] = field(default_factory=list)
    runs: list[Run] = field(default_factory=list)

    @property
    def data(self) -> list[Strip]:
        return [strip for run in self.runs if run.role == "data" for strip in run.strips]

    def headings(self, pages: Pages) -> list[Piece]:
        """The fullest line of the header."""
        return max((pages.pieces(strip.line) for strip in self.header), key=len, default=[])

    @property
    def lines(self) -> range:
        return range((self.header or self.runs[0].strips)[0].line, self.data[-1].line + 1)


def grids_of(document: Document, labeller: Labeller = label) -> list[Grid]:
    """In reading order. A table that runs over pages, or is printed in parts under one header, is one grid."""
    pages = Pages(document)
    ruled: list[Grid] = []
    taken: set[int] = set()
    for frame in ruled_frames(pages):
        for section in _sections(frame, labeller(pages, frame)):
            ruled += _grids(pages, frame, section, labeller)
            if _is_complete(pages, section):
                taken.update(section.lines)
    alike: dict[object, list[_Section]] = defaultdict(list)
    for section in _aligned_sections(pages, taken, labeller):
        # Parts under one header, printed at the same place, settle their columns together.
        key = tuple((piece.text, round(piece.left / 12)) for piece in section.headings(pages))
        alike[key or id(section)].append(section)
    aligned: list[Grid] = []
    for sections in alike.values():
        columns = _columns(pages, sections)
        for section in sections if len(columns) > 1 else ():
            strips = [strip for run in section.runs for strip in run.strips]
            for strip in strips:
                strip.pieces = placed(pages, pages.pieces(strip.line), columns)
            aligned += _grids(pages, Frame("aligned", columns, strips), section, labeller)
    grids = sorted(_chained(ruled) + _chained(aligned), key=lambda grid: grid.rows[0].line)
    for grid in grids:
        _fill_down(grid.data)
    return grids


def _aligned_sections(pages: Pages, taken: set[int], labeller: Labeller) -> Iterator[_Section]:
    visits: Counter[int] = Counter()
    for seed in seeds(pages):
        if seed in taken or visits[seed] >= _MOST_VISITS or not (frame := frame_around(pages, seed, taken)):
            continue
        labels = labeller(pages, frame)
        for strip, each in zip(frame.strips, labels, strict=True):
            is_settled = len(strip.pieces) <= len(frame.columns) and each.chances[0] > 0.8
            visits[strip.line] += _MOST_VISITS if is_settled else 1
        for section in _sections(frame, labels):
            # Another table that only happens to fit these columns is left for a seed of its own.
            is_own = seed in section.lines or abs(len(_columns(pages, [section])) - len(frame.columns)) <= 1
            if is_own and not all(strip.line in taken for strip in section.data):
                _complete_header(pages, section)
                taken.update(section.lines, (strip.line for run in section.runs for strip in run.strips))
                yield section


def runs_of(frame: Frame, labels: list[Label]) -> Iterator[Run]:
    starts = [at for at, each in enumerate(labels) if each.starts > 0.5]
    for start, end in pairwise([*starts, len(labels)]):
        strips = frame.strips[start:end]
        weights = [len(strip.pieces) for strip in strips]
        chances = [
            sum(weight * each.chances[role] for weight, each in zip(weights, labels[start:end], strict=True))
            / sum(weights)
            for role in range(len(ROLES))
        ]
        cohesion = prod(max(each.starts, 1 - each.starts) for each in labels[start : end + 1])
        yield Run(strips, ROLES[chances.index(max(chances))], chances[ROLES.index("data")], cohesion)


def _sections(frame: Frame, labels: list[Label]) -> list[_Section]:
    sections = [_Section()]
    runs = list(runs_of(frame, labels))
    for role, block in groupby(runs, key=lambda run: run.role):
        alike = list(block)
        if role == "header" and all(len(strip.pieces) == 1 for run in alike for strip in run.strips):
            for run in alike:
                run.role = "group" if run.strips[0].pieces[0].first == 0 else "outside"
    for above, run, below in zip(runs, runs[1:], runs[2:], strict=False):
        own, usual = ([(p.first, p.kind == "text") for p in each.strips[0].pieces] for each in (run, below))
        is_between = above.role in ("header", "data") and below.role == "data" and run.role == "outside"
        if is_between and len(own) > 1 and own == usual and run.strips[0].page == above.strips[0].page:
            run.role, run.data_chance = "data", max(run.data_chance, 0.5)
    for above, run, below in zip(runs, runs[1:], runs[2:] + runs[-1:], strict=False):
        is_at_break = below.strips[0].page != run.strips[0].page or (above.role == "header" and run.strips[0].page > 1)
        like = below if above.role == "header" else above
        sizes = [size for piece in run.strips[0].pieces[-6:] if (size := figure(piece.text))]
        is_last_row = run is below and run.role == "outside" and run.data_chance > 0.2
        if (
            run.role in ("total", "outside")
            and (is_at_break or is_last_row or has_product(sizes))
            and _is_like(run, like)
        ):
            run.role, run.data_chance = "data", max(run.data_chance, 0.6)
    headers = {_texts(run) for run in runs if run.role == "header"}
    for run in runs:
        if run.role == "header" or _texts(run) in headers:
            sections += [_Section()] * bool(sections[-1].runs)
            sections[-1].header += run.strips
        elif run.role != "outside" and not (sections[-1].runs and _is_footer(sections[-1].runs[-1], run)):
            sections[-1].runs.append(run)
    return [section for section in sections if section.data]


def _is_like(run: Run, row: Run) -> bool:
    """Whether a line is built like a row of data beside it, and has no word of a sum."""
    own, usual = ([(piece.first, piece.kind) for piece in each.strips[0].pieces] for each in (run, row))
    words = words_of(" ".join(_texts(run)))
    is_summing = has_phrase("carried", words) or not (listed("totals") | listed("aggregates")).isdisjoint(words)
    return row.role == "data" and len(own) > 2 and own == usual and bool(words) and not is_summing


def _texts(run: Run) -> tuple[str, ...]:
    return tuple(piece.text for strip in run.strips for piece in strip.pieces)


def _is_footer(above: Run, run: Run) -> bool:
    last, strip = above.strips[-1], run.strips[0]
    return strip.band < 0 and strip.line == last.line + 1 and strip.top - last.bottom > 12 * strip.pieces[0].height


def _is_complete(pages: Pages, section: _Section) -> bool:
    """Whether the rules hold all of each line and part all of its pieces, so that alignment has nothing to add."""
    strips = section.data
    are_parted = share(len({piece.first for piece in strip.pieces}) == len(strip.pieces) for strip in strips) > 0.8
    held = {word.start for strip in strips for piece in strip.pieces for word in piece.words}
    are_held = share(piece.words[0].start in held for strip in strips for piece in pages.pieces(strip.line)) > 0.95
    return are_parted and are_held and len(strips) > 1 and bool(section.header)


def _complete_header(pages: Pages, section: _Section) -> None:
    """A line of words over most of the columns is their header, if none was seen that is half as full."""
    first, known = section.lines.start, max((len(strip.pieces) for strip in section.header), default=0)
    width = max(len(strip.pieces) for strip in section.data)
    for index in range(first - 1, max(first - (3 if known or width < 5 else 12), -1), -1):
        pieces = pages.pieces(index)
        is_wordy = all(piece.kind == "text" and len(piece.words) < 5 and piece.text[-1] != ":" for piece in pieces)
        is_typed = any(piece.kind != "text" for piece in section.data[0].pieces + section.data[-1].pieces)
        if is_wordy and is_typed and len(pieces) >= max(3, 0.6 * width, 2 * known):
            own = range(index, first if first - index < 3 else index + 1)
            section.header[:0] = [pages.strip(at, pages.pieces(at)) for at in own if pages.pieces(at)]
            return


def _columns(pages: Pages, sections: list[_Section]) -> list[Extent]:
    """Settle the columns again, now that the rows are known."""
    lines = [pages.pieces(strip.line) for section in sections for strip in section.data]
    lines, headings = lines[:: 1 + len(lines) // _MOST_LINES], sections[0].headings(pages)
    columns = columns_of(pages, lines)
    for at in range(len(columns) - 1, -1, -1):
        reach = columns[at + 1][0] if at + 1 < len(columns) else float("inf")
        over = [piece for piece in headings if columns[at][0] < piece.right < reach]
        own = [piece for line in lines for piece in line if columns[at][0] <= piece.left < columns[at][1]]
        is_rest = len(headings) > 2 and not over and 4 * len(own) < len(lines) and all(p.kind == "text" for p in own)
        if at and is_rest and columns[at][0] - columns[at - 1][1] < 12:
            columns[at - 1 : at + 1] = [(columns[at - 1][0], columns[at][1])]
        else:
            columns[at : at + 1] = _under_headings(columns[at], over, lines)
    return columns


def _under_headings(column: Extent, headings: list[Piece], lines: list[list[Piece]]) -> list[Extent]:
    """Part a column that has two headings, at a space that runs down all of it."""
    if len(headings) < 2:
        return [column]
    pieces = [p for line in lines[:100] for p in line if column[0] <= p.left and p.right <= column[1]]
    words = sorted((word.left, word.right) for piece in pieces for word in piece.words)
    reach, gaps = column[0], []
    for left, right in words:
        if left > reach + 0.5 and headings[0].left < reach and left < headings[1].right:
            gaps.append((reach, left))
        reach = max(reach, right)
    if not gaps or share(piece.kind in ("date", "number") for piece in pieces) > 0.8:
        return [column]
    end, start = min(gaps, key=lambda gap: abs(gap[1] - headings[1].left))
    is_dated = all(kind_of(piece.text.partition(" ")[0]) == "date" for piece in pieces)
    if is_dated:
        end, start = gaps[0]
    # Texts that begin alike have a space in the same place, which parts nothing.
    elif (
        len({piece.text.partition(" ")[0] for piece in pieces}) < 2 + 2 * (len(pieces) < 4)
        and abs(start - headings[1].left) > 2
    ):
        return [column]
    return [(column[0], end), *_under_headings((start, column[1]), headings[1:], lines)]


def _grids(pages: Pages, frame: Frame, section: _Section, labeller: Labeller) -> Iterator[Grid]:
    """The section's grid and, if it may be several tables side by side, one for each of them."""
    grid = _grid(pages, frame, section)
    yield grid
    cuts = _cuts(grid)
    for start, end in pairwise([0, *cuts, len(grid.columns)]) if cuts else ():
        columns = frame.columns[start:end]
        strips = []
        for strip in (*section.header, *(strip for run in section.runs for strip in run.strips)):
            pieces = (
                strip.pieces if frame.source != "aligned" else placed(pages, pages.pieces(strip.line), frame.columns)
            )
            own = [p.at(p.first - start, min(p.last, end - 1) - start) for p in pieces if start <= p.first < end]
            strips += [Strip(own, strip.line, strip.page, strip.top, strip.bottom, strip.band, strip.whole)] * bool(own)
        half = Frame(frame.source, columns, strips)
        for part in _sections(half, labeller(pages, half))[:1] if strips else ():
            side = _grid(pages, half, part)
            side.paths, side.is_side = grid.paths[start:end], True
            yield side


def _cuts(grid: Grid) -> list[int]:
    """Where figures give way to another column of names, under a heading that comes again or with rows of its own."""
    rows = grid.data[:100]
    kinds = [Counter(cell.kind for row in rows if (cell := row.cells[at])) for at in range(len(grid.columns))]
    usual = [max(each, key=each.__getitem__, default="blank") for each in kinds]
    leaves = [path[-1].text if path else "" for path in grid.paths]
    cuts: list[int] = []
    for at in range(2, len(usual) - 1):
        before = range(cuts[-1] if cuts else 0, at)
        is_named = "text" in usual[before.start : at - 1] and "text" in usual[at : at + 2]
        is_repeated = bool(leaves[at]) and leaves[at] == leaves[before.start] and len(before) > 1
        is_paired = usual[at - 1] == usual[-1] == "number" and usual[at] == usual[before.start]
        is_ragged = any((not row.cells[at] and not row.cells[-1]) or not any(row.cells[:at]) for row in rows)
        if is_repeated or (is_named and is_paired and (leaves[at - 1] == leaves[-1] or is_ragged or len(usual) == 4)):
            cuts.append(at)
    return cuts


def _grid(pages: Pages, frame: Frame, section: _Section) -> Grid:
    if any(strip.band >= 0 for strip in section.header):
        section.header = [strip for strip in section.header if strip.band >= 0 or len(strip.pieces) > 1]
    while len(section.header) > 1 and _has_title(pages, section.header, frame):
        del section.header[0]
    paths = header_paths(pages, section.header, frame.columns, are_boxes=frame.source != "aligned")
    context = _context(pages, section.lines.start, frame.columns)
    rows: list[Row] = []
    titles: list[Piece] = []
    heading: list[Piece] = []
    for run in section.runs:
        texts = [piece for strip in run.strips for piece in strip.pieces if not piece.merged]
        if run.role == "note":
            if rows:
                _add_note(rows[-1], run.strips[0].line, texts)
            continue
        if run.role == "data" and is_plain_sum(texts):
            run.role, run.data_chance = "total", min(run.data_chance, 0.3)
        if run.role == "group" and texts:
            heading.append(pages.joined([piece for piece in texts if piece.kind != "number"] or texts))
        elif heading:
            titles, heading = titles[: max(len(titles) - len(heading), 0)] + heading, []
        cells = _cells(pages, run.strips, frame)
        rows.append(Row(run.role, cells, run.strips[0].line, run.data_chance, run.cohesion, (*titles,), [], context))
        rows[-1].page = run.strips[0].page
    # A box that runs down beside the header and the rows alike is no part of the table.
    beside = {piece.words[0].start for strip in section.header for piece in strip.pieces if piece.merged}
    for row in rows if beside else ():
        row.cells = [None if cell and cell.words[0].start in beside else cell for cell in row.cells]
    grid = Grid(frame.source, frame.columns, paths, rows)
    _part_positions(pages, grid)
    return grid


def _add_note(row: Row, line: int, pieces: list[Piece]) -> None:
    """A figure on the next line, under the row's empty last cell, is that cell."""
    last = pieces[-1] if pieces and line == row.line + 1 else None
    if last and last.kind == "number" and last.last == len(row.cells) - 1 and not row.cells[-1]:
        row.cells[-1] = pieces.pop()
    row.notes += pieces


def is_plain_sum(pieces: list[Piece]) -> bool:
    """Whether a row's only words can be nothing but the caption of a sum."""
    texts = [words_of(piece.text) for piece in pieces if piece.kind == "text"]
    if len(texts) != 1 or not any(piece.kind == "number" for piece in pieces):
        return False
    return texts[0] in (("total",), ("subtotal",)) or (len(texts[0]) > 1 and texts[0] in phrases("carried"))


def _has_title(pages: Pages, header: list[Strip], frame: Frame) -> bool:
    """Whether the first line is a phrase over the whole table, or over headings that already span columns."""
    lines = [pages.pieces(strip.line) if frame.source == "aligned" else strip.pieces for strip in header]
    (title, *others), counts = lines[0], [len(line) for line in lines if len(line) > 1]
    is_over_upper = frame.source == "aligned" and len(title.words) > 1 and counts and counts[0] < 0.6 * max(counts)
    return not others and bool(is_over_upper or title.last - title.first == len(frame.columns) - 1)


def _cells(pages: Pages, strips: list[Strip], frame: Frame) -> list[Piece | None]:
    columns: dict[int, dict[int, Piece]] = defaultdict(dict)
    for strip in strips:
        filled = {piece.first for piece in strip.pieces}
        for piece in strip.pieces:
            # "Serial: 99812" under a name is a note on it, and not its rest.
            if frame.source == "aligned" and piece.first in columns and _CAPTIONED.match(piece.text):
                continue
            is_shared = strip.whole and piece.first > 0 and piece.kind != "number"
            first = piece.last if piece.kind == "number" and not strip.whole else piece.first
            for at in range(first, piece.last + 1 if is_shared else first + 1):
                if at == first or at not in filled:
                    columns[at][piece.words[0].start] = piece
    return [pages.joined([*columns[at].values()]) if at in columns else None for at in range(len(frame.columns))]


def _context(pages: Pages, first: int, columns: Sequence[Extent]) -> Context:
    lines = pages.document.lines
    above = (at for at in range(first - 1, max(first - 1 - _CONTEXT_LINES, -1), -1))
    width = [(columns[0][0] - 60, columns[-1][1] + 20)]
    near = (
        [p for p in pages.pieces(at) if overlapped(p.left, p.right, width)]
        for at in above
        if lines[at].page == lines[first].page
    )
    return [pieces for pieces in near if pieces]


def _part_positions(pages: Pages, grid: Grid) -> None:
    """Numbers that count the rows are a column of their own, however close they stand to the names."""
    rows = grid.data
    cells = [cell for row in rows if (cell := row.cells[0]) and len(cell.words) > 1 and cell.kind != "number"]
    sizes = [figure(cell.text.partition(" ")[0]) for cell in cells]
    steps = [b - a for a, b in pairwise(sizes) if a is not None and b is not None]
    is_counting = len(cells) == len(rows) == len(steps) + 1 > 2 and share(step in (1, 10) for step in steps) > 0.9
    if is_counting and sizes[0] in (1, 10) and share(cell.kind == "date" for cell in cells) < 0.8:
        grid.columns, grid.paths = [grid.columns[0], *grid.columns], [[], *grid.paths]
        for row in grid.rows:
            cell = row.cells[0]
            is_numbered = cell and row.role == "data"
            row.cells[:1] = (
                [pages.piece(cell.words[:1]), pages.piece(cell.words[1:])] if cell and is_numbered else [None, cell]
            )


def _fill_down(rows: list[Row]) -> None:
    """A date or a name that opens a row is often left out of the following rows for as long as it holds."""
    for at in range(min(len(rows[0].cells) - 2, 3)):
        cells = [row.cells[at] for row in rows]
        stated = [cell for cell in cells if cell and cell.kind != "blank"]
        is_date = share(cell.kind == "date" for cell in stated) > 0.6
        is_named = share(cell.kind == "number" and len(cell.text) < 4 for cell in stated) < 0.5
        is_repeated = any(a and b and a.text == b.text and not a.merged for a, b in pairwise(cells))
        is_followed = any(all(row.cells[later] for row in rows) for later in range(at + 1, len(rows[0].cells)))
        if len(stated) == len(rows) and not any(cell.merged for cell in stated):
            return
        if cells[0] and is_followed and not is_repeated and (is_date or (is_named and len(stated) <= 0.67 * len(rows))):
            for above, row in pairwise(rows):
                row.cells[at] = row.cells[at] or above.cells[at]


def _chained(grids: list[Grid]) -> list[Grid]:
    """Join each grid to an earlier one with the same header or, if it has none, to the one just before."""
    chains: list[Grid] = []
    for grid in sorted(grids, key=lambda grid: grid.rows[0].line):
        recent = [chain for chain in chains[-_RECENT:] if chain.is_side == grid.is_side][::-1]
        for chain in recent if any(grid.paths) else recent[:1]:
            if places := _places(chain, grid):
                _append(chain, grid, places)
                break
        else:
            chains.append(grid)
    return chains


def _places(chain: Grid, grid: Grid) -> list[int] | None:
    """The column of the chain that each column of the grid goes on with, if the grid is a part of it."""
    ours, theirs = chain.headings, grid.headings
    under = [overlapped(*column, chain.columns) for column in grid.columns]
    if any(theirs):
        if len(ours) == len(theirs) and all(
            ratio(a, b) > 85 and _digits(a) == _digits(b) for a, b in zip(ours, theirs, strict=True)
        ):
            return list(range(len(ours)))
        named, known = set(filter(None, theirs)), set(filter(None, ours))
        if not (named <= known or known <= named) or len(named & known) < 2:
            return None
        places = [
            ours.index(text) if text and ours.count(text) == 1 else run.start if run and not text else -1
            for text, run in zip(theirs, under, strict=True)
        ]
        return places
    places = (
        list(range(len(ours))) if len(ours) == len(theirs) else [run.start if len(run) == 1 else -1 for run in under]
    )
    if -1 in places or len(set(places)) < len(places) or 2 * len(places) <= len(ours):
        return None
    pairs = [
        (chain.rows[_last_data(chain)].cells[to], cell) for to, cell in zip(places, grid.data[0].cells, strict=True)
    ]
    kinds = [(a.kind == "text") == (b.kind == "text") for a, b in pairs if a and b and "blank" not in (a.kind, b.kind)]
    is_near = grid.rows[0].line - chain.rows[-1].line < 25
    return places if is_near and share(kinds) > 0.8 and (len(places) > 2 or chain.rows[-1].role == "data") else None


def _last_data(grid: Grid) -> int:
    return next(at for at in range(len(grid.rows) - 1, -1, -1) if grid.rows[at].role == "data")


def _digits(text: str) -> str:
    return "".join(filter(str.isdigit, text))


def _append(chain: Grid, grid: Grid, places: list[int]) -> None:
    for at, place in enumerate(places):
        if place < 0 or place in places[:at]:
            places[at] = len(chain.columns)
            chain.columns, chain.paths = [*chain.columns, grid.columns[at]], [*chain.paths, grid.paths[at]]
            for row in chain.rows:
                row.cells.append(None)
    last = chain.rows[-1]
    for row in grid.rows:
        cells = dict(zip(places, row.cells, strict=True))
        row.cells = [cells.get(at) for at in range(len(chain.columns))]
        row.titles = row.titles or last.titles
        row.context = row.context if any(grid.paths) else last.context
    chain.rows += grid.rows
