"""Words that are struck out in the picture of a page."""

import cv2
import numpy as np

from fieldwright.documents import ocr
from fieldwright.documents.ocr import Glyph, Pixels, Quad

# Lengths are in pixels of a strip that is scaled to this height.
_HEIGHT = 32
_MARGIN = 48
_SHORTEST = 44
_MIDDLE = range(13, 21)


def struck_glyphs(pixels: Pixels, quad: Quad, glyphs: list[Glyph]) -> set[Glyph]:
    """Those under an unbroken thin line through their middle. A form's line, which runs on past them, is no strike."""
    along, height = quad[1] - quad[0], float(np.linalg.norm(quad[3] - quad[0]))
    length = round(float(np.linalg.norm(along)) / height * _HEIGHT)
    if len(glyphs) < 3 or length < _SHORTEST or height < 16:
        return set()
    wider = quad + np.outer([-1, 1, 1, -1], along * _MARGIN / length).astype(np.float32)
    grey = cv2.resize(cv2.cvtColor(ocr.strip_of(pixels, wider), cv2.COLOR_BGR2GRAY), (length + 2 * _MARGIN, _HEIGHT))
    ink = cv2.threshold(grey, 0, 1, cv2.THRESH_BINARY_INV | cv2.THRESH_OTSU)[1]
    struck: set[Glyph] = set()
    for row in _MIDDLE:
        for start, end in np.flatnonzero(np.diff(ink[row], prepend=0, append=0)).reshape(-1, 2).tolist():
            if end - start < _SHORTEST or start < _MARGIN / 2 or end > length + 1.5 * _MARGIN:
                continue
            under = [glyph for glyph in glyphs if start < _MARGIN + glyph.middle * length < end]
            above, below = ink[row - 6 : row - 2, start:end].mean(), ink[row + 3 : row + 7, start:end].mean()
            # Letters that ran together in print are as dark above and below the line.
            is_thin = min(above, below) > 0.1 and max(above, below) < 0.5
            if is_thin and sum(glyph.character.isalnum() for glyph in under) >= 3:
                struck.update(under)
    return struck
