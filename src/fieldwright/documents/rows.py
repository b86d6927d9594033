"""Phrases scattered over a page to rows and cells."""

from bisect import insort
from collections.abc import Iterable, Iterator
from itertools import groupby, pairwise
from statistics import median
from typing import NamedTuple

from fieldwright.documents.page import Phrase, Row, Token, joined

# Distances are in units of the type's height.
CELL_GAP = 0.8
_UNSPACED_CELL_GAP = 0.42
_WORD_GAP = 0.09
_ROW_TOLERANCE = 0.55
_ROW_SPREAD = 0.65
_WIDEST_JUSTIFIED_GAP = 2.5
_DESCENT = 0.2


class _Band(NamedTuple):
    baseline: float
    middle: float
    height: float
    phrase: Phrase


def phrases_of(tokens: Iterable[Token]) -> Iterator[Phrase]:
    """Group words that come in the order in which they were drawn."""
    phrase: Phrase = []
    for token in tokens:
        if phrase:
            last = phrase[-1]
            height = max(token.height, last.height)
            is_next = -0.3 * height < token.left - last.right < CELL_GAP * height
            if not (is_next and abs(token.bottom - last.bottom) < _ROW_TOLERANCE * height):
                yield phrase
                phrase = []
        phrase.append(token)
    if phrase:
        yield phrase


def rows_of(phrases: Iterable[Phrase]) -> list[Row]:
    """The visual rows, from top to bottom."""
    bands = sorted(map(_band, phrases), key=lambda band: band.baseline)
    inner = [token.spaced for band in bands for token in band.phrase[:-1] if token.quality == 1]
    # Where words are parted by real spaces, even a narrow gap without one parts cells.
    unspaced_gap = _UNSPACED_CELL_GAP if sum(inner) > 0.7 * len(inner) else CELL_GAP
    return [_cells(layer, unspaced_gap) for row in _level_groups(bands) for layer in _layers(row)]


def _level_groups(bands: list[_Band]) -> Iterator[list[_Band]]:
    """Cut the page wherever neighbours are not level, then cut each group that is still too tall at its widest step."""
    cuts = [index for index in range(1, len(bands)) if _offset(bands[index - 1], bands[index]) > _ROW_TOLERANCE]
    pending = [bands[start:end] for start, end in pairwise([0, *cuts, len(bands)]) if start < end][::-1]
    while pending:
        group = pending.pop()
        if _offset(group[0], group[-1]) <= _ROW_SPREAD:
            yield group
        else:
            cut = max(range(1, len(group)), key=lambda index: group[index].baseline - group[index - 1].baseline)
            pending += group[cut:], group[:cut]


def _band(phrase: Phrase) -> _Band:
    longest = max(phrase, key=lambda token: len(token.text))
    height = longest.height
    return _Band(longest.bottom - _DESCENT * height, longest.bottom - height / 2, height, phrase)


def _offset(one: _Band, other: _Band) -> float:
    """How far from level two phrases are. Type of two sizes may share a baseline or a middle."""
    distance = min(abs(one.baseline - other.baseline), abs(one.middle - other.middle))
    return distance / (min(one.height, other.height) or 1)


def _layers(row: list[_Band]) -> list[list[Token]]:
    """The row's words from left to right, less overprinted copies. Text that lies over other text gets its own row."""
    base: list[Token] = []
    overlaid: list[Token] = []
    for band in sorted(row, key=lambda band: band.phrase[0].left):
        phrase = [token for token in band.phrase if not _is_copy(token, base)] if _overlaps(band, base) else band.phrase
        if not phrase:
            continue
        is_clear = not base or phrase[0].left > base[-1].right - band.height
        if is_clear:
            base += phrase
        elif len(phrase) == 1 and not any(_covers(phrase[0], token) for token in base[-40:]):
            insort(base, phrase[0], key=lambda token: token.left)
        else:
            overlaid += phrase
    return [base, sorted(overlaid, key=lambda token: token.left)] if overlaid else [base]


def _overlaps(band: _Band, tokens: list[Token]) -> bool:
    return bool(tokens) and band.phrase[0].left < tokens[-1].right


def _covers(one: Token, other: Token) -> bool:
    return min(one.right, other.right) - max(one.left, other.left) > 0.1 * one.height


def _is_copy(token: Token, tokens: list[Token]) -> bool:
    for other in reversed(tokens[-40:]):
        if other.text == token.text and abs(other.left - token.left) < 0.15 * token.height:
            return True
    return False


def _cells(tokens: list[Token], unspaced_gap: float) -> Row:
    words = _close_letter_spacing(_join_pieces(tokens))
    gaps = [(b.left - a.right) / (max(a.height, b.height) or 1) for a, b in pairwise(words)]
    stretched = _justified_gaps(words, gaps)
    cells = [[words[0]]]
    for index, (word, gap) in enumerate(zip(words[1:], gaps, strict=True)):
        if gap > (CELL_GAP if words[index].spaced else unspaced_gap) and index not in stretched:
            cells.append([])
        cells[-1].append(word)
    return cells


def _join_pieces(tokens: list[Token]) -> list[Token]:
    """Mend words that were drawn in several pieces."""
    words = [tokens[0]]
    for token in tokens[1:]:
        last = words[-1]
        if not last.spaced and -0.2 * token.height < token.left - last.right < _WORD_GAP * token.height:
            words[-1] = joined([last, token])
        else:
            words.append(token)
    return words


def _close_letter_spacing(tokens: list[Token]) -> list[Token]:
    """Turn "T A X  I N V O I C E" into two words."""
    words: list[Token] = []
    for is_letter, group in groupby(tokens, key=lambda token: len(token.text) == 1 and token.text.isalpha()):
        letters = list(group)
        if not is_letter or len(letters) < 4:
            words += letters
            continue
        widest = min(1.4 * median(b.left - a.right for a, b in pairwise(letters)), CELL_GAP * letters[0].height)
        words.append(letters[0])
        for letter in letters[1:]:
            if letter.left - words[-1].right <= widest:
                words[-1] = joined([words[-1], letter])
            else:
                words.append(letter)
    return words


def _justified_gaps(words: list[Token], gaps: list[float]) -> set[int]:
    """The gaps that are wide only because prose was stretched to the margin: they are all alike."""
    stretched: set[int] = set()
    if not gaps or max(gaps) <= _UNSPACED_CELL_GAP:
        return stretched
    start = 0
    for end in range(1, len(gaps) + 1):
        if end < len(gaps) and abs(gaps[end] - gaps[start]) < 0.12 * gaps[start]:
            continue
        is_prose = sum(word.text[0].islower() for word in words[start : end + 1]) >= 2
        if end - start >= 3 and is_prose and gaps[start] < _WIDEST_JUSTIFIED_GAP:
            stretched.update(range(start, end))
        start = end
    # Typists leave a double space after a sentence or a clause.
    for index, (word, gap) in enumerate(zip(words, gaps, strict=False)):
        ends_clause = word.text[-1] in ".,;" and word.text[0].islower()
        if ends_clause and 0 < index < len(gaps) - 1 and gap < 2.3 * gaps[index - 1] < 2.3 * _WIDEST_JUSTIFIED_GAP:
            stretched.add(index)
    return stretched
