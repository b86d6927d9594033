"""The `convert` command."""

from pathlib import Path
from typing import Annotated

import typer

from fieldwright.cli.options import read_input
from fieldwright.cli.terminal import emit, tell
from fieldwright.errors import UsageError
from fieldwright.formats import FORMATS, Format, format_named, transcode
from fieldwright.settings import Settings


def command(
    file: Annotated[Path, typer.Argument(metavar="FILE|-", help="The document; - is standard input.")],
    to: Annotated[Format, typer.Option(case_sensitive=False, help="The format to write.")],
    source: Annotated[
        Format | None, typer.Option("--from", case_sensitive=False, help="The file's format, if not its extension.")
    ] = None,
) -> None:
    """Convert between JSON, YAML, XML, TOML and CSV, with a warning for anything lost."""
    from fieldwright.documents import decode

    written = transcode(decode(read_input(file, Settings.load().limits)), source or _format_of(file), to)
    for loss in written.losses:
        tell(f"Warning: {loss.message}")
    emit(written.text)


def _format_of(file: Path) -> Format:
    try:
        return format_named(file.suffix.removeprefix("."))
    except UsageError:
        raise UsageError(f"The name {file} does not tell its format. Add --from {'|'.join(FORMATS)}.") from None
