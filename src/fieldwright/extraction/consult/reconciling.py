"""One draft from the offline engines' values and a model's."""

from collections.abc import Mapping
from dataclasses import replace

from fieldwright.engines.candidate import overlap
from fieldwright.engines.llm.answers import Answer
from fieldwright.engines.llm.functions import is_judgement
from fieldwright.engines.llm.grounding import keys_of, rejection
from fieldwright.extraction.consult.dispute import Dispute
from fieldwright.extraction.consult.lists import reconcile_list
from fieldwright.extraction.consult.weighing import Trust, Vote
from fieldwright.extraction.consult.witness import Witness, agree, question_keys
from fieldwright.extraction.draft import Draft
from fieldwright.schemas import Field

_SUMMARY = Vote(0.3)
"""No two summaries agree word for word, so the offline engines have no say in one."""


def reconcile(answers: Mapping[Field, Answer], witness: Witness, trust: Trust) -> Draft:
    """The offline draft, with the likelier of the two answers to each question."""
    ours, theirs = witness.confirmed({}), witness.confirmed(answers)
    checks = {question: float((question.path in theirs) - (question.path in ours)) for question in answers}
    lists = [question for question in answers if question.item]
    disputes = {
        question: _dispute(question, answer, witness, checks[question])
        for question, answer in answers.items()
        if not question.item and (answer.options or answer.is_whole)
    }
    # The offline engines often miss a value altogether, so their nulls say little about the model.
    evidence = {question: dispute.vote.evidence for question, dispute in disputes.items() if dispute.offline}
    trust = trust.plus(sum(evidence.values()))
    merged = _without(witness.draft, [*disputes, *lists])
    merged.errors += dict.fromkeys(problem for answer in answers.values() for problem in answer.rejected)
    for question, dispute in disputes.items():
        _settle(merged, question, dispute, trust.plus(-evidence.get(question, 0.0)))
    for question in lists:
        values, missed = reconcile_list(question, answers[question], witness, trust, checks[question])
        merged.values |= values
        if missed:
            merged.missed[keys_of(question)] = missed
    return merged


def _without(draft: Draft, questions: list[Field]) -> Draft:
    dropped = set(map(keys_of, questions))
    return replace(
        draft,
        values={keys: value for keys, value in draft.values.items() if question_keys(keys) not in dropped},
        missed={keys: chance for keys, chance in draft.missed.items() if keys not in dropped},
        errors=list(draft.errors),
        warnings=list(draft.warnings),
    )


def _dispute(question: Field, answer: Answer, witness: Witness, check: float) -> Dispute:
    model = answer.options[0] if answer.options else None
    if model and is_judgement(question) and question.type == "string" and not question.choices:
        return Dispute(model, None, _SUMMARY)
    offline = witness.value(question)
    same_place = bool(model and offline and overlap(model.spans, offline.spans))
    return Dispute.of(model, offline, witness.support(question, model), check, detail=same_place)


def _settle(draft: Draft, question: Field, dispute: Dispute, trust: Trust) -> None:
    keys = keys_of(question)
    value, missed = dispute.settle(trust)
    if value:
        draft.values[keys] = value
    else:
        draft.missed[keys] = missed
    if not agree(value, dispute.model):
        answered = dispute.model.value if dispute.model else None
        reason = "but the offline engines' reading is likelier"
        draft.warnings.append(rejection(keys, "model_overruled", answered, reason))
