"""Whether a PDF page's text layer can stand for what the page shows."""

import unicodedata
from itertools import pairwise

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from fieldwright.documents.page import Page
from fieldwright.documents.text_layer import Piece

_FEW_CHARACTERS = 300
_SEGMENTS_OF_A_LETTER = 25


def needs_ocr(page: pdfium.PdfPage, pieces: list[Piece]) -> bool:
    """Whether the text is nonsense, or so sparse that a picture or drawn outlines may hold the rest."""
    if _is_nonsense(pieces):
        return True
    visible = _visible_characters(pieces)
    if visible >= _FEW_CHARACTERS:
        return False
    images = list(page.get_objects(filter=[raw.FPDF_PAGEOBJ_IMAGE]))
    width, height = page.get_size()
    if sum(map(_area, images)) > (0.25 if visible else 0.01) * width * height:
        return True
    segments = sum(raw.FPDFPath_CountSegments(path) for path in page.get_objects(filter=[raw.FPDF_PAGEOBJ_PATH]))
    return bool(segments > _SEGMENTS_OF_A_LETTER * (visible + 10))


def is_better(scan: Page, pieces: list[Piece]) -> bool:
    """Whether OCR found more than the text layer, which is exact. On a picture with a caption it does not."""
    found = sum(len(word.text) for row in scan for cell in row for word in cell)
    return _is_nonsense(pieces) or found > 1.2 * _visible_characters(pieces)


def _visible_characters(pieces: list[Piece]) -> int:
    # A scanner's own text layer is hidden, and is seldom as good as a second reading.
    return sum(len(piece.text) for piece in pieces if not piece.hidden)


def _area(image: pdfium.PdfObject) -> float:
    left, bottom, right, top = image.get_bounds()
    area = (right - left) * (top - bottom)
    while (image := image.container) is not None:
        a, b, c, d, _, _ = image.get_matrix().get()
        area *= abs(a * d - b * c)
    return float(area)


def _is_nonsense(pieces: list[Piece]) -> bool:
    """Whether the fonts map their glyphs to the wrong characters, or to none."""
    words = [piece for piece in pieces[:: len(pieces) // 200 + 1] if len(piece.text) > 2]
    return sum(piece.unmapped or _is_garbled(piece.text) for piece in words) > 0.35 * len(words)


def _is_garbled(word: str) -> bool:
    if word.isascii() and word.isprintable():
        inner = word.strip("\"'()[]<>.,:;!?*_-=")
        if inner.isalpha():
            changes = sum(a.islower() and b.isupper() for a, b in pairwise(inner))
            return changes > 1 or (len(inner) > 4 and len(set(inner)) > 2 and not set(inner.lower()) & set("aeiouy"))
        return any(c.isalpha() for c in inner) and any(c in '!"#$%*;<>?[\\]^`{}~' for c in inner[1:-1])
    categories = [unicodedata.category(character) for character in word]
    unreadable = sum(category in ("Cc", "Co", "Cn", "Cs") for category in categories) + word.count("\ufffd")
    return 3 * unreadable >= len(word) or 4 * sum("\xa1" <= character <= "\xff" for character in word) > 3 * len(word)
