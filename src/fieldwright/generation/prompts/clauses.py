"""Read the clauses of an enumeration. Each is read whole, as a container, a key or facts, or else is left unread."""

import re

from fieldwright.generation.prompts import vocabulary as words
from fieldwright.generation.prompts.containers import enter
from fieldwright.generation.prompts.hints import read_hint
from fieldwright.generation.prompts.keys import read_field, read_pair
from fieldwright.generation.prompts.reading import Reading
from fieldwright.generation.prompts.rows import read_rows
from fieldwright.generation.prompts.sketch import Fact
from fieldwright.generation.prompts.text import bare, clauses, shield, tagged
from fieldwright.generation.prompts.values import read_facts, read_flag, read_keyed_value, read_more
from fieldwright.generation.prompts.vocabulary import COUNT, HAS, KEYS

_LEAD = re.compile(
    rf"(?i)(?:[:,] ?|(?:(?:it|this|that|we|i|they) )?{HAS}:? ?|(?:and|also|then|plus|please|finally|set|"
    r"add|use|give|put|followed by|there (?:is|are)|there's|inside(?: it| that)?(?= an? | one | put | add |$)|"
    r"at the top level|(?:start|finish) with|settings(?= \S+=)|elements(?= [a-z])|is(?= titled| called))"
    r"(?: |$)(?![:=]|is |true|false|\d+$)|"
    rf"(?:(?:the|these|following|child|an?|{COUNT}) )*{KEYS}(?: row)?(?: are| should be| for|:)?(?: |$))*"
)
_PREFACE = re.compile(r"(?:[\w/-]+(?: [\w/-]+)+|Required|layout|structure):(?: |$)")
_WITH_AFTER_A_VALUE = re.compile(r"(?<= )([A-Z\d\"']\S*|\(\S*(?= with (?:the )?columns)|enabled) (?=with |containing )")
_SORTS = re.compile(r"(?i)(?:sort(?:ed)?|order(?:ed)?)(?: \w+){0,2} by .*")
_READERS = (read_pair, read_field, read_flag, read_more, read_keyed_value, read_facts)
_DEEPEST = 8


def names_keys(parts: list[str]) -> bool:
    """Whether an enumeration is of keys, as "id, name, email" is and "milk, eggs, bread" is not."""
    signs = names = 0
    for part in parts:
        head = re.split(r" ?[(:]| - ", _without_lead(part))[0]
        signs += bool(
            re.search("[KM]$|^D[WV]+$", tagged(head.lower())[1]) or "`" in head or read_hint(bare(part)).is_typed
        )
        names += bool(re.fullmatch("U[WKV]*", tagged(head)[1]) and not words.is_key_noun(head))
    return signs * 4 >= len(parts) * 3 if names else signs * 4 >= len(parts)


def read_clauses(text: str, reading: Reading, depth: int = 0) -> None:
    """Read an enumeration, or rows that are set off by semicolons."""
    before, colon, after = text.rpartition(": ")
    lines = [line.strip() for line in re.split(r";| / ", after)]
    rows = read_rows(lines, reading.columns) if not depth and (lines[1:] or reading.has_columns) else []
    cells = [part.split() for _, part in clauses(after)]  # "France Paris, Spain Madrid" under two columns
    if (
        not (depth or rows)
        and cells[1:]
        and all(len(row) == len(reading.columns) > 1 and all(map(str.istitle, row)) for row in cells)
        and not reading.keys & {"name"}
    ):
        lines = ["\t".join(row) for row in cells]
        rows = read_rows(lines, reading.columns)
    if len(rows) == len(lines):
        read_clauses(before + colon.strip(), reading, depth)
        reading.add_rows(rows)
        return
    parts = clauses(re.sub(r"^[ ,–—]+(?:- )?|^- |[ ,]+$", "", _WITH_AFTER_A_VALUE.sub(r"\1, ", text)))
    if parts[1:] or not reading.parent:
        reading.is_naming = names_keys([part for _, part in parts])
    reading.has_values = any(re.fullmatch("D?[WKV]+[QUL#MS]", tagged(_without_lead(part))[1]) for _, part in parts)
    base, is_closed, is_row = reading.owner, False, bool(reading.parent or lines[1:] or reading.is_row)
    for (joint, clause), (_, reading.following) in zip(parts, [*parts[1:], ("", "")], strict=False):
        # An inner enumeration ends with the clause after its "and", and leaves the rest to the outer one.
        ends_inner = (is_closed and "," in joint) or (";" in joint and isinstance(reading.owner[-1], str))
        goes_on = re.match("each|every", clause) or (reading.last and re.fullmatch("[QUL#]", tagged(clause)[1]))
        if ends_inner and reading.owner != base and not goes_on:
            reading.owner, reading.last, joint = max(base, reading.outside(), key=len), None, " "
        reading.joint, owner, reading.is_row = joint or reading.joint, reading.owner, is_row or joint == " - "
        _read_clause(clause, reading, depth)
        is_filled_item = reading.is_in_item and owner in reading.outline.facts
        is_closed = "and" in joint and owner == reading.owner and not is_filled_item


def _without_lead(clause: str) -> str:
    text = clause[lead.end() if (lead := _LEAD.match(clause)) else 0 :]
    preface = _PREFACE.match(text)
    return _without_lead(text[preface.end() :]) if preface and words.is_idle(preface[0]) and len(text) < 500 else text


def _read_clause(clause: str, reading: Reading, depth: int) -> None:
    outline, text = reading.outline, _without_lead(clause)
    lead, tags = clause[: len(clause) - len(text)], tagged(text, reading.keys)[1]
    outline.described.append(bare(lead))
    if re.search(f"(?i){KEYS}", lead):
        reading.is_invited, reading.last = True, None
    is_element = re.match(rf"(?i)(?:an?|each|{COUNT}) ", text) or re.search(rf"{HAS}|element|child", clause)
    reading.is_attributes = "attributes" in lead or (reading.is_attributes and not is_element)
    is_idle = words.is_idle(bare(text)) and not re.search("[QM]" if reading.joint == "." else "[QMU]", tags)
    is_next_item = reading.last and (
        reading.last.is_list
        or words.is_plural(str(reading.last.key[-1]))
        or (reading.held == [reading.last] and (reading.is_list or reading.is_in_item))
    )
    is_idle &= not (
        is_next_item and reading.joint != "." and tags in ("W", "V") and not re.match("thank|cheers|pls", text)
    )
    may_be_key = "K" in tags or (re.fullmatch("D?[VW]", tags) and reading.joint != "." and reading.is_naming)
    if is_idle and not may_be_key:
        outline.described.append(bare(text))
    elif _SORTS.fullmatch(text):
        outline.edits.append(bare(text))
    elif reading.owner in reading.rows and re.search(r"(?:extra|new|a) column|set to", clause):
        outline.edits.append(bare(f"add {text}"))
    elif depth < _DEEPEST and (rest := enter(text, reading)) is not None:
        _read_inside(text, rest.strip().removeprefix("for "), reading, depth + 1)
    elif reading.last and re.search(r"\bha(?:s|ve) $", lead) and re.fullmatch("DW{1,2}", tags):
        reading.add([Fact((f"has {text.partition(' ')[2]}",), ["true"])])
    elif (
        lead == "with "
        and tags == "U"
        and (reading.last or outline.subject)
        and not (reading.has_columns or reading.is_list or reading.is_in_item)
    ):
        reading.add([Fact(("with",), [bare(text)], False)])
    elif (is_idle and tags[1:] and "K" not in tags[:2]) or not any(read(text, reading) for read in _READERS):
        (outline.described if is_idle else outline.unread).append(bare(clause))


def _read_inside(clause: str, rest: str, reading: Reading, depth: int) -> None:
    """Read what a clause goes on to say of the container that it has entered."""
    reading.last, reading.joint = None, "."
    if rest.startswith("("):
        outside = reading.outside()
        read_clauses(shield(bare(rest)[1:-1]), reading, depth)
        reading.owner = outside
    else:
        opens_keys = names_keys([rest]) and not reading.has_facts and ":" not in clause
        reading.is_naming |= clause.startswith("each") or opens_keys
        _read_clause(rest, reading, depth)
