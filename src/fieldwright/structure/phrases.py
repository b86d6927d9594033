"""A document's lines cut into phrases and tick boxes: the parts that forms are made of."""

from __future__ import annotations

import re
import unicodedata
from bisect import bisect_left, bisect_right
from collections import Counter, defaultdict
from collections.abc import Container, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import groupby, pairwise
from typing import NamedTuple

from fieldwright.documents.document import PLAIN, Document, Line, Shape, Span, Style
from fieldwright.structure.words import answer

_EMPTY = "☐□▢◻❏❐❑❒○◯◦⚪\uf06f\uf070\uf071\uf072\uf0a8\uf0a1\uf06d\uf0a3"
_TICKED = "☑☒⊠⊗◉⦿✅🗹🗷\uf0fe\uf0fd\uf078\uf0a4\uf052\uf054\uf053"
_SOLID = "■◼●⚫\uf06e\uf06c"
"""Ticked boxes in a document that has empty ones, and else bullets."""
_MARKS = "✓✔✗✘✕√\uf0fc\uf0fb"
_TOKEN = re.compile(
    rf"""
    (?P<box> (?<![^\W\d])[\[(](?:\ {{1,3}}|\ ?[xX*•{_MARKS}]\ ?)[\])] | \[_?\] | [{_EMPTY}{_TICKED}{_SOLID}{_MARKS}] )
    | (?P<leader> (?:[.·]\ ?){{3,}} | _{{2,}} | (?<!\S)_ | …+ | [-=─━]{{3,}} | (?<!\S)\.(?!\S) )
    | (?P<bar> [|│¦、。] | (?<!\S)[•·▪](?!\S) ) | \*\*
    | (?P<word>
        (?: (?!\.\.\.|__|---|\*\*|\[[ xX]\])[^\s:|│、。…{_EMPTY}{_TICKED}{_SOLID}] | :(?=//) | (?<=\d):(?=\d) )+ :? | :
    )
    """,
    re.VERBOSE,
)
_CURRENCY_SIGNS = frozenset("$€£¥₹")
_PART_OF_FIGURE = re.compile(r"\(?(?:\d{1,4}[/–)-])+")
_MISREAD_BOX = re.compile(r"[^\dYN]")
_SMALLEST_BOX, _LARGEST_BOX = 6.0, 16.0
_LONGEST_RUN = 80
_SHORTEST_COMB = 4
_LONGEST_CIRCLED = 4


class Token(NamedTuple):
    """A word, or the part of one that a colon or a leader sets off."""

    text: str
    start: int
    end: int
    left: float
    top: float
    right: float
    bottom: float
    style: Style = PLAIN


@dataclass(eq=False, slots=True)
class Run:
    """Words of a line with no wide gap, rule, leader or box between them; or one tick box."""

    tokens: list[Token]
    line: int
    page: int
    ticked: bool | None = None
    """None for words."""
    framed: bool = True
    """False for a mark that stands in no box."""
    after_leader: bool = False
    before_leader: bool = False
    is_bulleted: bool = False
    is_ring: bool = False
    """For a ring around the words that follow, which is read as a ticked box before them."""
    whole: Phrase = field(init=False, repr=False)
    _parts: dict[tuple[int, int], Phrase] = field(default_factory=dict, repr=False)

    def part(self, first: int, last: int) -> Phrase:
        if last - first == len(self.tokens):
            return self.whole
        return self._parts.get((first, last)) or self._parts.setdefault((first, last), Phrase([(self, first, last)]))


class Phrase:
    """Part of a run, a run, or several that are read as one."""

    __slots__ = ("bottom", "first", "height", "last", "left", "parts", "right", "runs", "text", "tokens", "top")

    def __init__(self, parts: Sequence[tuple[Run, int, int]]) -> None:
        self.parts = tuple(parts)
        self.runs = [run for run, _, _ in parts]
        self.first, self.last = self.runs[0], self.runs[-1]
        self.tokens = [token for run, first, last in parts for token in run.tokens[first:last]]
        texts, starts, ends, lefts, tops, rights, bottoms, _ = zip(*self.tokens, strict=True)
        self.text: str = texts[0]
        for text, start, end in zip(texts[1:], starts[1:], ends, strict=False):
            self.text += text if start == end else " " + text
        self.left: float = min(lefts)
        self.top: float = min(tops)
        self.right: float = max(rights)
        self.bottom: float = max(bottoms)
        self.height: float = max(bottoms[0] - tops[0], 1.0)

    def __add__(self, other: Phrase) -> Phrase:
        return Phrase(self.parts + other.parts)

    def __repr__(self) -> str:
        return f"Phrase({self.text!r})"

    @property
    def spans(self) -> tuple[Span, ...]:
        """One for each run."""
        return tuple(Span(run.tokens[first].start, run.tokens[last - 1].end) for run, first, last in self.parts)

    def spans_of(self, start: int, end: int) -> tuple[Span, ...]:
        """Where this range of `text` stands in the document."""
        spans, at = [], 0
        for run, first, last in self.parts:
            edges = []
            for token in run.tokens[first:last]:
                at = self.text.index(token.text, at) + len(token.text)
                if (before := start - at + len(token.text)) < len(token.text) and (after := at - end) < len(token.text):
                    edges += [token.start + max(before, 0), token.end - max(after, 0)]
            spans += [Span(edges[0], edges[-1])] if edges else []
        return tuple(spans)

    @property
    def starts_run(self) -> bool:
        return self.parts[0][1] == 0

    @property
    def ends_run(self) -> bool:
        return self.parts[-1][2] == len(self.last.tokens)

    @property
    def is_closed(self) -> bool:
        """Whether it ends as captions do."""
        return self.text.endswith((":", "?"))

    @property
    def is_box(self) -> bool:
        return self.first.ticked is not None


class Rules:
    """The straight lines of a document that run one way, by page."""

    def __init__(self, lines: Sequence[tuple[int, float, float, float]]) -> None:
        """Each line is its page, where it lies, and from where to where it runs."""
        self._lines = sorted(set(lines))

    def squares(self, across: Rules) -> Iterator[Shape]:
        """The small squares that these lines, which run down, enclose with those that run across."""
        for index, (page, left, top, bottom) in enumerate(self._lines):
            first = bisect_left(self._lines, (page, left + _SMALLEST_BOX), index)
            last = bisect_left(self._lines, (page, left + _LARGEST_BOX), index)
            for _, right, start, end in self._lines[first : min(last, first + 60)]:
                if (low := max(top, start) - 1.5) + _SMALLEST_BOX < (high := min(bottom, end) + 1.5):
                    for upper, lower in pairwise(across.between(page, low, high, (left + right) / 2)):
                        if 0.75 < (lower - upper) / (right - left) < 1.3:
                            yield Shape("frame", page, left, upper, right, lower)

    def between(self, page: int, low: float, high: float, along: float) -> list[float]:
        """Where the lines lie that are within this range and pass this point."""
        first, last = bisect_left(self._lines, (page, low)), bisect_left(self._lines, (page, high))
        return [at for _, at, start, end in self._lines[first : min(last, first + 400)] if start <= along <= end]


def rules_of(document: Document) -> tuple[Rules, Rules]:
    """The lines that run across, and those that run down."""
    across, down = [], []
    for kind, page, left, top, right, bottom in document.shapes:
        if kind in ("cell", "header"):
            across += [(page, top, left, right), (page, bottom, left, right)]
            down += [(page, left - 1, top, bottom), (page, right - 1, top, bottom)]
        elif kind == "rule" and right - left > bottom - top:
            across.append((page, (top + bottom) / 2, left, right))
        elif kind == "rule":
            down.append((page, (left + right) / 2, top, bottom))
    return Rules(across), Rules(down)


def runs_of(document: Document, across: Rules, down: Rules, skipped: Container[int] = ()) -> list[list[Run]]:
    """For each line, its runs from left to right. The lines of skipped pages have none."""
    has_boxes = any(glyph in document.text for glyph in _EMPTY)
    is_markup = any(shape.kind in ("cell", "header") for shape in document.shapes)
    drawn = _drawn_boxes([*document.shapes, *(() if is_markup else down.squares(across))])
    rows = [
        [] if line.page in skipped else list(_cut(document.text, line, at, down, drawn, has_boxes))
        for at, line in enumerate(document.lines)
    ]
    for run in (run for row in rows for run in row):
        run.whole = Phrase([(run, 0, len(run.tokens))])
    _place_boxes(rows, document, drawn)
    return rows


class _Drawn:
    """The frames and marks of one page, from top to bottom."""

    def __init__(self) -> None:
        self.frames: list[Shape] = []
        self.marks: list[Shape] = []
        self.rings: list[Shape] = []
        self.used: set[Shape] = set()
        """The frames that hold text, a box's glyph included."""

    @staticmethod
    def touching(shapes: list[Shape], token: Token | Shape) -> list[Shape]:
        """The shapes that hold the token's middle, or whose middle it holds."""
        x, y = (token.left + token.right) / 2, (token.top + token.bottom) / 2
        first, last = (bisect_left(shapes, y + reach, key=lambda shape: shape.top) for reach in (-30, 15))
        return [
            shape
            for shape in shapes[first:last]
            if (shape.left <= x <= shape.right and shape.top <= y <= shape.bottom)
            or (
                token.left <= (shape.left + shape.right) / 2 <= token.right
                and token.top <= (shape.top + shape.bottom) / 2 <= token.bottom
            )
        ]


def _drawn_boxes(shapes: Sequence[Shape]) -> dict[int, _Drawn]:
    pages: dict[int, _Drawn] = defaultdict(_Drawn)
    for shape in sorted(
        {shape for shape in shapes if shape.kind in ("frame", "mark", "ring")}, key=lambda shape: (shape.top, shape)
    ):
        drawn = pages[shape.page]
        if shape.kind != "frame":
            (drawn.marks if shape.kind == "mark" else drawn.rings).append(shape)
        elif not drawn.touching(drawn.frames, shape):
            drawn.frames.append(shape)
    for drawn in pages.values():
        # Frames that abut are the teeth of a comb.
        for frame in drawn.frames:
            width = frame.right - frame.left
            if teeth := drawn.touching(
                drawn.frames, frame._replace(left=frame.right + 0.4 * width, right=frame.right + 0.6 * width)
            ):
                drawn.used.update([frame, *teeth])
    return pages


def _tokens(text: str, line: Line) -> Iterator[tuple[str, Token, bool]]:
    """Each token with its kind, and whether it opens a cell."""
    words = [word for cell in line.cells for word in cell.words]
    starts, opening = [word.start for word in words], {cell.start for cell in line.cells}
    for match in _TOKEN.finditer(text, line.start, line.end):
        start, end = match.span()
        first, last = words[bisect_right(starts, start) - 1], words[bisect_left(starts, end) - 1]
        left = first.left + (first.right - first.left) * (start - first.start) / (first.end - first.start)
        right = last.right - (last.right - last.left) * max(last.end - end, 0) / (last.end - last.start)
        style = first.style if text[max(start - 2, 0) : start] != "**" else first.style._replace(bold=True)
        if match.lastgroup and not (first.style.raised and not match[0].isascii()):
            yield (
                match.lastgroup,
                Token(match[0], start, end, left, first.top, right, first.bottom, style),
                start in opening,
            )


def _cut(text: str, line: Line, at: int, down: Rules, pages: dict[int, _Drawn], has_boxes: bool) -> Iterator[Run]:
    tokens = _with_whole_figures(_without_combs(list(_tokens(text, line))))
    drawn = pages[line.page]
    run: Run | None = None
    leader = is_open = False
    circled = _circled([token for kind, token, _ in tokens if kind == "word"], drawn) if drawn.rings else {}
    for index, (kind, token, opens) in enumerate(tokens):
        if index and circled.get(token) != circled.get(tokens[index - 1][1]):
            is_open = False
        if token in circled and not is_open:
            mark = token._replace(text="☒", end=token.start, left=token.left - 4, right=token.left - 1)
            yield Run([mark], at, line.page, ticked=True, framed=False, is_ring=True)
        frames = drawn.touching(drawn.frames, token) if drawn.frames and kind != "leader" else []
        if len(frames) == 1 and kind == "word" and token.right - token.left > 1.6 * (frames[0].right - frames[0].left):
            token, frames = _beside(token, frames[0]), []
        if token.text in _SOLID and not has_boxes and not frames:
            kind = "bar"
        elif frames and _MISREAD_BOX.fullmatch(token.text) and line.cells[0].words[0].quality < 1:
            kind, token = "box", token._replace(text="☐")
        elif token.text in ("x", "X", "×") and (frames or _stands_alone(tokens, index)):
            kind = "box"
        elif frames and kind != "box" and _is_symbol(token.text):
            kind, token = "box", token._replace(text="☒")
        elif kind == "box" and token.text[0] == "(" and token.right - token.left > 2 * (token.bottom - token.top):
            kind = "leader"  # The brackets around an area code.
        if kind == "box" or (kind == "word" and token.text.isalnum()):
            drawn.used.update(frames)
        if kind == "box":
            ticked = token.text not in _EMPTY and bool(token.text.strip("[]() _"))
            framed = bool(frames) or token.text not in f"xX×{_MARKS}"
            ticked = ticked or bool(drawn.touching(drawn.marks, token))
            if run and run.ticked is not None and token.left < run.tokens[0].right - 1:
                run.ticked, run.framed = run.ticked or ticked, True
            else:
                yield (run := Run([token], at, line.page, ticked, framed, after_leader=leader))
            leader = is_open = False
        elif kind != "word":
            leader, is_open = kind == "leader", False
            if run and leader:
                run.before_leader = True
        elif token.text == ":":
            if run and run.ticked is None:
                last = run.tokens[-1]
                run.tokens[-1] = last._replace(text=last.text.removesuffix(":") + ":")
            is_open = False
        elif token.text in _CURRENCY_SIGNS and (opens or leader) and _is_last_of_cell(tokens, index):
            is_open = False  # The sign that is printed at the edge of an amount's box.
        elif (
            run
            and is_open
            and not opens
            and len(run.tokens) < _LONGEST_RUN
            and not _is_parted(run.tokens[-1], token, line.page, down, drawn)
        ):
            run.tokens.append(token)
        else:
            is_bulleted = token.text in ("-", "*") or (index > 0 and tokens[index - 1][1].text in "•·▪●■")
            yield (run := Run([token], at, line.page, after_leader=leader, is_bulleted=is_bulleted))
            leader, is_open = False, True


def _circled(words: list[Token], drawn: _Drawn) -> dict[Token, Shape]:
    """The words that a ring holds, if they are few enough to be an option."""
    rings = {
        word: ring
        for word in words
        for ring in drawn.touching(drawn.rings, word)
        if word.right - word.left < 1.2 * (ring.right - ring.left)
        and ring.top < (word.top + word.bottom) / 2 < ring.bottom
    }
    counts = Counter(rings.values())
    return {word: ring for word, ring in rings.items() if counts[ring] <= _LONGEST_CIRCLED}


def _is_symbol(text: str) -> bool:
    """Symbol fonts give their ticks and dots any code."""
    return len(text) == 1 and unicodedata.category(text) in ("Co", "So", "Cc")


def _beside(token: Token, frame: Shape) -> Token:
    """The word without the box that OCR took for its first or last character."""
    if frame.left - token.left < token.right - frame.right:
        cut = not token.text[0].isascii() and unicodedata.category(token.text[0]) in ("Lo", "So")
        return token._replace(text=token.text[cut:] or token.text, start=token.start + cut, left=frame.right + 1)
    return token._replace(right=frame.left - 1)


def _is_last_of_cell(tokens: list[tuple[str, Token, bool]], index: int) -> bool:
    return index + 1 == len(tokens) or tokens[index + 1][2] or tokens[index + 1][0] != "word"


def _stands_alone(tokens: list[tuple[str, Token, bool]], index: int) -> bool:
    """Whether a letter x is a tick: it has a cell or a blank to itself, or a yes or no beside it."""
    opens = index == 0 or tokens[index][2] or tokens[index - 1][0] != "word"
    beside = tokens[max(index - 1, 0) : index + 2]
    return (opens and _is_last_of_cell(tokens, index)) or any(answer(each.text) is not None for _, each, _ in beside)


def _is_parted(one: Token, other: Token, page: int, down: Rules, drawn: _Drawn) -> bool:
    if down.between(page, one.right - 0.5, other.left + 0.5, (one.top + one.bottom) / 2):
        return True
    gap = one._replace(left=one.right, right=other.left)
    return other.left - one.right > 5 and bool(drawn.touching(drawn.frames, gap))


def _without_combs(tokens: list[tuple[str, Token, bool]]) -> list[tuple[str, Token, bool]]:
    """Characters that are written one to a box become one token."""
    joined: list[tuple[str, Token, bool]] = []
    for is_single, group in groupby(tokens, key=lambda each: each[0] == "word" and len(each[1].text) == 1):
        teeth = list(group)
        first, last = teeth[0][1], teeth[-1][1]
        if is_single and len(teeth) >= _SHORTEST_COMB:
            gaps = [b.left - a.right for (_, a, _), (_, b, _) in pairwise(teeth)]
            if min(gaps) < 1.3 * (height := first.bottom - first.top) and max(gaps) < 3.2 * height:
                spaces = ["", *(" " * (gap > min(gaps) + 0.8 * height) for gap in gaps)]
                text = "".join(space + token.text for space, (_, token, _) in zip(spaces, teeth, strict=True))
                teeth = [("word", first._replace(text=text, end=last.end, right=last.right), True)]
        joined += teeth
    return joined


def _with_whole_figures(tokens: list[tuple[str, Token, bool]]) -> list[tuple[str, Token, bool]]:
    """A date or number that is written around printed slashes, dashes or brackets becomes one token."""
    joined: list[tuple[str, Token, bool]] = []
    for kind, token, opens in tokens:
        if len(joined) > 1 and token.text[0].isdigit() and joined[-1][1].text in ("/", "-", "–", ")"):
            (_, first, opened), (_, sign, _) = joined[-2:]
            is_near = max(sign.left - first.right, token.left - sign.right) < 3 * (first.bottom - first.top)
            if is_near and (opens or joined[-1][2]) and _PART_OF_FIGURE.fullmatch(first.text + sign.text):
                whole = first._replace(text=first.text + sign.text + token.text, end=token.end, right=token.right)
                joined[-2:] = [("word", whole, opened)]
                continue
        joined.append((kind, token, opens))
    return joined


def _place_boxes(rows: list[list[Run]], document: Document, pages: dict[int, _Drawn]) -> None:
    """Put each drawn box that holds no text into the line that is most nearly level with it."""
    for page, numbers in groupby(range(len(rows)), key=lambda at: document.lines[at].page):
        drawn = pages[page]
        levels = sorted(((document.lines[at].top + document.lines[at].bottom) / 2, at) for at in numbers)
        for frame in drawn.frames:
            if frame in drawn.used:
                continue
            y = (frame.top + frame.bottom) / 2
            near = bisect_left(levels, (y, 0))
            _, at = min(levels[max(near - 1, 0) : near + 1], key=lambda level: abs(level[0] - y))
            ticked, start = bool(drawn.touching(drawn.marks, frame)), document.lines[at].start
            run = Run([Token("☒" if ticked else "☐", start, start, *frame[2:])], at, page, ticked)
            run.whole = Phrase([(run, 0, 1)])
            rows[at].insert(bisect_left(rows[at], frame.left, key=lambda other: other.whole.left), run)
