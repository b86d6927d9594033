"""Which of a user's fields means which value of an e-invoice."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from functools import cache, lru_cache
from typing import NamedTuple

from fieldwright.engines.layout import Captions
from fieldwright.engines.layout.terms import name_terms
from fieldwright.schemas import Field, Schema, load_schema

_LEAST_SCORE, _SAME_KIND = 0.7, 0.2
_SELLERS = ("vendor", "seller", "supplier", "merchant", "issuer")
_TAX_IDS = ("vat", "vat number", "vat id", "tax id", "tax number")
_MORE_LABELS = {
    "vendor_name": [f"{seller} name" for seller in _SELLERS],
    "vendor_tax_id": [f"{seller} {tax}" for seller in _SELLERS for tax in _TAX_IDS],
    "total_amount": ["total with tax", "total with vat"],
}
_PARTIES = ("customer", "buyer", "client", "bill to", "billing", "recipient")
# What the standards state beyond the built-in schema: the kind and other wordings of each.
_FURTHER = {
    "customer_address": ("address", [f"{party} address" for party in _PARTIES]),
    "customer_tax_id": ("tax_id", [f"{party} {tax}" for party in _PARTIES for tax in _TAX_IDS]),
    "delivery_date": ("date", ["date of supply", "service date", "delivered"]),
    "buyer_reference": ("identifier", ["reference", "customer reference", "your reference", "leitweg id"]),
    "amount_paid": ("amount", ["paid", "prepaid", "prepaid amount"]),
    "amount_due": ("amount", ["balance due", "amount payable", "balance", "outstanding"]),
}
_FURTHER_COLUMNS = {
    "product_code": ("identifier", ["sku", "item code", "code", "article number", "item number", "part number"]),
    "tax_rate": ("number", ["vat rate", "vat percent", "tax percent"]),
}


class Binding(NamedTuple):
    """The user's fields, each with the e-invoice's own field."""

    values: Mapping[Field, Field]
    lines: Field | None
    columns: Mapping[Field, Field]


@cache
def stated() -> Schema:
    """Every value that is read from the XML, described as a field."""
    source = load_schema("invoice").json["properties"]
    source = source | {
        name: source[name] | {"x-labels": [*source[name]["x-labels"], *more]} for name, more in _MORE_LABELS.items()
    }
    columns = source["line_items"]["items"]["properties"] | _described(_FURTHER_COLUMNS)
    lines = {"type": "array", "items": {"properties": columns}}
    return load_schema({"properties": source | _described(_FURTHER) | {"line_items": lines}})


def _described(further: Mapping[str, tuple[str, list[str]]]) -> dict[str, object]:
    return {
        name: {"type": "number" if kind in ("amount", "number") else "string", "x-kind": kind, "x-labels": labels}
        for name, (kind, labels) in further.items()
    }


@lru_cache(maxsize=64)
def bind(schema: Schema) -> Binding:
    """The lines go to the list that has the most of their columns, if it has a description or a price."""
    values = _pairs(_within(schema, None), _within(stated(), None))
    own = _within(stated(), stated().field_at(["line_items"]))
    lists = [each for each in schema.root.walk() if each.item and each.item.children and None not in each.keys]
    found = [Binding(values, each, _pairs(_within(schema, each), own)) for each in lists]
    found = [each for each in found if each.lines and _are_lines(each.lines, each.columns)]
    return max(found, key=lambda each: len(each.columns), default=Binding(values, None, {}))


def _are_lines(listed: Field, columns: Mapping[Field, Field]) -> bool:
    names = {column.name for column in columns.values()}
    if {"quantity", "unit_price"} & names:
        return len(names) > 1
    is_named = {*name_terms(listed.name)} & {*name_terms("items lines positions products services entries rows goods")}
    return bool(names and is_named)


def _within(schema: Schema, listed: Field | None) -> list[Field]:
    """The single values of a list's item, or those in no list."""
    prefix = (*listed.keys, None) if listed else ()
    return [
        leaf for leaf in schema.leaves if leaf.keys[: len(prefix)] == prefix and None not in leaf.keys[len(prefix) :]
    ]


def _pairs(fields: Iterable[Field], own: list[Field]) -> dict[Field, Field]:
    """Each field's name is read as if it were a caption. The best matches are paired first."""
    # Only a field without labels is also known by the synonyms of its name.
    captions = Captions([each for field in own for each in (field, replace(field, labels=()))])
    by_name = {field.name: field for field in own}
    matches = [
        (
            match.score * match.precision + _SAME_KIND * (field.kind == other.kind) + (field.name == other.name),
            field,
            other,
        )
        for field in fields
        for wording in _wordings(field)
        for other, match in captions.match(name_terms(wording)).items()
        if _may_hold(field, other) and match.precision > 0.9
    ]
    pairs: dict[Field, Field] = {}
    for score, field, other in sorted(matches, key=lambda match: -match[0]):
        if score >= _LEAST_SCORE and field not in pairs and by_name[other.name] not in pairs.values():
            pairs[field] = by_name[other.name]
    return pairs


def _wordings(field: Field) -> list[str]:
    """`seller.name` needs its parent to mean anything, and `totals.tax` does not."""
    keys = [key for key in (field.keys[field.keys.index(None) :] if None in field.keys else field.keys) if key]
    is_grouped = len(keys) > 1 and keys[-2].lower() in ("invoice", "header", "totals", "amounts", "summary", "payment")
    return [" ".join(keys[-2:]), *keys[-1:] * is_grouped, *field.labels]


def _may_hold(field: Field, other: Field) -> bool:
    if field.type == "boolean" or (field.choices and other.kind != "currency"):
        return False
    if field.type != "string":
        return other.type != "string" or (field.type, other.kind) == ("integer", "identifier")
    # Alone, the name of the tax means its amount.
    if field.path.lower() in ("vat", "gst") and not field.kind_declared:
        return other.kind == "amount"
    return not field.kind_declared or field.kind in (other.kind, "text", "identifier")
