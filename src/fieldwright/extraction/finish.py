"""A draft checked against the user's schema and turned into a result."""

from __future__ import annotations

from dataclasses import replace

from fieldwright.engines.candidate import Candidate, Keys
from fieldwright.engines.draft import Draft, assemble, outer_keys, renumbered
from fieldwright.engines.engine import Proposals
from fieldwright.engines.fitting import refusal
from fieldwright.errors import Problem
from fieldwright.extraction.adjustments import judge_checks
from fieldwright.extraction.completeness import completeness
from fieldwright.extraction.confidence import allow_for_unread, record_confidence
from fieldwright.extraction.result import Alternative, FieldResult, Result
from fieldwright.schemas import Schema
from fieldwright.schemas.field import write_path

_UNLIKELY = 0.2
"""A single value that is wrong four times in five is worse than null."""
_FAINT, _MOST_ALTERNATIVES = 0.02, 3


def finish(draft: Draft, proposals: Proposals, *, calibrated: bool) -> Result:
    """Values that the schema forbids are withheld from the data and reported; failed checks are only reported."""
    document, schema = proposals.document, proposals.schema
    if document.unread:
        allow_for_unread(draft)
    alternatives = _abstain(draft, proposals)
    data = assemble(schema, draft.values)
    problems = [*_refusals(draft, proposals), *schema.validate(data)]
    if withheld := _withhold(draft, problems):
        data = assemble(schema, draft.values)
        problems = schema.validate(data)
    failed, adjusted = judge_checks(data, draft, proposals)
    values = _in_order(draft, schema)
    doubts = {chosen.doubt: keys for keys, chosen in reversed(values) if chosen.doubt}
    return Result(
        schema=schema.name,
        data=data,
        confidence=round(record_confidence(draft) * completeness(draft, document, schema), 4),
        calibrated=calibrated,
        fields={
            write_path(keys): FieldResult(
                round(chosen.probability, 4), chosen.engine, [*map(document.cite, chosen.spans)]
            )
            for keys, chosen in values
        },
        validation_errors=[
            *document.unread,
            *proposals.errors,
            *withheld,
            *problems,
            *failed,
        ],
        warnings=[
            *schema.notes,
            *document.warnings,
            *proposals.warnings,
            *adjusted,
            *(Problem(write_path(keys), "ambiguous", doubt) for doubt, keys in reversed(doubts.items())),
        ],
        alternatives=alternatives,
        partial=proposals.partial,
        usage=proposals.usage,
        text=document.source_text,
        _source=schema,
    )


def _abstain(draft: Draft, proposals: Proposals) -> dict[str, list[Alternative]]:
    """Take the unlikely values and items out of the draft. They and the runners-up are the alternatives."""
    alternatives = {}
    for keys, runners_up in draft.runners_up.items():
        chosen = draft.values.get(keys)
        doubt = 1 - chosen.probability if chosen else draft.missed.get(keys, 0.0)
        most = chosen.probability if chosen else 1.0
        others = [replace(each, probability=min(doubt * each.probability, most)) for each in runners_up]
        if chosen and chosen.probability < _UNLIKELY:
            others.insert(0, draft.values.pop(keys))
            draft.missed[keys] = sum(each.probability for each in others)
        likely = sorted((each for each in others if each.probability >= _FAINT), key=lambda each: -each.probability)
        if likely:
            alternatives[write_path(keys)] = [_alternative(each, proposals) for each in likely[:_MOST_ALTERNATIVES]]
    guesses = [keys for keys, item in draft.values.items() if _is_guess(keys, item)]
    for keys in guesses:
        item = draft.values.pop(keys)
        if len(others_of_list := alternatives.setdefault(write_path(keys[:-1]), [])) < _MOST_ALTERNATIVES:
            others_of_list.append(_alternative(item, proposals))
    if guesses:
        draft.values = renumbered(draft.values)
    return alternatives


def _is_guess(keys: Keys, item: Candidate) -> bool:
    """Whether this is an unlikely item of a list of single values."""
    return outer_keys(keys) == keys[:-1] and item.probability < _UNLIKELY


def _alternative(candidate: Candidate, proposals: Proposals) -> Alternative:
    evidence = [*map(proposals.document.cite, candidate.spans)]
    return Alternative(candidate.value, round(candidate.probability, 4), evidence)


def _in_order(draft: Draft, schema: Schema) -> list[tuple[Keys, Candidate]]:
    """The values as the schema lists them, a table row by row."""
    order = {field: at for at, field in enumerate(schema.root.walk())}

    def position(keys: Keys) -> list[int]:
        return [
            key if isinstance(key, int) else order.get(schema.field_at(keys[:to]), len(order))
            for to, key in enumerate(keys, 1)
        ]

    return sorted(draft.values.items(), key=lambda item: position(item[0]))


def _refusals(draft: Draft, proposals: Proposals) -> list[Problem]:
    document, schema = proposals.document, proposals.schema
    reasons = {keys: refusal(schema.field_at(keys), chosen, document) for keys, chosen in draft.values.items()}
    return [Problem(write_path(keys), "invalid_value", reason) for keys, reason in reasons.items() if reason]


def _withhold(draft: Draft, problems: list[Problem]) -> list[Problem]:
    """Take the values that these problems are about out of the draft, and say so."""
    by_path: dict[str | None, Keys] = {write_path(keys): keys for keys in draft.values} if problems else {}
    faults = [problem for problem in problems if problem.path in by_path]
    for keys in dict.fromkeys(by_path[fault.path] for fault in faults):
        draft.missed[keys] = draft.values.pop(keys).probability
    if faults:
        draft.values = renumbered(draft.values)
    return [replace(fault, message=f"{fault.message} It was left out.") for fault in faults]
