"""Decide what a new document holds: its shape, then its values."""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from fieldwright.errors import FormatError, Problem, UsageError
from fieldwright.formats import Format
from fieldwright.formats.paths import leaf_paths
from fieldwright.generation.embedded import Embedded
from fieldwright.generation.filling import Filler, Origin
from fieldwright.generation.prompts import Outline, read_outline
from fieldwright.generation.settling import add_required, fit_xml, with_required
from fieldwright.generation.shape import Shape
from fieldwright.limits import Limits
from fieldwright.models.usage import Usage
from fieldwright.schemas import Schema
from fieldwright.schemas.validation import Validator

if TYPE_CHECKING:
    from fieldwright.models.llm import LLM

# A prompt is mostly instructions, so a very doubtful value from it is more likely a stray word than a fact.
_PROMPT_CONFIDENCE = 0.25
_ITEMS = "items"


@dataclass(frozen=True, slots=True)
class Brief:
    """Everything that the caller gave, but the model."""

    prompt: str
    format: Format
    require: list[str]
    schema: Schema | None
    example: Embedded | None
    source: str | bytes | Path | None
    reader: bool | str | Path
    limits: Limits


@dataclass(frozen=True, slots=True)
class Content:
    data: Any
    origins: dict[str, Origin]
    warnings: list[Problem]
    usage: Usage = field(default_factory=Usage)


def compose(brief: Brief, model: str | LLM | None) -> Content:
    if brief.example:
        outline = read_outline(brief.example.instruction, brief.format, Shape.of_example(brief.example.data))
    else:
        outline = read_outline(brief.prompt, brief.format)
    if brief.schema:
        shape = Shape.of_field(brief.schema.root)
        add_required(shape, brief.require, brief.format)
    else:
        shape = with_required(outline.shape, brief.require, brief.format)
    return _offline(brief, outline, shape) if model is None else _with_model(brief, outline, shape, model)


def _whole(brief: Brief, shape: Shape, rows: int) -> Shape:
    """The shape of the whole document in its format."""
    if shape.is_leaf:
        raise UsageError(
            "No shape was found. Pass required paths (--require person.name) or a schema (--schema 'name, age int'), "
            "write the paths in the prompt, as in 'person.age (integer)', or name a model that can plan one (--model).",
            "no_shape",
        )
    if brief.schema:
        return shape
    if brief.format == "xml":
        fit_xml(shape)
    return Shape(item=shape, min_items=rows) if brief.format == "csv" else shape


def _offline(brief: Brief, outline: Outline, shape: Shape) -> Content:
    source = outline.facts if brief.source is None else brief.source
    whole = _whole(brief, shape, outline.rows or 1)
    if brief.source is None and not outline.facts:
        return _filled(brief, whole, None, Filler("extracted"))
    from fieldwright.generation.extracting import extract_rows, extract_values

    least = _PROMPT_CONFIDENCE if brief.source is None else 0.0
    if whole is not shape and brief.source is not None:
        found, warnings = extract_rows(source, shape, brief.reader, brief.limits)
    else:
        found, warnings = extract_values(source, brief.schema or shape, least, brief.reader, brief.limits)
        found = found if whole is shape else [found]
    content = _filled(brief, whole, found, Filler("extracted"))
    return replace(content, warnings=[*warnings, *content.warnings])


def _with_model(brief: Brief, outline: Outline, shape: Shape, model: str | LLM) -> Content:
    from fieldwright.extraction.sources import open_source
    from fieldwright.generation.asking import Author
    from fieldwright.models.llm import as_llm

    request = brief.prompt
    if brief.source is not None:
        request += f"\n\nTake the facts from this document:\n{open_source(brief.source, None, brief.limits).text}"
    author = Author(as_llm(model), request)
    if not (brief.schema or brief.require or outline.is_explicit):
        planned = author.plan(shape if outline.is_binding else Shape(), brief.format)
        shape = shape if planned.is_leaf else planned
    whole = _whole(brief, shape, 1)
    # A function's parameters are an object, so a list is asked for under a key.
    asked = Shape({_ITEMS: whole}) if whole.item else whole
    own_schema = None if brief.require else brief.schema
    offered, problems = author.fill({**own_schema.json, "type": "object"} if own_schema else asked.json_schema())
    if own_schema and not problems:  # Nulls and empty lists that the schema allows are answers, not gaps.
        origins: dict[str, Origin] = dict.fromkeys(leaf_paths(offered), "model")
        return Content(offered, origins, own_schema.failed_checks(offered), author.usage)
    prefix = _ITEMS if whole.item else ""
    rejected = frozenset(problem.path.removeprefix(prefix) for problem in problems if problem.path)
    filler = Filler("model", sample_optional=False, rejected=rejected)
    content = _filled(brief, whole, offered.get(_ITEMS) if whole.item else offered, filler)
    cut = [problem for problem in problems if problem.code == "answer_cut"]
    return replace(content, warnings=[*cut, *content.warnings], usage=author.usage)


def _filled(brief: Brief, shape: Shape, offered: Any, filler: Filler) -> Content:
    """Values that break the schema give way to samples. If that is not enough, optional samples are left out."""
    data = filler.fill(shape, offered)
    if brief.schema is None:
        return Content(data, filler.origins, [])
    validator = Validator(brief.schema.json)
    for sample_optional in (filler.sample_optional, False):
        if problems := validator.problems(data):
            rejected = filler.rejected | {problem.path for problem in problems if problem.path}
            filler = Filler(filler.origin, sample_optional=sample_optional, rejected=rejected)
            data = filler.fill(shape, offered)
    if problems := validator.problems(data):
        raise FormatError(
            f"No values were found that satisfy the schema at {problems[0].path or 'its root'}. {problems[0].message} "
            "Give that field `examples`, or use a source or another model.",
            "schema_mismatch",
        )
    return Content(data, filler.origins, brief.schema.failed_checks(data))
