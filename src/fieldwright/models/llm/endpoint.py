"""Where a model is served, once the provider's defaults and variables are applied."""

from __future__ import annotations

import os
from dataclasses import dataclass, field
from urllib.parse import urlsplit

from fieldwright.errors import UsageError
from fieldwright.models.llm.options import Options
from fieldwright.models.llm.providers import PROVIDERS, Provider

UNPROXIED = dict.fromkeys(("all://localhost", "all://127.0.0.1", "all://[::1]"))
"""Mounts for an HTTP client, so that what is meant for this machine does not leave it through a proxy."""

_OTHER_KEY = "FIELDWRIGHT_MODEL_API_KEY"
_OLLAMA_PORT = 11434
_HOSTED_CONTEXT, _OLLAMA_CONTEXT, _OTHER_CONTEXT = 64_000, 4_096, 8_192
_MOST_OUTPUT = 16_000


@dataclass(frozen=True, slots=True)
class Endpoint:
    """A model at an address, with the budgets that apply there."""

    options: Options
    provider: Provider
    model: str
    address: str = field(repr=False)
    key: str = field(repr=False)
    key_variable: str
    hosted: bool
    is_ollama: bool
    context_tokens: int
    max_output_tokens: int

    @classmethod
    def of(cls, llm: Options) -> Endpoint:
        prefix, _, model = llm.name.partition(":")
        if prefix not in PROVIDERS or not model:
            raise UsageError(
                f"The model {llm.name!r} is not of the form provider:name, as in openai:gpt-5.6-luna. "
                f"The providers are {', '.join(PROVIDERS)}. For any compatible server use openai:NAME and a base URL."
            )
        provider = PROVIDERS[prefix]
        usual = (os.environ.get(provider.address_variable) or provider.address).rstrip("/")
        address = (llm.base_url or usual).rstrip("/")
        # A provider's key goes to the provider, or to the address that the user has set beside it.
        is_own = address == usual or _origin(address) == _origin(provider.address)
        variables = provider.key_variables if is_own else (_OTHER_KEY,)
        is_ollama = _origin(address)[2] == _OLLAMA_PORT or prefix == "ollama"
        hosted = provider.hosted and address == provider.address
        context = llm.context_tokens or (
            _HOSTED_CONTEXT if hosted else _OLLAMA_CONTEXT if is_ollama else _OTHER_CONTEXT
        )
        output = llm.max_output_tokens or min(context // 4, _MOST_OUTPUT)
        if output >= context:
            raise UsageError(
                f"An answer of {output:,} tokens leaves no room in a context of {context:,}. "
                "Raise context_tokens or lower max_output_tokens."
            )
        key = _key(llm, variables)
        return cls(llm, provider, model, address, key, variables[0], hosted, is_ollama, context, output)

    @property
    def identity(self) -> str:
        name, mode = self.options.name, self.options.mode
        return f"{name} {self.shown_address} {mode} {self.context_tokens} {self.max_output_tokens}"

    @property
    def shown_address(self) -> str:
        """The address without the parts that may hold a secret."""
        parts = urlsplit(self.address)
        return f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}{parts.path}"

    def redact(self, text: str) -> str:
        """The text without the key, which some servers echo."""
        for secret in filter(None, (self.key, urlsplit(self.address).password)):
            text = text.replace(secret, "***")
        return text


def _origin(address: str) -> tuple[str, str, int | None]:
    try:
        parts = urlsplit(address)
        if parts.scheme in ("http", "https") and parts.hostname:
            return parts.scheme, parts.hostname, parts.port
    except ValueError:
        pass
    raise UsageError("The model's base URL is not a web address. Write it like http://127.0.0.1:8080/v1.")


def _key(llm: Options, variables: tuple[str, ...]) -> str:
    key = (llm.api_key or next(filter(None, map(os.environ.get, variables)), "")).strip()
    if not (key.isascii() and key.isprintable()):
        raise UsageError("The model's key holds a character that no key has. Copy it again.")
    return key
