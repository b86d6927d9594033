"""The characters of a PDF page's text layer, and how each is set."""

import math
import re
from collections.abc import Iterator
from contextlib import closing, contextmanager
from ctypes import PYFUNCTYPE, addressof, c_double, c_int, c_uint, c_void_p, cast, create_string_buffer
from struct import unpack
from typing import Any, NamedTuple

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from fieldwright.documents.document import Box, Style
from fieldwright.documents.page import turned

_LINE_END_HYPHEN = 2
_SLANT = 0.12
"""In quarter turns."""
_BOLD = re.compile(rb"bold|black|heavy|demi|[-,]bd|cmbx", re.IGNORECASE)


def _unchecked(function: Any, *types: Any) -> Any:
    """The function with plain addresses for pointers, which halves the time of a call that every character needs."""
    return cast(function, PYFUNCTYPE(*types))


_unicode_at = _unchecked(raw.FPDFText_GetUnicode, c_uint, c_void_p, c_int)
_box_at = _unchecked(raw.FPDFText_GetLooseCharBox, c_int, c_void_p, c_int, c_void_p)
_source_at = _unchecked(raw.FPDFText_GetTextObject, c_void_p, c_void_p, c_int)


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


class Setting(NamedTuple):
    """What the characters of a text object share."""

    source: int
    """The address of the object."""
    turns: int
    """The direction of writing in PDF space, in clockwise quarter turns from left-to-right."""
    is_slanted: bool
    baseline: float | None
    """Its y, or its x if the text runs up or down. None where the font's size is not that of its letters."""
    style: Style
    is_unmapped: bool
    """Whether the font fails to say which characters its glyphs are."""


class Character(NamedTuple):
    """The edges are in PDF space. A space is " ", or "" if it is only pdfium's guess."""

    text: str
    left: float
    bottom: float
    right: float
    top: float
    setting: Setting
    number: int


def is_in(character: Character, places: list[Box], frame: Frame) -> bool:
    left, top, right, bottom = frame.displayed(*character[1:5])
    x, y = (left + right) / 2, (top + bottom) / 2
    return any(x0 <= x <= x1 and y0 <= y <= y1 for x0, y0, x1, y1 in places)


@contextmanager
def text_page_of(page: pdfium.PdfPage) -> Iterator[Any]:
    with closing(page.get_textpage()) as text_page:
        yield text_page.raw


def characters_of(text_page: Any) -> list[Character]:
    """The characters in about the order in which they are drawn."""
    rect, bold = raw.FS_RECTF(), dict[int, bool]()
    page_address, rect_address, rect_bytes = addressof(text_page.contents), addressof(rect), memoryview(rect).cast("B")
    characters: list[Character] = []
    setting, level = None, 0.0
    for index in range(raw.FPDFText_CountChars(text_page)):
        code = _unicode_at(page_address, index)
        text = "-" if code == _LINE_END_HYPHEN else chr(code) if 0 < code < 0x110000 else "\ufffd"
        _box_at(page_address, index, rect_address)
        left, top, right, bottom = unpack("4f", rect_bytes)
        if text.isspace():
            if setting:
                space = "" if raw.FPDFText_IsGenerated(text_page, index) else " "
                characters.append(Character(space, left, bottom, right, top, setting, index))
        elif source := _source_at(page_address, index):
            if not (setting and setting.source == source and abs((left if setting.turns % 2 else bottom) - level) < 1):
                setting = _setting(text_page, index, (left, bottom, right, top), bold)
                level = left if setting.turns % 2 else bottom
            characters.append(Character(text, left, bottom, right, top, setting, index))
            if code == _LINE_END_HYPHEN:
                characters.append(characters[-1]._replace(text=""))
    return characters


def _setting(text_page: Any, index: int, edges: Box, bold: dict[int, bool]) -> Setting:
    source = raw.FPDFText_GetTextObject(text_page, index)
    matrix, x, y = raw.FS_MATRIX(), c_double(), c_double()
    raw.FPDFText_GetMatrix(text_page, index, matrix)
    raw.FPDFText_GetCharOrigin(text_page, index, x, y)
    font_size = raw.FPDFText_GetFontSize(text_page, index)
    sign = -1 if font_size < 0 else 1
    angle = math.atan2(-sign * matrix.b, sign * matrix.a) / (math.pi / 2)
    turns, is_slanted = round(angle) % 4, abs(angle - round(angle)) > _SLANT
    size = abs(font_size) * (matrix.a * matrix.d - matrix.b * matrix.c) / (math.hypot(matrix.a, matrix.b) or 1)
    height, baseline = (edges[2] - edges[0], x.value) if turns % 2 else (edges[3] - edges[1], y.value)
    # Glyphs whose text is stated apart, as shaped ones often are, come with tight boxes.
    is_loose = raw.FPDFText_GetUnicode(text_page, index) < 0x590
    is_measured = not is_slanted and 0.3 * height < size < (1.6 if is_loose else 12) * height
    is_thickened = raw.FPDFTextObj_GetTextRenderMode(source) == raw.FPDF_TEXTRENDERMODE_FILL_STROKE
    is_bold = is_thickened or _is_bold(raw.FPDFTextObj_GetFont(source), bold)
    style = Style(round(abs(size), 2) if is_measured or is_slanted else 0.0, is_bold)
    is_unmapped = raw.FPDFText_HasUnicodeMapError(text_page, index) == 1
    return Setting(addressof(source.contents), turns, is_slanted, baseline if is_measured else None, style, is_unmapped)


def _is_bold(font: Any, known: dict[int, bool]) -> bool:
    """By its name: the weight that pdfium gives is a guess from the stems' width, which writers seldom state well."""
    if not font:
        return False
    if (address := addressof(font.contents)) not in known:
        name = create_string_buffer(256)
        raw.FPDFFont_GetBaseFontName(font, name, len(name))
        known[address] = bool(_BOLD.search(name.value))
    return known[address]
