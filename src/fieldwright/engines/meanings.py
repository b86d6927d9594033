"""Which of a user's fields means which value of a bill, whatever it is called and in whichever language."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import cache, lru_cache
from itertools import product
from typing import NamedTuple

import numpy as np

from fieldwright import lang
from fieldwright.engines.wording import Index, contrast, wording
from fieldwright.models import meaning
from fieldwright.models.network import Matrix
from fieldwright.schemas import Field, Schema, load_schema
from fieldwright.structure.words import folded
from fieldwright.values import KINDS, Kind

ON_INVOICE = {"merchant_name": "vendor_name", "merchant_address": "vendor_address", "date": "invoice_date"}
"""The fields of `receipt` that `invoice` has under another name."""
FURTHER: dict[str, Kind] = {
    "customer_address": "address",
    "customer_tax_id": "tax_id",
    "delivery_date": "date",
    "buyer_reference": "identifier",
    "amount_paid": "amount",
    "amount_due": "amount",
}
FURTHER_COLUMNS: dict[str, Kind] = {"product_code": "identifier", "tax_rate": "number"}
"""What bills state beyond the built-in schemas."""
_OTHERS: dict[str, Kind] = {f"other_{kind}": kind for kind in ("identifier", "amount", "number", "date", "text")}
_MOST_FIELDS = 300
_ITSELF = 1.5
"""The score of a field that is copied from a built-in schema."""
_FAINTEST, _SAME_KIND, _BY_DESCRIPTION, _SECOND_CHOICE = 0.4, 0.12, 0.35, 0.15


class Meaning(NamedTuple):
    name: str
    """Of the field of `invoice`, or else of `receipt` or a further one."""
    score: float
    """About 1 where the user's name is a usual one."""


class _Known(NamedTuple):
    name: str
    kind: Kind
    wordings: list[str]


@lru_cache(maxsize=64)
def of_values(schema: Schema) -> dict[Field, Meaning]:
    return _assign([leaf for leaf in schema.leaves if None not in leaf.keys], _known(False))


def of_columns(schema: Schema, listed: Field) -> dict[Field, Meaning]:
    prefix = (*listed.keys, None)
    inside = [leaf for leaf in schema.leaves if leaf.keys[: len(prefix)] == prefix]
    return _assign([leaf for leaf in inside if None not in leaf.keys[len(prefix) :]], _known(True))


@cache
def _known(columns: bool) -> list[_Known]:
    listed = lang.groups("bill_column" if columns else "bill_field")
    kinds = (FURTHER_COLUMNS if columns else FURTHER) | _OTHERS
    known = {name: _Known(name, kind, [*listed[name]]) for name, kind in kinds.items() if name in listed}
    for leaf in (*load_schema("invoice").leaves, *load_schema("receipt").leaves):
        if (None in leaf.keys) == columns:
            name = ON_INVOICE.get(leaf.name, leaf.name)
            entry = known.setdefault(name, _Known(name, leaf.kind, [*listed.get(name, ())]))
            entry.wordings.extend([leaf.name, *leaf.labels, leaf.description])
    for (party, owners), (part, nouns) in product(lang.groups("bill_party").items(), lang.groups("of_party").items()):
        if entry_of_party := known.get(f"{party}_{part}"):
            entry_of_party.wordings.extend([*map(" ".join, product(owners, nouns)), *owners * (part == "name")])
    return list(known.values())


def _assign(fields: Sequence[Field], known: list[_Known]) -> dict[Field, Meaning]:
    """The best matches are paired first. A field whose meaning is taken has another only if that is nearly as good."""
    fields = [field for field in fields if field.type != "boolean"][:_MOST_FIELDS]
    matches, others, by_name = [], [], {each.name: each for each in known}
    for field in fields:
        same = by_name.get(ON_INVOICE.get(field.name, field.name))
        if same and field.description in same.wordings and _suits(field, same) >= 0:
            matches.append((_ITSELF, field, same.name))
        else:
            others.append(field)
    matches += _matches(others, known) if others else ()
    found: dict[Field, Meaning] = {}
    taken: set[str] = set()
    for score, field, name in sorted(matches, key=lambda match: -match[0]):
        if field not in found and name not in taken:
            found[field] = Meaning(name, score)
            taken |= {name} - _OTHERS.keys()
    return {field: found[field] for field in fields if field in found and found[field].name not in _OTHERS}


def _matches(fields: Sequence[Field], known: list[_Known]) -> Iterator[tuple[float, Field, str]]:
    asked = [wording(text) for field in fields for text in (*_names(field), field.description)]
    index = Index((text for each in known for text in each.wordings), asked)
    members = [np.array([index.number(text) for text in each.wordings]) for each in known]
    vectors = meaning.embed_all(index.texts)

    def likeness(text: str) -> Matrix:
        """To each known field: by its nearest wording, and by how many words any of its wordings explain."""
        match, senses = index.match(wording(text)), wording(text).senses
        words = np.sqrt(match.weights @ match.meant * index.share(match.meant_back))
        spelled = match.weights @ match.spelled * index.share(match.spelled_back)
        opposed = np.array([contrast(senses, each.senses) > 0 for each in index.wordings])
        each = (0.45 * words + 0.15 * spelled + 0.2 * vectors @ meaning.embed(text)) * (1 - 0.3 * opposed)
        met = np.array([match.meant[:, own].max(axis=1) for own in members])
        # The last word says what kind of thing the field is.
        unmet = ((1 - met) * match.weights / match.weights.max()).max(axis=1) + 0.5 * (1 - met[:, -1])
        scores: Matrix = np.array([each[own].max() for own in members]) + 0.2 * met @ match.weights - 0.2 * unmet
        return scores

    for field in fields:
        scores = np.max([likeness(name) for name in _names(field)], axis=0)
        if field.description:
            told = likeness(field.description)
            scores = np.maximum(scores + _BY_DESCRIPTION * (told - told.max()), 0.9 * told)
        scores += [_suits(field, each) + 0.05 * (field.name == each.name) for each in known]
        near = np.flatnonzero(scores > max(_FAINTEST, scores.max() - _SECOND_CHOICE))
        yield from ((float(scores[at]), field, known[at].name) for at in near)


def _names(field: Field) -> list[str]:
    """`seller.name` needs its parent to mean anything, and `totals.tax` does not."""
    keys = [key for key in (field.keys[field.keys.index(None) :] if None in field.keys else field.keys) if key]
    is_grouped = len(keys) > 1 and folded("bill_part").issuperset(meaning.words(keys[-2]))
    return [" ".join(keys[-2:]), *keys[-1:] * is_grouped, *field.labels[:8]]


def _suits(field: Field, known: _Known) -> float:
    """What the field's type and kind add to the score. They can rule a meaning out."""
    is_number = KINDS[known.kind].type != "string"
    if field.choices and known.kind != "currency" and known.name not in ("payment_method", *_OTHERS):
        return -1.0
    if field.type != "string":
        return _SAME_KIND if is_number else 0.0 if (field.type, known.kind) == ("integer", "identifier") else -1.0
    # Alone, the name of a tax means its amount.
    if field.kind == "tax_id" and not field.kind_declared and field.name.lower() in ("vat", "gst"):
        return _SAME_KIND * (known.kind == "amount")
    if field.kind == known.kind:
        return _SAME_KIND * (field.kind != "text")
    if field.kind in ("text", "identifier"):
        return -_SAME_KIND * (is_number or known.kind == "date")
    return -1.0 if field.kind_declared else -_SAME_KIND
