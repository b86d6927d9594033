"""PDF files, page by page from the text layer or through OCR."""

from __future__ import annotations

import hashlib
import io
import logging
import math
import re
import threading
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING, Self

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from fieldwright.documents.characters import Frame
from fieldwright.documents.content import Content
from fieldwright.documents.encoding import decode
from fieldwright.documents.forms import Annotations, annotations_of, flatten
from fieldwright.documents.legibility import is_better, is_transcript
from fieldwright.documents.markup import is_einvoice, readable_einvoice
from fieldwright.documents.page import LONGEST_SIDE, SCAN_PIXELS
from fieldwright.documents.pdf_page import PdfPage
from fieldwright.errors import DocumentError, Problem
from fieldwright.limits import Limits

if TYPE_CHECKING:
    from PIL.Image import Image

    from fieldwright.documents.image import ImageFile

# pdfium is not thread-safe, even across documents.
_LOCK = threading.RLock()
# It advises rebuilding itself for XFA forms, whose fields it reads as they are.
logging.getLogger("pypdfium2").setLevel(logging.ERROR)
_FINEST_SCALE = 300 / 72
# The dictionary of a stream is never compressed, so the file's bytes tell whether it has these.
_LAYER = re.compile(rb"/OC[\s<]")
_EMBEDDED_FILE = b"/EmbeddedFile"
_PICTURE = re.compile(r"\.(?:png|jpe?g|tiff?|webp|heic|avif|gif|bmp)$", re.IGNORECASE)
_DOCUMENT = re.compile(
    r"\.(?:pdf|doc[xm]?|xls[xm]?|rtf|eml|msg|html?|csv|txt|zip|(?<!^Original\.)od[ts])$", re.IGNORECASE
)
"""LibreOffice gives the name `Original` to the copy of itself that a hybrid PDF holds."""


@dataclass(slots=True)
class _Unpacked:
    """What all the attachments of a file, however deep, have come to so far."""

    size: int = 0
    pages: int = 0


class PdfFile:
    """An open PDF, whose pages are followed by those of the PDFs and images in it. Use it in a `with` statement."""

    def __init__(
        self, data: bytes, password: str | None, limits: Limits, depth: int = 0, unpacked: _Unpacked | None = None
    ) -> None:
        self._data, self._password, self._limits = data, password, limits
        self._attached: list[tuple[str, PdfFile | ImageFile]] = []
        self._skipped: list[Problem] = []
        self._enclosed: list[tuple[str, bytes]] = []
        self._has_layers = bool(_LAYER.search(data))
        self._xml: str | None = None
        self._scans: dict[bytes, Content] = {}
        with self._pdfium(), ExitStack() as opened:
            self._pdf = opened.enter_context(_opened(data, password))
            self._count = len(self._pdf)
            if self._pdf.get_formtype() != raw.FORMTYPE_NONE:
                self._pdf.init_forms()
            self._open_attachments(opened, depth, unpacked or _Unpacked())
            self._opened = opened.pop_all()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        with _LOCK:
            self._opened.close()

    def __len__(self) -> int:
        return self._count + sum(len(file) for _, file in self._attached)

    def read(self) -> Content:
        """Every page, and the e-invoice if one is attached."""
        self._limits.enforce("max_pages", len(self), "The number of pages")
        self._enforce_text_layer_size()
        parts = [Content(unread=self._skipped, xml=self._xml, enclosed=self._enclosed)]
        parts += map(self._read_page, range(self._count))
        for name, file in self._attached:
            try:
                parts.append(file.read())
            except DocumentError as error:
                parts.append(Content([[] for _ in range(len(file))], unread=[_skipped(name, error)]))
        return Content.joined(parts)

    def render(self, index: int, pixels: int) -> Image:
        """One page as displayed, in at most this many pixels."""
        start = self._count
        for _, file in self._attached:
            if 0 <= index - start < len(file):
                return file.render(index - start, pixels)
            start += len(file)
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
        for index in range(self._count):
            with self._pdfium(), closing(self._pdf[index]) as page, closing(page.get_textpage()) as text:
                characters += text.count_chars()
            self._limits.enforce("max_characters", characters, f"The number of characters up to page {index + 1:,}")

    @cached_property
    def _flattened(self) -> pdfium.PdfDocument:
        """A second copy to flatten annotations in, so that the first still draws as it is."""
        return self._opened.enter_context(_opened(self._data, self._password))

    def _page(self, index: int) -> PdfPage:
        with self._pdfium(), closing(self._pdf[index]) as page:
            frame = Frame.of(page)
            annotations = Annotations.of(page, frame)
            if not annotations.painted:
                return PdfPage.of(page, frame, annotations, self._limits, self._has_layers)
            with closing(self._flattened[index]) as copy:
                flatten(copy, frame, annotations.painted)
            with closing(self._flattened[index]) as copy:
                return PdfPage.of(copy, frame, annotations, self._limits, self._has_layers)

    def _read_page(self, index: int) -> Content:
        page = self._page(index)
        if page.is_doubtful:
            scan = self._read_scan(self.render(index, SCAN_PIXELS))
            if is_transcript(page.hidden, scan):
                return replace(replace(page, shown=page.shown + page.hidden, hidden=[]).content([]), scanned=[1])
            if is_better(scan.pages[0], page.shown) or (scan.unread and not page.shown):
                return scan
        return page.content([self._read_scan(picture) for _, picture in page.pictures])

    def _read_scan(self, picture: Image) -> Content:
        from fieldwright.documents.scan import read_scan

        # A letterhead comes on every page.
        key = hashlib.sha256(picture.tobytes()).digest()
        if key not in self._scans:
            self._scans[key] = read_scan(picture)
        return self._scans[key]

    def _attachments(self) -> Iterator[pdfium.PdfAttachment]:
        yield from map(self._pdf.get_attachment, range(self._pdf.count_attachments()))
        if _EMBEDDED_FILE in self._data and self._count <= self._limits.max_pages:
            for index in range(self._count):
                with closing(self._pdf[index]) as page:
                    for annotation in annotations_of(page):
                        if handle := raw.FPDFAnnot_GetFileAttachment(annotation):
                            yield pdfium.PdfAttachment(handle, self._pdf)

    def _open_attachments(self, opened: ExitStack, depth: int, unpacked: _Unpacked) -> None:
        seen, others = set(), []
        for attachment in self._attachments():
            name = attachment.get_name()
            if not (
                _PICTURE.search(name) or _DOCUMENT.search(name) or name.lower().endswith(".xml") or "." not in name
            ):
                continue
            try:
                with self._pdfium():
                    data = bytes(attachment.get_data())
                unpacked.size += len(data)
                self._limits.enforce("max_unpacked_bytes", unpacked.size, "The size of the attachments in bytes")
                if data in seen:
                    continue
                seen.add(data)
                if file := self._open_attachment(name, data, depth, unpacked):
                    self._attached.append((name, file))
                    opened.push(file)
                    unpacked.pages += file._count
                    self._limits.enforce("max_pages", unpacked.pages, "The number of attached pages")
                elif _DOCUMENT.search(name):
                    others.append((name, data))
                elif not self._xml and is_einvoice(xml := decode(data)):
                    self._xml = readable_einvoice(xml)
            except DocumentError as error:
                self._skipped.append(_skipped(name, error))
        # Beside an e-invoice they are supporting papers, and it states its values itself.
        self._enclosed = [] if self._xml else others

    def _open_attachment(self, name: str, data: bytes, depth: int, unpacked: _Unpacked) -> PdfFile | ImageFile | None:
        if b"%PDF-" in data[:1024]:
            self._limits.enforce("max_attachment_depth", depth + 1, "The depth of files within files")
            return PdfFile(data, self._password, self._limits, depth + 1, unpacked)
        if _PICTURE.search(name):
            from fieldwright.documents.image import ImageFile

            return ImageFile(data, self._limits)
        return None

    @contextmanager
    def _pdfium(self) -> Iterator[None]:
        try:
            with _LOCK:
                yield
        except (pdfium.PdfiumError, UnicodeError) as error:
            raise _explained(getattr(error, "err_code", None), self._password) from error


def _skipped(name: str, reason: object) -> Problem:
    return Problem(None, "attachment_skipped", f"The attachment {name!r} was not read. {reason}")


def unlocked(data: bytes, password: str) -> bytes | None:
    """The file without its encryption, if only the password opens it."""
    with _LOCK:
        with suppress(pdfium.PdfiumError), pdfium.PdfDocument(data):
            return None
        try:
            with pdfium.PdfDocument(data, password=password) as pdf:
                pdf.save(file := io.BytesIO(), flags=raw.FPDF_REMOVE_SECURITY)
        except (pdfium.PdfiumError, UnicodeError) as error:
            raise _explained(getattr(error, "err_code", None), password) from error
    return file.getvalue()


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
