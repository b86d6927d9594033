"""The `schemas` command."""

import json
import sys
from typing import Annotated

import typer

from fieldwright.cli.options import resolve_schema
from fieldwright.cli.terminal import console, emit, one_line, table, warn
from fieldwright.settings import Settings


def command(
    name: Annotated[
        str | None, typer.Argument(metavar="NAME", help="A built-in name, or a schema in any other notation.")
    ] = None,
) -> None:
    """List the built-in schemas, or print one as JSON Schema."""
    from fieldwright.schemas import builtin_names, load_schema

    if name is not None:
        schema = load_schema(resolve_schema(name), limits=Settings.load().limits)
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
