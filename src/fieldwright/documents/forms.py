"""What was typed, stamped or drawn onto a PDF's page, which its text layer leaves out."""

import ctypes
import re
import textwrap
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any, NamedTuple

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from fieldwright.documents.characters import Frame
from fieldwright.documents.document import Box
from fieldwright.documents.text_layer import Piece

_TYPE_SIZE = 10.0
_CHARACTER_WIDTH = 0.5
_PADDING = 2.0
_TICKED = (raw.FPDF_FORMFIELD_CHECKBOX, raw.FPDF_FORMFIELD_RADIOBUTTON)
_TYPED = (raw.FPDF_FORMFIELD_TEXTFIELD, raw.FPDF_FORMFIELD_COMBOBOX, raw.FPDF_FORMFIELD_LISTBOX)
_TICKS = (raw.FPDF_ANNOT_STAMP, raw.FPDF_ANNOT_INK)
_LARGEST_TICK = 24.0
_FILL = re.compile(r"(\d+(?:\.\d*)?)\s+(\d+(?:\.\d*)?)\s+re\s+[fFB]\b")
_PAINTED = (
    raw.FPDF_ANNOT_FREETEXT,
    raw.FPDF_ANNOT_STAMP,
    raw.FPDF_ANNOT_WATERMARK,
    raw.FPDF_ANNOT_SQUARE,
    raw.FPDF_ANNOT_CIRCLE,
    raw.FPDF_ANNOT_POLYGON,
    raw.FPDF_ANNOT_POLYLINE,
    raw.FPDF_ANNOT_LINE,
    raw.FPDF_ANNOT_INK,
)


class Annotations(NamedTuple):
    entries: list[Piece]
    """The words of each field and note, set inside it."""
    strikes: list[Box]
    marks: list[Box]
    """Stamps and pen strokes that are small enough to be ticks."""
    painted: set[int]
    """The indexes of those that are read from their appearance, as a part of the page."""
    covers: list[Box]
    """The fields whose background hides what the page has under them."""

    @classmethod
    def of(cls, page: pdfium.PdfPage, frame: Frame) -> "Annotations":
        found = cls([], [], [], set(), [])
        for index, annotation in enumerate(annotations_of(page)):
            subtype, rect = raw.FPDFAnnot_GetSubtype(annotation), raw.FS_RECTF()
            is_hidden = raw.FPDFAnnot_GetFlags(annotation) & (raw.FPDF_ANNOT_FLAG_HIDDEN | raw.FPDF_ANNOT_FLAG_NOVIEW)
            if is_hidden or not raw.FPDFAnnot_GetRect(annotation, rect):
                continue
            edges = _displayed(frame, [rect.left, rect.right], [rect.bottom, rect.top])
            if subtype == raw.FPDF_ANNOT_STRIKEOUT:
                found.strikes.extend(list(_quads(annotation, frame)) or [edges])
            elif (text := _entry(annotation, subtype, page.formenv)) is None:
                found.painted.add(index)
                if subtype in _TICKS and max(edges[2] - edges[0], edges[3] - edges[1]) <= _LARGEST_TICK:
                    found.marks.append(edges)
            elif text:
                found.entries.extend(piece for piece in _set_in(edges, text) if frame.shows(piece.edges))
                if subtype == raw.FPDF_ANNOT_WIDGET and text not in "☐☑" and _is_opaque(annotation, edges):
                    found.covers.append(edges)
        return found


def annotations_of(page: pdfium.PdfPage) -> Iterator[Any]:
    for index in range(raw.FPDFPage_GetAnnotCount(page)):
        annotation = raw.FPDFPage_GetAnnot(page, index)
        try:
            yield annotation
        finally:
            raw.FPDFPage_CloseAnnot(annotation)


def flatten(page: pdfium.PdfPage, frame: Frame, kept: set[int]) -> None:
    """Make these annotations part of the page's content, and remove the rest. The page must then be loaded anew."""
    for index in reversed(range(raw.FPDFPage_GetAnnotCount(page))):
        if index not in kept:
            raw.FPDFPage_RemoveAnnot(page, index)
    # Drawing gives an appearance to those that lack one.
    page.render(scale=8 / max(frame.size)).close()
    # Flattening takes a page that inherits its size for a US letter.
    page.set_mediabox(*frame[:4])
    page.set_cropbox(*frame[:4])
    raw.FPDFPage_Flatten(page, raw.FLAT_NORMALDISPLAY)


def _displayed(frame: Frame, xs: list[float], ys: list[float]) -> Box:
    return frame.displayed(min(xs), min(ys), max(xs), max(ys))


def _is_opaque(annotation: Any, edges: Box) -> bool:
    """Whether its appearance starts by filling it. A graphics state may make that translucent, and `f*` a frame."""
    appearance = _string(partial(raw.FPDFAnnot_GetAP, annotation, raw.FPDF_ANNOT_APPEARANCEMODE_NORMAL))[:500]
    if not (fill := _FILL.search(appearance)) or re.search(r"\b(?:gs|re)\b", appearance[: fill.start()]):
        return False
    return float(fill[1]) * float(fill[2]) > 0.8 * (edges[2] - edges[0]) * (edges[3] - edges[1])


def _quads(annotation: Any, frame: Frame) -> Iterator[Box]:
    quad = raw.FS_QUADPOINTSF()
    for index in range(raw.FPDFAnnot_CountAttachmentPoints(annotation)):
        raw.FPDFAnnot_GetAttachmentPoints(annotation, index, quad)
        yield _displayed(frame, [quad.x1, quad.x2, quad.x3, quad.x4], [quad.y1, quad.y2, quad.y3, quad.y4])


def _entry(annotation: Any, subtype: int, form: Any) -> str | None:
    """The annotation's text, or None if its appearance says more."""

    def stated(key: bytes) -> str:
        return _string(partial(raw.FPDFAnnot_GetStringValue, annotation, key))

    has_appearance = raw.FPDFAnnot_GetAP(annotation, raw.FPDF_ANNOT_APPEARANCEMODE_NORMAL, None, 0) > 2
    if subtype in _PAINTED:
        is_worded = subtype in (raw.FPDF_ANNOT_FREETEXT, raw.FPDF_ANNOT_STAMP)
        return stated(b"Contents") if is_worded and not has_appearance else None
    if subtype != raw.FPDF_ANNOT_WIDGET:
        return ""
    kind = raw.FPDFAnnot_GetFormFieldType(form, annotation) if form else raw.FPDF_FORMFIELD_UNKNOWN
    if kind in _TICKED:
        return "☑" if raw.FPDFAnnot_IsChecked(form, annotation) else "☐"
    # A page that was split out of its form keeps its widgets, though they are no longer fields.
    if kind <= raw.FPDF_FORMFIELD_UNKNOWN:
        if state := stated(b"AS"):
            return "☐" if state == "Off" else "☑"
        flags = ctypes.c_float()
        raw.FPDFAnnot_GetNumberValue(annotation, b"Ff", flags)
        if int(flags.value) & raw.FPDF_FORMFLAG_TEXT_PASSWORD or stated(b"FT") == "Btn":
            return ""
        return None if has_appearance and (stated(b"FT") == "Ch" or not stated(b"V")) else stated(b"V")
    if kind not in _TYPED or raw.FPDFAnnot_GetFormFieldFlags(form, annotation) & raw.FPDF_FORMFLAG_TEXT_PASSWORD:
        return ""
    # A list stores a code for its choice and shows a label.
    options = range(raw.FPDFAnnot_GetOptionCount(form, annotation))
    chosen = [index for index in options if raw.FPDFAnnot_IsOptionSelected(form, annotation, index)]
    labels = [_string(partial(raw.FPDFAnnot_GetOptionLabel, form, annotation, index)) for index in chosen]
    return ", ".join(labels) or _string(partial(raw.FPDFAnnot_GetFormFieldValue, form, annotation))


def _string(fill: Callable[[Any, int], int]) -> str:
    size = fill(None, 0)
    buffer = ctypes.create_string_buffer(size)
    fill(ctypes.cast(buffer, ctypes.POINTER(raw.FPDF_WCHAR)), size)
    return buffer.raw[:-2].decode("utf-16-le", "replace").strip()


def _set_in(field: Box, text: str) -> Iterator[Piece]:
    left, top, right, bottom = field
    width, height = right - left - 2 * _PADDING, bottom - top
    if width <= 0 or height <= 0:
        return
    lines = text.splitlines()
    if height > 3 * _TYPE_SIZE:
        columns = max(int(width / (_CHARACTER_WIDTH * _TYPE_SIZE)), 1)
        lines = [
            part
            for line in lines
            for part in textwrap.wrap(line, columns, break_long_words=False, break_on_hyphens=False)
        ]
    else:
        top += max(height - 1.2 * _TYPE_SIZE * len(lines), 0) / 2
    leading = min(1.2 * _TYPE_SIZE, height / len(lines))
    size = leading / 1.2
    pitch = min(_CHARACTER_WIDTH * size, width / max(map(len, lines)))
    for number, line in enumerate(lines):
        x, y = left + _PADDING, top + number * leading + (leading - size) / 2
        for word in line.split():
            yield Piece(word, (x, y, x + pitch * len(word), y + size), turns=0, spaced=True)
            x += pitch * (len(word) + 1)
