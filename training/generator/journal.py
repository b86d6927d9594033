"""Long notes in which the items of a list lie far apart, among things of other sorts."""

from __future__ import annotations

import re
import textwrap
from random import Random

from training.generator.checksums import fill_code
from training.generator.writer import Case, Writer


def journal(rng: Random) -> Case:
    writer = Writer(rng, "english", "journal.ini", prose=True)
    sorts = [line.strip().split("; ") for line in rng.sample(writer.bank["sort"].split("\n"), 4)]
    sentences = [writer.say("filler") for _ in range(rng.choice([0, 5, 20, 60, 170]))]
    properties, expected, described = {}, {}, writer.chance(0.5)
    for at, (names, description, source, wordings) in enumerate(sorts):
        # The codes of one sort share their letters.
        source = re.sub(r"\{~(\?+)\}", lambda letters: fill_code(letters[1], rng), source)
        items = list(dict.fromkeys(writer.fill(source) for _ in range(rng.randint(2, 14) * (at > 0))))
        sentences += (rng.choice(wordings.split(" / ")).replace("ITEM", item) for item in items)
        if at == 1 or writer.chance(0.4):
            name = rng.choice(names.split())
            properties[name], expected[name] = {"description": description} if described else {}, items
    if writer.chance(0.4):
        properties[name := writer.say("absent")], expected[name] = {}, []
    rng.shuffle(sentences)
    paragraphs = (" ".join(sentences[at : at + 6]) for at in range(0, len(sentences), 6))
    width = rng.choice([80, 2000, 2000])
    lists = {name: {"type": "array", "items": {"type": "string"}, **more} for name, more in properties.items()}
    return {
        "input": "\n\n".join(textwrap.fill(each, width, break_on_hyphens=False) for each in paragraphs),
        "schema": {"type": "object", "properties": lists},
        "expected": expected,
        "group": sorts[1][0],
    }
