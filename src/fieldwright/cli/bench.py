"""The `bench` command."""

from __future__ import annotations

import re
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from fieldwright.cli.options import SchemaOption, inputs_of, resolve_schema, with_settings
from fieldwright.cli.progress import progress
from fieldwright.cli.terminal import console, one_line, table, tell
from fieldwright.disk import check_outputs, writing
from fieldwright.errors import UsageError
from fieldwright.settings import Settings

if TYPE_CHECKING:
    from fieldwright.models.llm import LLM


@with_settings("base_url", "escalate_below", "profile", "locale", "password")
def command(
    settings: Settings,
    output: Annotated[Path, typer.Option("--output", "-o", metavar="DIR", help="Where responses and the page go.")],
    given: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="FILE.jsonl", help="Tasks, or labelled cases as for eval. By default, 50 tasks that ship."
        ),
    ] = None,
    model: Annotated[
        list[str] | None, typer.Option(metavar="PROVIDER:NAME[@URL]...", help="The models and their addresses.")
    ] = None,
    schema: SchemaOption = None,
) -> None:
    """Rank models at extracting your documents, or at writing the five formats. Run it again to resume."""
    from fieldwright.evaluation.leaderboard import SHIPPED_TASKS
    from fieldwright.evaluation.records import read_records

    file, specs = _sorted_out(given or [], model or [])
    llms = [llm for spec in specs or [""] if (llm := _llm(spec, settings))]
    with writing(output):
        output.mkdir(parents=True, exist_ok=True)
    if (
        file
        and (first := next(read_records(file), None))
        and '"expected"' in first.text
        and "expected" in first.parse()
    ):
        _rank_extraction(file, schema, llms, output, settings)
    elif schema:
        raise UsageError("--schema serves labelled cases. Give a file whose lines have `expected`, or leave it out.")
    else:
        _rank_generation(file or SHIPPED_TASKS, llms, output)


def _sorted_out(arguments: list[str], models: list[str]) -> tuple[Path | None, list[str]]:
    """The one file and all the models. Of `--model A B`, Typer takes B for an argument."""
    more = [each for each in arguments if models and ":" in each and not Path(each).exists()]
    files = [Path(each) for each in arguments if each not in more]
    if len(files) > 1 or not all(map(Path.is_file, files)):
        raise UsageError(f"{files[-1]} is neither the one file of tasks nor a model. Give TASKS.jsonl --model P:NAME.")
    return next(iter(files), None), models + more


def _llm(spec: str, settings: Settings) -> LLM | None:
    """The model of `NAME` or `NAME@URL`; for no name, the one in the settings."""
    name, *address = re.split(r"@(?=https?://)", spec, maxsplit=1)
    return replace(settings, model=name or settings.model, base_url=address[0] if address else settings.base_url).llm()


def _rank_generation(file: Path, llms: list[LLM], output: Path) -> None:
    from fieldwright.evaluation.leaderboard import bench, read_tasks

    check_outputs([output / name for name in ("index.html", "leaderboard.json", "responses.jsonl")], [file])
    tasks = read_tasks(file)
    with progress(len(tasks) * (2 * len(llms) + 1), "responses") as advance:
        standings = bench(tasks, llms, output, advance)
    columns = ("Passed", "95% interval", "Parses")
    ranking = table("Contestant", *columns, numeric=columns)
    for one in standings:
        interval = f"{one.passed.low:.2f}–{one.passed.high:.2f}"
        ranking.add_row(one_line(one.name), f"{one.passed.share:.2f}", interval, f"{one.valid.share:.2f}")
    console().print(ranking)
    tell(f"The leaderboard is {output / 'index.html'}.")


def _rank_extraction(file: Path, spec: str | None, llms: list[LLM], output: Path, settings: Settings) -> None:
    from fieldwright.cli.reader import extractor_with_reader
    from fieldwright.evaluation.cases import read_cases
    from fieldwright.evaluation.leaderboard.extraction import bench_extraction
    from fieldwright.evaluation.leaderboard.page import figure

    cases = read_cases(file, schema := resolve_schema(spec))
    written = [output / name for name in ("extraction.html", "extraction.json", "extractions.jsonl")]
    check_outputs(written, [file, *inputs_of(settings, schema, cases)])
    extractor_with_reader(replace(settings, model=None, escalate_below=None), cases[0].schema)
    with progress(len(cases) * (3 * len(llms) + 1), "results") as advance:
        standings = bench_extraction(cases, llms, output, settings, advance)
    columns = ("F1", "Table F1", "ECE", "Seconds", "$ per 1,000")
    ranking = table("Contestant", *columns, numeric=columns)
    for one in standings:
        ranking.add_row(one_line(one.name), *map(figure, (one.f1, one.table_f1, one.ece, one.seconds, one.cost)))
    console().print(ranking)
    tell(f"The leaderboard is {written[0]}.")
