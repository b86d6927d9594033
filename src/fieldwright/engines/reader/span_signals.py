"""The span model's answers as features of candidates, and as new candidates."""

import math
from collections.abc import Sequence

from fieldwright.documents import Span
from fieldwright.engines.candidate import Candidate, Contest
from fieldwright.engines.layout import Layout
from fieldwright.engines.reader.answers import Answer

_PROPOSALS, _LIST_PROPOSALS = 4, 60
_UNNOTICED = 0.002
_HOPELESS = 0.003
_TRIMMED = " \n\t,;:"

Answers = dict[Contest, list[Answer]]


def scale(probability: float) -> float:
    """A probability's logarithm, from 0 for hopeless to 2 for certain."""
    return max(2 + math.log(probability + 1e-9) / 4, 0.0)


def propose(layout: Layout, contest: Contest, answers: Sequence[Answer]) -> None:
    """Add the reader's likeliest spans that the layout engine did not find."""
    text, known = layout.document.text, {_extent(candidate) for candidate in contest.candidates}
    for answer in answers:
        for start, end in answer.best(_LIST_PROPOSALS if contest.field.keys[-1] is None else _PROPOSALS):
            written = text[start:end]
            span = Span(end - len(written.lstrip(_TRIMMED)), start + len(written.rstrip(_TRIMMED)))
            if span not in known and any(map(str.isalnum, written)):
                known.add(span)
                if candidate := layout.candidate(contest.field, span):
                    candidate.engine, candidate.signals["reader:proposed"] = "reader", 1.0
                    contest.candidates.append(candidate)


def describe(contest: Contest, answers: Answers) -> None:
    """Give each candidate the reader's opinion of it, and drop those that neither engine gives a chance."""
    own = answers[contest]
    role = "item" if contest.field.keys[-1] is None else "value" if contest.field.type == "string" else "number"
    rivals = [answer for other, theirs in answers.items() if other is not contest for answer in theirs]
    rivals = [answer for answer in rivals if answer.null < 1 - _UNNOTICED]
    kept, covers = [], []
    for candidate in contest.candidates:
        span = _extent(candidate)
        places = [(answer, place) for answer in own if (place := answer.place(span))]
        signals, cover = {"reader:unread": 1.0}, 0.0
        if places:
            answer, place = max(places, key=lambda each: each[0].chance(*each[1]))
            cover = float(answer.cover[place[0] : place[1] + 1].mean())
            signals = {"reader:ignored": 1.0}
            if cover > _UNNOTICED or candidate.probability > _HOPELESS:
                opinion = _opinion(answer, *place, cover) | _rivalry(span, cover, rivals)
                signals = {f"reader:{role}:{name}": value for name, value in opinion.items()}
        if cover > _UNNOTICED or candidate.probability > _HOPELESS:
            candidate.signals |= signals
            kept.append(candidate)
            covers.append(cover)
    contest.candidates[:] = kept
    _rank(kept, covers, role)
    null = min(answer.null for answer in own)
    contest.signals |= {
        f"reader:{role}": 1.0,
        f"reader:{role}:null": null,
        f"reader:{role}:any": scale(1 - null),
        f"reader:{role}:best": max(covers, default=0.0),
    }


def _extent(candidate: Candidate) -> Span:
    return Span(candidate.spans[0].start, candidate.spans[-1].end)


def _opinion(answer: Answer, first: int, last: int, cover: float) -> dict[str, float]:
    chance, inside = answer.chance(first, last), answer.inside
    neighbours = [*answer.cover[max(first - 1, 0) : first], *answer.cover[last + 1 : last + 2]]
    return {
        "read": 1.0,
        "chance": 2 * chance,
        "log_chance": scale(chance),
        "share": chance / (1 - answer.null + 1e-9),
        "cover": 2 * cover,
        "log_cover": scale(cover),
        "cover_share": min(cover / (1 - answer.null + 1e-9), 1.0),
        "opens": scale(answer.opens[first]),
        "closes": scale(answer.closes[last]),
        "strength": min(max(answer.strength(first, last) / 4, -3), 3),
        "inside": float(inside[first : last + 1].min()),
        "spills": float(max(neighbours, default=0.0)),
    }


def _rivalry(span: Span, cover: float, rivals: Sequence[Answer]) -> dict[str, float]:
    """How strongly other fields claim the same words."""
    places = ((answer, place) for answer in rivals if (place := answer.place(span)))
    claim = max((float(answer.cover[first : last + 1].mean()) for answer, (first, last) in places), default=0.0)
    return {"rival": claim, "lead": scale(cover) - scale(claim), "outdone": float(claim > cover)}


def _rank(candidates: Sequence[Candidate], covers: Sequence[float], role: str) -> None:
    """Mark the reader's favourite among the spans themselves, and among the spans that its answer touches."""
    for name, values in (
        ("favourite", [candidate.signals.get(f"reader:{role}:log_chance", 0.0) for candidate in candidates]),
        ("most_covered", covers),
    ):
        top = max(values, default=0.0)
        for candidate, value in zip(candidates, values, strict=True):
            if top > 0 and value >= 0.98 * top:
                candidate.signals[f"reader:{role}:{name}"] = 1.0
