"""Notice labels that lose only for the way they are named or written."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from fieldwright.errors import Problem
from fieldwright.evaluation.matching import Verdict, same
from fieldwright.evaluation.outcomes import Outcome
from fieldwright.values import Conventions, parse

_CONVENTIONS = (Conventions(decimal=".", day_first=False), Conventions(decimal=",", day_first=True))
_MOST_NAMES = 5


def misnamed_labels(outcomes: Sequence[Outcome]) -> Problem | None:
    """A warning if cases label a field that no result has, such as `total` for `total_amount`."""
    known = {(parent, name) for each in outcomes for parent, name, _ in _fields(each.output.data)}
    parents = {parent for parent, _ in known}
    unknown = {
        parent + name
        for each in outcomes
        if each.output.error is None
        for parent, name, label in _fields(each.case.expected)
        if label is not None and parent in parents and (parent, name) not in known
    }
    if not unknown:
        return None
    names = ", ".join(sorted(unknown)[:_MOST_NAMES]) + (" and more" if len(unknown) > _MOST_NAMES else "")
    return Problem(
        None,
        "misnamed_label",
        f"No result has these labelled fields, so they count as missed: {names}. Name them as the schema does.",
    )


def miswritten_labels(outcomes: Iterable[Outcome]) -> Problem | None:
    """A warning if labels such as "22.04.2025" or "1,140.00" mean the very value that they count as wrong."""
    found = [(each.case.id, verdict) for each in outcomes for verdict in each.verdicts if _is_miswritten(verdict)]
    if not found:
        return None
    case, verdict = found[0]
    return Problem(
        None,
        "miswritten_label",
        f"{len(found):,} of the errors may only be labels in another form, such as {verdict.expected!r} for "
        f"{verdict.predicted!r} ({verdict.path} of case {case}). Write dates as YYYY-MM-DD and numbers unquoted.",
    )


def _fields(value: Any, parent: str = "") -> Iterator[tuple[str, str, Any]]:
    """Each key at any depth, after the path that leads to it, such as `line_items[].`, and with its value."""
    if isinstance(value, list):
        for item in value:
            yield from _fields(item, f"{parent.removesuffix('.')}[].")
    elif isinstance(value, dict):
        for name, inner in value.items():
            yield parent, name, inner
            yield from _fields(inner, f"{parent}{name}.")


def _is_miswritten(verdict: Verdict) -> bool:
    if verdict.predicted is None or not isinstance(verdict.expected, str) or same(verdict.predicted, verdict.expected):
        return False
    mentions = (
        parse("date" if isinstance(verdict.predicted, str) else "amount", verdict.expected, conventions)
        for conventions in _CONVENTIONS
    )
    return any(mention and same(verdict.predicted, mention.value) for mention in mentions)
