"""Token counts without the model's tokenizer, and what tokens cost."""

import re
from functools import cache

from fieldwright.errors import UsageError

_CHARACTERS_PER_WORD_PIECE = 6
_COSTLY_PIECES = re.compile(rf"[A-Za-z]{{1,{_CHARACTERS_PER_WORD_PIECE}}}|[ ]{{2,8}}|[^ ]")
_CHEAP_PIECES = re.compile(r"[^\W\d_]+|\d{1,3}")
_SMALLEST_CONTEXT = 256
_SELLERS = {"bedrock": "aws"}


def estimate_tokens(text: str) -> int:
    """A count on the high side: small models spend a token on each digit, sign and letter outside ASCII."""
    return sum(1 for _ in _COSTLY_PIECES.finditer(text))


@cache
def prices(name: str) -> tuple[float, float]:
    """The list price in US dollars of an input token and of an output token."""
    from genai_prices import Usage, calc_price

    prefix, _, model = name.partition(":")
    try:
        price = calc_price(Usage(input_tokens=1000, output_tokens=1000), model, provider_id=_SELLERS.get(prefix))
    except LookupError:
        raise UsageError(f"The price of {name} is unknown, so max_cost cannot hold. Use max_total_tokens.") from None
    return float(price.input_price) / 1000, float(price.output_price) / 1000


def was_cut(prompt: str, counted: int) -> bool:
    """Whether a server that counted this many input tokens dropped part of the prompt."""
    if counted < _SMALLEST_CONTEXT:
        return False  # No model's context is this small, so the server does not count.
    # No common tokenizer spends less than a token on a word or on three digits.
    if counted < 0.9 * sum(1 for _ in _CHEAP_PIECES.finditer(prompt)):
        return True
    # A server that cuts does so at its context size, which is a power of two.
    fills_context = any(abs(counted - 2**power) <= 2 for power in range(9, 21))
    return fills_context and counted < estimate_tokens(prompt)
