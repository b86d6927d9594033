"""What a result says of the document that it came from, and of the others in its file."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from fieldwright.documents import Document
from fieldwright.engines.draft import assemble
from fieldwright.errors import FieldwrightError, Problem
from fieldwright.extraction.result import WRONG_TYPE, Result
from fieldwright.parts.document_types import OTHER
from fieldwright.parts.part import Part
from fieldwright.schemas import Schema

_LIKELY = 0.5
_CALLED = {"terms": "page of terms and conditions", "remittance": "remittance advice", "pro_forma": "pro forma invoice"}


def place_of(part: Part, index: int, count: int) -> dict[str, Any]:
    has_pages = len(part.origin.pages) > 1 or any(page.lines[0].cells[0].words[0].box for page in part.cues)
    pages = sorted(part.pages) if has_pages else None
    return {"index": index, "count": count, "pages": pages or None, "attachment": part.origin.name}


def type_of(part: Part) -> dict[str, Any] | None:
    typing = part.typing
    is_known = typing.name != OTHER and typing.confidence >= _LIKELY and (typing.is_evident or part.is_bill)
    return {"name": typing.name, "confidence": round(typing.confidence, 2)} if is_known else None


def refusal(part: Part, schemas: Sequence[Schema], document: Document) -> Result:
    """The result for a document that fits no schema."""
    name = (type_of(part) or {}).get("name")
    called = name and _CALLED.get(name, name.replace("_", " "))
    seems = f"{'an' if called[0] in 'aeiou' else 'a'} {called}" if called else "of another type"
    offered = " or ".join(repr(schema.name) for schema in schemas)
    message = (
        f"The document seems to be {seems}, which does not fit the schema {offered}. "
        "Offer a schema for it, or extract anyway with check_type=False or --no-check-type."
    )
    return Result(
        schema=schemas[0].name,
        data=assemble(schemas[0], {}),
        confidence=0.0,
        calibrated=False,
        fields={},
        validation_errors=[Problem(None, WRONG_TYPE, message), *document.unread],
        warnings=[*document.warnings],
        text=document.source_text,
        _source=schemas[0],
    )


def failure(error: Exception, schema: Schema) -> Result:
    """The result for a source that could not be extracted."""
    code, message = (error.code, str(error)) if isinstance(error, FieldwrightError) else ("internal_error", repr(error))
    return Result(
        schema=schema.name,
        data=assemble(schema, {}),
        confidence=0.0,
        calibrated=False,
        fields={},
        validation_errors=[Problem(None, code, message)],
        warnings=[],
        error=error,
        _source=schema,
    )


def several(count: int) -> Problem:
    message = (
        f"The file holds {count} documents that fit, and this is the first. "
        "Get them all with extract_all or --all, or choose pages."
    )
    return Problem(None, "several_documents", message)
