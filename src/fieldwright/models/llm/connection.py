"""Requests through a provider's SDK, with retries and a bound on how many are in flight."""

from __future__ import annotations

import asyncio
import os
import threading
from concurrent.futures import Future
from dataclasses import replace
from functools import cache, lru_cache, reduce
from pathlib import Path

import httpx2
from pydantic_ai.direct import model_request
from pydantic_ai.exceptions import AgentRunError, ContentFilterError, UserError
from pydantic_ai.messages import BinaryContent, ModelRequest, ModelResponse, UserPromptPart
from pydantic_ai.models import Model, ModelRequestParameters
from pydantic_ai.output import OutputObjectDefinition
from pydantic_ai.tools import ToolDefinition

from fieldwright.errors import ModelError
from fieldwright.models.llm.adapters import model_at
from fieldwright.models.llm.cache import remember
from fieldwright.models.llm.endpoint import UNPROXIED, Endpoint
from fieldwright.models.llm.faults import attempts, translate
from fieldwright.models.llm.reply import (
    Reply,
    Request,
    RequestError,
    Stop,
    is_unfinished,
    join_arguments,
    read_arguments,
)
from fieldwright.models.llm.tokens import was_cut
from fieldwright.models.llm.tuning import Tuning
from fieldwright.models.usage import Usage

_STOPS: dict[str | None, Stop] = {"length": "length", "content_filter": "refusal"}
# The provider could not make the answer follow the schema, which the other mode or a smaller schema may mend.
_SCHEMA_STOPS = ("schema_enforcement_failed", "MALFORMED_FUNCTION_CALL")
_SCHEMA_IN_PROMPT = "Answer with one JSON object that follows this schema:\n{schema}"
_CONNECTING = threading.Lock()


class Connection:
    """One client of one model. Its coroutines all run on one loop, so its state needs no lock."""

    def __init__(self, endpoint: Endpoint) -> None:
        self._llm = llm = endpoint.options
        self._endpoint = endpoint
        self._model = _open(llm.name, endpoint)
        self._loop = _loop_of(os.getpid())
        self._slots = asyncio.Semaphore(llm.concurrency)
        # A model with fallbacks has no profile of its own.
        profile = getattr(self._model, "models", [self._model])[0].profile
        self._tuning = Tuning(endpoint, self._model, profile)
        has_native = profile.get("supports_json_schema_output", False)
        obeys_forcing = profile.get("supports_forced_tool_choice", True) and not (
            self._tuning.thinks and profile.get("forced_tool_choice_disables_thinking")
        )
        self._may_switch = llm.mode == "auto" and has_native
        # A small model evades a forced call, or runs on after it. Its server's grammar lets it do neither.
        self._native = llm.mode == "native" or (self._may_switch and (endpoint.is_small or not obeys_forcing))

    def submit(self, request: Request) -> Future[Reply]:
        return asyncio.run_coroutine_threadsafe(self._answer(request), self._loop)

    async def _answer(self, request: Request) -> Reply:
        reply = await self._send(request)
        if self._llm.cache:
            remember(Path(self._llm.cache), self._endpoint.identity, request, reply)
        return reply

    async def _send(self, request: Request) -> Reply:
        """Ask in the current mode and, if the server does not honour it, in the other, which is then kept."""
        async with self._slots:
            native = self._native
            if not self._may_switch or request.function is None:
                return await self._attempts(request, native, Usage())
            try:
                reply = await self._attempts(request, native, Usage())
            except RequestError as error:
                if error.code != "request_rejected":
                    raise
                spent = error.usage
            else:
                in_prose = reply.data is None and reply.text
                # Providers drop a call that the limit cuts, but give native output as far as it got.
                dropped = reply.stop == "length" and not (native or reply.data or reply.overthought)
                is_final = reply.stop == "refusal" or reply.prompt_cut or request.affordable_tokens
                if is_final or not ((in_prose and reply.stop == "done") or dropped):
                    return reply
                spent = reply.usage
            reply = await self._attempts(request, not native, spent)
            if reply.data is not None:
                self._native = not native
            return reply

    async def _attempts(self, request: Request, native: bool, spent: Usage) -> Reply:
        parameters, tuning = self._parameters(request, native), self._tuning

        async def attempt() -> Reply:
            nonlocal spent
            spent += Usage(requests=1)
            choices = tuning.choices(request)
            settings = tuning.settings(request, choices)
            shown = request.images if "images" in choices else ()
            pictures = [BinaryContent(image, media_type="image/jpeg") for image in shown]
            prompt = UserPromptPart([*pictures, request.prompt] if pictures else request.prompt)
            messages = [ModelRequest([prompt], instructions=request.instructions or None)]
            try:
                response = await model_request(
                    self._model, messages, model_settings=settings, model_request_parameters=parameters
                )
                reply = self._read(response, request, native)
            except ContentFilterError:
                return Reply("", stop="refusal", usage=spent)
            except Exception as error:  # The SDKs trust the server, so a malformed body can raise anything.
                failure = translate(error, self._endpoint)
            else:
                spent += reply.usage
                if _has_thought(response) or reply.overthought:
                    tuning.note_thinking()
                    if reply.stop == "length" and "bound" in choices and not request.affordable_tokens:
                        return await attempt()
                return replace(reply, usage=spent, saw_images=bool(shown))
            if failure.code == "request_rejected" and tuning.give_up(choices, failure.detail):
                return await attempt()
            # Raised outside the handler, so that the SDK's exception, which may hold the key, is not chained to it.
            failure.usage = spent
            raise failure

        return await attempts(self._llm.retries)(attempt)

    def _parameters(self, request: Request, native: bool) -> ModelRequestParameters:
        if request.function is None:
            return ModelRequestParameters()
        schema = dict(request.parameters)
        if not native:
            tool = ToolDefinition(name=request.function, parameters_json_schema=schema, kind="output")
            return ModelRequestParameters(output_mode="tool", output_tools=[tool], allow_text_output=False)
        # Self-hosted servers turn the schema into a grammar and never show it to the model.
        return ModelRequestParameters(
            output_mode="native",
            output_object=OutputObjectDefinition(schema, name=request.function),
            prompted_output_template=None if self._endpoint.hosted or self._endpoint.is_azure else _SCHEMA_IN_PROMPT,
        )

    def _read(self, response: ModelResponse, request: Request, native: bool) -> Reply:
        details = response.provider_details or {}
        reason = details.get("finish_reason", "an error")
        if reason in _SCHEMA_STOPS:
            raise UserError(f"it stopped with {reason}")
        if response.finish_reason == "error":
            raise AgentRunError(f"it stopped with {reason}")
        if not (response.parts or response.finish_reason):
            raise AgentRunError("its response is empty")
        stop = _STOPS.get(response.finish_reason, "done")
        text = response.text or str(details.get("refusal") or "")
        data = None
        if request.function and stop != "refusal":
            calls = _written_arguments(response) or [text]
            data = reduce(join_arguments, (read_arguments(call, request.function) for call in calls))
            if data is not None and is_unfinished(calls[-1]):
                stop = "length"  # Some servers report a call that the limit cut as a finished one.
        if self._may_switch and data is not None and not response.tool_calls:
            self._native = True  # A model that can evade a forced call may also run on after its JSON.
        counted = response.usage.input_tokens
        usage = Usage(0, counted, response.usage.output_tokens, self._cost(response))
        # The providers themselves refuse a prompt that is too long, and never cut it.
        prompt_cut = not self._endpoint.hosted and was_cut(f"{request.instructions}\n{request.prompt}", counted)
        overthought = stop == "length" and not (text.strip() or data) and (native or _has_thought(response))
        return Reply(text, data, stop, prompt_cut, usage, overthought=overthought)

    def _cost(self, response: ModelResponse) -> float | None:
        if not self._endpoint.hosted:
            return None
        try:
            return float(response.cost().total_price)
        except (LookupError, ValueError):
            return None


def connect(endpoint: Endpoint) -> Connection:
    """The connection that all equal models share in this process."""
    with _CONNECTING:
        return _connection(endpoint, endpoint.key, id(endpoint.options.backend), os.getpid())


@lru_cache(maxsize=64)
def _connection(endpoint: Endpoint, *whatever_else_differs: object) -> Connection:
    return Connection(endpoint)


@cache
def _loop_of(process: int) -> asyncio.AbstractEventLoop:
    """One loop for each process, since a forked child has none of its parent's threads."""
    loop = asyncio.new_event_loop()
    threading.Thread(target=loop.run_forever, name="fieldwright-llm", daemon=True).start()
    return loop


def _open(name: str, endpoint: Endpoint) -> Model:
    provider = endpoint.provider
    http = httpx2.AsyncClient(mounts=UNPROXIED, timeout=endpoint.options.timeout)
    if endpoint.is_azure or name.startswith("ollama:") or not endpoint.is_trusted:
        http.event_hooks["request"].append(_drop_account_headers)
    try:
        model = model_at(endpoint, http)
    except ImportError:
        raise ModelError(
            f"The model {name} needs the {provider.extra} extra. Run: pip install 'fieldwright[{provider.extra}]'",
            "missing_extra",
        ) from None
    except Exception as error:  # A cloud's SDK finds no region or no account.
        raise translate(error, endpoint) from None
    if endpoint.hosted and provider.needs_key and not endpoint.key:
        raise ModelError(f"The model {name} needs a key. Set {endpoint.key_variables[0]}.", "bad_key")
    return model


async def _drop_account_headers(request: httpx2.Request) -> None:
    """The SDKs take these from the environment, where they are meant for the provider alone."""
    custom = "\n".join(os.environ.get(f"{sdk}_CUSTOM_HEADERS", "") for sdk in ("OPENAI", "ANTHROPIC")).splitlines()
    for header in ("OpenAI-Organization", "OpenAI-Project", *custom):
        request.headers.pop(header.partition(":")[0].strip(), None)


def _has_thought(response: ModelResponse) -> bool:
    counts = response.usage.details
    return bool(response.thinking or counts.get("reasoning_tokens") or counts.get("thoughts_tokens"))


def _written_arguments(response: ModelResponse) -> list[str]:
    """Each distinct call's arguments as the model wrote them, which may not be whole JSON."""
    written = (call.args if isinstance(call.args, str) else call.args_as_json_str() for call in response.tool_calls)
    return list(dict.fromkeys(filter(None, written)))
