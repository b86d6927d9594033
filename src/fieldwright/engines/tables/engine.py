"""Read a list from each grid of a document and from its sentences, and rank the readings."""

from collections.abc import Iterable

from fieldwright.documents.document import Document
from fieldwright.engines.candidate import Table
from fieldwright.engines.engine import Proposals
from fieldwright.engines.tables.binding import Learned
from fieldwright.engines.tables.cells import Cells
from fieldwright.engines.tables.columns import columns_of
from fieldwright.engines.tables.gridded import grid_readings, views_of
from fieldwright.engines.tables.matrix import matrix
from fieldwright.engines.tables.prose import prose_readings
from fieldwright.engines.tables.reading import Reading
from fieldwright.engines.tables.scoring import Scorer
from fieldwright.schemas import Check, Field, Schema
from fieldwright.values import Conventions

_MOST_TABLES = 3
_LEAST_SCORE = 0.1


class TableEngine:
    """Proposes the rows of each outermost list of objects or of lists."""

    def __init__(self, schema: Schema) -> None:
        outer = [each for each in schema.root.walk() if None not in each.keys]
        self._lists = [each for each in outer if each.item and (each.item.children or each.item.item)]

    def propose(self, proposals: Proposals) -> None:
        document, conventions, checks = proposals.document, proposals.conventions, proposals.schema.checks
        for field in self._lists:
            proposals.tables[field] = propose(document, field, conventions, checks, proposals.learned.get(field.path))


def propose(
    document: Document,
    field: Field,
    conventions: Conventions,
    checks: Iterable[Check] = (),
    learned: Learned | None = None,
) -> list[Table]:
    """The likeliest readings of an outermost list, best first. `learned` is a sum of what `observe` gives."""
    cells = Cells(document, conventions, columns_of(field, tuple(checks)))
    if not cells.columns.all:
        return []
    if cells.columns.all[0].keys == (None,):
        return matrix(cells)
    scorer = scored_readings(cells, learned or {})
    ranked = [reading for reading in scorer.ranked() if reading.score > _LEAST_SCORE]
    # A table that users have confirmed has no rivals.
    confirmed = [reading for reading in ranked if reading.history[0] and reading.score > 0.7]
    return [scorer.table(reading) for reading in confirmed[:1] or ranked[:_MOST_TABLES]]


def scored_readings(cells: Cells, learned: Learned) -> Scorer:
    """Loose text is read only where no table leaves little doubt, which saves time."""
    views, scorer = views_of(cells.document), Scorer(cells)
    scorer.add(grid_readings(cells, views.tables, learned))
    if learned or not any(map(_is_plain, scorer.readings)):
        scorer.add(grid_readings(cells, views.ragged if cells.columns.money else [], learned))
        scorer.add(grid_readings(cells, views.typed, learned))
        scorer.add(prose_readings(cells, views.pages, views.passages))
    return scorer


def _is_plain(reading: Reading) -> bool:
    features = reading.features
    is_named = features["bound"] == 1 and features["likeness"] > 0.65 and features["least_binding"] > 0.9
    is_whole = features["least_role"] > 0.9 and features["filled"] > 0.8 and not features["single"]
    is_whole = is_whole and features["lettered"] > 0.5 and features["cohesion"] > 0.8
    return is_named and is_whole and (features["adds_up"] > 0.9 or not features["has_count"])
