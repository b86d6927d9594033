"""Texts in which every name of some types is marked."""

import json
import re
from collections.abc import Iterator, Mapping
from random import Random

from training.reader.example import Example
from training.sources.reading.labels import Mentions, labelled, passages, tagged_text, wordings
from training.sources.repositories import Clones, read_csv


def conll(
    repository: str, paths: Mapping[str, str], schema: str, clones: Clones, random: Random, length: int = 400
) -> Iterator[Example]:
    """A token and its tag on each line, or Universal NER's columns. `paths` gives each file's language."""
    for path, language in paths.items():
        columns, sentences = slice(1, 3) if path.endswith(".iob2") else slice(2), []
        for block in re.split(r"\n\s*\n", clones.read(repository, path).decode()):
            rows = [line.split()[columns] for line in block.splitlines() if not line.startswith("# ")]
            if rows and all(len(row) == 2 for row in rows):
                sentences.append(tagged_text(*zip(*(_contracted(rows) if language == "pt" else rows), strict=True)))
        for text, mentions in passages(sentences, length):
            if mentions or random.random() < 0.1:
                yield Example(text, labelled(wordings(schema), mentions, text), language, schema)


def _contracted(rows: list[list[str]]) -> list[list[str]]:
    """Treebanks split Portuguese contractions: "de o" is written "do"."""
    stems, merged = {"de": "d", "em": "n", "por": "pel", "a": "a"}, rows[:1]
    for token, tag in rows[1:]:
        previous = merged[-1][0]
        if previous.lower() in stems and token in ("o", "a", "os", "as") and not tag.startswith("B-"):
            word = (stems[previous.lower()] + token).replace("aa", "à")
            merged[-1] = [word.title() if previous.istitle() else word, merged[-1][1]]
        else:
            merged.append([token, tag])
    return merged


def meddocan(clones: Clones, random: Random) -> Iterator[Example]:
    """Spanish case reports with invented personal details: a form, then prose."""
    for split in ("train", "dev", "test"):
        files = clones.read_folder("PlanTL-GOB-ES/SPACCC_MEDDOCAN", f"corpus/{split}/brat")
        for path in (path for path in files if path.endswith(".ann")):
            report = files[path.replace(".ann", ".txt")].decode()
            marks = re.findall(r"^T\d+\t(\w+) (\d+) (\d+)\t(.*)", files[path].decode(), re.MULTILINE)
            if any(report[int(start) : int(end)] != value for _, start, end, value in marks):
                continue
            # Traits such as "only child" are marked as the patient's identifier too.
            marks = [mark for mark in marks if not mark[0].startswith("ID_") or re.search(r"\d", mark[3])]
            lines = []
            for line in re.finditer(r"[^\n\ufeff]+", report):
                at = line.start()
                places = ((key, (int(start) - at, int(end) - at)) for key, start, end, _ in marks)
                lines.append((line[0], [(key, span) for key, span in places if 0 <= span[0] < span[1] <= len(line[0])]))
            for text, mentions in passages(lines, random.randint(500, 1100), "\n"):
                if mentions:
                    yield Example(text, labelled(wordings("meddocan"), mentions, text), "es", "meddocan")


def presidio(clones: Clones, random: Random) -> Iterator[Example]:
    for row in json.loads(clones.read("microsoft/presidio-research", "data/synth_dataset_v2.json")):
        mentions = [(each["entity_type"], (each["start_position"], each["end_position"])) for each in row["spans"]]
        yield Example(row["full_text"], labelled(wordings("presidio"), mentions, row["full_text"]), group="presidio")


def tasteset(clones: Clones, random: Random) -> Iterator[Example]:
    """The ingredients of recipes."""
    for row in read_csv(clones, "taisti/TASTEset", "data/TASTEset.csv"):
        text, marks = row["ingredients"], json.loads(row["ingredients_entities"])
        mentions: Mentions = [(each["type"], (each["start"], each["end"])) for each in marks]
        if all(text[each["start"] : each["end"]] == each["entity"] for each in marks):
            yield Example(text, labelled(wordings("tasteset"), mentions, text), group="tasteset")
