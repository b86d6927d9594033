"""Read the request that a sentence opens with: what the document is of, and how many."""

import re
from dataclasses import replace

from fieldwright.generation.prompts import vocabulary as words
from fieldwright.generation.prompts.facts import cell, kind
from fieldwright.generation.prompts.outline import Outline
from fieldwright.generation.prompts.text import bare, read_key, tagged
from fieldwright.generation.prompts.vocabulary import COUNT, FORMAT, HAS, KEYS, LIST_NOUN, NOUN, either

OPENING = re.compile(
    rf"(?i)(?:(?:{either('courtesies')}|can|could|would|you|i|we|i'd|we'd|just|now|also|help me|to),? )*"
    rf"(?:(?:{either('commands')}(?: me| us| up| out| together)*|here (?:is|are)|here's|have(?= these| the following| {COUNT} \w+s:)|"
    rf"set up|looking for)\b(?! ?[:=,]| is | on | off | level| (?-i:[A-Z][a-z]+|\d+)(?:,|$)) ?)+"
)
_HEAD_END = re.compile(
    rf"(?:^| )(?:{HAS}|(?:called|named|titled|like|using|saying|each|under|that|which|who)\b|\(|"
    rf"(?:the |these |{COUNT} )*{KEYS})|:(?= |$)|[,;]| [-–—] |$"
)
_NOUN_PHRASE = re.compile(
    rf"(?i)(?:an?|some|{COUNT}) |(?:\S+ ){{0,3}}(?:{FORMAT}|rss|config|settings|list|feed)\b|[\w' -]+s(?: for [\w' ]+)?(?::| with )|"
    r"(?:my|our) [\w' -]+:|(?-i:\w+ (?:[a-z]+ )?for |[A-Z][a-z]+ with their |[a-z]+ (?:named|called) )"
)
# The tags of a head that ends in what it is about: "a card for Ana Costa", "my dog Rex", "takings for 3 May".
_NAMED = re.compile(r"(?:.*P [UQL]|.*W [UQ]|.*DK [UQ])(?:P[UL])*:?")
_ROOT = re.compile(
    r"(?i)(?:\b(?:use|using|with) )?(?:an? |the )?(?P<a>[\w`\"'-]+)(?: element)? as (?:the )?root(?: element)?|"
    r"(?:\b(?:with|under|whose|using|use|call|name|and) )?(?:an? |the )?\b(?:root(?: element| key| tag| node)?|top-level key)"
    r"(?: is| should be| called| named| of|:)* (?!element\b|(?:with|carrying|and|containing)\b)(?P<b>[\w`\"'-]+)(?: element)?|"
    r"(?:\b(?:with|under|inside|in) )?\b(?:an?|the) (?P<c>[\w`\"'-]+)(?: element)? root(?: element)?"
)
_NAMES = r"[\w`\"'-]+(?:(?:, | and )[\w`\"'-]+)*"
_ATTRIBUTES = (
    rf"(?i)(?:^|(?<=, )|(?<=\())(?:(?:and|make|with|put|use|keep|the) )*(?P<names>{_NAMES}) (?:(?:should|must) be |as |is |are )?"
    r"(?<!with )(?:an attribute|(?<=as |be |re )attributes)(?: (?:on|of) (?:the |each )?\w+)?(?=$|\))",
    r"(?P<kept>(?P<names>[\w-]+)(?: ?= ?\S+| [\d\"A-Z]\S*)) (?:as an attribute|\(attribute\)|\(as.an.attribute\))",
    r"(?P<kept>(?P<names>[\w`\"'-]+(?: and [\w`\"'-]+)?)) (?:as )?(?<!with )(?<!the )attributes",
    r"(?P<kept>(?P<names>[\w`\"'-]+))(?<!\ban)(?<!with)(?<!the)(?<!and) (?:as an attribute|attribute|\((?:as.an.)?attribute\))",
    r"\battribute (?P<kept>(?P<names>[\w-]+))|\battributes:? (?=\w+=)",
    r"\battributes (?P<kept>(?P<names>[\w-]+(?:, [\w-]+)* and [\w-]+))",
)


def read_markup(text: str, outline: Outline) -> str:
    """Take in the name of the root and of each attribute. Returns the sentence without that wording."""
    if (found := _ROOT.search(text)) and (outline.format == "xml" or re.search("root (key|el)|top-level key", text)):
        if len(key := read_key(found["a"] or found["b"] or found["c"])) == 1:
            outline.root, text = str(key[0]), f"{text[: found.start()].rstrip()} {text[found.end() :].lstrip()}"
            outline.spent.append(found[0])

    def noted(found: re.Match[str]) -> str:
        outline.attributes |= {name.strip("`\"'") for name in re.split(", | and ", found["names"] or "") if name}
        outline.spent.append("attribute")
        return found.groupdict().get("kept") or ""

    if outline.format == "xml" and "attribute" in text:
        outline.attributes |= {*re.findall(r"(\w+)=", text.partition("attribute")[2])}
        for pattern in _ATTRIBUTES:
            text = re.sub(pattern, noted, text)
    return text.replace(" ()", "").replace(" ,", ",").strip(" ,")


def read_request(text: str, outline: Outline, *, is_first: bool) -> str | None:
    """Take in the words up to the first value or key. Returns the rest, or None if the sentence is no request."""
    opening = found[0] if (found := OPENING.match(text)) else ""
    body = text[len(opening) :]
    end = found.start() if (found := _HEAD_END.search(body)) else 0
    head = re.sub(rf"(?i)\b(?:{FORMAT}|rss(?: 2\.0)?|atom)\b(?!\.)", lambda name: name[0].lower().split()[0], body[:end])
    (tokens, tags), rest, is_idle = tagged(head), body[end:], words.is_idle(head)
    is_title = re.match(":| [-–—] ", rest) and head.lower() not in words.listed("sections") and not (words.is_key_noun(head) and rest[0] == ":")
    is_title = is_title and ((is_idle and " " in head) or (is_first and (outline.text.count(": ") < 2 or rest[0] != ":" or head.split()[-1].lower() in words.listed("collections")) and kind(head) == "name" and re.search("[,;]", rest)))
    is_title = is_title or (is_first and re.fullmatch("[UWK][WK]{0,3}", tags) and rest[:1] in ("", " ") and re.fullmatch(r"| [-–—] .*", rest) and (words.is_plural(head.lower()) or head.split()[-1] in words.listed("collections")) and outline.text.strip(" .") != text)
    if is_idle and (counted := re.match(rf" (?:with|containing|listing) (?={COUNT} (?:rows|records|entries|fake|sample|random|dummy)\b)", rest)):
        outline.spent += [opening, head]
        return read_request(f"Write {rest[counted.end() :]}", outline, is_first=True)
    if not (opening or is_title or (is_first and _NOUN_PHRASE.match(text) and not re.match(r"(?i)an? ?[=:]", text))):
        return None
    names_document = is_first or re.search(rf"(?i)\b(?:{FORMAT}|list|table|{COUNT})\b", head) and not (outline.top.has_values and "#" in tags)
    if not is_idle and (any(tag in "CX" and word not in words.listed("idle") for word, tag in zip(tokens, tags, strict=True)) or not names_document):
        return body if opening else None
    cut = next((at for at in range(len(tags)) if _is_value(tokens, tags, at)), len(tags))
    is_closed = rest.strip()[:1] not in ("", ",", ";")  # By a colon or a "with", so that no fact is among its words.
    if _NAMED.fullmatch(f"{tags[:cut]} {tags[cut:]}{':' * is_closed}"):
        for at in range(cut, len(tags), 2):
            link = tokens[at - 1].lower()
            cues = ("location",) if link in ("in", "at") else (link,) if at > cut or link in ("to", "from", "by") else ("name", "title")
            outline.top.facts.append(replace(cell(bare(tokens[at]), cues * (kind(bare(tokens[at])) in ("name", "person"))), is_outer=True))
    elif rest[:1] == "," and (many := next((at + 1 for at in range(cut - 1) if words.is_plural(tokens[at]) and not words.is_idle(tokens[at]) and re.fullmatch("[WKV]+", tags[at + 1 :]) and "P" in tags[:at]), 0)):
        cut, rest = many, f": {' '.join(tokens[many:])}{rest}"  # "A list of the fruits apple, pear"
    elif cut < len(tags) or not (is_closed or not rest or re.search("P[DW]|#", tags) or "rss" in tokens or "atom" in tokens):
        idle = next((at for at, word in enumerate(tokens) if not words.is_idle(word) or (tags[at], at + 1) == ("K", cut)), len(tags))
        noun = re.search("(?:^|P)D[WKUV]*?[WK](?=K*$|P|V)", tags[:cut])
        cut = max(idle, noun.end() if noun and (noun.end() < cut or tags[cut - 1] != "K") else 0)
        rest = " ".join(tokens[cut:]) + rest
    if rest.startswith(" called") and re.search(rf"\b{LIST_NOUN}$", head):
        cut, rest = cut - 1, f"a list{rest}"
    phrase = bare(" ".join(tokens[:cut]))
    outline.spent += [opening, phrase, "2.0" * ("rss" in tokens)]
    outline.selects |= bool(re.search("(?i)extract|pull", opening))
    outline.wants_samples |= bool(re.search(words.SAMPLES, f"{opening} {phrase}"))
    if topic := re.search(rf"(?i)\b(?:about|recipe for) (?:an? |the |my )?([a-z ]+)$|\ban? (?!{FORMAT}|simple|sample|fake)([a-z ]+) recipe$", phrase):
        outline.topic, phrase = topic[1] or topic[2], re.sub(" (?:for|about) [a-z ]+$", "", phrase)
    if pair := re.fullmatch(r"(?i).*?([a-z]+s) (?:and (?:their )?|with their )([a-z ]+?s)(: .*|:|)", f"{phrase}{rest}"):
        outline.spent.append(pair[2])  # "Cities and their populations: ..."
        phrase, rest = pair[1], f"columns {words.singular(pair[1].lower())} and {words.singular(pair[2])}{pair[3]}"
    elif aside := re.match(r" with (?:[a-z]+s(?=: \S+ \S| - )|(?:my|our|the) \w+ (?:details|info|data))(?::| -|,)? ?", rest):
        if not re.search(KEYS, aside[0]) and (re.search("details|info|data", aside[0]) or aside[0].split()[1].strip(":") in ("quantities", "prices", "ages", "scores", "amounts")):
            outline.spent.append(aside[0])
            outline.measure, rest = words.singular(aside[0].split()[1].strip(":")), rest[aside.end() :]
    outline.wants_blanks |= bool(re.search(r"(?i)\b(?:empty|blank)\b", phrase))
    _read_subject(phrase, outline)
    return re.sub(r"^ [-–—] |^ ?(?:like(?: this| so)?|saying(?: that)?|that says|using|that(?= the| an? |$))\b", "", rest)


def _is_value(tokens: list[str], tags: str, at: int) -> bool:
    """Whether a word is a value, and not a count, a file's name or a qualifier, as in "our HR system"."""
    if tags[at] == "#":
        is_count = any(words.is_plural(word) for word in tokens[at + 1 : at + 5]) or tokens[at].lower() in ("one", "1")
        return not is_count or tags[at - 1 : at] == "K"
    qualifies = tags[at] == "U" and (tags[at + 1 : at + 2] in ("W", "K") or not at or words.is_idle(tokens[at]))
    return tags[at] in "UQLMS" and not qualifies and not re.fullmatch(rf"\w+\.{FORMAT}(?:-\w+)?", tokens[at])


def _read_subject(phrase: str, outline: Outline) -> None:
    top, said = outline.top, phrase.lower().split()
    outline.unread += [phrase] if {*said} & words.listed("standards") else []
    outline.unsampled += [phrase] if {*said} & words.listed("knowledge") else []
    if feed := {"rss", "atom"} & {*said}:
        outline.root = "rss" if "rss" in feed else "feed"
        return
    top.is_list |= bool({*said} & words.listed("collections") - {"table"})
    for part in re.split(r" (?:for|of|describing|representing|from|in|to|about|on|(?:this|last|next|I|we) \w+) ", f" {phrase} "):
        said = part.lower().split() or [""]
        nouns = [word for word in said if not (words.is_idle(word) or re.fullmatch(rf"{COUNT}|{NOUN}|.*[^\w-].*", word))]
        count = next(filter(None, map(words.count_of, said)), 0)
        last = nouns[-1] if nouns and said[-1] not in ("rows", "row", "records", "objects", "entries") else said[-1]
        is_several = words.is_plural(last) and last in (*nouns, "rows", "records", "objects", "entries")
        if not top.count and (is_several or last == "row") and (count or not outline.subject or top.is_list):
            top.is_list, top.count, outline.subject = True, count, "" if nouns else outline.subject
            is_narrowed = any(word.istitle() for word in part.split()[1:]) or {*nouns} & words.listed("qualities")
            outline.unsampled += [part.strip()] if is_narrowed else []
        outline.subject = outline.subject or (nouns or [word for word in said if word in ("note", "config")] or [""])[-1]
        top.facts += [cell(word) for word in nouns[:-1] if kind(word) == "color"]
