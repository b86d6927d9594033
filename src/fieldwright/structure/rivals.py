"""What the captions around a pair make of its value. Each pair is scored alone, but a value serves one caption."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

from fieldwright.structure.pairs import Pair, Pairing
from fieldwright.structure.phrases import Phrase, Run

_WORTH_ASKING, _COULD_BE_CAPTION = 0.005, 0.2
_SURE, _NEAR = 0.5, 6


class Rivalry(NamedTuple):
    claimed: float = 0.0
    """How likely the value is another caption's."""
    needed: float = 0.0
    """The same, given what else that caption has."""
    is_caption: float = 0.0
    """How likely the value is itself a caption that has a value."""
    habit: float = 0.0
    """How far the page's sure pairs are laid out like this one."""
    near_habit: float = 0.0
    filled_elsewhere: float = 0.0
    """How likely the same caption has a value in another place."""


class Rivals:
    def __init__(self, pairing: Pairing, pairs: Sequence[Pair]) -> None:
        """The page's habits are taken from these pairs."""
        self._pairing = pairing
        best = {pair.caption.last: pair for pair in sorted(pairs, key=lambda pair: pair.probability) if pair.value}
        self._sure = [pair for pair in best.values() if pair.probability > _SURE]
        self.of, self._claims = cache(self._of), cache(self._claims_of)

    def _claims_of(self, caption: Phrase) -> dict[Run | None, float]:
        """For each run, the probability that the caption's value holds it; under None, that it has no value."""
        claims: dict[Run | None, float] = {}
        if not caption.is_box and self._pairing.sheet.role(caption).caption > _COULD_BE_CAPTION:
            for pair in self._pairing.scored(caption):
                for run in pair.value.runs[:1] if pair.value else [None]:
                    claims[run] = max(claims.get(run, 0.0), pair.probability)
        return claims

    def _of(self, pair: Pair) -> Rivalry:
        caption, value = pair.caption, pair.value
        others = [each for each in self._sure if each.caption.last is not caption.last]
        elsewhere = max((each.probability for each in others if each.caption.text == caption.text), default=0.0)
        if value is None or (pair.probability < _WORTH_ASKING and pair.is_captioned):
            return Rivalry(filled_elsewhere=elsewhere)
        claimed = needed = is_caption = 0.0
        for run, first, last in value.parts[:1] + value.parts[1:][-1:]:
            part = run.part(first, last)
            for rival in self._around(part):
                if rival.last not in (*caption.runs, *value.runs) and (claim := self._claims(rival).get(run)):
                    claimed = max(claimed, claim)
                    needed = max(needed, claim / (sum(self._claims(rival).values()) + 0.1))
            for own in () if first else self._pairing.within(run)[:3]:
                is_caption = max([is_caption, *(chance for key, chance in self._claims(own).items() if key)])
        near = [each for each in others if abs(each.caption.first.line - caption.first.line) <= _NEAR]
        habits = (sum(_layout(each) == _layout(pair) for each in some) / (len(some) + 1) for some in (others, near))
        return Rivalry(claimed, needed, is_caption, next(habits), next(habits), elsewhere)

    def _around(self, value: Phrase) -> list[Phrase]:
        sheet = self._pairing.sheet
        reach = value.left - 25 * value.height
        around = [sheet.beside(value, -1), sheet.stacked(value, -1), sheet.stacked(value, 1)]
        for step in (-1, 1):
            row = sheet.rows[min(max(value.first.line + step, 0), len(sheet.rows) - 1)]
            around += [other for other in row if reach < other.right < value.left + value.height][-1:]
        return [other for other in around if other]


def _layout(pair: Pair) -> tuple[str, bool]:
    """Which way the value lies, and whether it starts after the caption's end."""
    is_past = pair.value is not None and pair.value.left > pair.caption.right - pair.caption.height
    return pair.relation.replace("inline", "right"), is_past
