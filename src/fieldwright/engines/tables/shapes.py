"""Read a line as a row with no header to go by: from the sorts of its tokens, their order and their arithmetic."""

from __future__ import annotations

from collections.abc import Sequence

from fieldwright.engines.layout.terms import FUNCTION_TERMS, terms
from fieldwright.engines.tables.columns import Columns
from fieldwright.engines.tables.entries import Row, find_choice, find_typed
from fieldwright.engines.tables.figures import take_numbers
from fieldwright.engines.tables.texts import take_texts, without_bullet
from fieldwright.engines.tables.tokens import Sheet, Token
from fieldwright.engines.tables.vocabulary import Summary, is_unit, summary_of

_MOST_TOKENS = 40


def summarises(tokens: Sequence[Token]) -> Summary | None:
    """Whether the line is a total, a sum carried over or the like. Only the caption nearest its last number counts."""
    last = max((at for at, token in enumerate(tokens) if token.sort == "number"), default=len(tokens))
    words = [token for token in tokens[:last] if token.sort in ("word", "percent")]
    if not words:
        return None
    whole = summary_of(" ".join(token.text for token in words))
    if whole == "adjustment" and last == len(tokens):
        return None
    if whole or words[0].cell == words[-1].cell:
        return whole
    caption = [token for token in words if token.cell == words[-1].cell]
    nearest = summary_of(" ".join(token.text for token in caption))
    return nearest if nearest != "adjustment" or any(token.sort == "percent" for token in caption) else None


def read_shape(sheet: Sheet, columns: Columns, index: int) -> Row:
    """The row that a line would be."""
    rest = sheet.tokens(index)
    row = Row(index, summary=summarises(rest))
    if not rest or len(rest) > _MOST_TOKENS or _is_sentence(rest):
        return row
    is_announced = rest[0].text[-1] == ":" and len(rest) > 2 and bool(columns.name.intersection(terms(rest[0].text)))
    rest = rest[1:] if is_announced and columns.money is None else without_bullet(rest)
    row.bulleted = rest is not sheet.tokens(index)
    rest = take_typed(sheet, columns, row, rest)
    rest = take_numbers(columns, row, rest)
    take_texts(sheet, columns, row, rest)
    if columns.money:
        row.anchored = columns.money in row.entries
    else:
        row.anchored = len(row.entries) >= min(2 - row.bulleted, len(columns.all))
    return row


def _is_sentence(tokens: list[Token]) -> bool:
    if tokens[-1].cell > 0 or without_bullet(tokens) is not tokens or any(token.text == "=" for token in tokens):
        return False
    ends_as_one = (
        tokens[-1].text[-1] in ".!?" and len(tokens) > 3 and not (is_unit(tokens[-1].text) and len(tokens[-1].text) < 5)
    )
    return ends_as_one or sum(token.text in FUNCTION_TERMS for token in tokens) > 3


def take_typed(sheet: Sheet, columns: Columns, row: Row, tokens: list[Token]) -> list[Token]:
    """Fill the dates, choices and other columns whose values show what they are, and leave the other tokens."""
    for column in columns.all:
        if tokens and column.holds in ("date", "any") and column.field.type != "boolean":
            entry = find_choice(column, tokens) if column.field.choices else find_typed(sheet, column, tokens)
            if entry:
                row.entries[column] = entry
                start, end = entry.spans[0]
                tokens = [t for t in tokens if t.end <= start or end <= t.start or column.field.kind == "currency"]
    return tokens
