"""Cut a prompt into clauses without cutting its values, and tell values from ordinary words."""

import re
from functools import lru_cache

from fieldwright.errors import UsageError
from fieldwright.formats.paths import Steps, parse_path
from fieldwright.generation.prompts import vocabulary as words

_MONTH = r"(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)(?:uary|ruary|ch|il|e|y|ust|t|tember|ober|ember)?\b"
_DAY = r"\d\d?(?:st|nd|rd|th)?\b"
_TIME = r"(?:\d\d?(?:[:.]\d\d)? ?[ap]m\b|\d\d?:\d\d(?::\d\d)?)"
_UNIT = (
    r"[kcm][gml]|[gm]|km/h|mph|lbs?|oz|[KMGT]i?B|ms|°[CF]|(?:second|minute|min|hour|day|week|month|year|mile|gram|"
    r"cup|degree|(?:kilo|centi)?met(?:re|er)|lit(?:re|er)|kilo|tsp|tbsp)s?|feet|inches|percent|[mb]illion"
)
NUMBER = r"-?(?:0|[1-9][0-9]{0,2}(?:,[0-9]{3}){1,4}|[1-9][0-9]{0,15})(?:\.[0-9]{1,15})?"
_SPACED = {
    "date": rf"{_DAY}(?: of)? {_MONTH}(?:,? \d{{4}})?|{_MONTH} (?:{_DAY}(?:,? \d{{4}})?|(?:19|20)\d\d)",
    "time": rf"{_TIME}(?: ?[-–] ?{_TIME})?",
    "phone": r"\+\d[\d ()-]{6,18}\d|\(\d{3}\) ?\d{3}-\d{4}|0\d{1,4}(?: \d{2,6}){1,4}|(?:\d{3}-){1,2}\d{4}",
    "address": r"\d{1,5}\w? (?:[A-Z]\w+ ){1,3}(?:Street|St|Road|Rd|Avenue|Ave|Lane|Drive|Way|Boulevard|Place|Terrace)",
    "age": r"\d{1,3}[- ](?:years?|yrs?)[- ]old",
    "rate": rf"[$€£¥]?{NUMBER}(?: [a-z]+)? per [a-z]+",
    "price": rf"[$€£¥]{NUMBER}|{NUMBER} ?(?:[$€£]|euros?|dollars?|pounds|USD|EUR|GBP|CHF|JPY)",
    "measure": rf"{NUMBER}(?: ?(?:{_UNIT})|%)",
}
_KINDS = _SPACED | {
    "date": rf"{_SPACED['date']}|\d{{4}}-\d\d-\d\d(?:T\S+)?|\d\d?[/.]\d\d?[/.]\d{{4}}",
    "day": r"(?:Mon|Tues?|Wed(?:nes)?|Thu(?:rs)?|Fri|Sat(?:ur)?|Sun)(?:days?)?",
    "email": r"[^\s@]+@[^\s@]+",
    "url": r"(?:\w+://|www\.)\S+",
    "ip": r"\d{1,3}(?:\.\d{1,3}){3}",
    "host": "localhost",
    "year": r"(?:1[5-9]|20)\d\d",
    "number": NUMBER,
    "hours": r"\d\d?[-–]\d\d?",
    "id": r"#?[A-Za-z-]*\d[\w-]*",
    "department": words.DEPARTMENTS,
    "color": "|".join(words.COLOURS),
}
QUOTED = r"""(?:"[^"\n]{0,2000}"|“[^”\n]{0,2000}”|`[^`\n]{1,200}`|['‘](?:[^'’\n]|(?<=\w)['’](?=\w)){1,400}['’])"""
_WHOLE = re.compile(
    rf"(?<![\w./-])(?:{QUOTED}|(?<!\d[,:])(?:{'|'.join(_SPACED.values())}|[1-9]\d{{0,2}}(?:,\d{{3}})+(?!,\d)))(?![\w-])"
    r"|\([^()\n]{0,400}\)|(?<![^\s=])\[(?![\w.-]+\])[^][\n]{0,400}\]|\b(?:Dr|Mrs?|Ms|St|Prof|(?:[A-Z]\.){1,2}[A-Z]|"
    r"[A-Z](?=\. [A-Z][a-z]+\b(?! [a-z]|:)))\. "
    r"|\b(?:e\.g|i\.e|etc)\.(?! [A-Z])"
)
_SHIELD = {ord(mark): 0xF0000 + ord(mark) for mark in " ,;:.!?=|\t"}
_BARE = {twin: mark for mark, twin in _SHIELD.items()}
_AROUND_A_KEY = re.compile(
    rf"(?i)(?:(?:{'|'.join(words.DETERMINERS)}|top-level|optional|required|nested|child|own|unique|single|new|extra) )*"
    rf"(?:(?:field|key|column|element|(?<=nested )table|(?<=nested )object) (?=\S+$))?(?P<key>.+?)"
    rf"(?:(?<!\bapi)(?<!secret) (?:(?:child )?{words.NOUN}s?|child))?"
)
_VERB = re.compile(
    r"\w{2,}[^e]ed|\w{3,}ing|(?:live|work|cost|like|love|enjoy|speak|play|own|drive|run|use|take|serve|leave|depart|"
    r"arrive|open|close|listen|earn|manage|cover|expire|sell|report|hold|employ|expect)s?|weighs|teaches|studies|makes|"
    r"starts|ends|lasts|seats|goes|met|paid|bought|sold|spent|born|wrote|written|built|made|"
    r"aged|won|got|due|ran|read|took|left"
)
_CLASSES = {"X": words.RESERVATIONS, "P": words.PREPOSITIONS, "C": words.COPULAS, "D": words.DETERMINERS}
_FIRST = ("First", "Last", "Full", "Max", "Min", "Default", "Home", "Work")
SWITCHES = {"true", "yes", "on", "enabled"}, {"false", "no", "off", "disabled"}


def shield(text: str) -> str:
    """Make one word of each quotation, note, date and the like, by swapping its separators for private twins."""
    return _WHOLE.sub(lambda found: found[0].translate(_SHIELD), text)


def bare(text: str) -> str:
    return text.translate(_BARE)


def sentences(text: str) -> list[str]:
    return [part.strip() for part in re.split(r"[.!?]+(?: +|$)", text) if part.strip()]


def clauses(text: str) -> list[tuple[str, str]]:
    """Each clause of an enumeration, after what joins it to the one before."""
    parts = ["", *re.split(r"((?:[,;] ?| [-–—|] | ?\t)(?:and |but |plus )?| and | but (?!not))", text)]
    return [(joint, part.strip()) for joint, part in zip(parts[::2], parts[1::2], strict=True) if part.strip()]


def unquoted(text: str) -> str:
    return text[1:-1] if re.fullmatch(QUOTED, text) else text


@lru_cache(maxsize=4096)
def kind_of(value: str) -> str:
    """What a value looks like, named as a key for it might be."""
    return next((kind for kind, pattern in _KINDS.items() if re.fullmatch(pattern, value[:300])), "name")


def is_literal(word: str) -> bool:
    """Whether a word's spelling shows that it is a value."""
    return _tag(word, frozenset()) in "QM#LU"


def _tag(word: str, keys: frozenset[str]) -> str:
    text, lower = bare(word), word.lower()
    if text[0] in "(\"'“‘`":
        return "N" if text[0] == "(" else "Q"
    if re.fullmatch(NUMBER, text) or word in words.COUNTS:
        return "#"
    if re.fullmatch(r"[^\W\d][\w-]*[_.\[][\w.@*\[\]-]*|[a-z]{2,}[A-Z]\w*|@\w\S*", word):
        return "M"
    if (
        re.search(r"\d|\w[@/:.]+\w(?!.* )|^[/~#*$€£.\[]|^(?:true|false|null|localhost)$", text)
        or kind_of(text) == "day"
    ):
        return "L"
    if lower in words.FUNCTION_WORDS | words.RESERVATIONS and not (word.isupper() and word[1:]):
        return next((tag for tag, members in _CLASSES.items() if lower in members), "F")
    if word != lower:
        return "U"
    return "K" if words.is_key_noun(word) or words.singular(word) in keys else "V" if _VERB.fullmatch(word) else "W"


@lru_cache(maxsize=4096)
def tagged(clause: str, keys: frozenset[str] = frozenset()) -> tuple[list[str], str]:
    """The clause's words, of which a proper name is one, and a letter for each.

    Values: Quoted, Marked by its spelling, # a number, another Literal, Upper case, Switch. Words: Key noun, Verb,
    another Word. Grammar: Preposition, Copula, Determiner, another Function word, X a reservation. And a Note.
    """
    tokens = re.sub(r"\b(\d+) ?[x×] ", r"\1 ", clause).split()
    tags = [_tag(word, keys) for word in tokens]
    if tags == ["P"] and clause.istitle():  # "Home, About and Contact"
        return tokens, "U"
    if tags[1:] and tags[0] == "U":  # A clause's first word may have its capital for no other reason.
        first, lower = tokens[0], _tag(tokens[0].lower(), keys)
        is_verb = (
            lower == "V" and first.endswith(("ed", "s", "et")) and tags[1] != "C" and not (keys and "by" in tokens)
        )
        if lower in "K#" or is_verb or first in _FIRST:
            tokens[0], tags[0] = first if first.isupper() else first.lower(), lower
        elif first.isupper() and tags[1:] in (["#"], ["L"], ["Q"]):
            tags[0] = "W"
        elif tags[1] in "L#" and tags[2:3] in (["F"], ["C"]) and first.lower() in words.common_words():
            tokens[0], tags[0] = first.lower(), "K"  # "Account 00123 has"
        elif tags[1] == "D" or tokens[1] in ("it", "them", "me", "us"):  # "Ship it to Leeds" gives an order.
            tags[0] = "X" if tokens[1] != "the" or first.lower() in words.common_words() else "U"
    if tags[1:] and tokens[-1] in SWITCHES[0] | SWITCHES[1]:
        tags[-1] = "S"
    for at, word in enumerate(tokens):
        tags[at] = "K" if word.isupper() and words.is_key_noun(word) and tags[1:] else tags[at]
        is_verb = (
            at > 0 and word[-1] == "s" and tags[at] == "W" and tokens[at - 1].lower() in ("it", "he", "she", "who")
        )
        tags[at] = (
            "V"
            if is_verb
            or (at and word in ("costs", "starts", "ends") and "".join(tags[at + 1 : at + 2]) in ("#", "L", "P"))
            else tags[at]
        )
        is_called = at and tokens[at - 1] in ("called", "named") and tags[at + 1 : at + 2] not in (["W"], ["K"])
        tags[at] = "L" if (is_called and tags[at] in "WKV") or (at and tokens[at:] == ["A"]) else tags[at]
        tags[at] = "L" if word in words.COLOURS and tags[at + 1 : at + 2] not in (["W"], ["K"]) else tags[at]
    line = "".join(
        "l" if word in ("of", "the", "de", "van", "von", "da", "&") else "T" if word == "The" else tag
        for word, tag in zip(tokens, tags, strict=True)
    )
    for run in reversed(list(re.finditer(r"T?U(?:l{0,2}U)*", line))):
        start, end = run.span()
        is_numbered = words.is_key_noun(tokens[start]) or (tags[start - 1] in "VKD" and not tags[end + 1 :])
        end += bool(start and is_numbered and re.fullmatch(r"\w?\d[\w.]{0,5}", "".join(tokens[end : end + 1])))
        tokens[start:end], tags[start:end] = [" ".join(tokens[start:end])], ["U"]
    return tokens, "".join(tags)


def is_marked(name: str) -> bool:
    """Whether quotes or spelling set a name apart."""
    return bool(name) and " " not in name and _tag(name, frozenset()) in "QM"


def read_key(text: str) -> Steps:
    """The path that a phrase such as "the `a.b` field" or "a due date" names, or none if it is no name."""
    if not (found := _AROUND_A_KEY.fullmatch(text[:200].strip().removeprefix("csv::"))):
        return ()
    name = unquoted(bare(found["key"]))
    if is_marked(found["key"]):
        try:
            return parse_path(name) if re.fullmatch(r"@?[^\W\d][\w.@*\[\]`:-]*", name) else (name,)
        except UsageError:
            return ()
    inner = (
        re.sub(r"(?i)^(?:in|is|has|on) | (?:of|per|in|to) |(?<=ed) (?:at|on|by|in)$| me$", " ", name).lower().split()
    )
    is_plain = name.lower() in ("a", "from", "to", "by", "on", "when", "who") or not {*inner} & (
        words.FUNCTION_WORDS | words.RESERVATIONS
    )
    is_name = re.fullmatch(r"@?[^\W\d][\w/-]*(?: [^\W\d][\w/-]*){0,3}", name)
    return (name,) if is_name and is_plain else ()
