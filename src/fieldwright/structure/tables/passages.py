"""Text that keeps to no columns: its tokens, and its lines joined where they wrap."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import groupby
from typing import NamedTuple

from fieldwright import lang
from fieldwright.documents.document import Cell, Line
from fieldwright.structure.tables.pieces import Pages
from fieldwright.values.lexicon import lexicon

YEAR = r"(?:19|20)\d\d"
BULLET = re.compile(r"[-*+•·▪■◦‣●○➢–—\uf000-\uf8ff]|\(?\d{1,3}[.)]|\(?[a-z]\)")

_WRAPPED_LINE = 45
_LEAST_SIDEBAR_LINES = 6


class Token(NamedTuple):
    start: int
    end: int
    text: str
    sort: str
    """`period`, `date`, `time`, `contact`, `money`, `percent`, `number`, `times`, `code`, `word` or `mark`."""
    is_parted: bool = False
    """Whether it opens a cell or a line."""

    @property
    def is_figure(self) -> bool:
        return self.sort in ("money", "number")


@dataclass(slots=True)
class Passage:
    """A line, with those that it wraps onto."""

    tokens: list[Token]
    line: int
    cell: Cell
    """The first."""
    gap: float
    """The space above, in heights of the type."""
    is_bulleted: bool
    text: str


def _any_of(words: Sequence[str]) -> str:
    return "(?:" + "|".join(map(re.escape, sorted(words, key=len, reverse=True))) + ")"


@cache
def _scanner() -> re.Pattern[str]:
    until, ongoing, since, units, currencies = (
        _any_of(lang.listed(f"table_word.{name}")) for name in ("until", "ongoing", "since", "units", "currencies")
    )
    names = [name for table in (lexicon().months, lexicon().short_months) for each in table.values() for name in each]
    month = rf"(?i:{_any_of([*{*names}])})\b\.?"
    day = (
        rf"\d{{1,4}}(?:\.\d\d?\.|/\d\d?/|-\w{{1,3}}-)\d{{2,4}}|\d\d?[./]{YEAR}|{YEAR}-[01]\d|[0-3]\d/[0-3]\d"
        rf"|\d\d?(?:st|nd|rd|th|\.)? (?:de |of )?{month}(?:,? (?:de )?{YEAR})?"
        rf"|(?=\w+\.? \d){month} (?:{YEAR}|\d\d?(?:st|nd|rd|th)?(?:,? {YEAR})?)"
    )
    time = r"\d\d?(?::[0-5]\d){1,2}(?: ?[apAP][mM])?|\d\d?(?:\.[0-5]\d)? ?[ap]m"
    moment, end = f"(?:{day}|{time}|{YEAR})", r"(?![\w/]|[.,:-]\d)"
    currency = rf"(?:[A-Z]{{0,2}}[$€£¥₹₩₽]|{currencies}\.?(?![^\W\d]))"
    digits = r"\d{1,3}(?: \d{3})+,\d\d|(?:\d )?[1-7][/⁄][2348]|\d[\d.,'’]{0,20}\d|\d|(?<!\.)\.\d\d"
    closing = r"(?![\w/]|[.,:-]\w)|(?=[xX]\W?\d|[xX]\b)"
    patterns = {
        "period": rf"{moment}(?: ?[-–—] ?| {until} )(?:{moment}|(?i:{ongoing})){end}|(?i:{since}) {moment}{end}",
        "date": rf"(?:{day}){end}|(?=[A-Z]\w{{4}})(?i:{_any_of([*lexicon().weekdays])})\b",
        "time": f"(?:{time}){end}",
        "contact": r"[\w.+-]{1,64}@[^\W\d][\w.-]+\w|(?:https?://|www\.)\S+[\w/]"
        r"|(?:\+\d|\(\d{3}\)|\d{3}[-.]\d{3}|0\d{2,4} \d{3})[\d ()./-]{4,16}\d(?:x\d+)?",
        "percent": r"[-−]?\d[\d.,]{0,6} ?%",
        "money": rf"[-−]?{currency} ?[-−]?(?:{digits})(?:,-)?(?:{closing}|(?=/))"
        rf"|[-−]?(?:{digits}) ?{currency}(?! ?\d[\d.,]*\d(?![\d.,]* ?{currency}))"
        rf"|\(\d[\d.,]*[.,]\d\d\)|[-−]?(?=[\d.,'’ ]*[.,]\d\d(?!\d))(?:{digits})(?<=[.,]\d\d)(?:-|(?=[A-Z]\b)|{closing})"
        rf"(?! (?:{units}\b|\w+/\w))",
        "number": rf"[-−]?(?!\d{{7}}|0\d\d)(?:{digits})(?: ?(?:{units}|[^\W\d]{{1,4}}/[^\W\d]+)(?![\w-])|{closing})",
        "times": r"[×@]|[xX*](?=\W{0,2}\d)|(?<=\d)[xX*](?!\w)|[xXà](?= |$)",
        "code": r"\[\S+\]|#?(?=[\w/.-]{0,30}\d)\w(?:[\w/.-]*\w)?|[A-Z]{2,5}(?:-[A-Z]{1,5})+\b",
        "word": r"\w+(?:[-'’/.&+]\w+)*",
        "mark": r"\.{2,}|\*\*|\S",
    }
    return re.compile("|".join(f"(?P<{sort}>{pattern})" for sort, pattern in patterns.items()))


def tokens_of(text: str, cells: Sequence[Cell]) -> list[Token]:
    return [
        Token(*match.span(), match[0], str(match.lastgroup), match.start() == cell.start)
        for cell in cells
        for match in _scanner().finditer(text, cell.start, cell.end)
    ]


def passages_of(pages: Pages) -> list[Passage]:
    """In reading order, with a page's sidebar apart from its main text."""
    document = pages.document
    passages: list[Passage] = []
    for _, page in groupby(enumerate(document.lines), key=lambda pair: pair[1].page):
        for is_aside, flow in enumerate(_flows(list(page))):
            pages.aside.update(word.start for _, cells in flow if is_aside for cell in cells for word in cell.words)
            margin, above = max(cells[-1].right for _, cells in flow), None
            for index, cells in flow:
                first, tokens = cells[0].words[0], tokens_of(document.text, cells)
                height = first.bottom - first.top or 1
                gap = (first.top - above[-1].bottom) / height if above else 9.0
                is_bulleted = (
                    bool(BULLET.fullmatch(document.text, first.start, first.end)) and tokens[-1].end > first.end
                )
                text = document.text[cells[0].start : cells[-1].end]
                if above and gap < 0.7 and not is_bulleted and _wraps(passages[-1], above, cells, margin, text):
                    passages[-1].tokens += [tokens[0]._replace(is_parted=False), *tokens[1:]]
                    passages[-1].text += f" {text}"
                elif tokens := [token for token in tokens if not is_bulleted or token.start >= first.end]:
                    passages.append(Passage(tokens, index, cells[0], gap, is_bulleted, text))
                above = cells if tokens else None
    return passages


def _wraps(passage: Passage, above: Sequence[Cell], cells: Sequence[Cell], margin: float, text: str) -> bool:
    """Whether a line goes on with a long one above it, on which its first word would not have fitted."""
    last, word = above[-1], cells[0].words[0]
    if passage.is_bulleted and len(cells) == 1 and text[0].islower() and cells[0].left > passage.cell.left:
        return True
    if len(cells) > 1 or last.end - last.start < _WRAPPED_LINE or word.style != last.words[-1].style:
        return False
    if word.box is None:
        is_open = passage.tokens[-1].sort == "word" or passage.text[-1] == ","
        return text[0].islower() or (is_open and last.end - last.start > 65 and not passage.is_bulleted)
    return text[0].islower() or last.right + 2 * (word.right - word.left) + 12 > margin


def _flows(lines: list[tuple[int, Line]]) -> Iterator[list[tuple[int, Sequence[Cell]]]]:
    """The two sides of a gutter, if each has lines that are level with none of the other's. Else the whole page."""

    def independence(edge: float) -> int:
        sides = [[line.cells[0].left < edge, line.cells[-1].right > edge] for _, line in lines]
        crossings = sum(cell.left < edge < cell.right for _, line in lines for cell in line.cells)
        return min(sides.count([True, False]), sides.count([False, True])) - 3 * crossings

    starts = sorted(cell.left - 2 for _, line in lines for cell in line.cells if cell.words[0].box)
    edge = max(starts[:: 1 + len(starts) // 30], key=independence, default=None)
    if edge is None or independence(edge) < _LEAST_SIDEBAR_LINES:
        yield [(index, line.cells) for index, line in lines]
        return
    for is_left in (True, False):
        own = ((index, [cell for cell in line.cells if (cell.left < edge) == is_left]) for index, line in lines)
        yield [(index, cells) for index, cells in own if cells]
