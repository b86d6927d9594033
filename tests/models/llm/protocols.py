"""The providers' wire formats, with the rules by which each rejects a request."""

import json
import re
from dataclasses import dataclass

from pydantic_core import from_json


@dataclass
class Request:
    body: dict
    instructions: str
    prompt: str
    schema: dict | None
    function: str | None
    """None when the schema was sent for native output."""
    strict: bool = False
    path: str = ""

    @property
    def images(self):
        """How many there are. Every protocol has them in base 64, in which a JPEG file starts so."""
        return len(re.findall(r"[\",][/_]9j[/_]", json.dumps(self.body)))


@dataclass
class Answer:
    data: dict | None = None
    text: str = ""
    stop: str = "done"
    """`done`, `length`, `refusal`, or `off_schema` where the protocol has such a stop."""
    cut_at: int | None = None
    """The number of characters of the JSON that are written before a length stop."""
    input_tokens: int | None = None
    output_tokens: int | None = None
    further_calls: tuple[dict, ...] = ()

    def written(self):
        return self.text if self.data is None else json.dumps(self.data)[: self.cut_at]

    def arguments(self):
        return from_json(self.written(), allow_partial=True)

    def is_call(self, request):
        return request.function is not None and self.data is not None

    def tokens(self, request):
        read = len(request.instructions + request.prompt + json.dumps(request.schema)) // 3
        return read if self.input_tokens is None else self.input_tokens, self.output_tokens or len(self.written()) // 3


def _nodes(schema):
    if isinstance(schema, dict):
        yield schema
        for key in ("properties", "$defs"):
            for child in schema.get(key, {}).values():
                yield from _nodes(child)
        for child in (schema.get("items"), *schema.get("anyOf", ())):
            yield from _nodes(child)


def _optional(node):
    return set(node.get("properties", ())) - set(node.get("required", ()))


def _text(content):
    return content if isinstance(content, str) else "".join(part.get("text", "") for part in content)


def _turns(messages, *roles):
    return "\n".join(_text(message["content"]) for message in messages if message["role"] in roles)


def strict_objection(request):
    """Why OpenAI would refuse the schema in strict mode."""
    for node in _nodes(request.schema) if request.strict else ():
        if "properties" in node and (_optional(node) or node.get("additionalProperties") is not False):
            return "Every property must be required, and additionalProperties false."
        if "(?" in node.get("pattern", "") or node.keys() & {"default", "oneOf", "uniqueItems", "patternProperties"}:
            return "The schema uses an unsupported keyword or a lookaround."
    return None


class Chat:
    path = "/chat/completions"
    objection = staticmethod(strict_objection)

    @staticmethod
    def read(body):
        function = body["tools"][0]["function"] if body.get("tools") else {}
        native = body.get("response_format", {}).get("json_schema", {})
        return Request(
            body,
            _turns(body["messages"], "system", "developer"),
            _turns(body["messages"], "user"),
            function.get("parameters") or native.get("schema"),
            function.get("name"),
            bool((function or native).get("strict")),
        )

    @staticmethod
    def write(request, answer):
        message, finish = {"role": "assistant", "content": answer.written()}, "stop"
        if answer.stop == "refusal":
            message |= {"content": None, "refusal": answer.text}
        elif answer.is_call(request):
            calls = [
                {"id": f"call_{number}", "type": "function", "function": {"name": request.function, "arguments": text}}
                for number, text in enumerate([answer.written(), *map(json.dumps, answer.further_calls)])
            ]
            message |= {"content": None, "tool_calls": calls}
            finish = "tool_calls"
        read, written = answer.tokens(request)
        finish = "length" if answer.stop == "length" else finish
        return {
            "id": "chatcmpl-1",
            "object": "chat.completion",
            "created": 1,
            "model": request.body["model"],
            "choices": [{"index": 0, "message": message, "finish_reason": finish, "logprobs": None}],
            "usage": {"prompt_tokens": read, "completion_tokens": written, "total_tokens": read + written},
        }


class Responses:
    path = "/responses"
    objection = staticmethod(strict_objection)

    @staticmethod
    def read(body):
        function = (body.get("tools") or [{}])[0]
        native = body.get("text", {}).get("format", {})
        return Request(
            body,
            body.get("instructions") or _turns(body["input"], "system", "developer"),
            _turns(body["input"], "user"),
            function.get("parameters") or native.get("schema"),
            function.get("name"),
            bool((function or native).get("strict")),
        )

    @staticmethod
    def write(request, answer):
        part = {"type": "output_text", "text": answer.written(), "annotations": [], "logprobs": None}
        if answer.stop == "refusal":
            part = {"type": "refusal", "refusal": answer.text}
        item = {"type": "message", "id": "msg_1", "role": "assistant", "status": "completed", "content": [part]}
        if answer.is_call(request):
            item = {"type": "function_call", "call_id": "1", "name": request.function, "arguments": answer.written()}
        read, written = answer.tokens(request)
        return {
            "id": "resp_1",
            "object": "response",
            "created_at": 1_790_000_000,
            "model": request.body["model"],
            "status": "incomplete" if answer.stop == "length" else "completed",
            "incomplete_details": {"reason": "max_output_tokens"} if answer.stop == "length" else None,
            "output": [item],
            "usage": {"input_tokens": read, "output_tokens": written, "total_tokens": read + written},
        }


class Messages:
    path = "/v1/messages"

    @staticmethod
    def read(body):
        tool = (body.get("tools") or [{}])[0]
        native = body.get("output_config", {}).get("format", {})
        return Request(
            body,
            _text(body.get("system", "")),
            _turns(body["messages"], "user"),
            tool.get("input_schema") or native.get("schema"),
            tool.get("name"),
            bool(native or tool.get("strict")),
        )

    @staticmethod
    def objection(request):
        body, nodes = request.body, list(_nodes(request.schema)) if request.strict else []
        if "temperature" in body or "max_tokens" not in body:
            return "temperature is not supported, and max_tokens is required."
        if body["model"].endswith("5-5") and body.get("tool_choice", {}).get("type") in ("any", "tool"):
            return "This model does not support forced tool use."
        unions = sum("anyOf" in node or isinstance(node.get("type"), list) for node in nodes)
        if unions > 16 or sum(len(_optional(node)) for node in nodes) > 24:
            return "The schema has too many optional or union-typed parameters."
        return "pattern is not supported." if any("pattern" in node for node in nodes) else None

    @staticmethod
    def write(request, answer):
        block, stop = {"type": "text", "text": answer.written()}, "end_turn"
        if answer.is_call(request):
            block = {"type": "tool_use", "id": "toolu_1", "name": request.function, "input": answer.arguments()}
            stop = "tool_use"
        read, written = answer.tokens(request)
        stops = {"length": "max_tokens", "refusal": "refusal", "off_schema": "schema_enforcement_failed"}
        return {
            "id": "msg_1",
            "type": "message",
            "role": "assistant",
            "model": request.body["model"],
            "content": [block],
            "stop_reason": stops.get(answer.stop, stop),
            "usage": {"input_tokens": read, "output_tokens": written},
        }


class GenerateContent:
    path = ":generateContent"

    @staticmethod
    def read(body):
        function = body["tools"][0]["functionDeclarations"][0] if body.get("tools") else {}
        parameters = function.get("parametersJsonSchema") or function.get("parameters_json_schema")
        return Request(
            body,
            _text(body.get("systemInstruction", {}).get("parts", "")),
            "\n".join(_text(turn["parts"]) for turn in body["contents"]),
            parameters or body["generationConfig"].get("responseJsonSchema"),
            function.get("name"),
        )

    @staticmethod
    def objection(request):
        return "pattern is not supported." if any("pattern" in node for node in _nodes(request.schema)) else None

    @staticmethod
    def write(request, answer):
        part = {"text": answer.written()}
        if answer.is_call(request):
            part = {"functionCall": {"name": request.function, "args": answer.arguments()}}
        read, written = answer.tokens(request)
        stops = {"length": "MAX_TOKENS", "refusal": "SAFETY", "off_schema": "MALFORMED_FUNCTION_CALL"}
        finish = stops.get(answer.stop, "STOP")
        return {
            "candidates": [{"content": {"role": "model", "parts": [part]}, "finishReason": finish}],
            "usageMetadata": {"promptTokenCount": read, "candidatesTokenCount": written},
            "modelVersion": "gemini-3.8-flash",
        }


class Converse:
    path = "/converse"

    @staticmethod
    def read(body):
        tool = body.get("toolConfig", {}).get("tools", [{}])[0].get("toolSpec", {})
        native = body.get("outputConfig", {}).get("textFormat", {}).get("structure", {}).get("jsonSchema", {})
        schema = tool["inputSchema"]["json"] if tool else json.loads(native.get("schema", "null"))
        return Request(body, _text(body.get("system", "")), _turns(body["messages"], "user"), schema, tool.get("name"))

    @staticmethod
    def objection(request):
        return None

    @staticmethod
    def write(request, answer):
        block, stop = {"text": answer.written()}, "end_turn"
        if answer.is_call(request):
            block, stop = (
                {"toolUse": {"toolUseId": "1", "name": request.function, "input": answer.arguments()}},
                "tool_use",
            )
        read, written = answer.tokens(request)
        return {
            "output": {"message": {"role": "assistant", "content": [block]}},
            "stopReason": "max_tokens" if answer.stop == "length" else stop,
            "usage": {"inputTokens": read, "outputTokens": written, "totalTokens": read + written},
            "metrics": {"latencyMs": 1},
        }


PROTOCOLS = (Chat, Responses, Messages, GenerateContent, Converse)
