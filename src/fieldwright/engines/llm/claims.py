"""Each value of a model's answers, set beside what the offline engines have in its place."""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Literal

from fieldwright.engines.candidate import Candidate, Keys, Row, overlap, pair_rows
from fieldwright.engines.llm.answers import Answer
from fieldwright.engines.llm.baseline import Baseline, agree
from fieldwright.engines.llm.functions import is_summary
from fieldwright.schemas import Field
from fieldwright.schemas.field import field_path, write_path
from fieldwright.values import parse

Stance = Literal["agrees", "empty", "differs", "fills", "denies", "rejected"]
"""Of the model towards the offline value or null. `empty` is two nulls, and a rejected answer says nothing."""

REFUTED = "refuted"
"""The feature of an answer that hard evidence speaks against."""
_SURE = 0.9
_LEAST_LABELLED = 3
_OWN_FEATURES = ("loose", "derived", "chance", "judgement", "unverified", "captioned")


@dataclass(frozen=True, slots=True, eq=False)
class Claim:
    keys: Keys
    """Within its row. A single value is a row with the keys `()`."""
    stance: Stance
    given: Candidate | None
    offline: Candidate | None
    belief: float
    """The offline engines' confidence in their value or null."""
    features: Mapping[str, float]


Claims = Mapping[Field, list[list[Claim]]]
"""By question and row."""


def claims_of(answers: Mapping[Field, Answer], baseline: Baseline) -> Claims:
    """For each question that the model answered."""
    holding, failing = baseline.confirmed(answers), baseline.failed_checks(answers)
    refuted = baseline.refuted(answers)
    claims = {}
    for question, answer in answers.items():
        checks = {"check_holds": question.path in holding, "check_fails": question.path in failing}
        known = {name: 1.0 for name, is_so in (checks | {REFUTED: question.path in refuted}).items() if is_so}
        if question.item and (answer.complete or answer.rows):
            claims[question] = list(_rows(question, answer, baseline, known))
        elif answer.options or answer.complete:
            claims[question] = [[_single(question, answers, baseline, known)]]
    return claims


def _single(question: Field, answers: Mapping[Field, Answer], baseline: Baseline, known: dict[str, float]) -> Claim:
    answer = answers[question]
    # No two summaries agree word for word, so the offline engines have no say in one.
    given, offline = next(iter(answer.options), None), None if is_summary(question) else baseline.value(question)
    belief = offline.probability if offline else 1 - baseline.missed(question)
    features = dict(known)
    if not agree(given, offline):
        features["support"] = math.sqrt(baseline.support(question, given))
    if given and given.spans and not agree(given, offline) and not {"judgement", "derived"} & given.features.keys():
        rivals = [each for each in answers if each is not question and not each.item]
        sharing = [each for each in rivals if answers[each].options and _cite_alike(answers[each].options[0], given)]
        owners = (baseline.value(each) for each in baseline.singles if each is not question)
        taken = max((each.probability for each in owners if each and _cite_alike(each, given)), default=0.0)
        features |= {"shared": float(bool(sharing)), "taken": taken}
        # The one place that states the value is surely another field's, and surely nothing states this one.
        is_captioned = given.features.get("captioned", 0) > 0.5
        if sharing and len(answer.options) == 1 and min(taken, belief) > _SURE and not is_captioned:
            features["misplaced"] = 1.0
        if offline and "trait:checksum_ok" in offline.features and not _has_checksum(question, given, baseline):
            features[REFUTED] = 1.0
    return _claim((), given, offline, belief, features, is_rejected=bool(answer.rejected))


def _rows(question: Field, answer: Answer, baseline: Baseline, known: dict[str, float]) -> Iterator[list[Claim]]:
    # Where a value was rejected, its gap does not mean that nothing is there.
    doubted = {field_path(problem.path or "") for problem in answer.rejected}
    lacks_rows = not answer.complete or not doubted.isdisjoint([question.path, f"{question.path}[]"])
    lacks_rows |= answer.written > len(answer.rows) and bool(answer.rejected or question.entry)
    found = baseline.rows(question)
    pairs = _without_labels(list(pair_rows(answer.rows, found)))
    paired = sum(bool(given and offline) for given, offline in pairs) / (len(pairs) or 1)
    for given, offline in pairs:
        features = known | {"cell": 1.0, "lone_row": float(not (given and offline)), "rows_paired": paired}
        features["row_agrees"] = _agreement(given, offline)
        empty_belief = 0.5 if found else 1 - baseline.missed(question)
        yield [
            _claim(
                at,
                given.get(at),
                offline.get(at),
                offline[at].probability if at in offline else empty_belief,
                features,
                is_rejected=field_path(write_path((*question.data_keys, 0, *at))) in doubted if given else lacks_rows,
            )
            for at in given | offline
        ]


def _without_labels(pairs: list[tuple[Row, Row]]) -> list[tuple[Row, Row]]:
    """Words that open every cell of a column, and that the model always leaves out, are a label and no dispute."""
    openings: dict[Keys, list[str]] = defaultdict(list)
    for given, offline in pairs:
        for at in given.keys() & offline.keys():
            whole, end = str(offline[at].value), f" {given[at].value}"
            openings[at].append(whole.removesuffix(end) if whole.endswith(end) else "")
    labelled = [at for at, each in openings.items() if len(each) >= _LEAST_LABELLED and each[0] and len({*each}) == 1]
    return [
        (given, offline | {at: _trimmed(offline[at], given[at]) for at in labelled if at in given and at in offline})
        for given, offline in pairs
    ]


def _trimmed(offline: Candidate, given: Candidate) -> Candidate:
    return replace(offline, value=given.value, spans=given.spans)


def _claim(
    keys: Keys,
    given: Candidate | None,
    offline: Candidate | None,
    belief: float,
    known: Mapping[str, float],
    *,
    is_rejected: bool,
) -> Claim:
    features = dict(known)
    stance: Stance
    if given is None:
        stance = "rejected" if is_rejected else "denies" if offline else "empty"
        features["has_value"] = float(offline is not None and is_rejected)
    else:
        stance = "fills" if offline is None else "agrees" if agree(given, offline) else "differs"
        features |= {name: given.features[name] for name in _OWN_FEATURES if name in given.features}
        features["overlaps"] = float(
            stance == "differs" and offline is not None and overlap(given.spans, offline.spans)
        )
    return Claim(keys, stance, given, offline, belief, features)


def _agreement(given: Row, offline: Row) -> float:
    return sum(at in offline and agree(cell, offline[at]) for at, cell in given.items()) / len(given | offline)


def _cite_alike(one: Candidate, other: Candidate) -> bool:
    return overlap(one.spans, other.spans) and agree(one, other)


def _has_checksum(question: Field, given: Candidate, baseline: Baseline) -> bool:
    mention = parse(question.kind, str(given.value), baseline.conventions) if question.kind != "text" else None
    return mention is None or "checksum_ok" in mention.traits
