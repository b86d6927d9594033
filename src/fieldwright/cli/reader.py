"""Get the local reader ready once for a run of many documents."""

from __future__ import annotations

from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

from fieldwright.cli.terminal import tell
from fieldwright.errors import ModelError
from fieldwright.settings import Settings

if TYPE_CHECKING:
    from fieldwright.extraction.extractor import Extractor


def extractor_with_reader(settings: Settings, schema: Any) -> Extractor:
    """An extractor whose reader is fetched outside any document's time limit, or missed with one warning."""
    extractor = settings.extractor(schema)
    if extractor.needs_reader:
        _prepare(settings.reader)
    return extractor


@cache
def _prepare(reader: Path | bool) -> None:
    from fieldwright.models.reader import fetch, is_ready

    if isinstance(reader, Path):
        if not is_ready(reader):
            tell(f"Warning: Going on without the reader. Run `fieldwright download --to {reader}` to put it there.")
        return
    try:
        fetch()
    except ModelError as error:
        tell(f"Warning: Going on without the reader. {error}")
