"""Requests, conversations and descriptions, with the slots that they fill."""

import csv
import io
import json
import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import replace
from random import Random
from typing import Any

import yaml

from training.reader.example import Example, FieldType, Label
from training.sources.reading.labels import (
    MAX_CHARACTERS,
    YES_NO,
    filled,
    json_lines,
    labelled,
    occurrences,
    passages,
    spellings,
    tagged_text,
    wordings,
)
from training.sources.repositories import Clones, read_csv

LANGUAGES = ("en", "de", "fr", "es", "it", "nl", "pt", "pl")
_NUMERIC = {"int", "float", "integer", "number"}
_RASA_FOLD = (
    "CrossValidation/out4RasaReal/rasa_json_2018_03_22-13_01_25_169_80Train/CrossValidation/KFold_1/merged/"
    "RasaNlu_Merged_KFold_1_2018_03_22-13_01_25_169.json"
)


def _stated(fields: Mapping[str, Label], values: Mapping[str, Any], text: str) -> tuple[Label, ...]:
    """A field with no value is null. One whose value is not in the text as written is left out."""
    labels = []
    for key, field in fields.items():
        value = values.get(key)
        if value is None:
            labels.append(field)
        elif field.type == "boolean":
            labels += [replace(field, choices=YES_NO, choice=YES_NO[not value])] if isinstance(value, bool) else []
        elif field.choices:
            labels += [replace(field, choice=value)] if value in field.choices else []
        else:
            items = value if isinstance(value, list) else [value]
            spans = [occurrences(re.sub(r"^(\d+)\.0$", r"\1", str(item)), text) for item in items]
            # A small number that stands twice may be two things.
            if spans and all(each and (len(each) == 1 or len(str(value)) > 2) for each in spans):
                labels.append(filled(field, sum(spans, ()), text))
    return tuple(labels)


def _parameter(name: str, definition: Mapping[str, Any]) -> Label:
    descriptions = (definition["description"],) if definition.get("description") else ()
    names, kind = tuple(dict.fromkeys([name, *spellings(name)])), definition.get("type")
    if kind in ("bool", "boolean"):
        return Label(names, "boolean", descriptions, choices=YES_NO)
    if choices := definition.get("enum"):
        return Label(names, "choice", descriptions, choices=tuple(map(str, choices)))
    is_date = "date" in names[-1].split("_")
    field_type: FieldType = "number" if kind in _NUMERIC else "list" if kind == "array" else "text"
    return Label(names, "date" if is_date and field_type == "text" else field_type, descriptions)


def seal_tools(clones: Clones, random: Random) -> Iterator[Example]:
    """An example for each call, so that the values of a request's other calls are its distractors."""

    def rows(name: str) -> list[Any]:
        return json_lines(clones.read("fairyshine/Seal-Tools", f"Seal-Tools_Dataset/{name}.jsonl"))

    tools = {tool["api_name"]: tool["parameters"] for tool in rows("tool")}
    for row in rows("dev") + rows("test_in_domain") + rows("test_out_domain"):
        keys = [key for call in row["calling"] for key in call["parameters"]]
        for call in row["calling"]:
            values = call["parameters"]
            fields = {
                key: _parameter(key, definition)
                for key, definition in tools[call["api"]].items()
                if keys.count(key) == (key in values) and values.get(key) not in spellings(key)
            }
            yield Example(row["query"], _stated(fields, values, row["query"]), group=call["api"])


def star(clones: Clones, random: Random) -> Iterator[Example]:
    """A conversation on one task, up to a query, with what the assistant entered in it. Later values correct."""
    inputs = {
        path.removesuffix(".json"): json.loads(content)["input"]
        for path, content in clones.read_folder("RasaHQ/STAR", "apis/apis").items()
    }
    for content in clones.read_folder("RasaHQ/STAR", "dialogues").values():
        speakers = random.choice([("User", "Assistant"), ("Customer", "Agent"), ("Caller", "Operator")])
        lines, examples, tasks = [], [], set()
        for event in json.loads(content)["Events"]:
            if event["Action"] in ("utter", "pick_suggestion"):
                lines.append(f"{speakers[event['Agent'] != 'User']}: {event['Text'].strip()}")
            elif event["Action"] == "query":
                task, text = event["APIName"], "\n".join(lines)
                tasks.add(task)
                if len(tasks) > 1 or len(text) > MAX_CHARACTERS or task not in inputs:
                    break
                values = {key: _constraint(value) for each in event["Constraints"] for key, value in each.items()}
                fields = {each["Name"]: _star_field(each) for each in inputs[task] if each["Name"] != "RequestType"}
                # The assistant need not enter all that was said.
                said = {"Message"} | {
                    each["Name"]
                    for each in inputs[task]
                    if any(
                        occurrences(word, text) for word in each.get("Categories", spellings(each["Name"])[0].split())
                    )
                }
                kept = {key: field for key, field in fields.items() if key in values or key not in said}
                labels = _stated(kept, values, text)
                examples.append(
                    Example(text, tuple(each for each in labels if not _is_nested(each, labels)), group=task)
                )
        yield from examples[-1:]


def _is_nested(label: Label, labels: tuple[Label, ...]) -> bool:
    """Whether a mention lies in another field's, as the patient "Alexis" does in "Dr. Alexis"."""
    others = [span for each in labels if each is not label for span in each.spans]
    return any(first <= start and end <= last for start, end in label.spans for first, last in others)


def _constraint(source: str) -> Any:
    source = re.sub(r"^api\.is_equal_to\((.*)\)$", r"\1", source)
    if (answer := source.strip('"').lower()) in ("yes", "true", "no", "false"):
        return answer in ("yes", "true")
    try:
        return json.loads(source)
    except ValueError:
        return source


def _star_field(definition: Mapping[str, Any]) -> Label:
    readable = definition.get("ReadableName", definition["Name"])
    is_boolean = {each.lower() for each in definition.get("Categories", [])} == {"yes", "no"}
    field = _parameter(re.sub(r" \(.*", "", readable), {"type": "bool" if is_boolean else definition["Type"].lower()})
    return replace(field, names=field.names + (() if definition["Name"] == "Name" else spellings(definition["Name"])))


def home_assistant(clones: Clones, random: Random) -> Iterator[Example]:
    """The test sentences of a voice assistant. Each has one intent, which is asked for as a choice."""
    repository, fields, actions = "OHF-Voice/intents", wordings("home-assistant"), wordings("actions")
    intents = yaml.safe_load(clones.read(repository, "intents.yaml"))
    names = {intent: spellings(intent.removeprefix("Hass"))[-1] for intent in intents}
    for language in LANGUAGES:
        for path, content in clones.read_folder(repository, f"tests/{language}").items():
            if (intent := path.split("/")[0]) not in intents:
                continue
            own = wordings("home-assistant timer") if "Timer" in intent else {}
            own = wordings("home-assistant list") if "List" in intent else own
            schema = {key: field for key, field in (fields | own).items() if key in intents[intent].get("slots", {})}
            for test in yaml.load(content, yaml.CSafeLoader)["tests"]:
                # A list there holds alternatives.
                values = {key: "" if isinstance(each, list) else each for key, each in test.get("slots", {}).items()}
                if values.keys() & {"domain", "device_class"}:
                    values.setdefault("name", "")
                for text in random.sample(test["sentences"], min(8, len(test["sentences"]))):
                    action = choice(actions["action"], names[intent], list(names.values()), random)
                    yield Example(text, (*_stated(schema, values, text), action), language, intent)


def choice(field: Label, answer: str, options: list[str], random: Random) -> Label:
    """The answer among a few of the options."""
    others = [option for option in options if option != answer]
    choices = [answer, *random.sample(others, min(len(others), random.randint(2, 7)))]
    return replace(field, choices=tuple(random.sample(choices, len(choices))), choice=answer)


def nlu_evaluation(clones: Clones, random: Random) -> Iterator[Example]:
    """Requests to a home robot. A scenario's schema has the slots that it uses at least five times."""
    rows = json.loads(clones.read("xliuhw/NLU-Evaluation-Data", _RASA_FOLD))["rasa_nlu_data"]["common_examples"]
    used: dict[str, list[str]] = defaultdict(list)
    intents, fields = sorted({row["intent"] for row in rows}), wordings("nlu-evaluation")
    for row in rows:
        used[row["intent"].split("_")[0]] += [each["entity"] for each in row["entities"]]
    for row in rows:
        scenario, text = row["intent"].split("_")[0], row["text"]
        mentions = [(each["entity"], (each["start"], each["end"])) for each in row["entities"]]
        if scenario != "general" and all(
            text[each["start"] : each["end"]] == each["value"] for each in row["entities"]
        ):
            schema = {key: field for key, field in fields.items() if used[scenario].count(key) >= 5}
            intent = choice(wordings("actions")["action"], row["intent"], intents, random)
            if mentions or random.random() < 0.3:
                yield Example(text, (*labelled(schema, mentions, text), intent), group=scenario)


def multidogo(clones: Clones, random: Random) -> Iterator[Example]:
    """What a customer wrote to a service desk. A bare answer is left out, since its question is not stored."""
    for domain in ("airline", "fastfood", "finance", "insurance", "media", "software"):
        path = f"data/paper_splits/splits_annotated_at_turn_level/{domain}/train.tsv"
        content = clones.read("awslabs/multi-domain-goal-oriented-dialogues-dataset", path).decode()
        turns = defaultdict(list)
        for row in csv.DictReader(io.StringIO(content), delimiter="\t"):
            tokens, tags = row["utterance"].split(), (row["slot-labels"] or "").split()
            if len(tokens) == len(tags) and tags.count("O") >= 2:
                turns[row["conversationId"]].append(tagged_text(tokens, tags))
        for pieces in turns.values():
            for text, mentions in passages(pieces, MAX_CHARACTERS, "\n"):
                if mentions:
                    yield Example(text, labelled(wordings(f"multidogo {domain}"), mentions, text), group=domain)


def oa_mine(clones: Clones, random: Random) -> Iterator[Example]:
    """Product titles, with the attributes of their category."""
    path = "data/processed_datasets/oa-mine/{}.jsonl"
    contents = (clones.read("wbsg-uni-mannheim/ExtractGPT", path.format(split)) for split in ("train", "test"))
    rows = [row for content in contents for row in json_lines(content)]
    schemas: dict[str, dict[str, Label]] = defaultdict(dict)
    for row in rows:
        schemas[row["category"]] |= {key: Label((key, *spellings(key))) for key in row["target_scores"]}
    for row in rows:
        values = {key: list(scores) for key, scores in row["target_scores"].items() if "n/a" not in scores}
        yield Example(row["input"], _stated(schemas[row["category"]], values, row["input"]), group=row["category"])


def e2e(clones: Clones, random: Random) -> Iterator[Example]:
    """Descriptions of restaurants. Writers left facts out, so a value counts only with a cue in the text."""
    fields = dict(wordings("e2e"))
    fields["familyfriendly"] = replace(fields["familyfriendly"], choices=YES_NO)
    for row in read_csv(clones, "tuetschek/e2e-dataset", "testset_w_refs.csv"):
        text, values = row["ref"], {key.lower(): value for key, value in re.findall(r"(\w[\w ]*)\[(.*?)]", row["mr"])}
        if "familyfriendly" in values:
            is_said = re.search("famil|child|kid|adult", text, re.IGNORECASE)
            values["familyfriendly"] = values["familyfriendly"] == "yes" if is_said else ""
        yield Example(text, _stated(fields, values, text), group="restaurant")
