"""Read a clause that states a value without "is", "=" or a colon."""

import re

from fieldwright.generation.prompts import vocabulary as words
from fieldwright.generation.prompts.facts import read_statement
from fieldwright.generation.prompts.hints import Hint
from fieldwright.generation.prompts.reading import Reading
from fieldwright.generation.prompts.sketch import Fact
from fieldwright.generation.prompts.text import SWITCHES, bare, kind_of, read_key, tagged

_FLAG = re.compile(
    r"(?:(?:it's|it|he|she|they|is|are|was|currently) )*(?:(?P<no>not |no |isn't |out of |disable |turn off )|"
    r"(?P<yes>enable |turn on ))?(?P<flag>[a-z][\w-]*(?: [a-z][\w-]*)?)"
)
_ADJECTIVE = r"in stock|on sale|\w+(?:[^e]ed|able|proof|less|[ -]free)|(?:in)?active|vegan|vegetarian|paid|done"
# A key and its value, in the letters of `tagged`. In a row, a word that names no key is itself a value.
_KEY_AND_LITERAL = "D?(?P<key>[WKV]{0,3}[KM]|[WK]P[KW])(?P<value>[QLS#M]|U[#LWK]?|[#L]U|[#L][#L])"
_KEY_AND_WORDS = "D?(?P<key>(?:W|V(?=K))?K+?)(?P<value>[WV]{1,3}K?|K)"
_WORDS_AND_LITERAL = "(?P<key>D?[WKV]{0,2}W|[WK]V|UK|[UV](?=S))(?P<value>[QLS#M])|(?P<plain>W{1,2})U"
_PLURAL_AND_WORD = "(?P<key>[WV]?W)(?P<value>[WVK])"


def read_flag(text: str, reading: Reading) -> bool:
    """As "in stock", "not verified" and "enable caching" are."""
    if degree := re.fullmatch(r"(high|low|medium) (priority|severity|risk)", text):
        return reading.add([Fact((degree[2],), [degree[1]])])
    if state := re.fullmatch(r"[a-z]+ (not )?(?:allowed|required|included)", text):
        return reading.add([Fact((text.replace(" not ", " "),), ["false" if state[1] else "true"])])
    found = _FLAG.fullmatch(text[:1].lower() + text[1:])
    if not found or (reading.last.is_list if reading.last else reading.is_list):
        return False
    name = "in stock" if found["flag"] == "stock" else found["flag"]
    is_switched = (found["no"] or found["yes"]) and re.fullmatch("[WKV]+", tagged(name)[1])
    is_flag = bool(is_switched or re.fullmatch(_ADJECTIVE, name))
    return is_flag and reading.add([Fact((name,), ["false" if found["no"] else "true"])])


def read_keyed_value(text: str, reading: Reading) -> bool:
    """A key and then its value: "port 80", "log level debug"."""
    (tokens, tags), last = tagged(text, reading.keys), reading.last
    is_row = reading.has_columns or reading.is_in_item
    patterns = {
        _KEY_AND_LITERAL: True,
        _KEY_AND_WORDS: not (reading.is_row and last and not last.is_named),
        _WORDS_AND_LITERAL: not is_row,
        _PLURAL_AND_WORD: not is_row and last and reading.following and any(map(words.is_plural, tokens[-2:-1])),
    }
    found = next(filter(None, (re.fullmatch(pattern, tags) for pattern, may in patterns.items() if may)), None)
    cut = found.end("key" if found["key"] else "plain") if found else 0
    if not (key := read_key(" ".join(tokens[:cut]))):
        return False
    if re.fullmatch("[WK]V[WK]*K", tags[:cut]) and tokens[1].endswith("s"):  # "dev uses port 3000"
        key = (tokens[0], " ".join(tokens[2:cut]))
    elif (re.search("[WKL]V.", tags[:cut]) and tokens[1] not in ("use", "run")) or tokens[1:cut] == ["costs"]:
        return False
    key = (*key[:-1], name.lower() if (name := str(key[-1]))[1:].islower() else name)
    return reading.add([Fact(reading.own(key), [bare(" ".join(tokens[cut:]))])])


def read_more(text: str, reading: Reading) -> bool:
    """A bare value that goes on from the last, as in "tags red, blue" or "title Pride and Prejudice"."""
    last, value, tags = reading.last, bare(text), tagged(text, reading.keys)[1]
    if not last or last.is_closed or reading.joint.strip() in (".", ";") or (reading.has_columns and not last.is_named):
        return False
    name, kinds = str(last.key[-1]).split()[-1].lower(), {kind_of(value), kind_of(last.values[-1])}
    if not re.fullmatch("[QUL#M]|D?[WV]{1,3}K?|K|U[WKV]{0,3}#?" + "|W[#L]" * (name == "address"), tags):
        return False
    is_alike, is_and = (
        len(kinds) == 1 or kinds <= {"name", "color", "id", "ip", "url", "host"},
        reading.joint == " and ",
    )
    is_and &= last.is_named or not (reading.is_in_item and reading.held == [last])
    is_place = name in ("city", "location", "address") and tags == "U" and not reading.is_in_item
    is_title = name in ("title", "name") and is_and and tags == "U"
    is_object = not last.is_named and last.values[-1].islower() and re.fullmatch(r"\w+ing|\w+(?<!ed)", value)
    counted = reading.outline.shape.at(reading.owner[1:-1])
    if is_place or (last.is_named and (is_title or words.singular(name) in words.LONG_TEXT)):
        last.values[-1] += reading.joint + value
    elif is_alike and last.is_named and counted and counted.min_items > 1 and reading.held == [last]:
        reading.add([Fact(last.key, [value])])
    elif (
        is_alike
        and last.values[-1] not in SWITCHES[0] | SWITCHES[1]
        and (
            words.is_plural(name)
            or last.is_list
            or name == "with"
            or (name != "name" and is_and and (tags in "QULM#" or is_object))
        )
    ):
        last.values, last.is_list = [*last.values, value], True
        last.is_closed = "and" in reading.joint and " " in reading.following
    else:
        return False
    return True


def read_facts(text: str, reading: Reading) -> bool:
    """A statement, a row, or an item of a list."""
    (tokens, tags), last = tagged(text.replace(": ", " "), reading.keys), reading.last
    is_listed = (reading.is_list or reading.is_in_item) and not reading.has_columns
    if is_listed and re.fullmatch("[WKVU][WKVDPU]*|[#LQM]", tags) and not re.search("[PV]D?U", tags):
        follows_name = last and not re.match(r"[\d#]", last.values[0]) and kind_of(bare(text)) != "color"
        is_cell = (
            last
            and follows_name
            and tags in "#L"
            and (reading.is_row or kind_of(bare(text)) != kind_of(last.values[0]))
        )
        return reading.add(
            read_statement(text, reading.keys, is_row=True) if is_cell else [Fact(("name",), [bare(text)], False)]
        )
    if last and reading.held == [last] and last.key == ("name",) and re.fullmatch(r"\d\d?", text) and not reading.keys:
        return reading.add([Fact(("age",), [text], False)])
    is_dated = kind_of(bare(text.split()[0])) in ("day", "date", "time") and (
        reading.following or reading.outline.facts
    )
    is_row = bool(reading.has_columns or reading.is_in_item or is_dated)
    tokens, facts = _without_subject(tokens, tags, reading)
    if len(tokens) == 1 < len(tags) and read_flag(tokens[0], reading):  # "The build passed."
        return True
    if not (stated := read_statement(" ".join(tokens), reading.keys, is_row=is_row)):
        return False
    is_bare = len(stated) == 1 and stated[0].key in (("name",), ("value",)) and stated[0].values == [bare(text)]
    return not (is_bare and last and not (is_row or reading.is_row)) and reading.add([*facts, *stated])


def _without_subject(tokens: list[str], tags: str, reading: Reading) -> tuple[list[str], list[Fact]]:
    """Take "the meeting" off a statement. It is what the document is of, a section of it, or a part of the key."""
    outline = reading.outline
    if not (subject := re.match("D[WK]{1,3}(?=[CVPFU])", tags)):
        return tokens, []
    noun, rest, after = " ".join(tokens[1 : subject.end()]), tokens[subject.end() :], tags[subject.end() :]
    if re.fullmatch("PD?[WKUL#M]+C[QUL#MW]", after):  # "The temperature in Oslo is -3"
        return rest[:-2], [Fact((noun,), [bare(rest[-1])])]
    is_key = subject[0][-1] == "K" and re.fullmatch("CP?[QUL#M]|U.*", after)
    if tokens[0] in ("a", "an") and reading.last and reading.held[0].key == ("name",):  # "Priya, a chemist in Pune"
        return rest, read_statement(f"is a {noun}", reading.keys, is_row=False)
    if after[0] == "U" and not is_key:  # "My dog Biscuit"
        return rest, [Fact(("type",), [noun], False, ("species", "kind", "animal", "role"))]
    if noun in words.SECTIONS - {"app"} and outline.format != "csv":
        reading.owner = outline.put((reading.owner[0], noun), Hint(is_object=True))
    elif is_key or (outline.facts and outline.subject not in noun):
        return [*noun.split(), *rest[after[0] == "C" :]], []
    else:
        outline.subject = outline.subject or noun.split()[-1]
    return rest, []
