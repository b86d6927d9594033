"""What an extraction returns."""

from __future__ import annotations

import reprlib
from dataclasses import asdict, dataclass, field
from typing import TYPE_CHECKING, Any, Generic, cast

from fieldwright.documents.document import Evidence
from fieldwright.errors import Problem, UsageError
from fieldwright.models.usage import Usage

if TYPE_CHECKING:
    from typing_extensions import TypeVar

    from fieldwright.schemas import Schema

    T = TypeVar("T", covariant=True, default=Any)
else:
    from typing import TypeVar

    T = TypeVar("T", covariant=True)

WRONG_TYPE = "wrong_document_type"
_FLAT_KEYS = frozenset({"confidence", "validation_errors"})
_LONGEST_REPR = 300


@dataclass(frozen=True, slots=True)
class FieldResult:
    """How sure one value is, and where it came from."""

    confidence: float
    engine: str
    evidence: list[Evidence]


@dataclass(frozen=True, slots=True)
class Alternative:
    """A value that a field may have in place of the one given, or of null."""

    value: Any
    confidence: float
    evidence: list[Evidence]


@dataclass(frozen=True, kw_only=True, repr=False)
class Result(Generic[T]):
    """The data of one document, with evidence and confidence for each value."""

    schema: str
    data: dict[str, Any]
    confidence: float
    calibrated: bool
    fields: dict[str, FieldResult]
    validation_errors: list[Problem]
    warnings: list[Problem]
    alternatives: dict[str, list[Alternative]] = field(default_factory=dict)
    partial: bool = False
    usage: Usage = field(default_factory=Usage)
    part: dict[str, Any] | None = None
    """Which of the file's documents this is: `index` from 1, `count`, `pages` and `attachment`."""
    document_type: dict[str, Any] | None = None
    """What the document seems to be: `name` and `confidence`."""
    text: str = field(default="", repr=False)
    """The text that the evidence points into."""
    source: str | None = field(default=None, compare=False)
    """The path of the file, if it was given as a path or has a name."""
    position: int | None = field(default=None, compare=False)
    """From `extract_many`: the source's place among those given, from 0."""
    error: Exception | None = None
    """From `extract_many`: why nothing could be extracted."""
    _source: Schema | None = field(default=None, repr=False, compare=False)

    @property
    def fits(self) -> bool:
        """False for a document of another type than the schemas offered, from which nothing was extracted."""
        return all(problem.code != WRONG_TYPE for problem in self.validation_errors)

    @property
    def value(self) -> T:
        """The data as a value of the schema's Python type. For other notations, a Pydantic class is built."""
        if self.error:
            raise self.error
        return cast(T, self._schema.instance(self.data))

    @property
    def _schema(self) -> Schema:
        if self._source is None:
            raise UsageError("This result has no schema attached. Read `data` instead.")
        return self._source

    def __repr__(self) -> str:
        found = (f"{name!r}: {_brief(value)}" for name, value in self.data.items() if value not in (None, []))
        data = ", ".join(found)
        data = data if len(data) <= _LONGEST_REPR else f"{data[:_LONGEST_REPR].rpartition(', ')[0]}, ..."
        codes = [*dict.fromkeys(problem.code for problem in self.validation_errors)]
        errors = f" validation_errors={reprlib.repr(codes)}" if codes else ""
        return f"<Result {reprlib.repr(self.schema)} confidence={self.confidence:.2f} {{{data}}}{errors}>"

    def _repr_html_(self) -> str:
        from fieldwright.extraction.notebook import as_html

        return as_html(self)

    def to_dict(self, *, with_text: bool = False) -> dict[str, Any]:
        """The whole result as JSON data."""
        return {
            "schema": self.schema,
            "data": self.data,
            "confidence": self.confidence,
            "calibrated": self.calibrated,
            "fields": {path: _as_data(found) for path, found in self.fields.items()},
            "alternatives": {path: [*map(_as_data, others)] for path, others in self.alternatives.items()},
            "validation_errors": [asdict(problem) for problem in self.validation_errors],
            "warnings": [asdict(problem) for problem in self.warnings],
            "partial": self.partial,
            "usage": asdict(self.usage),
            "part": self.part,
            "document_type": self.document_type,
            **({"text": self.text} if with_text else {}),
        }

    def flat(self) -> dict[str, Any]:
        """The data beside `confidence` and `validation_errors`, or the whole result if the schema uses those names."""
        return flatten(self.to_dict())


def _brief(value: Any) -> str:
    is_table = isinstance(value, list) and isinstance(value[0], dict)
    return f"[{len(value)} {'rows' if len(value) > 1 else 'row'}]" if is_table else reprlib.repr(value)


def _as_data(found: FieldResult | Alternative) -> dict[str, Any]:
    evidence = [{**asdict(place), "box": place.box and list(place.box)} for place in found.evidence]
    return {name: getattr(found, name) for name in found.__slots__} | {"evidence": evidence}


def flatten(result: dict[str, Any]) -> dict[str, Any]:
    """The flat form of a result that is already JSON data."""
    if _FLAT_KEYS & result["data"].keys():
        return result
    data = {key: None if value == [] else value for key, value in result["data"].items()}
    return {**data, "confidence": result["confidence"], "validation_errors": result["validation_errors"]}
