"""Scans and photos."""

import io
import math
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Self

from PIL import Image, ImageOps

from fieldwright.documents.content import Content
from fieldwright.documents.page import LONGEST_SIDE, SCAN_PIXELS
from fieldwright.errors import DocumentError, FieldwrightError, LimitError
from fieldwright.limits import Limits

_FORMATS = ["PNG", "JPEG", "WEBP", "TIFF", "GIF", "BMP", "AVIF"]
# Pillow warns of odd metadata, and of sizes that `max_pixels` governs. `catch_warnings` is not thread-safe.
warnings.filterwarnings("ignore", module=r"PIL\.", append=True)


class ImageFile:
    """An open image, which has several pages if it is a TIFF. Use it in a `with` statement."""

    def __init__(self, data: bytes, limits: Limits) -> None:
        with _translated_errors():
            self._image = Image.open(io.BytesIO(data), formats=_formats_for(data))
            # The further frames of other formats are animation or a camera's previews.
            self._count: int = getattr(self._image, "n_frames", 1) if self._image.format == "TIFF" else 1
            limits.enforce("max_pages", self._count, "The number of pages")
            for index in range(self._count):
                self._seek(index)
                limits.enforce("max_pixels", math.prod(self._image.size), "The number of pixels in the image")

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._image.close()

    def __len__(self) -> int:
        return self._count

    def read(self) -> Content:
        """Every page, through OCR."""
        from fieldwright.documents.scan import read_scan

        return Content.joined(read_scan(self.render(index, SCAN_PIXELS)) for index in range(len(self)))

    def render(self, index: int, pixels: int) -> Image.Image:
        """One page as displayed, in at most this many pixels."""
        with _translated_errors():
            self._seek(index)
            page = _on_white(ImageOps.exif_transpose(self._image))
            across, down = map(float, self._image.info.get("dpi", (1, 1)))
        # A fax has pixels twice as high as they are wide, which would squash the type.
        stretch = across / down if self._image.format == "TIFF" and 1.5 * down < across < 2.5 * down else 1
        width, height = page.width, page.height * stretch
        scale = min(math.sqrt(pixels / (width * height)), LONGEST_SIDE / max(width, height), 1)
        return page.resize((max(round(width * scale), 1), max(round(height * scale), 1)), reducing_gap=2).convert("RGB")

    def _seek(self, index: int) -> None:
        # The main picture of a HEIC file need not be its first.
        if self._count > 1:
            self._image.seek(index)


def _formats_for(data: bytes) -> list[str]:
    if data[4:8] != b"ftyp":
        return _FORMATS
    import pi_heif

    pi_heif.register_heif_opener()
    return [*_FORMATS, "HEIF"]


def _on_white(image: Image.Image) -> Image.Image:
    if image.mode.startswith("I"):
        return image.convert("I").point(lambda level: level / 256).convert("L")
    if image.has_transparency_data:
        return Image.alpha_composite(Image.new("RGBA", image.size, "white"), image.convert("RGBA")).convert("RGB")
    return image.convert("L" if image.mode in ("1", "L") else "RGB")


@contextmanager
def _translated_errors() -> Iterator[None]:
    try:
        yield
    except FieldwrightError:
        raise
    except Image.DecompressionBombError as error:
        raise LimitError("The image has too many pixels to decode safely. Scale it down.") from error
    except Exception as error:  # Pillow's decoders raise a dozen types on damaged data.
        raise DocumentError("The image is damaged or incomplete. Save or scan it again.", "corrupt_document") from error
