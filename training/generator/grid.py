"""Sets blocks of lines on a character grid."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import zip_longest

Block = list[str]


def width_of(block: Block) -> int:
    return max(map(len, block), default=0)


def align(block: Block, side: str, width: int = 0) -> Block:
    """Align each line left (<), right (>) or centre (^)."""
    width = max(width, width_of(block))
    return [f"{line:{side}{width}}".rstrip() for line in block]


def indent(block: Block, columns: int) -> Block:
    return [" " * columns + line if line else "" for line in block]


def beside(blocks: Sequence[Block], width: int) -> Block:
    """Blocks side by side, spread over the width, or one under another where they do not fit."""
    widths = [width_of(block) for block in blocks]
    if sum(widths) > width + 15:
        return [line for block in blocks if block for line in [*block, ""]]
    gap = " " * max(3, (width - sum(widths)) // max(1, len(blocks) - 1))
    return [
        gap.join(cell.ljust(size) for cell, size in zip(row, widths, strict=True)).rstrip()
        for row in zip_longest(*blocks, fillvalue="")
    ]


def table(rows: Sequence[Sequence[str]], sides: str, width: int = 0, gap: int = 2, rule: str = "") -> Block:
    """Rows in aligned columns, stretched to the width. A cell may hold several lines."""
    lines = [line for row in rows for line in zip_longest(*(cell.split("\n") for cell in row), fillvalue="")]
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    gap = max(gap, (width - sum(widths)) // max(1, len(widths) - 1))
    between = rule.center(gap + len(rule)) if rule else " " * gap
    return [
        between.join(f"{cell:{side}{size}}" for cell, side, size in zip(line, sides, widths, strict=True)).rstrip()
        for line in lines
    ]


def justify(left: str, right: str, width: int, filler: str = " ") -> str:
    return f"{left} {filler * max(0, width - len(left) - len(right) - 2)} {right}"
