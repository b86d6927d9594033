"""The English in which people describe the structure of a document."""

import re

from fieldwright.formats import FORMATS


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


LIST_NOUNS = _words("list array sequence")
OBJECT_NOUNS = _words("object table section mapping block dictionary subtable sub-table")
FIELD_NOUNS = _words("field key property element node tag attribute column header flag setting path root")
NOUNS = LIST_NOUNS | OBJECT_NOUNS | FIELD_NOUNS
PLURAL_NOUNS = {f"{noun}s": noun for noun in NOUNS - {"tag", "root", "list"}} | {"properties": "property"}
ITEM_NOUNS = _words("element item entry object table member record row one elements items entries objects")

ORDINALS = {word: index for index, word in enumerate(["first", "second", "third", "fourth", "fifth", "sixth"])}
_NUMERALS = ("one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")
COUNTS = {word: count for count, word in enumerate(_NUMERALS, 1)}
EACH = _words("each every all")
SEVERAL = _words("several multiple many some")
DETERMINERS = _words("the a an its their this that these those another any") | EACH
MODIFIERS = _words("top-level child nested optional required following single separate repeated own same main")
TYPE_WORDS = _words("string integer boolean numeric float int bool")
NAMING = _words("called named")
DOCUMENTS = _words("document file data example sample snippet format")
COMMON_KEYS = _words("id name title email phone street city date price quantity amount description url host sku")

INSIDE = _words("under inside within beneath in of")
"""What comes next holds what came before."""
HOLDS = _words(
    "with has have having contains contain containing holds hold holding includes include including gives give "
    "carries carrying needs need requires lists provides defines define for :"
)
"""What comes next is held by what came before."""
ASKS = _words("put group add use repeat comes provide return output want expects")
COMMANDS = _words("write create generate produce make describe")
"""These are names only where they do not open a sentence."""
FILLERS = _words(
    "which that who is are be must should will also itself directly located found nested placed included part "
    "present appear appears exist exists "
    "together then finally each both just only followed by go goes sits sit belongs ,"
)
"""These may stand between two names without changing how they relate."""

STOP_WORDS = (
    NOUNS
    | PLURAL_NOUNS.keys()
    | DETERMINERS
    | MODIFIERS
    | TYPE_WORDS
    | NAMING
    | INSIDE
    | (HOLDS | ASKS) - {"group", "output"}
    | FILLERS
    | COUNTS.keys()
    | ORDINALS.keys()
    | frozenset(FORMATS)
    | _words(
        "and or to as at on from into it them they i we you me our my your please can may not no if so such like where "
        "when whose next top valid structured corresponding relevant respective strings integers numbers true false "
        "represents indicates specifies describes identifies denotes stores captures shows names"
    )
)


def count_of(word: str) -> int:
    """The number that a word spells, or 0."""
    return int(word) if re.fullmatch(r"[0-9]{1,6}", word) else COUNTS.get(word, 0)


def is_plural(noun: str) -> bool:
    return bool(re.search(r"[^sui]s$", noun)) and not noun.endswith(("settings", "details", "stats", "options"))


def singular(noun: str) -> str:
    if re.search(r"(?<!mov)(?<!cook)(?<=..)ies$", noun):
        return f"{noun[:-3]}y"
    return re.sub(r"(?<=ch|sh|ss|.x)es$|s$", "", noun)


def plurals(noun: str) -> list[str]:
    return [f"{noun}s", f"{noun}es", f"{noun[:-1]}ies"]


def is_singular(noun: str, of: str) -> bool:
    return of in plurals(noun)
