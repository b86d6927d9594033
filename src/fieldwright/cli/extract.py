"""The `extract` command."""

from __future__ import annotations

import json
import os
import stat
import sys
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from fieldwright.batch.lines import DOUBTFUL_BELOW, origin
from fieldwright.cli.options import (
    CheckTypeOption,
    SchemasOption,
    SplitOption,
    read_input,
    resolve_schemas,
    with_settings,
)
from fieldwright.cli.terminal import console, emit, one_line, table, tell, warn
from fieldwright.errors import UsageError
from fieldwright.formats import Format, write
from fieldwright.limits import Limits
from fieldwright.settings import Settings

if TYPE_CHECKING:
    from fieldwright.extraction.result import Result

_QUOTE_WIDTH = 40
# These only restate how every XML or CSV file looks.
_USUAL_LOSSES = {"untyped", "root_added", "rows_repeated"}


@with_settings()
def command(
    settings: Settings,
    file: Annotated[Path | None, typer.Argument(metavar="FILE|-", help="The document; - is standard input.")] = None,
    text: Annotated[str | None, typer.Option(metavar="TEXT", help="The document's text, in place of a file.")] = None,
    schema: SchemasOption = None,
    every: Annotated[bool, typer.Option("--all", help="Give a list, with each document in the file.")] = False,
    pages: Annotated[str | None, typer.Option(metavar="RANGE", help="Read only these pages, such as 2-4,7.")] = None,
    check_type: CheckTypeOption = True,
    split: SplitOption = True,
    format: Annotated[
        Format | None,
        typer.Option(case_sensitive=False, help="The default is a table on a terminal, and JSON elsewhere."),
    ] = None,
    details: Annotated[bool, typer.Option("--details", help="Give each value's evidence and confidence.")] = False,
    with_text: Annotated[
        bool, typer.Option("--with-text", help="Give the details, and the text that the evidence points into.")
    ] = False,
) -> None:
    """Extract the data of one document, or of each in a file."""
    source = _source(file, text, settings.limits)
    extractor = replace(settings, check_type=check_type, split=split).extractor(resolve_schemas(schema))
    options: dict[str, Any] = {"password": settings.password, "pages": pages}
    results = extractor.extract_all(source, **options) if every else [extractor.extract(source, **options)]
    for warning in dict.fromkeys(warning for result in results for warning in result.warnings):
        warn(warning)
    if format is None and sys.stdout.isatty() and not (details or with_text):
        for result in results:
            _show(result, headed=every)
    else:
        records = [result.to_dict(with_text=with_text) if details or with_text else result for result in results]
        _write(_listed(records, format) if every else records[0], format)
        # Those of the whole record, such as an unread part, put every value in doubt.
        for error in dict.fromkeys(error for result in results for error in result.validation_errors):
            if error.path is None:
                warn(error)
    if any(result.partial for result in results):
        tell("Warning: The result is partial. Its validation errors say what is missing.")


def _listed(records: list[Any], format: str | None) -> Any:
    return {"xml": {"results": {"result": records}}, "toml": {"results": records}}.get(format or "", records)


def _source(file: Path | None, text: str | None, limits: Limits) -> str | bytes:
    if text is not None:
        if file is not None:
            raise UsageError("There is both a file and --text. Give one of them.")
        return text
    if file is None and sys.stdin.isatty():
        raise UsageError("There is no document. Give a file, --text, or pipe one in.")
    return read_input(file or Path("-"), limits)


def _write(data: Any, format: str | None) -> None:
    written = write(data, format or "json")
    for loss in written.losses:
        if loss.code not in _USUAL_LOSSES:
            tell(f"Warning: {loss.message}")
    if format == "csv" and _is_new_file():
        from fieldwright.formats.csv import as_file

        sys.stdout.buffer.write(as_file(written.text))
    else:
        emit(written.text)


def _is_new_file() -> bool:
    """Whether standard output is a file that a spreadsheet may open, and not a pipe or the middle of one."""
    with suppress(OSError):
        found = os.fstat(sys.stdout.fileno())
        return stat.S_ISREG(found.st_mode) and not found.st_size
    return False


def _show(result: Result, *, headed: bool) -> None:
    from rich.text import Text

    values = table("Field", "Value", "Confidence", "Source", numeric=("Confidence",))
    for path, value in _leaves(result.data, ""):
        if (found := result.fields.get(path)) is None:
            values.add_row(one_line(path), "–", style="dim")
            continue
        confidence = Text(f"{found.confidence:.2f}", "yellow" if found.confidence < DOUBTFUL_BELOW else "green")
        shown = one_line(value if isinstance(value, str) else json.dumps(value))
        source = Text(style="dim")
        for place in found.evidence[:1]:
            source.append(one_line(f"p. {place.page}: {place.text}" if place.page else place.text))
        source.truncate(_QUOTE_WIDTH, overflow="ellipsis")
        values.add_row(one_line(path), shown, confidence, source)
    screen = console()
    if headed:
        file, pages, type = origin(result.to_dict()).values()
        screen.rule(one_line(", ".join(filter(None, (type or result.schema, file, pages and f"p. {pages}")))))
    if result.fits:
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
