"""A document's true structure, as labels for its phrases and pairs."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from fieldwright.structure.pairs import Pair
from fieldwright.structure.phrases import Phrase, Token
from fieldwright.structure.words import is_blank

CAPTION, VALUE, HEADING, OTHER = range(4)
_NUMBER = re.compile(r"^\d{1,2}[a.)]? ")
_PARTLY, _IN_TABLE = 0.05, 0.25
"""The labels of part of a value and of a cell of data: no pair in themselves, but what a field may ask for."""


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, text.casefold()))


class Truth:
    def __init__(self, structure: dict[str, Any]) -> None:
        self._boxes: dict[int, list[tuple[list[float], tuple]]] = defaultdict(list)
        self._roles: dict[tuple, int] = {}
        self._links: dict[tuple, float] = {}
        self._labels: dict[tuple, tuple] = {}
        self._groups: dict[frozenset, tuple | None] = {}
        self._owners: dict[Token, tuple | None] = {}
        for pair in structure["pairs"]:
            self._add(pair["section"], HEADING)
            caption, value = self._add(pair["caption"], CAPTION), self._add(pair["value"], VALUE)
            self._links[caption, value] = 1
        for choice in structure["choices"]:
            self._add(choice["section"], HEADING)
            labels = {self._add(each["mark"], VALUE): self._add(each["label"], CAPTION) for each in choice["options"]}
            self._labels |= labels
            self._groups[frozenset(mark for mark in labels if mark[1])] = self._add(choice["caption"], CAPTION)
        for table in structure["tables"]:
            self._table(table)
        for heading in (structure["title"], *structure.get("headings", ())):
            self._add(heading, HEADING)

    def _add(self, text: dict[str, Any] | None, role: int) -> tuple | None:
        if not text:
            return None
        key = (text["text"], tuple(map(tuple, text["boxes"])))
        if key not in self._roles:
            for page, *edges in text["boxes"]:
                self._boxes[page + 1].append((edges, key))
        self._roles[key] = role
        return key

    def _table(self, table: dict[str, Any]) -> None:
        self._add(table["title"], HEADING)
        headers: dict[int, tuple | None] = {}
        for row in table["rows"]:
            cells = [cell for cell in row["cells"] if cell["text"]]
            role = {"header": CAPTION, "group": HEADING, "note": OTHER}.get(row["role"], VALUE)
            is_labelled = row["role"] == "total"
            keys = [self._add(cell, CAPTION if is_labelled and not at else role) for at, cell in enumerate(cells)]
            for cell, key in zip(cells, keys, strict=True):
                if role == CAPTION:
                    headers[cell.get("column")] = key
                elif role == VALUE:
                    self._links[headers.get(cell.get("column", -1)), key] = _PARTLY
                    self._links[keys[0], key] = (1 if len(keys) == 2 else 0.4) if is_labelled else _IN_TABLE

    def _owner(self, token: Token, page: int) -> tuple | None:
        if token not in self._owners:
            x, y = (token.left + token.right) / 2, (token.top + token.bottom) / 2
            found = [
                key
                for (left, top, right, bottom), key in self._boxes[page]
                if left <= x <= right and top <= y <= bottom
            ]
            self._owners[token] = next(
                (key for key in found if _letters(token.text) in _letters(key[0])), found[0] if found else None
            )
        return self._owners[token]

    def _text_of(self, phrase: Phrase) -> tuple[tuple | None, bool]:
        """The one true text that the phrase lies in, and whether it is all of it."""
        owners = {self._owner(token, phrase.first.page) for token in phrase.tokens}
        if len(owners) > 1 or (owner := owners.pop()) is None:
            return None, False
        return owner, phrase.is_box or _letters(phrase.text) in (
            _letters(owner[0]),
            _letters(_NUMBER.sub("", owner[0])),
        )

    def role(self, phrase: Phrase) -> int:
        owner, _ = self._text_of(phrase)
        for run, first, last in phrase.parts if owner else ():
            outside = run.tokens[max(first - 1, 0) : first] + run.tokens[last : last + 1]
            if any(self._owner(token, run.page) == owner and not _NUMBER.match(token.text + " ") for token in outside):
                return OTHER
        return self._roles[owner] if owner else OTHER

    def label(self, pair: Pair) -> float:
        caption, is_whole = self._text_of(pair.caption)
        trust = 1 if is_whole else 0.15 if self.role(pair.caption) != OTHER else 0.01
        if pair.options:
            marks = [self._text_of(option.box)[0] for option in pair.options]
            if any(mark not in self._labels for mark in marks) or list(self._read_labels(pair)) != [
                self._labels[mark] for mark in marks
            ]:
                return 0
            if pair.relation == "box":
                return trust * (caption == self._labels[marks[0]])
            stated = (caption or ()) if pair.is_captioned else None
            if frozenset(marks) in self._groups:
                return (trust if stated else 1) if self._groups[frozenset(marks)] == stated else 0.03 * (stated is None)
            return 0.02 * any(marks[0] in group and stated == own for group, own in self._groups.items())
        if not caption:
            return 0
        if pair.value is None:
            return trust * self._links.get((caption, None), 0)
        value, is_whole = self._text_of(pair.value)
        if not value:
            return 0
        return trust * self._links.get((caption, value), 0) * (1 if is_whole or is_blank(value[0]) else _PARTLY)

    def _read_labels(self, pair: Pair) -> Iterator[tuple | None]:
        return (self._text_of(option.label)[0] for option in pair.options)
