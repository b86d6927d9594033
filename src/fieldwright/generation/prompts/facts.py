"""Read the facts of one clause, from its first word to its last."""

import re
from collections.abc import Callable

from fieldwright.generation.prompts import vocabulary as words
from fieldwright.generation.prompts.outline import Fact
from fieldwright.generation.prompts.text import bare, clauses, kind_of, shield, tagged, unquoted

_VALUE = "(?:[QLUMS]|#(?:[WK]{1,2}$)?)"
_KEY = "(?:[WKV]{0,3}[WK]|M|[WK]+P[WK](?=[C#])|[WK]+V(?=C)|S(?=C))"
_LINK = re.compile(r"(?P<key>[^:=]{1,60}?) ?(?:=>?|:(?= |[^\W\d])|->|→| (?:is |are |should be )?set to )(?P<value>.+)")
_STATES = {"in stock": "true", "out of stock": "false", "sold out": "false"}
_SWITCH = re.compile(r"(?i)(?:(enable|turn on|use(?= (?:tls|ssl|https)$))|disable|turn off|no|not|without) (?:the |an? )?([\w -]{2,30})")
_SYNONYMS = {
    "price": ("price", "cost", "amount", "total", "salary", "fee"),
    "rate": ("rate", "price", "rent", "cost", "salary"),
    "url": ("url", "link", "website"),
    "ip": ("ip", "host", "address"),
    "host": ("host",),
    "date": ("date", "day", "birthday", "deadline"),
    "day": ("day", "weekday", "date"),
    "job": ("role", "job", "title", "position", "occupation"),
    "city": ("city", "location", "town"),
    "department": ("department", "team"),
    "time": ("time", "hours", "start", "shift"),
} | {kind: (kind,) for kind in ("email", "phone", "address", "age", "year", "color", "country", "month", "diet", "rank", "postcode")}
_MEASURES = {"weight": r"[\d ](?:kg|lbs?|kilos?)$", "duration": r"[\d ](?:min|hour|hr|sec|day|week|night)\w*$"}
_MEASURES |= {"distance": r"[\d ](?:km|miles?)$", "temperature": "°|degrees"}


def kind(text: str) -> str:
    """What a value is by its spelling or, failing that, by being a known name."""
    if (spelled := kind_of(text)) != "name" or not text.split():
        return spelled
    known, parts = words.gazetteer(), text.lower().split()
    if known.get(parts[-1]) == "job" and not (parts[1:] and text.istitle() and known.get(parts[0]) == "person"):
        return "job"
    found = known.get(text.lower()) or ("person" if known.get(parts[0]) == "person" and text.istitle() else "name")
    return "name" if text.islower() and found in ("city", "country", "person") else found


def cell(text: str, cues: tuple[str, ...] = ()) -> Fact:
    """A value with no name, and the keys that suit it."""
    measures = [name for name, unit in _MEASURES.items() if kind_of(text) == "measure" and re.search(unit, text)]
    return Fact("", text, (*cues, *_SYNONYMS.get(kind(text), measures)), 0, kind(text), not cues)


def read_facts(clause: str) -> list[Fact] | None:
    """The facts, or None if any word is left over."""
    if (pair := _LINK.fullmatch(clause)) and (key := _key(pair["key"])) and not re.search(r": | ?= ", pair["value"]):
        value = pair["value"].strip()
        is_doubtful = "X" in tagged(value)[1] and not value.istitle() and " " in value
        return None if is_doubtful else [Fact(key, bare(value))]
    if (state := re.sub(r"(?i)^(?:it's |it is |is |currently )+", "", clause).lower()) in _STATES:
        return [Fact("in stock", _STATES[state], tuple(state.split()))]
    if (switch := _SWITCH.fullmatch(clause)) and re.fullmatch("[WKVU]{1,3}", tagged(switch[2])[1]):
        return [Fact(switch[2], "true" if switch[1] else "false", tuple(clause.lower().split()))]
    clause = re.sub(r"^([A-Z]\w+(?: [A-Z]\w+)?)(?<!It)(?<!He)(?<!She)'s ", r"\1 has ", clause)
    clause = re.sub(r"(?<=[a-z]{3})(?<!she)(?<!She)(?<!that)(?<!here)'s (?=[a-z])|(?<=\d) (?:each|apiece)\b", " ", clause)
    tokens, tags = tagged(re.sub(r"\b(?:turned|switched|set) (?=on$|off$)|\ba (?=dozen)", "", clause))
    facts, at = list[Fact](), 0
    while at < len(tags):
        for pattern, read in _PHRASES:
            if found := pattern.match(tags, at):
                parts = [bare(" ".join(tokens[slice(*found.span(n + 1))])) for n in range(pattern.groups)]
                if (more := read(*parts)) is not None:
                    facts, at = facts + more, found.end()
                    break
        else:
            return None
    return facts or None


def read_pair(clause: str) -> list[Fact] | None:
    """A clause among pairs as one more: a key, and the rest as its value."""
    tokens, tags = tagged(clause)
    is_unsure = "X" in tags and "every" not in tokens
    if tags in ("W", "V", "K") and re.fullmatch(rf"{words.either('flags')}|\w+(?:ed|able)", clause):
        return [Fact(clause, "true")]
    for pattern in ("([WKV]{2})(W)" if "-" in tokens[-1] else "()()", "D?([WKV]{0,2}K)([PX][WKVPL#U]{1,4}|[WV][WKVPU]{0,4}L?)", "([WKV][WKVPUD]{1,3})(S)", "([WV])([WKV]|X[WKVPL#U]+)"):
        if (found := re.fullmatch(pattern, tags)) and not is_unsure:
            key, value = (bare(" ".join(tokens[slice(*found.span(n))])) for n in (1, 2))
            return [Fact(key, value)]
    return None


def _key(text: str) -> str:
    name = re.sub(r"(?i)^(?:(?:set|with|the|an?|my|our|its|and|also|field) )+| (?:field|element)$", "", text.strip())
    tags = tagged(name)[1]
    return unquoted(bare(name)) if re.fullmatch("[WKVUSMQL]{1,4}P?|[WKU]+P[WKU]+|[PCHXDF][WKV]?|[KUW]#", tags) else ""


def _pair(key: str, link: str, value: str) -> list[Fact] | None:
    said = key.lower().split()
    while said[1:] and said[0] in words.listed("light_verbs"):
        said, key = said[1:], key.partition(" ")[2]
    if link in ("on", "at") and kind_of(value) in ("date", "time") and not words.is_key_name(key) and key[-2:] != "ed":
        key = f"{key} {kind_of(value)}"  # "The meeting is on 3 May"
    if link not in ("", "of", "at", "to", "on", "as", "in", *words.listed("copulas")) or (link and key.endswith("ing") and link == "to"):
        key = f"{key} {link}"
    return [Fact(unquoted(key), value)]


def _lower_pair(key: str, value: str) -> list[Fact] | None:
    if "-" in value.split()[-1] and " " in value:  # "Log channel bot-logs"
        key, _, value = f"{key} {value}".rpartition(" ")
    is_compound = words.is_key_noun(value) and key.split()[-1] not in words.listed("classifiers")
    return None if is_compound or value in ("name", "id", "code", "number") else _pair(key, "", value)


def _cued(verb: str, link: str, value: str) -> list[Fact] | None:
    """A value after a verb or a preposition, which is its key unless the wording is a known one."""
    said = f"{verb} {link}".strip().lower()
    stem = f"{words.singular(verb)} {link}".strip().lower()
    if verb in words.listed("light_verbs") and " " in value and words.is_key_noun(value.split()[0]):
        return [Fact(*value.split(" ", 1))]  # "Uses driver postgres"
    own, cues = cell(value).cues, words.CUES.get(said) or words.CUES.get(stem) or ()
    name = verb if verb and link in ("in", "on", "at") and own else said
    cues = tuple(name if cue == "-" else cue for cue in cues)
    is_place = kind(value) in ("city", "country", "department")
    if own and ((not verb and link.lower() in ("in", "on", "at", "for", "as", "@")) or (is_place and own[0] in cues[:5] and verb)):
        cues = (*own, *cues)
    elif verb in words.listed("light_verbs") and link in ("from", "to"):
        cues = words.CUES[link]
    elif verb in words.listed("light_verbs") and own:
        cues = own
    elif not verb and (kind_of(value) == "number" or link.lower() in ("on", "of", "as", "for", "per", "into", "@")):
        return [cell(value, ("", said))]
    return [cell(value, (*(cues or (name,)), *said.split()))]


def _counted(number: str, noun: str, verb: str = "") -> list[Fact]:
    return [Fact(noun, str(words.count_of(number) or number), ("quantity", number, verb))]


def _called(article: str, noun: str, name: str) -> list[Fact]:
    if article.lower() in ("a", "an"):
        return [cell(noun, ("type", "species", "kind")), cell(name, ("name", "title"))]
    return [Fact(f"{noun} name", name)]


def _note(text: str) -> list[Fact] | None:
    parts = [read_facts(clause) for _, clause in clauses(shield(text[1:-1]))]
    return None if None in parts else [fact for part in parts for fact in part or ()]


def _being(value: str) -> list[Fact]:
    is_age = kind_of(value) == "number" and 0 < words.count_of(value) < 120
    return [cell(value, ("age",) * is_age)]


def _times(text: str) -> list[Fact] | None:
    found = re.fullmatch(r"[x×] ?(\d+)|(\d+) ?[x×]", text)
    return [cell(found[1] or found[2], ("quantity", "qty", "count", "x"))] if found else None


_TABLE: dict[str, Callable[..., list[Fact] | None]] = {
    "(N)": _note,
    "(L|#W|W#)": _times,
    f"C?A({_VALUE}|[WK]+)": lambda value: [cell(value, ("name", "title"))],
    "(D?)([WK]+)C?A([QLUM]|[WK]+)": _called,
    f"D?(K+)P(U)C({_VALUE})": lambda key, place, value: [Fact(key, value), cell(place, ("location",))],
    "D?([WK]?K)C?(U[WKVPDU]*[WKV])$": lambda key, value: [Fact(key, value)] if key.lower().split()[-1] in words.listed("long_texts") - {"name"} else None,
    f"D?({_KEY})F*(C)({_VALUE}|[WKV]{{1,4}}$)": _pair,
    f"D?({_KEY})F*C(P)([L#M])": _pair,
    f"(V)(P?)D?(K+)P?({_VALUE})": lambda verb, link, key, value: [Fact(key, value, (verb,))] if link or verb in words.listed("light_verbs") else None,
    "(V)(#)([WK]{1,2})(?![WK]*[#QM])": lambda verb, number, noun: _counted(number, noun, verb) if verb in words.listed("dealings") else None,
    f"(V)(P?)D?({_VALUE}|[WK]{{1,3}}(?![WK]*[#LQMU]))": _cued,
    "D?(#)([WKV]{0,2}[WK])(?![WK]*[#QM])(?!(?<=K)[LU])": _counted,
    "D?((?:U(?=K))?[WKV]{0,3}K|M)(P?)([QLUMS]|#(?:[WK]{1,2}$)?)": lambda *parts: None if parts[0][0].isupper() else _pair(*parts),
    f"D?({_KEY}|V)()({_VALUE})": _pair,
    "D?([WKV]{0,2}[WK])(P)([L#U])": lambda key, link, value: _pair(key, link, value) if key.endswith("ing") or link in ("of", "by", "since") or (link == "to" and not value[0].isupper()) else None,
    "([US])()(S)": _pair,
    "D?([WK]{0,2}K)(P)([WKV]{1,3}$)": lambda key, link, value: _pair(key, "", value) if link == "to" else None,
    "D?([WKV]{0,2}K)([WV][WKV]{0,2}|K)(?=$|[HN])": _lower_pair,
    "P(?=D?K+[#LQMU])": list,
    f"()(P)D?({_VALUE}|[WK]{{1,3}})": _cued,
    "CD([WKVU]{0,2}[WK])": lambda noun: [cell(noun, () if kind(noun) == "job" else ("type", "role", "species", "breed"))],
    "^(U)(C?)([#L])$": lambda key, link, value: _pair(key.lower(), "", value) if link and kind(key) == "name" and " " not in key and key.lower() in words.common_words() else None,
    "C([#L])(?![WK])": _being,
    "C(X?)([WV])$": lambda no, word: None if no not in ("", "not") else [cell(word)] if cell(word).cues and not no else [Fact(word, "false" if no else "true", ("not",))],
    "C?D(?=[LU])": list,
    "([QLUMS#])": lambda value: [cell(value)],
    "D?([WKV]{0,3}[WK]|V$)": lambda value: [cell(value)],
    "[FHC]": list,
}
_PHRASES = [(re.compile(pattern), read) for pattern, read in _TABLE.items()]
