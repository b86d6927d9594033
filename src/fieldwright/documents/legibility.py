"""Whether a PDF page's text layer can stand for what the page shows."""

import unicodedata
from itertools import pairwise

from fieldwright.documents.content import Content
from fieldwright.documents.drawing import Drawing
from fieldwright.documents.page import Page
from fieldwright.documents.text_layer import Piece

_FEW_CHARACTERS = 300
_SEGMENTS_OF_A_LETTER = 25


def needs_ocr(drawing: Drawing, size: tuple[float, float], pieces: list[Piece]) -> bool:
    """Whether the text is nonsense, or so sparse that a picture or drawn outlines may hold the rest."""
    if _is_nonsense(pieces):
        return True
    visible = _visible_characters(pieces)
    if visible >= _FEW_CHARACTERS:
        return False
    area = sum((right - left) * (bottom - top) for left, top, right, bottom in drawing.pictures)
    if area > (0.25 if visible else 0.01) * size[0] * size[1]:
        return True
    return drawing.segments > _SEGMENTS_OF_A_LETTER * (visible + 10)


def is_better(scan: Page, pieces: list[Piece]) -> bool:
    """Whether OCR found more than the text layer, which is exact. On a picture with a caption it does not."""
    found = sum(len(word.text) for row in scan for cell in row for word in cell)
    return _is_nonsense(pieces) or found > 1.2 * _visible_characters(pieces)


def is_transcript(hidden: list[Piece], scan: Content) -> bool:
    """Whether a scanner's hidden text, seldom as good as a second reading, is largely in letters that OCR lacks."""
    foreign = sum(character.isalpha() and character > "\u036f" for piece in hidden for character in piece.text)
    return bool(scan.unread) and 3 * foreign > _visible_characters(hidden) and not _is_nonsense(hidden)


def _visible_characters(pieces: list[Piece]) -> int:
    return sum(len(piece.text) for piece in pieces)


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
