"""What the user tells a model besides the schema."""

from __future__ import annotations

import json
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from fieldwright.errors import UsageError
from fieldwright.schemas import Schema


@dataclass(frozen=True, slots=True)
class Guidance:
    """Instructions, and the texts of other documents with their data."""

    instructions: str = ""
    examples: tuple[tuple[str, dict[str, Any]], ...] = ()

    @classmethod
    def of(cls, instructions: str, examples: Sequence[tuple[str, Any]], schemas: Sequence[Schema]) -> Guidance:
        """An example's data may be a dictionary or an instance of the schema's class."""
        from pydantic_core import to_json

        plain = tuple((text, json.loads(to_json(data, by_alias=True, fallback=str))) for text, data in examples)
        for number, (_, data) in enumerate(plain, 1):
            if not any(_fits(data, schema) for schema in schemas):
                names = ", ".join(field.name for field in schemas[0].fields)
                raise UsageError(f"The data of example {number} does not fit the schema. Use only its fields: {names}.")
        return cls(instructions, plain)

    def for_schema(self, schema: Schema) -> Guidance:
        return Guidance(self.instructions, tuple(each for each in self.examples if _fits(each[1], schema)))


def _fits(data: object, schema: Schema) -> bool:
    return isinstance(data, dict) and bool(schema.root.entry or data.keys() <= {each.name for each in schema.fields})
