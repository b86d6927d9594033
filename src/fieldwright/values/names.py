"""Names of organisations, people and places."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from fieldwright.values import name_words as words
from fieldwright.values.addresses import has_street_word
from fieldwright.values.mention import Mention
from fieldwright.values.scan import Scan, traits

_TOKEN = re.compile(
    r"(?i:sp\. ?z ?o\. ?o\b\.?|s\.à ?r\.l\b\.?|[sbn]\. [alv]\.|[sa]/[bs]\b)|\([^\W\d]{1,16}\)|(?:[^\W\d_]{1,2}\.){1,4}[^\W\d_]\b\.?"
    r"|[^\W_]++(?:(?:[-'’&+]|\.(?=com\b|io\b|COM\b))[^\W_]++)*+\.?|[&+]"
)
_POSSESSIVE = re.compile(r"['’]s\Z")
_REGISTRATION = re.compile(r" ?\((?:[a-z. ]{0,14}:? ?)\d[\d -]{3,14}[a-z]?\)")
_LINE_BREAK = re.compile(r",? ?\r?\n")
_WRAPPED_LINE = 50
_MOST_WORDS = 10


class _Word(NamedTuple):
    """What a token is, wherever it stands."""

    key: str
    capitalised: bool
    is_form: bool
    keeps_point: bool


class _Token(NamedTuple):
    start: int
    end: int
    word: _Word


def find_names(scan: Scan) -> Iterator[Mention]:
    for run in _runs(scan):
        for first, last, noticed in _spans(scan, run):
            start, end = run[first].start, run[last].end
            value = scan.written(start, end)
            if len(value) < 2:
                continue
            noticed += _traits([token.word for token in run[first : last + 1]], value) + traits(
                wrapped="\n" in scan.text[start:end]
            )
            yield Mention(start, end, value, noticed)
            if _POSSESSIVE.search(value):
                yield Mention(start, end - 2, value[:-2], noticed)
            if last == len(run) - 1 and (number := scan.after(_REGISTRATION, end)):
                yield Mention(start, number.end(), scan.written(start, number.end()), (*noticed, "registration_number"))


def name_traits(text: str) -> tuple[str, ...]:
    """What makes a short string look like a name, or unlike one."""
    return _traits([_word(token) for token in _TOKEN.findall(text)], text)


def _traits(name: Sequence[_Word], text: str) -> tuple[str, ...]:
    keys = [word.key for word in name]
    legal_form = any(word.is_form for word in name[1:])
    organisation = not words.ORGANISATION_WORDS.isdisjoint(keys)
    caption = not words.CAPTION_WORDS.isdisjoint(keys)
    digits = any(map(str.isdigit, text))
    street = len(keys) > 1 and has_street_word(keys)
    proper = all(word.capitalised or word.is_form or word.key in words.CONNECTORS for word in name)
    personal = all(
        key in words.PARTICLES or (key not in words.CONNECTORS and key not in words.FUNCTION_WORDS) for key in keys
    )
    return traits(
        legal_form=legal_form,
        organisation_word=organisation,
        person_like=2 <= len(keys) <= 4
        and proper
        and personal
        and not (legal_form or organisation or caption or digits or street),
        titled=len(keys) > 1 and keys[0] in words.TITLES,
        caption_word=caption,
        street_word=street,
        has_digits=digits,
        upper_case=text.isupper(),
        lower_case_words=not proper,
        one_word=len(keys) == 1,
    )


@lru_cache(maxsize=20_000)
def _word(token: str) -> _Word:
    bare = token.replace(".", "").replace(" ", "")
    key = bare.lower()
    dotted = "." in token[:-1]
    capitalised = bare != key
    is_form = key in words.LEGAL_FORMS and (
        dotted or capitalised or key in ("gmbh", "ltd", "inc", "llc", "plc", "bv", "srl", "sp")
    )
    if key.upper() in words.CASED_FORMS and not dotted:
        is_form = bare in words.CASED_FORMS or token.lower() == "sp."
    abbreviated = key in words.ABBREVIATIONS and (
        len(key) <= 4
        and key not in ("gmbh", "llc", "llp", "plc")
        and not (bare.isupper() and len(key) == 2 and key != "co" and key not in words.TITLES)
    )
    return _Word(key, capitalised, is_form, dotted or len(key) == 1 or abbreviated)


def _runs(scan: Scan) -> Iterator[list[_Token]]:
    """Unbroken series of capitalised words, legal forms and the small words between them."""
    run: list[_Token] = []
    previous: _Token | None = None
    for match in _TOKEN.finditer(scan.text):
        word = _word(match[0])
        token = _Token(match.start(), match.end() - (match[0].endswith(".") and not word.keeps_point), word)
        if run and not _continues(scan, run[-1], token):
            yield run
            run = []
        if (
            word.is_form
            and not run
            and previous
            and _continues(scan, previous, token)
            and previous.word.key not in words.FUNCTION_WORDS
            and word.key not in ("company", "corporation", "limited")
        ):
            run = [previous._replace(word=previous.word._replace(capitalised=True))]
        if (
            word.capitalised
            or word.is_form
            or (run and (word.key in words.CONNECTORS or _is_small_number(word)))
            or (_is_small_number(word) and scan.char(token.start - 1) in "\n \t")
        ):
            run.append(token)
        elif run:
            yield run
            run = []
        previous = token
    if run:
        yield run


def _is_small_number(word: _Word) -> bool:
    return word.key.isdigit() and len(word.key) <= 4


def _continues(scan: Scan, last: _Token, token: _Token) -> bool:
    gap = scan.text[last.end : token.start]
    if gap == " " or (not gap and token.word.key != "+"):
        return True
    if gap in (", ", ",", ". ", " , "):
        return token.word.is_form or (gap == ", " and token.word.key in words.PERSON_SUFFIXES)
    if not _LINE_BREAK.fullmatch(gap) or ("," in gap and not token.word.is_form):
        return False
    line_end = scan.text[max(0, last.end - _WRAPPED_LINE) : last.end]
    return len(line_end) == _WRAPPED_LINE and "\n" not in line_end and "  " not in line_end


def _spans(scan: Scan, run: Sequence[_Token]) -> Iterator[tuple[int, int, tuple[str, ...]]]:
    """The first and last token of each name that a run may hold."""
    solid = [index for index, token in enumerate(run) if _is_solid(token.word)]
    if not solid:
        return
    breaks = [index for index in range(1, len(run)) if _may_part(scan, run[index - 1], run[index])]
    starts = [index for index in (0, *breaks) if _may_open(run, index)]
    ends = {index - 1 for index in (*breaks, len(run)) if _may_close(run[index - 1].word)}
    # The words before a legal form may open with a caption or a heading that no list knows.
    closing_forms = {index for index in ends if run[index].word.is_form}
    inner = {index for form in closing_forms for index in range(max(1, form - 4), form) if _is_solid(run[index].word)}
    outer, is_solid = set(starts), set(solid)
    for first in sorted(outer | inner):
        has_substance = False
        for last in range(first, min(len(run), first + _MOST_WORDS)):
            if last > first and _ends_name(run[last - 1].word, run[last].word):
                break
            has_substance = has_substance or last in is_solid
            if has_substance and last in (ends if first in outer else closing_forms):
                yield (
                    first,
                    last,
                    traits(
                        cut_before=first > solid[0],
                        cut_after=last < solid[-1],
                        form_dropped=last + 1 < len(run) and run[last + 1].word.is_form,
                    ),
                )


def _is_solid(word: _Word) -> bool:
    """Whether the word can be a name by itself."""
    key = word.key
    return word.capitalised and not (
        word.is_form
        or key in words.FUNCTION_WORDS
        or key in words.CAPTION_WORDS
        or key in words.TITLES
        or key[0] == "("
        or sum(map(str.isdigit, key)) > 2
    )


def _is_joint(word: _Word) -> bool:
    key = word.key
    return (
        key in words.FUNCTION_WORDS
        or key in words.CAPTION_WORDS
        or key in words.TITLES
        or key[0] == "("
        or key[-1].isdigit()
        or key[0].isdigit()
        or (key in words.CONNECTORS and key not in words.PARTICLES and key != "&")
        or (key in words.PARTICLES and not word.capitalised)
    )


def _may_part(scan: Scan, left: _Token, right: _Token) -> bool:
    if left.word.is_form or right.word.is_form:
        return not (left.word.is_form and right.word.is_form) or "," in scan.text[left.end : right.start]
    return (
        _is_joint(left.word)
        or _is_joint(right.word)
        or scan.text[left.end : right.start] != " "
        or left.word.key.endswith(("'s", "’s"))
    )


def _may_open(run: Sequence[_Token], index: int) -> bool:
    word = run[index].word
    if word.key in words.FUNCTION_WORDS:
        return word.capitalised and (
            word.key in ("the", "la", "le", "el", "il", "les", "los", "het") or len(word.key) == 1
        )
    return (
        (word.capitalised or index == 0)
        and word.key[0] != "("
        and not (word.is_form and index)
        and (word.key not in words.CAPTION_WORDS or index == 0)
    )


def _may_close(word: _Word) -> bool:
    return word.is_form or (
        (word.capitalised or word.key.isdigit())
        and (word.key not in words.FUNCTION_WORDS or len(word.key) == 1)
        and word.key not in words.TITLES
    )


def _ends_name(last: _Word, following: _Word) -> bool:
    """Whether no name reaches from one word to the next, as in upper-case prose."""
    return (
        following.key in words.FUNCTION_WORDS
        and following.key not in words.CONNECTORS
        and len(following.key) > 2
        and not following.is_form
        or (last.is_form and following.key == "and" and last.key not in ("company", "co"))
    )
