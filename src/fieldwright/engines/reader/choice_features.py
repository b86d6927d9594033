"""The reader's opinion of each choice of an enum or a boolean."""

import math
from collections.abc import Sequence
from heapq import nlargest

from fieldwright.engines.candidate import Slot
from fieldwright.engines.reader.answers import Answer, scale
from fieldwright.engines.reader.questions import judgement, menu, wording
from fieldwright.models.reader import Reader
from fieldwright.values.mention import Scalar

_MOST_CHOICES = 24
_PLAINLY_ABSENT = 0.97
_PLAINLY_WRITTEN = 0.65


def shortlist(slot: Slot) -> list[Scalar]:
    """The choices to put to the reader, in the schema's order: all, or of very many the likeliest."""
    chances: dict[Scalar, float] = {}
    for candidate in slot.candidates:
        chances[candidate.value] = chances.get(candidate.value, 0.0) + candidate.probability
    likeliest = set(nlargest(_MOST_CHOICES, chances, key=chances.__getitem__))
    return [choice for choice in chances if choice in likeliest]


def describe(reader: Reader, text: str, slot: Slot, answers: Sequence[Answer]) -> None:
    """Add what the span model points at and, unless that settles it, what the judge makes of the meaning."""
    field, choices = slot.field, shortlist(slot)
    role = "flag" if field.type == "boolean" else "choice"
    answer = min(answers, key=lambda each: each.null)
    pointed = _pointed(slot, choices, answer)
    opinions = {
        choice: {"chance": 2 * chance, "log_chance": scale(chance), "share": chance / (sum(pointed.values()) + 1e-9)}
        for choice, chance in pointed.items()
    }
    overall = {"asked": 1.0, "null": 3 * answer.null, "any": scale(1 - answer.null)}

    written = {candidate.value for candidate in slot.candidates if candidate.spans}
    plain = len(written) == 1 and pointed.get(written.pop(), 0.0) > _PLAINLY_WRITTEN
    if field.derived or not (plain or answer.null > _PLAINLY_ABSENT):
        passage = text[answer.window.start : answer.window.end]
        weights = reader.weigh(judgement(field, passage, choices), [wording(choice) for choice in choices]).tolist()
        for choice, weight in zip(choices, weights, strict=True):
            chance = math.exp(weight)
            opinions[choice] |= {"judged": 2 * chance, "log_judged": scale(chance), "verdict": weight == max(weights)}
            opinions[choice]["stated_and_judged"] = 3 * chance * (1 - answer.null)
        overall |= {"judge": 1.0, "judge_certainty": math.exp(max(weights))}

    for candidate in slot.candidates:
        opinion = opinions.get(candidate.value, {})
        candidate.features |= {f"reader:{role}:{name}": float(value) for name, value in opinion.items()}
    slot.features |= {f"reader:{role}:{name}": value for name, value in overall.items()}


def _pointed(slot: Slot, choices: Sequence[Scalar], answer: Answer) -> dict[Scalar, float]:
    """For each choice, the chance of its place in the menu and of those in the text."""
    chances = {
        choice: math.sqrt(answer.opens[place[0]] * answer.closes[place[1]]) if (place := answer.option(span)) else 0.0
        for choice, span in zip(choices, menu(choices)[1], strict=True)
    }
    for candidate in slot.candidates:
        if candidate.spans and candidate.value in chances and (place := answer.place(candidate.spans[0])):
            chances[candidate.value] += float(answer.cover[place[0] : place[1] + 1].mean())
    return {choice: min(chance, 1.0) for choice, chance in chances.items()}
