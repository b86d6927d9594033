"""Forms as offices really fill them in: crowded, typed out of line, half empty, and thick with instructions.

They use the corpus's kinds for their wording, and describe their structure as the corpus does.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from random import Random
from typing import Any

from training.corpus.kinds import Block, Field, Kind, library
from training.corpus.values import CHOICES, DATES, INTEGERS, NUMBERS, Value, Writer, lists
from training.forms import invented

_FREE = ("pick", "job", "code")
_PARTS = {"name": ("first_name", "last_name"), "address": ("street", "city", "postcode")}


@cache
def _pools() -> dict[str, list[str]]:
    lines = Path(__file__).with_name("wording.txt").read_text(encoding="utf-8").splitlines()
    return {name: options.split(" | ") for name, _, options in (line.partition(": ") for line in lines)}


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

    def name_and_address(self) -> list[Entry]:
        own = ("name", "company", "address")
        found = [entry for entry in self.entries if entry.value and entry.field and entry.field.shared in own]
        firsts = {entry.field.generator == "address": entry for entry in found[::-1]}
        return [firsts[key] for key in sorted(firsts)]

    def wholes(self) -> Iterator[Entry]:
        """A name or address that is printed in parts."""
        is_party = "party" in self.block.options
        for name, keys in _PARTS.items():
            filled = {each.field.shared: each for each in self.entries if each.field and each.printed and each.value}
            if not self.columns and name not in filled and filled.keys() >= set(keys):
                text = " ".join(filled[key].text for key in keys)
                yield Entry(name, text, library().shared[name], Value(text, text), is_bare=is_party)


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
        self.is_official = self.english and self.chance(0.3)
        """Ruled into numbered boxes and lines, and thick with instructions that cite other lines."""
        self.wordiness = rng.choice([0.3, 0.7]) if self.is_official else self.wordiness
        self.is_misread = self.chance(0.1)
        self.freedom = rng.choice([0, 0.3, 0.7])
        self.sections = [self._section(block) for block in kind.blocks if not block.is_table]
        self._add_strangers()
        self._join_parties()
        for _ in range(rng.choice([0, 0, 1, 1, 2, 3]) * self.english):
            block = Block(False, [""], [], {}, [], [invented.field(rng) for _ in range(rng.randint(2, 7))])
            self.sections.insert(rng.randint(0, len(self.sections)), self._section(block))
        self._add_spare_section()
        self.front = self._front()

    def say(self, pool: str) -> str:
        captions = [entry.caption.lower() for section in getattr(self, "sections", ()) for entry in section.entries]
        text = re.sub(r"\{n\}", lambda _: str(self.rng.randint(1, 29)), self.rng.choice(_pools()[pool]))
        text = re.sub(r"\{[cd]\}", lambda _: self.rng.choice(captions or ["entry"]).strip("?"), text)
        return self.writer.fill(text.replace("{C}", self.rng.choice(captions or ["entry"]).capitalize()))

    def _section(self, block: Block) -> Section:
        entries, shared, is_split = [], library().shared, self.chance(0.25)
        parts = ([shared[key] for key in _PARTS.get(each.shared, ()) if is_split] or [each] for each in block.fields)
        for each in dict.fromkeys(part for some in parts for part in some):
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
                entries.append(Entry(self.say("spare"), "" if self.chance(0.6) else invented.free_text(self.writer)))
        titled = block.titles and ("party" in block.options or self.chance(0.6))
        return Section(block, self.writer.say(block.titles) if titled else "", entries)

    def _value(self, each: Field) -> Value:
        writer, generator = self.writer, each.generator
        if generator == "company" and self.english and self.chance(0.6):
            text = " ".join(
                self.say(pool) for pool in ("brand", "trade", "form") if pool == "brand" or self.chance(0.7)
            )
        elif generator == "person" and self.chance(self.freedom / 2):
            text = invented.initialled(writer)
        elif generator == "text" or (self.english and generator in _FREE and self.chance(self.freedom / 2)):
            text = invented.free_text(writer)
        else:
            # Sums would come out as 0 without their tables.
            stand_in = {"=": "money", "count": "int"}.get(generator)
            return writer.draw(replace(each, generator=stand_in, argument="1 9000") if stand_in else each)
        return Value(text, text)

    def _entry(self, each: Field) -> Entry:
        writer, caption, value = self.writer, self.writer.say(each.captions) or each.names[0], self._value(each)
        if self.chance(self.wordiness) and caption[-1] != "?":
            if each.generator == "yesno":
                caption = f"{self.say('question')} {caption.lower()}"
            elif self.chance(0.35):
                caption = f"{self.say('opening')} {caption.lower()}"
            else:
                caption = f"{caption} {self.say('instruction')}"
            if self.is_official and each.generator != "yesno" and self.chance(0.3):
                caption = f"{caption} {self.say('instruction')}"
            caption = re.sub(r"\.? ([.,])", r"\1", caption)
        if self.chance(self.emptiness / (3 if each.generator in CHOICES else 1)):
            value = None
        entry = Entry(caption, self.say("blank") if self.chance(0.08) else "", each, value)
        if value:
            entry.text = writer.with_unit(each, value.text) if self.chance(0.6) else value.text
            if self.is_misread and self.chance(0.5):
                entry.text = re.sub(r"(?<=\d)([-/,:])(?=\d)", self.rng.choice([r"\1 ", r" \1"]), entry.text)
        if each.generator in CHOICES and self.chance(0.8):
            is_question = each.generator == "yesno"
            entry.options = writer.options("@yes_no" if is_question else each.argument)
            entry.ticked = [] if value is None else [int(not value.label)] if is_question else value.label
        return entry

    def _all(self) -> list[Entry]:
        return [entry for section in self.sections for entry in section.entries]

    def _front(self) -> dict[str, Entry]:
        """What may be printed without a caption at the head of the page. Only what the kind lacks is asked for."""
        kind, rng, chance, shared = self.kind, self.rng, self.chance, library().shared
        issuer = kind.issuer or replace(shared["company"], names=["issuer", "issued_by", "sender", "organisation"])
        owner, has_head = rng.choice(issuer.names), chance(0.6)
        fields = {"issuer": replace(issuer, names=[*issuer.names, f"{owner.removesuffix('_name')}_name"])}
        for key, name in ("address", "address"), ("phone", "phone"), ("email", "email"), ("url", "website"):
            fields[key] = Field([f"{owner.removesuffix('_name')}_{name}"], key, "", {}, [])
        fields["title"] = Field(
            ["title", "document_title", "form_name", "document_type", "heading"], "text", "", {}, []
        )
        fields["year"] = Field(["year", "tax_year", "reporting_year", "fiscal_year"], "year", "-3 0", {}, [])
        fields["date"] = replace(shared["issue_date"], names=["date", "issue_date", "letter_date", "document_date"])
        shares = {"issuer": 1, "address": 0.6, "phone": 0.4, "email": 0.15, "url": 0.25}
        shares = {key: share * has_head for key, share in shares.items()} | {"title": 0.85, "year": 0.3, "date": 0.15}
        taken = {word for entry in self._all() for word in entry.caption.lower().split()}
        front = {}
        for key, each in fields.items():
            value = self._value(each)
            is_asked = not {"date": taken & {"date", "issued", "dated"}, "year": "year" in taken}.get(key)
            front[key] = Entry("", value.text, each if is_asked else None, value, printed=chance(shares[key]))
        title = self.writer.say(kind.titles)
        if self.english and chance(0.4):
            topics = [each.title for each in self.sections if each.title] + [entry.caption for entry in self._all()]
            topic = " ".join(re.findall(r"[^\W\d]+", rng.choice(topics or [title]))[:3]).title()
            title = self.say("title").replace("%", topic).replace("$", title)
        if front["year"].printed and chance(0.5):
            title = rng.choice(["{} {}", "{1} {0}"]).format(title, front["year"].text)
        front["title"].text, front["title"].value = title, Value(title, title)
        front["year"].printed &= front["title"].printed and (self.english or front["year"].text in title)
        return front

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

    def _add_spare_section(self) -> None:
        """The same captions again and left empty, as for a second applicant."""
        if (plain := [each for each in self.sections if not each.columns]) and self.chance(0.2):
            section = self.rng.choice(plain)
            entries = [Entry(entry.caption, "") for entry in section.entries if entry.printed and not entry.options]
            title = f"{self.say('qualifier')} {section.title}" if section.title and self.english else ""
            at = self.rng.randint(self.sections.index(section) + 1, len(self.sections))
            self.sections.insert(at, Section(Block(False, [], [], {}, []), title, entries))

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
        wholes = [(section, entry) for section in self.sections for entry in section.wholes()]
        uses += (entry.field.names[0] for _, entry in wholes)
        front = Section(Block(False, [], [], {}, []), "", [each for each in self.front.values() if each.field])
        asked += wholes + [(front, each) for each in front.entries if chance(0.45 if each.printed else 0.25)]
        asked.sort(key=lambda each: rng.random() * (0.3 if each[1].is_bare or each in wholes else 1))
        for section, entry in asked[: rng.randint(6, 16)]:
            each, name = entry.field, rng.choice(entry.field.names)
            if entry.caption and not entry.is_bare and (manner == "literal" or (manner == "mixed" and chance(0.5))):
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
            needs_owner = section is not front and (
                uses.count(each.names[0]) > 1 or entry.is_bare or (is_party and manner != "literal" and chance(0.7))
            )
            owner = entry.owner or (rng.choice(section.block.names) if needs_owner else "")
            if owner and not (section.title or entry.owner):
                continue
            schema, label = self._typed(entry, is_untyped)
            if chance(described):
                captions = each.captions.get("en", [rng.choice(each.names).replace("_", " ")])
                wordings = each.descriptions or [text.rstrip("?") for text in captions]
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
