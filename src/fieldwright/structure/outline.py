"""The likeliest reading of a whole document: its headings, paragraphs, pairs and choice groups."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from fieldwright.structure.choices import choices
from fieldwright.structure.pairs import Pair, Pairing, score
from fieldwright.structure.phrases import Phrase, Token
from fieldwright.structure.sheet import Sheet

_LIKELY, _FAINT = 0.4, 0.05
_COULD_BE_CAPTION = 0.1
_SHORTEST_LINE = 6
"""In words, of a paragraph's lines before its last."""


class Outline(NamedTuple):
    headings: list[Phrase]
    paragraphs: list[Phrase]
    pairs: list[Pair]
    groups: list[Pair]


def outline(sheet: Sheet) -> Outline:
    """Of readings that want the same words, the likeliest has them."""
    pairing = Pairing(sheet)
    readings = [pair for pair in choices(pairing) if pair.relation == "options"]
    score(readings)
    for caption in pairing.captions():
        if sheet.role(caption).value < 1 - _COULD_BE_CAPTION:
            readings += filter(_is_plausible, pairing.scored(caption))
    taken: set[Token] = set()
    chosen = []
    for pair in sorted(filter(_is_plausible, readings), key=lambda pair: -pair.probability):
        phrases = [pair.caption if pair.is_captioned else None, pair.value, *(box for _, box in pair.options)]
        tokens = [token for phrase in phrases if phrase for token in phrase.tokens]
        if taken.isdisjoint(tokens):
            taken.update(tokens, *(label.tokens for label, _ in pair.options))
            chosen.append(pair)
    chosen.sort(key=lambda pair: pair.caption.tokens[0].start)
    free = [phrase for phrase in sheet.phrases if not phrase.is_box and taken.isdisjoint(phrase.tokens)]
    return Outline(
        [phrase for phrase in free if sheet.is_heading(phrase)],
        list(_paragraphs(sheet, [phrase for phrase in free if not sheet.is_heading(phrase)])),
        [pair for pair in chosen if not pair.options],
        [pair for pair in chosen if pair.options],
    )


def _is_plausible(pair: Pair) -> bool:
    """Boxes belong to some group, and a colon leads to what follows or to nothing, unless a likelier reading wins."""
    is_default = pair.options or (pair.relation in ("empty", "right", "inline") and pair.caption.text.endswith(":"))
    return pair.probability > (_FAINT if is_default else _LIKELY)


def _paragraphs(sheet: Sheet, phrases: list[Phrase]) -> Iterator[Phrase]:
    """Long lines, each joined with those that it wraps to."""
    left = set(phrases)
    for line in phrases:
        if line in left and len(line.tokens) >= _SHORTEST_LINE:
            lines = [line]
            while len(lines[-1].tokens) >= _SHORTEST_LINE and (under := sheet.next_line(lines[-1])) and under in left:
                lines.append(under)
            left.difference_update(lines)
            yield Phrase([part for each in lines for part in each.parts])
