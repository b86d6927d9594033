"""Text that a PDF page with a text layer shows as a picture."""

import math
from collections.abc import Iterator
from statistics import median

import numpy as np
import pypdfium2 as pdfium
from PIL import Image

from fieldwright.documents.content import Content
from fieldwright.documents.document import Box, enclosing
from fieldwright.documents.drawing import Drawing
from fieldwright.documents.hidden import backdrop
from fieldwright.documents.outlines import Figure
from fieldwright.documents.page import fractions
from fieldwright.documents.text_layer import Piece

_SCALE = 200 / 72
_SMALLEST_PICTURE = 15_000
"""In square points: about 6 by 3 centimetres."""
_FEWEST_LETTERS, _FEWEST_LINES = 55, 3
_MOST_PICTURES = 2_000
_GRADIENT = (255, 255, 255, 255)
"""pdfium gives white as the colour of a gradient, which browsers paint in the shape of letters."""


def lettered_pictures(
    page: pdfium.PdfPage, drawing: Drawing, size: tuple[float, float], hidden: list[Piece]
) -> list[tuple[Box, Image.Image]]:
    """The places worth reading by OCR: pictures with lines of type, and whatever stands in for hidden words."""
    areas = [(edges, False) for edges in _merged(drawing.pictures[:_MOST_PICTURES]) if _area(edges) > _SMALLEST_PICTURE]
    stand_ins = [
        enclosing([piece.edges, paint.edges]) if _area(paint.edges) < _SMALLEST_PICTURE else piece.edges
        for piece in hidden[:_MOST_PICTURES]
        for paint in drawing.paints[-_MOST_PICTURES:]
        if paint.colour in (None, _GRADIENT) and _touch(piece.edges, paint.edges, -1)
    ]
    areas += [(edges, True) for edges in _merged(list(dict.fromkeys(stand_ins)), 4)]
    if not areas:
        return []
    whole = Image.fromarray(backdrop(page, drawing, _SCALE))
    scale = whole.width / size[0]
    found: list[tuple[Box, Image.Image]] = []
    for (left, top, right, bottom), is_stand_in in areas:
        edges = max(left - 2, 0), max(top - 2, 0), min(right + 2, size[0]), min(bottom + 2, size[1])
        if min(edges[2] - edges[0], edges[3] - edges[1]) > 4 and not any(_touch(edges, e, -3) for e, _ in found):
            picture = whole.crop((edges[0] * scale, edges[1] * scale, edges[2] * scale, edges[3] * scale))
            letters, lines = _lettering(picture, scale)
            if lines >= (1 if is_stand_in else _FEWEST_LINES) and (is_stand_in or letters >= _FEWEST_LETTERS):
                found.append((edges, picture))
    return found


def placed(
    scan: Content, edges: Box, size: tuple[float, float], shown: list[Piece]
) -> tuple[list[Piece], list[Figure]]:
    """The words and figures of a picture in its place on the page, less the words that the text layer has too."""
    left, top, right, bottom = edges
    width, height = right - left, bottom - top
    words = [
        (word, (left + box[0] * width, top + box[1] * height, left + box[2] * width, top + box[3] * height))
        for row in scan.pages[0]
        for cell in row
        for word in cell
        if (box := word.box)
    ]
    if not words:
        return [], []
    level, seen = enclosing(word[1:5] for word, _ in words), enclosing(place for _, place in words)
    scale = math.dist(seen[:2], seen[2:]) / math.dist(level[:2], level[2:])
    shift = [(seen[axis] + seen[axis + 2] - scale * (level[axis] + level[axis + 2])) / 2 for axis in (0, 1)]

    def moved(x0: float, y0: float, x1: float, y1: float) -> Box:
        return shift[0] + scale * x0, shift[1] + scale * y0, shift[0] + scale * x1, shift[1] + scale * y1

    # A picture that lies on its side is read apart, or its rows would run into the page's.
    is_turned = median(math.dist(moved(*word[1:5])[:2], place[:2]) for word, place in words) > 0.1 * max(width, height)
    over = [piece.edges for piece in shown if _touch(piece.edges, edges, 0)]
    pieces = [
        Piece(
            word.text, moved(*word[1:5]), 0, True, slanted=is_turned, quality=word.quality, box=fractions(place, size)
        )
        for word, place in words
        if not any(_touch(place, other, -0.4 * (other[3] - other[1])) for other in over)
    ]
    figures = [Figure(shape.kind, moved(*shape[2:])) for shape in scan.shapes]
    return pieces, [] if is_turned else figures


def _area(edges: Box) -> float:
    return (edges[2] - edges[0]) * (edges[3] - edges[1])


def _touch(one: Box, other: Box, reach: float) -> bool:
    return max(one[0] - other[2], other[0] - one[2], one[1] - other[3], other[1] - one[3]) < reach


def _merged(boxes: list[Box], reach: float = 1) -> list[Box]:
    """Printer drivers cut a picture into strips."""
    merged: list[Box] = []
    for box in boxes:
        near = [other for other in merged if _touch(box, other, reach)]
        merged = [*(other for other in merged if other not in near), enclosing([box, *near])]
    return merged


def _lettering(picture: Image.Image, scale: float) -> tuple[int, int]:
    """About how many letters and lines of type there are, at a small part of the cost of OCR."""
    grey = np.asarray(picture.convert("L"))
    if int(grey.max()) - int(grey.min()) < 40:
        return 0, 0
    import cv2

    counts = []
    for tones in grey, 255 - grey:
        ink = cv2.adaptiveThreshold(tones, 1, cv2.ADAPTIVE_THRESH_MEAN_C, cv2.THRESH_BINARY_INV, 31, 30)
        blots = cv2.connectedComponentsWithStats(ink)[2][1:, :4] / scale
        for boxes in blots, blots[:, [1, 0, 3, 2]]:
            lines = list(
                _lines(boxes[(boxes[:, 3] > 2) & (boxes[:, 3] < 40) & (boxes[:, 2] < 5 * boxes[:, 3])].tolist())
            )
            counts.append((sum(count for _, count in lines), len({level for level, _ in lines})))
    return max(counts)


def _lines(blots: list[list[float]]) -> Iterator[tuple[int, int]]:
    """The level and length of each chain of blots that stand side by side and are of about one height."""
    ends: dict[int, list[tuple[float, float, float, int]]] = {}
    for left, top, width, height in sorted(blots):
        middle, count = top + height / 2, 1
        band = round(middle / 8)
        for chains in (ends.get(band + step, []) for step in (0, -1, 1)):
            for chain in chains[-3:]:
                right, level, size, length = chain
                is_level = abs(level - middle) < 0.4 * max(size, height) and 0.5 < size / height < 2
                if count == 1 and is_level and -0.2 * size < left - right < 1.2 * size:
                    chains.remove(chain)
                    count += length
        ends.setdefault(band, []).append((left + width, middle, height, count))
    yield from ((band, chain[3]) for band, chains in ends.items() for chain in chains if chain[3] >= 4)
