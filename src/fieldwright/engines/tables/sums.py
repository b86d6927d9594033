"""Notice rows that do not add up to the total beside them, where the schema has no check that would."""

from collections.abc import Collection, Iterator, Mapping
from itertools import islice
from typing import Any

from fieldwright.engines.layout.terms import name_terms, terms
from fieldwright.engines.tables.columns import Column, Columns, columns_of
from fieldwright.errors import Problem
from fieldwright.schemas import Field, Schema
from fieldwright.schemas.explanations import named, shortfall, summed
from fieldwright.structure.tables.wording import is_sum

_MOST_ADJUSTMENTS = 6
_ONE_SIDE = frozenset(terms("debit credit withdrawal deposit in out"))


def unbalanced(schema: Schema, data: Mapping[str, Any]) -> list[Problem]:
    """A problem for each list whose amounts, with or without a tax or discount beside it, give no stated total."""
    return _within(schema.root, data, schema)


def _within(record: Field, data: Any, schema: Schema) -> list[Problem]:
    problems = []
    for child in record.children if isinstance(data, Mapping) else ():
        if child.type == "object":
            problems += _within(child, data.get(child.name), schema)
        elif child.item and child.item.children and data.get(child.name):
            problems += islice(_imbalances(child, record, data, schema), 1)
    return problems


def _imbalances(listed: Field, record: Field, data: Mapping[str, Any], schema: Schema) -> Iterator[Problem]:
    """`total_hours` is held against the column `hours`, and a total that names no column against the amounts."""
    columns = columns_of(listed, schema.checks)
    stated = {f: data[f.name] for f in record.children if f.type != "boolean" and _is_number(data.get(f.name))}
    owners = {field: _summed_column(field, columns) for field in stated if _is_total_of(field, listed, record)}
    for column in columns.holding("number"):
        is_checked = any(column.field.path in check.paths and check.scope is not listed.item for check in schema.checks)
        totals = {field: stated[field] for field, owner in owners.items() if owner is column}
        amounts = [row[column.keys[1]] for row in data[listed.name] if _is_number(row.get(column.keys[1]))]
        if not (amounts and totals) or is_checked:
            continue
        is_money = column is columns.total
        adjustments = [value for f, value in stated.items() if is_money and f.kind == "amount" and f not in totals]
        if not _reaches(amounts, adjustments[:_MOST_ADJUSTMENTS], totals.values()):
            total = min(totals, key=lambda field: abs(totals[field] - sum(amounts)))
            subject = f"{summed(column.field)} add up to"
            gap = shortfall(subject, sum(amounts), named(total), totals[total], is_money=is_money)
            yield Problem(listed.path, "check_failed", f"{gap} A row may be missing or misread.")


def _is_number(value: Any) -> bool:
    return isinstance(value, int | float)


def _reaches(amounts: list[float], adjustments: list[float], totals: Collection[float]) -> bool:
    reachable = {sum(amounts)}
    for value in adjustments:
        reachable |= {each + sign * value for each in reachable for sign in (1, -1)}
    # Each row was rounded on its own.
    slack = 0.005 * (len(amounts) + 1)
    return any(abs(abs(each) - abs(total)) < slack for each in reachable for total in totals)


def _summed_column(total: Field, columns: Columns) -> Column | None:
    """Balances are not added up, and neither the debits nor the credits are the sum of all amounts."""
    words = set(name_terms(total.name)) - {"total"}
    numbers = [column for column in columns.holding("number") if not column.means("balance")]
    named = next((c for c in numbers if words == set(c.name) - {"total"} and c is not columns.price), None)
    is_of_all = total.kind == "amount" and columns.total in numbers and words.isdisjoint(_ONE_SIDE)
    return named or (columns.total if is_of_all else None)


def _is_total_of(field: Field, listed: Field, record: Field) -> bool:
    """Whether the field is a total, and neither that of a tax nor that of another list."""
    words = name_terms(field.name)
    others = {
        term for other in record.children if other.item and other is not listed for term in name_terms(other.name)
    }
    is_total = "total" in words or is_sum(field.name) or is_sum(" ".join(field.description.split()[:2]))
    return is_total and not {"tax", "vat", "discount", *others}.intersection(words)
