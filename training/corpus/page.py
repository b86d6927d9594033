"""A whole document as HTML, in a design that is drawn apart from its kind."""

from __future__ import annotations

from random import Random

from training.corpus.forms import Forms
from training.corpus.kinds import Block, Kind, library, wordings
from training.corpus.sheet import Sheet
from training.corpus.strangers import strange_fields, strange_tables, words
from training.corpus.tables import Table, any_style
from training.corpus.values import Writer

# With the mean width of a character, in ems.
_FONTS = [
    *[("Liberation Sans", 0.52)] * 5,
    *[("Liberation Serif", 0.48)] * 2,
    ("Liberation Sans Narrow", 0.44),
    ("DejaVu Sans", 0.6),
    ("DejaVu Sans Condensed", 0.54),
    ("DejaVu Serif", 0.6),
    ("Liberation Mono", 0.62),
]
_COLOURS = [
    ("#000", "#e4e4e4"),
    ("#333", "#f0f0f0"),
    ("#1b3f73", "#dfe8f5"),
    ("#14573a", "#e2f0e6"),
    ("#7a1c1c", "#f6e6e2"),
]
_FORMATS = {"pdf": 84, "html": 4, "docx": 4, "xlsx": 4, "txt": 4}


def compose(kind: Kind, number: int, seed: int) -> Sheet:
    rng = Random(f"{seed}/{kind.name}/{number}")
    foreign = [language for language, titles in kind.titles.items() if language != "en" for _ in titles]
    odds = 0.75 if "abroad" in kind.options else min(0.7, 0.2 + len(foreign) / 12)
    writer = Writer(rng, rng.choice(foreign) if foreign and rng.random() < odds else "en")
    till = "till" in kind.options
    format = rng.choices(list(_FORMATS), list(_FORMATS.values()))[0]
    sheet = Sheet(f"{kind.name}-{seed}-{number}", kind, writer, "pdf" if till else format)
    font, em = ("Liberation Mono", 0.62) if till and writer.chance(0.6) else rng.choice(_FONTS)
    size, margin = rng.uniform(7.5, 10.5) - (em > 0.55), 10 if till else rng.randint(28, 60)
    width, height = (612, 792) if writer.country.locale in ("en_US", "en_CA") else (595, 842)
    if till:
        width, height = round(size * em * rng.randint(40, 48)) + 2 * margin, 640
    elif writer.chance(0.45 if "wide" in kind.options else 0.03):
        width, height = height, width
    sheet.width = (width - 2 * margin) / (size * em)
    footer = "" if till or writer.chance(0.5) else writer.fill('"F-### ({year})   {url}"')
    foot = f"@bottom-{rng.choice(['center', 'right'])}{{content:{footer or 'none'};font:7pt '{font}'}}"
    sheet.page_rule = f"@page {sheet.name}{{size:{width}pt {height}pt;margin:{margin}pt;{foot}}}"
    ink, tint = rng.choice(_COLOURS)
    style = (
        f"page:{sheet.name};width:{width - 2 * margin - 2}pt;"
        f"font:{size:.1f}pt/{rng.uniform(1.12, 1.4):.2f} '{font}';--ink:{ink};--tint:{tint};"
        f"--rule:{rng.choice(['#000', '#000', '#777', '#bbb', ink])};--pad:{rng.uniform(0.08, 0.45):.2f}em;"
        f"--space:{rng.uniform(0.6, 1.8):.1f}em;--small:{rng.uniform(0.68, 0.95):.2f}em"
    )
    looks = [
        rng.choice(["bold-captions", "bold-captions", "bold-values", "grey-captions", "typed-values", "even"]),
        rng.choice(["bars", "tinted", "underlined", "plain-headings"]),
        rng.choice(["dark-head", "tinted-head", "tinted-head", "bold-head", "bold-head", "light-head"]),
    ]
    looks += ["right-captions"] * writer.chance(0.12)
    body = _body(sheet, till)
    if writer.chance(0.7):
        body += sheet.paragraph(writer.phrase("thanks" if till else "small_print"), "small")
    sheet.html = f'<article class="{"till" if till else " ".join(looks)}" style="{style}">{body}</article>'
    return sheet


def _sender(sheet: Sheet, forms: Forms, till: bool) -> str:
    writer, issuer = sheet.writer, sheet.kind.issuer
    if not issuer or not (till or writer.chance(0.85)):
        return ""
    sheet.issuer = sheet.heading(writer.draw(issuer).text)
    html = f'<div class="sender">{sheet.issuer}</div>'
    if writer.chance(0.75):
        html += sheet.paragraph(writer.fill(writer.rng.choice(["{street}\n{postcode} {city}", "{address}"])))
    if issuer.generator != "person" and writer.chance(0.35):
        phone = library().shared["phone"]
        _, *entry = forms.pair(None, phone, writer.say(phone.captions), writer.draw(phone), "inline", plain=True)
        sheet.crowd |= words(phone)
        html += f"<p>{' '.join(entry)}</p>"
    return html


def _crowded(sheet: Sheet) -> list[Block]:
    """The kind's blocks, and at times a section and a table that no schema will ask for."""
    writer, rng, blocks = sheet.writer, sheet.writer.rng, list(sheet.kind.blocks)
    extras = []
    if len(fields := strange_fields(sheet.kind, writer.language)) > 14 and writer.chance(0.35):
        titles = wordings(writer.phrase("other_sections"))
        extras.append(Block(False, ["other"], [], titles, [], rng.sample(fields, rng.randint(3, 14))))
    if (tables := strange_tables(sheet.kind, writer.language)) and writer.chance(0.15):
        extras.append(rng.choice(tables))
    for extra in extras:
        places = [i for i, block in enumerate(blocks) if i and not {"totals", "beside"} & {*block.options}]
        blocks.insert(rng.choice([*places, len(blocks)] if len(blocks) > 1 else [0, 1]), extra)
        sheet.crowd |= words(extra)
    return blocks


def _body(sheet: Sheet, till: bool) -> str:
    writer, forms = sheet.writer, Forms(sheet)
    style = any_style(sheet) if writer.chance(0.85) else None
    blocks = list(sheet.kind.blocks) if till else _crowded(sheet)
    roomy = not till and sheet.width > 85 and sheet.format == "pdf"
    article = not till and blocks[0].is_table and writer.chance(0.5)

    def draw(block: Block, share: float) -> str:
        known = writer.known.copy()
        html = Table(sheet, forms, block, style, share).html() if block.is_table else forms.section(block, share)
        if block not in sheet.kind.blocks:
            writer.known = known
        return html

    def prose(pool: str, sentences: int) -> str:
        text = " ".join(
            writer.fill(sentence) for sentence in writer.rng.choices(writer.options(f"@{pool}"), k=sentences)
        )
        return sheet.paragraph(text, writer.rng.choice(["", "justified", "two-columns"]) if sentences > 3 else "")

    sender, title = _sender(sheet, forms, till), writer.say(sheet.kind.titles)
    if not till or writer.chance(0.4):
        sheet.title = sheet.heading(title.upper() if writer.chance(0.4) else title)
    head = f"<h1>{sheet.title}</h1>" if sheet.title else ""
    arrangement = "centred" if till else writer.rng.choice(["centred", "split", "split", "reversed", "left"])
    if roomy and sender and not (blocks[0].is_table or blocks[0].titles) and writer.chance(0.5):
        arrangement, head = "abreast", head + draw(blocks.pop(0), 0.48)
    html = f'<header class="{arrangement}"><div>{sender}</div><div>{head}</div></header>'
    while blocks:
        html += prose("prose", writer.rng.randint(2, 9)) if article else ""
        block = blocks.pop(0)
        if blocks and roomy and writer.chance(_abreast(block, blocks[0])):
            gap = writer.rng.choice([0.5, 1, 2, 3]) if block.is_table else 2
            html += f'<div class="abreast" style="gap:{gap}em">{draw(block, 0.48)}{draw(blocks.pop(0), 0.48)}</div>'
        else:
            html += draw(block, 1)
        if not till and writer.chance(0.13):
            html += prose("small_print", writer.rng.choice([1, 2, 5]))
    return html + (prose("prose", writer.rng.randint(2, 9)) if article else "")


def _abreast(left: Block, right: Block) -> float:
    """How often two blocks stand side by side."""
    if left.is_table or right.is_table:
        return 0.65 * (left.is_table and "beside" in right.options)
    return 0.6 if "party" in left.options and "party" in right.options else 0.15
