"""The `batch` command."""

from __future__ import annotations

from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from fieldwright.cli.options import (
    CheckTypeOption,
    SchemasOption,
    SplitOption,
    TimeoutOption,
    inputs_of,
    resolve_schemas,
    with_settings,
)
from fieldwright.cli.progress import progress
from fieldwright.cli.reader import extractor_with_reader
from fieldwright.cli.terminal import tell
from fieldwright.disk import check_outputs
from fieldwright.errors import UsageError
from fieldwright.settings import DEFAULT_TIME_LIMIT, PREFIX, Settings

if TYPE_CHECKING:
    from fieldwright.batch.cluster import Cluster
    from fieldwright.batch.output import Census, Output
    from fieldwright.batch.pool import WorkerPool
    from fieldwright.batch.run import Tally

_OTHER_FORMATS = frozenset({".yaml", ".yml", ".xml", ".toml", ".tsv", ".xls", ".xlsm", ".ods"})
_MOST_NAMED = 10
_LEFT_OUT = {"other type": "of another type", "duplicate": "duplicate", "failed": "failed"}


@with_settings()
def command(
    settings: Settings,
    jobs: Annotated[Path, typer.Argument(metavar="JOBS.jsonl|DIR", help="A jobs file, or a folder of documents.")],
    output: Annotated[
        Path, typer.Option("--output", "-o", metavar="FILE", help="A .jsonl, .csv or .xlsx file. If it exists, resume.")
    ],
    schema: SchemasOption = None,
    check_type: CheckTypeOption = True,
    split: SplitOption = True,
    workers: Annotated[
        int | None, typer.Option(min=1, metavar="N", help="Local processes. The default is one a core, up to 8.")
    ] = None,
    scheduler: Annotated[
        str | None, typer.Option(metavar="ADDRESS", help="Run on this Dask cluster instead of local processes.")
    ] = None,
    timeout: TimeoutOption = DEFAULT_TIME_LIMIT,
) -> None:
    """Extract many documents, resuming where an earlier run stopped."""
    from fieldwright.batch.jobs import Job, read_jobs
    from fieldwright.batch.output import files_of, open_output
    from fieldwright.batch.run import Batch, check_ids
    from fieldwright.batch.tasks import Planner
    from fieldwright.schemas import load_schema

    if output.suffix.lower() in _OTHER_FORMATS:
        raise UsageError(f"A batch cannot be written as {output.suffix}. Name a .jsonl, .csv or .xlsx file.")
    check_outputs([output], [jobs])
    settings = replace(settings, check_type=check_type, split=split)
    spec = resolve_schemas(schema)
    written = files_of(output)
    cache = [folder for option, folder in settings.model_options if option == "cache"]
    skipped: list[str] = []
    ignored = [*written, *inputs_of(settings, spec), *cache]
    todo = read_jobs(jobs, [load_schema(each, limits=settings.limits) for each in spec], ignored, skipped.append)
    if skipped:
        more = f" and {len(skipped) - _MOST_NAMED:,} more" if skipped[_MOST_NAMED:] else ""
        tell(f"Passed over earlier output, system files and links to folders: {', '.join(skipped[:_MOST_NAMED])}{more}")
    if not (ids := [str(job.id) for job in todo()]):
        raise UsageError(f"There are no documents in {jobs}. Give a jobs file or a folder of documents.")
    check_outputs(written, [jobs, *inputs_of(settings, spec, (job for job in todo() if isinstance(job, Job)))])
    planner = Planner(settings, Settings.extractor if scheduler else extractor_with_reader, written[0].parent)
    with (
        _workers(workers, scheduler, timeout) as pool,
        open_output(output) as results,
        progress(len(ids), "jobs") as advance,
    ):
        if settings.model is None and any(entry.has_data for entry in results.entries.values()):
            # The results may be a model's, and offline ones would take their place.
            settings.refuse_without(f"{PREFIX}MODEL")
        check_ids(todo(), results, planner)
        batch = Batch(results, planner, pool, advance, lambda id, reason: tell(f"Failed: {id}: {reason}"))
        try:
            tally = batch.run(todo())
        finally:
            census = results.finish(ids)
    _sum_up(tally, census, results, ids, output)
    if tally.failed or tally.partial:
        raise typer.Exit(1)


def _workers(count: int | None, scheduler: str | None, time_limit: float) -> WorkerPool | Cluster:
    from fieldwright.batch.cluster import Cluster
    from fieldwright.batch.pool import WorkerPool, default_size

    if scheduler is None:
        return WorkerPool(count or default_size(), time_limit)
    if count is not None:
        raise UsageError("A cluster has its own workers. Give --workers or --scheduler, not both.")
    return Cluster(scheduler, time_limit)


def _sum_up(tally: Tally, census: Census, results: Output, ids: list[str], output: Path) -> None:
    if tally.outdated:
        tell(f"Replaced {tally.outdated:,} earlier results, whose document, settings or release was different.")
    if tally.set_aside:
        tell(f"{tally.set_aside:,} of them did not name their document, so they are kept in {results.aside}.")
    if census.problems:
        listed = ", ".join(f"{code} in {count:,}" for code, count in sorted(census.problems.items()))
        tell(f"Warning: Results have warnings or validation errors: {listed}.")
    if strangers := len(results.entries.keys() - ids):
        tell(f"Warning: Kept {strangers:,} earlier lines whose ids are not among these jobs.")
    counts = {"extracted": tally.extracted, "already done": tally.reused, "partial": tally.partial}
    parts = [f"{count:,} {name}" for name, count in {**counts, "failed": tally.failed}.items() if count]
    advice = " Run it again to retry what did not succeed." if tally.failed or tally.partial else ""
    tell(f"Wrote {output}: {', '.join(parts)}.{advice}")
    records = ", ".join(f"{count:,} {schema}" for schema, count in census.records.items()) or "none"
    check = f" ({census.others['check']:,} to check)" if census.others["check"] else ""
    left_out = ", ".join(
        f"{census.others[state]:,} {name}" for state, name in _LEFT_OUT.items() if census.others[state]
    )
    tell(f"Records: {records}{check}.{f' Left out: {left_out}.' if left_out else ''}")
