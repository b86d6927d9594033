"""How fields and a passage become one input. The encoders were trained on exactly this form."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

from fieldwright.models.reader.tokens import Splitter

OPEN, CLOSE = 0, 2
MOST_TOKENS = 512
MOST_PASSAGE_TOKENS = 340
MOST_FIELDS = 14
MOST_CHOICES = 24
BOOLEAN = ("yes", "no")
_MOST_QUESTION_TOKENS = 44
_MOST_DESCRIPTION_WORDS = 22
_LEADS = {"list": "all ", "number": "how much ", "date": "what date "}
_WORD_BREAK = re.compile(r"[\W_]+|(?<=[a-z])(?=[A-Z])")
_SENTENCE_END = re.compile(r"(?<=[a-z)]{2})\.\s")


@dataclass(frozen=True, slots=True)
class Question:
    text: str
    choices: tuple[str, ...] = ()
    is_list: bool = False


class Prompt(NamedTuple):
    """What precedes the passage in one pass."""

    ids: list[int]
    fields: list[range]
    """The tokens of each question."""
    choices: list[list[int]]
    """For each question, the first token of each of its choices."""


def spoken(name: str) -> str:
    """`checkInDate` or `check_in_date` as "check in date"."""
    return " ".join(_WORD_BREAK.sub(" ", name).lower().split())


def question(name: str, description: str, type_: str, choices: Sequence[str] = ()) -> Question:
    """What follows a description's first sentence is mostly defaults and examples, and is left out."""
    sentence = _SENTENCE_END.split(description, maxsplit=1)[0]
    gloss = " ".join(sentence.split()[:_MOST_DESCRIPTION_WORDS]).rstrip(".")
    text = f"{_LEADS.get(type_, '')}{spoken(name)}? {'' if spoken(gloss) == spoken(name) else gloss}"
    return Question(text.rstrip(), tuple(choice.replace("_", " ") for choice in choices), type_ == "list")


def prompts(splitter: Splitter, questions: Sequence[Question], room: int, most: int = MOST_FIELDS) -> Iterator[Prompt]:
    """The questions in order, in as few passes as they need. `room` is what the passage and its end leave."""
    prompt = Prompt([OPEN], [], [])
    for each in questions:
        ids, length, choices = _tokens(splitter, each)
        if prompt.fields and (len(prompt.ids) + len(ids) + 1 > room or len(prompt.fields) == most):
            yield prompt._replace(ids=[*prompt.ids, CLOSE])
            prompt = Prompt([OPEN], [], [])
        at = len(prompt.ids)
        prompt.ids.extend(ids)
        prompt.fields.append(range(at, at + length))
        prompt.choices.append([at + choice for choice in choices])
    if prompt.fields:
        yield prompt._replace(ids=[*prompt.ids, CLOSE])


@lru_cache(maxsize=4096)
def _tokens(splitter: Splitter, asked: Question) -> tuple[list[int], int, list[int]]:
    ids = splitter.split(asked.text).ids[:_MOST_QUESTION_TOKENS] or [OPEN]
    length, choices = len(ids), []
    # With as many choices as are allowed, the question still fits beside the longest passage.
    longest = (MOST_TOKENS - MOST_PASSAGE_TOKENS - _MOST_QUESTION_TOKENS - 4) // max(len(asked.choices), 8)
    for choice in asked.choices:
        choices.append(len(ids) + 1)
        ids += [OPEN, *(splitter.split(choice).ids or [OPEN])][:longest]
    return [*ids, CLOSE], length, choices
