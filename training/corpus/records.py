"""The records that a table holds, before any design."""

from __future__ import annotations

from training.corpus.kinds import Block, Field
from training.corpus.sheet import Group, Listing, Row
from training.corpus.values import MONEY, Value, Writer, lists


def draw_listing(writer: Writer, block: Block, columns: list[Field], grouped: bool, long: bool) -> Listing:
    rng = writer.rng
    low, high = map(int, block.options[0].split("-"))
    count = rng.randint(45, 80) if long and high >= 12 else rng.randint(low, high)
    listed = [f for f in block.fields if f.generator in ("item", "each") and "{" not in str(lists(f.argument))]
    count = min([count, *(len(writer.options(f.argument)) for f in listed if not long or f.generator == "each")])
    sizes = [len(writer.options(f.argument)) for f in block.fields if f.generator == "item"]
    entries = rng.sample(range(max(sizes, default=1)), max(sizes, default=1))
    scale = rng.choice([1, 1000, 1000, 1000000]) if "thousands" in block.options else 1
    gaps = {field: rng.choice([0, 0.15, 0.4, 0.7]) for field in block.fields}
    listing = Listing([], scale=scale)
    groups = rng.randint(2, 4) if grouped else 1
    if grouped and block.grouping[0].generator == "each":
        groups = min(groups, len(writer.options(block.grouping[0].argument)))
    lengths = [max(1, count // groups + rng.randint(0, 2)) for _ in range(groups)] if grouped else [count]
    restart, done, first = any(f.generator in ("seq", "each") for f in block.fields), 0, rng.randrange(99)
    for place, length in enumerate(lengths):
        shared: Row = {f: writer.draw(f, place, groups, first + place) for f in block.grouping if grouped}
        listing.groups.append(Group(shared, []))
        for index in range(length):
            row: Row = {}
            position = (index, length) if restart else (done, sum(lengths))
            for field in block.fields:
                value = writer.draw(field, *position, entries[done % len(entries)])
                if field.sparse and (field not in columns or writer.chance(gaps[field])):
                    value, writer.known[field.key] = None, 0
                elif scale > 1 and field.generator in MONEY:
                    whole = writer.known[field.key] = round(value.label / (1 if field.generator == "=" else 1000))
                    value = Value(writer.number(whole, 0), whole)
                if value and field.generator in (*MONEY, "int", "num", "count"):
                    writer.known[f"{block.names[0]}_{field.key}"] += value.label
                row[field] = value
            listing.groups[-1].rows.append(row)
            done += 1
    return listing
