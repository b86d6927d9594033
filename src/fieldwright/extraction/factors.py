"""What ties one field's answer to another's: shared spans, checks, and parts of one block."""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import partial, reduce
from itertools import combinations, islice, product, repeat
from typing import Any, NamedTuple

import numpy as np

from fieldwright.documents import Document
from fieldwright.engines.candidate import Candidate, overlap, value_key
from fieldwright.engines.layout import captions_of
from fieldwright.extraction.beliefs import Factor
from fieldwright.extraction.options import Option, Ranking, operands
from fieldwright.schemas import Check, Schema

_SAME_SPAN, _OVERLAP = 0.03, 0.3
_EQUATION_HOLDS, _EQUATION_FAILS, _INEQUALITY_FAILS = 10.0, 0.8, 0.3
"""A failed sum counts for little, or a plainly captioned value would turn to null and the failure stay hidden."""
_SAME_PARTY = 0.1
_NEARNESS = {
    ("address", True): (1.3, 0.25),
    ("address", False): (0.2, 1.0),
    ("tax_id", True): (1.3, 1.0),
    ("tax_id", False): (0.4, 1.0),
}
"""By a detail's kind and whether the name is its owner's: the weight if it follows that name, and if it does not."""
_MOST_PARTIES = 6
_SAME_LINE_GAP = 50
_MOST_COMBINATIONS = 1500
_TOO_UNLIKELY = 1e-3
_MENTIONS = 4
_MOST_RIVALS, _NEGLIGIBLE = 4, 2e-4
"""A claim is weighed against only the likeliest others, so that a wide schema takes time in proportion."""


class _Claim(NamedTuple):
    variable: int
    option: int
    candidate: Candidate
    share: float
    """This mention's share of its option."""
    probability: float


def shared_spans(rankings: Sequence[Ranking], document: Document) -> Iterator[Factor]:
    """A span fills one field, unless the captions of both plainly claim it."""
    by_line: dict[int, list[_Claim]] = defaultdict(list)
    for variable, ranking in enumerate(rankings):
        for at, option in enumerate(ranking.options):
            total = sum(candidate.probability for candidate in option.candidates)
            for candidate in option.candidates[:_MENTIONS]:
                if candidate.spans and not ranking.field.choices:
                    line, share = document.line_at(candidate.spans[0].start), candidate.probability / total
                    by_line[line].append(_Claim(variable, at, candidate, share, share * option.probability))
    tables: dict[tuple[int, ...], Any] = {}
    for claims in by_line.values():
        claims.sort(key=lambda claim: -claim.probability)
        for rank, claim in enumerate(claims):
            rivals = (other for other in islice(claims, rank) if _contend(claim, other))
            for one, other in map(sorted, zip(repeat(claim), islice(rivals, _MOST_RIVALS))):
                if (pair := (one.variable, other.variable)) not in tables:
                    tables[pair] = _neutral(rankings, pair)
                left = _SAME_SPAN if one.candidate.spans == other.candidate.spans else _OVERLAP
                tables[pair][one.option, other.option] -= one.share * other.share * (1 - left)
    return (Factor(variables, np.maximum(table, _SAME_SPAN)) for variables, table in tables.items())


def _contend(one: _Claim, other: _Claim) -> bool:
    if one.variable == other.variable or one.probability * other.probability < _NEGLIGIBLE:
        return False
    mine, theirs = one.candidate, other.candidate
    return overlap(mine.spans, theirs.spans) and not (_is_claimed(mine) and _is_claimed(theirs))


def checks(rankings: Sequence[Ranking], rules: Sequence[Check]) -> Iterator[Factor]:
    """A check that holds speaks for its operands, and one that fails against them."""
    for rule in rules:
        variables = involved(rankings, rule)
        sizes = [len(rankings[variable].options) + 1 for variable in variables]
        if len(variables) < 2 or math.prod(sizes) > _MOST_COMBINATIONS:
            continue
        failing = _EQUATION_FAILS if "==" in rule.text else _INEQUALITY_FAILS
        table = _neutral(rankings, variables)
        chances = reduce(np.multiply.outer, (rankings[variable].prior for variable in variables))
        for picks in map(tuple, np.argwhere(chances > _TOO_UNLIKELY * chances.max())):
            values = operands([rankings[variable] for variable in variables], picks)
            verdict = rule.holds(values)
            if verdict is False:
                table[picks] = failing
            elif verdict and is_telling(rule, values):
                table[picks] = _EQUATION_HOLDS
        yield Factor(variables, table)


def involved(rankings: Sequence[Ranking], rule: Check) -> tuple[int, ...]:
    """The rankings that a check on the record reads. A check on a list's item has none."""
    if None in rule.scope.keys:
        return ()
    owners = {path.partition("[]")[0] for path in rule.paths}
    return tuple(variable for variable, ranking in enumerate(rankings) if ranking.field.path in owners)


def is_telling(rule: Check, values: dict[str, Any]) -> bool:
    """An inequality, a sum with zero, a sum of one row or a figure printed twice holds too easily to be evidence."""
    operands = [values[path] for path in rule.paths if path in values]
    single = [value for value in operands if not isinstance(value, list)]
    if "==" not in rule.text or 0 in single:
        return False
    if len(single) < len(operands):
        return all(len(value) > 1 for value in operands if isinstance(value, list))
    return len(set(single)) == len(single)


def parties(rankings: Sequence[Ranking], schema: Schema, document: Document) -> Iterator[Factor]:
    """Two parties have different names, and a party's address and tax id follow its own name."""
    kin = captions_of(schema).kin
    of_kind: dict[str, list[int]] = defaultdict(list)
    for variable, ranking in enumerate(rankings):
        if ranking.field in kin and ranking.options and not ranking.field.item:
            of_kind[ranking.field.kind].append(variable)
    names = of_kind["name"][:_MOST_PARTIES]
    for one, other in combinations(names, 2):
        yield _pairwise(rankings, one, other, lambda mine, theirs: _SAME_PARTY if _alike(mine, theirs) else 1.0)
    for detail in of_kind["address"] + of_kind["tax_id"]:
        owners = [name for name in names if rankings[name].field in kin[rankings[detail].field]]
        for name in names if owners else ():
            weights = _NEARNESS[rankings[detail].field.kind, name in owners]
            yield _pairwise(rankings, name, detail, partial(_by_nearness, document, *weights))


def _pairwise(rankings: Sequence[Ranking], one: int, other: int, weigh: Callable[[Option, Option], float]) -> Factor:
    table = _neutral(rankings, (one, other))
    for (i, mine), (j, theirs) in product(enumerate(rankings[one].options), enumerate(rankings[other].options)):
        table[i, j] = weigh(mine, theirs)
    return Factor((one, other), table)


def _by_nearness(document: Document, near: float, apart: float, name: Option, detail: Option) -> float:
    return near if _follows(name, detail, document) else apart


def _alike(one: Option, other: Option) -> bool:
    shorter, longer = sorted((str(value_key(option.candidates[0])) for option in (one, other)), key=len)
    return longer.startswith(shorter) and 2 * len(shorter) > len(longer)


def _follows(name: Option, address: Option, document: Document) -> bool:
    for first, second in product(name.candidates[:_MENTIONS], address.candidates[:_MENTIONS]):
        if not (first.spans and second.spans):
            continue
        above, below = document.words(first.spans[-1]), document.words(second.spans[0])
        lines = document.line_at(below[0].start) - document.line_at(above[0].start)
        on_its_line = lines == 0 and 0 < below[0].left - above[-1].right < _SAME_LINE_GAP
        if on_its_line or (0 < lines <= 6 and below[0].left < above[-1].right and above[0].left < below[-1].right):
            return True
    return False


def _is_claimed(candidate: Candidate) -> bool:
    return "left:whole" in candidate.features and "left:best" in candidate.features


def _neutral(rankings: Sequence[Ranking], variables: tuple[int, ...]) -> Any:
    return np.ones([len(rankings[variable].options) + 1 for variable in variables])
