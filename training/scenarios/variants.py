"""A scenario's texts with other names and numbers, and as cases with a schema."""

import random
import re
import string
from collections.abc import Iterator
from dataclasses import replace
from functools import cache
from typing import Any

from faker import Faker

from fieldwright.evaluation.cases import Case
from fieldwright.values import parse, settle
from training.reader.example import Example, Label
from training.scenarios import Scenario

_LOCALES = {
    "en": ("en_US", "en_GB", "en_IN", "en_IE", "en_NZ", "sv_SE"),
    "de": ("de_DE", "de_AT", "tr_TR"),
    "fr": ("fr_FR", "fr_CA"),
    "es": ("es_ES", "es_MX"),
    "it": ("it_IT",),
    "nl": ("nl_NL", "nl_BE"),
    "pt": ("pt_PT", "pt_BR"),
    "pl": ("pl_PL",),
}
_FAKED = {"company": "company", "city": "city", "email": "email", "phone": "phone_number"}
_SWAPPED = 0.6
_faker = cache(Faker)


def varied(example: Example, kinds: dict[str, str], rng: random.Random) -> Example:
    faker = _faker(rng.choice(_LOCALES[example.language]))
    faker.seed_instance(rng.random())
    text, others = example.text, {}
    for label in example.labels:
        if len({text[start:end] for start, end in label.spans}) == 1 and rng.random() < _SWAPPED:
            value = text[slice(*label.spans[0])]
            others[value] = _other(value, kinds[label.names[0]], faker, rng)
    places, parts, at = {}, "", 0
    for start, end in sorted({span for label in example.labels for span in label.spans}):
        value = others.get(text[start:end], text[start:end])
        parts += text[at:start] + value
        places[start, end], at = (len(parts) - len(value), len(parts)), end
    labels = tuple(replace(label, spans=tuple(map(places.__getitem__, label.spans))) for label in example.labels)
    return replace(example, text=parts + text[at:], labels=labels)


def _other(value: str, kind: str, faker: Faker, rng: random.Random) -> str:
    if kind in ("id", "int", "num"):
        return re.sub(r"[1-9]", lambda _: rng.choice(string.digits[1:]), value) if value != "1" else value
    if kind == "person" and " " in value:
        other = f"{faker.first_name()} {faker.last_name()}"
    elif kind in _FAKED:
        other = faker.format(_FAKED[kind])
    else:
        return value
    return other.upper() if value.isupper() else other.lower() if value.islower() else other


def cases_of(scenario: Scenario) -> Iterator[Case]:
    for number, example in enumerate(scenario.examples):
        rng = random.Random(f"{scenario.name}{number}")
        described, properties, expected = rng.random() < 0.5, {}, {}
        for label in example.labels:
            if found := _property(label, scenario.kinds[label.names[0]], example):
                name = rng.choice(label.names).replace(".", "_")
                properties[name], expected[name] = found
                if described and label.descriptions:
                    properties[name]["description"] = rng.choice(label.descriptions)
        if properties:
            schema = {"type": "object", "properties": properties}
            yield Case(f"{scenario.name}-{number}", example.text, schema, expected, scenario.name)


def _property(label: Label, kind: str, example: Example) -> tuple[dict[str, Any], Any] | None:
    """The field's schema and value, unless the text's marks leave the value in doubt."""
    written = list(dict.fromkeys(" ".join(example.text[start:end].split()) for start, end in label.spans))
    if label.type == "boolean":
        return {"type": "boolean"}, label.choice and label.choice == "yes"
    if label.choices:
        return {"type": "string", "enum": list(label.choices)}, label.choice
    if label.type == "list":
        return {"type": "array", "items": {"type": "string"}}, written
    if len(written) > 1:
        return None
    if label.type == "text" or (label.type == "date" and written and not re.search(r"\d{4}", written[0])):
        return {"type": "string"}, written[0] if written else None
    schema = (
        {"type": "string", "format": "date"} if kind == "date" else {"type": "integer" if kind == "int" else "number"}
    )
    if not written:
        return schema, None
    mention = parse("date" if kind == "date" else schema["type"], written[0], settle(example.text, example.language))
    return (schema, mention.value) if mention and not mention.doubt else None
