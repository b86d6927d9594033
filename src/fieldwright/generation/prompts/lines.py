"""Read a prompt line by line: tables, nested entries, and prose."""

import re

from fieldwright.errors import LimitError
from fieldwright.formats import Format
from fieldwright.generation.prompts import vocabulary as words
from fieldwright.generation.prompts.braces import without_braces
from fieldwright.generation.prompts.facts import cell, kind, read_facts
from fieldwright.generation.prompts.hints import is_description, is_slashed, read_hint
from fieldwright.generation.prompts.openers import names_keys
from fieldwright.generation.prompts.outline import LINE, SENTENCE, Fact, Group, Outline
from fieldwright.generation.prompts.reading import Reading
from fieldwright.generation.prompts.requirements import read_requirement
from fieldwright.generation.prompts.text import bare, clauses, kind_of, read_key, sentences, shield, tags_of, unquoted
from fieldwright.generation.prompts.vocabulary import is_key_name, is_plural, listed, phrase

_LONGEST_PROMPT, _LONGEST_SENTENCE = 100_000, 2_000
_LINE = re.compile(r"(?m)^(?![|:=+ -]*$|```\w*$)([ \t]*)((?:[-*+•]|\d{1,3}[.)]) +)?(.*\S)")
_ENTRY = re.compile(r"([^:=,]{1,80}?)(?: ?(:(?!//|:|\d)|=|-?>| [-–—] ) *(.*)| (\(\S*\)):?)?")
_TABLE_OF_KEYS = re.compile(r"(?im)^\| *(?:field|key|name|column|path|property)\w* *\| *type *\|.*\n[|: -]+\r?\n")
_DELIMITERS = (r"\|", r"\t", ";", ",", r" [-–—/] ", r" {2,}", " ")


def read_outline(prompt: str, format: Format) -> Outline:
    if len(prompt) > _LONGEST_PROMPT:
        raise LimitError(f"The prompt has more than {_LONGEST_PROMPT:,} characters. Pass a document as the source.")
    if header := _TABLE_OF_KEYS.search(prompt):
        prompt = prompt[: header.start()] + re.sub(r"(?m)^\|(.+?)\|(.+?)\|.*", r"- \1: \2", prompt[header.end() :])
    text = without_braces(prompt.replace("**", "").replace("’", "'").replace(" w/ ", " with ").replace("\r", ""))
    aside = f"<before_format>{format}<after_format>"
    for wording, plainer in (*words.PHRASES["rewordings"], (aside, "")):
        text = phrase(wording).sub(plainer, text)
    outline, lines = Outline(format, text), _LINE.findall(text)
    depths = [len(indent.expandtabs(4)) + 0.5 * bool(bullet) for indent, bullet, _ in lines]
    _read(Reading(outline, outline.top, outline.top), [shield(line[2]) for line in lines], depths)
    return outline


def _read(reading: Reading, texts: list[str], depths: list[float]) -> None:
    outline, parents, at = reading.outline, list[tuple[float, Group]](), 0
    paths = [
        text for text in texts[:60] if read_requirement(text, outline) or re.match(r"`?\w+\.[a-z_.`]+($|:| [-(])", text)
    ]
    bullets = [re.sub(" [-–] ", ": ", text).rstrip(":") for text, depth in zip(texts, depths, strict=True) if depth]
    is_drawn = names_keys(bullets, 0.34) and not any(re.search("[#LQU]", tags_of(text)) for text in bullets)
    while at < len(texts):
        depth, opens = depths[at], depths[at + 1 : at + 2] > [depths[at]]
        text = texts[at].removesuffix(":") if depth and not opens else texts[at]
        is_heading = text.endswith(":") and not depth
        parents = [parent for parent in parents if parent[0] < depth - 0.25 * is_heading]
        reading.base = parents[-1][1] if parents else outline.top
        reading.group = reading.base if depth or parents or not reading.group.is_list else reading.group
        peers = [texts[n] for n in range(len(texts))[max(at - 8, 0) : at + 9] if depths[n] == depth]
        peers = [re.sub(" [-–] ", ": ", peer).rstrip(":") for peer in peers]
        reading.joint, reading.is_naming = LINE, bool(depth) and (is_drawn or names_keys(peers, 0.34))
        if any(len(sentence) > _LONGEST_SENTENCE for sentence in sentences(text)):
            outline.unread.append(bare(text))
        elif paths[1:] and not depth and text not in paths and _is_topic(text) and not read_requirement(text, outline):
            outline.spent.append(bare(text))
        elif rows := _read_rows(reading, texts, at):
            at += rows - 1
        elif (section := re.fullmatch(r"(\[\[?)(\S+?)\]\]?", text)) and (key := read_key(bare(section[2]))):
            reading.group = outline.top
            reading.enter(key, is_list=section[1] == "[[")
            parents = [(-1, reading.group)]
        elif not (is_heading and words.is_idle(text) and is_drawn):
            said = [] if _read_entry(reading, text, is_item=bool(depth), opens=opens or is_heading) else sentences(text)
            for n, sentence in enumerate(said):
                reading.sentence(
                    sentence, SENTENCE if n else LINE, is_item=bool(depth), later="".join(said[n + 1 : n + 2])
                )
            parents += [(depth if opens else depth - 0.25, reading.group)] if opens or is_heading else []
        at += 1


def _is_topic(text: str) -> bool:
    """Whether a line beside a list of keys only says what the document is about."""
    plain = phrase(r"\b<format>\b|at least (one|two)|(?:^|[.:] )\w+|[.,:](?= |$)").sub("", text)
    return not re.search("[#QLUM]", tags_of(plain)) and not re.search(r"\broot\b|=", text) and text[-1] in ".:"


def _read_rows(reading: Reading, texts: list[str], start: int) -> int:
    """Read the lines that are equally wide under their own header or the known columns. Returns how many they are."""
    for delimiter in () if phrase("opening").match(texts[start]) else _DELIMITERS:
        rows: list[list[str]] = []
        for at in range(start, len(texts)):
            cells = [part.strip() for part in re.split(delimiter, re.sub(r"^\||\|$", "", texts[at]))]
            is_odd = rows and (len(cells) != len(rows[0]) or not (reading.columns or _is_header(rows[0], delimiter)))
            if len(cells) < 2 or is_odd or re.search(r":( |$)|=", texts[at]):
                break
            rows.append(cells)
        has_header = len(rows) > 1 and _is_header(rows[0], delimiter) and not names_keys(rows[1])
        names = [unquoted(bare(name)) for name in rows[0]] if has_header else reading.columns
        prose = (
            re.match("[PCF].|K[QUL#]|U[CVF]|.*C", tags_of(part)) for row in rows for part in row if not part.istitle()
        )
        if has_header or (rows[1:] and delimiter != " " and len(rows[0]) == len(names) and not any(prose)):
            for row in rows[has_header:]:
                reading.joint, reading.group.is_list, reading.is_first = LINE, True, False
                pairs = zip(names, map(bare, row), strict=True)
                reading.add([Fact(name, value) if has_header else cell(value) for name, value in pairs], "")
            return len(rows)
    return 0


def _is_header(cells: list[str], delimiter: str) -> bool:
    names = {part for part in cells if read_key(part) and kind(bare(part)) not in ("person", "day", "city")}
    share = -1 if delimiter in _DELIMITERS[:2] else 0.3 if delimiter in _DELIMITERS[:4] else 0.6
    return len(names) == len(cells) and names_keys(cells, share)


def _read_entry(reading: Reading, text: str, *, is_item: bool, opens: bool) -> bool:
    """Read a line that is a key, then its type, its value up to the end of the line, or the lines under it."""
    outline, entry = reading.outline, _ENTRY.fullmatch(text.removesuffix(","))
    if not entry or not (key := read_key(name := entry[1])) or phrase(r"^<opening>\w|<keys>").search(name):
        return False
    rest, is_text = entry[3] or entry[4] or "", str(key[-1]).lower().split()[-1] in listed("long_texts")
    is_request = phrase(r"(?:an?|my|our|<count>) |.*\b<format>\b").match(name) or (
        words.is_idle(name) and not (rest and is_key_name(name))
    )
    is_title = reading.is_first and ((opens and is_plural(name)) or (re.search("[,;]", rest) and not is_text))
    if not is_item and (is_request or is_title or not (entry[2] or opens)):
        return False
    hint = read_hint(bare(rest))
    is_typed = (hint.is_typed and len(rest.split()) < 5) or (hint.rules and " or " in rest) or reading.is_naming
    is_described = is_description(bare(rest), hint) and not is_slashed(rest) and (is_typed or not rest)
    reading.group, reading.is_first = reading.base, False
    if opens and ("root" in rest or key == (outline.root,)):
        outline.root = str(key[-1])
    elif opens and is_described and reading.is_row(name) and not reading.is_naming:
        reading.add([cell(bare(name))], name)
    elif opens and is_described:
        reading.enter(
            key, is_list=hint.is_list or (is_plural(name.lower()) and not (hint.is_object or reading.is_naming))
        )
    elif rest and not entry[4] and is_described:
        outline.put((*reading.group.path, *(key if key[1:] else [outline.spelled(str(key[0]))])), hint)
    else:
        return bool(rest) and not (entry[4] or reading.is_row(name)) and _read_value(reading, entry, is_text=is_text)
    outline.spent.append(bare(text))
    return True


def _read_value(reading: Reading, entry: re.Match[str], *, is_text: bool) -> bool:
    """Take the rest of an entry's line as its value or list, unless that holds further pairs."""
    name, rest, key = entry[1], entry[3], read_key(entry[1])
    parts = [part for _, part in clauses(rest)]
    pairs = [
        part for part in parts[is_text:] if tags_of(part)[0] == "K" and (read_facts(part) or [Fact("", "")])[0].key
    ]
    is_row = entry[2].strip() in "-–—" and parts[1:] and not is_key_name(name)
    if is_row or re.search(r"[,;.] [\w ]+(?:: | ?=)|\w=", rest) or (pairs and (parts[1:] or not is_key_name(name))):
        return False
    are_alike = "," in rest and len({*map(kind_of, parts)}) == 1 and not is_key_name(name)
    if parts[1:] and not is_text and (is_plural(name.lower()) or are_alike):
        reading.enter(key, is_list=True, is_new=True)
        reading.clauses(rest, is_naming=False)
        reading.group = reading.base
    else:
        reading.add([Fact(bare(name) if key[1:] else str(key[0]), bare(rest))], entry[0])
    return True
