"""Keep each paid answer on disk as it arrives, so that a run can resume."""

import hashlib
import json
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

from fieldwright.disk import writing


def key_of(*asked: object) -> str:
    return hashlib.sha256(json.dumps(asked).encode()).hexdigest()[:16]


def logged(log: Path) -> Iterator[Any]:
    """Every whole line. One that a killed run tore is asked for again."""
    lines = log.read_bytes().splitlines(keepends=True) if log.exists() else []
    if lines and not lines[-1].endswith(b"\n"):
        with writing(log), log.open("ab") as out:
            out.write(b"\n")
    for line in lines:
        with suppress(ValueError):
            yield json.loads(line)


def append(log: Path, entry: dict[str, Any]) -> None:
    with writing(log), log.open("a", encoding="utf-8") as out:
        out.write(json.dumps(entry) + "\n")
