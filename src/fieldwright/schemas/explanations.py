"""A failed check as a sentence that gives the difference."""

from __future__ import annotations

import ast
import re
from collections.abc import Mapping
from datetime import date
from typing import Any

from fieldwright.schemas.expressions import evaluate
from fieldwright.schemas.field import Field

_SIGNS: dict[type, str] = {ast.Add: "plus", ast.Sub: "minus", ast.Mult: "times", ast.Div: "divided by"}
_DEMANDS: dict[type, str] = {ast.Eq: "be", ast.NotEq: "differ from"}
_DEMANDS |= {ast.Lt: "be below", ast.LtE: "be at most", ast.Gt: "be above", ast.GtE: "be at least"}
_IN_TIME: dict[type, str] = {ast.Lt: "be before", ast.LtE: "not be after", ast.Gt: "be after", ast.GtE: "not be before"}


def explain(rule: ast.expr, fields: Mapping[str, Field], values: Mapping[str, Any]) -> str:
    """Why a rule is false for these values. Of several ways to satisfy it, the first is the one that is named."""
    left, operator, right = _broken(rule, values)
    if operator is ast.Eq and _is_plain(left) and not _is_plain(right):
        left, right = right, left
    has, wanted = (getattr(found, "value", found) for found in (evaluate(left, values), evaluate(right, values)))
    subject, other = _phrase(left, fields), "" if _is_constant(right) else _phrase(right, fields, is_inner=True)
    verb = "add up to" if _is_call(left, "sum") else "is" if _is_plain(left) or _is_call(left, "count") else "comes to"
    if not isinstance(has, str):
        names = {each.id for each in ast.walk(right if other else left) if isinstance(each, ast.Name)}
        is_money = "count" not in names and any(fields[name].kind == "amount" for name in names & fields.keys())
        return shortfall(f"{subject} {verb}", has, other, wanted, is_money=is_money, operator=operator)
    target = f"{other} of {wanted}" if other else wanted
    if days := _days(has, wanted):
        distance = f"{abs(days):,} day{'s' * (abs(days) > 1)} {'after' if days > 0 else 'before'}"
        return _sentence(f"{subject} is {has}, which is {distance} {target}")
    return _sentence(f"{subject} is {has}, but must {(_DEMANDS | _IN_TIME)[operator]} {target}")


def shortfall(subject: str, has: float, other: str, wanted: float, *, is_money: bool, operator: type = ast.Eq) -> str:
    """As in "The lines add up to 5,548.50, which is 135.00 less than the subtotal of 5,683.50." """
    needed = (len(f"{number:.4f}".rstrip("0").partition(".")[2]) for number in (has, wanted))
    places = max(2 * is_money, *needed)
    own, gap, limit = (f"{number:,.{places}f}" for number in (has, abs(has - wanted), wanted))
    target = f"{other} of {limit}" if other else f"the {'expected' if operator is ast.Eq else 'limit of'} {limit}"
    if own == limit:
        return _sentence(f"{subject} {own}, but must {_DEMANDS[operator]} {target if other else limit}")
    return _sentence(f"{subject} {own}, which is {gap} {'more' if has > wanted else 'less'} than {target}")


def named(field: Field) -> str:
    """`totalAmount` as "the total amount", and `salary.max` as "the salary max"."""
    return f"the {_words(*(key for key in field.keys[-2:] if key))}"


def summed(column: Field) -> str:
    """The subject of "add up to": "the lines" for their amounts, else as in "the tax figures of the lines"."""
    rows = _words(column.keys[column.keys.index(None) - 1] or "rows")
    if column.is_item or set(_words(column.name).split()) <= {"line", "total", "amount"}:
        return f"the {rows}"
    return f"the {_words(column.name)} figures of the {rows}"


def _broken(rule: Any, values: Mapping[str, Any]) -> tuple[ast.expr, type, ast.expr]:
    if isinstance(rule, ast.BoolOp):
        return _broken(next(part for part in rule.values if evaluate(part, values) is False), values)
    sides = [rule.left, *rule.comparators]
    pairs = (ast.Compare(sides[at], [operator], [sides[at + 1]]) for at, operator in enumerate(rule.ops))
    pair = next(pair for pair in pairs if evaluate(pair, values) is False)
    left, operator, right = pair.left, type(pair.ops[0]), pair.comparators[0]
    if _is_constant(left):
        mirrored: dict[type, type] = {ast.Lt: ast.Gt, ast.LtE: ast.GtE, ast.Gt: ast.Lt, ast.GtE: ast.LtE}
        left, operator, right = right, mirrored.get(operator, operator), left
    match left:
        # An equation with a tolerance.
        case ast.Call(ast.Name("abs"), [ast.BinOp(one, ast.Sub(), other)]) if operator in (ast.Lt, ast.LtE):
            if _is_constant(right):
                return one, ast.Eq, other
    return left, operator, right


def _phrase(node: Any, fields: Mapping[str, Field], *, is_inner: bool = False) -> str:
    match node:
        case ast.Name(name):
            return named(fields[name])
        case ast.Call(ast.Name("sum"), [ast.Name(name)]):
            return f"the sum of {summed(fields[name])}" if is_inner else summed(fields[name])
        case ast.Call(ast.Name("count"), [ast.Name(name)]):
            return f"the number of {_words(fields[name].name)}"
        case ast.Call(_, [inner]):
            return f"the size of {_operand(inner, fields, ast.Mult)}"
        case ast.UnaryOp(_, inner):
            return f"minus {_operand(inner, fields, ast.Mult)}"
        case ast.BinOp(left, operator, right):
            sign = type(operator)
            first = _operand(left, fields, ast.Add if sign is ast.Sub else sign)
            return f"{first} {_SIGNS[sign]} {_operand(right, fields, sign)}"
    return str(node.value)


def _operand(node: ast.expr, fields: Mapping[str, Field], under: type) -> str:
    phrase = _phrase(node, fields, is_inner=True)
    is_loose = isinstance(node, ast.BinOp) and (isinstance(node.op, ast.Add | ast.Sub) or under is ast.Div)
    return f"({phrase})" if is_loose and under is not ast.Add else phrase


def _is_constant(node: ast.expr) -> bool:
    return not any(isinstance(each, ast.Name) for each in ast.walk(node))


def _is_plain(node: ast.expr) -> bool:
    return isinstance(node, ast.Name) or _is_constant(node)


def _is_call(node: ast.expr, function: str) -> bool:
    return isinstance(node, ast.Call) and getattr(node.func, "id", None) == function


def _days(one: str, other: str) -> int:
    try:
        return (date.fromisoformat(one) - date.fromisoformat(other)).days
    except ValueError:
        return 0


def _words(*names: str) -> str:
    return re.sub(r"(?<=[a-z])(?=[A-Z])|_+", " ", " ".join(names)).lower()


def _sentence(text: str) -> str:
    return f"{text[0].upper()}{text[1:]}."
