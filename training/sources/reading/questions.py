"""Passages with questions whose answers stand in them, or do not."""

import csv
import gzip
import html
import io
import json
import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import cache
from random import Random
from typing import Any

import lxml.html

from training.reader.example import Example, Label
from training.sources.reading.labels import detokenised, occurrences
from training.sources.repositories import Clones


def squad(clones: Clones, random: Random) -> Iterator[Example]:
    """The dev sets of 2.0 and 1.1, from the pages that show them."""
    for title, text, questions in _squad_pages(clones):
        labels = []
        for _, question, answers in questions:
            spans = occurrences(max(answers, key=answers.count), text) if answers else ()
            if spans or not answers:
                labels.append(Label((question,), "question", spans=spans))
        yield Example(text, tuple(labels), group=title)


@cache
def _squad_pages(clones: Clones) -> list[tuple[str, str, list[tuple[str, str, list[str]]]]]:
    pages: dict[str, bytes] = {}
    for version in ("1.1", "v2.0"):
        pages |= clones.read_folder("rajpurkar/SQuAD-explorer", f"explore/{version}/dev")
    return [
        (
            name.removesuffix(".html"),
            paragraph.findtext(".//pre"),
            [
                (
                    each.get("data-id"),
                    each.findtext(".//strong").strip(),
                    [answer.text_content() for answer in each.find_class("answer")],
                )
                for each in paragraph.find_class("qa-wrap")
            ],
        )
        for name, page in pages.items()
        for paragraph in lxml.html.fromstring(page.decode()).find_class("para-wrap")
    ]


def translated_squad(repository: str, paths: Mapping[str, str], clones: Clones, random: Random) -> Iterator[Example]:
    """A question's English original is a second wording of it, since schemas are often in English."""
    english = {key: question for *_, questions in _squad_pages(clones) for key, question, _ in questions}
    yield from squad_format(repository, paths, clones, random, english)


def squad_format(
    repository: str, paths: Mapping[str, str], clones: Clones, random: Random, english: Mapping[str, str] | None = None
) -> Iterator[Example]:
    """`paths` gives each file's language. A passage that is in several files has the questions of all."""
    found: dict[tuple[str, str, str], dict[str, Label]] = defaultdict(dict)
    for path, language in paths.items():
        content = clones.read(repository, path)
        for article in json.loads(gzip.decompress(content) if path.endswith(".gz") else content)["data"]:
            for paragraph in article["paragraphs"]:
                text = html.unescape(paragraph["context"]).lstrip("\ufeff")
                for each in paragraph["qas"]:
                    if label := _question(each, text, (english or {}).get(each.get("id"))):
                        found[text, language, article["title"]][label.names[0]] = label
    examples = [Example(text, tuple(labels.values()), *rest) for (text, *rest), labels in found.items()]
    return _with_unanswerable(examples, random)


def _question(entry: dict[str, Any], text: str, original: str | None) -> Label | None:
    names = tuple(filter(None, [html.unescape(entry["question"]).strip(), original]))
    if entry.get("is_impossible"):
        return Label(names, "question")
    answers = [
        (html.unescape(each["text"]).strip(" ,.;:"), each["answer_start"]) for each in entry["answers"] if each["text"]
    ]
    if not answers or not names:
        return None
    answer, start = max(answers, key=lambda each: sum(each[0] == other for other, _ in answers))
    nearest = sorted(occurrences(answer, text), key=lambda span: abs(span[0] - start))[:1]
    return Label(names, "question", spans=tuple(nearest)) if nearest else None


def _with_unanswerable(examples: list[Example], random: Random) -> Iterator[Example]:
    """Adds a question on another passage of the article, if this one has no word of its answer."""
    asked = defaultdict(list)
    for example in examples:
        for label in example.labels:
            if label.spans:
                answer = example.text[slice(*label.spans[0])].lower()
                asked[example.language, example.group].append((label, re.findall(r"\w{4,5}|\d+", answer) or [answer]))
    for example in examples:
        article = asked[example.language, example.group]
        others = random.sample(article, min(2, len(article)))
        absent = [label for label, stems in others if not any(stem in example.text.lower() for stem in stems)]
        yield replace(example, labels=(*example.labels, *(replace(label, spans=()) for label in absent[:1])))


def qamr(clones: Clones, random: Random) -> Iterator[Example]:
    """Only answers that a second annotator gave too."""

    def rows(path: str) -> list[list[str]]:
        return [line.split("\t") for line in clones.read("uwnlp/qamr", f"data/{path}.tsv").decode().splitlines()]

    sentences = {key: detokenised(tokens.split(" ")) for key, tokens in rows("wiki-sentences")}
    labels = defaultdict(list)
    for key, *_, question, answer, first, second in rows("filtered/dev") + rows("filtered/test"):
        tokens, places = sorted(map(int, answer.split())), sentences[key][1]
        if answer in {first.partition(":")[2], second.partition(":")[2]} and tokens[-1] - tokens[0] < len(tokens):
            labels[key].append(Label((question,), "question", spans=((places[tokens[0]][0], places[tokens[-1]][1]),)))
    examples = [
        Example(sentences[key][0], tuple(random.sample(each, min(8, len(each)))), group=key.split(":")[2])
        for key, each in labels.items()
    ]
    return _with_unanswerable(examples, random)


def fairytaleqa(clones: Clones, random: Random) -> Iterator[Example]:
    """Questions on one section of a story, whose answer stands in it once."""

    def tables(folder: str) -> dict[str, list[dict[str, str]]]:
        files = clones.read_folder("uci-soe/FairytaleQAData", f"data-by-train-split/{folder}/train")
        return {
            path.rpartition("-")[0]: list(csv.DictReader(io.StringIO(each.decode()))) for path, each in files.items()
        }

    asked, examples = tables("questions"), []
    for story, sections in tables("section-stories").items():
        for section in sections:
            text, labels = " ".join(section["text"].split()), []
            for row in asked.get(story, []):
                if row["cor_section"] == section["section"]:
                    spans = occurrences(row["answer1"].strip(" ."), text)
                    labels += [Label((row["question"],), "question", spans=spans)] if len(spans) == 1 else []
            examples += [Example(text, tuple(labels), group=story)] if labels else []
    return _with_unanswerable(examples, random)


def covid_qa(clones: Clones, random: Random) -> Iterator[Example]:
    """Paragraphs of research papers."""
    content, examples = clones.read("deepset-ai/COVID-QA", "data/question-answering/200423_covidQA.json"), []
    for number, paper in enumerate(each["paragraphs"][0] for each in json.loads(content)["data"]):
        answers = {each["question"].strip(): each["answers"][0]["text"].strip(" ,.") for each in paper["qas"]}
        unique = {question: answer for question, answer in answers.items() if paper["context"].count(answer) == 1}
        for text in paper["context"].splitlines():
            found = {question: occurrences(answer, text) for question, answer in unique.items() if answer in text}
            labels = tuple(Label((question,), "question", spans=spans) for question, spans in found.items() if spans)
            examples += [Example(text, labels, group=f"paper {number}")] if labels else []
    return _with_unanswerable(examples, random)


def tatqa(clones: Clones, random: Random) -> Iterator[Example]:
    """Tables and paragraphs of annual reports. An answer must stand there once, and need no comparison."""
    for split in ("dev", "test_gold"):
        for report in json.loads(clones.read("NExTplusplus/TAT-QA", f"dataset_raw/tatqa_dataset_{split}.json")):
            gap = random.choice(["   ", " | ", "\t"])
            table = "\n".join(gap.join(row) for row in report["table"]["table"])
            paragraphs = {str(each["order"]): each["text"] for each in report["paragraphs"]}
            labels = defaultdict(list)
            for each in report["questions"]:
                if "span" not in each["answer_type"] or each.get("req_comparison"):
                    continue
                related = "\n".join(paragraphs.get(order, "") for order in each.get("rel_paragraphs", []))
                text = related if each["answer_from"] == "text" else table
                spans = [occurrences(answer, text) for answer in each["answer"]]
                if all(len(places) == 1 for places in spans):
                    kind: Any = "list" if spans[1:] else "question"
                    labels[text].append(Label((each["question"],), kind, spans=sum(spans, ())))
            yield from (Example(text, tuple(each), group=report["table"]["uid"]) for text, each in labels.items())
