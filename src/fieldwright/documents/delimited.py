"""CSV, told from prose by its delimiters."""

import csv
import io
import re

from fieldwright.documents.grid import Block, table_row
from fieldwright.errors import DocumentError

_SAMPLE = 20_000
_EXCEL_HINT = re.compile(r'"?sep=(.)"?\r?\n')
_QUOTED = re.compile(r'"[^"]*"')


def blocks_of_csv(text: str) -> list[Block] | None:
    """The rows, or None if the text is not CSV."""
    hint = _EXCEL_HINT.match(text)
    delimiter = hint[1] if hint else _delimiter(text[:_SAMPLE])
    if delimiter is None:
        return None
    source = io.StringIO(text[hint.end() :] if hint else text, newline="")
    try:
        return [
            table_row(map(str.strip, row)) for row in csv.reader(source, delimiter=delimiter, skipinitialspace=True)
        ]
    except (csv.Error, ValueError) as error:
        message = f"The CSV file cannot be read: {error}. Check that every quote is closed."
        raise DocumentError(message, "corrupt_document") from error


def _delimiter(sample: str) -> str | None:
    if sample.lstrip().startswith(("{", "[", "<")):
        return None
    lines = [line for line in _QUOTED.sub('""', sample).splitlines() if line.strip()]
    # Semicolons come first, since files that use them have commas in their numbers.
    for delimiter in ";,":
        delimited = [line for line in lines if delimiter in line]
        if len(delimited) >= max(2, 0.6 * len(lines)) and _parts_fields(delimiter, delimited):
            return delimiter
    return "\t" if any('\t""' in line or '""\t' in line for line in lines) else None


def _parts_fields(delimiter: str, lines: list[str]) -> bool:
    """In prose a comma is followed by a space or the line's end, or stands inside a number."""
    text = "\n".join(lines)
    tight = len(re.findall(rf"(?<=\D){delimiter}(?=\S)|{delimiter}(?=[^\s\d])", text))
    return tight > 2 * text.count(f"{delimiter} ") and not any("\t" in line or " | " in line for line in lines)
