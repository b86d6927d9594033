"""A run's scores and errors as one HTML file that loads nothing else."""

from collections import defaultdict
from collections.abc import Sequence

from fieldwright.evaluation import wording
from fieldwright.evaluation.calibration import reliability
from fieldwright.evaluation.comparison import Comparison
from fieldwright.evaluation.outcomes import Outcome
from fieldwright.evaluation.report.excerpts import flawed_case
from fieldwright.evaluation.summary import Part, Summary, outside_tables, scored_values
from fieldwright.evaluation.templates import templates
from fieldwright.settings import Settings

_MOST_POINTS = 500


def render(
    title: str,
    subject: str,
    outcomes: Sequence[Outcome],
    summary: Summary,
    comparison: Comparison | None,
    settings: Settings,
) -> str:
    """The page. `subject` is what was scored, and `settings` open the documents whose text the outputs do not carry."""
    flawed = [
        flawed_case(outcome, settings)
        for outcome in outcomes
        if outcome.output.error is None and not all(verdict.right for verdict in outcome.verdicts)
    ]
    errors = defaultdict(list)
    for number, case in enumerate(flawed):
        for flaw in case.flaws:
            errors[flaw.verdict.field].append((number, case, flaw))
    fields = _worst_first(summary.fields)
    page = templates(__name__).get_template("report.html")
    return page.render(
        title=title,
        subject=subject,
        names={outcome.case.id: outcome.case.name or outcome.case.id for outcome in outcomes},
        summary=summary,
        fields=fields,
        schemas=_worst_first(summary.schemas),
        errors={field: errors[field] for field in fields if field in errors},
        comparison=comparison,
        wording=wording,
        bins=reliability(scored_values(outside_tables(outcomes))),
        curve=summary.coverage[:: len(summary.coverage) // _MOST_POINTS + 1] + summary.coverage[-1:],
        flawed=flawed,
    )


def _worst_first(parts: dict[str, Part]) -> dict[str, Part]:
    return dict(sorted(parts.items(), key=lambda named: (named[1].f1 or 0, -named[1].values)))
