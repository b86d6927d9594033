"""The `bench` command."""

from __future__ import annotations

import re
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from fieldwright.cli.options import with_settings
from fieldwright.cli.progress import progress
from fieldwright.cli.terminal import console, one_line, table, tell
from fieldwright.errors import UsageError
from fieldwright.settings import Settings

if TYPE_CHECKING:
    from fieldwright.evaluation.leaderboard import Standing
    from fieldwright.models.llm import LLM


@with_settings("base_url")
def command(
    settings: Settings,
    output: Annotated[Path, typer.Option("--output", "-o", metavar="DIR", help="Where responses and the page go.")],
    given: Annotated[list[str] | None, typer.Argument(metavar="TASKS.jsonl", help="By default, 50 that ship.")] = None,
    model: Annotated[
        list[str] | None, typer.Option(metavar="PROVIDER:NAME[@URL]...", help="The models and their addresses.")
    ] = None,
) -> None:
    """Rank models at writing the five formats, raw and guided. Run it again to resume."""
    from fieldwright.evaluation.leaderboard import SHIPPED_TASKS, bench, read_tasks

    tasks, specs = _sorted_out(given or [], model or [])
    llms = [llm for spec in specs or [""] if (llm := _llm(spec, settings))]
    if len({llm.name for llm in llms}) < len(llms):
        raise UsageError("Two models have the same name, so their rows could not be told apart. Rename one.")
    todo = read_tasks(tasks or SHIPPED_TASKS)
    with progress(len(todo) * (2 * len(llms) + 1), "responses") as advance:
        standings = bench(todo, llms, output, advance)
    _show(standings)
    tell(f"The leaderboard is {output / 'index.html'}.")


def _sorted_out(arguments: list[str], models: list[str]) -> tuple[Path | None, list[str]]:
    """The file of tasks and all the models. Of `--model A B`, Typer takes B for an argument."""
    more = [each for each in arguments if models and ":" in each and not Path(each).exists()]
    files = [Path(each) for each in arguments if each not in more]
    if len(files) > 1 or not all(map(Path.is_file, files)):
        raise UsageError(f"{files[-1]} is neither the one file of tasks nor a model. Give TASKS.jsonl --model P:NAME.")
    return next(iter(files), None), models + more


def _llm(spec: str, settings: Settings) -> LLM | None:
    """The model of `NAME` or `NAME@URL`; for no name, the one in the settings."""
    name, *address = re.split(r"@(?=https?://)", spec, maxsplit=1)
    return replace(settings, model=name or settings.model, base_url=address[0] if address else settings.base_url).llm()


def _show(standings: list[Standing]) -> None:
    ranking = table("Contestant", "Passed", "95% interval", "Parses", numeric=("Passed", "95% interval", "Parses"))
    for one in standings:
        interval = f"{one.passed.low:.2f}–{one.passed.high:.2f}"
        ranking.add_row(one_line(one.name), f"{one.passed.share:.2f}", interval, f"{one.valid.share:.2f}")
    console().print(ranking)
