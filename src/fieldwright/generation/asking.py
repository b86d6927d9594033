"""Have a model plan a shape and fill it, by function calls."""

import json
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

from fieldwright.errors import ModelError, Problem, UsageError
from fieldwright.formats import Format
from fieldwright.formats.paths import EVERY, Steps, spell
from fieldwright.generation.accounting import unaccounted
from fieldwright.generation.filling import leaves
from fieldwright.generation.grading import steps_of
from fieldwright.generation.shape import Shape
from fieldwright.models.llm import LLM, Reply
from fieldwright.models.usage import Usage
from fieldwright.schemas.validation import Validator

_ATTEMPTS = 3
_PROBLEMS_SHOWN = 8
_BRIEF_TEXT, _BRIEF_LIST = 60, 2

_PLANNING = "List the path and type of every value in the document that the user asks for, with the user's own names."
_PATHS: dict[Format, str] = {
    "csv": "A path is the name of a column.",
    "xml": "Paths start at the root element and look like root.child, root.@attribute or root.repeated[].child.",
}
_DOTTED_PATHS = "Paths look like key, key.child or list[].child."
_FILLING = "Give the content of the document that the user asks for. Keep every fact that the user states."
_FILL = "fill_document"
_PLAN = {
    "type": "object",
    "properties": {
        "values": {
            "type": "array",
            "minItems": 1,
            "items": {
                "type": "object",
                "properties": {
                    "path": {"type": "string"},
                    "type": {"enum": ["string", "integer", "number", "boolean"]},
                },
                "required": ["path", "type"],
                "additionalProperties": False,
            },
        }
    },
    "required": ["values"],
    "additionalProperties": False,
}


@dataclass
class Author:
    """A model at work on one request."""

    llm: LLM
    request: str
    usage: Usage = field(default_factory=Usage)

    def plan(self, known: Shape, format: Format) -> Shape:
        """The model's shape. If it overlooks a path that the request is known to name, the known shape stands."""
        settled = [place for place, _ in known.leaves()]
        including = f" Include {', '.join(map(spell, settled))}." if settled else ""
        instructions = f"{_PLANNING} {_PATHS.get(format, _DOTTED_PATHS)}{including}"
        reply = self._call(instructions, self.request, _PLAN, "plan")
        if not settled and not _planned(reply, format).members and reply.stop == "length":
            reply = self._call(instructions, self.request, _brief(_PLAN, 12), "plan")
        planned = _planned(reply, format)
        keys = {_keys(place) for place, _ in planned.walk()}
        if planned.is_leaf or (known.item and not planned.item) or not all(_keys(place) in keys for place in settled):
            return known
        for place, node in known.walk():
            planned.add((*place, node.min_items - 1) if node.item else place, node.rules)
        return planned

    def fill(self, schema: Mapping[str, Any], stated: list[str]) -> tuple[Any, list[Problem]]:
        """The model's best content for an object schema, and what is still wrong with it after repair."""
        validator, prompt, asked = Validator(dict(schema)), self.request, schema
        attempts: list[tuple[Any, list[Problem]]] = []
        for _ in range(_ATTEMPTS):
            reply = self._call(_FILLING, prompt, asked, _FILL)
            problems = [*validator.problems(reply.data or {}), *_echoes(reply.data)]
            if lost := unaccounted(" ".join(stated), reply.data):
                problems.append(Problem(None, "facts_missing", f"It leaves out {', '.join(lost[:10])}."))
            if _is_cut(reply):
                problems.append(Problem(None, "answer_cut", "The model's answer was cut off, so lists may be short."))
                asked = _brief(schema, _BRIEF_LIST)
            if reply.data and not problems:
                return reply.data, []
            if reply.data:
                attempts.append((reply.data, problems))
            prompt = f"{self.request}\n\n{_complaint(reply, problems)}"
        if not attempts:
            raise ModelError(
                f"The model {self.llm.name} gave no usable content in {_ATTEMPTS} attempts. "
                "Allow it more output tokens, or use another model."
            )
        return min(attempts, key=lambda attempt: len(attempt[1]))

    def _call(self, instructions: str, prompt: str, schema: Mapping[str, Any], name: str) -> Reply:
        reply = self.llm.call(instructions, prompt, schema, name=name)
        self.usage += reply.usage
        if reply.stop == "refusal":
            raise ModelError(f"The model {self.llm.name} refused the request. Reword it.", "model_refused")
        if reply.prompt_cut:
            raise ModelError(
                f"The server of {self.llm.name} dropped part of the request. Give the model a longer context.",
                "context_exceeded",
            )
        return reply


def _planned(reply: Reply, format: Format) -> Shape:
    shape = Shape()
    values = (reply.data or {}).get("values")
    for value in values if isinstance(values, list) else []:
        if not Validator(_PLAN).problems({"values": [value]}):
            with suppress(UsageError):
                shape.add(steps_of(value["path"], format), {"type": value["type"]})
    return shape


def _echoes(data: Any) -> Iterator[Problem]:
    """The values in which a very small model has copied the name of the function that it is calling."""
    for place, value in leaves(data):
        if isinstance(value, str) and _FILL in value.lower().replace(" ", "_"):
            yield Problem(spell(place), "invalid", "This is the function's name. Give a real value.")


def _keys(place: Steps) -> Steps:
    return tuple(step for step in place if step is not EVERY)


def _is_cut(reply: Reply) -> bool:
    """Whether the token limit fell inside the content, and not in chatter after it."""
    if reply.stop != "length":
        return False
    try:
        return not json.JSONDecoder().raw_decode(reply.text, reply.text.index("{"))
    except ValueError:
        return True


def _complaint(reply: Reply, problems: list[Problem]) -> str:
    if _is_cut(reply):
        return "Your last answer was too long. Keep every value short."
    faults = "".join(f"\n- {problem.path or 'The whole'}: {problem.message}" for problem in problems[:_PROBLEMS_SHOWN])
    return f"Your last answer was {reply.data or 'not a function call'}. Answer again, correcting this:{faults}"


def _brief(schema: Any, items: int) -> Any:
    """The schema with short texts and lists, for a model that ran on until the token limit."""
    if isinstance(schema, list):
        return [_brief(inner, items) for inner in schema]
    if not isinstance(schema, Mapping):
        return schema
    brief = {keyword: _brief(inner, items) for keyword, inner in schema.items()}
    types = [schema.get("type")] if not isinstance(schema.get("type"), list) else schema["type"]
    if "array" in types:
        brief["maxItems"] = min(max(items, schema.get("minItems", 0)), schema.get("maxItems", 2**31))
    if "string" in types and not {"enum", "format", "pattern", "minLength", "maxLength"} & schema.keys():
        brief["maxLength"] = _BRIEF_TEXT
    return brief
