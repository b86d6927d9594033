"""Scans and photos."""

import io
import math
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace

from PIL import Image, ImageOps

from fieldwright.documents.document import Document
from fieldwright.documents.page import SCAN_PIXELS, assemble, ocr_warnings, require_page
from fieldwright.errors import DocumentError, FieldwrightError, LimitError
from fieldwright.limits import Limits

_FORMATS = ["PNG", "JPEG", "WEBP", "TIFF", "GIF", "BMP"]


def read_image(data: bytes, limits: Limits) -> Document:
    """Read each page through OCR."""
    with _translated_errors():
        image = Image.open(io.BytesIO(data), formats=_FORMATS)
        count = _page_count(image)
        limits.enforce("max_pages", count, "The number of pages")
        for index in range(count):
            _seek(image, index, limits)
    from fieldwright.documents.scan import read_scan

    document = assemble((read_scan(_displayed(image, index, SCAN_PIXELS, limits)) for index in range(count)), limits)
    return replace(document, warnings=ocr_warnings(range(1, count + 1)))


def render_image(data: bytes, number: int, limits: Limits, pixels: int) -> Image.Image:
    """One page as displayed, in at most this many pixels."""
    with _translated_errors():
        image = Image.open(io.BytesIO(data), formats=_FORMATS)
        require_page(number, _page_count(image))
    return _displayed(image, number - 1, pixels, limits)


def _page_count(image: Image.Image) -> int:
    # The further frames of other formats are animation or a camera's previews.
    return int(getattr(image, "n_frames", 1)) if image.format == "TIFF" else 1


def _seek(image: Image.Image, index: int, limits: Limits) -> None:
    image.seek(index)
    limits.enforce("max_pixels", image.width * image.height, "The number of pixels in the image")


def _displayed(image: Image.Image, index: int, pixels: int, limits: Limits) -> Image.Image:
    with _translated_errors():
        _seek(image, index, limits)
        page = _on_white(ImageOps.exif_transpose(image))
    # A fax has pixels twice as high as they are wide, which would squash the type.
    across, down = (float(dots) for dots in image.info.get("dpi", (1, 1)))
    stretch = across / down if image.format == "TIFF" and 0 < 1.5 * down < across < 2.5 * down else 1
    scale = min(math.sqrt(pixels / (page.width * page.height * stretch)), 16_000 / max(page.size), 1)
    size = max(round(page.width * scale), 1), max(round(page.height * stretch * scale), 1)
    return page.resize(size, reducing_gap=2).convert("RGB")


def _on_white(image: Image.Image) -> Image.Image:
    if image.mode.startswith("I"):
        return image.convert("I").point(lambda level: level / 256).convert("L")
    if image.has_transparency_data:
        return Image.alpha_composite(Image.new("RGBA", image.size, "white"), image.convert("RGBA")).convert("RGB")
    return image.convert("L" if image.mode in ("1", "L") else "RGB")


@contextmanager
def _translated_errors() -> Iterator[None]:
    try:
        with warnings.catch_warnings(action="ignore"):
            yield
    except FieldwrightError:
        raise
    except Image.DecompressionBombError as error:
        raise LimitError("The image has too many pixels to decode safely. Scale it down.") from error
    except Exception as error:  # Pillow's decoders raise a dozen types on damaged data.
        raise DocumentError("The image is damaged or incomplete. Save or scan it again.", "corrupt_document") from error
