"""Decide which kind of value a field holds."""

import re
from collections.abc import Mapping
from typing import Any

from fieldwright import lang
from fieldwright.errors import SchemaError
from fieldwright.schemas.field import FieldType, Tense
from fieldwright.values import KINDS, Kind

_FORMATS = {format: name for name, kind in KINDS.items() for format in kind.formats}
NUMERIC_KINDS = tuple(name for name, kind in KINDS.items() if kind.type != "string")
_KIND_OF_NOUN = {noun: name for name, kind in KINDS.items() for noun in kind.nouns.split()}
_ISO_DAY, _CODE = r"\b(?:yyyy|jjjj|aaaa|rrrr)-mm-(?:dd|tt|jj|gg)", r"\b(?:iso|(?:3|three)[ -]letter)\b"
_ASKED_FORMS = {
    "datetime": re.compile(rf"(?i){_ISO_DAY}'?T'?hh|\b(?:date ?(?:and )?time|timestamp)\b.*\biso\b"),
    "date": re.compile(rf"(?i){_ISO_DAY}\b(?!.?.?hh)|^(?!.*\btime)(?=.*\bdat(?:e|um)\b).*\biso\b(?!.?[0-79])"),
    "currency": re.compile(rf"(?i)\biso.?4217|\bcurrency code\b|{_CODE}.*\bcurrency\b|\bcurrency\b.*{_CODE}"),
}
_MONEY = re.compile(
    r"\b(amount|price|cost|total|subtotal|fee|charge|salary|wage|pay|paid|payment|rent|deposit|balance|tax|vat|"
    r"discount|budget|premium|revenue|fare|debit|credit|usd|eur|gbp|dollar|euro)s?\b"
)
_COUNTING = re.compile(r"\b(count|number|num|quantity|percent|percentage|pct|days|hours|weight)\b")
_SURELY_MONEY = re.compile(
    r"\b(price|cost|subtotal|fee|salary|wage|rent|tax|vat|revenue|fare|amount (due|paid|payable)|"
    r"(total|net|gross|invoice|order|payment) amount|(grand|invoice|order|bill) total|total (due|paid))s?$"
)
_PER_UNIT = re.compile(r"\b(unit|per|rate)\b|^price$")
_QUANTITY = (
    r"\b(amount|price|cost|total|subtotal|fee|salary|wage|rent|balance|budget|revenue|discount|count|quantity|qty|"
    r"percent|percentage|rate|ratio|score|rating|age|weight|height|width|length|depth|area|volume|size|distance|"
    r"confidence|probability|share|level|duration|time|capacity|mass|pressure|voltage|power|energy|dose|interest|"
    r"income|profit|sum|average|mean|min|max|population|calories|points|units|mileage|deposit|tip|charge|premium|"
    r"speed|temperature|value|latitude|longitude|year|kg|cm|km|days|hours|minutes|months|years|nights)$"
)
_LIMIT = re.compile(
    r"\b(m(in|ax)(imum)?|limit|threshold|bound|cap|ceiling|budget|upper|lower|high|low|least|most|from|to|lo[dq])\b"
)
_TENSES: dict[Tense, re.Pattern[str]] = {
    "future": re.compile(r"expir|expect|matur|renew|retire|plan|schedul|estimat|\b(due|until|ends?|deadline|next)\b"),
    "birth": re.compile(rf"{lang.either('birth')}(?!day party)|\b(born|dob|d o b)\b"),
    "past": re.compile(r"death|marriage|issue|invoice|\b(built|since|paid|\w{2,}ed)\b"),
}
_PREPOSITIONS = frozenset({"of", "for", "in", "on", "to", "at", "from", "that", "which", "who", "when", "where", "as"})


def name_words(name: str) -> list[str]:
    """The lower-case words of `dueDate`, `due_date` or `Due date`."""
    return re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z0-9])(?=[A-Z])", " ", name).lower())


def declared_kind(json: Mapping[str, Any], field_type: FieldType, path: str, description: str) -> Kind | None:
    """The kind that `x-kind` or `format` states, or whose standard form the description asks for."""
    kind = json.get("x-kind")
    if kind is None:
        is_free = not (json.get("enum") or json.get("pattern"))
        asked = (name for name, form in _ASKED_FORMS.items() if is_free and form.search(description[:500]))
        return _FORMATS.get(str(json.get("format"))) or next(asked, None) if field_type == "string" else None
    if not isinstance(kind, str) or kind not in KINDS:
        raise SchemaError(f"Field {path!r} has unknown x-kind {kind!r}. Use one of: {', '.join(KINDS)}.")
    if field_type in ("number", "integer") and kind not in NUMERIC_KINDS:
        raise SchemaError(f"Field {path!r} is a number, but x-kind {kind!r} is text. Make its type string.")
    return kind


def guess_kind(name: str, description: str, field_type: FieldType) -> Kind:
    """The kind that the name suggests, else the description."""
    words = name_words(name)
    if field_type in ("number", "integer"):
        phrase = " ".join(words)
        is_money = _MONEY.search(phrase) or (field_type == "number" and _MONEY.search(description.lower()))
        return "amount" if is_money and not _COUNTING.search(phrase) else field_type
    if field_type != "string":
        return "text"
    return _kind_of_phrase(words) or _kind_of_phrase(name_words(re.split(r"[.,;(]", description)[0])) or "text"


def is_quantity(name: str) -> bool:
    """Whether the name is that of something counted or measured."""
    return re.search(_QUANTITY, " ".join(name_words(name))) is not None


def is_money(name: str, declared: Kind | None) -> bool:
    """A price for each unit is left out, since its unit is often written beside it."""
    phrase = " ".join(name_words(name))
    return bool(declared == "amount" or _SURELY_MONEY.search(phrase)) and not _PER_UNIT.search(phrase)


def is_limit(name: str, description: str) -> bool:
    words = " ".join(name_words(name))
    return bool(_LIMIT.search(words) or re.search(r"\b(m(in|ax)imum|limit|threshold|bound)\b", description.lower()))


def tense(*wordings: str) -> Tense | None:
    """When the date lies, by the first wording that tells."""
    phrases = (" ".join(name_words(wording)) for wording in wordings)
    return next((when for phrase in phrases for when, words in _TENSES.items() if words.search(phrase)), None)


def _kind_of_phrase(words: list[str]) -> Kind | None:
    """English names a thing by the last noun before any preposition: "date of birth", "invoice number"."""
    end = next((at for at, word in enumerate(words) if at and word in _PREPOSITIONS), len(words))
    kinds = [_KIND_OF_NOUN.get(word) or _KIND_OF_NOUN.get(word.removesuffix("s")) for word in words[:end]]
    if words[:end][-2:] in (["tax", "id"], ["tax", "number"]):
        return "tax_id"
    if len(kinds) > 1 and kinds[-1] in ("identifier", "address") and kinds[-2] and KINDS[kinds[-2]].qualifies:
        return kinds[-2]
    return kinds[-1] if kinds else None
