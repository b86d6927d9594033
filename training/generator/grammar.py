r"""Phrase banks and the templates in them.

A bank is read from INI files under `data/`. Each key holds alternatives, separated by `|` or by
line ends, the commonest first. Inside an alternative:

    [a|b|]        one of these, which may nest or be empty
    {key}         another key of the bank
    {3-40}        a whole number in that range
    {~INV-###}    a code: # is a digit, % a digit but zero, ? a capital and * a hexadecimal digit
    {$key}        a fact: the same text each time, and recorded as the label `key`
    {+key}        a new value of `$key`, added to the list label `key`
    {verb a b}    a call to one of `verbs.VERBS`
    \n ¦ ⟦ ⟧      a line break, and a literal bar and square brackets
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from configparser import ConfigParser
from dataclasses import dataclass
from functools import cache
from pathlib import Path

DATA = Path(__file__).parent / "data"

_TOKEN = re.compile(r"\{[^{}]*\}|[\[\]|]|[^\[\]{|]+")
_LITERALS = str.maketrans("¦⟦⟧", "|[]")


@dataclass(frozen=True, slots=True)
class Slot:
    name: str
    arguments: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Choice:
    options: tuple[Template, ...]


Template = tuple[str | Slot | Choice, ...]
Bank = Mapping[str, str]


@cache
def alternatives(source: str) -> tuple[Template, ...]:
    """The templates that one key's text holds."""
    return tuple(option for text in split_alternatives(source) for option in _options(iter(_TOKEN.findall(text))))


def split_alternatives(source: str) -> list[str]:
    texts = []
    for line in source.splitlines():
        depth = start = 0
        for mark in re.finditer(r"[\[\]|]", f"{line}|"):
            depth += {"[": 1, "]": -1, "|": 0}[mark[0]]
            if mark[0] == "|" and depth == 0:
                texts.append(line[start : mark.start()].strip())
                start = mark.end()
    return [text for text in texts if text]


def _options(tokens: Iterator[str]) -> tuple[Template, ...]:
    options: list[list[str | Slot | Choice]] = [[]]
    for token in tokens:
        if token == "]":
            break
        if token == "|":
            options.append([])
        elif token == "[":
            options[-1].append(Choice(_options(tokens)))
        elif token.startswith("{~"):
            options[-1].append(Slot("code", (token[2:-1],)))
        elif bounds := re.fullmatch(r"\{(\d+)-(\d+)\}", token):
            options[-1].append(Slot("between", bounds.groups()))
        elif token.startswith("{"):
            name, *arguments = token[1:-1].split()
            options[-1].append(Slot(name, tuple(arguments)))
        else:
            options[-1].append(token.replace("\\n", "\n").translate(_LITERALS))
    return tuple(tuple(option) for option in options)


@cache
def sections(pattern: str) -> dict[str, dict[str, str]]:
    """The sections of every data file that matches, merged by name."""
    parser = ConfigParser(delimiters=("=",), comment_prefixes=(";",), interpolation=None)
    parser.optionxform = str  # type: ignore[assignment,method-assign]
    parser.read(sorted(DATA.glob(pattern)), encoding="utf-8")
    return {name: dict(parser[name]) for name in parser.sections()}


@cache
def phrase_bank(region: str, *patterns: str) -> Bank:
    """A region's phrases, over those of its language, over those for all, over English."""
    return {
        key: source
        for pattern in ("common/*.ini", *patterns)
        for name in ("en", "all", region.partition("_")[0], region)
        for key, source in sections(pattern).get(name, {}).items()
    }
