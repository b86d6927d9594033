"""The most that an answer about a text can need, so that a small model cannot run on."""

from __future__ import annotations

import re
from typing import Any

from fieldwright import lang
from fieldwright.engines.llm.functions import Function, Parameter, is_judgement, is_summary
from fieldwright.models.llm.tokens import estimate_tokens
from fieldwright.schemas import Field

_PARTING = re.compile(rf"[,;]\s|[\n|•、，。]|\. | {lang.either('and')} ")
_FIGURE = re.compile(r"\S*\d\S*")
_JUDGED_ITEMS, _WORDS_OF_A_ROW = 20, 3
_VALUE_TOKENS, _SUMMARY_TOKENS, _SPARE_TOKENS = 16, 400, 64
_MOST_ITEMS, _MOST_CHARACTERS = 40, 400
"""A grammar spells out each repetition, so larger bounds are left to the limit on tokens."""


def most_items(field: Field, text: str) -> int:
    """How many items of this list the text has room for."""
    if field.positions:
        return len(field.positions)
    words = max(len(text.split()), estimate_tokens(text) // 4)
    rows = max(len(_PARTING.findall(text)) + 1, len(_FIGURE.findall(text)), words // _WORDS_OF_A_ROW)
    most = rows if field.item and field.item.children else words
    is_judged = all(is_judgement(inner) for inner in field.walk() if not (inner.item or inner.children))
    return int(min(max(most, _JUDGED_ITEMS * is_judged), field.json.get("maxItems", 10**9)))


def answer_tokens(function: Function, text: str) -> int:
    def needed(parameter: Parameter, times: int) -> int:
        own = times * (estimate_tokens(parameter.name) + _VALUE_TOKENS) + _SUMMARY_TOKENS * is_summary(parameter.field)
        if parameter.item:
            return own + needed(parameter.item, max(times, most_items(parameter.field, text)))
        return own + sum(needed(member, times) for member in parameter.members)

    return needed(function.root, 1) + 2 * estimate_tokens(text) + _SPARE_TOKENS


def bounded_schema(function: Function, text: str) -> dict[str, Any]:
    """With the lengths that a self-hosted server's grammar enforces."""

    def bounded(parameter: Parameter, schema: dict[str, Any]) -> dict[str, Any]:
        if parameter.item:
            most = most_items(parameter.field, text)
            items = {"items": bounded(parameter.item, schema["items"])}
            return schema | items | ({"maxItems": most} if most <= _MOST_ITEMS else {})
        if "properties" in schema:
            inner = {each.name: bounded(each, schema["properties"][each.name]) for each in parameter.members}
            return schema | {"properties": inner}
        is_copied = "string" in schema.get("type", ()) and not is_judgement(parameter.field)
        longest = len(text) + 2 * _VALUE_TOKENS
        return schema | ({"maxLength": longest} if is_copied and longest <= _MOST_CHARACTERS else {})

    return bounded(function.root, function.json_schema)
