"""Turns labelled cases into questions, passages and answers for the span model."""

import random
import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import reduce
from typing import Any

from fieldwright.documents import Span, read_text
from fieldwright.engines.reader.questions import menu, question, wording
from fieldwright.evaluation.cases import Case
from fieldwright.models.reader.tokens import Splitter
from fieldwright.schemas import Field, load_schema
from fieldwright.values import find, settle
from training.adapter.descent import TrainingExample

PASSAGE_CHARACTERS = 520
BARE_SHARE = 0.3
"""How often a field is asked by its name alone."""
_UNLABELLED = object()


def examples_of(cases: Iterable[Case], splitter: Splitter, rng: random.Random) -> Iterator[TrainingExample]:
    """An example for each labelled field outside lists of objects, unless its label cannot be found in the text."""
    for case in cases:
        text = read_text(case.source).text
        for field in load_schema(case.schema).leaves:
            label = _label(case.expected, field)
            if label is not _UNLABELLED and (example := _example(text, field, label, splitter, rng)):
                yield example


def _label(expected: dict[str, Any], field: Field) -> Any:
    if None in field.keys[:-1]:
        return _UNLABELLED
    keys = [key for key in field.keys if key is not None]
    return reduce(lambda value, key: value.get(key, _UNLABELLED) if isinstance(value, dict) else value, keys, expected)


def _example(text: str, field: Field, label: Any, splitter: Splitter, rng: random.Random) -> TrainingExample | None:
    values = [] if label is None else label if isinstance(label, list) else [label]
    choices = [True, False] if field.type == "boolean" else rng.sample(field.choices, len(field.choices))
    written = [_places(text, field, value) for value in values]
    if choices:
        if any(value not in choices for value in values) or len(text) > 1.5 * PASSAGE_CHARACTERS:
            return None
        window = Span(0, len(text))
    elif all(written):
        window = _window(text, [place for places in written for place in places], rng)
    else:
        return None

    preamble, options = menu(choices)
    asked = replace(field, description="") if rng.random() < BARE_SHARE else field
    pieces = splitter.pair(question(asked), preamble + text[window.start : window.end])
    shift, answers = len(preamble) - window.start, []
    for value, places in zip(values, written, strict=True):
        spans = [(start + shift, end + shift) for start, end in places if window.start <= start and end <= window.end]
        spans += [options[choices.index(value)]] if choices else []
        if covered := [place for span in spans if (place := pieces.covering(*span))]:
            answers.append(covered)
    return TrainingExample(pieces, answers, field.keys[-1] is None)


def _places(text: str, field: Field, value: Any) -> list[Span]:
    if isinstance(value, bool):
        return []
    if not isinstance(value, str) or field.kind_declared:
        mentions = find(field.kind, text, settle(text, None))
        if found := [Span(mention.start, mention.end) for mention in mentions if mention.value == value]:
            return found
    words = re.findall(r"\w+|\S", wording(value) if field.choices else str(value))
    pattern = r"(?<![A-Z\d])(?:(?<![a-z])|(?=[A-Z]))(?i:" + r",?\s*".join(map(re.escape, words)) + r")(?![a-z\d])"
    return [Span(*match.span()) for match in re.finditer(pattern, text)] if words else []


def _window(text: str, places: list[Span], rng: random.Random) -> Span:
    """A stretch of the text, mostly one that holds an answer."""
    if len(text) <= 1.3 * PASSAGE_CHARACTERS:
        return Span(0, len(text))
    anchor = rng.choice(places[:2]).start if places else rng.choice([0, rng.randrange(len(text))])
    start = anchor - rng.randrange(80, PASSAGE_CHARACTERS - 80)
    start = 0 if anchor < PASSAGE_CHARACTERS - 80 else text.find(" ", start) + 1
    end = text.find(" ", start + PASSAGE_CHARACTERS)
    return Span(start, len(text) if end < 0 else end)


def sample(
    examples: Iterable[TrainingExample], size: int, rng: random.Random, null_share: float = 0.38
) -> list[TrainingExample]:
    """Up to `size` examples. Most fields of most sets are null, and those teach the least."""
    answered, empty = [], []
    for example in examples:
        (answered if example.answers else empty).append(example)
    empty = rng.sample(empty, min(len(empty), round(size * null_share)))
    return empty + rng.sample(answered, min(len(answered), size - len(empty)))
