"""Bank and tax numbers whose check digits are right."""

from __future__ import annotations

from functools import cache
from importlib import import_module
from random import Random
from string import ascii_uppercase, digits

from stdnum import iban

_SYMBOLS = {"#": digits, "%": digits[1:], "?": ascii_uppercase, "*": digits + "ABCDEF"}


def fill_code(pattern: str, rng: Random) -> str:
    return "".join([rng.choice(_SYMBOLS[char]) if char in _SYMBOLS else char for char in pattern])


@cache
def valid_number(scheme: str, pattern: str, serial: int) -> str:
    """A number that python-stdnum's module `scheme` accepts. Cached, since a search takes up to 100 tries."""
    rng = Random(f"{pattern}{serial}")
    module = import_module(f"stdnum.{scheme}")
    while True:
        number = fill_code(pattern, rng)
        if module is iban:
            number = number[:2] + iban.calc_check_digits(number) + number[4:]
        if module.is_valid(number):
            return number
