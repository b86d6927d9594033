"""The `schemas` command."""

import json
import sys
from pathlib import Path
from typing import Annotated

import typer

from fieldwright.cli.options import read_input, resolve_schema, with_settings
from fieldwright.cli.terminal import console, emit, one_line, table, warn
from fieldwright.errors import UsageError
from fieldwright.settings import Settings


@with_settings("password", "locale")
def command(
    settings: Settings,
    name: Annotated[
        str | None, typer.Argument(metavar="NAME", help="A built-in name, or a schema in any other notation.")
    ] = None,
    suggest: Annotated[
        Path | None, typer.Option(metavar="FILE|-", help="Draft a schema from this sample's captions and tables.")
    ] = None,
) -> None:
    """List the built-in schemas, print one as JSON Schema, or draft one from a sample."""
    from fieldwright.schemas import builtin_names, load_schema

    if suggest is not None:
        from fieldwright.extraction.suggestion import suggest_schema

        if name is not None:
            raise UsageError("Give either a schema's name or --suggest FILE, not both.")
        sample = read_input(suggest, settings.limits)
        draft = suggest_schema(sample, password=settings.password, locale=settings.locale, limits=settings.limits)
        emit(json.dumps(draft, indent=2, ensure_ascii=False))
    elif name is not None:
        schema = load_schema(resolve_schema(name), limits=settings.limits)
        for note in schema.notes:
            warn(note)
        emit(json.dumps(schema.json, indent=2, ensure_ascii=False))
    elif sys.stdout.isatty():
        listing = table("Schema", "Fields")
        for builtin in builtin_names():
            listing.add_row(builtin, one_line(", ".join(field.name for field in load_schema(builtin).fields)))
        console().print(listing)
    else:
        emit("\n".join(builtin_names()))
