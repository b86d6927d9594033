"""Bills in the designs of `drawing`, and a till's receipts in more ways than the generator prints them."""

from __future__ import annotations

from dataclasses import replace
from random import Random
from typing import Any

from fieldwright.documents import Span, read_text
from training.corpus.kinds import Field
from training.corpus.values import Value, Writer
from training.generator import writer as generator
from training.generator.bill import make_bill
from training.generator.line_table import Cells, columns_of, heading_of
from training.tables.contents import Column, Contents, sentence
from training.tables.drawing import Design, Example, Paper, Truth

_FIGURES = ("quantity", "unit_price", "total", "line_discount", "rate", "line_tax", "credit", "gross")
_NAMES = {
    "description": ["description", "item", "name", "product", "service"],
    "quantity": ["quantity", "qty", "units"],
    "unit_price": ["unit_price", "price", "rate", "unit_cost"],
    "total": ["total", "amount", "line_total", "net_amount"],
    "sku": ["sku", "code", "part_number", "item_code", "product_code"],
}
_PRICE = Field([""], "price", "1 30", {}, [])
_ROWS = [
    "{name}~{total}",
    "{count} {name}~{total}",
    "{count}x {name}~{total}",
    "{count}  {name}~{price}  {total}",
    "{name}~{count}   {total}",
    "{name}~{count}  {price}  {total}",
    "{name}~{price}  {count}  {total}",
    "{name}\n  {count} x {price}~{total}",
    "{name}\n  {count}x  @{price}~{total}",
    "{name}\n{code}   {count}   {price}~{total}",
    "{name}\n~{total}",
    "{count} x {price}~{total}\n{name}",
    "{code}  {count}  {price}~{total}\n{name}",
    "{name}~{total}\n  {count} x {price}",
    "{name}~{total}\n  {weight} kg x {price} /kg",
    "  {count} x {price}\n{name}~{total}",
    "{count} {name} @ {price}~{total}",
    "{count}x {name}\n      {price}~{total}",
    "{name} {count} {price} {total}",
    "{code} {name}~{total}",
    "{name} ..... {total}",
    "- {name}: {count} x {price} = {total}",
]


def _varied(rng: Random, text: str, share: float) -> str:
    """Real names hold marks, sizes and numbers."""
    endings = [f" - {sentence(rng, 1, 2)}", f": {sentence(rng, 1, 3)}", f", {sentence(rng, 1, 4).lower()}", " 250 g"]
    endings += [f" ({sentence(rng, 1, 2)})", f" {rng.randint(2, 2030)}", " 6 x 0,5l", f" {sentence(rng, 3, 9).lower()}"]
    return text + rng.choice(endings) * (rng.random() < share)


def _question(rng: Random, builtin: str, rows: list[dict[str, Any]]) -> tuple[Any, dict[str, Any]]:
    """The built-in schema, or a user's own."""
    if rng.random() < 0.65:
        return builtin, {"line_items": [{key: row.get(key) for key in [*_NAMES][:4]} for row in rows]}
    keys = {rng.choice(names): key for key, names in _NAMES.items() if key == "description" or rng.random() < 0.75}
    fields = {name: {"type": "number" if key in _FIGURES else "string"} for name, key in keys.items()}
    name, items = rng.choice(["items", "lines", "line_items", "charges"]), {"type": "object", "properties": fields}
    schema = {"type": "object", "properties": {name: {"type": "array", "items": items}}}
    return schema, {name: [{own: row.get(key) for own, key in keys.items()} for row in rows]}


def drawn_bill(name: str, _: object) -> Example:
    rng = Random(name)
    source, writer = generator.Writer(rng, "regions", "invoice/*.ini"), Writer(rng, "en")
    number = "1.234,5" if source.style.number(1.5)[1] == "," else "1,234.5"
    writer.country, writer.decimals = replace(writer.country, locale="en_GB", number=number), 2
    trade, share = source.say("trade"), rng.choice([0, 0.3, 1])
    bill = make_bill(source, trade, inclusive=False)
    keys = [key for key in columns_of(source, bill, trade) if key != "credit"]
    if "sku" not in keys and writer.chance(0.15):
        keys.insert(keys.index("description") + rng.choice([0, 0, 1]), "sku")
    if {"quantity", "unit_price"} <= {*keys} and writer.chance(0.15):
        one, other = keys.index("quantity"), keys.index("unit_price")
        keys[one], keys[other] = keys[other], keys[one]
    cells, flat = Cells(source, trade, keys), rng.choice([0, 0, 0, 0.3])
    lines = [replace(each, description=_varied(rng, each.description, share)) for each in bill.lines]
    rows: list[dict[str, Any]] = []
    texts, is_coded = [], rng.choice([0, 0, 0, 1, 2])
    for number, line in enumerate(lines, 1):
        shown = [key for key in keys if key not in ("quantity", "unit_price", "unit")] if writer.chance(flat) else keys
        texts.append(
            {key: line.description if key == "description" else cells.text(key, line, number) for key in shown}
        )
        if "sku" in shown and is_coded:
            texts[-1]["sku"] += f"\n{rng.randrange(10**12, 10**13)}" + "\n(EAN)" * (is_coded > 1)
        rows.append(line.labels(shown) | {"sku": texts[-1].get("sku")})
    columns = [
        Column(
            [heading_of(source, key, capitals=False).replace("\n", " ")],
            [],
            [],
            "money" if key in _FIGURES else "item" if key == "description" else "code",
            [
                Value(own[key], row.get(key, 0.0)) if own.get(key) else None
                for own, row in zip(texts, rows, strict=True)
            ],
        )
        for key in keys
    ]
    paper = Paper(rng, writer)
    paper.clutter(4)
    Design(paper, Contents("", [], columns, is_summed=True, is_bill=True)).draw()
    paper.skip(2)
    if writer.chance(0.35):
        summary = [
            Column([heading_of(source, key, capitals=False).replace("\n", " ")], [], [], "money", values)
            for key, values in (
                ("rate", [Value(f"{tax.rate:g}%", 0.0) for tax in bill.taxes]),
                ("total", [writer.money(tax.base) for tax in bill.taxes]),
                ("line_tax", [writer.money(tax.amount) for tax in bill.taxes]),
            )
        ]
        Design(paper, Contents("", [], summary)).draw()
    paper.clutter(2)
    return paper.example(name, *_question(rng, "invoice", rows))


def till_receipt(name: str, _: object) -> Example:
    rng = Random(name)
    source = generator.Writer(rng, "till_regions", "invoice/*.ini", "receipt.ini")
    writer = Writer(rng, rng.choice(["en", "en", "de", "fr", "id", "id", "es"]))
    form, width, flag = rng.choice(_ROWS), rng.randint(30, 46), rng.choice(["", "", " A", " B"])
    case, extras = rng.choice([str, str.upper]), rng.choice([0, 0, 0.4])
    lines = [writer.fake.company(), *writer.fake.address().split("\n"), f"{sentence(rng, 1, 1)} {rng.randrange(999)}"]
    lines = lines[: rng.choice([0, 1, 9, 9])] + [
        f"{writer.day(writer.today).text}~12:{rng.randint(10, 59)}"
    ] * writer.chance(0.6)
    lines += [rng.choice(["", "-" * width, "Item~Qty  Price  Amount" if form.count("{") > 3 else "Item~Amount"])]
    rows, truths, builtin = [], [], rng.choice(["receipt", "receipt", "invoice"])
    if writer.chance(0.2):
        writer.decimals = 0
    source.facts["payment_method"] = source.invent("card")
    for line in make_bill(source, source.say("trade"), inclusive=True).lines[: 8 * writer.chance(0.85)]:
        count = round(rng.uniform(0.1, 3), 3) if "weight" in form else rng.choice([1, 1, 1, 2, 2, 3, 6])
        price = writer.draw(_PRICE)
        is_single = "~{total}\n  " in form or form.startswith("  ")
        own = "{name}~{total}" if is_single and writer.chance(0.55) else form
        total = writer.money(count * price.label if own is form else price.label)
        text = case(line.description[:22].strip())
        values = {"count": count, "weight": writer.number(count, 3), "code": rng.randrange(10**3, 10**8)}
        printed = own.format(name=text, price=price.text, total=total.text + flag, **values).split("\n")
        truths += [(len(lines) + at, len(rows)) for at in range(len(printed))]
        lines += printed + [f"   {rng.choice(['+ ', '', '* '])}{sentence(rng, 1, 2)}"] * writer.chance(extras)
        shown = {"quantity": count} if "{count}" in own or "{weight}" in own else {}
        rows.append(
            shown
            | {"description": text, "total": total.label}
            | ({"unit_price": price.label} if "{price}" in own else {})
        )
    amount, first = sum(row["total"] for row in rows) or writer.draw(_PRICE).label * 9, truths[0][0] if truths else 0
    if not rows and writer.chance(0.6):
        phrases = [
            "Bill 17 from {0} for {1}",
            "Please transfer {1}",
            "We have charged your card {1}",
            "Amount:~{1}",
            "{0} received {1}",
        ]
        lines += [
            each.format(writer.fake.company(), writer.with_unit(_PRICE, writer.money(amount).text))
            for each in rng.sample(phrases, 2)
        ]
    tax, paid = writer.money(amount * 0.1).label * writer.chance(0.5), writer.money(amount * rng.uniform(1.1, 3)).label
    sums = [("@till_subtotal", amount), ("column.line_tax", tax)] * bool(tax) + [("@till_total", amount + tax)]
    sums += rng.choice(
        [[], [("paid_by_card", amount + tax)], [("paid_in_cash", paid), ("@change", paid - amount - tax)]]
    )
    lines += [rng.choice(["", "-" * width])] * writer.chance(0.6)
    for key, value in sums[: 9 if rows or len(lines) < 3 else rng.choice([0, 1, 9])]:
        caption = sentence(rng, 1, 2) if writer.chance(0.1) else source.say(key).split("\n")[0]
        lines.append(f"{case(caption)}~{writer.money(value).text}")
    lines += [sentence(rng, 2, 6), f"{sentence(rng, 1, 2)} {rng.randrange(10**6)}"][: rng.randint(0, 2)]
    parts = [line.partition("~") for line in lines]
    document = read_text("\n".join(f"{left} ".ljust(width - len(right)) + right for left, _, right in parts))
    owners = dict(truths)
    example = Example(name, document, *_question(rng, builtin, rows))
    for line in document.lines:
        at = document.source_text.count("\n", 0, document.cite(Span(line.start, line.end)).start)
        roles = ("outside", "header") if at < first else ("note",) if lines[at][:3] == "   " else ("total", "outside")
        truth = Truth(("data",), owners[at]) if at in owners else Truth(roles, -1 - at)
        example.truths |= {word.start: truth for cell in line.cells for word in cell.words}
    return example
