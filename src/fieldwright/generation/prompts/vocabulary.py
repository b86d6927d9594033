"""The English in which people ask for a document."""

import re
from functools import cache

from fieldwright.formats import FORMATS


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


FORMAT = rf"(?:{'|'.join(FORMATS)}|yml)"
_NUMERALS = ("one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve")
COUNTS = {word: count for count, word in enumerate(_NUMERALS, 1)} | {"fifteen": 15, "twenty": 20, "dozen": 12}
COUNT = rf"(?:{'|'.join(COUNTS)}|[0-9]{{1,9}})"
ORDINALS = ("first", "second", "third", "fourth", "fifth", "sixth")
ORDINAL = f"(?:{'|'.join(ORDINALS)})"
LIST_NOUN = "(?:list|array|sequence)"
OBJECT_NOUN = "(?:object|(?:sub-?)?(?:table|section)|mapping|block|dictionary)"
NOUN = f"(?:{LIST_NOUN}|{OBJECT_NOUN}|field|key|property|element|node|column|header|setting)"
KEYS = (
    r"\b(?:columns|fields|keys|headers?|headings|paths|properties|attributes|(?<=child )elements|(?<=the )elements)\b"
)
HAS = (
    r"(?:(?:that|which|who) )?(?:(?:should|must|will|also|each|all|in turn) )*(?:with|"
    r"ha(?:s|ve|ving)|gives|where|whose|"
    r"(?:contain|hold|need)(?:s|ing)?|lists|listing|includ(?:es?|ing)|consist(?:s|ing) of|carr(?:ies|ying)|defines?)\b"
)
COMMAND = (
    "(?:write|create|generate|produce|make|build|give|get|turn|convert|put|output|return|export|draft|describe|invent|"
    "express|format|save|store|represent|show|need|want|like|extract|pull|summari[sz]e|record|encode|transform|answer|"
    "provide|prepare)"
)
SAMPLES = r"(?i)\b(?:fake|sample|random|dummy|mock|made[- ]up|make up|invent|fictional|placeholder|imaginary|test data)"

PREPOSITIONS = _words("in on at by for from to of with as into about since until till per via near under over @")
DETERMINERS = _words("a an the my our your his her its their this these those each every all some both")
COPULAS = _words("is are was were am be been being i'm it's he's she's they're we're that's who's")
FUNCTION_WORDS = (PREPOSITIONS | DETERMINERS | COPULAS) | _words(
    "i we you he she it they me us him them who which that there whose and has have had will would should must can "
    "could do does also then currently now today please just so"
)
RESERVATIONS = _words(
    "not no never nor or but except unless if instead without than either neither twice half double same minus maybe "
    "only don't doesn't isn't aren't wasn't won't can't shouldn't cannot rather sure between when while because "
    "sorted grouped calculate compute translate rest other others actually yesterday tomorrow respectively ago "
    "every remove drop delete rename replace omit exclude ignore skip change changing renaming removing adding"
)
"""These change what the words around them mean, so a clause that has one is not taken at face value."""
IDLE_WORDS = (FUNCTION_WORDS | {*FORMATS} | _words(COMMAND[3:-1].replace("|", " "))) | _words(
    "document doc file data example sample snippet config configuration settings records object objects list array "
    "table spreadsheet version row rows entry entries info information details text note notes following code yml "
    "structure layout body payload content set values facts sentence response pairs fields keys columns header headers "
    "hi hello hey thanks thank cheers ok help i'd here here's below above follows up out "
    "valid simple small short quick "
    "little basic nice nicely clean proper properly plain pretty tidy neat well-formed realistic plausible sensible "
    "fake random dummy mock made-up fictional placeholder look looking test testing paths properties elements required "
    "requirements feature task use keep enough fine good one starting structured organised "
    "organized nested nesting top "
    "top-level level only exactly everything else nothing same unchanged equivalent rewrite reformat change very much "
    "layout following specified got including include types names empty go goes sit key-value "
    "key/value pls add follow schema take representation"
)
"""A clause of nothing but these states nothing."""
_KEY_NOUNS = _words(
    "id uuid sku isbn code number ref reference name username surname nickname title label subject topic headline "
    "description summary note comment message text body content bio email phone mobile address street city town "
    "state region country postcode zip location room venue floor origin destination latitude longitude date time day "
    "month year timestamp birthday birth deadline duration start end age gender price cost amount total subtotal tax "
    "fee salary balance budget discount currency quantity qty count stock size weight height width length depth "
    "distance speed temperature humidity unit rating score grade rank point level priority status type kind category "
    "genre tag role job position department team company employer brand make model colour color material breed "
    "species author artist director publisher owner manager customer user assignee contact driver product item page "
    "url link website path directory folder host hostname port domain ip protocol endpoint password token secret key "
    "version license licence language locale timezone theme font mode environment env debug timeout interval limit "
    "retry ttl method format image engine provider backend schedule shift hour value flag order file heading volume "
    "invoice flight seat gate serving ingredient skill hobby album course class mileage capacity population capital "
    "replica worker memory cpu bucket prefix pubdate guid loc lastmod sender recipient plan person condition result "
    "branch cuisine dependency attendee member guest rent source target output input style term notes instructor "
    "difficulty security frequency resolution quality visibility orientation compression encoding "
    "platform os ticket policy industry scheme task patient student employee client event severity"
)
"""Nouns that far more often name a value than are one."""
SECTIONS = _words("database db server logging log cache smtp redis auth app api proxy")
DEPARTMENTS = "Sales|Engineering|Finance|Marketing|Support|Operations|HR|IT|Legal|Design|Accounting"
LONG_TEXT = _words("address location description message note summary comment text body")
COLOURS = _words("red blue green yellow black white grey gray brown silver orange purple pink")


def count_of(word: str) -> int:
    """The number that a word spells, or 0."""
    return int(word) if re.fullmatch(r"[0-9]{1,9}", word) else COUNTS.get(word.lower(), 0)


def is_plural(noun: str) -> bool:
    is_mass = noun.endswith(
        ("settings", "details", "stats", "options", "preferences", "species", "series", "news", "tls", "alias")
    )
    return noun in ("people", "children", "staff") or (bool(re.search(r".[^sui]s$", noun)) and not is_mass)


def singular(noun: str) -> str:
    if re.search(r"(?<!mov)(?<!cook)(?<=..)ies$", noun) and is_plural(noun):
        return f"{noun[:-3]}y"
    irregular = {"people": "person", "children": "child", "staff": "member"}
    return irregular.get(noun) or (re.sub(r"(?<=ch|sh|ss|.x)es$|s$", "", noun) if is_plural(noun) else noun)


def is_key_noun(word: str) -> bool:
    return singular(word.lower()) in _KEY_NOUNS


@cache
def common_words() -> frozenset[str]:
    """Everyday words that are nobody's first name."""
    from faker.providers.lorem.en_US import Provider as Lorem
    from faker.providers.person.en_US import Provider as Person

    every = frozenset(Lorem.word_list).union(*Lorem.parts_of_speech.values())
    return every - {name.lower() for name in Person.first_names}


def is_idle(text: str) -> bool:
    return all(word in IDLE_WORDS for word in re.findall(r"\w[\w'/-]*", text.lower().replace("’", "'")))
