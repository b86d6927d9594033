"""A credit note's amounts and quantities are negative, however it prints them."""

from __future__ import annotations

import math
from collections import defaultdict
from dataclasses import replace

from fieldwright import lang
from fieldwright.documents import Document
from fieldwright.engines.builtin import closest_builtin, meanings
from fieldwright.engines.candidate import Keys
from fieldwright.engines.draft import Draft
from fieldwright.extraction.weights import builtin_name
from fieldwright.models import meaning
from fieldwright.parts.division import Divider
from fieldwright.parts.offers import Offer
from fieldwright.schemas import Field, Schema

_TOTALS = ("total_amount", "subtotal", "tax_amount")


def is_signed(offer: Offer) -> bool:
    """Whether a credit note is negative under this schema."""
    return offer.is_bill or closest_builtin(offer.schema) is not None


def is_negated(document: Document, schema: Schema) -> bool:
    """Whether the first document of a file that fits is a credit note, which extraction makes negative."""
    offer = Offer(schema, builtin_name(schema))
    if not document.lines or not is_signed(offer):
        return False
    parts = Divider([offer]).divide(document, range(1, document.page_count + 1))
    return next((part.is_credit for part in parts if part.offer), False)


def negate(draft: Draft, schema: Schema) -> None:
    """Totals become negative. Other amounts turn together if they are printed positive, so a discount stays opposed."""
    groups: dict[Keys, dict[Keys, float]] = defaultdict(dict)
    for keys, chosen in draft.values.items():
        if isinstance(chosen.value, int | float) and not isinstance(chosen.value, bool):
            holder = next((keys[:at] for at, key in enumerate(keys) if isinstance(key, int)), ())
            groups[holder][keys] = chosen.value
    totals = {field for field, own in meanings(schema, "invoice").items() if own.name in _TOTALS}
    for holder, numbers in groups.items():
        roles = {keys: _role(schema.field_at(keys), totals) for keys in numbers}
        amounts = [value for keys, value in numbers.items() if roles[keys] in ("total", "amount")]
        main = sum(amounts) if holder else max(amounts, key=abs, default=0)
        turn = -1 if main > 0 else 1
        signed = {keys: -abs(value) if roles[keys] == "total" else turn * value for keys, value in numbers.items()}
        rows: dict[Keys, dict[str | None, Keys]] = defaultdict(dict)
        for keys in numbers:
            rows[keys[:-1]][roles[keys]] = keys
        for keys, value in numbers.items():
            row = rows[keys[:-1]]
            sign = signed[row["amount"]] or -1 if "amount" in row and holder else -1
            if roles[keys] == "price":
                signed[keys] = abs(value) if sign < 0 and "quantity" in row else value
            elif roles[keys] == "quantity":
                is_discount = sign > 0 and numbers.get(row.get("price", ()), 0) >= 0
                signed[keys] = abs(value) if is_discount else -abs(value)
            if roles[keys] and signed[keys] != value:
                draft.values[keys] = replace(draft.values[keys], value=signed[keys])
                turned = math.copysign(1, signed[keys])
                if others := draft.runners_up.get(keys):
                    draft.runners_up[keys] = [replace(each, value=turned * abs(float(each.value))) for each in others]


def _role(field: Field, totals: set[Field]) -> str | None:
    words = set(meaning.words(field.name))

    def names(*lists: str) -> bool:
        return not words.isdisjoint(meaning.words(" ".join(word for name in lists for word in lang.words(name))))

    if names("percent", "rate_word"):
        return "price" if field.is_money else None
    if field.name in _TOTALS or field in totals:
        return "total" if None not in field.keys else "amount"
    if names("price_word") and not names("total_word") and None in field.keys:
        return "price"
    if names("quantity_word"):
        return "quantity"
    return "amount" if field.kind == "amount" else None
