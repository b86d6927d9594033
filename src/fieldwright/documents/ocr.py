"""Find and read strips of text in an image with rapidocr's models."""

import math
import os
import threading
from functools import cache
from typing import Any, NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

Pixels = NDArray[np.uint8]
"""Rows, columns, and blue, green and red."""
Quad = NDArray[np.float32]
"""The corners of a strip of text, clockwise from the top left."""

_DETECTION_PIXELS = 2_000_000
_DETECTION_SHORT_SIDE = 736
_STRIP_HEIGHT = 48
_STRIP_MARGIN = 24
_WIDEST_STRIP = 6_000
_LOCK = threading.Lock()


class Glyph(NamedTuple):
    """One character of a strip."""

    character: str
    middle: float
    """As a fraction of the strip's length."""
    score: float
    space_before: float
    """The probability that a space parts it from the one before."""
    point_before: tuple[float, str] = (0.0, ".")
    """The probability of a point or comma, too faint to be read, between the two, and which it would be."""


def detect(image: Pixels) -> list[Quad]:
    """The strips of text, whichever way they run."""
    height, width = image.shape[:2]
    scale = min(max(_DETECTION_SHORT_SIDE / min(height, width), 1), math.sqrt(_DETECTION_PIXELS / (height * width)), 3)
    size = np.array([max(round(side * scale / 32), 1) * 32 for side in (width, height)])
    resized = cv2.resize(image, size.tolist(), interpolation=cv2.INTER_AREA if scale < 1 else cv2.INTER_LINEAR)
    quads = _engine().text_det(resized).boxes
    return [] if quads is None else list((quads * (width, height) / size).astype(np.float32))


def strip_of(image: Pixels, quad: Quad) -> Pixels:
    """The strip cut out and laid flat."""
    width = max(int(np.linalg.norm(quad[1] - quad[0])), 2)
    height = max(int(np.linalg.norm(quad[3] - quad[0])), 2)
    flat = np.array([[0, 0], [width, 0], [width, height], [0, height]], np.float32)
    transform = cv2.getPerspectiveTransform(quad, flat)
    strip = cv2.warpPerspective(
        image, transform, (width, height), flags=cv2.INTER_CUBIC, borderMode=cv2.BORDER_REPLICATE
    )
    return np.asarray(strip, np.uint8)


def share_upside_down(strips: list[Pixels]) -> float:
    """How many of the strips look upside down to a small, fast and fallible classifier."""
    labels = [label for label, _ in _engine().text_cls(strips).cls_res]
    return labels.count("180") / len(labels)


def recognise(strip: Pixels) -> list[Glyph]:
    """The characters of a strip.

    rapidocr's own decoding pads every strip to a long one and drops the chance of each space, so this does its own.
    """
    recogniser = _engine().text_rec
    width = min(max(round(_STRIP_HEIGHT * strip.shape[1] / strip.shape[0]), 8), _WIDEST_STRIP)
    shrinks = strip.shape[0] > _STRIP_HEIGHT
    resized = cv2.resize(strip, (width, _STRIP_HEIGHT), interpolation=cv2.INTER_AREA if shrinks else cv2.INTER_LINEAR)
    batch = np.zeros((1, 3, _STRIP_HEIGHT, 8 * math.ceil((width + _STRIP_MARGIN) / 8)), np.float32)
    batch[0, :, :, :width] = resized.transpose(2, 0, 1) / 127.5 - 1
    frames = recogniser.session(batch)[0]
    return _decode(frames, recogniser.postprocess_op.character, batch.shape[3] / len(frames) / width)


def _decode(frames: NDArray[np.float32], alphabet: list[str], frame_width: float) -> list[Glyph]:
    """Greedy CTC decoding, in which the first class is the blank and the last is the space."""
    best = frames.argmax(axis=1).tolist()
    glyphs: list[Glyph] = []
    points = [alphabet.index("."), alphabet.index(",")]
    space, point = 0.0, (0.0, ".")
    for index, label in enumerate(best):
        score = float(frames[index, label])
        if label in (0, len(alphabet) - 1):
            space = max(space, float(frames[index, -1]))
            point = max(point, *((float(frames[index, mark]), alphabet[mark]) for mark in points))
        elif index and label == best[index - 1]:
            glyphs[-1] = glyphs[-1]._replace(score=max(score, glyphs[-1].score))
        else:
            glyphs.append(Glyph(alphabet[label], min((index + 0.5) * frame_width, 1.0), score, space, point))
            space, point = 0.0, (0.0, ".")
    return glyphs


def _engine() -> Any:
    with _LOCK:
        return _loaded_engine()


@cache
def _loaded_engine() -> Any:
    os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
    from rapidocr import RapidOCR

    threads = os.environ.get("OMP_NUM_THREADS", "")
    settings = {
        "Global.log_level": "critical",
        # onnxruntime does not read this variable itself.
        "EngineConfig.onnxruntime.intra_op_num_threads": int(threads) if threads.isdecimal() else -1,
        # Images are scaled before they reach the detector.
        "Det.limit_type": "max",
        "Det.limit_side_len": 100_000,
    }
    engine = RapidOCR(params=settings)
    # The models load on first use.
    blank = np.zeros((32, 32, 3), np.uint8)
    engine(blank, use_det=True, use_cls=False, use_rec=False)
    engine(blank, use_det=False, use_cls=True, use_rec=True)
    return engine
