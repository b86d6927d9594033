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
    r"[kcm][gml]|[gmlLsh]|px|km/h|mph|lbs?|oz|[KMGT]i?B|ms|°[CF]|(?:second|minute|min|hour|day|week|month|year|mile|gram|"
    r"cup|degree|tin|can|bottle|pack|bag|clove|slice|jar|night|sec|hr|teaspoon|tablespoon|ounce|(?:kilo|centi)?met(?:re|er)|lit(?:re|er)|kilo|tsp|tbsp)s?|feet|inches|percent|[mb]illion"
)
NUMBER = r"-?(?:0|[1-9][0-9]{0,2}(?:,[0-9]{3}){1,4}|[1-9][0-9]{0,15})(?:\.[0-9]{1,15})?"
_SPACED = {
    "date": rf"{_DAY}(?: of)? {_MONTH}(?:,? \d{{4}})?|{_MONTH} (?:{_DAY}(?:,? \d{{4}})?|(?:19|20)\d\d)",
    "time": rf"{_TIME}(?:[-–]{_TIME})?|\d\d?[-–]{_TIME}|noon|midnight",
    "phone": r"\+\d[\d ()-]{6,18}\d|\(\d{3}\) ?\d{3}-\d{4}|0\d{1,4}(?: \d{2,6}){1,4}|(?:\d{3}-){1,2}\d{4}",
    "address": r"\d{1,5}\w? (?:[A-Z]\w+ ){1,3}(?:Street|St|Road|Rd|Avenue|Ave|Lane|Drive|Way|Boulevard|Place|Terrace)",
    "postcode": r"[A-Z]{1,2}\d[A-Z\d]? \d[A-Z]{2}",
    "age": r"\d{1,3}[- ](?:years?|yrs?)[- ]old",
    "rate": rf"[$€£¥]?{NUMBER}(?: [a-z]+)? (?:per [a-z]+|an? (?:hour|day|night|week|month|year))",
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
    "rank": r"\d+(?:st|nd|rd|th)",
    "hours": r"\d\d?[-–]\d\d?",
    "id": r"#?[A-Za-z-]*\d[\w-]*",
}
QUOTED = r"""(?:"[^"\n]{0,2000}"|“[^”\n]{0,2000}”|`[^`\n]{1,200}`|['‘](?:[^'’\n]|(?<=\w)['’](?=\w)){1,400}['’])"""
_WHOLE = re.compile(
    rf"(?<![\w./-])(?:{QUOTED}|(?<!\d[,:])(?:{'|'.join(_SPACED.values())}|[1-9]\d{{0,2}}(?:,\d{{3}})+(?!,\d)))(?![\w-])"
    r"|\([^()\n]{0,400}\)|(?<![^\s=])\[(?![\w.-]+\])[^][\n]{0,400}\]|\b(?:Dr|Mrs?|Ms|St|Prof|(?:[A-Z]\.){1,2}[A-Z]|"
    r"[A-Z](?=\. [A-Z][a-z]+\b(?! [a-z]|:)))\. "
    r"|\b(?:e\.g|i\.e|etc)\.(?! [A-Z])|\bbetween \S+ and \S*\d|\b(?:Inc|Ltd|Co|Jr|No|approx)\.(?= [a-z\d]|,)"
)
_SHIELD = {ord(mark): 0xF0000 + ord(mark) for mark in " ,;:.!?=|\t"}
_BARE = {twin: mark for mark, twin in _SHIELD.items()}
_AROUND_A_KEY = re.compile(
    rf"(?i)(?:(?:{'|'.join(words.listed('determiners'))}|top-level|optional|required|nested|child|own|unique|single|new|extra) )*"
    rf"(?:(?:field|key|column|element|(?<=nested )table|(?<=nested )object) (?=\S+$))?(?P<key>.+?)"
    rf"(?:(?<!\bapi)(?<!secret) (?:(?:child )?{words.expanded('<noun>')}s?|child))?"
)
_CLASSES = {"X": "reservations", "P": "prepositions", "C": "copulas", "D": "determiners", "F": "pronouns"}
_CUES = {cue.split()[0] for cue in words.CUES} - words.listed("prepositions")
_GRAMMAR = {word: tag for tag, name in _CLASSES.items() for word in words.listed(name)}
_GRAMMAR |= dict.fromkeys(("with", "has", "have", "had", "having"), "H")
_GRAMMAR |= dict.fromkeys(("called", "named", "titled", "entitled"), "A")


def shield(text: str) -> str:
    """Make one word of each quotation, note, date and the like, by swapping its separators for private twins."""
    return _WHOLE.sub(lambda found: found[0].translate(_SHIELD), text)


def bare(text: str) -> str:
    return text.translate(_BARE)


def sentences(text: str) -> list[str]:
    return [part.strip() for part in re.split(r"[.!?]+(?: +|$)", text) if part.strip()]


def clauses(text: str) -> list[tuple[str, str]]:
    """Each clause of an enumeration, after what joins it to the one before."""
    parts = ["", *re.split(r"((?:[,;] ?| [-–—|/] | ?\t)(?:and |but |plus )?| and | plus | but (?!not))", text)]
    return [(joint, part.strip()) for joint, part in zip(parts[::2], parts[1::2], strict=True) if part.strip()]


def unquoted(text: str) -> str:
    return text[1:-1] if re.fullmatch(QUOTED, text) else text


@lru_cache(maxsize=4096)
def kind_of(value: str) -> str:
    """What a value looks like, named as a key for it might be."""
    return next((kind for kind, pattern in _KINDS.items() if re.fullmatch(pattern, value[:300])), "name")


def is_literal(word: str) -> bool:
    """Whether a word's spelling shows that it is a value."""
    return _tag(word) in "QM#LU"


def _tag(word: str) -> str:
    text, lower = bare(word), word.lower()
    if text[0] in "(\"'“‘`":
        return "N" if text[0] == "(" else "M" if text[0] == "`" else "Q"
    if word[-1] in ":=":
        return "X"
    if re.fullmatch(NUMBER, text) or lower in words.COUNTS:
        return "#"
    if re.fullmatch(r"[^\W\d][\w-]*[_.\[][\w.@*\[\]-]*|[a-z]{2,}[A-Z]\w*|@\w\S*", word):
        return "M"
    if re.search(r"\d|\w[@/:.]+\w(?!.* )|^[/~#*$€£.\[]|^(?:null|localhost)$", text) or kind_of(text) == "day":
        return "L"
    if lower in ("true", "false", "enabled", "disabled", "off", "yes"):
        return "S"
    if lower in _GRAMMAR and not (word.isupper() and word[1:]) and word not in ("Will", "May"):
        return _GRAMMAR[lower]
    if word != lower:
        return "U"
    is_verb = {word, word.removesuffix("s"), words.singular(word)} & words.listed("verbs", "participles", "light_verbs")
    return "K" if words.is_key_noun(word) else "V" if is_verb or re.fullmatch(r"\w{2,}[^e]ed", word) else "W"


@lru_cache(maxsize=4096)
def tagged(clause: str) -> tuple[list[str], str]:
    """The clause's words, of which a proper name is one, and a letter for each.

    Values: Quoted, Marked by its spelling, # a number, another Literal, Upper case, Switch. Words: Key noun, Verb,
    another Word. Grammar: Preposition, Copula, Determiner, Has, A "called", a Function word, X a reservation. A Note.
    """
    tokens = clause.split()
    tags = [_tag(word) for word in tokens]
    for at, word in enumerate(tokens):
        tags[at] = _in_context(word, "".join(tags[:at]), tags[at], "".join(tags[at + 1 :]))
        tokens[at] = (
            word.lower()
            if word.istitle() and (tags[at] == "V" or (words.is_key_noun(word) and tags[at] == "K"))
            else word
        )
    joining = ("of", "the", "de", "van", "von", "da", "&", *["to"] * bool(re.match(".*A|K", "".join(tags))))
    line = "".join(
        "l" if word in joining else "T" if word.istitle() and tag in "DPXH" else tag
        for word, tag in zip(tokens, tags, strict=True)
    )
    for run in reversed(list(re.finditer(r"(?:(?<=.)T+|^T(?=l*U))?U(?:[lT]{0,2}U)*", line))):
        start, end = run.start() + (tags[0] in "PXH" and not run.start()), run.end()
        known = words.gazetteer().get(tokens[start].lower())
        end -= known == "person" and end - start == 2 and bool(re.fullmatch("[A-F][+-]?", tokens[end - 1]))  # A grade
        if not (start or known) and words.is_key_noun(tokens[end - 1]) and re.match("[CLS#]", line[end:]):
            tags[:end] = "K" * end  # "Base URL is"
            continue
        is_numbered = words.is_key_noun(tokens[start]) or (start and tags[start - 1] in "KAD" and not tags[end + 1 :])
        end += bool(is_numbered and re.fullmatch(r"\w?\d[\w.]{0,5}", "".join(tokens[end : end + 1])))
        tokens[start:end], tags[start:end] = [" ".join(tokens[start:end])], ["U"]
    return tokens, "".join(tags)


def tags_of(clause: str) -> str:
    return tagged(clause)[1]


def _in_context(word: str, before: str, tag: str, after: str) -> str:
    lower = _tag(word.lower())
    if tag == "U" and after and lower == "K" and (word.isupper() or not before):
        return "K"
    if tag == "U" and after and not (before or word.isupper() or word.lower() in words.gazetteer()):
        opens = r"K+[^K]|W[#LS]|C?S" + "|#[VW]" * (word[-1] != "s") + "|P?[L#]|[WK]" * (lower == "V")
        return lower if re.match(opens, after) or word.lower() in _CUES else tag  # A capital for no other reason
    if not after and (word.lower() == "no" or (before and word.lower() == "on")):
        return "S"
    if (word == "A" and (before or not after)) or (word.istitle() and tag in "PX" and not before + after):
        return "U"
    is_done = (word[-1] == "s" and re.fullmatch("[UF]+", before)) or (word.endswith("ing") and before.endswith("UC"))
    is_said = word in ("costs", "starts", "ends", "cost" * (before == "W")) and re.match("[#LP]", after)
    return "V" if after and (tag in "WK" or word == "does") and (is_done or is_said) else tag  # "Tom brings salad"


def is_marked(name: str) -> bool:
    """Whether quotes or spelling set a name apart."""
    return bool(name) and " " not in name and _tag(name) in "QM"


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
    is_plain = name.lower() in ("a", "from", "to", "by", "on", "when", "who") or not {*inner} & {*_GRAMMAR, "using"}
    is_name = re.fullmatch(r"@?[^\W\d][\w/-]*(?: [^\W\d][\w/-]*){0,3}", name) and " set to " not in name
    return (name,) if is_name and is_plain and not (inner[1:] and inner[0] in words.COUNTS) else ()
