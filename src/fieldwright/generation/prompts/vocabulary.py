"""The words of prompts, from `words.toml`, and their forms."""

import re
import tomllib
from collections.abc import Hashable
from functools import cache, lru_cache
from importlib import import_module
from importlib.resources import files

from fieldwright.formats import FORMATS
from fieldwright.schemas.kinds import name_words

_FILE = tomllib.loads(files(__package__).joinpath("words.toml").read_text("utf-8"))


@cache
def listed(*names: str) -> frozenset[str]:
    return frozenset(word for name in names for word in _FILE[name].split())


def either(*names: str) -> str:
    return f"(?:{'|'.join(sorted(listed(*names), reverse=True))})"


CUES = {cue: tuple(keys.split()) for cues, keys in _FILE["cues"].items() for cue in cues.split("|")}
SUBJECTS = {noun: tuple(keys.split()) for nouns, keys in _FILE["subjects"].items() for noun in nouns.split()}
SAMPLE_KEYS = {noun: keys.split() for nouns, keys in _FILE["samples"].items() for noun in nouns.split()}
FORMAT = rf"(?:{'|'.join(FORMATS)}|yml)"
_NUMERALS = ("one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve")
COUNTS = {word: count for count, word in enumerate(_NUMERALS, 1)} | {"fifteen": 15, "twenty": 20, "dozen": 12}
COUNTS |= {"thirty": 30, "fifty": 50, "hundred": 100}
COUNT = rf"(?:{'|'.join(COUNTS)}|[0-9]{{1,9}})"
ORDINALS = ("first", "second", "third", "fourth", "fifth", "sixth")
ORDINAL = f"(?:{'|'.join(ORDINALS)})"
LIST_NOUN = "(?:list|array|sequence)"
OBJECT_NOUN = "(?:object|(?:sub-?)?(?:table|section)|mapping|block|dictionary)"
NOUN = f"(?:{LIST_NOUN}|{OBJECT_NOUN}|field|key|property|element|node|column|header|setting)"
KEYS = r"\b(?:columns|cols|fields|keys|headers?(?: row)?|headings|paths|properties|child elements|(?<=the )elements)\b"
HAS = (
    r"(?:(?:that|which|who) )?(?:(?:should|must|will|also|in turn) )*(?:with|ha(?:s|ve|ving)|gives|where|whose|showing|"
    r"(?:contain|hold|need|carry)(?:s|ing)?|lists|listing|includ(?:es?|ing)|consist(?:s|ing) of|carries|defines?)\b"
)
SAMPLES = r"(?i)\b(?:fake|sample|random|dummy|mock|made[- ]up|make up|invent|fictional|placeholder|imaginary|test data)"
FUNCTION_WORDS = listed("prepositions", "determiners", "copulas", "pronouns") | {"with", "has", "have", "had"}
IDLE_WORDS = FUNCTION_WORDS | listed("commands", "courtesies", "idle") | {*FORMATS, "yml"}
TRUTH = dict.fromkeys(("true", "yes", "on", "enabled"), True) | dict.fromkeys(("false", "no", "off", "disabled"), False)
_MASS = ("settings", "details", "stats", "options", "preferences", "species", "series", "news", "tls", "alias", "https")


def count_of(word: str) -> int:
    """The number that a word spells, or 0."""
    return int(word) if re.fullmatch(r"[0-9]{1,9}", word) else COUNTS.get(word.lower(), 0)


def is_plural(noun: str) -> bool:
    return noun in ("people", "children", "staff") or bool(re.search(r".[^sui]s$", noun) and not noun.endswith(_MASS))


def singular(noun: str) -> str:
    if re.search(r"(?<!mov)(?<!cook)(?<=..)ies$", noun) and is_plural(noun):
        return f"{noun[:-3]}y"
    irregular = {"people": "person", "children": "child", "staff": "member"}
    return irregular.get(noun) or (re.sub(r"(?<=ch|sh|ss|.x)es$|s$", "", noun) if is_plural(noun) else noun)


@lru_cache(maxsize=4096)
def key_words(name: Hashable) -> tuple[str, ...]:
    return tuple(singular(word).replace("colour", "color") for word in name_words(str(name)))


def same_key(one: Hashable, other: Hashable) -> bool:
    return "".join(key_words(one)) == "".join(key_words(other))


def is_key_noun(word: str) -> bool:
    return singular(word.lower()) in listed("key_nouns")


def is_key_name(name: str) -> bool:
    return is_key_noun((key_words(name) or ("",))[-1])


def is_idle(text: str) -> bool:
    return all(word in IDLE_WORDS for word in re.findall(r"\w[\w'/-]*", text.lower().replace("’", "'")))


@cache
def common_words() -> frozenset[str]:
    from faker.providers.lorem.en_US import Provider as Lorem

    return frozenset(Lorem.word_list).union(*Lorem.parts_of_speech.values())


@cache
def gazetteer() -> dict[str, str]:
    """What kind of thing a lower-case name is."""
    from faker.providers.address.en import Provider as Addresses
    from faker.providers.date_time import Provider as Countries
    from faker.providers.geo import Provider as Places

    locales = ("en_US", "en_GB", "en_IE", "en_IN", "de_DE", "es_ES", "fr_FR", "it_IT")
    people = (import_module(f"faker.providers.person.{locale}").Provider.first_names for locale in locales)
    cities = [*(place[2] for place in Places.land_coords), *(country.capital for country in Countries.countries)]
    cities += [zone.split("/")[-1].replace("_", " ") for country in Countries.countries for zone in country.timezones]
    names = {
        "city": cities,
        "person": [name for some in people for name in some],
        "country": [*Addresses.countries, "UK", "USA", "US", "England", "Scotland", "Wales"],
    } | {kind: words.split() for kind, words in _FILE["kinds"].items()}
    return {name.lower(): kind for kind, some in names.items() for name in some}
