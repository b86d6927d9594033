"""Which cases of a source are used, and what a converter makes of each."""

import json
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

SELECTIONS = Path(__file__).with_name("selections")


@dataclass(frozen=True)
class Entry:
    """One line of a selection. Where the id does not say where the case is, `repository` and `path` do."""

    id: str
    repository: str = ""
    path: str = ""
    group: str = ""
    unlabelled: list[str] = field(default_factory=list)
    """Fields whose label in the source is ambiguous, or is not stated in the text."""
    model_labels: dict[str, Any] = field(default_factory=dict)
    """Labels that a language model wrote. No person has reviewed them."""


@dataclass(frozen=True)
class Converted:
    source: dict[str, str]
    """The case's `input` or `file`."""
    schema: str | dict[str, Any]
    expected: dict[str, Any]
    group: str = ""
    files: dict[str, str | bytes] = field(default_factory=dict)


def read_selection(name: str) -> list[Entry]:
    return [Entry(**json.loads(line)) for line in (SELECTIONS / f"{name}.jsonl").read_bytes().splitlines()]


def file_case(entry: Entry, content: bytes, schema: str, expected: dict[str, Any]) -> Converted:
    path = f"files/{entry.id}{Path(entry.path).suffix}"
    return Converted({"file": path}, schema, expected, files={path: content})


def text_case(text: str, schema: dict[str, Any], expected: dict[str, Any], group: str) -> Converted:
    """A case whose schema, which many share, is a file."""
    path = f"schemas/{schema['title']}.schema.json"
    return Converted({"input": text}, path, expected, group, {path: json.dumps(schema, indent=2)})
