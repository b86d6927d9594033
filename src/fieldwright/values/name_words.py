"""The words that mark, join and end names, and the part that each plays."""

import re
from functools import lru_cache
from typing import NamedTuple

from fieldwright import lang

TOKEN = re.compile(
    r"[^\W_]{3,}+(?![-'’&+.])"  # Most words end here, untried against the rarer shapes.
    r"|(?i:sp\. ?z ?o\. ?o\b\.?|s\.à ?r\.l\b\.?|[sbn]\. [alv]\.|[sa]/[bs]\b)"
    r"|\([^\W\d]{1,16} ?\)|(?<= )\"[A-Z][a-z]{1,12}\"(?= [A-Z])"
    r"|(?:[^\W\d_]{1,2}\.){1,4}[^\W\d_]\b\.?"
    r"|[^\W_]++(?:(?:[-'’&+]|\.(?=(?i:com|io|net)\b))[^\W_]++)*+(?:\.|(?<=s)’)?|[&+]"
)

_LEGAL_FORMS = lang.words("legal_form")
_FORMS_IN_LOWER_CASE = lang.words("lower_case_form")
_FORMS_IN_CAPITALS = lang.words("capital_form")
TITLES = lang.words("title")
PERSON_SUFFIXES = lang.words("person_suffix")
_ABBREVIATIONS = lang.words("abbreviation")
_PARTICLES = lang.words("particle")
_CONNECTORS = lang.words("particle", "connector")
ORGANISATION_WORDS = lang.words("organisation")
_FUNCTION_WORDS = lang.words("opens_sentence")
CAPTION_WORDS = lang.words("caption")


class NameWord(NamedTuple):
    """What a token can be in a name, wherever it stands."""

    key: str
    """In lower case, without points."""
    capitalised: bool
    is_number: bool
    is_form: bool
    is_connector: bool
    is_function_word: bool
    is_solid: bool
    """It can be a name by itself."""
    is_joint: bool
    """A name may end before it, and another open after it."""
    keeps_point: bool


@lru_cache(maxsize=20_000)
def name_word(token: str) -> NameWord:
    bare = token.replace(".", "").replace(" ", "")
    key = bare.lower()
    digits = sum(map(str.isdigit, key))
    is_code = digits > 3 or 2 * digits > len(key) + 1 or (digits > 1 and bare.isupper() and len(key) - digits < 4)
    capitalised = (bare != key or ".com" in token) and not is_code
    is_number = key.isdigit() and digits <= 4
    is_form = _is_legal_form(token, bare)
    is_function_word = key in _FUNCTION_WORDS and not (is_form or (len(key) == 1 and token.endswith(".")))
    is_small = is_function_word or key in CAPTION_WORDS or key in TITLES or key[0] in '("'
    is_link = key in _CONNECTORS and not (key in _PARTICLES and capitalised)
    return NameWord(
        key=key,
        capitalised=capitalised,
        is_number=is_number,
        is_form=is_form,
        is_connector=key in _CONNECTORS,
        is_function_word=is_function_word,
        is_solid=capitalised and not (is_form or is_small),
        is_joint=is_small or is_link or is_number or key.endswith(("'s", "’s")),
        keeps_point=("." in token[:-2] and ".com" not in token) or len(key) == 1 or key in _ABBREVIATIONS,
    )


def is_personal(word: NameWord) -> bool:
    return word.key in _PARTICLES or word.key in TITLES or (word.is_solid and word.key not in ORGANISATION_WORDS)


def _is_legal_form(token: str, bare: str) -> bool:
    key = bare.lower()
    if key not in _LEGAL_FORMS:
        return False
    if "." in token[:-1] or key in _FORMS_IN_LOWER_CASE:
        return True
    if key in _FORMS_IN_CAPITALS:
        return bare[-1].isupper() or token.lower() == "sp."
    return bare != key
