"""Type and evaluate the expression of a check, allowing for rounding."""

from __future__ import annotations

import ast
import math
from collections.abc import Mapping
from dataclasses import dataclass
from itertools import pairwise
from typing import Any, Literal

Sort = Literal["number", "text", "truth", "numbers", "list"]

_HALF_CENT = 0.005
_COMPARISONS = (ast.Eq, ast.NotEq, ast.Lt, ast.LtE, ast.Gt, ast.GtE)


@dataclass(frozen=True, slots=True)
class _Rounded:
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
        case ast.Constant(int() | float()):
            return "number"
        case ast.BinOp(left, ast.Add() | ast.Sub() | ast.Mult() | ast.Div(), right) if all_are("number", left, right):
            return "number"
        case ast.UnaryOp(ast.USub(), inner) | ast.Call(ast.Name("abs"), [inner], []) if all_are("number", inner):
            return "number"
        case ast.Call(ast.Name("sum"), [ast.Name() as inner], []) if all_are("numbers", inner):
            return "number"
        case ast.Call(ast.Name("count"), [ast.Name(name)], []) if operands.get(name) in ("numbers", "list"):
            return "number"
        case ast.Compare(left, operators, others) if all(isinstance(each, _COMPARISONS) for each in operators):
            if {sort_of(side, operands) for side in (left, *others)} in ({"number"}, {"text"}):
                return "truth"
        case ast.BoolOp(_, parts) if all_are("truth", *parts):
            return "truth"
    raise ValueError("its parts do not fit together")


def evaluate(node: ast.expr, operands: Mapping[str, Any]) -> Any:
    """The value of an expression that `sort_of` accepts, or None if an operand is missing."""
    match node:
        case ast.Name(name):
            value = operands[name]
            return value if isinstance(value, str) else _stated(value)
        case ast.Constant(value):
            return _Rounded(float(value), 0.0) if isinstance(value, int | float) else value
        case ast.BinOp(left, operator, right):
            return _calculate(evaluate(left, operands), operator, evaluate(right, operands))
        case ast.UnaryOp(_, inner):
            return _calculate(_Rounded(0.0, 0.0), ast.Sub(), evaluate(inner, operands))
        case ast.Call(ast.Name("abs"), [inner]):
            number = evaluate(inner, operands)
            return _Rounded(abs(number.value), number.slack) if isinstance(number, _Rounded) else None
        case ast.Call(ast.Name("count"), [ast.Name(name)]):
            return _Rounded(float(len(operands[name])), 0.0) if operands[name] else None
        case ast.Call(_, [ast.Name(name)]):
            terms = [term for term in map(_stated, operands[name] or ()) if term]
            return _Rounded(sum(t.value for t in terms), sum(t.slack for t in terms)) if terms else None
        case ast.Compare(left, operators, others):
            sides = [evaluate(side, operands) for side in (left, *others)]
            verdicts = [_compare(a, operator, b) for operator, (a, b) in zip(operators, pairwise(sides), strict=True)]
            return None if None in verdicts else all(verdicts)
        case ast.BoolOp(operator, parts):
            known = [verdict for part in parts if (verdict := evaluate(part, operands)) is not None]
            return (any if isinstance(operator, ast.Or) else all)(known) if known else None


def _stated(value: Any) -> _Rounded | None:
    if not isinstance(value, int | float) or not abs(value) < 1e300:
        return None
    return _Rounded(float(value), _HALF_CENT if round(value, 2) == value else _HALF_CENT / 10)


def _calculate(a: Any, operator: ast.operator, b: Any) -> _Rounded | None:
    if not (isinstance(a, _Rounded) and isinstance(b, _Rounded)):
        return None
    match operator:
        case ast.Add():
            return _Rounded(a.value + b.value, a.slack + b.slack)
        case ast.Sub():
            return _Rounded(a.value - b.value, a.slack + b.slack)
        case ast.Mult():
            return _Rounded(a.value * b.value, abs(a.value) * b.factor_slack + abs(b.value) * a.factor_slack)
    if not b.value:
        return None
    quotient = a.value / b.value
    return _Rounded(quotient, (a.slack + abs(quotient) * b.factor_slack) / abs(b.value))


def _compare(a: Any, operator: ast.cmpop, b: Any) -> bool | None:
    if isinstance(a, _Rounded) and isinstance(b, _Rounded):
        # Just under the slack, so that two stated amounts a cent apart differ.
        equal = math.isclose(a.value, b.value, rel_tol=1e-12, abs_tol=0.999 * (a.slack + b.slack))
        less = a.value < b.value
    elif isinstance(a, str) and isinstance(b, str):
        equal, less = a == b, a < b
    else:
        return None
    order = 0 if equal else -1 if less else 1
    allowed = {ast.Eq: (0,), ast.NotEq: (-1, 1), ast.Lt: (-1,), ast.LtE: (-1, 0), ast.Gt: (1,), ast.GtE: (0, 1)}
    return order in allowed[type(operator)]
