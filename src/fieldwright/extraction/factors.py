"""What ties one field's answer to another's: shared spans, checks, and parts of one block."""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import reduce
from itertools import combinations, product
from typing import Any

import numpy as np

from fieldwright.documents import Document
from fieldwright.engines.candidate import Candidate
from fieldwright.engines.layout import Captions
from fieldwright.extraction.beliefs import Factor
from fieldwright.extraction.options import Option, Question
from fieldwright.schemas import Check

_SAME_SPAN, _OVERLAP = 0.03, 0.3
_EQUATION_HOLDS, _CHECK_FAILS = 6.0, 0.25
_TABLE_DISAGREES = 0.8
"""Rows are read less surely than totals, so a failed sum says little against the total."""
_NEIGHBOURS = 5.0
_MOST_COMBINATIONS = 1500
_TOO_UNLIKELY = 1e-3
_MENTIONS = 4


def shared_spans(questions: Sequence[Question], document: Document) -> Iterator[Factor]:
    """A span fills one field, unless the captions of both plainly claim it."""
    by_line: dict[int, list[tuple[int, int, Candidate, float]]] = defaultdict(list)
    for variable, question in enumerate(questions):
        for at, option in enumerate(question.options if question.field.type != "array" else ()):
            total = sum(candidate.probability for candidate in option.candidates)
            for candidate in option.candidates[:_MENTIONS]:
                if candidate.spans and not question.field.choices:
                    line = document.line_at(candidate.spans[0].start)
                    by_line[line].append((variable, at, candidate, candidate.probability / total))
    tables: dict[tuple[int, ...], Any] = {}
    for claims in by_line.values():
        for (one, i, mine, share), (other, j, theirs, their_share) in combinations(claims, 2):
            if one != other and overlap(mine, theirs) and not (_is_claimed(mine) and _is_claimed(theirs)):
                table = tables.setdefault((one, other), _neutral(questions, (one, other)))
                table[i, j] -= share * their_share * (1 - (_SAME_SPAN if mine.spans == theirs.spans else _OVERLAP))
    return (Factor(variables, np.maximum(table, _SAME_SPAN)) for variables, table in tables.items())


def checks(questions: Sequence[Question], rules: Sequence[Check]) -> Iterator[Factor]:
    """A check that holds speaks for its operands, and one that fails against them."""
    for rule in rules:
        variables = involved(questions, rule)
        sizes = [len(questions[variable].options) + 1 for variable in variables]
        if len(variables) < 2 or math.prod(sizes) > _MOST_COMBINATIONS:
            continue
        failing = _TABLE_DISAGREES if any(questions[at].field.type == "array" for at in variables) else _CHECK_FAILS
        table = _neutral(questions, variables)
        chances = reduce(np.multiply.outer, (questions[variable].prior for variable in variables))
        for picks in map(tuple, np.argwhere(chances > _TOO_UNLIKELY * chances.max())):
            chosen = (
                questions[variable].options[pick : pick + 1] for variable, pick in zip(variables, picks, strict=True)
            )
            values = {
                path: value for options in chosen for option in options for path, value in option.operands.items()
            }
            verdict = rule.holds(values)
            if verdict is False:
                table[picks] = failing
            elif verdict and is_telling(rule, values):
                table[picks] = _EQUATION_HOLDS
        yield Factor(variables, table)


def involved(questions: Sequence[Question], rule: Check) -> tuple[int, ...]:
    """The questions that a check on the record reads. A check on a list's item has none."""
    if None in rule.scope.keys:
        return ()
    owners = {path.partition("[]")[0] for path in rule.paths}
    return tuple(variable for variable, question in enumerate(questions) if question.field.path in owners)


def is_telling(rule: Check, values: dict[str, Any]) -> bool:
    """An inequality, a sum with zero or a sum of one row holds too easily to count as evidence."""
    operands = (values.get(path) for path in rule.paths)
    return "==" in rule.text and all(len(value) > 1 if isinstance(value, list) else value != 0 for value in operands)


def blocks(questions: Sequence[Question], captions: Captions, document: Document) -> Iterator[Factor]:
    """A party's address follows its name."""
    for one, other in product(
        [
            at
            for at, question in enumerate(questions)
            if question.field.kind == "name" and question.field in captions.kin
        ],
        [at for at, question in enumerate(questions) if question.field.kind == "address"],
    ):
        if questions[other].field in captions.kin[questions[one].field]:
            table = _neutral(questions, (one, other))
            for (i, name), (j, address) in product(
                enumerate(questions[one].options), enumerate(questions[other].options)
            ):
                table[i, j] = 1.0 if _follows(name, address, document) else 1 / _NEIGHBOURS
            yield Factor((one, other), table)


def overlap(one: Candidate, other: Candidate) -> bool:
    return any(mine.start < theirs.end and theirs.start < mine.end for mine in one.spans for theirs in other.spans)


def _follows(name: Option, address: Option, document: Document) -> bool:
    for first, second in product(name.candidates[:_MENTIONS], address.candidates[:_MENTIONS]):
        above, below = document.words(first.spans[-1]), document.words(second.spans[0])
        lines = document.line_at(below[0].start) - document.line_at(above[0].start)
        if lines == 0 or (0 < lines <= 6 and below[0].left < above[-1].right and above[0].left < below[-1].right):
            return True
    return False


def _is_claimed(candidate: Candidate) -> bool:
    return "left:whole" in candidate.signals and "left:best" in candidate.signals


def _neutral(questions: Sequence[Question], variables: tuple[int, ...]) -> Any:
    return np.ones([len(questions[variable].options) + 1 for variable in variables])
