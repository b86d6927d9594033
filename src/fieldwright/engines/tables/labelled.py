"""Read records in which each value follows its caption: "Name: Ada, Age: 36"."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from fieldwright.engines.layout.terms import terms
from fieldwright.engines.tables.columns import Column, Columns
from fieldwright.engines.tables.entries import Row, read_entry
from fieldwright.engines.tables.glossary import Glossary, glossary_of
from fieldwright.engines.tables.records import Stretch
from fieldwright.engines.tables.texts import name_on
from fieldwright.engines.tables.tokens import Sheet, Token

_MOST_CAPTION_WORDS = 4
_MOST_LINES_APART = 6


def labelled_stretches(sheet: Sheet, columns: Columns) -> Iterator[Stretch]:
    """A record ends where one of its captions comes again."""
    glossary = glossary_of(columns)
    rows: list[Row] = []
    named: dict[Column, float] = {}
    last_line = 0
    for index in range(len(sheet.lines)):
        for column, strength, tokens in _pairs(sheet, index, glossary):
            if entry := read_entry(sheet, column, tokens, ","):
                opens = bool(rows) and column is next(iter(rows[0].entries)) and len(rows) > 1
                if not rows or opens or column in rows[-1].entries or index > last_line + _MOST_LINES_APART:
                    rows.append(Row(index))
                rows[-1].entries[column] = entry
                named[column], last_line = max(strength, named.get(column, 0.0)), index
    needed = max(2, max((len(row.entries) for row in rows), default=0) // 2 + 1)
    records = [row for row in rows if len(row.entries) >= min(needed, 3)]
    paired = {sheet.document.line_at(entry.spans[0].start) for row in rows for entry in row.entries.values()}
    for record in records:
        for column in columns.holding("text")[:1]:
            has_title = column not in record.entries and record.line > 0 and record.line - 1 not in paired
            if has_title and len(records) > 1 and (title := name_on(sheet, record.line - 1)):
                record.entries[column] = title
        record.multiplies = record.has_product(columns)
    if records:
        # A lone record may as well be the captions of the document itself.
        trust = 1.0 if len(records) > 1 else 0.3
        yield Stretch(records, records[0].line, {column: trust * strength for column, strength in named.items()})


def _pairs(sheet: Sheet, index: int, glossary: Glossary) -> Iterator[tuple[Column, float, Sequence[Token]]]:
    if ":" not in sheet.text(sheet.lines[index]):
        return
    tokens = sheet.tokens(index)
    colons = [at for at, token in enumerate(tokens) if token.text.endswith(":")]
    captions = [_caption(tokens, at, glossary) for at in colons]
    ends = [start for start, _ in captions[1:]] + [len(tokens)]
    for colon, (_, meanings), end in zip(colons, captions, ends, strict=False):
        if meanings and colon + 1 < end:
            column = max(meanings, key=meanings.__getitem__)
            _, value = next(groupby(tokens[colon + 1 : end], key=lambda token: token.cell))
            yield column, meanings[column], list(value)


def _caption(tokens: Sequence[Token], colon: int, glossary: Glossary) -> tuple[int, dict[Column, float]]:
    """Where the caption before a colon starts, and the columns that it may name."""
    start = colon
    while start > max(colon - _MOST_CAPTION_WORDS, 0):
        before = tokens[start - 1]
        if before.cell != tokens[start].cell or before.sort == "mark" or before.text[-1] in ",;:.":
            break
        start -= 1
    for first in range(start, colon + 1):
        words = tuple(term for token in tokens[first : colon + 1] for term in terms(token.text) if not term.isdigit())
        found = next(glossary.captions(words), None)
        follows_value = start > 0 and tokens[start - 1].text.endswith(":")
        if found and found[0] == 0 and (first == start or follows_value) and 2 * found[1] >= len(words):
            return first, {meaning: value for meaning, value in found[2].items() if isinstance(meaning, Column)}
    return colon if start and tokens[start - 1].text.endswith(":") else start, {}
