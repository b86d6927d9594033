"""A schema as plain text, which can be stored and sent to a worker."""

from __future__ import annotations

import json
import sys
from dataclasses import dataclass, field, replace
from functools import lru_cache

from fieldwright.limits import Limits
from fieldwright.schemas import Schema, builtin_names, load_schema


@dataclass(frozen=True, slots=True)
class NamedSchema:
    """A schema that is known to be valid."""

    name: str
    fingerprint: str
    """Schemas with the same field names and types share it, and with it their profiles and exports."""
    definition: str = field(repr=False)

    @classmethod
    def of(cls, schema: Schema, name: str | None = None) -> NamedSchema:
        return cls(name or schema.name, schema.fingerprint, json.dumps(schema.json))


def builtin_schemas() -> dict[str, NamedSchema]:
    return {name: NamedSchema.of(load_schema(name)) for name in builtin_names()}


def vet(inline: str, limits: Limits) -> NamedSchema:
    """Check a schema that came with a request."""
    return NamedSchema.of(load_schema(inline, trusted=False, limits=limits))


@lru_cache(maxsize=32)
def compiled(schema: NamedSchema, limits: Limits) -> Schema:
    # Its size was judged as it was written, and shorthand grows when it is expanded.
    loaded = load_schema(json.loads(schema.definition), limits=replace(limits, max_schema_bytes=sys.maxsize))
    return replace(loaded, name=schema.name)
