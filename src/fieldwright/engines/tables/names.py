"""Find the proper names of a clause."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import dropwhile, groupby

from fieldwright.engines.layout.terms import FUNCTION_TERMS, terms
from fieldwright.engines.tables.tokens import Sheet, Token, span_of
from fieldwright.engines.tables.vocabulary import (
    LINKING_VERBS,
    PRONOUNS,
    RATES,
    REQUESTS,
)
from fieldwright.values import find


def is_linking(token: Token) -> bool:
    """Whether the word only ties others together."""
    word = token.text.lower().strip(".,;:!?()")
    return word in LINKING_VERBS or word in RATES or word in PRONOUNS or FUNCTION_TERMS.issuperset(terms(word))


def proper_names(sheet: Sheet, tokens: Sequence[Token]) -> list[list[Token]]:
    """The longest proper names, in order."""
    if not any(token.text[0].isupper() for token in tokens):
        return []
    if sheet.text(span_of(tokens)).isupper():
        return [
            list(run)
            for is_name, run in groupby(tokens, key=lambda t: t.sort == "word" and not is_linking(t))
            if is_name
        ]
    start = tokens[0].start
    names: list[list[Token]] = []
    for mention in find("name", sheet.text(span_of(tokens)), sheet.conventions):
        words = [token for token in tokens if token.start < start + mention.end and start + mention.start < token.end]
        is_repeat = bool(names) and bool(words) and words[0].start <= names[-1][-1].start
        words = list(dropwhile(lambda word: is_linking(word) or word.text.lower() in REQUESTS, words))
        if (
            words
            and not is_repeat
            and all(map(_is_name_word, words))
            and not _is_ordinary_opening(sheet, tokens, words)
        ):
            names.append(words)
    return names


def _is_name_word(token: Token) -> bool:
    is_particle = len(token.text) < 4 and token.text not in ("for", "in", "at", "on", "to")
    return token.sort in ("word", "mark") and (token.text[0].isupper() or is_particle)


def _is_ordinary_opening(sheet: Sheet, tokens: Sequence[Token], name: list[Token]) -> bool:
    """Whether a lone word owes its capital to starting a sentence: no verb follows, as in "Next week"."""
    opens = sheet.document.text[max(name[0].start - 3, 0) : name[0].start].rstrip(" ")[-1:] in ".!?\n"
    if len(name) > 1 or name[0] is not tokens[0] or not opens or len(tokens) < 2:
        return False
    if tokens[1].sort != "word":
        return tokens[1].sort == "code" or (tokens[1].text.isdigit() and len(tokens) > 3)
    is_followed_by_number = len(tokens) > 2 and tokens[2].sort == "number"
    is_verb = is_linking(tokens[1]) or tokens[1].text.rstrip(".").endswith("ed") or is_followed_by_number
    return tokens[1].text in ("are", "were") or not is_verb
