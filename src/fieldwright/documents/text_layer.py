"""The words of a PDF page's text layer."""

import math
import re
from collections import defaultdict
from collections.abc import Iterator
from ctypes import addressof, c_double, create_string_buffer
from typing import Any, NamedTuple

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from fieldwright.documents.columns import arrange
from fieldwright.documents.document import PLAIN, Box, Style
from fieldwright.documents.normalise import normalise
from fieldwright.documents.outlines import Figure
from fieldwright.documents.page import Page, Token, fractions, turned
from fieldwright.documents.rows import phrases_of

_ASCENT, _DESCENT = 0.8, 0.2
_LINE_END_HYPHEN = 2
_LEADER = re.compile(r"[_.…·]{4,}")
_BOLD = re.compile(rb"bold|black|heavy|demi|[-,]bd|cmbx", re.IGNORECASE)


class Piece(NamedTuple):
    """A word on the page as displayed, in points."""

    text: str
    edges: Box
    turns: int
    """The direction in which it is written, in clockwise quarter turns from left-to-right."""
    spaced: bool
    hidden: bool = False
    unmapped: bool = False
    """Whether its font fails to say which characters the glyphs are."""
    style: Style = PLAIN


class Frame(NamedTuple):
    """The visible part of a page in PDF space, and the quarter turns by which it is displayed."""

    left: float
    bottom: float
    right: float
    top: float
    turns: int

    @classmethod
    def of(cls, page: pdfium.PdfPage) -> "Frame":
        left, bottom, right, top = page.get_bbox()
        return cls(left, bottom, right, top, page.get_rotation() // 90)

    @property
    def size(self) -> tuple[float, float]:
        """Width and height as displayed."""
        width, height = self.right - self.left or 1, self.top - self.bottom or 1
        return (height, width) if self.turns % 2 else (width, height)

    @property
    def matrix(self) -> pdfium.PdfMatrix:
        """From PDF space to the page as displayed."""
        (e, f), (a, b), (c, d) = (self.displayed(x, y, x, y)[:2] for x, y in ((0, 0), (1, 0), (0, 1)))
        return pdfium.PdfMatrix(a - e, b - f, c - e, d - f, e, f)

    def shows(self, edges: Box) -> bool:
        left, top, right, bottom = edges
        width, height = self.size
        return right > 0 and bottom > 0 and left < width and top < height

    def displayed(self, left: float, bottom: float, right: float, top: float) -> Box:
        edges = (left - self.left, self.top - top, right - self.left, self.top - bottom)
        return turned(edges, self.turns, (self.right - self.left, self.top - self.bottom))


def pieces_of(page: pdfium.PdfPage, frame: Frame) -> list[Piece]:
    """The visible words in the order in which they are drawn."""
    text_page = page.get_textpage()
    try:
        bold: dict[int, bool] = {}
        pieces = [_piece(text_page.raw, frame, bold, *run) for run in _runs(text_page.raw)]
    finally:
        text_page.close()
    return [piece for piece in pieces if frame.shows(piece.edges)]


def page_of(pieces: list[Piece], figures: list[Figure], size: tuple[float, float]) -> tuple[Page, list[Figure]]:
    """Arrange the words. The direction of most text counts as upright; text in other directions follows it."""
    by_direction: dict[int, list[Piece]] = defaultdict(list)
    for piece in pieces:
        by_direction[piece.turns].append(piece)
    directions = sorted(by_direction, key=lambda turns: -sum(len(piece.text) for piece in by_direction[turns]))
    page: Page = []
    for turns in directions:
        tokens = [token for piece in by_direction[turns] for token in _tokens(piece, size)]
        floor = max((row[0][0].bottom for row in page), default=None)
        if floor is not None and tokens:
            shift = floor + 36 - min(token.top for token in tokens)
            tokens = [token._replace(top=token.top + shift, bottom=token.bottom + shift) for token in tokens]
        page += arrange(phrases_of(tokens))
    upright = -directions[0] if directions else 0
    return page, [Figure(kind, turned(edges, upright, size)) for kind, edges in figures]


def _tokens(piece: Piece, size: tuple[float, float]) -> list[Token]:
    text = piece.text if piece.text.isascii() and piece.text.isprintable() else "".join(normalise(piece.text).split())
    # A leader or a line to write on is a gap, and what is written on it belongs to its row.
    if not text or _LEADER.fullmatch(text):
        return []
    edges = turned(piece.edges, -piece.turns, size)
    return [Token(text, *edges, fractions(piece.edges, size), style=piece.style, spaced=piece.spaced)]


def _runs(handle: Any) -> Iterator[tuple[str, int, Box, bool]]:
    """Each run of touching characters: its text, first index, bounds in PDF space and whether a space follows."""
    rect = raw.FS_RECTF()
    get_unicode, get_box = raw.FPDFText_GetUnicode, raw.FPDFText_GetLooseCharBox
    text, first = "", 0
    left = bottom = right = top = reach = 0.0
    for index in range(raw.FPDFText_CountChars(handle)):
        code = get_unicode(handle, index)
        character = "-" if code == _LINE_END_HYPHEN else chr(code) if 0 < code < 0x110000 else "\ufffd"
        if character.isspace():
            if text:
                yield text, first, (left, bottom, right, top), not raw.FPDFText_IsGenerated(handle, index)
                text = ""
            continue
        get_box(handle, index, rect)
        x0, y0, x1, y1 = rect.left, rect.bottom, rect.right, rect.top
        if text and (x0 > right + reach or x1 < left - reach or y0 > top + reach or y1 < bottom - reach):
            yield text, first, (left, bottom, right, top), False
            text = ""
        if not text:
            first, left, bottom, right, top = index, x0, y0, x1, y1
            reach = 0.4 * max(x1 - x0, y1 - y0)
        else:
            left, right = x0 if x0 < left else left, x1 if x1 > right else right
            bottom, top = y0 if y0 < bottom else bottom, y1 if y1 > top else top
        text += character
        if code == _LINE_END_HYPHEN:
            yield text, first, (left, bottom, right, top), False
            text = ""
    if text:
        yield text, first, (left, bottom, right, top), False


def _piece(handle: Any, frame: Frame, bold: dict[int, bool], text: str, index: int, bounds: Box, spaced: bool) -> Piece:
    left, bottom, right, top = bounds
    matrix = raw.FS_MATRIX()
    raw.FPDFText_GetMatrix(handle, index, matrix)
    font_size = raw.FPDFText_GetFontSize(handle, index)
    sign = -1 if font_size < 0 else 1
    turns = round(math.atan2(-sign * matrix.b, sign * matrix.a) / (math.pi / 2)) % 4
    size = font_size * matrix.d
    # Fonts state all manner of ascents and descents, so the baseline and the size place a word more evenly.
    if turns == 0 and 0.3 * (top - bottom) < size < 1.6 * (top - bottom):
        x, y = c_double(), c_double()
        raw.FPDFText_GetCharOrigin(handle, index, x, y)
        bottom, top = y.value - _DESCENT * size, y.value + _ASCENT * size
    source = raw.FPDFText_GetTextObject(handle, index)
    mode = raw.FPDFTextObj_GetTextRenderMode(source)
    is_bold = mode == raw.FPDF_TEXTRENDERMODE_FILL_STROKE or _is_bold(raw.FPDFTextObj_GetFont(source), bold)
    return Piece(
        text,
        frame.displayed(left, bottom, right, top),
        (turns + frame.turns) % 4,
        spaced,
        hidden=mode == raw.FPDF_TEXTRENDERMODE_INVISIBLE,
        unmapped=raw.FPDFText_HasUnicodeMapError(handle, index) == 1,
        style=Style(round(abs(font_size) * math.hypot(matrix.c, matrix.d), 1), is_bold),
    )


def _is_bold(font: Any, known: dict[int, bool]) -> bool:
    """By its name: the weight that pdfium gives is a guess from the stems' width, which writers seldom state well."""
    if not font:
        return False
    if (address := addressof(font.contents)) not in known:
        name = create_string_buffer(256)
        raw.FPDFFont_GetBaseFontName(font, name, len(name))
        known[address] = bool(_BOLD.search(name.value))
    return known[address]
