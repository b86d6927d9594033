"""PDF files, page by page from the text layer or through OCR."""

from __future__ import annotations

import logging
import math
import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager
from typing import TYPE_CHECKING, Self

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from fieldwright.documents.content import Content
from fieldwright.documents.drawing import Drawing
from fieldwright.documents.encoding import decode
from fieldwright.documents.forms import entries_of
from fieldwright.documents.legibility import is_better, needs_ocr
from fieldwright.documents.markup import is_einvoice, readable_einvoice
from fieldwright.documents.page import LONGEST_SIDE, SCAN_PIXELS
from fieldwright.documents.text_layer import Frame, page_of, pieces_of
from fieldwright.errors import DocumentError, Problem
from fieldwright.limits import Limits

if TYPE_CHECKING:
    from PIL.Image import Image

# pdfium is not thread-safe, even across documents.
_LOCK = threading.RLock()
# It advises rebuilding itself for XFA forms, whose fields it reads as they are.
logging.getLogger("pypdfium2").setLevel(logging.ERROR)
_FINEST_SCALE = 300 / 72


class PdfFile:
    """An open PDF. Use it in a `with` statement."""

    def __init__(self, data: bytes, password: str | None, limits: Limits) -> None:
        self._password, self._limits = password, limits
        with self._pdfium():
            self._pdf = _opened(data, password)
            self._count = len(self._pdf)
            if self._pdf.get_formtype() != raw.FORMTYPE_NONE:
                self._pdf.init_forms()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        with _LOCK:
            self._pdf.close()

    def __len__(self) -> int:
        return self._count

    def read(self) -> Content:
        """Every page, and the e-invoice if one is attached."""
        self._limits.enforce("max_pages", len(self), "The number of pages")
        self._enforce_text_layer_size()
        content = Content.joined(map(self._read_page, range(len(self))))
        try:
            content.xml = self._attached_einvoice()
        except DocumentError as error:
            content.unread.append(Problem(None, "attachment_skipped", f"Only the printed pages were read. {error}"))
        return content

    def render(self, index: int, pixels: int) -> Image:
        """One page as displayed, in at most this many pixels."""
        with self._pdfium(), closing(self._pdf[index]) as page:
            for image in page.get_objects(filter=[raw.FPDF_PAGEOBJ_IMAGE]):
                self._limits.enforce("max_pixels", math.prod(image.get_px_size()), "The number of pixels in an image")
            width, height = (max(side, 1) for side in page.get_size())
            scale = min(math.sqrt(pixels / (width * height)), _FINEST_SCALE, LONGEST_SIDE / max(width, height))
            with closing(page.render(scale=scale)) as bitmap:
                rendered: Image = bitmap.to_pil().convert("RGB")
        return rendered

    def _enforce_text_layer_size(self) -> None:
        """Counting the characters takes a small part of the time that placing them does."""
        characters = 0
        for index in range(len(self)):
            with self._pdfium(), closing(self._pdf[index]) as page, closing(page.get_textpage()) as text:
                characters += text.count_chars()
            self._limits.enforce("max_characters", characters, f"The number of characters up to page {index + 1:,}")

    def _read_page(self, index: int) -> Content:
        with self._pdfium(), closing(self._pdf[index]) as page:
            frame = Frame.of(page)
            pieces = pieces_of(page, frame) + entries_of(page, frame)
            drawing = Drawing.of(page, frame)
            is_doubtful = needs_ocr(page, pieces)
        if is_doubtful:
            image = self.render(index, SCAN_PIXELS)
            from fieldwright.documents.scan import read_scan

            if is_better((scan := read_scan(image)).pages[0], pieces):
                return scan
        return Content.of_page(*page_of(pieces, drawing.figures, frame.size))

    def _attached_einvoice(self) -> str | None:
        with self._pdfium():
            for index in range(self._pdf.count_attachments()):
                attachment = self._pdf.get_attachment(index)
                if attachment.get_name().lower().endswith(".xml"):
                    data = attachment.get_data()
                    self._limits.enforce("max_unpacked_bytes", len(data), "The size of an attachment in bytes")
                    if is_einvoice(xml := decode(bytes(data))):
                        return readable_einvoice(xml)
        return None

    @contextmanager
    def _pdfium(self) -> Iterator[None]:
        try:
            with _LOCK:
                yield
        except (pdfium.PdfiumError, UnicodeError) as error:
            raise _explained(getattr(error, "err_code", None), self._password) from error


def _opened(data: bytes, password: str | None) -> pdfium.PdfDocument:
    # One password may be given for a whole batch, and would be refused by a file that is only protected from editing.
    try:
        return pdfium.PdfDocument(data)
    except pdfium.PdfiumError:
        if not password:
            raise
    return pdfium.PdfDocument(data, password=password)


def _explained(code: int | None, password: str | None) -> DocumentError:
    if code == raw.FPDF_ERR_PASSWORD and password:
        return DocumentError("The password does not open this PDF. Check it and try again.", "wrong_password")
    if code == raw.FPDF_ERR_PASSWORD:
        return DocumentError("The PDF is locked. Give its password with --password or password=.", "locked_document")
    if code == raw.FPDF_ERR_SECURITY:
        return DocumentError("The PDF is locked with a certificate or DRM. Save an unlocked copy.", "locked_document")
    return DocumentError("The PDF is damaged or incomplete. Download or export it again.", "corrupt_document")
