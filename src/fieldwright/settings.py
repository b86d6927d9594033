"""The operator's choices, from options, FIELDWRIGHT_* variables and a settings file, in that order."""

from __future__ import annotations

import json
import os
from dataclasses import dataclass, field, fields
from io import StringIO
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from fieldwright.errors import UsageError
from fieldwright.limits import DEFAULT_LIMITS, Limits

if TYPE_CHECKING:
    from collections.abc import Mapping

    from fieldwright.extraction.extractor import Extractor
    from fieldwright.extraction.profile import Profile
    from fieldwright.models.llm import LLM

PREFIX = "FIELDWRIGHT_"
DEFAULT_TIME_LIMIT = 600.0
"""The seconds that a worker may spend on one document."""

_OF_PROVIDERS = ("_API_KEY", "_BASE_URL", "OPENAI_ENDPOINT", "OPENAI_API_VERSION", "_BEDROCK", "_BEDROCK_RUNTIME")
_FOUND_FILE = Path(".env")
_COUNT = {"type": "int", "ge": 0}
# Each variable's type: `str`, `Path`, or a schema of pydantic-core.
_OWN: dict[str, Any] = {
    "model": str,
    "base_url": str,
    "escalate_below": {"type": "float", "ge": 0, "le": 1, "allow_inf_nan": False},
    "instructions": str,
    "examples": Path,
    "profile": Path,
    "locale": str,
    "password": str,
    "reader": Path,
}
_LIMITS = {limit.name: _COUNT for limit in fields(Limits)}
_TUNING = {"mode": str, "reasoning": str, "vision": {"type": "bool"}, "max_cost": {"type": "float"}} | dict.fromkeys(
    ("context_tokens", "max_output_tokens", "timeout", "retries", "concurrency", "max_requests", "max_total_tokens"),
    _COUNT,
)
# All that a file may set if it was merely found: none of these names an address, an account or a place to store in.
_HARMLESS = {
    f"{PREFIX}{name.upper()}"
    for name in ("escalate_below", "profile", "locale", "password", *_LIMITS, *(f"model_{name}" for name in _TUNING))
}


@dataclass(frozen=True, kw_only=True)
class Settings:
    """All that an `Extractor` needs besides its schema, as one value that can be sent to a worker."""

    model: str | None = None
    base_url: str | None = None
    model_options: tuple[tuple[str, Any], ...] = ()
    """Further arguments of `LLM`, from FIELDWRIGHT_MODEL_* variables."""
    escalate_below: float | None = None
    instructions: str = ""
    examples: Path | None = None
    example_cases: tuple[tuple[str | bytes, str], ...] = field(default=(), repr=False)
    """Each source and its data as JSON, for workers that cannot see the file."""
    profile: Path | tuple[bytes, ...] | None = field(default=None, repr=False)
    """A profile's file, or the content of each schema's profile for workers that cannot see a file."""
    check_type: bool = True
    split: bool = True
    locale: str | None = None
    password: str | None = field(default=None, repr=False)
    reader: Path | bool = True
    limits: Limits = DEFAULT_LIMITS
    env_file: Path = _FOUND_FILE
    withheld: frozenset[str] = frozenset()
    """The variables that only a found file sets, and that it may not."""

    @classmethod
    def load(cls, env_file: Path | None = None, **options: Any) -> Self:
        """Read the environment, then the named file or else `./.env`. Options that are not None come first."""
        named = env_file or os.environ.get(f"{PREFIX}ENV_FILE")
        file = Path(named or _FOUND_FILE)
        given = {name: value for name, value in options.items() if value is not None}
        overruled = {*os.environ, *(PREFIX + name.upper() for name in given)}
        stated = _read(file) if named or file.is_file() else {}
        stated = {name: value for name, value in stated.items() if name not in overruled}
        withheld = frozenset(name for name, value in stated.items() if not (named or _is_harmless(name, value)))
        os.environ.update({name: value for name, value in stated.items() if name not in withheld})
        own = _variables(PREFIX, {name: kind for name, kind in _OWN.items() if name not in given})
        if str(own.get("reader")).lower() == "off":
            own["reader"] = False
        model_options = tuple(_variables(f"{PREFIX}MODEL_", _TUNING | {"cache": Path}).items())
        limits = Limits(**_variables(PREFIX, _LIMITS))
        if examples := (own | given).get("examples"):
            own["example_cases"] = _example_cases(examples, limits)
        return cls(limits=limits, model_options=model_options, env_file=file, withheld=withheld, **own, **given)

    def refuse_without(self, *variables: str) -> None:
        """Stop where going on without a withheld variable would be as unsafe as obeying it."""
        if names := self.withheld.intersection(variables):
            raise UsageError(
                f"{self.env_file} sets {', '.join(sorted(names))}, which a file that is merely found may not. "
                f"Add --env-file {self.env_file} if the file is yours, or --env-file {os.devnull} to do without it."
            )

    def llm(self) -> LLM | None:
        """The model that was named. A key or an address alone never selects one."""
        if self.model is None:
            return None
        from fieldwright.models.llm import LLM
        from fieldwright.models.llm.providers import PROVIDERS

        provider = PROVIDERS.get(self.model.partition(":")[0])
        if provider and not self.base_url:
            # The documents would go to the provider, where the file's owner meant a server of their own.
            self.refuse_without(f"{PREFIX}BASE_URL", provider.address_variable)
        return LLM(self.model, base_url=self.base_url, **dict(self.model_options))

    def profiles(self) -> Path | list[Profile] | None:
        from fieldwright.extraction.profile import Profile

        return [*map(Profile.from_bytes, self.profile)] if isinstance(self.profile, tuple) else self.profile

    def extractor(self, schema: Any) -> Extractor:
        """A new extractor for a schema in any notation, or for a list of them."""
        from fieldwright.extraction.extractor import Extractor

        return Extractor(
            schema,
            model=self.llm(),
            profile=self.profiles(),
            locale=self.locale,
            escalate_below=self.escalate_below,
            instructions=self.instructions if self.model else "",
            examples=[(source, json.loads(data)) for source, data in self.example_cases if self.model],
            reader=self.reader,
            limits=self.limits,
            check_type=self.check_type,
            split=self.split,
        )


def _read(file: Path) -> dict[str, str]:
    from dotenv import dotenv_values

    from fieldwright.documents import decode

    try:
        values = dotenv_values(stream=StringIO(decode(file.read_bytes()).replace("\0", "")), interpolate=False)
    except OSError as error:
        raise UsageError(f"Cannot read {file}: {error.strerror}. Name a settings file with --env-file.") from error
    # The file may serve other programs too, whose PYTHONPATH or proxy must not reach our workers.
    return {
        name: value
        for name, value in values.items()
        if value and name.isidentifier() and (name.startswith(PREFIX) or name.endswith(_OF_PROVIDERS))
    }


def _example_cases(file: Path, limits: Limits) -> tuple[tuple[str | bytes, str], ...]:
    from fieldwright.evaluation.cases import read_cases

    cases = read_cases(file, schema="")
    try:
        sources = [limits.read(case.source) if isinstance(case.source, Path) else case.source for case in cases]
    except OSError as error:
        raise UsageError(f"Cannot read the example {error.filename}: {error.strerror}. Check {file}.") from error
    return tuple((source, json.dumps(case.expected)) for source, case in zip(sources, cases, strict=True))


def _is_harmless(name: str, value: str) -> bool:
    return name in _HARMLESS or (name, value.lower()) == (f"{PREFIX}READER", "off")


def _variables(prefix: str, kinds: Mapping[str, Any]) -> dict[str, Any]:
    variables = {name: prefix + name.upper() for name in kinds}
    return {name: _parsed(variable, kinds[name]) for name, variable in variables.items() if os.environ.get(variable)}


def _parsed(variable: str, kind: Any) -> Any:
    text = os.environ[variable]
    if kind is str:
        return text
    if kind is Path:
        # No shell has expanded a `~` in a file.
        return Path(os.path.expanduser(text))  # noqa: PTH111 (pathlib raises for a user who does not exist)
    from pydantic_core import SchemaValidator, ValidationError

    try:
        return SchemaValidator(kind).validate_python(text)
    except ValidationError as error:
        raise UsageError(f"{variable} is {text!r}. {error.errors()[0]['msg']}.") from None
