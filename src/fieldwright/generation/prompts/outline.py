"""Read a whole prompt: its lists line by line, and its prose sentence by sentence."""

import re
from dataclasses import dataclass

from fieldwright.errors import LimitError
from fieldwright.formats import FORMATS, Format
from fieldwright.formats.paths import Steps
from fieldwright.generation.prompts.hints import read_given, read_hint
from fieldwright.generation.prompts.prose import Sentence
from fieldwright.generation.prompts.sketch import Sketch
from fieldwright.generation.prompts.tokens import Token, sentences, tokenize
from fieldwright.generation.prompts.vocabulary import COUNTS, STOP_WORDS
from fieldwright.generation.shape import Shape

_LONGEST_PROMPT = 100_000
_BULLET = re.compile(r"(?P<indent> *)(?P<bullet>(?:[-*+•]|\d{1,3}[.)]) +)?")
_FORMAT_NAME = re.compile(rf"\b(?:{'|'.join(FORMATS)})\b", re.IGNORECASE)
_FACT = re.compile(r"\d|\w@\w|[a-z,:] +[A-Z][a-z]")
_WHOLE_LIST = re.compile(
    r"\b(?:JSON|YAML|TOML|XML) (?:array|list) of (?:[\w-]+ ){0,2}?(?P<name>[a-z]+s),? (?:each |with)"
)
_ENUMERATION = re.compile(r"\b((?:columns|headers|fields|keys):? )([\w ]{1,60},[\w ,]{1,400})")
_ITEM = re.compile(r"(?:^|(?<=, )|(?<=and ))(?!and )[A-Za-z]+(?: (?!and )[A-Za-z]+){1,2}(?=,| and |$)")
_ROW_COUNT = re.compile(
    rf"\b({'|'.join(COUNTS)}|\d{{1,3}}) (?:[\w-]+ ){{0,2}}?(?!columns|fields|headers)[a-z]+s\b|one row"
)


@dataclass(frozen=True, slots=True)
class Outline:
    """What a prompt says about the document it asks for."""

    shape: Shape
    is_explicit: bool
    """Whether the prompt spelled every name out, so that the shape involves no guess."""
    facts: str
    """The parts of the prompt that may hold values."""
    rows: int | None
    """How many records it asks for."""


@dataclass(frozen=True, slots=True)
class _Line:
    text: str
    indent: int
    is_item: bool


def read_outline(prompt: str, format: Format) -> Outline:
    if len(prompt) > _LONGEST_PROMPT:
        raise LimitError(
            f"The prompt has {len(prompt):,} characters, past the limit of {_LONGEST_PROMPT:,}. "
            "Pass a document to take values from as the source."
        )
    lines = [_line(text) for text in prompt.replace("**", "").expandtabs(4).splitlines() if text.strip()]
    # Where a list names the keys, the prose around it is about the subject, and its ordinary words are not keys.
    listed = bool(_Reader(format).read([line for line in lines if line.is_item], marked_only=False).members)
    reader = _Reader(format)
    shape = reader.read(lines, marked_only=listed)
    count = _ROW_COUNT.search(" ".join(line.text for line in lines if not line.is_item).lower())
    rows = count and (COUNTS.get(count[1] or "one") or int(count[1]))
    if (asked := _WHOLE_LIST.search(prompt[:200])) and shape.members and format != "csv":
        shape = _as_list(shape, asked["name"], rows or 1, format)
    explicit = bool(shape.members) and not reader.sketch.guessed
    return Outline(shape, explicit, "\n".join(reader.facts), rows or None)


def _as_list(record: Shape, name: str, length: int, format: Format) -> Shape:
    """The shape of "a list of users with ...", unless the record already holds that list."""
    if name in record.members or any(
        not member.is_leaf for member in record.members.values() if len(record.members) == 1
    ):
        return record
    records = Shape(item=record, min_items=length)
    return records if format in ("json", "yaml") else Shape({name: records})


def _quote_phrases(text: str) -> str:
    """Mark the names of several words in "the columns first name, date of birth and email"."""

    def quoted(item: re.Match[str]) -> str:
        first, *rest = item[0].lower().split()
        is_name = rest and not {word for word in (first, *rest) if word not in ("first", "of")} & STOP_WORDS
        return f'"{item[0]}"' if is_name and "of" not in (first, rest[-1]) else item[0]

    return _ENUMERATION.sub(lambda found: found[1] + _ITEM.sub(quoted, found[2]), text)


def _line(text: str) -> _Line:
    start = _BULLET.match(text)
    assert start
    body = _quote_phrases(text[start.end() :].rstrip())
    entry = _entry(body)
    is_entry = entry and (entry.marked or read_hint(entry.rest).is_typed or (start["indent"] and not entry.rest))
    return _Line(body, len(start["indent"]), bool(start["bullet"] or is_entry))


@dataclass(frozen=True, slots=True)
class _Entry:
    """A line that is a name, then perhaps a description."""

    steps: Steps
    marked: bool
    rest: str


def _entry(text: str) -> _Entry | None:
    name = re.split(r"[:=(]| [-–—] ", text.replace("csv::", "", 1), maxsplit=1)[0]
    tokens, rest = tokenize(name), text.replace("csv::", "", 1)[len(name) :]
    if len(tokens) == 1 and (tokens[0].steps or tokens[0].is_word):
        return _Entry(tokens[0].steps or (tokens[0].text,), bool(tokens[0].steps), rest)
    if 1 < len(tokens) <= 3 and all(
        token.is_word and token.word not in STOP_WORDS for token in (tokens[0], tokens[-1])
    ):
        return _Entry((name.strip(),), False, rest)
    return None


class _Reader:
    def __init__(self, format: Format) -> None:
        self.sketch = Sketch(format)
        self.facts: list[str] = []

    def read(self, lines: list[_Line], *, marked_only: bool) -> Shape:
        parents: list[tuple[int, Steps]] = []
        for line in lines:
            while parents and parents[-1][0] >= (line.indent if line.is_item else -1):
                parents.pop()
            parent = parents[-1][1] if parents else ()
            if line.is_item and (entry := _entry(line.text)):
                parents.append((line.indent, self._read_entry(entry, parent)))
                continue
            last = self._read_prose(line, parent, marked_only and not line.is_item)
            if last and (line.is_item or line.text.endswith(":")):
                parents.append((line.indent if line.is_item else -1, last))
        return self.sketch.shape

    def _read_entry(self, entry: _Entry, parent: Steps) -> Steps:
        sketch, steps, hint = self.sketch, entry.steps, read_hint(entry.rest)
        if not hint.is_typed:
            hint = read_given(entry.rest) or hint
        if sketch.format == "csv":
            sketch.put_column(steps, hint)
            return ()
        if re.match(r"\W{0,4}(an )?attribute", entry.rest):
            steps = sketch.as_attribute(steps)
        parent = parent or sketch.root
        is_whole_path = parent[:1] == steps[:1] and (len(steps) > 1 or parent == sketch.root)
        return sketch.put(steps if is_whole_path else (*parent, *steps), hint)

    def _read_prose(self, line: _Line, parent: Steps, marked_only: bool) -> Steps:
        last: Steps = ()
        for tokens in sentences(tokenize(line.text)):
            sentence = Sentence(line.text, tokens, self.sketch, parent, marked_only=marked_only)
            last = sentence.read()
            self._keep_facts(line, tokens, sentence.first_name)
        return last

    def _keep_facts(self, line: _Line, tokens: list[Token], first_name: int | None) -> None:
        text = line.text[tokens[0].start : tokens[-1].end + 1 if first_name is None else first_name]
        is_heading = first_name is None and text.endswith(":") and len(tokens) < 4
        if not is_heading and _FACT.search(text := _FORMAT_NAME.sub("", text)):
            self.facts.append(text.strip())
