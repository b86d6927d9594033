"""What one page shows of the document that it belongs to."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Sequence
from functools import cache, cached_property
from itertools import pairwise
from statistics import median

from fieldwright import lang
from fieldwright.documents import Document
from fieldwright.documents.document import Line
from fieldwright.documents.selection import lines_on
from fieldwright.parts.titles import Title, height, titles_in
from fieldwright.parts.wording import listed, phrases_in, words_of

_HEAD, _TOP, _FOOT = 40, 14, 4
_LONGEST = 12_000
"""In characters. Of a page that never ends, as a text or a sheet is, the opening and the end are read."""
_AMOUNT = re.compile(r"\d[\d.,]*[.,]\d\d|\d{1,3}(?:[.,]\d00)+")
_DATE = re.compile(r"\b\d{1,4}([./-])\d\d?\1\d{2,4}\b|\b\d\d?[ ,.]+(?:[^\W\d]{2,9}[ ,.]+){0,3}(?:19|20)\d\d\b")
_POSTCODE = re.compile(
    r"\b\d{4,5}(?: ?[A-Z]{2})? [A-ZÀ-Ý][^\W\d]{2}|\b[A-Z]{2},? \d{5}\b|\b[A-Z]{1,2}\d\d? \d[A-Z]{2}\b"
)
_STATED = re.compile(r"(\b[^\W\d][\w .]{2,24}): {1,40}(\S+(?: \S+)*)")
_BARE_NUMBER = re.compile(r"[-–(\[] ?(\d{1,3}) ?[-–)\]]|(\d{1,3})(?: ?(?:/|of) ?(\d{1,3}))?")


class Cues:
    """Each is found when first asked for, since a file of one page needs few."""

    def __init__(self, document: Document, page: int) -> None:
        self._all, self.lines = document.text, lines_on(document, page)
        self.is_scanned = page in document.scanned
        start, end = (self.lines[0].start, self.lines[-1].end) if self.lines else (0, 0)
        half = _LONGEST // 2
        pieces = [(start, end)] if end - start <= _LONGEST else [(start, start + half), (end - half, end)]
        self.text = "\n".join(document.text[first:last] for first, last in pieces)
        self.words = words_of(self.text)

    @cached_property
    def usual_height(self) -> float:
        return median([height(cell) for line in self.lines[:100] for cell in line.cells] or [1]) or 1

    @cached_property
    def titles(self) -> list[Title]:
        """The most prominent first."""
        found = titles_in(self._all, self.lines[:_HEAD], self.usual_height)
        return sorted(found, key=lambda title: -title.prominence)

    @cached_property
    def title(self) -> Title | None:
        return next((each for each in self.titles if each.manner != "captioned" or not each.is_weak), None)

    @cached_property
    def number(self) -> str | None:
        """The document's own number."""
        return next(
            (each.number for each in self.titles if self.title and each.type == self.title.type and each.number), None
        )

    @cached_property
    def wording(self) -> dict[str, set[str]]:
        found: dict[str, set[str]] = {}
        for group, start, end in phrases_in(self.words, "document_wording"):
            found.setdefault(group, set()).add(" ".join(self.words[start:end]))
        return found

    @cached_property
    def unspaced(self) -> str:
        return "".join(self.text.split())

    @cached_property
    def vocabulary(self) -> set[str]:
        return {word for word in self.words if len(word) > 2 and word.isalpha()}

    @cached_property
    def figures(self) -> set[str]:
        return {word for word in self.words if not word.isalpha() and word != "#"}

    @cached_property
    def amounts(self) -> set[str]:
        return {word for word in self.figures if _AMOUNT.fullmatch(word)}

    @cached_property
    def codes(self) -> set[str]:
        """Identifiers, dates, and telephone and account numbers."""
        return {word for word in self.figures - self.amounts if len(word) > 4}

    @cached_property
    def has_total(self) -> bool:
        ends = [each.end for each in phrases_in(self.words, "document_wording") if each.group == "total"]
        return any(word in self.amounts for end in ends for word in self.words[end : end + 6])

    @cached_property
    def known_words(self) -> int:
        return len(self.vocabulary & listed("common", "function", "caption"))

    @cached_property
    def prose(self) -> float:
        """The share of the words that stand in long runs."""
        counts = [len(cell.words) for line in self.lines[:200] for cell in line.cells]
        return sum(count for count in counts if count >= 8) / max(sum(counts), 1)

    @cached_property
    def heading(self) -> float:
        """How much larger than the rest the largest words at the top are."""
        cells = [cell for line in self.lines[:8] for cell in line.cells if cell.end - cell.start > 3]
        return max(map(height, cells), default=0) / self.usual_height

    @cached_property
    def captioned(self) -> dict[tuple[str, ...], str]:
        """The codes in the head, by the words before them."""
        words = self._words(self.lines[:_HEAD])
        found = [(at, word) for at, word in enumerate(words) if at > 1 and word in self.codes]
        return {(*words[at - 2 : at],): word for at, word in reversed(found) if words[at - 1] not in self.figures}

    @cached_property
    def stated(self) -> dict[str, str]:
        """What follows each caption that has a colon."""
        return dict(reversed(_STATED.findall(self._text(self.lines[:_HEAD]))))

    @cached_property
    def top(self) -> set[tuple[str, str]]:
        return set(pairwise(word for word in self._words(self.lines[:_TOP]) if word.isalpha()))

    @cached_property
    def margins(self) -> set[str]:
        """The words of the running head and foot."""
        return {word for word in self._words(self.lines[:2]) + self._words(self.lines[-_FOOT:]) if len(word) > 2}

    @cached_property
    def has_date(self) -> bool:
        return bool(_DATE.search(self._text(self.lines[:25])))

    @cached_property
    def addresses(self) -> int:
        return len(_POSTCODE.findall(self._text(self.lines[:20])))

    @cached_property
    def sizes(self) -> Counter[float]:
        cells = (cell for line in self.lines[:200] for cell in line.cells)
        return Counter(round(cell.words[0].style.size, 1) for cell in cells if cell.words[0].style.size)

    @cached_property
    def paper(self) -> float | None:
        """The page's height in points."""
        word = self.lines[-1].cells[0].words[0]
        return word.bottom / word.box[3] if word.box and word.box[3] and not self.is_scanned else None

    @cached_property
    def numbering(self) -> tuple[int, int | None] | None:
        """The page's printed number, and the count of pages if that is given."""
        edges = [*self.lines[-_FOOT:], *self.lines[:2]]
        found = [*_page_number().finditer(self._text(self.lines[-8:]) + "\n" + self._text(self.lines[:_HEAD]))]
        for line in edges:
            cells = (self._all[cell.start : cell.end] for cell in (line.cells[0], line.cells[-1]))
            is_alone = len(line.cells) == 1 and line in (self.lines[0], self.lines[-1])
            found += [bare for text in cells if (bare := _BARE_NUMBER.fullmatch(text)) and (bare[3] or is_alone)]
        readings = [[int(each) for each in match.groups() if each] for match in found]
        readings = [each for each in readings if 1 <= each[0] <= each[-1]]
        best = max(readings, key=len, default=None)
        return (best[0], best[1] if len(best) > 1 else None) if best else None

    def _text(self, lines: Sequence[Line]) -> str:
        return self._all[lines[0].start : min(lines[-1].end, lines[0].start + _LONGEST)] if lines else ""

    def _words(self, lines: Sequence[Line]) -> list[str]:
        return words_of(self._text(lines))


@cache
def _page_number() -> re.Pattern[str]:
    # "See page 2" and "on page 2" refer to another page.
    opening = r"(?:^|(?<=  )|(?<=[^a-zß-ÿ] )|(?<=[(\[]))"
    count = rf"(?: *(?:/|{lang.either('page_of')}) *(\d{{1,4}}))"
    word = rf"(?i:{lang.either('page_word')})\.?(?: (?:[Nn]o\.?|#))? ?:? *(\d{{1,4}})"
    return re.compile(rf"(?:{word}(?i:{count})|{opening}{word})(?![\d/]|[.,]\d)", re.MULTILINE)
