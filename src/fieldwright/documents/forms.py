"""What was typed into a PDF's form fields and notes, which the text layer leaves out."""

import ctypes
import textwrap
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from fieldwright.documents.document import Box
from fieldwright.documents.text_layer import Frame, Piece

_TYPE_SIZE = 10.0
_CHARACTER_WIDTH = 0.5
_PADDING = 2.0
_TICKED = (raw.FPDF_FORMFIELD_CHECKBOX, raw.FPDF_FORMFIELD_RADIOBUTTON)
_TYPED = (raw.FPDF_FORMFIELD_TEXTFIELD, raw.FPDF_FORMFIELD_COMBOBOX, raw.FPDF_FORMFIELD_LISTBOX)


def entries_of(page: pdfium.PdfPage, frame: Frame) -> list[Piece]:
    """The words of each entry, set inside its field."""
    pieces: list[Piece] = []
    for index in range(raw.FPDFPage_GetAnnotCount(page)):
        annotation = raw.FPDFPage_GetAnnot(page, index)
        try:
            rect = raw.FS_RECTF()
            if (text := _entry(annotation, page.formenv)) and raw.FPDFAnnot_GetRect(annotation, rect):
                (left, right), (bottom, top) = sorted([rect.left, rect.right]), sorted([rect.bottom, rect.top])
                pieces += _set_in(frame.displayed(left, bottom, right, top), text)
        finally:
            raw.FPDFPage_CloseAnnot(annotation)
    return [piece for piece in pieces if frame.shows(piece.edges)]


def _entry(annotation: Any, form: Any) -> str:
    subtype = raw.FPDFAnnot_GetSubtype(annotation)
    if raw.FPDFAnnot_GetFlags(annotation) & raw.FPDF_ANNOT_FLAG_HIDDEN:
        return ""
    if subtype == raw.FPDF_ANNOT_FREETEXT:
        return _string(partial(raw.FPDFAnnot_GetStringValue, annotation, b"Contents"))
    if subtype != raw.FPDF_ANNOT_WIDGET or form is None:
        return ""
    kind = raw.FPDFAnnot_GetFormFieldType(form, annotation)
    if kind in _TICKED:
        return "☑" if raw.FPDFAnnot_IsChecked(form, annotation) else "☐"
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
