"""Requests with the schema of what they ask for: BFCL's function calls and SGD's dialogues."""

import json
import re
from functools import cache
from typing import Any

from training.sources.repositories import Clones
from training.sources.selection import Converted, Entry, text_case
from training.sources.text import as_written

BFCL, SGD = "ShishirPatil/gorilla", "google-research-datasets/dstc8-schema-guided-dialogue"
BFCL_DATA = "berkeley-function-call-leaderboard/bfcl_eval/data"
_TYPES = {"dict": "object", "float": "number", "tuple": "array", "any": None}
_ISO_DATE = re.compile(r"\d{4}-\d\d-\d\d")
_SPEAKERS = {"USER": "User", "SYSTEM": "Assistant"}


def bfcl(clones: Clones, entry: Entry) -> Converted:
    name = entry.id.removeprefix("bfcl-")
    group = name.rpartition("_")[0]
    request, answer = (_by_id(clones, f"{folder}BFCL_v4_{group}.json")[name] for folder in ("", "possible_answer/"))
    [(called, accepted)] = answer["ground_truth"][0].items()
    function = {each["name"]: each for each in request["function"]}[called]
    schema = {"title": called, "description": function["description"], **_schema(function["parameters"])}
    text = request["question"][0][-1]["content"].strip()
    expected = {}
    for field, definition in schema["properties"].items():
        spellings = accepted.get(field, [""])
        is_choice = "enum" in definition.get("items", definition)
        stated = [(value, found) for value in spellings if (found := _stated(value, text)) is not None]
        if stated:
            value, found = max(stated, key=lambda pair: len(str(pair[1])))
            expected[field] = value if is_choice else found
            if _ISO_DATE.fullmatch(str(found)):
                definition["format"] = "date"
        elif "" in spellings:
            expected[field] = None
    return Converted({"input": text}, schema, expected, group)


@cache
def _by_id(clones: Clones, path: str) -> dict[str, Any]:
    return {each["id"]: each for each in map(json.loads, clones.read(BFCL, f"{BFCL_DATA}/{path}").splitlines())}


def _schema(parameter: dict[str, Any]) -> dict[str, Any]:
    schema = {"type": _TYPES.get(parameter["type"], parameter["type"])}
    schema |= {key: parameter.get(key) for key in ("description", "enum")}
    if "items" in parameter:
        schema["items"] = _schema(parameter["items"])
    if "properties" in parameter:
        schema["properties"] = {name: _schema(each) for name, each in parameter["properties"].items()}
    return {key: value for key, value in schema.items() if value is not None}


def _stated(value: Any, text: str) -> Any:
    """The value as the text has it, or None."""
    if isinstance(value, list):
        items = [None if isinstance(item, list) else _stated(item, text) for item in value]
        return items if items and None not in items else None
    if isinstance(value, str):
        return value if _ISO_DATE.fullmatch(value) and value[:4] in text else as_written(value, text)
    figures = [float(figure.replace(",", "")) for figure in re.findall(r"-?\d+(?:,\d{3})*(?:\.\d+)?", text)]
    return value if type(value) in (int, float) and value in figures else None


def sgd(clones: Clones, entry: Entry) -> Converted:
    """An id ends in `t` and a user's turn, or in `d` and the last turn of a dialogue's opening."""
    _, split, name, place = entry.id.split("-")
    turns = _dialogues(clones, f"{split}/dialogues_{int(name.partition('_')[0]):03}.json")[name][: int(place[1:]) + 1]
    *_, [frame] = turns[-1]
    if place.startswith("t"):
        turns, group = turns[-2:], "turn"
        values = {action["slot"]: action["values"] for action in frame["actions"] if action["act"] == "INFORM"}
    else:
        values, group = frame["state"]["slot_values"], "dialogue"
    text = "\n".join(f"{_SPEAKERS[speaker]}: {utterance}" for speaker, utterance, _ in turns)
    schema, expected = _services(clones, split)[frame["service"]], {}
    for field, definition in schema["properties"].items():
        read = {"integer": int, "boolean": "True".__eq__}.get(definition["type"], str)
        if field not in values:
            expected[field] = None
        elif len({value.lower() for value in values[field]}) == 1 and values[field] != ["dontcare"]:
            expected[field] = read(min(values[field], key=lambda value: (value not in text, text.find(value))))
    return text_case(text, schema, expected, group)


@cache
def _dialogues(clones: Clones, path: str) -> dict[str, Any]:
    return {
        dialogue["dialogue_id"]: [
            (turn["speaker"], turn["utterance"], turn["frames"] if turn["speaker"] == "USER" else None)
            for turn in dialogue["turns"]
        ]
        for dialogue in json.loads(clones.read(SGD, path))
    }


@cache
def _services(clones: Clones, split: str) -> dict[str, Any]:
    """Each service's input slots, as a schema."""
    schemas = {}
    for service in json.loads(clones.read(SGD, f"{split}/schema.json")):
        inputs = {slot for each in service["intents"] for slot in (*each["required_slots"], *each["optional_slots"])}
        schemas[service["service_name"]] = {
            "title": service["service_name"],
            "description": service["description"],
            "type": "object",
            "properties": {slot["name"]: _slot(slot) for slot in service["slots"] if slot["name"] in inputs},
        }
    return schemas


def _slot(slot: dict[str, Any]) -> dict[str, Any]:
    choices, definition = slot["possible_values"], {"type": "string", "description": slot["description"]}
    if not slot["is_categorical"]:
        return definition
    if set(choices) == {"True", "False"}:
        return definition | {"type": "boolean"}
    return definition | ({"type": "integer"} if all(map(str.isdigit, choices)) else {"enum": choices})
