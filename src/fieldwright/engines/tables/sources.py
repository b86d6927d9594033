"""Where in a grid a field's values could come from: a column, a part of one, or what is said once for many rows."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import accumulate, pairwise, permutations

from fieldwright.structure.tables import Grid, Piece, Row
from fieldwright.structure.tables.headers import repeating_blocks
from fieldwright.structure.tables.pieces import figure, kind_of, multiplies, part_of, share
from fieldwright.structure.tables.wording import has_phrase, listed, words_of

Getter = Callable[[Row], Piece | None]

_SAMPLE = 16
_MOST_TURNED_ROWS = 60
_DAY = r"\d{1,4}[./-]\d\d?(?:[./-]\d{2,4})?"
_PARTS = {
    "lead": re.compile(
        rf"(\d{{1,3}}(?= ?[xX×]? )|\[\S+\]|(?=\S*\d)\S{{4,}}|{_DAY})(?: ?[xX×])? +(?:[-–:] )?(.*[^\W\d].*)"
    ),
    "trail": re.compile(r"(.*[^\W\d].*?),? (\d[\d.,]*(?: ?[^\W\d]{1,3})?)"),
    "range": re.compile(r"(.*\d.*?) ?(?:[–—]|(?<= )-|(?<=:\d\d)-|(?<=^\d{4})-| to | bis ) ?(.+)"),
    "dash": re.compile(r"(.+?) [-–—|/@·] (.+)"),
    "colon": re.compile(r"([^:]{1,30}?) ?:(?: (.+)|$)"),
    "comma": re.compile(r"(.+)(?:,| [-–—]| at) (.+)"),
    "bracket": re.compile(r"(.+?) ?\((.+)\)"),
    "unit": re.compile(r"([-+]?\d[\d.,/ ]*?) ?([^\W\d]\S{0,9})"),
}
_CAPTIONED = re.compile(r"([^\d:]{2,40}?) ?: ?(.+)|([^\W\d][^\d:]{1,30}) (\S*\d.*)")


@dataclass(frozen=True, slots=True, eq=False)
class Source:
    origin: str
    heading: str
    upper: str
    """The headings of the levels above."""
    get: Getter
    sample: Sequence[Piece | None]
    place: int
    uses: frozenset[object]
    """Two fields cannot take sources that use the same thing."""
    side: Callable[[Row], str | None] | None = None
    """Whether a row's amount is a debit or a credit, where that is shown by no sign."""
    part: str | None = None
    """Its part in `count * price == total`, if some columns multiply so."""

    @property
    def key(self) -> str:
        """What `learn` knows it by in other documents."""
        words = " ".join(words_of(f"{self.upper} {self.heading}")) or self.heading or f"#{self.place + 1}"
        return words if self.origin == "column" else f"{words}/{self.origin}"


def sample_of(rows: Sequence[Row]) -> Sequence[Row]:
    return rows if len(rows) <= _SAMPLE else [rows[at * len(rows) // _SAMPLE] for at in range(_SAMPLE)]


def sources_of(grid: Grid) -> list[Source]:
    rows = sample_of(grid.data)

    def source(origin: str, heading: str, upper: str, get: Getter, place: int, *uses: object) -> Source:
        return Source(origin, heading, upper, get, [get(row) for row in rows], place, frozenset(uses))

    columns, parts = [], []
    for at, path in enumerate(grid.paths):
        *uppers, heading = [piece.text for piece in path] or [""]
        columns.append(whole := source("column", heading, " ".join(uppers), partial(_cell, at), at, (at, 0), (at, 1)))
        cells = [cell for cell in whole.sample if cell]
        for name, split in _splits(cells):
            halves = [line.text for line in _by_lines(path[-1])] if path and name == "lines" else []
            # A number is read from the whole cell, whatever unit follows it.
            for half in (1,) if name == "unit" else (0, 1):
                own, use = halves[half] if len(halves) == 2 else heading, (at, name if name == "unit" else half)
                parts.append(source(f"{name}{half}", own, whole.upper, partial(_half, at, split, half), at, use))
        if cells and share(re.search(r"[$€£¥₹]|\b[A-Z]{3}\b", c.text) and c.kind == "number" for c in cells) > 0.5:
            parts.append(replace(whole, origin="currency", uses=frozenset()))
    marked = [replace(column, part=grid.parts.get(column.place)) for column in columns]
    columns = _with_sides(marked if grid.parts else _with_products(columns))
    for left, right in pairwise(columns):
        parts += _paired(left, right, source)
    # The first column's heading may name the groups as well as the rows.
    lead = next((column.heading for column in columns if _is_mostly(column, "text")), "")
    shared = [
        source(origin, heading, lead * origin.startswith("title"), get, -1, *uses)
        for origin, heading, get, uses in _shared(grid)
    ]
    return [each for each in (*columns, *parts, *shared) if each.origin == "column" or any(each.sample)]


def _cell(at: int, row: Row) -> Piece | None:
    cell = row.cells[at]
    return cell if cell and cell.kind != "blank" else None


def cut(piece: Piece, start: int, end: int) -> Piece:
    """A stretch of a piece's text, with its words."""
    words, at = [], 0
    for word in piece.words:
        length = word.end - word.start
        if start < at + length and at < end:
            words.append(part_of(word, max(start - at, 0), min(end - at, length)))
        at += length + (piece.text[at + length : at + length + 1] == " ")
    text = piece.text[start:end]
    return Piece(tuple(words), text, words[0].left, words[-1].right, kind_of(text)) if words else piece


def common_start(texts: Collection[str]) -> str:
    first, last = min(texts), max(texts)
    return first[: next((at for at, (a, b) in enumerate(zip(first, last, strict=False)) if a != b), len(first))]


def _by_lines(piece: Piece) -> list[Piece]:
    """The first line and the rest."""
    first, *rest = piece.lines
    end = sum(word.end - word.start + 1 for word in first)
    return [cut(piece, 0, end - 1), cut(piece, end, len(piece.text))] if rest else [piece]


def _by_pattern(name: str, piece: Piece) -> list[Piece | None]:
    if match := _PARTS[name].fullmatch(piece.text):
        return [cut(piece, *match.span(half)) if match[half] else None for half in (1, 2)]
    if name == "range" and words_of(piece.text)[:1] in [(word,) for word in listed("since")]:
        return [cut(piece, piece.text.find(" ") + 1, len(piece.text)), None]
    return [None, piece] if name == "lead" else [piece, None]


def _splits(cells: list[Piece]) -> Iterator[tuple[str, Callable[[Piece], Sequence[Piece | None]]]]:
    texts = [cell for cell in cells if cell.kind != "date" or len(cell.text) > 8]
    kinds = {cell.kind for cell in cells}
    idle = "lead" if kinds == {"number"} else "trail" if kinds == {"date"} else None
    for name, pattern in (part for part in _PARTS.items() if texts and part[0] != idle):
        is_open = name == "range" and all(cell.kind == "date" and cell.text[0].islower() for cell in cells)
        if is_open or sum(pattern.fullmatch(cell.text) is not None for cell in texts) >= 0.5 * len(cells):
            yield name, partial(_by_pattern, name)
    if share(cell.words[-1].top - cell.words[0].top > cell.height / 2 for cell in cells) > 0.4:
        yield "lines", _by_lines


def _half(at: int, split: Callable[[Piece], Sequence[Piece | None]], half: int, row: Row) -> Piece | None:
    cell = _cell(at, row)
    return [*split(cell), None][half] if cell else None


def _is_mostly(source: Source, kind: str) -> bool:
    return share(cell.kind == kind for cell in source.sample if cell) > 0.6


def _with_products(columns: list[Source]) -> list[Source]:
    sizes = {
        at: [(figure(cell.text) or figure(cell.text.partition(" ")[0])) if cell else None for cell in column.sample[:6]]
        for at, column in list(enumerate(columns))[-10:]
        if share(
            (cell.kind != "date" and cell.text[0].isdigit()) or cell.kind == "number" for cell in column.sample if cell
        )
        > 0.6
    }

    def merit(trio: tuple[int, ...]) -> tuple[float, bool, bool, int]:
        rows = [row for row in zip(*(sizes[at] for at in trio), strict=True) if None not in row]
        is_counted = share(row[0] % 1 == 0 for row in rows) >= share(row[1] % 1 == 0 for row in rows)
        return share(multiplies(*row) for row in rows), is_counted, trio[0] < trio[1], trio[0] + trio[1]

    trios = (trio for trio in permutations(sizes, 3) if trio[2] > max(trio[:2]))
    best = max(trios, key=merit, default=None)
    parts = dict(zip(best, ("count", "price", "total"), strict=True)) if best and merit(best)[0] >= 0.5 else {}
    return [replace(column, part=parts[at]) if at in parts else column for at, column in enumerate(columns)]


def side_named(text: str) -> str | None:
    words = words_of(text)
    sides = [side for side in ("debit", "credit") if any(has_phrase(side, each) for each in (words, words[:1]))]
    return sides[0] if len(sides) == 1 else None


def side_marked(text: str) -> str | None:
    """The side that a mark such as DR or H, alone or after an amount, stands for."""
    mark = text.lstrip("0123456789.,'’ $€£").rstrip(".").lower()
    return next((side for side in ("debit", "credit") if mark in listed(f"{side}_marks")), None)


def _side_in(get: Getter, row: Row) -> str | None:
    return side_marked(cell.text) if (cell := get(row)) else None


def _with_sides(columns: list[Source]) -> list[Source]:
    """Amounts with a mark in their cell, or in a column beside it. One letter throughout may as well be a tax's."""
    found = list(columns)
    for at, column in enumerate(columns):
        for other in (column, *columns[at + 1 : at + 2], *columns[max(at - 1, 0) : at]):
            marks = [cell.text for cell in other.sample if cell and any(map(str.isalpha, cell.text))]
            sides = set(map(side_marked, marks))
            is_telling = None not in sides and (len(sides) == 2 or any(len(words_of(m)[0]) > 1 for m in marks))
            is_own = other is column or not _is_mostly(other, "number")
            if is_telling and is_own and _is_mostly(column, "number") and not found[at].side:
                found[at] = replace(column, side=partial(_side_in, other.get))
    return found


def _paired(left: Source, right: Source, source: Callable[..., Source]) -> Iterator[Source]:
    """Two columns as one: money out and money in, or the two parts of a name."""
    uses, heading = (*left.uses, *right.uses), f"{left.heading} {right.heading}"
    is_related = (left.upper and left.upper == right.upper) or {*words_of(left.heading)} & {*words_of(right.heading)}
    pairs = list(zip(left.sample, right.sample, strict=True))
    if (left.heading.lower(), right.heading.lower()) in (("yes", "no"), ("y", "n"), ("ja", "nein"), ("oui", "non")):

        def ticked(row: Row) -> Piece | None:
            marks = ((cell, answer) for each, answer in ((left, "yes"), (right, "no")) if (cell := each.get(row)))
            return next((cell._replace(text=answer) for cell, answer in marks if cell.text not in "☐□"), None)

        yield source("column", left.upper, "", ticked, left.place, *uses)
    elif _is_mostly(left, "number") and _is_mostly(right, "number"):
        if not any(a and b and figure(a.text) and figure(b.text) for a, b in pairs):
            is_reversed = side_named(left.heading) == "credit" or side_named(right.heading) == "debit"
            debit, credit = (right, left) if is_reversed else (left, right)

            def side(row: Row) -> str:
                return "debit" if (cell := debit.get(row)) and figure(cell.text) else "credit"

            def amount(row: Row) -> Piece | None:
                return (debit if side(row) == "debit" else credit).get(row)

            is_named = side_named(left.heading) or side_named(right.heading)
            yield replace(
                source("sides", "amount" if is_named else heading, left.upper, amount, left.place, *uses), side=side
            )
            yield replace(source("side", heading * bool(is_named), "", amount, left.place, "side"), side=side)
    elif _is_mostly(left, "text") and _is_mostly(right, "text") and is_related:

        def both(row: Row) -> Piece | None:
            one, other = left.get(row), right.get(row)
            if one and other:
                return one._replace(words=one.words + other.words, text=f"{one.text} {other.text}")
            return one or other

        yield source("pair", heading, left.upper, both, left.place, *uses)


def _shared(grid: Grid) -> Iterator[tuple[str, str, Getter, tuple[object, ...]]]:
    """The titles of groups, the lines over each printing of the header, and the notes under a row."""
    rows = grid.data
    for level in (-1, 0)[: max(len(row.titles) for row in rows)]:
        yield from _stated("title", level, {row: row.titles[level] for row in rows if row.titles})
    contexts = {id(row.context): row.context for row in rows}
    slots: dict[object, dict[int, Piece]] = {}
    for key, context in contexts.items():
        for distance, line in enumerate(context[: 4 if len(contexts) > 1 else 3]):
            for at, piece in enumerate(line[:4]):
                before = line[at - 1] if at else None
                is_captioned = before and before.kind == "text" and (before.text[-1] == ":" or piece.kind != "text")
                match = _CAPTIONED.fullmatch(piece.text)
                caption = before.text if before and is_captioned else match and match[1]
                slots.setdefault(caption or (distance, at), {}).setdefault(key, piece)
    for slot, pieces in slots.items():
        if 2 * len(pieces) > len(contexts) and not all(piece.text[-1] == ":" for piece in pieces.values()):
            is_varying = len({piece.text for piece in pieces.values()}) > 1
            origin = ("section" if is_varying else "context") + (
                "" if slot == (0, 0) or isinstance(slot, str) else "_far"
            )
            yield from _stated(
                origin, slot, {row: pieces[id(row.context)] for row in rows if id(row.context) in pieces}
            )
    if share(row.notes for row in rows) > 0.25:
        yield "notes", "", _notes, ("notes",)


def _stated(
    origin: str, slot: object, pieces: dict[Row, Piece]
) -> Iterator[tuple[str, str, Getter, tuple[object, ...]]]:
    """What is stated once for many rows, less a caption that comes with it each time."""
    texts = {piece.text for piece in pieces.values()}
    matches = [match for text in texts if (match := _CAPTIONED.fullmatch(text))]
    captions = Counter(match[1] or match[3] for match in matches)
    caption, count = captions.most_common(1)[0] if captions else ("", 0)
    heading = slot if isinstance(slot, str) else ""
    if 2 * count > len(texts):
        rests = {m.string: m.start(2 if m[1] else 4) for m in matches if caption in (m[1], m[3])}
        own = {row: cut(piece, rests.get(piece.text, 0), len(piece.text)) for row, piece in pieces.items()}
        yield f"{origin}_value", caption, own.get, ((origin, slot),)
        if any(match[1] for match in matches):
            return
    prefix = common_start(texts).rpartition(" ")[0] if len(texts) > 1 else ""
    yield origin, heading or prefix, pieces.get, ((origin, slot),)


def _notes(row: Row) -> Piece | None:
    words = tuple(word for note in row.notes for word in note.words)
    breaks = tuple(accumulate(len(note.text) + 1 for note in row.notes[:-1]))
    text = " ".join(note.text for note in row.notes)
    return row.notes[0]._replace(words=words, text=text, kind="text", breaks=breaks) if words else None


def turned(grid: Grid) -> Grid | None:
    """The grid on its side: a record for each column."""
    rows = [row for row in grid.rows if row.role in ("data", "total") and row.cells[0]]
    if (
        grid.source not in ("markup", "ruled", "aligned")
        or not 0 < len(rows) <= _MOST_TURNED_ROWS
        or share(row.cells[0] and row.cells[0].kind == "text" for row in rows) < 0.7
    ):
        return None
    levels = max(map(len, grid.paths))
    heads = [[None] * (levels - len(path)) + [*path] for path in grid.paths]
    paths = [[head] if head else [] for head in heads[0]] + [
        [*row.titles, row.cells[0]] for row in rows if row.cells[0]
    ]
    first, chance = rows[0], sum(row.probability for row in rows) / len(rows)
    records = [
        Row("data", [*heads[at], *(row.cells[at] for row in rows)], first.line, chance, context=first.context)
        for at in range(1, len(grid.columns))
        if not _is_total(grid.paths[at]) and 3 * sum(row.cells[at] is not None for row in rows) >= len(rows)
    ]
    return Grid(grid.source, [(0.0, 0.0)] * len(paths), paths, records) if records else None


def unfolded(grid: Grid) -> Grid | None:
    """A wide grid whose headings are data: a record for each row under each heading."""
    rows = sample_of(grid.data)
    kinds = [{cell.kind == "text" for row in rows if (cell := _cell(at, row))} for at in range(len(grid.columns))]
    blocks = repeating_blocks([path[-1:] for path in grid.paths])
    blocks = [block for block in blocks if len(block) == len(blocks[0]) and len(grid.paths[block.start]) > 1]
    level = -2 if len(blocks) > 1 else -1
    if level == -1:
        texts = [at for at, kind in enumerate(kinds) if True in kind]
        start = 1 if len(texts) == len(kinds) else max(texts, default=0) + 1
        blocks = [range(at, at + 1) for at in range(start, len(kinds)) if grid.paths[at]]
    blocks = [block for block in blocks if not _is_total([grid.paths[block.start][level]])]
    if len(blocks) < 2:
        return None
    stubs = range(blocks[0].start)
    uppers = {tuple(piece.text for piece in grid.paths[block.start][:level]) for block in blocks}
    above = grid.paths[blocks[0].start][:level] if len(uppers) == 1 else []
    values = [above + grid.paths[at][-1:] * (level == -2) for at in blocks[0]]
    paths = [*(grid.paths[at] for at in stubs), [], *values]
    records = [
        replace(
            row, cells=[*row.cells[: len(stubs)], grid.paths[block.start][level], *row.cells[block.start : block.stop]]
        )
        for row in grid.data
        for block in blocks
        if any(_cell(at, row) for at in block)
    ]
    return Grid(grid.source, [(0.0, 0.0)] * len(paths), paths, records, len(stubs)) if records else None


def _is_total(path: Sequence[Piece]) -> bool:
    return bool(path) and not listed("totals").isdisjoint(words_of(path[-1].text)[:1])
