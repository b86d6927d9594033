"""Job advertisements (LinkedIn, SkillSpan) and support tickets (GitBugs, BANKING77)."""

import json
import re
from functools import cache
from typing import Any

from training.sources.repositories import Clones, read_csv
from training.sources.selection import Converted, Entry
from training.sources.text import as_written, distinct, joined, tagged

LINKEDIN, SKILLSPAN = "daksha2005/endeeproject", "kris927b/SkillSpan"
GITBUGS, BANKING77 = "av9ash/gitbugs", "PolyAI-LDN/task-specific-datasets"
_YEARS = re.compile(r"(\d+)\s*(?:\+|(?:-|–|to)\s*\d+\+?)?\s*years?\b", re.IGNORECASE)
_NO_SKILL = re.compile(r"<|degree|bachelor|master|\bphd\b|computer science", re.IGNORECASE)
_CATEGORIES = {
    "billing": "transfer_fee_charged extra_charge_on_statement card_payment_fee_charged cash_withdrawal_charge "
    "request_refund",
    "login": "passcode_forgotten",
    "other": "card_delivery_estimate age_limit edit_personal_details",
}
"""BANKING77's intents under the categories of `support_ticket`. The table is model-written."""


def job(clones: Clones, entry: Entry) -> Converted:
    group, *place = entry.id.split("-")
    text, expected = {"linkedin": _linkedin, "skillspan": _skillspan}[group](clones, *place)
    return Converted({"input": text}, "job_description", expected, group)


def _linkedin(clones: Clones, number: str) -> tuple[str, dict[str, Any]]:
    """The labels are what the employer entered in the posting's form, where the description states it too."""
    row = {row["job_id"]: row for row in read_csv(clones, LINKEDIN, "postings_sample.csv")}[number]
    text = row["description"].strip()
    entered = {"job_title": row["title"], "company_name": row["company_name"], "location": row["location"]}
    expected: dict[str, Any] = {
        field: found for field, value in entered.items() if (found := as_written(value.strip(), text))
    }
    least, most = (float(row[column] or 0) for column in ("min_salary", "max_salary"))
    figures = {float(figure) for figure in re.findall(r"\d+(?:\.\d+)?", text.replace(",", ""))}
    is_stated = least and all(figures & {amount, amount / 1000} for amount in (least, most))
    years = _YEARS.search(text)
    return text, expected | {
        "employment_type": row["formatted_work_type"].lower(),
        "salary_min": least if is_stated else None,
        "salary_max": most if is_stated else None,
        "salary_currency": row["currency"] if is_stated else None,
        "years_experience": years and int(years[1]),
    }


def _skillspan(clones: Clones, split: str, number: str) -> tuple[str, dict[str, Any]]:
    """The skills are the spans labelled as knowledge, less degrees, placeholders and the industry's tags."""
    sentences = [each for each in _sentences(clones, split) if (each["source"], each["idx"]) == ("tech", int(number))]
    text = "\n".join(joined(each["tokens"]) for each in sentences)
    industry = re.search(r"Industry:\s(.*?)(?:\s(?:Company size|Company type|Technologies)|$)", text, re.MULTILINE)
    spans = (joined(span) for each in sentences for _, span in tagged(each["tokens"], each["tags_knowledge"]))
    skills = distinct(
        span.rstrip(" .,:;/-" if "(" in span else " .,:;/-)")
        for span in spans
        if not _NO_SKILL.search(span) and not (industry and as_written(span, industry[1]) == span)
    )
    expected = {"required_skills": skills, "job_title": re.split(r"(?: at )?<|\n", text)[0].strip(" -")}
    if terms := re.search(r"Job type:\s(\S+)", text):
        expected["employment_type"] = terms[1].lower()
    return text, expected


@cache
def _sentences(clones: Clones, split: str) -> list[dict[str, Any]]:
    return list(map(json.loads, clones.read(SKILLSPAN, f"data/json/{split}.json").splitlines()))


def ticket(clones: Clones, entry: Entry) -> Converted:
    source, *place = entry.id.split("-")
    expected: dict[str, Any] = {"customer_email": None, "account_id": None}
    if source == "banking77":
        row = read_csv(clones, BANKING77, f"banking_data/{place[0]}.csv")[int(place[1])]
        intent = row["category"]
        [category] = (category for category, intents in _CATEGORIES.items() if intent in intents.split())
        expected |= {"browser": None, "os": None, "issue_category": category}
        return Converted({"input": row["text"].strip()}, "support_ticket", expected, f"{source}-{intent}")
    row = {row["Issue id"]: row for row in read_csv(clones, GITBUGS, "seamonkey/SeaMonkey_bugs.csv")}[place[0]]
    expected["subject"] = row["Summary"].strip()
    if agent := re.search(r"User Agent: (.*SeaMonkey.*)", row["Description"]):
        expected["browser"] = "SeaMonkey"
        if system := re.search("Windows|Mac OS X|Linux", agent[1]):
            expected["os"] = system[0]
    text = f"Subject: {expected['subject']}\n\n{row['Description'].strip()}"
    return Converted({"input": text}, "support_ticket", expected, source)
