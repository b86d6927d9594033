"""Candidates for fields whose values are listed in the schema: enums and booleans."""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import islice

from fieldwright import lang
from fieldwright.documents import Document, Span
from fieldwright.engines.candidate import Candidate
from fieldwright.engines.layout.context import Contexts
from fieldwright.engines.layout.terms import FUNCTION_TERMS, TermIndex, Terms, name_terms, weight
from fieldwright.schemas import Field
from fieldwright.values.mention import Scalar

_ANSWERS = {True: lang.listed("yes"), False: lang.listed("no")}
_MOST_MENTIONS = 3
_MOST_WORDS = 300
_STEM = 4
_EMPTY_BOXES, _TICKED_BOXES = ("[ ]", "[]", "( )", "☐", "□"), ("[x]", "[X]", "(x)", "(X)", "☒", "☑")
_DIGITS = re.compile(r"\d+")


def propose(field: Field, document: Document, contexts: Contexts) -> Iterator[Candidate]:
    """Each choice once as a judgement, and again wherever it is written."""
    found = contexts.index.terms
    words = {term for term in found[:_MOST_WORDS] if term not in FUNCTION_TERMS}
    stems = {term[:_STEM] for term in found}
    topic = _topic(field, contexts) if field.type == "boolean" else {}
    for choice in field.choices or (True, False):
        wordings = _wordings(field, choice)
        features = {f"choice={choice}": 1.0, **{f"{name}&{choice}": value for name, value in topic.items()}}
        features["choice:overlap"] = max((_overlap(wording, stems) for wording in wordings), default=0.0)
        bag = {f"{choice}|{term}": len(words) ** -0.3 for term in words}
        yield Candidate(choice, (), "layout", {**features, "choice:judged": 1.0}, bag)
        for span, exact in islice(_places(field, choice, document.text, contexts.index), _MOST_MENTIONS):
            context = contexts.of((span,))
            written = {"choice:written" if exact else "choice:inflected": 1.0}
            if "negated" in context.shared:
                written["choice:negated"] = 1.0
            yield Candidate(
                choice, (span,), "layout", features | written | context.by_field.get(field, {}), context.shared
            )


@lru_cache(maxsize=4096)
def _wordings(field: Field, choice: Scalar) -> list[Terms]:
    stated = [*_ANSWERS[choice]] if isinstance(choice, bool) else [str(choice)]
    return [found for text in (*stated, *field.choice_labels.get(str(choice), ())) if (found := name_terms(text))]


def _overlap(wording: Terms, stems: set[str]) -> float:
    return sum(weight(term) for term in wording if term[:_STEM] in stems) / sum(map(weight, wording))


def _places(field: Field, choice: Scalar, text: str, index: TermIndex) -> Iterator[tuple[Span, bool]]:
    """Where the choice is written. All numbers share one term, so their digits are compared here."""
    digits = [_DIGITS.findall(each) for each in ("", str(choice), *field.choice_labels.get(str(choice), ()))]
    for first, last, exact in _mentions(_wordings(field, choice), index.terms):
        span = Span(index.starts[first], index.end_of(last))
        if _DIGITS.findall(text, *span) in digits and not _is_unticked(text, span):
            yield span, exact


def _is_unticked(text: str, span: Span) -> bool:
    """Whether the words belong to an empty box. Boxes stand before their words, unless one ends the line."""
    rest = text[span.end : span.end + 200].partition("\n")[0].strip()
    if rest.endswith(_EMPTY_BOXES + _TICKED_BOXES):
        return rest.startswith(_EMPTY_BOXES)
    return text[max(span.start - 6, 0) : span.start].rstrip(" ").endswith(_EMPTY_BOXES)


def _mentions(wordings: list[Terms], found: Terms) -> Iterator[tuple[int, int, bool]]:
    for wording in wordings:
        for first, term in enumerate(found):
            if term.startswith(wording[0]):
                stretch = found[first : first + len(wording)]
                if stretch == wording or (len(wording) == 1 and _STEM <= len(wording[0]) >= len(term) - 3):
                    yield first, first + len(wording) - 1, stretch == wording


def _topic(field: Field, contexts: Contexts) -> dict[str, float]:
    """Whether the text speaks of what a boolean asks about, and whether it does so with a negation."""
    index = contexts.index
    asked = {term[:_STEM] for term in name_terms(field.name) if weight(term) == 1}
    hits = [at for at, term in enumerate(index.terms) if term[:_STEM] in asked][:_MOST_WORDS]
    if not hits:
        return {"topic:absent": 1.0}
    negated = any(contexts.discourse.is_negated(Span(index.starts[at], index.end_of(at))) for at in hits)
    share = len({index.terms[at][:_STEM] for at in hits}) / len(asked)
    return {"topic:negated" if negated else "topic:affirmed": share}
