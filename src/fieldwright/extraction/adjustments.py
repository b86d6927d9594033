"""Sums that fail only because the document adds or takes off an amount for which the schema has no field."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import replace
from itertools import chain, combinations, islice, product
from typing import Any, NamedTuple

from fieldwright.documents import Document, Span
from fieldwright.engines.candidate import overlap
from fieldwright.engines.draft import Draft
from fieldwright.engines.engine import Proposals
from fieldwright.engines.layout.terms import TermIndex, terms
from fieldwright.engines.tables import unbalanced
from fieldwright.errors import Problem
from fieldwright.schemas import Check, Schema
from fieldwright.values import Conventions, find

_MOST_STATED, _MOST_TOGETHER = 8, 3
_REACH = 120


class _Adjustment(NamedTuple):
    text: str
    amount: float


def judge_checks(data: Mapping[str, Any], draft: Draft, proposals: Proposals) -> tuple[list[Problem], list[Problem]]:
    """The checks that fail as errors, and as warnings those that the document's further amounts explain."""
    schema = proposals.schema
    failures = [(check, problem) for check in schema.checks for problem in check.failures(data)]
    found = _stated(draft, proposals.document, schema, proposals.conventions) if failures else ()
    stated = list(islice(found, _MOST_STATED))
    errors = [problem for problem in unbalanced(schema, data) if problem.path not in proposals.balanced]
    warnings = []
    for check, problem in failures:
        if (
            (problem.path or "").partition("[")[0] in proposals.balanced
            and "==" in check.text
            and len(check.operands) > 1
        ):
            difference = "an allowance, charge or duty in the e-invoice"
        else:
            explaining = _explaining(check, data, stated) if check.scope is schema.root else ()
            difference = " and ".join(repr(adjustment.text) for adjustment in explaining)
        if difference:
            message = f"{problem.message} The difference is {difference}, for which the schema has no field."
            warnings.append(replace(problem, code="adjusted", message=message))
        else:
            errors.append(problem)
    return errors, warnings


def _stated(draft: Draft, document: Document, schema: Schema, conventions: Conventions) -> Iterator[_Adjustment]:
    """The amounts that follow such a caption on its line, unless a value of the record cites them."""
    cited = [span for chosen in draft.values.values() for span in chosen.spans]
    for start, end in TermIndex(document.text).find(filter(None, map(terms, schema.adjustments))):
        rest = document.text[end : end + _REACH].partition("\n")[0]
        for found in find("amount", rest, conventions):
            span = Span(end + found.start, end + found.end)
            if found.value and "percent" not in found.traits and not overlap([span], cited):
                cited.append(span)
                yield _Adjustment(" ".join(document.text[start : span.end].split()), float(found.value))


def _explaining(check: Check, data: Mapping[str, Any], stated: list[_Adjustment]) -> tuple[_Adjustment, ...]:
    """The fewest adjustments that make the check hold when one of its amounts is moved by them."""
    values = check.values_in(data)
    amounts = [path for path, value in values.items() if isinstance(value, int | float)]
    for chosen in chain.from_iterable(combinations(stated, count) for count in range(1, _MOST_TOGETHER + 1)):
        # Documents print a deduction with a minus or without, so either sign is tried.
        shifts = map(sum, product(*((each.amount, -each.amount) for each in chosen)))
        if any(check.holds(values | {path: round(values[path] + by, 4)}) for by, path in product(shifts, amounts)):
            return chosen
    return ()
