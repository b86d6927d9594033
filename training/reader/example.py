"""A training example of the reader: a text, and where it gives each field."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

FieldType = Literal["text", "number", "date", "list", "choice", "boolean", "question"]


@dataclass(frozen=True, slots=True)
class Label:
    """A field and its value in one text. With no spans and no choice, the text does not give it."""

    names: tuple[str, ...]
    """Several wordings of the field's name, or of the question. Each epoch draws one."""
    type: FieldType = "text"
    descriptions: tuple[str, ...] = ()
    spans: tuple[tuple[int, int], ...] = ()
    """A list's items; of a single value, each mention that counts."""
    choices: tuple[str, ...] = ()
    """Those of a boolean are yes and no."""
    choice: str | None = None


@dataclass(frozen=True, slots=True)
class Example:
    text: str
    labels: tuple[Label, ...]
    language: str = "en"
    group: str = ""
    """Examples of one group share a schema, and are held out together."""


def read_examples(path: Path) -> list[Example]:
    def frozen(value: object) -> object:
        return tuple(map(frozen, value)) if isinstance(value, list) else value

    def record(fields: dict) -> Example | Label:
        return (Example if "text" in fields else Label)(**{name: frozen(value) for name, value in fields.items()})

    with path.open(encoding="utf-8") as lines:
        return [json.loads(line, object_hook=record) for line in lines]
