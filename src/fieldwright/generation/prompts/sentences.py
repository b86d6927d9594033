"""Read one sentence: the request that opens it, the root and the attributes that it names, and then its clauses."""

import re

from fieldwright.generation.prompts import vocabulary as words
from fieldwright.generation.prompts.clauses import names_keys, read_clauses
from fieldwright.generation.prompts.containers import holds_facts
from fieldwright.generation.prompts.hints import only_describes, read_hint
from fieldwright.generation.prompts.keys import describe, read_entry
from fieldwright.generation.prompts.reading import Reading
from fieldwright.generation.prompts.request import OPENING, read_request, starts_request
from fieldwright.generation.prompts.requirements import read_requirement
from fieldwright.generation.prompts.sketch import Outline
from fieldwright.generation.prompts.text import bare, clauses, read_key, shield, tagged
from fieldwright.generation.prompts.vocabulary import COUNT, FORMAT, HAS, KEYS, NOUN

_NAME = r"""[`"']?[^\W\d][\w.:-]*(?<![.:])[`"']?"""
_IN_FORMAT = re.compile(
    rf"(?i)(?:,? ?\b(?:as|in|into|to) (?:an? |some )?(?:valid |simple |nested )?|(?<![\w./=-])(?<!format )(?<!format: )"
    rf"(?<!format is )(?<!= )){FORMAT}(?:ify)?"
    r"(?: (?:file|format|document|code|please))*(?![\w-]|\.\w)|,? (?:please|thanks)$"
)
_PURPOSE = re.compile(
    r"(?i)^(?:i'm|i am|we're|we are) \w+ing [^,:\d]*?(?=$|[,:]| and )|^(?:it's|it is|this is) for [^,:\d]*$|"
    r"\b(?:(?:do not|don't) (?:include|add)|no|without) (?:any )?(?:explanation|comment|markdown|extra|other)[^,:\d]*|"
    r"\bso (?:that )?(?:i|we) can [^,:\d]*|\b(?:for testing|to test [^,:\d]*?)(?= with|:|,|$)"
)
_ROOT = re.compile(
    rf"(?i)(?:\b(?:with|under|inside|in|use|whose|where|has|wrap\w* \w+ in) )?(?:\b(?:an?|the|one) )?(?:single )?"
    rf"(?:\b(?:root(?: {NOUN}| tag)?|top-level (?:key|element)(?= is| called| named)):? (?:(?:is|should be|must be|"
    rf"called|named|of) )*(?!(?:with|and|element|containing|holding|carrying|that|has|contains)\b)"
    rf"(?P<after>{_NAME})(?![\w-])|(?<!\S)"
    rf"(?!(?:an?|the|user|with|is|as|username) )(?P<before>{_NAME}) (?:as (?:the )?|is the )?root\b(?: {NOUN}| tag)?)"
)
_IS_ATTRIBUTE = re.compile(
    rf"(?i)\b(?:make|put|use) (?:the )?({_NAME}) (?:as )?an attribute|(?:\bthe )?({_NAME}) (?:should be|must be|is) an "
    rf"attribute|({_NAME})(?:[ =][\"'\d]\S*)?(?P<aside> as an attribute| \(attribute\))"
)
_REWRITES = {
    r"<([^\W\d][\w.:-]*) ?/?>": r"`\1`",
    r"(?<![^\s,])\[\[([\w.-]+)\]\](?: tables?| entries)?": r"`\1` list",
    r"(?<=\w) -?> (?=[a-z]\w*(?: -?>| =| is |:))": ".",
    r"^Row \d+: |(?: go(?:es)?| sits?)? at the top level$": "",
    r"\b((?:two|three|four|five) (?:[a-z]+ )?[a-z]+s) (?=[\d\"“])": r"\1: ",
    r"(\bworks? as an? [a-z]+(?: [a-z]+)?) (?=in [A-Z])": r"\1, ",
    r"\b([Cc]heck|[Cc]lock) (in|out)\b": r"\1_\2",
    r"^(.* (?:to|is|=) .*) under ([a-z_]+)$": r"under \2 \1",
    r"\b(?:key|field|element) [\"'`](\w+)[\"'`] (?=holding|containing)": r"`\1` ",
    r"\b(?:element|child|key|field) [\"`]?(\w+)[\"`]? with (?:the )?(?:text|value) ": r"\1 = ",
    r"\bwith ([a-z_]+(?:, [a-z_]+)*,? (?:and )?[a-z_]+) (?:as )?columns$": r"with columns \1",
    r"(=\S+) (?=[\w.-]+=)": r"\1, ",
    rf"(?<![^\s,])(\[[\w.-]+\]) (?!{NOUN}|{HAS}|and |set |should )(?=\w+(?: ?[=:]| \S))": r"\1 with ",
    r"(?:(?:should|must|can) be|is) ((?:one of|either) [^()]*|\S+(?:, \S+)*,? or \S+)$": r"(\1)",
    r"(?i)^(?:channel|feed) (?=title|link|description)": "",
    r"(?<![^\s,])(?<![:=] )\[([^\W\d][\w.-]*)\](?: table| section)?": r"`\1` table",
    rf"\b(?:array|list) of (?:tables|objects) (?:called|named) ({_NAME})": r"\1 list",
    rf"\b({NOUN}s?) (?:called|named) (?=[a-z`\"'])[`\"']?([\w.-]+)[`\"']?(?=[ ,:]|$)": r"`\2` \1",
    r"\bbetween (\S*\d) and (\S*\d)": r"(between \1 and \2)",
    rf"(?<!attribute)(?<= ){NOUN} (?:(?:with|containing) (?:the |a )?(?:value|text)(?: "
    rf"of)?|containing(?= [\"'\d])) ": "= ",
    rf"\b(?:[Pp]ut|[Gg]roup|with) ([^:]+?)(?: together)? (?:in|under) ((?:an? |the )?\S+ {words.OBJECT_NOUN})$": (
        r"with \2 with \1"
    ),
    rf"(?<!\S)(?!(?:an?|the|with|and|as|one|has) )({_NAME}) and ({_NAME}) (?:as )?attributes": r"@\1 and @\2",
    r"(?<!\S)(?!(?:an?|the|with|and|as|one|has|\w+ing|set|add) )[`\"']?([\w:-]+)[`\"']? attribute\b": r"@\1",
    r"\battribute (?:called |named )?[`\"']?([\w:-]+)[`\"']?": r"@\1",
}
_KEYS_THEN_FACTS = re.compile(
    r"(?P<keys>[^:]*(?:,| and )[^:]*?)(?::| for(?= [A-Z\d])| (?:from|for) (?:this|these)\b[^:]*:)(?: |$)(?P<facts>.*)"
)
_ROWS = re.compile(
    r"(?:,? (?:with|and|of)|,| -) (?:(?:the|these|following|fill in|add) )*"
    rf"(?:(?P<count>{COUNT}) (?:\S+ )?rows(?: of(?: \S+)? data)?|(?:rows|data|records|values)(?=:))"
)
_TURNS_TO_REQUEST = re.compile(rf"(?:[,;]| and| [-–—]) (?={OPENING}[^,:]*\b(?i:{FORMAT})\b)")
_OTHER_KEYS = re.compile(
    rf"{HAS} (?:an? )?\S+ {NOUN}|.* and [`'\"]\S+ (?:is|are) |"
    rf"(?P<untyped>{HAS}.*(?:,| and |=|[0-9])|(?:is|should be) \S+(?:,| and))"
)
_CHILD = re.compile(
    rf"{HAS} an? (\S+) (?:field|key|element)"
    r"(?:, (?:which )?(?!an? |and )| (?=that |which |\w+ing |as )|$)"
)
_VALUE = re.compile(r"(?:is|(?:should|must) (?:always )?(?:be|say|contain))(?: set to)? (?!an? |the )(\S+|[A-Z].*)")


def is_request(text: str) -> bool:
    names_format = re.search(rf"(?i)\b{FORMAT}\b", "".join(_IN_FORMAT.findall(text)))
    return bool(names_format or (re.match(OPENING, text) and " " in text))


def read_sentence(sentence: str, reading: Reading, *, is_item: bool) -> None:
    outline, asks = reading.outline, is_request(sentence)
    reading.start()
    outline.selects |= bool(re.search(r"(?i)\b(?:extract|pull out|pick out)\b", sentence))
    if _read_requirement(sentence, reading):
        return
    if reading.is_given and is_item and len(sentence.split()) > 6 and only_describes(bare(sentence)):
        outline.described.append(bare(sentence))
        return
    if asks and len(parts := _TURNS_TO_REQUEST.split(sentence)) > 1:
        for part in parts:
            read_sentence(part, reading, is_item=is_item)
        return
    is_first = not (is_item or outline.described or outline.facts or outline.shape.members or outline.unread)
    outline.described += [bare(found[0]) for found in _PURPOSE.finditer(sentence)]
    text = _simplified(_IN_FORMAT.sub("", _PURPOSE.sub("", sentence)), outline)
    if rows := _ROWS.search(text):
        outline.described.append(rows[0])
        outline.count, text = words.count_of(rows["count"] or "") or outline.count, text.replace(rows[0], "", 1)
    title = is_first and not asks and outline.format == "csv" and re.fullmatch(r"([A-Za-z ]+): ([^:=]*,[^:=]*)", text)
    if (
        title
        and not re.search(rf"{KEYS}|{HAS}| and |\b{COUNT} ", title[1].lower())
        and (reading.has_columns or holds_facts(title[1], title[2], reading))
    ):
        outline.described.append(title[1])  # "Sales by region: North 120, South 95"
        outline.subject, outline.count, text = title[1].split()[0].lower(), 0, title[2]
    elif asks or starts_request(text, is_first=is_first):
        text = read_request(text, reading, asks=asks)
        reading.has_request = True
        reading.is_invited |= bool(outline.facts and re.fullmatch(r" ?with [a-z]+(?:(?:,| and|, and) [a-z]+)+", text))
    if (split := _KEYS_THEN_FACTS.fullmatch(text)) and _are_keys(split["keys"], split["facts"]):
        read_clauses(split["keys"], reading)
        reading.is_invited, reading.last, reading.joint, text = False, None, ".", split["facts"]
    read_clauses(text, reading)
    reading.is_invited &= text.endswith(":") or is_item


def _are_keys(keys: str, rest: str) -> bool:
    """Whether "name, age: Ana 31" is keys and then facts, as "name, role: admin" and "name Ana, tags: a, b" are not."""
    parts = [part for _, part in clauses(keys)]
    has_values = re.search("K[QUL#]|C|[L#]", tagged(re.sub(rf"(?i).*{KEYS}", "", keys).replace(",", " and"))[1])
    opens_list = re.search(rf"{KEYS}$|(?:these|following|{COUNT}) \w+s$", keys)
    is_one_value = read_hint(bare(rest)).is_typed or (rest.islower() and " " not in rest)
    return (
        len(parts) > 1
        and bool(names_keys(parts) or re.search(KEYS, keys))
        and not (has_values or opens_list or is_one_value)
    )


def _read_requirement(sentence: str, reading: Reading) -> bool:
    """Take a key's description or its value, unless the sentence goes on to other keys."""
    path, rest = read_requirement(sentence, reading.outline) or ((), "")
    if child := _CHILD.match(rest):
        path, rest = (*path, *read_key(child[1])), rest[child.end() :] or "is required"
    others = _OTHER_KEYS.match(rest)
    if not rest or (others and not (others["untyped"] and read_hint(bare(rest)).is_typed)):
        return False
    place = (reading.owner[0], *reading.own(path))
    if not (value := _VALUE.fullmatch(rest)):
        reading.outline.unread += [] if describe(place, bare(rest), reading, is_sentence=True) else [bare(sentence)]
        return True
    reading.owner = reading.outline.put(place[:-1], read_hint("object"))
    return read_entry("", place[-1:], value[1], reading)


def _simplified(text: str, outline: Outline) -> str:
    """The text without its root, and with each of several wordings for a thing in one form."""
    if outline.format != "xml":
        text = re.sub(r"\battribute(s?)\b", r"field\1", text)
    for found in _IS_ATTRIBUTE.finditer(text):
        outline.attributes.add((found[1] or found[2] or found[3]).strip("`\"'"))
        text = text.replace(found["aside"] or found[0], "")
    text = re.sub(" +", " ", text).strip(" ,")
    if (root := _ROOT.search(re.sub("[<>]", "`", text))) and (outline.format == "xml" or re.search(NOUN, root[0])):
        outline.root = str((read_key(root["after"] or root["before"]) or [""])[0])
        text = f"{text[: root.start()].rstrip(' ,')}, {text[root.end() :].lstrip(' ,')}".strip(", ")
    if (dashed := re.findall(r"(\w+) - ", text))[1:] and all(map(words.is_key_noun, dashed)):
        text = text.replace(" - ", ": ")
    for pattern, replacement in _REWRITES.items():
        text = re.sub(pattern, replacement, text)
    return shield(text)
