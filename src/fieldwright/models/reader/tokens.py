"""Text as the reader takes it: pieces with their offsets, each made of whole tokens."""

from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

import numpy as np
import regex
from numpy.typing import NDArray
from tokenizers import Tokenizer

_MOST_PIECE_TOKENS = 12
# A value can start or end only at the edge of a piece. Words that lost the line break between them come apart.
_PIECE = regex.compile(
    r"""
    [\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}]
    | \p{Lu}?\p{Ll}{3,40}(?=\p{Lu}\p{Ll}{2})
    | [[\p{L}\p{M}]--[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}]]{1,60} | \d{1,60}
    | (?<=\p{L})['’](?:s|t|d|m|ll|re|ve)\b
    | \n | \.{2,} | -{2,} | _{2,} | ={2,} | \S
    """,
    regex.VERBOSE | regex.VERSION1,
)
_SPELLED = str.maketrans("\n’", "¶'")
_GAP = " |"
"""Stands for the space between two cells of a line, which the model would otherwise read as one phrase."""


@dataclass(frozen=True, slots=True)
class Pieces:
    """A text's token ids. Piece `i` is `text[starts[i]:ends[i]]`; its tokens run from `first[i]` to `last[i]`."""

    ids: list[int]
    starts: NDArray[np.int64]
    ends: NDArray[np.int64]
    first: NDArray[np.int64]
    last: NDArray[np.int64]

    def covering(self, start: int, end: int) -> tuple[int, int] | None:
        """The first and last piece that a range of characters touches."""
        first, last = int(self.ends.searchsorted(start, "right")), int(self.starts.searchsorted(end)) - 1
        return (first, last) if first <= last else None

    def part(self, first: int, stop: int) -> "Pieces":
        """These pieces alone. Their offsets still count from the start of the whole text."""
        firsts, lasts = self.first[first:stop], self.last[first:stop]
        ids = self.ids[firsts[0] : lasts[-1] + 1]
        return Pieces(ids, self.starts[first:stop], self.ends[first:stop], firsts - firsts[0], lasts - firsts[0])


class Splitter:
    """Tokenises piece by piece, which gives every token a place in the text."""

    def __init__(self, tokenizer_file: Path) -> None:
        self._tokenizer = Tokenizer.from_file(tokenizer_file).compile()
        self._ids = lru_cache(maxsize=50_000)(self._encode)

    def _encode(self, piece: str) -> list[int]:
        text = piece.translate(_SPELLED).encode(errors="replace").decode()
        ids: list[int] = self._tokenizer.encode(text, add_special_tokens=False).ids
        return ids[:_MOST_PIECE_TOKENS]

    def split(self, text: str) -> Pieces:
        ids: list[int] = []
        rows: list[tuple[int, int, int, int]] = []
        for match in _PIECE.finditer(text):
            start, piece = match.start(), match[0]
            spaced = piece != "\n" and (start == 0 or text[start - 1].isspace())
            if rows and spaced and _is_gap(text, rows[-1][1], start):
                ids += self._ids(_GAP)
            if tokens := self._ids(" " * spaced + piece):
                rows.append((start, match.end(), len(ids), len(ids) + len(tokens) - 1))
                ids += tokens
        return Pieces(ids, *np.array(rows, dtype=np.int64).reshape(-1, 4).T)


def _is_gap(text: str, start: int, end: int) -> bool:
    """Whether the space between two pieces is wide, and follows neither a line break nor a mark that parts them."""
    return (end - start > 1 or text[start] == "\t") and text[start - 1] not in "\n.:|" and text[end] != "|"
