"""Which answers to ask for a second time, and which of the two to keep."""

from collections.abc import Iterable, Mapping

from fieldwright.documents import Span
from fieldwright.engines.llm.answers import Answer
from fieldwright.engines.llm.baseline import Baseline, cells_of
from fieldwright.engines.llm.claims import Claim, Claims
from fieldwright.engines.llm.trust import Verdict
from fieldwright.schemas import Field

_SETTLED = 0.9
_MOST_REASONS = 3
_MOST_PASSAGES = 10


def faults_of(
    answers: Mapping[Field, Answer], baseline: Baseline, claims: Claims, verdicts: Mapping[Claim, Verdict]
) -> dict[Field, str]:
    """For each answer that is invalid, unsupported or fails a check, the reason to give the model.

    A poor model is told only what breaks the schema, and so is any model about what the offline engines settle.
    """
    failed, objections = baseline.failed_checks(answers), baseline.objections(answers)
    faults = {}
    for question, answer in answers.items():
        own, path = [claim for row in claims.get(question, ()) for claim in row], question.path
        is_settled = bool(own) and all(claim.belief >= _SETTLED for claim in own)
        may_mend = not is_settled and all(verdicts[claim].is_credible for claim in own or verdicts)
        reasons = [each.message for each in answer.rejected if may_mend or each.code == "invalid_value"][:_MOST_REASONS]
        if path in objections and (answer.options or answer.rows) and (may_mend or path not in failed):
            reasons.append(objections[path])
        if reasons and answer.complete and len(answer.passages) <= _MOST_PASSAGES:
            faults[question] = f"- {path}: {' '.join(reasons)}"
    return faults


def places_of(answers: Mapping[Field, Answer], baseline: Baseline) -> dict[Field, list[Span]]:
    """Where either side found each question's value."""
    return {
        question: [*answer.passages, *(span for each in baseline.chosen(question) for span in each.spans)]
        for question, answer in answers.items()
    }


def better_answers(
    first: Mapping[Field, Answer], second: Mapping[Field, Answer], reasked: Iterable[Field], baseline: Baseline
) -> dict[Field, Answer]:
    """The first answers, but the second where a check bears it out or it has more of the document behind it."""
    before, after = baseline.confirmed(first), baseline.confirmed(second)
    failed_before, failed_after = baseline.objections(first), baseline.objections(second)
    kept = dict(first)
    for question in reasked:
        old, new = first[question], second[question]
        if not (new.complete and (new.options or new.rows)):
            continue
        path = question.path
        old_merit = (path in before, _size(question, old), path not in failed_before, _support(question, old, baseline))
        new_merit = (path in after, _size(question, new), path not in failed_after, _support(question, new, baseline))
        if new_merit > old_merit:
            kept[question] = new
    return kept


def _size(question: Field, answer: Answer) -> int:
    return len(cells_of(question, answer)) - len(answer.rejected)


def _support(question: Field, answer: Answer, baseline: Baseline) -> float:
    return baseline.support(question, answer.options[0]) if answer.options else 0.0
