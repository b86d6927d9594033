"""The `inspect` command."""

from pathlib import Path
from typing import Annotated

import typer

from fieldwright.cli.options import read_input, with_settings
from fieldwright.cli.terminal import tell
from fieldwright.disk import check_outputs, write_file
from fieldwright.settings import Settings


@with_settings("password")
def command(
    settings: Settings,
    file: Annotated[Path, typer.Argument(metavar="FILE|-", help="The document; - is standard input.")],
    output: Annotated[Path, typer.Option("--output", "-o", metavar="FILE", help="The HTML page to write.")],
) -> None:
    """Draw the tables, pairs, tick boxes and sections that are found in a document, as one HTML page."""
    from fieldwright.cli.inspection import inspection

    check_outputs([output], [file, settings.env_file])
    write_file(output, inspection(file.name, read_input(file, settings.limits), settings.password, settings.limits))
    tell(f"Wrote {output}.")
