"""Agreements, some of many pages, asked for parties by their roles, for their date and for their main sum."""

from __future__ import annotations

import re
import textwrap
from random import Random
from typing import Any

from training.generator.writer import Case, Writer


class _Deal:
    def __init__(self, writer: Writer) -> None:
        self.writer, rng = writer, writer.rng
        self.title, *lists = rng.choice(writer.bank["deal"].split("\n")).strip().split("; ")
        self.single, self.shared, self.sums, self.other_sums = (each.split(", ") for each in lists)
        counts = dict.fromkeys(self.single, 1) | {role: rng.randint(1, 4) for role in self.shared}
        upper = writer.chance(0.5)
        self.parties = {
            role: [name.upper() if upper else name for name in (writer.say("party") for _ in range(count))]
            for at, (role, count) in enumerate(counts.items())
            if at < 2 or writer.chance(0.7)
        }
        self.date = writer.invent_from("{day 0 0 MMMM d, yyyy} | {day 0 0 d MMMM yyyy}")
        self.amount = round(10 ** rng.uniform(0, 3.5)) * 10 ** rng.choice([4, 5, 6, 6])
        self.law = writer.fill("{fake state en_US}")

    def written_sum(self) -> str:
        if self.amount >= 10**6 and self.writer.chance(0.15):
            return f"{self.writer.style.symbol}{self.amount / 10**6:g} million"
        return self.writer.style.money(self.amount, 0)

    def say(self, key: str, role: str | None = None) -> str:
        writer, names = self.writer, self.parties.get(role or "", [])
        joint = writer.rng.choice(["\n", "\nand\n"]) if key == "covered" else " "
        last = joint if "and" in joint else f"{joint}and{joint}"
        slots = {
            "PARTY": last.join(filter(None, [f",{joint.replace('and', '')[:1]}".join(names[:-1]), *names[-1:]])),
            "TITLE": self.title,
            "DATE": self.date.text,
            "WHAT": writer.rng.choice(self.sums).title(),
            "SUM": self.written_sum(),
            "OTHER": writer.rng.choice(self.other_sums),
            "LAW": self.law,
        }

        def fill(slot: re.Match[str]) -> str:
            return slots.get(slot[0]) or (role or writer.rng.choice([*self.parties])) + "s" * (len(names) > 1)

        return re.sub(rf"\b(?:ROLE|{'|'.join(slots)})\b", fill, writer.say(key))


def agreement(rng: Random) -> Case:
    writer = Writer(rng, "english", "agreement.ini", prose=True)
    deal = _Deal(writer)
    has_cover, has_sum, is_long = writer.chance(0.6), writer.chance(0.85), writer.chance(0.15)
    parts = [writer.say("top")]
    if has_cover:
        amount = deal.written_sum() * (has_sum and writer.chance(0.6))
        cover = [amount, deal.title.upper(), rng.choice(["among", "between"])]
        cover += (deal.say("covered", role) for role in deal.parties)
        cover.insert(rng.choice([2, len(cover)]), deal.say("dated"))
        contents = (f"{1 + at // 4}.{at % 4 + 1:02}  {writer.say('heading')}  {at + 1}" for at in range(60))
        parts += [*cover, "TABLE OF CONTENTS", *list(contents)[: rng.randint(0, 60 if is_long else 3)]]
    introduced = [role for at, role in enumerate(deal.parties) if not has_cover or at < 2 or writer.chance(0.4)]
    by_definition = introduced.pop() if len(introduced) > 2 and writer.chance(0.3) else None
    named = rng.choice([", ", "; ", "\n"]).join(deal.say("named", role) for role in introduced)
    parts.append(f"{deal.say('opening')} {named}.")
    definitions = [deal.say("defined") for _ in range(rng.randint(3, 14) if is_long else 1)]
    if by_definition:
        definitions.append(f"“{by_definition}” means {' and '.join(deal.parties[by_definition])}.")
    clauses = [deal.say("clause") for _ in range(rng.randint(25, 55) if is_long else 1)] + [deal.say("law")]
    clauses.insert(rng.choice([0, 0, 3]), deal.say("recital") if has_sum else deal.say("clause"))
    numbered = [f"{2 + at // 5}.{at % 5 + 1:02} {writer.say('heading')}. {each}" for at, each in enumerate(clauses)]
    parts += [*sorted(definitions), *numbered, *(deal.say("signature", role) for role in deal.parties if is_long)]
    width = rng.choice([75, 95, 120, 2000])
    lines = rng.choice(["\n", "\n", "\n\n"]).join(filter(None, parts)).split("\n")
    text = "\n".join(textwrap.fill(line, width, break_on_hyphens=False) for line in lines)
    return {"input": text, "group": deal.title, **_asked(deal, has_sum)}


def _asked(deal: _Deal, has_sum: bool) -> dict[str, Any]:
    writer, rng = deal.writer, deal.writer.rng
    text, fields = {"type": "string"}, {}
    for role in rng.sample(deal.single, 2) + rng.sample(deal.shared, 1):
        names, key = deal.parties.get(role, []), role.lower().replace(" ", "_")
        about = writer.say("about_party" if role in deal.single else "about_parties").replace("ROLE", role.lower())
        if role in deal.single:
            fields[key + rng.choice(["", "", "", "_name"])] = (text, about, next(iter(names), None))
        else:
            fields[key + rng.choice(["s", "s", ""])] = ({"type": "array", "items": text}, about, names)
    fields[writer.say("date_name")] = (text | {"format": "date"}, "Date of the agreement", deal.date.value)
    what = rng.choice(deal.sums)
    name = rng.choice([what.replace(" ", "_")] * 2 + ["amount", "total_amount"])
    fields[name] = ({"type": "number"}, f"The total {what}", deal.amount if has_sum else None)
    if has_sum and writer.chance(0.5):
        fields["currency"] = (text, "ISO 4217 currency code", writer.style.currency)
    if writer.chance(0.4):
        fields[rng.choice(["governing_law", "jurisdiction"])] = (text, "The law that governs it", deal.law)
    described = writer.chance(0.7)
    properties = {
        name: schema | ({"description": about} if described or name == "currency" else {})
        for name, (schema, about, _) in fields.items()
    }
    expected = {name: value for name, (*_, value) in fields.items()}
    return {"schema": {"type": "object", "properties": properties}, "expected": expected}
