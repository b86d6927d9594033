"""The choice between a model's answer and the offline engines' for one value."""

from __future__ import annotations

import math
from dataclasses import dataclass, replace

from fieldwright.engines.candidate import Candidate
from fieldwright.engines.llm.grounding import ENGINE
from fieldwright.extraction.confidence import CONSULTED, logit
from fieldwright.extraction.consult.weighing import Trust, Vote
from fieldwright.extraction.consult.witness import agree

_SUREST_OFFLINE, _SUREST = 0.97, 0.995
_SUREST_OF_DETAIL = 0.85
"""The offline engines are better at finding a value, a row or a list than at telling just what belongs to it."""
_UNRANKED_SHARE = 0.25
"""The least share of the offline engines' doubt that goes to an answer, for they may not have thought of it."""
_LEAST_SUPPORT = 0.02
_LEAST_SUPPORT_AGAINST_NULL = 0.1
_WORTH_GIVING = 0.3
"""The probability from which a value is of more use than a null."""
_CHECK_ODDS = 4.0
_DISCOUNTS = {"reasked": 0.5, "shared_text": 0.5, "passages_differ": 0.5}


@dataclass(frozen=True, slots=True)
class Dispute:
    """The two answers for one value. None is an answer too."""

    model: Candidate | None
    offline: Candidate | None
    vote: Vote
    check: float = 0.0
    """1 if a check bears out only the model's record, and -1 if only the offline one."""

    @classmethod
    def of(
        cls, model: Candidate | None, offline: Candidate | None, support: float, check: float, *, detail: bool
    ) -> Dispute:
        """`support` is the offline probability of the model's answer; `detail`, that they differ only in one."""
        if agree(model, offline):
            return cls(model, offline, Vote(max(support, _LEAST_SUPPORT_AGAINST_NULL)))
        if offline:
            rival = min(offline.probability, _SUREST_OF_DETAIL if detail else _SUREST_OFFLINE)
            support = max(support, _UNRANKED_SHARE * (1 - rival), _LEAST_SUPPORT if model else 0.0)
        else:
            support = max(support, _LEAST_SUPPORT_AGAINST_NULL)
            rival = 1 - support
        weight = support * _CHECK_ODDS**check * (_soundness(model) if model else 1.0)
        total = weight + max(1 - support, rival)
        return cls(model, offline, Vote(weight / total, rival / total), check)

    def settle(self, trust: Trust) -> tuple[Candidate | None, float]:
        """The value to give, and the probability that a null hides one."""
        for_model, for_offline = trust.weigh(self.vote)
        if agree(self.model, self.offline):
            if not (self.model and self.offline):
                return None, 1 - for_model
            both = replace(self.model, value=self.offline.value, spans=self.offline.spans or self.model.spans)
            return self._scored(both, for_model, trust, "agreed"), 0.0
        if self.model and (for_model >= for_offline if self.offline else for_model >= _WORTH_GIVING):
            return self._scored(self.model, for_model, trust, "overruled_offline" if self.offline else "filled"), 0.0
        if self.offline and (self.model or for_offline >= for_model):
            return self._scored(replace(self.offline, signals={}), for_offline, trust, "overruled_model"), 0.0
        return None, for_model if self.model else 1 - for_model

    def _scored(self, value: Candidate, probability: float, trust: Trust, outcome: str) -> Candidate:
        signals = {**value.signals, CONSULTED: 1.0, outcome: 1.0, "trust": trust.strong, "check": self.check}
        signals["offline"] = logit(self.vote.support if value.engine == ENGINE else self.vote.rival) / 4
        return replace(value, probability=min(probability, _SUREST), signals=signals)


def _soundness(answer: Candidate) -> float:
    discounts = (discount for signal, discount in _DISCOUNTS.items() if signal in answer.signals)
    return answer.signals.get("grounding", 1.0) * math.prod(discounts)
