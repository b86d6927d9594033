"""What a labelled list shows about the table, the columns and the rows that a user means."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator, Mapping, Sequence
from typing import Any

from fieldwright.documents import Document
from fieldwright.engines.candidate import Table
from fieldwright.engines.tables.cells import Cells
from fieldwright.engines.tables.columns import Column, columns_of
from fieldwright.engines.tables.gridded import View, other_views, row_key, views_of
from fieldwright.engines.tables.sources import Source
from fieldwright.schemas import Field
from fieldwright.values import Conventions

Labels = Mapping[Column, Counter[Hashable]]

_MOST_ROWS = 300


def observe(document: Document, field: Field, conventions: Conventions, rows: Any) -> dict[str, dict[str, float]]:
    """Counts for `propose`, from the labelled value of a list. Those of several documents are added up."""
    columns = columns_of(field, ())
    cells = Cells(document, conventions, columns)
    labels = labels_of(columns.all, rows)
    views = every_view(document)
    matches = [agreements(view, cells, labels) for view in views]
    merits = [sum(max(each.values()) for each in match.values()) / (len(match) or 1) for match in matches]
    if max(merits, default=0.0) < 0.6:
        return {}
    best = merits.index(max(merits))
    counts: dict[str, dict[str, float]] = defaultdict(dict)
    table = counts[field.path]
    table |= {f"seen:{view.key}": 1 for view, merit in zip(views, merits, strict=True) if merit < merits[best] - 0.3}
    if merits[best] > 0.85:
        table |= {f"taken:{views[best].key}": 1, f"seen:{views[best].key}": 1}
    bound = {}
    for column, agreement in matches[best].items():
        if (most := max(agreement.values())) >= 0.6:
            # Columns that agree equally in this document say nothing against each other.
            right = [source for source, share in agreement.items() if share == most]
            counts[column.field.path] |= {f"seen:{source.key}": 1 for source in agreement if source not in right}
            if len({source.place for source in right}) == 1:
                counts[column.field.path] |= {f"bound:{right[0].key}": 1, f"seen:{right[0].key}": 1}
            bound[column] = right[0]
    return dict(counts | {field.path: table | dict.fromkeys(_corrections(views[best], cells, bound, labels), 1.0)})


def every_view(document: Document) -> list[View]:
    views = views_of(document)
    return [
        *views.tables,
        *(other for view in views.tables for other in other_views(view)),
        *views.ragged,
        *views.typed,
    ]


def gives(tables: Sequence[Table], field: Field, rows: Any) -> bool:
    """Whether the best of some readings has just the labelled values in each column that has any."""
    given: dict[tuple[str | None, ...], Counter[Hashable]] = defaultdict(Counter)
    for keys, cell in tables[0].cells.items() if tables else ():
        if not isinstance(row := keys[len(field.keys)], int) or row < _MOST_ROWS:
            given[tuple(key if isinstance(key, str) else None for key in keys[len(field.keys) :])][
                comparable(cell.value)
            ] += 1
    return all(given[_path(column)] == values for column, values in labels_of(columns_of(field, ()).all, rows).items())


def labels_of(columns: Sequence[Column], rows: Any) -> dict[Column, Counter[Hashable]]:
    """The values of each column that has some."""
    found = {column: Counter(map(comparable, _values(rows, _path(column)))) for column in columns}
    return {column: values for column, values in found.items() if values}


def _path(column: Column) -> tuple[str | None, ...]:
    return (*column.keys, None) if column.is_list else column.keys


def _values(data: Any, keys: Sequence[str | None]) -> Iterator[Any]:
    if not keys:
        yield from [data] * (isinstance(data, str | int | float) and data != "")
    elif keys[0] is None:
        yield from (
            value for item in (data if isinstance(data, list) else ())[:_MOST_ROWS] for value in _values(item, keys[1:])
        )
    elif isinstance(data, Mapping):
        yield from _values(data.get(keys[0]), keys[1:])


def comparable(value: Any) -> Hashable:
    return re.sub(r"\W", "", value.casefold()) if isinstance(value, str) else round(value, 2)


def _gist(text: str) -> str:
    """Enough of a text to pass quickly over a column that has none of the labels: two digits, or else two letters."""
    return re.sub(r"\D", "", text).strip("0")[:2] or re.sub(r"\W", "", text.casefold())[:2].strip("0")


def agreements(view: View, cells: Cells, labels: Labels) -> dict[Column, dict[Source, float]]:
    """For each labelled column, how far each source gives its values."""
    rows = view.grid.data[:_MOST_ROWS]
    found: dict[Column, dict[Source, float]] = defaultdict(dict)
    for column, wanted in labels.items():
        gists = {_gist(f"{value:f}" if isinstance(value, float) else str(value)) for value in wanted}
        is_verbatim = not (column.field.choices or column.field.type == "boolean" or column.holds in ("date", "any"))
        is_verbatim &= "year" not in column.name
        for source in view.sources:
            is_possible = not is_verbatim or any(_gist(c.text) in gists for c in source.sample if c)
            entries = (
                map(cells.reader(column, source, rows), rows)
                if is_possible and cells.share_read(column, source)
                else ()
            )
            given = {comparable(item.value) for entry in entries if entry for item in entry.items or [entry]}
            shared = len(given & wanted.keys())
            found[column][source] = (3 * shared / len(wanted) + shared / (len(given) or 1)) / 4
    return found


def _corrections(view: View, cells: Cells, bound: Mapping[Column, Source], labels: Labels) -> Iterator[str]:
    """The rows of data that the labels leave out, and the other rows that they have."""
    rows = view.grid.rows if len(view.grid.rows) <= _MOST_ROWS else []
    readers = {column: cells.reader(column, source, view.grid.data) for column, source in bound.items()}
    for row in rows:
        hits = [comparable(entry.value) in labels[column] for column, read in readers.items() if (entry := read(row))]
        if row_key(row) and len(hits) > 1 and (all(hits) if row.role != "data" else 2 * sum(hits) < len(hits)):
            yield f"{'dropped' if row.role == 'data' else 'kept'}:{row_key(row)}"
