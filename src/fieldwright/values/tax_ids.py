"""VAT and other tax numbers."""

import re
from collections.abc import Iterator
from functools import cache, partial
from importlib import import_module

from fieldwright.values import lookalikes
from fieldwright.values.dates import find_dates
from fieldwright.values.ibans import find_ibans
from fieldwright.values.lexicon import vocabulary
from fieldwright.values.mention import Mention
from fieldwright.values.scan import Scan, traits

_VAT_COUNTRIES = vocabulary(
    "AT BE BG CY CZ DE DK EE EL ES EU FI FR GB HR HU IE IT LT LU LV MT NL NO PL PT RO SE SI SK XI CH"
)
_NUMBER = re.compile(
    r"(?<![A-Z\d])(?<!\d[.,/-])(?:(?P<prefix>[A-Z]{2}[EU]?)[ -]?)?"
    r"(?P<body>[A-Za-z]{0,4}+-?\d[\dA-Zol]{0,19}+(?:[ ./-](?:\d[\dA-Zol]{0,11}+|B ?\d\d|RT ?\d{4}|[A-Z](?![\w.]))){0,6})(?![a-z])"
)
_GROUP_END = re.compile(r" |\Z")
_SUFFIX = re.compile(r" ?(?:mwst|tva|iva|mva)\b")
_CAPTION = re.compile(
    r"\b(?:vat|tax|gst|hst|sst|ust|uid|mwst|steuer|st\.?-?nr|tva|iva|btw|nip|nif|cif|nipc|cnpj|cpf|abn|f?ein|tin|rfc|"
    r"siret|siren|cuit|rut|fiscal|contribuinte|trn|moms|cvr)[^\d\n]*\Z"
)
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
    dates = (date for date in scan.mentions(find_dates) if not {"compact", "no_year"} & set(date.traits))
    taken = scan.coverage((*dates, *scan.mentions(find_ibans)))
    for match in _NUMBER.finditer(scan.text):
        if len(match[0]) < 7 or taken[match.start("body")] or _AMOUNT.fullmatch(match[0]):
            continue
        prefixed = (match["prefix"] or "")[:2] in _VAT_COUNTRIES
        start = match.start() if prefixed or " " not in match[0][:4] else match.start("body")
        ends = [gap.start() for gap in _GROUP_END.finditer(scan.text, match.start("body"), match.end())]
        readings = [mention for end in reversed(ends) if (mention := _read(scan, start, end, prefixed))]
        checked = [mention for mention in readings if "checksum_ok" in mention.traits]
        for mention in checked[:1] or readings:
            yield mention
            if prefixed and (suffix := scan.after(_SUFFIX, mention.end)):
                value = f"{mention.value}{suffix[0].strip().upper()}"
                yield Mention(start, suffix.end(), value, (*mention.traits, "vat_suffix"))


def _read(scan: Scan, start: int, end: int, prefixed: bool) -> Mention | None:
    written = scan.text[start:end]
    value = written.replace(" ", "")
    compact = "".join(filter(str.isalnum, written))
    if not (7 <= len(compact) <= 16 and sum(map(str.isdigit, compact)) >= 6):
        return None
    captioned = scan.before(_CAPTION, start, 40)
    module = _vat_module(compact[:2]) if prefixed else _national_module(scan, written, compact)
    noticed = traits(country_prefix=prefixed, captioned=captioned, national_format=module and not prefixed)
    if not module:
        return Mention(start, end, value, (*noticed, "unchecked")) if captioned or len(compact) > 7 else None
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
