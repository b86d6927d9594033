"""Undo the swaps between letters and digits that OCR makes."""

from collections.abc import Callable
from itertools import product

DIGIT_LIKE = r"[\dOoIlSB]"
_TO_DIGITS = str.maketrans("OoIlSB", "001158")
_TO_LETTERS = str.maketrans("0158", "OISB")
_MOST_LOOKALIKES = 5


def as_digits(text: str) -> str:
    return text.translate(_TO_DIGITS)


def as_letters(text: str) -> str:
    return text.translate(_TO_LETTERS)


def repair(text: str, is_valid: Callable[[str], bool]) -> str | None:
    """The one reading with look-alike letters taken for digits that is valid, if there is exactly one."""
    options = [dict.fromkeys((char.upper(), as_digits(char))) for char in text]
    if not 0 < sum(len(choices) > 1 for choices in options) <= _MOST_LOOKALIKES:
        return None
    valid = [reading for reading in map("".join, product(*options)) if is_valid(reading)]
    return valid[0] if len(valid) == 1 else None
