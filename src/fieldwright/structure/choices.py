"""Every way in which tick boxes may go with labels, form groups and have a caption."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from itertools import islice
from statistics import fmean
from typing import Literal

from fieldwright.structure.features import Relation, Ticks
from fieldwright.structure.pairs import Option, Pair, Pairing
from fieldwright.structure.phrases import Phrase
from fieldwright.structure.sheet import Sheet, distance, gap_between, shapes
from fieldwright.structure.words import answer

Side = Literal["right", "left", "above"]
"""Where a label stands from its box."""
Group = tuple[Option, ...]

_MOST_OPTIONS = 40
_MOST_BOXES = 600
"""Past this many, as in a sheet of attendance, boxes are a table's business."""


def choices(pairing: Pairing) -> Iterator[Pair]:
    """Each box under each label that it may have, and each group under each caption."""
    boxes = [phrase for phrase in pairing.sheet.phrases if phrase.is_box][:_MOST_BOXES]
    sides: tuple[Side, ...] = ("right", "left", "above")
    for side in sides:
        options = {box: Option(label, box) for box in boxes if (label := _label(pairing, box, side))}
        for option in options.values():
            labels = [option.label, *(pairing.wrapped(option.label) if side != "right" else ())]
            if side == "right" and option.label.ends_run and (under := pairing.sheet.next_line(option.label)):
                labels += [option.label + under] if shapes(under.text).starts_lower else []
            if side == "left" and not option.label.starts_run:
                labels.append(option.label.last.whole)
            ticks = _ticks(pairing.sheet, (option,), side)
            for label in labels:
                yield _pair(pairing, label, "box", option.box, (option,), ticks)
        for group, rivals in _groups(pairing.sheet, options, side).items():
            ticks = _ticks(pairing.sheet, group, side)._replace(grows=any(len(other) > len(group) for other in rivals))
            opening = group[0].label if side == "left" else group[0].box
            yield _pair(pairing, group[0].label, "options", opening, group, ticks._replace(uncaptioned=1.0))
            for caption, skipped in _captions(pairing, group, side):
                yield _pair(pairing, caption, "options", opening, group, ticks, skipped)


def _label(pairing: Pairing, box: Phrase, side: Side) -> Phrase | None:
    sheet = pairing.sheet
    if box.first.is_ring:
        return sheet.beside(box, 1) if side == "right" else None
    if side == "above":
        column = sheet.column(box, -1, box.left - 0.5 * box.height, box.right + 0.5 * box.height, 60)
        label = next((other for other in column if not other.is_box), None)
        is_header = label and len(label.tokens) <= 4 and not label.is_closed
        return _over(label, box) if label and is_header else None
    label = sheet.beside(box, 1 if side == "right" else -1)
    if label and side == "left" and shapes(label.text).is_numbering and not label.text.isalpha():
        label = sheet.beside(label, -1) or label
    if label is None or label.is_box:
        return None
    run, count = label.first, len(label.tokens)
    if side == "left":
        opening = [at for at, token in enumerate(run.tokens[:-1], 1) if token.text.endswith((":", "?"))]
        return run.part(count - 1 if answer(run.tokens[-1].text) is not None else max(opening, default=0), count)
    if label.left - box.right > 6 * label.height:
        return None
    if answer(run.tokens[0].text) is not None and (count == 1 or not run.tokens[1].text[0].islower()):
        return run.part(0, 1)
    ends = [at for at, token in enumerate(run.tokens[:-1], 1) if token.text.endswith(":")]
    if ends:
        return run.part(0, ends[0])
    under = sheet.next_line(label)
    if under and abs(under.left - label.left) < 0.6 * label.height and under.top - label.bottom < 0.45 * label.height:
        before = sheet.beside(under, -1)
        if not (before and before.is_box and before is not box and under.left - before.right < 3 * label.height):
            return label if ":" in under.text else label + under
    return label


def _over(label: Phrase, box: Phrase) -> Phrase:
    """Headers of narrow columns run together, as in "Yes No"."""
    if any(answer(token.text) is not None for token in label.tokens):
        at = min(range(len(label.tokens)), key=lambda at: abs(sum(label.tokens[at][3:6:2]) - box.left - box.right))
        if answer(label.tokens[at].text) is not None:
            return label.first.part(at, at + 1)
    return label


def _groups(sheet: Sheet, options: dict[Phrase, Option], side: Side) -> dict[Group, list[Group]]:
    """Options in a row, a column or a block of rows. With each group, all those that hold its first option."""
    across = {box: other for box in options if (other := _next_in_row(sheet, options[box], side)) in options}
    down = {box: other for box in options if side != "above" and (other := _next_in_column(sheet, box)) in options}
    rows, found = _chains(options, across), _chains(options, down)
    row_of = {option.box: row for row in rows for option in row}
    blocks: dict[Phrase, Group] = {}
    for row in rows:
        # A row with a caption of its own, or that repeats a label, opens another group.
        upper = sheet.stacked(row[0].box, -1)
        block = blocks.get(upper, ()) if upper and down.get(upper) is row[0].box else ()
        before = sheet.beside(row[0].label if side == "left" else row[0].box, -1)
        repeats = {option.label.text for option in block} & {option.label.text for option in row}
        if repeats or (before and before.is_closed) or len(block) > _MOST_OPTIONS:
            block = ()
        blocks |= dict.fromkeys((option.box for option in block + row), block + row)
    columns = [part for column in found for part in _cut_at_captions(sheet, column, side) if len(part) > 1]
    groups = dict.fromkeys([*rows, *blocks.values(), *columns])
    holding: dict[Phrase, list[Group]] = {box: [] for box in row_of}
    for group in groups:
        for option in group:
            holding[option.box].append(group)
    return {group: holding[group[0].box] for group in groups if len(group) <= _MOST_OPTIONS}


def _cut_at_captions(sheet: Sheet, column: Group, side: Side) -> Iterator[Group]:
    start = 0
    for at, option in enumerate(column):
        before = sheet.beside(option.label if side == "left" else option.box, -1)
        is_new = before and not before.is_box and sheet.role(before).caption > 0.6
        if at and (is_new or any(option.label.text == other.label.text for other in column[start:at])):
            yield column[start:at]
            start = at
    yield column[start:]


def _next_in_row(sheet: Sheet, option: Option, side: Side) -> Phrase | None:
    first, second = [*sheet.row(option.box, 1, 2), None, None][:2]
    if side == "above":
        return first
    if (
        first is None
        or first.is_box
        or second is None
        or (first.is_closed and answer(first.text) is None and side == "right")
    ):
        return None
    return None if side == "left" and shapes(first.text).inner_colon else second


def _next_in_column(sheet: Sheet, box: Phrase) -> Phrase | None:
    other = sheet.stacked(box, 1)
    return other if other and gap_between(box, other, 1) < 2.2 * max(box.height, 10) else None


def _chains(options: dict[Phrase, Option], following: dict[Phrase, Phrase]) -> list[Group]:
    chains, later = [], set(following.values())
    for box in options:
        if box not in later:
            chain = [box]
            while chain[-1] in following and len(chain) <= _MOST_OPTIONS:
                chain.append(following[chain[-1]])
            chains.append(tuple(options[each] for each in chain))
    seen = {option.box for chain in chains for option in chain}
    return chains + [(option,) for box, option in options.items() if box not in seen]


def _captions(pairing: Pairing, group: Group, side: Side) -> Iterator[tuple[Phrase, list[Phrase]]]:
    """What stands before the group, above it or under its line, each with the phrases between."""
    sheet, opening = pairing.sheet, group[0].label if side == "left" else group[0].box
    right = max(option.label.right for option in group)
    above = sheet.column(opening, -1, opening.left - 4 * opening.height, right, 5)
    under = [
        other
        for other in islice(sheet.column(opening, 1, opening.left, right, 1), 1)
        if sheet.is_parted(opening, other)
    ]
    for line in (sheet.row(opening, -1, 5), islice(above, 2), under):
        skipped: list[Phrase] = []
        for other in line:
            if not other.is_box and not shapes(other.text).no_letters:
                inner = [each for each in pairing.within(other.first) if each.is_closed and each.right <= other.right]
                for caption in dict.fromkeys([other, *inner[-3:], *pairing.wrapped(other)]):
                    yield caption, list(skipped)
            skipped.append(other)


def _pair(
    pairing: Pairing,
    caption: Phrase,
    relation: Relation,
    opening: Phrase,
    group: Group,
    ticks: Ticks,
    skipped: Sequence[Phrase] = (),
) -> Pair:
    pair = pairing.pair(caption, relation, None, pairing.link(caption, opening, skipped), ticks)
    pair.options, pair.is_captioned = group, not ticks.uncaptioned
    return pair


def _ticks(sheet: Sheet, group: Group, side: Side) -> Ticks:
    opposite = [(sheet.beside(box, -1 if side == "right" else 1), box) for _, box in group]
    before, after = (list(sheet.row(box, step, 12)) for box, step in ((group[0].box, -1), (group[-1].box, 1)))
    return Ticks(
        side == "right",
        side == "left",
        side == "above",
        fmean([_gap(label, box) for label, box in group]),
        fmean([_gap(other, box) if other and not other.is_box else 2.0 for other, box in opposite]),
        not before or before[-1].is_box or before[0].is_closed,
        not after or after[-1].is_box,
        fmean([box.first.framed for _, box in group]),
        math.log(len(group)),
        math.log1p(sum(option.ticked for option in group)),
        fmean([answer(label.text) is not None for label, _ in group]),
        math.log(len({box.first.line for _, box in group})),
        cut=fmean([not (label.starts_run and label.ends_run) for label, _ in group]),
        wrapped=fmean([len(label.parts) > 1 for label, _ in group]),
    )


def _gap(label: Phrase, box: Phrase) -> float:
    return distance(max(label.left - box.right, box.left - label.right, box.top - label.bottom), label)
