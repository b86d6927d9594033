"""Sample values that fit a field's name and type."""

import math
import re
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from datetime import datetime, timedelta
from typing import Any

from faker import Faker
from rstr.xeger import Xeger

from fieldwright.formats.paths import Step, Steps, spell
from fieldwright.schemas.kinds import guess_kind, name_words

Maker = Callable[[Faker], str]


def _moment(fake: Faker) -> datetime:
    # Faker's own dates count back from today, so a seed would not repeat them.
    return datetime(2020, 1, 1) + timedelta(minutes=fake.random_int(0, 6 * 365 * 24 * 60))


def _title(fake: Faker) -> str:
    return " ".join(fake.words(2)).title()


_BY_KIND: dict[str, Maker] = {
    "date": lambda fake: _moment(fake).date().isoformat(),
    "datetime": lambda fake: f"{_moment(fake).isoformat()}Z",
    "time": lambda fake: f"{_moment(fake):%H:%M}",
    "duration": lambda fake: f"{fake.random_int(2, 12)} hours",
    "email": lambda fake: fake.safe_email(),
    "phone": lambda fake: fake.numerify("(%##) 555-01##"),
    "url": lambda fake: f"https://example.com/{fake.uri_path()}",
    "iban": lambda fake: fake.iban(),
    "tax_id": lambda fake: fake.ein(),
    "currency": lambda fake: fake.currency_code(),
    "address": lambda fake: fake.street_address(),
    "identifier": lambda fake: fake.bothify("??-#####").upper(),
}
_BY_FORMAT: dict[str, Maker] = {
    "date": _BY_KIND["date"],
    "date-time": _BY_KIND["datetime"],
    "time": _BY_KIND["time"],
    "duration": lambda fake: f"PT{fake.random_int(1, 12)}H",
    "email": _BY_KIND["email"],
    "uri": _BY_KIND["url"],
    "uuid": lambda fake: fake.uuid4(),
    "hostname": lambda fake: f"{fake.word()}.example.com",
    "ipv4": lambda fake: fake.ipv4_private(),
    "ipv6": lambda fake: fake.ipv6(),
}
_PEOPLE = (
    "person|people|user|customer|author|owner|director|manager|employee|student|contact|borrower|driver|artist|"
    "assignee|attendee|engineer|character|patient|player|winner|member|chef|curator|teacher|coach|actor|guest|full"
)
_FIRMS = "company|organi[sz]ation|vendor|supplier|merchant|publisher|employer|manufacturer|brand"
_BY_NAME: dict[str, Maker] = {
    r"(first|given) name": lambda fake: fake.first_name(),
    r"(last|family) name|surname": lambda fake: fake.last_name(),
    r"username|login": lambda fake: fake.user_name(),
    rf"({_PEOPLE})s?( name)?|by|^name": lambda fake: fake.name(),
    rf"({_FIRMS})s?( name)?": lambda fake: fake.company(),
    r"(city|town|capital|location|origin|destination)( name)?": lambda fake: fake.city(),
    r"country( name)?": lambda fake: fake.country(),
    r"country code": lambda fake: fake.country_code(),
    r"state|region|province": lambda fake: fake.state(),
    r"street": lambda fake: fake.street_name(),
    r"zip( code)?|post(al)? ?code": lambda fake: fake.postcode(),
    r"job( title)?|occupation|role|position": lambda fake: fake.job(),
    r"colou?r": lambda fake: fake.color_name(),
    r"language": lambda fake: fake.language_name(),
    r"time ?zone": lambda fake: fake.timezone(),
    r"password|secret|token": lambda fake: fake.password(special_chars=False),
    r"isbn": lambda fake: fake.isbn13(),
    r"uuid|guid": _BY_FORMAT["uuid"],
    r"host(name)?|domain": _BY_FORMAT["hostname"],
    r"ip( address)?": _BY_FORMAT["ipv4"],
    r"path|file(name)?": lambda fake: fake.file_path(),
    r"version": lambda fake: fake.numerify("#.#.#"),
    r"status": lambda fake: fake.random_element(["active", "pending", "closed"]),
    r"at": _BY_KIND["datetime"],
    r"on": _BY_KIND["date"],
    r"(description|summary|message|note|comment|text|instruction|body|bio)s?": lambda fake: fake.sentence(),
    r"name|title|label|headline|subject|topic": _title,
}
_RANGES: dict[str, tuple[float, float]] = {
    r"age\b": (18, 80),
    r"year\b": (1950, 2024),
    r"month\b": (1, 12),
    r"port\b": (1024, 9999),
    r"lat(itude)?\b": (-90, 90),
    r"(lon|lng|longitude)\b": (-180, 180),
    r"(rating|stars|priority|level|order|floor|quantity|qty|servings)\b": (1, 5),
    r"(price|amount|cost|total|subtotal|fee|rent)": (5, 900),
    r"(salary|population|budget|revenue)": (30_000, 120_000),
}
_NAMED_TYPES = {
    "boolean": r"^(is|has|can|allow|use) |\b(active|enabled|disabled|verified|required|available|visible|flag)$",
    "integer": r"\b(age|years?|count|quantity|qty|port|seconds|minutes|hours|days|weeks|points|size)$|"
    r"\b(population|pages|servings|retries|timeout|workers)$|^(num|number of) ",
    "number": r"\b(price|amount|cost|total|fee|rent|salary|rate|rating|score|weight|height|width|length|"
    r"budget|revenue|balance|mass|radius|distance|speed|humidity|temperature|latitude|longitude|kg|km|cm|mm)$",
}
_LONGEST_TEXT = 10_000
_TYPE_LIMIT = 2**31 - 1


def likely_type(place: Steps, rules: Mapping[str, Any]) -> str:
    """The stated type, else the one that the name suggests."""
    name = _words(place[-1:]) or _words(place)
    guesses = (type_name for type_name, pattern in _NAMED_TYPES.items() if re.search(pattern, name))
    return str(rules.get("type") or next(guesses, "string"))


def _words(place: Sequence[Step]) -> str:
    return " ".join(word for step in place if isinstance(step, str) and step != "#text" for word in name_words(step))


class Sampler:
    """Gives the same value for the same path, every time."""

    def __init__(self) -> None:
        self._fake = Faker("en_US")

    def sample(self, place: Steps, rules: Mapping[str, Any]) -> Any:
        fake = self._fake
        fake.seed_instance(spell(place))
        if "const" in rules:
            return rules["const"]
        if options := [one for one in rules.get("enum") or rules.get("examples") or () if one is not None]:
            index = next((step for step in reversed(place) if isinstance(step, int)), 0)
            return options[index % len(options)]
        match likely_type(place, rules):
            case "boolean":
                return fake.pybool()
            case "integer" | "number" as numeric:
                return self._number(place, rules, whole=numeric == "integer")
            case "object":
                return {}
        return self._text(place, rules)

    def _number(self, place: Steps, rules: Mapping[str, Any], *, whole: bool) -> float:
        name = _words(place[-1:]) or _words(place)
        usual = next((span for pattern, span in _RANGES.items() if re.search(rf"\b{pattern}", name)), (1, 100))
        step = rules.get("multipleOf") or (1 if whole else 0.01)
        low, high = _bound(rules, "Minimum", step), _bound(rules, "Maximum", -step)
        # Schemas that were made from code state the limits of the type, which say nothing about likely values.
        low = None if low is None or low <= -_TYPE_LIMIT else low
        high = None if high is None or high >= _TYPE_LIMIT else high
        low = min(usual[0], high - step) if low is None and high is not None else usual[0] if low is None else low
        high = max(usual[1], low + step) if high is None else high
        first, last = math.ceil(low / step), math.floor(high / step)
        number = self._fake.random_int(first, last) * step if first <= last else (low + high) / 2
        return round(number) if whole else round(float(number), 10)

    def _text(self, place: Steps, rules: Mapping[str, Any]) -> str:
        if _is_small(pattern := rules.get("pattern", "")) and "format" not in rules:
            with suppress(IndexError):  # The pattern excludes all of ASCII, from which Xeger draws.
                return str(Xeger(self._fake.random).xeger(pattern))
        text = _maker(place, rules)(self._fake)
        return text[: rules.get("maxLength")].ljust(min(rules.get("minLength", 0), _LONGEST_TEXT), "x")


def _bound(rules: Mapping[str, Any], side: str, step: float) -> float | None:
    inclusive, exclusive = rules.get(side.lower()), rules.get(f"exclusive{side}", False)
    if isinstance(exclusive, bool):  # Draft 4 makes it a flag on the other keyword.
        return None if inclusive is None else inclusive + step * exclusive
    return float(exclusive + step)


def _is_small(pattern: str) -> bool:
    """Whether Python reads the pattern and its matches are short. Each repeated group can multiply their length."""
    if (
        not pattern
        or len(re.findall(r"\)[*+{]", pattern)) > 1
        or re.search(r"[{,]\d{4}|[*+}]\+|\(\?[>(]|\\\d", pattern)
    ):
        return False
    try:
        return bool(re.compile(pattern))
    except re.error:
        return False


def _maker(place: Steps, rules: Mapping[str, Any]) -> Maker:
    if rules.get("format") in _BY_FORMAT:
        return _BY_FORMAT[rules["format"]]
    name = _words([step for step in place if isinstance(step, str) and step != "#text"][-2:])
    for pattern, maker in _BY_NAME.items():
        if re.search(rf"\b(?:{pattern})$", name):
            return maker
    kind = rules.get("x-kind") or guess_kind(name, "", "string")
    return _BY_KIND.get(kind, lambda fake: fake.word())
