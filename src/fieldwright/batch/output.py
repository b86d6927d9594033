"""The output of a batch, which is also the record of its progress.

Every later release must open these lines: a Result with `id` and `fingerprint`, or `id` with `error`. Keys may be
added, and none may change its meaning.
"""

from __future__ import annotations

import json
import os
import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, BinaryIO, NamedTuple

from filelock import FileLock, Timeout

from fieldwright.batch.jobs import JobId
from fieldwright.errors import FieldwrightError, UsageError

_LINE_START = b'{"id": '


def result_line(id: JobId, result: dict[str, Any], fingerprint: str | None) -> bytes:
    return _line({"id": id, **result, "fingerprint": fingerprint})


def error_line(id: JobId, error: FieldwrightError) -> bytes:
    return _line({"id": id, "error": {"code": error.code, "message": str(error)}})


def _line(content: dict[str, Any]) -> bytes:
    # ASCII, so that no tool takes a character of the document for the end of the line.
    return json.dumps(content).encode() + b"\n"


class Entry(NamedTuple):
    """Where the latest line of a job is, and whether it holds a whole result."""

    offset: int
    complete: bool
    fingerprint: str | None


class Output:
    """Lines are appended as jobs finish, so a run that is killed loses only what was under way."""

    def __init__(self, path: Path, file: BinaryIO) -> None:
        self._path = path
        self._file = file
        self.entries: dict[str, Entry] = {}
        self._read()

    def append(self, line: bytes) -> Entry:
        offset = self._file.seek(0, os.SEEK_END)
        self._file.write(line)
        self._file.flush()
        return self._index(json.loads(line), offset)

    def tidy(self, order: Iterable[str]) -> None:
        """Finish with one line for each id: those in `order` first, then any others as they were."""
        with replacing(self._path) as draft, draft.open("wb") as tidied:
            for name in dict.fromkeys([*order, *self.entries]):
                if entry := self.entries.get(name):
                    self._file.seek(entry.offset)
                    tidied.write(self._file.readline())
            self._file.close()

    def _index(self, content: dict[str, Any], offset: int) -> Entry:
        complete = "data" in content and not content.get("partial")
        entry = self.entries[str(content["id"])] = Entry(offset, complete, content.get("fingerprint"))
        return entry

    def _read(self) -> None:
        offset = self._file.seek(0)
        line = b""
        for number, line in enumerate(self._file, 1):
            if (content := _parsed(line)) is not None:
                self._index(content, offset)
            elif not _is_torn(line):
                raise UsageError(
                    f"Line {number} of {self._path} is not batch output, so the file was left alone. "
                    "Choose another output file, or delete this one."
                )
            offset += len(line)
        if line and not line.endswith(b"\n"):
            self._file.write(b"\n")


@contextmanager
def open_output(path: Path) -> Iterator[Output]:
    """Open or create the output, which no other batch may be writing."""
    path.parent.mkdir(parents=True, exist_ok=True)
    lock = FileLock(path.with_name(f".{path.name}.lock"))
    try:
        lock.acquire(blocking=False)
    except Timeout:
        raise FieldwrightError(f"Another batch is writing {path}. Wait for it, or choose another output.") from None
    try:
        with path.open("a+b") as file:
            yield Output(path, file)
    finally:
        with suppress(OSError):  # Windows cannot remove an open file, and removes this one on release.
            Path(lock.lock_file).unlink()
        lock.release()


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """A draft that takes the file's place in one step, once it is safely on disk."""
    draft = path.with_name(f".{path.name}.draft")
    try:
        draft.touch()
        if path.exists():
            shutil.copymode(path, draft)
        yield draft
        with draft.open("ab") as written:
            os.fsync(written.fileno())
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def _parsed(line: bytes) -> dict[str, Any] | None:
    try:
        content = json.loads(line)
    except ValueError:
        return None
    is_output = isinstance(content, dict) and "id" in content and ("data" in content or "error" in content)
    return content if is_output and not {"input", "file"} & content.keys() else None


def _is_torn(line: bytes) -> bool:
    """Whether this is the start of one of our lines, or the zeros that a power cut leaves."""
    try:
        json.loads(line)
    except ValueError:
        return _LINE_START.startswith(line.strip(b"\0\r\n")[: len(_LINE_START) - 1])
    return False
