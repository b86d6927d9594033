"""Read the records of a jobs, ground-truth or results file."""

from __future__ import annotations

import json
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain
from pathlib import Path
from typing import Any

from fieldwright.documents import decode
from fieldwright.errors import FormatError, UsageError


@dataclass(frozen=True, slots=True)
class Record:
    """One line of JSON Lines, or one item of a JSON array. It is parsed on demand, so a bad one can fail alone."""

    path: Path
    number: int
    """Its position among the records, from 1."""
    place: str
    """Such as `line 3`."""
    text: str

    def parse(self) -> dict[str, Any]:
        try:
            content = json.loads(self.text, strict=False)
        except (ValueError, RecursionError) as error:
            cause = getattr(error, "msg", error)
            raise self.error(f"is not valid JSON ({cause}). Put one whole JSON object on each line.") from None
        if not isinstance(content, dict):
            raise self.error("is not a JSON object. Put one whole JSON object on each line.")
        return content

    def error(self, complaint: str) -> FormatError:
        return FormatError(f"{self.place.capitalize()} of {self.path} {complaint}")


def read_records(path: Path) -> Iterator[Record]:
    """Stream JSON Lines, or read a JSON array whole."""
    lines = ((at, line) for at, line in enumerate(_lines(path), 1) if line.strip())
    for number, (at, line) in enumerate(lines, 1):
        if number == 1 and line.lstrip().startswith("["):
            yield from _items(path, "\n".join(chain([line], (rest for _, rest in lines))))
        else:
            yield Record(path, number, f"line {at}", line.strip())


def _items(path: Path, text: str) -> Iterator[Record]:
    try:
        items = json.loads(text, strict=False)
    except (ValueError, RecursionError) as error:
        raise FormatError(f"{path} is not a valid JSON array: {error}. Mend it, or use JSON Lines.") from None
    for number, item in enumerate(items, 1):
        yield Record(path, number, f"item {number}", json.dumps(item))


def _lines(path: Path) -> Iterator[str]:
    try:
        with path.open("rb") as head:
            unicode_form = json.detect_encoding(head.read(4))
        # Where a line ends depends on the Unicode form. Each is decoded alone, as files get joined and appended to.
        with path.open(encoding=unicode_form, errors="surrogateescape") as stream:
            for line in stream:
                yield decode(line.encode(errors="surrogateescape")).removesuffix("\n")
    except OSError as error:
        raise UsageError(f"Cannot read {path}: {error.strerror}. Give the path of a JSON Lines file.") from error
    except UnicodeError as error:
        raise FormatError(f"{path} is not a text file. Save it as UTF-8 JSON Lines.") from error
