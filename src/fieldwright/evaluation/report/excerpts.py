"""The source text around each error."""

from __future__ import annotations

import re
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from fieldwright.documents import Span, read_file
from fieldwright.errors import FieldwrightError
from fieldwright.evaluation.matching import Verdict, same
from fieldwright.evaluation.outcomes import Outcome
from fieldwright.settings import Settings
from fieldwright.values import Mention, find, settle

_MARGIN = 70
_LONGEST_JOIN = 400
_SHOWN_CHARACTERS = 20_000
_BETWEEN_WORDS = r"[\W_]{0,80}"
_GAP = re.compile(r"[^\S\n]{3,}")
_BREAK = re.compile(r"[^\S\n]*\n\s*")


@dataclass(frozen=True, slots=True)
class Excerpt:
    """A stretch of the source, with what stands before and after it."""

    before: str
    text: str
    after: str


@dataclass(frozen=True, slots=True)
class Flaw:
    """An error, with the places of its value and of its label where they can be found."""

    verdict: Verdict
    confidence: float | None
    taken_from: Excerpt | None
    labelled_at: Excerpt | None


@dataclass(frozen=True, slots=True)
class FlawedCase:
    """The errors of one case."""

    outcome: Outcome
    flaws: list[Flaw]
    opening: str
    """The start of the source text, or why there is none."""
    omitted: int


class _Source:
    def __init__(self, text: str) -> None:
        self._text = text

    def place_of(self, value: Any) -> Span | None:
        """Where the value is first written, in any of its usual forms."""
        if value is None or isinstance(value, bool):
            return None
        for mention in self._mentions:
            if same(mention.value, value):
                return Span(mention.start, mention.end)
        # Account numbers and tax ids are printed in groups.
        words = [" ?".join(word) for word in re.findall(r"[^\W_]+", str(value))]
        found = words and re.search(rf"\b{_BETWEEN_WORDS.join(words)}\b", self._text, re.IGNORECASE)
        return Span(*found.span()) if found else None

    def excerpt(self, span: Span | None) -> Excerpt | None:
        if span is None or not self._text[span.start : span.end]:
            return None
        before, text, after = (
            _BREAK.sub("\n", _GAP.sub("   ", self._text[max(start, 0) : end]))
            for start, end in ((span.start - 4 * _MARGIN, span.start), span, (span.end, span.end + 4 * _MARGIN))
        )
        before, after = "\n".join(before.split("\n")[-2:]).lstrip(), after.partition("\n")[0]
        return Excerpt(
            before if len(before) <= _MARGIN else f"…{before[-_MARGIN:]}",
            text,
            after if len(after) <= _MARGIN else f"{after[:_MARGIN]}…",
        )

    @cached_property
    def _mentions(self) -> list[Mention]:
        conventions = settle(self._text, None)
        return [*find("date", self._text, conventions), *find("amount", self._text, conventions)]


def flawed_case(outcome: Outcome, settings: Settings) -> FlawedCase:
    try:
        text = opening = _text(outcome, settings)
    except (FieldwrightError, OSError) as error:
        text, opening = "", f"The source cannot be shown. {error}"
    source = _Source(text)
    flaws = [_flaw(verdict, outcome, source) for verdict in outcome.verdicts if not verdict.right]
    return FlawedCase(outcome, flaws, opening[:_SHOWN_CHARACTERS], len(opening[_SHOWN_CHARACTERS:]))


def _text(outcome: Outcome, settings: Settings) -> str:
    source = outcome.output.text or outcome.case.source
    if isinstance(source, str):
        return source
    data = source.read_bytes() if isinstance(source, Path) else source
    return read_file(data, password=settings.password, limits=settings.limits).source_text


def _flaw(verdict: Verdict, outcome: Outcome, source: _Source) -> Flaw:
    cited = [Span(place.start, place.end) for place in outcome.citations(verdict)]
    labelled = outcome.case.spans.get(verdict.path)
    return Flaw(
        verdict,
        None if verdict.predicted is None else outcome.confidence(verdict),
        source.excerpt(_joined(cited) if cited else source.place_of(verdict.predicted)),
        source.excerpt(Span(*labelled) if labelled else source.place_of(verdict.expected)),
    )


def _joined(spans: list[Span]) -> Span:
    """One span over the lines of an address, or the first of several that lie far apart."""
    start, end = min(span.start for span in spans), max(span.end for span in spans)
    return Span(start, end) if end - start <= _LONGEST_JOIN else spans[0]
