"""Read the values in a statement such as "Ana lives in Porto", and infer a key for each from the words before it."""

import re
from dataclasses import replace

from fieldwright.generation.prompts import vocabulary as words
from fieldwright.generation.prompts.sketch import Fact
from fieldwright.generation.prompts.text import bare, clauses, kind_of, shield, tagged

_NAMES = "name title item product task description headline"
_PLACES = "location city town country place venue room address region"
_WHEN = "(time|date|day|year|number)"
# A cue and the kind of the value after it, then the key and its synonyms. The first row that matches applies.
_CUES = {
    r"(titled|entitled):.*": f"title {_NAMES}",
    r".*(called|named|known as):.*": _NAMES,
    r"(lives?|living|resides?) in:name": f"city {_PLACES}",
    r"(lives?|living|based|located|held) (in|at):name": _PLACES,
    r"((works?|working|employed) )?as:name": "job role occupation title position profession",
    r"(works?|working|employed) (at|for):name": "employer company organisation organization workplace",
    r"(works?|working) in:name": f"department team {_PLACES}",
    r"born( in| on)?:(date|year)": "born birth birthday birthdate dob year date",
    r"(costs?|costing|priced( at)?|sells? for|paid|spent):.*|(at|for|@):number": "price cost amount total",
    r"link\w*( to)?:url": "link url",
    r".*:host": "host hostname server",
    r"weigh(s|ing):.*": "weight",
    r"aged:number|is:age": "age",
    r"is:name": "description job role occupation title type kind breed species category status",
    r"(written )?by:name": "author artist director by owner assignee",
    rf"(.* )?from:(?!year){_WHEN}|(starts?|starting|begins?)( "
    rf"at| on| in)?:{_WHEN}": "start begin from departure date time",
    rf"(to|until|till|(ends?|ending)( at| on| in)?):{_WHEN}": "end to finish arrival date time",
    r"from:name|(leaves|departs)( from)?:name": f"from origin departure company {_PLACES}",
    r"to:name|arrives (in|at):name": "to destination recipient",
    r"in:name": f"{_PLACES} department",
    r"at:name": f"{_PLACES} company employer merchant vendor store shop",
}
_SYNONYMS = {
    "name": _NAMES,
    "price": "price cost amount total salary",
    "rate": "rate price cost",
    "url": "url link website loc",
    "id": "id number code sku reference",
    "day": "day weekday date",
    "hours": "hours time shift",
    "number": "value",
    "measure": "amount quantity duration weight distance size",
}
_MEASURES = {
    "distance": "km|miles?",
    "weight": "kg|lbs?|kilos?",
    "duration": "min(ute)?s?|hours?|days?|weeks?|months?|seconds?",
    "size": "[MGT]B",
    "temperature": "°[CF]|degrees",
    "volume": "ml|lit(re|er)s?",
}
# Each is tried in turn where the last one ended. The letters are those of `tagged`.
_CUE = "(?P<cue>[DFCVPWK]*?)"
_PHRASES = (
    r"(?P<cue>[DF]*CD)(?P<value>[WK]{1,3})(?=P|VP)",
    r"(?P<cue>(?<=[#L]))(?P<value>[WK])(?=VP)",
    r"(?P<cue>[DFCVP]*|[DF]*[WK](?=#[WK]$))(?P<value>[#L])P?(?P<noun>[WK]P[WK]$|[WK]?[WKU](?![#LQ])|PK$)",
    r"(?P<cue>[DFC]*V)(?P<value>U[WKV]{1,5}$)",
    r"(?P<cue>[DFC]*[VP]+D)(?P<value>U[WK]$)",
    rf"{_CUE}(?P<value>[QUL#MS])",
    r"(?P<cue>[DF]*(?:[CV][DFCVP]*|[PF]+D)|F)(?P<value>[WKV]{0,2}[WKV])(?![WK#LQU])",
    r"(?P<cue>)(?P<value>N)",
)
_ROW_PHRASES = (r"(?P<cue>F+V|[DFCVP]*?)(?P<value>V?[WK]*W[WK]*?)(?!K[#LQU]|[WK](?![#LQU]))", *_PHRASES)


def read_statement(clause: str, keys: frozenset[str], *, is_row: bool) -> list[Fact]:
    """The clause's facts, or none unless each word is a value, a part of its cue, or what it counts.

    In a row, ordinary words that name no key are a value, as "apples" is in "3 apples at 0.50".
    """
    tokens, tags = tagged(clause, keys)
    facts: list[Fact] = []
    at = 0
    if re.search(rf"(?i)\b(?:nested|inside|an? \w+ {words.NOUN})\b", clause):
        return []
    while at < len(tags) <= 60 and not re.fullmatch("[DFC]*" if tokens[at:] != ["each"] else ".", tags[at:]):
        goes_on = facts and facts[-1].key == ("age",) and (plain := re.match("(?:[WK]|V(?!P))+(?![#LQU])", tags[at:]))
        if goes_on and plain:  # "A 4-year-old beagle"
            facts.append(_fact(["is", "a"], " ".join(tokens[at : at + plain.end()]), "CD"))
            at += plain.end()
            continue
        patterns = (re.compile(pattern).match(tags, at) for pattern in (_ROW_PHRASES if is_row else _PHRASES))
        if not (found := next((one for one in patterns if one and _holds(one, tokens)), None)):
            return []
        cue, value, noun = (
            tokens[slice(*found.span(name))] if name in found.groupdict() else [] for name in ("cue", "value", "noun")
        )
        text, at = bare(" ".join(value)), found.end()
        if _is_guess(found, tokens, text, facts, is_row=is_row):
            return []
        if found["value"] == "N":
            inner = [read_statement(part, keys, is_row=True) for _, part in clauses(shield(text[1:-1]))]
            if not all(inner):
                return []
            for fact in (fact for some in inner for fact in some):
                is_second_name = fact.key == ("name",) and any(one.key == fact.key for one in facts)
                facts.append(replace(fact, key=("description",), synonyms=()) if is_second_name else fact)
        elif facts and not cue and found["value"] in ("W", "K") and not is_row:  # "A 2010 film directed by"
            facts.append(Fact(("type",), [text], False))
        elif noun and is_row and not facts and words.singular(noun[-1].lower()) not in keys:
            facts += [
                Fact(("quantity",), [_digits(text)], False, ("qty", "count", "amount")),
                _fact([], " ".join(noun)),
            ]
        elif noun and found["cue"].endswith(("W", "K")):
            facts.append(Fact((f"{cue[-1]} {noun[0]}",), [_digits(text)], False))
        elif noun:
            name = {"tall": "height", "high": "height", "long": "length", "wide": "width"}.get(noun[-1], " ".join(noun))
            facts.append(Fact((name,), [_digits(text)], False, ("quantity", "count")))
        else:
            is_object = facts[1:] and not (cue or is_row) and kind_of(text) == "price"  # "Al owes Bo $5"
            facts.append(_fact(["amount"], text, "W") if is_object else _fact(cue, _digits(text), found["cue"]))
    if (
        "to" in tokens
        and [fact.key for fact in facts if fact.key in (("start",), ("end",))] == [("end",)]
        and facts[1:]
    ):
        return []  # "The numbers 1 to 5" is a range.
    keys_fit = all(len(str(fact.key[0]).split()) <= 3 and fact.key[0] not in ("of", "into", "about") for fact in facts)
    return facts if keys_fit else []


def _is_guess(found: re.Match[str], tokens: list[str], value: str, before: list[Fact], *, is_row: bool) -> bool:
    """Whether the words round a value make no one key, as in "3 replicas using" and "a film directed by"."""
    cue, noun = found["cue"], found.groupdict().get("noun")
    is_bare = not (cue or noun or is_row) and kind_of(value) in ("number", "hours")
    is_age = "C" in cue and not noun and not cue.strip("CDF") and kind_of(value) == "number"
    return bool(
        re.search("[WK][^WK]+[WK]|[WK]V" if before else "[WK][^WK]+[WK]", cue)
        or re.search("PVP", cue)
        or (before and not is_row and tokens[found.start()] in ("I", "we"))
        or (value.endswith("'s") and found.string[found.end() :][:1] in ("W", "K"))
        or (is_bare and before[1:])
        or (cue == "F" and not noun and kind_of(value) == "number")
        or (is_age and before and before[-1].key != ("name",))
    )


def _holds(found: re.Match[str], tokens: list[str]) -> bool:
    """A word is counted only by a number or a measure, and a name only if it is an abbreviation, as "CPUs" is."""
    if not (noun := found.groupdict().get("noun")):
        return (
            not re.match("U.", found["value"])
            or found["cue"][-1] == "D"
            or tokens[found.start("value") - 1] in ("titled", "called", "named")
        )
    if any(word in ("using", "running", "including") for word in tokens[found.end("value") : found.end()]):
        return False
    if any(tokens[at] not in ("of", "in") for at in range(found.end("value"), found.end()) if found.string[at] == "P"):
        return False
    value, last = bare(tokens[found.start("value")]), tokens[found.end() - 1]
    is_amount = kind_of(value) in ("number", "measure") or value in words.COUNTS or words.is_plural(last)
    is_amount |= bool(re.fullmatch(r"\d+(?:st|nd|rd|th)", value))
    is_amount &= not (value.isdigit() and value != "1" and re.fullmatch("[WK]{2}", noun) and last[-1] != "s")
    return is_amount and (noun[-1] != "U" or last[:2].isupper()) and (noun != "PK" or last == "stock")


def _digits(value: str) -> str:
    return str(words.COUNTS.get(value.lower(), value))


def _fact(cue: list[str], value: str, tags: str = "") -> Fact:
    kind = kind_of(value)
    if (
        tags.endswith("PD")
        and " " in value
        and value[0].isupper()
        and (last := value.split()[-1]).islower()
        and words.is_key_noun(last)
    ):
        return Fact((last,), [value.removesuffix(f" {last}")])  # "In the Finance department"
    if kind == "age":
        return Fact(("age",), [re.sub(r"\D.*", "", value)], False)
    if re.search(r"K$|[PD]W+$", tags):
        key = " ".join(word for word, tag in zip(cue, tags, strict=True) if tag in "WK")
        return Fact((key,), [value], tags[-1] == "K", (kind, *_SYNONYMS.get(kind, "").split()))
    kept = [word.lower() for word, tag in zip(cue, tags, strict=True) if tag in "VPWK"]
    content = [word for word in kept if word not in words.PREPOSITIONS]
    said = " ".join(kept) or ("is" if "C" in tags and not (kind == "name" and value[0].isupper()) else "")
    cued = f"{said}:{'age' if said == 'is' and re.fullmatch('[0-9]{1,2}', value) else kind}"
    keys = next((keys for pattern, keys in _CUES.items() if re.fullmatch(pattern, cued)), "").split()
    by_kind = [key for key, unit in _MEASURES.items() if kind == "measure" and re.search(rf"[\d ](?:{unit})$", value)]
    by_kind += _SYNONYMS.get(kind, kind).split()
    if not keys and (content or (kept and kind in ("name", "number"))):
        keys = [" ".join(kept if kind == "name" or not content else content), *by_kind]
    keys = keys or by_kind
    return Fact((keys[0],), [value], False, (*keys[1:], *content))
