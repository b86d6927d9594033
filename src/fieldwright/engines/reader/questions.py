"""How a field is put to the reader."""

from collections import defaultdict
from collections.abc import Sequence
from heapq import nlargest
from typing import Literal

from fieldwright.engines.candidate import Slot
from fieldwright.models.reader.prompts import BOOLEAN, MOST_CHOICES, Question, question, spoken
from fieldwright.schemas.field import Field
from fieldwright.values.mention import Scalar


def topic(field: Field) -> str:
    """The field's name after that of the object that holds it."""
    *parents, name = [spoken(key) for key in field.keys if key is not None] or [spoken(field.name)]
    return name if not parents or parents[-1] in name else f"{parents[-1]} {name}"


def type_of(field: Field) -> Literal["text", "number", "date", "list"]:
    if None in field.keys:
        return "list"
    if field.choices or field.type == "boolean":
        return "text"
    return "number" if field.type != "string" else "date" if field.kind == "date" and field.kind_declared else "text"


def choices_of(field: Field) -> Sequence[Scalar]:
    return field.choices or ((True, False) if field.type == "boolean" else ())


def shortlist(slot: Slot) -> Sequence[Scalar]:
    """The choices to put to the reader, in the schema's order: all, or of very many the likeliest."""
    chances: dict[Scalar, float] = defaultdict(float)
    for candidate in slot.candidates:
        chances[candidate.value] += candidate.probability
    likeliest = set(nlargest(MOST_CHOICES, choices_of(slot.field), key=chances.__getitem__))
    return [choice for choice in choices_of(slot.field) if choice in likeliest]


def wording(choice: Scalar) -> str:
    return BOOLEAN[not choice] if isinstance(choice, bool) else str(choice)


def question_of(field: Field, choices: Sequence[Scalar] = ()) -> Question:
    description = field.description or ", ".join(field.labels[:3])
    return question(topic(field), description, type_of(field), [wording(choice) for choice in choices])
