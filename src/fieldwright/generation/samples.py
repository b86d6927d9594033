"""Sample values that fit a field's name, its parent and its type, and agree with each other."""

from __future__ import annotations

import math
import re
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from datetime import datetime, timedelta
from functools import cached_property
from typing import TYPE_CHECKING, Any

from fieldwright.formats.paths import Step, Steps, spell
from fieldwright.generation.prompts.vocabulary import singular
from fieldwright.schemas.kinds import guess_kind, name_words

if TYPE_CHECKING:
    from faker import Faker

Maker = Callable[["Faker"], str]


def _moment(fake: Faker) -> datetime:
    # Faker's own dates count back from today, so a seed would not repeat them.
    return datetime(2020, 1, 1) + timedelta(minutes=fake.random_int(0, 6 * 365 * 24 * 60))


def _title(fake: Faker) -> str:
    nouns = "Harbour|Garden|Signal|Orchard|Bridge|Summit|River|Lantern|Compass|Meadow|Voyage|Winter"
    return f"{_among('Silent|Golden|Northern|Hidden|Distant|Bright|Open|Last|Amber|Wild')(fake)} {_among(nouns)(fake)}"


def _among(options: str) -> Maker:
    return lambda fake: fake.random_element(options.split("|"))


def _product(fake: Faker) -> str:
    kinds = "Desk Lamp|Backpack|Water Bottle|Notebook|Headphones|Kettle|Chair|Keyboard|Blanket|Mug|Umbrella|Speaker"
    return f"{_among('Compact|Classic|Travel|Deluxe|Everyday|Studio|Recycled|Foldable')(fake)} {_among(kinds)(fake)}"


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
    "currency": lambda fake: fake.random_element(["USD", "EUR", "GBP"]),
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
    "assignee|attendee|engineer|character|patient|player|winner|member|chef|curator|teacher|coach|actor|guest|full|"
    "organi[sz]er|client|staff|colleague|friend|doctor|passenger|subscriber|participant|volunteer|speaker|applicant|reviewer|buyer|profile|account"
)
_FIRMS = "company|companie|organi[sz]ation|vendor|supplier|merchant|publisher|employer|manufacturer|brand"
_BY_NAME: dict[str, Maker] = {
    r"(first|given) name": lambda fake: fake.first_name(),
    r"(last|family) name|surname": lambda fake: fake.last_name(),
    r"username|login": lambda fake: fake.user_name(),
    rf"({_PEOPLE})s?( name)?|by|^name": lambda fake: f"{fake.first_name()} {fake.last_name()}",
    r"(product|item|good|inventory)s?( name)?|products? title": _product,
    r"(pet|dog|cat|animal)s? name": _among("Biscuit|Luna|Milo|Pepper|Clover|Otis|Nala|Ziggy"),
    r"ingredients?( name)?": _among("flour|butter|rice|onion|garlic|tomato|lemon|olive oil|eggs|milk|basil|lentils"),
    r"species": _among("dog|cat|rabbit|parrot|hamster"),
    r"category": _among("Home|Office|Outdoors|Electronics|Kitchen|Travel"),
    r"department": _among("Sales|Engineering|Finance|Marketing|Support|Operations|Legal|Design"),
    r"industry|sector": _among("Retail|Software|Logistics|Healthcare|Energy|Education"),
    r"os": _among("Debian|Ubuntu|Windows|macOS"),
    r"(host|server)s? name": _BY_FORMAT["hostname"],
    r"genre": _among("Mystery|Drama|Comedy|Fantasy|History|Science Fiction"),
    r"gender": _among("female|male|non-binary"),
    r"blood (type|group)": _among("A+|A-|B+|O+|O-|AB+"),
    r"(log(ging|s)?|entries) level": _among("debug|info|warning|error"),
    r"priority|severity": _among("low|medium|high"),
    r"(payment )method": _among("card|cash|transfer"),
    r"grade": _among("A|B|C|D"),
    r"make": _among("Toyota|Ford|Kia|Volvo|Fiat|Honda"),
    r"(users?|members?|accounts?) role": _among("admin|editor|viewer"),
    r"env(ironment)?": _among("development|staging|production"),
    r"birth( ?date|day)?|dob": lambda fake: (
        (_moment(fake) - timedelta(days=fake.random_int(8_000, 25_000))).date().isoformat()
    ),
    r"month": lambda fake: f"{_moment(fake):%B}",
    r"(week)?day": lambda fake: f"{_moment(fake):%A}",
    rf"({_FIRMS})s?( name)?": lambda fake: fake.company(),
    r"(city|cities|town|capital|location|origin|destination)( name)?": lambda fake: fake.city(),
    r"countr(y|ies)( name)?": lambda fake: fake.country(),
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
    r"(tax|vat|shipping|discount|tip)\b": (1, 5),
    r"gpa\b": (2, 4),
    r"temp(erature)?\b": (5, 35),
    r"(pages|calories)\b": (90, 700),
    r"(salary|population|budget|revenue)": (30_000, 120_000),
}
_NAMED_TYPES = {
    "boolean": r"^(is|has|can|allow|use) |\b(in stock|on sale|opted in|debug|paid|done|completed|subscribed)$|"
    r"\b(active|enabled|disabled|verified|required|available|visible|flag)$",
    "integer": r"\b(age|years?|count|quantity|qty|stock|port|seconds|minutes|hours|days|weeks|points|size)$|"
    r"\b(population|pages|servings|retries|timeout|workers|replicas|sales|sold|views|likes)$|^(num|number of) ",
    "number": r"\b(price|amount|cost|total|subtotal|tax|discount|fee|rent|salary|rate|rating|score|gpa|weight|height|"
    r"width|length|budget|revenue|balance|mass|radius|distance|speed|humidity|temperature|latitude|longitude|"
    r"kg|km|cm|mm)$",
}
_TOTAL = "(line |grand |order )?total( amount| price| cost)?|amount"
_LONGEST_TEXT = 10_000
_TYPE_LIMIT = 2**31 - 1


def likely_type(place: Steps, rules: Mapping[str, Any]) -> str:
    """The stated type, else the one that the name suggests."""
    name = _noun(place)
    guesses = (type_name for type_name, pattern in _NAMED_TYPES.items() if re.search(pattern, name))
    ranged = "number" if isinstance(rules.get("maximum"), float) else "integer" if "maximum" in rules else "string"
    return str(rules.get("type") or next(guesses, ranged))


def _noun(place: Steps) -> str:
    return _words([next((step for step in reversed(place) if isinstance(step, str) and step != "#text"), "")])


def _words(place: Sequence[Step]) -> str:
    return " ".join(word for step in place if isinstance(step, str) and step != "#text" for word in name_words(step))


class Sampler:
    """Gives the same value for the same path, every time."""

    def __init__(self, subject: str = "") -> None:
        self._subject = subject
        """What the records are, which stands in for the parent of their keys."""

    @cached_property
    def _fake(self) -> Faker:
        from faker import Faker

        return Faker("en_US")

    def reconcile(self, record: dict[str, Any], sampled: set[str]) -> None:
        """Make an object's samples agree with its other values: totals add up, and an address follows a name."""
        names = {key: " ".join(name_words(key)) for key in record}

        def key_of(pattern: str, kind: Any, within: Mapping[str, Any] = record) -> str:
            matches = (key for key in within if re.fullmatch(pattern, names.get(key) or " ".join(name_words(key))))
            return next((key for key in matches if isinstance(within[key], kind)), "")

        def number(pattern: str, within: Mapping[str, Any] = record) -> Any:
            return within.get(key_of(pattern, int | float, within))

        def settle(pattern: str, value: Any) -> None:
            if (key := key_of(pattern, str if isinstance(value, str) else int | float)) in sampled:
                record[key] = (
                    value if isinstance(value, str) else round(value, 2 * isinstance(record[key], float) or None)
                )

        def cost(line: Mapping[str, Any]) -> Any:
            price = number("(unit )?(price|cost)|rate", line)
            return None if price is None else price * (number("quantity|qty", line) or 1)

        lists = (
            inner for value in record.values() for inner in (value.values() if isinstance(value, dict) else [value])
        )
        lines = [line for rows in lists if isinstance(rows, list) for line in rows if isinstance(line, dict)]
        amounts = [amount for line in lines if (amount := number(_TOTAL, line) or cost(line)) is not None]
        if (net := sum(amounts) if amounts else cost(record) or number("sub ?total")) is not None:
            settle("sub ?total", net)
            if (rate := number("(tax|vat) rate")) is not None:
                settle("(tax|vat)( amount)?", net * rate / 100)
            extras = sum(number(f"{name}( amount| cost)?") or 0 for name in ("tax", "vat", "shipping", "tip"))
            settle(_TOTAL, net + extras - (number("discount( amount)?") or 0))
        parts = [
            record[key] for key in (key_of("(first|given) name", str), key_of("(last|family) name|surname", str)) if key
        ]
        if parts[1:]:
            settle("(full )?name", " ".join(parts))
        if name := " ".join(parts) or record.get(key_of(rf"(({_PEOPLE}) )?name|{_PEOPLE}", str)):
            handle = ".".join(re.findall("[a-z]+", name.lower())) or "user"
            settle("e ?mail( address)?", f"{handle}@example.com")
            settle("user ?name|login", handle)
        for early, late in (
            ("start", "end"),
            ("created", "updated"),
            ("check in", "check out"),
            ("(issue|invoice|order)", "due"),
        ):
            first, last = (key_of(rf"{word}( date| time| at)?", str) for word in (early, late))
            if {first, last} <= sampled and len(record[first]) == len(record[last]):
                record[first], record[last] = sorted((record[first], record[last]))

    def sample(self, place: Steps, rules: Mapping[str, Any]) -> Any:
        fake = self._fake
        fake.seed_instance(spell(place))
        if "const" in rules:
            return rules["const"]
        index = next((step for step in reversed(place) if isinstance(step, int)), 0)
        if options := [one for one in rules.get("enum") or rules.get("examples") or () if one is not None]:
            return options[index % len(options)]
        is_bounded = any(keyword.lower().endswith(("imum", "multipleof")) for keyword in rules)
        is_serial = re.search(r"\bid$", _noun(place)) and rules.get("type", "integer") == "integer" and not is_bounded
        if is_serial or "x-start" in rules:
            return rules.get("x-start", rules.get("minimum", 1)) + index
        match likely_type(place, rules):
            case "boolean":
                return fake.pybool()
            case "integer" | "number" as numeric:
                return self._number(place, rules, whole=numeric == "integer")
            case "object":
                return {}
        return self._text((self._subject, *place), rules)

    def _number(self, place: Steps, rules: Mapping[str, Any], *, whole: bool) -> float:
        name = _noun(place)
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
            from rstr.xeger import Xeger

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
    name = _words([step for step in place if isinstance(step, str) and step not in ("", "#text")][-2:])
    for pattern, maker in _BY_NAME.items():
        if re.search(rf"\b(?:{pattern})$", name):
            return maker
    kind = rules.get("x-kind") or guess_kind(name, "", "string")
    # A word drawn at random would pass for a value, and be a wrong one.
    number = next((step + 1 for step in reversed(place) if isinstance(step, int)), 1)
    return _BY_KIND.get(kind, lambda _: f"{singular(_noun(place)).capitalize() or 'Item'} {number}")
