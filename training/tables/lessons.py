"""What each network is shown, and what it should answer."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np

from fieldwright.engines.tables.binding import pair_features
from fieldwright.engines.tables.cells import Cells
from fieldwright.engines.tables.columns import Columns, columns_of
from fieldwright.engines.tables.engine import readings
from fieldwright.engines.tables.entries import Row
from fieldwright.engines.tables.gridded import other_views, plain_views
from fieldwright.engines.tables.observing import agreements, comparable, labels_of
from fieldwright.engines.tables.records import Stretch
from fieldwright.engines.tables.scoring import Judge, Reading
from fieldwright.engines.tables.tokens import Sheet
from fieldwright.models.network import Matrix, sigmoid, softmax
from fieldwright.schemas import load_schema
from fieldwright.structure.tables import grids_of
from fieldwright.structure.tables.pieces import Frame, Pages
from fieldwright.structure.tables.ragged import ragged_frames
from fieldwright.structure.tables.roles import ROLES, Label, strip_features
from fieldwright.values import settle
from training.tables.descent import Group
from training.tables.drawing import Example, Truth

_UNKNOWN = Truth(ROLES, None)
_RAISING = re.compile(
    r".*_(spelled|meant|cosine|over_columns|over_fields|in_name)|cosine|values|likeness|in_order|label|label_inside|reads"
    r"|same_(concept|part|rank.*)|digits_met|recency|names_list|bound|(least_)?(binding|role)|merit|roles|cohesion|(all_)?headed"
    r"|priced|totalled|follows_title|over_rival_titles|multiplies|adds_up|title|promise|over_rivals|introduced|cued|ever_filled|header_names_list|accuracy|score"
    r"|column_(named|bound|summed)|row_(role|cohesion|multiplies)|cell_multiplies"
)
_LOWERING = re.compile(
    "digits_missed|claimed|other_(concept|part)|unread|omits|sums_inside|rival_title|ignores_title|turned|cell_doubted"
)


def direction(feature: str) -> int:
    return bool(_RAISING.fullmatch(feature)) - bool(_LOWERING.fullmatch(feature))


def _strips(example: Example, pages: Pages, frame: Frame) -> tuple[Group, list[Label]]:
    """The targets are the roles that a strip may have, whether it starts a row, and whether that is known."""
    truths = []
    for strip in frame.strips:
        words = (word for piece in strip.pieces if not piece.merged for word in piece.words)
        votes = Counter(example.truths[word.start] for word in words if word.start in example.truths)
        truths.append(votes.most_common(1)[0][0] if votes else _UNKNOWN)
    targets, labels = [], []
    for above, truth in zip([_UNKNOWN, *truths], truths, strict=False):
        starts = truth.row is None or truth.row != above.row
        is_known = _UNKNOWN not in (truth, above) and (truth.row, above.row) != (None, None)
        targets.append([*(role in truth.roles for role in ROLES), starts, is_known])
        labels.append(Label([float(role == truth.roles[0]) for role in ROLES], float(starts)))
    return Group.of(strip_features(pages, frame), targets), labels


def role_groups(example: Example) -> list[Group]:
    groups: list[Group] = []

    def teacher(pages: Pages, frame: Frame) -> list[Label]:
        group, labels = _strips(example, pages, frame)
        groups.append(group)
        return labels

    if example.truths:
        grids_of(example.document, teacher)
    return groups


def ragged_groups(example: Example) -> list[Group]:
    pages = Pages(example.document)
    return [_strips(example, pages, frame)[0] for frame in ragged_frames(pages)] if example.truths else []


def role_gradient(scores: Matrix, targets: Matrix, _: Any) -> tuple[float, Matrix]:
    chances, starts = softmax(scores[:, :-1]), sigmoid(scores[:, -1])
    allowed = chances * targets[:, :-2] + 1e-9 * targets[:, :-2]
    right = allowed.sum(axis=1, keepdims=True)
    loss = -np.log(right).mean() - (targets[:, -1] * np.log(1e-6 + 1 - abs(starts - targets[:, -2]))).mean()
    return loss, np.column_stack([chances - allowed / right, (starts - targets[:, -2]) * targets[:, -1]]) / len(scores)


def lists_of(example: Example) -> Iterator[tuple[Sheet, Columns, list[Any]]]:
    schema, conventions = load_schema(example.schema), settle(example.document.text)
    for field in schema.root.children:
        if field.item and field.item.children and field.name in example.expected:
            columns = columns_of(field, tuple(schema.checks))
            sheet = Sheet(example.document, conventions, has_currency_column=columns.currency is not None)
            yield sheet, columns, example.expected[field.name] or []


def column_groups(example: Example) -> Iterator[Group]:
    """For each field, the sources of the grid that holds the list."""
    for sheet, columns, rows in lists_of(example):
        cells, labels = Cells(sheet, columns), labels_of(columns.all, rows)
        best, merit = None, 0.65
        for views in (
            [*plain_views(sheet.document)],
            (o for view in plain_views(sheet.document) for o in other_views(view)),
        ):
            for view in views if labels and merit < 0.9 else ():
                match = agreements(view, cells, labels)
                if (own := np.mean([max(each.values()) for each in match.values()])) > merit:
                    best, merit = (view, match), own
        if best:
            view, match = best
            for column, pairs in zip(columns.all, pair_features(columns, view.sources, cells), strict=True):
                shares = [match[column][source] if column in labels else 0.0 for source in view.sources]
                is_absent = column not in labels and not column.is_list and _is_labelled(rows, column.keys)
                if is_absent or max(shares) > 0.6:
                    right = [
                        not any(s.sample) if is_absent else share > max(shares) - 0.02
                        for s, share in zip(view.sources, shares, strict=True)
                    ]
                    yield Group.of(pairs, [[each, is_absent] for each in right])


def _is_labelled(data: Any, keys: tuple[str | None, ...]) -> bool:
    if not keys:
        return True
    if keys[0] is None:
        return any(_is_labelled(item, keys[1:]) for item in data or ())
    return isinstance(data, Mapping) and keys[0] in data and _is_labelled(data[keys[0]], keys[1:])


def column_gradient(scores: Matrix, targets: Matrix, starts: Any) -> tuple[float, Matrix]:
    """A field's sources compete with each other and with none, whose score is 0."""
    odds, sizes = np.exp(np.clip(scores[:, 0], -25, 25)), np.diff([*starts, len(scores)])
    every = np.add.reduceat(odds, starts) + 1
    right = np.add.reduceat(odds * targets[:, 0], starts) + targets[starts, 1]
    slopes = odds / np.repeat(every, sizes) - odds * targets[:, 0] / np.repeat(right, sizes)
    return np.log(every / right).mean(), slopes[:, None] / len(starts)


def _flat(data: Any, keys: tuple[str | None, ...] = (None,)) -> list[dict[tuple[str | None, ...], Any]]:
    """The innermost rows of a labelled list, each with the values of the rows around it."""
    if isinstance(data, list):
        return [row for item in data if isinstance(item, Mapping) for row in _flat(item, keys)]
    rows: list[dict[tuple[str | None, ...], Any]] = [{}]
    for name, value in data.items():
        if isinstance(value, list | Mapping):
            inner = _flat(value, (*keys, name, *[None] * isinstance(value, list))) or [{}]
        else:
            inner = [{(*keys, name): None if value is None else comparable(value)}]
        rows = [row | more for row in rows for more in inner]
    return rows


def verdicts(rows: list[Row], labelled: list[Any]) -> tuple[float, dict[tuple[Row, Any], bool]]:
    """The F1 of some rows, and whether each cell that has a label is right."""
    wanted = _flat(labelled)
    known = {keys for row in wanted for keys in row}
    free, right = dict(enumerate(wanted)), {}
    for row in rows:
        given = {
            c: comparable(entry.value)
            for c, entry in row.entries.items()
            if not c.is_list and (c.keys in known or not wanted)
        }
        best = max(free, key=lambda at: sum(free[at].get(c.keys) == value for c, value in given.items()), default=None)
        own = {(row, c): best is not None and free[best].get(c.keys) == value for c, value in given.items()}
        if 2 * sum(own.values()) >= len(own) and best is not None:
            del free[best]
        right |= own
    size = len(right) + sum(value is not None for row in wanted for value in row.values())
    return min(2 * sum(right.values()) / (size or 1), 1.0), right


class _Unfitted(Judge):
    def weighed(self, rows: list[Row], stretch: Stretch, signals: dict[str, float]) -> Reading:
        return Reading(rows, stretch, signals, 0.0, 0.0)


def judged(example: Example) -> Iterator[tuple[Judge, list[Any]]]:
    """For each list, every reading with its F1 and its verdicts."""
    for sheet, columns, rows in lists_of(example):
        judge = Judge(sheet, columns)
        found = [reading for batch in readings(sheet, columns, _Unfitted(sheet, columns), {}) for reading in batch]
        yield judge, [(reading, *verdicts(reading.rows, rows)) for reading in found]


def logistic_gradient(scores: Matrix, targets: Matrix, _: Any) -> tuple[float, Matrix]:
    chances = sigmoid(scores)
    loss = -(targets * np.log(chances + 1e-6) + (1 - targets) * np.log(1 - chances + 1e-6)).mean()
    return loss, (chances - targets) / len(scores)
