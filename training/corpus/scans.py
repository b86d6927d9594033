"""A printed PDF as a scanner would return it."""

from __future__ import annotations

import io
import math
from pathlib import Path

import numpy as np
import pypdfium2 as pdfium
from PIL import Image, ImageFilter

from training.corpus.sheet import Sheet


def scan(sheet: Sheet, path: Path) -> None:
    """Replace the PDF with skewed, noisy images of its pages, and move the sheet's boxes with them."""
    rng = sheet.writer.rng
    dpi, angle, noise = rng.choice([150, 200, 200]), rng.uniform(-1.2, 1.2), np.random.default_rng(rng.getrandbits(32))
    images = []
    with pdfium.PdfDocument(path) as document:
        for page in document:
            image = page.render(dpi / 72).to_pil().convert("L").rotate(angle, Image.Resampling.BILINEAR, fillcolor=255)
            pixels = np.asarray(image.filter(ImageFilter.GaussianBlur(rng.uniform(0.2, 0.7))), np.float32)
            pixels = pixels * rng.uniform(0.82, 0.95) + 12 + noise.normal(0, rng.uniform(2, 9), pixels.shape)
            buffer = io.BytesIO()
            Image.fromarray(pixels.clip(0, 255).astype(np.uint8)).save(buffer, "JPEG", quality=rng.randint(35, 75))
            images.append(Image.open(buffer))
    images[0].save(path, save_all=True, append_images=images[1:], resolution=dpi)
    sine, cosine = math.sin(math.radians(angle)), math.cos(math.radians(angle))
    for box in (box for text in sheet.texts.values() for box in text.boxes):
        width, height = sheet.pages[int(box[0])]
        x, y = (box[1] + box[3] - width) / 2, (box[2] + box[4] - height) / 2
        shift = (x * cosine + y * sine - x, y * cosine - x * sine - y) * 2
        box[1:] = [round(edge + by, 1) for edge, by in zip(box[1:], shift, strict=True)]
    sheet.format = "scan"
