"""A draft checked against the user's schema and turned into a result."""

from __future__ import annotations

from fieldwright.documents import Document
from fieldwright.engines.candidate import Keys
from fieldwright.engines.tables import unbalanced
from fieldwright.errors import Problem
from fieldwright.extraction.assemble import assemble, renumbered
from fieldwright.extraction.confidence import record_confidence
from fieldwright.extraction.draft import Draft
from fieldwright.extraction.result import FieldResult, Result
from fieldwright.schemas import Schema
from fieldwright.schemas.field import write_path


def finish(draft: Draft, document: Document, schema: Schema, *, calibrated: bool) -> Result:
    """Values that the schema forbids are withheld from the data and reported; failed checks are only reported."""
    withheld = _withhold_invalid(draft, schema)
    data = assemble(schema, draft.values)
    order = {leaf: at for at, leaf in enumerate(schema.leaves)}
    values = sorted(draft.values.items(), key=lambda item: _position(item[0], order[schema.field_at(item[0])], schema))
    doubts = {chosen.doubt: keys for keys, chosen in reversed(values) if chosen.doubt}
    return Result(
        schema=schema.name,
        data=data,
        confidence=round(record_confidence(draft), 4),
        calibrated=calibrated,
        fields={
            write_path(keys): FieldResult(
                round(chosen.probability, 4), chosen.engine, [*map(document.cite, chosen.spans)]
            )
            for keys, chosen in values
        },
        validation_errors=[
            *draft.errors,
            *withheld,
            *schema.validate(data),
            *schema.failed_checks(data),
            *unbalanced(schema, data),
        ],
        warnings=[
            *schema.notes,
            *document.warnings,
            *draft.warnings,
            *(Problem(write_path(keys), "ambiguous", doubt) for doubt, keys in reversed(doubts.items())),
        ],
        partial=draft.partial,
        usage=draft.usage,
        text=document.source_text,
        _source=schema,
    )


def _position(keys: Keys, leaf: int, schema: Schema) -> tuple[int, list[int], int]:
    """Sorts values as the schema lists them, a table row by row."""
    top = schema.fields.index(schema.field_at(keys[:1]))
    return top, [key for key in keys if isinstance(key, int)], leaf


def _withhold_invalid(draft: Draft, schema: Schema) -> list[Problem]:
    by_path = {write_path(keys): keys for keys in draft.values}
    problems = [problem for problem in schema.validate(assemble(schema, draft.values)) if problem.path in by_path]
    for problem in problems:
        keys = by_path[str(problem.path)]
        if chosen := draft.values.pop(keys, None):
            draft.missed[keys] = chosen.probability
    if problems:
        draft.values = renumbered(draft.values)
    return [Problem(problem.path, problem.code, f"{problem.message} It was left out.") for problem in problems]
