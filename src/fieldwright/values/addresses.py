"""Postal addresses, on one line and without their country."""

import re
from collections.abc import Iterable, Iterator, Sequence

from fieldwright.values.lexicon import lexicon, vocabulary
from fieldwright.values.mention import Mention
from fieldwright.values.postcodes import POSTCODE
from fieldwright.values.scan import WORD, Scan, traits

_STREET_WORDS = vocabulary(
    "street st road rd avenue ave av avda boulevard blvd bd lane ln drive dr way court ct place pl square sq terrace "
    "close crescent highway hwy parkway pkwy circle plaza row quay wharf walk trail parade broadway gardens mews loop "
    "box postfach postbus apartado bp cedex str strasse straße weg platz allee gasse ring damm ufer markt rue chemin "
    "allée impasse quai route cours calle avenida paseo carrer carretera camino ronda via viale piazza piazzale corso "
    "largo vicolo strada straat laan plein rua praça travessa estrada alameda rodovia ul ulica al aleja aleje plac os "
    "jalan jln lorong persiaran lebuh marg"
)
_STREET_ENDINGS = (
    "straße",
    "strasse",
    "str",
    "weg",
    "platz",
    "allee",
    "gasse",
    "damm",
    "ufer",
    "straat",
    "laan",
    "plein",
    "gracht",
    "kade",
    "singel",
    "dijk",
    "gatan",
    "vägen",
    "vej",
)
_UNIT_WORDS = vocabulary(
    "suite ste unit floor fl level apt apartment flat building bldg block blok lot room tower house étage piso planta andar lok taman bandar"
)
_CONTACT_WORDS = vocabulary(
    "tel phone telephone telefon tél fax email mail www http https vat gst iban bic nip ust tva btw abn invoice total date"
)
_SMALL_WORDS = vocabulary(
    "de del della dei di da do dos das du des la le les los las el l d am an im der den upon on van aan sur en y e nr no n nº bis lok m"
)
_INFORMAL_COUNTRIES = vocabulary("usa us uk uae england scotland wales holland") | {
    "united states of america",
    "the netherlands",
    "great britain",
    "czech republic",
}
# Also the last word of many addresses: a state or a city.
_NOT_ONLY_COUNTRIES = vocabulary("georgia jersey luxembourg luxemburg monaco méxico panamá")
_TOKEN = re.compile(r"[#]?[^\W_][\w'’/°ºª-]*+(?:\.[^\W_][\w/-]*+)*+\.?|&")
_PART_GAP = re.compile(r" ?, ?| [-–·•/] |,? ?\r?\n")
_LAST_PART = re.compile(r"(?:^|, ?| [-–·•] )([^,\d–·•]+)\Z")
_HOUSE_NUMBER = re.compile(r"(?<![\w.,/-])\d{1,5}[a-zA-Z]?(?:[-/]\d{1,4}[a-zA-Z]?)?(?![\w%]|[.,:]\d)")
_DIGIT = re.compile(r"\d")
_MOST_TOKENS = 24
_LONGEST_STREET = 5
_WRAPPED_LINE = 50


def has_street_word(words: Iterable[str]) -> bool:
    return any(word in _STREET_WORDS or word.endswith(_STREET_ENDINGS) for word in words)


def address_traits(text: str) -> tuple[str, ...]:
    """What makes a short string look like an address or a line of one, or unlike it."""
    words = WORD.findall(text.lower())
    postcodes = list(POSTCODE.finditer(text)) if words else []
    street = has_street_word(words)
    # "1200 Harbor Road" opens with a house number, "1200 Wien" with a postcode.
    postcodes = [code for code in postcodes if code.start() or not street]
    return traits(
        street_word=street,
        has_postcode=postcodes,
        house_number=words and _HOUSE_NUMBER.search(text, 0, postcodes[-1].start() if postcodes else len(text)),
        unit_word=not _UNIT_WORDS.isdisjoint(words),
        has_country=_without_country(text) != text.strip(" ,"),
        contact_word="@" in text or not _CONTACT_WORDS.isdisjoint(words),
    )


def join_address(lines: Sequence[str]) -> str:
    """One comma-joined line, without a closing country."""
    parts = (" ".join(line.split()).strip(" ,;·•") for line in lines)
    joined = ", ".join(part for part in parts if part)
    return _without_country(joined) or joined


def _is_country(text: str) -> bool:
    name = text.lower().replace(".", "").strip()
    return name in _INFORMAL_COUNTRIES or (name in lexicon().countries and name not in _NOT_ONLY_COUNTRIES)


def _without_country(address: str) -> str:
    address = address.strip(" ,")
    last = _LAST_PART.search(address, max(0, len(address) - 40))
    if last and _is_country(last[1]):
        return address[: last.start()].rstrip(" ,")
    words = address.rsplit(" ", 4)
    for size in range(min(4, len(words) - 1), 0, -1):
        rest = " ".join(words[:-size])
        # In "New Mexico" and "Rue de France" the country is part of another name, and in "1 Main St 018956 Singapore" the city.
        if (
            _is_country(" ".join(words[-size:]))
            and POSTCODE.search(rest[-30:])
            and not (words[-size - 1].isdigit() and words[-1].lower() == "singapore")
            and words[-size - 1].lower() not in ("new", "de", "of")
        ):
            return rest.rstrip(" ,-–")
    return address


def find_addresses(scan: Scan) -> Iterator[Mention]:
    for run in _runs(scan):
        if len(run) > 1 and _DIGIT.search(scan.text, run[0].start(), run[-1].end()):
            yield from _addresses_in(scan, run)


def _key(token: re.Match[str]) -> str:
    return token[0].lower().rstrip(".")


def _runs(scan: Scan) -> Iterator[list[re.Match[str]]]:
    """Series of capitalised words, numbers and street words that nothing but commas and dashes part."""
    run: list[re.Match[str]] = []
    for token in _TOKEN.finditer(scan.text):
        key = _key(token)
        fits = (
            not token[0].islower()
            or key[0].isdigit()
            or key in _SMALL_WORDS
            or key in _STREET_WORDS
            or key[1:2] in ("'", "’")
        ) and key not in _CONTACT_WORDS
        if run and not (fits and _continues(scan, run[-1], token)):
            yield run
            run = []
        if fits:
            run.append(token)
    yield run


def _continues(scan: Scan, last: re.Match[str], token: re.Match[str]) -> bool:
    gap = scan.text[last.end() : token.start()]
    if "\n" in gap:
        line_end = scan.text[max(0, last.end() - _WRAPPED_LINE) : last.end()]
        if len(line_end) < _WRAPPED_LINE or "\n" in line_end or "  " in line_end:
            return False
    ends_sentence = last[0].endswith(".") and gap == " " and not _is_abbreviation(last)
    return not ends_sentence and (gap == " " or _PART_GAP.fullmatch(gap) is not None)


def _is_abbreviation(token: re.Match[str]) -> bool:
    key = _key(token)
    return (
        "." in key
        or key.endswith("str")
        or key in ("blvd", "avda", "pkwy", "bldg")
        or (len(key) <= 3 and not key[-1].isdigit())
        or (key.isdigit() and len(key) <= 2)
    )


def _addresses_in(scan: Scan, run: Sequence[re.Match[str]]) -> Iterator[Mention]:
    keys = [_key(token) for token in run]
    opens_part = [
        index == 0 or scan.text[run[index - 1].end() : token.start()] != " " for index, token in enumerate(run)
    ]
    postcodes = {code.end() for code in POSTCODE.finditer(scan.text, run[0].start(), run[-1].end() + 2)}
    is_postcode = [token.end() - token[0].endswith(".") in postcodes for token in run]
    seen = set()
    for first in _starts(keys, opens_part, is_postcode):
        for last in range(first + 1, min(len(run), first + _MOST_TOKENS)):
            closes = last + 1 == len(run) or opens_part[last + 1] or is_postcode[last] or keys[last + 1] in _SMALL_WORDS
            if not closes or (keys[last] in _SMALL_WORDS and run[last][0].islower()):
                continue
            start, end = (
                run[first].start(),
                run[last].end() - (run[last][0].endswith(".") and not _is_abbreviation(run[last])),
            )
            value = _without_country(scan.written(start, end))
            noticed = address_traits(value)
            if (
                (first, value) not in seen
                and "house_number" in noticed
                and ("street_word" in noticed or "has_postcode" in noticed)
            ):
                seen.add((first, value))
                is_cut = last + 1 < len(run) and not _is_country(
                    scan.text[run[last + 1].start() : min(run[-1].end(), end + 40)]
                )
                yield Mention(start, end, value, noticed + traits(cut_after=is_cut, cut_before=first > 0))


def _starts(keys: Sequence[str], opens_part: Sequence[bool], is_postcode: Sequence[bool]) -> list[int]:
    """Where an address may open: at a house number, a unit, a street, or the part before a postcode."""
    starts = set()
    part = previous_part = 0
    for index, key in enumerate(keys):
        if opens_part[index]:
            part, previous_part = index, part
        if has_street_word(key.split(".")[:1]):
            numbers = [
                near
                for near in range(max(part - 1, index - _LONGEST_STREET, 0), index)
                if keys[near].lstrip("#no.")[:1].isdigit()
            ]
            starts |= {part, *numbers[:2]} if index - part <= _LONGEST_STREET else set(numbers[:2])
            if not numbers:
                starts |= (
                    {index}
                    if key not in _STREET_WORDS or _DIGIT.search("".join(keys[index + 1 : index + 7]))
                    else set()
                )
                starts |= {index - 1} if index > part else set()
        elif key in _UNIT_WORDS or key in ("no", "po", "p.o"):
            starts.add(index)
        elif is_postcode[index] and index:
            starts.add(previous_part if opens_part[index] else part)
        elif opens_part[index] and key[0].isdigit():
            starts.add(index)
    return sorted(starts)
