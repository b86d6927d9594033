"""The rules, frames and marks in the picture of a page."""

from collections.abc import Iterator

import cv2
import numpy as np

from fieldwright.documents.document import Box
from fieldwright.documents.ocr import Pixels
from fieldwright.documents.outlines import Figure

Rectangle = tuple[int, int, int, int]
"""Left, top, width and height."""


def figures_in(page: Pixels, type_size: float, words: list[tuple[str, Box]]) -> Iterator[Figure]:
    """`page` is grey, upright and level. `type_size`, the words' edges and the figures' edges are in its pixels."""
    window = 2 * round(type_size) + 1
    ink = np.asarray(
        cv2.adaptiveThreshold(page, 1, cv2.ADAPTIVE_THRESH_MEAN_C, cv2.THRESH_BINARY_INV, window, 12), np.uint8
    )
    for length, is_across in (round(3 * type_size), True), (round(1.6 * type_size), False):
        lines = cv2.morphologyEx(ink, cv2.MORPH_OPEN, np.ones((1, length) if is_across else (length, 1), np.uint8))
        for contour in cv2.findContours(lines, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]:
            x, y, width, height = cv2.boundingRect(contour)
            if cv2.contourArea(contour) < 0.3 * type_size * max(width, height):
                yield Figure("rule", (x, y, x + width, y + height))
    for x, y, width, height in [*_squares(ink, type_size), *_circles(ink, type_size, words)]:
        yield Figure("frame", (x, y, x + width, y + height))
        left, top, right, bottom = x + width // 4, y + height // 4, x + width - width // 4, y + height - height // 4
        if ink[top:bottom, left:right].mean() > 0.08:
            yield Figure("mark", (left, top, right, bottom))
    yield from (Figure("ring", (x, y, x + width, y + height)) for x, y, width, height in _rings(ink, type_size))


def _rings(ink: Pixels, type_size: float) -> Iterator[Rectangle]:
    """Ovals that could hold a word. They are told by their hull, since a pen may cross the word or leave a gap."""
    for contour in cv2.findContours(ink, cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE)[0]:
        x, y, width, height = cv2.boundingRect(contour)
        if 1.15 * type_size < height < 4 * type_size and 1.15 * height < width < 16 * type_size:
            hull = cv2.convexHull(contour) - (x, y)
            if 0.68 < cv2.contourArea(hull) / (width * height) < 0.86:
                edge = cv2.polylines(np.zeros((height, width), np.uint8), [hull], True, (1,))
                near = cv2.dilate(ink[y : y + height, x : x + width], np.ones((3, 3), np.uint8))
                if near[edge > 0].mean() > 0.85:
                    yield x, y, width, height


def _squares(ink: Pixels, type_size: float) -> list[Rectangle]:
    """Squares of straight strokes, so that a tick may cross a box, and a box may touch a rule."""
    length = max(round(0.45 * type_size), 3) | 1
    across, down = (
        cv2.morphologyEx(ink, cv2.MORPH_OPEN, np.ones(shape, np.uint8)) for shape in ((1, length), (length, 1))
    )
    found: list[Rectangle] = []
    # A thick cross has straight stretches too, and then only the box's outline shows it.
    for strokes, is_hole in (ink, False), (np.maximum(across, down), True):
        for contour in cv2.findContours(strokes, cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE)[0]:
            x, y, width, height = cv2.boundingRect(contour)
            short, long = sorted([width, height])
            if not 0.55 * type_size < short <= long < min(2.2 * type_size, 1.25 * short):
                continue
            area = cv2.contourArea(contour, oriented=True) * (1 if is_hole else -1)
            is_known = any(0 <= x + width / 2 - a < c and 0 <= y + height / 2 - b < d for a, b, c, d in found)
            if area > (0.86 if is_hole else 0.9) * (width - 1) * (height - 1) and not is_known:
                found.append((x, y, width, height))
    return found


def _circles(ink: Pixels, type_size: float, words: list[tuple[str, Box]]) -> Iterator[Rectangle]:
    """Rings that are no letter of a word."""
    lettered = np.zeros_like(ink)
    for text, (left, top, right, bottom) in words:
        if sum(map(str.isalnum, text)) > 1:
            lettered[max(round(top), 0) : round(bottom), max(round(left), 0) : round(right)] = 1
    for contour in cv2.findContours(ink, cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE)[0]:
        x, y, width, height = cv2.boundingRect(contour)
        short, long = sorted([width, height])
        if (
            0.7 * type_size < short <= long < min(2 * type_size, 1.1 * short)
            and not lettered[y + height // 2, x + width // 2]
        ):
            radius = cv2.minEnclosingCircle(contour)[1]
            if -cv2.contourArea(contour, oriented=True) > 0.86 * np.pi * radius**2:
                yield x, y, width, height
