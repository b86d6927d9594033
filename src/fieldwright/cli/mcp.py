"""The `mcp` command."""

from importlib.util import find_spec
from pathlib import Path
from typing import Annotated

import typer

from fieldwright.cli.options import resolve_schema, with_settings
from fieldwright.errors import UsageError
from fieldwright.settings import Settings


@with_settings()
def command(
    settings: Settings,
    folders: Annotated[
        list[Path] | None, typer.Argument(metavar="[FOLDER]...", help="Only files under these may be read.")
    ] = None,
    schema: Annotated[
        list[str] | None,
        typer.Option("--schema", metavar="SCHEMA", help="Also offer this JSON Schema file or module:Class by name."),
    ] = None,
) -> None:
    """Serve extraction to an assistant over the Model Context Protocol, on standard input and output."""
    if find_spec("mcp") is None:
        raise UsageError("The MCP server needs an extra. Run: pip install 'fieldwright[mcp]'", "missing_extra")
    from fieldwright.mcp.tools import server

    server(folders or [], settings, [*map(resolve_schema, schema or ())]).run("stdio")
