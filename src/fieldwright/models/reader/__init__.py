"""The local reader: an encoder that finds the values of many fields in one pass over a passage."""

from fieldwright.models.reader.loading import load
from fieldwright.models.reader.store import fetch, is_ready

__all__ = ["fetch", "is_ready", "load"]
