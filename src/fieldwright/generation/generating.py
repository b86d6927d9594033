"""A prompt in, a valid document out."""

from __future__ import annotations

import json
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from fieldwright.errors import FormatError, Problem, UsageError
from fieldwright.formats import Format, format_named, loads, write
from fieldwright.formats.paths import leaf_paths
from fieldwright.generation.content import Brief, Content, compose, rewrite
from fieldwright.generation.editing import edited
from fieldwright.generation.embedded import Embedded, find_embedded
from fieldwright.generation.filling import Origin
from fieldwright.generation.grading import grade
from fieldwright.generation.wishes import read_wishes
from fieldwright.limits import DEFAULT_LIMITS, Limits
from fieldwright.models.usage import Usage
from fieldwright.schemas import SchemaSpec, load_schema
from fieldwright.schemas.validation import Validator

if TYPE_CHECKING:
    from fieldwright.models.llm import LLM

# These only restate how XML and CSV look, which is no loss to a document that was made for them.
_INHERENT = {"untyped", "rows_repeated", "root_dropped"}


@dataclass(frozen=True, slots=True)
class Generated:
    """A document that has passed the grader."""

    format: Format
    text: str
    data: Any
    origins: dict[str, Origin]
    """Where each value came from, keyed like `items[0].name`."""
    warnings: list[Problem]
    usage: Usage = field(default_factory=Usage)


def generate(
    prompt: str,
    format: str,
    *,
    require: Sequence[str] = (),
    schema: SchemaSpec | None = None,
    source: str | bytes | Path | None = None,
    model: str | LLM | None = None,
    reader: bool | str | Path = True,
    limits: Limits = DEFAULT_LIMITS,
) -> Generated:
    """Write a valid document, or raise.

    Args:
        prompt: What to write. It may describe the shape, state facts, or hold a document to convert.
        format: `json`, `yaml`, `xml`, `toml` or `csv`.
        require: Paths that the document must have, as `grade` takes them.
        schema: The shape, in any notation that `extract` takes.
        source: A text (`str`) or file (`Path` or `bytes`) to take values from.
        model: `provider:name` or an `LLM`. Without one, a part of the prompt that is not understood is an error.
        reader: As for `Extractor`.
        limits: The sizes past which input is refused.
    """
    format, paths = format_named(format), [require] if isinstance(require, str) else list(require)
    limits.enforce("max_characters", len(prompt), "The length of the prompt")
    loaded = None if schema is None else load_schema(schema, limits=limits)
    brief = Brief(prompt, format, paths, loaded, source, _as_llm(model), reader, limits)
    embedded = find_embedded(prompt, format)
    if embedded and embedded.to_convert:
        try:
            return _converted(embedded, brief)
        except UsageError as error:  # A model can make an edit that the rules cannot.
            if error.code != "not_understood" or model is None:
                raise
            return _written(rewrite(brief), brief)
    instruction = embedded.instruction if embedded else prompt
    wishes, instruction = read_wishes(instruction, format)
    brief = replace(brief, wishes=wishes, prompt=prompt if model else instruction)
    if embedded and embedded.is_schema:
        brief = replace(brief, prompt=instruction, schema=loaded or load_schema(embedded.data, limits=limits))
    elif embedded:
        brief = replace(brief, example=embedded.data)
    return _written(compose(brief), brief)


def _as_llm(model: str | LLM | None) -> LLM | None:
    if model is None:
        return None
    from fieldwright.models.llm import as_llm

    return as_llm(model)


def _converted(embedded: Embedded, brief: Brief) -> Generated:
    wishes, instruction = read_wishes(embedded.instruction, brief.format, converts=True)
    converted = wishes.keyed(edited(embedded.data, instruction, brief.format))
    written = write(converted, brief.format, embedded.losses)
    data = json.loads(write(converted, "json").text)
    if brief.schema and (problems := Validator(brief.schema.json).problems(data)):
        raise FormatError(
            f"The document in the prompt breaks the schema. {problems[0].message} A conversion never changes the data.",
            "schema_mismatch",
        )
    _check(written.text, brief, "A conversion keeps its source's shape, so correct the paths or the source.")
    text = wishes.written(written.text, brief.format)
    return Generated(brief.format, text, data, dict.fromkeys(leaf_paths(data), "converted"), written.losses)


def _written(content: Content, brief: Brief) -> Generated:
    written = write(content.data, brief.format)
    _check(written.text, brief, " ".join(loss.message for loss in written.losses) or "Correct the paths.")
    warnings = [*content.warnings, *(loss for loss in written.losses if loss.code not in _INHERENT)]
    text = brief.wishes.written(written.text, brief.format)
    return Generated(brief.format, text, content.data, content.origins, warnings, content.usage)


def _check(text: str, brief: Brief, remedy: str) -> None:
    if not brief.require:
        loads(text, brief.format)  # Data that was asked for may be empty, or one sentence.
        return
    verdict = grade(text, brief.format, brief.require)
    if not verdict.passed:
        fault = verdict.error or f"It would lack {', '.join(verdict.missing[:10])}."
        raise FormatError(f"No {brief.format.upper()} document can be written. {fault} {remedy}", "paths_missing")
