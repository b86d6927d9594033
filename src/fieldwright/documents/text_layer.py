"""The words of a PDF page's text layer."""

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from fieldwright.documents.bidi import in_visual_order
from fieldwright.documents.characters import Character, Frame
from fieldwright.documents.columns import arrange
from fieldwright.documents.document import PLAIN, Box, Style
from fieldwright.documents.normalise import normalise, without_marks
from fieldwright.documents.outlines import Figure
from fieldwright.documents.page import Page, Token, fractions, set_below, turned
from fieldwright.documents.raised import with_raised_marks
from fieldwright.documents.rows import phrases_of
from fieldwright.documents.spacing import with_spaces

_ASCENT, _DESCENT = 0.8, 0.2
_LEADER = re.compile(r"[_.…·]{4,}")


class Piece(NamedTuple):
    """A word on the page as displayed, in points."""

    text: str
    edges: Box
    turns: int
    """The direction in which it is written, in clockwise quarter turns from left-to-right."""
    spaced: bool
    unmapped: bool = False
    """Whether its font fails to say which characters the glyphs are."""
    style: Style = PLAIN
    slanted: bool = False
    quality: float = 1.0
    box: Box | None = None
    """Where it is displayed, if the edges are those of a picture that was set upright."""


def pieces_of(characters: list[Character], frame: Frame) -> list[Piece]:
    """The words that lie on the page, in the order in which they are drawn."""
    pieces = (_piece(frame, *run) for run in _runs(with_spaces(in_visual_order(characters))))
    return [piece for piece in pieces if frame.shows(piece.edges)]


def page_of(pieces: list[Piece], figures: list[Figure], size: tuple[float, float]) -> tuple[Page, list[Figure]]:
    """Arrange the words. The direction of most text counts as upright; text in other directions follows it."""
    by_direction: dict[tuple[int, bool], list[Piece]] = defaultdict(list)
    for piece in pieces:
        by_direction[piece.turns, piece.slanted].append(piece)
    directions = sorted(by_direction.values(), key=lambda group: -sum(len(piece.text) for piece in group))
    page: Page = []
    for group in directions:
        tokens = with_raised_marks([token for piece in group for token in _tokens(piece, size)])
        page += arrange(phrases_of(set_below(page, tokens)))
    upright = -directions[0][0].turns if directions else 0
    return page, [Figure(kind, turned(edges, upright, size)) for kind, edges in figures]


def _tokens(piece: Piece, size: tuple[float, float]) -> list[Token]:
    text = piece.text
    if not (text.isascii() and text.isprintable()):
        text = "".join(without_marks(normalise(text)).split())
    # A leader or a line to write on is a gap, and what is written on it belongs to its row.
    if not text or _LEADER.fullmatch(text):
        return []
    box = piece.box or fractions(piece.edges, size)
    return [Token(text, *turned(piece.edges, -piece.turns, size), box, piece.quality, piece.style, piece.spaced)]


def _runs(characters: list[Character]) -> Iterator[tuple[list[Character], bool]]:
    """Each run of touching characters on one baseline, and whether a space follows."""
    run: list[Character] = []
    left = bottom = right = top = reach = 0.0
    for character in characters:
        text, x0, y0, x1, y1, setting, _ = character
        if run and (
            text in " "
            or x0 > right + reach
            or x1 < left - reach
            or y0 > top + reach
            or y1 < bottom - reach
            or (setting is not run[-1].setting and _is_offset(run[0], character))
        ):
            yield run, text == " "
            run = []
        if text in " ":
            continue
        if run:
            left, right = x0 if x0 < left else left, x1 if x1 > right else right
            bottom, top = y0 if y0 < bottom else bottom, y1 if y1 > top else top
        else:
            left, bottom, right, top = x0, y0, x1, y1
            reach = 0.4 * max(x1 - x0, y1 - y0)
        run.append(character)
    if run:
        yield run, False


def _is_offset(one: Character, other: Character) -> bool:
    a, b = one.setting, other.setting
    if a.baseline is None or b.baseline is None:
        return a.is_slanted != b.is_slanted
    rise = (b.baseline - a.baseline) * (1 if a.turns < 2 else -1) / max(a.style.size, b.style.size)
    is_subscript = -0.45 < rise < 0 and b.style.size < 0.9 * a.style.size
    return abs(rise) > 0.14 and not is_subscript


def _piece(frame: Frame, run: list[Character], spaced: bool) -> Piece:
    texts, lefts, bottoms, rights, tops, _, _ = zip(*run, strict=True)
    left, bottom, right, top = min(lefts), min(bottoms), max(rights), max(tops)
    _, turns, is_slanted, baseline, style, is_unmapped = run[0].setting
    # Fonts state all manner of ascents and descents, so the baseline and the size place a word more evenly.
    if baseline is not None:
        below, above = (_DESCENT, _ASCENT) if turns < 2 else (_ASCENT, _DESCENT)
        low, high = baseline - below * style.size, baseline + above * style.size
        left, bottom, right, top = (low, bottom, high, top) if turns % 2 else (left, low, right, high)
    edges = frame.displayed(left, bottom, right, top)
    return Piece("".join(texts), edges, (turns + frame.turns) % 4, spaced, is_unmapped, style, is_slanted)
