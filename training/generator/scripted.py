"""Documents in running text, written wholly from the templates in their phrase bank."""

from __future__ import annotations

import re
import textwrap
from random import Random

from training.generator.typed_amounts import itemise, settle_amounts
from training.generator.verbs import spread
from training.generator.writer import Case, Fact, Writer


def invoice_prose(rng: Random) -> Case:
    writer = Writer(rng, "mostly_english", "invoice/*.ini", "invoice_prose.ini", prose=True)
    if writer.chance(0.3):
        itemise(writer, writer.rng.choice(["goods", "services", "services", "software"]))
        return scripted(writer, "invoice", writer.say("itemised_genre"))
    settle_amounts(writer, spread(writer, 20, 40_000))
    return scripted(writer, "invoice")


def ticket(rng: Random) -> Case:
    return scripted(Writer(rng, "english", "ticket.ini", prose=True), "support_ticket")


def job(rng: Random) -> Case:
    writer = Writer(rng, "english", "job.ini", prose=True)
    _settle_salary(writer)
    return scripted(writer, "job_description")


def contract(rng: Random) -> Case:
    return scripted(Writer(rng, "english", "contract.ini", prose=True), "contract")


def scripted(writer: Writer, schema: str, genre: str = "") -> Case:
    genre = genre or writer.say("genre")
    text = tidy(writer, writer.say(f"text.{genre}"))
    return {"input": text, "schema": schema, "expected": writer.expected(writer.options("fields")), "group": genre}


def tidy(writer: Writer, text: str) -> str:
    """Close the gaps that empty alternatives leave, and vary the case and line length as writers do."""
    text = re.sub(r"(?<=\S)  (?=\S)", " ", text)
    text = re.sub(r"(?<=[a-zA-Z])\.\.(?!\.)", ".", text)
    text = re.sub(r"\n{3,}", "\n\n", re.sub(r" *\n ?(?! )", "\n", text)).strip()
    text = text[0].upper() + text[1:] if "@" not in text.split()[0] else text
    if len(text) < 300 and writer.chance(0.07):
        return text.lower()
    if len(text) > 300 and writer.chance(0.2):
        width = writer.rng.randint(68, 110)
        lines = text.split("\n")
        return "\n".join(textwrap.fill(line, width, break_on_hyphens=False, break_long_words=False) for line in lines)
    return text


def _settle_salary(writer: Writer) -> None:
    style = writer.style
    hourly = writer.chance(0.25)
    low = (
        writer.rng.randint(15, 90) if hourly else writer.rng.randrange(24_000, 190_000, writer.rng.choice([1000, 5000]))
    )
    high = round(low * writer.rng.uniform(1.1, 1.6), 0 if hourly else -3)
    decimals = 2 if writer.chance(0.4 if hourly else 0.08) else 0
    thousands = not hourly and not decimals and writer.chance(0.35)
    suffix = writer.rng.choice("kkK")
    for name, value in (("salary_min", low), ("salary_max", high)):
        number = f"{value // 1000:.0f}{suffix}" if thousands else style.number(value, decimals)
        writer.facts[name] = Fact(number, value)
    writer.facts["salary_currency"] = Fact(style.symbol + " " * style.symbol.isalpha(), style.currency)
    writer.facts["per"] = writer.invent("hourly" if hourly else "yearly")
