"""Mistakes as models and the offline engines make them."""

from dataclasses import replace
from datetime import date, timedelta
from random import Random
from typing import Any

from fieldwright.engines.candidate import Keys
from fieldwright.engines.draft import Draft, renumbered
from fieldwright.schemas import Field, Schema

_INVENTIONS = ("John Smith", "Acme Corporation", "123 Main Street", "AB-12345", "Standard", "New York")


def spoiled(field: Field, label: Any, rate: float, others: list[Any], dice: Random) -> Any:
    """The label with that share of its values wrong: invented, left out, cut short or one of the `others`."""
    if field.children:
        labels = label if isinstance(label, dict) else {}
        return {each.name: spoiled(each, labels.get(each.name), rate, others, dice) for each in field.children}
    if field.item:
        kept = [item for item in label or () if dice.random() > rate / 3]
        return [spoiled(field.item, item, rate, others, dice) for item in kept + kept[:1] * (dice.random() < rate / 3)]
    if dice.random() >= rate:
        return label
    if field.choices or field.type == "boolean":
        return dice.choice([*(field.choices or (True, False)), None])
    mistake, is_number = dice.random(), field.type != "string"
    alike = [
        each
        for each in others
        if isinstance(each, str) != is_number and each != label and (_day(each) is not None) == (field.kind == "date")
    ]
    if mistake < 0.35 and alike:
        return dice.choice(alike)
    if mistake < 0.5 and label is not None:
        words = label.split() if isinstance(label, str) else []
        return " ".join(words[:-1]) if dice.random() < 0.5 and len(words) > 1 else None
    if is_number:
        return round(dice.uniform(0.2, 3) * (label if isinstance(label, int | float) else 100), dice.choice([0, 2]))
    if field.kind == "date":
        return ((_day(label) or date(2025, 6, 1)) + timedelta(dice.randint(-45, 45))).isoformat()
    return dice.choice(_INVENTIONS)


def misread(draft: Draft, schema: Schema, rate: float, dice: Random) -> Draft:
    """The draft as sure as before, with that share of its values lost or taken from elsewhere.

    The offline engines were fitted on documents like these, and err more often on a user's.
    """
    values, missed = dict(draft.values), dict(draft.missed)
    by_kind: dict[object, list[Keys]] = {}
    for keys in draft.values:
        by_kind.setdefault((schema.field_at(keys).type, schema.field_at(keys).kind), []).append(keys)
    for keys, chosen in draft.values.items():
        if dice.random() >= rate:
            continue
        field = schema.field_at(keys)
        rivals = [*draft.runners_up.get(keys, ()), *(draft.values[each] for each in by_kind[field.type, field.kind])]
        rivals = [each for each in rivals if each.value != chosen.value]
        if rivals and dice.random() < 0.7:
            values[keys] = replace(dice.choice(rivals[:3]), probability=chosen.probability)
        else:
            missed[keys] = 1 - values.pop(keys).probability
    for keys, chance in draft.missed.items():
        if draft.runners_up.get(keys) and dice.random() < rate:
            values[keys] = replace(draft.runners_up[keys][0], probability=dice.uniform(0.4, 1 - chance / 2))
            del missed[keys]
    return replace(draft, values=renumbered(values), missed=missed)


def _day(value: Any) -> date | None:
    try:
        return date.fromisoformat(value)
    except (TypeError, ValueError):
        return None
