"""VAT and other tax numbers."""

import re
from collections.abc import Iterator
from functools import cache, partial
from importlib import import_module

from fieldwright import lang
from fieldwright.values import lookalikes
from fieldwright.values.dates import inside_dates
from fieldwright.values.ibans import find_ibans
from fieldwright.values.lexicon import vocabulary
from fieldwright.values.mention import Mention
from fieldwright.values.scan import Scan, traits

_VAT_COUNTRIES = vocabulary(
    "AT BE BG CY CZ DE DK EE EL ES EU FI FR GB HR HU IE IT LT LU LV MT NL NO PL PT RO SE SI SK XI CH"
)
_NUMBER = re.compile(
    r"(?:(?<![A-Za-z\d])(?!VAT|NIP|TVA|IVA|BTW|ABN)|(?<=VAT|NIP|TVA|IVA|BTW|ABN|Nr.|No.))(?<!\d[.,/-])(?=[A-Z\d])"
    r"(?:(?P<prefix>[A-Z]{2}[EU]?)[ -]?)?"
    r"(?P<body>(?:[A-Z]{1,4}+-?)?\d[\dA-Zol]{0,19}+"
    r"(?:[ ./-](?:\d[\dA-Zol]{0,11}+|B ?\d\d|RT ?\d{4}|[A-Z](?![\w.]))){0,6})(?![a-z])"
)
_ALSO_WORDS = vocabulary("NO AT BE IT DE ES EL SE SI")
_LENGTHS = range(7, 17)
_GROUP_END = re.compile(r" |\Z")
_SUFFIX = re.compile(rf" ?{lang.either('tax_suffix')}\b")
_CAPTION = re.compile(rf"\b{lang.either('tax_caption')}[^\d\n]*\Z")
_AMOUNT = re.compile(r"[\d. ]+\.\d\d")
# The stdnum module for each national format: by its own punctuation anywhere, or by its length in its own country.
_BY_SHAPE = {
    r"\d\d-\d{7}": "us.ein",
    r"\d\d[A-Z]{5}\d{4}[A-Z][A-Z\d]Z[A-Z\d]": "in_.gstin",
    r"\d\d\.\d{3}\.\d{3}/\d{4}-\d\d": "br.cnpj",
    r"\d{3}\.\d{3}\.\d{3}-\d\d": "br.cpf",
    r"\d\d \d{3} \d{3} \d{3}": "au.abn",
    r"\d{3}-\d{3}-\d\d-\d\d|\d{3}-\d\d-\d\d-\d{3}": "pl.nip",
    r"[A-HJ-NP-SUVW]-?\d{7}[\dA-J]|[\dXYZ]\d{7}-?[A-Z]": "es.nif",
    r"\d{9} ?RT ?\d{4}": "ca.bn",
    r"[A-Z]{3,4}\d{6}[A-Z\d]{3}": "mx.rfc",
    r"\d{2,3}/\d{3,4}/\d{4,5}": "de.stnr",
}
_BY_LENGTH = {
    9: {"PT": "pt.nif", "GB": "gb.vat", "FR": "fr.siren", "CA": "ca.bn"},
    10: {"PL": "pl.nip", "BE": "be.vat"},
    11: {"IT": "it.iva", "AU": "au.abn"},
    14: {"BR": "br.cnpj", "FR": "fr.siret"},
}


def find_tax_ids(scan: Scan) -> Iterator[Mention]:
    in_date, in_iban = scan.shared(inside_dates), scan.coverage(scan.mentions(find_ibans))
    for match in _NUMBER.finditer(scan.text):
        body = match.start("body")
        is_other = in_date[body] or in_iban[body] or scan.char(match.start() - 1) == "+" or _AMOUNT.fullmatch(match[0])
        if len(match[0]) >= _LENGTHS.start and not is_other:
            readings = list(_readings(scan, match))
            for mention in [mention for mention in readings if "checksum_ok" in mention.traits][:1] or readings:
                yield mention
                if suffix := scan.after(_SUFFIX, mention.end):
                    value = f"{mention.value}{suffix[0].strip().upper()}"
                    yield Mention(mention.start, suffix.end(), value, (*mention.traits, "vat_suffix"))


def _readings(scan: Scan, match: re.Match[str]) -> Iterator[Mention]:
    """Longest first: the letters before the digits and the last groups of them may belong to something else."""
    prefix = match["prefix"] or ""
    is_country = prefix[:2] in _VAT_COUNTRIES
    is_apart = scan.char(match.start("body") - 1) == " "
    starts = [match.start()] if is_country or not is_apart else []
    if is_apart and (not is_country or prefix in _ALSO_WORDS):
        starts.append(match.start("body"))
    ends = [gap.start() for gap in _GROUP_END.finditer(scan.text, match.start("body"), match.end())]
    for start in starts:
        for end in reversed(ends):
            if mention := _read(scan, start, end, is_country and start == match.start()):
                yield mention


def _read(scan: Scan, start: int, end: int, prefixed: bool) -> Mention | None:
    written = scan.text[start:end]
    value = written.replace(" ", "")
    compact = "".join(filter(str.isalnum, written))
    if not (len(compact) in _LENGTHS and sum(map(str.isdigit, compact)) >= 6):
        return None
    captioned = scan.before(_CAPTION, start, 40)
    module = _vat_module(compact[:2]) if prefixed else _national_module(scan, written, compact)
    noticed = traits(country_prefix=prefixed, captioned=captioned, national_format=module and not prefixed)
    if not module:
        is_plausible = captioned or (len(compact) > 7 and not compact[:3].isalpha())
        return Mention(start, end, value, (*noticed, "unchecked")) if is_plausible else None
    if _is_valid(module, compact):
        return Mention(start, end, value, (*noticed, "checksum_ok"))
    head = compact[:2] if prefixed else ""
    if repaired := lookalikes.repair(compact[len(head) :], partial(_is_valid, module, head=head)):
        return Mention(start, end, head + repaired, (*noticed, "checksum_ok", "repaired"))
    return Mention(start, end, value, (*noticed, "checksum_failed"))


def _vat_module(country: str) -> str:
    return {"CH": "ch.uid", "GB": "gb.vat", "NO": "no.orgnr"}.get(country, "eu.vat")


@cache
def _shapes() -> re.Pattern[str]:
    return re.compile("|".join(f"({shape})" for shape in _BY_SHAPE))


def _national_module(scan: Scan, written: str, compact: str) -> str | None:
    if (shape := _shapes().fullmatch(written)) and shape.lastindex:
        return list(_BY_SHAPE.values())[shape.lastindex - 1]
    conventions = scan.conventions
    modules = _BY_LENGTH.get(len(compact), {}) if lookalikes.as_digits(compact).isdigit() else {}
    return modules.get(conventions.region or "") or modules.get((conventions.language or "").upper())


def _is_valid(module: str, number: str, head: str = "") -> bool:
    number = head + number
    return bool(
        import_module(f"stdnum.{module}").is_valid(number.removeprefix("NO") if module == "no.orgnr" else number)
    )
