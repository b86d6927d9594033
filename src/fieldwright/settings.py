"""The operator's choices, from options, FIELDWRIGHT_* variables and `.env`, in that order."""

from __future__ import annotations

import os
from dataclasses import dataclass, field, fields
from io import StringIO
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from fieldwright.errors import FieldwrightError, UsageError
from fieldwright.limits import DEFAULT_LIMITS, Limits

if TYPE_CHECKING:
    from collections.abc import Callable

    from fieldwright.extraction.extractor import Extractor
    from fieldwright.models.llm import LLM

PREFIX = "FIELDWRIGHT_"
DEFAULT_TIME_LIMIT = 600.0
"""The seconds that a worker may spend on one document."""


@dataclass(frozen=True, kw_only=True)
class Settings:
    """All that an `Extractor` needs besides its schema, as one value that can be sent to a worker."""

    model: str | None = None
    base_url: str | None = None
    model_options: tuple[tuple[str, Any], ...] = ()
    """Further arguments of `LLM`, from FIELDWRIGHT_MODEL_* variables."""
    escalate_below: float | None = None
    profile: Path | bytes | None = field(default=None, repr=False)
    """A profile's file, or its content for workers that cannot see the file."""
    locale: str | None = None
    password: str | None = field(default=None, repr=False)
    reader: Path | bool = True
    limits: Limits = DEFAULT_LIMITS

    @classmethod
    def load(cls, **options: Any) -> Self:
        """Read the environment; options that are not None take its place."""
        load_env_file()
        limits = Limits(**_variables(PREFIX, {limit.name: _count for limit in fields(Limits)}))
        model_options = tuple(_variables(f"{PREFIX}MODEL_", _MODEL_PARSERS).items())
        given = {name: value for name, value in options.items() if value is not None}
        unset = {name: parse for name, parse in _PARSERS.items() if name not in given}
        return cls(limits=limits, model_options=model_options, **_variables(PREFIX, unset), **given)

    def llm(self) -> LLM | None:
        """The model that was named. A key or an address alone never selects one."""
        if self.model is None:
            return None
        from fieldwright.models.llm import LLM

        return LLM(self.model, base_url=self.base_url, **dict(self.model_options))

    def extractor(self, schema: Any) -> Extractor:
        """A new extractor for a schema in any notation."""
        from fieldwright.extraction.extractor import Extractor
        from fieldwright.extraction.profile import Profile

        return Extractor(
            schema,
            model=self.llm(),
            profile=Profile.from_bytes(self.profile) if isinstance(self.profile, bytes) else self.profile,
            locale=self.locale,
            escalate_below=self.escalate_below,
            reader=self.reader,
            limits=self.limits,
        )


def fails_every_document(error: FieldwrightError) -> bool:
    """Whether the settings are at fault, so that a run should stop instead of failing each document in turn."""
    return error.code in {"bad_usage", "invalid_profile", "bad_key", "quota_exceeded", "unknown_model", "missing_extra"}


def load_env_file() -> None:
    """Add the settings and provider keys of `./.env` to the environment, where they are not set already."""
    path = Path(".env")
    if not path.is_file():
        return
    from dotenv import dotenv_values

    from fieldwright.documents import decode

    for name, value in dotenv_values(stream=StringIO(decode(path.read_bytes())), interpolate=False).items():
        # The file may belong to another program, whose PYTHONPATH or proxy must not reach our workers.
        if value is not None and (name.startswith(PREFIX) or name.endswith("_API_KEY")):
            os.environ.setdefault(name, value)


def _variables(prefix: str, parsers: dict[str, Callable[[str], Any]]) -> dict[str, Any]:
    found = {}
    for name, parse in parsers.items():
        variable = prefix + name.upper()
        if text := os.environ.get(variable):
            try:
                found[name] = parse(text)
            except ValueError as error:
                raise UsageError(f"{variable} is {text!r}. Set it to {error}.") from None
    return found


def _count(text: str) -> int:
    if not text.isdecimal():
        raise ValueError("a whole number, in digits alone")
    return int(text)


def _probability(text: str) -> float:
    if not text.replace(".", "", 1).isdecimal() or float(text) > 1:
        raise ValueError("a number from 0 to 1")
    return float(text)


def _path(text: str) -> Path:
    """No shell has expanded a `~` in `.env`."""
    return Path(os.path.expanduser(text))  # noqa: PTH111 (pathlib raises for a user who does not exist)


def _reader(text: str) -> Path | bool:
    return False if text.lower() == "off" else _path(text)


_PARSERS: dict[str, Callable[[str], Any]] = {
    "model": str,
    "base_url": str,
    "escalate_below": _probability,
    "profile": _path,
    "locale": str,
    "password": str,
    "reader": _reader,
}
_MODEL_PARSERS: dict[str, Callable[[str], Any]] = {
    "mode": str,
    "context_tokens": _count,
    "max_output_tokens": _count,
    "timeout": _count,
    "retries": _count,
    "concurrency": _count,
    "cache": _path,
}
