"""Tell a clause that names a key, or opens a list or an object, from one that states a fact."""

import re
from collections.abc import Iterator, Sequence

from fieldwright.formats.paths import Steps
from fieldwright.generation.prompts import vocabulary as words
from fieldwright.generation.prompts.facts import kind, read_facts
from fieldwright.generation.prompts.hints import is_description, is_slashed, read_hint
from fieldwright.generation.prompts.text import bare, read_key, tags_of
from fieldwright.generation.prompts.vocabulary import PHRASES, is_key_name, is_plural, listed, phrase


def named_key(clause: str) -> tuple[Steps, str] | None:
    """The key that a clause names without giving it a value, and what it says about it."""
    if not (found := phrase("about_a_key").fullmatch(clause)):
        return None
    name, about = found["key"], bare(found["about"] or "").strip()
    key, hint = read_key(name), read_hint(about)
    is_valued = re.search("[WKV][US]|^MP", tags_of(name)) and not (name.istitle() or re.search("[A-Z]{2}$", name))
    is_described = (hint.is_typed or hint.rules or re.match(r"\(.*,", about)) and is_description(about, hint)
    is_named = key and not (is_valued or is_slashed(about)) and (is_described or phrase("unit").fullmatch(about))
    return (key, about) if is_named else None


def names_keys(parts: Sequence[str], share: float = 0.5) -> bool:
    """Whether these are the names of keys, going by the share of those that plainly are."""
    named = [(part, str(found[0][-1]), read_hint(found[1])) for part in parts if (found := named_key(part))]
    sure = [part for part, name, hint in named if is_key_name(name) or hint.is_typed or re.search(r"[`_\[]", part)]
    return len(sure) > share * len(parts)


def is_like(clause: str, first: str) -> bool:
    """Whether a clause is another item of a list, going by the tags of the first."""
    tags = tags_of(clause)
    if re.search(": |=|^(?:in|out of) stock", clause) or (re.search("(?:ed|able)$", clause) and tags != "U"):
        return False
    if re.fullmatch("[WKV]+", first):
        return bool(re.fullmatch("(?!K[WV])[WKV]{1,3}|[UML]", tags))
    starts_alike = first[1:] and re.match("[UQ]" if first[0] in "UQ" else "[L#M]|D?#", tags)
    return bool(first == tags or starts_alike or re.fullmatch("[UQLM#WK]", tags))


def openers(text: str, ahead: list[str], *, is_naming: bool) -> Iterator[tuple[re.Match[str], bool]]:
    """The wordings that may open a list (true) or an object at the start of a clause, the surest first."""
    for name in ("lists_of", "objects"):
        yield from ((found, name == "lists_of") for one in PHRASES[name] if (found := phrase(one).match(text)))
    if (found := phrase("counted").match(text)) and (is_naming or _counts_items(found, ahead)):
        yield from [(found, True)] if found["noun"] or is_plural(found["name"]) or "titled" in text else []
    if (found := phrase("owner").match(text)) and not re.fullmatch("[UQ]?", tags_of(text[found.end() :])):
        name = found["name"]
        is_thing = not name.istitle() or words.is_key_noun(name) or name.lower() in listed("sections")
        yield from [(found, False)] if is_thing and re.fullmatch("[WKMU][WKM]*", tags_of(name)) else []
    if not is_naming:
        yield from _before_values(text, ahead)


def _counts_items(found: re.Match[str], ahead: list[str]) -> bool:
    """Whether items follow a number and a plural, which alone are a fact, as "3 bedrooms" is."""
    rest, later = found.string[found.end() :], [tags_of(part) for part in ahead]
    if rest:
        is_linked = not is_plural(found[0].split()[-1]) or not re.match("[A-Z0-9]", rest)
        return is_linked or tags_of(rest) in later[:1]
    are_alike = len(later) == words.count_of(found["count"] or "") and len({*later}) == 1 and "#" not in later[0][0]
    is_said = found["noun"] or ":" in found[0] or phrase("samples").search(found[0])
    return bool(is_said or are_alike or phrase(r"<each>|the first\b").match("".join(ahead[:1])))


def _before_values(text: str, ahead: list[str]) -> Iterator[tuple[re.Match[str], bool]]:
    if found := phrase("noted").match(text):
        note = bare(text[found.end() + 1 : -1])
        if re.search("[:=]", note) or (
            is_plural(found["name"]) and "," in note and not names_keys(note.split(", "), 0)
        ):
            yield found, is_plural(found["name"])
    if (found := phrase("label").match(text)) and (name := found["name"].lower()) not in listed("long_texts"):
        rest = text[found.end() :]
        key = facts[0].key if (facts := read_facts(rest)) else ""
        is_pair = key and (is_key_name(key) or re.search("^M|S$", tags_of(rest)) or name in listed("sections"))
        if is_pair or re.search(": |=", rest):
            yield found, is_plural(name) and any(part.startswith(f"{key} ") for part in ahead)
    if ahead and (found := phrase("series").match(text)) and is_plural(name := found["name"].lower()):
        first = tags_of(text[found.end() :])
        is_alike = is_like(ahead[0], first) and (first != "#" or tags_of(ahead[0]) == "#")
        is_name = re.fullmatch("[WKVM]+", tags_of(name)) and kind(found["name"].split()[0]) != "person"
        is_name = is_name and not (found[0].split()[-1].istitle() and ":" not in found[0] and first[:2] == "V#")
        if (
            is_name
            and not re.match("[CPXSH]", first)
            and (is_alike or (":" in found[0] and first[1:] and first != "#W"))
        ):
            yield found, True
