"""Chooses the values of a record together, from ranked candidates and tables."""

from __future__ import annotations

import math
import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from fieldwright.documents import Document
from fieldwright.engines.candidate import Candidate, Contest, Keys
from fieldwright.engines.layout import Captions
from fieldwright.engines.tables import Table
from fieldwright.extraction import factors
from fieldwright.extraction.beliefs import Weights, settle_jointly
from fieldwright.extraction.confidence import logit
from fieldwright.extraction.draft import Draft
from fieldwright.extraction.options import Option, Question, data_keys, options_of
from fieldwright.schemas import Field, Schema

_OPTIONS = 4
_TABLES = 3
_WORTH_GIVING = 0.4
"""A value adds to F1, on average, when it is right about this often."""
_WORTH_LISTING = 0.3
"""The bar is half the F1 that can be had, and lists reach less than single values."""
_SHORTEST_SERIES = 5
_CARRIED_SIGNALS = ("left:score", "above:score", "fits_kind", "choice:written")
_CARRIED_TRAITS = ("trait:checksum_ok", "trait:repaired", "trait:found", "trait:rate_whole", "trait:payment_base")


def resolve(
    document: Document,
    schema: Schema,
    captions: Captions,
    contests: Sequence[Contest],
    tables: Mapping[Field, Sequence[Table]],
) -> Draft:
    """The likeliest record. Its probabilities are not calibrated yet."""
    single = [contest for contest in contests if contest.field.keys[-1] is not None]
    questions = [Question(each.field, options_of(each, schema, _OPTIONS), each.null_probability) for each in single]
    questions += [_table_question(field, found[:_TABLES], schema) for field, found in tables.items()]
    ties = [
        *factors.shared_spans(questions, document),
        *factors.checks(questions, schema.checks),
        *factors.parties(questions, captions, document),
    ]
    priors = [question.prior for question in questions]
    outcomes = settle_jointly(priors, ties, _pick)
    verdicts = _verdicts(questions, [pick for pick, _ in outcomes], schema)

    draft = Draft()
    for variable, (question, prior, (pick, belief)) in enumerate(zip(questions, priors, outcomes, strict=True)):
        # The options are only the likeliest few; the rest keep their share of the probability.
        kept = min(float(prior.sum()), 1.0)
        if pick == len(question.options):
            draft.missed[data_keys(question.field)] = 1 - float(belief[-1]) * kept
        elif question.field.type == "array":
            signals = {"table": logit(float(belief[pick])) / 4, **verdicts[variable]}
            for keys, cell in tables[question.field][pick].cells.items():
                draft.values[keys] = replace(cell, signals=cell.signals | signals | _legibility(cell, document))
        else:
            option, rivals = question.options[pick], np.delete(belief[:-1], pick)
            signals = {
                "alone": logit(option.probability) / 4,
                "rival": float(rivals.max(initial=0.0)),
                **verdicts[variable],
            }
            chosen = _free_mention(option, draft.values)
            draft.values[data_keys(question.field)] = _answer(
                chosen, option, float(belief[pick]) * kept, signals, question.field, document
            )
    for contest in contests:
        if contest.field.keys[-1] is None:
            _fill_list(draft, contest, schema, document)
    return draft


def _pick(belief: Weights) -> int:
    """The likeliest value, unless it is too unlikely and null is likelier. Null is the last option."""
    null = len(belief) - 1
    best = int(belief[:null].argmax()) if null else null
    return best if belief[best] >= min(_WORTH_GIVING, belief[null]) else null


def _table_question(field: Field, found: Sequence[Table], schema: Schema) -> Question:
    options, left = [], 1.0
    for table in found:
        columns: dict[str, list[Any]] = defaultdict(list)
        for keys, cell in table.cells.items():
            columns[schema.field_at(keys).path].append(cell.value)
        options.append(Option(max(left * table.score, 1e-6), [], columns))
        left *= 1 - table.score
    return Question(field, options, left)


def _verdicts(questions: Sequence[Question], picks: Sequence[int], schema: Schema) -> dict[int, dict[str, float]]:
    """For each question, how the checks that read it came out."""
    chosen = (
        option for question, pick in zip(questions, picks, strict=True) for option in question.options[pick : pick + 1]
    )
    values = {path: value for option in chosen for path, value in option.operands.items()}
    verdicts: dict[int, dict[str, float]] = defaultdict(dict)
    for rule in schema.checks:
        variables = factors.involved(questions, rule)
        verdict = rule.holds(values) if variables else None
        if verdict is False or (verdict and factors.is_telling(rule, values)):
            subject = "rows" if any("[]" in path for path in rule.paths) else "check"
            for variable in variables:
                verdicts[variable][f"{subject}_{'passed' if verdict else 'failed'}"] = 1.0
    return verdicts


def _free_mention(option: Option, taken: Mapping[Keys, Candidate]) -> Candidate:
    """Where the value is written, preferring a place that no other field cites."""
    cited = {chosen.spans for chosen in taken.values()}
    return max(
        option.candidates,
        key=lambda candidate: (bool(candidate.spans), candidate.probability * (0.1 if candidate.spans in cited else 1)),
    )


def _answer(
    mention: Candidate, option: Option, probability: float, signals: dict[str, float], field: Field, document: Document
) -> Candidate:
    """The value with the signals that its confidence is fitted on."""
    carried = {name: mention.signals[name] for name in _CARRIED_SIGNALS if name in mention.signals}
    carried |= {name: 1.0 for name in _CARRIED_TRAITS if name in mention.place}
    kind = "choice" if field.choices or field.type == "boolean" else field.kind
    carried |= {f"kind={kind}": 1.0, "mentions": math.log(len(option.candidates))}
    signals = signals | carried | _legibility(mention, document)
    doubt = mention.doubt if all(candidate.doubt for candidate in option.candidates) else None
    return Candidate(mention.value, mention.spans, mention.engine, signals, doubt=doubt, probability=probability)


def _legibility(candidate: Candidate, document: Document) -> dict[str, float]:
    """How unsure OCR was of the value's words."""
    quality = min((word.quality for span in candidate.spans for word in document.words(span)), default=1.0)
    return {"ocr": 1.0, "ocr_doubt": min(10 * (1 - quality), 3.0)} if quality < 1 else {}


def _fill_list(draft: Draft, contest: Contest, schema: Schema, document: Document) -> None:
    """Take every likely item that overlaps no likelier one, in the order of the text."""
    options = options_of(contest, schema)
    items = sorted(
        list(_separate(options)) or _separate(_series(contest.field, options)), key=lambda item: item[0].spans
    )
    keys = data_keys(contest.field)
    for index, (mention, option) in enumerate(items):
        draft.values[(*keys, index)] = _answer(mention, option, option.probability, {}, contest.field, document)
    if not items:
        draft.missed[keys] = options[0].probability if options else 0.0


def _series(field: Field, options: Sequence[Option]) -> list[Option]:
    """Many identifiers of one shape are more than a guess, if the field's kind or their caption asks for the best."""
    best = options[0].candidates[0] if options else None
    if not (
        best and "trait:is_identifier" in best.place and (field.kind == "identifier" or "left:best" in best.signals)
    ):
        return []
    shape = _shape(options[0])
    alike = [option for option in options if _shape(option) == shape]
    return [replace(option, probability=_WORTH_GIVING) for option in alike if len(alike) >= _SHORTEST_SERIES]


def _shape(option: Option) -> str:
    return re.sub(r"\d+", "0", str(option.candidates[0].value))


def _separate(options: Sequence[Option]) -> Iterator[tuple[Candidate, Option]]:
    taken: set[int] = set()
    for option in options:
        if option.probability < _WORTH_LISTING:
            return
        mention = _free_mention(option, {})
        covered = {offset for span in mention.spans for offset in range(*span)}
        if taken.isdisjoint(covered):
            taken |= covered
            yield mention, option
