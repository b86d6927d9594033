"""Text from what the sources store: tokens, tags, and boxes on a page."""

import re
from collections.abc import Iterable, Iterator, Sequence
from statistics import median
from typing import NamedTuple


class Box(NamedTuple):
    left: float
    top: float
    right: float
    bottom: float
    text: str

    @property
    def middle(self) -> float:
        return (self.top + self.bottom) / 2

    def gap(self, other: "Box") -> float:
        return max(self.left - other.right, other.left - self.right)

    def is_level_with(self, other: "Box") -> bool:
        return abs(self.middle - other.middle) < min(self.bottom - self.top, other.bottom - other.top) / 2


def squeezed(text: str) -> str:
    """Its letters and digits, in lower case."""
    return re.sub(r"[\W_]", "", text.lower())


def joined(tokens: Iterable[str]) -> str:
    text = " ".join(" ".join(tokens).split())
    text = re.sub(r" ([,.;:!?%)\]]+|['’]s|n't)(?= |$)", r"\1", text)
    text = re.sub(r"([(\[$]) ", r"\1", text)
    return re.sub(r'" (.*?) "', r'"\1"', text)


def distinct(names: Iterable[str]) -> list[str]:
    """Each name in its first spelling."""
    firsts: dict[str, str] = {}
    for name in names:
        firsts.setdefault(name.lower(), name)
    return list(firsts.values())


def as_written(phrase: str, text: str) -> str | None:
    """The phrase in the text's own capitals, if the text has it."""
    found = re.search(rf"(?<!\w){re.escape(phrase)}(?!\w)", text, re.IGNORECASE)
    return found[0] if phrase and found else None


def tagged(tokens: Sequence[str], tags: Sequence[str]) -> Iterator[tuple[str, list[str]]]:
    """The type and the tokens of each span that BIO tags mark."""
    for start, tag in enumerate(tags):
        if tag.startswith("B"):
            end = next((at for at in range(start + 1, len(tags)) if not tags[at].startswith("I")), len(tags))
            yield tag[2:], list(tokens[start:end])


def laid_out(boxes: Sequence[Box]) -> str:
    """Lines in reading order, with columns spaced by position."""
    pitch = median((box.right - box.left) / len(box.text) for box in boxes)
    margin = min(box.left for box in boxes)
    rows: list[list[Box]] = []
    for box in sorted(boxes, key=lambda box: box.middle):
        if rows and box.is_level_with(min(rows[-1], key=box.gap)):
            rows[-1].append(box)
        else:
            rows.append([box])
    lines = []
    for row in rows:
        line = ""
        for box in sorted(row):
            line = (line and line + " ").ljust(round((box.left - margin) / pitch)) + box.text
        lines.append(line)
    return "\n".join(lines)
