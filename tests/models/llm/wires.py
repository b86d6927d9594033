"""A fixture that runs a test once through each provider's SDK."""

from contextlib import ExitStack
from dataclasses import replace

import pytest

from fieldwright.models.llm.providers import PROVIDERS
from tests.models.llm.stand_in import StandIn


@pytest.fixture(params=["openai", "openai-responses", "anthropic", "gemini"])
def serve(request, monkeypatch):
    """`serve(script, **options)` starts a stand-in, and gives it with an `LLM` that talks to it."""
    with ExitStack() as servers:

        def start(script, hosted=False, **options):
            server = servers.enter_context(StandIn(script))
            if request.param != "openai-responses":
                return server, server.llm(
                    "openai:gpt-4o" if hosted and request.param == "openai" else request.param, **options
                )
            monkeypatch.setitem(PROVIDERS, "openai", replace(PROVIDERS["openai"], address=server.url))
            return server, server.llm("openai:gpt-5.6-luna", **options)

        yield start
