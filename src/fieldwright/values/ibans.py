"""International bank account numbers."""

import re

from fieldwright.values import lookalikes
from fieldwright.values.lexicon import lexicon
from fieldwright.values.mention import Mention
from fieldwright.values.scan import Scan

_OPENING = re.compile(r"(?:(?<![^\W_])|(?<=iban))[a-z01]{2} ?[\doilsb]{2}(?=[ -]?[a-z\d]{1,4}[ -]?\d|  [a-z\d]{4}  \d)")
_GROUP = re.compile(r"(?:  (?=[a-z\d]{1,4}\b)|[ -]|\n(?=\d))?([a-z\d]{1,34})(?![^\W_])")
_LENGTHS = range(15, 35)


def find_ibans(scan: Scan) -> list[Mention]:
    ibans: list[Mention] = []
    for opening in _OPENING.finditer(scan.lower):
        country = lookalikes.as_letters(opening[0][:2].upper())
        is_free = not ibans or opening.start() >= ibans[-1].end
        if is_free and country in lexicon().regions and (iban := _read(scan, opening, country)):
            ibans.append(iban)
    return ibans


def _read(scan: Scan, opening: re.Match[str], country: str) -> Mention | None:
    start, end = opening.span()
    head = country + lookalikes.as_digits(scan.text[end - 2 : end]).upper()
    body, ends = "", {}
    while len(body) + 4 < _LENGTHS.stop and (group := scan.after(_GROUP, end)):
        body, end = body + scan.text[group.start(1) : group.end()], group.end()
        ends[len(body)] = end
    if sum(map(str.isdigit, body)) < 8 or len(body) + 4 < _LENGTHS.start or not head[2:].isdigit():
        return None
    if (length := _body_length(country)) not in ends:
        return None
    body, end = body[:length], ends[length]
    written = "".join(filter(str.isalnum, scan.text[start:end])).upper()
    if _is_valid(head + body.upper()):
        value = head + body.upper()
    elif repaired := lookalikes.repair(body, lambda reading: _is_valid(head + reading)):
        value = head + repaired
    else:
        return Mention(
            start,
            end,
            written,
            ("checksum_failed",),
            f"{written} fails the IBAN checksum. Compare it with the document.",
        )
    return Mention(start, end, value, ("checksum_ok",) if value == written else ("checksum_ok", "repaired"))


def _body_length(country: str) -> int:
    from stdnum import numdb

    structure = numdb.get("iban").info(country)[0][1].get("bban", "")
    return sum(map(int, re.findall(r"\d+", structure)))


def _is_valid(number: str) -> bool:
    from stdnum import iban

    return bool(iban.is_valid(number, check_country=False))
