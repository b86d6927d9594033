"""Read a sentence about things and not about keys, such as "a library with a name and a list of books"."""

from __future__ import annotations

import re
from dataclasses import dataclass, field

from fieldwright.formats import FORMATS
from fieldwright.formats.paths import EVERY, Steps
from fieldwright.generation.prompts import vocabulary as words
from fieldwright.generation.prompts.hints import Hint, read_hint
from fieldwright.generation.prompts.phrases import Cursor
from fieldwright.generation.prompts.sketch import Sketch
from fieldwright.generation.prompts.tokens import Token, tokenize

_HAS = words.HOLDS - {"for", "need", "give"} | {"consisting", "consists"}
_RELATIVES = {",", "and", "where", "which", "that", "of", "them", "should", "must", "will", "also"}
_AFTER_THE_PARTS = {",", ";", "as", "in", "for", "please"}
_IN_A_NAME = {"first", "second", "group", "output"}
_NO_NAME = words.STOP_WORDS - _IN_A_NAME | words.SEVERAL | _HAS | {"but", "about", "per", "using"}
_QUALIFIER = re.compile(r"(?:flag|in \w+|as an? \w+|(?:from|between) \d+ (?:to|and) \d+)(?= ,| and\b| *$)")
_LONGEST_NAME, _LONGEST_SENTENCE, _DEEPEST = 3, 400, 6


@dataclass(slots=True)
class _Part:
    """Something that the subject has."""

    words: list[str]
    is_marked: bool = False
    is_attribute: bool = False
    count: int = 0
    """The least number of them, or 0 unless they are a list."""
    hint: Hint = field(default_factory=Hint)
    parts: list[_Part] = field(default_factory=list)


def read_everyday(tokens: list[Token], sketch: Sketch) -> int | None:
    """Add the parts that the sentence gives its subject. Returns where they start, or None if it reads otherwise."""
    verb = next((at for at, token in enumerate(tokens) if token.word in _HAS), None)
    if verb is None or len(tokens) > _LONGEST_SENTENCE or _speaks_of_keys(tokens[:verb]):
        return None
    cursor = Cursor(tokens, verb + 1)
    cursor.take({"of", ":"})
    parts = _read_parts(cursor, 0)
    if not parts or not _ends_here(cursor):
        return None
    subject = [token.word for token in tokens[:verb]]
    opens = sketch.shape.is_leaf
    if opens and len(parts) == 1 and not (parts[0].parts or parts[0].count):
        return None
    owner = _new_owner(subject, sketch) if opens else _known_owner(subject, sketch)
    if owner is None:
        return None
    sketch.guessed |= not any(part.is_marked or part.hint.is_typed for part in parts)
    _place(parts, owner, sketch)
    return tokens[verb + 1].start


def _speaks_of_keys(subject: list[Token]) -> bool:
    """As "the race table" does, unlike "a JSON object" and "a list of books"."""
    for at, token in enumerate(subject):
        names_none = Cursor(subject, at + 1).word() == "of" or (at and subject[at - 1].word in {"of", *FORMATS})
        is_noun = token.word in words.NOUNS or token.word in words.PLURAL_NOUNS
        if token.steps or (is_noun and not names_none):
            return True
    return False


def _ends_here(cursor: Cursor) -> bool:
    """Whether the rest of the sentence adds nothing to the shape."""
    rest = cursor.tokens[cursor.at :]
    says_more = any(token.steps or token.word in words.NOUNS | _HAS | {"and"} for token in rest)
    return not rest or (cursor.word() in _AFTER_THE_PARTS and not says_more)


def _read_parts(cursor: Cursor, depth: int) -> list[_Part]:
    """An enumeration. An inner one ends with the part after its "and", and leaves the rest to the outer one."""
    parts: list[_Part] = []
    end, is_last = cursor.at, False
    while depth < _DEEPEST and (part := _read_part(cursor, depth)):
        parts.append(part)
        end = cursor.at
        if is_last and depth:
            break
        comma, is_last = cursor.take({",", ";"}), bool(cursor.take({"and", "plus"}))
        if not (comma or is_last):
            break
    cursor.at = end
    return parts


def _read_part(cursor: Cursor, depth: int) -> _Part | None:
    cursor.take(words.DETERMINERS - words.EACH)
    cursor.skip({"optional", "required", "nested", "own"}, 2)
    cursor.skip({"at", "least", "exactly"}, 2)
    count = 0
    if cursor.word() in words.LIST_NOUNS and cursor.word(1) == "of":
        cursor.at, count = cursor.at + 2, 1
    if number := words.count_of(cursor.word()):
        cursor.at, count = cursor.at + 1, number if number > 1 else count
    count = 1 if cursor.take(words.SEVERAL) else count
    if not (part := _read_name(cursor)):
        return None
    part.count, part.is_attribute = count, bool(cursor.take({"attribute"}))
    if (note := cursor.token()) and note.is_note:
        _read_note(note.text, part, depth)
        cursor.at += 1
    _read_qualifier(cursor, part)
    end = cursor.at
    if not part.parts and _take_link(cursor, part) and (parts := _read_parts(cursor, depth + 1)):
        part.parts, end = parts, cursor.at
    cursor.at = end
    if part.parts and words.is_plural(part.words[-1]):
        part.count = part.count or 1
    return part


def _read_name(cursor: Cursor) -> _Part | None:
    if (token := cursor.token()) and token.steps:
        cursor.at += 1
        return _Part([str(token.steps[0])], is_marked=True) if len(token.steps) == 1 else None
    name: list[str] = []
    while (token := cursor.token()) and token.is_word and (token.text.islower() or token.text.isupper()):
        joins = token.word == "of" and len(name) == 1 and cursor.word(1).isalpha() and cursor.word(1) not in _NO_NAME
        is_name = token.word not in _NO_NAME or (token.word == "names" and bool(name))
        if not (is_name or joins):
            break
        name.append(token.text)
        cursor.at += 1
    return _Part(name) if 0 < len(name) <= _LONGEST_NAME else None


def _read_qualifier(cursor: Cursor, part: _Part) -> None:
    """Step over "in euros", "from 1 to 5", "as a string" and "flag"."""
    if found := _QUALIFIER.match(" ".join(cursor.word(ahead) for ahead in range(5))):
        cursor.at += len(found[0].split())
        hint = read_hint("boolean" if found[0] == "flag" else found[0])
        part.hint = hint if hint.is_typed else part.hint


def _take_link(cursor: Cursor, part: _Part) -> bool:
    """Step over "with", ", each of which has", "where every book has" and the like."""
    cursor.skip(_RELATIVES)
    if each := cursor.take(words.EACH):
        cursor.skip(_RELATIVES | words.ITEM_NOUNS | {*part.words, words.singular(part.words[-1])})
    elif cursor.tokens[cursor.at - 1].word in (",", "and"):
        return False
    is_link = bool(cursor.take(_HAS - {":"}))
    cursor.take({"of"})
    part.count = part.count or int(is_link and bool(each))
    return is_link


def _read_note(note: str, part: _Part, depth: int) -> None:
    """A note gives a type, as "(integer)" does, or the parts, as "(name, email)" and "(each with a name)" do."""
    part.hint = read_hint(note)
    tokens = tokenize(note[1:-1])
    start = next((at + 1 for at, token in enumerate(tokens) if token.word in _HAS), 0)
    if (part.hint.rules or part.hint.is_list) and not start:
        return
    cursor = Cursor(tokens, start)
    parts = _read_parts(cursor, depth + 1)
    # "(small, medium, large)" lists values, so a bare list must show that it holds names.
    holds_names = start or (len(parts) > 1 and any(inner.words[-1].lower() in words.COMMON_KEYS for inner in parts))
    if parts and holds_names and cursor.token() is None:
        part.count = part.count or int(part.hint.is_list or tokens[0].word in words.EACH)
        part.parts, part.hint = parts, Hint()
    elif len(parts) > 1 and cursor.token() is None and not start:
        part.hint = Hint({"type": "string", "examples": [" ".join(value.words) for value in parts]})


def _new_owner(subject: list[str], sketch: Sketch) -> Steps:
    """The document itself, whose root element in XML is named after the subject."""
    nouns = [word for word in subject if word.isalpha() and word not in _NO_NAME | words.COMMANDS | words.DOCUMENTS]
    if nouns and words.is_plural(nouns[-1]) and words.EACH & {*subject}:
        sketch.records = nouns[-1]
    elif nouns and sketch.format == "xml" and not words.is_plural(nouns[-1]):
        sketch.root = (nouns[-1],)
    return sketch.root


def _known_owner(subject: list[str], sketch: Sketch) -> Steps | None:
    """What "each book", "the author" or "it" stands for."""
    name = [word for word in subject if word not in _RELATIVES | words.DETERMINERS]
    each = bool(subject) and subject[0] in words.EACH
    if name == ["it"] and (not sketch.topic or not isinstance(sketch.topic[-1], str)):
        return sketch.root
    if not name or not (each or subject[0] == "the"):
        return None
    place = sketch.find("_".join(name), any_number=each) or sketch.find(name[-1], any_number=each)
    if place and each and sketch.format == "xml" and words.is_singular(name[-1], str(place[-1])):
        return (*place, name[-1], EVERY)
    return (*place, EVERY) if place and each else place


def _place(parts: list[_Part], owner: Steps, sketch: Sketch) -> None:
    for part in parts:
        sketch.coined |= len(part.words) > 1
        if sketch.format == "csv":
            if not part.parts:
                sketch.put_column((" ".join(part.words),), part.hint)
            _place(part.parts, (), sketch)
            continue
        name = "_".join(part.words)
        place: Steps = (*owner, *(sketch.as_attribute((name,)) if part.is_attribute else (name,)))
        if part.count:
            wraps = sketch.format == "xml" and words.is_plural(name)
            place = (*place, *([words.singular(name)] if wraps else []), part.count - 1)
        place = sketch.put(place, part.hint)
        sketch.topic = place if part.count else sketch.topic
        _place(part.parts, place, sketch)
