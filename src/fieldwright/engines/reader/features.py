"""The reader's answers as features of candidates, and as new candidates."""

import math
from collections import defaultdict
from collections.abc import Hashable, Mapping, Sequence
from heapq import nlargest

from fieldwright.documents import Span
from fieldwright.engines.candidate import Candidate, Slot, value_key
from fieldwright.engines.layout import Layout
from fieldwright.engines.reader.answers import Answer, Rivals
from fieldwright.models import meaning
from fieldwright.values.mention import Scalar

_PROPOSALS, _LIST_PROPOSALS = 5, 80
_UNNOTICED = 0.002
_HOPELESS = 0.01
_AS_GOOD = 0.98
_FEWEST_PARALLELS = 4
_SETTING = ("shape=", "next=", "left:last=")
_MAIN = ("read", "unread", "chance", "odds", "cover_odds", "rival", "null_odds")
_TRIMMED = " \n\t,;:"


def propose(layout: Layout, slot: Slot, answers: Sequence[Answer]) -> None:
    """Add the reader's likeliest spans that the layout engine did not find."""
    text, known = layout.document.text, {_extent(candidate) for candidate in slot.candidates}
    for answer in answers:
        most = _LIST_PROPOSALS if slot.field.is_item else _PROPOSALS
        for start, end in nlargest(most, answer.spans, key=answer.spans.__getitem__):
            written = text[start:end]
            span = Span(end - len(written.lstrip(_TRIMMED)), start + len(written.rstrip(_TRIMMED)))
            if span not in known and any(map(str.isalnum, written)):
                known.add(span)
                if candidate := layout.candidate(slot.field, span):
                    candidate.engine, candidate.features["reader:proposed"] = "reader", 1.0
                    slot.candidates.append(candidate)


def describe_spans(slot: Slot, answers: Sequence[Answer], rivals: Rivals, setting: str) -> None:
    """Give each candidate the reader's opinion of it, and drop those that neither engine gives a chance."""
    field = slot.field
    role = "item" if field.is_item else "value" if field.type == "string" and not field.kind_declared else "typed"
    opinions = {candidate: _opinion(candidate, answers, rivals) for candidate in slot.candidates}
    if role == "item":
        _share_between_parallels(opinions)
    kept = {candidate: opinion for candidate, opinion in opinions.items() if opinion}
    best = {name: max((each.get(name, 0.0) for each in kept.values()), default=0.0) for name in ("chance", "cover")}
    of_value: dict[Hashable, float] = defaultdict(float)
    for candidate, opinion in kept.items():
        of_value[value_key(candidate)] += opinion.get("chance", 0.0) / 2
    for candidate, opinion in kept.items():
        ranks = {f"best_{name}": float(opinion.get(name, 0.0) > _AS_GOOD * top) for name, top in best.items()}
        total = of_value[value_key(candidate)]
        mentions = {"all_mentions": _odds(total), "repeated": math.log(max(total, 1))}
        candidate.features |= _named(opinion | ranks | mentions, role, setting)
    slot.candidates[:] = kept
    null = min(answer.null for answer in answers)
    overall = {"asked": 1.0, "null": 2 * null, "null_odds": _odds(null), "top_cover": best["cover"]}
    slot.features |= _named(overall, role, setting)


def describe_choices(text: str, slot: Slot, choices: Sequence[Scalar], answers: Sequence[Answer], setting: str) -> None:
    """The window that has most to say decides."""
    field = slot.field
    role = "flag" if field.type == "boolean" else "choices" if field.is_item else "choice"
    answer = min(answers, key=lambda each: each.null)
    chances = dict(zip(choices, answer.opens.tolist(), strict=True))
    total, best = sum(chances.values()) + 1e-12, max(chances.values())
    passage = text[answer.window.starts[0] : answer.window.ends[-1]]
    nearness = {} if role == "flag" else _nearness(passage, choices)
    for candidate in slot.candidates:
        if (chance := chances.get(candidate.value)) is not None:
            opinion = {"read": 1.0, "chance": 2 * chance, "odds": _odds(chance), "best_chance": float(chance == best)}
            shares = {"share": 2 * chance / total, "share_odds": _odds(chance / total)}
            candidate.features |= _named(opinion | shares | nearness.get(candidate.value, {}), role, setting)
    # A judgement need not be stated, so the reader's null says nothing against it.
    null = 0.0 if field.derived else answer.null
    slot.features |= _named({"asked": 1.0, "null": 2 * null, "null_odds": _odds(null)}, role, setting)


def _nearness(passage: str, choices: Sequence[Scalar]) -> dict[Scalar, dict[str, float]]:
    """How near each choice lies in meaning to the passage and to its nearest word, and how far it leads the others."""
    cosines = meaning.similarities([str(choice) for choice in choices], [passage, "", *set(meaning.words(passage))])
    whole, word = cosines[:, 0], cosines[:, 1:].max(axis=1)
    columns = {"near_word": word, "word_lead": word - word.max(), "near_all": whole, "all_lead": whole - whole.max()}
    return {choice: {name: 3 * float(each[at]) for name, each in columns.items()} for at, choice in enumerate(choices)}


def _named(features: Mapping[str, float], role: str, setting: str) -> dict[str, float]:
    """The main features come twice, so that the ranker can trust the reader more in one setting than in another."""
    named = {f"reader:{role}:{name}": value for name, value in features.items()}
    return named | {f"reader:{setting}:{name}": features[name] for name in _MAIN if name in features}


def _odds(probability: float) -> float:
    """Log-odds, brought within -3 to 3."""
    bounded = min(max(probability, 1e-4), 1 - 1e-4)
    return math.log(bounded / (1 - bounded)) / 3


def _opinion(candidate: Candidate, answers: Sequence[Answer], rivals: Rivals) -> dict[str, float]:
    span, hopeless = _extent(candidate), candidate.probability < _HOPELESS
    places = [(answer, *place) for answer in answers if (place := answer.place(span))]
    if not places:
        return {} if hopeless else {"unread": 1.0}
    answer, first, last = max(places, key=lambda place: place[0].cover[place[1]])
    pieces = slice(first, last + 1)
    covers = answer.cover[pieces].tolist()
    cover = sum(covers) / len(covers)
    if hopeless and cover < _UNNOTICED:
        return {}
    rival = rivals.claim(answer, pieces)
    chance, neighbours = answer.chance(first, last), [*answer.cover[:first][-1:], *answer.cover[last + 1 : last + 2]]
    return {
        "read": 1.0,
        "chance": 2 * chance,
        "odds": _odds(chance),
        "share": min(chance / (1 - answer.null + 1e-9), 1.0),
        "cover": 2 * cover,
        "cover_odds": _odds(cover),
        "peak": _odds(max(covers)),
        "weakest": _odds(min(covers)),
        "opens": _odds(float(answer.opens[first])),
        "closes": _odds(float(answer.closes[last])),
        "spills": float(max(neighbours, default=0.0)),
        "rival": rival,
        "outdone": max(rival - cover, 0.0),
    }


def _share_between_parallels(opinions: dict[Candidate, dict[str, float]]) -> None:
    """Items of one shape between the same words get one verdict. The model tires of them, or never saw them all."""
    parallels = defaultdict(list)
    for candidate in opinions:
        parallels[tuple(name for name in candidate.span_features if name.startswith(_SETTING))].append(candidate)
    for alike in parallels.values():
        if len(alike) >= _FEWEST_PARALLELS and any(map(str.isdigit, str(alike[0].value))):
            best = max(map(opinions.__getitem__, alike), key=lambda opinion: opinion.get("chance", 0.0))
            opinions.update(dict.fromkeys(alike, best))


def _extent(candidate: Candidate) -> Span:
    return Span(candidate.spans[0].start, candidate.spans[-1].end)
