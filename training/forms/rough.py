"""Forms as offices really fill them in: crowded, typed out of line, half empty, and thick with instructions.

They use the corpus's kinds for their wording, and describe their structure as the corpus does.
"""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from random import Random
from typing import Any

from training.corpus.kinds import Block, Field, Kind, library
from training.corpus.values import CHOICES, DATES, INTEGERS, NUMBERS, Value, Writer, lists


@cache
def _pools() -> dict[str, list[str]]:
    lines = Path(__file__).with_name("wording.txt").read_text(encoding="utf-8").splitlines()
    return {name: options.split(" | ") for name, _, options in (line.partition(": ") for line in lines)}


@cache
def _phrases() -> list[str]:
    fields = (each for kind in library().kinds.values() for block in kind.blocks for each in block.fields)
    pools = (lists(each.argument).get("en", []) for each in fields if each.generator in ("pick", "item", "one", "list"))
    return sorted(
        {
            text.replace("~", ",")
            for pool in pools
            for options in pool
            for text in options.split(", ")
            if text[:1].isalpha() and len(text) > 3
        }
    )


@dataclass(eq=False)
class Entry:
    """A caption and what is filled in for it."""

    caption: str
    text: str
    field: Field | None = None
    """None for one that no schema asks about."""
    value: Value | None = None
    options: Sequence[str] = ()
    ticked: Sequence[int] = ()
    number: str = ""
    printed: bool = True
    is_bare: bool = False
    """Whether it is printed under its section's title alone."""
    owner: str = ""
    """Its column, where the same captions are answered several times."""


@dataclass
class Section:
    block: Block
    title: str
    entries: list[Entry]
    columns: Sequence[str] = ()


class Author:
    """Draws the content of one form."""

    def __init__(self, kind: Kind, rng: Random) -> None:
        foreign = [language for language in kind.titles if language != "en"]
        self.kind, self.rng = kind, rng
        self.writer = Writer(rng, rng.choice(foreign) if foreign and rng.random() < 0.15 else "en")
        self.chance, self.english = self.writer.chance, self.writer.language == "en"
        self.emptiness, self.wordiness = (
            rng.choice([0.05, 0.15, 0.3, 0.5]),
            rng.choice([0, 0, 0.15, 0.5]) * self.english,
        )
        self.clutter = rng.choice([0, 0.1, 0.3]) * self.english
        self.freedom = rng.choice([0, 0.3, 0.7])
        self.sections = [self._section(block) for block in kind.blocks if not block.is_table]
        self._add_strangers()
        self._join_parties()

    def say(self, pool: str) -> str:
        captions = [entry.caption.lower() for section in getattr(self, "sections", ()) for entry in section.entries]
        text = re.sub(r"\{n\}", lambda _: str(self.rng.randint(1, 29)), self.rng.choice(_pools()[pool]))
        text = re.sub(r"\{[cd]\}", lambda _: self.rng.choice(captions or ["entry"]).strip("?"), text)
        return self.writer.fill(text.replace("{C}", self.rng.choice(captions or ["entry"]).capitalize()))

    def _section(self, block: Block) -> Section:
        entries = []
        for each in block.fields:
            entry = self._entry(each)
            entry.printed = self.chance(0.88)
            entries.append(entry)
            if self.chance(self.clutter) and not entry.options:
                plain = self.writer.say(each.captions).rstrip("?")
                caption = (
                    f"{self.say('qualifier')} {plain.lower()}"
                    if self.chance(0.65)
                    else f"{plain} {self.say('follower')}"
                )
                entries.insert(self.rng.randint(0, len(entries)), Entry(caption, self._entry(each).text))
            if self.chance(self.clutter / 2):
                entries.append(Entry(self.say("spare"), "" if self.chance(0.6) else self._free_text()))
        titled = block.titles and ("party" in block.options or self.chance(0.6))
        return Section(block, self.writer.say(block.titles) if titled else "", entries)

    def _entry(self, each: Field) -> Entry:
        writer, caption = self.writer, self.writer.say(each.captions) or each.names[0]
        # Sums would come out as 0 without their tables.
        stand_in = {"=": "money", "count": "int"}.get(each.generator)
        value = writer.draw(replace(each, generator=stand_in, argument="1 9000") if stand_in else each)
        if each.generator == "company" and self.english and self.chance(0.6):
            name = " ".join(
                self.say(pool) for pool in ("brand", "trade", "form") if pool == "brand" or self.chance(0.7)
            )
            value = Value(name, name)
        if self.english and each.generator in ("pick", "job", "city", "code") and self.chance(self.freedom):
            text = self._free_text()
            value = Value(text, text)
        if self.chance(self.wordiness) and caption[-1] != "?":
            if each.generator == "yesno":
                caption = f"{self.say('question')} {caption.lower()}"
            elif self.chance(0.35):
                caption = f"{self.say('opening')} {caption.lower()}"
            else:
                caption = re.sub(r"\.? ([.,])", r"\1", f"{caption} {self.say('instruction')}")
        if self.chance(self.emptiness / (3 if each.generator in CHOICES else 1)):
            value = None
        entry = Entry(caption, self.say("blank") if self.chance(0.08) else "", each, value)
        if value:
            entry.text = writer.with_unit(each, value.text) if self.chance(0.6) else value.text
        if each.generator in CHOICES and self.chance(0.8):
            is_question = each.generator == "yesno"
            entry.options = writer.options("@yes_no" if is_question else each.argument)
            entry.ticked = [] if value is None else [int(not value.label)] if is_question else value.label
        return entry

    def _free_text(self) -> str:
        """Ordinary words, which look as much like a caption as like a value."""
        parts = [self.writer.fill(self.rng.choice(_phrases())) for _ in range(self.rng.choice([1, 1, 1, 2, 2, 4]))]
        text = parts[0] + "".join(
            self.rng.choice([", {}", " - {}", " ({})", "\n{}", " & {}", ". {}"]).format(part) for part in parts[1:]
        )
        return self.rng.choice([str, str, str.title, str.upper])(text)

    def _add_strangers(self) -> None:
        """Crowd the form with fields of other kinds, whose words are not those of its own."""

        def telling(each: Field) -> set[str]:
            return set(re.findall("[a-z]{3,}", " ".join(each.names + each.captions.get("en", [])).lower()))

        taken = {word for section in self.sections for each in section.block.fields for word in telling(each)}
        blocks = [block for kind in library().kinds.values() for block in kind.blocks if not block.is_table]
        for block in self.rng.sample(blocks, self.rng.choice([0, 1, 2, 4]) if self.sections else 4):
            fields = [each for each in block.fields if self.writer.language in each.captions]
            fields = [each for each in fields if not (telling(each) - {"number", "date", "total", "the"}) & taken]
            if fields and "party" not in block.options:
                taken.update(*map(telling, fields))
                section = self._section(Block(False, block.names, block.options, block.titles, [], fields))
                self.sections.insert(self.rng.randint(0, len(self.sections)), section)

    def _join_parties(self) -> None:
        """Make some sections a grid, with a column for each party or period."""
        for at, section in enumerate(self.sections):
            other = self.sections[at + 1] if at + 1 < len(self.sections) else None
            plain = [entry.field for entry in section.entries if entry.field and entry.field.generator not in CHOICES]
            if other and all("party" in each.block.options for each in (section, other)) and self.chance(0.25):
                owners = {
                    self.rng.choice(each.block.names): each.title for each in (section, self.sections.pop(at + 1))
                }
            elif (
                self.english
                and len(plain := [each for each in plain if each.generator in NUMBERS]) > 1
                and self.chance(0.25)
            ):
                owners = self.rng.choice(_PERIODS)
            else:
                continue
            section.columns, section.entries = list(owners.values()), []
            section.title *= "party" not in section.block.options
            for each in plain:
                for owner in owners:
                    section.entries.append(entry := self._entry(each))
                    entry.owner = owner

    def case(self) -> tuple[dict[str, Any], dict[str, Any]]:
        """A schema that a user might write, and its labels."""
        rng, chance = self.rng, self.chance
        manner, described = rng.choice(["literal", "literal", "own", "own", "own", "mixed"]), rng.choice([0, 0, 0.5, 1])
        is_untyped, nested = chance(0.7 if manner == "literal" else 0.05), chance(0.2)
        asked = [(section, entry) for section in self.sections for entry in section.entries if entry.field]
        uses = [entry.field.names[0] for _, entry in asked]
        properties: dict[str, Any] = {}
        expected: dict[str, Any] = {}
        asked.sort(key=lambda each: rng.random() * (0.3 if each[1].is_bare else 1))
        for section, entry in asked[: rng.randint(5, 12)]:
            each, name = entry.field, rng.choice(entry.field.names)
            if not entry.is_bare and (manner == "literal" or (manner == "mixed" and chance(0.5))):
                words = re.findall(r"[^\W_]+", entry.caption.lower())
                name = (
                    "_".join(
                        words[:9]
                        if manner == "literal"
                        else re.findall(r"[^\W_]+", self.writer.say(each.captions).lower())
                    )
                    or name
                )
            is_party = "party" in section.block.options and each.shared
            needs_owner = (
                uses.count(each.names[0]) > 1 or entry.is_bare or (is_party and manner != "literal" and chance(0.7))
            )
            owner = entry.owner or (rng.choice(section.block.names) if needs_owner else "")
            if owner and not (section.title or entry.owner):
                continue
            schema, label = self._typed(entry, is_untyped)
            if chance(described):
                wordings = each.descriptions or [text.rstrip("?") for text in each.captions.get("en", [name])]
                schema["description"] = rng.choice(wordings) + (f" of the {owner}".replace("_", " ") if owner else "")
                if entry.number and entry.printed and chance(0.3):
                    schema["description"] = f"{rng.choice(['Box', 'Line'])} {entry.number.strip('.)')}"
            if owner and nested:
                properties.setdefault(owner + "_", {"type": "object", "properties": {}})["properties"][name] = schema
                expected.setdefault(owner + "_", {})[name] = label
                continue
            if owner:
                is_bare = is_party and each.generator in ("person", "company") and chance(0.5)
                name = owner if is_bare else f"{name}_{owner}" if entry.owner and chance(0.5) else f"{owner}_{name}"
            properties[name], expected[name] = schema, label
        return {"type": "object", "properties": properties}, expected

    def _typed(self, entry: Entry, is_untyped: bool) -> tuple[dict[str, Any], Any]:
        generator, value = entry.field.generator, entry.value if entry.printed else None
        label = value and value.label
        if generator == "yesno":
            return {"type": "boolean"}, label
        if generator in CHOICES:
            options = self.rng.choice(lists(entry.field.argument)["en"]).replace("~", "").split(", ")
            if self.chance(0.5):
                options = [option.lower().replace(" ", "_") for option in options]
            schema = {"type": "string", "enum": list(dict.fromkeys(options))}
            labels = [options[at] for at in label or ()]
            return (
                ({"type": "array", "items": schema}, labels) if generator == "many" else (schema, (labels or [None])[0])
            )
        if generator == "list":
            return {"type": "array", "items": {"type": "string"}}, label
        if is_untyped:
            return {"type": "string"}, value and entry.text
        if generator in DATES:
            return {"type": "string", "format": "date"}, label
        return {"type": "integer" if generator in INTEGERS else "number" if generator in NUMBERS else "string"}, label


_PERIODS = [
    {"current": "This period", "ytd": "Year to date"},
    {"this_year": "Current year", "last_year": "Prior year"},
    {"estimated": "Estimate", "actual": "Actual"},
    {"monthly": "Per month", "annual": "Per year"},
    {"requested": "Requested", "approved": "Approved", "paid": "Paid"},
    {"applicant": "You", "spouse": "Your spouse"},
    {"domestic": "Domestic", "foreign": "Foreign", "total": "Total"},
]
