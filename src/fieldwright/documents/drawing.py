"""What a PDF page paints, in the order in which it does, as displayed and in points."""

import math
from collections.abc import Callable, Iterator
from ctypes import addressof, c_float, c_int, c_uint, c_ulong
from dataclasses import dataclass, field
from functools import partial
from typing import Any, NamedTuple

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from fieldwright.documents.characters import Frame
from fieldwright.documents.document import Box
from fieldwright.documents.outlines import (
    Figure,
    Outline,
    box_of,
    figures_of,
    is_rectangle,
    slashes_of,
    with_built_frames,
)
from fieldwright.limits import Limits

Colour = tuple[int, int, int, int]
"""Red, green, blue and opacity, up to 255."""

# Maps and plans have far more segments than any table or form, and tracing them would take seconds.
_MOST_SEGMENTS = 40_000
_MOST_SEGMENTS_OF_A_PATH = 10_000
_NOWHERE = (math.inf, math.inf, -math.inf, -math.inf)


class Paint(NamedTuple):
    """An area that may lie over or under text."""

    order: int
    edges: Box
    colour: Colour | None = None
    """None unless it is plainly a rectangle of one opaque colour."""


class Text(NamedTuple):
    """A text object."""

    order: int
    handle: Any
    edges: Box
    is_conditional: bool
    """Whether more than its colour and what is painted over it decides if it shows."""
    is_clipped: bool


class _Group(NamedTuple):
    """What the page or a form XObject hands down to its objects."""

    matrix: pdfium.PdfMatrix
    window: Box = (-math.inf, -math.inf, math.inf, math.inf)
    is_conditional: bool = False


@dataclass(slots=True)
class Drawing:
    """The objects of an open page, with those inside form XObjects."""

    figures: list[Figure] = field(default_factory=list)
    paints: list[Paint] = field(default_factory=list)
    pictures: list[Box] = field(default_factory=list)
    lines: list[Paint] = field(default_factory=list)
    """Rules and strokes, which could strike text out."""
    texts: dict[int, Text] = field(default_factory=dict)
    """By the address of the object."""
    segments: int = 0
    has_untraced_fills: bool = False
    _windows: dict[tuple[int, tuple[float, ...]], Box] = field(default_factory=dict)

    @classmethod
    def of(cls, page: pdfium.PdfPage, frame: Frame, limits: Limits, has_layers: bool) -> "Drawing":
        """`has_layers` is whether an XObject may be in a layer, which pdfium does not tell."""
        drawing = cls()
        handles = (raw.FPDFPage_GetObject(page.raw, index) for index in range(raw.FPDFPage_CountObjects(page.raw)))
        for order, (handle, kind, group) in enumerate(drawing._leaves(handles, _Group(frame.matrix), has_layers)):
            if kind == raw.FPDF_PAGEOBJ_PATH:
                drawing._add_path(order, handle, group)
                continue
            edges = _bounds(handle, group.matrix)
            if kind == raw.FPDF_PAGEOBJ_TEXT:
                is_clipped = not lies_in(edges, drawing._window(handle, group))
                is_conditional = is_clipped or _is_conditional(handle, group)
                drawing.texts[addressof(handle.contents)] = Text(order, handle, edges, is_conditional, is_clipped)
                continue
            drawing.paints.append(Paint(order, edges))
            width, height = c_uint(), c_uint()
            if raw.FPDFImageObj_GetImagePixelSize(handle, width, height):
                limits.enforce("max_pixels", width.value * height.value, "The number of pixels in an image")
                drawing.pictures.append(edges)
        drawing.figures = [figure for figure in with_built_frames(drawing.figures) if frame.shows(figure.edges)]
        return drawing

    def is_covered(self, line: Paint) -> bool:
        return any(paint.order > line.order and lies_in(line.edges, paint.edges) for paint in self.paints)

    def _leaves(self, handles: Iterator[Any], group: _Group, has_layers: bool) -> Iterator[tuple[Any, int, _Group]]:
        for handle in handles:
            if (kind := raw.FPDFPageObj_GetType(handle)) != raw.FPDF_PAGEOBJ_FORM:
                yield handle, kind, group
                continue
            is_conditional = has_layers or group.is_conditional or _is_in_layer(handle) or colour_of(handle)[3] < 255
            inner = _Group(_matrix(handle).multiply(group.matrix), self._window(handle, group), is_conditional)
            members = (raw.FPDFFormObj_GetObject(handle, at) for at in range(raw.FPDFFormObj_CountObjects(handle)))
            yield from self._leaves(members, inner, has_layers)

    def _window(self, handle: Any, group: _Group) -> Box:
        """A rectangle in which the object is sure not to be clipped."""
        clip, window = raw.FPDFPageObj_GetClipPath(handle), group.window
        for path in range(raw.FPDFClipPath_CountPaths(clip)):
            segment = partial(raw.FPDFClipPath_GetPathSegment, clip, path)
            if not (first := segment(0)):
                return _NOWHERE
            # Objects share their clipping paths.
            if (key := (addressof(first.contents), group.matrix.get())) not in self._windows:
                count = raw.FPDFClipPath_CountPathSegments(clip, path)
                outlines = _outlines(segment, count, group.matrix) if count <= 5 else []
                is_plain = len(outlines) == 1 and is_rectangle(outlines[0])
                self._windows[key] = box_of(outlines[0]) if is_plain else _NOWHERE
            window = _common(window, self._windows[key])
        return window

    def _add_path(self, order: int, path: Any, group: _Group) -> None:
        count = raw.FPDFPath_CountSegments(path)
        self.segments += count
        is_filled, is_stroked, width = c_int(), c_int(), c_float()
        raw.FPDFPath_GetDrawMode(path, is_filled, is_stroked)
        if self.segments > _MOST_SEGMENTS or count > _MOST_SEGMENTS_OF_A_PATH:
            self.has_untraced_fills |= bool(is_filled.value)
            return
        fill = colour_of(path) if is_filled.value else None
        stroke = colour_of(path, stroke=True) if is_stroked.value else None
        matrix = _matrix(path).multiply(group.matrix)
        outlines = _outlines(partial(raw.FPDFPath_GetPathSegment, path), count, matrix)
        if stroke:
            raw.FPDFPageObj_GetStrokeWidth(path, width)
        thickness = width.value * math.sqrt(abs(matrix.a * matrix.d - matrix.b * matrix.c))
        figures = list(figures_of(outlines, _darkness(fill), _darkness(stroke), thickness))
        self.figures += figures
        self.lines += (Paint(order, edges) for kind, edges in figures if kind == "rule")
        if stroke and not fill:
            self.lines += (Paint(order, edges) for edges in slashes_of(outlines))
        if thickness > 3 or (fill and not (figures and all(kind == "rule" for kind, _ in figures))):
            edges = _bounds(path, group.matrix)
            is_plain = len(outlines) == 1 and is_rectangle(outlines[0]) and not _is_conditional(path, group)
            window = self._window(path, group) if is_plain else _NOWHERE
            is_known = window[0] <= window[2]
            self.paints.append(Paint(order, _common(edges, window), fill) if is_known else Paint(order, edges))


def _common(one: Box, other: Box) -> Box:
    return max(one[0], other[0]), max(one[1], other[1]), min(one[2], other[2]), min(one[3], other[3])


def lies_in(inner: Box, outer: Box) -> bool:
    return max(outer[0] - inner[0], outer[1] - inner[1], inner[2] - outer[2], inner[3] - outer[3]) < 1


def _is_conditional(handle: Any, group: _Group) -> bool:
    return group.is_conditional or bool(raw.FPDFPageObj_HasTransparency(handle)) or _is_in_layer(handle)


def _is_in_layer(handle: Any) -> bool:
    for index in range(raw.FPDFPageObj_CountMarks(handle)):
        name = (raw.FPDF_WCHAR * 3)()
        raw.FPDFPageObjMark_GetName(raw.FPDFPageObj_GetMark(handle, index), name, 6, c_ulong())
        if bytes(name) == b"O\0C\0\0\0":
            return True
    return False


def colour_of(handle: Any, stroke: bool = False) -> Colour:
    red, green, blue, alpha = c_uint(), c_uint(), c_uint(), c_uint(255)
    (raw.FPDFPageObj_GetStrokeColor if stroke else raw.FPDFPageObj_GetFillColor)(handle, red, green, blue, alpha)
    return red.value, green.value, blue.value, alpha.value


def _darkness(colour: Colour | None) -> float | None:
    return (1 - min(colour[:3]) / 255) * colour[3] / 255 if colour and colour[3] else None


def _matrix(handle: Any) -> pdfium.PdfMatrix:
    matrix = raw.FS_MATRIX()
    raw.FPDFPageObj_GetMatrix(handle, matrix)
    return pdfium.PdfMatrix.from_raw(matrix)


def _bounds(handle: Any, matrix: pdfium.PdfMatrix) -> Box:
    left, bottom, right, top = c_float(), c_float(), c_float(), c_float()
    raw.FPDFPageObj_GetBounds(handle, left, bottom, right, top)
    a, b, c, d, e, f = matrix.get()
    x0, y0, x1, y1 = left.value, bottom.value, right.value, top.value
    (ax0, ax1), (cy0, cy1) = sorted((a * x0, a * x1)), sorted((c * y0, c * y1))
    (bx0, bx1), (dy0, dy1) = sorted((b * x0, b * x1)), sorted((d * y0, d * y1))
    return ax0 + cy0 + e, bx0 + dy0 + f, ax1 + cy1 + e, bx1 + dy1 + f


def _outlines(segment_at: Callable[[int], Any], count: int, matrix: pdfium.PdfMatrix) -> list[Outline]:
    a, b, c, d, e, f = matrix.get()
    outlines: list[Outline] = []
    x, y = c_float(), c_float()
    for index in range(count):
        segment = segment_at(index)
        raw.FPDFPathSegment_GetPoint(segment, x, y)
        kind = raw.FPDFPathSegment_GetType(segment)
        if kind == raw.FPDF_SEGMENT_MOVETO or not outlines:
            outlines.append([])
        point = a * x.value + c * y.value + e, b * x.value + d * y.value + f
        outlines[-1].append((*point, kind == raw.FPDF_SEGMENT_BEZIERTO))
    return [outline for outline in outlines if len(outline) > 1]
