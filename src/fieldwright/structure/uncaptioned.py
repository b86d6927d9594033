"""Values that only their place explains: titles, letterheads, and the blocks that name and address a party."""

from __future__ import annotations

import math
from collections.abc import Iterator
from statistics import median

from fieldwright import lang
from fieldwright.models.meaning import words
from fieldwright.structure.features import Place
from fieldwright.structure.pairs import Pair, Pairing
from fieldwright.structure.phrases import Phrase
from fieldwright.structure.sheet import Sheet, is_bold, shapes, size_ratio
from fieldwright.structure.words import folded

_OPENING, _LARGEST, _BLOCKS, _MOST_PHRASES = 14, 3, 4, 400
_LONGEST, _LINES_OF_BLOCK = 12, 5
_TITLES = folded(*(f"{family}.{key}" for family in ("document_title", "weak_title") for key in lang.groups(family)))


def uncaptioned(pairing: Pairing) -> Iterator[Pair]:
    """The first page's opening words, its largest type and its address blocks. Each is its own caption."""
    sheet = pairing.sheet
    page = sheet.pages[min(sheet.pages)][:_MOST_PHRASES] if sheet.pages else []
    if not page:
        return
    short = [each for each in page if len(each.tokens) <= _LONGEST and not each.is_closed]
    usual, tallest = median(each.height for each in page), max(each.height for each in page)
    top, left = min(each.top for each in page), min(each.left for each in page)
    width = max(each.right for each in page) - left + 1
    blocks = _blocks(sheet, short)
    block_of = {line: (at, block) for at, block in enumerate(blocks) for line in block}
    largest = [each for each in sorted(short, key=lambda each: -each.height)[:_LARGEST] if each.height > 1.15 * usual]
    text = sheet.document.text[:20_000].casefold()
    for start in dict.fromkeys([*short[:_OPENING], *largest, *block_of]):
        before, block = block_of.get(start, (0, []))
        value, lines = start, [start]
        for _ in range(3):
            under, look = sheet.next_line(value), shapes(value.text)
            goes_on = under is not None and _is_alike(lines[-1], under)
            pair = pairing.pair(start, "bare", value)
            pair.is_captioned, pair.place = (
                False,
                Place(
                    math.log1p(start.first.line) / 2,
                    min((start.top - top) / (40 * usual), 1.5),
                    (start.left - left) / width,
                    min(2 * math.log(start.height / usual), 2.0),
                    start.height > max(0.93 * tallest, 1.15 * usual),
                    is_bold(start),
                    start is short[0],
                    block[:1] == [start],
                    math.log1p(before),
                    math.log1p(block.index(start)) if block else 0.0,
                    not _TITLES.isdisjoint(words(value.text)),
                    look.company,
                    look.person,
                    math.log(max(text.count(value.text.casefold()), 1)) / 2,
                    goes_on,
                    (upper := sheet.next_line(start, -1)) is not None and _is_alike(upper, start),
                ),
            )
            yield pair
            if not (under and goes_on and (start in largest or start is short[0] or (block and start is not block[0]))):
                break
            lines.append(under)
            value += under


def _is_alike(upper: Phrase, lower: Phrase) -> bool:
    return abs(size_ratio(upper, lower)) < 0.3 and is_bold(upper) == is_bold(lower) and ":" not in lower.text


def _blocks(sheet: Sheet, phrases: list[Phrase]) -> list[list[Phrase]]:
    """Lines that stand close under each other, of which the first is a name and a later one an address."""
    blocks: list[list[Phrase]] = []
    for head in phrases:
        if len(blocks) == _BLOCKS:
            break
        block = [head]
        if ":" in head.text or any(head in each for each in blocks) or shapes(head.text).digits > 0.2:
            continue
        while len(block) < _LINES_OF_BLOCK and (under := sheet.next_line(block[-1])) and not under.is_closed:
            block.append(under)
        if any(shapes(line.text).address for line in block[1:3]):
            blocks.append(block)
    return blocks
