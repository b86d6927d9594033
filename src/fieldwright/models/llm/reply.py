"""One request to a model, and what can come of it."""

import json
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Literal

from fieldwright.errors import ModelError
from fieldwright.models.usage import Usage

Stop = Literal["done", "length", "refusal"]

_OPENING = re.compile(r'\{\s*["}]')


@dataclass(frozen=True, slots=True)
class Request:
    """A prompt, with the function that the model must call if there is one."""

    instructions: str
    prompt: str
    function: str | None = None
    parameters: Mapping[str, Any] = field(default_factory=dict)
    images: tuple[bytes, ...] = ()
    """JPEG files, which are shown before the prompt."""
    answer_tokens: int | None = None
    """The most that the answer can need. A model that thinks gets its whole output limit."""
    affordable_tokens: int | None = None
    """The most that the model may write, thoughts included, within the user's budget."""


@dataclass(frozen=True, slots=True)
class Reply:
    """What the model answered. Check `stop` before trusting it."""

    text: str
    data: dict[str, Any] | None = None
    """The call's arguments, not yet validated; after a length stop, those that were complete."""
    stop: Stop = "done"
    prompt_cut: bool = False
    """Whether the server's token count shows that it dropped part of the prompt."""
    usage: Usage = field(default_factory=Usage)
    saw_images: bool = False
    overthought: bool = False
    """Whether the model used up its output limit before it began to answer."""


class RequestError(ModelError):
    """A request got no answer, retries included. `usage` is what the attempts took."""

    usage = Usage()
    retry_after: float | None = None
    """The seconds that the server asked us to wait."""
    is_busy = False
    detail = ""
    """The server's own words."""


def read_arguments(text: str, function: str) -> dict[str, Any] | None:
    """The first JSON object in the text, which may be cut short or stand in prose, a fence or a call's envelope."""
    from pydantic_core import from_json

    if not (opening := _OPENING.search(text)):
        return None
    try:
        # A partial parse ignores what follows the object. The last digits before a cut may be half a number.
        data: dict[str, Any] = from_json(text[opening.start() :].rstrip("0123456789.-"), allow_partial=True)
    except ValueError:
        return None
    if data.get("name") != function:
        return data
    arguments = data.get("arguments", data.get("parameters", data))
    if isinstance(arguments, str):
        return read_arguments(arguments, function)
    return arguments if isinstance(arguments, dict) else None


def is_unfinished(text: str) -> bool:
    """Whether the text opens a JSON object and breaks off inside it."""
    try:
        if opening := _OPENING.search(text):
            json.JSONDecoder().raw_decode(text, opening.start())
    except ValueError:
        return True
    return False


def join_arguments(first: Any, second: Any) -> Any:
    """Two calls' arguments as one, since a model may make a call for each page or row."""
    if isinstance(first, dict) and isinstance(second, dict):
        return {name: join_arguments(first.get(name), second.get(name)) for name in first | second}
    if isinstance(first, list) and isinstance(second, list):
        return first + second
    return second if first is None else first
