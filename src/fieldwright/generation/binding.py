"""Put each fact of a prompt under a key: one that was asked for, or else its own."""

import json
import re
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from fieldwright.formats import Format
from fieldwright.formats.paths import EVERY, Steps
from fieldwright.generation.prompts.sketch import Fact, key_words, named_keys, same_key
from fieldwright.generation.prompts.text import NUMBER, SWITCHES, kind_of, unquoted
from fieldwright.generation.prompts.vocabulary import SECTIONS
from fieldwright.generation.samples import likely_type
from fieldwright.generation.shape import Shape
from fieldwright.schemas.kinds import guess_kind

_TRUTH = dict.fromkeys(SWITCHES[0], True) | dict.fromkeys(SWITCHES[1], False)
_CODES = re.compile(r"\b(?:version|phone|mobile|zip|postcode|postal|isbn|password|pin)\b")
_MEASURE = re.compile(rf"(?P<sign>[$€£¥])?(?P<number>{NUMBER})(?: ?(?P<unit>[$€£%]|(?<= )(?!.illion)[^\W\d][\w/]*))?")
_DISTINCT = {"email": "email", "phone": "phone", "url": "url", "date": "date", "day": "date", "time": "time"}
_BEFORE_A_NAME = re.compile("type|ticket|order|day|date|time|year|quantity|id|value|color|hours|amount|duration")
_QUALIFIERS = frozenset(["first", "last", "max", "min", "is", "has", "in", "start", "end", "due", "total", "number"])


@dataclass
class Binding:
    """The facts of one prompt in the shape of the whole document, which grows to hold them unless it is closed."""

    shape: Shape
    format: Format
    is_closed: bool
    selects: bool
    values: dict[Steps, Any] = field(default_factory=dict)
    unplaced: list[str] = field(default_factory=list)
    _asked: list[Steps] = field(init=False)
    _owners: set[Steps] = field(init=False)

    def __post_init__(self) -> None:
        self._asked = named_keys(self.shape)

    def add_all(self, facts: Mapping[Steps, list[Fact]]) -> None:
        self._owners = {owner[:size] for owner in facts for size in range(len(owner) + 1)}
        for owner, own in facts.items():
            node = self.shape.at(owner) or Shape()
            holders = [key for key in node.members if (*owner, key) in self._owners]
            self._add(owner, own)
            first = (
                facts.get((*owner[:-1], 0), own) if owner and isinstance(owner[-1], int) and not self._asked else own
            )
            keys, others = {fact.key for fact in own}, {fact.key for fact in first}
            if keys != others and not (
                len(keys & others) > 1 or all(fact.is_named for fact in own)
            ):  # Two records, or one misread?
                self.unplaced += own[0].values
            node.members |= {key: node.members.pop(key) for key in holders}

    def _add(self, owner: Steps, facts: list[Fact]) -> None:
        """Match facts to the owner's keys by name, then in order where as many are left on each side."""
        pattern = tuple(step if isinstance(step, str) else EVERY for step in owner)
        places = [(*owner, *place[len(owner) :]) for place in self._asked if place[: len(owner)] == pattern]
        places = [place for place in places if not self._is_among_several(place, len(owner))]
        places = [
            place
            for place in (_first_item(one) for one in places)
            if place not in self._owners and place not in self.values
        ]
        if {"firstname", "lastname"} <= {"".join(key_words(place[-1])) for place in places}:
            facts = [part for fact in facts for part in _parted(fact)]
        scores = [
            (self._score(fact, place), -at, -n) for at, fact in enumerate(facts) for n, place in enumerate(places)
        ]
        left, free = dict(enumerate(facts)), dict(enumerate(places))
        for score, at, n in sorted(scores, reverse=True):
            if score > 1 and -at in left and -n in free:
                self._put(free.pop(-n), left.pop(-at))
        loose = [at for at, fact in left.items() if not fact.is_named]
        for at in loose if len(loose) == len(free) else ():
            if (fits := next((n for n, place in free.items() if self._score(left[at], place) >= 0), None)) is not None:
                self._put(free.pop(fits), left.pop(at))
        groups = Counter(str(fact.key[-1]).split()[0] for fact in left.values() if fact.is_named)
        groups -= Counter(
            {str(fact.key[-1]): len(facts) for fact in facts if fact.values[0] not in _TRUTH}
        )  # "font" and "font size"
        for at, fact in left.items():
            # A value with no cue is the name that a record opens with, or the one value beside that name.
            is_stray = at and fact.key == ("name",) and not {"called", "named"} & {*fact.synonyms}
            is_stray = is_stray and not _BEFORE_A_NAME.fullmatch(str(facts[at - 1].key[-1]))
            is_lone_value = len(facts) == 2 or (len(facts) == 1 and not (owner and isinstance(owner[-1], str)))
            is_guess = not fact.is_named and (free or is_stray or (fact.key == ("value",) and not is_lone_value))
            if self.selects and places and not free:
                continue
            if self.is_closed or is_guess or (free and self.format == "csv" and len(left) > 1):
                self.unplaced += fact.values
            elif (
                len(facts) == 1
                and not fact.is_named
                and isinstance(owner[-1:] and owner[-1], int)
                and self.format != "csv"
            ):
                self._put(owner, fact, is_new=True)
            else:
                self._put((*owner, *self._spelled(fact, groups)), fact, is_new=True)

    def _is_among_several(self, place: Steps, start: int) -> bool:
        lists = (self.shape.at(place[:at]) for at in range(start, len(place) - 1) if place[at] is EVERY)
        return any(node and node.min_items > 1 for node in lists)

    def _score(self, fact: Fact, place: Steps) -> float:
        """How well the fact suits the key. Below 0 it cannot be its value."""
        names = [step for step in place if isinstance(step, str)]
        own, said = (
            key_words(names[-1]),
            [word for step in fact.key if isinstance(step, str) for word in key_words(step)],
        )
        around = {word for name in names[:-1] for word in key_words(name)}
        if same_key(names[-1], "_".join(said)) or (set(own) <= set(said) <= {*own, *around}):
            return (10 if fact.is_named else 5) + len(around & {*said})
        kind, wanted = kind_of(fact.values[0]), guess_kind(names[-1], "", "string")
        typed = likely_type(place, self._rules(place))
        if (typed == "boolean") != (fact.values[0].lower() in _TRUTH) or (
            typed in ("integer", "number") and kind not in ("number", "year", "measure", "price", "id", "hours")
        ):
            return -1
        if shared := {*own} & {*said}:
            return 3 + len(shared) / len({*own, *said}) if not fact.is_named or shared in ({*own}, {*said}) else 0
        if rank := next((at + 1 for at, word in enumerate(fact.synonyms) if word in own), 0):
            return 2 + 1 / rank
        if wanted in _DISTINCT.values() or kind in _DISTINCT:
            return 2 if _DISTINCT.get(kind) == wanted else -1 if wanted in ("email", "url") or kind == "email" else 0
        return 0

    def _spelled(self, fact: Fact, groups: Counter[str]) -> Steps:
        """The key as it is written. "Database host" and "database port" share a section."""
        *path, name = fact.key
        if not isinstance(name, str) or self.format == "csv":
            return (".".join(map(str, fact.key)),) if self.format == "csv" else fact.key
        first, _, rest = name.partition(" ")
        is_shared = groups[first] > 1 and first not in _QUALIFIERS
        if is_shared and not rest and fact.values[0] in _TRUTH:
            return (*path, first, "enabled")
        if rest and fact.is_named and (is_shared or (first in SECTIONS and max(groups.values(), default=0) > 1)):
            return (*path, first, rest.replace(" ", "_"))
        return (*path, name.replace(" ", "_"))

    def _rules(self, place: Steps) -> Mapping[str, Any]:
        node = self.shape.at(place)
        return node.rules if node else {}

    def _put(self, place: Steps, fact: Fact, *, is_new: bool = False) -> None:
        is_item = isinstance(place[-1], int) and not is_new
        if fact.is_list or is_item:
            if self.format != "csv" and (is_new or is_item or not self.is_closed):
                for at, text in enumerate(fact.values):
                    self._set(
                        (*place[: len(place) - is_item], at),
                        text,
                        None if re.fullmatch(f"{NUMBER}|true|false", text) else unquoted(text),
                    )
                return
            self._set(place, ", ".join(fact.values))
            return
        text, name = fact.values[0], str(place[-1])
        measure = kind_of(text) in ("price", "measure") and _MEASURE.fullmatch(text)
        unit = measure and (measure["sign"] or measure["unit"])
        if measure and unit:
            is_money, is_told = kind_of(text) == "price", {*key_words(unit)} & {*key_words(name)}
            beside = (*place[:-1], "currency" if is_money else f"{name}_unit")
            if is_told or self._rules(place).get("type") in ("integer", "number"):
                text = measure["number"]
            elif (
                is_new
                and isinstance(place[-1], str)
                and self.format != "csv"
                and self.values.get(beside, unit) == unit
                and name[0] != "@"
            ):
                self._set(place, measure["number"])
                self._set(beside, unit)
                return
        self._set(place, text)

    def _set(self, place: Steps, text: str, value: Any = None) -> None:
        value = self._typed(place, text) if value is None else value
        node = self.shape.at(place)
        holds_value = any(place[:size] in self.values for size in range(len(place)))
        if (
            self.values.get(place, value) != value
            or holds_value
            or (node and not node.is_leaf)
            or not self.shape.add(place)
        ):
            self.unplaced.append(text)
        else:
            self.values[place] = value

    def _typed(self, place: Steps, text: str) -> Any:
        stated, name = self._rules(place).get("type"), " ".join(key_words(place[-1]))
        if stated in ("integer", "number"):
            text = unquoted(text)
        if (
            stated == "string"
            or text != unquoted(text)
            or (not stated and (self.format in ("csv", "xml") or _CODES.search(name)))
        ):
            return unquoted(text)
        if re.fullmatch(NUMBER, text):
            return json.loads(text.replace(",", ""))
        is_word = text != "NO" and not (text.lower() in ("enabled", "disabled") and name.endswith(("status", "state")))
        return None if text in ("null", "") else _TRUTH.get(text.lower(), text) if is_word else text


def _parted(fact: Fact) -> list[Fact]:
    """A whole name as its first and its last part."""
    first, _, last = fact.values[0].partition(" ")
    is_whole = fact.key == ("name",) and last
    return [Fact(("first name",), [first]), Fact(("last name",), [last])] if is_whole else [fact]


def _first_item(place: Steps) -> Steps:
    return tuple(0 if step is EVERY else step for step in place)


def as_data(values: Mapping[Steps, Any]) -> Any:
    """The values as nested objects and lists."""
    top: dict[Any, Any] = {}
    for place, value in values.items():
        node = top
        for step in place[:-1]:
            node = node.setdefault(step, {})
        node[place[-1]] = value
    return _with_lists(top)


def _with_lists(node: Any) -> Any:
    if not isinstance(node, dict):
        return node
    if node and all(isinstance(key, int) for key in node):
        return [_with_lists(node.get(at)) for at in range(max(node) + 1)]
    return {key: _with_lists(inner) for key, inner in node.items()}
