"""The pages that a user chooses."""

import re
from collections.abc import Sequence

from fieldwright.errors import UsageError

Pages = str | int | Sequence[int]

_RANGE = re.compile(r"\s*(\d{1,9})\s*(?:([-–])\s*(\d{1,9})?\s*)?")


def parse_pages(pages: Pages) -> list[tuple[int, int | None]]:
    """The first and last page of each range in `"2-4,7,9-"` or `[2, 3]`. None stands for the end of the file."""
    pieces = pages.split(",") if isinstance(pages, str) else pages if isinstance(pages, Sequence) else [pages]
    ranges = []
    for match in (_RANGE.fullmatch(str(piece)) for piece in pieces or [""]):
        if not match or not 1 <= int(match[1]) <= int(match[3] or match[1]):
            raise UsageError(f"{str(pages)[:80]!r} is no choice of pages. Count from 1, and write them as in 2-4,7.")
        ranges.append((int(match[1]), int(match[3]) if match[3] else None if match[2] else int(match[1])))
    return ranges


def chosen_pages(pages: Pages | None, count: int) -> list[int]:
    """The numbers in order, of a file with this many pages."""
    ranges = {(1, None)} if pages is None else set(parse_pages(pages))
    if (highest := max(last or first for first, last in ranges)) > count:
        raise UsageError(f"There is no page {highest}: the file has {count}. Choose other pages.", "no_such_page")
    return sorted({page for first, last in ranges for page in range(first, (last or count) + 1)})
