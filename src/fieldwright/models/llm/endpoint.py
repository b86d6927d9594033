"""Where a model is served, once the provider's defaults and variables are applied."""

from __future__ import annotations

import os
from dataclasses import dataclass, field
from typing import TYPE_CHECKING
from urllib.parse import urlsplit

from fieldwright.errors import UsageError
from fieldwright.models.llm.providers import PROVIDERS, Provider

if TYPE_CHECKING:
    from fieldwright.models.llm.llm import LLM

_OLLAMA_PORT = 11434
_HOSTED_CONTEXT, _OLLAMA_CONTEXT, _OTHER_CONTEXT = 64_000, 4_096, 8_192
_MOST_OUTPUT = 16_000


@dataclass(frozen=True, slots=True)
class Endpoint:
    """A model at an address, with the budgets that apply there."""

    provider: Provider
    model: str
    address: str = field(repr=False)
    key: str = field(repr=False)
    hosted: bool
    is_ollama: bool
    context_tokens: int
    max_output_tokens: int

    @classmethod
    def of(cls, llm: LLM) -> Endpoint:
        prefix, _, model = llm.name.partition(":")
        if prefix not in PROVIDERS or not model:
            raise UsageError(
                f"The model {llm.name!r} is not of the form provider:name, as in openai:gpt-5.6-luna. "
                f"The providers are {', '.join(PROVIDERS)}. For any compatible server use openai:NAME and a base URL."
            )
        provider = PROVIDERS[prefix]
        address = (llm.base_url or os.environ.get(provider.address_variable) or provider.address).rstrip("/")
        is_ollama = _port(address) == _OLLAMA_PORT or prefix == "ollama"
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
        return cls(provider, model, address, _key(llm, provider), hosted, is_ollama, context, output)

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


def _port(address: str) -> int | None:
    try:
        parts = urlsplit(address)
        if parts.scheme in ("http", "https") and parts.hostname:
            return parts.port
    except ValueError:
        pass
    raise UsageError("The model's base URL is not a web address. Write it like http://127.0.0.1:8080/v1.")


def _key(llm: LLM, provider: Provider) -> str:
    key = (llm.api_key or next(filter(None, map(os.environ.get, provider.key_variables)), "")).strip()
    if not (key.isascii() and key.isprintable()):
        raise UsageError("The model's key holds a character that no key has. Copy it again.")
    return key
