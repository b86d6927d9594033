"""Belief propagation over a few choices that bear on each other."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Weights = NDArray[np.float64]
_ROUNDS = 3


class Factor(NamedTuple):
    """How plausible each combination of some variables' options is. The table has one axis per variable."""

    variables: tuple[int, ...]
    table: Weights


def settle_jointly(
    priors: Sequence[Weights], factors: Sequence[Factor], pick: Callable[[Weights], int]
) -> list[tuple[int, Weights]]:
    """For each variable, the option picked and the belief in every option.

    The surest variable is picked first, and each later one in the light of those before it.
    """
    priors = list(priors)
    touching: dict[int, list[tuple[int, int]]] = defaultdict(list)
    for number, factor in enumerate(factors):
        for axis, variable in enumerate(factor.variables):
            touching[variable].append((number, axis))
    messages = [[np.ones_like(priors[variable]) for variable in factor.variables] for factor in factors]

    def belief(variable: int, without: int | None = None) -> Weights:
        product = priors[variable]
        for number, axis in touching[variable]:
            if number != without:
                product = product * messages[number][axis]
                product = product / product.sum()
        return np.asarray(product / product.sum())

    def send(number: int) -> None:
        variables, table = factors[number]
        incoming = [belief(variable, without=number) for variable in variables]
        for axis in range(len(variables)):
            message = np.moveaxis(table, axis, 0)
            for other in reversed([weights for at, weights in enumerate(incoming) if at != axis]):
                message = message @ other
            messages[number][axis] = message

    for number in list(range(len(factors))) * _ROUNDS:
        send(number)
    beliefs = [belief(variable) for variable in range(len(priors))]
    picked = {}
    for variable in sorted(range(len(priors)), key=lambda variable: -beliefs[variable].max()):
        picked[variable] = pick(belief(variable))
        priors[variable] = np.eye(len(priors[variable]))[picked[variable]]
        for number, _ in touching[variable]:
            send(number)
    return [(picked[variable], beliefs[variable]) for variable in range(len(priors))]
