"""The rules, fills, frames and marks that the outlines of a drawn path make. Distances are in points."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from fieldwright.documents.document import Box, ShapeKind, enclosing

Outline = list[tuple[float, float, bool]]
"""Joined points, each with whether it belongs to a curve."""

_THICKEST_RULE = 3.0
_SHORTEST_RULE = 3.5
_LARGEST_FRAME = 24.0
_SMALLEST_CELL = 13.0
_SLACK = 0.6
_VISIBLE, _DARK = 0.015, 0.4


class Figure(NamedTuple):
    """A `Shape` that has no page yet."""

    kind: ShapeKind
    edges: Box


def figures_of(outlines: list[Outline], fill: float | None, stroke: float | None, thickness: float) -> Iterator[Figure]:
    """`fill` and `stroke` are how dark the path is painted, from 0 to 1, and None where it is not."""
    boxes = [box_of(outline) for outline in outlines]
    if fill and fill > _VISIBLE and len(boxes) == 2 and _is_border(*boxes):
        outlines, boxes, fill, stroke, thickness = outlines[:1], [enclosing(boxes)], None, fill, 0.5
    for outline, box in zip(outlines, boxes, strict=True):
        left, top, right, bottom = box
        short, long = sorted([right - left, bottom - top])
        is_small = short > 2 and long <= _LARGEST_FRAME and long < 2.2 * short
        is_frame = is_small and short > 4 and long < 1.4 * short and _coverage(outline, box) > 0.7
        if stroke is not None and is_small and not is_frame and len(outline) < 9 and _slants(outline):
            yield Figure("mark", box)
        elif stroke and stroke > _VISIBLE:
            if is_frame:
                yield Figure("frame", box)
            elif 8 < bottom - top < 45 and 10 < right - left < 200 and len(outline) > 11 and not fill:
                yield from [Figure("ring", box)] * (0.62 < _coverage(outline, box) < 0.92)
            if not is_frame or short > _SMALLEST_CELL:
                yield from _sides(outline, thickness)
        if fill is None:
            continue
        if is_small:
            # Letters that are drawn as outlines have more points, or come many to a path.
            if (fill > _DARK or not is_frame) and len(outlines) <= 2 and len(outline) <= 30:
                if _slants(outline) or (fill > _DARK and short > 4):
                    yield Figure("mark", box)
            elif is_frame and fill > _VISIBLE and not stroke:
                yield Figure("frame" if short <= _SMALLEST_CELL else "fill", box)
        elif fill > _VISIBLE and long >= _SHORTEST_RULE:
            if short <= _THICKEST_RULE and (len(outline) <= 6 or long > _LARGEST_FRAME):
                yield Figure("rule", box)
            elif short > _THICKEST_RULE and _coverage(outline, box) > 0.85:
                yield Figure("fill", box)


def with_built_frames(figures: list[Figure]) -> list[Figure]:
    """The figures, each once, with a frame for every four short rules that make a square."""
    across, down = defaultdict(list), set()
    for kind, (left, top, right, bottom) in figures:
        if kind == "rule" and 5 < right - left <= _LARGEST_FRAME:
            across[round(left), round(right)].append((left, top, right, bottom))
        elif kind == "rule" and 5 < bottom - top <= _LARGEST_FRAME:
            down.add((round((left + right) / 2), round((top + bottom) / 2)))
    frames = []
    for rules in across.values():
        for pair in pairwise(sorted(set(rules), key=lambda rule: rule[1])):
            left, top, right, bottom = box = enclosing(pair)
            near = [(x, round((top + bottom) / 2) + y) for x in (-1, 0, 1) for y in (-1, 0, 1)]
            has_sides = all(any((round(side) + x, y) in down for x, y in near) for side in (left, right))
            if has_sides and 0.75 < (bottom - top) / (right - left) < 1.33:
                frames.append(Figure("frame", box))
    return list({(f.kind, *(round(edge, 1) for edge in f.edges)): f for f in figures + frames}.values())


def slashes_of(outlines: list[Outline]) -> Iterator[Box]:
    """The strokes that run from one end of a low box to the other without being level, as a pen's do."""
    for outline in outlines:
        left, top, right, bottom = box = box_of(outline)
        run, rise = abs(outline[-1][0] - outline[0][0]), abs(outline[-1][1] - outline[0][1])
        is_direct = max(run, rise) > 0.9 * max(right - left, bottom - top) and _coverage(outline, box) < 0.55
        if is_direct and min(right - left, bottom - top) > _SLACK:
            yield box


def is_rectangle(outline: Outline) -> bool:
    return len(outline) <= 5 and _coverage(outline, box_of(outline)) > 0.99


def box_of(outline: Outline) -> Box:
    xs, ys, _ = zip(*outline, strict=True)
    return min(xs), min(ys), max(xs), max(ys)


def _is_border(one: Box, other: Box) -> bool:
    """Whether filling between the two leaves a thin line all round."""
    return all(0 < abs(a - b) <= _THICKEST_RULE for a, b in zip(one, other, strict=True)) and (
        (one[0] - other[0]) * (one[2] - other[2]) < 0
    )


def _coverage(outline: Outline, box: Box) -> float:
    """The share of its box that the outline encloses."""
    area = sum(a[0] * b[1] - b[0] * a[1] for a, b in pairwise([*outline, outline[0]])) / 2
    return abs(area) / ((box[2] - box[0]) * (box[3] - box[1]) or 1)


def _slants(outline: Outline) -> bool:
    return any(abs(a[0] - b[0]) > _SLACK and abs(a[1] - b[1]) > _SLACK for a, b in pairwise(outline))


def _sides(outline: Outline, thickness: float) -> Iterator[Figure]:
    kind: ShapeKind = "rule" if thickness <= 2 * _THICKEST_RULE else "fill"
    half = thickness / 2
    for (x0, y0, _), (x1, y1, is_curved) in pairwise(outline):
        width, height = abs(x1 - x0), abs(y1 - y0)
        if is_curved or max(width, height) < _SHORTEST_RULE:
            continue
        if height <= _SLACK:
            yield Figure(kind, (min(x0, x1), y0 - half, max(x0, x1), y0 + half))
        elif width <= _SLACK:
            yield Figure(kind, (x0 - half, min(y0, y1), x0 + half, max(y0, y1)))
