"""Lists as people type them: bullets, captions, sentences and pasted tables."""

from __future__ import annotations

from dataclasses import replace
from random import Random

from fieldwright.documents import read_text
from training.corpus.kinds import Field
from training.corpus.values import Writer
from training.tables.contents import Column, sentence
from training.tables.drawing import Example

_TYPES = {"money": "number", "price": "number", "num": "number", "int": "integer", "year": "integer"}
_GOODS = "item desk lamp, rye bread, printer paper, garden hose, coffee beans, USB cable, wool socks, olive oil"
_TASKS = "item send the minutes, book a venue, call the bank, fix the gate, order toner, update the budget"
# A list's names, a sentence about one record, and each field's names and values.
_TOPICS = [
    ("people members guests", "{} is {} years old", "name person: person", "age: int 18 80"),
    ("donations gifts", "{} donated {}", "donor name: person", "amount: money 5 900"),
    (
        "tenants residents",
        "{} lives in {} and pays {}",
        "name tenant: person",
        "city town: city",
        "rent: money 400 2000",
    ),
    ("orders items", "we need {} x {}", "quantity count: int 2 40", f"item product: {_GOODS}"),
    ("purchases expenses", "the {} cost {}", f"item description: {_GOODS}", "price amount cost: price 2 90"),
    (
        "actions tasks todo",
        "{} will {} by {}",
        "owner assignee: person",
        f"task action: {_TASKS}",
        "due deadline: date 1 60",
    ),
    ("chores duties", "{} will {}", "who owner: first", f"job task: {_TASKS}"),
    ("contacts", "{} can be reached at {} or {}", "name: person", "email: email", "phone: phone"),
    ("staff speakers", "{} works at {}", "name speaker: person", "company employer affiliation: company"),
    ("scores results", "{} scored {} points", "player name student: first", "points score: int 3 99"),
    ("payments", "on {} we paid {} to {}", "date: date -90 0", "amount: money 9 4000", "payee supplier: company"),
    ("stops visits", "we reach {} on {}", "city place: city", "date arrival: date 1 40"),
    ("sessions agenda", "at {} {} speaks in {}", "time start: time", "speaker: person", "room: pick Hall A, Room ##"),
    ("parcels", "parcel {} weighs {} kg", "id code reference: code ??-####", "weight_kg weight: num 1 40 1"),
    (
        "jobs experience",
        "",
        "role title: job",
        "company employer: company",
        "start_year: year -20 -9",
        "end_year: year -8 0",
    ),
]


def typed(name: str) -> Example:
    """A message with a list in one of its forms or, one time in five, with another list than the one asked for."""
    rng = Random(name)
    writer, length = Writer(rng, "en"), rng.choice([1, 2, 2, 3, 3, 4, 6])
    names, template, columns = _topic(writer, length)
    keys, title = [rng.choice(column.names) for column in columns], rng.choice(names)
    rows = [[column.values[at] for column in columns] for at in range(length)]
    texts = [[value.text for value in row if value] for row in rows]
    captions = [
        rng.choice([key, *column.names]).replace("_", " ").capitalize()
        for key, column in zip(keys, columns, strict=True)
    ]
    form = (
        rng.choice(["sentences"] * 4 + ["bullets"] * 4 + ["captions", "captions", "stacked", "spaced"])
        if template
        else "periods"
    )
    joint, bullet = (
        rng.choice([" - ", ", ", ": ", " – ", " | ", " "][: 5 + (len(keys) == 2)]),
        rng.choice(["- ", "* ", "• ", "", "#. "]),
    )
    match form:
        case "sentences":
            clauses = [template.format(*row) for row in texts]
            parted = rng.choice([clauses, [", ".join(clauses[:-1]) + " and " * (length > 1) + clauses[-1]]])
            body = " ".join(f"{clause[0].upper()}{clause[1:]}." for clause in parted)
        case "bullets":
            body = "\n".join(bullet.replace("#", str(at)) + joint.join(row) for at, row in enumerate(texts, 1))
        case "captions":
            within, between = rng.choice([(", ", "\n"), ("\n", "\n\n"), ("   ", "\n")])
            body = between.join(within.join(map("{}: {}".format, captions, row)) for row in texts)
        case "periods":
            layout = rng.choice(
                ["{2} - {3}   {1}   {0}", "{0}, {1} ({2} – {3})", "{0}\n{1}\n{2} - {3}\n", "{0}      {2} - {3}\n{1}"]
            )
            body = "\n".join(layout.format(*row) + f"\n- {sentence(rng, 4, 9)}" * (bullet == "- ") for row in texts)
        case _:
            body = "\n".join(("\n" if form == "stacked" else " ").join(row) for row in [captions, *texts])
    opening = rng.choice(
        ["", f"Hi {writer.fake.first_name()},\n\n", f"{writer.fake.company()}\n{writer.fake.address()}\n\n"]
    )
    heading = rng.choice([f"{title.capitalize()}:\n", f"{title.upper()}\n\n", "", f"{sentence(rng, 4, 12)}.\n"])
    closing = rng.choice(
        ["", f"\n\nThanks,\n{writer.fake.name()}\n{writer.fake.phone_number()}", f"\n\n{sentence(rng, 5, 20)}."]
    )
    expected = [{key: value and value.label for key, value in zip(keys, row, strict=True)} for row in rows]
    if writer.chance(0.2):
        others, _, asked = _topic(writer, 1)
        if not {column.generator for column in asked} <= {column.generator for column in columns} | {"first", "person"}:
            title, columns, keys, expected = others[0], asked, [column.names[0] for column in asked], []
            body = body if writer.chance(0.6) else f"{sentence(rng, 9, 30)}."
    fields = {
        key: {"type": _TYPES.get(column.generator, "string")}
        | ({"format": "date"} if column.generator == "date" else {})
        for key, column in rng.sample([*zip(keys, columns, strict=True)], len(keys))[: 9 * writer.chance(0.15)]
        or zip(keys, columns, strict=True)
    }
    schema = {
        "type": "object",
        "properties": {title: {"type": "array", "items": {"type": "object", "properties": fields}}},
    }
    return Example(name, read_text(opening + heading + body + closing), schema, {title: expected})


def _topic(writer: Writer, length: int) -> tuple[list[str], str, list[Column]]:
    names, template, *fields = writer.rng.choice(_TOPICS)
    columns, first, has_sign = [], writer.rng.randrange(9), writer.chance(0.7)
    for entry in fields:
        own, _, maker = entry.partition(": ")
        generator, _, argument = maker.partition(" ")
        source = Field([""], generator, argument, {}, [])
        values = [writer.draw(source, row, length, first + row) for row in range(length)]
        if generator in ("money", "price") and has_sign:
            values = [replace(value, text=writer.with_unit(source, value.text)) for value in values]
        columns.append(Column([], own.split(), [], generator, list(values)))
    return names.split(), template, columns
