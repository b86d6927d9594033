"""The words of prompts, from `words.toml`, and their forms."""

import re
import tomllib
from collections.abc import Hashable
from functools import cache, lru_cache
from importlib import import_module
from importlib.resources import files

from fieldwright.schemas.kinds import name_words

_FILE = tomllib.loads(files(__package__).joinpath("words.toml").read_text("utf-8"))


@cache
def listed(*names: str) -> frozenset[str]:
    return frozenset(word for name in names for word in _FILE[name].split())


def expanded(pattern: str) -> str:
    """A regular expression with each `<name>` of a phrase or a list filled in."""

    def filled(name: str) -> str:
        return expanded(PHRASES[name]) if name in PHRASES else "|".join(sorted(listed(name), reverse=True))

    return re.sub(r"(?<!\?P)<(\w+)>", lambda found: f"(?:{filled(found[1])})", pattern.replace("\\\n", ""))


@cache
def phrase(pattern: str) -> re.Pattern[str]:
    """The phrase of this name, or a regular expression that refers to some."""
    return re.compile(expanded(PHRASES.get(pattern, pattern)), re.IGNORECASE)


PHRASES, SPELLINGS, TYPES = _FILE["phrases"], _FILE["spellings"], _FILE["types"]
CUES = {cue: tuple(keys.split()) for cues, keys in _FILE["cues"].items() for cue in cues.split("|")}
SUBJECTS = {noun: tuple(keys.split()) for nouns, keys in _FILE["subjects"].items() for noun in nouns.split()}
SAMPLE_KEYS = {noun: keys.split() for nouns, keys in _FILE["samples"].items() for noun in nouns.split()}
SYNONYMS = {kind: tuple(keys.split()) for kind, keys in _FILE["synonyms"].items()}
ORDINALS = PHRASES["ordinal"].split("|")
COUNTS = dict(zip(PHRASES["count"].split("|"), [*range(1, 13), 15, 20, 30, 50], strict=False)) | {"dozen": 12}
FUNCTION_WORDS = listed("prepositions", "determiners", "copulas", "pronouns") | {"with", "has", "have", "had"}
IDLE_WORDS = FUNCTION_WORDS | listed("commands", "courtesies", "idle") | {*PHRASES["format"].split("|")}
TRUTH = dict.fromkeys(("true", "yes", "on", "enabled"), True) | dict.fromkeys(("false", "no", "off", "disabled"), False)


def count_of(word: str) -> int:
    """The number that a word spells, or 0."""
    return int(word) if re.fullmatch(r"[0-9]{1,9}", word) else COUNTS.get(word.lower(), 0)


def is_plural(noun: str) -> bool:
    return noun in ("people", "children", "staff") or bool(
        re.search(r".[^sui]s$", noun) and not noun.endswith((*listed("singulars"),))
    )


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
