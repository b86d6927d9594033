"""Part the words of a line that has no header among the text columns."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

from fieldwright.engines.tables.columns import Column, Columns
from fieldwright.engines.tables.entries import Entry, Row, text_entry
from fieldwright.engines.tables.tokens import Sheet, Token, cells_of, span_of
from fieldwright.engines.tables.vocabulary import is_figure_caption, is_unit
from fieldwright.values import parse

_ARTICLE_NUMBER = re.compile(r"\d{5,}\W?|\[[A-Z\d_./-]+\]")
_LETTER_CODE = re.compile(r"\W?[A-Z]{2,5}(-[A-Z]{1,5})+\W{0,2}")
_BULLET = re.compile(r"[-*•·▪◦‣●–—]|\(?\d{1,3}[.)]|\(?[a-z]\)")
# From the surest to the least sure.
_SEPARATORS = (
    ("|", "·", "•"),
    (":", "-", "–", "—", "→"),
    (";", "/"),
    (",",),
    ("(",),
    ("at", "from", "by", "to", "will", "bei", "chez"),
)


def name_on(sheet: Sheet, index: int) -> Entry | None:
    """The name on a line that holds little else."""
    cells = cells_of(without_bullet(sheet.tokens(index)))
    return text_entry(sheet, _name_among(cells)) if cells else None


def without_bullet(tokens: list[Token]) -> list[Token]:
    return tokens[1:] if len(tokens) > 1 and _BULLET.fullmatch(tokens[0].text) else tokens


def take_texts(sheet: Sheet, columns: Columns, row: Row, tokens: list[Token]) -> None:
    """Fill the columns that hold codes and words."""
    for column in columns.holding("code"):
        codes = [t for t in tokens if _is_code(t) or (t.sort == "number" and t is tokens[0])]
        if not codes:
            continue
        # Names hold short codes too, as "A4 paper" does.
        code = max(codes, key=lambda token: (token is tokens[0] and len(token.text) > 2, len(token.text)))
        number = replace(code, start=code.start + code.text.startswith("#"))
        if entry := text_entry(sheet, [number], ","):
            row.entries[column] = entry
            at = tokens.index(code)
            tokens = tokens[: at - (at > 0 and column.is_named_by(tokens[at - 1].text))] + tokens[at + 1 :]
    wanted = [column for column in columns.holding("text") if column not in row.entries]
    pieces = pieces_of(sheet, tokens, len(wanted))
    if len(wanted) == 1 and pieces:
        pieces = [_name_among(pieces)]
    for column, piece in zip(_in_order(sheet, wanted, pieces), pieces, strict=False):
        if entry := text_entry(sheet, piece, ","):
            row.entries[column] = entry


def _is_code(token: Token) -> bool:
    return token.sort == "code" or _LETTER_CODE.fullmatch(token.text) is not None


def pieces_of(sheet: Sheet, tokens: Sequence[Token], wanted: int) -> list[list[Token]]:
    """Runs of neighbouring tokens, parted further at separators while more are wanted."""
    pieces: list[list[Token]] = []
    for cell in cells_of(tokens):
        pieces.append([])
        for token in cell:
            if pieces[-1] and sheet.document.text[pieces[-1][-1].end : token.start].strip(" "):
                pieces.append([])
            pieces[-1].append(token)
    pieces = [piece for piece in pieces if any(token.sort in ("word", "code") for token in piece)]
    for separators in _SEPARATORS:
        if separators is _SEPARATORS[-1] and len(pieces) < wanted:
            pieces = _around_measure(pieces)
        while len(pieces) < wanted and (cut := _first_cut(pieces, separators)):
            at, within = cut
            resumes = within + pieces[at][within].text.isalpha() * (pieces[at][within].text.lower() in separators)
            pieces[at : at + 1] = [pieces[at][:within], pieces[at][resumes:]]
    return pieces


def _around_measure(pieces: list[list[Token]]) -> list[list[Token]]:
    """Part "Aspirin 75 mg daily" before and after its measure."""
    for at, piece in enumerate(pieces):
        for start, token in enumerate(piece[1:], 1):
            end = start + 1 + (start + 1 < len(piece) and is_unit(piece[start + 1].text))
            if token.sort == "number" and (token.unit or end > start + 1):
                return [*pieces[:at], *filter(None, (piece[:start], piece[start:end], piece[end:])), *pieces[at + 1 :]]
    return pieces


def _first_cut(pieces: list[list[Token]], separators: tuple[str, ...]) -> tuple[int, int] | None:
    for at, piece in enumerate(pieces):
        for within, (before, token) in enumerate(pairwise(piece), 1):
            is_joining_word = token.text.lower() in separators and token.sort == "word" and token is not piece[-1]
            if before.text[-1] in separators or token.text[0] == separators[0] == "(" or is_joining_word:
                return at, within
    return None


def _name_among(pieces: list[list[Token]]) -> list[Token]:
    """The wordiest piece, less an article number or a date in front of it."""
    pieces = [piece for piece in pieces if not is_figure_caption(" ".join(token.text for token in piece))] or pieces
    piece = max(pieces, key=lambda piece: sum(len(token.text) for token in piece if token.sort == "word"))
    return piece[1:] if len(piece) > 1 and (piece[0].sort == "date" or is_article_number(piece[0])) else piece


def is_article_number(token: Token) -> bool:
    """Whether the token is a long run of digits, or a code in square brackets."""
    return _ARTICLE_NUMBER.fullmatch(token.text) is not None


def _in_order(sheet: Sheet, wanted: list[Column], pieces: list[list[Token]]) -> list[Column]:
    """The columns in schema order, except that a name goes to the one piece that looks most like one."""
    names = [column for column in wanted if column.field.kind == "name"]
    if len(names) != 1 or len(wanted) < 2 or not pieces:
        return wanted
    likeness = [_name_likeness(sheet, piece) for piece in pieces[: len(wanted)]]
    if likeness.count(max(likeness)) > 1 or (names[0].name == ("name",) and names[0] is wanted[0] and likeness[0]):
        return wanted
    others = [column for column in wanted if column is not names[0]]
    others.insert(likeness.index(max(likeness)), names[0])
    return others


def _name_likeness(sheet: Sheet, piece: list[Token]) -> int:
    name = parse("name", sheet.text(span_of(piece)), sheet.conventions)
    if name is None or "lower_case_words" in name.traits:
        return 0
    return 1 + ("legal_form" in name.traits or "organisation_word" in name.traits)
