"""Notice rows that do not add up to the total beside them, where the schema has no check that would."""

from collections.abc import Mapping
from typing import Any

from fieldwright.engines.layout.terms import name_terms, terms
from fieldwright.engines.tables.columns import columns_of
from fieldwright.engines.tables.vocabulary import summary_of
from fieldwright.errors import Problem
from fieldwright.schemas import Field, Schema

_MOST_ADJUSTMENTS = 6


def unbalanced(schema: Schema, data: Mapping[str, Any]) -> list[Problem]:
    """A problem for each list whose amounts, with or without a tax or discount beside it, give no stated total."""
    return _within(schema.root, data, schema)


def _within(record: Field, data: Any, schema: Schema) -> list[Problem]:
    problems = []
    for child in record.children if isinstance(data, Mapping) else ():
        if child.type == "object":
            problems += _within(child, data.get(child.name), schema)
        elif child.item and data.get(child.name) and (problem := _imbalance(child, record, data, schema)):
            problems.append(problem)
    return problems


def _imbalance(listed: Field, record: Field, data: Mapping[str, Any], schema: Schema) -> Problem | None:
    column = columns_of(listed, schema.checks).total
    if column is None or len(column.keys) > 1:
        return None
    if any(column.field.path in check.paths and check.scope is not listed.item for check in schema.checks):
        return None
    amounts = [row[column.keys[0]] for row in data[listed.name] if isinstance(row.get(column.keys[0]), int | float)]
    stated = {
        f: data[f.name] for f in record.children if f.kind == "amount" and isinstance(data.get(f.name), int | float)
    }
    totals = {field: value for field, value in stated.items() if _is_total_of(field, listed, record)}
    if not amounts or not totals:
        return None
    reachable = {sum(amounts)}
    for value in [value for field, value in stated.items() if field not in totals][:_MOST_ADJUSTMENTS]:
        reachable |= {each + sign * value for each in reachable for sign in (1, -1)}
    # Each row was rounded on its own.
    slack = 0.005 * (len(amounts) + 1)
    if any(abs(each - total) < slack for each in reachable for total in totals.values()):
        return None
    said = " and ".join(f"{field.path} is {value}" for field, value in totals.items())
    message = f"The rows add up to {round(sum(amounts), 4)}, but {said}. A row may be missing or misread."
    return Problem(listed.path, "check_failed", message)


def _is_total_of(field: Field, listed: Field, record: Field) -> bool:
    """Whether the field is a total, and neither that of a tax nor that of another list."""
    words = name_terms(field.name)
    others = {
        term for other in record.children if other.item and other is not listed for term in name_terms(other.name)
    }
    is_total = "total" in (summary_of(" ".join(words)), summary_of(" ".join(terms(field.description)[:2])))
    return is_total and not {"tax", "vat", "discount", *others}.intersection(words)
