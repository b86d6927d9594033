"""Binds the fields of a schema to the pairs and choice groups of a document, all at once."""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from fieldwright.engines.forms.answers import Answer, Answers, Menu, Traits
from fieldwright.engines.forms.captions import Captions, Query
from fieldwright.engines.forms.joining import PARTS, joined
from fieldwright.models import meaning
from fieldwright.models.network import Matrix, Network, load_network, softmax
from fieldwright.schemas import Field
from fieldwright.structure.choices import choices
from fieldwright.structure.features import FEATURES, Place
from fieldwright.structure.pairs import Pair, Pairing, matrix, score
from fieldwright.structure.phrases import Phrase
from fieldwright.structure.rivals import Rivalry, Rivals
from fieldwright.structure.sheet import Sheet
from fieldwright.structure.uncaptioned import uncaptioned
from fieldwright.structure.words import weight
from fieldwright.values import Conventions

BINDER = Path(__file__).with_name("binder.npz")
SHARING = 0.3
"""How likely two fields are to share one answer, against having one each."""
_FAINTEST_PAIR = 0.0005
_MOST_WORDS = 5000
_MOST_PAIRS = 14
_MOST_GROUPS = 16
_ROUNDS = 3
_KINDS = {
    "text": "text",
    "name": "name",
    "address": "address",
    "identifier": "identifier tax_id iban",
    "contact": "email phone url",
    "date": "date datetime time",
    "amount": "amount",
    "number": "number integer",
}


class Readings(NamedTuple):
    """All that a field may be answered with, and the features of each in a row."""

    field: Field
    answers: list[Answer]
    names: list[str]
    rows: Matrix


class Binder:
    """Reads any number of documents for these fields."""

    def __init__(self, fields: Iterable[Field]) -> None:
        self._queries = [Query(field) for field in fields]
        self.known = {meaning.words(name) for query in self._queries for name in query.names}

    # Some BLAS builds raise the flag for an invalid value on small products that have none.
    @np.errstate(invalid="ignore")
    def readings(self, sheet: Sheet, conventions: Conventions) -> list[Readings]:
        """The sheet should know the captions in `known`."""
        if not self._queries:
            return []
        pairing, answers = Pairing(sheet), Answers(conventions)
        ticks: dict[Phrase, list[Pair]] = defaultdict(list)
        same: dict[object, Phrase] = {}
        score(boxed := list(choices(pairing)))
        # A box that is labelled as a field asks counts, however oddly it is placed.
        for pair in (pair for pair in boxed if pair.probability > _FAINTEST_PAIR or _is_beside_label(pair)):
            pair.caption = same.setdefault(pair.caption.parts, pair.caption)
            ticks[pair.caption].append(pair)
        for caption in pairing.captions(searched := self._searched(sheet)):
            same.setdefault(caption.parts, caption)
        offered = sorted(same.values(), key=lambda each: each.tokens[0].start)
        bare = list(uncaptioned(pairing))
        captions = Captions(self._queries, pairing, searched, offered)
        groups = [pair for pairs in ticks.values() for pair in pairs if pair.relation == "options"]
        wholes = cache(lambda kind: list(joined(pairing, offered, PARTS[kind])))

        @cache
        def pairs_of(caption: Phrase) -> list[Pair]:
            empty, *others = pairing.scored(caption)
            likely = sorted(
                (pair for pair in others if pair.probability > _FAINTEST_PAIR), key=lambda pair: -pair.probability
            )
            # A heading with nothing beside it is no empty field.
            return [*([] if sheet.is_heading(caption) else [empty]), *likely[:_MOST_PAIRS], *ticks.get(caption, ())]

        listed = [[pair for each in captions.finalists(query) for pair in pairs_of(each)] for query in self._queries]
        rivals, found = Rivals(pairing, [pair for pairs in listed for pair in pairs]), []
        for query, pairs in zip(self._queries, listed, strict=True):
            field = query.field
            if field.choices and groups:
                menu = Menu(field, groups)
                merits = {group: sum(menu.coverage(group).values()) + 0.3 * group.probability for group in groups}
                pairs += sorted(groups, key=lambda group: -merits[group])[:_MOST_GROUPS]
            pairs += wholes(query.whole) if query.whole else ()
            given = list(answers.of(field, list(dict.fromkeys(pairs))))
            given += filter(query.may_be_bare, answers.of(field, bare)) if query.takes_bare else ()
            found.append(_described(query, given, captions, rivals, sheet))
        return found

    def _searched(self, sheet: Sheet) -> list[Phrase]:
        """All of a short document. Of a long one, both ends and the runs that are most like a field's name."""
        phrases, budget = sheet.phrases, _MOST_WORDS
        if sum(len(phrase.tokens) for phrase in phrases) <= budget:
            return phrases
        stems = {word[:5] for name in self.known for word in name if weight(word) > 0.2}

        def merit(at: int) -> float:
            words = phrases[at].text.lower().split()
            likeness = sum(word.strip(":")[:5] in stems for word in words) / len(words)
            from_end = min(at, 4 * (len(phrases) - at))
            return likeness * (2 if ":" in phrases[at].text else 1) + 30 / (100 + from_end)

        kept = []
        for at in sorted(range(len(phrases)), key=merit, reverse=True):
            if (budget := budget - len(phrases[at].tokens) - 1) < 0:
                break
            kept.append(at)
        return [phrases[at] for at in sorted(kept)]


def _is_beside_label(pair: Pair) -> bool:
    label, box = pair.options[0]
    is_alone = len(pair.options) == 1 and (pair.relation == "box" or (pair.options[0].ticked and not pair.is_captioned))
    return is_alone and label.top < box.bottom and box.top < label.bottom


def _described(query: Query, answers: list[Answer], captions: Captions, rivals: Rivals, sheet: Sheet) -> Readings:
    field, pairs = query.field, [answer.pair for answer in answers]
    if not answers:
        return Readings(field, [], [], np.zeros((0, 0), np.float32))
    best: dict[Phrase, float] = defaultdict(float)
    for pair in pairs:
        best[pair.caption] = max(best[pair.caption], pair.probability)
    chances = np.array([pair.probability for pair in pairs])
    is_plain = not field.choices and field.type != "boolean"
    is_bare = np.array([pair.relation == "bare" for pair in pairs])
    worded = captions.features(query, pairs)
    evidence = worded["fit"] * np.sqrt(chances)
    # That a caption has the field's words speaks for its value. What it means in a value is another matter.
    columns = {name: column * ~is_bare if np.ndim(column) else column for name, column in worded.items()} | {
        **{f"bare:{name}": worded[name] * is_bare for name in ("name:meant", "name:cosine", "caption:explained")},
        "bare:outdone": is_bare * evidence.max(),
        "evidence": evidence,
        "evidence:best": evidence.max(),
        "pair": chances,
        "pair:odds": np.log((chances + 1e-4) / (1 - chances + 1e-4)) / 4,
        "pair:behind": np.array([best[pair.caption] for pair in pairs]) - chances,
        "pair:best": chances.max(),
        "pair:joins": [pair.joins for pair in pairs],
        **query.asks,
        **{f"kind:{name}": is_plain and field.kind in kinds.split() for name, kinds in _KINDS.items()},
        "kind:typed": field.type != "string" or field.kind_declared,
        "kind:enum": bool(field.choices),
        "kind:boolean": field.type == "boolean",
        "kind:list": field.keys[-1] is None,
        "lines": min(math.log(len(sheet.rows)), 4.0) / 2,
    }
    own = np.empty((len(answers), len(columns)), np.float32)
    for at, column in enumerate(columns.values()):
        own[:, at] = column
    others = np.array([(*each.traits, *rivals.of(each.pair), *each.pair.place) for each in answers], np.float32)
    names = [*columns, *Traits._fields, *Rivalry._fields, *(f"place:{name}" for name in Place._fields), *FEATURES]
    return Readings(field, answers, names, np.hstack([own, others, matrix(pairs)]))


def assign(readings: Sequence[Readings], network: Network | None = None, sharing: float = SHARING) -> list[Matrix]:
    """For each field, the probability of each answer and, last, of none of them."""
    network = network or load_network(BINDER)
    alone = [
        softmax(np.append(network(each.rows)[:, 0] if each.answers else [], 0).astype(np.float32)) for each in readings
    ]
    numbers: dict[object, int] = {}
    slots = [
        np.array([numbers.setdefault(_slot(answer), len(numbers)) for answer in each.answers], int) for each in readings
    ]
    # Belief propagation: each field tells each place how much it wants it, given what the others leave it elsewhere.
    claims, total = [np.zeros(len(places)) for places in slots], np.zeros(len(numbers))
    beliefs = list(alone)
    for _ in range(_ROUNDS):
        for at, places in enumerate(slots):
            total[places] -= claims[at]
            free = sharing + (1 - sharing) / (1 + np.maximum(total[places], 0))
            weights = alone[at] * np.append(free, 1.0)
            beliefs[at] = weights / weights.sum()
            wanted = np.bincount(places, alone[at][:-1])[places]
            claims[at] = wanted / np.maximum(weights.sum() - wanted * free, 1e-6)
            total[places] += claims[at]
    return beliefs


def _slot(answer: Answer) -> object:
    """The place that an answer takes up."""
    return answer.items[0].spans[0].start if answer.items and answer.items[0].spans else answer.pair.caption
