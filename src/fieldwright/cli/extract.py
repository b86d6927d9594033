"""The `extract` command."""

from __future__ import annotations

import json
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from fieldwright.cli.options import SchemaOption, read_input, resolve_schema, with_settings
from fieldwright.cli.terminal import console, emit, one_line, table, tell, warn
from fieldwright.errors import UsageError
from fieldwright.formats import Format, write
from fieldwright.limits import Limits
from fieldwright.settings import Settings

if TYPE_CHECKING:
    from fieldwright.extraction.result import Result

_DOUBTFUL_BELOW = 0.8
_QUOTE_WIDTH = 40
# These only restate how every XML or CSV file looks.
_USUAL_LOSSES = {"untyped", "root_added", "rows_repeated"}


@with_settings()
def command(
    settings: Settings,
    file: Annotated[Path | None, typer.Argument(metavar="FILE|-", help="The document; - is standard input.")] = None,
    text: Annotated[str | None, typer.Option(metavar="TEXT", help="The document's text, in place of a file.")] = None,
    schema: SchemaOption = "invoice",
    format: Annotated[
        Format | None,
        typer.Option(case_sensitive=False, help="The default is a table on a terminal, and JSON elsewhere."),
    ] = None,
    details: Annotated[bool, typer.Option("--details", help="Give each value's evidence and confidence.")] = False,
    with_text: Annotated[
        bool, typer.Option("--with-text", help="Give the details, and the text that the evidence points into.")
    ] = False,
) -> None:
    """Extract the data of one document."""
    source = _source(file, text, settings.limits)
    result = settings.extractor(resolve_schema(schema)).extract(source, password=settings.password)
    for warning in result.warnings:
        warn(warning)
    if format is None and sys.stdout.isatty() and not (details or with_text):
        _show(result)
    else:
        _write(result.to_dict(with_text=with_text) if details or with_text else result, format)
        # Those of the whole record, such as an unread part, put every value in doubt.
        for error in result.validation_errors:
            if error.path is None:
                warn(error)
    if result.partial:
        tell("Warning: The result is partial. Its validation errors say what is missing.")


def _source(file: Path | None, text: str | None, limits: Limits) -> str | bytes:
    if text is not None:
        if file is not None:
            raise UsageError("There is both a file and --text. Give one of them.")
        return text
    if file is None and sys.stdin.isatty():
        raise UsageError("There is no document. Give a file, --text, or pipe one in.")
    return read_input(file or Path("-"), limits)


def _write(data: Result | dict[str, Any], format: str | None) -> None:
    written = write(data, format or "json")
    for loss in written.losses:
        if loss.code not in _USUAL_LOSSES:
            tell(f"Warning: {loss.message}")
    emit(written.text)


def _show(result: Result) -> None:
    from rich.text import Text

    values = table("Field", "Value", "Confidence", "Source", numeric=("Confidence",))
    for path, value in _leaves(result.data, ""):
        if (found := result.fields.get(path)) is None:
            values.add_row(one_line(path), "–", style="dim")
            continue
        confidence = Text(f"{found.confidence:.2f}", "yellow" if found.confidence < _DOUBTFUL_BELOW else "green")
        shown = one_line(value if isinstance(value, str) else json.dumps(value))
        source = Text(style="dim")
        for place in found.evidence[:1]:
            source.append(one_line(f"p. {place.page}: {place.text}" if place.page else place.text))
        source.truncate(_QUOTE_WIDTH, overflow="ellipsis")
        values.add_row(one_line(path), shown, confidence, source)
    screen = console()
    screen.print(values)
    screen.print(
        f"\nConfidence {result.confidence:.2f}{'' if result.calibrated else ' (not calibrated)'}", style="bold"
    )
    for error in result.validation_errors:
        screen.print(one_line(f"{error.path}: {error.message}" if error.path else error.message), style="red")


def _leaves(value: Any, path: str) -> Iterator[tuple[str, Any]]:
    if isinstance(value, dict) and value:
        for key, child in value.items():
            yield from _leaves(child, f"{path}.{key}" if path else key)
    elif isinstance(value, list) and value:
        for index, item in enumerate(value):
            yield from _leaves(item, f"{path}[{index}]")
    else:
        yield path, value
