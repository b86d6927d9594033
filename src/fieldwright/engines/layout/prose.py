"""Phrases of running text that could be a value."""

import re
from collections.abc import Iterator, Mapping
from functools import lru_cache
from itertools import pairwise, takewhile

from fieldwright import lang
from fieldwright.engines.layout.terms import FUNCTION_TERMS, name_terms, terms
from fieldwright.schemas import Field
from fieldwright.values.postcodes import POSTCODE
from fieldwright.values.scan import UNSPACED

_WORD = re.compile(r"[\w$€£#@+](?:[\w'’./&@+#-]*[\w+#%])?")
_QUOTED = re.compile(r"""(?<!\w)(?:"([^"\n]{1,120})"|“([^”\n]{1,120})”|'([^'\n]{1,120})'(?!\w)|`([^`\n]{1,120})`)""")
_SENTENCE = re.compile(r"\S.{3,}?(?:[.!?](?=\s[A-Z]|$)|$)")
_LINK = re.compile(f" {lang.either('phrase_link')} ")
_UNSPACED_CLAUSE = re.compile(rf"(?<![^\s,。、:;!?「」()])[^\s,。、:;!?「」()]*?{UNSPACED}[^\s,。、:;!?「」()]*")
_UNSPACED_JOINT = re.compile(rf"[\u3041-\u3096]+|{lang.either('unspaced_joint')}")
_LONGEST_PHRASE = 4
_PARTS = {part: tuple(endings) for part, endings in lang.groups("name_part").items()}

Run = list[re.Match[str]]


def phrases(text: str, start: int, end: int, *, every: bool) -> Iterator[tuple[int, int, str]]:
    """Quotations, sentences, and runs of words between function words; with `every`, the parts of those runs too."""
    for quoted in _QUOTED.finditer(text, start, end):
        yield *quoted.span(quoted.lastindex or 0), "quoted"
    for sentence in _SENTENCE.finditer(text, start, end):
        yield *sentence.span(), "sentence"
    yield from _unspaced(text, start, end)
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


def _unspaced(text: str, start: int, end: int) -> Iterator[tuple[int, int, str]]:
    """Without spaces to go by: each clause, and the pieces that its small words and changes of script leave."""
    for clause in _UNSPACED_CLAUSE.finditer(text, start, end):
        yield *clause.span(), "sentence"
        cuts = list(_UNSPACED_JOINT.finditer(text, *clause.span()))
        starts, ends = [clause.start(), *(cut.end() for cut in cuts)], [*(cut.start() for cut in cuts), clause.end()]
        for at, first in enumerate(starts):
            yield from ((first, last, "linked" if more else "chunk") for more, last in enumerate(ends[at : at + 2]))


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


@lru_cache(maxsize=4096)
@lru_cache(maxsize=4096)
def named_part(field: Field) -> str | None:
    """The part of a person's name or of an address that the field's name asks for, if it asks for one."""
    name = "".join(name_terms(field.name))
    return next((part for part, endings in _PARTS.items() if name.endswith(endings)), None)


def is_part(part: str, value: str, place: Mapping[str, float]) -> bool:
    """Whether a candidate is a postcode, or one capitalised word that stands alone or at that end of a phrase."""
    if part == "postcode":
        return POSTCODE.fullmatch(value) is not None
    other_end = any(f"trait:{other}" in place for other in _PARTS if other != part)
    return "words=1" in place and "case=lower" not in place and not other_end
