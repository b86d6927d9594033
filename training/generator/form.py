"""Captioned documents on any topic, with an inline schema."""

from __future__ import annotations

import re
from random import Random

from training.generator import grid
from training.generator.captions import Pair, arrange
from training.generator.grid import Block
from training.generator.inline_schema import inline_case
from training.generator.invoice import write_invoice
from training.generator.noise import degrade
from training.generator.topics import Topic, TopicField, load_topics, row_values
from training.generator.writer import Case, Fact, Writer

_NEAR_MISS_TYPES = ("string", "person", "date", "number", "integer", "email")


def form(rng: Random) -> Case:
    if rng.random() < 0.12:
        return _invoice_asked_anew(rng)
    topic = rng.choice(load_topics())
    writer = Writer(rng, topic.audience, "forms.ini", prose=rng.random() < 0.5)
    width = rng.randint(70, 130)
    dense = writer.language == "en" and writer.chance(0.4)
    pairs = _pairs(writer, topic, dense)
    lines = [*_head(writer, topic, width), "", *_body(writer, pairs, width), "", *_table(writer, topic, width)]
    if writer.language == "en":
        lines += ["", *writer.say("form_foot").split("\n")]
    text = degrade(writer, "\n".join(lines), capitals=0.03, ocr=0.05, unspaced=0.02)
    return inline_case(writer, topic, text, topic.fields)


def _invoice_asked_anew(rng: Random) -> Case:
    """An invoice is a dense form too, once it is asked for other fields under other names."""
    (topic,) = load_topics("invoice_fields.ini")
    writer = Writer(rng, "regions", "invoice/*.ini")
    text = write_invoice(writer, writer.say("plan"))
    tracked = {*writer.labels, *writer.options("fields")}
    fields = [field for field in topic.fields if field.key in tracked]
    return inline_case(writer, topic, text, rng.sample(fields, min(len(fields), 9)))


def _pairs(writer: Writer, topic: Topic, dense: bool) -> list[Pair]:
    pairs: list[Pair] = []
    for field in topic.fields:
        caption = _caption(writer, field)
        if writer.chance(0.87):
            writer.facts[field.key] = _entry(writer, field)
            pairs.append((caption, writer.say(f"${field.key}")))
        elif writer.chance(0.35) and field.type not in ("boolean", "enum"):
            pairs.append((caption, writer.say("blank")))
        if dense and field.type in _NEAR_MISS_TYPES and len(caption) > 5 and writer.chance(0.3):
            pairs.insert(len(pairs) - writer.rng.randint(0, 1), _near_miss(writer, field, caption))
    if writer.chance(0.5):
        writer.rng.shuffle(pairs)
    if writer.language == "en":
        count = writer.rng.randint(3, 12) if dense else writer.rng.choice([0, 0, 1, 2])
        for pair in dict(writer.fill(writer.bank["office_use"]).split(": ") for _ in range(count)).items():
            pairs.insert(writer.rng.randint(0, len(pairs)), pair)
    return pairs


def _caption(writer: Writer, field: TopicField) -> str:
    if writer.language != "en":
        return writer.fill(field.captions)
    caption = writer.fill(field.captions)
    if writer.chance(0.3):
        caption = field.name(writer).removeprefix("is_").replace("_", " ").capitalize()
    if writer.chance(0.2):
        for word, short in (entry.split(":") for entry in writer.options("abbreviations")):
            caption = re.sub(rf"\b{word}\b", short, caption, flags=re.IGNORECASE)
    return caption.title() if writer.chance(0.3) and caption[1:].islower() and "'" not in caption else caption


def _entry(writer: Writer, field: TopicField) -> Fact:
    """A value as it is filled into a form."""
    fact = field.invent(writer)
    if field.type == "boolean":
        return Fact(writer.say("yes" if fact.value else "no"), fact.value)
    if field.type == "enum" and writer.language == "en" and writer.chance(0.7):
        ticked, empty = writer.say("boxes").replace("_", " ").split("/")
        words = {choice: choice.replace("_", " ").capitalize() for choice in field.choices}
        boxes = "  ".join(f"{ticked if choice == fact.value else empty} {word}" for choice, word in words.items())
        return Fact(boxes if writer.chance(0.2) else words[fact.value], fact.value)
    if field.type == "list":
        joiner = writer.rng.choice([", ", ", ", "; ", "\n", "\n- "])
        return Fact("- " * (joiner == "\n- ") + joiner.join(fact.value), fact.value)
    return Fact(fact.value, fact.value) if field.type == "string" else fact


def _near_miss(writer: Writer, field: TopicField, caption: str) -> Pair:
    """A caption that shares its words with the field's and means something else."""
    if writer.chance(0.6):
        return f"{writer.say('other_one')} {caption.lower()}", field.invent(writer).text
    suffix, _, value = writer.say("about_one").partition(": ")
    return f"{caption} {suffix}", value


def _head(writer: Writer, topic: Topic, width: int) -> Block:
    title = writer.fill(topic.phrases["title"])
    title = title.upper() if writer.chance(0.4) else title
    if writer.chance(0.2):
        return []
    if writer.chance(0.25):
        # Whoever issues the form may well be the organisation that a field asks for.
        writer.unsure.update(field.key for field in topic.fields if "{company}" in field.source)
        return grid.beside([writer.say("letterhead").split("\n"), [title]], width)
    return grid.align([title], writer.rng.choice("<<^"), width)


def _body(writer: Writer, pairs: list[Pair], width: int) -> Block:
    match writer.say("form_layout"):
        case "columns":
            count = writer.rng.choice([2, 2, 3])
            manner = writer.say("form_manner")
            return grid.beside([arrange(writer, pairs[start::count], manner) for start in range(count)], width)
        case "boxes":
            strips = arrange(writer, pairs, "strip", width)
            return [line or "-" * width for line in strips] if writer.chance(0.3) else strips
        case "mixed":
            cut = writer.rng.randint(0, len(pairs))
            top = arrange(writer, pairs[:cut], writer.say("form_manner"))
            return [*top, "", *arrange(writer, pairs[cut:], writer.rng.choice(["strip", "run"]), width)]
        case "bullets":
            pattern = writer.say("bullet")
            return [pattern % (caption, value.replace("\n- ", ", ").replace("\n", ", ")) for caption, value in pairs]
        case _:
            return arrange(writer, pairs, writer.say("form_manner"))


def _table(writer: Writer, topic: Topic, width: int) -> Block:
    rows = topic.invent_rows(writer)
    if not rows:
        return []
    writer.labels["rows"] = row_values(rows)
    cells = [[fact.text for fact in row.values()] for row in rows]
    writer.stated += [cell for row in cells for cell in row]
    headings = [_caption(writer, column) for column in topic.columns]
    sides = "".join(">" if column.type in ("number", "integer") else "<" for column in topic.columns)
    return grid.table([headings, *cells], sides, writer.rng.choice([0, width // 2]), gap=3)
