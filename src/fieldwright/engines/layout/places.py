"""Features of a value's own shape and position, which hold whatever the field."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Sequence
from functools import cache, cached_property
from itertools import groupby
from statistics import median

from fieldwright import lang
from fieldwright.documents import Document
from fieldwright.engines.layout.grid import Grid, Node
from fieldwright.engines.layout.pools import Found, Pools
from fieldwright.engines.layout.terms import terms

_STEPS = (1, 2, 3, 4, 6, 9, 13, 20, 30, 50, 100)
_DOMAIN = re.compile(r"(?:@|www\.|://)((?:[\w-]{1,40}\.){1,3})[a-z]{2,6}\b", re.IGNORECASE)
_RANGE_LINK = re.compile(rf"\s{{0,8}}(?:[-–—~]|{lang.either('up_to', 'range_link')})\s{{0,8}}[$€£]?\s?", re.I)
_SHAPES = str.maketrans(
    "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789", "A" * 26 + "a" * 26 + "0" * 10
)
_DIGITS = re.compile(r"\d+")
_LONG = 4_000
_LAST_CENTURY = re.compile(r"1\d{3}-\d\d-\d\d$")


def step(count: int) -> int:
    """A count on a scale that grows coarser as it rises."""
    return bisect_right(_STEPS, count)


class Places:
    """Describes the values of one document."""

    def __init__(self, document: Document, grid: Grid, pools: Pools) -> None:
        self._document, self._grid, self._pools = document, grid, pools
        self._cell, self._below = cache(self._describe_cell), cache(self._describe_below)
        cells = [node.cell for node in grid.nodes]
        self._left, self._right = min(cell.left for cell in cells), max(cell.right for cell in cells)
        self._height = median(cell.bottom - cell.top for cell in cells) or 1.0
        self._page_lines: dict[int, range] = {}
        for index, line in enumerate(document.lines):
            self._page_lines[line.page] = range(self._page_lines.get(line.page, range(index, 0)).start, index + 1)

    @cached_property
    def _pages_of(self) -> Counter[str]:
        lines = self._document.lines
        return Counter(text for text, _ in {(_DIGITS.sub("", n.text), lines[n.line].page) for n in self._grid.nodes})

    @cached_property
    def _domains(self) -> set[str]:
        names = (part for found in _DOMAIN.finditer(self._document.text) for part in found[1].split("."))
        return set(sorted({"".join(terms(name)) for name in names if len(name) > 3})[:50])

    @cached_property
    def _masthead(self) -> set[str]:
        """The terms that open the first two lines, where a sender prints its name."""
        return {found[0] for row in self._grid.rows[:2] if (found := terms(row[0].text))}

    def describe(self, found: Found) -> dict[str, float]:
        """The features of one value on its own."""
        first, last = self._grid.at(found.spans[0].start), self._grid.at(found.spans[-1].end - 1)
        written = self._pools.written(found.spans)
        opens, closes = found.spans[0].start <= first.cell.start + 1, found.spans[-1].end >= last.cell.end - 1
        names = [
            *(f"trait:{trait}" for trait in found.traits),
            f"fills={opens:d}{closes:d}",
            f"words={step(written.count(' ') + 1)}",
            f"length={step(len(written))}",
            f"shape={_shape(written)}",
            f"case={_case(written)}",
        ]
        below = last.next_in_block
        if (opens and _parts_a_name(first)) or (closes and below and _parts_a_name(below)):
            names.append("cut_by_line")
        if len(found.spans) > 1:
            top, second = (self._pools.written([span]) for span in found.spans[:2])
            names += [f"second_line={''.join(terms(second)[:1])}", f"top_digits={any(map(str.isdigit, top))}"]
        if found.doubt:
            names.append("doubt")
        if isinstance(found.value, str) and _LAST_CENTURY.match(found.value):
            names.append("last_century")
        if isinstance(found.value, str):
            names += self._describe_text(written, first, last)
        else:
            names.append(f"size={len(str(int(abs(found.value)))) if found.value else 0}")
        return self._cell(first) | dict.fromkeys(names, 1.0)

    def _describe_text(self, written: str, first: Node, last: Node) -> list[str]:
        digits = sum(map(str.isdigit, written))
        names = [f"digits={step(digits)}", f"ends={written[-1].translate(_SHAPES)}"]
        if digits * 2 >= len(written) or not (own := terms(written)):
            return names
        names += [f"first={own[0]}", f"last={own[-1]}"]
        if first.line > 1 and own[0] in self._masthead and len(own[0]) > 2:
            names.append("echoes_masthead")
        squeezed = "".join(own)
        if any(domain in squeezed or (len(own[0]) > 3 and domain.startswith(own[0])) for domain in self._domains):
            names.append("in_domain")
        names += self._below(last)
        rest = self._document.text[last.cell.start : last.cell.end].partition(written)[2][:100]
        names += [f"rest:{trait}" for trait in self._traits(rest)] if len(rest) > 2 else []
        return names + ([] if last.next_in_block else ["ends_block"])

    def _describe_below(self, last: Node) -> list[str]:
        return [
            f"{side}_cell:{trait}"
            for side, node in (("next", last.down), ("second", last.down and last.down.down))
            if node and len(node.text) <= 100
            for trait in self._traits(node.text)
        ]

    def _traits(self, text: str) -> tuple[str, ...]:
        return self._pools.address_traits(text) + self._pools.name_traits(text)

    def _describe_cell(self, node: Node) -> dict[str, float]:
        cell, lines = node.cell, self._document.lines
        line = lines[node.line]
        on_page = self._page_lines[line.page]
        width = max(self._right - self._left, 1.0)
        size = (cell.bottom - cell.top) / self._height
        names = [
            f"line={step(node.line)}",
            f"from_end={step(on_page.stop - 1 - node.line)}",
            f"down={(node.line - on_page.start) * 5 // len(on_page)}",
            f"x={int((cell.left - self._left) / width * 5)}",
            f"right_edge={int((cell.right - self._left) / width * 4.5)}",
            f"page={'first' if on_page.start == 0 else 'last' if on_page.stop == len(lines) else 'middle'}",
            f"cells={min(len(line.cells), 5)}",
            f"cell={min(node.column, 2)}{'last' if node.column == len(line.cells) - 1 else ''}",
            f"cell_words={step(len(cell.words))}",
            f"depth={min(node.depth, 5)}",
        ]
        if len(self._document.text) > _LONG:
            names.append(f"thousands_in={step(cell.start // 1000)}")
        if self._pages_of[_DIGITS.sub("", node.text)] > max(2, len(self._page_lines) / 2):
            names.append("on_every_page")
        if not 0.85 < size < 1.25:
            names.append("type=small" if size < 1 else "type=large")
        if node.up and len(node.up.text) <= 100 and not node.is_figure:
            names += [f"previous_cell:{trait}" for trait in self._traits(node.up.text)]
        return dict.fromkeys(names, 1.0)

    def compare(self, pool: Sequence[Found], described: Sequence[dict[str, float]]) -> None:
        """Add how often each value is repeated."""
        keys = [value.casefold() if isinstance(value := found.value, str) else value for found in pool]
        counts = Counter(keys)
        seen: Counter[object] = Counter()
        for key, features in zip(keys, described, strict=True):
            seen[key] += 1
            features[f"repeats={step(counts[key])}"] = 1.0
            if counts[key] > 1 and seen[key] in (1, counts[key]):
                features["first_mention" if seen[key] == 1 else "last_mention"] = 1.0

    def order(self, pool: Sequence[Found], described: Sequence[dict[str, float]]) -> None:
        """Add the order of dates, times or numbers, in the text and by value."""
        ranks = {value: rank for rank, value in enumerate(sorted({found.value for found in pool}))}
        for index, (found, features) in enumerate(zip(pool, described, strict=True)):
            rank = ranks[found.value]
            names = [f"nth={min(index, 4)}", f"nth_last={min(len(pool) - 1 - index, 3)}"]
            names += [f"lowest={min(rank, 2)}", f"highest={min(len(ranks) - 1 - rank, 3)}"]
            features.update(dict.fromkeys(names if len(ranks) > 1 else ["only_value"], 1.0))
            for later, theirs in zip(pool[index + 1 : index + 3], described[index + 1 : index + 3], strict=True):
                start, end = found.spans[0].end, later.spans[0].start
                if (
                    start < end
                    and rank <= ranks[later.value]
                    and _RANGE_LINK.fullmatch(self._document.text, start, end)
                ):
                    features["opens_range"] = theirs["closes_range"] = 1.0


def _parts_a_name(node: Node) -> bool:
    """Whether the line end before the cell falls between two capitalised words of a sentence."""
    last = node.up.text.rpartition(" ")[2] if node.up and node.flows else ""
    return last[:1].isupper() and last[-1].isalpha() and node.text[0].isupper()


def _shape(written: str) -> str:
    return "".join([sort for sort, _ in groupby(written[:40].translate(_SHAPES))][:7])


def _case(written: str) -> str:
    if written.isupper() or written.islower():
        return "upper" if written.isupper() else "lower"
    return "title" if all(not word[0].islower() for word in written.split()) else "mixed"
