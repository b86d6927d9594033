"""CSV, told from prose by its delimiters."""

import csv
import io
import re
from collections.abc import Iterator
from itertools import groupby

from fieldwright.documents.grid import Block, table_row
from fieldwright.errors import DocumentError

_SAMPLE = 20_000
_EXCEL_HINT = re.compile(r'"?sep=(.)"?\r?\n')
_QUOTED = re.compile(r'(?<![^\s,;])"(?:[^"]|"")*+"(?![^\s,;])')
_FEWEST_PASTED_ROWS = 3


def blocks_of_csv(text: str) -> list[Block] | None:
    """The rows, or None if the text is not CSV."""
    hint = _EXCEL_HINT.match(text)
    delimiter = hint[1] if hint else _delimiter(text[:_SAMPLE])
    if delimiter is None:
        return None
    source = re.sub(rf'" ++(?=[{re.escape(delimiter)}\r\n])', '"', text[hint.end() :] if hint else text)
    try:
        return [table_row(map(_cell, row)) for row in _records(list(io.StringIO(source, newline="")), delimiter)]
    except (csv.Error, ValueError) as error:
        message = f"The CSV file cannot be read: {error}. Check that every quote is closed."
        raise DocumentError(message, "corrupt_document") from error


def _cell(field: str) -> str:
    # Exports write ="0042" so that Excel keeps the zeros.
    text = field.strip().replace("\t", " ")
    return text[2:-1] if text.startswith('="') and text.endswith('"') else text


def _records(lines: list[str], delimiter: str) -> Iterator[list[str]]:
    """The fields of each row. A quote that is never closed is no quote, so that it takes no other row with it."""
    start = width = 0
    while start < len(lines):
        following = map(lines.__getitem__, range(start, len(lines)))
        reader = csv.reader(following, delimiter=delimiter, skipinitialspace=True, strict=True)
        try:
            row, taken = next(reader), lines[start : start + reader.line_num]
        except csv.Error:
            row, taken = [], []
        # An inch mark further down closes it by chance, but each line between is then a whole row.
        if not taken or (len(taken) > 1 and width > 1 and all(line.count(delimiter) >= width - 1 for line in taken)):
            taken = [lines[start].rstrip("\r\n") + "\n"]
            row = next(csv.reader(taken, delimiter=delimiter, skipinitialspace=True))
            row[-1:] = row[-1].split(delimiter) if row[-1].endswith("\n") else row[-1:]
        start, width = start + len(taken), max(width, len(row))
        yield row


def with_tabs_for_delimiters(text: str) -> str:
    """The text, as long as before, with tabs between the fields of any CSV that was pasted into it."""
    for delimiter in ";,":
        text = "\n".join(_tabbed(text.split("\n"), delimiter))
    return text


def _tabbed(lines: list[str], delimiter: str) -> Iterator[str]:
    field_edge = re.compile(rf'"([^"]*)"|{delimiter}')
    for count, group in groupby(lines, key=lambda line: _QUOTED.sub("", line).count(delimiter)):
        rows = list(group)
        bare = [_QUOTED.sub('""', row) for row in rows]
        if count > 1 and len(rows) >= _FEWEST_PASTED_ROWS and not _is_code(rows[0]) and _is_tight(delimiter, bare):
            rows = [field_edge.sub(lambda edge: "\t" if edge[1] is None else f" {edge[1]} ", row) for row in rows]
        yield from rows


def _is_code(text: str) -> bool:
    return text.lstrip().startswith(("{", "[", "<"))


def _delimiter(sample: str) -> str | None:
    if _is_code(sample):
        return None
    lines = [line for line in _QUOTED.sub('""', sample).splitlines() if line.strip()]
    # Semicolons come first, since files that use them have commas in their numbers.
    for delimiter in ";,":
        delimited = [line for line in lines if delimiter in line]
        is_common = len(delimited) >= max(2, 0.6 * len(lines))
        if (is_common and _is_tight(delimiter, delimited)) or _is_regular(delimiter, lines):
            return delimiter
    return "\t" if any('\t""' in line or '""\t' in line for line in lines) else None


def _is_tight(delimiter: str, lines: list[str]) -> bool:
    """In prose a comma is followed by a space, or stands inside a number."""
    if 2 * sum("\t" in line or " | " in line for line in lines) > len(lines):
        return False
    text = "\n".join(lines)
    return len(re.findall(rf"(?<=\D){delimiter}(?=\S)|{delimiter}(?=[^\s\d])", text)) > 2 * text.count(f"{delimiter} ")


def _is_regular(delimiter: str, lines: list[str]) -> bool:
    """Whether every line has the same number of short fields, which prose has only by chance."""
    counts = {line.count(delimiter) for line in lines}
    words = sum(len(line.split()) for line in lines)
    return len(lines) > 3 and len(counts) == 1 and min(counts) > 1 and words < 2.5 * len(lines) * (min(counts) + 1)
