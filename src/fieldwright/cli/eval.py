"""The `eval` command."""

from __future__ import annotations

import json
import os
from dataclasses import asdict
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated
from urllib.parse import urlsplit

import typer

from fieldwright.cli.options import SchemaOption, inputs_of, resolve_schema, with_settings
from fieldwright.cli.progress import progress
from fieldwright.cli.reader import extractor_with_reader
from fieldwright.cli.terminal import emit, tell, warn
from fieldwright.disk import check_outputs, write_file
from fieldwright.errors import FieldwrightError, UsageError
from fieldwright.evaluation.targets import STANDARD_TARGETS, Targets
from fieldwright.settings import Settings

if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator

    from fieldwright.evaluation.outputs import Output


@with_settings()
def command(
    settings: Settings,
    context: typer.Context,
    cases: Annotated[Path, typer.Argument(metavar="CASES", help="Ground truth, as JSON Lines, a JSON array or a ZIP.")],
    url: Annotated[str | None, typer.Option(metavar="ADDRESS", help="Score the server at this address.")] = None,
    api_key: Annotated[
        str | None, typer.Option(metavar="KEY", help="The server's key. The default is FIELDWRIGHT_API_KEY.")
    ] = None,
    results: Annotated[Path | None, typer.Option(metavar="OUT.jsonl", help="Score a saved batch.")] = None,
    against: Annotated[Path | None, typer.Option(metavar="OLD.jsonl", help="Compare with an earlier batch.")] = None,
    report: Annotated[Path | None, typer.Option(metavar="OUT.html", help="Write a self-contained report.")] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print the scores as JSON.")] = False,
    check: Annotated[bool, typer.Option("--check", help="Exit with 1 if a target is missed.")] = False,
    min_f1: Annotated[
        float, typer.Option(min=0, max=1, metavar="F1", help="The target for classic F1.")
    ] = STANDARD_TARGETS.min_f1,
    min_gap: Annotated[
        float, typer.Option(min=-1, max=1, metavar="GAP", help="The target for the calibration gap.")
    ] = STANDARD_TARGETS.min_gap,
    max_null_rate: Annotated[
        float, typer.Option(min=0, max=1, metavar="RATE", help="The null rate should stay under this.")
    ] = STANDARD_TARGETS.max_null_rate,
    schema: SchemaOption = None,
) -> None:
    """Measure extraction against ground truth."""
    from fieldwright.cli.scores import show_comparison, show_summary
    from fieldwright.evaluation.cases import read_cases
    from fieldwright.evaluation.comparison import compare
    from fieldwright.evaluation.labels import misnamed_labels, miswritten_labels
    from fieldwright.evaluation.outcomes import outcomes_of
    from fieldwright.evaluation.outputs import check_source, extracted, saved
    from fieldwright.evaluation.summary import summarise
    from fieldwright.schemas import load_schema

    # Only the options count here, since the variables serve every command.
    tuning = ("model", "base_url", "escalate_below", "profile", "locale")
    check_source(results, url, tuned=any(context.params[name] is not None for name in tuning))
    if report is not None and report.suffix.lower() not in (".html", ".htm"):
        raise UsageError(f"The report {report} would be HTML. Give it a name that ends in .html.")
    default_schema = resolve_schema(schema)
    if default_schema is not None and results is None and url is None:
        load_schema(default_schema, limits=settings.limits)  # A wrong option must not score as failed cases.
    labelled = read_cases(cases, default_schema)
    if report is not None:
        check_outputs([report], [cases, results, against, *inputs_of(settings, default_schema, labelled)])
    earlier = None if against is None else outcomes_of(labelled, saved(labelled, against))
    outputs: Iterable[Output]
    if results is not None:
        outputs = saved(labelled, results)
    elif url is not None:
        from fieldwright.evaluation.remote import requested

        outputs = requested(labelled, url, api_key or os.environ.get("FIELDWRIGHT_API_KEY"))
    else:
        outputs = extracted(labelled, partial(extractor_with_reader, settings), settings.password)
    outcomes = outcomes_of(labelled, _with_progress(outputs, len(labelled)))
    summary = summarise(outcomes, Targets(min_f1, min_gap, max_null_rate))
    comparison = None if earlier is None else compare(earlier, outcomes)

    if as_json:
        emit(json.dumps(asdict(summary) | ({"comparison": asdict(comparison)} if comparison else {}), indent=2))
    else:
        names = {case.id: case.name for case in labelled if case.name}
        show_summary(summary, names)
        if comparison:
            show_comparison(comparison, names)
    for problem in filter(None, (misnamed_labels(outcomes), miswritten_labels(outcomes))):
        warn(problem)
    if report is not None:
        from fieldwright.evaluation.report import render

        write_file(
            report, render(cases.name, _subject(settings, results, url), outcomes, summary, comparison, settings)
        )
        tell(f"Wrote {report}.")
    if summary.failed == summary.cases:
        raise FieldwrightError(f"No case gave a result. {summary.failures[0].message}")
    if check and not summary.passed:
        missed = ", ".join(target.score for target in summary.targets if target.met is False)
        raise FieldwrightError(f"The run misses its target for {missed}.")


def _subject(settings: Settings, results: Path | None, url: str | None) -> str:
    if results is not None:
        return f"Scored the results in {results.name}, with the profile that their batch was given."
    if url is not None:
        return f"Scored the server at {urlsplit(url).netloc.rpartition('@')[2]}, with the profiles that it had in use."
    profile = f"the profile {settings.profile.name}" if isinstance(settings.profile, Path) else "the default profile"
    return f"Scored {profile}, {f'with the model {settings.model}' if settings.model else 'without an LLM'}."


def _with_progress(outputs: Iterable[Output], total: int) -> Iterator[Output]:
    with progress(total) as advance:
        for output in outputs:
            advance()
            yield output
