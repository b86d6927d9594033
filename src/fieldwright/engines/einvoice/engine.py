"""Put an e-invoice's exact values in the place of those that were read from its text."""

import re
from collections.abc import Mapping

from rapidfuzz.fuzz import token_set_ratio
from rapidfuzz.utils import default_process

from fieldwright.documents import Document, Span
from fieldwright.documents.markup import is_einvoice
from fieldwright.engines.candidate import Candidate
from fieldwright.engines.einvoice.facts import Fact, facts_of
from fieldwright.engines.einvoice.places import InMarkup, InPrint
from fieldwright.engines.einvoice.standards import FIELD_NAMES
from fieldwright.errors import Problem
from fieldwright.schemas import Schema
from fieldwright.schemas.field import Keys, write_path
from fieldwright.values import Conventions
from fieldwright.values.mention import Scalar

_EXACT = 0.999
_DISPUTED = 0.5
_CREDIBLE = 0.5
_SAME_WORDING = 70
_WHOLE_NUMBER = re.compile(r"[0-9]{1,30}")


def overlay(
    document: Document, schema: Schema, conventions: Conventions, read: Mapping[Keys, Candidate]
) -> tuple[dict[Keys, Candidate], list[Problem]]:
    """The values of the record, and where the printed page says otherwise than the XML.

    `read` is what other engines chose. It fills what the XML does not cover, and stands for the printed page.
    """
    if document.xml is None:
        return dict(read), []
    facts = {keys: fitted for keys, fact in facts_of(document.xml).items() if (fitted := _fitted(fact, schema, keys))}
    if is_einvoice(document.text) and document.lines[0].cells[0].words[0].box is None:
        # What the XML leaves out is not in it, whatever its tags and codes look like.
        exact = _candidates(facts, InMarkup(document), {})
        return {keys: other for keys, other in read.items() if keys[0] not in FIELD_NAMES} | exact, []
    exact = _candidates(facts, InPrint(document, conventions), read)
    problems = []
    for keys, candidate in exact.items():
        if len(keys) == 1 and not candidate.spans and keys in read and _disputes(read[keys], facts[keys]):
            candidate.probability = _DISPUTED
            problems.append(_disagreement(keys, candidate.value, read[keys].value))
    covered = {keys[0] for keys in exact}
    return {keys: other for keys, other in read.items() if keys[0] not in covered} | exact, problems


def _fitted(fact: Fact, schema: Schema, keys: Keys) -> Fact | None:
    """The fact, if the schema has a field of that name and of a type that can hold it."""
    try:
        field_type = schema.field_at(keys).type
    except KeyError:
        return None
    if isinstance(fact.value, str):
        if field_type == "integer" and _WHOLE_NUMBER.fullmatch(fact.value):
            return fact._replace(value=int(fact.value))
        return fact if field_type == "string" else None
    if field_type == "string":
        return fact._replace(value=fact.sources[0].text)
    if field_type == "integer" and fact.value == int(fact.value):
        return fact._replace(value=int(fact.value))
    return fact if field_type == "number" else None


def _candidates(
    facts: Mapping[Keys, Fact], places: InMarkup | InPrint, read: Mapping[Keys, Candidate]
) -> dict[Keys, Candidate]:
    candidates = {}
    row_start = row_end = 0
    row: Keys = ()
    for keys, fact in facts.items():
        if keys[:-1] != row:
            row, row_start = keys[:-1], row_end
        other = read.get(keys)
        spans: tuple[Span, ...] = other.spans if other and other.value == fact.value else ()
        spans = spans or places.spans(fact, after=row_start if row else 0)
        if row and spans:
            row_start, row_end = (spans[0].start if fact.kind == "text" else row_start), spans[-1].end
        candidates[keys] = Candidate(fact.value, spans, "einvoice", probability=_EXACT)
    return candidates


def _disputes(printed: Candidate, fact: Fact) -> bool:
    """Whether the page credibly gives another value. Names and addresses are often worded a little differently."""
    if printed.probability < _CREDIBLE:
        return False
    if fact.kind in ("text", "address"):
        return token_set_ratio(str(printed.value), str(fact.value), processor=default_process) < _SAME_WORDING
    return printed.value != fact.value


def _disagreement(keys: Keys, stated: Scalar, printed: Scalar) -> Problem:
    message = f"The e-invoice's XML says {stated!r}, but the printed page says {printed!r}. The XML's value is given."
    return Problem(write_path(keys), "einvoice_mismatch", message)
