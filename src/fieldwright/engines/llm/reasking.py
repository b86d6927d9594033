"""Which answers to ask for a second time, and which of the two to keep."""

import json
from collections.abc import Iterable, Mapping

from fieldwright.documents import Span
from fieldwright.engines.draft import Draft
from fieldwright.engines.llm.answers import Answer
from fieldwright.engines.llm.baseline import Baseline, cells_of
from fieldwright.schemas import Field

_LOW_CONFIDENCE = 0.5
_MOST_REASONS = 3
_MOST_PASSAGES = 10


def faults_of(answers: Mapping[Field, Answer], baseline: Baseline, merged: Draft) -> dict[Field, str]:
    """For each answer that is invalid, fails a check or leaves low confidence, the reason to give the model."""
    objections = baseline.objections(answers)
    faults = {}
    for question, answer in answers.items():
        reasons = [problem.message for problem in answer.rejected[:_MOST_REASONS]]
        if question.path in objections and (answer.options or answer.rows):
            reasons.append(objections[question.path])
        if not reasons and not question.item and _confidence(question, merged) < _LOW_CONFIDENCE:
            given = json.dumps(answer.options[0].value if answer.options else None, ensure_ascii=False)
            reasons.append(f"The model answered {given}, which is in doubt.")
        if reasons and answer.complete and len(answer.passages) <= _MOST_PASSAGES:
            faults[question] = f"- {question.path}: {' '.join(reasons)}"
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
            for cell in new.options:
                cell.features["reasked"] = 1.0
    return kept


def _confidence(question: Field, merged: Draft) -> float:
    keys = question.data_keys
    return merged.values[keys].probability if keys in merged.values else 1 - merged.missed.get(keys, 0.0)


def _size(question: Field, answer: Answer) -> int:
    return len(cells_of(question, answer)) - len(answer.rejected)


def _support(question: Field, answer: Answer, baseline: Baseline) -> float:
    return baseline.support(question, answer.options[0]) if answer.options else 0.0
