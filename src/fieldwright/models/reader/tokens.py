"""Text as the span model reads it: pieces with their offsets, each made of whole tokens."""

from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

import numpy as np
import regex
from numpy.typing import NDArray
from tokenizers import Tokenizer

OPEN, PAD, CLOSE = 0, 1, 2
MAX_TOKENS = 512
MAX_QUESTION_TOKENS = 48
MAX_PIECE_TOKENS = 12

# A value can start or end only at the edge of a piece. Words that lost the line break between them come apart.
_PIECE = regex.compile(
    r"""
    [\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}]
    | \p{Lu}?\p{Ll}{3,40}(?=\p{Lu}\p{Ll}{2})
    | [\p{L}\p{M}]{1,60} | \d{1,60} | (?<=\p{L})['’](?:s|t|d|m|ll|re|ve)\b
    | \n | \.{2,} | -{2,} | _{2,} | ={2,} | \S
    """,
    regex.VERBOSE,
)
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


class Splitter:
    """Tokenises piece by piece, which gives every token a place in the text."""

    def __init__(self, tokenizer_file: Path) -> None:
        self._tokenizer = Tokenizer.from_file(tokenizer_file).compile()
        self._ids = lru_cache(maxsize=50_000)(self._encode)

    def _encode(self, piece: str) -> list[int]:
        ids: list[int] = self._tokenizer.encode(piece, add_special_tokens=False, encode_special_tokens=True).ids
        return ids[:MAX_PIECE_TOKENS]

    def split(self, text: str, room: int = MAX_TOKENS) -> Pieces:
        """As many pieces from the start of the text as fit into `room` tokens."""
        ids: list[int] = []
        rows: list[tuple[int, int, int, int]] = []
        for match in _PIECE.finditer(text):
            start, piece = match.start(), match[0].replace("’", "'")
            spaced = piece != "\n" and (start == 0 or text[start - 1].isspace())
            gap = self._ids(_GAP) if rows and piece != "\n" and _is_gap(text, rows[-1][1], start) else []
            tokens = self._ids(" " * spaced + piece)
            if len(ids) + len(gap) + len(tokens) > room:
                break
            ids += gap
            rows.append((start, match.end(), len(ids), len(ids) + len(tokens) - 1))
            ids += tokens
        return Pieces(ids, *np.array(rows, dtype=np.int64).reshape(-1, 4).T)

    def pair(self, question: str, passage: str) -> Pieces:
        """The model's whole input, with the pieces of the passage."""
        head = [OPEN, *self.split(question, MAX_QUESTION_TOKENS).ids, CLOSE, CLOSE]
        body = self.split(passage, MAX_TOKENS - len(head) - 1)
        return Pieces([*head, *body.ids, CLOSE], body.starts, body.ends, body.first + len(head), body.last + len(head))


def _is_gap(text: str, start: int, end: int) -> bool:
    """Whether the space between two pieces is wide, and follows neither a line break nor a mark that parts them."""
    return (end - start > 1 or text[start] == "\t") and text[start - 1] not in "\n.:|" and text[end] != "|"
