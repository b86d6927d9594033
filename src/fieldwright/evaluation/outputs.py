"""What an extractor answered for each case: now, or in a saved run."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from pydantic import Field, TypeAdapter, ValidationError

from fieldwright.documents import read_file
from fieldwright.errors import FieldwrightError, FormatError, UsageError, fails_every_document
from fieldwright.evaluation.cases import Case, id_of
from fieldwright.evaluation.provenance import digest, misquoted
from fieldwright.evaluation.records import read_records
from fieldwright.limits import DEFAULT_LIMITS

if TYPE_CHECKING:
    from fieldwright.extraction.extractor import Extractor

Probability = Annotated[float, Field(ge=0, le=1)]

# For results without a digest. Reading a file may take OCR, and another release may read a few words another way.
_FILES_SAMPLED = 5
_MOST_MISQUOTED = 0.2


@dataclass(frozen=True, slots=True)
class Citation:
    """The part of a value's evidence that scoring needs."""

    start: int
    end: int


@dataclass(frozen=True, slots=True)
class Detail:
    """What a result says about one value."""

    confidence: Probability | None = None
    evidence: Sequence[Citation] | None = None


@dataclass(frozen=True, slots=True)
class Output:
    """One answer, from this product or any other."""

    data: dict[str, Any] = field(default_factory=dict)
    confidence: Probability | None = None
    fields: dict[str, Detail] = field(default_factory=dict)
    text: str | None = None
    error: str | None = None

    @staticmethod
    def parse(answer: Mapping[str, Any]) -> Output:
        """Read a Result, a flat form or a batch's error line."""
        if isinstance(answer.get("data"), dict):
            content = {key: answer[key] for key in ("data", "confidence", "fields", "text") if answer.get(key)}
        elif isinstance(error := answer.get("error"), dict):
            return Output(error=str(error.get("message") or error))
        else:
            content = {"data": answer, "confidence": answer.get("confidence")}
        try:
            return _OUTPUT.validate_python(content)
        except ValidationError as invalid:
            fault = invalid.errors()[0]
            return Output(error=f"The result's {'.'.join(map(str, fault['loc']))} is malformed. {fault['msg']}.")


_OUTPUT = TypeAdapter(Output)


def extracted(
    cases: Iterable[Case], build: Callable[[Any], Extractor], password: str | None = None
) -> Iterator[Output]:
    """Extract each case in this process, with the extractor that `build` makes for its schema."""
    schemas: dict[str, Any] = {}
    extractor = lru_cache(maxsize=32)(lambda key: build(schemas[key]))
    for case in cases:
        schemas[key := repr(case.schema)] = case.schema
        try:
            result = extractor(key).extract(case.source, password=password)
        except FieldwrightError as error:
            if fails_every_document(error):
                raise
            yield Output(error=str(error))
        else:
            yield Output.parse(result.to_dict(with_text=True))


def saved(cases: Sequence[Case], path: Path) -> list[Output]:
    """The output of each case in a file that `batch` wrote. Of several lines with one id, the last counts."""
    sources = {case.id: case.source for case in cases}
    outputs, foreign, sampled = {}, {}, 0
    unfit: set[str] = set()
    for record in read_records(path):
        content = record.parse()
        if "expected" in content and "data" not in content:
            raise record.error("is a case and not a result. Give a file that `fieldwright batch` wrote.")
        id = str(content["job"] if "job_lines" in content and "job" in content else id_of(record, content))
        # Of a file's documents, the one that `extract` gives is the first that fits.
        if id != str(id_of(record, content)) and id not in unfit:
            continue
        errors = content.get("validation_errors")
        is_unfit = isinstance(errors, list) and any(_is_wrong_type(error) for error in errors)
        (unfit.add if is_unfit else unfit.discard)(id)
        outputs[id] = Output.parse({key: content[key] for key in content if key != "id"})
        foreign[id] = False
        if (source := sources.get(id)) and "data" in content and outputs[id].error is None:
            # A document that is not at hand proves nothing.
            with suppress(OSError, FieldwrightError):
                document = DEFAULT_LIMITS.read(source) if isinstance(source, Path) else source
                if isinstance(made_from := content.get("source"), dict) and "digest" in made_from:
                    foreign[id] = made_from["digest"] != digest(document)
                elif isinstance(document, str):
                    foreign[id] = misquoted(content, document) > 0
                elif content.get("fields") and (sampled := sampled + 1) <= _FILES_SAMPLED:
                    foreign[id] = misquoted(content, read_file(document).text) > _MOST_MISQUOTED
    if ids := [id for id in foreign if foreign[id]]:
        raise UsageError(
            f"{len(ids):,} of the results in {path}, first {ids[0]!r}, were made from other documents than the cases "
            "with their ids. Run `fieldwright batch` on the ground-truth file."
        )
    if not any(case.id in outputs for case in cases):
        raise FormatError(f"No id in {path} belongs to a case. Run `fieldwright batch` on the ground-truth file.")
    return [outputs.get(case.id, Output(error=f"{path} has no result with this id.")) for case in cases]


def _is_wrong_type(error: object) -> bool:
    return isinstance(error, dict) and error.get("code") == "wrong_document_type"


def check_source(results: object, url: str | None, *, tuned: bool) -> None:
    """Refuse a choice that would be silently ignored. `tuned` is whether an extraction option was given."""
    if results is not None and url is not None:
        raise UsageError("There are both saved results and a server's URL to score. Give one of them.")
    if tuned and (results is not None or url is not None):
        raise UsageError("A model, profile or locale cannot change saved results or a server's. Leave it out.")
