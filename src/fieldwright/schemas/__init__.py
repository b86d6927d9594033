"""Every schema notation to one Schema."""

from fieldwright.schemas.checks import Check
from fieldwright.schemas.field import Field
from fieldwright.schemas.loading import SchemaSpec, builtin_names, load_schema
from fieldwright.schemas.schema import Schema

__all__ = ["Check", "Field", "Schema", "SchemaSpec", "builtin_names", "load_schema"]
