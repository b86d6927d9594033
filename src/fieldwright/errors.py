"""Every failure that Fieldwright raises, and the shape of those it reports in a result."""

from dataclasses import dataclass


class FieldwrightError(Exception):
    """Work could not proceed. The message names the cause and the remedy; `code` is stable."""

    code = "error"

    def __init__(self, message: str, code: str | None = None) -> None:
        super().__init__(message)
        if code is not None:
            self.code = code


class UsageError(FieldwrightError):
    """An argument, option or setting is wrong."""

    code = "bad_usage"


class DocumentError(FieldwrightError):
    """The input is empty, locked, corrupt or of a type that cannot be read."""

    code = "unreadable_document"


class LimitError(FieldwrightError):
    """The input is past one of the `Limits`."""

    code = "limit_exceeded"


class SchemaError(FieldwrightError):
    """The schema is unknown or invalid."""

    code = "invalid_schema"


class ProfileError(FieldwrightError):
    """The profile is damaged, too new or made for another schema."""

    code = "invalid_profile"


class ModelError(FieldwrightError):
    """The LLM or the local reader could not be used."""

    code = "model_failed"


class FormatError(FieldwrightError):
    """Text does not parse in a format, or data cannot be written in it."""

    code = "invalid_format"


def fails_every_document(error: FieldwrightError) -> bool:
    """Whether the settings are at fault, so that a run should stop instead of failing each document in turn."""
    return error.code in {"bad_usage", "invalid_profile", "bad_key", "quota_exceeded", "unknown_model", "missing_extra"}


@dataclass(frozen=True, slots=True)
class Problem:
    """A validation error or a warning. `path` is None when it concerns the whole record."""

    path: str | None
    code: str
    message: str
