"""Read rows that were pasted in."""

import re
from collections.abc import Iterable
from itertools import takewhile, tee

from fieldwright.generation.prompts.sketch import Fact, same_key
from fieldwright.generation.prompts.text import bare, kind_of, read_key, tagged, unquoted
from fieldwright.generation.prompts.vocabulary import FORMAT, FUNCTION_WORDS, KEYS, is_key_noun

_DELIMITERS = (r"\|", r"\t", ";", ",", r" [-–—/] ", r" {2,}", " ")


def read_rows(lines: Iterable[str], columns: list[str]) -> list[list[Fact]]:
    """The records of the first lines, as far as they are equally wide under their own header or the known columns."""
    for delimiter, each in zip(_DELIMITERS, tee(lines, len(_DELIMITERS)), strict=True):
        rows: list[list[str]] = []
        for line in each:
            cells = [cell.strip() for cell in re.split(delimiter, re.sub(r"^\||\|$", "", line))]
            if len(cells) < 2 or (rows and len(cells) != len(rows[0])) or re.search(r":( |$)|=", line):
                break
            rows.append(cells)
        is_pairs = delimiter == _DELIMITERS[4] and rows and len(rows[0]) == 2 and not all(map(is_key_noun, rows[0]))
        is_pairs = is_pairs or (delimiter == " " and rows and not all(map(is_key_noun, rows[0])))
        if rows[1:] and not is_pairs and _is_header(rows[0], rows[1:], columns):
            names = [unquoted(bare(cell)) for cell in rows.pop(0)]
            rows = rows[:-1] if re.search(rf"(?i){KEYS}|{FORMAT}\b", bare(rows[-1][0])) and " " in rows[-1][0] else rows
            return [[], *(_record(names, row) for row in rows)]
        rows = list(takewhile(lambda row: not any(_has_cue(cell, columns) for cell in row), rows))
        if rows and delimiter != " " and len(rows[0]) == len(columns) and not _is_of_records(rows):
            return [_record(columns, row, is_named=False) for row in rows]
    return []


def _record(names: list[str], row: list[str], *, is_named: bool = True) -> list[Fact]:
    return [Fact((name,), [bare(cell)], is_named, (name,)) for name, cell in zip(names, row, strict=True)]


def _has_cue(cell: str, columns: list[str]) -> bool:
    """Whether a cell reads as a part of a sentence, or names a column."""
    is_sentence = re.match("[PCF].|K[QUL#]|U[CVF]|.*C|MN|.{8}", tagged(cell)[1]) and not cell.istitle()
    names_column = cell.islower() and any(same_key(cell.split()[-1], name.split("_")[-1]) for name in columns)
    return bool(is_sentence or names_column or re.search(r"[.!?] \w", cell)) or any(
        same_key(cell, one) for one in columns
    )


def _is_of_records(rows: list[list[str]]) -> bool:
    """Whether the cells of a lone line are whole records, as in "Ana 31, Ben 45"."""
    return not rows[1:] and all(re.search(".[#L]|[#L].|PU|.N", tagged(cell)[1]) for cell in rows[0])


def _is_header(first: list[str], rows: list[list[str]], columns: list[str]) -> bool:
    if not all(cell and kind_of(bare(cell)) == "name" and not cell[0].isdigit() for cell in first):
        return False
    said = {word for cell in first for word in cell.lower().split()} & FUNCTION_WORDS - {
        "from",
        "to",
        "of",
        "in",
        "who",
    }
    if len(set(first)) < len(first) or said or first[-1].endswith(".") or any(len(cell.split()) > 4 for cell in first):
        return False
    named = [is_key_noun(cell.split()[-1]) or any(same_key(cell, name) for name in columns) for cell in first]
    typed = [all(kind_of(bare(row[at])) != "name" for row in rows) for at in range(len(first))]
    is_data = not all(read_key(cell) for cell in rows[0]) or not any(map(is_key_noun, rows[0]))
    return is_data and (sum(named) * 2 > len(first) or any(typed))
