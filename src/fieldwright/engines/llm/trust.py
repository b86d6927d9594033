"""How likely a model's answer is right, and how likely the offline one is. `training/trust` fits the weights.

Nothing tells us beforehand how good a model is, so its other answers about the document make its record: a good model
seldom invents, and seldom contradicts what the offline engines are sure of.
"""

from __future__ import annotations

import json
import math
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import NamedTuple

from fieldwright.engines.candidate import INDIRECT
from fieldwright.engines.llm.answers import Answer
from fieldwright.engines.llm.claims import REFUTED, Claim, Claims
from fieldwright.schemas import Field

WEIGHTS = Path(__file__).with_name("trust.json")
Features = Mapping[str, float]
_DISPUTES = ("differs", "fills", "denies")
_CREDIBLE = 0.8
"""The accuracy, going by its record, at which a model is as good as the offline engines are on an unseen schema."""


class Verdict(NamedTuple):
    model: float
    offline: float
    """The probabilities that each is right."""
    is_credible: bool
    stands: bool
    """Whether the model's answer is the one to give."""


@dataclass(frozen=True)
class Trust:
    """Three logistic models."""

    record: Features
    """That an answer is right, going by the model's other answers alone."""
    model: Features
    """That this answer is right."""
    offline: Features
    """That the offline one is right, if the model's is not."""

    def verdicts(self, claims: Claims, answers: Mapping[Field, Answer]) -> dict[Claim, Verdict]:
        return {claim: self._verdict(claim, score(self.record, record)) for claim, record in records(claims, answers)}

    def _verdict(self, claim: Claim, record: float) -> Verdict:
        features = features_of(claim, record)
        model = 0.0 if claim.stance == "rejected" else _sigmoid(score(self.model, features))
        offline = 0.0 if claim.stance in ("agrees", "empty") else (1 - model) * _sigmoid(score(self.offline, features))
        is_credible = _sigmoid(record) >= _CREDIBLE
        if REFUTED in claim.features and claim.stance in ("differs", "denies") and claim.belief >= 1 / 2:
            return Verdict(min(model, 1 - claim.belief), claim.belief, is_credible, stands=False)
        if is_credible:  # No mere guess of the offline engines stands against it.
            wins = model >= offline or "misplaced" not in claim.features
        else:
            is_surer = claim.offline and "cell" not in claim.features and claim.belief > _sigmoid(record)
            wins = claim.stance in ("agrees", "empty") or (model >= offline and not is_surer)
        stands = wins and claim.stance != "rejected"
        return Verdict(model if stands else min(model, offline / 2), offline, is_credible, stands)


@cache
def shipped_trust() -> Trust:
    return Trust(**json.loads(WEIGHTS.read_bytes()))


def records(claims: Claims, answers: Mapping[Field, Answer]) -> Iterator[tuple[Claim, Features]]:
    """Each claim, with what all the others show of the model. A long list counts for little more than a short one."""
    shares: dict[Claim, Features] = {}
    total = Counter[str]()
    for question, rows in claims.items():
        own, weight = [claim for row in rows for claim in row], 1 / math.sqrt(sum(map(len, rows)) or 1)
        shown = {claim: {name: weight * value for name, value in _showing(claim).items()} for claim in own}
        # An offline list goes wrong by whole rows and columns, so its disputes are no evidence about each other.
        disputes = Counter[str]()
        for claim in own:
            total.update(shown[claim])
            disputes.update(shown[claim] if claim.stance in _DISPUTES else {})
        for claim in own:
            shares[claim] = disputes if claim.stance in _DISPUTES else disputes + Counter(shown[claim])
        if question.item and (wasted := answers[question].written - len(answers[question].rows)) > 0:
            total.update(dict.fromkeys(("count", "rejected"), math.sqrt(wasted)))
    for claim, left_out in shares.items():
        others = {name: value - left_out.get(name, 0.0) for name, value in total.items()}
        count = others.pop("count", 0.0)
        # Evidence adds up, but the answers about one document are far from independent.
        yield claim, {"bias": 1.0} | {name: value / math.sqrt(count + 1) for name, value in others.items()}


def _showing(claim: Claim) -> dict[str, float]:
    if claim.given and INDIRECT in claim.given.features:
        return {}
    sure = claim.belief**4
    shown = {"count": 1.0, claim.stance: 1.0, f"{claim.stance}_sure": sure * (claim.stance != "rejected")}
    return shown | {name: claim.features.get(name, 0.0) for name in ("shared", "loose", REFUTED)}


def features_of(claim: Claim, record: float) -> dict[str, float]:
    """Each feature has a weight for all stances, and one for each."""
    belief = min(max(claim.belief, 0.02), 0.98)
    named = {**claim.features, "bias": 1.0, "record": min(max(record, -4), 4) / 2}
    named["belief"] = math.log(belief / (1 - belief)) / 2
    group = "alike" if claim.stance in ("agrees", "empty") else "apart"
    return {f"{scope}:{name}": value for scope in (group, claim.stance) for name, value in named.items() if value}


def score(weights: Features, features: Features) -> float:
    return sum(weights.get(name, 0.0) * value for name, value in features.items())


def _sigmoid(odds: float) -> float:
    return (1 + math.tanh(odds / 2)) / 2
