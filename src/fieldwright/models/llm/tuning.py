"""The settings of a request. A name does not always tell what a model takes, so they follow what its server says."""

from __future__ import annotations

import re
from typing import Any, cast

from pydantic_ai.models import Model
from pydantic_ai.profiles import ModelProfile
from pydantic_ai.settings import ModelSettings

from fieldwright.models.llm.endpoint import Endpoint
from fieldwright.models.llm.reply import Request

_OBJECTIONS = {
    "max_tokens": re.compile(r"max_tokens.*max_completion_tokens.* instead", re.IGNORECASE),
    "temperature": re.compile("temperature", re.IGNORECASE),
    "reasoning": re.compile(r"\A(?!.*tool).*(reasoning|think)", re.IGNORECASE),
    "images": re.compile(r"image|vision|multi-?modal", re.IGNORECASE),
}
"""How a server words its refusal of each choice that we made unasked."""


class Tuning:
    def __init__(self, endpoint: Endpoint, model: Model, profile: ModelProfile) -> None:
        self._endpoint, self._llm = endpoint, endpoint.options
        self._own = {**(model.settings or {}), **self._llm.settings}
        self._is_known = bool(profile.get("supports_thinking"))
        self._has_effort = not self._is_known and type(model).__name__ in ("OpenAIChatModel", "OllamaModel")
        self._takes_retries = "max_retries" not in model.unsupported_settings
        self._refused: set[str] = set()
        sets_own = any("thinking" in name or "reasoning" in name for name in self._own)
        # A deployment's name may hide a model that thinks. Ollama turns it on, and gpt-oss cannot do without.
        unasked = profile.get("thinking_enabled_by_default") or endpoint.is_azure or "gpt-oss" in endpoint.model
        usual = None if sets_own else "low" if unasked else "off" if endpoint.is_ollama else None
        self._level, self._may_lower = self._llm.reasoning or usual, not sets_own
        self.thinks = sets_own or self._level not in (None, "off")

    def choices(self, request: Request) -> set[str]:
        """Those that are made for this request."""
        is_bounded = (request.answer_tokens or self._most(request)) < self._most(request) and not self.thinks
        made = {
            "max_tokens": True,
            "bound": is_bounded,
            "temperature": not (self._is_known or self._endpoint.is_azure),
            "reasoning": self._level,
            "images": request.images,
        }
        return {name for name, is_made in made.items() if is_made} - self._refused

    def settings(self, request: Request, choices: set[str]) -> ModelSettings:
        most = request.answer_tokens if "bound" in choices else self._most(request)
        settings: dict[str, Any] = {"request_timeout": self._llm.timeout}
        if self._takes_retries:
            settings |= {"timeout": self._llm.timeout, "max_retries": 0}
        settings |= {"max_tokens": most} if "max_tokens" in choices else {"extra_body": {"max_completion_tokens": most}}
        if "temperature" in choices:
            settings["temperature"] = 0.0
        if "reasoning" in choices and self._has_effort:
            settings["openai_reasoning_effort"] = "none" if self._level == "off" else self._level
        elif "reasoning" in choices:
            settings["thinking"] = self._level != "off" and self._level
        return cast(ModelSettings, settings | self._own)

    def note_thinking(self) -> None:
        """From now on the model is asked to think little, and has room for it."""
        self.thinks = True
        self._level = self._level or ("low" if self._may_lower else None)

    def give_up(self, choices: set[str], objection: str) -> bool:
        """Drop the choices that the server objects to, and say whether there were any."""
        asked_for = {"reasoning": self._llm.reasoning, "images": self._llm.vision}
        refused = {name for name, words in _OBJECTIONS.items() if words.search(objection) and not asked_for.get(name)}
        self._refused |= refused & choices
        return bool(refused & choices)

    def _most(self, request: Request) -> int:
        return request.affordable_tokens or self._endpoint.max_output_tokens
