"""Subjects for documents whose schema is given inline, read from `data/topics/`.

A topic is a section with a `title`, prose templates under `text`, and one line for each field:

    $key = value ; other names ; captions ; description

`+key` is a list of such values, and `?key` is a choice written `value: wording / value: wording`.
`rows` names a list of objects followed by its fields, and `row` words one of them in prose.
"""

from __future__ import annotations

import re
from dataclasses import dataclass
from functools import cache
from typing import Any

from training.generator.grammar import sections
from training.generator.writer import Fact, Writer

_ARTICLE = re.compile(r"^(?:an?|the) ")
_TYPES = {
    "day": "date",
    "clock": "time",
    "int": "integer",
    "count": "integer",
    "money": "number",
    "decimal": "number",
    "email": "email",
    "person": "person",
}


@dataclass(frozen=True, slots=True)
class TopicField:
    key: str
    type: str
    """A value of `_TYPES`, or string, list, enum or boolean."""
    source: str
    names: tuple[str, ...]
    captions: str
    description: str

    @property
    def choices(self) -> dict[str, str]:
        """The wordings of each choice."""
        options = (option.partition(": ") for option in self.source.split(" / "))
        return {value: wording or value.replace("_", " ") for value, _, wording in options}

    def invent(self, writer: Writer) -> Fact:
        if self.type in ("enum", "boolean"):
            value, wording = writer.rng.choice(list(self.choices.items()))
            return Fact(writer.fill(wording), value == "true" if self.type == "boolean" else value)
        if self.type == "list":
            items = list(dict.fromkeys(writer.fill(self.source) for _ in range(writer.rng.randint(2, 5))))
            return Fact(enumerate_text(writer, items), [_ARTICLE.sub("", item) for item in items])
        fact = writer.invent_from(self.source)
        return Fact(fact.text, _ARTICLE.sub("", fact.value)) if self.type == "string" else fact

    def name(self, writer: Writer) -> str:
        """The key is the tersest name, and the least likely one."""
        return self.key if writer.chance(0.22) else writer.rng.choice(self.names)


@dataclass(frozen=True, slots=True)
class Topic:
    name: str
    fields: tuple[TopicField, ...]
    columns: tuple[TopicField, ...]
    """The fields of each object in the topic's list, if it has one."""
    phrases: dict[str, str]

    @property
    def audience(self) -> str:
        return self.phrases.get("audience", "english")

    def invent_rows(self, writer: Writer) -> list[dict[str, Fact]]:
        count = writer.rng.randint(2, 5) if self.columns else 0
        rows = [{column.key: column.invent(writer) for column in self.columns} for _ in range(count)]
        return list({row[self.columns[0].key].text: row for row in rows}.values())


def enumerate_text(writer: Writer, items: list[str]) -> str:
    last = writer.say("last_comma") if writer.language == "en" else ", "
    return items[0] if len(items) == 1 else ", ".join(items[:-1]) + last + items[-1]


def row_values(rows: list[dict[str, Fact]]) -> list[dict[str, Any]]:
    return [{key: fact.value for key, fact in row.items()} for row in rows]


@cache
def load_topics(pattern: str = "topics/*.ini") -> tuple[Topic, ...]:
    return tuple(_topic(name, entries) for name, entries in sections(pattern).items())


def _topic(name: str, entries: dict[str, str]) -> Topic:
    fields = [_field(key, line) for key, line in entries.items() if key[0] in "$+?"]
    columns = entries.get("rows", "").split()[1:]
    return Topic(
        name,
        fields=tuple(field for field in fields if field.key not in columns),
        columns=tuple(field for field in fields if field.key in columns),
        phrases={key: line for key, line in entries.items() if key[0] not in "$+?"},
    )


def _field(key: str, line: str) -> TopicField:
    source, names, captions, description = line.split(" ; ")
    if key[0] == "+":
        kind = "list"
    elif key[0] == "?":
        kind = "boolean" if source.startswith("true") else "enum"
    else:
        kind = next((_TYPES[word] for word in re.findall(r"\{(\w+)", source) if word in _TYPES), "string")
    return TopicField(key[1:], kind, source, tuple(names.split()), captions, description)
