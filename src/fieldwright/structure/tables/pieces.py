"""The pieces of text that tables are made of, and the lines and columns that they stand in."""

from __future__ import annotations

import re
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import accumulate, pairwise
from typing import Literal, NamedTuple

from fieldwright.documents.document import Document, Shape, Span, Word

Kind = Literal["text", "number", "date", "code", "blank"]
Source = Literal["markup", "ruled", "aligned", "ragged", "listed", "blocks", "captioned", "stacked"]
Extent = tuple[float, float]

_SIGN = r"[$€£¥₹₩₽]"
_NUMBER = re.compile(
    rf"[-−–+(<>~≤≥@ ]*(?:[A-Z]{{0,3}}{_SIGN}|[A-Z]{{3}} |Rp\.?|R[sM]\.?|kr\.?|R )?[-−–+( ]*"
    r"(\d{1,3}(?:[ '’]\d{3})+(?:[.,]\d+)?|\d[\d.,]*|[.,]\d+)"
    rf"[-–) ]*(?:%|{_SIGN}|[^\W\d]{{1,4}}\.?)?[-)*†‡+ ]*(?:\(\w\))?"
)
_DATE = re.compile(
    r"\d{1,4}([./-])\w{1,3}\1\d{2,4}\.?(?:,? \d\d?:.{2,8})?|\d\d?/\d\d?|\d\d?\.\d\d\."
    r"|\d\d?:\d\d\S{0,3}(?: ?[apAP][mM])?"
    r"|(?:\w{2,3},? )?(?:\d\d?\w{0,2}\.?[ -][^\W\d]{3,9}\.?|[^\W\d]{3}\.? \d\d?),?(?:[ -]\d{2,4})?"
    r"|[^\W\d]{3,9}\.? \d\d?, \d{4}|\d{4}年\S+"
)
_BLANK = re.compile(r"[-–—−_.·…*/ ]+|[nN][./]?[aA]\.?|" + _SIGN + r" ?[-–—]*")
_LEADERS = re.compile(r"^[-+=]{5,}$|\.{3,}|_{3,}|…+|-{4,}|={3,}|^\.\.?$|^[⁰¹²³⁴-⁹⁽⁾ᵃᵇᶜᵈᵉ˒]+$")
_PLAIN_FIGURE = re.compile(rf"[-−+(]?{_SIGN}?[1-9]?[\d.,]*\d[%)]?|[-–—]")
_SPACED_THOUSANDS = re.compile(r"\d{3}(?:[.,]\d+)?\)?")
_LONE_SIGN = re.compile(rf"{_SIGN}|\(")
_DECIMALS = re.compile(r"[.,](\d{1,2}|\d{4,})$")
_DELIMITER = re.compile("[|│┃║,;]")
_WIDE_JOINT = re.compile(r"(?<=[\u3000-\u9fff]) (?=[\u3000-\u9fff])")


class Piece(NamedTuple):
    """Words that belong together, and the columns from `first` to `last` that they stand in."""

    words: tuple[Word, ...]
    text: str
    left: float
    right: float
    kind: Kind
    first: int = 0
    last: int = 0
    merged: bool = False
    """Whether it also belongs to other rows."""
    breaks: tuple[int, ...] = ()
    """Where in the text a further bullet or note starts."""

    def at(self, first: int, last: int) -> Piece:
        return Piece(self.words, self.text, self.left, self.right, self.kind, first, last, self.merged)

    @property
    def height(self) -> float:
        return self.words[0].bottom - self.words[0].top or 1.0

    @property
    def lines(self) -> list[tuple[Word, ...]]:
        words = self.words
        starts = [at for at in range(1, len(words)) if words[at].top - words[at - 1].top > self.height / 2]
        return [words[start:end] for start, end in pairwise([0, *starts, len(words)])]

    @property
    def spans(self) -> tuple[Span, ...]:
        spans: list[Span] = []
        for word in self.words:
            is_next = spans and 0 <= word.start - spans[-1].end <= 1
            spans.append(Span(spans.pop().start if is_next else word.start, word.end))
        return tuple(spans)


@dataclass(slots=True)
class Strip:
    """One line of a table, or all the lines of a row that is ruled off."""

    pieces: list[Piece]
    line: int
    page: int
    top: float
    bottom: float
    band: int = -1
    """Strips between the same two rules share it."""
    whole: bool = False
    """Whether it is known to be a whole row."""


@dataclass(slots=True)
class Frame:
    """Strips on common columns, before it is known which of them are a table."""

    source: Source
    columns: list[Extent]
    strips: list[Strip]


class Pages:
    """A document's pieces and shapes, each worked out once."""

    def __init__(self, document: Document) -> None:
        self.document = document
        self._pieces: dict[int, list[Piece]] = {}
        self.aside: set[int] = set()
        """The offsets of the words that stand right of a page's gutter."""
        self.shapes: dict[tuple[int, str], list[Shape]] = defaultdict(list)
        """By page and kind, from the top. Rules are `across` or `down`."""
        for shape in sorted(document.shapes, key=lambda shape: shape.top):
            way = "across" if shape.right - shape.left > shape.bottom - shape.top else "down"
            self.shapes[shape.page, way if shape.kind == "rule" else shape.kind].append(shape)

    def starting(self, page: int, kind: str, top: float, bottom: float) -> list[Shape]:
        """The shapes whose top lies between two heights."""
        shapes = self.shapes[page, kind]
        start = bisect_left(shapes, top, key=lambda shape: shape.top)
        return shapes[start : bisect_right(shapes, bottom, key=lambda shape: shape.top)]

    def crossing(self, page: int, kind: str, height: float) -> list[Shape]:
        return [shape for shape in self.shapes[page, kind][-2000:] if shape.top < height < shape.bottom]

    def piece(self, words: Sequence[Word]) -> Piece:
        text = " ".join([self.document.text[word.start : word.end] for word in words])
        text = text if text.isascii() else _WIDE_JOINT.sub("", text)
        left, right = min([word.left for word in words]), max([word.right for word in words])
        return Piece(tuple(words), text, left, right, kind_of(text))

    def between(self, start: int, end: int) -> Piece:
        """A stretch of the text, which may start or end inside a word."""
        words = self.document.words(Span(start, end))
        own = (word for word in words if (word.start in self.aside) == (words[0].start in self.aside))
        return self.piece([part_of(word, max(start - word.start, 0), min(end, word.end) - word.start) for word in own])

    def joined(self, pieces: Sequence[Piece]) -> Piece:
        if len(pieces) == 1:
            return pieces[0]
        whole = self.piece([word for piece in pieces for word in piece.words])
        return whole.at(min(piece.first for piece in pieces), max(piece.last for piece in pieces))

    def delimited(self, index: int) -> dict[int, list[Word]]:
        """The words of a line by the number of bars, commas or semicolons before them, if such marks part its cells."""
        line, text = self.document.lines[index], self.document.text
        words = [word for cell in line.cells for word in cell.words if text[word.start : word.end] != "|"]
        start = self.document.lines[index - 1].end if index else 0
        opening = text[start : words[0].start].replace("\f", "\n").rpartition("\n")[2] if words else ""
        gaps = [opening, *(text[one.end : other.start] for one, other in pairwise(words))]
        slots: dict[int, list[Word]] = defaultdict(list)
        for word, place in zip(words, accumulate(len(_DELIMITER.findall(gap)) for gap in gaps), strict=False):
            slots[place].append(word)
        is_printed_bar = line.cells[0].words[0].box is not None and max(slots, default=0) < 2
        return slots if any(slots) and not is_printed_bar else {}

    def pieces(self, index: int) -> list[Piece]:
        """A line's cells, less leaders and footnote marks, and parted between figures."""
        if index not in self._pieces and (slots := self.delimited(index)):
            # Delimiters part a line's cells whether or not they line up.
            self._pieces[index] = [
                self.piece(words)._replace(left=at * 90.0, right=at * 90.0 + 60) for at, words in slots.items()
            ]
        if index not in self._pieces:
            found: list[Piece] = []
            for piece in (
                self.piece(run) for cell in self.document.lines[index].cells for run in self._runs(cell.words)
            ):
                if found and piece.kind == "number" and _LONE_SIGN.fullmatch(found[-1].text):
                    found[-1] = self.joined([found[-1], piece])._replace(left=piece.left)
                elif found and piece.text in ("%", ")", "€") and found[-1].kind == "number":
                    found[-1] = self.joined([found[-1], piece])
                else:
                    found.append(piece)
            self._pieces[index] = found
        return self._pieces[index]

    def strip(self, index: int, pieces: list[Piece]) -> Strip:
        line = self.document.lines[index]
        return Strip(pieces, index, line.page, line.top, line.bottom)

    def _runs(self, words: Sequence[Word]) -> Iterator[list[Word]]:
        texts = [self.document.text[word.start : word.end] for word in words]
        are_figures = len(words) > 1 and all(map(_PLAIN_FIGURE.fullmatch, texts)) and texts[1] not in "-–—"
        if are_figures and kind_of(" ".join(texts)) != "number" and not all(map(str.isdigit, texts)):
            starts = [at for at, text in enumerate(texts) if not at or not _SPACED_THOUSANDS.fullmatch(text)]
            yield from (list(words[start:end]) for start, end in pairwise([*starts, len(words)]))
            return
        run: list[Word] = []
        for word, text in zip(words, texts, strict=True):
            done = 0
            for leader in _LEADERS.finditer(text):
                run += [part_of(word, done, leader.start())] * (leader.start() > done)
                done = leader.end()
                if run and leader[0][0] in "._…-=":
                    yield run
                    run = []
            run += [part_of(word, done, len(text)) if done else word] * (done < len(text))
        if run:
            yield run


def part_of(word: Word, start: int, end: int) -> Word:
    if end - start == word.end - word.start:
        return word
    step = (word.right - word.left) / (word.end - word.start)
    left, right = word.left + start * step, word.left + end * step
    return word._replace(start=word.start + start, end=word.start + end, left=left, right=right)


@lru_cache(maxsize=16_384)
def kind_of(text: str) -> Kind:
    if len(text) > 32:
        return "text"
    if _BLANK.fullmatch(text):
        return "blank"
    digits = sum(map(str.isdigit, text))
    if not digits:
        return "text"
    is_number = _NUMBER.fullmatch(text)
    if _DATE.fullmatch(text) and not (is_number and text[-3:].lower() in ("pcs", "stk", "hrs", "box", "lbs", "min")):
        return "date"
    return "number" if is_number else "code" if " " not in text or 2 * digits >= len(text) else "text"


@lru_cache(maxsize=16_384)
def figure(text: str) -> float | None:
    """A number's size, near enough to test sums and products without knowing the document's conventions."""
    if not (number := _NUMBER.fullmatch(text)):
        return None
    written = number[1].rstrip(".,")
    decimals = _DECIMALS.search(written) or re.search(r"^0?[.,](\d{3})$", written)
    size = int("".join(filter(str.isdecimal, written))[:18] or 0) / 10.0 ** (len(decimals[1]) if decimals else 0)
    is_negative = any(sign in text for sign in "-−–") or "(" in text[: number.start(1)]
    return -size if is_negative else size


def multiplies(count: float, price: float, total: float) -> bool:
    """Whether the product is the total, allowing for a price that was rounded to the cent."""
    slack = min(0.005 * abs(count), 0.005 * abs(total)) + min(0.0101, 0.03 * abs(total))
    return abs(abs(count * price) - abs(total)) <= slack and (total != 0 or (count != 0 and price == 0))


def overlapped(left: float, right: float, columns: Sequence[Extent]) -> range:
    """The columns that a stretch touches. If there is none, the range is empty and starts at the next."""
    return range(
        bisect_right(columns, left, key=lambda column: column[1]),
        bisect_left(columns, right, key=lambda column: column[0]),
    )


def misalignment(left: float, right: float, column: Extent) -> float:
    return min(abs(left - column[0]), abs(right - column[1]), abs(left + right - column[0] - column[1]) / 2)


def share(flags: Iterable[object]) -> float:
    counted = list(map(bool, flags))
    return sum(counted) / len(counted) if counted else 0.0
