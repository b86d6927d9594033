"""The output of a batch, which is also the record of its progress.

Every later release must open these lines: a Result with `id`, `fingerprint` and perhaps `source`, or `id` with
`error`. A job of several documents has a line for each, with `job` and `job_lines`. Keys may be added, and none may
change its meaning.
"""

from __future__ import annotations

import json
import os
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import BinaryIO, NamedTuple

from filelock import FileLock, Timeout

from fieldwright.batch.lines import Duplicates, Line, outcome, remarks
from fieldwright.batch.spreadsheet import SUFFIXES, check_untouched, write_sheet
from fieldwright.disk import replacing, writing
from fieldwright.errors import FieldwrightError, UsageError

_LINE_START = b'{"id": '
_PLACE = re.compile(r"(line|item) \d+")
# Ends the lines of a run that has not finished. The sheet was made from the others, which is how we know its edits.
_PENDING = b" \n"


class Source(NamedTuple):
    """What a result was made from."""

    digest: str
    fields: str
    """The schema's fingerprint."""
    origin: str | None
    """A digest of the place that gave the job its id; None where the user wrote the id."""


class Entry(NamedTuple):
    """Where the latest lines of a job are, and what they hold."""

    offsets: tuple[int, ...]
    has_data: bool
    complete: bool
    fingerprint: str | None
    source: Source | None
    is_stale: bool


class Census(NamedTuple):
    """The documents of a finished output."""

    records: Counter[str]
    """By the name of their schema."""
    others: Counter[str]
    """By outcome, and under `check` the records that need a look."""
    problems: Counter[str]


def files_of(output: Path) -> tuple[Path, Path, Path]:
    """The output; its lines, which are the same file but for a sheet; and where doubtful replacements are kept."""
    target = Path(os.path.realpath(output))
    lines = target.with_name(f"{target.name}.jsonl") if output.suffix.lower() in SUFFIXES else target
    return target, lines, lines.with_name(f"{lines.name}.replaced")


class Output:
    """Lines are appended as jobs finish, so a run that is killed loses only what was under way."""

    def __init__(self, output: Path, file: BinaryIO) -> None:
        self._target, self.path, self.aside = files_of(output)
        self._file, self._suffix = file, output.suffix.lower()
        self.entries: dict[str, Entry] = {}
        settled = self._read()
        if self._target != self.path:
            check_untouched(self._target, self._suffix, lambda: map(self._line_at, settled))
        self._checked = _stamp(self._target)

    def append(self, lines: list[Line]) -> Entry:
        """Put these lines in the place of all that their job had."""
        offsets = []
        with writing(self.path):
            for line in lines:
                offsets.append(self._file.seek(0, os.SEEK_END))
                self._file.write(_encoded(line) + _PENDING)
            self._file.flush()
        entry = self.entries[_job_of(lines[0])] = _entry(dict(zip(offsets, lines, strict=True)))
        return entry

    def content(self, entry: Entry) -> list[Line]:
        return [json.loads(self._line_at(offset)) for offset in entry.offsets]

    def set_aside(self, entry: Entry) -> None:
        with writing(self.aside), self.aside.open("ab") as aside:
            aside.writelines(map(self._line_at, entry.offsets))

    def finish(self, order: Iterable[str]) -> Census:
        """End with each job's latest lines: those in `order` first, then any others as they were."""
        # The error of a line that did not parse is moot once the line has been mended.
        others = (id for id, entry in self.entries.items() if entry.has_data or not _PLACE.fullmatch(id))
        self.entries = {id: self.entries[id] for id in (*order, *others) if id in self.entries}
        census = Census(Counter(), Counter(), Counter())
        with replacing(self.path) as draft:
            with draft.open("wb") as tidied:
                for line in self._tidied():
                    tidied.write(_encoded(line) + b"\n")
                    _count(line, census)
            if self._target != self.path:
                with replacing(self._target) as sheet:
                    write_sheet(sheet, self._suffix, lambda: _lines_of(draft))
                    if _stamp(self._target) not in (None, self._checked):
                        raise FieldwrightError(
                            f"{self._target} was edited during the run, so it was left alone. The results are safe "
                            f"in {self.path.name}. Rename the spreadsheet and run again."
                        )
            self._file.close()
        return census

    def _tidied(self) -> Iterator[Line]:
        duplicates = Duplicates()
        for job, entry in self.entries.items():
            for line in self.content(entry):
                while str(line["id"]) != job and str(line["id"]) in self.entries:  # Another job is named `a#2`.
                    line["id"] += "#"
                yield duplicates.marked(line)

    def _line_at(self, offset: int) -> bytes:
        self._file.seek(offset)
        return self._file.readline().rstrip() + b"\n"

    def _read(self) -> list[int]:
        """Index the lines, and give the offsets of those that the last finished run left."""
        offset = self._file.seek(0)
        line, settled = b"", []
        unfinished: dict[str, dict[int, Line]] = {}
        for number, line in enumerate(self._file, 1):
            if self._take(line, offset, unfinished):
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

    def _take(self, line: bytes, offset: int, unfinished: dict[str, dict[int, Line]]) -> bool:
        """A job's lines replace its earlier ones only once they are all there, since a kill may fall between them."""
        with suppress(ValueError, LookupError, TypeError, AttributeError):
            content = json.loads(line)
            if ("data" in content or content["error"]["message"]) and not {"input", "file"} & content.keys():
                lines = unfinished.pop(job := _job_of(content), {})
                if any(content["id"] == earlier["id"] for earlier in lines.values()):
                    lines = {}
                lines[offset] = content
                if len(lines) < content.get("job_lines", 1):
                    unfinished[job] = lines
                    if (kept := self.entries.get(job)) and kept.has_data and kept.offsets[0] not in lines:
                        return True
                self.entries[job] = _entry(lines)
                return True
        return False


def _entry(lines: dict[int, Line]) -> Entry:
    first = next(iter(lines.values()))
    has_data = "data" in first
    source = Source(*map(first["source"].get, Source._fields)) if "source" in first else None
    is_whole = len(lines) == first.get("job_lines", 1) and not any(line.get("partial") for line in lines.values())
    is_stale = "stale_result" in _codes(first)
    return Entry(tuple(lines), has_data, has_data and is_whole, first.get("fingerprint"), source, is_stale)


def _job_of(line: Line) -> str:
    return str(line.get("job", line["id"]))


def _codes(line: Line) -> set[str]:
    return {problem["code"] for key in ("validation_errors", "warnings") for problem in line.get(key, ())}


def _count(line: Line, census: Census) -> None:
    if (state := outcome(line)) == "record":
        census.records[line.get("schema", "unnamed")] += 1
        census.others["check"] += any(remarks(line))
        census.problems.update(_codes(line))
    else:
        census.others[state] += 1


def _encoded(line: Line) -> bytes:
    # ASCII, so that no tool takes a character of the document for the end of the line.
    return json.dumps(line).encode()


def _lines_of(path: Path) -> Iterator[bytes]:
    with path.open("rb") as file:
        yield from file


@contextmanager
def open_output(output: Path) -> Iterator[Output]:
    """Open or create the output, which no other batch may be writing."""
    target, lines, _ = files_of(output)
    if not lines.exists():
        check_untouched(target, output.suffix.lower(), list)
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
