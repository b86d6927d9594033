"""One field's answer held against those that other fields got from the same window."""

import numpy as np

from fieldwright.engines.candidate import Slot
from fieldwright.engines.reader.answers import Answer, Answers, scale

_SLIGHTEST = 1e-5


class Rivalry:
    """The span model sees one field at a time, so it offers a window's most striking words to several of them."""

    def __init__(self, slot: Slot, answer: Answer, answers: Answers) -> None:
        alike = [(other, each) for other, given in answers.items() for each in given if each.window == answer.window]
        self._own = [each for _, each in alike].index(answer)
        self._covers = np.array([each.cover for _, each in alike]) + _SLIGHTEST
        self._shares = self._covers / self._covers.max(axis=1, keepdims=True)

        # Fields that the model confuses, such as `team_1` and `team_2`, mostly come in the order of their values.
        spread = np.sqrt(self._covers - _SLIGHTEST + 1e-12)
        spread /= spread.sum(axis=1, keepdims=True)
        same_type = [other.field.type == slot.field.type for other, _ in alike]
        confusion = np.minimum(spread, spread[self._own]).sum(axis=1) ** 2 * same_type * self._covers.max(axis=1)
        follows = confusion * np.sign(self._own - np.arange(len(alike)))
        self._passed = np.r_[0, np.cumsum(follows @ (spread + spread[self._own]) / 2)]

    def of(self, first: int, last: int) -> dict[str, float]:
        """The features of a span, given by its first and last piece."""
        if len(self._covers) == 1:
            return {"alone": 1.0}
        covers = self._covers[:, first : last + 1].mean(axis=1).tolist()
        shares = self._shares[:, first : last + 1].mean(axis=1).tolist()
        cover, share = covers.pop(self._own), shares.pop(self._own)
        claim = max(covers)
        return {
            "rival": claim,
            "lead": scale(cover) - scale(claim),
            "contrast": scale(cover) - sum(map(scale, covers)) / len(covers),
            "outdone": float(claim > cover),
            "stake": 2 * cover / (cover + sum(covers)),
            "keener": share - max(shares),
            "in_order": float(np.clip(3 * (self._passed[first] + self._passed[last + 1] - self._passed[-1]), -2, 2)),
        }
