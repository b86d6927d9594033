"""An e-invoice's values as votes for the fields that mean them."""

import re
from collections.abc import Mapping

from rapidfuzz.fuzz import token_set_ratio
from rapidfuzz.utils import default_process

from fieldwright.engines.candidate import EXACT, Candidate, Row, Vote
from fieldwright.engines.einvoice.binding import Binding, bind
from fieldwright.engines.einvoice.facts import Fact, Record, read_invoice
from fieldwright.engines.einvoice.places import InMarkup, InPrint, element_contents
from fieldwright.engines.engine import Proposals
from fieldwright.errors import Problem
from fieldwright.schemas import Field
from fieldwright.schemas.field import Keys
from fieldwright.values.mention import Scalar

_CERTAIN, _DISPUTED = 0.999, 0.5
"""The confidence in the XML's value, and in one for which the printed page gives another."""
_CREDIBLE = 0.5
_SAME_WORDING = 70
_WHOLE_NUMBER = re.compile(r"[0-9]{1,30}")


def vote(proposals: Proposals, xml: str) -> None:
    if not (invoice := read_invoice(xml)):
        return
    binding, contents = bind(proposals.schema), element_contents(proposals.document)
    places = InPrint(proposals.document, proposals.conventions) if contents is None else InMarkup(contents)
    printed = proposals.decide(proposals).values if contents is None else {}
    for field, own in binding.values.items():
        fact, other = invoice.header.get(own.name), printed.get(field.data_keys)
        if fact and (stated := _candidate(field, fact, places, other)):
            proposals.votes[field]["einvoice"] = Vote([stated])
            if other and not stated.spans and _disputes(other, stated, fact):
                stated.features[EXACT] = _DISPUTED
                proposals.errors.append(_disagreement(field, stated.value, other.value))
        elif contents is not None:
            # What the XML leaves out is not in it, whatever its tags and codes look like.
            proposals.votes[field]["einvoice"] = Vote(null=1.0)
    if binding.lines and (invoice.lines or contents is not None):
        rows = _rows(invoice.lines, binding, places, printed)
        further = {each.path for each in binding.lines.walk() if not (each.item or each in binding.columns)}
        unanswered = frozenset(further if contents is None else ())
        proposals.votes[binding.lines]["einvoice"] = Vote(rows=[*filter(None, rows)], null=1.0, unanswered=unanswered)
    if invoice.balances:
        proposals.balanced |= {field.path for field, own in binding.values.items() if own.kind == "amount"}
        # The standards do not hold a line to its price times its quantity, so the sum of the lines vouches for each.
        proposals.balanced |= {binding.lines.path} if binding.lines else set()
    if invoice.in_file > 1:
        message = f"The file holds {invoice.in_file} invoices, and only the first was read. Split the file."
        proposals.errors.append(Problem(None, "several_documents", message))


def _rows(
    lines: list[Record], binding: Binding, places: InMarkup | InPrint, printed: Mapping[Keys, Candidate]
) -> list[Row]:
    """Each line is sought after the one before, and its figures after its description."""
    listed = binding.lines.data_keys if binding.lines else ()
    columns = sorted(binding.columns.items(), key=lambda pair: pair[1].kind != "text")
    rows: list[Row] = []
    end = 0
    for index, line in enumerate(lines):
        row, start = {}, end
        for field, own in columns:
            keys, fact = field.data_keys[len(listed) :], line.get(own.name)
            if fact and (cell := _candidate(field, fact, places, printed.get((*listed, index, *keys)), start)):
                row[keys] = cell
                if cell.spans:
                    start, end = cell.spans[0].start if fact.kind == "text" else start, cell.spans[-1].end
        rows.append(row)
    return rows


def _candidate(
    field: Field, fact: Fact, places: InMarkup | InPrint, printed: Candidate | None, after: int = 0
) -> Candidate | None:
    if (value := _held(field, fact)) is None:
        return None
    spans = printed.spans if printed and printed.value == value else ()
    return Candidate(value, spans or places.spans(fact, after), "einvoice", {EXACT: _CERTAIN}, probability=1.0)


def _held(field: Field, fact: Fact) -> Scalar | None:
    """The value in the field's type, if that can hold it."""
    value, wanted = fact.value, field.number_type or field.type
    if isinstance(value, str):
        if wanted == "integer" and _WHOLE_NUMBER.fullmatch(value) and not (field.number_type and value[0] == "0"):
            return int(value)
        return value if field.type == "string" else None
    if wanted == "integer" and value == int(value):
        return int(value)
    if wanted == "number":
        return value
    written = fact.sources[0].text
    return None if field.type != "string" else written if float(written) == value else f"{value:.2f}"


def _disputes(printed: Candidate, stated: Candidate, fact: Fact) -> bool:
    """Whether the page credibly gives another value. Names and addresses are often worded a little differently."""
    if printed.probability < _CREDIBLE:
        return False
    if fact.kind in ("text", "name", "address"):
        return token_set_ratio(str(printed.value), str(stated.value), processor=default_process) < _SAME_WORDING
    return printed.value != stated.value


def _disagreement(field: Field, stated: Scalar, printed: Scalar) -> Problem:
    message = f"The e-invoice's XML says {stated!r}, but the printed page says {printed!r}. The XML's value is given."
    return Problem(field.path, "einvoice_mismatch", message)
