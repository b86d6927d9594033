"""From an encoder's log-odds to the probability of each span or choice."""

import numpy as np
from numpy.typing import NDArray


def opening_chances(opens: NDArray[np.float32], is_list: bool) -> NDArray[np.float32]:
    """A single value's openings compete with each other and with null; a list's items do not."""
    return np.exp(opens - (np.logaddexp(0, opens) if is_list else np.logaddexp.reduce(opens, initial=0)))


def span_chances(opens: NDArray[np.float32], closes: NDArray[np.float32], is_list: bool) -> NDArray[np.float32]:
    """By first and last piece. From its opening, a value runs on piece by piece until it closes."""
    stopping = np.logaddexp(0, closes)
    before = np.cumsum(stopping) - stopping
    running = np.exp(np.minimum(before[:, None] - before, 0))
    chances: NDArray[np.float32] = opening_chances(opens, is_list)[:, None] * running * np.exp(closes - stopping)
    return np.triu(chances)
