"""Read the facts of one clause, from its first word to its last."""

import re
from collections.abc import Callable

from fieldwright.generation.prompts import vocabulary as words
from fieldwright.generation.prompts.outline import Fact
from fieldwright.generation.prompts.text import bare, clauses, kind_of, shield, tagged, tags_of, unquoted

_VALUE = "(?:[QLUMS]|#(?:[WK]{1,2}$)?)"
_KEY = "(?:[WKV]{0,3}[WK]|M|[WK]+P[WK](?=[C#])|[WK]+V(?=C)|S(?=C))"
_LINK = re.compile(r"(?P<key>[^:=]{1,60}?) ?(?:=>?|:(?= |[^\W\d])|->|→| (?:is |are |should be )?set to )(?P<value>.+)")
_PAIRS = (
    "D?([WKV]{0,2}K)([PX][WKVPL#U]{1,4}|[WV][WKVPU]{0,4}L?)",
    "([WKV][WKVPUD]{1,3})(S)",
    "([WVU])([WKV]|X[WKVPL#U]+|[L#Q][WK]{0,2})",
)
_FILLER = re.compile(
    r"(?<=[a-z]{3})(?<!she|hat|ere)'s (?=[a-z])|(?<=\d) each\b| (?:turned|switched|set) (?=on$|off$)|\ba (?=dozen)"
)
_STATES = {"in stock": "true", "out of stock": "false", "sold out": "false"}
_SWITCH = re.compile(
    r"(?i)(?:(enable|turn on|use(?= (?:tls|ssl|https)$))|disable|turn off|no|not|without) (?:the |an? )?([\w -]{2,30})"
)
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
    found = kind(text)
    own = [name for name, unit in _MEASURES.items() if found == "measure" and re.search(unit, text)]
    own += words.SYNONYMS.get(found) or [found] * (found in words.listed("self_named"))
    return Fact("", text, (*cues, *own), kind=found, is_bare=not cues)


def read_facts(clause: str) -> list[Fact] | None:
    """The facts, or None if any word is left over."""
    if (pair := _LINK.fullmatch(clause)) and not re.search(r": | ?= ", value := pair["value"].strip()):
        key = re.sub(r"(?i)^(?:(?:set|with|the|an?|my|our|its|and|also|field) )+| (?:field|element)$", "", pair["key"])
        if re.fullmatch("[WKVUSMQL]{1,4}P?|[WKU]+P[WKU]+|[PCHXDF][WKV]?|[KUW]#", tags_of(key)):
            is_doubtful = "X" in tags_of(value) and not value.istitle() and " " in value
            return None if is_doubtful else [Fact(unquoted(bare(key)), bare(value))]
    if (state := re.sub(r"(?i)^(?:it's |it is |is |currently )+", "", clause).lower()) in _STATES:
        return [Fact("in stock", _STATES[state], tuple(state.split()))]
    if (switch := _SWITCH.fullmatch(clause)) and re.fullmatch("[WKVU]{1,3}", tags_of(switch[2])):
        return [Fact(switch[2], "true" if switch[1] else "false", tuple(clause.lower().split()))]
    clause = re.sub(r"^(?!It'|S?[Hh]e')([A-Z]\w+(?: [A-Z]\w+)?)'s ", r"\1 has ", clause)
    if (amount := re.fullmatch(r"(\S+) of ([a-z ]+)", clause)) and kind_of(bare(amount[1])) == "measure":
        clause = f"{amount[1]} {amount[2]}"
    tokens, tags = tagged(_FILLER.sub(" ", clause))
    facts, at = list[Fact](), 0
    while at < len(tags):
        for found, read in ((pattern.match(tags, at), read) for pattern, read in _PHRASES):
            parts = [bare(" ".join(tokens[slice(*span)])) for span in found.regs[1:]] if found else []
            if found and (more := read(*parts)) is not None:
                facts, at = facts + more, found.end()
                break
        else:
            return None
    return facts or None


def read_pair(clause: str) -> list[Fact] | None:
    """A clause among pairs as one more: a key, and the rest as its value."""
    tokens, tags = tagged(clause)
    if tags in ("W", "V", "K") and words.phrase(r"<flags>|\w+(?:ed|able)").fullmatch(clause):
        return [Fact(clause, "true")]
    if tags == "UK":  # "MIT license" gives the value first, and "SSL mode" gives none.
        return [Fact(tokens[1], tokens[0]) if tokens[1].startswith("licen") else Fact("", bare(clause), is_unread=True)]
    for pattern in ("([WKV]{2})(W)", *_PAIRS)["-" not in tokens[-1] :]:
        if (found := re.fullmatch(pattern, tags)) and ("X" not in tags or "every" in tokens):
            key, value = (bare(" ".join(tokens[slice(*span)])) for span in found.regs[1:])
            return [Fact(key, value)]
    return None


def _pair(key: str, link: str, value: str) -> list[Fact]:
    key = words.phrase("^(?:<light_verbs> )+").sub("", key)
    if link in ("on", "at") and kind_of(value) in ("date", "time") and not words.is_key_name(key) and key[-2:] != "ed":
        key = f"{key} {kind_of(value)}"  # "The meeting is on 3 May"
    is_kept = link in (
        "by",
        "from",
        "since",
        "until",
        "per",
        "for",
        "under",
        "over",
        "about",
        key[-3:] == "ing" and "to",
    )
    return [Fact(unquoted(f"{key} {link}" if is_kept else key), value)]


def _lower_pair(key: str, value: str) -> list[Fact] | None:
    if "-" in value.split()[-1]:  # "Log channel bot-logs"
        key, _, value = f"{key} {value}".rpartition(" ")
    is_compound = words.is_key_noun(value) and key.split()[-1] not in words.listed("classifiers")
    return None if is_compound or value in ("name", "id", "code", "number") else _pair(key, "", value)


def _cued(verb: str, link: str, value: str) -> list[Fact]:
    """A value after a verb or a preposition, which is its key unless the wording is a known one."""
    is_light, own, link = verb in words.listed("light_verbs"), cell(value).cues, link.lower()
    if verb and not link and kind(value) == "job" and verb not in words.CUES:
        return [cell(f"{verb} {value}")]  # "Retired teacher"
    if is_light and " " in value and words.is_key_noun(value.split()[0]):
        return [Fact(value.partition(" ")[0], value.partition(" ")[2])]  # "Uses driver postgres"
    said = link if is_light and link in ("from", "to") else f"{verb} {link}".strip().lower()
    cues = words.CUES.get(said) or words.CUES.get(f"{words.singular(verb)} {link}".strip()) or ("-",)
    cues = tuple(cue.replace("-", verb if verb and own and link in ("in", "on", "at") else said) for cue in cues)
    is_plain = (not verb or is_light) and link in ("", "in", "on", "at", "for", "as", "@")
    if own and (is_plain or (verb and kind(value) in ("city", "country", "department") and own[0] in cues[:5])):
        cues = (*own, *cues)
    elif not verb and (kind_of(value) == "number" or link in ("on", "of", "as", "for", "per", "into", "@")):
        cues = ("",)  # The wording gives no key.
    return [cell(value, (*cues, *said.split()))]


def _counted(verb: str, number: str, noun: str) -> list[Fact] | None:
    is_plain = not verb or verb in words.listed("dealings")
    return [Fact(noun, str(words.count_of(number) or number), ("quantity", number, verb))] if is_plain else None


def _called(article: str, noun: str, name: str) -> list[Fact]:
    is_new = article.lower() in ("a", "an")
    return [cell(noun, ("type", "species")), cell(name, ("name", "title"))] if is_new else [Fact(f"{noun} name", name)]


def _note(text: str) -> list[Fact] | None:
    parts = [read_facts(clause) for _, clause in clauses(shield(text[1:-1]))]
    return None if None in parts else [fact for part in parts for fact in part or ()]


def _times(text: str) -> list[Fact] | None:
    found = re.fullmatch(r"[x×] ?(\d+)|(\d+) ?[x×]", text)
    return [cell(found[1] or found[2], ("quantity", "qty", "count", "x"))] if found else None


def _state(no: str, word: str) -> list[Fact] | None:
    if cell(word).cues and not no:
        return [cell(word)]
    return [Fact(word, "false" if no else "true", ("not",))] if no in ("", "not") else None


def _if(is_met: Callable[[str, str, str], object]) -> Callable[[str, str, str], list[Fact] | None]:
    """A pair of a key, a link and a value, where they meet a condition."""
    return lambda *parts: _pair(*parts) if is_met(*parts) else None


_TABLE: dict[str, Callable[..., list[Fact] | None]] = {
    "(N)": _note,
    "(L|#W|W#)": _times,
    f"C?A({_VALUE}|[WK]+)": lambda value: [cell(value, ("name", "title"))],
    "(D?)([WK]+)C?A([QLUM]|[WK]+)": _called,
    f"D?(K+)P(U)C({_VALUE})": lambda key, place, value: [Fact(key, value), cell(place, ("location",))],
    "D?([WK]?K)(C?)(U[WKVPDU]*[WKV])$": _if(lambda key, *_: words.phrase("(?!name)<long_texts>$").search(key)),
    f"D?({_KEY})F*(C)({_VALUE}|[WKV]{{1,4}}$)": _pair,
    f"D?({_KEY})F*C(P)([L#M])": _pair,
    f"(V)(P?)D?(K+)P?({_VALUE})": lambda verb, link, key, value: (
        [Fact(key, value, (verb,))] if link or verb in words.listed("light_verbs") else None
    ),
    "(V)(#)([WK]{1,2})(?![WK]*[#QM])": _counted,
    f"(V)(P?)D?({_VALUE}|[WK]{{1,3}}(?![WK]*[#LQMU]))": _cued,
    "()D?(#)([WKV]{0,2}[WK])(?![WK]*[#QM])(?!(?<=K)[LU])": _counted,
    f"D?([WKV]{{0,3}}K|M)(P?)({_VALUE})": _pair,
    f"D?({_KEY}|V|[US](?=S))()({_VALUE})": _pair,
    "D?([WKV]{0,2}[WK])(P)([L#U])": _if(
        lambda key, link, value: re.match(r".*ing \w+ .|.* (of|by|since) .|.* to [^A-Z]", f"{key} {link} {value[0]}")
    ),
    "D?([WK]{0,2}K|M)(P)([WKV]{1,3}$)": _if(lambda _, link, __: link == "to"),
    "D?([WKV]{0,2}K)([WV][WKV]{0,2}|K)(?=$|[HN])": _lower_pair,
    "P(?=D?K+[#LQMU])": list,
    f"()(P)D?({_VALUE}|[WK]{{1,3}})": _cued,
    "CD([WKVU]{0,2}[WK])": lambda noun: [cell(noun, ("type", "role", "species", "breed") * (kind(noun) != "job"))],
    "C([#L])(?![WK])": lambda value: [cell(value, ("age",) * (0 < words.count_of(value) < 120))],
    "C(X?)([WV])$": _state,
    "C?D(?=[LU])": list,
    "([QLUMS#])": lambda value: [cell(value)],
    "D?([WKV]{0,3}[WK]|V$)": lambda value: [cell(value)],
    "[FHC]": list,
}
_PHRASES = [(re.compile(pattern), read) for pattern, read in _TABLE.items()]
