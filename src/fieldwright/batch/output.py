"""The output of a batch, which is also the record of its progress.

Every later release must open these lines: a Result with `id`, `fingerprint` and perhaps `source`, or `id` with
`error`. Keys may be added, and none may change its meaning.
"""

from __future__ import annotations

import json
import os
import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Any, BinaryIO, NamedTuple

from filelock import FileLock, Timeout

from fieldwright.batch.spreadsheet import check_untouched, write_csv
from fieldwright.disk import replacing, writing
from fieldwright.errors import FieldwrightError, UsageError

_LINE_START = b'{"id": '
_PLACE = re.compile(r"(line|item) \d+")
# Ends the lines of a run that has not finished. The CSV was made from the others, which is how we know its edits.
_PENDING = b" \n"


class Source(NamedTuple):
    """What a result was made from."""

    digest: str
    fields: str
    """The schema's fingerprint."""
    origin: str | None
    """A digest of the place that gave the job its id; None where the user wrote the id."""


class Entry(NamedTuple):
    """Where the latest line of a job is, and what it holds."""

    offset: int
    has_data: bool
    complete: bool
    fingerprint: str | None
    source: Source | None
    problems: tuple[str, ...]


def files_of(output: Path) -> tuple[Path, Path, Path]:
    """The output; its lines, which are the same file but for CSV; and where doubtful replacements are kept."""
    target = Path(os.path.realpath(output))
    lines = target.with_name(f"{target.name}.jsonl") if output.suffix.lower() == ".csv" else target
    return target, lines, lines.with_name(f"{lines.name}.replaced")


class Output:
    """Lines are appended as jobs finish, so a run that is killed loses only what was under way."""

    def __init__(self, output: Path, file: BinaryIO) -> None:
        self._target, self.path, self.aside = files_of(output)
        self._file = file
        self.entries: dict[str, Entry] = {}
        settled = self._read()
        if self._target != self.path:
            check_untouched(self._target, lambda: map(self._line_at, settled))
        self._checked = _stamp(self._target)

    def append(self, content: dict[str, Any]) -> Entry:
        with writing(self.path):
            offset = self._file.seek(0, os.SEEK_END)
            # ASCII, so that no tool takes a character of the document for the end of the line.
            self._file.write(json.dumps(content).encode() + _PENDING)
            self._file.flush()
        return self._index(content, offset)

    def content(self, entry: Entry) -> dict[str, Any]:
        content: dict[str, Any] = json.loads(self._line_at(entry.offset))
        return content

    def set_aside(self, entry: Entry) -> None:
        with writing(self.aside), self.aside.open("ab") as aside:
            aside.write(self._line_at(entry.offset))

    def finish(self, order: Iterable[str]) -> None:
        """End with one line and row for each id: those in `order` first, then any others as they were."""
        # The error of a line that did not parse is moot once the line has been mended.
        others = (id for id, entry in self.entries.items() if entry.has_data or not _PLACE.fullmatch(id))
        self.entries = {id: self.entries[id] for id in (*order, *others) if id in self.entries}
        offsets = [entry.offset for entry in self.entries.values()]
        with replacing(self.path) as draft:
            with draft.open("wb") as tidied:
                tidied.writelines(map(self._line_at, offsets))
            if self._target != self.path:
                with replacing(self._target) as sheet:
                    write_csv(lambda: map(self._line_at, offsets), sheet)
                    if _stamp(self._target) not in (None, self._checked):
                        raise FieldwrightError(
                            f"{self._target} was edited during the run, so it was left alone. The results are safe "
                            f"in {self.path.name}. Rename the CSV and run again."
                        )
            self._file.close()

    def _line_at(self, offset: int) -> bytes:
        self._file.seek(offset)
        return self._file.readline().rstrip() + b"\n"

    def _index(self, content: dict[str, Any], offset: int) -> Entry:
        has_data = "data" in content
        source = Source(*map(content["source"].get, Source._fields)) if "source" in content else None
        codes = {problem["code"] for key in ("validation_errors", "warnings") for problem in content.get(key, ())}
        complete = has_data and not content.get("partial")
        entry = Entry(offset, has_data, complete, content.get("fingerprint"), source, tuple(codes))
        self.entries[str(content["id"])] = entry
        return entry

    def _read(self) -> list[int]:
        """Index the lines, and give the offsets of those that the last finished run left."""
        offset = self._file.seek(0)
        line, settled = b"", []
        for number, line in enumerate(self._file, 1):
            if self._take(line, offset):
                settled += [] if line.endswith(_PENDING) else [offset]
            elif not _is_torn(line):
                raise UsageError(
                    f"Line {number} of {self.path} is not batch output, so the file was left alone. "
                    "Choose another output file, or delete this one."
                )
            offset += len(line)
        if line and not line.endswith(b"\n"):
            self._file.write(b"\n")
        return settled

    def _take(self, line: bytes, offset: int) -> Entry | None:
        with suppress(ValueError, LookupError, TypeError, AttributeError):
            content = json.loads(line)
            if ("data" in content or content["error"]["message"]) and not {"input", "file"} & content.keys():
                return self._index(content, offset)
        return None


@contextmanager
def open_output(output: Path) -> Iterator[Output]:
    """Open or create the output, which no other batch may be writing."""
    target, lines, _ = files_of(output)
    if not lines.exists():
        check_untouched(target, list)
    lock = FileLock(lines.with_name(f".{lines.name}.lock"))
    with ExitStack() as opened:
        with writing(lines):
            lines.parent.mkdir(parents=True, exist_ok=True)
            try:
                opened.enter_context(lock.acquire(blocking=False))
            except Timeout:
                raise FieldwrightError(f"Another batch is writing {lines}. Wait, or choose another output.") from None
            # Windows cannot remove an open file, and removes this one on release.
            opened.callback(_quietly, Path(lock.lock_file).unlink)
            file = lines.open("a+b")
            # A write that failed has been reported, and would fail again here.
            opened.callback(_quietly, file.close)
        yield Output(output, file)


def _quietly(step: Callable[[], None]) -> None:
    with suppress(OSError):
        step()


def _stamp(path: Path) -> tuple[int, int] | None:
    return (path.stat().st_mtime_ns, path.stat().st_size) if path.exists() else None


def _is_torn(line: bytes) -> bool:
    """Whether this is the start of one of our lines, or the zeros that a power cut leaves."""
    try:
        json.loads(line)
    except ValueError:
        return _LINE_START.startswith(line.strip(b"\0\r\n")[: len(_LINE_START) - 1])
    return False
