"""Puts fields to an LLM, and votes its answers with the trust that it earns."""

from collections.abc import Mapping
from dataclasses import replace

from fieldwright.engines.candidate import Candidate, Vote, overlap
from fieldwright.engines.draft import Draft
from fieldwright.engines.engine import Proposals
from fieldwright.engines.llm.answers import Answer
from fieldwright.engines.llm.baseline import Baseline, agree
from fieldwright.engines.llm.conversation import Conversation
from fieldwright.engines.llm.functions import is_judgement, is_summary, questions_of
from fieldwright.engines.llm.grounding import ENGINE, rejection
from fieldwright.engines.llm.guidance import Guidance
from fieldwright.engines.llm.reasking import better_answers, faults_of, places_of
from fieldwright.engines.llm.trust import accuracies, prior_trust
from fieldwright.engines.llm.vetting import vet
from fieldwright.models.llm import LLM
from fieldwright.schemas import Field
from fieldwright.schemas.field import field_path


class LlmEngine:
    """Asks about every field or, in a cascade, about those less sure than `escalate_below`."""

    def __init__(self, llm: LLM, escalate_below: float | None, guidance: Guidance | None = None) -> None:
        self._llm, self._escalate_below, self._guidance = llm, escalate_below, guidance or Guidance()

    def propose(self, proposals: Proposals) -> None:
        document, schema, is_cascade = proposals.document, proposals.schema, self._escalate_below is not None
        baseline = Baseline(proposals.decide(proposals), proposals.slots, schema)
        questions = [each for each in questions_of(schema.root) if baseline.is_open(each, self._escalate_below)]
        if not questions:
            return
        conversation = Conversation(
            self._llm, document, schema, proposals.conventions, self._guidance.for_schema(schema)
        )
        answers = vet(conversation.ask(questions, {}, {}), baseline, document)
        if conversation.failure and not is_cascade:
            raise conversation.failure
        gaps = list(conversation.gaps)
        trust = prior_trust(answers.values(), hosted=conversation.endpoint.hosted, cascade=is_cascade)
        draft = _vote(proposals, answers, baseline, trust)
        if faults := faults_of(answers, baseline, draft):
            again = conversation.ask(list(faults), faults, places_of(answers, baseline))
            answers = better_answers(answers, vet(answers | again, baseline, document), faults, baseline)
            draft = _vote(proposals, answers, baseline, trust)
        proposals.errors += [*dict.fromkeys(each for answer in answers.values() for each in answer.rejected), *gaps]
        proposals.partial |= bool(gaps)
        proposals.usage += conversation.usage
        for question, answer in answers.items():
            given, keys = next(iter(answer.options), None), question.data_keys
            if not question.item and (given or answer.is_whole) and not agree(given, draft.values.get(keys)):
                reason = "but the offline engines' reading is likelier"
                proposals.warnings.append(rejection(keys, "model_overruled", given and given.value, reason))


def _vote(proposals: Proposals, answers: Mapping[Field, Answer], baseline: Baseline, trust: float) -> Draft:
    """The record with these answers as votes. One that loses its text to another field is rejected."""
    for question, accuracy in accuracies(answers, baseline, trust).items():
        answer, features = answers[question], {ENGINE: 1.0, "trust": accuracy}
        if question.item:
            rows = [{at: replace(cell, probability=accuracy) for at, cell in row.items()} for row in answer.rows]
            # Where a value was rejected, its gap does not mean that nothing is there.
            doubted = {field_path(problem.path or "") for problem in answer.rejected}
            if f"{question.path}[]" in doubted or not answer.complete:
                doubted.add(question.path)
            vote = Vote(rows=rows, null=accuracy, unanswered=frozenset(doubted), features=features)
        elif answer.options:
            if is_summary(question):
                # No two summaries agree word for word, so the offline engines have no say in one.
                proposals.slots = [slot for slot in proposals.slots if slot.field is not question]
            vote = Vote(_candidates(question, answer, baseline, accuracy), features=features)
        elif answer.is_whole:
            vote = Vote(null=accuracy, features=features)
        else:
            proposals.votes[question].pop(ENGINE, None)
            continue
        proposals.votes[question][ENGINE] = vote
    draft = proposals.decide(proposals)
    misplaced = {each: owner for each in answers if (owner := _owner(each, answers[each], draft, baseline))}
    for question, owner in misplaced.items():
        answer, reason = answers[question], f"which the document gives as {owner.path}"
        answer.rejected.append(rejection(question.data_keys, "ungrounded", answer.options[0].value, reason))
        answer.options = []
    return _vote(proposals, answers, baseline, trust) if misplaced else draft


def _candidates(question: Field, answer: Answer, baseline: Baseline, accuracy: float) -> list[Candidate]:
    """The places of the answer, which share the model's accuracy between them."""
    offline, places = baseline.value(question), answer.options
    outcome = "agreed" if agree(places[0], offline) else "overruled_offline" if offline else "filled"
    if offline and outcome == "agreed":
        places = [replace(places[0], value=offline.value, spans=offline.spans or places[0].spans)]
    doubts = sum(name in places[0].features for name in ("reasked", "passages_differ"))
    odds = accuracy / (1 - accuracy) * places[0].features.get("grounding", 1.0) / 2**doubts
    share = odds / (1 + odds) / sum(place.probability for place in places)
    return [
        replace(each, probability=share * each.probability, features=each.features | {outcome: 1.0}) for each in places
    ]


def _owner(question: Field, answer: Answer, draft: Draft, baseline: Baseline) -> Field | None:
    """The other field that took the value and the text which the model gave for this one."""
    if not answer.options or is_judgement(question) or agree(answer.options[0], draft.values.get(question.data_keys)):
        return None
    given = answer.options[0]
    taken = (keys for keys, each in draft.values.items() if overlap(each.spans, given.spans) and agree(each, given))
    return next((field for field in map(baseline.schema.field_at, taken) if None not in field.keys), None)
