"""Model-written and model-labelled texts in eight languages, each scenario under a schema of its own.

    = room booking
    guest person, guest_name, booked_for # Who the room is for # Name of the person staying
    nights int, number_of_nights
    room single/double/suite, room_type # Kind of room
    breakfast bool, wants_breakfast
    extras list, requests # Anything else asked for
    de: Ein Doppel für [Ida Roth|guest], zwei, nein, [drei|nights] Nächte.\\nKein Frühstück. @ room=double; breakfast=no

A field's line gives its name and type, other names, and descriptions. A text's line marks each value with the field's
first name, and ends with the choices that it states. Every other field is null, but for those named as `field=?`.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from training.reader.example import Example, FieldType, Label

LANGUAGES = ("en", "de", "fr", "es", "it", "nl", "pt", "pl")
_TYPES: dict[str, FieldType] = {"int": "number", "num": "number", "date": "date", "list": "list", "bool": "boolean"}
_TEXT_KINDS = ("text", "person", "company", "city", "country", "address", "email", "phone", "id")
_TEXT = re.compile(rf"({'|'.join(LANGUAGES)}): (.+?)(?: @ ([\w.]+=.+))?")
_MARK = re.compile(r"\[([^\[\]|]+)\|([\w.+]+)\]")


@dataclass(frozen=True)
class Scenario:
    name: str
    kinds: dict[str, str]
    """Each field's type as it was written, by the field's first name."""
    examples: list[Example]


def scenarios() -> list[Scenario]:
    return [scenario for path in sorted(Path(__file__).parent.glob("*.txt")) for scenario in read_scenarios(path)]


def read_scenarios(path: Path) -> Iterator[Scenario]:
    for block in re.split(r"^= ", path.read_text("utf-8"), flags=re.MULTILINE)[1:]:
        name, *lines = filter(None, map(str.strip, block.split("\n")))
        try:
            fields = [_field(line) for line in lines if not _TEXT.fullmatch(line)]
            labels = {label.names[0]: label for _, label in fields}
            examples = [_example(name, match, labels) for match in map(_TEXT.fullmatch, lines) if match]
        except ValueError as error:
            raise ValueError(f"{path.name}, {name}: {error}") from None
        yield Scenario(name, {label.names[0]: kind for kind, label in fields}, examples)


def _field(line: str) -> tuple[str, Label]:
    head, *descriptions = line.split(" # ")
    first, *others = head.split(", ")
    name, _, kind = first.partition(" ")
    kind = kind or "text"
    if kind not in (*_TYPES, *_TEXT_KINDS) and "/" not in kind:
        raise ValueError(f"unknown type in {line!r}")
    choices = ("yes", "no") if kind == "bool" else tuple(kind.split("/")) if "/" in kind else ()
    type_ = _TYPES.get(kind, "choice" if choices else "text")
    return kind, Label((name, *others), type_, tuple(descriptions), choices=choices)


def _example(group: str, match: re.Match[str], unstated: dict[str, Label]) -> Example:
    language, marked, stated = match.groups()
    labels, text = dict(unstated), ""
    parts = _MARK.split(marked.replace("\\n", "\n"))
    for before, value, names in zip(parts[::3], parts[1::3], parts[2::3], strict=False):
        text += before + value
        for name in names.split("+"):
            if name not in labels:
                raise ValueError(f"no field {name!r} for {value!r}")
            labels[name] = replace(labels[name], spans=(*labels[name].spans, (len(text) - len(value), len(text))))
    text += parts[-1]
    if broken := re.search(r".{0,30}\|[\w.+ ]+\]", text):
        raise ValueError(f"broken mark at {broken[0]!r}")
    for name, _, choice in (each.strip().partition("=") for each in (stated or "").split(";") if each.strip()):
        if name not in labels or choice not in (*labels[name].choices, "?"):
            raise ValueError(f"no choice {name}={choice}")
        labels[name] = replace(labels[name], choice=choice)
    return Example(text, tuple(label for label in labels.values() if label.choice != "?"), language, group)
