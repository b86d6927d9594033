"""The `download` command."""

from pathlib import Path
from typing import Annotated

import typer

from fieldwright.cli.options import with_settings
from fieldwright.cli.terminal import tell
from fieldwright.settings import Settings


@with_settings("env_file")
def command(
    settings: Settings,
    to: Annotated[
        Path | None,
        typer.Option(metavar="FOLDER", help="Put it here, to be named with FIELDWRIGHT_READER on any machine."),
    ] = None,
) -> None:
    """Fetch the local reader ahead of time."""
    from fieldwright.models.reader import fetch

    named = settings.reader
    built = fetch(to or (None if isinstance(named, bool) else Path(named)))
    tell(f"The reader is ready in {built}.")
