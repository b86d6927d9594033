"""What a backend finds in a file: text of its own, and other files."""

from __future__ import annotations

import io
from collections.abc import Sequence
from typing import NamedTuple

from fieldwright.documents.content import Content
from fieldwright.documents.document import Document

_LARGEST_LOGO = 32_000
"""In pixels of a screen: 85 by 26 millimetres."""
_THINNEST = 40


class Attachment(NamedTuple):
    name: str
    data: bytes | Opened
    shown_at: tuple[float, float] | None = None
    """For a picture among text, its width and height in pixels of a screen, with 0 for what is not stated."""
    charset: str | None = None

    @property
    def is_decoration(self) -> bool:
        """Whether this is a logo, an icon or a rule, which is not worth the time of OCR."""
        if self.shown_at is None or not isinstance(self.data, bytes):
            return False
        width, height = self.shown_at
        if pixels := _size(self.data):
            scale = min(width / pixels[0] or 1, height / pixels[1] or 1, 1)
            width, height = pixels[0] * scale, pixels[1] * scale
        return width * height < _LARGEST_LOGO or min(width, height) < _THINNEST


class Opened(NamedTuple):
    text: Content | Document
    attachments: Sequence[Attachment] = ()
    is_message: bool = False


def _size(data: bytes) -> tuple[int, int] | None:
    from PIL import Image

    try:
        return Image.open(io.BytesIO(data), formats=["PNG", "JPEG", "WEBP", "TIFF", "GIF", "BMP"]).size
    except Image.DecompressionBombError:
        return 1 << 16, 1 << 16
    except (OSError, ValueError):
        return None
