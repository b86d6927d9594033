"""Votes an e-invoice's exact values."""

import re
from collections.abc import Mapping

from rapidfuzz.fuzz import token_set_ratio
from rapidfuzz.utils import default_process

from fieldwright.documents import Span
from fieldwright.documents.markup import is_einvoice
from fieldwright.engines.candidate import Candidate, Vote, rows_of
from fieldwright.engines.einvoice.facts import Fact, facts_of
from fieldwright.engines.einvoice.places import InMarkup, InPrint
from fieldwright.engines.einvoice.standards import FIELD_NAMES
from fieldwright.engines.engine import Proposals
from fieldwright.errors import Problem
from fieldwright.schemas import Schema
from fieldwright.schemas.field import Keys, write_path
from fieldwright.values.mention import Scalar

_CREDIBLE = 0.5
_SAME_WORDING = 70
_WHOLE_NUMBER = re.compile(r"[0-9]{1,30}")


class EinvoiceEngine:
    """Its votes are certain. The other engines fill what the XML does not cover, and stand for the printed page."""

    def propose(self, proposals: Proposals) -> None:
        document, schema = proposals.document, proposals.schema
        if document.xml is None:
            return
        facts = {at: fitted for at, fact in facts_of(document.xml).items() if (fitted := _fitted(fact, schema, at))}
        if is_einvoice(document.text) and document.lines[0].cells[0].words[0].box is None:
            # What the XML leaves out is not in it, whatever its tags and codes look like.
            exact, covered = _candidates(facts, InMarkup(document), {}), set(FIELD_NAMES)
        else:
            printed = proposals.decide(proposals).values
            exact = _candidates(facts, InPrint(document, proposals.conventions), printed)
            covered = {str(keys[0]) for keys in exact}
            for keys, candidate in exact.items():
                if len(keys) == 1 and not candidate.spans and keys in printed and _disputes(printed[keys], facts[keys]):
                    candidate.features["disputed"] = 1.0
                    proposals.errors.append(_disagreement(keys, candidate.value, printed[keys].value))
        for field in (field for field in schema.fields if field.name in covered and field.type != "object"):
            stated = exact.get(field.data_keys)
            vote = Vote([stated]) if stated else Vote(rows=rows_of(field.data_keys, exact), null=1.0)
            proposals.votes[field]["einvoice"] = vote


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
        candidates[keys] = Candidate(fact.value, spans, "einvoice", probability=1.0)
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
