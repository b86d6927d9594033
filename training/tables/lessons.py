"""What each network is shown, and what it should answer."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator, Mapping
from statistics import fmean
from typing import Any, NamedTuple

import numpy as np

from fieldwright.engines.tables.binding import pair_features
from fieldwright.engines.tables.cells import Cells
from fieldwright.engines.tables.columns import Column, columns_of
from fieldwright.engines.tables.engine import scored_readings
from fieldwright.engines.tables.gridded import View, other_views, views_of
from fieldwright.engines.tables.observing import agreements, comparable, labels_of
from fieldwright.engines.tables.reading import Record
from fieldwright.engines.tables.scoring import Scorer
from fieldwright.engines.tables.sources import Source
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
    r"|same_(concept|part|rank.*|sort)|digits_met|recency|names_list|bound|(least_)?(binding|role)|merit|roles|cohesion"
    r"|priced|follows_title|over_rival_titles|multiplies|proved|adds_up|title|promise|over_rivals|introduced|cued|things?"
    r"|ever_filled|header_names_list|topic|stopped|agreed|parallel|bulleted|list_.*"
    r"|column_(named|bound|summed)|row_(role|cohesion|multiplies)|cell_(multiplies|agreed)"
)
_LOWERING = re.compile(
    "digits_missed|claimed|other_(concept|part|things?)|scattered|unread|sums_inside|rival_title|ignores_title|turned|.*_short"
    "|half_unwanted|cell_(doubted|disputed|odd)|row_like_sum"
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


def lists_of(example: Example) -> Iterator[tuple[Cells, list[Any]]]:
    schema, conventions = load_schema(example.schema), settle(example.document.text)
    for field in schema.root.children:
        if field.item and field.item.children and field.name in example.expected:
            columns = columns_of(field, tuple(schema.checks))
            yield Cells(example.document, conventions, columns), example.expected[field.name] or []


def _matches(cells: Cells, rows: list[Any]) -> Iterator[tuple[View, dict[Column, dict[Source, float]]]]:
    """Of each sort of grid, the one that holds the list best. Loose text is not read where a table holds it all."""
    views, labels, most = views_of(cells.document), labels_of(cells.columns.all, rows), 0.0
    for sort in ("tables", "others", "ragged", "typed") if labels else ():
        if (sort == "ragged" and not cells.columns.money) or (sort in ("others", "typed") and most > 0.9):
            continue
        own = (
            [each for view in views.tables for each in other_views(view)] if sort == "others" else getattr(views, sort)
        )
        matches = [agreements(view, cells, labels) for view in own]
        merits = [fmean(max(each.values()) for each in match.values()) for match in matches]
        if merits and max(merits) > max(0.6, most - 0.15):
            best, most = merits.index(max(merits)), max(most, *merits)
            yield own[best], matches[best]


def column_groups(example: Example) -> Iterator[Group]:
    """For each field, the sources of the grids that hold the list."""
    for cells, rows in lists_of(example):
        for view, match in _matches(cells, rows):
            for column, pairs in zip(cells.columns.all, pair_features(cells, view.grid, view.sources), strict=True):
                shares = [match[column][source] if column in match else 0.0 for source in view.sources]
                is_absent = max(shares) < 0.1 and _is_labelled(rows, column.keys)
                if is_absent or max(shares) > 0.6:
                    right = [
                        not any(source.sample) if is_absent else share > max(shares) - 0.02
                        for source, share in zip(view.sources, shares, strict=True)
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


class Verdict(NamedTuple):
    precision: float
    recall: float
    cells: dict[tuple[Record, Column], bool]
    """Whether each that has a label is right."""

    @property
    def f1(self) -> float:
        return 2 * self.precision * self.recall / (self.precision + self.recall or 1)


def verdict(rows: list[Record], labelled: list[Any]) -> Verdict:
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
    hits, labels = sum(right.values()), sum(value is not None for row in wanted for value in row.values())
    return Verdict(hits / (len(right) or 1), min(hits / (labels or 1), 1.0), right)


def judged(example: Example) -> Iterator[tuple[Scorer, list[Verdict], bool]]:
    """For each list, its readings, the verdict on each, and whether the document has the list."""
    for cells, rows in lists_of(example):
        scorer = scored_readings(cells, {})
        yield scorer, [verdict(reading.records, rows) for reading in scorer.readings], bool(rows)


def reading_group(scorer: Scorer, verdicts: list[Verdict]) -> Group:
    """The targets are each reading's share in being the best, its precision and recall, and whether it is the list."""
    f1 = np.array([each.f1 for each in verdicts], np.float32)
    # Of readings that do equally well here, one with named columns does better on real pages.
    named = np.array([reading.features.get("likeness", 0.0) for reading in scorer.readings], np.float32)
    shares = softmax(40 * f1 + 3 * named) * (f1.max() > 0.3)
    targets = [
        [share, each.precision, each.recall, each.f1 > 0.35] for share, each in zip(shares, verdicts, strict=True)
    ]
    return Group.of(scorer.compared(), targets)


def reading_gradient(scores: Matrix, targets: Matrix, starts: Any) -> tuple[float, Matrix]:
    odds, sizes = np.exp(np.clip(scores[:, 0], -25, 25)), np.diff([*starts, len(scores)])
    every, weights = (np.repeat(np.add.reduceat(each, starts), sizes) for each in (odds, targets[:, 0]))
    loss, slopes = logistic_gradient(scores[:, 1:], targets[:, 1:], starts)
    ranking = (weights * odds / every - targets[:, 0]) / len(starts)
    return loss - (targets[:, 0] * np.log(odds / every)).sum() / len(starts), np.column_stack([ranking, 2 * slopes])


def logistic_gradient(scores: Matrix, targets: Matrix, _: Any) -> tuple[float, Matrix]:
    chances = sigmoid(scores)
    loss = -(targets * np.log(chances + 1e-6) + (1 - targets) * np.log(1 - chances + 1e-6)).mean()
    return loss, (chances - targets) / len(scores)
