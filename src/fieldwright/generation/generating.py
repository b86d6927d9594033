"""A prompt in, a valid document out."""

from __future__ import annotations

import json
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any

from fieldwright.errors import FormatError, Problem
from fieldwright.formats import Format, format_named, write
from fieldwright.formats.paths import leaf_paths
from fieldwright.generation.content import Brief, Content, compose
from fieldwright.generation.embedded import Embedded, find_embedded
from fieldwright.generation.filling import Origin
from fieldwright.generation.grading import grade
from fieldwright.limits import DEFAULT_LIMITS, Limits
from fieldwright.models.usage import Usage
from fieldwright.schemas import Schema, SchemaSpec, load_schema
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
        model: `provider:name` or an `LLM`. Without one, values that cannot be extracted are samples.
        reader: As for `Extractor`.
        limits: The sizes past which input is refused.
    """
    format, paths = format_named(format), [require] if isinstance(require, str) else list(require)
    limits.enforce("max_characters", len(prompt), "The length of the prompt")
    loaded = None if schema is None else load_schema(schema, limits=limits)
    embedded = find_embedded(prompt, format)
    if embedded and embedded.to_convert:
        return _converted(embedded, format, paths, loaded)
    if embedded and embedded.is_schema:
        loaded, prompt, embedded = loaded or load_schema(embedded.data, limits=limits), embedded.instruction, None
    content = compose(Brief(prompt, format, paths, loaded, embedded, source, reader, limits), model)
    return _composed(content, format, paths)


def _converted(embedded: Embedded, format: Format, require: list[str], schema: Schema | None) -> Generated:
    written = write(embedded.data, format, embedded.losses)
    data = json.loads(write(embedded.data, "json").text)
    if schema and (problems := Validator(schema.json).problems(data)):
        raise FormatError(
            f"The document in the prompt breaks the schema. {problems[0].message} A conversion never changes the data.",
            "schema_mismatch",
        )
    _check(written.text, format, require, "A conversion keeps its source's shape, so correct the paths or the source.")
    return Generated(format, written.text, data, dict.fromkeys(leaf_paths(data), "converted"), written.losses)


def _composed(content: Content, format: Format, require: list[str]) -> Generated:
    written = write(content.data, format)
    _check(written.text, format, require, " ".join(loss.message for loss in written.losses) or "Correct the paths.")
    warnings = [*content.warnings, *(loss for loss in written.losses if loss.code not in _INHERENT)]
    if samples := [path for path, origin in content.origins.items() if origin == "sample"]:
        which = "All" if len(samples) == len(content.origins) else "These"
        more = f" and {len(samples) - 20:,} more" if len(samples) > 20 else ""
        message = f"{which} values are samples, not facts: {', '.join(samples[:20])}{more}."
        warnings.append(Problem(None, "sample_values", message))
    return Generated(format, written.text, content.data, content.origins, warnings, content.usage)


def _check(text: str, format: Format, require: list[str], remedy: str) -> None:
    verdict = grade(text, format, require)
    if not verdict.passed:
        fault = verdict.error or f"It would lack {', '.join(verdict.missing[:10])}."
        raise FormatError(f"No {format.upper()} document can be written. {fault} {remedy}", "paths_missing")
