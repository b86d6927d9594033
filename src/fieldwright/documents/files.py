"""Recognise a file by its content and read it."""

import threading

from fieldwright.documents.document import Document
from fieldwright.documents.encoding import decode
from fieldwright.documents.page import assemble
from fieldwright.documents.text import read_text
from fieldwright.limits import DEFAULT_LIMITS, Limits

_LOCK = threading.Lock()


def read_file(data: bytes, *, password: str | None = None, limits: Limits = DEFAULT_LIMITS) -> Document:
    """Read a file of any supported type."""
    limits.enforce("max_bytes", len(data), "The file's size in bytes")
    if b"%PDF-" not in data[:1024]:
        return read_text(decode(data), limits)

    import pypdfium2 as pdfium

    from fieldwright.documents.text_layer import Frame, page_of, pieces_of

    with _LOCK, pdfium.PdfDocument(data, password=password) as pdf:
        return assemble((page_of(pieces_of(page, Frame.of(page)), Frame.of(page).size) for page in pdf), limits)
