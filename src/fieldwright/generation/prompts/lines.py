"""Read a prompt line by line: tables, nested entries, and prose."""

import re

from fieldwright.errors import LimitError
from fieldwright.formats import Format
from fieldwright.generation.prompts import vocabulary as words
from fieldwright.generation.prompts.braces import without_braces
from fieldwright.generation.prompts.facts import cell, kind, read_facts
from fieldwright.generation.prompts.hints import Hint, is_description, is_slashed, read_hint
from fieldwright.generation.prompts.outline import LINE, SENTENCE, Fact, Group, Outline
from fieldwright.generation.prompts.reading import Reading, names_keys
from fieldwright.generation.prompts.request import OPENING
from fieldwright.generation.prompts.requirements import read_requirement
from fieldwright.generation.prompts.text import bare, clauses, kind_of, read_key, sentences, shield, tagged, unquoted

_LONGEST_PROMPT, _LONGEST_SENTENCE = 100_000, 2_000
_LINE = re.compile(r"(?P<indent>\s*)(?P<bullet>(?:[-*+•]|\d{1,3}[.)]) +)?(?P<text>.*)")
_RULE = re.compile(r"[|:=+ -]*|`{3}\w*|-{3}")
_ENTRY = re.compile(r"(?P<key>[^:=,]{1,80}?)(?: ?(?P<link>:(?!//|:|\d)|=|-?>| [-–—] ) *(?P<rest>.*)| (?P<note>\(\S*\)):?)?")
_TABLE_OF_KEYS = re.compile(r"(?im)^\| *(?:field|key|name|column|path|property)\w* *\| *type *\|.*\n[|: -]+\r?\n")
_REWORDINGS = {
    r"(?<!\S)<(\w+)>(?![\"'])": r"`\1`",
    r"\ban? (\w+) element (?:with (?:the )?(?:value|text)(?: of)?|containing|set to) (?=[A-Z\d\"])": r"\1: ",
    r"<([^\s<>@]+@[^\s<>]+)>": r"\1",
    r"\b(?:an?|the) (?:key|field|property) (?:called |named )?[\"'`]?([\w-]+)[\"'`]? (?:holding|containing|equal to|set to|"
    r"(?:with|whose|that has|having)(?: the| a)? value(?: of| is)?)(?: (?:the|an?) (?:list|array|string|number)(?: of)?)? ": r"\1: ",
}
_DELIMITERS = (r"\|", r"\t", ";", ",", r" [-–—/] ", r" {2,}", " ")


def read_outline(prompt: str, format: Format) -> Outline:
    if len(prompt) > _LONGEST_PROMPT:
        raise LimitError(
            f"The prompt has {len(prompt):,} characters, past the limit of {_LONGEST_PROMPT:,}. "
            "Pass a document to take values from as the source."
        )
    if header := _TABLE_OF_KEYS.search(prompt):
        prompt = prompt[: header.start()] + re.sub(r"(?m)^\|(.+?)\|(.+?)\|.*", r"- \1: \2", prompt[header.end() :])
    text = without_braces(prompt.replace("**", "").replace("’", "'").replace(" w/ ", " with "))
    for wording, plainer in _REWORDINGS.items():
        text = re.sub(wording, plainer, text)
    text = re.sub(rf"(?i)(?<!set)(?<!format) (?:as|in|into|to) (?:an? )?{format}\b(?: file| format)?(?: please)?(?=[.:,?]|$| with| for)", "", text)
    reading = Reading(Outline(format, text))
    lines = [found for line in text.splitlines() if not _RULE.fullmatch(line.rstrip()) if (found := _LINE.match(shield(line.rstrip())))]
    _read(reading, [line["text"] for line in lines], [len(line["indent"].expandtabs(4)) + 0.5 * bool(line["bullet"]) for line in lines])
    return reading.outline


def _read(reading: Reading, texts: list[str], depths: list[float]) -> None:
    outline, parents, at = reading.outline, list[tuple[float, Group]](), 0
    is_specified = sum(bool(read_requirement(text, outline) or re.match(r"`?\w+\.[a-z_.]+\b`?(?:$|[: ]+(?:- )?\(?[a-z])", text)) for text in texts[:60]) > 1
    bullets = [text for text, depth in zip(texts, depths, strict=True) if depth]
    is_drawn = names_keys(bullets, 0.34) and not any(re.search("[#LQU]", tagged(text)[1]) for text in bullets)
    while at < len(texts):
        text, depth, opens = texts[at], depths[at], depths[at + 1 : at + 2] > [depths[at]]
        is_heading = text.endswith(":") and not depth
        while parents and parents[-1][0] >= depth - 0.25 * is_heading:
            parents.pop()
        reading.base = parents[-1][1] if parents else outline.top
        reading.group = reading.base if depth or parents or not reading.group.is_list else reading.group
        peers = [texts[n] for n in range(len(texts))[max(at - 8, 0) : at + 9] if depths[n] == depth]
        reading.joint, reading.is_naming = LINE, bool(depth) and names_keys([re.sub(" [-–] ", ": ", peer).rstrip(":") for peer in peers], 0.34) or (bool(depth) and is_drawn)
        if any(len(sentence) > _LONGEST_SENTENCE for sentence in sentences(text)):
            outline.unread.append(bare(text))
        elif is_specified and not depth and _is_topic(text) and not read_requirement(text, outline):
            outline.spent.append(bare(text))  # Beside a list of requirements, this only says what the document is about.
        elif rows := _read_rows(reading, texts, at):
            at += rows - 1
        elif (section := re.fullmatch(r"(\[\[?)(\S+?)\]\]?", text)) and (key := read_key(bare(section[2]))):
            reading.group = outline.top
            reading.enter(key, is_list=section[1] == "[[")
            parents = [(-1, reading.group)]
        else:
            if not _read_entry(reading, text, is_item=bool(depth), opens=opens or is_heading):
                for number, sentence in enumerate(sentences(text)):
                    reading.sentence(sentence, SENTENCE if number else LINE, is_item=bool(depth))
            if opens or is_heading:
                parents.append((depth if opens else depth - 0.25, reading.group))
        at += 1


def _is_topic(text: str) -> bool:
    """Whether a line beside a list of keys only says what the document is about."""
    plain = re.sub(rf"(?i)\b{words.FORMAT}\b|at least (one|two)|(?:^|[.:] )\w+", "", text)
    return not re.search("[#QLUM]", tagged(plain)[1]) and not re.search(r"\broot\b|=", text) and text[-1] in ".:"


def _read_rows(reading: Reading, texts: list[str], start: int) -> int:
    """Read the lines that are equally wide under their own header or the known columns. Returns how many they are."""
    for delimiter in () if OPENING.match(texts[start]) else _DELIMITERS:
        rows: list[list[str]] = []
        for at in range(start, len(texts)):
            cells = [part.strip() for part in re.split(delimiter, re.sub(r"^\||\|$", "", texts[at]))]
            if len(cells) < 2 or (rows and len(cells) != len(rows[0])) or re.search(r":( |$)|=", texts[at]):
                break
            if rows and not reading.columns and not _is_header(rows[0], delimiter):
                break
            rows.append(cells)
        has_header = len(rows) > 1 and _is_header(rows[0], delimiter) and not names_keys(rows[1])
        names = [unquoted(bare(name)) for name in rows[0]] if has_header else reading.columns
        is_prose = any(re.match("[PCF].|K[QUL#]|U[CVF]|.*C", tagged(part)[1]) and not part.istitle() for row in rows for part in row)
        if has_header or (rows[1:] and delimiter != " " and len(rows[0]) == len(names) and not is_prose):
            for row in rows[has_header:]:
                reading.joint = LINE
                facts = [Fact(name, bare(part)) if has_header else cell(bare(part)) for name, part in zip(names, row, strict=True)]
                reading.add(facts, "")
            reading.group.is_list, reading.is_first = True, False
            return len(rows)
    return 0


def _is_header(cells: list[str], delimiter: str) -> bool:
    is_names = all(read_key(part) and kind(bare(part)) not in ("person", "day", "city") for part in cells) and len({*cells}) == len(cells)
    return is_names and (delimiter in _DELIMITERS[:2] or names_keys(cells, 0.3 if delimiter in _DELIMITERS[:4] else 0.6))


def _read_entry(reading: Reading, text: str, *, is_item: bool, opens: bool) -> bool:
    """Read a line that is a key, then its type, its value up to the end of the line, or the lines under it."""
    outline, entry = reading.outline, _ENTRY.fullmatch(text.removesuffix(","))
    if not entry or OPENING.match(entry["key"] + " ") and " " in entry["key"] or re.search(f"(?i){words.KEYS}", entry["key"]):
        return False
    name, rest = entry["key"], entry["rest"] or entry["note"] or ""
    is_request = re.match(rf"(?i)(?:an?|my|our|{words.COUNT}) |.*\b{words.FORMAT}\b", name) or (words.is_idle(name) and not (rest and words.is_key_noun(name)))
    if not (key := read_key(name)) or (not is_item and (is_request or not (entry["link"] or opens))):
        return False
    hint = read_hint(bare(rest))
    is_described = is_description(bare(rest), hint) and not is_slashed(rest) and (hint.is_typed or bool(hint.rules) or reading.is_naming or not rest)
    if not is_item and reading.is_first and (opens and words.is_plural(name) or re.search("[,;]", rest) and name.lower() not in words.listed("long_texts")):
        return False
    reading.group, reading.is_first = reading.base, False
    if opens and (is_described or "root" in rest):
        outline.spent.append(bare(text))
        if "root" in rest or key == (outline.root,):
            outline.root = str(key[-1])
        elif reading.is_row(name) and not reading.is_naming:
            reading.add([cell(bare(name))], name)
        else:
            reading.enter(key, is_list=hint.is_list or (words.is_plural(name.lower()) and not hint.is_object and not reading.is_naming))
        return True
    if not rest or entry["note"]:
        return False
    if is_described and (hint.is_typed and len(rest.split()) < 5 or " or " in rest and hint.rules or reading.is_naming):
        outline.put((*reading.group.path, *key[:-1], *[outline.spelled(step) if isinstance(step, str) else step for step in key[-1:]]), Hint(hint.rules, hint.is_list, hint.is_object))
        outline.spent.append(bare(text))
        return True
    parts = [part for _, part in clauses(rest.strip("[]") if rest[0] != "[" else shield(bare(rest)[1:-1]))]
    is_text = str(key[-1]).lower().split()[-1] in words.listed("long_texts")
    named = [facts[0] for part in parts if (facts := read_facts(part)) and facts[0].key and re.search("K|:|=", tagged(part)[1][0] + part * (":" in part or "=" in part))]
    if reading.is_row(name) or re.search(r"[,;.] [\w ]+(?:: |=)|\w=", rest) or (named and (parts[1:] or not words.is_key_noun(name.split()[-1])) and not (is_text and named[0].value in parts[0] and not named[1:])) or (entry["link"].strip() in "-–—" and (not words.is_key_noun(name.split()[-1]) and parts[1:])):
        return False
    is_many = words.is_plural(name.lower()) or rest[0] == "[" or (parts[1:] and "," in rest and len({kind_of(part) for part in parts}) == 1 and not words.is_key_noun(name.split()[-1]))
    if parts[1:] and is_many and not is_text or rest[0] == "[":
        reading.enter(key, is_list=True, is_new=True)
        reading.clauses(rest if rest[0] != "[" else shield(bare(rest)[1:-1]), is_naming=False)
        reading.group = reading.base
    else:
        reading.add([Fact(bare(name) if key[1:] else str(key[0]), bare(rest))], text)
    return True
