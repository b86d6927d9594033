"""A schema in the one form that the rest of Fieldwright works with."""

from __future__ import annotations

import hashlib
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, fields
from functools import cached_property
from typing import TYPE_CHECKING, Any

from fieldwright.errors import Problem
from fieldwright.schemas.checks import Check
from fieldwright.schemas.field import Field
from fieldwright.schemas.validation import Validator

if TYPE_CHECKING:
    from fieldwright.schemas.instances import Model


@dataclass(frozen=True, eq=False)
class Schema:
    """Fields, checks and validation, whichever notation they came from."""

    name: str
    json: dict[str, Any] = field(repr=False)
    """The original, as a self-contained JSON Schema."""
    root: Field = field(repr=False)
    checks: tuple[Check, ...] = field(repr=False)
    adjustments: tuple[str, ...] = field(repr=False)
    """The captions of amounts that have no field, and may explain why a sum does not come out."""
    notes: tuple[Problem, ...] = field(repr=False)
    """The parts of the schema that extraction cannot fill."""
    _validator: Validator = field(repr=False)
    _model: Model | None = field(default=None, repr=False)
    _tags: Mapping[str, Any] = field(default_factory=dict, repr=False)
    """The constants that tell this class from the others of its union."""

    def __getstate__(self) -> dict[str, Any]:
        # A class that was built on demand cannot be pickled, so cached properties stay behind.
        return {each.name: getattr(self, each.name) for each in fields(self)}

    @property
    def description(self) -> str:
        return self.root.description

    @property
    def fields(self) -> tuple[Field, ...]:
        """The top-level properties."""
        return self.root.children

    @cached_property
    def leaves(self) -> tuple[Field, ...]:
        """Every field that holds a single value, at any depth, the items of lists included."""
        return tuple(each for each in self.root.walk() if each.type not in ("object", "array"))

    @cached_property
    def fingerprint(self) -> str:
        """A digest of the fields' names and types. Their order and wording do not change it."""
        outline = sorted(f"{leaf.path}:{leaf.type}" for leaf in self.leaves)
        return hashlib.sha256(ascii(outline).encode()).hexdigest()[:16]

    def field_at(self, keys: Iterable[str | int | None]) -> Field:
        """The field of the value at these keys. Raises KeyError if there is none."""
        path = tuple(key if isinstance(key, str) else None for key in keys)
        if path not in self._by_keys and (entry := self._by_keys[path[:-1]].entry):
            return entry
        return self._by_keys[path]

    def validate(self, data: Mapping[str, Any]) -> list[Problem]:
        """Where the data breaks the original schema or class. A value that was not found counts as absent."""
        if self._is_none(data):
            return []
        found = _found({**data, **self._tags}, self.root)
        problems = self._validator.problems(found)
        if self._model:
            reported = {problem.path for problem in problems}
            rejected = {problem.path: problem for problem in self._model.rejections(found)}
            problems += [problem for path, problem in rejected.items() if path not in reported]
        return problems

    def failed_checks(self, data: Mapping[str, Any]) -> list[Problem]:
        """Where the data breaks the `x-checks`."""
        return [problem for check in self.checks for problem in check.failures(data)]

    def instance(self, data: Mapping[str, Any]) -> Any:
        """The data as a value of the schema's Python type. For other notations, a Pydantic class is built."""
        if self._model is None:
            return self._built.instance(data)
        return None if self._is_none(data) else self._model.instance(_found({**data, **self._tags}, self.root))

    def _is_none(self, data: Mapping[str, Any]) -> bool:
        return bool(self._model and self._model.may_be_none and _is_blank(data))

    @cached_property
    def _by_keys(self) -> dict[tuple[str | None, ...], Field]:
        return {each.keys: each for each in self.root.walk()}

    @cached_property
    def _built(self) -> Model:
        from fieldwright.schemas.instances import Model, build_model

        return Model(build_model(self.name, self.root))


def _found(value: Any, shape: Field) -> Any:
    """The value without the nulls, empty lists and empty objects that only say "not found"."""
    if isinstance(value, list) and shape.item:
        return [_found(item, shape.item) for item in value]
    if not isinstance(value, Mapping):
        return value
    children = {child.name: child for child in shape.children}
    kept = {}
    for name, inner in value.items():
        child = children.get(name)
        if not _is_blank(inner):
            kept[name] = _found(inner, child) if child else inner
        elif child and child.required and child.nullable:
            kept[name] = None
        elif child and child.required and inner is not None:
            kept[name] = _found(inner, child)
    return kept


def _is_blank(value: Any) -> bool:
    return value is None or value == [] or (isinstance(value, Mapping) and all(map(_is_blank, value.values())))
