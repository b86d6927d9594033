"""Recognise a file by its content and read it."""

from fieldwright.documents.document import Document
from fieldwright.documents.encoding import decode
from fieldwright.documents.text import read_text
from fieldwright.limits import DEFAULT_LIMITS, Limits


def read_file(data: bytes, *, password: str | None = None, limits: Limits = DEFAULT_LIMITS) -> Document:
    """Read a file of any supported type."""
    limits.enforce("max_bytes", len(data), "The file's size in bytes")
    if b"%PDF-" in data[:1024]:
        from fieldwright.documents.pdf import read_pdf

        return read_pdf(data, password, limits)
    if data.startswith((b"\x89PNG", b"\xff\xd8")):
        from fieldwright.documents.image import read_image

        return read_image(data, limits)
    return read_text(decode(data), limits)
