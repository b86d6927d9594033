"""What the user tells a model besides the schema."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from fieldwright.errors import UsageError
from fieldwright.schemas import Schema

if TYPE_CHECKING:
    from fieldwright.engines.llm.source import Source
    from fieldwright.values.mention import Scalar

_SHORTEST_TELLING, _SHORTEST_SENTENCE = 3, 5
"""In characters and in words. A count or a category may well be the same as in an example."""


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

    def prompt(self) -> str:
        shown = (
            f"Example document:\n{text}\nIts data: {json.dumps(data, ensure_ascii=False)}"
            for text, data in self.examples
        )
        caution = "The examples show only how to answer. Take no value from them." if self.examples else ""
        return "\n\n".join(filter(None, [self.instructions, *shown, caution]))

    def leaks(self, value: Scalar, source: Source) -> bool:
        """Whether an answer that the document does not state is an example's value, or is a text that quotes one."""
        wording = str(value).casefold()
        for text, known in ((text.casefold(), known) for text, data in self.examples for known in _values(data)):
            shown = str(known).casefold()
            if isinstance(known, bool) or len(shown.removesuffix(".0")) < _SHORTEST_TELLING:
                continue
            is_copied = shown in text or any(map(str.isdigit, shown))
            is_telling = is_copied or len(shown.split()) >= _SHORTEST_SENTENCE
            is_quoted = isinstance(value, str) and is_copied and re.search(rf"\b{re.escape(shown)}\b", wording)
            if (is_telling and (known == value or shown == wording)) or (is_quoted and not source.verbatim(shown)):
                return True
        return False


def _values(data: Any) -> Iterator[Scalar]:
    if isinstance(data, dict | list):
        for inner in data.values() if isinstance(data, dict) else data:
            yield from _values(inner)
    elif data is not None:
        yield data


def _fits(data: object, schema: Schema) -> bool:
    return isinstance(data, dict) and bool(schema.root.entry or data.keys() <= {each.name for each in schema.fields})
