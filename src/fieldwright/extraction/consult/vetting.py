"""Give each of a model's values one place, and withhold those that are invalid or belong to another field."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import replace
from typing import NamedTuple

from fieldwright.documents import Document
from fieldwright.engines.candidate import Candidate, overlap
from fieldwright.engines.llm.answers import Answer
from fieldwright.engines.llm.functions import is_judgement, questions_of
from fieldwright.engines.llm.grounding import keys_of, rejection
from fieldwright.engines.llm.spelling import comparable, letters
from fieldwright.extraction.consult.witness import Witness, agree, cells_of
from fieldwright.schemas import Field
from fieldwright.schemas.field import write_path
from fieldwright.schemas.kinds import name_words

_CAPTION_LENGTH = 40
_CAPTION_WEIGHT = 0.5
_STEM_LENGTH = 4
_PLAIN_CLAIM = 0.3


class _Claim(NamedTuple):
    support: float
    caption: float
    question: Field
    candidate: Candidate

    @property
    def strength(self) -> float:
        return self.support + self.caption


def vet(answers: Mapping[Field, Answer], witness: Witness, document: Document) -> dict[Field, Answer]:
    """The answers with at most one option each, and only valid values."""
    claims = {question: _claims(question, answer, witness, document) for question, answer in answers.items()}
    answered = {question for question, answer in answers.items() if claims[question] or answer.is_whole}
    held = [
        _Claim(value.probability, _caption_match(question, value, document), question, value)
        for question in questions_of(witness.schema.root)
        if question not in answered and (value := witness.value(question))
    ]
    vetted = {question: replace(answer, rejected=list(answer.rejected)) for question, answer in answers.items()}
    for ranked in sorted(filter(None, claims.values()), key=lambda ranked: -ranked[0].strength):
        held += _place(ranked, held, vetted[ranked[0].question])
    _withhold_invalid(vetted, witness)
    return vetted


def _claims(question: Field, answer: Answer, witness: Witness, document: Document) -> list[_Claim]:
    """The places of the best value among the passages' answers, the likeliest first."""
    claims = [
        _Claim(witness.support_at(question, option), _caption_match(question, option, document), question, option)
        for option in answer.options
    ]
    if not claims:
        return []
    if is_judgement(question):
        votes = Counter(comparable(option.value) for option in answer.options)
        best = votes.most_common(1)[0][0]
    else:
        best = comparable(max(claims, key=lambda claim: claim.strength).candidate.value)
    kept = [claim for claim in claims if comparable(claim.candidate.value) == best]
    for claim in kept if len(kept) < len(claims) else ():
        claim.candidate.signals["passages_differ"] = 1.0
    return sorted(kept, key=lambda claim: -claim.strength)


def _place(ranked: list[_Claim], held: list[_Claim], answer: Answer) -> list[_Claim]:
    """Cite the best text that no other field has a plainly better claim to."""
    best = ranked[0]
    owner = _owner(best, held)
    if owner and (best.strength < _PLAIN_CLAIM or owner.caption - best.caption >= _PLAIN_CLAIM):
        if free := next((claim for claim in ranked if not _owner(claim, held)), None):
            best, owner = free, None
        elif owner.strength - best.strength >= _PLAIN_CLAIM:
            reason = f"which the document gives as {owner.question.path}"
            answer.rejected.append(rejection(keys_of(best.question), "ungrounded", best.candidate.value, reason))
            answer.options = []
            return []
    if owner:
        best.candidate.signals["shared_text"] = 1.0
    answer.options = [best.candidate]
    return [best]


def _owner(claim: _Claim, held: list[_Claim]) -> _Claim | None:
    """The other field that has this value from this text."""
    if is_judgement(claim.question):
        return None
    owners = (
        other
        for other in held
        if overlap(other.candidate.spans, claim.candidate.spans)
        and agree(other.candidate, claim.candidate)
        and not is_judgement(other.question)
    )
    return max(owners, key=lambda other: other.strength, default=None)


def _caption_match(question: Field, candidate: Candidate, document: Document) -> float:
    """How much of the field's name stands just before the value."""
    stems = [letters(word)[:_STEM_LENGTH] for word in name_words(question.name)]
    if not (stems and candidate.spans):
        return 0.0
    start = candidate.spans[0].start
    caption = document.text[max(start - _CAPTION_LENGTH, 0) : start].rstrip().rpartition("\n")[2]
    written = {letters(word)[:_STEM_LENGTH] for word in caption.split()}
    return _CAPTION_WEIGHT * (sum(stem in written for stem in stems) / len(stems)) ** 2


def _withhold_invalid(answers: Mapping[Field, Answer], witness: Witness) -> None:
    problems = witness.schema.validate(witness.record(answers))
    reasons = {problem.path: problem.message for problem in problems if problem.code == "invalid_value"}
    for question, answer in answers.items() if reasons else ():
        invalid = set()
        for keys, cell in cells_of(question, answer):
            if reason := reasons.get(write_path(keys)):
                invalid.add(cell)
                reason = f"which breaks the schema: {reason.rstrip('.')}"
                answer.rejected.append(rejection(keys, "invalid_value", cell.value, reason))
        answer.options = [option for option in answer.options if option not in invalid]
        rows = ({keys: cell for keys, cell in row.items() if cell not in invalid} for row in answer.rows)
        answer.rows = list(filter(None, rows))
