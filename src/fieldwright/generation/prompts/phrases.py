"""Read one noun phrase that may name a key, such as "each entry of the `tracks` list"."""

from dataclasses import dataclass

from fieldwright.formats.paths import EVERY, Step, Steps
from fieldwright.generation.prompts import vocabulary as words
from fieldwright.generation.prompts.hints import Hint, read_given, read_hint
from fieldwright.generation.prompts.tokens import Token


@dataclass(slots=True)
class Phrase:
    """A name, and what the words around it say."""

    steps: Steps = ()
    end: int = 0
    """The index of the token after the phrase."""
    marked: bool = False
    """Whether quotes or spelling set the name apart."""
    noun: str = ""
    """What the name is called, in the singular: "field", "list"..."""
    plural_before: bool = False
    plural_after: bool = False
    determined: bool = False
    is_root: bool = False
    is_list: bool = False
    each: bool = False
    index: int | None = None
    count: int = 0
    note: str = ""

    @property
    def strong(self) -> bool:
        """Whether this is a name wherever it stands, rather than only in the right company."""
        return self.marked or bool(self.noun)

    @property
    def name(self) -> str:
        return next(step for step in reversed(self.steps) if isinstance(step, str))

    @property
    def picks_item(self) -> bool:
        return self.each or self.index is not None

    def hint(self) -> Hint:
        return read_given(self.note) or read_hint(self.note)

    @property
    def item_step(self) -> Step:
        return EVERY if self.index is None else self.index


class Cursor:
    """A position in one sentence."""

    def __init__(self, tokens: list[Token], at: int) -> None:
        self.tokens, self.at = tokens, at

    def word(self, ahead: int = 0) -> str:
        """The lower-case word there; empty for a marked name and past the end."""
        return self.tokens[self.at + ahead].word if self.at + ahead < len(self.tokens) else ""

    def token(self) -> Token | None:
        return self.tokens[self.at] if self.at < len(self.tokens) else None

    def take(self, options: frozenset[str] | set[str] | dict[str, int] | dict[str, str]) -> str:
        """Step over the word if it is one of these."""
        if (word := self.word()) not in options:
            return ""
        self.at += 1
        return word

    def skip(self, options: frozenset[str] | set[str], most: int = 6) -> None:
        for _ in range(most):
            self.take(options)


def read_phrase(tokens: list[Token], start: int) -> Phrase | None:
    """The phrase that starts at this token, if it has a word that could be a name."""
    cursor, phrase = Cursor(tokens, start), Phrase()
    _read_determiners(cursor, phrase)
    picks_item = phrase.picks_item or cursor.word() in ("item", "entry")
    if picks_item and cursor.word() in words.ITEM_NOUNS and cursor.word(1) in words.INSIDE:
        phrase.is_list = True
        cursor.at += 2
        cursor.take(words.DETERMINERS)
    owner = token.owner if (token := cursor.token()) and cursor.word(2) in words.NOUNS else ""
    cursor.at += bool(owner)
    _read_leading_noun(cursor, phrase)
    token = cursor.token()
    if token is None or not (token.steps or _could_be_name(cursor)):
        return None
    phrase.steps, phrase.marked = token.steps or (token.text,), bool(token.steps)
    phrase.steps = (owner, *phrase.steps) if owner else phrase.steps
    cursor.at += 1
    _read_trailing_noun(cursor, phrase)
    if phrase.note and not phrase.strong:  # "A string giving..." is a type, then prose.
        return None
    if (token := cursor.token()) and token.is_note:
        phrase.note = f"{phrase.note} {token.text}".strip()
        phrase.is_root |= "root" in token.word
        cursor.at += 1
    _read_value_or_type(cursor, phrase)
    phrase.is_list |= phrase.noun in words.LIST_NOUNS
    phrase.end = cursor.at
    return phrase


def _read_value_or_type(cursor: Cursor, phrase: Phrase) -> None:
    """As in `debug = false`, `app.port is 8080`, `set app.name to "Shop"` and `age: integer`."""
    link, after = cursor.word(), Cursor(cursor.tokens, cursor.at + 1)
    if link not in ("=", ":", "is", "to") or not (token := after.token()):
        return
    after.at += 1
    is_all = after.token() is None or after.word() in (",", ";", "and")
    is_literal = token.text[0] in "\"'-0123456789" or token.word in ("true", "false")
    if link == "=" or (is_all and is_literal and phrase.marked and (link != ":" or len(phrase.steps) > 1)):
        phrase.note, phrase.marked, cursor.at = f"={token.text}", True, after.at
    elif link == ":" and is_all and token.word in words.TYPE_WORDS | {"number", "str"}:
        phrase.note, cursor.at = token.text, after.at
    elif link == ":" and token.word in words.LIST_NOUNS and after.word() == "of" and after.word(2) in ("", ",", "and"):
        phrase.note, cursor.at = f"list of {after.word(1)}", min(after.at + 2, len(cursor.tokens))


def _read_determiners(cursor: Cursor, phrase: Phrase) -> None:
    determiner = cursor.take(words.DETERMINERS | {"whose"})
    phrase.each = determiner in words.EACH
    phrase.index = words.ORDINALS.get(cursor.take(words.ORDINALS))
    if not phrase.each:
        phrase.count = words.COUNTS.get(cursor.take(words.COUNTS), 0)
    phrase.determined = bool(determiner or phrase.count)


def _read_leading_noun(cursor: Cursor, phrase: Phrase) -> None:
    if _is_modifier_as_name(cursor):
        return
    cursor.skip(words.MODIFIERS | {"json", "yaml", "xml", "toml", "csv"}, 3)
    phrase.note = cursor.take(words.TYPE_WORDS)
    start = cursor.at
    phrase.is_root = bool(cursor.take({"root"}))
    noun = cursor.take(words.NOUNS) or cursor.take(words.PLURAL_NOUNS) or ("root" if phrase.is_root else "")
    if noun in words.LIST_NOUNS and cursor.word() == "of" and cursor.word(2) in words.NAMING:
        cursor.at += 2
    named = noun and cursor.take(words.NAMING | {":"})
    is_linked = noun and noun not in words.LIST_NOUNS and cursor.take({"is", "are"})
    token = cursor.token()
    plural = noun in words.PLURAL_NOUNS
    # "The key features of" and "the field is optional" name nothing.
    is_verb = cursor.word().endswith(("ing", "ed")) and cursor.word(1) in words.DETERMINERS | {"as"}
    likely = (token and token.steps) or named or plural or phrase.is_root or (phrase.determined and not is_linked)
    if (
        noun
        and not is_verb
        and (likely or (is_linked and phrase.index is not None))
        and token
        and (token.is_word or token.steps)
    ):
        phrase.noun, phrase.plural_before = words.PLURAL_NOUNS.get(noun, noun), plural
        phrase.index = None if is_linked else phrase.index
    else:
        cursor.at, phrase.is_root = start, False


def _could_be_name(cursor: Cursor) -> bool:
    if cursor.at == 0 and cursor.word() in words.COMMANDS and cursor.word(1)[:1] not in (",", ":", "("):
        return False
    is_plain = cursor.tokens[cursor.at].is_word and cursor.word() not in words.STOP_WORDS
    return is_plain or _is_modifier_as_name(cursor)


def _is_modifier_as_name(cursor: Cursor) -> bool:
    """As in "the optional field is a boolean", unlike "the optional field `notes`"."""
    is_placed = cursor.word(2) in {",", "must", "should"} | words.INSIDE
    return cursor.word() in ("optional", "required") and cursor.word(1) in words.FIELD_NOUNS and is_placed


def _read_trailing_noun(cursor: Cursor, phrase: Phrase) -> None:
    if [cursor.word(0), cursor.word(1), cursor.word(2)] == ["as", "the", "root"]:
        cursor.at += 2
    phrase.is_root |= bool(cursor.take({"root"}))
    if cursor.take({"child"}):
        phrase.noun = "element"
    if phrase.picks_item:
        cursor.take({"entry", "item"})
    noun = cursor.take(words.NOUNS) or cursor.take(words.PLURAL_NOUNS) or ("root" if phrase.is_root else "")
    if noun:
        phrase.noun, phrase.plural_after = words.PLURAL_NOUNS.get(noun, noun), noun in words.PLURAL_NOUNS
