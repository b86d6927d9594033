"""Put an offline draft's fields to an LLM, and keep the better answer for each."""

from collections.abc import Iterable
from dataclasses import replace

from fieldwright.documents import Document
from fieldwright.engines.candidate import Contest
from fieldwright.engines.llm.functions import questions_of
from fieldwright.engines.llm.interview import Interview
from fieldwright.extraction.consult.reasking import better_answers, faults_of, places_of
from fieldwright.extraction.consult.reconciling import reconcile
from fieldwright.extraction.consult.vetting import vet
from fieldwright.extraction.consult.weighing import Trust
from fieldwright.extraction.consult.witness import Witness
from fieldwright.extraction.draft import Draft
from fieldwright.models.llm import LLM
from fieldwright.schemas import Schema
from fieldwright.values import Conventions

__all__ = ["consult"]


def consult(
    draft: Draft,
    contests: Iterable[Contest],
    document: Document,
    schema: Schema,
    conventions: Conventions,
    llm: LLM,
    escalate_below: float | None,
) -> Draft:
    """The draft after asking about every field or, in a cascade, about those less sure than `escalate_below`."""
    witness = Witness(draft, contests, schema)
    questions = [question for question in questions_of(schema.root) if witness.is_open(question, escalate_below)]
    if not questions:
        return draft
    interview = Interview(llm, document, schema, conventions)
    answers = vet(interview.ask(questions, {}, {}), witness, document)
    if interview.failure and escalate_below is None:
        raise interview.failure
    gaps = list(interview.gaps)
    trust = Trust.before_answers(hosted=interview.endpoint.hosted, cascade=escalate_below is not None)
    trust = trust.after_rejections(answers.values())
    merged = reconcile(answers, witness, trust)
    if faults := faults_of(answers, witness, merged):
        again = interview.ask(list(faults), faults, places_of(answers, witness))
        answers = better_answers(answers, vet(answers | again, witness, document), faults, witness)
        merged = reconcile(answers, witness, trust)
    return replace(
        merged, errors=merged.errors + gaps, partial=merged.partial or bool(gaps), usage=draft.usage + interview.usage
    )
