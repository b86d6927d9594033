"""Follow "under server", "each book has" or "a list of books with" into the object that it speaks of."""

import re

from fieldwright.formats.paths import Steps
from fieldwright.generation.prompts import vocabulary as words
from fieldwright.generation.prompts.hints import Hint, read_hint
from fieldwright.generation.prompts.reading import Reading
from fieldwright.generation.prompts.sketch import same_key
from fieldwright.generation.prompts.text import bare, clauses, is_marked, kind_of, read_key, shield, tagged
from fieldwright.generation.prompts.vocabulary import COUNT, HAS, LIST_NOUN, NOUN, OBJECT_NOUN, ORDINAL

_INSIDE = re.compile(
    rf"(?i)(?P<link>under|inside|within|in|for) (?P<name>(?:the |an? )?[^\s:]+(?: {NOUN})?):?(?P<rest>.*)"
)
_PICKS = re.compile(
    rf"(?i)(?:(?:the )?(?P<which>each|every|all|another|one(?= (?:with|titled|called|for|is))|other|{ORDINAL})"
    rf"(?: of (?:them|which))?(?: (?!with|ha[sv]|is|titled|called)(?P<name>[\w`]+))??(?: {NOUN})?"
    rf"(?: in (?:the )?(?P<list>\S+))?|(?P<numbered>[a-z]+) (?P<number>[1-9])(?=:| has| is))"
    rf"(?: {HAS}| is\b| should be|:| (?=titled|called|named)|$)(?P<rest>.*)"
)
_CONTAINER = re.compile(
    rf"(?i)(?P<article>(?:an?|the|its|their|these) )?(?:nested |empty )?(?P<list>{LIST_NOUN} of |several |multiple )?"
    rf"(?:exactly )?(?:(?P<count>{COUNT}) )?(?:(?:fake|sample|random|dummy|child) )?(?P<name>[^\s:(]+(?: [a-z]+)??)"
    rf"(?: (?:child )?(?P<noun>{NOUN}|settings|elements|entries|tags|items|sections|children|child)\b)?"
    rf"(?P<rest>(?: {HAS}|:(?= |$)| (?=called |named |titled |for |\()).*)?"
)
_NOT_OBJECTS = ("description", "message", "note", "notes", "summary", "comment", "text", "body", "title", "subject")


def enter(text: str, reading: Reading) -> str | None:
    """Make the container that the clause opens with the owner, and return the rest. None if there is none."""
    outline = reading.outline
    if (found := _PICKS.fullmatch(text)) and (found["rest"] or not found["name"]) and (item := _pick(found, reading)):
        reading.owner = reading.topic = item
        outline.described.append(found["number"] or "")
        return found["rest"]
    if (found := _INSIDE.fullmatch(text)) and (key := read_key(found["name"])) and outline.format != "csv":
        is_section = re.search(NOUN, found["name"]) or is_marked(found["name"]) or key[0] in words.SECTIONS
        if found["link"].lower() in ("in", "for") and not is_section:
            return None
        place = (reading.owner[0], *(outline.find(str(key[0])) or key[:1]), *key[1:])
        reading.owner = place[:1] if key == (outline.root,) else outline.put(place, Hint(is_object=True))
        return found["rest"]
    found = _CONTAINER.fullmatch(text)
    return _open(found, key, reading) if found and (key := read_key(found["name"])) and _holds(found, reading) else None


def _pick(found: re.Match[str], reading: Reading) -> Steps:
    outline, which = reading.outline, (found["which"] or "").lower()
    name = (found["list"] or found["name"] or found["numbered"] or "").strip("`").lower()
    is_record = not name or words.is_idle(name) or same_key(name, outline.subject)
    if known := outline.find(name) if name else ():
        item = outline.put((reading.owner[0], *known), Hint(is_list=True, is_object=True))
    elif not is_record and which in words.ORDINALS and re.fullmatch(r" [^\s,]+", found["rest"]):
        return ()  # "The first prize is 500"
    elif reading.topic and not found["numbered"]:
        item = reading.topic
    elif not is_record and (outline.root or outline.facts.get((0,))) and outline.count is None:
        item = outline.put((reading.owner[0], name if outline.format == "xml" else f"{name}s", 0), Hint(is_object=True))
    elif words.is_key_noun(name) and not is_record and which in words.ORDINALS:  # "First name: Ada"
        return ()
    else:
        item, outline.count, outline.subject = (0,), outline.count or 0, outline.subject or name * (not is_record)
    if which in ("another", "other", "one"):
        return reading.free(item)
    return (*item[:-1], words.ORDINALS.index(which) if which in words.ORDINALS else int(found["number"] or 1) - 1)


def _holds(found: re.Match[str], reading: Reading) -> bool:
    """Whether the phrase is a container, as "tags: a, b", "Ana has a cat" and "412 pages" are not."""
    name, rest, noun = found["name"], found["rest"] or "", found["noun"] or ""
    if rest.startswith(":"):
        return bool(found["count"] or found["list"] or noun) or holds_facts(name, rest[1:].strip(), reading)
    if rest.startswith(" ("):
        note = bare(rest)[2:-1]
        tags = [tagged(part)[1] for _, part in clauses(shield(note))]
        is_several = (
            note.startswith("each")
            or (noun and re.search("=|: ", note))
            or (tags[1:] and any("K" in one for one in tags))
        )
        return bool(is_several) and rest.endswith(")") and not read_hint(note).is_typed and not name[0].isupper()
    if rest:
        is_name = (name[0].isupper() or name[0] in "\"'“") and not (noun or found["article"])
        return not is_name and bool(noun or found["count"] or re.match(rf" {HAS}", rest) or reading.outline.root)
    is_followed = tagged(reading.following)[1] in ("U", "Q") or reading.following.startswith(("each", "one "))
    is_cell = reading.outline.format == "csv" and reading.outline.shape.members
    is_shape = not (reading.has_facts or is_cell) and (reading.has_request or reading.outline.root)
    is_shape = is_shape or bool(re.search(words.SAMPLES, found[0]))
    is_element = reading.outline.format == "xml" and not (reading.has_facts and (found["count"] or "").isdigit())
    is_counted = found["count"] and ((noun and reading.has_request) or is_followed or is_shape or is_element)
    return bool(found["list"] or re.fullmatch(f"{LIST_NOUN}|{OBJECT_NOUN}", noun) or is_counted)


def holds_facts(name: str, text: str, reading: Reading) -> bool:
    """Whether what follows "name:" starts an object or a list of them, and is no mere value."""
    if not text or name.lower() in _NOT_OBJECTS or read_hint(bare(text)).is_typed:
        return not text
    tags = tagged(f"x {clauses(text)[0][1] if clauses(text) else ''}", reading.keys)[1][1:]
    is_pair = re.match(r"(?:the )?[\w.-]+(?: [a-z]+)?(?: ?=|: | is )", text) or re.fullmatch(
        "W?K+[WQLU#MS]+|KK|[WVM][#LS]", tags
    )
    if tags == "WU" and reading.following:
        return True
    kinds = [kind_of(bare(part)) for _, part in clauses(text)]
    shapes = [tagged(part)[1] for _, part in clauses(f"{text}, {reading.following}")]
    may_hold = words.is_plural(name.lower()) or not words.is_key_noun(name.split()[0])
    if may_hold and text.count(" - ") > 1:
        return True
    if may_hold and shapes[1:] and all(re.search("^[L#]U|^#[WK]|[UKWV][L#]|[KW]U$", one) for one in shapes):
        return True  # "Monday Sam, Tuesday Priya", "coach Dan Wu, founded 2004"
    return bool(
        is_pair
        or (kinds[:1] == ["name"] and {"email", "phone"} & {*kinds})
        or (words.is_plural(name.lower()) and (len(re.findall("[QUL#]", tags)) > 1 or tags.endswith("N")))
    )


def is_repeated(text: str, reading: Reading) -> bool:
    """Whether the key that the text starts with comes again in the prompt, as in a list of records."""
    first = re.match(r"[\w.-]*", text.strip(" :-("))
    is_pair = first and first[0].islower() and re.match(r"[ :(-]*[\w.-]+[ :=]", text)
    return not (first and is_pair) or len(re.findall(rf"\b{re.escape(first[0])}\b", reading.outline.text)) > 1


def _open(found: re.Match[str], key: Steps, reading: Reading) -> str:
    outline, rest, noun = reading.outline, found["rest"] or "", (found["noun"] or "").lower()
    name, count = (
        str(key[-1]).lower() if found["name"].istitle() else str(key[-1]),
        words.count_of(found["count"] or ""),
    )
    is_list = bool(
        found["list"] or count > 1 or re.fullmatch(f"{LIST_NOUN}|elements|entries|items|tags|children", noun)
    )
    is_list |= words.is_plural(name) and not noun and (not reading.has_facts or is_repeated(rest, reading))
    is_list |= bool(count) and name in ("item", "entry")
    outline.described.append(bare(found[0][: found.start("name")]) if count < 2 or is_list else "")
    reading.is_naming &= not (count and rest[:1] == ":" and not words.is_key_noun(rest.split()[-1]))
    known = outline.find(name) if (found["article"] or "the ").lower() == "the " and not count else ()
    is_subject = same_key(name, outline.subject) and not (known or outline.root or noun)
    is_one_of_two = len({*re.findall(rf"\b[Tt]he (\w+) {re.escape(name.split()[-1])} has", outline.text)}) > 1
    is_first = not is_one_of_two and not (
        outline.shape.members or outline.facts or outline.subject or outline.root or noun or rest[:1] == ":"
    )
    if (
        name in (outline.root, "rows", "records")
        or is_subject
        or (is_first and "`" not in found["name"])
        or outline.format == "csv"
    ):
        outline.subject, reading.owner = outline.subject or name, reading.owner[:1]
        outline.count = (count or outline.count or 0) if is_list and name != outline.root else outline.count
        return rest
    # "A database section with ..." follows another section more often than it is inside it.
    is_sibling = re.fullmatch(f"{OBJECT_NOUN}|settings", noun) or rest[:1] == ":" or reading.owner in outline.facts
    if (is_sibling or is_one_of_two) and reading.joint.strip() not in (".", "") and "nested" not in found[0]:
        reading.owner = max(reading.parent, reading.outside(), key=len)
    place = (reading.owner[0], *known) if known else (*reading.owner, *reading.own((*key[:-1], reading.spelled(name))))
    reading.owner = outline.put(place, Hint(is_list=is_list, is_object=True))
    if isinstance(reading.owner[-1], int):
        reading.owner = reading.topic = reading.free(reading.owner)
        if (count or "empty " in found[0]) and (node := outline.shape.at(reading.owner[1:-1])):
            node.min_items = node.rules["maxItems"] = count
            reading.owner = reading.owner if count else reading.outside()
    return rest
