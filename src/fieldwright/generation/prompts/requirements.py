"""Read a sentence that places one key, such as "The sku field in each element of the lines list is a string"."""

import re

from fieldwright.formats.paths import Steps
from fieldwright.generation.prompts.outline import Outline
from fieldwright.generation.prompts.text import is_marked, read_key
from fieldwright.generation.prompts.vocabulary import ORDINALS, phrase, same_key

_KEY, _LINK = phrase("placed_key"), phrase("container")


def read_requirement(sentence: str, outline: Outline) -> tuple[Steps, str] | None:
    """The key's path, and what the rest of the sentence says about it."""
    sentence = phrase(r"(?<=\w)'s (?=\w+ <noun>)").sub(".", sentence)
    if not (found := _KEY.match(sentence)) or re.search(r" and `\S+` (?:is|are) ", sentence):
        return None
    key = read_key(found[found.lastindex]) if found.lastindex else ()
    key = (f"@{key[0]}",) if key and found[0].endswith(" attribute") and outline.format == "xml" else key
    links = _chain(sentence, found.end())
    if not links:  # "The kw key is a number, located inside the engine object."
        late = (_chain(sentence, comma.start()) for comma in re.finditer(",", sentence))
        links = next((chain for chain in late if chain and (chain[0]["noun"] or is_marked(chain[0]["name"]))), [])
    rest = sentence[found.end() : links[0].start()] + sentence[links[-1].end() :] if links else sentence[found.end() :]
    path: Steps = ()
    for link in reversed(links):
        steps, which = read_key(link["name"]), link["which"]
        if not path:
            path = (*(outline.find(str(steps[0])) or steps[:1]), *steps[1:])
        elif not (which and same_key(steps[0], next(step for step in path[::-1] if isinstance(step, str)))):
            known = outline.shape.at(path)
            names = (known.item or known).members if known and which else {}
            is_item = which and not (
                steps[1:] or link["noun"] not in (None, "object") or is_marked(link["name"]) or outline.format == "xml"
            )
            plural = f"{steps[0]}s" if is_item and not str(steps[0]).endswith("s") else steps[0]  # "The first award of"
            path = (*path, next((name for name in names if same_key(name, steps[0])), plural), *steps[1:])
        if which or phrase("list_noun").fullmatch(link["noun"] or ""):
            path = (
                *(path if isinstance(path[-1], str) else path[:-1]),
                ORDINALS.index(which) if which in ORDINALS else 0,
            )
    if found["e"] and path[1:] and same_key(path[-2], found["e"]):  # "Each tag in the tags list"
        return path, rest.strip(", ")
    if child := phrase(r" ?(?:must |should )?(?:include|contain|ha[sv]e?)s? an? \W?(\w+)\W? <noun>").match(rest):
        key = (*key, *[0] * bool(phrase(" <list_noun>$").search(found[0])), child[1])
    if key[1:] and not child and key[0] in outline.shape.members:
        path = ()
    elif repeated := [at for at, step in enumerate(path) if isinstance(step, str) and step in key[:-1]]:
        path = path[: repeated[0]]  # A dotted key repeats its containers.
    return ((*path, *key), rest.strip(", ")) if key or (path and not found[0]) else None


def _chain(sentence: str, at: int) -> list[re.Match[str]]:
    """The containers that are named from here on, innermost first."""
    links: list[re.Match[str]] = []
    while (link := _LINK.match(sentence, at)) and read_key(link["name"]):
        links.append(link)
        at = link.end()
    return links
