"""The `download` command."""

from pathlib import Path
from typing import Annotated

import typer

from fieldwright.cli.terminal import tell
from fieldwright.settings import Settings


def command(
    to: Annotated[
        Path | None,
        typer.Option(metavar="FOLDER", help="Put it here, to be named with FIELDWRIGHT_READER on any machine."),
    ] = None,
) -> None:
    """Fetch the local reader ahead of time."""
    from fieldwright.models.reader import fetch

    named = Settings.load().reader
    built = fetch(to or (None if isinstance(named, bool) else Path(named)))
    tell(f"The reader is ready in {built.parent}.")
