"""Grade the responses and rank the contestants."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

from fieldwright.evaluation.leaderboard.contestants import Contestant, Mode
from fieldwright.evaluation.leaderboard.responses import Response
from fieldwright.evaluation.leaderboard.tasks import Task
from fieldwright.formats import FORMATS
from fieldwright.generation import grade

_Z_95 = 1.959964


@dataclass(frozen=True, slots=True)
class Outcome:
    """One graded response."""

    task: str
    passed: bool
    valid: bool
    reason: str | None
    structeval_score: float
    text: str
    note: str | None


@dataclass(frozen=True, slots=True)
class Rate:
    """A share of tasks, with its 95% Wilson interval."""

    count: int
    total: int
    share: float
    low: float
    high: float

    @classmethod
    def of(cls, successes: Sequence[bool]) -> "Rate":
        count, total, square = sum(successes), len(successes), _Z_95**2
        centre = (count + square / 2) / (total + square)
        margin = _Z_95 * math.sqrt(count * (total - count) / total + square / 4) / (total + square)
        return cls(count, total, *(round(x, 4) for x in (count / total, max(0.0, centre - margin), centre + margin)))


@dataclass(frozen=True, slots=True)
class Standing:
    """One contestant's results."""

    name: str
    model: str | None
    mode: Mode
    passed: Rate
    valid: Rate
    by_format: dict[str, Rate]
    structeval_score: float
    output_tokens: int
    outcomes: list[Outcome]


def standing(contestant: Contestant, tasks: Sequence[Task], responses: Sequence[Response]) -> Standing:
    asked = [response for response in responses if not response.is_unaided]
    if contestant.llm and asked and not any(response.text.strip() for response in asked):
        note = "The model answered no task, so one that needs no model does not count for it."
        responses = [replace(one, text="", note=note) if one.is_unaided else one for one in responses]
    outcomes = [_outcome(task, response) for task, response in zip(tasks, responses, strict=True)]
    passes = {
        format: [outcome.passed for task, outcome in zip(tasks, outcomes, strict=True) if task.format == format]
        for format in FORMATS
    }
    return Standing(
        name=contestant.name,
        model=contestant.llm.name if contestant.llm else None,
        mode=contestant.mode,
        passed=Rate.of([outcome.passed for outcome in outcomes]),
        valid=Rate.of([outcome.valid for outcome in outcomes]),
        by_format={format: Rate.of(results) for format, results in passes.items() if results},
        structeval_score=round(sum(outcome.structeval_score for outcome in outcomes) / len(outcomes), 4),
        output_tokens=sum(response.output_tokens for response in responses),
        outcomes=outcomes,
    )


def _outcome(task: Task, response: Response) -> Outcome:
    if not response.text.strip():
        return Outcome(task.id, False, False, "There is no response.", 0.0, response.text, response.note)
    verdict = grade(response.text, task.format, task.required)
    reason = verdict.error or (f"Missing: {', '.join(verdict.missing)}" if verdict.missing else None)
    score = grade(response.text, task.format, task.required, rules="structeval").score
    return Outcome(task.id, verdict.passed, verdict.valid, reason, score, response.text, response.note)
