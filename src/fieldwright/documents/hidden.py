"""Tell the text that a PDF page shows from the text that it only holds.

Most text is plainly visible. Whatever might be covered, clipped, switched off or of its background's colour is drawn,
and is hidden if drawing it changes nothing.
"""

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import closing
from ctypes import c_double
from itertools import groupby
from typing import Any, NamedTuple

import numpy as np
import pypdfium2 as pdfium
import pypdfium2.raw as raw
from numpy.typing import NDArray

from fieldwright.documents.characters import Character, Frame, characters_of, is_in, text_page_of
from fieldwright.documents.document import Box
from fieldwright.documents.drawing import Colour, Drawing, Paint, Text, colour_of, lies_in
from fieldwright.documents.page import LONGEST_SIDE, SCAN_PIXELS

_SCALE = 2.0
_FAINTEST = 10
"""The least change of a colour channel that the eye notices."""
_PLAIN_CONTRAST = 60
_MICROSCOPIC = 2.0
_MOST_PAINTS = 3_000
_MOST_LAYERS = 6
_BANDS = 50
_FAR = 50_000
_NOT_PAINTED = (raw.FPDF_TEXTRENDERMODE_INVISIBLE, raw.FPDF_TEXTRENDERMODE_CLIP)


class TextLayer(NamedTuple):
    shown: list[Character]
    hidden: list[Character]

    def under(self, covers: list[Box], frame: Frame) -> "TextLayer":
        marked = [(character, is_in(character, covers, frame)) for character in self.shown]
        return TextLayer(
            [c._replace(text="") if is_covered else c for c, is_covered in marked],
            self.hidden + [c if is_covered else c._replace(text="") for c, is_covered in marked],
        )


def text_layer_of(page: pdfium.PdfPage, frame: Frame, drawing: Drawing) -> TextLayer:
    modes = {source: raw.FPDFTextObj_GetTextRenderMode(text.handle) for source, text in drawing.texts.items()}
    unseen = {source for source, mode in modes.items() if mode in _NOT_PAINTED}
    painted = {source: text for source, text in drawing.texts.items() if source not in unseen}
    partly_shown: list[Character] = []
    hidden = _characters(page, drawing, unseen) if unseen else []
    if doubtful := _doubtful(painted, drawing, frame):
        ground = backdrop(page, drawing, _SCALE)
        untold = (s for s, is_on_top in doubtful.items() if not (is_on_top and _shows_on(ground, painted[s], frame)))
        for layer in _layers({source: painted[source] for source in untold}, frame):
            _show_only(drawing, layer)
            for source, characters, is_seen in _tested(page, frame, layer, ground):
                if not all(is_seen):
                    unseen.add(source)
                if characters and not all(is_seen):
                    end = characters[-1]._replace(text="")
                    pairs = list(zip(characters, is_seen, strict=True))
                    partly_shown += (c if seen else c._replace(text="") for c, seen in [*pairs, (end, True)])
                    hidden += (
                        c._replace(text="") if seen and c.text != " " else c for c, seen in [*pairs, (end, True)]
                    )
    # pdfium leaves out text that repeats what is under it, so what is hidden is moved away before the rest is read.
    for source in unseen:
        raw.FPDFPageObj_Transform(drawing.texts[source].handle, 1, 0, 0, 1, _FAR, _FAR)
    shown = _characters(page, drawing, drawing.texts.keys() - unseen if unseen or doubtful else None) + partly_shown
    tiny = [character for character in shown if 0 < character.setting.style.size <= _MICROSCOPIC]
    if tiny and any(character.setting.style.size > 2.5 * _MICROSCOPIC for character in shown):
        return TextLayer([c for c in shown if not 0 < c.setting.style.size <= _MICROSCOPIC], hidden + tiny)
    return TextLayer(shown, hidden)


def backdrop(page: pdfium.PdfPage, drawing: Drawing, scale: float) -> NDArray[np.uint8]:
    """The page without its text layer, in red, green and blue."""
    _show_only(drawing, ())
    return _rendered(page, scale)


def _rendered(page: pdfium.PdfPage, scale: float) -> NDArray[np.uint8]:
    width, height = (max(side, 1) for side in page.get_size())
    scale = min(scale, math.sqrt(SCAN_PIXELS / (width * height)), LONGEST_SIDE / max(width, height))
    with closing(page.render(scale, may_draw_forms=False, draw_annots=False, rev_byteorder=True)) as bitmap:
        return np.array(bitmap.to_numpy()[:, :, :3])


def _show_only(drawing: Drawing, sources: Iterable[int]) -> None:
    chosen = set(sources)
    for source, text in drawing.texts.items():
        raw.FPDFPageObj_SetIsActive(text.handle, source in chosen)


def _characters(page: pdfium.PdfPage, drawing: Drawing, sources: set[int] | None) -> list[Character]:
    if sources is not None:
        _show_only(drawing, sources)
    with text_page_of(page) as text_page:
        return characters_of(text_page)


def _doubtful(texts: dict[int, Text], drawing: Drawing, frame: Frame) -> dict[int, bool]:
    """The objects that may be hidden, each with whether only its ground could hide it."""
    paints, step = drawing.paints, frame.size[1] / _BANDS
    if len(paints) > _MOST_PAINTS or drawing.has_untraced_fills:
        return dict.fromkeys(texts, False)
    bands = defaultdict(list)
    for paint in paints:
        for band in range(int(max(paint.edges[1], 0) / step), int(min(paint.edges[3], _BANDS * step) / step) + 1):
            bands[band].append(paint)
    doubtful = {}
    for source, text in texts.items():
        left, top, right, bottom = text.edges
        inset = 0.3 * min(bottom - top, right - left)
        x0, y0, x1, y1 = left + inset, top + inset, right - inset, bottom - inset
        level = {
            paint for band in range(int(max(y0, 0) / step), int(min(y1 / step, _BANDS)) + 1) for paint in bands[band]
        }
        near = sorted(p for p in level if p.edges[0] < x1 and p.edges[2] > x0 and p.edges[1] < y1 and p.edges[3] > y0)
        if text.is_conditional or not _stands_out(text, near):
            doubtful[source] = not text.is_conditional and all(paint.order < text.order for paint in near)
    return doubtful


def _stands_out(text: Text, paints: list[Paint]) -> bool:
    ink = colour_of(text.handle)
    for order, edges, colour in reversed(paints):
        if order > text.order or colour is None or not _contrasts(ink, colour):
            return False
        if lies_in(text.edges, edges):
            return True
    return _contrasts(ink, (255, 255, 255, 255))


def _shows_on(ground: NDArray[np.uint8], text: Text, frame: Frame) -> bool:
    left, top, right, bottom = (max(round(edge * ground.shape[1] / frame.size[0]), 0) for edge in text.edges)
    contrast = np.abs(ground[top:bottom:2, left:right:2] - np.array(colour_of(text.handle)[:3]))
    return bool((contrast > _PLAIN_CONTRAST).any(axis=2).all())


def _contrasts(ink: Colour, ground: Colour) -> bool:
    return max(abs(ink[0] - ground[0]), abs(ink[1] - ground[1]), abs(ink[2] - ground[2])) > _PLAIN_CONTRAST


def _layers(texts: dict[int, Text], frame: Frame) -> list[dict[int, Text]]:
    """Sets of objects that do not overlap, so that ink in a character's place is its own."""
    step = max(*frame.size, 800) / 800
    taken = np.zeros((801, 801), np.uint8)
    layers: list[dict[int, Text]] = [{} for _ in range(_MOST_LAYERS)]
    for source, text in texts.items():
        left, top, right, bottom = (max(edge / step, 0) for edge in text.edges)
        place = taken[round(top) : round(bottom), round(left) : round(right)]
        used = int(np.bitwise_or.reduce(place, axis=None))
        free = next((index for index in range(_MOST_LAYERS) if not used >> index & 1), _MOST_LAYERS - 1)
        place |= 1 << free
        layers[free][source] = text
    return [layer for layer in layers if layer]


def _tested(
    page: pdfium.PdfPage, frame: Frame, layer: dict[int, Text], ground: NDArray[np.uint8]
) -> Iterator[tuple[int, list[Character], list[bool]]]:
    """Each object's characters, and which of them are seen."""
    drawn = _rendered(page, _SCALE)
    changed = np.maximum(drawn, ground) - np.minimum(drawn, ground) >= _FAINTEST
    scale = changed.shape[1] / frame.size[0]
    with text_page_of(page) as text_page:
        objects = defaultdict(list)
        for character in characters_of(text_page):
            objects[character.setting.source].append(character)
        for source, text in layer.items():
            if characters := objects[source]:
                inked = [c.text not in " " and _is_inked(text_page, c, frame, changed, scale) for c in characters]
                yield source, characters, _by_word(characters, inked, text)
            else:
                left, top, right, bottom = (max(round(edge * scale), 0) for edge in text.edges)
                yield source, [], [left == right or bool(changed[top:bottom, left:right].any())]


def _is_inked(text_page: Any, character: Character, frame: Frame, changed: NDArray[np.bool_], scale: float) -> bool:
    """Whether its middle or both its ends show. A cover often leaves a tail or a top peeping out."""
    x0, x1, y0, y1 = c_double(), c_double(), c_double(), c_double()
    raw.FPDFText_GetCharBox(text_page, character.number, x0, x1, y0, y1)
    left, top, right, bottom = (edge * scale for edge in frame.displayed(x0.value, y0.value, x1.value, y1.value))
    x, y = max(round(left), 0), max(round(top), 0)
    place = changed[y : max(round(bottom), y + 1), x : max(round(right), x + 1)]
    rows = np.ravel(place.any(axis=(0, 2) if (character.setting.turns + frame.turns) % 2 else (1, 2))).tolist()
    quarter = len(rows) // 4
    return any(rows[quarter : len(rows) - quarter]) or (any(rows[:quarter]) and any(rows[-quarter:]))


def _by_word(characters: list[Character], inked: list[bool], text: Text) -> list[bool]:
    """Punctuation is too slight to judge alone, and a word that the edge of its cell cuts off is still that word."""
    seen: list[bool] = []
    for is_space, group in groupby(zip(characters, inked, strict=True), lambda pair: pair[0].text in " "):
        word = [(c.text.isalnum(), has_ink or not (is_space or _can_be_drawn(c, text))) for c, has_ink in group]
        letters = [has_ink for is_letter, has_ink in word if is_letter]
        if is_space or (any(letters) and (all(letters) or text.is_clipped)):
            seen += [True] * len(word)
        elif letters:
            seen += [has_ink and any(letters) for _, has_ink in word]
        else:
            seen += [any(has_ink for _, has_ink in word)] * len(word)
    return seen


def _can_be_drawn(character: Character, text: Text) -> bool:
    """A font that the file only names may be missing here, and present for its reader."""
    if character.text < "\u0250" or raw.FPDFFont_GetIsEmbedded(font := raw.FPDFTextObj_GetFont(text.handle)):
        return True
    return bool(raw.FPDFFont_GetGlyphPath(font, ord(character.text), 10))
