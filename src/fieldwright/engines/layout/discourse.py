"""Which mention counts: the newest message over a quoted one, a correction over what it corrects, and no denial."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from fieldwright import lang
from fieldwright.documents import Span
from fieldwright.engines.layout.terms import FUNCTION_TERMS, terms
from fieldwright.values import Conventions, Mention, find
from fieldwright.values.lexicon import spellings
from fieldwright.values.messages import headers, quotations

SUPERSEDED = "superseded"
_OPENING = 20_000
"""Values are revised in messages, and those are no longer than this."""
_REVISED_KINDS = ("date", "time", "number", "email", "phone", "identifier", "name")
_PARTIAL = frozenset(
    {"inside_date", "inside_time", "inside_identifier", "common_word", "unscaled", "percent_as_fraction", "short"}
    | {"cut_before", "cut_after", "form_dropped", "digits_only", "part_of_spaced", "caption_word", "clause"}
)
_REACH, _CORRECTION_REACH, _MOST_RIVALS = 70, 400, 30
_SENTENCE_END = re.compile(r"[.!?;](?:\s|\Z)(?<![A-Z]\.\s)|\n\n|。| {3}")
_WORD = re.compile(r"\w+")
_STEM = 5


class Revision(NamedTuple):
    old: Span
    new: Span
    features: dict[str, float]
    """What speaks for the two being one thing."""


class _Value(NamedTuple):
    span: Span
    mention: Mention
    standing: dict[str, float]


class Discourse:
    """Gives any span the features of its standing."""

    def __init__(self, text: str, conventions: Conventions) -> None:
        self._text, self._conventions = text, conventions
        self._headers = headers(text[:_OPENING])
        quoted = quotations(text, self._headers) if self._headers or text.find(">", 0, _OPENING) >= 0 else []
        # A message that is only passed on is all that there is to read.
        is_answered = sum(end - start for start, end in quoted) < len(text.strip())
        self._quoted = quoted if is_answered else []
        self._cues = _cues(conventions.language)
        self._before, self._after = cache(self._read_before), cache(self._read_after)
        self._around = cache(self._surroundings)
        self._revised: dict[int, tuple[bool, Revision]] = {}
        if self._quoted or (len(text) <= _OPENING and self._cues["revision"].search(text)):
            for revision in self._revisions():
                self._revised |= dict.fromkeys(range(*revision.old), (False, revision))
                self._revised |= {at: (True, revision) for at in range(*revision.new) if at not in self._revised}

    def describe(self, span: Span) -> tuple[dict[str, float], Span | None]:
        """The span's features, and the place of the value that it replaces."""
        features = self._standing(span)
        if revised := self._revised.get(span.start) or self._revised.get(span.end - 1):
            is_new, revision = revised
            own = revision.new if is_new else revision.old
            if span.end - span.start <= 2 * (own.end - own.start) + 12:
                name = "supersedes" if is_new else SUPERSEDED
                features |= {name: 1.0} | {f"{name}:{reason}": value for reason, value in revision.features.items()}
                return features, revision.old if is_new else None
        return features, None

    def is_negated(self, span: Span) -> bool:
        return "negated" in self._before(span.start) or "negated_after" in self._after(span.end)

    def _standing(self, span: Span) -> dict[str, float]:
        features = self._before(span.start) | self._after(span.end)
        if self._quoted:
            at = bisect_right(self._quoted, span.start, key=lambda quote: quote[0])
            features["quoted" if at and span.start < self._quoted[at - 1][1] else "newest"] = 1.0
        if self._headers and any(header.start <= span.start < header.end for header in self._headers):
            features["in_header"] = 1.0
        return features

    def _read_before(self, offset: int) -> dict[str, float]:
        sentence = _SENTENCE_END.split(self._text[max(offset - _REACH, 0) : offset])[-1]
        if not self._cues["any"].search(sentence):
            return {}
        clause = self._cues["clause_end"].split(sentence)[-1]
        # The words that name what is corrected may hold one that opens a correction, as "instead of" does.
        corrected = self._nearest("before_corrected", clause, 2)
        found = {
            "negated": self._nearest("negation", clause, 5),
            "corrected": corrected,
            "corrects": not corrected and self._nearest("before_correction", sentence, 6),
            "conditional": self._nearest("condition", sentence, 9),
        }
        return {name: float(nearness) for name, nearness in found.items() if nearness}

    def _nearest(self, cue: str, before: str, most: int) -> float:
        """How near the end of this text the cue stands, if within so many words."""
        ends = [match.end() for match in self._cues[cue].finditer(before)]
        gap = len(_WORD.findall(before, ends[-1])) if ends else most + 1
        return 1 - gap / (2 * most) if gap <= most else 0.0

    def _read_after(self, offset: int) -> dict[str, float]:
        sentence = _SENTENCE_END.split(self._text[offset : offset + _REACH // 2])[0]
        clause = self._cues["clause_end"].split(sentence)[0]
        corrects = self._cues["after_correction"].search(clause) or self._cues["before_corrected"].search(sentence)
        found = {"negated_after": self._cues["negation"].search(clause), "corrects_after": corrects}
        return {name: 1.0 for name, match in found.items() if match}

    def _revisions(self) -> Iterator[Revision]:
        """Each value that is new or said to be a correction, with the likeliest value of its sort that it replaces."""
        for values in self._sorts():
            has_old = any("quoted" in old.standing or "corrected" in old.standing for old in values)
            for at, new in enumerate(values):
                if {"quoted", "corrected", "negated"} & new.standing.keys() or not (
                    has_old or self._is_correction(new)
                ):
                    continue
                near = values[max(at - _MOST_RIVALS, 0) : at + _MOST_RIVALS]
                if any("quoted" in old.standing and old.mention.value == new.mention.value for old in near):
                    continue
                rivals = [(old, reasons) for old in near if (reasons := self._reasons(old, new))]
                if rivals:
                    old, reasons = max(rivals, key=lambda rival: sum(rival[1].values()))
                    reasons["alone"] = float(len({rival.mention.value for rival, _ in rivals}) == 1)
                    yield Revision(old.span, new.span, reasons)

    def _sorts(self) -> Iterator[list[_Value]]:
        for kind in _REVISED_KINDS:
            sorts: dict[tuple[bool, ...], list[_Value]] = {}
            for mention in find(kind, self._text[:_OPENING], self._conventions):
                span = Span(mention.start, mention.end)
                standing = self._standing(span)
                is_plain_name = kind == "name" and not {"person_like", "legal_form"} & {*mention.traits}
                if _PARTIAL.isdisjoint(mention.traits) and "in_header" not in standing and not is_plain_name:
                    sort = tuple(trait in mention.traits for trait in ("has_currency", "percent", "legal_form"))
                    sorts.setdefault(sort, []).append(_Value(span, mention, standing))
            yield from sorts.values()

    def _reasons(self, old: _Value, new: _Value) -> dict[str, float]:
        gap = max(new.span.start - old.span.end, old.span.start - new.span.end)
        if gap < 0 or old.mention.value == new.mention.value:
            return {}
        cue = max(new.standing.get("corrects", 0.0), new.standing.get("corrects_after", 0.0))
        if "quoted" in old.standing:
            reasons = {"quoted": 1.0, "cue": cue}
        elif "corrected" in old.standing and gap < _REACH:
            reasons = {"named": 2.0, "cue": cue}
        elif old.span < new.span and gap < _CORRECTION_REACH and self._is_correction(new):
            reasons = {"cue": cue, "near": 1 - gap / _CORRECTION_REACH}
        else:
            return {}
        (unit, words), (own_unit, own_words) = map(self._around, (old.span, new.span))
        return reasons | {"unit": float(bool(unit) and unit == own_unit), "words": min(len(words & own_words), 2) / 2}

    def _is_correction(self, value: _Value) -> bool:
        following = self._cues["after_correction"].search(self._text, value.span.end, value.span.end + _REACH // 2)
        return "corrects" in value.standing or bool("corrects_after" in value.standing and following)

    def _surroundings(self, span: Span) -> tuple[str, set[str]]:
        """The word after a value, and the stems of those around it."""
        before = _SENTENCE_END.split(self._text[max(span.start - _REACH, 0) : span.start])[-1].rpartition("\n")[2]
        after = _SENTENCE_END.split(self._text[span.end : span.end + _REACH // 2])[0].partition("\n")[0]
        unit = [term for term in terms(after)[:1] if term not in FUNCTION_TERMS]
        around = (term for term in terms(before)[-4:] + terms(after)[:2] if term not in FUNCTION_TERMS)
        return "".join(unit), {term[:_STEM] for term in around if term.isalpha()}


@cache
def _cues(language: str | None) -> dict[str, re.Pattern[str]]:
    """The cues of every language, but for those that are small words in the document's, as "no" is in Portuguese."""
    small = lang.words("function", language=language) if language else frozenset()

    def either(*names: str) -> str:
        words = (lang.words(*names) - small) | lang.words(*names, language=language)
        written = sorted({spelling for word in words for spelling in spellings(word)}, key=lambda word: -len(word))
        return rf"\b(?:{'|'.join(map(re.escape, written))})\b"

    lists = ("before_corrected", "before_correction", "after_correction", "condition")
    patterns = {name: either(name) for name in lists} | {
        # "No. 12" is a number, and the "t" of "don't" a negation.
        "negation": rf"{either('negation')}(?!(?<=\bno)(?:[.:°/]| ?\d))|n['’]t\b|\bn['’]",
        "clause_end": rf"[,:(]|\n(?=[A-Z>*-])|{either('contrast')}",
        "revision": either(*lists[:3]),
    }
    patterns["any"] = rf"{either(*lists, 'negation')}|n['’]"
    return {name: re.compile(pattern, re.IGNORECASE) for name, pattern in patterns.items()}
