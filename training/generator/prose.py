"""Short messages and notes on any topic, with an inline schema."""

from __future__ import annotations

from collections import Counter
from random import Random

from training.generator.inline_schema import inline_case
from training.generator.scripted import tidy
from training.generator.topics import Topic, enumerate_text, load_topics, row_values
from training.generator.writer import Case, Fact, Writer


def prose(rng: Random) -> Case:
    topic = rng.choice(load_topics())
    writer = Writer(rng, topic.audience, "forms.ini", prose=True)
    writer.facts.update({field.key: field.invent(writer) for field in topic.fields})
    if writer.chance(0.13):
        text = _fragments(writer, topic)
    else:
        _word_rows(writer, topic)
        text = writer.fill(topic.phrases["text"])
        if writer.language == "en":
            text = writer.say("frame").replace("BODY", text[0].upper() + text[1:])
    return inline_case(writer, topic, tidy(writer, text), topic.fields)


def _word_rows(writer: Writer, topic: Topic) -> None:
    rows = topic.invent_rows(writer)
    wordings = []
    for row in rows:
        writer.facts.update(row)
        wordings.append(writer.fill(topic.phrases["row"]))
    if rows:
        writer.facts["rows"] = Fact(enumerate_text(writer, wordings), row_values(rows))


def _fragments(writer: Writer, topic: Topic) -> str:
    """Jotted values, captioned only where they would not speak for themselves."""
    fields = [topic.fields[0], *(field for field in topic.fields[1:] if writer.chance(0.65))]
    types = Counter(field.type for field in topic.fields)
    parts = []
    for field in fields:
        text = writer.say(f"${field.key}")
        counted = field.type == "integer" and text.isalnum() and not field.key.endswith("age")
        evident = types[field.type] == 1 and field.type != "list" and not counted
        if field is fields[0] or field.type in ("enum", "boolean") or (evident and writer.chance(0.75)):
            parts.append(text)
        else:
            parts.append(f"{writer.fill(field.captions).lower()} {text}")
    return writer.rng.choice([", ", ", ", ", ", "; ", " - ", " / ", " | ", "\n"]).join(parts)
