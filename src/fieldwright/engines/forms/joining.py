"""A whole name or address, where the form asks for it in parts."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace

from fieldwright.engines.wording import wording
from fieldwright.structure.pairs import Pair, Pairing
from fieldwright.structure.phrases import Phrase

PARTS = {"name": ("first name", "middle name", "last name"), "address": ("address", "city", "state", "postcode")}
"""The senses of the captions, in the order in which their values are joined."""
_LIKELY, _LINES, _LONGEST, _MOST = 0.25, 5, 8, 6


def joined(pairing: Pairing, captions: Sequence[Phrase], parts: Sequence[str]) -> Iterator[Pair]:
    """For each caption of the first part, its value with those of the nearest captions of the others."""
    by_sense: dict[str, list[Phrase]] = {sense: [] for sense in parts}
    for caption in captions:
        if len(caption.tokens) <= _LONGEST and (senses := wording(caption.text).senses):
            for sense in [sense for sense in parts if sense in senses][:1]:
                by_sense[sense].append(caption)
    first, *others = ([pair for each in by_sense[sense][:40] if (pair := _best(pairing, each))] for sense in parts)
    for lead in first[:_MOST]:
        line, whole = lead.caption.first.line, lead
        for pairs in others:
            near = [pair for pair in pairs if -2 <= pair.caption.first.line - line <= _LINES]
            pair = min(near, key=lambda pair: _distance(lead.caption, pair.caption) / pair.probability, default=None)
            if pair and pair.value and whole.value and set(pair.value.tokens).isdisjoint(whole.value.tokens):
                chance = min(whole.probability, pair.probability)
                whole = replace(whole, value=whole.value + pair.value, probability=chance, joins=whole.joins + 1)
        if whole.joins:
            yield whole


def _best(pairing: Pairing, caption: Phrase) -> Pair | None:
    best = max(pairing.scored(caption), key=lambda pair: pair.probability)
    return best if best.value and best.probability > _LIKELY else None


def _distance(one: Phrase, other: Phrase) -> float:
    return abs(other.left - one.left) + 10 * abs(other.top - one.top)
