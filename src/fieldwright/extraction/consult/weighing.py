"""How far to believe a model against the offline engines.

Nothing tells us beforehand how good a model is, so it is taken to be either strong or weak. Its answers about one
document are evidence of which: a strong model seldom invents, and seldom contradicts what the offline engines are
sure of. Bayes' rule then gives each side's chance of being right about each value.
"""

from __future__ import annotations

import math
from collections.abc import Iterable
from dataclasses import dataclass

from fieldwright.engines.llm.answers import Answer
from fieldwright.extraction.confidence import logit

_STRONG_ACCURACY, _WEAK_ACCURACY = 0.95, 0.45
_STRONG_INVENTS, _WEAK_INVENTS = 0.04, 0.25
_SAME_MISTAKE = 0.25
"""The chance that a model that is wrong gives any one plausible answer."""


@dataclass(frozen=True, slots=True)
class Vote:
    """One answer of the model's, as the offline engines see it."""

    support: float
    """Their probability for the model's answer."""
    rival: float = 0.0
    """Their probability for their own answer, where that is another."""

    def likelihood(self, accuracy: float) -> float:
        """The chance that a model this accurate gives this answer."""
        return accuracy * self.support + (1 - accuracy) * _SAME_MISTAKE * (1 - self.support)

    @property
    def evidence(self) -> float:
        """What the answer adds to the log odds that the model is strong."""
        return math.log(self.likelihood(_STRONG_ACCURACY) / self.likelihood(_WEAK_ACCURACY))


@dataclass(frozen=True, slots=True)
class Trust:
    """The log odds that the model is strong."""

    log_odds: float

    @classmethod
    def before_answers(cls, *, hosted: bool, cascade: bool) -> Trust:
        """Whoever sends every field to a model of their own expects it to beat the offline engines."""
        return cls(logit(0.97 if hosted else 0.5 if cascade else 0.85))

    @property
    def strong(self) -> float:
        return 1 / (1 + math.exp(-max(self.log_odds, -30)))

    def after_rejections(self, answers: Iterable[Answer]) -> Trust:
        """A list counts once, by the share of its values that were rejected."""
        invented = math.log(_STRONG_INVENTS / _WEAK_INVENTS)
        supported = math.log((1 - _STRONG_INVENTS) / (1 - _WEAK_INVENTS))
        evidence = 0.0
        for answer in answers:
            if given := len(answer.rejected) + len(answer.options) + len(answer.rows):
                share = len(answer.rejected) / given
                evidence += share * invented + (1 - share) * supported
        return self.plus(evidence)

    def plus(self, evidence: float) -> Trust:
        return Trust(self.log_odds + evidence)

    def weigh(self, vote: Vote) -> tuple[float, float]:
        """The probabilities that the model's answer is right, and that the offline engines' other answer is."""
        accuracy = self.strong * _STRONG_ACCURACY + (1 - self.strong) * _WEAK_ACCURACY
        likelihood = vote.likelihood(accuracy)
        return accuracy * vote.support / likelihood, (1 - accuracy) * _SAME_MISTAKE * vote.rival / likelihood
