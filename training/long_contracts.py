"""Agreements of several pages, full of names, dates and periods that are not the ones asked for."""

import re
import textwrap
from collections.abc import Callable, Iterator
from datetime import date, timedelta
from functools import cache
from pathlib import Path
from random import Random

from faker import Faker

from fieldwright.evaluation.cases import Case

_TITLES = "Confidentiality|Mutual Non-Disclosure|Consulting|Supply|Non-Competition|Services|Evaluation|Licence"
_FORMS = ", Inc.|, Inc.| Inc.| LLC|, L.P.| Corporation| Ltd.| Holdings, LLC| Group Incorporated| GmbH| plc| Company"
_FORMS += "| Corporation of America|’s, Inc.|.com Ltd.| Group|| N.V."
_TRADES = "| Systems| Capital Partners| Pharmaceuticals| Energy| Bank| Technologies| Management IV| Foods International"
_ROLES = "Company Recipient Buyer Seller Consultant Executive Employee Vendor Discloser Contractor Client Director"
_DEFINED = "Confidential Information|Evaluation Material|Proprietary Information|Possible Transaction|Work Product"
_HEADINGS = "Definitions|Use of Information|General|Obligations|No Waiver|Other Matters|Permitted Disclosure"
_OFFICES = "Chief Executive Officer|General Counsel|Managing Director|Senior Vice President|President"
_PERIODS = "one (1) year|two (2) years|three years|five (5) years|eighteen (18) months|12 months|one year|six months"


@cache
def _wordings() -> dict[str, list[str]]:
    text = (Path(__file__).parent / "written" / "long_contract.txt").read_text("utf-8")
    sections = (section.splitlines() for section in text.split("\n\n"))
    return {title.strip("[]"): [line.replace("\\n", "\n") for line in lines] for title, *lines in sections}


class _Drafter:
    """The facts of one agreement, and fresh distractors wherever its wording asks for one."""

    def __init__(self, name: str, fake: Faker) -> None:
        fake.seed_instance(name)
        self.rng, self.fake = Random(name), fake
        self.day = date(1999, 1, 1) + timedelta(self.rng.randrange(10_000))
        self.facts = {
            "title": f"{self.pick(_TITLES)} Agreement",
            "date": self.day.strftime(self.pick("%B %-d, %Y|%-d %B %Y")),
            "ordinal_date": self.day.strftime(f"%-d{'th' * (3 < self.day.day < 21)} day of %B, %Y"),
            "term": self.pick(_PERIODS),
            "law": fake.state(),
        }
        for side, role in zip("abc", self.rng.sample(_ROLES.split(), 3), strict=True):
            self._introduce(side, role, person=side == "b" and self.rng.random() < 0.45)
        self.distractors: dict[str, Callable[[], str]] = {
            "n": lambda: str(self.rng.randint(1, 20)),
            "person": self.person,
            "company": self.company,
            "firm": lambda: f"{fake.last_name()} & {fake.last_name()} LLP",
            "address": fake.address,
            "place": lambda: self.rng.choice([fake.state(), f"{fake.city()}, {fake.state()}"]),
            "other_date": lambda: self.day.replace(self.day.year - 1, self.rng.randint(1, 12), 9).strftime(
                "%B %-d, %Y"
            ),
            "period": lambda: self.pick(_PERIODS),
            "days": lambda: self.pick("ten (10) days|30 days|five business days"),
            "defined": lambda: self.pick(_DEFINED),
            "heading": lambda: self.pick(_HEADINGS),
            "office": lambda: self.pick(_OFFICES),
        }

    def pick(self, options: str) -> str:
        return self.rng.choice(options.split("|"))

    def person(self) -> str:
        return f"{self.fake.first_name()} {self.pick('||A. |J. |M. ')}{self.fake.last_name()}"

    def company(self) -> str:
        form = self.pick(_FORMS)
        return self.fake.last_name() + ("" if form.startswith(("’", ".")) else self.pick(_TRADES)) + form

    def _introduce(self, side: str, role: str, person: bool) -> None:
        name, state = self.person() if person else self.company(), self.fake.state()
        name = name.upper() if self.rng.random() < 0.2 else name
        seat = self.fake.address().replace("\n", ", ")
        forms = f", a {state} corporation|, a company organized under the laws of {state}|, with offices at {seat}|"
        self.facts[side] = name
        self.facts[f"{side}_full"] = name + self.pick(f"|, an individual residing at {seat}" if person else forms)
        self.facts[f"{side}_short"] = self.rng.choice(
            [role, " ".join(name.replace(",", "").split()[: self.rng.randint(1, 2)]).title()]
        )

    def fill(self, wording: str) -> str:
        """A slot in capitals gives its value in capitals."""

        def value(slot: re.Match[str]) -> str:
            text = self.facts.get(slot[1].lower()) or self.distractors[slot[1].lower()]()
            return text.upper() if slot[1].isupper() else text

        return re.sub(r"\{(\w+)\}", value, wording)


def _contract(name: str, fake: Faker) -> Case:
    drafter, wordings = _Drafter(name, fake), _wordings()
    rng, facts = drafter.rng, drafter.facts
    opening, has_term = rng.choice(wordings["opening"]), rng.random() < 0.45
    clauses = rng.choices(wordings["clause"], k=rng.randint(6, 40))
    for section in ["law", *["term"] * has_term]:
        clauses.insert(rng.randint(len(clauses) // 2, len(clauses)), rng.choice(wordings[section]))
    numbered = [f"{number}. {clause}" for number, clause in enumerate(clauses, 1)]
    parts = [*rng.sample(wordings["header"], rng.randint(0, 2)), opening, *numbered, rng.choice(wordings["closing"])]
    lines = drafter.fill(rng.choice(["\n", "\n\n"]).join(parts)).split("\n")
    width = rng.choice([80, 110, 135, 2000])
    expected = {
        "title": facts["title"],
        "parties": [facts[side] for side in "abc" if side != "c" or "{c_full}" in opening],
        "term": facts["term"] if has_term else None,
        "governing_law": facts["law"],
    }
    # Whether a letter takes effect on its date is arguable.
    if "{other_date}" not in opening:
        expected["effective_date"] = drafter.day.isoformat() if "date}" in opening else None
    return Case(
        name,
        "\n".join(textwrap.fill(line, width, break_on_hyphens=False) for line in lines),
        "contract",
        expected,
        name,
    )


def long_contracts(count: int, seed: int) -> Iterator[Case]:
    fake = Faker("en_US")
    return (_contract(f"long-contract-{seed}-{number}", fake) for number in range(count))
