"""PDF files, page by page from the text layer or through OCR."""

from __future__ import annotations

import math
import threading
import unicodedata
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import replace
from typing import TYPE_CHECKING

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from fieldwright.documents.document import Document
from fieldwright.documents.markup import is_einvoice
from fieldwright.documents.page import SCAN_PIXELS, Page, assemble, ocr_warnings, require_page
from fieldwright.documents.text_layer import Frame, Piece, page_of, pieces_of
from fieldwright.errors import DocumentError
from fieldwright.limits import Limits

if TYPE_CHECKING:
    from PIL.Image import Image

# pdfium is not thread-safe, even across documents.
_LOCK = threading.RLock()
_FINEST_SCALE = 300 / 72
_FEW_CHARACTERS = 200
_MANY_PATHS = 100


def read_pdf(data: bytes, password: str | None, limits: Limits) -> Document:
    """Read every page, and keep an attached e-invoice."""
    with _opened(data, password, limits) as pdf:
        with _LOCK:
            count, xml = len(pdf), _attached_einvoice(pdf, limits)
        scanned: list[int] = []

        def pages() -> Iterator[Page]:
            for index in range(count):
                page, is_scan = _read_page(pdf, index, limits)
                if is_scan:
                    scanned.append(index + 1)
                yield page

        document = assemble(pages(), limits)
    return replace(document, warnings=ocr_warnings(scanned), xml=xml)


def render_pdf(data: bytes, number: int, password: str | None, limits: Limits, pixels: int) -> Image:
    """One page as displayed, in at most this many pixels."""
    with _opened(data, password, limits) as pdf, _LOCK:
        require_page(number, len(pdf))
        with closing(_filled_page(pdf, number - 1)) as page:
            return _render(page, pixels, limits)


@contextmanager
def _opened(data: bytes, password: str | None, limits: Limits) -> Iterator[pdfium.PdfDocument]:
    try:
        with _LOCK:
            pdf = pdfium.PdfDocument(data, password=password)
        try:
            with _LOCK:
                limits.enforce("max_pages", len(pdf), "The number of pages")
                if pdf.get_formtype() == raw.FORMTYPE_ACRO_FORM:
                    pdf.init_forms()
            yield pdf
        finally:
            with _LOCK:
                pdf.close()
    except pdfium.PdfiumError as error:
        raise _explained(error, password) from error


def _explained(error: pdfium.PdfiumError, password: str | None) -> DocumentError:
    if error.err_code == raw.FPDF_ERR_PASSWORD and password:
        return DocumentError("The password does not open this PDF. Check it and try again.", "wrong_password")
    if error.err_code == raw.FPDF_ERR_PASSWORD:
        return DocumentError("The PDF is locked. Give its password with --password or password=.", "locked_document")
    if error.err_code == raw.FPDF_ERR_SECURITY:
        return DocumentError("The PDF is locked with a certificate or DRM. Save an unlocked copy.", "locked_document")
    return DocumentError("The PDF is damaged or incomplete. Download or export it again.", "corrupt_document")


def _read_page(pdf: pdfium.PdfDocument, index: int, limits: Limits) -> tuple[Page, bool]:
    """The page, and whether it needed OCR."""
    with _LOCK, closing(_filled_page(pdf, index)) as page:
        frame = Frame.of(page)
        pieces = pieces_of(page, frame)
        image = _render(page, SCAN_PIXELS, limits) if _needs_ocr(page, pieces) else None
    if image is not None:
        from fieldwright.documents.scan import read_scan

        rows = read_scan(image)
        # A picture with a caption has nothing to add to the text layer, which is exact.
        if _is_nonsense(pieces) or sum(len(word.text) for row in rows for cell in row for word in cell) > _gain(pieces):
            return rows, True
    return page_of(pieces, frame.size), False


def _gain(pieces: list[Piece]) -> float:
    return 1.2 * sum(len(piece.text) for piece in pieces if not piece.hidden)


def _filled_page(pdf: pdfium.PdfDocument, index: int) -> pdfium.PdfPage:
    """The page with its form fields and typed notes drawn into the text layer."""
    page = pdf[index]
    if raw.FPDFPage_GetAnnotCount(page) and raw.FPDFPage_Flatten(page, raw.FLAT_NORMALDISPLAY) == raw.FLATTEN_SUCCESS:
        page.close()
        return pdf[index]
    return page


def _needs_ocr(page: pdfium.PdfPage, pieces: list[Piece]) -> bool:
    if _is_nonsense(pieces):
        return True
    # A scanner's own text layer is hidden, and is seldom as good as a second reading.
    visible = sum(len(piece.text) for piece in pieces if not piece.hidden)
    if visible >= _FEW_CHARACTERS:
        return False
    objects = list(page.get_objects(filter=[raw.FPDF_PAGEOBJ_IMAGE, raw.FPDF_PAGEOBJ_PATH]))
    if not visible:
        return bool(objects)
    images = [item for item in objects if item.type == raw.FPDF_PAGEOBJ_IMAGE]
    width, height = page.get_size()
    return sum(map(_area, images)) > 0.25 * width * height or len(objects) > _MANY_PATHS + visible


def _area(image: pdfium.PdfObject) -> float:
    left, bottom, right, top = image.get_bounds()
    area = (right - left) * (top - bottom)
    while (image := image.container) is not None:
        a, b, c, d, _, _ = image.get_matrix().get()
        area *= abs(a * d - b * c)
    return float(area)


def _is_nonsense(pieces: list[Piece]) -> bool:
    """Whether the fonts map their glyphs to the wrong characters, or to none."""
    words = [piece for piece in pieces[:: len(pieces) // 200 + 1] if len(piece.text) > 2]
    return sum(piece.unmapped or _is_garbled(piece.text) for piece in words) > 0.35 * len(words)


def _is_garbled(word: str) -> bool:
    if word.isascii() and word.isprintable():
        inner = word.strip("\"'()[]<>.,:;!?*_-=")
        if inner.isalpha():
            changes = sum(a.islower() and b.isupper() for a, b in zip(inner, inner[1:], strict=False))
            return changes > 1 or (len(inner) > 4 and len(set(inner)) > 2 and not set(inner.lower()) & set("aeiouy"))
        return any(c.isalpha() for c in inner) and any(c in '!"#$%*;<>?[\\]^`{}~' for c in inner[1:-1])
    categories = [unicodedata.category(character) for character in word]
    unreadable = sum(category in ("Cc", "Co", "Cn", "Cs") for category in categories) + word.count("\ufffd")
    return 3 * unreadable >= len(word) or 4 * sum("\xa1" <= character <= "\xff" for character in word) > 3 * len(word)


def _render(page: pdfium.PdfPage, pixels: int, limits: Limits) -> Image:
    for image in page.get_objects(filter=[raw.FPDF_PAGEOBJ_IMAGE]):
        limits.enforce("max_pixels", math.prod(image.get_px_size()), "The number of pixels in an image")
    width, height = page.get_size()
    scale = min(math.sqrt(pixels / max(width * height, 1)), _FINEST_SCALE, 16_000 / max(width, height, 1))
    with closing(page.render(scale=scale)) as bitmap:
        rendered: Image = bitmap.to_pil().convert("RGB")
    return rendered


def _attached_einvoice(pdf: pdfium.PdfDocument, limits: Limits) -> bytes | None:
    for index in range(pdf.count_attachments()):
        try:
            attachment = pdf.get_attachment(index)
            content = attachment.get_data() if attachment.get_name().lower().endswith(".xml") else b""
        except pdfium.PdfiumError:
            continue
        limits.enforce("max_unpacked_bytes", len(content), "The size of an attachment in bytes")
        if is_einvoice(bytes(content)):
            return bytes(content)
    return None
