"""Belief propagation over a few choices that bear on each other."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Weights = NDArray[np.float64]
_ROUNDS = 3
_TINY = 1e-30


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
    touching: dict[int, list[int]] = defaultdict(list)
    for number, factor in enumerate(factors):
        for variable in factor.variables:
            touching[variable].append(number)
    messages = [[np.zeros_like(priors[variable]) for variable in factor.variables] for factor in factors]
    # For each variable, the logarithm of its prior plus all its messages.
    totals = [np.log(prior + _TINY) for prior in priors]

    def belief(variable: int, without: Weights | float = 0.0) -> Weights:
        odds = np.exp((scores := totals[variable] - without) - scores.max())
        return np.asarray(odds / odds.sum())

    def send(number: int) -> None:
        (variables, table), sent = factors[number], messages[number]
        incoming = list(map(belief, variables, sent))
        for axis, variable in enumerate(variables):
            message = table.transpose(axis, *(at for at in range(len(variables)) if at != axis))
            for other in reversed(incoming[:axis] + incoming[axis + 1 :]):
                message = message @ other
            message = np.log(message + _TINY)
            totals[variable] += message - sent[axis]
            sent[axis] = message

    for number in list(range(len(factors))) * _ROUNDS:
        send(number)
    beliefs = [belief(variable) for variable in range(len(priors))]
    picked = {}
    for variable in sorted(range(len(priors)), key=lambda variable: -beliefs[variable].max()):
        picked[variable] = pick(belief(variable))
        totals[variable][np.arange(len(priors[variable])) != picked[variable]] = -np.inf
        for number in touching[variable]:
            send(number)
    return [(picked[variable], beliefs[variable]) for variable in range(len(priors))]
