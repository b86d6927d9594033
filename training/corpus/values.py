"""Values as a country prints them, with their labels.

| Generator | Gives |
|---|---|
| `person`, `company`, `address` and the rest of `_FAKED` | Text from Faker |
| `code AB-##??` | Digits for `#` and capitals for `?`, in one of several patterns |
| `pick a, b` | One of a list. `{city}` is another generator, `#` a digit and `~` a comma. |
| `item a, b`, `each a, b` | The row's own entry, shuffled or in order, so that lists in two columns line up |
| `list a, b` | Several of a list, as bullets |
| `one a, b`, `many a, b`, `yesno` | Choices. Translations and paraphrases keep the order of the options. |
| `int 1 9 UNIT`, `num 0 9 DECIMALS UNIT`, `pct 0 100`, `money 5 90`, `signed 5 90`, `price 5 90` | Numbers |
| `= qty * price` | Money from the first names of earlier fields. `items_amount` is the sum of a table's column. |
| `count a + b` | The same for whole numbers |
| `date FROM TO`, `day`, `start`, `end`, `period` | Days from today; rising days in the period; the period |
| `time`, `year FROM TO`, `years`, `seq` | A time, a year, falling years, the row's number |
"""

from __future__ import annotations

import re
from collections import defaultdict
from dataclasses import dataclass
from datetime import date, timedelta
from functools import cache
from random import Random
from string import ascii_uppercase
from typing import Any

from babel.dates import format_date
from faker import Faker

from training.corpus.kinds import Field, Wordings, library, wordings


@dataclass(frozen=True)
class Country:
    locale: str
    number: str
    """How 1234.5 is printed. Without decimals, money has none."""
    currencies: str
    dates: str
    rate: int = 1


_DAY_FIRST = "dd/MM/yyyy|d MMMM yyyy|dd MMM yyyy|dd-MMM-yy|dd/MM/yy|yyyy-MM-dd"
_DOTTED = "dd.MM.yyyy|dd.MM.yyyy|d. MMMM yyyy|dd.MM.yy"
_LATIN = "dd/MM/yyyy|dd/MM/yyyy|dd-MM-yyyy|d MMMM yyyy|dd/MM/yy"
_IBERIAN = "dd/MM/yyyy|dd/MM/yyyy|dd-MM-yyyy|d 'de' MMMM 'de' yyyy"
_US = Country("en_US", "1,234.5", "$|$|USD", "MM/dd/yyyy|M/d/yyyy|MMMM d, yyyy|MMM d, yyyy|MM/dd/yy|yyyy-MM-dd")
_UK = Country("en_GB", "1,234.5", "£|£|GBP", _DAY_FIRST)
COUNTRIES = {
    "en": [
        *[_US] * 4,
        *[_UK] * 2,
        Country("en_AU", "1,234.5", "$|AUD|A$", _DAY_FIRST),
        Country("en_CA", "1,234.5", "$|CAD", "yyyy-MM-dd|MMM d, yyyy"),
        Country("en_IE", "1,234.5", "€|EUR", _DAY_FIRST),
        Country("en_NZ", "1,234.5", "NZ$|RM|S$|AED|KSh|₱", _DAY_FIRST, 3),
        Country("en_NZ", "1,234", "¥|₩|UGX", "yyyy/MM/dd|yyyy-MM-dd", 150),
        Country("en_IN", "1,234.5", "₹|Rs.|INR", _DAY_FIRST, 40),
    ],
    "de": [*[Country("de_DE", "1.234,5", "€|EUR", _DOTTED)] * 3, Country("de_CH", "1'234.5", "CHF|Fr.", _DOTTED)],
    "fr": [Country("fr_FR", "1 234,5", "€|EUR", _LATIN)],
    "es": [
        *[Country("es_ES", "1.234,5", "€|EUR", _IBERIAN)] * 2,
        Country("es_MX", "1,234.5", "$|MXN", _IBERIAN, 15),
        Country("es_CL", "1.234", "$|CLP", _IBERIAN, 900),
    ],
    "it": [Country("it_IT", "1.234,5", "€|EUR", _LATIN)],
    "nl": [Country("nl_NL", "1.234,5", "€|EUR", "dd-MM-yyyy|d MMMM yyyy|d-M-yyyy")],
    "pt": [Country("pt_BR", "1.234,5", "R$", _IBERIAN, 4), Country("pt_PT", "1 234,5", "€|EUR", _IBERIAN)],
    "pl": [Country("pl_PL", "1 234,5", "zł|PLN", "dd.MM.yyyy|yyyy-MM-dd|d MMMM yyyy", 4)],
    "id": [
        Country("id_ID", number, "Rp|Rp.|IDR", _DAY_FIRST, 5000) for number in ("1.234", "1.234", "1,234", "1.234,5")
    ],
}
_FAKED = {
    "person": "name",
    "first": "first_name",
    "last": "last_name",
    "company": "company",
    "address": "address",
    "street": "street_address",
    "city": "city",
    "postcode": "postcode",
    "country": "country",
    "phone": "phone_number",
    "email": "free_email",
    "url": "domain_name",
    "iban": "iban",
    "job": "job",
    "plate": "license_plate",
}
MONEY = {"money", "price", "signed", "="}
NUMBERS = {*MONEY, "num", "pct"}
INTEGERS = {"int", "count", "seq", "year", "years"}
DATES = {"date", "day", "start", "end"}
CHOICES = {"one", "many", "yesno"}


@dataclass(frozen=True)
class Value:
    text: str
    label: Any
    """What a schema should give. For `one` and `many`, the positions of the chosen options."""


@cache
def _faker(locale: str) -> Faker:
    return Faker(locale, use_weighting=False)


def _round_up(amount: float) -> float:
    """What a customer might hand over in notes."""
    note = 10 ** (len(str(int(amount))) - 1)
    return (amount // note + 1) * note


def lists(argument: str) -> Wordings:
    return library().pools[argument[1:]] if argument.startswith("@") else wordings(argument)


def unit_of(field: Field) -> str:
    skipped = {"int": 2, "num": 3}.get(field.generator)
    return "%" if field.generator == "pct" else " ".join(field.argument.split()[skipped:]) if skipped else ""


class Writer:
    """Draws the wordings and values of one document, in one country's habits."""

    def __init__(self, rng: Random, language: str) -> None:
        self.rng, self.language = rng, language
        self.country = rng.choice(COUNTRIES[language])
        self.fake = _faker(self.country.locale)
        self.fake.seed_instance(rng.random())
        self.currency = rng.choice(self.country.currencies.split("|"))
        self.decimals = 2 if len(self.country.number) > 5 else 0
        self.date_format = rng.choice(self.country.dates.split("|"))
        self.today = date(2016, 1, 1) + timedelta(rng.randrange(3900))
        if self.chance(0.15):  # Periods that cross New Year are rare by chance, and easy to get wrong.
            self.today = date(self.today.year, 1, rng.randint(8, 20))
        self.end = self.today - timedelta(rng.randint(1, 4))
        self.start = self.end - timedelta(30)
        self.grouped = self.chance(0.85) or not self.decimals
        self.negative = rng.choice(["-{}", "-{}", "({})" if language == "en" else "{}-", "−{}"])
        self.known: dict[str, float] = defaultdict(float)
        self._said: dict[int, str] = {}

    def chance(self, probability: float) -> bool:
        return self.rng.random() < probability

    def say(self, options: Wordings) -> str:
        """One wording, and the same one throughout the document."""
        found = options.get(self.language) or options.get("en") or [""]
        return self.dated(self._said.setdefault(id(options), self.rng.choice(found)))

    def dated(self, text: str) -> str:
        return text.replace("$Y", str(self.today.year - 1)).replace("$P", str(self.today.year - 2))

    def options(self, argument: str) -> list[str]:
        return [option.replace("~", ",") for option in self.say(lists(argument)).split(", ")]

    def phrase(self, pool: str) -> str:
        return self.fill(self.rng.choice(self.options(f"@{pool}")))

    def fill(self, template: str) -> str:
        template = re.sub(
            "#+", lambda run: str(self.rng.randrange(10 ** (len(run[0]) - 1), 10 ** len(run[0]))), template
        )
        return re.sub(r"\{(@?\w+)\}", lambda slot: self._slot(slot[1]), template)

    def _slot(self, name: str) -> str:
        if name.startswith("@"):
            return self.phrase(name[1:])
        return self.draw(Field([""], name, "", {}, [])).text.replace("\n", ", ")

    def number(self, amount: float, decimals: int, money: bool = True) -> str:
        separator = self.country.number[1]
        point = "," if separator in ". " else "."
        text = f"{abs(amount):,.{decimals}f}"
        if self.country.locale == "en_IN":  # Lakhs and crores.
            whole, dot, fraction = text.replace(",", "").partition(".")
            text = re.sub(r"(?<=\d)(?=(\d\d)*\d{3}$)", ",", whole) + dot + fraction
        text = text.translate({44: separator if self.grouped else "", 46: point})
        return (self.negative if money else "-{}").format(text) if amount < 0 else text

    def money(self, amount: float) -> Value:
        amount = round(amount, self.decimals)
        return Value(self.number(amount, self.decimals), amount)

    def with_unit(self, field: Field, text: str) -> str:
        if field.generator not in MONEY:
            return f"{text}{'' if unit_of(field) == '%' else ' '}{unit_of(field)}".strip()
        if self.language in ("de", "fr", "it", "pl") or self.country.locale in ("es_ES", "pt_PT"):
            return f"{text} {self.currency}"
        return re.sub(r"(?=\d)", self.currency + " " * (len(self.currency) > 1), text, count=1)

    def day(self, day: date, pattern: str | None = None) -> Value:
        return Value(format_date(day, pattern or self.date_format, self.country.locale), day.isoformat())

    def draw(self, field: Field, row: int = 0, rows: int = 1, entry: int | None = None) -> Value:
        """A value for `field`. In a table, `entry` is the row's place in the lists of its `item` columns."""
        rng, words = self.rng, field.argument.split()
        match field.generator:
            case name if name in _FAKED:
                text = re.sub(r"[^\S\n]+", " ", getattr(self.fake, _FAKED[name])()).strip()
            case "code":
                pattern = self._said.setdefault(id(field), rng.choice(field.argument.split(", ")))
                text = "".join(rng.choice({"#": "0123456789", "?": ascii_uppercase}.get(c, c)) for c in pattern)
            case "pick" | "item" | "each":
                options = self.options(field.argument)
                place = {"item": entry, "each": row}.get(field.generator)
                text = self.fill(rng.choice(options) if place is None else options[place % len(options)])
            case "list":
                options = self.options(field.argument)
                items = [self.fill(item) for item in rng.sample(options, rng.randint(1, min(4, len(options))))]
                return Value("\n".join(items), items)
            case "one" | "many":
                options = self.options(field.argument)
                count = 1 if field.generator == "one" else rng.randint(1, max(1, len(options) - 2))
                chosen = sorted(rng.sample(range(len(options)), count))
                return Value(", ".join(options[i] for i in chosen), chosen)
            case "yesno":
                yes = self.chance(0.5)
                return Value(self.options("@yes_no")[not yes], yes)
            case "time":
                text = f"{rng.randint(6, 21) if rows == 1 else 6 + 16 * row // rows:02}:{rng.randrange(60):02}"
            case "period":
                text = f"{self.day(self.start).text} - {self.day(self.end).text}"
            case "date":
                return self.day(self.today + timedelta(rng.randint(*map(int, words or (-20, 0)))))
            case "day":
                return self.day(self.start + timedelta(int(30 * (row + rng.random()) / rows)))
            case "start" | "end":
                return self.day(getattr(self, field.generator))
            case "seq" | "years" | "year":
                back = rng.randint(*map(int, words or (-9, 0))) if field.generator == "year" else -1 - row
                whole = row + 1 if field.generator == "seq" else self.today.year + back
                return Value(str(whole), whole)
            case _:
                value = self._amount(field, words)
                self.known[field.key] = value.label
                return value
        return Value(text, text.replace("\n", ", "))

    def _amount(self, field: Field, words: list[str]) -> Value:
        if field.generator in ("=", "count"):
            amount = eval(field.argument, {}, self.known | {"abs": abs, "round_up": _round_up})
            return self.money(amount) if field.generator == "=" else Value(self.number(amount, 0), round(amount))
        low, high = map(float, words[:2])
        skewed = low + (high - low) * self.rng.random() ** 2
        match field.generator:
            case "int":
                return Value(self.number(round(skewed), 0), round(skewed))
            case "num" | "pct":
                decimals = int(words[2]) if words[2:] else 1
                amount = round(self.rng.uniform(low, high), decimals) or 0.0
                return Value(self.number(amount, decimals, money=False), amount)
            case "money" | "signed" | "price":
                amount = skewed * self.country.rate * (-1 if field.generator == "signed" and self.chance(0.7) else 1)
                step = 500 if self.country.rate > 999 else 0.01 if self.decimals else 10
                if field.generator == "price" and step < 1:
                    step = self.rng.choice([0.01, 0.05, 0.5, 1])
                return self.money(round(amount / step) * step or step)
        raise ValueError(f"The field {field.names[0]!r} has the unknown generator {field.generator!r}.")
