"""What a template can call, as in `{day -30 0}`. Verbs that write a typed value leave it in `writer.typed`."""

from __future__ import annotations

import math
import re
import unicodedata
from collections.abc import Callable
from datetime import timedelta
from functools import cache
from typing import Any

from faker import Factory

from training.generator.checksums import fill_code, valid_number
from training.generator.writer import VERBS, Writer

_NUMBERS_PER_SCHEME = 60


def verb(function: Callable[..., str]) -> Callable[..., str]:
    VERBS[function.__name__.rstrip("_")] = function
    return function


@cache
def _faker(locale: str) -> Any:
    providers = [f"faker.providers.{name}" for name in ("person", "address", "company")]
    return Factory.create(locale, providers=providers, use_weighting=False)


def spread(writer: Writer, low: float, high: float) -> float:
    """A number between the bounds, with every order of magnitude as likely as the next."""
    return math.exp(writer.rng.uniform(math.log(low), math.log(high)))


@verb
def fake(writer: Writer, method: str, locale: str | None = None) -> str:
    generator = _faker(locale or writer.bank.get("faker", writer.region))
    generator.random = writer.rng
    return " ".join(getattr(generator, method)().split())


@verb
def code(writer: Writer, pattern: str) -> str:
    return fill_code(pattern, writer.rng)


@verb
def between(writer: Writer, low: str, high: str) -> str:
    return str(writer.rng.randint(int(low), int(high)))


@verb
def checked(writer: Writer, scheme: str, pattern: str, *group_sizes: str) -> str:
    """A number with valid check digits, sometimes printed in groups."""
    number = writer.typed = valid_number(scheme, pattern, writer.rng.randrange(_NUMBERS_PER_SCHEME))
    sizes = ["4"] * 8 if scheme == "iban" else group_sizes
    if writer.chance(0.3 if scheme == "iban" else 0.6):
        return number
    groups = []
    for size in map(int, sizes):
        groups.append(number[:size])
        number = number[size:]
    return " ".join([*groups, number]).strip()


@verb
def day(writer: Writer, low: str = "0", high: str | None = None, *pattern: str) -> str:
    """A date so many days from the document's own."""
    when = writer.today + timedelta(days=writer.rng.randint(int(low), int(high or low)))
    writer.typed = when.isoformat()
    written = " ".join(pattern) or writer.style.date_pattern
    # Two digits would not tell the century of a birth date.
    return writer.style.date(when, re.sub("y+", "yyyy", written) if when.year < 2005 else written)


@verb
def stamp(writer: Writer, *pattern: str) -> str:
    """Part of the document's date as plain text, as inside a reference number."""
    return writer.style.date(writer.today, " ".join(pattern))


@verb
def clock(writer: Writer, low: str = "6", high: str = "22", step: str = "1") -> str:
    hour, minute = writer.rng.randint(int(low), int(high)), writer.rng.randrange(0, 60, int(step))
    pattern = writer.say("time_pattern" if step == "1" else "hour_pattern" if minute == 0 else "minute_pattern")
    writer.typed = f"{hour:02}:{minute:02}"
    half = "am" if hour < 12 else "pm"
    parts = {"H": f"{hour:02}", "I": str(hour % 12 or 12), "M": f"{minute:02}", "p": half, "P": half.upper()}
    parts["S"] = f"{writer.rng.randrange(60):02}"
    return re.sub(r"%(.)", lambda match: parts[match[1]], pattern)


@verb
def int_(writer: Writer, low: str, high: str, step: str = "1") -> str:
    value = writer.typed = writer.rng.randrange(int(low), int(high) + 1, int(step))
    return writer.style.number(value, 0) if value > 2100 else str(value)


@verb
def count(writer: Writer, low: str, high: str) -> str:
    """A small whole number, in English often spelt out."""
    digits = int_(writer, low, high)
    words = writer.options("number_words")
    spelt = writer.language == "en" and writer.typed < len(words) and writer.chance(0.4)
    return words[writer.typed] if spelt else digits


@verb
def decimal(writer: Writer, low: str, high: str, decimals: str = "1") -> str:
    writer.typed = round(writer.rng.uniform(float(low), float(high)), int(decimals))
    return writer.style.number(writer.typed, int(decimals))


@verb
def money(writer: Writer, low: str, high: str) -> str:
    value = spread(writer, float(low), float(high))
    decimals = 2 if value < 10 or (value < 20_000 and writer.chance(0.5)) else 0
    writer.typed = round(value, decimals if value < 2000 or decimals else -2)
    writer.labels["currency"] = writer.style.currency
    return writer.style.money(writer.typed, decimals)


@verb
def symbol(writer: Writer) -> str:
    writer.labels["currency"] = writer.style.currency
    return writer.style.symbol


@verb
def iso(writer: Writer) -> str:
    writer.labels["currency"] = writer.style.currency
    return writer.style.currency


@verb
def pair(writer: Writer, name: str) -> str:
    """The caption `@name` and the fact `$name`."""
    return f"{writer.say(f'@{name}')}{writer.style.colon} {line(writer, f'${name}')}"


@verb
def line(writer: Writer, key: str) -> str:
    parts = re.split(r",?\n+", writer.say(key).strip("\n"))
    return writer.style.joiner.join(parts)


@verb
def upper(writer: Writer, key: str) -> str:
    return writer.say(key).upper()


@verb
def lower(writer: Writer, key: str) -> str:
    return writer.say(key).lower()


@verb
def capital(writer: Writer, key: str) -> str:
    text = writer.say(key)
    return text[:1].upper() + text[1:]


@verb
def slug(writer: Writer, name: str) -> str:
    """A fact as it would stand in a web or e-mail address, which does not count as stating it."""
    plain = unicodedata.normalize("NFKD", writer.fact(name).text).encode("ascii", "ignore").decode()
    words = re.findall(r"[a-z0-9]{2,}", plain.lower())[:2] or ["mail"]
    return words[0] if len(words[0]) > 7 else "".join(words)


@verb
def several(writer: Writer, low: str, high: str, key: str) -> str:
    """A list in running text: a, b and c."""
    items = list(dict.fromkeys(writer.say(key) for _ in range(writer.rng.randint(int(low), int(high)))))
    return items[0] if len(items) == 1 else ", ".join(items[:-1]) + writer.say("last_comma") + items[-1]


@verb
def shuffle(writer: Writer, separator: str, *keys: str) -> str:
    """The keys in any order, each dropped half of the time if it ends in a question mark."""
    kept = [key.rstrip("?") for key in keys if not key.endswith("?") or writer.chance(0.5)]
    writer.rng.shuffle(kept)
    joiner = separator.replace("_", " ").replace("\\n", "\n")
    return joiner.join(filter(None, map(writer.say, kept)))


@verb
def set_(writer: Writer, name: str, *value: str) -> str:
    """Label a field that the text implies without spelling it out."""
    writer.labels[name] = " ".join(value)
    return ""


@verb
def unsure(writer: Writer, *names: str) -> str:
    writer.unsure.update(names)
    return ""


@verb
def once(writer: Writer, name: str, key: str) -> str:
    """The key, unless the fact `name` has been stated."""
    return "" if name in writer.labels else writer.say(key)


@verb
def by(writer: Writer, name: str, prefix: str) -> str:
    """The key that goes with a fact: `{by urgency plea}` says `plea.high` if the urgency is high."""
    return writer.say(f"{prefix}.{writer.fact(name).text}")


@verb
def imply(writer: Writer, name: str) -> str:
    """Label a fact that the text conveys without spelling it out."""
    writer.labels[name] = writer.fact(name).value
    return ""


@verb
def include(writer: Writer, name: str, fact: str) -> str:
    """Add a fact to the list label `name`, once."""
    values = writer.labels.setdefault(name, [])
    if writer.fact(fact).value not in values:
        values.append(writer.fact(fact).value)
    return ""


@verb
def next_(writer: Writer) -> str:
    """The number of the next clause."""
    writer.labels["clause"] = writer.labels.get("clause", 0) + 1
    return str(writer.labels["clause"])


@verb
def arguable(writer: Writer, name: str) -> str:
    """Leave a field unlabelled although it is stated, because readers would disagree."""
    writer.arguable.add(name)
    return ""


@verb
def fold(writer: Writer, key: str) -> str:
    """A long name broken over two lines."""
    words = writer.say(key).split()
    middle = (len(words) + 1) // 2 if len(words) > 2 else len(words)
    return f"{' '.join(words[:middle])}\n{' '.join(words[middle:])}"


@verb
def garble(writer: Writer, key: str) -> str:
    """A number with wrong check digits, as on specimen documents."""
    text = writer.say(key)
    text = f"{text[:2]}{writer.rng.randint(10, 99)}{text[4:]}"
    writer.typed = text.replace(" ", "")
    return text
