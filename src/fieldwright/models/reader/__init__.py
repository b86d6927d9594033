"""The local reader: a span model that finds answers in a passage, and a judge that weighs choices."""

from fieldwright.models.reader.loading import Reader, load
from fieldwright.models.reader.store import fetch, is_ready

__all__ = ["Reader", "fetch", "is_ready", "load"]
