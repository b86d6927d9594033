"""The rules, frames and marks in the picture of a page."""

from collections.abc import Iterator

import cv2
import numpy as np

from fieldwright.documents.document import Box
from fieldwright.documents.ocr import Pixels
from fieldwright.documents.outlines import Figure


def figures_in(page: Pixels, type_size: float, words: list[tuple[str, Box]]) -> Iterator[Figure]:
    """`page` is grey, upright and level. `type_size`, the words' edges and the figures' edges are in its pixels."""
    window = 2 * round(type_size) + 1
    ink = np.asarray(cv2.adaptiveThreshold(page, 1, cv2.ADAPTIVE_THRESH_MEAN_C, cv2.THRESH_BINARY_INV, window, 12))
    for length, is_across in (round(3 * type_size), True), (round(1.6 * type_size), False):
        lines = cv2.morphologyEx(ink, cv2.MORPH_OPEN, np.ones((1, length) if is_across else (length, 1), np.uint8))
        for contour in cv2.findContours(lines, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]:
            x, y, width, height = cv2.boundingRect(contour)
            if cv2.contourArea(contour) < 0.3 * type_size * max(width, height):
                yield Figure("rule", (x, y, x + width, y + height))
    lettered = np.zeros_like(ink)
    for text, (left, top, right, bottom) in words:
        if sum(map(str.isalnum, text)) > 1:
            lettered[max(round(top), 0) : round(bottom), max(round(left), 0) : round(right)] = 1
    for contour in cv2.findContours(ink, cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE)[0]:
        x, y, width, height = cv2.boundingRect(contour)
        short, long = sorted([width, height])
        if not 0.6 * type_size < short <= long < min(2.4 * type_size, 1.3 * short):
            continue
        is_outer = cv2.contourArea(contour, oriented=True) < 0
        is_square = cv2.contourArea(contour) > 0.88 * (width - 1) * (height - 1)
        if is_outer and is_square and not lettered[y + height // 2, x + width // 2]:
            yield Figure("frame", (x, y, x + width, y + height))
            left, top, right, bottom = x + width // 4, y + height // 4, x + width - width // 4, y + height - height // 4
            if ink[top:bottom, left:right].mean() > 0.1:
                yield Figure("mark", (left, top, right, bottom))
