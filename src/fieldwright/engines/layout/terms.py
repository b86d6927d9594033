"""Words reduced to terms, so that "Invoice #", "INVOICE NO." and `invoiceNumber` compare equal."""

import re
import unicodedata
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import chain

from fieldwright import lang
from fieldwright.values.scan import UNSPACED

Terms = tuple[str, ...]

DIGITS = "0"
"""The term that stands for every number."""

_TOKEN = re.compile(
    rf"(?:[^\W\d_]\.){{2,6}}|[eE]-[mM]ail|[nN]\.?[°º]|[^\W\d_{UNSPACED[1:-1]}]+|{UNSPACED}"
    r"|\d+(?:[.,:/'-]\d+)*|[#%@&€$£¥№]"
)
_CAMEL_HUMP = re.compile(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})")
_COMPOUND = re.compile(rf"(.{{3,}}?)({lang.either('compound_ending')})$")
_NUMBER_SIGNS = lang.words("number_sign")
_UNACCENTED = str.maketrans({"ł": "l", "ø": "o", "đ": "d", "°": "o", ".": None, "-": None})


@lru_cache(maxsize=50_000)
def _reduce(token: str) -> Terms:
    if token[0].isdigit():
        return (DIGITS,)
    decomposed = unicodedata.normalize("NFKD", token).casefold().translate(_UNACCENTED)
    word = "".join(letter for letter in decomposed if not unicodedata.combining(letter))
    compound = _COMPOUND.match(word)
    return tuple(
        "number" if part in _NUMBER_SIGNS else _stem(part) for part in (compound.groups() if compound else [word])
    )


def _stem(word: str) -> str:
    if len(word) > 4 and word.endswith("ies"):
        return word[:-3] + "y"
    return word[:-1] if len(word) > 3 and word.endswith("s") and not word.endswith(("ss", "us", "is")) else word


def terms(text: str) -> Terms:
    """The terms of running text."""
    return tuple(chain.from_iterable(map(_reduce, _TOKEN.findall(text))))


@lru_cache(maxsize=4096)
def name_terms(name: str) -> Terms:
    """The terms of a field's name, in snake, kebab or camel case."""
    return terms(_CAMEL_HUMP.sub(" ", name))


FUNCTION_TERMS = frozenset(terms(" ".join(lang.words("function"))))
_GENERIC_TERMS = frozenset(terms(" ".join(lang.words("generic"))))


@lru_cache(maxsize=50_000)
def weight(term: str) -> float:
    """How much a term says about what a caption means."""
    if term == DIGITS or not term.isalpha():
        return 0.1
    return 0.25 if term in FUNCTION_TERMS else 0.5 if term in _GENERIC_TERMS else 1.0


class TermIndex:
    """The terms of a whole text, addressed by offset."""

    def __init__(self, text: str) -> None:
        self._text = text
        found = [(token.start(), term) for token in _TOKEN.finditer(text) for term in _reduce(token[0])]
        self.starts = [start for start, _ in found]
        self.terms: Terms = tuple(term for _, term in found)

    def at(self, offset: int) -> int:
        """The index of the first term that starts at or after the offset."""
        return bisect_left(self.starts, offset)

    def between(self, start: int, end: int) -> Terms:
        return self.terms[bisect_left(self.starts, start) : bisect_left(self.starts, end)]

    def find(self, phrases: Iterable[Terms]) -> Iterator[tuple[int, int]]:
        """The start and end in the text of each place where one of the phrases stands."""
        opening: dict[str, list[Terms]] = defaultdict(list)
        for phrase in phrases:
            opening[phrase[0]].append(phrase)
        for at, term in enumerate(self.terms):
            for phrase in opening.get(term, ()):
                if self.terms[at : at + len(phrase)] == phrase:
                    yield self.starts[at], self.end_of(at + len(phrase) - 1)

    def end_of(self, index: int) -> int:
        """Where the word of this term ends in the text."""
        word = _TOKEN.match(self._text, self.starts[index])
        return word.end() if word else self.starts[index]
