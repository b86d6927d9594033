"""Read a line as a row with no header to go by: from the sorts of its tokens, their order and their arithmetic."""

from __future__ import annotations

from collections.abc import Sequence

from fieldwright.engines.layout.terms import FUNCTION_TERMS, terms
from fieldwright.engines.tables.columns import Columns
from fieldwright.engines.tables.entries import Row, find_choice, find_typed
from fieldwright.engines.tables.figures import take_numbers
from fieldwright.engines.tables.periods import take_period
from fieldwright.engines.tables.texts import take_texts, without_bullet
from fieldwright.engines.tables.tokens import Sheet, Token, cells_of
from fieldwright.engines.tables.vocabulary import Summary, is_plain_sum, is_unit, summary_of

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


def summary_of_row(columns: Columns, tokens: Sequence[Token], width: int) -> Summary | None:
    """Like `summarises`, but "Card payment" and "Total protein" are rows where they fill a table so many cells wide."""
    summary = summarises(tokens)
    if summary is None or columns.is_bill:
        return summary
    cells = cells_of(tokens)
    if len(cells) > 1 and not any(token.sort in ("number", "date") for token in tokens):
        return None
    labels = [cell for cell in cells if any(token.sort in ("word", "date", "code") for token in cell)]
    is_full = len(labels) > 1 and len(cells) >= max(3, 0.6 * width)
    return None if is_full and not has_plain_sum(tokens) else summary


def has_plain_sum(tokens: Sequence[Token]) -> bool:
    """Whether a cell can only be the caption of a sum."""
    return any(is_plain_sum(" ".join(token.text for token in cell)) for cell in cells_of(tokens))


def read_shape(sheet: Sheet, columns: Columns, index: int) -> Row:
    """The row that a line would be."""
    rest = sheet.tokens(index)
    is_dated = bool(rest) and rest[0].sort == "date"
    row = Row(index, summary=summary_of_row(columns, rest, 0) if is_dated else summarises(rest))
    if not rest or len(rest) > _MOST_TOKENS or is_sentence(rest):
        return row
    is_announced = rest[0].text[-1] == ":" and len(rest) > 2 and bool(columns.name.intersection(terms(rest[0].text)))
    rest = rest[1:] if is_announced and columns.money is None else without_bullet(rest)
    row.bulleted = rest is not sheet.tokens(index)
    take_values(sheet, columns, row, take_period(sheet, columns, row, rest))
    if columns.money:
        row.anchored = columns.money in row.entries
    else:
        row.anchored = len(row.entries) >= min(2 - row.bulleted, len(columns.all))
    return row


def take_values(sheet: Sheet, columns: Columns, row: Row, tokens: list[Token]) -> None:
    """Fill the columns that the row still lacks."""
    tokens = take_typed(sheet, columns, row, tokens)
    take_texts(sheet, columns, row, take_numbers(columns, row, tokens))


def is_sentence(tokens: list[Token]) -> bool:
    """Whether the line is running text."""
    if tokens[-1].cell > 0 or without_bullet(tokens) is not tokens or any(token.text == "=" for token in tokens):
        return False
    ends_as_one = (
        tokens[-1].text[-1] in ".!?" and len(tokens) > 3 and not (is_unit(tokens[-1].text) and len(tokens[-1].text) < 5)
    )
    return ends_as_one or sum(token.text in FUNCTION_TERMS for token in tokens) > 3


def take_typed(sheet: Sheet, columns: Columns, row: Row, tokens: list[Token]) -> list[Token]:
    """Fill the dates, choices and other columns whose values show what they are, and leave the other tokens."""
    for column in columns.all:
        is_typed = column.holds in ("date", "any") and column.field.type != "boolean"
        if tokens and is_typed and column not in row.entries:
            entry = find_choice(column, tokens) if column.field.choices else find_typed(sheet, column, tokens)
            if entry:
                row.entries[column] = entry
                start, end = entry.spans[0]
                tokens = [t for t in tokens if t.end <= start or end <= t.start or column.field.kind == "currency"]
    return tokens
