"""Read a list from each of a document's grids."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from math import log1p
from statistics import fmean
from typing import NamedTuple

from fieldwright.documents import Document
from fieldwright.engines.tables.binding import Bond, Learned, bind
from fieldwright.engines.tables.cells import Cells
from fieldwright.engines.tables.columns import Column, Columns
from fieldwright.engines.tables.entries import Row
from fieldwright.engines.tables.likeness import Words, cover, rarities, vector, words_in
from fieldwright.engines.tables.records import Stretch
from fieldwright.engines.tables.sources import Source, sources_of, turned, unfolded
from fieldwright.engines.tables.tokens import Sheet
from fieldwright.structure import tables as structure
from fieldwright.structure.tables.pieces import share
from fieldwright.structure.tables.wording import words_of

_MOST_VIEWS = 4
_MOST_PARTS = 40
_LEAST_CORRECTIONS = 2


class View(NamedTuple):
    """A grid as it stands, on its side or unfolded."""

    shape: str
    grid: structure.Grid
    sources: list[Source]

    @property
    def key(self) -> str:
        """What `learn` knows it by in other documents."""
        return f"{self.shape}:" + "|".join(source.key for source in self.sources if source.origin == "column")


class _Same(NamedTuple):
    """A document as a key that is quick to compare."""

    document: Document

    def __hash__(self) -> int:
        return id(self.document)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, _Same) and other.document is self.document


@lru_cache(maxsize=2)
def _plain_views(same: _Same) -> list[View]:
    return [View("plain", grid, sources_of(grid)) for grid in structure.grids_of(same.document)]


def plain_views(document: Document) -> list[View]:
    return _plain_views(_Same(document))


def other_views(view: View) -> Iterator[View]:
    for shape, grid in (("turned", turned(view.grid)), ("unfolded", unfolded(view.grid))):
        if grid:
            yield View(shape, grid, sources_of(grid))


def grid_stretches(sheet: Sheet, columns: Columns, learned: Learned) -> Iterator[Stretch]:
    cells = Cells(sheet, columns)
    views = plain_views(sheet.document)
    bound = [(view, bind(columns, view.sources, cells, learned)) for view in views]
    if not any(_merit(columns, bonds) > 0.85 for _, bonds in bound):
        others = (other for view in views for other in other_views(view))
        rebound = ((view, bind(columns, view.sources, cells, learned)) for view in others)
        bound += [
            (view, bonds) for view, bonds in rebound if view.shape != "unfolded" or _uses_headings(view.grid, bonds)
        ]
    counts = learned.get(columns.field.path, {})
    wanted = words_in(" ".join([columns.field.name, columns.field.description]))
    titles = {id(view.grid): _title(wanted, view.grid) for view, _ in bound}

    def promise(option: tuple[View, dict[Column, Bond]]) -> float:
        view, bonds = option
        size = min(log1p(len(view.grid.rows)), 3) / 15
        return _merit(columns, bonds) + titles[id(view.grid)] / 3 + size + (f"taken:{view.key}" in counts)

    ranked = [option for option in sorted(bound, key=promise, reverse=True)[:_MOST_VIEWS] if option[1]]
    for view, bonds in ranked:
        rivals = [option for option in ranked if option[0] is not view]
        shared = {
            f"shape={view.shape}": 1.0,
            f"source={view.grid.source}": 1.0,
            "side": float(view.grid.is_side),
            "over_rivals": _merit(columns, bonds) - max((_merit(columns, each) for _, each in rivals), default=0.0),
            "over_rival_titles": min(
                3
                * (
                    titles[id(view.grid)]
                    - max(
                        (
                            titles[id(each.grid)]
                            for each, own in rivals
                            if _merit(columns, own) > _merit(columns, bonds) - 0.1
                        ),
                        default=0.0,
                    )
                ),
                0.3,
            ),
            "rival_title": max((titles[id(each.grid)] for each, _ in rivals), default=0.0),
            "promise": max(min(3 * (promise((view, bonds)) - max(map(promise, rivals), default=0.0)), 1), -1),
            "has_sides": float(not view.grid.is_side and any(each.grid.is_side for each, _ in rivals)),
        }
        rows = corrected_rows(view.grid, counts)
        doubtful = sorted(view.grid.rows, key=lambda row: abs(row.probability - 0.5))[:2] if columns.total else []
        doubtful = [row for row in doubtful if 0.02 < row.probability < 0.98 and not counts]
        cells.inferences = 0
        read = _read(columns, cells, bonds, [*rows, *doubtful])
        is_flat = view.shape == "plain" and all(b.source.place >= 0 and not b.source.upper for b in bonds.values())
        is_flat &= not cells.inferences and not any(cell and cell.merged for row in rows[:20] for cell in row.cells)
        selections = list(_selections(words_in(columns.field.name), wanted, rows, bonds))
        # A stated total may bear out a row that was in doubt.
        for turn in doubtful:
            kept = [row for row in view.grid.rows if (row.role == "data") != (row is turn)]
            selections.append((kept, selections[0][1] | {"turned": 0.5 + abs(turn.probability - 0.5)}))
        for chosen, signals in selections:
            if records := [read[row] for row in chosen if row in read]:
                signals |= shared | _signals(columns, view, bonds, chosen, records)
                named = {column: bond.features["likeness"] for column, bond in bonds.items()}
                chances = {column: bond.probability for column, bond in bonds.items()}
                history = counts.get(f"taken:{view.key}", 0), counts.get(f"seen:{view.key}", 0)
                yield Stretch(
                    records, records[0].line, named, signals=signals, chances=chances, history=history, is_flat=is_flat
                )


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


def _read(
    columns: Columns, cells: Cells, bonds: dict[Column, Bond], rows: Sequence[structure.Row]
) -> dict[structure.Row, Row]:
    readers = {column: cells.reader(column, bond.source, rows) for column, bond in bonds.items()} if rows else {}
    own = {column for column, bond in bonds.items() if bond.source.place >= 0}
    records = {}
    for row in rows:
        entries = {column: entry for column, read in readers.items() if (entry := read(row))}
        if not own.isdisjoint(entries):
            record = records[row] = Row(row.line, entries, chance=row.probability, cohesion=row.cohesion)
            record.multiplies = record.has_product(columns)
    return records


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
    signals = {"title": best, "title_margin": min(3 * margin, 1.5), "grouped": float(is_grouped)}
    signals["parts"] = min(log1p(len(relevances)), 3) / 2
    if not is_grouped and (named := _named_part(name, rows)):
        yield named, signals | {"title_margin": 0.0}
        return
    yield rows, signals | {"ignores_title": signals["title_margin"] * (not is_grouped)}
    if margin > 0.08:
        chosen = [row for row in rows if relevances.get(_part(row), 0.0) > best - 0.04]
        # What stands over a later page is its letterhead, and parts nothing.
        is_titled = any(row.titles for row in chosen) or chosen[0] is not rows[0]
        yield (
            chosen,
            signals
            | {
                "subset": 1.0,
                "follows_title": signals["title_margin"] * (not is_grouped),
                "subset_titled": float(is_titled),
                "subset_share": len(chosen) / len(rows),
            },
        )


def _signals(
    columns: Columns, view: View, bonds: dict[Column, Bond], rows: Sequence[structure.Row], records: list[Row]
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
        "notes": fmean(bool(row.notes) for row in sample),
    }
