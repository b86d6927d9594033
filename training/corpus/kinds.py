"""Kinds of document, read from the text files in `data/`.

A line is a keyword and then parts that ` ; ` separates. Names are separated by spaces, and wordings by ` | `. A wording
is English unless it starts with a language, as in `de: Betrag`. A kind is printed in the languages of its titles.

    kind NAME ; OPTIONS ; TITLES                  options: till, wide, abroad (seldom in English), invoice, receipt
    issuer NAMES ; GENERATOR                      the name in the letterhead
    section NAMES ; OPTIONS ; TITLES              options: party, totals
    table NAMES ; OPTIONS ; TITLES ; DESCRIPTIONS options: 3-8 (rows), total, beside, thousands, turned, records,
                                                  headless
    - NAMES ; GENERATOR ; CAPTIONS ; DESCRIPTIONS a field or column; `?` before the generator if it is often empty
    - @SHARED NAMES ; GENERATOR                   a shared field, with other names or another generator if given
    * ...                                         what a group of rows has in common
    ^ NAMES ; CAPTIONS                            an upper header; `^^` is one above that
    > ...                                         a column under each of the upper headers before it
    shared NAMES ; GENERATOR ; CAPTIONS ; DESCRIPTIONS
    pool NAME ; WORDINGS                          lists, separated by commas, that `@NAME` stands for

In names and captions, `$Y` is the last full year and `$P` the one before. `values.py` has the generators.
"""

from __future__ import annotations

import re
from dataclasses import dataclass, field, replace
from functools import cache
from itertools import product
from pathlib import Path

Wordings = dict[str, list[str]]


@dataclass(frozen=True, eq=False)
class Field:
    names: list[str]
    generator: str
    argument: str
    captions: Wordings
    descriptions: list[str]
    sparse: bool = False
    shared: str = ""
    """The name of the shared field that this is."""
    uppers: tuple[Field, ...] = ()

    @property
    def key(self) -> str:
        """What formulas call it."""
        return self.shared or self.names[0]


@dataclass(eq=False)
class Block:
    """A section of a form, or a table."""

    is_table: bool
    names: list[str]
    options: list[str]
    titles: Wordings
    descriptions: list[str]
    fields: list[Field] = field(default_factory=list)
    grouping: list[Field] = field(default_factory=list)


@dataclass(eq=False)
class Kind:
    name: str
    options: list[str]
    titles: Wordings
    issuer: Field | None = None
    blocks: list[Block] = field(default_factory=list)


@dataclass
class Library:
    kinds: dict[str, Kind] = field(default_factory=dict)
    shared: dict[str, Field] = field(default_factory=dict)
    pools: dict[str, Wordings] = field(default_factory=dict)


@cache
def wordings(text: str) -> Wordings:
    found: Wordings = {}
    for wording in filter(None, text.split(" | ")):
        marked = re.fullmatch(r"([a-z]{2}): (.*)", wording)
        found.setdefault(marked[1] if marked else "en", []).append(marked[2] if marked else wording)
    return found


@cache
def library() -> Library:
    found = Library()
    files = sorted((Path(__file__).parent / "data").glob("*.txt"))
    lines = [
        line for file in files for line in file.read_text(encoding="utf-8").splitlines() if line and line[0] != "#"
    ]
    levels: dict[str, list[Field]] = {}
    previous = ""
    for line in sorted(lines, key=lambda line: not line.startswith(("shared ", "pool "))):
        keyword, _, rest = line.partition(" ")
        parts = [part.strip() for part in rest.split(";")] + [""] * 3
        names = parts[0].split()
        match keyword:
            case "pool":
                found.pools[names[0]] = wordings(parts[1])
            case "shared":
                found.shared[names[0]] = replace(_field(parts, found), shared=names[0])
            case "kind":
                kind = found.kinds[names[0]] = Kind(names[0], parts[1].split(), wordings(parts[2]))
            case "issuer":
                kind.issuer = _field(parts, found)
            case "section" | "table":
                block = Block(keyword == "table", names, parts[1].split(), wordings(parts[2]), _english(parts[3]))
                kind.blocks.append(block)
            case "-":
                block.fields.append(_field(parts, found))
            case "*":
                block.grouping.append(_field(parts, found))
            case "^" | "^^":
                if not previous.startswith("^"):
                    levels, start, leaves = {}, len(block.fields), []
                levels.setdefault(keyword, []).append(Field(names, "", "", wordings(parts[1]), []))
            case ">":
                leaves.append(_field(parts, found))
                block.fields[start:] = [replace(f, uppers=up) for up in product(*levels.values()) for f in leaves]
            case _:
                raise ValueError(f"Unknown keyword {keyword!r} in the line {line!r}.")
        previous = keyword
    return found


def _english(text: str) -> list[str]:
    return wordings(text).get("en", [])


def _field(parts: list[str], found: Library) -> Field:
    names, sparse = parts[0].split(), parts[1].startswith("?")
    generator, _, argument = parts[1].lstrip("? ").partition(" ")
    if not names[0].startswith("@"):
        return Field(names, generator, argument, wordings(parts[2]), _english(parts[3]), sparse)
    shared = found.shared[names[0][1:]]
    shared = replace(shared, names=names[1:] or shared.names, sparse=sparse or shared.sparse)
    return replace(shared, generator=generator, argument=argument) if generator else shared
