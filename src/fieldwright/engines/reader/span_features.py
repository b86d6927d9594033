"""The span model's answers as features of candidates, and as new candidates."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from fieldwright.documents import Span
from fieldwright.engines.candidate import Candidate, Slot
from fieldwright.engines.layout import Layout
from fieldwright.engines.reader.answers import Answer, Answers, scale
from fieldwright.engines.reader.rivalry import Rivalry

_PROPOSALS, _LIST_PROPOSALS = 4, 60
_UNNOTICED = 0.002
_HOPELESS = 0.003
_AS_GOOD = 0.98
_FEWEST_PARALLELS = 4
_SETTING = ("shape=", "next=", "left:last=")
_MAIN = ("read", "unread", "chance", "log_chance", "log_cover", "lead")
_TRIMMED = " \n\t,;:"


def propose(layout: Layout, slot: Slot, answers: Sequence[Answer]) -> None:
    """Add the reader's likeliest spans that the layout engine did not find."""
    text, known = layout.document.text, {_extent(candidate) for candidate in slot.candidates}
    for answer in answers:
        for start, end in answer.best(_LIST_PROPOSALS if slot.field.is_item else _PROPOSALS):
            written = text[start:end]
            span = Span(end - len(written.lstrip(_TRIMMED)), start + len(written.rstrip(_TRIMMED)))
            if span not in known and any(map(str.isalnum, written)):
                known.add(span)
                if candidate := layout.candidate(slot.field, span):
                    candidate.engine, candidate.features["reader:proposed"] = "reader", 1.0
                    slot.candidates.append(candidate)


class _Opinion(NamedTuple):
    cover: float
    features: dict[str, float]


def describe(slot: Slot, answers: Answers, *, laid_out: bool) -> None:
    """Give each candidate the reader's opinion of it, and drop those that neither engine gives a chance."""
    role = "item" if slot.field.is_item else "value" if slot.field.type == "string" else "number"
    rivalries = {answer: Rivalry(slot, answer, answers) for answer in answers[slot]}
    opinions = {candidate: _opinion(candidate, rivalries) for candidate in slot.candidates}
    if role == "item":
        _share_between_parallels(opinions)
    kept = {candidate: opinion for candidate, opinion in opinions.items() if opinion}
    best_cover = max((opinion.cover for opinion in kept.values()), default=0.0)
    best_chance = max((opinion.features.get("log_chance", 0.0) for opinion in kept.values()), default=0.0)
    for candidate, (cover, features) in kept.items():
        ranks = {
            "favourite": features.get("log_chance", 0.0) > _AS_GOOD * best_chance,
            "most_covered": cover > _AS_GOOD * best_cover,
        }
        candidate.features |= _named(features | ranks, role, laid_out)
    slot.candidates[:] = kept
    null = min(answer.null for answer in answers[slot])
    overall = {"asked": 1.0, "null": null, "any": scale(1 - null), "best": best_cover}
    slot.features |= _named(overall, role, laid_out)


def _named(features: Mapping[str, float], role: str, laid_out: bool) -> dict[str, float]:
    """The main features come twice on a page of columns, where the ranker must learn to trust the reader less."""
    named = {f"reader:{role}:{name}": float(value) for name, value in features.items()}
    return named | {f"reader:laid_out:{name}": features[name] for name in _MAIN if laid_out and name in features}


def _opinion(candidate: Candidate, rivalries: dict[Answer, Rivalry]) -> _Opinion | None:
    span, hopeless = _extent(candidate), candidate.probability < _HOPELESS
    places = [(answer, *place) for answer in rivalries if (place := answer.place(span))]
    if not places:
        return None if hopeless else _Opinion(0.0, {"unread": 1.0})
    answer, first, last = max(places, key=lambda place: place[0].chance(*place[1:]))
    cover = float(answer.cover[first : last + 1].sum()) / (last + 1 - first)
    if hopeless and cover < _UNNOTICED:
        return None
    return _Opinion(cover, _span_features(answer, first, last, cover) | rivalries[answer].of(first, last))


def _share_between_parallels(opinions: dict[Candidate, _Opinion | None]) -> None:
    """Items of one shape between the same words get one verdict. The model tires of them, or never saw them all."""
    parallels = defaultdict(list)
    for candidate in opinions:
        parallels[tuple(name for name in candidate.span_features if name.startswith(_SETTING))].append(candidate)
    for alike in parallels.values():
        if len(alike) >= _FEWEST_PARALLELS and any(map(str.isdigit, str(alike[0].value))):
            given = filter(None, map(opinions.get, alike))
            best = max(given, key=lambda opinion: opinion.features.get("chance", 0.0), default=None)
            opinions.update(dict.fromkeys(alike, best))


def _extent(candidate: Candidate) -> Span:
    return Span(candidate.spans[0].start, candidate.spans[-1].end)


def _span_features(answer: Answer, first: int, last: int, cover: float) -> dict[str, float]:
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
