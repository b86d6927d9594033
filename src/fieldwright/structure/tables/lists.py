"""Grids from records that are typed one to a line, under captions, in blocks under headings, or a cell to a line."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise, takewhile

from fieldwright.structure.tables.grid import Context, Grid, Row
from fieldwright.structure.tables.passages import YEAR, Passage, Token
from fieldwright.structure.tables.pieces import Pages, Piece, Source, share
from fieldwright.structure.tables.slots import FINEST, Record, grid_of, records_of, slots_of
from fieldwright.structure.tables.wording import heading_words, is_sum, listed, phrases, topic_of, words_of

_MOST_TOKENS = 60
_MOST_TITLE_WORDS = 6
_MOST_HEAD_LINES = 2
_MOST_STACKED_COLUMNS = 9
_WIDE_GAP = 0.9
_CAPTION = re.compile(r"(?:^|(?<=[,;|] )|(?<=  )|(?<=\t))\**([^\W\d][^:,;|\t\n*]{0,30}?(?<! ))\**(?: ?:\**(?=\s))")

_Typed = list[tuple[Row, list[Token]]]


def typed_grids(pages: Pages, passages: Sequence[Passage]) -> Iterator[Grid]:
    """Where records can be cut more or less finely, each way gives a grid."""
    finders: dict[Source, Iterator[_Typed]] = {"listed": _lists(pages, passages), "blocks": _blocks(pages, passages)}
    for source, found in finders.items():
        for rows in found:
            cuts = [[slots_of(pages, tokens, level) for _, tokens in rows] for level in range(FINEST + 1)]
            for level, cut in enumerate(cuts):
                if cut not in cuts[:level] and all(cut):
                    copies = [(replace(row), slots) for (row, _), slots in zip(rows, cut, strict=True)]
                    yield _headed(pages, grid_of(source, records_of(pages, copies)))
    yield from _captioned(pages, passages)
    yield from _stacked(pages, passages)


def _piece(pages: Pages, passage: Passage) -> Piece:
    own = [token for token in passage.tokens if token.sort != "mark"] or passage.tokens
    end = passage.tokens[-1].end if passage.tokens[-1].text in ".)" else own[-1].end
    return pages.between(own[0].start, end)


def _context(pages: Pages, passages: Sequence[Passage], first: int) -> Context:
    return [[_piece(pages, passage)] for passage in passages[max(first - 3, 0) : first][::-1]]


def _headed(pages: Pages, grid: Grid) -> Grid:
    """A line with a word for each column is their header."""
    above = [word for line in grid.rows[0].context[:1] for word in line[0].words]
    is_bare = grid.source == "listed" and not (any(grid.paths) or grid.rows[0].is_bulleted)
    if is_bare and len(above) == len(grid.paths) > 1 and pages.document.text[above[-1].end] != ":":
        grid.paths = [[pages.piece([word])] for word in above]
    elif is_bare and len(grid.rows) > 2 and all(cell and cell.kind == "text" for cell in grid.rows[0].cells):
        first = [cell for cell in grid.rows[0].cells if cell]
        if share(heading_words().issuperset(words_of(cell.text)) for cell in first) > 0.5:
            grid.paths, grid.rows = [[cell] for cell in first], grid.rows[1:]
    return grid


def is_sentence(passage: Passage) -> bool:
    words = [token.text for token in passage.tokens if token.sort == "word"]
    if passage.is_bulleted or any(token.is_parted or token.text in "=|" for token in passage.tokens[1:]):
        return False
    is_closed = passage.text[-1] in ".!?" and len(passage.tokens) > 4 and sum(map(str.islower, words)) > 1
    return is_closed or sum(word in listed("joining") for word in words) > 3


def _is_short(passage: Passage) -> bool:
    """Whether it could be a title."""
    words = [token for token in passage.tokens if token.sort != "mark"]
    is_whole = not any(token.is_parted for token in passage.tokens[1:]) and not passage.is_bulleted
    return is_whole and 0 < len(words) <= _MOST_TITLE_WORDS and all(token.sort == "word" for token in words)


def _style(pages: Pages, passage: Passage) -> tuple[bool, int, bool, float]:
    word = passage.cell.words[0]
    hashes = pages.document.text[max(word.start - 5, 0) : word.start].rpartition("\n")[2].count("#")
    return passage.text.isupper(), hashes, word.style.bold or passage.text.startswith("**"), round(word.style.size)


def _lists(pages: Pages, passages: Sequence[Passage]) -> Iterator[_Typed]:
    """Runs of lines of one form. A line between them is a note on a row, or the title of a group."""
    rows: _Typed = []
    usual, last, title, spacing, margin = None, -9, None, 0.0, 0.0
    for at, passage in enumerate(passages):
        tokens, is_near = passage.tokens, passage.gap < _WIDE_GAP and at == last + 1
        if len(tokens) < 6 and words_of(passage.text) in phrases("carried"):
            last += at == last + 1
            continue
        is_terse = len(tokens) <= _MOST_TOKENS and not is_sentence(passage) and passage.text[-1] != ":"
        slots = slots_of(pages, tokens, FINEST) if is_terse else []
        has_values = any(slot.key != "text" for slot in slots)
        form = "bulleted" if passage.is_bulleted and slots else (has_values, has_values and slots[0].key == "text")
        is_remark = usual not in ("bulleted", (False, False)) and form in ("bulleted", (False, False))
        is_inset = bool(rows) and tokens[0].sort == "word" and passage.cell.left > margin + 11
        if rows and is_near and (is_inset or is_remark) and not (_is_short(passage) and passage.text.isupper()):
            rows[-1][0].notes.append(_piece(pages, passage))
            last = at
            continue
        if len(slots) > 1 or form == "bulleted":
            is_spaced = at == last + 1 and (
                passage.gap == 9 or abs(passage.gap - spacing) < 0.2 or bool(rows and rows[-1][0].notes)
            )
            is_grouped: bool = bool(title and at == last + 2 and not topic_of(title.text))
            if form != usual or not (is_near or is_spaced or is_grouped):
                yield from _whole(rows)
                rows, usual = [], form
            titles = (title,) if title else rows[-1][0].titles if rows else ()
            context = rows[0][0].context if rows else _context(pages, passages, at)
            names = [pages.document.text[slot.start : slot.end] for slot in slots if slot.key == "text"]
            is_total = has_values and len(names) == 1 and is_sum(names[0])
            rows.append((Row("total" if is_total else "data", [], passage.line, 0.9, 0.9, titles, [], context), tokens))
            rows[-1][0].is_bulleted, last, spacing, margin = passage.is_bulleted, at, passage.gap, passage.cell.left
        title = _piece(pages, passage) if _is_short(passage) and last != at else None
    yield from _whole(rows)


def _whole(rows: _Typed) -> Iterator[_Typed]:
    """A lone line is a list only if it is marked as one, and a lone title is that of the whole list."""
    data = [row for row, _ in rows if row.role == "data"]
    if len(data) > 1 or (data and (data[0].is_bulleted or data[0].titles)):
        for row, _ in rows if len({row.titles for row in data}) == 1 else ():
            row.titles = ()
        yield rows


def _is_dated(passage: Passage) -> bool:
    """Whether it has a period of years, or opens or ends with a date."""
    words = [token for token in passage.tokens if token.sort != "mark"]
    dated = (token for token in words if token.sort in ("period", "date", "number") and re.search(YEAR, token.text))
    is_terse = len(words) < 30 and not is_sentence(passage)
    return is_terse and any(token.sort == "period" or token in (words[0], words[-1]) for token in dated)


def _is_name(passage: Passage, *, is_strict: bool = False) -> bool:
    """Whether it names something, and is no remark."""
    words = [token.text for token in passage.tokens if token.sort == "word" and len(token.text) > 3]
    is_titled = len(words) < 4 - is_strict or share(word[0].isupper() for word in words) > 0.6
    is_plain = not (passage.is_bulleted or passage.text[0].islower() or ":" in passage.text or is_sentence(passage))
    return is_plain and is_titled and len(words) < 15 and not _is_dated(passage)


def _headings(pages: Pages, passages: Sequence[Passage], dated: set[int]) -> list[int]:
    """Short lines that name a known topic, or are in a loud style that records do not open with."""
    styles = {at: _style(pages, passage) for at, passage in enumerate(passages) if _is_short(passage)}
    beside = Counter(style for at, style in styles.items() if not dated.isdisjoint(range(at - 1, at + 3)))

    def is_heading(at: int) -> bool:
        text, is_loud = passages[at].text, any(styles[at][:2])
        words = set(words_of(text)) - listed("joining") - listed("title_fillers")
        if topic_of(text) and (is_loud or text[-1] == ":" or all(map(topic_of, words))):
            return True
        return is_loud and len(text) > 4 and beside[styles[at]] < 0.6 * len(dated)

    return list(filter(is_heading, styles))


def _blocks(pages: Pages, passages: Sequence[Passage]) -> Iterator[_Typed]:
    """Records of a few lines each, found by their dates or else by their first lines. Like sections are also joined."""
    dated = {at for at, passage in enumerate(passages) if _is_dated(passage)}
    topics: dict[str | None, list[_Typed]] = {}
    for heading, end in pairwise([-1, *_headings(pages, passages, dated), len(passages)]):
        lines = range(heading + 1, end)
        anchors = [at for at in lines if at in dated]
        anchors = [at for at in anchors if not passages[at].is_bulleted] or anchors
        title = _piece(pages, passages[heading]) if heading >= 0 else None
        opening = [at for at in lines[:-1] if _is_name(passages[at]) and _opens_block(pages, passages, at, lines)]
        for starts, reach in ((anchors, _MOST_HEAD_LINES), (opening if len(opening) > 1 else [], 0)):
            if starts and (rows := _block_rows(pages, passages, lines, starts, reach, title)):
                yield rows
                topics.setdefault(title and topic_of(title.text), []).extend([rows] * bool(reach))
    for topic, sections in topics.items():
        if topic not in (None, "other") and len(sections) > 1:
            yield [(replace(row, titles=(row.context[0][0],)), tokens) for rows in sections for row, tokens in rows]


def _opens_block(pages: Pages, passages: Sequence[Passage], at: int, lines: range) -> bool:
    own, below = passages[at : at + 2]
    is_louder = _style(pages, own)[1:3] > _style(pages, below)[1:3]
    return is_louder or ((at == lines.start or own.gap > below.gap + 0.4) and below.gap < _WIDE_GAP)


def _block_rows(
    pages: Pages, passages: Sequence[Passage], lines: range, anchors: list[int], reach: int, title: Piece | None
) -> _Typed:
    """Each record is taken to have as many names above its anchor as the first, and as many below as most."""

    def names(anchor: int, step: int, most: int) -> int:
        near = range(anchor + step, anchor + step * (most + 1), step)
        return len(
            [
                *takewhile(
                    lambda at: at in lines and at not in anchors and _is_name(passages[at], is_strict=step > 0), near
                )
            ]
        )

    def usual(counts: list[int]) -> int:
        return sorted(counts)[(len(counts) - 1) // 2]

    counts = [names(at, -1, reach) for at in anchors]
    above = counts[0] if title and anchors[0] - counts[0] == lines.start else usual(counts)
    firsts = [at - min(count, above) for at, count in zip(anchors, counts, strict=True)]
    ends = [*firsts[1:], lines.stop]
    room = [min(end - at - 1, _MOST_HEAD_LINES - above) for at, end in zip(anchors, ends, strict=True)]
    below = [names(at, 1, most) for at, most in zip(anchors, room, strict=True)]
    context = _context(pages, passages, lines.start if title else firsts[0])[: 1 if title else 3]
    rows: _Typed = []
    for first, anchor, count, end in zip(firsts, anchors, below, ends, strict=True):
        stop = anchor + 1 + min(count, usual(below))
        rest = takewhile(lambda at: title or end < lines.stop or passages[at].gap < _WIDE_GAP, range(stop, end))  # noqa: B023
        row = Row("data", [], passages[first].line, 0.9, 0.9, (), [_piece(pages, passages[at]) for at in rest], context)
        tokens = [token for passage in passages[first:stop] for token in passage.tokens]
        rows += [(row, tokens)] * (len(tokens) <= _MOST_TOKENS and any(token.sort == "word" for token in tokens))
    return rows


def _pairs(pages: Pages, passage: Passage) -> Iterator[tuple[Piece, Piece]]:
    """Each caption of a line, which has a colon or a cell to itself, and its value."""
    text, start, end = pages.document.text, passage.tokens[0].start, passage.tokens[-1].end
    line = text[start:end]
    captions = [(*match.span(1), match.end()) for match in _CAPTION.finditer(line)] if ":" in line else []
    cells = [token.start - start for token in passage.tokens if token.is_parted]
    if not captions and len(cells) in (2, 4) and line[0].isalpha() and not passage.is_bulleted:
        captions = [(a, len(line[:b].rstrip(" \t|")), b) for a, b in zip(cells[::2], cells[1::2], strict=True)]
    for (first, last, opening), following in zip(captions, [*captions[1:], (len(line),)], strict=False):
        value = line[opening : following[0]].rstrip(" \t,;|*")
        if value.strip() and last - first < 32:
            value_start = start + opening + len(value) - len(value.lstrip())
            yield pages.between(start + first, start + last), pages.between(value_start, start + opening + len(value))


def _captioned(pages: Pages, passages: Sequence[Passage]) -> Iterator[Grid]:
    """Records in which each value follows its caption. One ends where a caption comes again."""
    pairs = [(at, *pair) for at, passage in enumerate(passages) for pair in _pairs(pages, passage)]
    counts, paired = Counter(caption.text for _, caption, _ in pairs), {at for at, *_ in pairs}
    most = max(counts.values(), default=0)
    runs: list[list[Record]] = []
    last, opener = -99, ""
    for at, caption, value in (pair for pair in pairs if counts[pair[1].text] > 1 or (most == 1 and len(pairs) < 9)):
        is_known = bool(runs) and any(caption.text in pieces for _, pieces, _ in runs[-1][-2:])
        if at > last + 2 + 10 * is_known or (not is_known and runs and runs[-1][2:] and counts[caption.text] > 2):
            runs.append([])
            opener = caption.text
        if not runs[-1] or caption.text == opener or caption.text in runs[-1][-1][1]:
            has_title = at > 0 and at - 1 not in paired and most > 1 and not is_sentence(passages[at - 1])
            title = {"": _piece(pages, passages[at - 1])} if has_title else {}
            context = runs[-1][0][0].context if runs[-1] else _context(pages, passages, at)
            runs[-1].append((Row("data", [], passages[at].line, 0.9, 0.9, context=context), title, {}))
        runs[-1][-1][1][caption.text], runs[-1][-1][2][caption.text], last = value, caption, at
    for records in runs:
        is_titled = share("" in pieces for _, pieces, _ in records) > 0.7
        for _, pieces, _ in () if is_titled else records:
            pieces.pop("", None)
        if full := [record for record in records if len(record[1]) > 1]:
            yield grid_of("captioned", full)


def _stacked(pages: Pages, passages: Sequence[Passage]) -> Iterator[Grid]:
    """A table that was flattened to one cell a line: some headings, and then rounds of as many like cells."""
    figures = [len(each.tokens) < 3 and each.tokens[0].sort not in ("word", "mark", "period") for each in passages]
    start = 0
    while start < len(passages):
        headings = len([*takewhile(_is_short, passages[start : start + _MOST_STACKED_COLUMNS])])
        for width in range(headings, 1, -1):
            form, end = figures[start + width : start + 2 * width], start + 2 * width
            while any(form) and figures[end : end + width] == form:
                end += width
            if end > start + 2 * width:
                cells = [_piece(pages, passage) for passage in passages[start:end]]
                context, firsts = _context(pages, passages, start), range(width, len(cells), width)
                rows = [
                    Row("data", [*cells[at : at + width]], passages[start + at].line, context=context) for at in firsts
                ]
                yield Grid("stacked", [(0.0, 0.0)] * width, [[cell] for cell in cells[:width]], rows)
                start = end - 1
                break
        start += 1
