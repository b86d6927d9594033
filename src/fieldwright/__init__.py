"""Turn documents into validated data, with evidence and a confidence for every value."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from fieldwright.errors import (
    DocumentError,
    FieldwrightError,
    FormatError,
    LimitError,
    ModelError,
    ProfileError,
    SchemaError,
    UsageError,
)
from fieldwright.limits import Limits

if TYPE_CHECKING:
    from fieldwright.evaluation import evaluate
    from fieldwright.extraction.extractor import Extractor, extract, extract_all
    from fieldwright.extraction.frames import to_pandas, to_polars
    from fieldwright.extraction.result import Result
    from fieldwright.extraction.suggestion import suggest_schema
    from fieldwright.formats import convert, dumps
    from fieldwright.generation import generate, grade
    from fieldwright.learning import learn
    from fieldwright.models.llm import LLM

__all__ = [
    "LLM",
    "DocumentError",
    "Extractor",
    "FieldwrightError",
    "FormatError",
    "LimitError",
    "Limits",
    "ModelError",
    "ProfileError",
    "Result",
    "SchemaError",
    "UsageError",
    "convert",
    "dumps",
    "evaluate",
    "extract",
    "extract_all",
    "generate",
    "grade",
    "learn",
    "suggest_schema",
    "to_pandas",
    "to_polars",
]

# Loaded on first use, so that a command pays only for the libraries it needs.
_HOMES = {
    "LLM": "models.llm",
    "Extractor": "extraction.extractor",
    "Result": "extraction.result",
    "convert": "formats",
    "dumps": "formats",
    "evaluate": "evaluation",
    "extract": "extraction.extractor",
    "extract_all": "extraction.extractor",
    "generate": "generation",
    "grade": "generation",
    "learn": "learning",
    "suggest_schema": "extraction.suggestion",
    "to_pandas": "extraction.frames",
    "to_polars": "extraction.frames",
}

if not TYPE_CHECKING:

    def __getattr__(name: str) -> Any:
        if name not in _HOMES:
            raise AttributeError(f"module 'fieldwright' has no attribute {name!r}")
        return getattr(import_module(f"fieldwright.{_HOMES[name]}"), name)
