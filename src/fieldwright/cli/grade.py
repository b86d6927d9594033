"""The `grade` command."""

import json
from dataclasses import asdict
from pathlib import Path
from typing import Annotated, Literal

import typer

from fieldwright.cli.options import read_input
from fieldwright.cli.terminal import emit
from fieldwright.errors import UsageError
from fieldwright.formats import Format
from fieldwright.settings import Settings


def command(
    file: Annotated[Path, typer.Argument(metavar="FILE|-", help="The response; - is standard input.")],
    format: Annotated[Format, typer.Option(case_sensitive=False, help="The format that it should be in.")],
    more: Annotated[list[str] | None, typer.Argument(hidden=True, metavar="PATH")] = None,
    require: Annotated[
        list[str] | None,
        typer.Option(metavar="PATH...", help="The paths that it must have, such as users[*].id."),
    ] = None,
    rules: Annotated[
        Literal["strict", "structeval"], typer.Option(help="structeval has looser paths and partial credit.")
    ] = "strict",
) -> None:
    """Check that a response parses and has every required path. Exits 1 if not."""
    from fieldwright.documents import decode
    from fieldwright.generation import grade

    if more and not require:
        raise UsageError(f"One file is graded at a time. If {more[0]!r} is a path, put --require before it.")
    paths = [*(require or ()), *(more or ())]
    verdict = grade(decode(read_input(file, Settings.load().limits)), format, paths, rules=rules)
    emit(json.dumps(asdict(verdict), indent=2, ensure_ascii=False))
    raise typer.Exit(0 if verdict.passed else 1)
