"""Read the clauses of an enumeration. Each is read whole, as a container, a key or facts, or else is left unread."""

import re

from fieldwright.formats.paths import Steps
from fieldwright.generation.prompts import vocabulary as words
from fieldwright.generation.prompts.containers import enter, holds_facts
from fieldwright.generation.prompts.facts import read_statement
from fieldwright.generation.prompts.hints import Hint, is_description, read_hint
from fieldwright.generation.prompts.reading import Reading
from fieldwright.generation.prompts.rows import read_rows
from fieldwright.generation.prompts.sketch import Fact, key_words
from fieldwright.generation.prompts.text import QUOTED, bare, clauses, is_marked, kind_of, read_key, shield, tagged
from fieldwright.generation.prompts.vocabulary import COUNT, HAS, KEYS, NOUN

_LEAD = re.compile(
    rf"(?i)(?:[:,] ?|(?:(?:it|this|that|we|i|they) )?{HAS}:? ?|(?:and|also|then|plus|please|finally|set|add|use|give|"
    r"put|followed by|there (?:is|are)|there's|inside(?: it| that)?(?= an? | put | add |$)|at the "
    r"top level|here (?:is|are)|here's|"
    r"(?:start|finish) with|settings(?= \S+=)|is(?= titled| called))(?: |$)(?![:=]|is |true|false|\d+$)|"
    rf"(?P<keys>(?:(?:the|these|following|child|an?|{COUNT}) )*{KEYS}(?: row)?)(?: are| should be| for|:)?(?: |$))*"
)
_PAIR = re.compile(
    r"(?P<key>[^:=]+?)(?: ?= ?|:(?!//|:) ?|(?P<verb> (?:(?:should|must|will) (?:always |all )?be|is|are|was|equals)"
    r"(?: set to)?:? | set to | equal to | to be | to | of (?=[^a-z]|\S+[.\d]\S*$)))(?P<rest>.+)"
)
_FIELD = re.compile(
    r"(?P<key>[^(]+?)(?: in (?!stock)(?:\w+s|kg|cm|km|USD|EUR))?"
    r"(?: ?(?P<note>\(.*\)|(?<= )(?:as (?:an? .+|(?:\w+ )?\w+s)|flag|from \d\S* to \S+|start\w+ (?:at|from) \d+)))?"
)
_FLAG = re.compile(
    r"(?:(?:it's|it|he|she|they|is|are|was|currently) )*(?:(?P<no>not |no |isn't |out of |disable |turn off )|"
    r"(?P<yes>enable |turn on ))?(?P<flag>[a-z][\w-]*(?: [a-z][\w-]*)?)"
)
_ADJECTIVE = r"in stock|on sale|\w+(?:[^e]ed|able|proof|less|[ -]free)|(?:in)?active|vegan|vegetarian|paid|done"
_MORE_PAIRS = re.compile(r"(?:[,;|.]| and) ?[^\W\d][\w. -]{0,40}(?:: | ?=| is )|^[\w.-]+(?:: | ?=)")
_EDIT = re.compile(r"(?i)(?:sort(?:ed)?|order(?:ed)?)(?: \w+){0,2} by .*")
_LONG_TEXT = ("address", "city", "location", "description", "message", "note", "summary", "comment", "text", "body")
_HEADS = ("name", "id", "number", "date", "time", "address", "code", "url", "type", "price", "title", "count", "size")


def names_keys(parts: list[str]) -> bool:
    """Whether an enumeration is of keys, as "id, name, email" is and "milk, eggs, bread" is not."""
    heads = [re.split(r" ?[(:]| - ", _without_lead(part))[0] for part in parts]
    signs = [
        bool(re.search("[KM]$|^D[WV]+$", tagged(head.lower())[1]) or head[:1] == "`" or read_hint(bare(part)).is_typed)
        for head, part in zip(heads, parts, strict=True)
    ]
    names = [re.match("U[WKV]*$", tagged(head)[1]) and not words.is_key_noun(head) for head in heads]
    return sum(signs) * 4 >= len(signs) and (sum(signs) * 2 > len(signs) or not any(names))


def read_clauses(text: str, reading: Reading, depth: int = 0) -> None:
    """Read an enumeration, or rows that are set off by semicolons."""
    before, colon, after = text.rpartition(": ")
    lines = [line.strip() for line in re.split(r";| / ", after)]
    if (
        not depth
        and (lines[1:] or reading.has_columns)
        and len(rows := read_rows(lines, reading.columns)) == len(lines)
    ):
        read_clauses(before + colon.strip(), reading, depth)
        reading.add_rows(rows)
        return
    text = re.sub(r"(?<= )([A-Z\d\"']\S*|\(\S*(?= with (?:the )?columns)) (?=with |containing )", r"\1, ", text)
    reading.is_row = bool(reading.parent or lines[1:] or reading.is_row)
    parts, base, is_closed = clauses(re.sub(r"^[ ,–—]+(?:- )?|^- ", "", text).rstrip(" ,")), reading.owner, False
    if parts[1:] or not reading.parent:
        reading.is_naming = names_keys([part for _, part in parts])
    for (joint, clause), (_, reading.following) in zip(parts, [*parts[1:], ("", "")], strict=False):
        ends_inner = (is_closed and "," in joint) or (";" in joint and isinstance(reading.owner[-1], str))
        is_value = reading.last and re.fullmatch("[QUL#]", tagged(clause)[1])
        if ends_inner and reading.owner != base and not (is_value or re.match("each|every", clause)):
            reading.owner, reading.last, joint = max(base, reading.outside(), key=len), None, " "
        reading.joint, owner = joint or reading.joint, reading.owner
        _read_clause(clause, reading, depth)
        is_closed = (
            "and" in joint and owner == reading.owner and not (reading.is_in_item and owner in reading.outline.facts)
        )


def _without_lead(clause: str) -> str:
    return clause[lead.end() if (lead := _LEAD.match(clause)) else 0 :]


def _read_clause(clause: str, reading: Reading, depth: int) -> None:
    outline, text = reading.outline, _without_lead(clause)
    if (preface := re.match(r"(?:[\w/-]+(?: [\w/-]+)+|Required|layout|structure):(?= |$)", text)) and words.is_idle(
        preface[0]
    ):
        text = _without_lead(text[preface.end() :].lstrip())
    lead = clause[: len(clause) - len(text)]
    outline.described.append(bare(lead))
    if re.search(f"(?i){KEYS}", lead):
        reading.is_invited, reading.last = True, None
    is_element = re.match(rf"(?i)(?:an?|each|{COUNT}) ", text) or re.search(rf"{HAS}|element|child", clause)
    reading.is_attributes = outline.format == "xml" and (
        "attributes" in lead or (reading.is_attributes and not is_element)
    )
    tags = tagged(text, reading.keys)[1]
    is_idle = words.is_idle(bare(text)) and not re.search("[QM]" if reading.joint == "." else "[QMU]", tags)
    if not text or (
        is_idle
        and "K" not in tags
        and not (tags in ("V", "W", "DW", "DV") and reading.joint != "." and reading.is_naming)
    ):
        outline.described.append(bare(text))
        return
    if _EDIT.fullmatch(text) or (
        reading.owner in reading.rows and not is_idle and re.search(r"(?:extra|new|a) column|set to", clause)
    ):
        outline.edits.append(bare(clause if _EDIT.fullmatch(text) else f"add {text}"))
    elif depth < 8 and (rest := enter(text, reading)) is not None:
        reading.is_naming |= text.startswith("each")
        reading.last, reading.joint, rest = None, ".", rest.strip().removeprefix("for ")
        if rest.startswith("("):
            outside = reading.outside()
            read_clauses(shield(bare(rest)[1:-1]), reading, depth + 1)
            reading.owner = outside
        else:
            reading.is_naming |= names_keys([rest]) and not reading.has_facts and ":" not in text
            _read_clause(rest, reading, depth + 1)
    elif reading.last and re.search(r"\bha(?:s|ve) $", lead) and re.fullmatch("D?W{1,2}", tags) and tags[0] == "D":
        reading.add([Fact((f"has {text.partition(' ')[2]}",), ["true"])])
    elif not (is_idle and tags[1:] and "K" not in tags[:2]) and any(read(text, reading) for read in _READERS):
        return
    else:
        (outline.described if is_idle else outline.unread).append(bare(clause))


def describe(place: Steps, text: str, reading: Reading) -> bool:
    """Add a key with what the text says of its type, unless that holds a value."""
    if not is_description(text, hint := read_hint(text)):
        return False
    reading.outline.described.append(text)
    added = reading.outline.put(place, hint)
    reading.topic = added if added[1:] and isinstance(added[-1], int) else reading.topic
    return True


def _place(phrase: str, key: Steps, reading: Reading) -> Steps:
    if (
        reading.joint == "."
        and not reading.parent
        and len(reading.owner) == 1
        and (known := reading.outline.find(str(key[-1])))
        and len(key) == 1
    ):
        return (reading.owner[0], *known)
    *path, name = reading.own(key)
    is_exact = not isinstance(name, str) or re.search(QUOTED, phrase)
    return (*reading.owner, *path, name if is_exact else reading.spelled(str(name)))


def read_entry(phrase: str, key: Steps, rest: str, reading: Reading) -> bool:
    """Take what follows a key and a colon: its type, or else its value."""
    text, name = bare(rest).strip(), str(key[-1])
    hint = read_hint(text)
    may_describe = hint.is_typed or (not reading.has_facts and (hint.rules or re.match(r"\(|(?:an?|the) [a-z]", text)))
    is_value = re.fullmatch(QUOTED, text) or (
        (kind_of(text) != "name" or not re.search(r"[ (|]", text)) and not hint.is_typed
    )
    if may_describe and not is_value and describe(_place(phrase, key, reading), text, reading):
        return True
    is_row = reading.has_columns and not reading.keys & {*key_words(name)} and not words.is_key_noun(name)
    is_row |= kind_of(name) == "day" and reading.outline.format == "csv"
    if text[0] == "(" or (is_row and not is_marked(phrase)) or holds_facts(name, rest, reading):
        return False
    values = [bare(part) for _, part in clauses(shield(text.strip("[]")))]
    is_list = text[0] + text[-1] == "[]" or (
        words.is_plural(name) and values[1:] and name[:-1].lower() not in _LONG_TEXT
    )
    return reading.add([Fact(reading.own(key), values if is_list else [text], is_list=bool(is_list))])


def has_more_pairs(text: str) -> bool:
    """Whether a line's value runs on into other keys, as "Ana, age 31" does."""
    later = (tagged(part)[1] for joint, part in clauses(text)[1:] if joint != " - ")
    return bool(_MORE_PAIRS.search(text)) or any(re.fullmatch("[WK]?K[QLU#MS]", tags) for tags in later)


def _read_pair(text: str, reading: Reading) -> bool:
    """As "port is 80", "debug = false" and "age should be a number" are."""
    if not (found := _PAIR.fullmatch(text)) or not (key := read_key(re.sub(r"(?<=[a-z])'s\b", "", found["key"]))):
        return False
    name, rest, verb = str(key[-1]), found["rest"], found["verb"] or ""
    if reading.outline.format == "xml" and re.fullmatch(r'[\w:-]+="\S*"', text):
        key = (f"@{name}",)
    if verb:
        said, tags = tagged(f"{found['key']} x", reading.keys)[1][:-1], tagged(f"x {rest}", reading.keys)[1][1:]
        known, hint = reading.outline.find(name), read_hint(bare(rest))
        if known and (hint != Hint() or re.fullmatch("unique|sequential|realistic|different|random", rest)):
            return describe((reading.owner[0], *known), bare(rest), reading)
        is_key = (
            re.search("[KMQ]$", said)
            or (name.isupper() and len(tags) == 1)
            or (tags in ("S", "L", "M") and said == "U" and kind_of(bare(rest)) == "name")
        )
        is_statement = (
            re.search("U", said[1:])
            or (said[0] == "U" and said[1:] not in ("K", "W"))
            or re.match("[PV].|D[WKV#L]", tags)
        )
        if (
            re.search("[CX]|VP.*[QUL#]", tags)
            or (is_statement and not is_key and not hint.is_typed)
            or tags[0] == "P"
            or rest.startswith(("called ", "named "))
        ):
            return False
        if ("be" in verb.split() and re.fullmatch("[WVKDP]{2,}", tags) and not hint.is_typed) or (
            verb == " to " and not is_key and tags in "UQ"
        ):
            return False
        key = (*key[:-1], name.lower()) if name[1:].islower() and not is_marked(found["key"]) else key
    return read_entry(found["key"], key, rest, reading)


def _read_field(text: str, reading: Reading) -> bool:
    """A key with no value, such as "a due date" or "age (integer)"."""
    if not (found := _FIELD.fullmatch(text)) or not (key := read_key(found["key"])):
        return False
    note, outline = bare(found["note"] or ""), reading.outline
    tags = tagged(found["key"].lower() if reading.parent and found["key"][1:].islower() else found["key"])[1].lstrip(
        "D"
    )
    if note.count(",") and read_hint(note) == Hint() and reading.is_naming and is_description(note.lower(), Hint()):
        note = f"one of {note[1:-1]}"
    is_host = re.search(r"\.(?:com|org|net|io|example|\w*\d\w*)$", text)
    is_marked_key = (tags == "M" and not is_host) or "`" in text
    is_certain = (
        read_hint(note).is_typed
        or (read_hint(note).rules and outline.find(str(key[-1])))
        or re.search(rf" {NOUN}s?$", found["key"])
        or is_marked_key
    )
    if reading.last and (reading.last.is_list or words.is_plural(str(reading.last.key[-1]))) and not note:
        is_certain = False
    is_invited = reading.is_invited and not reading.last and not re.match("K+[QUML]", tags)
    is_plain = re.fullmatch("[WKVPCF]+", re.sub("U", "K", tags) if words.is_key_noun(text.split()[-1]) else tags)
    if (
        reading.last
        or (outline.facts and not reading.parent)
        or (reading.has_facts and tags[1:] and tags[0] == "K" and not reading.keys & {*key_words(key[-1])})
    ):
        is_plain = (
            is_plain
            and (re.fullmatch("K" if reading.last else "W?K", tags) or text.endswith(_HEADS))
            and not (reading.last and reading.last.is_list)
        )
    if not (is_certain or is_invited or (is_plain and reading.is_naming)):
        return False
    outline.is_explicit &= bool(is_certain or is_invited or reading.parent)
    if key == (outline.root,) or describe(_place(found["key"], key, reading), note, reading):
        return True
    return note[:1] == "(" and read_entry("", key, note[1:-1], reading)


def _read_flag(text: str, reading: Reading) -> bool:
    """As "in stock", "not verified" and "enable caching" are."""
    if degree := re.fullmatch(r"(high|low|medium) (priority|severity|risk)", text):
        return reading.add([Fact((degree[2],), [degree[1]])])
    found = _FLAG.fullmatch(text[:1].lower() + text[1:])
    if not found or (reading.last and reading.last.is_list) or (reading.is_list and not reading.last):
        return False
    name = "in stock" if found["flag"] == "stock" else found["flag"]
    is_flag = re.fullmatch(_ADJECTIVE, name) or (
        (found["no"] or found["yes"]) and re.fullmatch("[WKV]+", tagged(name)[1])
    )
    return bool(is_flag) and reading.add([Fact((name,), ["false" if found["no"] else "true"])])


def _read_keyed_value(text: str, reading: Reading) -> bool:
    """A key and then its value, with nothing between: "port 80", "log level debug"."""
    tokens, tags = tagged(text, reading.keys)
    patterns = ["D?(?P<key>[WKV]{0,3}[KM]|[WK]P[KW])(?P<value>[QLS#M]|U[#L]?|[#L]U|[#L][#L])"]
    if not (reading.is_row and reading.last and not reading.last.is_named):
        patterns += ["D?(?P<key>(?:W|V(?=K))?K+?)(?P<value>[WV]{1,3}K?|K)"]
    if not (reading.has_columns or reading.is_in_item):
        patterns += ["(?P<key>W)(?P<value>[WVK])"] * bool(
            tokens and words.is_plural(tokens[0]) and reading.last and reading.following
        )
        patterns += [
            "D?(?P<key>[WKV]{0,2}W|[WK]V|UK)(?P<value>[QLS#M])",
            "(?P<key>[UV])(?P<value>S)",
            "(?P<key>W{1,2})(?P<value>U)",
        ]
    found = next(filter(None, (re.fullmatch(pattern, tags) for pattern in patterns)), None)
    if not found or not (key := read_key(" ".join(tokens[slice(*found.span("key"))]))):
        return False
    name = str(key[-1])
    key = (*key[:-1], name.lower() if name[1:].islower() else name)
    return reading.add([Fact(reading.own(key), [bare(" ".join(tokens[found.start("value") :]))])])


def _read_more(text: str, reading: Reading) -> bool:
    """A bare value that goes on from the last, as in "tags red, blue" or "title Pride and Prejudice"."""
    last, value, tags = reading.last, bare(text), tagged(text, reading.keys)[1]
    if (
        not last
        or reading.joint.strip() in (".", ";")
        or not re.fullmatch("[QUL#M]|D?[WV]{1,3}K?|K|U[WKV]{0,3}#?|W[#L]", tags)
    ):
        return False
    name, kinds = str(last.key[-1]).split()[-1].lower(), {kind_of(value), kind_of(last.values[-1])}
    is_alike, is_and = len(kinds) == 1 or kinds <= {"name", "color", "id", "ip", "url"}, reading.joint == " and "
    node = reading.outline.shape.at(reading.owner[1:-1])
    if (reading.has_columns and not last.is_named) or (tags in ("W#", "WL") and name != "address"):
        return False
    if (
        words.singular(name) in _LONG_TEXT
        and ((last.is_named and name != "city") or (tags == "U" and not reading.is_in_item))
    ) or (name in ("title", "name") and last.is_named and is_and and tags == "U"):
        last.values[-1] += reading.joint + value
    elif is_alike and last.is_named and node and node.min_items > 1 and reading.outline.facts[reading.owner] == [last]:
        reading.add([Fact(last.key, [value])])
    elif is_alike and (
        words.is_plural(name) or last.is_list or name == "with" or (name != "name" and is_and and tags in "QULM#")
    ):
        last.values, last.is_list = [*last.values, value], True
    else:
        return False
    return True


def _read_facts(text: str, reading: Reading) -> bool:
    """A statement, a row, or an item of a list."""
    outline, is_row = reading.outline, reading.has_columns or reading.is_in_item
    tokens, tags = tagged(text.replace(": ", " "), reading.keys)
    is_row |= kind_of(bare(tokens[0])) in ("day", "date", "time") and bool(
        reading.following or reading.last or outline.facts
    )
    is_item = (reading.is_list or reading.is_in_item) and not reading.has_columns
    if is_item and re.fullmatch("[WKVU][WKVDPU]*|[#LQM]", tags) and not re.search("[PV]D?U", tags):
        is_cell = (
            reading.last and tags in "#L" and (reading.is_row or kind_of(bare(text)) != kind_of(reading.last.values[0]))
        )
        is_cell = is_cell and reading.last and not re.match(r"[\d#]", reading.last.values[0])
        return reading.add(
            read_statement(text, reading.keys, is_row=True) if is_cell else [Fact(("name",), [bare(text)], False)]
        )
    facts: list[Fact] = []
    if subject := re.match("D([WK]{0,2}[WK])(?=[CVPFU])", tags) if not is_row or tags[0] == "D" else None:
        noun, tokens = " ".join(tokens[1 : subject.end()]), tokens[subject.end() :]
        if tags[subject.end()] == "U" and subject[1][-1] != "K":  # "My dog Biscuit"
            facts = [Fact(("type",), [noun], False, ("species", "kind", "animal", "role"))]
        elif noun in words.SECTIONS - {"app"} and outline.format != "csv":
            reading.owner = outline.put((reading.owner[0], noun), Hint(is_object=True))
        elif (subject[1][-1] == "K" and re.fullmatch("CP?[QUL#M]|U.*", tags[subject.end() :])) or (
            outline.facts and outline.subject not in noun
        ):
            tokens = [*noun.split(), *tokens[tokens[0] in words.COPULAS :]]
        else:
            outline.subject = outline.subject or noun.split()[-1]
    if not (stated := read_statement(" ".join(tokens), reading.keys, is_row=is_row)):
        return False
    is_stray = len(stated) == 1 and stated[0].key in (("name",), ("value",)) and stated[0].values == [bare(text)]
    return not (is_stray and reading.last and not (is_row or reading.is_row)) and reading.add([*facts, *stated])


_READERS = (_read_pair, _read_field, _read_flag, _read_more, _read_keyed_value, _read_facts)
