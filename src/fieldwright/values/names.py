"""Names of organisations, people and places."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from fieldwright import lang
from fieldwright.values.addresses import is_street_word
from fieldwright.values.dates import inside_dates
from fieldwright.values.mention import Mention
from fieldwright.values.name_words import (
    CAPTION_WORDS,
    ORGANISATION_WORDS,
    PERSON_SUFFIXES,
    TITLES,
    TOKEN,
    NameWord,
    is_personal,
    name_word,
)
from fieldwright.values.scan import Scan, traits

_REGISTRATION = re.compile(r" ?\([a-z. ]{0,14}:? ?\d[\d -]{3,14}[a-z]?\)")
_LINE_BREAK = re.compile(r",? ?\n")
_SENTENCE_AFTER = re.compile(r",? [a-zà-ž]|[.?!](?:\s|\Z)")
_SENTENCE_BEFORE = re.compile(r"[a-zà-ž],? \Z")
_FREE_NUMBER = re.compile(r"(?<!\S)\d++(?![^\n]\d)")
_COMMAS = (", ", ",", " , ")
_LOOSE_GAPS = ("/", " / ", "/ ", " - ", " – ", " . ")
_NOUNS = lang.words("noun_form")
_MOST_WORDS = 12
_MOST_UNKNOWN_WORDS = 4


class _Token(NamedTuple):
    start: int
    end: int
    word: NameWord
    gap: str
    """What parts it from the token before."""


def find_names(scan: Scan) -> Iterator[Mention]:
    for run in _runs(scan):
        solid = [index for index, token in enumerate(run) if token.word.is_solid]
        for first, last in _spans(scan, run) if solid else ():
            start, end = run[first].start, run[last].end
            if end - start > 1:
                value = scan.written(start, end)
                noticed = name_traits(value) + traits(
                    cut_before=first > solid[0],
                    cut_after=last < solid[-1],
                    form_dropped=last + 1 < len(run) and run[last + 1].word.is_form,
                    wrapped="\n" in scan.text[start:end],
                    punctuated=last > first and any(map(_is_loose, run[first + 1 : last + 1])),
                )
                yield from _variants(scan, Mention(start, end, value, noticed))


def is_legal_form(text: str) -> bool:
    """Whether the text is nothing but a legal form such as "Pty Ltd". One word, such as SAS, may be a name too."""
    tokens = TOKEN.findall(text)
    return len(tokens) > 1 and all(name_word(token).is_form for token in tokens)


@lru_cache(maxsize=4096)
def name_traits(text: str) -> tuple[str, ...]:
    """What makes a short string look like a name, or unlike one."""
    name = [name_word(token) for token in TOKEN.findall(text)]
    keys = [word.key for word in name]
    several = len(name) > 1
    has_digits = any(map(str.isdigit, text))
    street = several and any(map(is_street_word, keys))
    return traits(
        legal_form=several and any(word.is_form for word in name[1:]),
        organisation_word=not ORGANISATION_WORDS.isdisjoint(keys),
        only_generic=several and all(word.is_form or word.key in ORGANISATION_WORDS for word in name),
        person_like=2 <= len(name) <= 4 and not (has_digits or street) and all(map(is_personal, name)),
        titled=several and keys[0] in TITLES,
        caption_word=not CAPTION_WORDS.isdisjoint(keys),
        function_word=any(word.is_function_word for word in name),
        street_word=street,
        has_digits=has_digits,
        upper_case=text.isupper(),
        lower_case_words=not all(
            word.capitalised or word.is_form or word.is_connector or word.is_number for word in name
        ),
        one_word=len(name) == 1,
    )


def _variants(scan: Scan, name: Mention) -> Iterator[Mention]:
    yield name
    if str(name.value).lower().endswith(("'s", "’s")):
        yield name._replace(end=name.end - 2, value=str(name.value)[:-2])
    if number := scan.after(_REGISTRATION, name.end):
        value = scan.written(name.start, number.end())
        yield Mention(name.start, number.end(), value, (*name.traits, "registration_number"))


def _runs(scan: Scan) -> Iterator[list[_Token]]:
    """Unbroken series of capitalised words, legal forms and the small words between them."""
    text, in_date = scan.text, scan.shared(inside_dates)
    run: list[_Token] = []
    previous = None
    for match in TOKEN.finditer(text):
        word = name_word(match[0])
        fits = (word.capitalised or word.is_form or (word.is_connector and run)) and not in_date[match.start()]
        if fits or (word.is_number and _is_free_number(scan, match, run) and not in_date[match.start()]):
            if word.is_form and not run and previous:
                run = _brand_in_lower_case(previous, word)
            end = match.end() - (match[0].endswith(".") and not word.keeps_point)
            token = _Token(match.start(), end, word, text[run[-1].end : match.start()] if run else "")
            if run and token.gap != " " and not _continues(scan, run[-1], token):
                yield run
                run = []
            run.append(token)
        elif run:
            yield run
            run = []
        previous = match
    yield run


def _is_free_number(scan: Scan, number: re.Match[str], run: Sequence[_Token]) -> bool:
    """Whether a number could belong to a name, as in "Studio 54": no amount, and not the second in a row."""
    follows_number = bool(run) and run[-1].word.is_number and scan.text[run[-1].end : number.start()] == " "
    return not follows_number and _FREE_NUMBER.match(scan.text, number.start()) is not None


def _brand_in_lower_case(previous: re.Match[str], form: NameWord) -> list[_Token]:
    word = name_word(previous[0].capitalize())
    if not word.is_solid or form.key in _NOUNS or previous[0].endswith("."):
        return []
    return [_Token(*previous.span(), word, "")]


def _continues(scan: Scan, last: _Token, token: _Token) -> bool:
    """Whether a name may reach over something other than a space."""
    gap = token.gap
    if not gap:
        return True
    if gap == ". ":
        return token.word.is_form
    if gap in _COMMAS or gap in _LOOSE_GAPS:
        return token.word.is_form or not (last.word.is_number or token.word.is_number)
    return _LINE_BREAK.fullmatch(gap) is not None and scan.wraps_at(last.end)


def _is_loose(token: _Token) -> bool:
    """Whether punctuation before the token makes it likelier to open another name."""
    is_suffix = token.word.is_form or token.word.key in PERSON_SUFFIXES
    return token.gap in _LOOSE_GAPS or ("," in token.gap and not is_suffix)


def _spans(scan: Scan, run: Sequence[_Token]) -> list[tuple[int, int]]:
    """The first and last token of each name that a run may hold."""
    if len(run) == 1:
        return [(0, 0)]
    breaks = [index for index in range(1, len(run)) if _may_part(run[index - 1], run[index])]
    starts = [index for index in (0, *breaks) if _may_open(run, index)]
    ends = {index - 1 for index in (*breaks, len(run)) if _may_close(run[index - 1].word)}
    spans = {(first, last) for first in starts for last in _reach(run, first) if last in ends}
    spans |= _before_legal_forms(run, ends)
    if _is_in_sentence(scan, run):
        spans |= _shortened(run, spans)
    return sorted(spans)


def _reach(run: Sequence[_Token], first: int) -> Iterator[int]:
    """Where a name that opens here could end."""
    has_substance = has_comma = has_slash = False
    for index in range(first, min(len(run), first + _MOST_WORDS)):
        token = run[index]
        if index > first:
            if _ends_name(run[index - 1].word, token.word) or (has_comma and _is_loose(token)):
                return
            has_comma = has_comma or ("," in token.gap and _is_loose(token))
            has_slash = has_slash or token.gap in _LOOSE_GAPS
        has_substance = has_substance or token.word.is_solid
        # A comma usually parts the names of a list; and what slashes join counts only as a whole.
        is_whole = token.word.is_form or not (has_comma or has_slash) or (not has_comma and index == len(run) - 1)
        if has_substance and is_whole:
            yield index


def _before_legal_forms(run: Sequence[_Token], ends: set[int]) -> set[tuple[int, int]]:
    """The words before a legal form may open with a caption or heading that no list knows."""
    return {
        (first, last)
        for last in ends
        if run[last].word.is_form
        for first in range(max(1, last - _MOST_UNKNOWN_WORDS), last)
        if run[first].word.is_solid and last in _reach(run, first)
    }


def _is_in_sentence(scan: Scan, run: Sequence[_Token]) -> bool:
    if _SENTENCE_AFTER.match(scan.text, run[-1].end):
        return True
    if _SENTENCE_BEFORE.search(scan.text, max(0, run[0].start - 3), run[0].start):
        return True
    return sum(token.word.is_function_word for token in run) > 1


def _shortened(run: Sequence[_Token], spans: set[tuple[int, int]]) -> set[tuple[int, int]]:
    """In a sentence, a verb or a role may stand against a name in capitals too: "Call Ana Ruiz"."""
    shorter = set()
    for first, last in spans:
        if 1 <= last - first <= 4 and all(token.word.is_solid for token in run[first : last + 1]):
            shorter |= {(first + 1, last), (last - 1, last), (first, first + 1)}
    return shorter


def _may_part(left: _Token, right: _Token) -> bool:
    if left.word.is_form and right.word.is_form:
        return "," in right.gap
    return left.word.is_form or right.word.is_form or left.word.is_joint or right.word.is_joint or right.gap != " "


def _may_open(run: Sequence[_Token], index: int) -> bool:
    word = run[index].word
    if index == 0 or (word.key == "the" and word.capitalised):
        return word.key[0] not in '("'
    return word.is_solid or word.key in TITLES or (word.is_number and run[index - 1].word.is_function_word)


def _may_close(word: NameWord) -> bool:
    is_initial = len(word.key) == 1
    is_word = word.capitalised and word.key not in TITLES and (is_initial or not word.is_function_word)
    return is_word or word.is_form or word.is_number or word.key in PERSON_SUFFIXES


def _ends_name(last: NameWord, following: NameWord) -> bool:
    """Whether no name reaches from one word to the next, even in upper-case prose."""
    if last.is_form and following.is_function_word:
        return last.key not in _NOUNS or following.key != "of"
    return following.is_function_word and not following.is_connector and len(following.key) > 2
