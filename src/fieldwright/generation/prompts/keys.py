"""Read a clause that names a key: alone, with its type, or with its value after "is", "=" or a colon."""

import re

from fieldwright.formats.paths import Steps
from fieldwright.generation.prompts import vocabulary as words
from fieldwright.generation.prompts.containers import holds_facts
from fieldwright.generation.prompts.hints import Hint, is_description, only_describes, read_hint
from fieldwright.generation.prompts.reading import Reading
from fieldwright.generation.prompts.sketch import Fact, key_words
from fieldwright.generation.prompts.text import QUOTED, bare, clauses, is_marked, kind_of, read_key, shield, tagged

_PAIR = re.compile(
    r"(?P<key>[^:=]+?)(?: ?= ?|:(?!//|:) ?|(?P<verb> (?:(?:should|must|will) (?:always |all )?be|is|are|was|equals)"
    r"(?: set to)?:? | set to | equal to | to be | to | of (?=[^a-z]|\S+[.\d]\S*$)))(?P<rest>.+)"
)
_FIELD = re.compile(
    r"(?P<key>[^(]+?)(?: in (?!stock)(?:\w+s|kg|cm|km|USD|EUR))?"
    r"(?: ?(?P<note>\(.*\)|(?<= )(?:as (?:an? .+|(?:\w+ )?\w+s)|flag|from \d\S* to \S+|start\w+ (?:at|from) \d+)))?"
)
_MORE_PAIRS = re.compile(r"(?:[,;|.]| and) ?[^\W\d][\w. -]{0,40}(?:: | ?=| is )|^[\w.-]+(?:: | ?=)|^\S+ \w+=")
_HOST = re.compile(r"\.(?:com|org|net|io|example|\w*\d\w*)$")
# These end a name of several words, and are never the value of the words before them.
_HEADS = ("name", "id", "number", "date", "time", "address", "code", "url", "type", "price", "title", "count", "size")


def describe(place: Steps, text: str, reading: Reading, *, is_sentence: bool = False) -> bool:
    """Add a key with what the text says of its type, unless that holds a value."""
    if not (is_description(text, hint := read_hint(text)) or (is_sentence and only_describes(text))):
        return False
    reading.outline.described.append(text)
    added = reading.outline.put(place, hint)
    reading.topic = added if added[1:] and isinstance(added[-1], int) else reading.topic
    return True


def _place(phrase: str, key: Steps, reading: Reading) -> Steps:
    """Where a key goes. One that opens a sentence may have been named before."""
    may_refer_back = reading.joint == "." and not (reading.parent or reading.owner[1:] or key[1:])
    if may_refer_back and (known := reading.outline.find(str(key[0]))):
        return (reading.owner[0], *known)
    *path, name = reading.own(key)
    is_exact = not isinstance(name, str) or re.search(QUOTED, phrase)
    return (*reading.owner, *path, name if is_exact else reading.spelled(str(name)))


def read_entry(phrase: str, key: Steps, rest: str, reading: Reading) -> bool:
    """Take what follows a key and a colon: its type, or else its value."""
    text, name = bare(rest).strip(), str(key[-1])
    hint, is_words = read_hint(text), kind_of(text) == "name" and re.search(r"[ (|]", text)
    explains = is_words and not reading.has_facts and (hint.rules or re.match(r"\(|(?:an?|the) [a-z]", text))
    is_type = (hint.is_typed or explains) and not re.fullmatch(rf"{QUOTED}|(?!true/)[^\s(]+/\S+", text)
    is_type = is_type and not (reading.has_facts and name.lower() in ("type", "format", "kind"))
    if is_type and describe(_place(phrase, key, reading), text, reading):
        return True
    is_column = reading.keys & {*key_words(name)} or words.is_key_noun(name) or is_marked(phrase)
    is_row = (reading.has_columns and not is_column) or (kind_of(name) == "day" and reading.outline.format == "csv")
    if text[0] == "(" or is_row or holds_facts(name, rest, reading):
        return False
    values = [bare(part) for _, part in clauses(shield(text.strip("[]")))]
    is_plural = words.is_plural(name) or phrase.lower().endswith("list")
    is_several = is_plural and len(values) > 1 and name[:-1].lower() not in words.LONG_TEXT
    if is_several and reading.outline.format == "csv" and not reading.held and " " in max(values, key=len):
        return False  # These are rows under a title, and not one cell.
    is_list = is_several or text[0] + text[-1] == "[]"
    return reading.add([Fact(reading.own(key), values if is_list and values else [text], is_list=is_list)])


def has_more_pairs(text: str) -> bool:
    """Whether a line's value runs on into other keys, as "Ana, age 31" does."""
    later = (tagged(part)[1] for joint, part in clauses(text)[1:] if joint != " - ")
    return bool(_MORE_PAIRS.search(text)) or any(re.fullmatch("[WK]?K[QLU#MS]", tags) for tags in later)


def read_pair(text: str, reading: Reading) -> bool:
    """As "port is 80", "debug = false" and "age should be a number" are."""
    if not (found := _PAIR.fullmatch(text)) or not (key := read_key(re.sub(r"(?<=[a-z])'s\b", "", found["key"]))):
        return False
    name, rest = str(key[-1]), found["rest"]
    if reading.outline.format == "xml" and re.fullmatch(r'[\w:-]+="\S*"', text):
        key = (f"@{name}",)
    if found["verb"]:
        constrains = read_hint(bare(rest)) != Hint() or rest in ("unique", "sequential", "realistic", "random")
        if constrains and (known := reading.outline.find(name)):
            return describe((reading.owner[0], *known), bare(rest), reading)
        if _is_statement(found, reading):
            return False
        key = (*key[:-1], name.lower()) if name[1:].islower() and not is_marked(found["key"]) else key
        tokens, tags = tagged(f"x {rest}", reading.keys)
        if re.fullmatch(".[QULM#WS]PK[QULM#]", tags):  # "The host is a.example on port 25"
            return reading.add([Fact(reading.own(key), [bare(tokens[1])]), Fact((tokens[3],), [bare(tokens[4])])])
        if re.search("^.[QLM#S].*P.", tags):
            return False
    if (owner := re.match(r"([A-Z][\w ]+)'s ", found["key"])) and found["verb"]:
        key = read_key(found["key"][owner.end() :]) or key
        if key != ("name",):
            reading.add([Fact(("name",), [owner[1]], False)])
    return read_entry(found["key"], key, rest, reading)


def _is_statement(pair: re.Match[str], reading: Reading) -> bool:
    """Whether the verb has a subject and no key before it, as in "Ana is 31", or more than a value after it."""
    subject, rest = pair["key"], pair["rest"]
    before, after = tagged(f"{subject} x", reading.keys)[1][:-1], tagged(f"x {rest}", reading.keys)[1][1:]
    if (
        not (before and after)
        or re.search("^P|[CX]|VP.*[QUL#]|WP.*[L#]", after)
        or rest.startswith(("called ", "named "))
    ):
        return True
    if read_hint(bare(rest)).is_typed:
        return False
    if "set to" in pair["verb"] and len(after) == 1:
        return False
    if "be" in pair["verb"].split() and re.fullmatch("[WVKDP]{2,}", after):  # "The text should be short and witty."
        return True
    is_setting = before == "U" and len(after) == 1 and subject.lower() in words.common_words()
    is_setting |= before == "U" and after in "SLM" and kind_of(bare(rest)) == "name"
    if before[-1] in "KMQ" or (subject.isupper() and len(after) == 1) or is_setting:
        return False
    is_name = re.search(".U|^U(?![KW]$)", before)
    return bool(is_name or re.match("V.|D[WKV#L]", after) or (pair["verb"] == " to " and after[0] in "UQ"))


def read_field(text: str, reading: Reading) -> bool:
    """A key with no value, such as "a due date" or "age (integer)"."""
    if not (found := _FIELD.fullmatch(text)) or not (key := read_key(found["key"])):
        return False
    phrase, note, outline = found["key"], bare(found["note"] or ""), reading.outline
    tags = tagged(phrase.lower() if reading.parent and phrase[1:].islower() else phrase)[1].lstrip("D")
    if "," in note and read_hint(note) == Hint() and reading.is_naming and is_description(note.lower(), Hint()):
        note = f"one of {note[1:-1]}"
    is_typed = read_hint(note).is_typed or (read_hint(note).rules and outline.find(str(key[-1])))
    is_set_apart = (tags == "M" and not _HOST.search(text)) or "`" in text or re.search(f" {words.NOUN}s?$", phrase)
    is_item = reading.last and (reading.last.is_list or words.is_plural(str(reading.last.key[-1]))) and not note
    is_invited = reading.is_invited and not reading.last and not re.match("K+[QUML]", tags)
    is_certain = bool(((is_typed or is_set_apart) and not is_item) or is_invited)
    if not (is_certain or _reads_as_key(text, tags, reading)):
        return False
    outline.is_explicit &= is_certain or bool(reading.parent)
    known = outline.find(str(key[-1])) if note and words.is_plural(str(key[-1])) and not reading.parent else ()
    place = (reading.owner[0], *known) if known and read_hint(note).rules else _place(phrase, key, reading)
    if key == (outline.root,) or describe(place, note, reading):
        return True
    return note[:1] == "(" and read_entry("", key, note[1:-1], reading)


def _reads_as_key(text: str, tags: str, reading: Reading) -> bool:
    """Among keys any ordinary words are one. Among facts, only a noun that is seldom a value."""
    tags = tags.replace("U", "K") if words.is_key_noun(text.split()[-1]) else tags
    if not (reading.is_naming and re.fullmatch("[WKVPCF]+", tags)) or (reading.last and reading.last.is_list):
        return False
    if reading.last or reading.has_values or (reading.outline.facts and not reading.parent):
        return bool(re.fullmatch("K" if reading.last else "W?K", tags)) or text.endswith(_HEADS)
    return True
