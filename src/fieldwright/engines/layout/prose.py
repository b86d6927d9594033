"""Phrases of running text that could be a value."""

import re
from collections.abc import Iterator
from itertools import pairwise, takewhile

from fieldwright.engines.layout.terms import FUNCTION_TERMS, terms

_WORD = re.compile(r"[\w$€£#@+](?:[\w'’./&@+#-]*[\w+#%])?")
_QUOTED = re.compile(r"""(?<!\w)(?:"([^"\n]{1,120})"|“([^”\n]{1,120})”|'([^'\n]{1,120})'(?!\w)|`([^`\n]{1,120})`)""")
_SENTENCE = re.compile(r"\S.{3,}?(?:[.!?](?=\s[A-Z]|$)|$)")
_LINK = re.compile(r" (?:of|in|per|a|at)(?: the| this)? ")
_LONGEST_PHRASE = 4

Run = list[re.Match[str]]


def phrases(text: str, start: int, end: int, *, every: bool) -> Iterator[tuple[int, int, str]]:
    """Quotations, sentences, and runs of words between function words; with `every`, the parts of those runs too."""
    for quoted in _QUOTED.finditer(text, start, end):
        yield *quoted.span(quoted.lastindex or 0), "quoted"
    for sentence in _SENTENCE.finditer(text, start, end):
        yield *sentence.span(), "sentence"
    runs = list(_runs(text, start, end))
    for before, after in pairwise(runs):
        yield from _joined(text, before, after, every=every)
    for run in runs:
        yield run[0].start(), run[-1].end(), "chunk"
        for first in range(len(run) if every else 0):
            for last in range(first, min(first + _LONGEST_PHRASE, len(run))):
                if (first, last) != (0, len(run) - 1):
                    side = "chunk_head" if first == 0 else "chunk_tail" if last == len(run) - 1 else "chunk_middle"
                    yield run[first].start(), run[last].end(), side


def _joined(text: str, before: Run, after: Run, *, every: bool) -> Iterator[tuple[int, int, str]]:
    """Phrases that go on past a comma, as "Leeds, England" does, or past a link, as "5th of this month" does."""
    link = text[before[-1].end() : after[0].start()]
    if link == ", ":
        tail, head = (list(takewhile(lambda word: word[0][0].isupper(), run)) for run in (before[::-1], after))
        if tail and head:
            yield tail[-1].start(), head[-1].end(), "comma_joined"
    elif every and _LINK.fullmatch(link):
        for first, last in dict.fromkeys([(before[-1], after[0]), (before[0], after[-1])]):
            yield first.start(), last.end(), "linked"


def _runs(text: str, start: int, end: int) -> Iterator[Run]:
    run: Run = []
    for word in _WORD.finditer(text, start, end):
        # Within a sentence, a capital marks part of a name: "Plan A", "Los Angeles".
        named = (
            word[0][0].isupper() and word[0] != "I" and text[max(word.start() - 2, start) : word.start()][:1].isalnum()
        )
        binding = not named and bool(found := terms(word[0])) and FUNCTION_TERMS.issuperset(found)
        if run and (binding or text[run[-1].end() : word.start()] != " "):
            yield run
            run = []
        if not binding:
            run.append(word)
    if run:
        yield run
