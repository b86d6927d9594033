"""Read one sentence: the request that opens it, the root and the attributes that it names, and then its clauses."""

import re

from fieldwright.generation.prompts import vocabulary as words
from fieldwright.generation.prompts.clauses import describe, names_keys, read_clauses, read_entry
from fieldwright.generation.prompts.hints import read_hint
from fieldwright.generation.prompts.reading import Reading
from fieldwright.generation.prompts.requirements import read_requirement
from fieldwright.generation.prompts.sketch import Fact, Outline
from fieldwright.generation.prompts.text import bare, clauses, is_literal, read_key, shield, tagged
from fieldwright.generation.prompts.vocabulary import COMMAND, COUNT, FORMAT, HAS, KEYS, NOUN

_NAME = r"""[`"']?[^\W\d][\w.:-]*(?<![.:])[`"']?"""
_IN_FORMAT = re.compile(
    rf"(?i)(?:,? ?\b(?:as|in|into|to) (?:an? |some )?(?:valid |simple |nested )?|(?<![\w./=-])(?<!format )(?<!format: )"
    rf"(?<!format is )(?<!= )){FORMAT}(?: (?:file|format|document|code|please))*(?![\w-]|\.\w)|,? (?:please|thanks)$"
)
_OPENING = (
    r"(?i:(?:(?:please|hi|hey|hello|can|could|would|you|i|we|i'd|just|now|also),? )*"
    rf"(?:{COMMAND}(?: me| us| up| out)*|here (?:is|are)|here's|have(?= these| the following)|set up)"
    rf"\b(?! ?[:=,]| is | [A-Z\d]\w*(?:,|$)))"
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
    r"^Row \d+: ": "",
    r"\b(key|field|element) ([\"'`]\w+[\"'`]) (?=holding|containing)": r"\2 \1 ",
    r"\belement (\w+) with (?:the )?(?:text|value) ": r"\1 = ",
    r"(=\S+) (?=[\w.-]+=)": r"\1, ",
    r"^(\[\S+\]) (?=\w+ ?[=:])": r"\1 with ",
    r"(?:(?:should|must|can) be|is) ((?:one of|either) [^()]*|\S+(?:, \S+)*,? or \S+)$": r"(\1)",
    r"(?i)^(?:channel|feed) (?=title|link|description)": "",
    r"(?<![^\s,])(?<![:=] )\[([^\W\d][\w.-]*)\](?: table| section)?": r"`\1` table",
    rf"\b(?:array|list) of (?:tables|objects) (?:called|named) ({_NAME})": r"\1 list",
    rf"\b({NOUN}s?) (?:called|named) (?=[a-z`\"'])[`\"']?([\w.-]+)[`\"']?(?=[ ,:]|$)": r"`\2` \1",
    r"\bbetween (\S*\d) and (\S*\d)": r"(between \1 and \2)",
    rf"(?<!attribute)(?<= ){NOUN} (?:(?:with|containing) (?:the |a )?(?:value|text)(?: "
    rf"of)?|containing(?= [\"'\d])) ": "= ",
    rf"\b(?:[Pp]ut|[Gg]roup) ([^:]+?)(?: together)? (?:in|under) (an? \S+ {words.OBJECT_NOUN})$": r"\2 with \1",
    rf"(?<!\S)(?!(?:an?|the|with|and|as|one|has) )({_NAME}) and ({_NAME}) (?:as )?attributes": r"@\1 and @\2",
    r"(?<!\S)(?!(?:an?|the|with|and|as|one|has) )[`\"']?([\w:-]+)[`\"']? attribute\b": r"@\1",
    r"\battribute (?:called |named )?[`\"']?([\w:-]+)[`\"']?": r"@\1",
}
_HEAD_END = re.compile(
    rf"(?:^| )(?:{HAS}|(?:called|named|titled|about|like|using|showing|saying|sorted|each|"
    rf"set|under|that|which|who)\b|\(|"
    rf"(?:the |these |{COUNT} )*{KEYS})|[:,;]| [-–—] |$"
)
_KEYS_THEN_FACTS = re.compile(
    r"(?P<keys>[^:]*(?:,| and )[^:]*?)(?::| for(?= [A-Z\d])| from (?:this|these)\b[^:]*:)(?: |$)(?P<facts>.*)"
)
_ROWS = re.compile(
    rf",? (?:with|and|of) (?:(?:the|these|following) )*(?:(?P<count>{COUNT}) (?:\S+ )?rows(?: of(?: \S+)? data)?|"
    rf"(?:rows|data|records|values)(?=:))"
)
_STANDARDS = re.compile(
    r"(?i)\b(?:kubernetes|k8s|docker.compose|github actions|openapi|swagger|svg|geojson|soap|pom)\b"
)


def is_request(text: str) -> bool:
    return bool(
        (re.match(_OPENING, text) and " " in text) or re.search(rf"(?i)\b{FORMAT}\b", "".join(_IN_FORMAT.findall(text)))
    )


def read_sentence(sentence: str, reading: Reading, *, is_item: bool) -> None:
    outline, asks = reading.outline, is_request(sentence)
    reading.start()
    outline.selects |= bool(re.search(r"(?i)\b(?:extract|pull out|pick out)\b", sentence))
    if _read_requirement(sentence, reading):
        return
    if asks and (turn := re.search(rf"(?:[,;]| and| [-–—]) (?={_OPENING}[^,:]*\b(?i:{FORMAT})\b)", sentence)):
        read_sentence(sentence[: turn.start()], reading, is_item=is_item)
        read_sentence(sentence[turn.end() :], reading, is_item=is_item)
        return
    if asks and (standard := _STANDARDS.search(sentence)):  # Its keys are fixed, and the prompt does not list them.
        outline.unread.append(standard[0])
    opens = not (is_item or outline.described or outline.facts or outline.shape.members or outline.unread)
    outline.described += [bare(found[0]) for found in _PURPOSE.finditer(sentence)]
    text = _simplified(_IN_FORMAT.sub("", _PURPOSE.sub("", sentence)), outline)
    if rows := _ROWS.search(text):
        outline.described.append(rows[0])
        outline.count, text = words.count_of(rows["count"] or "") or outline.count, text.replace(rows[0], "", 1)
    introduces = (intro := re.match(rf"[A-Z][a-z ]*{KEYS}", text)) and not re.match(HAS, intro[0].lower())
    if (
        asks
        or (introduces and not re.search(r"(?i)\b(?:each|every|under|it)\b", intro[0]))
        or (
            opens
            and not re.search("C|^U[VF]", tagged(re.split("[:,]| with ", text)[0])[1])
            and re.match(
                rf"(?i)(?:an?|some|{COUNT}) |(?:my|our) [^:,]*:|[\w .-]*?\w (?:with|for|of|in|list|"
                rf"feed|config|settings)\b|\w+s:",
                text,
            )
        )
    ):
        text = _read_request(text, reading, asks=asks)
        reading.has_request = True
        reading.is_invited |= bool(outline.facts and re.fullmatch(r" ?with [a-z]+(?:(?:,| and|, and) [a-z]+)+", text))
    split = _KEYS_THEN_FACTS.fullmatch(text)
    if split and _are_keys(split["keys"], split["facts"]):
        read_clauses(split["keys"], reading)
        reading.is_invited, reading.last, reading.joint, text = False, None, ".", split["facts"]
    read_clauses(text, reading)
    reading.is_invited &= text.endswith(":") or is_item


def _are_keys(keys: str, rest: str) -> bool:
    """Whether "name, age: Ana 31" is keys and then facts, as "name, role: admin" and "name Ana, tags: a, b" are not."""
    has_values = re.search("K[QUL#]|C|[L#]", tagged(re.sub(rf"(?i).*{KEYS}", "", keys).replace(",", " and"))[1])
    parts = [part for _, part in clauses(keys)]
    if (
        len(parts) < 2
        or not (names_keys(parts) or re.search(KEYS, keys))
        or re.search(rf"{KEYS}$|(?:these|following|{COUNT}) \w+s$", keys)
    ):
        return False
    return not has_values and not read_hint(bare(rest)).is_typed and (" " in rest or not rest.islower())


def _read_requirement(sentence: str, reading: Reading) -> bool:
    """Take a key's description or its value, unless the sentence goes on to other keys."""
    path, rest = read_requirement(sentence, reading.outline) or ((), "")
    is_typed, place = read_hint(bare(rest)).is_typed, (reading.owner[0], *reading.own(path)) if path else ()
    if (
        not rest
        or re.match(rf"{HAS} (?:an? )?\S+ {NOUN}", rest)
        or (
            not is_typed
            and (re.match(f"{HAS}.*(?:,| and |=|[0-9])", rest) or re.match(r"(?:is|should be) \S+(?:,| and)", rest))
        )
    ):
        return False
    if re.search(r" and [`'\"]\S+ (?:is|are) ", rest):
        return False
    value = re.fullmatch(
        r"(?:is|(?:should|must) (?:always )?(?:be|say|contain))(?: set to)? (?!an? |the )(\S+|[A-Z].*)", rest
    )
    if not value:
        reading.outline.unread += [] if describe(place, bare(rest), reading) else [bare(sentence)]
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
    for pattern, replacement in _REWRITES.items():
        text = re.sub(pattern, replacement, text)
    return shield(text)


def _read_request(text: str, reading: Reading, *, asks: bool) -> str:
    """Take in what the document is of, as "5 fake customers" says. Returns the rest of the sentence."""
    opening = re.match(rf"(?:{_OPENING} ?)*", text)
    body = text[opening.end() if opening else 0 :]
    end = found.start() if (found := _HEAD_END.search(body)) else 0
    head, rest = body[:end].split(), body[end:]
    if (
        reading.has_request
        and reading.outline.subject
        and not words.is_idle(" ".join(head))
        and not re.search(rf"{KEYS}|{COUNT} ", body)
    ):
        return body  # "Give its species" adds to the first request.
    for at, word in enumerate(head):
        if word.lower() in words.COPULAS | words.RESERVATIONS and not words.is_idle(" ".join(head)):
            return body
        if is_literal(word) and not _is_of_the_request(head, at, is_first=body == text):
            if not asks and at and head[at - 1] not in words.PREPOSITIONS:
                return text
            is_cued = at and (
                head[at - 1] in words.PREPOSITIONS - {"for", "of"}
                or (words.is_key_noun(head[at - 1]) and not word.istitle())
            )
            head, rest = head[: at - bool(is_cued)], " ".join(head[at - bool(is_cued) :]) + rest
            break
    if rest[:1] == ":" and (pair := re.search(r"(\w+s) and their (\w+s)$", " ".join(head))):
        return f"columns {words.singular(pair[1])} and {pair[2]}{rest}"
    if re.fullmatch(r"K+(?:FK+)+", tagged(" ".join(head).lower())[1]) and rest[:1] == ":":
        return body  # "City and population: ..."
    reading.outline.described.append(bare(text[: len(text) - len(rest)]))
    rest = shield(bare(rest)[2:-1]) if re.fullmatch(r" \(\S*\)", rest) and "," in bare(rest) else rest
    _read_subject(" ".join(head).lower(), reading)
    if topic := re.match(r" about (?:an? |the |my |our )?([a-z][a-z ]*?)(?=$|[,:]| with )", rest):
        reading.outline.subject, rest = reading.outline.subject or topic[1].split()[-1], rest[topic.end() :]
    return re.sub(r"^ ?(?:about|like(?: this| so)?|showing|saying|using|that(?= the| an? |$))\b", "", rest)


def _is_of_the_request(head: list[str], at: int, *, is_first: bool) -> bool:
    """Whether a word that looks like a value is a count, a file's name or a qualifier, as in "our HR system"."""
    word, following = head[at], head[at + 1 : at + 5]
    if re.fullmatch(rf"(?i){COUNT}", word):
        return word.lower() == "one" or any(one in ("row", "record") or words.is_plural(one) for one in following)
    qualifies = following and following[0].islower() and following[0] not in words.FUNCTION_WORDS
    if is_first and not at and word.istitle():
        return bool(
            words.is_idle(word)
            or words.is_key_noun(word)
            or qualifies
            or following[:1] in ([], ["for"], ["of"], ["in"])
        )
    is_ours = qualifies and (word.isupper() or (word.istitle() and {"my", "our"} & {*head[max(at - 2, 0) : at]}))
    return bool(is_ours or re.fullmatch(rf"\w+\.{FORMAT}|RSS|Atom", word) or (word == "2.0" and "RSS" in head))


def _read_subject(phrase: str, reading: Reading) -> None:
    outline = reading.outline
    if feed := re.search(r"\b(rss|atom)\b", phrase):
        outline.root = outline.root or ("rss" if feed[1] == "rss" else "feed")
    reading.is_list |= bool(re.search(r"\b(?:list|array|checklist)\b", phrase))
    for part in re.split(r" (?:for|of|describing|representing|from|in|to|that) ", f" {phrase} "):
        said = part.split() or [""]
        nouns = [
            word
            for word in said
            if word.isalpha() and not (words.is_idle(word) or re.fullmatch(f"{COUNT}|{NOUN}", word))
        ]
        count = next(filter(None, map(words.count_of, said)), 0)
        is_several = words.is_plural(said[-1]) and (
            said[-1] in nouns or said[-1] in ("rows", "records", "objects", "entries")
        )
        if not outline.count and (
            (count and (is_several or said[-1] == "row")) or (is_several and not outline.subject and not outline.root)
        ):
            outline.count, outline.subject = count, "" if nouns else outline.subject
        if not outline.subject and not feed:
            outline.subject = (nouns or [word for word in said if word in ("note", "config", "settings")] or [""])[-1]
        if colours := [Fact(("color",), [word], False) for word in nouns[:-1] if word in words.COLOURS]:
            reading.add(colours)
