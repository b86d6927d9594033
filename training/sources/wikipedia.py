"""Wikipedia's sentences with their names (CrossNER), and its opening paragraphs with facts (Re-DocRED).

The schemas in schemas/ are model-written, from the sources' entity types and relations. There, `x-source` gives the
type or the Wikidata property that fills a field.
"""

import hashlib
import json
import re
from contextlib import suppress
from datetime import datetime
from functools import cache
from pathlib import Path
from typing import Any

from training.sources.repositories import Clones
from training.sources.selection import Converted, Entry, text_case
from training.sources.text import distinct, joined, tagged

CROSSNER, REDOCRED = "zliucr/CrossNER", "tonytan48/Re-DocRED"


def _schema(name: str) -> tuple[dict[str, Any], dict[str, str | None]]:
    schema = json.loads((Path(__file__).with_name("schemas") / f"{name}.json").read_bytes())
    return schema, {field: definition.pop("x-source", None) for field, definition in schema["properties"].items()}


def crossner(clones: Clones, entry: Entry) -> Converted:
    _, domain, number = entry.id.split("-")
    tokens, tags = zip(*(line.split("\t") for line in _sentences(clones, domain)[int(number)]), strict=True)
    schema, types = _schema(domain)
    names = [(kind, joined(span)) for kind, span in tagged(tokens, tags)]
    expected = {
        field: distinct(name for kind, name in names if kind == wanted) or None for field, wanted in types.items()
    }
    return text_case(joined(tokens), schema, expected, domain)


@cache
def _sentences(clones: Clones, domain: str) -> list[list[str]]:
    content = clones.read(CROSSNER, f"ner_data/{domain}/test.txt").decode()
    return [sentence.split("\n") for sentence in content.strip().split("\n\n")]


def redocred(clones: Clones, entry: Entry) -> Converted:
    """The subject is the article's first entity, and the entry's group names its schema."""
    article = _articles(clones)[entry.id]
    schema, relations = _schema(entry.group)

    def first_mention(entity: int) -> str:
        mention = min(article["vertexSet"][entity], key=lambda mention: (mention["sent_id"], mention["pos"]))
        return _prose(article["sents"][mention["sent_id"]][slice(*mention["pos"])])

    expected: dict[str, Any] = {"name": first_mention(0)}
    for field, definition in schema["properties"].items():
        objects = sorted(each["t"] for each in article["labels"] if (each["h"], each["r"]) == (0, relations[field]))
        values = list(dict.fromkeys(filter(None, (_typed(first_mention(each), definition) for each in objects))))
        if not objects:
            expected.setdefault(field, None)
        elif definition["type"] == "array":
            expected[field] = values
        elif len(values) == 1:
            expected[field] = values[0]
    return text_case(_prose([token for sentence in article["sents"] for token in sentence]), schema, expected, "")


@cache
def _articles(clones: Clones) -> dict[str, Any]:
    return {
        f"redocred-{hashlib.sha256(article['title'].encode()).hexdigest()[:10]}": article
        for split in ("dev", "test")
        for article in json.loads(clones.read(REDOCRED, f"data/{split}_revised.json"))
    }


def _prose(tokens: list[str]) -> str:
    return joined(tokens).replace(" - ", "-")


def _typed(mention: str, definition: dict[str, Any]) -> str | int | None:
    if definition["type"] == "integer":
        return (year := re.search(r"\b\d{4}\b", mention)) and int(year[0])
    if definition.get("format") != "date":
        return mention.removeprefix("the ")
    for form in ("%d %B %Y", "%B %d %Y"):
        with suppress(ValueError):
            return datetime.strptime(mention.replace(",", ""), form).date().isoformat()
    return None
