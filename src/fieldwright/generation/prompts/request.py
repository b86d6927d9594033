"""Read the request that a sentence opens with: what the document is of, and how many."""

import re

from fieldwright.generation.prompts import vocabulary as words
from fieldwright.generation.prompts.reading import Reading
from fieldwright.generation.prompts.sketch import Fact
from fieldwright.generation.prompts.text import bare, is_literal, shield, tagged
from fieldwright.generation.prompts.vocabulary import COMMAND, COUNT, FORMAT, HAS, KEYS, NOUN

OPENING = (
    r"(?i:(?:(?:please|hi|hey|hello|can|could|would|you|i|we|i'd|just|now|also),? )*"
    rf"(?:{COMMAND}(?: me| us| up| out)*|here (?:is|are)|here's|have(?= these| the following)|set up)"
    rf"\b(?! ?[:=,]| is | on | off | [A-Z\d]\w*(?:,|$)))"
)
_HEAD_END = re.compile(
    rf"(?:^| )(?:{HAS}|(?:called|named|titled|about|like|using|showing|saying|sorted|each|"
    rf"set|under|that|which|who)\b|\(|"
    rf"(?:the |these |{COUNT} )*{KEYS})|[:,;]| [-–—] |$"
)
_NOUN_PHRASE = re.compile(
    rf"(?i)(?:an?|some|{COUNT}) |(?:my|our) [^:,]*:|[\w .-]*?\w (?:with|for|of|in|list|feed|config|settings)\b|\w+s:"
)
_SOFTWARE = words.SECTIONS | {"package", "project", "service", "connection", "config", "script", "import"}
_TOPIC = re.compile(r" about (?:an? |the |my |our )?([a-z][a-z ]*?)(?=$|[,:]| with )")
# The keys of these are fixed, and a prompt does not list them.
_STANDARDS = re.compile(
    r"(?i)\b(?:kubernetes|k8s|docker.compose|github actions|openapi|swagger|svg|geojson|soap|pom)\b"
)


def starts_request(text: str, *, is_first: bool) -> bool:
    """Whether a sentence with no verb of asking is one, as "5 fake users" and "We expect the keys ..." are."""
    if (keys := re.match(rf"[A-Z][a-z ]*{KEYS}", text)) and not re.search(
        r"(?i)^with|\b(?:each|every|under|it)\b", keys[0]
    ):
        return True
    is_statement = re.search("C|^U[VF]|^K[WLM#]F|^D[WK]+VP[L#U]", tagged(re.split("[:,]| with ", text)[0])[1])
    return is_first and not is_statement and bool(_NOUN_PHRASE.match(text))


def read_request(text: str, reading: Reading, *, asks: bool) -> str:
    """Take in the words up to the first value or key, and return the rest of the sentence."""
    outline, body = reading.outline, re.sub(rf"^(?:{OPENING} ?)*", "", text)
    outline.unread += _STANDARDS.findall(text)
    end = found.start() if (found := _HEAD_END.search(body)) else 0
    head, rest, is_idle = body[:end].split(), body[end:], words.is_idle(body[:end])
    if reading.has_request and outline.subject and not (is_idle or re.search(rf"{KEYS}|{COUNT} ", body)):
        return body  # "Give its species" adds to the first request.
    if rest[:1] == "," and (runs_on := re.fullmatch(r"(.* of (?:\S+ ){0,2}?[a-z]+s) ([a-z]+)", body[:end])):
        head, rest = runs_on[1].split(), f": {runs_on[2]}{rest}"  # "A list of the fruits apple, pear"
    for at, word in enumerate(head):
        if word.lower() in words.COPULAS | words.RESERVATIONS and not is_idle:
            return body
        if not is_literal(word) or _is_of_the_request(head, at, is_first=body == text):
            continue
        before = head[at - 1].lower() if at else ""
        if before in ("a", "an") and at + 1 < len(head) and word[0].isupper() and head[at + 1].islower():
            if head[at + 1] not in _SOFTWARE:  # "An Italian recipe" states a fact, and "a Rust package" a purpose.
                reading.add([Fact(("type",), [f"{word} {head[at + 1]}"], False)])
            continue
        if before and not asks and before not in words.PREPOSITIONS and word[0] not in '"“':
            return text
        is_cued = before in words.PREPOSITIONS - {"for", "of"} or (words.is_key_noun(before) and not word.istitle())
        head, rest = head[: at - is_cued], " ".join(head[at - is_cued :]) + rest
        break
    phrase = " ".join(head)
    if rest[:1] == ":" and (pair := re.search(r"(\w+s) and (their )?(\w+s)$", phrase)) and (pair[2] or " - " in rest):
        return f"columns {words.singular(pair[1])} and {pair[3]}{rest}"
    if rest[:1] == ":" and re.fullmatch("K+(?:FK+)+", tagged(phrase.lower())[1]):
        return body  # "City and population: ..."
    outline.described.append(bare(text[: len(text) - len(rest)]))
    _read_subject(phrase.lower(), reading)
    if topic := _TOPIC.match(rest):
        rest = rest[topic.end() :]
        if reading.has_facts or reading.keys:
            reading.add([Fact(("topic",), [topic[1]], False, ("subject", "title", "name"))])
            reading.last = None
    if re.fullmatch(r" \(\S*\)", rest) and "," in bare(rest):
        return shield(bare(rest)[2:-1])
    return re.sub(r"^ ?(?:about|like(?: this| so)?|showing|saying(?: that)?|using|that(?= the| an? |$))\b", "", rest)


def _is_of_the_request(head: list[str], at: int, *, is_first: bool) -> bool:
    """Whether a word that looks like a value is a count, a file's name or a qualifier, as in "our HR system"."""
    word, following = head[at], head[at + 1 : at + 5]
    if re.fullmatch(rf"(?i){COUNT}", word):
        return word.lower() == "one" or any(
            one in ("row", "record") or (words.is_plural(one) and not (one.istitle() and one != following[0]))
            for one in following
        )
    qualifies = following and following[0].islower() and following[0] not in words.FUNCTION_WORDS
    if is_first and not at and word.istitle():
        is_noun = words.is_idle(word) or words.is_key_noun(word) or following[:1] in ([], ["for"], ["of"], ["in"])
        return bool(is_noun or qualifies)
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
            word for word in said if not (words.is_idle(word) or re.fullmatch(rf"{COUNT}|{NOUN}|.*[\W\d].*", word))
        ]
        count = next(filter(None, map(words.count_of, said)), 0)
        is_several = words.is_plural(said[-1]) and said[-1] in (*nouns, "rows", "records", "objects", "entries")
        is_counted = count and (is_several or said[-1] == "row")
        if not outline.count and (is_counted or (is_several and not (outline.subject or outline.root))):
            outline.root = outline.root or outline.subject * (outline.format == "xml" and bool(nouns))  # "A catalog of"
            outline.count, outline.subject = count, "" if nouns else outline.subject
        if not outline.subject and not feed:
            outline.subject = (nouns or [word for word in said if word in ("note", "config", "settings")] or [""])[-1]
        if colours := [Fact(("color",), [word], False) for word in nouns[:-1] if word in words.COLOURS]:
            reading.add(colours)
