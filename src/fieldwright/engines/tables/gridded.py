"""Read a list from each of a document's grids."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from math import log1p
from statistics import fmean

from fieldwright.documents import Document
from fieldwright.engines.tables.binding import Bond, Learned, bind
from fieldwright.engines.tables.cells import Cells
from fieldwright.engines.tables.columns import Column, Columns
from fieldwright.engines.tables.likeness import Words, cover, rarities, vector, words_in
from fieldwright.engines.tables.reading import Reading, Record, log_odds
from fieldwright.engines.tables.sources import Source, sources_of, turned, unfolded
from fieldwright.structure import tables as structure
from fieldwright.structure.tables.lists import typed_grids
from fieldwright.structure.tables.passages import Passage, passages_of
from fieldwright.structure.tables.pieces import Pages, share
from fieldwright.structure.tables.ragged import ragged_grids
from fieldwright.structure.tables.wording import topic_of, words_of

_MOST_VIEWS, _MOST_TYPED = 4, 7
_MOST_PARTS = 40
_LEAST_CORRECTIONS = 2


@dataclass(eq=False)
class View:
    """A grid as it stands, on its side or unfolded."""

    shape: str
    grid: structure.Grid

    @cached_property
    def sources(self) -> list[Source]:
        return sources_of(self.grid)

    @property
    def has_digits(self) -> bool:
        return any(any(map(str.isdigit, cell.text)) for row in self.grid.rows[:9] for cell in row.cells if cell)

    @property
    def key(self) -> str:
        """What `learn` knows it by in other documents."""
        return f"{self.shape}:" + "|".join(source.key for source in self.sources if source.origin == "column")


class Views:
    """A document's grids, each found when first asked for."""

    def __init__(self, document: Document) -> None:
        self.pages = Pages(document)

    def __hash__(self) -> int:
        return id(self.pages.document)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Views) and other.pages.document is self.pages.document

    @cached_property
    def passages(self) -> list[Passage]:
        return passages_of(self.pages)

    @cached_property
    def tables(self) -> list[View]:
        return [View("plain", grid) for grid in structure.grids_of(self.pages.document)]

    @cached_property
    def ragged(self) -> list[View]:
        return [View("ragged", grid) for grid in ragged_grids(self.pages)]

    @cached_property
    def typed(self) -> list[View]:
        """Lines that are rows under a table's header are not read again as a list."""
        headed = (view.grid for view in self.tables if sum(map(bool, view.grid.paths)) > 2)
        taken = {row.line for grid in headed for row in grid.rows if row.probability > 0.9}
        passages = [passage for passage in self.passages if passage.line not in taken]
        return [View(grid.source, grid) for grid in typed_grids(self.pages, passages) if grid.data]


@lru_cache(maxsize=2)
def _kept(views: Views) -> Views:
    return views


def views_of(document: Document) -> Views:
    """The lists of a schema share them."""
    return _kept(Views(document))


def other_views(view: View) -> Iterator[View]:
    for shape, grid in (("turned", turned(view.grid)), ("unfolded", unfolded(view.grid))):
        if grid and view.shape == "plain":
            yield View(shape, grid)


def grid_readings(cells: Cells, views: Sequence[View], learned: Learned) -> Iterator[Reading]:
    """The most promising grids, each with the ways to choose its rows."""
    columns = cells.columns
    counts = learned.get(columns.field.path, {})
    wanted = words_in(f"{columns.field.name} {columns.field.description}")
    titles = {view: _title(wanted, view.grid) + _topic(columns, view.grid) / 2 for view in views}

    def prospect(view: View) -> float:
        return (
            titles[view] / 3
            + min(log1p(len(view.grid.rows)), 3) / 15
            + (f"taken:{view.key}" in counts if counts else 0)
        )

    if views and views[0].shape != "plain":
        is_numeric = 2 * len(columns.holding("number")) >= len(columns.all)
        views = sorted((each for each in views if not is_numeric or each.has_digits), key=prospect, reverse=True)
        del views[_MOST_TYPED:]
    bound = {view: bind(cells, view.grid, view.sources, learned) for view in views}
    for view in () if any(_merit(columns, bonds) > 0.85 for bonds in bound.values()) else views:
        for other in other_views(view):
            bonds = bind(cells, other.grid, other.sources, learned)
            if other.shape != "unfolded" or _uses_headings(other.grid, bonds):
                bound[other], titles[other] = bonds, _title(wanted, other.grid)
    merits = {view: _merit(columns, bonds) for view, bonds in bound.items() if bonds}
    promises = {view: merit + prospect(view) for view, merit in merits.items()}
    ranked = sorted(promises, key=promises.__getitem__, reverse=True)[:_MOST_VIEWS]
    for view in ranked:
        rivals = [each for each in ranked if each is not view]
        near = (titles[each] for each in rivals if merits[each] > merits[view] - 0.1)
        features = {
            f"shape={view.shape}": 1.0,
            "side": view.grid.is_side,
            "topic": _topic(columns, view.grid),
            "misplaced": not any(view.grid.paths)
            and {topic_of(columns.field.name), _printed_topic(view.grid)} == {"education", "experience"},
            "over_rivals": merits[view] - max(map(merits.__getitem__, rivals), default=0.0),
            "over_rival_titles": min(3 * (titles[view] - max(near, default=0.0)), 0.3),
            "rival_title": max(map(titles.__getitem__, rivals), default=0.0),
            "promise": max(min(3 * (promises[view] - max(map(promises.__getitem__, rivals), default=0.0)), 1), -1),
            "has_sides": not view.grid.is_side and any(each.grid.is_side for each in rivals),
        }
        for reading in _readings(cells, view, bound[view], wanted, counts):
            reading.features |= features
            yield reading


def _readings(
    cells: Cells, view: View, bonds: dict[Column, Bond], wanted: Words, counts: Mapping[str, float]
) -> Iterator[Reading]:
    columns, grid = cells.columns, view.grid
    rows = corrected_rows(grid, counts)
    doubtful = sorted(grid.rows, key=lambda row: abs(row.probability - 0.5))[:3] if columns.total and not counts else []
    doubtful = [row for row in doubtful if 0.02 < row.probability < 0.98]
    read = _read(cells, bonds, [*rows, *doubtful])
    selections = list(_selections(words_in(columns.field.name), wanted, rows, bonds))
    for turn in doubtful:
        kept = [row for row in grid.rows if (row.role == "data") != (row is turn)]
        selections.append((kept, selections[0][1] | {"turned": 0.5 + abs(turn.probability - 0.5)}))
    of_columns = {
        column: {
            "column_named": bond.features["likeness"],
            "column_bound": log_odds(bond.probability),
            "column_half": bond.features["is_half"],
            "column_outside": bond.source.place < 0,
        }
        for column, bond in bonds.items()
    }
    history = counts.get(f"taken:{view.key}", 0), counts.get(f"seen:{view.key}", 0)
    for chosen, features in selections:
        if records := [read[row] for row in chosen if row in read]:
            features |= _features(columns, view, bonds, chosen, records)
            yield Reading(grid.source, records, features, of_columns, history)


def _printed_topic(grid: structure.Grid) -> str | None:
    return topic_of(" ".join(line[0].text for line in grid.rows[0].context[:1] if len(line[0].words) < 6))


def _topic(columns: Columns, grid: structure.Grid) -> float:
    """1 if the list and the section are of one known topic, and -1 if they are of two."""
    own, printed = topic_of(columns.field.name), _printed_topic(grid)
    return 0 if not (own and printed) or own == printed == "other" else 1 if own == printed else -1


def _uses_headings(grid: structure.Grid, bonds: dict[Column, Bond]) -> bool:
    """Whether a field takes the column that the headings of an unfolded grid have become."""
    return any(bond.source.place == grid.headings_at for bond in bonds.values())


def _merit(columns: Columns, bonds: dict[Column, Bond]) -> float:
    """A rough measure, which only decides what is worth reading in full."""
    return sum(bond.probability * (0.4 + 0.6 * bond.features["likeness"]) for bond in bonds.values()) / len(columns.all)


def row_key(row: structure.Row) -> str:
    return " ".join(words_of(next((cell.text for cell in row.cells if cell and cell.kind == "text"), "")))


def corrected_rows(grid: structure.Grid, counts: Mapping[str, float]) -> list[structure.Row]:
    """The rows of data, with those that users keep though they look like sums, and without those that they drop."""
    if not counts:
        return grid.data
    return [
        row
        for row in grid.rows
        if (row.role == "data")
        != (counts.get(f"{'dropped' if row.role == 'data' else 'kept'}:{row_key(row)}", 0) >= _LEAST_CORRECTIONS)
    ]


def _read(cells: Cells, bonds: dict[Column, Bond], rows: Sequence[structure.Row]) -> dict[structure.Row, Record]:
    readers = {column: cells.reader(column, bond.source, rows) for column, bond in bonds.items()} if rows else {}
    own = {column for column, bond in bonds.items() if bond.source.place >= 0}
    records = {}
    for row in rows:
        entries = {column: entry for column, read in readers.items() if (entry := read(row))}
        if not own.isdisjoint(entries):
            features = {"row_role": log_odds(row.probability), "row_cohesion": log_odds(row.cohesion)}
            records[row] = Record(row.line, entries, features | {"row_noted": bool(row.notes)})
    # A header that was taken for the first row gives each field its own name.
    for row, record in list(records.items())[:1]:
        names = [words_in(str(entry.value)) == words_in(column.field.name) for column, entry in record.entries.items()]
        if sum(names) > max(len(names) / 2, 1) and not any(bond.source.heading for bond in bonds.values()):
            del records[row]
    total = cells.columns.total
    return _mended(records, total) if total and total in own else records


def _mended(records: dict[structure.Row, Record], total: Column) -> dict[structure.Row, Record]:
    """An amount that is set a line lower than its row's other figures is that row's, and a text alone is no row."""
    kept: dict[structure.Row, Record] = {}
    above = None
    for row, record in records.items():
        figures = {column for column in record.entries if column.holds == "number"}
        is_lacking = above and total not in above.entries and any(column.holds == "number" for column in above.entries)
        if above and is_lacking and figures == {total} and record.line == above.line + 1 and not row.cells[0]:
            above.entries[total] = record.entries[total]
        elif figures or len(record.entries) > 1 or (row.cells[0] and row.probability > 0.95):
            kept[row] = above = record
    return kept


def _relevances(wanted: Words, rows: Sequence[structure.Row]) -> dict[tuple[int, str], float]:
    """How well what stands over each part of the rows says what the list is."""
    parts = {_part(row): row for row in rows[:5000]}
    texts = {}
    for part, row in list(parts.items())[:_MOST_PARTS]:
        lines = [" ".join(piece.text for piece in line) for line in row.context[:4]]
        texts[part] = [words_in(text)[:25] for text in (part[1], *lines)]
    rare = rarities([tuple({word for line in lines for word in line}) for lines in texts.values()])

    def likeness(line: Words) -> float:
        return (cover(wanted, line, rare).meant + float(vector(wanted) @ vector(line)) / 2) / 1.5

    return {
        part: likeness(title) + max((0.9**distance * likeness(line) for distance, line in enumerate(lines)), default=0)
        for part, (title, *lines) in texts.items()
    }


def _title(wanted: Words, grid: structure.Grid) -> float:
    """A year or another number that the list is described by picks a table out more surely than words do."""
    above = (piece.text for line in (*grid.rows[0].context[:3], *grid.paths) for piece in line)
    numbers, printed = [word for word in wanted if word.isdigit()], words_in(" ".join(above))
    return max(_relevances(wanted, grid.data).values()) + share(number in printed for number in numbers) / 2


def _part(row: structure.Row) -> tuple[int, str]:
    return id(row.context), " ".join(title.text for title in row.titles)


def _named_part(name: Words, rows: list[structure.Row]) -> list[structure.Row]:
    """The rows under the one title that is the list's name, or alone has a word that qualifies it: `cash_items`."""
    parts = {_part(row): row for row in rows}
    titles = {
        part: words_in(part[1] or " ".join(piece.text for line in row.context[:1] for piece in line))
        for part, row in list(parts.items())[:_MOST_PARTS]
    }
    for words in (name, *((word,) for word in name[:-1])) if len(set(titles.values())) > 1 else ():
        own = {title for title in titles.values() if cover(words, title).spelled > 0.9}
        is_plain = words is not name or all(len(title) == len(name) for title in own)
        # What stands over a later page is its letterhead, and parts nothing.
        is_parted = any(part[1] for part in parts) or len({row.page for row in parts.values()}) < len(parts)
        if len(own) == 1 and is_plain and is_parted:
            return [row for row in rows if titles.get(_part(row)) in own]
    return []


def _selections(
    name: Words, wanted: Words, rows: list[structure.Row], bonds: dict[Column, Bond]
) -> Iterator[tuple[list[structure.Row], dict[str, float]]]:
    """All the rows and, where one part of them has a title that names the list, that part."""
    relevances = _relevances(wanted, rows)
    best = max(relevances.values(), default=0.0)
    parts: dict[bool, list[float]] = defaultdict(list)
    for relevance in relevances.values():
        parts[relevance > best - 0.04].append(relevance)
    margin = best - max(parts[False], default=best)
    is_grouped = any(bond.source.origin.startswith(("title", "section")) for bond in bonds.values())
    features = {"title": best, "title_margin": min(3 * margin, 1.5), "grouped": float(is_grouped)}
    features["parts"] = min(log1p(len(relevances)), 3) / 2
    if not is_grouped and (named := _named_part(name, rows)):
        yield named, features | {"title_margin": 0.0}
        return
    yield rows, features | {"ignores_title": features["title_margin"] * (not is_grouped)}
    if margin > 0.08:
        chosen = [row for row in rows if relevances.get(_part(row), 0.0) > best - 0.04]
        # What stands over a later page is its letterhead, and parts nothing.
        is_titled = any(row.titles for row in chosen) or chosen[0] is not rows[0]
        yield (
            chosen,
            features
            | {
                "subset": 1.0,
                "follows_title": features["title_margin"] * (not is_grouped),
                "subset_titled": float(is_titled),
                "subset_share": len(chosen) / len(rows),
            },
        )


def _letters(source: Source) -> int:
    return sum(len(cell.text) for cell in source.sample if cell)


def _features(
    columns: Columns, view: View, bonds: dict[Column, Bond], rows: Sequence[structure.Row], records: list[Record]
) -> dict[str, float]:
    sample = rows[:50]
    printed = sum(bond.source.get(row) is not None for row in sample for bond in bonds.values())
    wholes = [source for source in view.sources if source.origin == "column"]
    heads = words_in(" ".join(f"{source.upper} {source.heading}" for source in wholes[:2]))
    return {
        "bound": len(bonds) / len(columns.all),
        "binding": fmean(bond.probability for bond in bonds.values()),
        "least_binding": min(bond.probability for bond in bonds.values()),
        "merit": _merit(columns, bonds),
        "likeness": fmean(bond.features["likeness"] for bond in bonds.values()),
        "values": fmean(bond.features["values"] for bond in bonds.values()),
        "columns_used": min(len(bonds) / len(wholes), 1.0),
        "has_header": fmean(bool(source.heading) for source in wholes),
        "header_names_list": cover(words_in(columns.field.name), heads).meant,
        "outside_cells": fmean(bond.source.place < 0 for bond in bonds.values()),
        "roles": fmean(row.probability for row in sample),
        "least_role": min(row.probability for row in sample),
        "cohesion": fmean(row.cohesion for row in sample),
        "unread": max(1 - sum(len(record.entries) for record in records[:50]) / (printed or 1), 0.0),
        "unused": 1
        - min(sum(map(_letters, (bond.source for bond in bonds.values()))) / (sum(map(_letters, wholes)) or 1), 1),
        "other_things": fmean(bond.features["other_thing"] for bond in bonds.values()),
        "things": fmean(bond.features["thing"] for bond in bonds.values()),
        "halves": fmean(bond.features["is_half"] for bond in bonds.values()),
        "bulleted": sample[0].is_bulleted,
        "introduced": any(line[-1].text.endswith(":") or line[0].text.isupper() for line in sample[0].context[:1]),
        "left_out": max((row.probability for row in set(view.grid.rows[:300]).difference(rows)), default=0.0),
        "notes": fmean(bool(row.notes) for row in sample),
    }
