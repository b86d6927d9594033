"""Cut a record that keeps to no columns into slots, and set like records as a grid."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import accumulate, groupby, permutations
from operator import or_
from typing import NamedTuple

from fieldwright.documents.document import Span
from fieldwright.structure.tables.grid import Grid, Row
from fieldwright.structure.tables.passages import Token
from fieldwright.structure.tables.pieces import Kind, Pages, Piece, Source, figure, multiplies
from fieldwright.structure.tables.wording import listed

PARTS = ("count", "price", "total")
FINEST = 2

_LEVELS = ({"|", "·", "•", "=", "…"}, {":", "-", "–", "—", "→", ";"}, {",", "(", ")", "at", "bei", "chez"})
_SEPARATORS: list[set[str]] = list(accumulate(_LEVELS, or_))
_KINDS: dict[str, Kind] = {"period": "date", "date": "date", "time": "date", "contact": "code", "code": "code"}
_MOST_FIGURES = 7


class Slot(NamedTuple):
    key: str
    """Its part in the record's arithmetic, or else its sort."""
    start: int
    end: int


Record = tuple[Row, dict[str, Piece], dict[str, Piece]]
"""A row that is yet to get its cells, its pieces by their columns' keys, and the captions that some of them have."""


def size_of(token: Token) -> float:
    digits = re.search(r"\d[\d.,]*", token.text)
    return figure(token.text) or (digits and figure(digits[0])) or 0.0


def is_rate(tokens: Sequence[Token], at: int) -> bool:
    """Whether a figure is marked as the price of one: "@ 1.50", "2 x 1.50", "1.50 each"."""
    before, after = (tokens[at - 1] if at else tokens[at]), "".join(token.text for token in tokens[at + 1 : at + 2])
    is_marked = before.text in ("@", "à", "at", "zu", "je") or (
        before.sort == "times" and at > 1 and tokens[at - 2].is_figure and not tokens[at].is_parted
    )
    return is_marked or after == "/" or after.lower() in listed("each")


def _is_counted(tokens: Sequence[Token], at: int) -> bool:
    before, after = tokens[max(at - 1, 0)], tokens[min(at + 1, len(tokens) - 1)]
    return after.sort == "times" or (before.text in "xX×" and tokens[at].sort == "number" and not is_rate(tokens, at))


def _ends_cell(tokens: Sequence[Token], at: int) -> bool:
    """Whether only figures, marks and a tax's letter follow, as far as the next cell or line."""
    for token in tokens[at + 1 : at + 12]:
        if token.is_parted:
            break
        if token.sort in ("word", "code") and len(token.text) > 2 and token.text.lower() not in listed("each"):
            return False
    return True


def _arithmetic(pages: Pages, tokens: Sequence[Token], *, is_priced: bool) -> dict[int, str]:
    """The places of the count, the price and the total, as far as the record shows them."""
    figures = [at for at, token in enumerate(tokens) if token.is_figure]
    figures = figures[:1] + figures[1:][-_MOST_FIGURES:]
    if not figures:
        return {}
    sizes = {at: size_of(tokens[at]) for at in figures}
    rights = {
        at: round(pages.document.words(Span(*tokens[at][:2]))[-1].right / 18)
        for at in figures
        if _ends_cell(tokens, at)
    }
    shares = [1.0, *(1 - size_of(token) / 100 for token in tokens if token.sort == "percent")]

    def lead(at: int) -> tuple[bool, bool, int, int]:
        return not is_rate(tokens, at), not tokens[at].text.isdigit() or sizes[at] > 99, rights[at], at

    def merit(trio: tuple[int, ...]) -> tuple[object, ...]:
        count, price, total = trio
        signs = 2 * _is_counted(tokens, count) + 2 * is_rate(tokens, price) + 2 * tokens[count].text[-1].isalpha()
        signs += 3 * (tokens[count].sort == "number") + (sizes[count] % 1 == 0) + (tokens[price].sort == "money")
        return lead(total), signs + (count < price), count + price

    trios = [
        trio
        for trio in permutations(figures, 3)
        if trio[2] in rights
        and any(multiplies(sizes[trio[0]], sizes[trio[1]] * share, sizes[trio[2]]) for share in shares)
        and lead(trio[2])[:2] >= max(map(lead, rights))[:2]
    ]
    if trios:
        return dict(zip(max(trios, key=merit), PARTS, strict=True))
    parts = {}
    if is_priced and rights:
        last = max(rights, key=lead)
        parts[last] = "price" if is_rate(tokens, last) else "total"
        amounts = [at for at in rights if at != last and (is_rate(tokens, at) or tokens[at].sort == "money")]
        amounts = amounts or [at for at in rights if at != last and sizes[at] > 999 and sizes[last] % sizes[at] == 0]
        if parts[last] == "total" and amounts:
            parts[max(amounts, key=lambda at: is_rate(tokens, at))] = "price"
    counts = [at for at in figures if at not in parts and _is_counted(tokens, at) and (at == 0 or at in rights)] or [
        at
        for at in figures
        if at not in parts and tokens[at].sort == "number" and 0 < sizes[at] < 1000 + 9000 * (not is_priced)
        if at == 0 or (is_priced and (tokens[at].is_parted or parts.get(at + 1) == "price") and at in rights)
    ]
    return parts | dict.fromkeys(counts[-1:], "count")


def slots_of(pages: Pages, tokens: Sequence[Token], level: int, *, is_priced: bool = False) -> list[Slot]:
    """Values that show what they are, and the texts between them. The higher the level, the more marks part texts."""
    separators, every = _SEPARATORS[level], _SEPARATORS[FINEST]
    keys = _arithmetic(pages, tokens, is_priced=is_priced)
    has_total = "total" in keys.values()

    def parts(at: int, marks: set[str]) -> bool:
        if 0 <= at < len(tokens) - 1 and tokens[at].sort == "word" and tokens[at + 1].text[0].islower():
            return False
        return not 0 <= at < len(tokens) or tokens[at].text in marks or tokens[at].text.startswith("..")

    for at, token in ((at, token) for at, token in enumerate(tokens) if token.sort not in ("word", "mark", "times")):
        opens = token.is_parted or parts(at - 1, every) or at - 1 in keys
        closes = parts(at + 1, every) or tokens[at + 1].is_parted or at + 1 in keys
        if is_priced:
            is_own = (token.is_parted or at - 1 in keys) and closes
            is_own |= at == 0 and (token.sort == "date" or sum(map(str.isdigit, token.text)) > 2)
            is_own &= token.sort != "code" or sum(map(str.isdigit, token.text)) > 1
        elif token.sort == "code":
            is_own = (opens and closes and (level == FINEST or token.is_parted)) or (at == 0 and len(token.text) > 2)
        elif token.sort == "number":
            is_own = (opens and closes) or (level == FINEST and not has_total and (opens or token.text[-1].isalpha()))
            is_own |= level > 0 and at == 1 and closes and tokens[0].sort == "word" and token.text.isdigit()
        else:
            is_own = token.sort in _KINDS or opens or closes or level == FINEST
        if is_own and at not in keys:
            keys[at] = "number" if token.is_figure else "date" if token.sort == "period" else token.sort
    found: list[Slot] = []
    run: list[int] = []
    for at, token in enumerate([*tokens, Token(0, 0, "", "mark", True)]):
        if at in keys or token.is_parted or parts(at, separators):
            found += _text(tokens, run, keys)
            run = []
        if at in keys:
            found.append(Slot(keys[at], token.start, token.end))
        elif not parts(at, separators):
            run.append(at)
    return found


def _text(tokens: Sequence[Token], run: list[int], keys: dict[int, str]) -> Iterator[Slot]:
    """The run less the marks at its ends, and less the words that only tie it to a figure."""
    texts = [tokens[at].text for at in run]

    def is_spare(at: int, step: int) -> bool:
        token = tokens[at]
        if token.sort in ("mark", "times"):
            partner = {"(": ")", ")": "(", '"': '"'}.get(token.text)
            is_inside = partner in texts[1:-1] or (token.text == "." and len(run) > 1 and len(tokens[at - 1].text) < 5)
            return not is_inside and token.text not in "+&"
        ties = listed("each") | listed("partitives") if step < 0 else listed("ties")
        is_flag = step < 0 and len(run) == 1 and len(token.text) < 3 and keys.get(at - 1) in PARTS[1:]
        is_per = step < 0 and at > 1 and tokens[at - 1].text == "/" and at - 2 in keys
        return is_per or (at + step in keys and (token.text in ties or is_flag))

    while run and is_spare(run[0], -1):
        run = run[1:]
    while run and is_spare(run[-1], 1):
        run = run[:-1]
    if run:
        yield Slot("text", tokens[run[0]].start, tokens[run[-1]].end)


def records_of(pages: Pages, rows: Sequence[tuple[Row, list[Slot]]]) -> list[Record]:
    """A text that most records repeat before a value is its caption. Other slots are numbered within their sort."""
    text, records = pages.document.text, []
    counts = Counter(text[slot.start : slot.end] for _, slots in rows for slot in slots if slot.key == "text")
    repeated = {caption for caption, count in counts.items() if count >= max(2, 0.6 * len(rows))}
    for row, slots in rows:
        pieces: dict[str, Piece] = {}
        captions: dict[str, Piece] = {}
        numbers: Counter[str] = Counter()
        caption, key = None, ""
        is_named = any(slot.key == "text" and text[slot.start : slot.end] not in repeated for slot in slots)
        for slot, following in zip(slots, [*slots[1:], None], strict=True):
            piece = pages.between(slot.start, slot.end)
            joint = text[slot.end : following.start].strip(" #=") if following else None
            if piece.text in repeated and not caption:
                if joint == ":" or (is_named and joint == "" and following and following.key != "text"):
                    caption = piece
                    continue
                if is_named and pieces and pieces[key].kind == "number" and pieces[key].words[-1].end + 1 == slot.start:
                    captions[key] = piece
                    continue
            numbers[slot.key] += not caption
            key = caption.text if caption else slot.key if slot.key in PARTS else f"{slot.key} {numbers[slot.key]}"
            pieces[key] = piece._replace(kind=_KINDS.get(slot.key, piece.kind if slot.key == "text" else "number"))
            captions |= {key: caption} if caption else {}
            caption = None
        records.append((row, pieces, captions))
    return records


def grid_of(source: Source, records: Sequence[Record]) -> Grid:
    """The columns stand in the order that the records mostly have them in."""
    places: dict[str, list[float]] = defaultdict(list)
    for _, pieces, _ in records:
        for at, key in enumerate(pieces):
            places[key].append((at + 0.5) / len(pieces))
    keys = sorted(places, key=lambda key: sum(places[key]) / len(places[key]))
    headings = {key: caption for *_, captions in records for key, caption in captions.items()}
    for row, pieces, _ in records:
        row.cells = [pieces.get(key) for key in keys]
    paths = [[headings[key]] if key in headings else [] for key in keys]
    parts = {at: key for at, key in enumerate(keys) if key in PARTS}
    counts = [figure(pieces["count"].text) for _, pieces, _ in records if "count" in pieces]
    if len(counts) > 2 and counts == [*range(1, len(counts) + 1)] and "price" not in keys:
        del parts[keys.index("count")]
    return Grid(source, [(0.0, 0.0)] * len(keys), paths, [row for row, *_ in records], parts=parts)


def with_one_name(pages: Pages, record: Record) -> Record:
    """On a till's receipt, all the words of a row are its name, wherever they stand."""
    row, pieces, captions = record
    groups = {is_text: [*run] for is_text, run in groupby(sorted(pieces, key=_is_text), _is_text)}
    names = [pieces[key] for key in groups.get(True, ())]
    worded = [piece for piece in names if sum(map(str.isalpha, piece.text)) > 1] or names
    name = {groups[True][0]: pages.joined(worded)._replace(kind="text")} if names else {}
    return (
        row,
        {key: name.get(key, piece) for key, piece in pieces.items() if key in name or not _is_text(key)},
        captions,
    )


def _is_text(key: str) -> bool:
    return key.startswith("text ")
