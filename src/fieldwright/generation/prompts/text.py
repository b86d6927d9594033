"""Cut a prompt into clauses without cutting its values, and tell values from ordinary words."""

import re
from functools import lru_cache

from fieldwright.errors import UsageError
from fieldwright.formats.paths import Steps, parse_path
from fieldwright.generation.prompts import vocabulary as words

NUMBER = words.expanded("<number>")
_KINDS = {kind: re.compile(words.expanded(pattern)) for kind, pattern in words.SPELLINGS.items()}
_SPACED = "|".join(_KINDS[kind].pattern for kind in [*_KINDS][: [*_KINDS].index("day")])
QUOTED = r"""(?:"[^"\n]{0,2000}"|“[^”\n]{0,2000}”|`[^`\n]{1,200}`|['‘](?:[^'’\n]|(?<=\w)['’](?=\w)){1,400}['’])"""
_WHOLE = re.compile(
    rf"(?<![\w./-])(?:{QUOTED}|(?<!\d[,:])(?:{_SPACED}|[1-9]\d{{0,2}}(?:,\d{{3}})+(?!,\d)))(?![\w-])|"
    + words.expanded("<unbroken>")
)
_SHIELD = {ord(mark): 0xF0000 + ord(mark) for mark in " ,;:.!?=|\t"}
_BARE = {twin: mark for mark, twin in _SHIELD.items()}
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
    return next((kind for kind, pattern in _KINDS.items() if pattern.fullmatch(value[:300])), "name")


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
    if not (found := words.phrase("around_a_key").fullmatch(text[:200].strip().removeprefix("csv::"))):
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
