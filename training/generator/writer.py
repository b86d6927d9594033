"""Writes one document from a phrase bank, and keeps track of which facts it has stated."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from datetime import date, timedelta
from random import Random
from typing import Any

from training.generator.grammar import Choice, Slot, Template, alternatives, phrase_bank
from training.generator.style import Style

Case = dict[str, Any]
VERBS: dict[str, Callable[..., str]] = {}
"""The functions that a template may call, which `verbs` registers."""

_FIRST_DAY = date(2012, 1, 1)
_SKEW = 1.5


@dataclass(frozen=True, slots=True)
class Fact:
    text: str
    value: Any
    currency: str | None = None


class Writer:
    def __init__(self, rng: Random, regions: str, *patterns: str, prose: bool = False) -> None:
        """Write for one of the regions listed under the key `regions`, with the banks in `patterns`."""
        self.rng = rng
        self.facts: dict[str, Fact] = {}
        self.labels: dict[str, Any] = {}
        self.unsure: set[str] = set()
        """Fields that are left unlabelled unless they are stated outright."""
        self.arguable: set[str] = set()
        """Fields that are left unlabelled in any case."""
        self.stated: list[str] = []
        self.typed: Any = None
        """The value behind the date, number or time written last."""
        self.bank = phrase_bank("en", *patterns)
        self.region = rng.choice(self.options(regions))
        self.language = self.region.partition("_")[0]
        self.bank = phrase_bank(self.region, *patterns)
        self.today = _FIRST_DAY + timedelta(days=rng.randrange(5600))
        self.style = Style.choose(self, prose=prose)

    def chance(self, probability: float) -> bool:
        return self.rng.random() < probability

    def say(self, key: str) -> str:
        if key.startswith("$"):
            return self._state(key[1:])
        if key.startswith("+"):
            return self._add(key[1:])
        options = alternatives(self.bank[key])
        return self.render(options[int(len(options) * self.rng.random() ** _SKEW)])

    def fill(self, source: str) -> str:
        return self.render(self.rng.choice(alternatives(source)))

    def options(self, key: str) -> list[str]:
        """The words of a key that is a plain list."""
        return self.bank[key].split()

    def some(self, key: str, low: int, high: int) -> list[str]:
        words = self.options(key)
        return self.rng.sample(words, min(len(words), self.rng.randint(low, high)))

    def render(self, template: Template) -> str:
        return "".join([part if isinstance(part, str) else self._expand(part) for part in template])

    def fact(self, name: str) -> Fact:
        """A fact, which does not count as stated yet."""
        if name not in self.facts:
            self.facts[name] = self.invent(f"${name}")
        return self.facts[name]

    def invent(self, key: str) -> Fact:
        return self.invent_from(self.bank[key])

    def invent_from(self, source: str) -> Fact:
        outer, self.typed = self.typed, None
        text = self.fill(source)
        fact = Fact(text, text.replace(",\n", "\n").replace("\n", ", ") if self.typed is None else self.typed)
        self.typed = outer
        return fact

    def expected(self, fields: Iterable[str]) -> dict[str, Any]:
        return {name: self.labels.get(name) for name in fields if self.settled(name)}

    def settled(self, name: str) -> bool:
        """Whether the document leaves no doubt about a field, be it present or absent."""
        return name not in self.arguable and (name in self.labels or name not in self.unsure)

    def _expand(self, part: Slot | Choice) -> str:
        if isinstance(part, Choice):
            return self.render(self.rng.choice(part.options))
        if part.name in VERBS:
            return VERBS[part.name](self, *part.arguments)
        return self.say(part.name)

    def _state(self, name: str) -> str:
        fact = self.fact(name)
        self.labels[name] = fact.value
        if fact.currency:
            self.labels["currency"] = fact.currency
        self.stated.append(fact.text)
        return fact.text

    def _add(self, name: str) -> str:
        values = self.labels.setdefault(name, [])
        for _ in range(10):
            fact = self.invent(f"${name}")
            if fact.value not in values:
                values.append(fact.value)
                break
        self.stated.append(fact.text)
        return fact.text
