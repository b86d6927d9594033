"""Texts with a class, or with statements that they confirm, deny or leave open."""

import json
from collections import defaultdict
from collections.abc import Iterator
from random import Random

from training.reader.example import Example, Label
from training.sources.reading.labels import YES_NO, json_lines, spellings, wordings
from training.sources.reading.slots import LANGUAGES, choice
from training.sources.repositories import Clones

_ANSWERS = {"entailment": "yes", "contradiction": "no", "neutral": None, "YES": "yes", "NO": "no", "DON'T KNOW": None}


def _rows(clones: Clones, repository: str, path: str) -> list[list[str]]:
    return [line.split("\t") for line in clones.read(repository, path).decode().splitlines()[1:]]


def clinc(clones: Clones, random: Random) -> Iterator[Example]:
    """A request's intent, among others of its domain. One in ten has an intent that is not offered."""
    intents = json.loads(clones.read("clinc/oos-eval", "data/domains.json"))
    domains = {intent: domain for domain, each in intents.items() for intent in each}
    for text, intent in json.loads(clones.read("clinc/oos-eval", "data/data_full.json"))["train"]:
        field, domain = wordings("actions")["action"], domains[intent]
        if random.random() < 0.1:
            others = intents[random.choice([each for each in intents if each != domain])]
            yield Example(text, (choice(field, "other", others, random),), group=domain)
        else:
            others = intents[domain] + ["other"] * (random.random() < 0.7)
            yield Example(text, (choice(field, intent, others, random),), group=domain)


def sib200(clones: Clones, random: Random) -> Iterator[Example]:
    for language, code in zip(LANGUAGES, ("eng", "deu", "fra", "spa", "ita", "nld", "por", "pol"), strict=True):
        rows = _rows(clones, "dadelani/sib-200", f"data/annotated/{code}_Latn/train.tsv")
        topics = sorted({topic for _, topic, _ in rows})
        for _, topic, text in rows:
            yield Example(text, (choice(wordings("actions")["topic"], topic, topics, random),), language, "topic")


def counterfactual_snli(clones: Clones, random: Random) -> Iterator[Example]:
    """Pairs of SNLI, and the same edited just enough to change the answer."""
    labels = defaultdict(list)
    for split in ("train", "dev", "test"):
        path = f"NLI/all_combined/{split}.tsv"
        for premise, statement, answer in _rows(clones, "acmi-lab/counterfactually-augmented-data", path):
            names = (statement, spellings(statement)[-1]) if len(statement) < 35 else (statement,)
            labels[premise].append(Label(names, "boolean", choices=YES_NO, choice=_ANSWERS[answer]))
    return (Example(premise, tuple(each), group="snli") for premise, each in labels.items())


def condaqa(clones: Clones, random: Random) -> Iterator[Example]:
    """Questions that turn on a negation, on a passage and on edits of it."""
    labels: dict[str, dict[str, Label]] = defaultdict(dict)
    for path in ("condaqa_dev", *(f"few-shot/test_splits/conda_fewshot_test_{number}" for number in range(1, 6))):
        for row in json_lines(clones.read("AbhilashaRavichander/CondaQA", f"data/{path}.json")):
            if row["label"] in _ANSWERS:
                question, answer = row["sentence2"], _ANSWERS[row["label"]]
                labels[row["sentence1"]][question] = Label((question,), "boolean", choices=YES_NO, choice=answer)
    return (Example(text, tuple(each.values()), group="condaqa") for text, each in labels.items())
