"""Notice labels that lose only for the way they are written."""

from collections.abc import Iterable

from fieldwright.errors import Problem
from fieldwright.evaluation.matching import Verdict, same
from fieldwright.evaluation.outcomes import Outcome
from fieldwright.values import Conventions, parse

_CONVENTIONS = (Conventions(decimal=".", day_first=False), Conventions(decimal=",", day_first=True))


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


def _is_miswritten(verdict: Verdict) -> bool:
    if verdict.predicted is None or not isinstance(verdict.expected, str) or same(verdict.predicted, verdict.expected):
        return False
    mentions = (
        parse("date" if isinstance(verdict.predicted, str) else "amount", verdict.expected, conventions)
        for conventions in _CONVENTIONS
    )
    return any(mention and same(verdict.predicted, mention.value) for mention in mentions)
