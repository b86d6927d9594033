"""The `batch` command."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from fieldwright.cli.options import SchemaOption, TimeoutOption, resolve_schema, with_settings
from fieldwright.cli.progress import progress
from fieldwright.cli.reader import extractor_with_reader
from fieldwright.cli.terminal import tell
from fieldwright.errors import UsageError
from fieldwright.settings import DEFAULT_TIME_LIMIT, Settings

if TYPE_CHECKING:
    from fieldwright.batch.cluster import Cluster
    from fieldwright.batch.pool import WorkerPool
    from fieldwright.batch.run import Tally

_OTHER_FORMATS = frozenset({".yaml", ".yml", ".xml", ".toml", ".tsv", ".xls", ".xlsx"})


@with_settings()
def command(
    settings: Settings,
    jobs: Annotated[Path, typer.Argument(metavar="JOBS.jsonl|DIR", help="A jobs file, or a folder of documents.")],
    output: Annotated[
        Path, typer.Option("--output", "-o", metavar="FILE", help="A .jsonl or .csv file. If it exists, resume.")
    ],
    schema: SchemaOption = "invoice",
    workers: Annotated[
        int | None, typer.Option(min=1, metavar="N", help="Local processes. The default is one a core, up to 8.")
    ] = None,
    scheduler: Annotated[
        str | None, typer.Option(metavar="ADDRESS", help="Run on this Dask cluster instead of local processes.")
    ] = None,
    timeout: TimeoutOption = DEFAULT_TIME_LIMIT,
) -> None:
    """Extract many documents, resuming where an earlier run stopped."""
    from fieldwright.batch.jobs import read_jobs
    from fieldwright.batch.output import open_output
    from fieldwright.batch.run import Batch
    from fieldwright.batch.spreadsheet import write_csv
    from fieldwright.batch.tasks import Planner
    from fieldwright.schemas import load_schema

    default_schema = load_schema(resolve_schema(schema), limits=settings.limits)
    target, lines = _destinations(output, jobs)
    ids = [str(job.id) for job in read_jobs(jobs, default_schema, ignored={target, lines})]
    if not ids:
        raise UsageError(f"There are no documents in {jobs}. Give a jobs file or a folder of documents.")
    planner = Planner(settings, Settings.extractor if scheduler else extractor_with_reader)
    with _workers(workers, scheduler, timeout) as pool, open_output(lines) as results, progress(len(ids)) as advance:
        batch = Batch(results, planner, pool, advance, lambda id, reason: tell(f"Failed: {id}: {reason}"))
        try:
            tally = batch.run(read_jobs(jobs, default_schema, ignored={target, lines}))
        finally:
            results.tidy(ids)
        if target != lines:
            write_csv(lines, target)
    _sum_up(tally, strangers=len(results.entries.keys() - ids), output=output)
    if tally.failed or tally.partial:
        raise typer.Exit(1)


def _destinations(output: Path, jobs: Path) -> tuple[Path, Path]:
    """The file that was asked for, and the JSON Lines that a later run resumes from; the same but for CSV."""
    from fieldwright.batch.spreadsheet import is_replaceable

    if output == Path("-") or (output.exists() and not output.is_file()):
        raise UsageError(f"The output {output} is not a regular file. Name a .jsonl or .csv file.")
    if output.suffix.lower() in _OTHER_FORMATS:
        raise UsageError(f"A batch cannot be written as {output.suffix}. Name a .jsonl or .csv file.")
    target = output.resolve()
    if target == jobs.resolve():
        raise UsageError(f"The output would overwrite the jobs in {jobs}. Name another file.")
    if output.suffix.lower() != ".csv":
        return target, target
    if not is_replaceable(target):
        raise UsageError(
            f"{output} is not batch output, so it was left alone. Choose another file, or delete this one."
        )
    return target, target.with_name(f"{target.name}.jsonl")


def _workers(count: int | None, scheduler: str | None, time_limit: float) -> WorkerPool | Cluster:
    from fieldwright.batch.cluster import Cluster
    from fieldwright.batch.pool import WorkerPool, default_size

    if scheduler is None:
        return WorkerPool(count or default_size(), time_limit)
    if count is not None:
        raise UsageError("A cluster has its own workers. Give --workers or --scheduler, not both.")
    return Cluster(scheduler, time_limit)


def _sum_up(tally: Tally, strangers: int, output: Path) -> None:
    if tally.outdated:
        tell(f"Replaced {tally.outdated:,} earlier results, whose document, settings or release was different.")
    if strangers:
        tell(f"Warning: Kept {strangers:,} earlier lines whose ids are not among these jobs.")
    counts = {"extracted": tally.extracted, "already done": tally.reused, "partial": tally.partial}
    parts = [f"{count:,} {name}" for name, count in {**counts, "failed": tally.failed}.items() if count]
    advice = " Run it again to retry what did not succeed." if tally.failed or tally.partial else ""
    tell(f"Wrote {output}: {', '.join(parts)}.{advice}")
