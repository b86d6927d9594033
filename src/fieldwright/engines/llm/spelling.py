"""Find words in a text by their letters, whatever their case, accents, spacing and punctuation."""

from __future__ import annotations

import re
import unicodedata
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from functools import cache, cached_property
from itertools import islice, pairwise

from fieldwright import lang
from fieldwright.documents import Span
from fieldwright.values.lexicon import lexicon
from fieldwright.values.mention import Scalar

_MIN_FUZZY_LENGTH = 8
_MIN_FUZZY_SCORE = 90
_MAX_GAP, _MAX_GAP_OUT_OF_ORDER = 300, 60
_MAX_STARTS = 500
_MAX_NAME_WORDS = 14
_LONGEST_WORD = 40
_CONJUNCTIONS = frozenset(word for word in lang.words("and") if len(word) > 1)
# These are no punctuation: they tell C++ from C#, A+ from A- and <18 from >18.
_SIGNS_AT_ENDS = re.compile(r"^[<>≤≥](?= ?\d)|(?<=\w)[+#-]+$")
_SIGNED = re.compile(r"\b(?:[^\W\d_]{1,2}\++|[^\W\d_]#)(?![\w+])|(?<!\S)[<>≤≥](?= ?\d)")
_NUMBER = re.compile(r"-?\d+(?:[.,]\d+)?")
_BREAK = re.compile(r"\n|\t|  ")
_ELLIPSIS = re.compile(r"\.\.\.|…")
_ASIDE = re.compile(r"\([^()]*\)|(?:[^\W\d]+ )?[^\W\d]+:|\band\b")
_MIDDLE_NAME = re.compile(r"\W*[^\W\d_a-z][^\W\d_]*\W*")
_NEXT_WORD, _LAST_WORD = re.compile(r"[\W_]*([^\W_]+)"), re.compile(r"([^\W_]+)[\W_]*\Z")
_SPELT_OUT_UMLAUT = re.compile(r"(?<=[aou])e")


@cache
def _fold(character: str) -> str:
    decomposed = unicodedata.normalize("NFKD", character).casefold()
    return "".join(filter(str.isalnum, decomposed))


def letters(value: Scalar) -> str:
    """The value without case, accents, spaces and punctuation."""
    return "".join(map(_fold, str(value)))


def comparable(value: Scalar) -> Scalar:
    """The value in a form in which two spellings of it are equal."""
    if not (isinstance(value, str) and (plain := letters(value))):
        return value
    if _NUMBER.fullmatch(value):
        return value.replace(",", ".")
    return plain + "".join(_SIGNS_AT_ENDS.findall(value.strip()))


class Spelling:
    """A text, indexed on demand by its letters. Spans are offsets into that text."""

    def __init__(self, text: str) -> None:
        self._text = text

    def verbatim(self, value: str) -> list[Span]:
        """Where these very words stand: as they are punctuated if anywhere, else in any punctuation."""
        matches = list(self._occurrences(letters(value)))
        if not matches and letters(value):
            return []
        literal = re.compile(r"\s*".join(map(re.escape, value.split())), re.IGNORECASE)
        lead = next((index for index, character in enumerate(value) if _fold(character)), 0)
        found = (literal.match(self._text, span.start - lead) for span in matches)
        exact = [Span(*match.span()) for match in (found if matches else literal.finditer(self._text)) if match]
        return [span for span in exact or matches if self._has_signs(value, [span])]

    def in_pieces(self, value: str) -> list[list[Span]]:
        """Where the value's words stand close together, each time as its runs of text in the value's order.

        Text may wrap within its column or over a page. A name or an address may also be reordered or abbreviated.
        """
        words = [word for word in value.split() if letters(word) and letters(word) not in _CONJUNCTIONS]
        folded = self._index[0]
        rarest = sorted(range(len(words)), key=lambda index: folded.count(letters(words[index])))
        pivot = next((index for index in rarest if any(self._occurrences(letters(words[index])))), None)
        if len(words) < 2 or pivot is None:
            return []
        starts = islice(self._occurrences(letters(words[pivot])), _MAX_STARTS)
        gathered = (self._gather(words, pivot, start) for start in starts)
        chains = [self._joined(spans) for spans in gathered if spans and self._holds_together(value, spans)]
        fewest = min(map(len, chains), default=0)
        return [chain for chain in chains if len(chain) == fewest]

    def misspelt(self, value: str) -> list[Span]:
        """Text that differs by a letter or two, as when the model mends a scanning error. Digits must all agree."""
        from rapidfuzz import fuzz

        wanted, (folded, offsets) = letters(value), self._index
        if not _MIN_FUZZY_LENGTH <= len(wanted) <= len(folded):
            return []
        if not (aligned := fuzz.partial_ratio_alignment(wanted, folded, score_cutoff=_MIN_FUZZY_SCORE)):
            return []
        start, end = offsets[aligned.dest_start], offsets[aligned.dest_end - 1] + 1
        while self._is_inside_word(start):
            start -= 1
        while self._is_inside_word(end):
            end += 1
        found = letters(self._text[start:end])
        if re.findall(r"\d", found) != re.findall(r"\d", wanted) or fuzz.ratio(found, wanted) < _MIN_FUZZY_SCORE:
            return []
        return [span for span in self._occurrences(found) if self._has_signs(value, [span])]

    def _gather(self, words: Sequence[str], pivot: int, start: Span) -> list[Span] | None:
        """A span for each word, working outwards from the one at `start`."""
        spans = {pivot: start}
        for index in (*range(pivot + 1, len(words)), *range(pivot - 1, -1, -1)):
            forwards = index > pivot
            beside = spans[index - 1 if forwards else index + 1]
            options = self._options(words[index], beside, forwards, is_name=len(words) <= _MAX_NAME_WORDS)
            if not (found := next((span for span in options if span not in spans.values()), None)):
                return None
            spans[index] = found
        return [spans[index] for index in range(len(words))]

    def _options(self, word: str, beside: Span, forwards: bool, *, is_name: bool) -> Iterator[Span]:
        """Where a word may stand that follows or precedes the one at `beside`, the likeliest first."""
        if forwards:
            neighbour = _NEXT_WORD.match(self._text, beside.end)
        else:
            neighbour = _LAST_WORD.search(self._text, max(beside.start - _LONGEST_WORD, 0), beside.start)
        same = self._nearby(letters(word), beside, forwards, _MAX_GAP)
        if is_name and neighbour and not (same and _touches(same[0], Span(*neighbour.span(1)))):
            written = self._text[neighbour.start(1) : neighbour.end(1) + 1]
            if _is_variant(word, written):
                yield Span(*neighbour.span(1))
        yield from same
        if is_name:
            yield from self._nearby(letters(word), beside, not forwards, _MAX_GAP_OUT_OF_ORDER)

    def _nearby(self, wanted: str, beside: Span, forwards: bool, reach: int) -> list[Span]:
        if forwards:
            return list(self._occurrences(wanted, beside.end, beside.end + reach))
        return list(self._occurrences(wanted, beside.start - reach, beside.start))[::-1]

    def _holds_together(self, value: str, spans: Sequence[Span]) -> bool:
        """Whether all that stands between the words is another column's text, a caption, an aside or a middle name."""
        gaps = [self._text[one.end : other.start] for one, other in pairwise(sorted(spans))]
        rests = [_ASIDE.sub("", gap) for gap in gaps if not _BREAK.search(gap)]
        is_name = len(spans) <= _MAX_NAME_WORDS
        skipped = sum(not (_is_empty(rest) or (is_name and _MIDDLE_NAME.fullmatch(rest))) for rest in rests)
        return skipped <= len(_ELLIPSIS.findall(value)) and self._has_signs(value, spans)

    def _joined(self, spans: Sequence[Span]) -> list[Span]:
        pieces = list(spans[:1])
        for span in spans[1:]:
            if pieces[-1].end <= span.start and _is_empty(self._text[pieces[-1].end : span.start]):
                pieces[-1] = Span(pieces[-1].start, span.end)
            else:
                pieces.append(span)
        return pieces

    def _has_signs(self, value: str, spans: Sequence[Span]) -> bool:
        """Whether the text has the value's telling signs and no others. They may stand just past its letters."""
        signs = ((span, sign) for span in spans for sign in _SIGNED.finditer(self._text, span.start, span.end + 3))
        written = {sign[0].casefold() for span, sign in signs if sign.start() < span.end}
        return written == set(_SIGNED.findall(value.casefold()))

    def _occurrences(self, wanted: str, start: int = 0, end: int | None = None) -> Iterator[Span]:
        """The whole words whose letters these are."""
        folded, offsets = self._index
        at, stop = bisect_left(offsets, start), len(folded) if end is None else bisect_left(offsets, end)
        while wanted and (at := folded.find(wanted, at, stop)) >= 0:
            span = Span(offsets[at], offsets[at + len(wanted) - 1] + 1)
            if not (self._is_inside_word(span.start) or self._is_inside_word(span.end)):
                yield span
            at += 1

    def _is_inside_word(self, offset: int) -> bool:
        """Scripts without case, such as Chinese, do not set their words apart."""
        pair = self._text[offset - 1 : offset + 1] if offset else ""
        return len(pair) == 2 and (pair.isdigit() or all(letter.lower() != letter.upper() for letter in pair))

    @cached_property
    def _index(self) -> tuple[str, list[int]]:
        """The text's letters, and the offset of each."""
        folded = list(map(_fold, self._text))
        return "".join(folded), [offset for offset, run in enumerate(folded) for _ in run]


def _touches(one: Span, other: Span) -> bool:
    return one.start == other.start or one.end == other.end


def _is_empty(gap: str) -> bool:
    return not (plain := letters(gap)) or plain in _CONJUNCTIONS


def _is_variant(one: str, other: str) -> bool:
    """Whether these are one word, as St. and Street, Müller and Mueller, or 2 and two are."""
    shorter, longer = sorted((one, other), key=lambda word: len(letters(word)))
    short, long = letters(shorter), letters(longer)
    if not (short + long).isalpha():
        return short.isdecimal() and any(str(words.get(long)) == short for words in lexicon().cardinals.values())
    if _SPELT_OUT_UMLAUT.sub("", long) == _SPELT_OUT_UMLAUT.sub("", short):
        return True
    is_abbreviation = len(short) <= 3 or "." in shorter or not re.search("[aeiou]", short)
    rest = iter(long)
    return is_abbreviation and short[:1] == long[:1] and all(letter in rest for letter in short)
