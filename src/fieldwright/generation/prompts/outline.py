"""Read a whole prompt: its rows, its nested entries, and its prose."""

import re
from itertools import islice

from fieldwright.errors import LimitError
from fieldwright.formats import Format
from fieldwright.formats.paths import Steps
from fieldwright.generation.prompts import vocabulary as words
from fieldwright.generation.prompts.braces import without_braces
from fieldwright.generation.prompts.clauses import names_keys
from fieldwright.generation.prompts.containers import is_repeated
from fieldwright.generation.prompts.hints import Hint, is_description, read_hint
from fieldwright.generation.prompts.keys import has_more_pairs, read_entry
from fieldwright.generation.prompts.reading import Reading
from fieldwright.generation.prompts.requirements import read_requirement
from fieldwright.generation.prompts.rows import read_rows
from fieldwright.generation.prompts.sentences import is_request, read_sentence
from fieldwright.generation.prompts.sketch import Outline, same_key
from fieldwright.generation.prompts.text import bare, is_literal, read_key, sentences, shield
from fieldwright.generation.shape import Shape

_LONGEST_PROMPT, _LONGEST_SENTENCE = 100_000, 2_000
_LINE = re.compile(r"(?P<indent>\s*)(?P<bullet>(?:[-*+•]|\d{1,3}[.)]) +)?(?P<text>.*)")
_RULE = re.compile(r"[|:=+ -]*|`{3}\w*|-{3}")
_ENTRY = re.compile(
    r"(?P<key>[^:=,]{1,80}?)(?: ?(?P<link>:(?!//|:|\d)|=|-?>| [-–—] ) *(?P<rest>.*)| (?P<note>\(\S*\)):?)?"
)
_TABLE_OF_KEYS = re.compile(r"(?im)^\| *(?:field|key|name|column|path|property)\w* *\| *type *\|.*\n[|: -]+\r?\n")


def read_outline(prompt: str, format: Format, known: Shape | None = None) -> Outline:
    """What the prompt asks for. `known` is the shape, if that came some other way."""
    if len(prompt) > _LONGEST_PROMPT:
        raise LimitError(
            f"The prompt has {len(prompt):,} characters, past the limit of {_LONGEST_PROMPT:,}. "
            "Pass a document to take values from as the source."
        )
    if header := _TABLE_OF_KEYS.search(prompt):
        prompt = prompt[: header.start()] + re.sub(r"(?m)^\|(.+?)\|(.+?)\|.*", r"- \1: \2", prompt[header.end() :])
    text = without_braces(prompt.replace("**", "").replace("’", "'").replace(" w/ ", " with "))
    text = re.sub(r"(?<=[^\s,]) (\[[\w.-]+\]) (?=\w+=)", r"\n\1\n", text)
    lines = [shield(line.rstrip()) for line in text.splitlines() if not _RULE.fullmatch(line.rstrip())]
    # What a bare word is depends on the keys and facts of the whole prompt, so that is read twice.
    first = _read(lines, Reading(Outline(format, text), known or Shape(), is_given=bool(known)))
    outline = _read(lines, Reading(Outline(format, text), known or first.shape, bool(known), bool(first.facts)))
    outline.wants_samples = bool(re.search(words.SAMPLES, " ".join(outline.described)))
    return outline


def _read(lines: list[str], reading: Reading) -> Outline:
    parts = [found for line in lines if (found := _LINE.match(line))]
    texts = [part["text"] for part in parts]
    depths = [len(part["indent"].expandtabs(4)) + 0.5 * bool(part["bullet"]) for part in parts]
    items = [text for text, depth in zip(texts, depths, strict=True) if depth]
    is_listed = len(items) > 1 and (names_keys(items) or any(read_requirement(item, reading.outline) for item in items))
    parents: list[tuple[float, Steps]] = []
    at = 0
    while at < len(texts):
        text, depth, opens = texts[at], depths[at], depths[at + 1 : at + 2] > [depths[at]]
        text = text.removesuffix(":") if depth and not opens else text
        while parents and parents[-1][0] >= depth:
            parents.pop()
        reading.parent = parents[-1][1] if parents else ()
        reading.start()
        reading.is_row = (
            bool(depth) or [near.count(",") for near in texts[max(at - 1, 0) : at + 2]].count(text.count(",")) > 1
        )
        reading.is_naming = names_keys(
            [texts[n] for n in range(len(texts))[max(at - 8, 0) : at + 9] if depths[n] == depth]
        )
        if any(len(sentence) > _LONGEST_SENTENCE for sentence in sentences(text)):
            reading.outline.unread.append(bare(text))
        elif not is_request(text) and (rows := read_rows(islice(texts, at, None), reading.columns)):
            reading.add_rows(rows)
            at += len(rows) - 1
        elif (section := re.fullmatch(r"(\[\[?)(\S+?)\]\]?", text)) and (key := read_key(bare(section[2]))):
            parents = [
                (-1, reading.free(reading.outline.put((0, *key), Hint(is_list=section[1] == "[[", is_object=True))))
            ]
        else:
            if not _read_entry(text, reading, is_item=bool(depth), inner=texts[at + 1] if opens else ""):
                for sentence in sentences(text):
                    read_sentence(
                        _head(sentence) if is_listed and not depth else sentence, reading, is_item=bool(depth)
                    )
            if opens or text.endswith(":"):
                parents.append((depth if opens else depth - 0.25, reading.owner))
        at += 1
    return reading.outline


def _head(sentence: str) -> str:
    """Beside a list of keys, a request that holds no value only says what the document is about."""
    asks = re.match(rf"(?i)(?:{words.COMMAND}|given)\b", sentence)
    has_values = any(
        is_literal(word)
        for word in re.sub(f"(?i){words.FORMAT}|at least (one|two)", "", sentence).split()[1:]
        if "(" not in word
    )
    if not asks or has_values or "root" in sentence:
        return sentence
    return (
        ""
        if asks[0] == "Given"
        else re.split(rf",| {words.HAS}| (?:\w+ing|that|for|about) ", sentence)[0] + ":" * sentence.endswith(":")
    )


def _read_entry(text: str, reading: Reading, *, is_item: bool, inner: str) -> bool:
    """Read a line that is a key, then its type, its value up to the end of the line, or the lines under it."""
    entry = _ENTRY.fullmatch(text.removesuffix(","))
    if not entry or any(map(is_request, (entry["key"], *sentences(text)[1:]))):
        return False
    is_caption = entry["rest"] and re.fullmatch(r"\w+(?: \w+)? (?:since|to|by|from|for|until|at|on)", entry["key"])
    if not (key := (entry["key"],) if is_caption else read_key(entry["key"])):
        return False
    if not is_item and re.match(rf"(?i)(?:an?|my|our|{words.COUNT}) .*(?:s|list)$", entry["key"]):
        return False  # "Three cities: ..." is a request.
    rest = entry["rest"] or entry["note"] or ""
    is_preface = not is_item and words.is_idle(entry["key"]) and not (rest and words.is_key_noun(entry["key"]))
    if (
        has_more_pairs(rest)
        or not (is_item or entry["link"])
        or (is_preface and (not rest or " " in rest or "," in rest))
    ):
        return False
    if not inner and (rest or is_item or not entry["link"]):
        return bool(rest) and read_entry(entry["key"], key, rest, reading)
    outline, hint, name = reading.outline, read_hint(bare(rest)), str(key[-1])
    if not is_description(bare(rest), hint):
        return False
    if "root" in rest or key == (outline.root,):
        outline.root = name
    elif not (same_key(name, outline.subject) and outline.count is not None):
        known = () if reading.parent else outline.find(name)
        is_list = hint.is_list or (words.is_plural(name) and reading.has_facts and is_repeated(inner, reading))
        place = (reading.owner[0], *known) if known else (*reading.owner, *key[:-1], reading.spelled(name))
        reading.owner = outline.put(place, Hint(is_list=is_list, is_object=True))
    return True
