"""Share a line's tokens out among the headings above it, keeping their order."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import repeat
from math import inf

from fieldwright.engines.tables.headers import Header, Heading
from fieldwright.engines.tables.tokens import Sort, Token, cells_of
from fieldwright.engines.tables.vocabulary import Holds, is_unit

Shares = list[list[Token]]
"""The tokens of one line under each heading."""

# What it costs for a token of each sort to be the first in a column, and to follow another there.
_OPENING: dict[Holds, dict[Sort, float]] = {
    "text": {"word": 0.0, "code": 0.3, "date": 0.5, "number": 0.7, "percent": 0.7},
    "number": {"word": 1.6, "code": 1.0, "date": 1.5, "number": 0.0, "percent": 0.3},
    "code": {"word": 0.6, "code": 0.0, "date": 0.6, "number": 0.2, "percent": 1.0},
    "date": {"word": 0.6, "code": 0.4, "date": 0.0, "number": 0.4, "percent": 1.0},
    "unit": {"word": 0.2, "code": 0.4, "date": 1.5, "number": 1.0, "percent": 1.0},
    "any": {"word": 0.3, "code": 0.2, "date": 0.2, "number": 0.2, "percent": 0.0},
}
_FOLLOWING: dict[Holds, dict[Sort, float]] = {
    "text": {"word": 0.0, "code": 0.0, "date": 0.0, "number": 0.3, "percent": 0.3},
    "number": {"word": 0.9, "code": 0.9, "date": 1.5, "number": 1.6, "percent": 1.2},
    "code": {"word": 0.8, "code": 0.5, "date": 0.8, "number": 0.5, "percent": 1.0},
    "date": {"word": 0.5, "code": 0.4, "date": 0.1, "number": 0.3, "percent": 1.0},
    "unit": {"word": 0.6, "code": 0.6, "date": 1.5, "number": 1.5, "percent": 1.5},
    "any": {"word": 0.15, "code": 0.3, "date": 0.3, "number": 0.6, "percent": 0.6},
}
_SPLIT_CELL = 0.7
_JOIN_CELLS = 1.2
_OVERRUN = 0.5
_STRAYING = 0.8
_CELL_FOR_EACH_HEADING = 0.3
_FARTHEST = 1.8
_CENTRED_HEADING = 0.9
_POINTS_PER_COST = 18.0


def align(tokens: Sequence[Token], header: Header) -> Shares:
    """The tokens under each heading, by the cheapest assignment. Position counts if the table is aligned."""
    headings = header.headings
    if header.aligned and (flush := _flush_shares(tokens, headings)):
        return flush
    is_placed = header.aligned or tokens[-1].cell > 0
    # One run of words in a table of many columns is a note, whatever numbers it holds.
    is_note = (
        header.aligned and len(headings) > 3 and tokens[-1].cell == 0 and not any(token.money for token in tokens[-2:])
    )
    if is_note and len(tokens) > 1:
        whole = replace(
            next((token for token in tokens if token.sort == "word"), tokens[0]),
            left=tokens[0].left,
            right=tokens[-1].right,
        )
        return [list(tokens) if share else [] for share in align([whole], header)]
    split, skip = (_SPLIT_CELL, 0.05) if is_placed else (0.0, 0.7)
    costs = [inf] * len(headings)
    steps: list[list[int]] = []
    all_distances = _distances(tokens, headings) if is_placed else repeat([0.0] * len(headings))
    for at, (token, distances) in enumerate(zip(tokens, all_distances, strict=False)):
        same_cell = at > 0 and tokens[at - 1].cell == token.cell
        # The cheapest way to have ended the tokens before this one left of the heading in hand, and where.
        opened, origin = (inf if at else 0.0), 0
        steps.append([])
        for index, (heading, distance) in enumerate(zip(headings, distances, strict=True)):
            start = opened + split * same_cell + _opening(token, heading) + distance
            stay = costs[index] + _staying(token, heading, same_cell, distance)
            if same_cell and is_placed and index + 1 < len(headings) and token.left >= headings[index + 1].left - 1:
                stay += _OVERRUN
            steps[-1].append(index if stay <= start else origin)
            opened, origin = (costs[index], index) if costs[index] < opened + skip else (opened + skip, origin)
            costs[index] = min(stay, start)
    index = min(range(len(headings)), key=lambda last: costs[last] + skip * (len(headings) - last))
    shares: Shares = [[] for _ in headings]
    for token, step in zip(reversed(tokens), reversed(steps), strict=True):
        shares[index].append(token)
        index = step[index]
    return [share[::-1] for share in shares]


def _flush_shares(tokens: Sequence[Token], headings: list[Heading]) -> Shares | None:
    """The cells, if there are several and each shares an edge with a heading of its own."""
    shares: Shares = [[] for _ in headings]
    cells = cells_of(tokens)
    for cell in cells:
        left, right = cell[0].left, cell[-1].right
        under = [at for at, heading in enumerate(headings) if left < heading.right and heading.left < right]
        # A long text runs on under the empty cells beside it.
        if not under or shares[under[0]] or any(headings[at].holds != "text" for at in under if len(under) > 1):
            return None
        if min(abs(left - headings[under[0]].left), abs(right - headings[under[0]].right)) > 1:
            return None
        shares[under[0]] = cell
    return shares if len(cells) > 1 else None


def _distances(tokens: Sequence[Token], headings: list[Heading]) -> Iterator[list[float]]:
    """For each token, the cost of its distance from each heading."""
    cell_ends = {token.cell: token.right for token in tokens}
    places = {cell: at for at, cell in enumerate(cell_ends)}
    for token in tokens:
        distances = [_distance(token, heading, cell_ends[token.cell]) for heading in headings]
        for index, heading in enumerate(headings):
            # Text is set from the left of its column, however far off a centred heading is.
            is_past_neighbour = index == 0 or headings[index - 1].left + headings[index - 1].right < 2 * token.left
            if heading.holds == "text" and token.left < heading.left and is_past_neighbour:
                distances[index] = min(distances[index], _CENTRED_HEADING)
        if token.sort == "number" and any(_stands_under(token, heading) for heading in headings):
            distances = [
                far + _STRAYING * (heading.holds == "text") for far, heading in zip(distances, headings, strict=True)
            ]
        if len(cell_ends) == len(headings):
            distances[places[token.cell]] = min(distances[places[token.cell]], _CELL_FOR_EACH_HEADING)
        yield distances


def _stands_under(token: Token, heading: Heading) -> bool:
    return heading.holds == "number" and token.left < heading.right and heading.left < token.right


def _opening(token: Token, heading: Heading) -> float:
    return _OPENING[heading.holds].get(token.sort, 0.2) + 0.6 * (token.money and heading.holds in ("text", "code"))


def _staying(token: Token, heading: Heading, same_cell: bool, distance: float) -> float:
    if heading.holds == "number" and token.sort == "word" and (len(token.text) <= 3 or is_unit(token.text)):
        return 0.4 if same_cell else 0.6
    return _FOLLOWING[heading.holds].get(token.sort, 0.1) + (0.0 if same_cell else _JOIN_CELLS + distance / 2)


def _distance(token: Token, heading: Heading, cell_end: float) -> float:
    right = cell_end if heading.holds == "text" or (heading.holds == "any" and token.sort == "word") else token.right
    gap = max(token.left - heading.right, heading.left - right, 0.0)
    offset = min(abs(token.left - heading.left), abs(right - heading.right))
    return min(gap / _POINTS_PER_COST, _FARTHEST) + min(offset / 150, 0.4) + gap / 400
