"""Fits how far a model's answers are believed, on answers of several qualities, and writes the weights."""

import argparse
import json
from collections.abc import Iterator, Sequence
from copy import copy
from pathlib import Path
from random import Random
from typing import Any, NamedTuple

from fieldwright.documents import Span
from fieldwright.engines.candidate import Keys
from fieldwright.engines.engine import Proposals
from fieldwright.engines.llm.baseline import Baseline
from fieldwright.engines.llm.claims import Claim, claims_of
from fieldwright.engines.llm.functions import asked_root, build_function, questions_of
from fieldwright.engines.llm.grounding import ground
from fieldwright.engines.llm.source import Source
from fieldwright.engines.llm.trust import WEIGHTS, Features, features_of, records, score
from fieldwright.engines.llm.vetting import vet
from fieldwright.evaluation.cases import Case, read_cases
from fieldwright.evaluation.matching import same
from fieldwright.extraction.confidence import PRIOR
from fieldwright.extraction.pipeline import Pipeline
from fieldwright.extraction.sources import open_source
from fieldwright.extraction.weights import weights_for
from fieldwright.learning.examples import UNLABELLED, label_of
from fieldwright.learning.logistic import Outcome, fit_logistic
from fieldwright.limits import DEFAULT_LIMITS
from fieldwright.models.llm.providers import PROVIDERS
from fieldwright.schemas import load_schema
from training.generator import generate_cases
from training.trust.recorded import WRITTEN, recorded
from training.trust.spoiling import misread, spoiled
from training.written import written_cases

_GENERATED = {"invoice": 30, "receipt": 15, "form": 20, "revision": 15}
_RECORDED = {"capable": 2.0, "small": 2.0}
_SPOILED = ((0.0, 1.0), (0.04, 1.0), (0.15, 0.4), (0.65, 0.2))
"""The share of wrong values, and the weight of such a model: most that are used are good ones."""
_MISREAD, _CASCADE = 0.12, 0.9


class Judged(NamedTuple):
    claim: Claim
    record: Features
    model_is_right: bool
    offline_is_right: bool
    weight: float
    quality: str


def cases(corpus: Path, seed: int) -> Iterator[Case]:
    answered = {id for model in _RECORDED for id in recorded(model)}
    yield from (case for case in written_cases(*WRITTEN) if case.id in answered)
    yield from written_cases("workings")
    yield from written_cases("invoices_english", "invoices_european")[::6]
    for family, count in _GENERATED.items():
        yield from (Case(c["id"], c["input"], c["schema"], c["expected"]) for c in generate_cases(family, count, seed))
    yield from {case.group: case for case in read_cases(corpus / "cases.jsonl")}.values()


def judged(case: Case, answers: dict[str, dict[str, Any]], dice: Random) -> Iterator[Judged]:
    """The claims of each model about the case, when it is asked about every field and in a cascade."""
    schema, document = load_schema(case.schema), open_source(case.source, None, DEFAULT_LIMITS)
    proposals = Pipeline(schema, weights_for(schema)).propose(document)
    draft, source = proposals.decide(proposals), Source(document, Span(0, len(document.text)), proposals.conventions)
    others = [each.value for each in (*draft.values.values(), *(c for cs in draft.runners_up.values() for c in cs[:1]))]
    models = [(name, answers[name][case.id], weight) for name, weight in _RECORDED.items() if case.id in answers[name]]
    for quality, data, weight in (*models, *((str(rate), None, weight) for rate, weight in _SPOILED)):
        for is_cascade in (False, True):
            own = copy(proposals)
            offline = misread(draft, schema, dice.choice([0, _MISREAD, 2 * _MISREAD]), dice)
            own.decide = lambda _, offline=offline: offline  # type: ignore[misc]
            given = spoiled(schema.root, case.expected, float(quality), others, dice) if data is None else data
            for each in _claims(own, source, case, given, _CASCADE if is_cascade else None):
                yield each._replace(weight=each.weight * weight / (1 + is_cascade), quality=quality)


def _claims(proposals: Proposals, source: Source, case: Case, data: Any, below: float | None) -> Iterator[Judged]:
    baseline, root = Baseline(proposals), asked_root(proposals.schema)
    questions = [
        each
        for each in questions_of(root)
        if not each.entry and label_of(case.expected, each) is not UNLABELLED and baseline.is_open(each, below)
    ]
    function = build_function(root, questions, PROVIDERS["openai"])
    answers = vet(ground(function, data, source), baseline, proposals.document)
    claims = claims_of(answers, baseline)
    known = dict(records(claims, answers))
    for question, rows in claims.items():
        label, weight = label_of(case.expected, question), (sum(map(len, rows)) or 1) ** -0.5
        for row in rows:
            truth = _likest(row, label or []) if question.item else label
            for claim in row:
                wanted = _at(truth, claim.keys)
                model, offline = (_is_right(each and each.value, wanted) for each in (claim.given, claim.offline))
                yield Judged(claim, known[claim], model and claim.stance != "rejected", offline, weight, "")


def _likest(row: Sequence[Claim], labels: list[Any]) -> Any:
    """The labelled row that either side's is most like, if any is much like it."""

    def likeness(label: Any) -> int:
        sides = ([c.given for c in row], [c.offline for c in row])
        return max(
            sum(bool(v and same(v.value, _at(label, c.keys))) for v, c in zip(s, row, strict=True)) for s in sides
        )

    best = max(labels, key=likeness, default=None)
    return best if 2 * likeness(best) >= len(row) else None


def _at(label: Any, keys: Keys) -> Any:
    for key in keys:
        label = (dict(enumerate(label)) if isinstance(label, list) else label if isinstance(label, dict) else {}).get(
            key
        )
    return label


def _is_right(value: Any, label: Any) -> bool:
    return same(value, label) or (value is None and label in (None, ""))


def fit(claims: Sequence[Judged]) -> dict[str, Features]:
    def fitted(outcomes: Iterator[tuple[Features, bool, float]]) -> Features:
        return fit_logistic([Outcome({**features, PRIOR: 0.0}, *rest) for features, *rest in outcomes], {})  # type: ignore[arg-type]

    record = fitted((each.record, each.model_is_right, each.weight) for each in claims)
    described = [(features_of(each.claim, score(record, each.record)), each) for each in claims]
    given = ((features, each) for features, each in described if each.claim.stance != "rejected")
    wrong = (
        pair for pair in described if not pair[1].model_is_right and pair[1].claim.stance not in ("agrees", "empty")
    )
    return {
        "record": record,
        "model": fitted((features, each.model_is_right, each.weight) for features, each in given),
        "offline": fitted((features, each.offline_is_right, each.weight) for features, each in wrong),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path, help="what `python -m training.corpus FOLDER --per-kind 1` wrote")
    parser.add_argument("--seed", type=int, default=0)
    corpus, seed = vars(parser.parse_args()).values()
    answers = {model: recorded(model) for model in _RECORDED}
    claims = [each for case in cases(corpus, seed) for each in judged(case, answers, Random(f"{seed} {case.id}"))]
    WEIGHTS.write_text(json.dumps(fit(claims), indent=1) + "\n")
    for quality in dict.fromkeys(each.quality for each in claims):
        right = [each.model_is_right for each in claims if each.quality == quality]
        print(f"{quality}: {len(right)} values and nulls, {sum(right) / len(right):.1%} right")


if __name__ == "__main__":
    main()
