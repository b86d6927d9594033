"""Tell an employer from a job title, or a school from a degree, where no heading says which is which."""

from collections import defaultdict
from collections.abc import Container, Iterable
from itertools import permutations, product

from fieldwright.engines.layout.terms import terms
from fieldwright.engines.tables.columns import Column
from fieldwright.engines.tables.entries import Entry, Row
from fieldwright.engines.tables.vocabulary import THING_NAMES, THING_WORDS
from fieldwright.values import name_traits

_MOST_COLUMNS = 5
_MOST_VOTES = 20
_SHORTEST_ENDING = 6


def sort_texts(rows: Iterable[Row], named: Container[Column] = ()) -> None:
    """Give the texts of like rows to their columns in one order, that which their words bear out best."""
    alike: dict[tuple[Column, ...], list[Row]] = defaultdict(list)
    for row in rows:
        texts = (c for c in row.entries if c.holds == "text" and not c.is_list and c not in named)
        alike[tuple(sorted(texts, key=lambda column: column.field.path))].append(row)
    for columns, group in alike.items():
        if 1 < len(columns) <= _MOST_COLUMNS and any(map(_thing_of, columns)):
            order = _best_order(columns, group[:_MOST_VOTES])
            for row in group:
                row.entries |= dict(zip(order, _as_written(columns, row), strict=True))


def looks_right(column: Column, text: str) -> bool:
    """Whether the text shows itself to be the kind of thing that the column holds."""
    thing = _thing_of(column)
    if thing is None:
        return False
    if thing == "organisation" and not {"legal_form", "organisation_word"}.isdisjoint(name_traits(text)):
        return True
    endings = tuple(word for word in THING_WORDS[thing] if len(word) >= _SHORTEST_ENDING)
    return any(term in THING_WORDS[thing] or term.endswith(endings) for term in terms(text))


def _thing_of(column: Column) -> str | None:
    return next((thing for thing, names in THING_NAMES.items() if names.intersection(column.name)), None)


def _as_written(columns: tuple[Column, ...], row: Row) -> list[Entry]:
    return sorted((row.entries[column] for column in columns), key=lambda entry: entry.spans)


def _best_order(columns: tuple[Column, ...], rows: list[Row]) -> tuple[Column, ...]:
    """The columns in the order in which the rows give them. Where words tell nothing, the present order stands."""
    votes: dict[tuple[int, Column], float] = defaultdict(float)
    for row in rows:
        for (at, entry), column in product(enumerate(_as_written(columns, row)), columns):
            votes[at, column] += looks_right(column, str(entry.value)) + 0.1 * (row.entries[column] is entry)
    return max(permutations(columns), key=lambda order: sum(votes[place] for place in enumerate(order)))
