"""Messages in which not every mention counts: replies over a quotation, corrections, denials and "tomorrow"."""

from __future__ import annotations

import re
import textwrap
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from datetime import date, timedelta
from random import Random

from training.generator.inline_schema import inline_case
from training.generator.scripted import invoice_prose
from training.generator.topics import Topic, TopicField, load_topics
from training.generator.writer import Case, Fact, Writer

_DENIED = ("string", "person", "date", "number")
_OF_INVOICES = {
    "due_date": "{day 3 30 d MMMM yyyy}",
    "invoice_number": "{reference}",
    "total_amount": "{decimal 20 900 2}",
}
_TYPED = ("date", "time", "integer", "number", "person", "email")


def revision(rng: Random) -> Case:
    topics = [topic for topic in load_topics() if not topic.columns]
    is_foreign = rng.random() < 0.25
    topic = rng.choice([topic for topic in topics if (topic.audience != "english") == is_foreign])
    writer = Writer(rng, topic.audience, "forms.ini", "revision.ini", prose=True)
    writer.facts.update({field.key: field.invent(writer) for field in topic.fields})
    manner = rng.choice(
        [_reply, _reply, _reply, _corrected, _corrected, _denied, _denied, _relative, _relative, _relative]
    )
    text = _listed(writer, topic) if manner is _reply and writer.chance(0.5) else writer.fill(topic.phrases["text"])
    text = text[0].upper() + text[1:]
    alone = [f for f in topic.fields if f.key in writer.labels and len(_places(writer.fact(f.key).text, text)) == 1]
    text = manner(writer, topic, text, rng.sample(alone, len(alone)))
    if manner is not _reply and writer.chance(0.3):
        width = rng.randint(38, 72)
        text = "\n".join(textwrap.fill(line, width, break_on_hyphens=False) for line in text.split("\n"))
    return inline_case(writer, topic, text, [each for field in topic.fields for each in _with_earlier(writer, field)])


def _with_earlier(writer: Writer, field: TopicField) -> list[TopicField]:
    """Some users ask for the value that was replaced as well."""
    if f"old_{field.key}" not in writer.labels or writer.chance(0.8):
        return [field]
    old, new = writer.fill("old | previous | original | former"), writer.fill("new | new | updated | revised")
    return [
        replace(field, key=key, names=(f"{word}_{field.names[0]}",), description=f"{field.description}, {word}")
        for key, word in ((f"old_{field.key}", old), (field.key, new))
    ]


def invoice_reply(rng: Random) -> Case:
    """A note about an invoice, under a reply that may change one of its values."""
    case, writer = invoice_prose(rng), Writer(rng, "english", "forms.ini", "revision.ini", prose=True)
    expected, (key, source) = case["expected"], rng.choice([*_OF_INVOICES.items()])
    own = writer.say("agree")
    if expected.get(key) and not (key == "total_amount" and (expected.get("subtotal") or expected.get("line_items"))):
        if key == "due_date":
            writer.today = date.fromisoformat(expected[key])
        fact, field = writer.invent_from(source), TopicField(key, "string", source, (key,), key.split("_amount")[0], "")
        own, expected[key] = _worded(writer, "change", field, "that", fact.text), fact.value
    quoted = "\n".join(f"> {line}" for line in case["input"].split("\n"))
    return case | {"input": f"{own}\n\n{quoted}", "group": "reply"}


def _listed(writer: Writer, topic: Topic) -> str:
    fields = [field for field in topic.fields if field.type not in ("enum", "boolean") and writer.chance(0.7)]
    return "\n".join(
        f"{writer.fill(field.captions)}: {writer.say(f'${field.key}')}" for field in fields or topic.fields
    )


def _places(written: str, text: str) -> list[re.Match[str]]:
    return list(re.finditer(rf"(?<![\w.,:/-]){re.escape(written)}(?![\w%]|[.,:/-]\d)", text))


def _swapped(text: str, old: str, new: str) -> str:
    return next((text[: place.start()] + new + text[place.end() :] for place in _places(old, text)), text)


def _worded(writer: Writer, key: str, field: TopicField, old: str = "", new: str = "") -> str:
    caption = writer.fill(field.captions) if writer.language != "en" or writer.chance(0.5) else field.name(writer)
    caption = caption.replace("_", " ").lower() if writer.language == "en" else caption
    wording = writer.say(key)
    wording += ")" * (wording.count("(") - wording.count(")"))
    return re.sub("WHAT|OLD|NEW", lambda slot: {"WHAT": caption, "OLD": old, "NEW": new}[slot[0]], wording)


def _replace(writer: Writer, field: TopicField) -> tuple[str, str]:
    earlier = writer.facts[f"old_{field.key}"] = writer.fact(field.key)
    old, writer.labels[f"old_{field.key}"] = earlier.text, earlier.value
    facts = [field.invent(writer) for _ in range(4)]
    writer.facts[field.key] = next((fact for fact in facts if fact.text != old), facts[0])
    return old, writer.say(f"${field.key}")


def _change(writer: Writer, topic: Topic, field: TopicField) -> str:
    """A value needs no caption where it is the only one of its type."""
    types = Counter(each.type for each in topic.fields if each.key in writer.labels)
    is_evident = field.type in _TYPED and types[field.type] == 1 and writer.chance(0.65)
    return _worded(writer, "bare" if is_evident else "change", field, *_replace(writer, field))


def _reply(writer: Writer, topic: Topic, quoted: str, stated: Sequence[TopicField]) -> str:
    changed = [field for field in stated if field.type in _TYPED or (field.type == "string" and writer.chance(0.3))]
    changed = changed[: writer.rng.choice([0, 1, 1, 1, 2, 2])]
    sentences = [_change(writer, topic, field) for field in changed] or [writer.say("agree")]
    for field in topic.fields[: writer.rng.randint(0, 4)][-1:]:
        if f"aside.{field.type}" in writer.bank and (writer.language == "en" or field.type in ("date", "person")):
            sentences.append(_worded(writer, f"aside.{field.type}", field, new=field.invent(writer).text))
            writer.unsure.update(each.key for each in topic.fields if each.type == "person" == field.type)
    mark = writer.say("mark")
    lines = [f"{mark} {line}".strip() for line in quoted.split("\n")]
    intro = f"\n{writer.say('intro')}\n" if not mark or writer.chance(0.7) else ""
    head, own = _head(writer, topic) if writer.chance(0.4) else "", writer.say("hello") + " ".join(sentences)
    if mark and writer.chance(0.15):
        return head + "\n".join([intro.strip(), *lines, "", own]).strip()
    return f"{head}{own}\n{intro}" + "\n".join(lines)


def _head(writer: Writer, topic: Topic) -> str:
    """Its sender and day may well be what a field asks for."""
    writer.unsure.update(f.key for f in topic.fields if f.type in ("person", "email") or f.source == "{day}")
    return writer.say("head")


def _corrected(writer: Writer, topic: Topic, text: str, stated: Sequence[TopicField]) -> str:
    for field in [field for field in stated if field.type in _TYPED][: writer.rng.choice([1, 1, 2])]:
        if writer.chance(0.5):
            text += f" {_change(writer, topic, field)}"
        else:
            old, new = _replace(writer, field)
            text = _swapped(text, old, _worded(writer, "inline", field, old, new))
    return text


def _denied(writer: Writer, topic: Topic, text: str, stated: Sequence[TopicField]) -> str:
    for field in topic.fields:
        other = field.invent(writer)
        if field.type == "list" and field in stated and writer.language == "en":
            if spare := [item for item in other.value if item not in text]:
                text += f" {_worded(writer, 'deny_item', field, spare[0])}"
        elif field.type in _DENIED and other.text not in text and writer.chance(0.1 if field in stated else 0.5):
            text += f" {_worded(writer, 'deny', field, other.text)}"
    return text


def _relative(writer: Writer, topic: Topic, text: str, stated: Sequence[TopicField]) -> str:
    is_dated = writer.chance(0.8)
    for field in [field for field in stated if re.search(r"\{day(?: -?\d\d?\b|\})", field.source)][:1]:
        count, _, wording = writer.say("relative").partition(" ")
        days = writer.rng.randint(1, 6) if count == "w" else int(count)
        day = writer.today + timedelta(days)
        wording = wording.replace("DAY", writer.style.date(day, "EEEE"))
        text = _swapped(text, writer.fact(field.key).text, wording)
        text = text if count == "w" else re.sub(rf"\b(?:on|am|le|el|il|op|em) (?={re.escape(wording)})", "", text)
        writer.facts[field.key] = Fact(wording, day.isoformat())
        writer.labels[field.key] = day.isoformat()
        if not is_dated:
            # Without the day of writing it is no date, and a field that keeps its text is not asked for.
            del writer.labels[field.key], writer.facts[field.key]
    return _head(writer, topic) + text if is_dated else text
