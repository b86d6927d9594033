"""Read what one clause says about a record."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import pairwise

from fieldwright.engines.layout.terms import terms
from fieldwright.engines.tables.columns import Column, Columns
from fieldwright.engines.tables.entries import Entry, Row, number_entry, text_entry
from fieldwright.engines.tables.figures import is_rate
from fieldwright.engines.tables.names import is_linking, proper_names
from fieldwright.engines.tables.shapes import summarises, take_typed
from fieldwright.engines.tables.tokens import Sheet, Token, span_of
from fieldwright.engines.tables.vocabulary import (
    PARTITIVES,
    PRONOUNS,
    is_unit,
    summary_of,
)
from fieldwright.values import find, parse

_MOST_TOKENS = 60


def read_clause(sheet: Sheet, columns: Columns, clause: Sequence[Token], open_record: Row | None) -> Row:
    """The values in the clause. Where a value could fill several columns, it takes one that the record lacks."""
    row = Row(sheet.document.line_at(clause[0].start), anchored=True)
    if len(clause) > _MOST_TOKENS or (columns.money and _states_sum(clause, columns, open_record)):
        return row
    rest = take_typed(sheet, columns, row, list(clause))
    rest = _take_captioned(sheet, columns, row, _without_dates(sheet, rest))
    if not row.entries.keys() & set(columns.holding("code")):
        rest = _take_code(sheet, columns, row, rest)
    counted = _take_counted(sheet, columns, row, rest)
    has_buyer = any(column.field.kind == "name" and column not in row.entries for column in columns.all)
    subject = _take_subject(sheet, columns, row, _unused(row, rest)) if has_buyer or not counted else None
    is_new = bool(counted or subject or (open_record and row.entries.keys() & open_record.entries.keys()))
    filled = set() if is_new or open_record is None else set(open_record.entries)
    _take_numbers(sheet, columns, row, _unused(row, rest), filled)
    _take_other_texts(sheet, columns, row, rest, filled)
    return row


def _states_sum(clause: Sequence[Token], columns: Columns, open_record: Row | None) -> bool:
    """Whether the clause gives a total or a tax, and is not about a thing of its own."""
    last = max((at for at, token in enumerate(clause) if token.sort == "number"), default=None)
    if last is None or (columns.count and sum(token.sort == "number" for token in clause) > 2):
        return False
    return any(summarises(part) for part in (clause[max(last - 3, 0) : last + 1], clause[last + 1 : last + 3]))


def _without_dates(sheet: Sheet, tokens: list[Token]) -> list[Token]:
    if not any(token.sort == "number" and not token.money for token in tokens):
        return tokens
    start, end = span_of(tokens)
    dates = [
        each for each in find("date", sheet.document.text[start:end], sheet.conventions) if each.end - each.start > 4
    ]
    return [t for t in tokens if not any(t.start < start + each.end and start + each.start < t.end for each in dates)]


def _unused(row: Row, tokens: Sequence[Token]) -> list[Token]:
    spans = [entry.spans[0] for column, entry in row.entries.items() if column.field.kind != "currency"]
    return [token for token in tokens if not any(token.start < end and start < token.end for start, end in spans)]


def _put(sheet: Sheet, row: Row, column: Column, tokens: Sequence[Token]) -> Entry | None:
    """Fill a text column, leaving out the punctuation of the sentence."""
    if entry := text_entry(sheet, tokens, ".,!?"):
        row.entries[column] = entry
    return entry


def _take_captioned(sheet: Sheet, columns: Columns, row: Row, tokens: list[Token]) -> list[Token]:
    """A label that follows its column's name: the "A" of "valve A"."""
    for column in columns.all:
        if column.holds not in ("text", "code"):
            continue
        names = {*column.name, *(columns.name if column.holds == "code" else ())}
        for at, token in enumerate(tokens[:-1]):
            if token.sort == "word" and token.text.isalpha() and names.issuperset(terms(token.text)):
                label = tokens[at + 1 : at + 2] if tokens[at + 1].sort != "word" else _capitalised(tokens[at + 1 :])
                if label and not label[0].money and label[0].sort != "mark" and _put(sheet, row, column, label):
                    tokens = tokens[:at] + tokens[at + 1 + len(label) :]
                    break
    return tokens


def _take_code(sheet: Sheet, columns: Columns, row: Row, tokens: list[Token]) -> list[Token]:
    for column, code in zip(columns.holding("code"), (t for t in tokens if t.sort == "code"), strict=False):
        _put(sheet, row, column, [code])
    return _unused(row, tokens)


def _capitalised(tokens: Sequence[Token]) -> Sequence[Token]:
    """The capitalised words at the start. Where all is in capitals, only the first is sure to be a label."""
    size = next((at for at, token in enumerate(tokens) if not token.text[0].isupper()), len(tokens))
    return tokens[:1] if all(token.text.isupper() for token in tokens) else tokens[:size]


def _content(tokens: Sequence[Token]) -> Sequence[Token]:
    """The words at the start, up to one that only links them to the rest."""
    for at, token in enumerate(tokens):
        if token.sort not in ("word", "code") or is_linking(token) or token.text[0] == "(":
            return tokens[:at]
    return tokens


def _take_counted(sheet: Sheet, columns: Columns, row: Row, tokens: list[Token]) -> Entry | None:
    """A thing that follows its count: "3 oak chairs", "two hours of tuning"."""
    texts = [column for column in columns.holding("text") if column not in row.entries]
    numeric = columns.holding("number")
    counter = columns.count or (numeric[0] if len(numeric) == 1 and not proper_names(sheet, tokens) else None)
    if not texts or counter is None or (counter is not columns.count and _opens_with_pronoun(tokens)):
        return None
    for at, token in enumerate(tokens[:-1]):
        count = _as_number(sheet, token)
        is_reference = at > 0 and "number" in terms(tokens[at - 1].text)
        if count is None or count.money or count.sort != "number" or is_reference or _is_long_number(count):
            continue
        rest = tokens[at + 1 :]
        if len(rest) > 1 and (is_unit(rest[0].text) or rest[0].text == "×"):
            rest = rest[1 + (rest[1].text.lower() in PARTITIVES) :]
        thing = _content(rest)
        is_thing = (
            bool(thing)
            and thing[0].sort == "word"
            and not (is_unit(thing[0].text) or summary_of(sheet.text(span_of(thing))))
        )
        if is_thing and (entry := number_entry(counter, count)):
            row.entries[counter] = entry
            return _put(sheet, row, next((c for c in texts if c.means("description")), texts[0]), thing)
    return None


def _is_long_number(token: Token) -> bool:
    """Counts in the thousands are round or grouped. Other long numbers are references and years."""
    return token.text.isdigit() and token.value > 999 and token.value % 50 != 0


def _as_number(sheet: Sheet, token: Token) -> Token | None:
    """The token if it is a number, in digits or as a word."""
    if token.sort in ("number", "percent"):
        return token
    is_word = token.sort == "word" and not is_linking(token) and token.text.isalpha()
    spelled = parse("integer", token.text, sheet.conventions) if is_word else None
    if spelled is None or isinstance(spelled.value, str):
        return None
    return Token(token.start, token.end, token.left, token.right, token.cell, token.text, "number", spelled.value)


def _take_subject(sheet: Sheet, columns: Columns, row: Row, tokens: list[Token]) -> Entry | None:
    """Whom or what the clause is about: a proper name, else the words beside its amount."""
    texts = columns.holding("text")
    column = next((column for column in texts if column.field.kind == "name"), next(iter(texts), None))
    if column is None or column in row.entries or not tokens or _opens_with_pronoun(tokens):
        return None
    names = [
        name for name in proper_names(sheet, tokens) if not columns.cues.issuperset(terms(sheet.text(span_of(name))))
    ]
    if column.field.kind != "name":
        agents = {after.start for before, after in pairwise(tokens) if before.text in ("from", "by")}
        figure_start = next((token.start for token in tokens if token.sort == "number"), tokens[-1].end)
        is_agent = not column.means("description")
        names = [name for name in names if name[0].start < figure_start or (is_agent and name[0].start in agents)]
    if names and (column.field.kind == "name" or not column.means("description") or not columns.money):
        row.cued = len(names[0]) > 1 and column.field.kind == "name"
        return _put(sheet, row, column, names[0])
    figure = next((at for at, token in enumerate(tokens) if token.sort == "number" and token.money), None)
    if figure is None:
        figure = next((at for at, token in enumerate(tokens) if token.sort == "number"), None)
    thing = [] if figure is None else _beside(tokens, figure)
    is_caption = columns.cues.issuperset(term for token in thing for term in terms(token.text))
    return None if is_caption else _put(sheet, row, column, thing)


def _opens_with_pronoun(tokens: Sequence[Token]) -> bool:
    return bool(tokens) and tokens[0].text.lower() in PRONOUNS - {"i", "we"}


def _beside(tokens: Sequence[Token], figure: int) -> Sequence[Token]:
    """The "hosting" of "20 for hosting" and of "hosting costs 20"."""
    after = tokens[figure + 1 :]
    if after and after[0].text.lower() in ("for", "on", "für", "pour", "por", "voor"):
        return _content(after[next((at for at, token in enumerate(after) if not is_linking(token)), len(after)) :])
    before = list(reversed(tokens[:figure]))
    start = next((at for at, token in enumerate(before) if token.sort != "mark" and not is_linking(token)), figure)
    return _content(before[start:])[::-1]


def _take_numbers(sheet: Sheet, columns: Columns, row: Row, tokens: list[Token], filled: set[Column]) -> None:
    for at, token in enumerate(tokens):
        free = [column for column in columns.holding("number") if column not in row.entries]
        may_be_spelled = bool(row.entries or filled) and not (at and tokens[at - 1].text.lower() == "the")
        number = _as_number(sheet, token) if free and (may_be_spelled or token.sort != "word") else None
        if number is None:
            continue
        near = set(terms(" ".join([number.unit, *(each.text for each in tokens[max(at - 2, 0) : at + 2])])))
        is_price = is_rate(tokens, at) and columns.count in (row.entries.keys() | filled)

        def suitability(
            column: Column, number: Token = number, near: set[str] = near, is_price: bool = is_price
        ) -> float:
            part = (column is columns.price and is_price) + 0.5 * (column is columns.total and not is_price)
            is_alike = number.money == (column.field.kind == "amount")
            return 3 * bool(near.intersection(column.name)) + 2 * is_alike + part - 1.2 * (column in filled)

        column = max(free, key=suitability)
        is_miscount = column is columns.count and (number.money or (columns.money and not near & set(column.name)))
        if not is_miscount and (entry := number_entry(column, number)):
            row.entries[column] = entry
            row.bare |= column is columns.money and not number.money


def _take_other_texts(sheet: Sheet, columns: Columns, row: Row, tokens: list[Token], filled: set[Column]) -> None:
    """Further names in order, and for one last column what is said of the subject: "will order compost"."""
    texts = columns.holding("text")
    free = [column for column in texts if column not in row.entries and column not in filled]
    subjects = [entry for column, entry in row.entries.items() if column.holds in ("text", "code")]
    if not free or not (subjects or filled):
        return
    rest = [token for token in _unused(row, tokens) if not subjects or token.start > subjects[0].spans[0].start]
    start = next((at for at, token in enumerate(rest) if not is_linking(token)), len(rest))
    said = _unbroken(sheet, rest[start:])
    if start and said and said[0].text[0].islower() and not is_unit(said[0].text):
        names = proper_names(sheet, said) if len(free) > 1 else []
        said = [token for token in said if not names or token.start < names[0][0].start]
        while is_linking(said[-1]):
            said.pop()
        _put(sheet, row, free.pop(0), said)
    for column, name in zip(free, proper_names(sheet, _unused(row, rest)), strict=False):
        _put(sheet, row, column, name)


def _unbroken(sheet: Sheet, tokens: Sequence[Token]) -> list[Token]:
    """The tokens up to the first place where one was taken out."""
    text = sheet.document.text
    size = next(
        (at for at in range(1, len(tokens)) if text[tokens[at - 1].end : tokens[at].start].strip()), len(tokens)
    )
    return list(tokens[:size])
