"""Bytes or text to an immutable Document."""

from fieldwright.documents.document import Document, Span
from fieldwright.documents.encoding import decode
from fieldwright.documents.files import read_file, render_page
from fieldwright.documents.selection import select_pages
from fieldwright.documents.text import read_text

__all__ = ["Document", "Span", "decode", "read_file", "read_text", "render_page", "select_pages"]
