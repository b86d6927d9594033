"""What a PDF page paints, in the order in which it does, as displayed and in points."""

import math
from collections.abc import Iterator
from ctypes import addressof, c_float, c_int, c_uint
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from fieldwright.documents.document import Box
from fieldwright.documents.outlines import Figure, Outline, figures_of, is_rectangle, with_built_frames
from fieldwright.documents.text_layer import Frame

Colour = tuple[int, int, int, int]
"""Red, green, blue and opacity, up to 255."""

# Maps and plans have far more segments than any table or form, and tracing them would take seconds.
_MOST_SEGMENTS = 40_000
_MOST_SEGMENTS_OF_A_PATH = 10_000


class Paint(NamedTuple):
    """An area that may lie over or under text."""

    order: int
    edges: Box
    colour: Colour | None = None
    """None unless it is a rectangle of one colour."""


class Text(NamedTuple):
    """A text object."""

    order: int
    handle: Any
    is_nested: bool


class Picture(NamedTuple):
    edges: Box
    pixels: int


@dataclass(slots=True)
class Drawing:
    """The objects of an open page, with those inside form XObjects."""

    figures: list[Figure] = field(default_factory=list)
    paints: list[Paint] = field(default_factory=list)
    pictures: list[Picture] = field(default_factory=list)
    texts: dict[int, Text] = field(default_factory=dict)
    """By the address of the object."""
    segments: int = 0

    @classmethod
    def of(cls, page: pdfium.PdfPage, frame: Frame) -> "Drawing":
        drawing = cls()
        handles = (raw.FPDFPage_GetObject(page.raw, index) for index in range(raw.FPDFPage_CountObjects(page.raw)))
        for order, (handle, kind, matrix, is_nested) in enumerate(_leaves(handles, frame.matrix, False)):
            if kind == raw.FPDF_PAGEOBJ_TEXT:
                drawing.texts[addressof(handle.contents)] = Text(order, handle, is_nested)
            elif kind == raw.FPDF_PAGEOBJ_PATH:
                drawing._add_path(order, handle, matrix)
            else:
                drawing.paints.append(Paint(order, _bounds(handle, matrix)))
                width, height = c_uint(), c_uint()
                if raw.FPDFImageObj_GetImagePixelSize(handle, width, height):
                    drawing.pictures.append(Picture(drawing.paints[-1].edges, width.value * height.value))
        drawing.figures = [figure for figure in with_built_frames(drawing.figures) if frame.shows(figure.edges)]
        return drawing

    def _add_path(self, order: int, path: Any, outer: pdfium.PdfMatrix) -> None:
        count = raw.FPDFPath_CountSegments(path)
        self.segments += count
        if self.segments > _MOST_SEGMENTS or count > _MOST_SEGMENTS_OF_A_PATH:
            self.paints.append(Paint(order, _bounds(path, outer)))
            return
        is_filled, is_stroked, width = c_int(), c_int(), c_float()
        raw.FPDFPath_GetDrawMode(path, is_filled, is_stroked)
        fill = colour_of(path) if is_filled.value else None
        stroke = colour_of(path, stroke=True) if is_stroked.value else None
        matrix = _matrix(path).multiply(outer)
        outlines = _outlines(path, count, matrix)
        if stroke:
            raw.FPDFPageObj_GetStrokeWidth(path, width)
        thickness = width.value * math.sqrt(abs(matrix.a * matrix.d - matrix.b * matrix.c))
        self.figures += figures_of(outlines, _darkness(fill), _darkness(stroke), thickness)
        if fill or thickness > 3:
            is_plain = len(outlines) == 1 and is_rectangle(outlines[0])
            self.paints.append(Paint(order, _bounds(path, outer), fill if is_plain else None))


def colour_of(handle: Any, stroke: bool = False) -> Colour:
    red, green, blue, alpha = c_uint(), c_uint(), c_uint(), c_uint(255)
    (raw.FPDFPageObj_GetStrokeColor if stroke else raw.FPDFPageObj_GetFillColor)(handle, red, green, blue, alpha)
    return red.value, green.value, blue.value, alpha.value


def _darkness(colour: Colour | None) -> float | None:
    return (1 - min(colour[:3]) / 255) * colour[3] / 255 if colour and colour[3] else None


def _leaves(
    handles: Iterator[Any], matrix: pdfium.PdfMatrix, is_nested: bool
) -> Iterator[tuple[Any, int, pdfium.PdfMatrix, bool]]:
    for handle in handles:
        kind = raw.FPDFPageObj_GetType(handle)
        if kind == raw.FPDF_PAGEOBJ_FORM:
            inner = (raw.FPDFFormObj_GetObject(handle, index) for index in range(raw.FPDFFormObj_CountObjects(handle)))
            yield from _leaves(inner, _matrix(handle).multiply(matrix), True)
        else:
            yield handle, kind, matrix, is_nested


def _matrix(handle: Any) -> pdfium.PdfMatrix:
    matrix = raw.FS_MATRIX()
    raw.FPDFPageObj_GetMatrix(handle, matrix)
    return pdfium.PdfMatrix.from_raw(matrix)


def _bounds(handle: Any, matrix: pdfium.PdfMatrix) -> Box:
    left, bottom, right, top = c_float(), c_float(), c_float(), c_float()
    raw.FPDFPageObj_GetBounds(handle, left, bottom, right, top)
    edges: Box = matrix.on_rect(left.value, bottom.value, right.value, top.value)
    return edges


def _outlines(path: Any, count: int, matrix: pdfium.PdfMatrix) -> list[Outline]:
    a, b, c, d, e, f = matrix.get()
    outlines: list[Outline] = []
    x, y = c_float(), c_float()
    for index in range(count):
        segment = raw.FPDFPath_GetPathSegment(path, index)
        raw.FPDFPathSegment_GetPoint(segment, x, y)
        kind = raw.FPDFPathSegment_GetType(segment)
        if kind == raw.FPDF_SEGMENT_MOVETO or not outlines:
            outlines.append([])
        point = a * x.value + c * y.value + e, b * x.value + d * y.value + f
        outlines[-1].append((*point, kind == raw.FPDF_SEGMENT_BEZIERTO))
    return [outline for outline in outlines if len(outline) > 1]
