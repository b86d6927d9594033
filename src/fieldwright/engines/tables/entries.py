"""Read one column's value from some tokens."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import lru_cache

from fieldwright.documents.document import Span
from fieldwright.engines.layout.terms import Terms, name_terms, terms
from fieldwright.engines.tables.columns import Column, Columns
from fieldwright.engines.tables.tokens import Sheet, Token, span_of
from fieldwright.engines.tables.vocabulary import Summary
from fieldwright.schemas import Field
from fieldwright.structure.tables.pieces import multiplies
from fieldwright.values import find, parse
from fieldwright.values.lexicon import lexicon
from fieldwright.values.mention import Scalar

_TRUTHS = {True: "yes y true ja oui si sim tak x", False: "no n false nein non nee nao nie"}
_TICKS = {"✓": True, "✔": True, "☑": True, "☒": True, "✗": False, "✘": False, "☐": False}
_NEGATIONS = frozenset(terms("not never t nicht pas niet"))
_ENDINGS = frozenset({"", "d", "ed", "e", "es", "ing", "ure", "ly"})
_TELLING_MARKS = frozenset({*"()&+%\"'<>≤≥", "<=", ">="})
_TRIMMED = " *•·:;,-–—=@"
_NEGATIVE = re.compile(r"-[\d.]")
_WORD_BEFORE = re.compile(r"(?<!\S)[^\s\d,;]+ \Z")
_WORD_AFTER = re.compile(r" [^\s\d]{1,8}(?!\S)")
_DIGIT_OR_POINT = re.compile(r"\d|(?<=\d)[.,](?=\d\d?(?!\d))")
_CLOSING_SIGNS = re.compile(r"(?<=\w)[+-]{1,3}(?=[.,;]?\Z)")


@dataclass(slots=True)
class Entry:
    """A value and where it stands."""

    value: Scalar
    spans: tuple[Span, ...]
    left: float
    right: float
    doubt: str | None = None
    is_itemised: bool = False
    """Whether each span is one item of a list, whatever commas it holds."""
    items: Sequence[Entry] = ()

    def joined(self, below: Entry) -> Entry:
        """This text, continued on the next line."""
        joint = "" if str(self.value).endswith("-") and not str(self.value).endswith(" -") else " "
        return Entry(f"{self.value}{joint}{below.value}", self.spans + below.spans, self.left, below.right)


@dataclass(slots=True, eq=False)
class Row:
    """What one line, or one record of several lines, gives for each column."""

    line: int
    entries: dict[Column, Entry] = field(default_factory=dict)
    anchored: bool = False
    """Whether the line starts a record. Other lines may still continue one."""
    multiplies: bool = False
    bare: bool = False
    """Whether its amount has neither cents nor a currency, and so may be any number."""
    bulleted: bool = False
    ruled: bool = False
    """Whether bars part its cells, so that an empty cell is plainly one of a row."""
    is_plain: bool = False
    """Whether it has a fitting cell under nearly every heading. Such a line is a row as it stands, or else a sum."""
    is_title: bool = False
    """Whether the line names the group of rows under it."""
    cued: bool = False
    """Whether its sentence uses the schema's words, or names someone in full."""
    summary: Summary | None = None
    chance: float = 0.5
    """That it is a row of data, and `cohesion` that it has the right lines, where a grid says."""
    cohesion: float = 0.5

    @property
    def leftmost(self) -> Column:
        return min(self.entries, key=lambda column: self.entries[column].left)

    @property
    def labels(self) -> int:
        """How many of its values say what the row is, and not how much."""
        return sum(column.holds != "number" and column.field.kind != "currency" for column in self.entries)

    def number(self, column: Column | None) -> float | None:
        entry = self.entries.get(column) if column else None
        return float(entry.value) if entry and not isinstance(entry.value, str) else None

    def has_product(self, columns: Columns) -> bool:
        count, price, total = (self.number(part) for part in (columns.count, columns.price, columns.total))
        return count is not None and price is not None and total is not None and multiplies(count, price, total)


def read_entry(sheet: Sheet, column: Column, tokens: Sequence[Token], endings: str = "") -> Entry | None:
    """The column's value among the tokens, which stand in its place."""
    if not tokens:
        return None
    if column.holds == "number":
        return _first_number(column, tokens) or _number_like_a_code(sheet, column, tokens)
    if column.field.type == "boolean":
        return _truth(sheet, tokens)
    if column.field.choices:
        return find_choice(column, tokens) or _shortened_choice(column, tokens)
    if column.holds in ("date", "any"):
        typed = find_typed(sheet, column, tokens)
        if typed or column.field.kind_declared:
            return typed
    return text_entry(sheet, tokens, endings)


def number_entry(column: Column, token: Token) -> Entry | None:
    """The token as the column's type of number."""
    is_whole = float(token.value).is_integer()
    if column.field.type == "integer" and not is_whole:
        return None
    value = int(token.value) if column.field.type == "integer" else float(token.value)
    end = token.end - (len(token.text) - len(token.text.rstrip(".,;:")))
    return Entry(value, (Span(token.start, end),), token.left, token.right, token.doubt)


def text_entry(sheet: Sheet, tokens: Sequence[Token], endings: str = "") -> Entry | None:
    """The tokens as written, less bullets, leaders and separators at either end.

    `endings` is the punctuation that may follow text which was cut out of a line. Such text also loses a lone bracket.
    """
    worded = [at for at, token in enumerate(tokens) if token.sort != "mark" or token.text in _TELLING_MARKS]
    if not worded:
        return None
    tokens = tokens[worded[0] : worded[-1] + 1]
    text = sheet.text(span_of(tokens))
    lead = 0 if _NEGATIVE.match(text) else len(text) - len(text.lstrip(_TRIMMED))
    start, text = tokens[0].start + lead, text[lead:].rstrip(" *:;" + endings)
    if text.startswith("(") and text.find(")") == len(text) - 1 and len(text) > 2:
        start, text = start + 1, text[1:-1]
    elif endings and text.startswith("(") and ")" not in text:
        start, text = start + 1, text[1:]
    elif endings and "(" not in text:
        text = text.removesuffix(")")
    span = Span(start, start + len(text))
    return Entry(" ".join(text.split()), (span,), tokens[0].left, tokens[-1].right) if text else None


def find_typed(sheet: Sheet, column: Column, tokens: Sequence[Token]) -> Entry | None:
    """The first and longest value of the column's kind, such as a date or an e-mail address."""
    start, end = _with_currencies(sheet, tokens) if column.field.kind == "currency" else span_of(tokens)
    mentions = find(column.field.kind, sheet.document.text[start:end], sheet.conventions)
    if not mentions:
        is_loose = column.field.kind == "date" and not column.field.kind_declared
        return text_entry(sheet, list(filter(_is_day, tokens))[:1], ",") if is_loose else None
    best = min(mentions, key=lambda mention: (mention.start, -mention.end))
    span = Span(start + best.start, start + best.end)
    as_written = not column.field.kind_declared and column.field.kind != "currency"
    value = sheet.text(span) if as_written else best.value
    return Entry(value, (span,), tokens[0].left, tokens[-1].right, None if as_written else best.doubt)


def find_choice(column: Column, tokens: Sequence[Token]) -> Entry | None:
    """The choice that the tokens name. With two choices, "did not pass" names the other."""
    words = [(term, token) for token in tokens for term in _choice_terms(token.text)]
    for at in range(len(words)):
        for wording, choice in _wordings(column.field):
            named = words[at : at + len(wording)]
            if len(named) == len(wording) and all(map(_inflects, wording, (term for term, _ in named))):
                if _NEGATIONS.intersection(term for term, _ in words[max(at - 2, 0) : at]):
                    if len(column.field.choices) != 2:
                        continue
                    choice = next(other for other in column.field.choices if other != choice)
                first, last = named[0][1], named[-1][1]
                return Entry(
                    choice, (Span(first.start, last.start + len(last.text.rstrip(".,;"))),), first.left, last.right
                )
    return None


def _is_day(token: Token) -> bool:
    """Neither "05/17" nor "Monday" is a date, but each will do for a field that takes any string."""
    is_weekday = token.text.istitle() and token.text.lower().rstrip(":,") in lexicon().weekdays
    return is_weekday or (token.sort == "date" and ":" not in token.text)


def _shortened_choice(column: Column, tokens: Sequence[Token]) -> Entry | None:
    """The one choice that a cell such as "H" or "Med" is short for."""
    short = tokens[0].text.lower().rstrip(".")
    choices = [choice for choice in column.field.choices if str(choice).lower().startswith(short)]
    is_short = len(tokens) == 1 and short.isalpha() and len(choices) == 1
    return Entry(choices[0], (span_of(tokens),), tokens[0].left, tokens[0].right) if is_short else None


def _with_currencies(sheet: Sheet, tokens: Sequence[Token]) -> Span:
    """The tokens, with the words that may have been folded into an amount at either end."""
    text, (start, end) = sheet.document.text, span_of(tokens)
    before = _WORD_BEFORE.search(text, max(start - 5, 0), start) if tokens[0].money else None
    after = _WORD_AFTER.match(text, end) if tokens[-1].money else None
    return Span(before.start() if before else start, after.end() if after else end)


def _first_number(column: Column, tokens: Sequence[Token]) -> Entry | None:
    is_rate = column.means("tax") or column.means("discount") or not column.concepts
    sorts = ("number", "percent") if is_rate else ("number",)
    numbers = [token for token in tokens if token.sort in sorts]
    if column.field.kind == "amount":
        numbers = [token for token in numbers if token.money] or numbers
    return number_entry(column, numbers[0]) if numbers else None


def _number_like_a_code(sheet: Sheet, column: Column, tokens: Sequence[Token]) -> Entry | None:
    """A whole cell such as 20250001, 62k or 1e-3. Under a count or an amount, it would be a stray article number."""
    token, *others = tokens
    if others or token.sort != "code" or column.field.kind == "amount" or column.means("quantity"):
        return None
    number = parse("integer" if column.field.type == "integer" else "number", token.text, sheet.conventions)
    return number and Entry(number.value, (span_of(tokens),), token.left, token.right, number.doubt)


def _truth(sheet: Sheet, tokens: Sequence[Token]) -> Entry | None:
    word = "".join(terms(tokens[0].text))
    truth = next((value for value, words in _TRUTHS.items() if word in terms(words)), _TICKS.get(tokens[0].text))
    return None if truth is None else Entry(truth, (span_of(tokens[:1]),), tokens[0].left, tokens[0].right)


def _choice_terms(text: str) -> Terms:
    """Terms that keep their digits and signs, since choices such as `sev1` and `sev2`, or `A` and `A+`, need them."""
    digits = "".join(_DIGIT_OR_POINT.findall(text)).replace(",", ".")
    return (*(digits if term.isdigit() else term for term in name_terms(text)), *_CLOSING_SIGNS.findall(text))


@lru_cache(maxsize=256)
def _wordings(field: Field) -> list[tuple[Terms, Scalar]]:
    wordings = [
        (_choice_terms(wording), choice)
        for choice in field.choices
        for wording in (str(choice), *field.choice_labels.get(str(choice), ()))
    ]
    return sorted((pair for pair in wordings if pair[0]), key=lambda pair: -len(pair[0]))


def _inflects(stem: str, word: str) -> bool:
    short, long = sorted((stem, word), key=len)
    return short == long or (len(short) > 2 and long.startswith(short) and long[len(short) :] in _ENDINGS)
