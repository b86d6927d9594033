"""Documents of known type and extent: generated, written, rendered and public."""

from __future__ import annotations

import json
import re
import string
import textwrap
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from random import Random
from typing import Any

from fieldwright import lang
from fieldwright.documents import Document, read_text
from fieldwright.parts.cues import Cues
from fieldwright.parts.document_types import BILLS, OTHER
from training.generator import FAMILIES
from training.generator.invoice import write_invoice
from training.generator.writer import Writer
from training.written import written_cases

_PER_KIND, _TILLS = 6, 200
_KINDS = {
    "invoice": "invoice service_invoice vat_invoice utility_bill hotel_folio phone_bill property_tax",
    "receipt": "restaurant_receipt shop_receipt kiosk_receipt",
    "statement": "bank_statement card_statement general_ledger portfolio_statement",
    "order": "purchase_order",
    "quotation": "quotation",
    "delivery_note": "packing_list",
    "remittance": "remittance_advice",
    "payslip": "payslip",
    "contract": "lease credit_facility",
}
_TYPE_OF = {kind: name for name, kinds in _KINDS.items() for kind in kinds.split()}
_WRITTEN = {
    "invoice": "invoices_english invoices_european",
    "receipt": "receipts_english receipts_european",
    "contract": "contracts",
    OTHER: "articles jobs tickets",
    None: "forms letters statements reports",
}
_RETITLED = ("credit_note", "quotation", "pro_forma", "order", "delivery_note", "statement", "reminder", "remittance")


@dataclass
class Sample:
    pages: list[Cues]
    type: str | None
    """None where it is not known."""
    group: str
    """Its kind or layout, which is held out as a whole."""
    schemas: list[dict[str, Any]] = field(default_factory=list)
    sibling: list[Cues] | None = None
    """Another document from the same sender."""


def pages_of(source: Document | str) -> list[Cues]:
    document = read_text(source) if isinstance(source, str) else source
    return [Cues(document, page) for page in sorted({line.page for line in document.lines})]


def rendered(folder: Path, read: Callable[[Path], Document]) -> list[Sample]:
    samples: dict[str, Sample] = {}
    counts: Counter[str] = Counter()
    for case in map(json.loads, (folder / "cases.jsonl").read_text("utf-8").splitlines()):
        kind, file = case["group"], case["file"]
        if file not in samples and counts[kind] < _PER_KIND:
            counts[kind] += 1
            samples[file] = Sample(pages_of(read(folder / file)), _TYPE_OF.get(kind, OTHER), kind)
        if file in samples:
            samples[file].schemas.append(case["schema"])
    return list(samples.values())


def public(cases: Path, read: Callable[[Path], Document]) -> list[Sample]:
    lines = map(json.loads, cases.read_text("utf-8").splitlines())
    return [Sample(pages_of(read(cases.parent / case["file"])), "invoice", case["id"]) for case in lines]


def tills(shared: Path, rng: Random) -> Iterator[Sample]:
    """Real receipts, as OCR gave them."""
    for name in ("receipts-sroie", "receipts-cord"):
        cases = [*map(json.loads, (shared / "data" / name / "train.jsonl").read_text("utf-8").splitlines())]
        for case in rng.sample(cases, min(len(cases), _TILLS)):
            yield _sample(case["input"], "receipt", case.get("group") or case["id"], rng)


def generated(count: int, rng: Random) -> Iterator[Sample]:
    for name, files in _WRITTEN.items():
        for case in written_cases(*files.split()):
            text = str(case.source)
            is_credit = name == "invoice" and re.search(
                r"CREDIT NOTE|AVOIR|Credit to:|(?i:gutschrift|credit memo)", text
            )
            yield _sample(text, None if is_credit else name, case.id, rng)
            if name in BILLS and not is_credit:
                yield _sample(_foreign(text, rng), name, case.id, rng)
    for number in range(count):
        yield _trade_document(rng)
        family, name = rng.choice(
            [("receipt", "receipt")] * 3
            + [
                ("invoice_prose", "invoice"),
                ("contract", "contract"),
                ("job", OTHER),
                ("prose", OTHER),
                ("form", OTHER),
            ]
        )
        if number % 2:
            text = FAMILIES[family](rng)["input"]
            text = _foreign(text, rng) if family == "receipt" and rng.random() < 0.3 else text
            yield _sample(text, name, f"{family}{number % 10}", rng)
        if number % 6 == 0:
            yield _sample(_paperwork(rng), OTHER, f"paperwork{number}", rng)
        if number % 20 == 0:
            yield _sample(_terms(rng.choice(lang.LANGUAGES), rng, titled=1), "terms", f"terms{number}", rng)


def _trade_document(rng: Random) -> Sample:
    """An invoice, or its layout under the title and wording of another type."""
    writer = Writer(rng, "regions", "invoice/*.ini")
    language, name = writer.language, rng.choice(["invoice"] * 8 + [*_RETITLED, "credit_note"])
    # The generator's own page numbers are decoration, and need not be true.
    bank = {**writer.bank, "@page": "Ref", "$page": "A"}
    if name != "invoice":
        weak = _entries(f"weak_title.{name}", language) * (rng.random() < 0.2)
        title = rng.choice(weak or _entries(f"document_title.{name}", language) or _entries(f"document_title.{name}"))
        title = title.capitalize() if rng.random() < 0.6 else title.upper()
        bank["title"] = f"{title} | {title} | {title} [No. |#|]{{$invoice_number}}"
        # Forms are made from an invoice's, so its captions often stay.
        if rng.random() < (0.5 if name in ("credit_note", "pro_forma", "reminder") else 0.9):
            bank["@invoice_number"] = f"{title.capitalize()} [No.|#|Nr.] | No. | Nr."
        if name not in ("credit_note", "pro_forma", "reminder"):
            bank["@invoice_date"] = "Date | Datum | Data"
            bank["@due_date"] = rng.choice(_entries(f"document_wording.{name}", language) or ["Date"]).capitalize()
            bank["terms"] = bank["introduction"] = "{thanks}"
    elif rng.random() < 0.15:
        bank["title"] = rng.choice(["[]", "[]", "Statement", "Account Statement", "Order {reference}", "Bill"])
    bank["credit_title"] = bank["title"]
    writer.bank = bank
    plan = writer.say("plan")
    text = write_invoice(writer, plan)
    if name != "invoice" and (usual := _entries(f"document_wording.{name}", language)):
        text += "\n" + "\n".join(rng.sample(usual, min(len(usual), rng.randint(0, 3))))
    if name == "delivery_note" and rng.random() < 0.7:
        text = re.sub(r"\d[\d.,]*[.,]\d\d\b(?![./])", "", text)
    if rng.random() < 0.3:
        text = _with_references(text, language, rng)
    if name == "invoice" and rng.random() < 0.1:
        text = _foreign(text, rng)
    return _sample(text, name, " ".join(plan.split()[:3]), rng, language)


def _with_references(text: str, language: str, rng: Random) -> str:
    """With other documents named in it, as a bill names its order or its terms."""
    lines = text.split("\n")
    for name in rng.choices(["order", "order", "delivery_note", "quotation", "contract", "terms", "other"], k=2):
        title = rng.choice(_entries(f"document_title.{name}", language)).title()
        number = (
            "" if name in ("terms", "other") else f"{rng.choice([': ', ' No. ', '    ', ' '])}{rng.randrange(10**6)}"
        )
        lines.insert(rng.randint(min(20 if not number else 5, len(lines)), len(lines)), title + number)
    return "\n".join(lines)


def _paperwork(rng: Random) -> str:
    """A dense form with small print, in which a few words of trade stand by chance."""
    blocks = [FAMILIES[family](rng)["input"] for family in rng.choices(["form", "form", "prose", "job"], k=5)]
    stray = [*lang.words("document_wording.invoice", "document_wording.receipt", language="en"), "receipt", "invoice"]
    blocks += [f"Enter here the {word} for the year, if there is any." for word in rng.sample(sorted(stray), 2)]
    blocks += [f"☐ Yes  ☐ No    Line {at}    {rng.randrange(9999)}.00" for at in range(rng.choice([0, 0, 4, 9]))]
    return "\n".join(blocks).replace("\f", "")


def _sample(text: str, name: str | None, group: str, rng: Random, language: str = "en") -> Sample:
    seed = rng.random()
    texts = [text, _renumbered(text, rng)]
    pages, sibling = (pages_of(_paged(each, name, language, Random(seed))) for each in texts)
    return Sample(pages, name, group, sibling=sibling if len(set(re.findall(r"\d+", text))) > 8 else None)


def _paged(text: str, name: str | None, language: str, rng: Random) -> str:
    """The text over pages, with what printers add: running heads, page numbers, terms, annexes and copies."""
    pages = text.split("\f")
    lines = pages[0].split("\n")
    is_trade = name not in (None, OTHER, "contract", "terms", "receipt")
    if len(pages) == 1 and len(lines) > 24 and name != "receipt" and rng.random() < 0.45:
        cut = rng.randint(len(lines) // 2, len(lines) - 3)
        pages = ["\n".join(lines[:cut]), "\n".join(lines[cut:])]
    head = "\n".join(lines[: rng.choice([2, 6, 14, 20])]) if rng.random() < 0.4 else ""
    foot = "\n".join(pages[-1].split("\n")[-3:]) if rng.random() < 0.3 and "\f" not in text else ""
    if is_trade and rng.random() < 0.12:
        rows = "\n".join(rng.choice(lines[len(lines) // 2 :]) for _ in range(rng.randint(4, 25)))
        title = rng.choice(_entries("document_title.annex", language)).title() * (rng.random() < 0.6)
        pages.append(f"{title}\n{_renumbered(rows, rng)}")
    pages = [f"{head * (at > 0)}\n{page}\n{foot * (at < len(pages) - 1)}" for at, page in enumerate(pages)]
    is_numbered = rng.random() < 0.45 and not re.search(rf"\b{lang.either('page_word')}\b", text, re.IGNORECASE)
    added = [_terms(language, rng, titled=0.7)] if is_trade and rng.random() < 0.15 else []
    if name == "contract" and rng.random() < 0.5:
        added = [f"Exhibit {rng.choice('AB1')}\n{FAMILIES[rng.choice(['contract', 'form'])](rng)['input']}"]
    if rng.random() < 0.5:
        pages, added = pages + added, []
    if is_numbered:
        word, of = (rng.choice(_entries(each, language) or _entries(each)) for each in ("page_word", "page_of"))
        form = rng.choice([f"{word.title()} {{}} {of} {{}}"] * 3 + [f"{word.title()} {{}}", "{}/{}", "- {} -"])
        skipped = rng.random() < 0.15
        for some in (pages, added)[: rng.randint(1, 2)]:
            some[skipped:] = [f"{page}\n{form.format(at, len(some))}" for at, page in enumerate(some, 1)][skipped:]
    copies = 2 if is_trade and rng.random() < 0.04 else 1
    return "\f".join(pages * copies + added)


def _terms(language: str, rng: Random, titled: float) -> str:
    clauses = " ".join(FAMILIES["contract"](rng)["input"].split()[30:]) + " liability warranty"
    body = textwrap.fill(clauses if language == "en" else _foreign(clauses, rng), rng.randint(70, 130))
    title = rng.choice(_entries("document_title.terms", language)).title() * (rng.random() < titled)
    return f"{title}\n{body}\n{' '.join(_entries('document_wording.terms', language))}"


def _renumbered(text: str, rng: Random) -> str:
    """The sender's next document: its own number, most dates and amounts changed, and its addresses as they were."""
    changed: dict[str, str] = {}
    own = pages_of(text)[0].number if text.strip() else None
    monthly = rng.random() < 0.3

    def change(match: re.Match[str]) -> str:
        figure = match[0]
        is_amount = re.search(r"[.,]\d\d$", figure) and not re.search(r"\d\d\.\d\d\.", figure)
        chance = 1 if figure.lower() == own else (not monthly) if is_amount else 0.1 if figure.isdigit() else 0.7
        if figure not in changed:
            other = re.sub(r"\d(?=\D*$)", lambda digit: str((int(digit[0]) + rng.randint(1, 8)) % 10), figure)
            changed[figure] = other if rng.random() < chance else figure
        return changed[figure]

    return re.sub(r"(?<![\w./-])(?!\d/\d\b)\w[\w./,-]+\d", change, text)


def _foreign(text: str, rng: Random) -> str:
    """As if in a language for which there are no word lists."""
    letters = "".join(rng.sample(string.ascii_lowercase, 26))
    return text.translate(str.maketrans(string.ascii_letters, letters + letters.upper()))


def _entries(name: str, language: str = "en") -> list[str]:
    try:
        return lang.listed(name, language)
    except KeyError:
        return []
