"""Rules between fields, such as `subtotal + tax_amount == total_amount`."""

from __future__ import annotations

import ast
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

from fieldwright.errors import Problem, SchemaError
from fieldwright.schemas.explanations import explain
from fieldwright.schemas.expressions import Sort, evaluate, sort_of
from fieldwright.schemas.field import Field, Keys, write_path

_MAX_LENGTH = 400
_TOKEN = re.compile(r"""'[^']*'|"[^"]*"|\d[\d.]*|`(?P<quoted>[^`]+)`|(?P<path>\w+(?:\[\]|\.\w+)*)(?P<call>\s*\()?""")


@dataclass(frozen=True, eq=False)
class Check:
    """One rule from `x-checks`. It is parsed and interpreted, never run as Python."""

    text: str
    scope: Field = field(repr=False)
    """The object that the rule stands on: the root, a nested object or a list's item."""
    operands: Mapping[str, Field] = field(repr=False)
    """The fields that the rule reads, by their names in `expression`."""
    expression: ast.expr = field(repr=False)

    @property
    def paths(self) -> tuple[str, ...]:
        """The paths of the fields that the rule reads."""
        return tuple(operand.path for operand in self.operands.values())

    def holds(self, values: Mapping[str, Any]) -> bool | None:
        """Test values keyed by field path: a list for a path under `sum` or `count`, else one value.

        None means that an operand is missing. `or` and `and` pass over parts with a missing operand.
        """
        verdict: bool | None = evaluate(self.expression, self._named(values))
        return verdict

    def failures(self, data: Mapping[str, Any]) -> Iterator[Problem]:
        """A problem for each object in the data that breaks the rule."""
        for keys, record in _reach(data, self.scope.keys):
            values = self.values_in(record)
            if self.holds(values) is False:
                message = explain(self.expression, self.operands, self._named(values))
                yield Problem(write_path((*keys, *self._subject())), "check_failed", message)

    def values_in(self, record: Mapping[str, Any]) -> dict[str, Any]:
        """What `holds` takes, from one of the objects that the rule stands on."""
        return {operand.path: self._read(operand, record) for operand in self.operands.values()}

    def _named(self, values: Mapping[str, Any]) -> dict[str, Any]:
        return {name: _operand(operand, values.get(operand.path)) for name, operand in self.operands.items()}

    def _read(self, operand: Field, record: Any) -> Any:
        steps = operand.keys[len(self.scope.keys) :]
        found = [value for _, value in _reach(record, steps)]
        return found if None in steps else next(iter(found), None)

    def _subject(self) -> tuple[str | None, ...]:
        """What a failure is reported on: a list that is added up, else the field that stands alone on a side."""
        steps = {name: operand.keys[len(self.scope.keys) :] for name, operand in self.operands.items()}
        if listed := next((keys for keys in steps.values() if None in keys), None):
            return listed[: listed.index(None)]
        comparison = next(node for node in ast.walk(self.expression) if isinstance(node, ast.Compare))
        alone = [side.id for side in (comparison.left, *comparison.comparators) if isinstance(side, ast.Name)]
        return steps[alone[0] if alone else list(steps)[-1]]


def parse_check(text: str, scope: Field) -> Check:
    """Parse a rule whose paths start at `scope`, or at its item if it is a list."""
    scope = scope.item or scope
    prefix = f"The check {text[:_MAX_LENGTH]!r} of {scope.path or 'the schema'}"
    if len(text) > _MAX_LENGTH:
        raise SchemaError(f"{prefix} is longer than {_MAX_LENGTH} characters. Split it.")
    known = {_spelling(inner, scope): inner for inner in scope.walk() if inner is not scope}
    names: dict[Field, str] = {}

    def rename(token: re.Match[str]) -> str:
        path = token["quoted"] or token["path"]
        if not path or path in ("and", "or") or token["call"]:
            return token[0]
        if (operand := known.get(path.replace("[]", ""))) is None:
            choices = ", ".join(child.name for child in scope.children) or "none; put the check on an object"
            raise SchemaError(f"{prefix} names {path!r}, which is not a field there. Its fields are: {choices}.")
        return names.setdefault(operand, f"_{len(names)}")

    try:
        expression = ast.parse(_TOKEN.sub(rename, " ".join(text.split())), mode="eval").body
        is_rule = sort_of(expression, {name: _sort(operand, scope) for operand, name in names.items()}) == "truth"
    except (SyntaxError, ValueError, RecursionError):
        is_rule = False
    if not (is_rule and names):
        raise SchemaError(
            f"{prefix} is not a rule. Compare numbers or dates with == != < <= > >=, using + - * /, "
            "abs(x), sum(list[].x), count(list), `and` and `or`."
        )
    return Check(text, scope, {name: operand for operand, name in names.items()}, expression)


def _operand(operand: Field, value: Any) -> Any:
    """Text in a field such as `int | str` counts as missing."""
    terms = value if isinstance(value, list) else [value]
    return None if operand.number_type and any(isinstance(term, str) for term in terms) else value


def _spelling(inner: Field, scope: Field) -> str:
    return ".".join(key for key in inner.keys[len(scope.keys) :] if key is not None)


def _sort(operand: Field, scope: Field) -> Sort:
    is_number = (operand.number_type or operand.type) in ("number", "integer")
    if None in operand.keys[len(scope.keys) :]:
        return "numbers" if is_number else "list"
    if not is_number and operand.type != "string":
        raise ValueError(operand.type)
    return "number" if is_number else "text"


def _reach(value: Any, steps: tuple[str | None, ...], keys: Keys = ()) -> Iterator[tuple[Keys, Any]]:
    """Each non-null value at the end of the steps, with its keys. None steps through a list."""
    if not steps:
        if value is not None:
            yield keys, value
    elif steps[0] is None:
        for index, item in enumerate(value if isinstance(value, list) else ()):
            yield from _reach(item, steps[1:], (*keys, index))
    elif isinstance(value, Mapping):
        yield from _reach(value.get(steps[0]), steps[1:], (*keys, steps[0]))
