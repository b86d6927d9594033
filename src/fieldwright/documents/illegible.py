"""Lines of type in which OCR finds no letters, because they are in a script that it does not have."""

from itertools import pairwise

import cv2
import numpy as np
from numpy.typing import NDArray

from fieldwright.documents.ocr import Glyph, Pixels

# Lengths are in units of a strip's height.
_SURE = 0.6
_SHORTEST_STRETCH = 2.5
_LONG_LINE = 7.0
_HEIGHT = 32


def unread_length(strip: Pixels, glyphs: list[Glyph]) -> float:
    """How much of a strip is writing for which OCR has no sure reading."""
    length = strip.shape[1] / strip.shape[0]
    middles = [-0.4, *(glyph.middle * length for glyph in glyphs if glyph.score >= _SURE), length + 0.4]
    stretches = [(a + 0.4, b - 0.4) for a, b in pairwise(middles) if b - a - 0.8 >= _SHORTEST_STRETCH]
    if not stretches:
        return 0.0
    grey = cv2.resize(cv2.cvtColor(strip, cv2.COLOR_BGR2GRAY), (round(length * _HEIGHT), _HEIGHT))
    parts = ((end - start, grey[:, round(start * _HEIGHT) : round(end * _HEIGHT)]) for start, end in stretches)
    return sum(part_length for part_length, part in parts if _is_writing(np.asarray(part, np.uint8)))


def is_real_part(unread: list[float], lengths: list[float]) -> bool:
    """Whether more is unread than a logo, a signature or a smudge would explain. Both have a figure for each strip."""
    return max(unread) >= _LONG_LINE or sum(unread) > max(0.1 * sum(lengths), _LONG_LINE / 2)


def _repeats(ink: NDArray[np.float64]) -> bool:
    likeness = max((ink[:, step:] * ink[:, :-step]).mean() for step in range(_HEIGHT // 4, 3 * _HEIGHT // 2))
    return bool(likeness > 0.5 * (ink**2).mean())


def _is_writing(grey: Pixels) -> bool:
    """Writing has clear strokes of many shapes. A barcode's are all upright, and a row of stars repeats."""
    _, ink = cv2.threshold(grey, 0, 1, cv2.THRESH_BINARY_INV | cv2.THRESH_OTSU)
    ink = 1 - ink if ink.mean() > 0.5 else ink
    if not 0.06 < ink.mean() < 0.45 or abs(grey[ink == 1].mean() - grey[ink == 0].mean()) < 60:
        return False
    if _repeats(ink - ink.mean(axis=1, keepdims=True)):
        return False
    edges = np.diff(ink.astype(np.int8), axis=1) != 0, np.diff(ink.astype(np.int8), axis=0) != 0
    crossings = edges[0].sum(axis=1) * _HEIGHT / ink.shape[1]
    is_tall = (crossings > 2).sum() >= 0.3 * _HEIGHT
    return bool(is_tall and ink.any(axis=0).mean() > 0.5 and 0.3 < edges[1].sum() / edges[0].sum() < 2.5)
