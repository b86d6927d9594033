"""Chooses the values of a record together."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from fieldwright.documents import Document, Span
from fieldwright.engines.candidate import Candidate
from fieldwright.engines.draft import Draft
from fieldwright.extraction import factors
from fieldwright.extraction.beliefs import settle_jointly
from fieldwright.extraction.confidence import logit
from fieldwright.extraction.options import Ranking, operands, pick
from fieldwright.schemas import Schema


def decode(rankings: Sequence[Ranking], document: Document, schema: Schema) -> Draft:
    """The likeliest record. Its probabilities are not calibrated yet."""
    movable = [replace(ranking, options=[]) if ranking.is_final else ranking for ranking in rankings]
    ties = [
        *factors.shared_spans(movable, document),
        *(
            tie
            for tie in factors.checks(rankings, schema.checks)
            if not any(movable[at].is_final for at in tie.variables)
        ),
        *factors.parties(movable, schema, document),
    ]
    priors = [ranking.prior for ranking in rankings]
    outcomes = settle_jointly(priors, ties, pick)
    verdicts = _verdicts(rankings, [picked for picked, _ in outcomes], schema)

    draft = Draft(voted={ranking.field.data_keys for ranking in rankings if ranking.is_voted})
    cited: set[tuple[Span, ...]] = set()
    for variable, (ranking, prior, (picked, belief)) in enumerate(zip(rankings, priors, outcomes, strict=True)):
        # The options are only the likeliest few; the rest keep their share of the probability.
        keys, kept = ranking.field.data_keys, min(float(prior.sum()), 1.0)
        doubt = 1 - float(belief[picked]) * kept + 1e-9
        others = ((option, float(belief[at]) * kept) for at, option in enumerate(ranking.options) if at != picked)
        draft.runners_up[keys] = [option.answer(chance / doubt) for option, chance in others if option.candidates]
        if picked == len(ranking.options):
            draft.missed[keys] = 1 - float(belief[-1]) * kept
            continue
        option = ranking.options[picked]
        if option.cells:
            features, chosen = {"table": logit(float(belief[picked])) / 4}, option.cells
        else:
            rival = float(np.delete(belief[:-1], picked).max(initial=0.0))
            features = {"alone": logit(option.probability) / 4, "rival": rival, "null": float(belief[-1])}
            chosen = {keys: option.answer(float(belief[picked]) * kept, cited)}
            cited.add(chosen[keys].spans)
        for at, value in chosen.items():
            known = value.features | features | verdicts[variable] | _legibility(value, document)
            draft.values[at] = replace(value, features=known)
    return draft


def _verdicts(rankings: Sequence[Ranking], picks: Sequence[int], schema: Schema) -> dict[int, dict[str, float]]:
    """For each ranking, how the checks that read it came out."""
    values = operands(rankings, picks) if schema.checks else {}
    verdicts: dict[int, dict[str, float]] = defaultdict(dict)
    for rule in schema.checks:
        variables = factors.involved(rankings, rule)
        verdict = rule.holds(values) if variables else None
        if verdict is False or (verdict and factors.is_telling(rule, values)):
            subject = "rows" if any("[]" in path for path in rule.paths) else "check"
            for variable in variables:
                verdicts[variable][f"{subject}_{'passed' if verdict else 'failed'}"] = 1.0
    return verdicts


def _legibility(candidate: Candidate, document: Document) -> dict[str, float]:
    """How unsure OCR was of the value's words."""
    quality = min((word.quality for span in candidate.spans for word in document.words(span)), default=1.0)
    return {"ocr": 1.0, "ocr_doubt": min(10 * (1 - quality), 3.0)} if quality < 1 else {}
