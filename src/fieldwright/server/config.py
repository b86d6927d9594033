"""The operator's choices for one server."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from fieldwright.server.schemas import NamedSchema
from fieldwright.settings import Settings


@dataclass(frozen=True, kw_only=True)
class Config:
    """No request can change any of this."""

    settings: Settings
    schemas: Mapping[str, NamedSchema]
    database: str | None = field(repr=False)
    keys: frozenset[str] = field(repr=False)
    hosts: frozenset[str]
    """The names, besides `localhost`, under which a server without keys may be reached."""
    workers: int
    time_limit: float
    max_requests: int
