"""Type and evaluate the expression of a check, allowing for rounding."""

from __future__ import annotations

import ast
import math
import re
from collections.abc import Mapping
from typing import Any, Literal, NamedTuple

Sort = Literal["number", "text", "truth", "numbers", "list"]

_HALF_CENT = 0.005
_FLOAT_NOISE = 1e-9
_LARGEST = 1e100
_ISO = re.compile(r"\d{4}-\d\d|\d\d:\d\d")
_ALLOWED_ORDERS: dict[type, tuple[int, ...]] = {
    ast.Eq: (0,),
    ast.NotEq: (-1, 1),
    ast.Lt: (-1,),
    ast.LtE: (-1, 0),
    ast.Gt: (1,),
    ast.GtE: (0, 1),
}


class _Rounded(NamedTuple):
    """A number, and how far rounding may have moved it."""

    value: float
    slack: float

    @property
    def factor_slack(self) -> float:
        # A whole factor is a count or a round price, and its slack would hide real errors in a large product.
        return 0.0 if self.value.is_integer() else self.slack


def sort_of(node: ast.expr, operands: Mapping[str, Sort]) -> Sort:
    """What the expression yields. Raises ValueError, worded for the user, if it is not allowed."""

    def all_are(sort: Sort, *nodes: ast.expr) -> bool:
        return all(sort_of(inner, operands) == sort for inner in nodes)

    match node:
        case ast.Name(name) if name in operands:
            return operands[name]
        case ast.Constant(str()):
            return "text"
        case ast.Constant(int() | float() as value) if value < _LARGEST:
            return "number"
        case ast.BinOp(left, ast.Add() | ast.Sub() | ast.Mult() | ast.Div(), right) if all_are("number", left, right):
            return "number"
        case ast.UnaryOp(ast.USub(), inner) | ast.Call(ast.Name("abs"), [inner], []) if all_are("number", inner):
            return "number"
        case ast.Call(ast.Name("sum"), [ast.Name() as inner], []) if all_are("numbers", inner):
            return "number"
        case ast.Call(ast.Name("count"), [ast.Name(name)], []) if operands.get(name) in ("numbers", "list"):
            return "number"
        case ast.Compare(left, operators, others) if all(type(each) in _ALLOWED_ORDERS for each in operators):
            if {sort_of(side, operands) for side in (left, *others)} in ({"number"}, {"text"}):
                return "truth"
        case ast.BoolOp(_, parts) if all_are("truth", *parts):
            return "truth"
    raise ValueError("its parts do not fit together")


def evaluate(node: Any, operands: Mapping[str, Any]) -> Any:
    """The value of an expression that `sort_of` accepts, or None if an operand is missing."""
    # The joint choice of values calls this often, and a `match` on node classes is several times slower.
    kind = type(node)
    if kind is ast.Name:
        value = operands[node.id]
        return value if isinstance(value, str) else _stated(value)
    if kind is ast.BinOp:
        return _calculate(evaluate(node.left, operands), type(node.op), evaluate(node.right, operands))
    if kind is ast.Compare:
        sides = [evaluate(side, operands) for side in (node.left, *node.comparators)]
        verdicts = list(map(_compare, sides, map(type, node.ops), sides[1:]))
        return None if None in verdicts else all(verdicts)
    if kind is ast.BoolOp:
        known = [verdict for part in node.values if (verdict := evaluate(part, operands)) is not None]
        return (any if isinstance(node.op, ast.Or) else all)(known) if known else None
    if kind is ast.Call:
        return _call(node.func.id, node.args[0], operands)
    if kind is ast.UnaryOp:
        return _calculate(_Rounded(0.0, 0.0), ast.Sub, evaluate(node.operand, operands))
    return node.value if isinstance(node.value, str) else _Rounded(float(node.value), 0.0)


def _call(function: str, argument: Any, operands: Mapping[str, Any]) -> _Rounded | None:
    if function == "abs":
        number = evaluate(argument, operands)
        return _Rounded(abs(number.value), number.slack) if isinstance(number, _Rounded) else None
    items = operands[argument.id] or ()
    if function == "count":
        return _Rounded(float(len(items)), 0.0) if items else None
    terms = [item for item in items if isinstance(item, int | float) and abs(item) < _LARGEST]
    return _Rounded(float(sum(terms)), _HALF_CENT * len(terms)) if terms else None


def _stated(value: Any) -> _Rounded | None:
    if not isinstance(value, int | float) or not abs(value) < _LARGEST:
        return None
    return _Rounded(float(value), _HALF_CENT if round(value, 2) == value else _HALF_CENT / 10)


def _calculate(a: Any, operator: type, b: Any) -> _Rounded | None:
    if not (isinstance(a, _Rounded) and isinstance(b, _Rounded)):
        return None
    if operator is ast.Add:
        return _Rounded(a.value + b.value, a.slack + b.slack)
    if operator is ast.Sub:
        return _Rounded(a.value - b.value, a.slack + b.slack)
    if operator is ast.Mult:
        return _Rounded(a.value * b.value, abs(a.value) * b.factor_slack + abs(b.value) * a.factor_slack)
    if not b.value:
        return None
    quotient = a.value / b.value
    return _Rounded(quotient, (a.slack + abs(quotient) * b.factor_slack) / abs(b.value))


def _compare(a: Any, operator: type, b: Any) -> bool | None:
    allowed = _ALLOWED_ORDERS[operator]
    if isinstance(a, _Rounded) and isinstance(b, _Rounded):
        # Rounding may excuse a rule, and never breaks one. Just under the slack, two amounts a cent apart differ.
        slack = 0.999 * (a.slack + b.slack) if 0 in allowed else _FLOAT_NOISE
        equal, less = math.isclose(a.value, b.value, rel_tol=1e-12, abs_tol=slack), a.value < b.value
    elif isinstance(a, str) and isinstance(b, str):
        if operator not in (ast.Eq, ast.NotEq) and not (_ISO.match(a) and _ISO.match(b)):
            return None  # As text, "3 May" comes after "10 June".
        equal, less = a == b, a < b
    else:
        return None
    return (0 if equal else -1 if less else 1) in allowed
