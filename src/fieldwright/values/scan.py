"""One text being searched, with the work that finders share."""

import re
from collections.abc import Callable, Container, Iterable, Iterator
from itertools import compress
from typing import Any, TypeVar

from fieldwright import lang
from fieldwright.values.mention import Conventions, Mention

T = TypeVar("T")

WORD = re.compile(r"[^\W\d_]+")
WRAP = r"(?: ?\n ?| )"
"""What parts two words of one value in prose: a space, or the end of a wrapped line."""

UNSPACED = r"[\u3005\u3041-\u30fa\u30fc\u3400-\u9fff]"
"""A letter of a script that is written without spaces."""

_MONEY = "|".join(lang.meanings("currency", "other"))
_MASKED = re.compile(rf"({_MONEY}|(?:(?<=\d)|(?<=\d ))(?:[百千万萬億亿兆]+[元円]?|[元円]))|{UNSPACED}")
_SHORTEST_WRAPPED_LINE = 50


class Scan:
    """`text` is normalised, as a Document's is; `lower` has the same offsets.

    Chinese and Japanese run straight into a number or code, so their letters are masked in both, as punctuation.
    """

    def __init__(self, text: str, conventions: Conventions) -> None:
        self.unmasked = text
        self.text = text = text if text.isascii() else _MASKED.sub(lambda match: match[1] or "、", text)
        self.lower = text.replace("İ", "i").lower()
        self.conventions = conventions
        self._results: dict[Callable[[Scan], Any], Any] = {}

    def shared(self, step: "Callable[[Scan], T]") -> T:
        """Run a step of a finder once."""
        if step not in self._results:
            self._results[step] = step(self)
        result: T = self._results[step]
        return result

    def mentions(self, finder: "Callable[[Scan], Iterable[Mention]]") -> list[Mention]:
        """What a finder finds here. It runs once, however many other finders build on it."""
        if finder not in self._results:
            self._results[finder] = list(finder(self))
        found: list[Mention] = self._results[finder]
        return found

    def words_in(self, vocabulary: Container[str]) -> Iterator[re.Match[str]]:
        """The runs of letters whose lower case is in the vocabulary."""
        return (word for word in WORD.finditer(self.lower) if word[0] in vocabulary)

    def before(self, pattern: re.Pattern[str], position: int, reach: int = 24) -> re.Match[str] | None:
        """Match a pattern ending in `\\Z` against the lower-case text just before a position."""
        return pattern.search(self.lower, max(0, position - reach), position)

    def after(self, pattern: re.Pattern[str], position: int) -> re.Match[str] | None:
        return pattern.match(self.lower, position)

    def char(self, position: int) -> str:
        """The character at a position; a line end outside the text."""
        return self.text[position] if 0 <= position < len(self.text) else "\n"

    def written(self, start: int, end: int) -> str:
        """A stretch of the text on one line."""
        return " ".join(self.unmasked[start:end].split())

    def wraps_at(self, position: int) -> bool:
        """Whether a line that ends here is prose that ran out of room."""
        line_end = self.text[max(0, position - _SHORTEST_WRAPPED_LINE) : position]
        return len(line_end) == _SHORTEST_WRAPPED_LINE and "\n" not in line_end and "  " not in line_end

    def coverage(self, mentions: Iterable[Mention]) -> bytearray:
        """One byte per character, set where one of the mentions lies."""
        covered = bytearray(len(self.text) + 1)
        for mention in mentions:
            covered[mention.start : mention.end] = b"\1" * (mention.end - mention.start)
        return covered


def traits(**noticed: object) -> tuple[str, ...]:
    """The names of the arguments that are true."""
    return tuple(compress(noticed, noticed.values()))
