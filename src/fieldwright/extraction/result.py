"""What an extraction returns."""

from __future__ import annotations

from dataclasses import asdict, dataclass, field
from typing import TYPE_CHECKING, Any

from fieldwright.documents.document import Evidence
from fieldwright.errors import Problem, UsageError
from fieldwright.models.usage import Usage

if TYPE_CHECKING:
    from fieldwright.schemas import Schema

WRONG_TYPE = "wrong_document_type"
_FLAT_KEYS = frozenset({"confidence", "validation_errors"})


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


@dataclass(frozen=True, kw_only=True)
class Result:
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
    _source: Schema | None = field(default=None, repr=False, compare=False)

    @property
    def fits(self) -> bool:
        """False for a document of another type than the schemas offered, from which nothing was extracted."""
        return all(problem.code != WRONG_TYPE for problem in self.validation_errors)

    @property
    def value(self) -> Any:
        """The data as an instance of the schema's Pydantic class, which is built for other notations."""
        if self._source is None:
            raise UsageError("This result has no schema attached. Read `data` instead.")
        return self._source.instance(self.data)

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


def _as_data(found: FieldResult | Alternative) -> dict[str, Any]:
    evidence = [{**asdict(place), "box": place.box and list(place.box)} for place in found.evidence]
    return {name: getattr(found, name) for name in found.__slots__} | {"evidence": evidence}


def flatten(result: dict[str, Any]) -> dict[str, Any]:
    """The flat form of a result that is already JSON data."""
    if _FLAT_KEYS & result["data"].keys():
        return result
    data = {key: None if value == [] else value for key, value in result["data"].items()}
    return {**data, "confidence": result["confidence"], "validation_errors": result["validation_errors"]}
