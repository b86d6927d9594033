"""The words of a scanned or photographed page, set upright and level."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from itertools import groupby, pairwise
from statistics import fmean, median

import numpy as np
from PIL import Image

from fieldwright.documents import ocr
from fieldwright.documents.columns import arrange
from fieldwright.documents.content import Content
from fieldwright.documents.document import Erasure
from fieldwright.documents.illegible import is_real_part, unread_length
from fieldwright.documents.normalise import normalise
from fieldwright.documents.ocr import Glyph, Pixels, Quad
from fieldwright.documents.outlines import Figure
from fieldwright.documents.page import Phrase, Token, fractions, set_below, turned
from fieldwright.documents.scan_shapes import figures_in
from fieldwright.documents.scan_strikes import struck_glyphs
from fieldwright.documents.skew import Leveller
from fieldwright.errors import Problem

_TYPE_SIZE = 10.0
_STRIP_SIZE = _TYPE_SIZE / 0.75
"""A quarter of a strip's height is margin."""
_LOWEST_SCORE = 0.5
_LIKELY_SPACE = 0.38
_FAINT_POINT = 0.015
_CENTS = re.compile(r"(?<=\d)\d\d(?![\d.,])")
_SAMPLE = 10
_SURE_SCORE = 0.9
_ILLEGIBLE = Problem(
    None,
    "text_not_read",
    "Some lines of a scan or picture could not be read. OCR has no letters for scripts such as Cyrillic, Arabic, "
    "Hebrew, Korean and Thai. Give a PDF with a text layer, or the text itself.",
)


def read_scan(image: Image.Image) -> Content:
    """Read an RGB image. Boxes refer to the image as given, and edges to a page whose usual type is 10 points high."""
    pixels = np.ascontiguousarray(np.asarray(image)[:, :, ::-1])
    quads = ocr.detect(pixels)
    if turns := _turns_to_upright(pixels, quads):
        pixels = np.ascontiguousarray(np.rot90(pixels, -turns))
        quads = ocr.detect(pixels)
    if not quads:
        return Content([[]], [1])
    size = pixels.shape[1], pixels.shape[0]
    leveller = Leveller(quads, size)
    # Text in the margin runs up or down the page, and would cut through the rows beside it.
    level = [quad for quad in quads if _height(quad) <= 3 * _length(quad)]
    margins = [_upright(pixels, quad) for quad in quads if _height(quad) > 3 * _length(quad)]
    strips = [ocr.strip_of(pixels, quad) for quad in level]
    read = [ocr.recognise(strip) for strip in strips]
    phrases: list[Phrase] = []
    struck: list[Phrase] = []
    for quad, glyphs in _legible(zip(level, read, strict=True)):
        out = struck_glyphs(pixels, quad, glyphs)
        for index, (is_out, part) in enumerate(groupby(glyphs, out.__contains__)):
            (struck if is_out else phrases).append(_phrase(quad, list(part), leveller, size, turns, index == 0))
    page = arrange(phrase for phrase in phrases if phrase)
    for quad, glyphs in _legible(margins):
        if _score(glyphs) > _SURE_SCORE and len({glyph.character for glyph in glyphs}) > 3:
            page += arrange(filter(None, [set_below(page, _phrase(quad, glyphs, leveller, size, turns))]))
    content = Content.of_page(page, _figures(pixels, leveller, phrases))
    content.scanned.append(1)
    content.erasures += (Erasure("struck", 1, " ".join(word.text for word in phrase)) for phrase in struck)
    if level and is_real_part(list(map(unread_length, strips, read)), [_length(q) / _height(q) for q in level]):
        content.unread.append(_ILLEGIBLE)
    return content


def _upright(pixels: Pixels, quad: Quad) -> tuple[Quad, list[Glyph]]:
    """The better of the two readings of a strip that runs up or down."""
    readings = ((way, ocr.recognise(ocr.strip_of(pixels, way))) for way in (np.roll(quad, 1, 0), np.roll(quad, -1, 0)))
    return max(readings, key=lambda reading: sum(glyph.score**4 for glyph in reading[1]))


def _figures(pixels: Pixels, leveller: Leveller, phrases: list[Phrase]) -> Iterator[Figure]:
    scale = leveller.strip_height / _STRIP_SIZE
    words = [(w.text, (w.left * scale, w.top * scale, w.right * scale, w.bottom * scale)) for p in phrases for w in p]
    for kind, (left, top, right, bottom) in figures_in(leveller.level(pixels), _TYPE_SIZE * scale, words):
        yield Figure(kind, (left / scale, top / scale, right / scale, bottom / scale))


def _length(quad: Quad) -> float:
    return float(np.linalg.norm(quad[1] - quad[0]))


def _height(quad: Quad) -> float:
    return float(np.linalg.norm(quad[3] - quad[0]))


def _score(glyphs: list[Glyph]) -> float:
    return fmean(glyph.score for glyph in glyphs) if glyphs else 0.0


def _turns_to_upright(pixels: Pixels, quads: list[Quad]) -> int:
    """The clockwise quarter turns that the page needs, judged from the shape of its strips and a few of the longest."""
    across = [quad for quad in quads if _length(quad) > 1.5 * _height(quad)]
    down = [np.roll(quad, 1, axis=0) for quad in quads if _height(quad) > 1.5 * _length(quad)]
    turns, along = (1, down) if sum(map(_length, down)) > sum(map(_length, across)) else (0, across)
    along.sort(key=lambda quad: -_length(quad) / _height(quad))
    strips = [ocr.strip_of(pixels, quad) for quad in along[:_SAMPLE]]
    strips = [strip[:, : 8 * strip.shape[0]] for strip in strips]
    if not strips or ocr.share_upside_down(strips) < 0.3:
        return turns
    as_given = sum(glyph.score**4 for strip in strips for glyph in ocr.recognise(strip))
    flipped = sum(glyph.score**4 for strip in strips for glyph in ocr.recognise(strip[::-1, ::-1]))
    return turns + 2 if flipped > as_given else turns


def _legible(strips: Iterable[tuple[Quad, list[Glyph]]]) -> list[tuple[Quad, list[Glyph]]]:
    readings = [(quad, _with_faint_points(glyphs)) for quad, glyphs in strips if _score(glyphs) >= _LOWEST_SCORE]
    characters = [glyph for _, glyphs in readings for glyph in glyphs]
    if sum(map(_is_ideograph, characters)) > 0.05 * len(characters):
        return readings
    # On a page in another script, a lone ideograph is a speck or an ornament.
    return [(quad, glyphs) for quad, glyphs in readings if len(glyphs) > 1 or not _is_ideograph(glyphs[0])]


def _is_ideograph(glyph: Glyph) -> bool:
    return unicodedata.east_asian_width(glyph.character[0]) == "W"


def _with_faint_points(glyphs: list[Glyph]) -> list[Glyph]:
    """Till paper fades, and the decimal point goes first. Before two last digits, a trace of one is enough."""
    mended = list(glyphs)
    for cents in reversed(list(_CENTS.finditer("".join(glyph.character[0] for glyph in glyphs)))):
        index = cents.start()
        probability, mark = glyphs[index].point_before
        if probability >= _FAINT_POINT:
            point = Glyph(mark, (glyphs[index - 1].middle + glyphs[index].middle) / 2, probability, 0.0)
            mended[index : index + 1] = point, glyphs[index]._replace(space_before=0.0)
    return mended


def _phrase(
    quad: Quad, glyphs: list[Glyph], leveller: Leveller, size: tuple[int, int], turns: int, starts_strip: bool = True
) -> Phrase:
    half_height = _TYPE_SIZE * _height(quad) / leveller.strip_height / 2
    middle = _STRIP_SIZE * leveller(quad.mean(axis=0))[1]
    displayed_size = size[::-1] if turns % 2 else size
    runs_down = abs(quad[1, 1] - quad[0, 1]) > 2 * abs(quad[1, 0] - quad[0, 0])
    phrase = []
    for word, start, end in _words(glyphs, _height(quad) / _length(quad), starts_strip):
        text = "".join(normalise("".join(glyph.character for glyph in word)).split())
        along = np.array([[start], [end]], np.float32)
        upper, lower = quad[0] + along * (quad[1] - quad[0]), quad[3] + along * (quad[2] - quad[3])
        left, right = (_STRIP_SIZE * leveller(end)[0] for end in (upper + lower) / 2)
        if runs_down:
            left, right = (_STRIP_SIZE * share * _length(quad) / leveller.strip_height for share in (start, end))
        corners = np.concatenate([upper, lower])
        (x0, y0), (x1, y1) = corners.min(axis=0).tolist(), corners.max(axis=0).tolist()
        box = fractions(turned((x0, y0, x1, y1), -turns, size), displayed_size)
        quality = round(min(min(glyph.score for glyph in word), 0.999), 3)
        if text:
            top, bottom = middle - half_height, middle + half_height
            phrase.append(Token(text, left, top, right, bottom, box, quality, spaced=True))
    return phrase


def _words(glyphs: list[Glyph], height: float, starts_strip: bool) -> Iterator[tuple[list[Glyph], float, float]]:
    """Each word with its start and end. These and the strip's height are fractions of the strip's length."""
    steps = [b.middle - a.middle for a, b in pairwise(glyphs) if b.space_before < _LIKELY_SPACE]
    pitch = min(median(steps), height) if steps else height / 2
    words = [[glyphs[0]]]
    for last, glyph in pairwise(glyphs):
        ends_caption = last.character == ":" and len(words[-1]) > 1 and words[-1][-2].character.isalpha()
        likely = _LIKELY_SPACE / 3 if ends_caption else _LIKELY_SPACE
        if glyph.space_before >= likely or glyph.middle - last.middle > max(2.6 * pitch, height):
            words.append([])
        words[-1].append(glyph)
    for word in words:
        is_first = word is words[0] and starts_strip
        start = word[0].middle - 0.6 * pitch
        # A capital is wider than the pitch, and the strip's own edge is close to the first one.
        yield (
            word,
            max(min(start, height / 8) if is_first else start, 0.0),
            min(word[-1].middle + 0.6 * pitch, 1.0),
        )
