"""Labels from what the sources store: values, spans and tagged tokens."""

import configparser
import json
import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any, cast

from training.reader.example import FieldType, Label

Span = tuple[int, int]
Mentions = list[tuple[str, Span]]
"""The source's own name for a field, and where the text gives it."""

MAX_CHARACTERS = 1500
YES_NO = ("yes", "no")
_CLOSES = re.compile(r"[,.;:!?%)\]”]+|['’](s|m|re|ve|ll|d)|n't")
_TREEBANK = {"-LRB-": "(", "-RRB-": ")", "-LSB-": "[", "-RSB-": "]", "``": '"', "''": '"'}


@cache
def wordings(schema: str) -> dict[str, Label]:
    """The fields of a section of wordings.ini, as yet without values."""
    parser = configparser.ConfigParser(delimiters=["="], interpolation=None)
    parser.read(Path(__file__).with_name("wordings.ini"), "utf-8")
    fields = {}
    for key, line in parser[schema].items():
        kind, names, *descriptions = line.split(" | ")
        fields[key] = Label(tuple(names.split(", ")), cast(FieldType, kind), tuple(descriptions))
    return fields


def json_lines(content: bytes) -> list[Any]:
    return [json.loads(line) for line in content.splitlines()]


def spellings(name: str) -> tuple[str, ...]:
    """A source's name, in words and in snake case."""
    words = re.sub(r"[\W_]+", " ", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name)).lower().split()
    return tuple(dict.fromkeys([" ".join(words), "_".join(words)]))


def occurrences(value: object, text: str) -> tuple[Span, ...]:
    """Where the value stands in the text, other than as a part of a word or a number."""
    if not (phrase := str(value).strip()):
        return ()
    pattern = rf"(?<!\w)(?<!\d[.,:]){re.escape(phrase)}(?!\w|[.,:]\d)"
    return tuple(found.span() for found in re.finditer(pattern, text, re.IGNORECASE))


def filled(field: Label, spans: Iterable[Span], text: str) -> Label:
    """A field with several different values becomes a list."""
    ordered = tuple(sorted(set(spans)))
    has_several = len({text[start:end].lower() for start, end in ordered}) > 1
    return replace(field, spans=ordered, type="list" if has_several else field.type)


def labelled(fields: Mapping[str, Label], mentions: Mentions, text: str) -> tuple[Label, ...]:
    """Every field, for a text whose annotation is exhaustive."""
    spans = defaultdict(list)
    for key, span in mentions:
        spans[key.lower()].append(span)
    return tuple(filled(field, spans[key], text) for key, field in fields.items())


def detokenised(tokens: Sequence[str], joiners: Collection[str] = ()) -> tuple[str, list[Span]]:
    """Running text, and each token's place in it. `joiners` take no space on either side."""
    text, places, is_quoting, is_glued = "", [], False, True
    for token in (_TREEBANK.get(token, token) for token in tokens):
        is_quoting ^= token == '"'
        if not (is_glued or token in joiners or _CLOSES.fullmatch(token) or (token == '"' and not is_quoting)):
            text += " "
        places.append((len(text), len(text) + len(token)))
        text += token
        is_glued = token in {"(", "[", "$", "„", *joiners} or (token == '"' and is_quoting)
    return text, places


def tagged_text(tokens: Sequence[str], tags: Sequence[str]) -> tuple[str, Mentions]:
    """The tags are BIO, or bare types."""
    text, places = detokenised(tokens)
    mentions: Mentions = []
    previous = "O"
    for tag, (start, end) in zip(tags, places, strict=True):
        kind = re.sub("^[BI]-", "", tag)
        if kind != "O":
            continues = kind == previous and not tag.startswith("B-")
            mentions.append((kind, (mentions.pop()[1][0] if continues else start, end)))
        previous = kind
    return text, mentions


def passages(pieces: Iterable[tuple[str, Mentions]], length: int, gap: str = " ") -> Iterator[tuple[str, Mentions]]:
    """Consecutive pieces, joined up to about that many characters."""
    text, mentions = "", cast(Mentions, [])
    for piece, found in pieces:
        if text and len(text) + len(piece) > length:
            yield text, mentions
            text, mentions = "", []
        text += gap if text else ""
        mentions += [(key, (start + len(text), end + len(text))) for key, (start, end) in found]
        text += piece
    if text:
        yield text, mentions
