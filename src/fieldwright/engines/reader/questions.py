"""How a field is put to the reader. The adapter was trained on this wording: change one, and refit the other."""

import re
from collections.abc import Sequence

from fieldwright.documents.document import Span
from fieldwright.schemas.field import Field
from fieldwright.values.mention import Scalar

MAX_DESCRIPTION_WORDS = 22
MAX_CHOICE_CHARACTERS = 60
_WORD_BREAK = re.compile(r"[\W_]+|(?<=[a-z])(?=[A-Z])")
_SENTENCE_END = re.compile(r"(?<=[a-z)]{2})\.\s")


def spoken(name: str) -> str:
    """`checkInDate` or `check_in_date` as "check in date"."""
    return " ".join(_WORD_BREAK.sub(" ", name).lower().split())


def topic(field: Field) -> str:
    """The field's name after that of the object that holds it."""
    *parents, name = [spoken(key) for key in field.keys if key is not None] or [spoken(field.name)]
    return name if not parents or parents[-1] in name else f"{parents[-1]} {name}"


def gloss(field: Field) -> str:
    """The start of the description. What follows its first sentence is mostly defaults and examples."""
    sentence = _SENTENCE_END.split(field.description, maxsplit=1)[0]
    return " ".join(sentence.split()[:MAX_DESCRIPTION_WORDS]).rstrip(".")


def question(field: Field) -> str:
    """What the span model is asked."""
    name, description = topic(field), gloss(field)
    if field.type == "boolean":
        asked = f"Is it true: {name}?"
    elif field.is_item:
        asked = f"What are all the {name}?"
    elif field.type != "string":
        asked = f"What number is the {name}?"
    elif field.kind == "date" and field.kind_declared and "date" not in name:
        asked = f"What is the {name} date?"
    else:
        asked = f"What is the {name}?"
    return asked if spoken(description) in ("", name) else f"{asked} {description}"


def wording(choice: Scalar) -> str:
    """A choice as a person would write it."""
    if isinstance(choice, bool):
        return "yes" if choice else "no"
    return " ".join(str(choice).replace("_", " ").split())[:MAX_CHOICE_CHARACTERS]


def menu(choices: Sequence[Scalar]) -> tuple[str, list[Span]]:
    """A line to put before the passage, so that the span model can point at a choice, and where each one stands."""
    if not choices:
        return "", []
    text, places = "Options:", []
    for choice in choices:
        word = wording(choice)
        places.append(Span(len(text) + 1, len(text) + 1 + len(word)))
        text += f" {word},"
    return f"{text[:-1]}\n", places


def judgement(field: Field, passage: str, choices: Sequence[Scalar]) -> str:
    """What the judge is asked."""
    options = " ".join(f"- {wording(choice)}" for choice in choices)
    if field.type == "boolean":
        return f"{passage}\nBased on the text, is it true that: {gloss(field) or topic(field)}?\nOPTIONS: {options}"
    subject = f"{topic(field)} ({gloss(field)})" if field.description else topic(field)
    return f"{passage}\nWhat is the {subject}?\nOPTIONS: {options}"


def open_question(field: Field, passage: str) -> str:
    """What the judge is asked about a value that has no choices."""
    return f"{passage}\n\nWhat is the {topic(field)}? {gloss(field)}"
