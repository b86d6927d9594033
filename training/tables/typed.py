"""Lists as people type them: bullets, captions, sentences, blocks under headings and pasted tables."""

from __future__ import annotations

import re
from dataclasses import dataclass, replace
from functools import cache
from itertools import pairwise
from pathlib import Path
from random import Random
from typing import Any

from fieldwright.documents import read_text
from training.corpus.kinds import Block, Field, Kind
from training.corpus.values import DATES, INTEGERS, MONEY, Value, Writer, unit_of
from training.tables.contents import Column, Contents, business_table, sentence
from training.tables.drawing import Design, Example, Paper

_SUBJECTS = "Water safety, Market research, Bridge design, Tax law, Plant breeding, Modern history, Supply chains"
_POOLS = {
    "goods": "item desk lamps, rye bread, A3 paper, Garden hose, coffee beans, USB cables, Socks size 4, olive oil",
    "tasks": "item send the minutes, book a venue, call the bank, fix the gate, order toner, update the budget",
    "subjects": f"item {_SUBJECTS}, Review of the year, Questions and answers",
    "measure": "pick ##0 g, #, #, ##0 ml, # tbsp, # kg",
}
_LIKE_SUMS = "Card payment, Cash, Tax office, Total Fitness, Transport, Service, Change of address, Shipping, Tip jar"
_GROUPS = [
    ("category section group", "Kitchen, Office, Outdoors, Specials, Extras"),
    ("day date section", "Monday, Tuesday, Friday, Saturday"),
    ("region area branch", "North, South, Coast, Islands"),
]


@dataclass
class Listing:
    names: list[str]
    titles: list[str]
    columns: list[Column]
    sentences: list[str]
    is_dated: bool = False

    def of(self, *generators: str) -> list[Column]:
        return [column for column in self.columns if column.generator in generators]


@cache
def _topics() -> list[list[str]]:
    lines = Path(__file__).with_name("topics.txt").read_text(encoding="utf-8").splitlines()
    return [[part.strip() for part in line.split(";")] for line in lines if not line.startswith("#")]


def _column(writer: Writer, entry: str, length: int) -> Column:
    names, _, maker = entry.partition(": ")
    generator, _, argument = _POOLS.get(maker, maker).partition(" ")
    rng, first = writer.rng, writer.rng.randrange(9)
    if generator == "remark":
        remarks = [[sentence(rng, 3, 12) for _ in range(rng.randint(1, 3))] for _ in range(length)]
        return Column([], names.split(), [], generator, [Value("\n".join(each), each) for each in remarks])
    values, has_unit = [], writer.chance(0.75)
    for row in range(length):
        own = argument.replace("{subject}", rng.choice(_SUBJECTS.split(", ")).title())
        source = Field([""], generator.replace("choice", "pick"), own, {}, [])
        value = writer.draw(source, row, length, first + row)
        if has_unit and (generator in MONEY or unit_of(source)):
            value = replace(value, text=writer.with_unit(source, value.text))
        values.append(replace(value, label=int(value.text.split()[0])) if maker == "measure" else value)
    descriptions = argument.split(", ") * (generator == "choice")
    return Column([], names.split(), descriptions, "num" if maker == "measure" else generator, [*values])


def _topic(writer: Writer, topic: list[str]) -> Listing:
    rng, (names, wordings, *fields) = writer.rng, topic
    length = rng.choice([1, 2, 2, 3, 3, 4, 6])
    columns = [_column(writer, entry, length) for entry in fields]
    own, texts = names.removeprefix("dated ").split(), [*filter(None, wordings.split(" | "))]
    if not names.startswith("dated "):
        return Listing(own, [name.replace("_", " ").capitalize() for name in own], columns, texts)
    columns[2:] = [column for column in columns[2:] if writer.chance(0.75 if column.generator == "remark" else 0.35)]
    return Listing(own, texts, columns, [], True)


def _business(writer: Writer, block: Block) -> Listing:
    contents, rng = business_table(writer, block), writer.rng
    kept = {0, *rng.sample(range(len(contents.columns)), min(len(contents.columns), rng.randint(2, 4)))}
    columns = [replace(c, values=c.values[:6], descriptions=[]) for at, c in enumerate(contents.columns) if at in kept]
    return Listing(contents.names, [contents.title], columns, [])


def _texts(columns: list[Column]) -> list[list[str]]:
    rows = zip(*(column.values for column in columns), strict=True)
    return [[value.text.replace("\n", ", ") if value else "" for value in row] for row in rows]


def _joint(rng: Random, usual: str, left: Column, right: Column) -> str:
    """A way to write the right value after the left."""
    if left.names[0].startswith("start") and right.names[0].startswith("end"):
        return rng.choice([" - {}", "-{}", " – {}"])
    if right.names[0] == "unit" or right.names[0] == "dose" or left.names[0] == "dose":
        return " {}"
    if left.is_figure and not right.is_figure and left.generator in ("int", "num"):
        return rng.choice([" {}", " {}", " x {}" if left.generator == "int" else " {}", usual + "{}"])
    if right.is_figure or left.generator in (*DATES, "time", "code"):
        return rng.choice([" {}", usual + "{}", usual + "{}", ": {}", " ..... {}" if right.is_figure else " {}"])
    return rng.choice([usual + "{}"] * 4 + [": {}", " ({})"])


def _lines(writer: Writer, listing: Listing) -> list[str]:
    rng, remarks = writer.rng, listing.of("remark")
    columns = [column for column in listing.columns if column not in remarks]
    usual, bullet = (
        rng.choice([" - ", ", ", ", ", " – ", " | ", "; "]),
        rng.choice(["- ", "* ", "• ", "", "", "#. ", "#) "]),
    )
    forms = ["{}", *(_joint(rng, usual, *pair) for pair in pairwise(columns))]
    for at, column in enumerate(columns):
        if column.is_figure and writer.chance(0.8 if column.generator == "seq" else 0.15):
            caption = rng.choice(column.path or column.names).replace("_", " ")
            forms[at] = usual * bool(at) + (caption if at else caption.capitalize()) + " {}"
            forms[at + 1 : at + 2] = [": {}"] * (at + 1 < len(forms))
    lines = []
    for at, row in enumerate(_texts(columns)):
        line = "".join(form.format(text) for form, text in zip(forms, row, strict=True) if text)
        under = [f"\n{value.text.lower().splitlines()[0]}" for column in remarks if (value := column.values[at])]
        lines.append(bullet.replace("#", str(at + 1)) + line + "".join(under))
    for column in remarks:
        column.values = [value and Value("", value.label[:1]) for value in column.values]
    return lines


def _periods(writer: Writer, length: int) -> tuple[list[str], list[Column]]:
    rng, year = writer.rng, writer.today.year
    form, dash = (
        rng.choice(["yyyy", "yyyy", "MMM yyyy", "MMMM yyyy", "MM/yyyy"]),
        rng.choice([" - ", " – ", "-", " to "]),
    )
    days = [writer.today.replace(year - 2 * at, rng.randint(1, 12), 1) for at in range(length + 1)]
    ends, starts = ([Value(text := writer.day(day, form).text, text) for day in each] for each in (days[:-1], days[1:]))
    if writer.chance(0.15):
        return [end.text for end in ends], [Column([], ["date", "when", "year"], [], "pick", [*ends])]
    is_open = writer.chance(0.5)
    ends[0] = Value(text := rng.choice(["Present", "present", "now"]), text) if is_open else ends[0]
    texts = [f"{start.text}{dash}{end.text}" for start, end in zip(starts, ends, strict=True)]
    names = rng.choice(
        ["start end", "start_date end_date", "startDate endDate", "from to", "start_year end_year", "", ""]
    )
    if not names:
        return texts, [Column([], ["period", "dates", "years"], [], "pick", [Value(text, text) for text in texts])]
    sides: list[list[Value | None]] = [[*starts], [*ends]]
    if "year" in names:
        sides = [
            [(v and v.text[-1].isdigit() and Value(v.text, int(v.text[-4:]))) or None for v in side] for side in sides
        ]
    generator = "year" if "year" in names else "pick"
    return texts, [Column([], [name], [], generator, side) for name, side in zip(names.split(), sides, strict=True)]


def _blocks(writer: Writer, listing: Listing, rng: Random) -> list[str]:
    """`rng` draws the layout, which the sections of a document share."""
    remarks = listing.of("remark")
    heads = [column for column in listing.columns if column not in remarks]
    heads[:2] = heads[:2][:: rng.choice([1, 1, -1])]
    joints = [rng.choice([", ", " - ", " | ", "\n", "\n", "    ", " – "]) for _ in range(6)]
    place, dating = rng.choice([0, 1, 1, 9, 9, 9]), rng.choice(["     ", "     ", "\n", "\n", " | ", " ({})"])
    bullet, apart, bold = rng.choice(["- ", "• ", ""]), "\n" * (rng.random() < 0.7), "**" * (rng.random() < 0.2)
    texts, timed = _periods(writer, len(heads[0].values)) if listing.is_dated else ([], [])
    listing.columns += timed
    if not listing.is_dated:
        joints[0], apart = "\n", "\n"
    blocks = []
    for at, row in enumerate(_texts(heads)):
        parts = [f"{bold}{row[0]}{bold}", *(joint + text for joint, text in zip(joints, row[1:], strict=False) if text)]
        if texts and place:
            parts.insert(place, dating.format(texts[at]) if "{" in dating else dating + texts[at])
            parts[place + 1 : place + 2] = ["\n" + part.lstrip(",-|– \n") for part in parts[place + 1 : place + 2]]
        elif texts:
            parts.insert(0, texts[at] + dating.replace(" ({})", ": "))
        under = [line for column in remarks if (value := column.values[at]) for line in value.label]
        blocks.append("".join(parts) + "".join(f"\n{bullet}{line}{'.' * (not bullet)}" for line in under) + apart)
    return blocks


def _written(writer: Writer, listing: Listing, layout: float) -> tuple[str, list[str]]:
    """The form that was chosen, and the records in it."""
    rng, rows = writer.rng, _texts(listing.columns)
    forms = (
        ["lines"] * 12
        + ["captions"] * 4
        + ["stacked", "spaced", "blocks"]
        + ["sentences"] * 16 * bool(listing.sentences)
    )
    form = "blocks" if listing.is_dated else "lines" if listing.of("remark") else rng.choice(forms)
    captions = [" ".join(c.path) or rng.choice(c.names).replace("_", " ").capitalize() for c in listing.columns]
    match form:
        case "sentences":
            usual = rng.choice(listing.sentences)
            clauses = [rng.choice([usual, rng.choice(listing.sentences)]).format(*row) for row in rows]
            parted = rng.choice([clauses, [", ".join(clauses[:-1]) + " and " * (len(rows) > 1) + clauses[-1]]])
            between = rng.choice([" ", " ", " ", f" {sentence(rng, 9, 30)}.\n\n" * rng.choice([1, 9])])
            return form, [between.join(f"{clause[0].upper()}{clause[1:]}." for clause in parted)]
        case "captions":
            within, after = rng.choice([(", ", ""), ("\n", "\n"), ("\n", "\n"), ("   ", "")])
            has_title = not listing.columns[0].is_figure and len(captions) > 2 and writer.chance(0.3)
            pairs = [
                [f"{caption}: {text}" for caption, text in zip(captions, row, strict=True) if text] for row in rows
            ]
            heads = [f"{row[0]}\n" * has_title for row in rows]
            return form, [head + within.join(own[has_title:]) + after for head, own in zip(heads, pairs, strict=True)]
        case "stacked" | "spaced":
            return form, ["\n".join(("\n" if form == "stacked" else " ").join(row) for row in [captions, *rows])]
    return form, _lines(writer, listing) if form == "lines" else _blocks(writer, listing, Random(layout))


def _grouped(writer: Writer, listing: Listing, records: list[str]) -> list[str]:
    """Titles over groups of the records, which may be a field."""
    names, titles = writer.rng.choice(_GROUPS)
    chosen = writer.rng.sample(titles.split(", "), 3)
    own = [chosen[at * 2 // len(records)] for at in range(len(records))]
    if writer.chance(0.6):
        listing.columns.insert(0, Column([], names.split(), [], "pick", [Value(title, title) for title in own]))
    form = writer.rng.choice(["\n{}\n", "\n## {}\n", "\n{}:\n"])
    case = writer.rng.choice([str, str.upper])
    return [
        form.format(case(t)) * (own[at - 1 : at] != [t]) + each
        for at, (t, each) in enumerate(zip(own, records, strict=True))
    ]


def _question(writer: Writer, listing: Listing, *, is_absent: bool) -> tuple[dict[str, Any], dict[str, Any]]:
    rng, columns = writer.rng, [*listing.columns]
    if len(columns) > 2 and writer.chance(0.2):
        del columns[rng.randrange(1, len(columns))]
    if writer.chance(0.3 if listing.is_dated else 0.12):
        rng.shuffle(columns)
    if columns[0].is_figure and columns[0].generator != "seq" and writer.chance(0.6):
        columns.append(columns.pop(0))
    if writer.chance(0.4 if listing.is_dated else 0.1):
        spare = rng.choice(["url", "notes_by", "category", "reference", "is_current", "grade", "country", "status"])
        columns.append(Column([], [spare], [], "pick", [None] * len(columns[0].values)))
    fields, rows = {}, [{} for _ in columns[0].values]
    for column in columns:
        name = rng.choice(column.names)
        is_whole = column.generator in INTEGERS and writer.chance(0.8)
        leaf: dict[str, Any] = {"type": "integer" if is_whole else "number" if column.is_figure else "string"}
        leaf |= {"format": "date"} if column.generator in DATES else {}
        leaf |= {"type": "boolean"} if column.generator == "yesno" else {}
        leaf |= {"enum": column.descriptions} if column.generator == "choice" else {}
        is_text = column.generator == "remark" and not name.endswith("s")
        fields[name] = {"type": "array", "items": leaf} if column.generator == "remark" and not is_text else leaf
        for row, value in zip(rows, column.values, strict=True):
            row[name] = value and (" ".join(value.label) if is_text else value.label)
    name, items = rng.choice(listing.names), {"type": "object", "properties": fields}
    return {"type": "object", "properties": {name: {"type": "array", "items": items}}}, {name: rows * (not is_absent)}


def _aside(writer: Writer) -> str:
    """What stands around lists, and may look like one."""
    rng, fake = writer.rng, writer.fake
    pairs = [f"Date: {writer.day(writer.today).text}", f"From: {fake.name()}", f"Ref: {rng.randrange(9999)}"]
    pairs += [
        f"Copies: {fake.first_name()}, {fake.name()}",
        f"Phone: {fake.phone_number()}",
        f"Subject: {sentence(rng, 2, 4)}",
    ]
    due = writer.money(rng.randint(9, 999)).text
    options = [
        f"Hi {fake.first_name()},",
        f"{fake.company()}\n{fake.address()}",
        "\n".join(rng.sample(pairs, rng.randint(2, 4))),
        f"{fake.name()}\n{fake.city()} | {fake.free_email()} | {fake.phone_number()}",
        f"Thanks,\n{fake.name()}\n{fake.job()}, {fake.company()}",
        f"{sentence(rng, 5, 20)}. {sentence(rng, 5, 12)}.",
        "\n\n".join(f"{sentence(rng, 15, 40)}." for _ in range(rng.randint(3, 30))),
        "\n".join(f"- {sentence(rng, 3, 9)}" for _ in range(3)),
        f"{sentence(rng, 2, 4)}, {writer.day(writer.today).text}",
        f"{sentence(rng, 1, 3)} {rng.randint(2, 40)}. {sentence(rng, 1, 3)} {rng.randint(5, 60)} min and 3 days.",
        f"Number: {rng.randrange(9999)}\nDate: {writer.day(writer.today).text}\nAmount: {due}\nTotal: {due}",
    ]
    return rng.choice(options)


def pasted(name: str, _: object) -> Example:
    """A short table in plain text, some of whose rows are named like sums."""
    rng = Random(name)
    writer = Writer(rng, "en")
    listing = _topic(writer, rng.choice([topic for topic in _topics() if "remark" not in topic[-1]]))
    for column in listing.columns:
        column.path = [rng.choice(column.names).replace("_", " ").capitalize()]
        if column.generator in ("item", "company") and writer.chance(0.5):
            text = rng.choice(_LIKE_SUMS.split(", "))
            column.values[rng.randrange(len(column.values))] = Value(text, text)
        if column is not listing.columns[0] and writer.chance(0.2):
            column.values[1:] = [None if writer.chance(0.4) else value for value in column.values[1:]]
    paper = Paper(rng, writer, rng.choice(["text", "text", "text", "bars", "pdf"]))
    paper.clutter(1)
    Design(paper, Contents("", listing.names, listing.columns, is_summed=bool(listing.of(*MONEY)))).draw()
    paper.skip(1)
    paper.clutter(1)
    rng.shuffle(listing.columns)
    return paper.example(name, *_question(writer, listing, is_absent=False))


def typed(name: str, tables: list[tuple[Kind, Block]]) -> Example:
    """A message with some lists, and a question about one of them or, at times, about one that it lacks."""
    rng = Random(name)
    writer, layout, topics = Writer(rng, "en"), rng.random(), _topics()
    if writer.chance(0.25):
        dated = [topic for topic in topics if topic[0].startswith("dated")]
        chosen = rng.sample(dated[:2], 2) + rng.sample(dated[2:], rng.randint(0, 1)) if writer.chance(0.6) else dated
        listings = [_topic(writer, topic) for topic in rng.sample(chosen, min(len(chosen), rng.randint(1, 3)))]
    else:
        listings = [_topic(writer, topic) for topic in rng.sample(topics, rng.choice([1, 1, 2]))]
        listings[:1] = [_business(writer, rng.choice(tables)[1])] if writer.chance(0.25) else listings[:1]
    heading = rng.choice(["{}:\n", "{}\n", "{}\n\n", "## {}\n\n"])
    case, parts = rng.choice([str, str, str.upper]), []
    for listing in listings:
        form, records = _written(writer, listing, layout)
        if form == "lines" and len(records) > 2 and writer.chance(0.2):
            records = _grouped(writer, listing, records)
        elif form == "lines" and (money := listing.of(*MONEY)) and writer.chance(0.4):
            records.append(f"Total: {writer.money(sum(value.label for value in money[-1].values if value)).text}")
        has_title = listing.is_dated or (form != "sentences" and (len(listings) > 1 or writer.chance(0.6)))
        lead = rng.choice(["", f"{sentence(rng, 4, 12)}.\n", f"{sentence(rng, 3, 8)}:\n\n"])
        parts.append((heading.format(case(rng.choice(listing.titles))) if has_title else lead) + "\n".join(records))
    asked, is_absent = listings[0], False
    if writer.chance(0.17):
        other = _topic(writer, rng.choice(topics))
        known = {word for each in listings for c in each.columns for text in c.names for word in re.split("_", text)}
        is_absent = known.isdisjoint(word for column in other.columns[:2] for word in column.names[:2])
        asked = other if is_absent else asked
        parts = parts[: rng.choice([0, 3])] if is_absent else parts
    rng.shuffle(parts)
    before, after = ([_aside(writer) for _ in range(rng.randint(least, 2))] for least in (not parts, 0))
    text = "\n\n".join([*before, *(part.strip() for part in parts), *after])
    if not parts and writer.chance(0.5):
        return Example(name, read_text(text), "invoice", {"line_items": []})
    return Example(name, read_text(text), *_question(writer, asked, is_absent=is_absent))
