"""Level the rows of a page that was scanned askew, curled or photographed at a tilt."""

import math

import cv2
import numpy as np
from numpy.typing import NDArray

from fieldwright.documents.ocr import Pixels, Quad

# Distances are in units of the usual height of a strip of text.
_SLOPES = np.linspace(-0.024, 0.024, 33)
_MISALIGNMENT = 0.22
_REACH = 10.0
_LEVEL_STRIP = 6.0


class Leveller:
    """Takes pixels to coordinates in which rows are level and the usual strip is 1 high.

    The strips' own angles give the skew to within a degree or so, which is too coarse to join an amount to its
    caption across the page. The rest is the slope under which the most strips near each height line up.
    """

    def __init__(self, quads: list[Quad], size: tuple[int, int]) -> None:
        corners = np.array(quads, np.float64)
        self.strip_height = float(np.median(np.linalg.norm(corners[:, 3] - corners[:, 0], axis=1)))
        angle = _usual_angle((corners[:, 1] - corners[:, 0]) / self.strip_height)
        self._rotation = np.array([[math.cos(angle), -math.sin(angle)], [math.sin(angle), math.cos(angle)]])
        self._centre = np.array(size) / 2 / self.strip_height
        corners = (corners / self.strip_height - self._centre) @ self._rotation
        self._heights = np.arange(corners[..., 1].min(), corners[..., 1].max() + _REACH, _REACH)
        self._slopes = _slopes_at(self._heights, corners)

    def __call__(self, point: NDArray[np.floating]) -> tuple[float, float]:
        x, y = (point / self.strip_height - self._centre) @ self._rotation
        return float(x + self._centre[0]), float(y - x * np.interp(y, self._heights, self._slopes) + self._centre[1])

    def level(self, image: Pixels) -> Pixels:
        """The image in grey, with each pixel at its level coordinates times `strip_height`."""
        height, width = image.shape[:2]
        x = np.arange(width, dtype=np.float32)[None] - width / 2
        y = np.arange(height, dtype=np.float32)[:, None] - height / 2
        y = y + x * np.interp(y / self.strip_height, self._heights, self._slopes).astype(np.float32)
        (a, b), (c, d) = self._rotation.tolist()
        sources = a * x + b * y + width / 2, c * x + d * y + height / 2
        grey = cv2.cvtColor(image, cv2.COLOR_BGR2GRAY)
        return np.asarray(cv2.remap(grey, *sources, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE), np.uint8)


def _usual_angle(runs: NDArray[np.float64]) -> float:
    # The angle of a short strip is mostly noise, so one level strip is counted in.
    angles = [0, *np.arctan2(runs[:, 1], runs[:, 0])]
    weights = [_LEVEL_STRIP**2, *(runs**2).sum(axis=1)]
    return float(np.quantile(angles, 0.5, weights=weights, method="inverted_cdf"))


def _slopes_at(heights: NDArray[np.float64], corners: NDArray[np.float64]) -> NDArray[np.float64]:
    """Each strip's two ends, and each two strips that might share a row, vote for the slopes that line them up."""
    middles = corners.mean(axis=1)
    steps = middles[None] - middles[:, None]
    lefts, rights = np.nonzero((steps[..., 0] > 0) & (np.abs(steps[..., 1]) < 0.5 + _SLOPES[-1] * steps[..., 0]))
    runs = np.concatenate([steps[lefts, rights], corners[:, 1] - corners[:, 0]])
    levels = np.concatenate([middles[lefts, 1], middles[:, 1]])
    votes = np.exp(-(((runs[:, 1:] - runs[:, :1] * _SLOPES) / _MISALIGNMENT) ** 2))
    votes -= votes.min(axis=1, keepdims=True)
    nearness = np.exp(-(((heights[:, None] - levels) / _REACH) ** 2)) + 0.1
    preference = 1 - 0.3 * (_SLOPES / _SLOPES[-1]) ** 2
    return np.asarray(_SLOPES[((nearness @ votes + 0.01) * preference).argmax(axis=1)])
