"""Read runs of phrases: enumerations of names, and chains of containers."""

from fieldwright.generation.prompts import vocabulary as words
from fieldwright.generation.prompts.phrases import Cursor, Phrase, read_phrase
from fieldwright.generation.prompts.sketch import Sketch
from fieldwright.generation.prompts.tokens import Token

_AFTER_A_NAME = words.INSIDE | words.HOLDS | words.FILLERS | {"and", ";", "|", "as", "where", "at"}
_BEFORE_A_CONTAINER = words.FILLERS - {"each"} | {"a", "direct", "child"}
_LONGEST_CHAIN = 10


def read_group(tokens: list[Token], at: int) -> list[Phrase]:
    """An enumeration, such as "name, age (integer) and a `tags` list"."""
    group: list[Phrase] = []
    closed = False
    while phrase := read_phrase(tokens, at):
        if group and not phrase.strong and not ends_cleanly(tokens, phrase):
            break
        group.append(phrase)
        cursor = Cursor(tokens, phrase.end)
        comma, last = cursor.take({",", "|"}), cursor.take({"and"})
        if not (comma or last) or (closed and not phrase.plural_before):
            break
        cursor.skip({"then", "finally", "followed", "by", "also"}, 2)
        closed, at = bool(last), cursor.at
    _spread_noun(group, [phrase.plural_before for phrase in group])
    _spread_noun(group[::-1], [phrase.plural_after for phrase in group[::-1]])
    return group


def _spread_noun(run: list[Phrase], plural: list[bool]) -> None:
    """In "the columns a and b" and "a and b attributes", the noun is about both."""
    noun = ""
    for phrase, spreads in zip(run, plural, strict=True):
        if phrase.noun:
            noun = phrase.noun if spreads and not phrase.count else ""
        else:
            phrase.noun = noun


def ends_cleanly(tokens: list[Token], phrase: Phrase) -> bool:
    """Whether what follows could follow a name, and does not go on as prose."""
    following = Cursor(tokens, phrase.end)
    if following.word() == "as" and phrase.name.endswith("ed"):  # "..., formatted as a date"
        return False
    return following.token() is None or bool(phrase.note) or following.word() in _AFTER_A_NAME


def stands_alone(tokens: list[Token], phrase: Phrase) -> bool:
    """As in "start with team" and "give its species", where nothing but a key could be meant."""
    bare = not phrase.determined or tokens[phrase.end - 2].word == "its"
    following = Cursor(tokens, phrase.end)
    return bare and (following.token() is None or following.word() in {",", ";"})


def read_chain(tokens: list[Token], at: int, sketch: Sketch, *, after_name: bool) -> list[Phrase]:
    """The containers in "inside the `author` object, which is under `novel`", innermost first."""
    chain: list[Phrase] = []
    while sketch.format != "csv" and len(chain) < _LONGEST_CHAIN:
        cursor = Cursor(tokens, at)
        cursor.skip(_BEFORE_A_CONTAINER, 8)
        link = cursor.take(words.INSIDE | {"for"} if cursor.word(1) in words.EACH | {"the"} else words.INSIDE)
        if not link or not (phrase := read_phrase(tokens, cursor.at)):
            break
        # "Under novel" names a container, but "in minutes" and "of the artist" seldom do.
        likely = link not in ("in", "of", "for") or phrase.picks_item or (bool(chain) and not phrase.determined)
        known = sketch.find(phrase.name, any_number=phrase.picks_item)
        if not (phrase.strong or phrase.is_list or known or (likely and (after_name or chain))):
            break
        chain.append(phrase)
        at = phrase.end
    return chain
