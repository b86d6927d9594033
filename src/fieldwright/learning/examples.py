"""Labelled cases with what the engines proposed for them."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Hashable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

from fieldwright.engines.candidate import Slot, value_key
from fieldwright.engines.engine import Proposals
from fieldwright.engines.tables.observing import gives, observe
from fieldwright.evaluation.cases import Case
from fieldwright.evaluation.matching import same
from fieldwright.schemas import Field

UNLABELLED = object()
_ITEM_WEIGHT = 0.5


class Query(NamedTuple):
    """Candidates that compete with each other and with null: all of a single value's, or those of one list item."""

    slot: Slot
    members: list[int]
    right: list[bool]
    """For each member, and then for null."""
    weight: float


@dataclass(frozen=True, eq=False)
class Example:
    case: Case
    proposals: Proposals
    weight: float = 1.0

    @property
    def group(self) -> str:
        return self.case.group or self.case.id

    @property
    def queries(self) -> list[Query]:
        return self._labelled[0]

    @property
    def unfound(self) -> list[tuple[str, Any]]:
        """The labels that no candidate has, each with its field's path. They teach nothing."""
        return self._labelled[1]

    def forms_chances(self) -> Iterator[tuple[str, float]]:
        """For each single value that the forms engine voted on, its path and the probability that its label got."""
        for field, votes in self.proposals.votes.items():
            label, vote = (
                label_of(self.case.expected, field),
                next((each for each in votes.values() if each.is_stacked), None),
            )
            if vote and not field.item and label is not UNLABELLED:
                if label in (None, ""):
                    yield field.path, 1 - sum(each.probability for each in vote.candidates)
                else:
                    yield field.path, sum(each.probability for each in vote.candidates if self._is(each.value, label))

    @cached_property
    def observed(self) -> dict[Field, dict[str, dict[str, float]]]:
        """What each labelled list shows of the table that holds it."""
        document, conventions = self.proposals.document, self.proposals.conventions
        return {field: observe(document, field, conventions, rows) for field, rows in self._lists.items()}

    @cached_property
    def misread_lists(self) -> list[Field]:
        return [field for field, rows in self._lists.items() if not gives(self.proposals.tables[field], field, rows)]

    @property
    def _lists(self) -> dict[Field, list[Any]]:
        labels = {field: label_of(self.case.expected, field) for field in self.proposals.tables}
        lists = {field: rows for field, rows in labels.items() if isinstance(rows, list)}
        values = (each.value for slot in self.proposals.slots for each in slot.candidates)
        if self.proposals.is_credit and all(value == _unsigned(value) for value in values):
            return {field: _unsigned(rows) for field, rows in lists.items()}
        return lists

    def _is(self, value: Any, label: Any) -> bool:
        """A credit note's labels are negative however it is printed."""
        return same(_unsigned(value), _unsigned(label)) if self.proposals.is_credit else same(value, label)

    @cached_property
    def _labelled(self) -> tuple[list[Query], list[tuple[str, Any]]]:
        queries, unfound = [], []
        for slot in self.proposals.slots:
            field, label = slot.field, label_of(self.case.expected, slot.field)
            if label is UNLABELLED:
                continue
            labels = [each for each in (label if isinstance(label, list) else [label]) if each not in (None, "")]
            matching = [[self._is(candidate.value, each) for each in labels] for candidate in slot.candidates]
            missing = [each for at, each in enumerate(labels) if not any(matches[at] for matches in matching)]
            unfound += [(field.path, each) for each in missing]
            rivals: dict[Hashable, list[int]] = defaultdict(list)
            for at, candidate in enumerate(slot.candidates if field.is_item or not missing else ()):
                rivals[value_key(candidate) if field.is_item else None].append(at)
            for members in rivals.values():
                right = [any(matching[at]) for at in members]
                weight = self.weight * (_ITEM_WEIGHT if field.is_item else 1)
                queries.append(Query(slot, members, [*right, not any(right)], weight))
        return queries, unfound


def _unsigned(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _unsigned(inner) for key, inner in value.items()}
    if isinstance(value, list):
        return list(map(_unsigned, value))
    return abs(value) if type(value) in (int, float) else value


def label_of(expected: Any, field: Field) -> Any:
    """The field's label, which is None where it is absent and `UNLABELLED` where the case does not say."""
    for key in field.keys:
        if key is None or expected is None:
            break
        if not isinstance(expected, Mapping) or key not in expected:
            return UNLABELLED
        expected = expected[key]
    return expected
