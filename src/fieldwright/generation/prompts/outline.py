"""Read a whole prompt: its lists line by line, and its prose sentence by sentence."""

import re
from dataclasses import dataclass

from fieldwright.errors import LimitError
from fieldwright.formats import FORMATS, Format
from fieldwright.formats.paths import Steps
from fieldwright.generation.prompts.braces import read_braces
from fieldwright.generation.prompts.everyday import read_everyday
from fieldwright.generation.prompts.hints import read_given, read_hint
from fieldwright.generation.prompts.phrases import read_phrase
from fieldwright.generation.prompts.prose import Sentence
from fieldwright.generation.prompts.sketch import Sketch
from fieldwright.generation.prompts.tokens import Token, sentences, tokenize
from fieldwright.generation.prompts.vocabulary import COUNTS, HOLDS, STOP_WORDS, count_of
from fieldwright.generation.shape import Shape

_LONGEST_PROMPT = 100_000
_BULLET = re.compile(r"(?P<indent> *)(?P<bullet>(?:[-*+•]|\d{1,3}[.)]) +)?")
_FORMAT_NAME = re.compile(rf"\b(?:{'|'.join(FORMATS)})\b", re.IGNORECASE)
_FACT = re.compile(r"\d|\w@\w|[a-z,:] +[A-Z][a-z]")
_NUMBER = rf"{'|'.join(COUNTS)}|[0-9]{{1,6}}"
_ASKS_FOR = (
    r"(?:generate|make|create|write|produce|invent|export|give me|need|want|"
    rf"(?:list|array|table|{'|'.join(FORMATS)}) (?:of|for))"
)
_WHOLE_LIST = re.compile(
    rf"(?:\b(?:array|list) of |\b{_ASKS_FOR} (?=(?:{_NUMBER}) ))(?:[\w-]+ ){{0,3}}?(?P<name>[a-z]+s),? "
    r"(?:(?:in|as) \w+,? )?(?:each |with|like|having)",
    re.IGNORECASE,
)
# How many are wanted is no fact to take a value from.
_AMOUNT_WANTED = re.compile(rf"\b{_ASKS_FOR} \d+ |\b\d+ (?:\w+ )?(?:rows|records|entries)\b", re.IGNORECASE)
_ABOUT_SOMEONE = re.compile(r"\b(?:for|about) [A-Z][a-z].*")
_UNWANTED = re.compile(r"\b(?:(?:do not|don['’]t|never) (?:include|add)|leave out|but not?|^omit|^exclude)\b", re.I)
_ONLY_NAMES = re.compile(r"\w+(?:, ?\w+){2,}")
_TABLE_OF_KEYS = re.compile(
    r"^\| *(?:field|key|name|column|path|property)\w* *\| *type *\|.*\n[|: -]+\r?\n", re.I | re.M
)
_TABLE_ROW = re.compile(r"^\|([^|\n]+)\|([^|\n]+)\|.*", re.MULTILINE)
_ENUMERATION = re.compile(r"\b((?:columns|headers|fields|keys):? )([\w ]{1,60},[\w ,]{1,400})")
_ITEM = re.compile(r"(?:^|(?<=, )|(?<=and ))(?!and )[A-Za-z]+(?: (?!and )[A-Za-z]+){1,2}(?=,| and |$)")
_NOT_RECORDS = "columns|fields|headers|keys|years|months|weeks|days|hours|minutes|seconds|dollars|euros|pounds"
_ROW_COUNT = re.compile(rf"\b({_NUMBER}) (?!{_NOT_RECORDS})(?:[\w-]+ ){{0,2}}?(?!{_NOT_RECORDS})([a-z]+s)\b|one row")


@dataclass(frozen=True, slots=True)
class Outline:
    """What a prompt says about the document it asks for."""

    shape: Shape
    is_explicit: bool
    """Whether the prompt spelled every name out, so that the shape involves no guess."""
    is_binding: bool
    """Whether the names are the prompt's own, so that a model's plan must keep them."""
    facts: str
    """The parts of the prompt that may hold values."""
    rows: int | None
    """How many records it asks for."""


@dataclass(frozen=True, slots=True)
class _Line:
    text: str
    indent: int
    is_item: bool


def read_outline(prompt: str, format: Format, example: Shape | None = None) -> Outline:
    """What the prompt asks for. An example that came with it is the shape of one record."""
    if len(prompt) > _LONGEST_PROMPT:
        raise LimitError(
            f"The prompt has {len(prompt):,} characters, past the limit of {_LONGEST_PROMPT:,}. "
            "Pass a document to take values from as the source."
        )
    drawing = None if example else read_braces(prompt, format)
    reader = _read(drawing.around if drawing else prompt, format)
    if drawing and reader.is_explicit:
        reader.facts.append(drawing.facts)
    elif drawing:
        example = drawing.shape
    shape = (example.item if format == "csv" and example.item else example) if example else reader.sketch.shape
    count = _ROW_COUNT.search(reader.prose.lower())
    rows = count and count_of(count[1] or "one")
    if count and rows and (named := shape.members.get(count[2])) and named.item:
        named.min_items = max(named.min_items, rows)
    if (records := _records(reader)) and shape.members and format != "csv":
        shape = _as_list(shape, records, rows or 1, format)
    explicit = bool(example) or reader.is_explicit
    return Outline(shape, explicit, not reader.sketch.coined, "\n".join(reader.facts), rows or None)


def _read(prompt: str, format: Format) -> "_Reader":
    if _ONLY_NAMES.fullmatch(prompt.strip()):
        prompt = f"The fields {prompt.strip()}"
    if header := _TABLE_OF_KEYS.search(prompt):
        prompt = prompt[: header.start()] + _TABLE_ROW.sub(r"- \1: \2", prompt[header.end() :])
    lines = [_line(text) for text in prompt.replace("**", "").expandtabs(4).splitlines() if text.strip()]
    # Where a list names the keys, the prose around it is about the subject, and its ordinary words are not keys.
    listed = _Reader(format, [line for line in lines if line.is_item], marked_only=False).sketch.shape.members
    return _Reader(format, lines, marked_only=bool(listed))


def _records(reader: "_Reader") -> str:
    """The "users" of "a list of users with ...", where that list is the document and not a part of it."""
    asked = _WHOLE_LIST.search(reader.prose[:200])
    is_whole = asked and not any(
        token.word in HOLDS - {"for", "give", "need", ":"} for token in tokenize(reader.prose[: asked.start()])
    )
    return asked["name"].lower() if asked and is_whole else reader.sketch.records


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
    if _goes_on_to_another_key(rest):
        return None
    if len(tokens) == 1 and (tokens[0].steps or tokens[0].is_word):
        return _Entry(tokens[0].steps or (tokens[0].text,), bool(tokens[0].steps), rest)
    if 1 < len(tokens) <= 3 and all(
        token.is_word and token.word not in STOP_WORDS for token in (tokens[0], tokens[-1])
    ):
        return _Entry((name.strip(),), False, rest)
    return None


def _goes_on_to_another_key(rest: str) -> bool:
    """As "(string), person.age (integer)" does, which makes the line a sentence."""
    tokens = tokenize(rest)
    for at, token in enumerate(tokens[:3]):
        if token.word in (",", ";", "and") and (phrase := read_phrase(tokens, at + 1)):
            return len(phrase.steps) > 1 or phrase.hint().is_typed or phrase.note.startswith("=")
    return False


class _Reader:
    def __init__(self, format: Format, lines: list[_Line], *, marked_only: bool) -> None:
        self.sketch = Sketch(format)
        self.facts: list[str] = []
        self.prose = " ".join(line.text for line in lines if not line.is_item)
        self._read(lines, marked_only)

    @property
    def is_explicit(self) -> bool:
        return bool(self.sketch.shape.members) and not self.sketch.guessed

    def _read(self, lines: list[_Line], marked_only: bool) -> None:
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
        for whole in sentences(tokenize(line.text)):
            if not (tokens := _wanted(line.text, whole)):
                continue
            first_name = None if marked_only or line.is_item or parent else read_everyday(tokens, self.sketch)
            if first_name is None:
                sentence = Sentence(line.text, tokens, self.sketch, parent, marked_only=marked_only)
                last, first_name = sentence.read(), sentence.first_name
            self._keep_facts(line, whole, first_name)
        return last

    def _keep_facts(self, line: _Line, tokens: list[Token], first_name: int | None) -> None:
        end = tokens[-1].end + 1
        text = line.text[tokens[0].start : end if first_name is None else first_name]
        if first_name is not None and not line.is_item and (about := _ABOUT_SOMEONE.search(line.text, first_name, end)):
            text = about[0]
        is_heading = first_name is None and text.endswith(":") and len(tokens) < 4
        if not is_heading and _FACT.search(text := _FORMAT_NAME.sub("", _AMOUNT_WANTED.sub("", text))):
            self.facts.append(text.strip())


def _wanted(text: str, tokens: list[Token]) -> list[Token]:
    """The sentence, up to where it turns to what should be left out."""
    start = tokens[0].start
    unwanted = _UNWANTED.search(text[start : tokens[-1].end])
    return [token for token in tokens if token.start < start + unwanted.start()] if unwanted else tokens
