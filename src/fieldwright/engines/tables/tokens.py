"""The words of a line, told apart as numbers, dates, codes and marks."""

from __future__ import annotations

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import groupby, pairwise
from typing import Literal, NamedTuple

from fieldwright.documents.document import Document, Line, Span, Word
from fieldwright.engines.tables.vocabulary import is_unit
from fieldwright.structure.tables.pieces import multiplies
from fieldwright.values import Conventions, find, parse

Sort = Literal["word", "number", "percent", "date", "code", "mark", "currency"]

_NUMBER = re.compile(r"(\D{0,6}?)(\d(?:[\d.,'’]{0,24}\d)?|(?<!\.)\.\d\d)(\D{0,12})")
_DATE = re.compile(r"\d{1,4}([./-])\w{1,3}\1\d{2,4}\W?|\d\d?/\d\d\W?|\d\d?:\d\d(:\d\d)?\W?")
_FRACTION = re.compile(r"([1-7])[/⁄]([2348])")
_YEAR = re.compile(r"(19|20)\d\d\W?")
_CENTS = re.compile(r"[.,]\d\d$")
_THOUSANDS_HEAD = re.compile(r"\D{0,2}\d{1,3}( \d{3})*")
_THOUSANDS_TAIL = re.compile(r"\d{3}([.,]\d{1,4})?\D{0,3}")
# Leaders, and the signs of "2x1.50=3.00", part what has no space in it.
_JOINT = re.compile(
    r"(\.{3,}|_{3,}|…+|=|(?<=\d)[x×*@](?=\D?\d+[.,]\d\d(?![\w.]))|(?<=^(?:19|20)\d\d)[-–](?=(?:19|20)\d\d\W?$))"
)
_EMPHASISED = re.compile(r"(?:\*\*(?=[^\W\d]))?(.+?)(?:(?<=[\w:.)])\*\*(?=\W?$)\W?)?")
_BAR = re.compile("[|│┃║]")
_SIGNS = "()[]-−–+*~.,:;"


@dataclass(slots=True)
class Token:
    """A word, or a number with its currency."""

    start: int
    end: int
    left: float
    right: float
    cell: int
    text: str
    sort: Sort
    value: float = 0.0
    money: bool = False
    """Written with cents or a currency."""
    unit: str = ""
    """Letters that are joined to a number, as in "250g", "2x" and "@1.50"."""
    doubt: str | None = None


class _Reading(NamedTuple):
    sort: Sort
    value: float = 0.0
    money: bool = False
    unit: str = ""
    doubt: str | None = None


class Sheet:
    """A document's lines as tokens, which are made when first asked for.

    A currency is folded into the number beside it, unless it has a cell to itself and a column is to be read from it.
    """

    def __init__(self, document: Document, conventions: Conventions, *, has_currency_column: bool) -> None:
        self._has_currency_column = has_currency_column
        self.document = document
        self.conventions = conventions
        self.lines = document.lines
        self._tokens: dict[int, list[Token]] = {}

    def tokens(self, index: int) -> list[Token]:
        if index not in self._tokens:
            self._tokens[index] = self._read_line(self.lines[index])
        return self._tokens[index]

    def text(self, span: Span | Line) -> str:
        return self.document.text[span.start : span.end]

    def between_bars(self, index: int) -> list[list[Token]]:
        """The line's tokens from bar to bar, with the empty cells. A line without bars is one cell."""
        line = self.lines[index]
        after = self.lines[index - 1].end if index else 0
        before = self.lines[index + 1].start if index + 1 < len(self.lines) else len(self.document.text)
        opening = self.document.text[after : line.start].replace("\f", "\n").rpartition("\n")[2]
        closing = self.document.text[line.end : before].replace("\f", "\n").partition("\n")[0]
        bars = [
            bar.start() for bar in _BAR.finditer(self.document.text, line.start - len(opening), line.end + len(closing))
        ]
        cells: list[list[Token]] = [[] for _ in range(len(bars) + 1)]
        for token in self.tokens(index):
            cells[bisect_left(bars, token.start)].append(token)
        return cells

    def gap_above(self, index: int) -> float:
        """The space between this line and the one before, in line heights. It is wide after a page break."""
        return self._gap(index) - self._double_spacing

    @cached_property
    def _double_spacing(self) -> float:
        """The gap that even the closest lines have, if every line is followed by an empty one."""
        gaps = [self._gap(index) for index in range(1, min(len(self.lines), 200))]
        return min(gaps) if len(gaps) > 2 and 0.9 < min(gaps) < 2 else 0.0

    def _gap(self, index: int) -> float:
        line, before = self.lines[index], self.lines[index - 1]
        if index == 0 or line.page != before.page:
            return 9.0
        return (line.top - before.bottom) / (min(line.bottom - line.top, before.bottom - before.top) or 1)

    def _read_line(self, line: Line) -> list[Token]:
        tokens = [token for at, cell in enumerate(line.cells) for word in cell.words for token in self._split(word, at)]
        for token in tokens if self._has_currency_column else ():
            if token.sort == "currency" and len(line.cells[token.cell].words) == 1:
                token.sort = "word"
        if any(token.sort == "number" for token in tokens):
            tokens = _attach_signs(self._join_thousands(self._join_dates(line, tokens)))
        return tokens

    def _join_dates(self, line: Line, tokens: list[Token]) -> list[Token]:
        """Make one token of "3 March 2025"."""
        if not any(_YEAR.fullmatch(token.text) for token in tokens):
            return tokens
        starts = [token.start - line.start for token in tokens]
        joined: list[Token] = []
        done = 0
        for date in find("date", self.text(line), self.conventions):
            at, end = bisect_right(starts, date.start) - 1, bisect_left(starts, date.end)
            first, last = tokens[at], tokens[end - 1]
            if at >= done and end - at > 2 and first.cell == last.cell and _YEAR.fullmatch(last.text):
                text = self.text(Span(first.start, last.end))
                joined += [
                    *tokens[done:at],
                    Token(first.start, last.end, first.left, last.right, first.cell, text, "date"),
                ]
                done = end
        return joined + tokens[done:]

    def _split(self, word: Word, cell: int) -> Iterator[Token]:
        text = self.document.text[word.start : word.end]
        if text.isalpha() and len(text) > 5:
            yield Token(word.start, word.end, word.left, word.right, cell, text, "word")
            return
        step = (word.right - word.left) / len(text)
        plain = _EMPHASISED.fullmatch(text) if "**" in text else None
        at = plain.start(1) if plain else 0
        for part in filter(None, _JOINT.split(plain[1] if plain else text)):
            end = at + len(part)
            left, right = word.left + at * step, word.left + end * step
            yield Token(word.start + at, word.start + end, left, right, cell, part, *_read(part, self.conventions))
            at = end

    def _join_thousands(self, tokens: list[Token]) -> list[Token]:
        """Join "1 250,00", unless it is a count and a price that give the next number."""
        joined: list[Token] = []
        for at, token in enumerate(tokens):
            head = joined[-1] if joined else token
            if (
                head is not token
                and head.sort == token.sort == "number"
                and head.cell == token.cell
                and _THOUSANDS_HEAD.fullmatch(head.text)
                and _THOUSANDS_TAIL.fullmatch(token.text)
                and (_fills_cell(tokens, at) or not self._is_count_and_price(head, token, tokens[at + 1 : at + 6]))
            ):
                reading = _read(head.text.replace(" ", "") + token.text, self.conventions)
                text = f"{head.text} {token.text}"
                joined[-1] = Token(head.start, token.end, head.left, token.right, head.cell, text, *reading)
            elif (
                head is not token
                and head.text.isdigit()
                and head.cell == token.cell
                and _FRACTION.fullmatch(token.text)
            ):
                head.end, head.right, head.value = token.end, token.right, head.value + token.value
            else:
                joined.append(token)
        return joined

    def _is_count_and_price(self, count: Token, price: Token, following: Sequence[Token]) -> bool:
        if price.text[0] == "0":
            return False
        totals = [token.value for token in following if token.sort == "number"]
        totals = [high * 1000 + low for high, low in pairwise(totals)] + (totals[:1] if count.value == 1 else totals)
        is_english = self.conventions.decimal == "." and any(token.cell == price.cell for token in following)
        return is_english or any(multiplies(count.value, price.value, total) for total in totals)


def _fills_cell(tokens: Sequence[Token], at: int) -> bool:
    """Whether the number that ends here has a cell to itself."""
    near = [token for token in tokens[max(at - 3, 0) : at + 3] if token.cell == tokens[at].cell]
    return sum(token.sort != "currency" for token in near) == 2 and tokens[-1].cell > 1


def cells_of(tokens: Sequence[Token]) -> list[list[Token]]:
    return [list(cell) for _, cell in groupby(tokens, key=lambda token: token.cell)]


def span_of(tokens: Sequence[Token]) -> Span:
    return Span(tokens[0].start, tokens[-1].end)


@lru_cache(maxsize=16_384)
def _read(text: str, conventions: Conventions) -> _Reading:
    if not any(character.isdigit() for character in text):
        if _is_currency(text.partition("/")[0].strip("().,:-−")):
            return _Reading("currency")
        return _Reading("word" if any(character.isalpha() for character in text) else "mark")
    if fraction := _FRACTION.fullmatch(text):
        return _Reading("number", int(fraction[1]) / int(fraction[2]))
    if _DATE.fullmatch(text):
        return _Reading("date")
    written = _NUMBER.fullmatch(text)
    number = written and parse("number", "0" * written[2].startswith(".") + written[2], conventions)
    if not written or not number or isinstance(number.value, str):
        return _Reading("code")
    before, digits, after = written.groups()
    is_negative = (
        any(dash in before for dash in "-−–")
        or after in ("-", "CR")
        or ("(" in before and after == ")" and not digits.isdigit())
    )
    value = -abs(number.value) if is_negative else number.value
    has_cents = _CENTS.search(digits) is not None
    prefix, suffix = before.strip(_SIGNS), after.partition("/")[0].strip(_SIGNS)
    if suffix == "%":
        return _Reading("percent", value, doubt=number.doubt)
    if (_is_currency(prefix.lstrip("@")) and before[-1] != "-") or _is_currency(suffix):
        return _Reading("number", value, True, "@" * ("@" in prefix or "/" in after), number.doubt)
    is_flag = has_cents and suffix.isupper() and len(suffix) <= 3
    if prefix in ("", "@", "x", "X", "×") and (not suffix or suffix == "×" or is_unit(suffix) or is_flag):
        is_code = digits.isdigit() and (len(digits) > 7 or (len(digits) > 2 and digits[0] == "0" and digits != "000"))
        unit = "" if is_flag else (prefix or suffix).lower()
        sort: Sort = "code" if is_code and len(digits) != 3 else "number"
        return _Reading(sort, value, has_cents or ",-" in after, unit, number.doubt)
    return _Reading("code")


@lru_cache(maxsize=4096)
def _is_currency(text: str) -> bool:
    is_short = 0 < len(text) <= 3 or text.lower() in ("euro", "euros", "dollars")
    return is_short and not (text.isalpha() and len(text) == 1) and parse("currency", text, Conventions()) is not None


def _attach_signs(tokens: list[Token]) -> list[Token]:
    """Fold each currency, per cent sign and minus into the number beside it."""
    kept: list[Token] = []
    for at, token in enumerate(tokens):
        before = kept[-1] if kept and kept[-1].sort == "number" else None
        after = tokens[at + 1] if at + 1 < len(tokens) and tokens[at + 1].sort == "number" else None
        follows = before is not None and before.cell == token.cell
        leads = after is not None and after.cell == token.cell
        if before and follows and token.text == "%":
            before.sort, before.right, before.money = "percent", token.right, False
        elif before and follows and token.text == "CR":
            before.value = -abs(before.value)
        elif after and leads and token.text in "-−" and kept and kept[-1].cell != token.cell and after.money:
            after.value, after.start = -after.value, token.start
        elif token.sort != "currency":
            kept.append(token)
        elif before and follows and (before.money or not leads):
            before.money, before.right, before.unit = True, token.right, "@" if "/" in token.text else before.unit
        elif at + 1 < len(tokens) and tokens[at + 1].sort == "word" and tokens[at + 1].cell == token.cell:
            token.sort = "word"
            kept.append(token)
        elif after and (leads or after.money):
            after.money, after.left = True, token.left if leads else after.left
            after.value = -abs(after.value) if token.text[0] in "-−" else after.value
        elif not (before and before.money):
            token.sort = "word"
            kept.append(token)
    return kept
