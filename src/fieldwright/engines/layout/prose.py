"""Phrases of running text that could be a value."""

import re
from collections.abc import Iterator

from fieldwright.engines.layout.terms import FUNCTION_TERMS, terms

_WORD = re.compile(r"[\w$€£#@+](?:[\w'’./&@+#-]*[\w+#%])?")
_QUOTED = re.compile(r"""(?<!\w)(?:"([^"\n]{1,120})"|“([^”\n]{1,120})”|'([^'\n]{1,120})'(?!\w)|`([^`\n]{1,120})`)""")
_SENTENCE = re.compile(r"\S.{3,}?(?:[.!?](?=\s[A-Z]|$)|$)")
_LONGEST_PHRASE = 4


def phrases(text: str, start: int, end: int, *, every: bool) -> Iterator[tuple[int, int, str]]:
    """Quotations, sentences, and runs of words between function words; with `every`, the parts of those runs too."""
    for quoted in _QUOTED.finditer(text, start, end):
        yield *quoted.span(quoted.lastindex or 0), "quoted"
    for sentence in _SENTENCE.finditer(text, start, end):
        yield *sentence.span(), "sentence"
    for run in _runs(text, start, end):
        yield run[0].start(), run[-1].end(), "chunk"
        for first in range(len(run) if every else 0):
            for last in range(first, min(first + _LONGEST_PHRASE, len(run))):
                if (first, last) != (0, len(run) - 1):
                    side = "chunk_head" if first == 0 else "chunk_tail" if last == len(run) - 1 else "chunk_middle"
                    yield run[first].start(), run[last].end(), side


def _runs(text: str, start: int, end: int) -> Iterator[list[re.Match[str]]]:
    run: list[re.Match[str]] = []
    for word in _WORD.finditer(text, start, end):
        lone_capital = len(word[0]) == 1 and word[0].isupper() and word[0] != "I" and bool(run)
        binding = not lone_capital and bool(found := terms(word[0])) and FUNCTION_TERMS.issuperset(found)
        if run and (binding or text[run[-1].end() : word.start()] != " "):
            yield run
            run = []
        if not binding:
            run.append(word)
    if run:
        yield run
