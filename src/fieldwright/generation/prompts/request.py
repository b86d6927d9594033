"""Read the request that a sentence opens with: what the document is of, and how many."""

import re
from dataclasses import replace

from fieldwright.generation.prompts import vocabulary as words
from fieldwright.generation.prompts.facts import cell, kind
from fieldwright.generation.prompts.outline import Outline
from fieldwright.generation.prompts.text import bare, read_key, tagged
from fieldwright.generation.prompts.vocabulary import is_idle, is_plural, listed, phrase, singular

# The tags of a head that ends in what it is about: "a card for Ana Costa", "my dog Rex", "takings for 3 May".
_NAMED = re.compile(r"(?:.*P [UQL]|.*W [UQ]|.*DK [UQ])(?:P[UL])*")
_ROWS = ("rows", "records", "objects", "entries")


def read_markup(text: str, outline: Outline) -> str:
    """Take in the name of the root and of each attribute. Returns the sentence without that wording."""
    found = (
        phrase("root").search(text) if outline.format == "xml" or re.search("root (key|el)|level key", text) else None
    )
    if found and len(key := read_key(found[found.lastindex or 0])) == 1:
        outline.root, text = str(key[0]), f"{text[: found.start()].rstrip()} {text[found.end() :].lstrip()}"
        outline.spent.append(found[0])
    if outline.format == "xml" and "attribute" in text:
        outline.attributes |= {*re.findall(r"(\w+)=", text.partition("attribute")[2])}
        outline.spent.append("attribute")
        for pattern in map(phrase, words.PHRASES["attributes"]):
            names = (name for found in pattern.finditer(text) for name in re.split(", | and ", found["names"] or ""))
            outline.attributes |= {name.strip("`\"'") for name in names if name}
            text = pattern.sub(lambda found: found.groupdict().get("kept") or "", text)
    return text.replace(" ()", "").replace(" ,", ",").strip(" ,")


def read_request(text: str, outline: Outline, *, is_first: bool) -> str | None:
    """Take in the words up to the first value or key. Returns the rest, or None if the sentence is no request."""
    opening = found[0] if (found := phrase("opening").match(text)) else ""
    body = text[len(opening) :]
    end = found.start() if (found := phrase("head_end").search(body)) else 0
    head = phrase(r"\b(<format>|rss|atom)(?: 2\.0)?\b(?!\.)").sub(lambda name: name[1].lower(), body[:end])
    (tokens, tags), rest = tagged(head), body[end:]
    if is_idle(head) and (found := phrase("of_samples").match(rest)):
        outline.spent.append(found[0])
        return read_request(f"{opening or 'Write '}{rest[found.end() :]}", outline, is_first=True)
    if not (opening or _is_title(head, rest, outline, is_first) or (is_first and phrase("heading").match(text))):
        return None
    is_statement = any(
        tag in "CX" and word not in {*listed("idle"), "today", "tomorrow"}
        for word, tag in zip(tokens, tags, strict=True)
    )
    names_document = phrase(r"\b(?:<format>|list|table|<count>)\b").search(head) and not outline.top.has_values
    if not is_idle(head) and (is_statement or not (is_first or names_document)):
        return body if opening and not outline.shape.members else None
    cut, rest = _cut(tokens, tags, rest, outline)
    said = bare(" ".join(tokens[:cut]))
    outline.spent += [opening, said, "2.0" * ("rss" in tokens)]
    outline.selects |= bool(re.search("(?i)extract|pull", opening))
    outline.wants_samples |= bool(phrase("samples").search(f"{opening} {said}"))
    outline.wants_blanks |= bool(re.search(r"(?i)\b(?:empty|blank)\b", said))
    if found := phrase("topic").search(said):
        outline.topic, said = found[1] or found[2], re.sub(" (?:for|about) [a-z ]+$", "", said)
    if found := phrase("two_columns").fullmatch(said + rest):  # "Cities and their populations: ..."
        said, rest = found[1], f"columns {singular(found[1].lower())} and {singular(found[2])}{found[3]}"
    elif found := phrase("measure").match(rest):
        outline.measure, rest = singular(found[1] or ""), rest[found.end() :]
        outline.spent.append(found[0])
    _read_subject(said, outline)
    return re.sub(
        r"^ [-–—] |^ ?(?:like(?: this| so)?|saying(?: that)?|that says|using|that(?= the| an? |$))\b", "", rest
    )


def _is_title(head: str, rest: str, outline: Outline, is_first: bool) -> bool:
    """Whether words with no verb of asking name the document, as "Team scores" does."""
    if re.match(":| [-–—] ", rest) and is_idle(head) and not words.is_key_noun(head):
        return True
    if not is_first or kind(head) != "name" or head.lower() in listed("sections") or not head:
        return False
    if not rest:
        return (
            _is_whole(head)
            and bool(re.fullmatch("[UWK][WK]{0,3}", tagged(head)[1]))
            and len(outline.text) > len(head) + 1
        )
    is_alone = rest[0] == " " or outline.text.count(": ") < 2 or _is_whole(head)
    return bool(re.match("(?::| [-–—] ).*[,;]", rest)) and is_alone and not (words.is_key_noun(head) and rest[0] == ":")


def _is_whole(head: str) -> bool:
    last = head.lower().rpartition(" ")[2]
    return is_plural(last) or last in {*listed("collections"), "preferences", "feed"}


def _cut(tokens: list[str], tags: str, rest: str, outline: Outline) -> tuple[int, str]:
    """How many words of the head are about the whole document, and the sentence after them."""
    cut = next((at for at in range(len(tags)) if _is_value(tokens, tags, at)), len(tags))
    if _NAMED.fullmatch(f"{tags[:cut]} {tags[cut:]}"):
        for at in range(cut, len(tags), 2):
            link, value = tokens[at - 1].lower(), bare(tokens[at])
            cues = (link,) if at > cut or link in ("to", "from", "by") else ("name", "title")
            cues = ("location",) if link in ("in", "at") else cues
            outline.top.facts.append(replace(cell(value, cues * (kind(value) in ("name", "person"))), is_outer=True))
        return cut, rest
    if rest.startswith(" called") and phrase("<list_noun>").fullmatch(tokens[-1]):
        return cut - 1, f"a list{rest}"
    plurals = (at + 1 for at in range(cut) if is_plural(tokens[at]) and not is_idle(tokens[at]) and "P" in tags[:at])
    if rest[:1] == "," and re.fullmatch("[WKV]+", tags[(many := next(plurals, cut)) :]):
        return many, f": {' '.join(tokens[many:])}{rest}"  # "A list of the fruits apple, pear"
    if cut < len(tags) or (rest[:1] in (",", ";") and not (re.search("P[DW]|#", tags) or _is_whole(" ".join(tokens)))):
        idle = (at for at, word in enumerate(tokens) if not is_idle(word) or (tags[at], at + 1) == ("K", cut))
        noun = re.search("(?:^|P)D[WKUV]*?[WK](?=K*$|P|V)", tags[:cut])
        cut = max(next(idle, len(tags)), noun.end() if noun and (noun.end() < cut or tags[cut - 1] != "K") else 0)
    return cut, " ".join(tokens[cut:]) + rest


def _is_value(tokens: list[str], tags: str, at: int) -> bool:
    """Whether a word is a value, and not a count, a file's name or a qualifier, as in "our HR system"."""
    if tags[at] == "#":
        is_count = any(map(is_plural, tokens[at + 1 : at + 5])) or words.count_of(tokens[at]) == 1
        return not is_count or tags[at - 1 : at] == "K"
    qualifies = tags[at] == "U" and (tags[at + 1 : at + 2] in ("W", "K") or not at or is_idle(tokens[at]))
    return tags[at] in "UQLMS" and not qualifies and not phrase(r"\w+\.<format>(?:-\w+)?").fullmatch(tokens[at])


def _read_subject(head: str, outline: Outline) -> None:
    top, every = outline.top, {*head.lower().split()}
    outline.unread += [head] if every & listed("standards") else []
    outline.unsampled += [head] if every & listed("knowledge") else []
    if feed := {"rss", "atom"} & every:
        outline.root = "rss" if "rss" in feed else "feed"
        return
    top.is_list |= bool(every & listed("collections") - {"table", "log", "sheet"})
    for part in re.split(r" (?:for|of|describing|representing|from|in|to|about|on|(?:this|last|I) \w+) ", f" {head} "):
        said = part.lower().split() or [""]
        nouns = [word for word in said if not (is_idle(word) or phrase(r"<count>|<noun>|.*[^\w-].*").fullmatch(word))]
        count = next(filter(None, map(words.count_of, said)), 0)
        is_several = said[-1] in _ROWS or is_plural("".join(nouns[-1:])) or (count == 1 and outline.format == "csv")
        if is_several and not top.count and (count or not outline.subject or top.is_list):
            top.is_list, top.count, outline.subject = True, count, "" if nouns else outline.subject
            is_narrowed = (
                phrase(r"\b(?:the|all) <count> ").search(part)
                or any(map(str.istitle, part.split()[1:]))
                or {*nouns} & listed("qualities")
            )
            outline.unsampled += [part.strip()] if is_narrowed else []
        outline.subject = (
            outline.subject or (nouns or [word for word in said if word in ("note", "config")] or [""])[-1]
        )
        top.facts += [cell(word) for word in nouns[:-1] if kind(word) == "color"]
