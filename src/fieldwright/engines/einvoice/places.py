"""Where a value of the XML stands in the document: in the XML's own text, or on the printed page."""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Sequence

from fieldwright.documents import Document, Span
from fieldwright.documents.markup import is_einvoice
from fieldwright.engines.einvoice.facts import Fact
from fieldwright.values import Conventions, Kind, find
from fieldwright.values.mention import Scalar

_MARKUP = re.compile(
    r"<!--.*?-->|<!\[CDATA\[.*?\]\]>|<\?.*?\?>"
    r"""|(<[^/!?](?:[^>"']++|"[^"]*+"|'[^']*+')*+>)\s*+(?:<!\[CDATA\[(.*?)\]\]>|([^<]*+))""",
    re.DOTALL,
)
_WORD = re.compile(r"\w+")
_LONGEST_ROW = 200
_PARSED: tuple[Kind, ...] = ("amount", "number", "date", "currency")


def element_contents(document: Document) -> list[Span] | None:
    """The text of each element, if the document is the XML itself and not printed pages."""
    if not (is_einvoice(document.text) and document.lines[0].cells[0].words[0].box is None):
        return None
    return [_content(match) for match in _MARKUP.finditer(document.text) if match[1]]


class InMarkup:
    """Places in a document that is the XML itself."""

    def __init__(self, contents: Sequence[Span]) -> None:
        self._contents = contents

    def spans(self, fact: Fact, after: int = 0) -> tuple[Span, ...]:
        return tuple(self._contents[source.number] for source in fact.sources)


def _content(tag: re.Match[str]) -> Span:
    group = 3 if tag[2] is None else 2
    return Span(tag.start(group), tag.start(group) + len(tag[group].rstrip()))


class InPrint:
    """Places on printed pages, where dates and numbers are spelled for people and text may be spaced or wrapped."""

    def __init__(self, document: Document, conventions: Conventions) -> None:
        self._mentions: dict[tuple[Kind, Scalar], list[Span]] = defaultdict(list)
        for kind in _PARSED:
            for mention in find(kind, document.text, conventions):
                self._mentions[kind, _unsigned(mention.value)].append(Span(mention.start, mention.end))
        words = list(_WORD.finditer(document.text))
        self._letters = "".join(_folded(word[0]) for word in words)
        self._offsets = [offset for word in words for offset in range(*word.span())]
        self._text = document.text

    def spans(self, fact: Fact, after: int = 0) -> tuple[Span, ...]:
        """The first place from the offset on, or else the first of all. Empty if the value is not printed."""
        if fact.kind in _PARSED:
            kinds: Sequence[Kind] = ("amount", "number") if fact.kind == "amount" else (fact.kind,)
            value = _unsigned(float(fact.value) if fact.kind in ("amount", "number") else fact.value)
            found = [span for kind in kinds for span in self._mentions.get((kind, value), ())]
            return (min(found, key=lambda span: (span.start < after, span.start)),) if found else ()
        parts = [source.text for source in fact.sources]
        return self._in_order(parts, after) or self._in_order(parts, 0) or self._wrapped(" ".join(parts), after)

    def _in_order(self, parts: list[str], after: int) -> tuple[Span, ...]:
        """Each part after the one before, with those that are neighbours joined."""
        spans: list[Span] = []
        for part in parts:
            span = self._search(part, spans[-1].end if spans else after)
            if span is None:
                return ()
            if spans and self._text[spans[-1].end : span.start].strip(",") == " ":
                span = Span(spans.pop().start, span.end)
            spans.append(span)
        return tuple(spans)

    def _wrapped(self, text: str, after: int) -> tuple[Span, ...]:
        """Text that wraps inside a table cell has the rest of its row in its midst."""
        spans = self._in_order([word for word in text.split() if _WORD.search(word)], after)
        return spans if spans and spans[-1].end - spans[0].start < len(text) + _LONGEST_ROW else ()

    def _search(self, text: str, after: int) -> Span | None:
        letters = _folded("".join(_WORD.findall(text)))
        index = self._letters.find(letters, bisect_left(self._offsets, after)) if letters else -1
        while index >= 0:
            start, end = self._offsets[index], self._offsets[index + len(letters) - 1] + 1
            if not (self._text[start - 1 : start].isalnum() or self._text[end : end + 1].isalnum()):
                return Span(start, end + (self._text[end : end + 1] == text[-1] and not text[-1].isalnum()))
            index = self._letters.find(letters, index + 1)
        return None


def _unsigned(value: Scalar) -> Scalar:
    # A credit note's amounts are positive in the XML and often negative in print.
    return value if isinstance(value, str) else abs(value)


def _folded(word: str) -> str:
    """In lower case, and as long as before."""
    return word.replace("İ", "I").lower()
