"""Tables before any design, and the schemas that a user might write for them."""

from __future__ import annotations

import re
from dataclasses import dataclass, field, replace
from functools import cache
from itertools import product
from pathlib import Path
from random import Random
from typing import Any

from training.corpus.kinds import Block, Field, Kind
from training.corpus.records import draw_listing
from training.corpus.values import DATES, INTEGERS, MONEY, NUMBERS, Value, Writer, unit_of

_FILLER = """the of and to in for with on by annual review site safety report equipment staff training
must be completed before each delivery records kept at least five years supplier shall provide written notice within
30 days including all costs related works Section 4 data were collected from public sources and may not add up because
of rounding"""
_TOTALS = ["Total"] * 8 + ["TOTAL", "Totals", "Grand total", "Sum", "All", "Overall", "Average", "Total (all)", "", "Σ"]


@dataclass
class Column:
    path: list[str]
    names: list[str]
    descriptions: list[str]
    generator: str
    values: list[Value | None] = field(default_factory=list)

    @property
    def is_figure(self) -> bool:
        return self.generator in NUMBERS | INTEGERS


@dataclass
class Contents:
    title: str
    names: list[str]
    columns: list[Column]
    grouping: Column | None = None
    is_summed: bool = False
    is_bill: bool = False
    wide: tuple[Column, Column] | None = None
    """What the headings of the figures are, and what the figures are, if both could be fields."""

    @property
    def length(self) -> int:
        return len(self.columns[0].values)


def sentence(rng: Random, low: int, high: int) -> str:
    return " ".join(rng.choices(_FILLER.split(), k=rng.randint(low, high))).capitalize()


def total_word(writer: Writer) -> str:
    return writer.rng.choice(_TOTALS) if writer.language == "en" or writer.chance(0.2) else writer.phrase("total")


def business_table(writer: Writer, block: Block) -> Contents:
    """A table of one of the corpus's kinds."""
    kept = {f.names[0]: writer.chance(0.55 if f.sparse else 0.88) for f in block.fields}
    fields = [f for f in block.fields if f is block.fields[0] or f.generator in ("=", "item") or kept[f.names[0]]]
    fields = [f for f in (fields if len(fields) > 1 else block.fields) if f.generator not in ("list", "many")]
    listing = draw_listing(writer, block, fields, bool(block.grouping) and writer.chance(0.6), False)
    rows = [row | group.shared for group in listing.groups for row in group.rows]
    rows = rows[: writer.rng.choice([1, 2, 3, 99, 99, 99, 99, 99])]
    with_units = writer.chance(0.3)

    def column(f: Field) -> Column:
        values = [row.get(f) for row in rows]
        if with_units and (f.generator in MONEY or unit_of(f)):
            values = [value and Value(writer.with_unit(f, value.text), value.label) for value in values]
        if f.generator == "one":
            values = [value and Value(value.text, value.text) for value in values]
        names = ["_".join([*(writer.rng.choice(upper.names) for upper in f.uppers), name]) for name in f.names]
        return Column(
            [writer.say(each.captions) for each in (*f.uppers, f)], names, f.descriptions, f.generator, values
        )

    columns = [column(f) for f in fields if any(row.get(f) for row in rows)]
    grouping = column(block.grouping[0]) if listing.groups[0].shared else None
    is_bill = any(f.generator == "=" for f in fields)
    return Contents(writer.say(block.titles), block.names, columns, grouping, "total" in block.options, is_bill)


def blocks(kinds: list[Kind]) -> list[tuple[Kind, Block]]:
    return [(kind, block) for kind in kinds for block in kind.blocks if block.is_table]


@cache
def _parts(keyword: str) -> list[str]:
    lines = Path(__file__).with_name("statistics.txt").read_text(encoding="utf-8").splitlines()
    return [line.partition(" ")[2] for line in lines if line.startswith(f"{keyword} ")]


def _drawn(writer: Writer, entry: str, length: int) -> Column:
    headings, names, maker = entry.split(" ; ")
    generator, _, argument = maker.partition(" ")
    rng, source = writer.rng, Field([""], generator, argument, {}, [])
    size = len(writer.options(argument)) if generator == "item" else 1
    order, longest = rng.sample(range(size), size), rng.choice([4, 9, 25])
    values: list[Value | None] = [
        Value(text := sentence(rng, 1, longest) + "." * (longest > 9), text)
        if generator == "sentence"
        else writer.draw(source, row, length, order[row % size])
        for row in range(length)
    ]
    if generator == "pct" and writer.chance(0.5):
        values = [value and Value(f"{value.text}%", value.label) for value in values]
    return Column([rng.choice(headings.split(" | "))], names.split(), headings.split(" | ")[:3], generator, values)


def _split(writer: Writer) -> list[tuple[str, list[str]]]:
    """Headings that go side by side, each with its names."""
    rng = writer.rng
    if writer.chance(0.45):
        last, count = rng.randint(1990, 2026), rng.choice([2, 2, 3, 4, 5])
        form = rng.choice(["{0}"] * 5 + ["FY{0}", "{0}-{1:02}", "31.12.{0}", "Dec 31, {0}", "'{2:02}"])
        words = {0: ["current", "this_year"], 1: ["prior_year", "previous", "last_year"]} if count == 2 else {}
        years = [(last - back, words.get(back, [])) for back in range(count)][:: rng.choice([1, -1])]
        return [(form.format(year, (year + 1) % 100, year % 100), [str(year)] * 4 + own) for year, own in years]
    style = rng.randrange(4)
    levels = [level.split(" ; ") for level in rng.choice(_parts("split")).split(" / ")]
    return [((texts := headings.split(" | "))[style % len(texts)], names.split()) for headings, names in levels]


def published_table(writer: Writer) -> Contents:
    """A table of figures or a register, as in a report."""
    rng, length = writer.rng, writer.rng.choice([2, 3, 4, 5, 6, 7, 8, 10, 12, 16, 24])
    stub, grouper = (_drawn(writer, entry, length) for entry in rng.sample(_parts("stub"), 2))
    is_register = writer.chance(0.3)
    traits = rng.sample(_parts("trait"), rng.randint(1, 5) if is_register else rng.choice([0, 0, 0, 1]))
    form = "plain" if is_register else rng.choice(["plain", "plain", "under", "over", "alone", "both", "mixed"])
    measures = rng.sample(_parts("measure"), rng.randint(0, 2) if is_register else rng.randint(2, 8))
    figures, wide, subject = [], None, measures[0].split(" | ")[0] if measures else "Register"
    if form != "plain":
        split, count = _split(writer), 1 if form in ("alone", "both") else rng.randint(1 + (form == "over"), 3)
        inner = _split(writer)[:3] if form == "both" else [("", [])]
        headings = {entry: rng.choice(entry.split(" ; ")[0].split(" | ")) for entry in measures[:count]}
        pairs = [(m, s) for s, m in product(split, headings)] if form == "over" else product(headings, split)
        for (entry, (text, words)), (lower, more) in list(product(pairs, inner))[:12]:
            base = _drawn(writer, entry, length)
            path = {"over": [text, headings[entry]], "alone": [text], "both": [text, lower]}.get(
                form, [headings[entry], text]
            )
            names = []
            for _ in range(3):
                parts = [rng.choice(base.names)] * (count > 1 or writer.chance(0.6)) + [
                    rng.choice(each) for each in (words, more) if each
                ]
                names.append("_".join(parts[:: rng.choice([1, 1, -1])]))
            figures.append(
                replace(base, path=path, names=names, descriptions=[f"{base.descriptions[0]}, {text} {lower}"])
            )
        if form == "alone":
            is_dated = split[0][1][0].isdigit()
            names = ["year", "period"] if is_dated else ["category", "type", "column", "series", "group"]
            wide = Column([], names, [], "pick"), replace(figures[0], names=[*base.names, "value"], descriptions=[])
        measures = measures[count:][: 2 * (form == "mixed")]
    plain = [_drawn(writer, entry, length) for entry in measures]
    figures = plain + figures if writer.chance(0.5) else figures + plain
    if is_register and writer.chance(0.5):
        columns = [stub, *rng.sample(others := [_drawn(writer, e, length) for e in traits] + figures, len(others))]
    else:
        columns = [stub, *(_drawn(writer, entry, length) for entry in traits), *figures]
    if len(columns) > 2 and is_register and writer.chance(0.3):
        columns[:2] = columns[1], columns[0]
    if writer.chance(0.35):
        # Real headings say much that no field's name does.
        asides = [
            "(1)",
            "(est.)",
            "as at 30.06.2019",
            "(in thousands)",
            "of which",
            "reported",
            "Annual",
            "Total",
            "No. of",
            sentence(rng, 2, 6),
        ]
        extras: dict[str, str] = {}
        for column in columns:
            column.path = [
                extras.setdefault(
                    text, rng.choice([text, f"{text} {rng.choice(asides)}", f"{rng.choice(asides)} {text}"])
                )
                for text in column.path
            ]
    holes = rng.choice([0, 0, 0.05, 0.2, 0.5])
    for column in columns[1:]:
        if column is not stub and writer.chance(0.6):
            column.values = [None if writer.chance(holes) else value for value in column.values]
    starts = sorted({0, *rng.sample(range(length), min(length // 2, rng.randint(1, 4)))})
    grouper.values = [grouper.values[max(start for start in starts if start <= row)] for row in range(length)]
    title = f"{subject} by {stub.descriptions[0].lower()}"
    names = [
        f"{stub.names[0]}s",
        "rows",
        f"{subject.split()[0].lower()}_by_{stub.names[0]}",
        "entries",
        subject.lower(),
    ]
    if writer.chance(0.12) and columns[0] is stub:
        stub.path = [""]
    grouping = grouper if len(starts) > 1 and writer.chance(0.35) and grouper.generator != "day" else None
    if grouping and columns[0] is stub and writer.chance(0.3):
        stub.path = [rng.choice([grouping.path[0], f"{grouping.path[0]} / {stub.path[0]}"])]
    return Contents(title, names, columns, grouping, not is_register, wide=wide)


def question(writer: Writer, contents: Contents, is_grouped: bool) -> tuple[dict[str, Any], dict[str, Any]]:
    """A schema with one list, and its labels."""
    rng, rows = writer.rng, list(range(contents.length))
    described, literal = rng.choice([0, 0, 0.5, 1]), rng.choice([0, 0.3, 0.3, 1])
    grouping = contents.grouping if is_grouped else None
    lead = next((column for column in contents.columns if not column.is_figure), contents.columns[0])
    others = [column for column in contents.columns if column is not lead and column.generator != "position"]
    chosen = {*map(id, rng.sample(others, min(len(others), rng.randint(1, 5))))} | (
        {id(lead)} if writer.chance(0.95) else set()
    )
    columns = [column for column in contents.columns if id(column) in chosen] or [lead]
    name, about = rng.choice(contents.names), contents.title * writer.chance(described)
    if contents.wide and writer.chance(0.35):
        wide = [column for column in contents.columns if column.is_figure and column is not lead]
        cells = [(row, column) for row in rows for column in wide if column.values[row]]
        key, value = contents.wide
        columns = [
            replace(lead, values=[lead.values[row] for row, _ in cells]),
            replace(key, values=[Value(column.path[-1], column.path[-1]) for _, column in cells]),
            replace(value, path=[], values=[column.values[row] for row, column in cells]),
        ]
        rows, grouping = list(range(len(cells))), None
    elif writer.chance(0.15):
        absent = _drawn(writer, rng.choice(_parts("trait") + _parts("measure")), 1)
        printed = {
            word.lower() for c in contents.columns for text in c.names + c.path for word in re.split(r"[\W_]", text)
        }
        if printed.isdisjoint(
            word.lower() for text in absent.names + absent.descriptions for word in re.split(r"[\W_]", text)
        ):
            columns.append(replace(absent, path=[], values=[None] * len(rows)))
    if writer.chance(0.5):
        columns = columns[:1] + rng.sample(columns[1:], len(columns) - 1)

    def leaves(wanted: list[Column]) -> dict[str, tuple[dict[str, Any], Column]]:
        found = {}
        for column in wanted:
            printed = " ".join(column.path).strip()
            own = re.sub(r"\W+", "_", printed.lower().replace("%", "pct")).strip("_")
            kind = "integer" if column.generator in INTEGERS and writer.chance(0.7) else "number"
            leaf = {"type": kind if column.is_figure else "boolean" if column.generator == "yesno" else "string"}
            leaf |= {"format": "date"} if column.generator in DATES else {}
            if writer.chance(described) and (texts := [printed] * bool(printed) + column.descriptions):
                leaf["description"] = rng.choice(texts) + rng.choice(["", "", "", ", as printed", " for the row"])
            found[own if own and writer.chance(literal) else rng.choice(column.names)] = leaf, column
        return found

    def listing(fields: dict[str, tuple[dict[str, Any], Column]], **inner: Any) -> dict[str, Any]:
        return {
            "type": "array",
            "items": {"type": "object", "properties": {k: v[0] for k, v in fields.items()} | inner},
        }

    def labels(fields: dict[str, tuple[dict[str, Any], Column]], row: int) -> dict[str, Any]:
        return {key: value.label if (value := column.values[row]) else None for key, (_, column) in fields.items()}

    mode = rng.choice(["flat", "flat", "nested", "none", "one"]) if grouping else "none"
    fields = leaves(columns[:1] + [grouping] * (mode == "flat") + columns[1:] if grouping else columns)
    if grouping and mode == "one":
        title = rng.choice(grouping.values)
        rows = [row for row in rows if grouping.values[row] == title]
        own = re.sub(r"\W+", "_", title.text.lower()).strip("_")
        name, about = rng.choice([(own, ""), (f"{own}_{name}", ""), (name, f"Only those under {title.text}")])
    schema, expected = listing(fields), [labels(fields, row) for row in rows]
    if grouping and mode == "nested":
        outer, titles = leaves([grouping]), list(dict.fromkeys(grouping.values))
        expected = [
            labels(outer, grouping.values.index(title))
            | {name: [labels(fields, r) for r in rows if grouping.values[r] == title]}
            for title in titles
        ]
        schema, name = listing(outer, **{name: schema}), f"{grouping.names[0]}s"
    return {"type": "object", "properties": {name: schema | {"description": about}}}, {name: expected}
