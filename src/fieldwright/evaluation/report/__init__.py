"""A run's scores and errors as one HTML file that loads nothing else."""

from collections.abc import Sequence

from fieldwright.evaluation import wording
from fieldwright.evaluation.calibration import reliability
from fieldwright.evaluation.comparison import Comparison
from fieldwright.evaluation.outcomes import Outcome
from fieldwright.evaluation.report.excerpts import flawed_case
from fieldwright.evaluation.summary import Summary, outside_tables, scored_values
from fieldwright.evaluation.templates import templates
from fieldwright.settings import Settings

_MOST_POINTS = 500


def render(
    title: str, outcomes: Sequence[Outcome], summary: Summary, comparison: Comparison | None, settings: Settings
) -> str:
    """The page. `settings` open the documents whose text the outputs do not carry."""
    page = templates(__name__).get_template("report.html")
    return page.render(
        title=title,
        summary=summary,
        comparison=comparison,
        wording=wording,
        bins=reliability(scored_values(outside_tables(outcomes))),
        curve=summary.coverage[:: len(summary.coverage) // _MOST_POINTS + 1] + summary.coverage[-1:],
        flawed=[
            flawed_case(outcome, settings)
            for outcome in outcomes
            if outcome.output.error is None and not all(verdict.right for verdict in outcome.verdicts)
        ],
    )
