"""The ways in which captions stand next to their values."""

from __future__ import annotations

from collections.abc import Sequence

from training.generator import grid
from training.generator.grid import Block
from training.generator.writer import Writer

Pair = tuple[str, str]


def pairs_for(writer: Writer, names: Sequence[str]) -> list[Pair]:
    """Captions and values for these facts, with no caption used twice."""
    pairs: dict[str, str] = {}
    for name in names:
        caption = writer.say(f"@{name}")
        if caption not in pairs:
            pairs[caption] = writer.say(f"${name}")
    return list(pairs.items())


def arrange(writer: Writer, pairs: Sequence[Pair], manner: str, width: int = 0) -> Block:
    if not pairs:
        return []
    if writer.chance(0.13):
        pairs = [(caption.upper(), value) for caption, value in pairs]
    colon = writer.style.colon
    marked = [(caption if caption.endswith("?") else caption + colon, value) for caption, value in pairs]
    inline = [f"{caption} {value}".replace("\n", ", ") for caption, value in marked]
    match manner:
        case "inline":
            return inline
        case "flush":
            return grid.align(inline, ">")
        case "run":
            joiner = writer.rng.choice(["    ", "        ", " | ", "  ·  ", ", ", " / "])
            return [joiner.join(inline[start : start + 3]) for start in range(0, len(inline), 3)]
        case "colons":
            rows = [(caption, ": " + value.replace("\n", "\n  ")) for caption, value in pairs]
            return grid.table(rows, "<<", gap=writer.rng.randint(1, 4))
        case "dotted":
            size = max(len(caption) for caption, _ in pairs) + 4
            return grid.table([(caption.ljust(size, ".") + colon, value) for caption, value in pairs], "<<", gap=1)
        case "above":
            spacer = [""] * writer.rng.randint(0, 1)
            return [line for caption, value in marked for line in [caption, *value.split("\n"), *spacer]]
        case "strip":
            return _strips(writer, pairs if writer.chance(0.75) else marked, width)
        case _:
            return grid.table(marked, manner, gap=writer.rng.choice([2, 2, 3, 5, 8, 14]))


def _strips(writer: Writer, pairs: Sequence[Pair], width: int) -> Block:
    """Rows of captions over rows of values."""
    rows: list[list[Pair]] = [[]]
    room = limit = width or 60
    for caption, value in pairs:
        size = grid.width_of([caption, *value.split("\n")]) + 4
        if size > room and rows[-1]:
            rows.append([])
            room = limit
        rows[-1].append((caption, value))
        room -= size
    side = writer.rng.choice("<<<^>")
    return [
        line
        for row in rows
        for line in [*grid.table(list(zip(*row, strict=True)), side * len(row), min(width, 24 * len(row)), 3), ""]
    ]
