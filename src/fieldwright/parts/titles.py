"""The places where a page names a type of document."""

import re
from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

from fieldwright.documents.document import Cell, Line
from fieldwright.parts.wording import listed, longest, phrases_in, words_of

_LONGEST = 70
_LARGE = 1.25
_SPACED = re.compile(r"(?:[^\W\d] {1,3}){4,}[^\W\d]\b")
_TWO_LANGUAGES = re.compile(r" ?/ ?(?=[^\W\d]{4})| [-–|] ")
_CODE_IN_BRACKETS = re.compile(r" ?\(\d{1,3}\)")
_PRICED = re.compile(r"\d[.,]\d\d(?![\d./-])")
_DATE_OR_AMOUNT = re.compile(r"\d{1,4}([./-])\d\d?\1\d{2,4}|[\d.,]+[.,]\d\d")


class Title(NamedTuple):
    type: str
    manner: Literal["alone", "numbered", "captioned", "within"]
    """As in "Invoice", "Invoice 12", "Invoice no.: 12" and "Acme service invoice"."""
    is_weak: bool
    line: int
    size: float
    """Its height over that of the page's usual type."""
    is_loud: bool
    """Whether it is in capitals or bold."""
    number: str | None

    @property
    def prominence(self) -> float:
        """About 1 for a plain title, and up to 3."""
        weight = {"alone": 1.0, "numbered": 0.8, "within": 0.5, "captioned": 0.35}[self.manner]
        look = 1 + min(max(self.size - 1.1, 0) * 3, 1.5) + 0.3 * self.is_loud + 0.2 * (self.line < 6)
        return weight * look * (0.6 if self.is_weak else 1) * (0.6 if self.line > 24 else 1)


def height(cell: Cell) -> float:
    first = cell.words[0]
    return first.style.size or first.bottom - first.top


def titles_in(text: str, lines: Sequence[Line], usual_height: float) -> Iterator[Title]:
    is_titled = False
    for at, line in enumerate(lines):
        for place, cell in enumerate(line.cells):
            if cell.end - cell.start > _LONGEST:
                continue
            written = _SPACED.sub(lambda letters: letters[0].replace(" ", ""), text[cell.start : cell.end])
            for piece in _TWO_LANGUAGES.split(_CODE_IN_BRACKETS.sub("", written)):
                words = words_of(piece)
                strong = longest(words, "document_title")
                if not (phrase := strong or longest(words, "weak_title")):
                    continue
                before, after = (_telling(some) for some in (words[: phrase.start], words[phrase.end :]))
                has_sign = bool(after) and after[0] in _number_signs()
                rest = after[has_sign:]
                number = _number(rest)
                manner: Literal["alone", "numbered", "captioned", "within"]
                if before and not (len(before) == 1 and before[0].isdigit()):
                    manner = "within"
                elif number or (has_sign and not rest) or (not after and piece.endswith(":")):
                    manner = "numbered" if number and ":" not in piece else "captioned"
                else:
                    manner = "within" if after else "alone"
                size, is_loud = height(cell) / usual_height, piece.isupper() or cell.words[0].style.bold
                if manner == "within" and not (strong and _is_heading(piece, words, after, size > _LARGE, is_loud)):
                    continue
                # Under a title, "Our invoice 12 of 2 May is still unpaid." is a sentence about another document.
                if is_titled and piece.endswith(".") and sum(map(str.isalpha, rest)) > 3 and size < _LARGE:
                    continue
                # "Credit note 12 ... 40.00" is a row, and a small "Credit" or "Order" down the page a caption.
                is_row = at > 3 and _PRICED.search(text, cell.start, line.end)
                if size < _LARGE and (is_row or (not strong and at > 7)):
                    continue
                if not number and manner != "within":
                    beside = _number_in(text, line.cells[place + 1 : place + 2])
                    under = [c for below in lines[at + 1 : at + 2] for c in below.cells if _in_column(c, cell)]
                    number = beside or _number_in(text, under)
                    # A word among others on its line with a figure by it, in plain type, is that figure's caption.
                    if number and size < 1.2 and (beside or len(line.cells) > 2):
                        manner = "captioned"
                if manner == "alone" and len(line.cells) > 3 and size < 1.2:
                    manner = "captioned"
                is_titled = is_titled or (bool(strong) and manner == "alone")
                yield Title(phrase.group, manner, not strong, at, size, is_loud, number)
            if compound := _captioned_compound(written):
                number = _number(words_of(written)[1:]) or _number_in(text, line.cells[place + 1 : place + 2])
                yield Title(compound, "captioned", False, at, 1.0, False, number)


def type_named(name: Sequence[str]) -> str | None:
    """The type that a name such as "supplier invoice data" ends in."""
    words = [word for word in name if word not in listed("title_filler")]
    for some in (list(name), words, [*words[:-1], *(word.removesuffix("s") for word in words[-1:])]):
        for family in ("document_title", "weak_title"):
            ending = [each for each in phrases_in(some, family) if each.end == len(some)]
            if ending and (family == "document_title" or len(some) == 1):
                return ending[0].group
    return None


def _is_heading(piece: str, words: list[str], after: list[str], is_large: bool, is_loud: bool) -> bool:
    if len(words) > 7 or piece.endswith((".", ",", ":")) or not piece[:1].isupper():
        return False
    return is_large or (not after and (is_loud or piece.istitle() or len(words) <= 3))


def _captioned_compound(written: str) -> str | None:
    """The type in "Rechnungsnummer" or "Factuurnr."."""
    match = re.match(r"([^\W\d]{5,}?)s?-?(?:nummer|nr)\b", written, re.IGNORECASE)
    phrase = match and longest(words_of(match[1]), "document_title")
    return phrase.group if phrase else None


def _number_signs() -> frozenset[str]:
    return listed("number_sign", "reference_caption") | {"n°", "n.º", "o"}


def _telling(words: list[str]) -> list[str]:
    return [word for word in words if word not in listed("title_filler")]


def _number(words: Sequence[str]) -> str | None:
    for word in [word for word in words if word not in _number_signs()][:2]:
        if any(map(str.isdigit, word)):
            return None if _DATE_OR_AMOUNT.fullmatch(word) else word
        if len(word) > 3:
            break
    return None


def _number_in(text: str, cells: Sequence[Cell]) -> str | None:
    words = words_of(text[cells[0].start : cells[0].end]) if cells else []
    is_wordy = any(word.isalpha() and len(word) > 3 and word not in _number_signs() for word in words)
    return None if is_wordy else _number(words)


def _in_column(one: Cell, other: Cell) -> bool:
    return one.left < other.right and other.left < one.right
