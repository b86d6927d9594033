"""Puts fields to an LLM, and votes for its answers or against them."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from fieldwright.engines.candidate import Candidate, Keys, Row, Table, Vote, position
from fieldwright.engines.engine import Proposals
from fieldwright.engines.llm.baseline import Baseline, entries_of
from fieldwright.engines.llm.claims import Claim, Claims, claims_of
from fieldwright.engines.llm.conversation import Conversation
from fieldwright.engines.llm.functions import asked_root, questions_of
from fieldwright.engines.llm.grounding import ENGINE, PICTURED, rejection
from fieldwright.engines.llm.guidance import Guidance
from fieldwright.engines.llm.reasking import better_answers, faults_of, places_of
from fieldwright.engines.llm.trust import Verdict, shipped_trust
from fieldwright.engines.llm.vetting import vet
from fieldwright.errors import Problem
from fieldwright.models.llm import LLM
from fieldwright.schemas import Field
from fieldwright.schemas.field import write_path

_LIKE_THE_TEXT, _UNSUPPORTED = 0.79, 0.45
"""The most confidence in a value that only the picture shows, where OCR read something like it and where not."""
_SURE_OF_NO_ROWS = 0.9
_LEAST_GIVEN = 0.25
"""Less than this would have the pipeline abstain."""


class LlmEngine:
    """Asks about every field or, in a cascade, about those less sure than `escalate_below`."""

    def __init__(self, llm: LLM, escalate_below: float | None, guidance: Guidance | None = None) -> None:
        self._llm, self._escalate_below, self._guidance = llm, escalate_below, guidance or Guidance()

    def propose(self, proposals: Proposals) -> None:
        document, schema, baseline = proposals.document, proposals.schema, Baseline(proposals)
        questions = [each for each in questions_of(asked_root(schema)) if baseline.is_open(each, self._escalate_below)]
        if not questions:
            return
        conversation = Conversation(self._llm, proposals, self._guidance.for_schema(schema))
        answers = vet(conversation.ask(questions, {}, {}), baseline, document)
        if conversation.failure and self._escalate_below is None:
            raise conversation.failure
        gaps = list(conversation.gaps)
        verdicts = shipped_trust().verdicts(claims := claims_of(answers, baseline), answers)
        if faults := faults_of(answers, baseline, claims, verdicts):
            again = conversation.ask(list(faults), faults, places_of(answers, baseline))
            answers = better_answers(answers, vet(answers | again, baseline, document), faults, baseline)
            verdicts = shipped_trust().verdicts(claims := claims_of(answers, baseline), answers)
        proposals.errors += [*dict.fromkeys(each for answer in answers.values() for each in answer.rejected), *gaps]
        proposals.partial |= bool(gaps)
        proposals.usage += conversation.budget.spent
        _vote(proposals, claims, verdicts)


def _vote(proposals: Proposals, claims: Claims, verdicts: Mapping[Claim, Verdict]) -> None:
    for question, listed in claims.items():
        keys, given = question.data_keys, dict[Keys, Candidate]()
        if not question.item:
            [[claim]] = listed
            vote = _single(claim, verdicts[claim])
            given = {keys: claim.given} if claim.given and verdicts[claim].stands else {}
            if not verdicts[claim].stands and claim.stance != "rejected":
                _report_overruled(proposals, question, claim)
        else:
            rows = _rows(listed, verdicts)
            vote = Vote(rows=rows, null=_SURE_OF_NO_ROWS, is_final=True)
            given = {(*keys, at, *within): cell for at, row in enumerate(rows) for within, cell in row.items()}
        if question.entry:
            given = entries_of(question, vote.rows)
            owner = proposals.schema.field_at(question.entry.data_keys[:-1])
            proposals.tables[owner] = [Table(given, 1.0)] if given else []
        else:
            proposals.votes[question][ENGINE] = vote
        proposals.warnings += [
            Problem(write_path(at), "seen_in_image", "Only the page's picture shows this value. Check it there.")
            for at, cell in given.items()
            if PICTURED in cell.features
        ]


def _single(claim: Claim, verdict: Verdict) -> Vote:
    """Both sides' values, the one that stands first. The other is kept clear of it, as an alternative."""
    sides = [(claim.given, _confidence(claim, verdict)), (claim.offline, verdict.offline)]
    (winner, chance), (loser, rest) = sides if verdict.stands else sides[::-1]
    if claim.stance in ("agrees", "empty"):
        sides = [(_cited(claim), chance)]
    else:
        sides = [(winner, chance), (loser, min(rest, chance / 2) if verdict.stands else rest)]
    candidates = [_voted(value, chance) for value, chance in sides if value and chance]
    null = sum(chance for value, chance in sides if value is None)
    return Vote(candidates, null=null, features={ENGINE: 1.0}, is_final=True)


def _rows(listed: Sequence[Sequence[Claim]], verdicts: Mapping[Claim, Verdict]) -> list[Row]:
    """The model's rows in its order. Those that it left out and that stand against it are set among them."""
    rows: list[Row] = []
    for claims in listed:
        row: Row = {}
        for claim, verdict in ((claim, verdicts[claim]) for claim in claims):
            if verdict.stands and claim.given:
                row[claim.keys] = _voted(_cited(claim) or claim.given, _confidence(claim, verdict))
            elif not verdict.stands and claim.offline and verdict.offline >= _LEAST_GIVEN:
                row[claim.keys] = _voted(claim.offline, verdict.offline)
        if any(claim.given for claim in claims):
            rows += filter(None, [row])
        elif 2 * len(row) > len(claims):
            rows.insert(next((at for at, each in enumerate(rows) if position(each) > position(row)), len(rows)), row)
    return rows


def _confidence(claim: Claim, verdict: Verdict) -> float:
    chance = max(verdict.model, _LEAST_GIVEN) if verdict.stands and verdict.is_credible else verdict.model
    if claim.given and PICTURED in claim.given.features and claim.stance != "agrees":
        return min(chance, _LIKE_THE_TEXT if claim.given.features[PICTURED] else _UNSUPPORTED)
    return chance


def _cited(claim: Claim) -> Candidate | None:
    """Where both sides agree, the offline engines know best which place is the field's."""
    if claim.stance == "agrees" and claim.given and claim.offline and claim.offline.spans:
        return replace(claim.given, spans=claim.offline.spans)
    return claim.given


def _voted(candidate: Candidate, probability: float) -> Candidate:
    return replace(candidate, probability=probability, features=candidate.features | {ENGINE: 1.0})


def _report_overruled(proposals: Proposals, question: Field, claim: Claim) -> None:
    given = claim.given and claim.given.value
    if "misplaced" in claim.features:
        reason = "which the document gives for another field"
        proposals.errors.append(rejection(question.data_keys, "ungrounded", given, reason))
    else:
        reason = "but the offline engines' reading is likelier"
        proposals.warnings.append(rejection(question.data_keys, "model_overruled", given, reason))
