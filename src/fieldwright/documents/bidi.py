"""Hebrew and Arabic: a page holds them as they are seen, and a document as they are read."""

import math
import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from itertools import groupby

from fieldwright.documents.characters import Character
from fieldwright.documents.content import Content
from fieldwright.documents.document import Box, enclosing
from fieldwright.documents.page import Phrase, Row, turned

_RIGHT_TO_LEFT = "\u05d0-\u05f4\u0621-\u064a\u066e-\u06d5\u06fa-\u08ff\ufb1d-\ufdff\ufe70-\ufefc"
_LETTER = re.compile(f"[{_RIGHT_TO_LEFT}]")
_OTHER = f"[^\\W\\d_{_RIGHT_TO_LEFT}]"
_OTHER_LETTER = re.compile(_OTHER)
_MARKS = "\u0591-\u05bd\u05bf\u05c1\u05c2\u05c7\u064b-\u065f\u0670"
_MARK = re.compile(f"[{_MARKS}]")
_NUMBER = r"(?:(?<!\S)[-+])?[#$€£₪]?\d+(?:[-.,:/٫٬]\d+)*[%٪$€£₪]?"
_KEEPS_ITS_ORDER = re.compile(
    rf"(?:\d[-\d./]*)?{_OTHER}(?:[^{_RIGHT_TO_LEFT}]*(?:{_OTHER}|\d%?))?|{_NUMBER}|.[{_MARKS}]*"
)
_QUOTED = re.compile(
    rf"(?:(?<!\S)\(?\d[-\d.,/ ]*)?[^\s\w]*[{_RIGHT_TO_LEFT}](?:(?:(?!{_OTHER}).)*[{_RIGHT_TO_LEFT}])?[{_MARKS}]*\)?"
)
_OPENING, _CLOSING = str.maketrans(")]", "(["), str.maketrans("([", ")]")
_ALEFS = "اأإآ"


def in_visual_order(characters: list[Character]) -> list[Character]:
    """Each line with right-to-left letters, from left to right. pdfium reorders parts of it, by rules that vary."""
    if not _LETTER.search("".join([character.text for character in characters])):
        return characters
    levels = {_level(character) for character in characters if _LETTER.match(character.text)}
    marks = defaultdict(list)
    lines: dict[tuple[int, int], list[Character]] = defaultdict(list)
    others: list[Character] = []
    for place, character in enumerate(characters):
        near = (c for c in characters[max(place - 12, 0) : place + 12] if _LETTER.match(c.text))
        if _MARK.match(character.text) and (base := min(near, key=partial(_distance, character), default=None)):
            marks[base.number].append(character)
        else:
            (lines[level] if (level := _level(character)) in levels else others).append(character)
    for line in lines.values():
        others += line[0]._replace(text=""), *_from_the_left(line, marks)
    return others


def _level(character: Character) -> tuple[int, int]:
    baseline = character.setting.baseline
    return character.setting.turns, round(character.bottom if baseline is None else baseline)


def _extent(character: Character) -> Box:
    edges = character.left, -character.top, character.right, -character.bottom
    return turned(edges, -character.setting.turns, (0, 0))


def _middle(character: Character) -> float:
    return sum(_extent(character)[::2]) / 2


def _distance(mark: Character, letter: Character) -> tuple[bool, float]:
    return mark.setting.source != letter.setting.source, math.dist(mark[1:5], letter[1:5])


def _from_the_left(line: list[Character], marks: dict[int, list[Character]]) -> Iterator[Character]:
    glyphs = sorted((c for c in line if c.text not in " " or (c.text and c.left < c.right)), key=_middle)
    for index in range(len(glyphs) - 1):
        one, other = glyphs[index : index + 2]
        # The two letters of this ligature share one place.
        if one[1:5] == other[1:5] and one.text == "ل" and other.text in _ALEFS:
            glyphs[index : index + 2] = other, one
    edge, was_tight = math.inf, False
    for glyph in glyphs:
        cluster = [glyph, *marks.get(glyph.number, ())]
        left, top, right, bottom = enclosing(map(_extent, cluster))
        size = glyph.setting.style.size or bottom - top
        is_tight = bottom - top < 0.95 * size
        if left - edge > (0.28 if is_tight or was_tight else 0.14) * size:
            yield glyph._replace(text=" ")
        edge, was_tight = right, is_tight
        # The gap that a tight box leaves must not end the word.
        box = enclosing(part[1:5] for part in cluster)
        reach = 0.14 * size * is_tight * (glyph.setting.turns % 2 == 0)
        yield from (Character(part.text, box[0] - reach, *box[1:], glyph.setting, part.number) for part in cluster)


def in_logical_order(content: Content) -> Content:
    """One page, whose words are spelled from left to right, as it is read.

    A page that is mostly right-to-left is mirrored, so that a caption is left of its value as on any other. The boxes
    that evidence gives stay where they are.
    """
    [page] = content.pages
    text = "".join([word.text for row in page for cell in row for word in cell])
    if not (letters := len(_LETTER.findall(text))):
        return content
    is_mirrored = letters > len(_OTHER_LETTER.findall(text)) and not _is_set_from_the_left(page)
    axis = min(row[0][0].left for row in page) + max(row[-1][-1].right for row in page)
    rows = []
    for row in page:
        cells = [_read(cell, is_mirrored) for cell in row]
        ends_in_caption = cells[-1][-1].text.endswith(":") and _LETTER.search(cells[-1][-1].text)
        starts_with_caption = re.search(f"{_OTHER}:$", row[0][-1].text)
        if (is_mirrored or ends_in_caption) and not starts_with_caption:
            cells = _mirrored(cells, axis if is_mirrored else row[0][0].left + row[-1][-1].right)
        rows.append(cells)
    mirrored = [shape._replace(left=axis - shape.right, right=axis - shape.left) for shape in content.shapes]
    return replace(content, pages=[rows], shapes=mirrored if is_mirrored else content.shapes)


def _is_set_from_the_left(page: list[Row]) -> bool:
    """Whether the captions are mostly in a left-to-right script, and only the values not."""
    firsts = sum(bool(re.search(f"{_OTHER}:$", word.text)) for row in page for word in row[0])
    return firsts > sum(word.text.startswith(":") for row in page for word in row[-1])


def _mirrored(cells: Row, axis: float) -> Row:
    shifts = [axis - cell[-1].right - cell[0].left for cell in cells]
    return [
        [word._replace(left=word.left + shift, right=word.right + shift) for word in cell]
        for cell, shift in zip(cells, shifts, strict=True)
    ][::-1]


def _read(cell: Phrase, is_page_mirrored: bool) -> Phrase:
    """The words in logical order, and set in that order from the cell's left edge."""
    seen = " ".join(word.text for word in cell)
    if not (first := _LETTER.search(seen)):
        return cell
    order = list(range(len(seen)))
    starts_leftwards = bool(_OTHER_LETTER.search(seen, 0, first.start()))
    has_caption = re.search(rf"{_OTHER} ?: ", seen[: first.start()])
    has_own_caption = re.search(rf"(?<!\S):[{_RIGHT_TO_LEFT}]", seen)
    ends_leftwards = _OTHER_LETTER.search(_LETTER.split(seen)[-1])
    is_quoting = starts_leftwards and (has_caption or ends_leftwards or not (has_own_caption or is_page_mirrored))
    for start, end in [match.span() for match in _QUOTED.finditer(seen)] if is_quoting else [(0, len(seen))]:
        parts = [range(*part.span()) for part in _KEEPS_ITS_ORDER.finditer(seen, start, end)]
        order[start:end] = [place for part in reversed(parts) for place in part]
    owners = [index for index, word in enumerate(cell) for _ in range(len(word.text) + 1)]
    read = [list(places) for is_space, places in groupby(order, lambda place: seen[place] == " ") if not is_space]
    widths = [cell[owners[places[len(places) // 2]]] for places in read]
    gap = (cell[-1].right - cell[0].left - sum(word.right - word.left for word in widths)) / max(len(read) - 1, 1)
    words, left = [], cell[0].left
    for places, word in zip(read, widths, strict=True):
        text = _spelled("".join(seen[place] for place in places))
        words.append(word._replace(text=text, left=left, right=left + word.right - word.left, spaced=True))
        left = words[-1].right + gap
    return words


def _spelled(word: str) -> str:
    """Without the shaped forms of letters. A bracket may be stored either way round, so its place tells."""
    word = re.sub("[\ufb1d-\ufdff\ufe70-\ufefc]+", lambda forms: unicodedata.normalize("NFKC", forms[0]), word)
    word = re.sub(r"^[)\]](?=\w)", lambda bracket: bracket[0].translate(_OPENING), word.replace(" ", ""))
    return re.sub(r"(?<=\S)[(\[](?=\W*$)", lambda bracket: bracket[0].translate(_CLOSING), word)
