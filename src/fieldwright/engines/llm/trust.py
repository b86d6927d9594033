"""How far to believe a model against the offline engines.

Nothing tells us beforehand how good a model is, so it is taken to be either strong or weak. Its answers about one
document are evidence of which: a strong model seldom invents, and seldom contradicts what the offline engines are
sure of.
"""

import math
from collections.abc import Iterable, Mapping

from fieldwright.engines.llm.answers import Answer
from fieldwright.engines.llm.baseline import Baseline
from fieldwright.engines.llm.functions import is_summary
from fieldwright.schemas import Field

_STRONG_ACCURACY, _WEAK_ACCURACY = 0.95, 0.45
_STRONG_INVENTS, _WEAK_INVENTS = 0.04, 0.25
_SAME_MISTAKE = 0.25
"""The chance that a model that is wrong gives any one plausible answer."""
_LEAST_SUPPORT = 0.02


def prior_trust(answers: Iterable[Answer], *, hosted: bool, cascade: bool) -> float:
    """The log odds that the model is strong, given how much it invents. A list counts once, by its rejected share."""
    # Whoever sends every field to a model of their own expects it to beat the offline engines.
    strong = 0.97 if hosted else 0.5 if cascade else 0.85
    invented = math.log(_STRONG_INVENTS / _WEAK_INVENTS)
    supported = math.log((1 - _STRONG_INVENTS) / (1 - _WEAK_INVENTS))
    given = ((len(each.rejected), bool(each.options) + len(each.rows)) for each in answers)
    evidence = sum((bad * invented + good * supported) / (bad + good) for bad, good in given if bad + good)
    return math.log(strong / (1 - strong)) + evidence


def accuracies(answers: Mapping[Field, Answer], baseline: Baseline, trust: float) -> dict[Field, float]:
    """For each question, the chance that the model is right, going by its answers to the others."""
    # The offline engines often miss a value altogether, so their nulls say little about the model.
    evidence = {
        question: _evidence(baseline.support(question, next(iter(answer.options), None)), offline.probability)
        for question, answer in answers.items()
        if (offline := baseline.value(question)) and (answer.options or answer.is_whole) and not is_summary(question)
    }
    total = trust + sum(evidence.values())
    strong = {each: 1 / (1 + math.exp(min(evidence.get(each, 0.0) - total, 30))) for each in answers}
    return {each: chance * _STRONG_ACCURACY + (1 - chance) * _WEAK_ACCURACY for each, chance in strong.items()}


def _evidence(support: float, offline: float) -> float:
    """What an answer with this offline probability adds to the log odds that the model is strong."""
    support = max(support, _SAME_MISTAKE * (1 - offline), _LEAST_SUPPORT)
    strong, weak = (p * support + (1 - p) * _SAME_MISTAKE * (1 - support) for p in (_STRONG_ACCURACY, _WEAK_ACCURACY))
    return math.log(strong / weak)
