"""Sentences with the roles of an event, or the facts about a subject."""

import gzip
import json
import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import replace
from random import Random
from typing import Any

from lxml import etree

from training.reader.example import Example, Label
from training.sources.reading.labels import (
    Mentions,
    Span,
    detokenised,
    filled,
    json_lines,
    labelled,
    occurrences,
    spellings,
    wordings,
)
from training.sources.repositories import Clones


def geneva(clones: Clones, random: Random) -> Iterator[Example]:
    """FrameNet's roles. A name includes the event's word, since a sentence tells of several events."""
    ontology = json.loads(clones.read("PlusLabNLP/GENEVA", "meta_data/event_ontology.json"))
    paths = (f"data_time_place/{split}.json" for split in ("val", "test"))
    rows = [row for path in paths for row in json_lines(clones.read("PlusLabNLP/GENEVA", path))]
    roles: dict[str, Counter[str]] = defaultdict(Counter)
    for event in (event for row in rows for event in row["event_mentions"]):
        roles[event["event_type"]].update(each["role"] for each in event["arguments"])
    for row in (row for row in rows if "``" not in row["sentence"] and "''" not in row["sentence"]):
        text, places = detokenised(row["tokens"], ["-"])
        spans = {each["id"]: (places[each["start"]][0], places[each["end"] - 1][1]) for each in row["entity_mentions"]}
        kinds, labels = [event["event_type"] for event in row["event_mentions"]], []
        for event in row["event_mentions"]:
            kind, word = event["event_type"], event["trigger"]["text"].lower()
            if kinds.count(kind) > 1 or not event["arguments"]:
                continue
            for role, _ in roles[kind].most_common(5):
                name, about = spellings(role)[0], ontology.get(kind, {}).get("arguments", {}).get(role, {})
                names = (f"{name} ({word})", spellings(f"{kind} {role}")[-1], f'{name} of "{word}"')
                descriptions = tuple(filter(None, [about.get("arg_desc", "").split(". ")[0][:160]]))
                found = (spans[each["entity_id"]] for each in event["arguments"] if each["role"] == role)
                labels.append(filled(Label(names, "text", descriptions), found, text))
        yield Example(text, tuple(labels), group="geneva")


def fewrel(clones: Clones, random: Random) -> Iterator[Example]:
    """One Wikidata relation of a subject. Others of the sentence are not labelled."""
    relations = json.loads(clones.read("thunlp/FewRel", "data/pid2name.json"))
    for relation, rows in json.loads(clones.read("thunlp/FewRel", "data/val_wiki.json")).items():
        name, description = relations[relation]
        for row in rows:
            text, places = detokenised(row["tokens"], ["-"])
            head, tail = ((places[row[end][2][0][0]][0], places[row[end][2][0][-1]][1]) for end in "ht")
            subject = text[slice(*head)]
            names = (f"{subject}: {name}", f"{name} ({subject})")
            yield Example(text, (Label(names, "text", (description[:160],), (tail,)),), group=relation)


def tekgen(clones: Clones, random: Random) -> Iterator[Example]:
    """Wikipedia's sentences with Wikidata's facts. Those are incomplete, so no field is null."""
    for path, content in clones.read_folder("cenguix/Text2KGBench", "data/wikidata_tekgen/ground_truth").items():
        for row in json_lines(content):
            text, spans = row["sent"], defaultdict[str, list[Span]](list)
            for fact in row["triples"]:
                value = re.sub(r"^01 January (?=\d+$)", "", fact["obj"])
                if occurrences(fact["sub"], text) and value.lower() not in fact["sub"].lower():
                    spans[fact["rel"]] += occurrences(value, text)
            labels = (filled(Label(spellings(relation)), each, text) for relation, each in spans.items() if each)
            yield Example(text, tuple(labels), group=path.split("_")[2])


def dart(clones: Clones, random: Random) -> Iterator[Example]:
    """Sentences that people wrote about a table's row, under its column headings. WebNLG and E2E are left out."""
    for split in ("dev", "test"):
        content = clones.read("Yale-LILY/dart", f"data/v1.1.1/dart-v1.1.1-full-{split}.xml")
        for entry in etree.fromstring(content).iter("entry"):
            facts = [str(each.text).split(" | ")[1:] for each in entry.iter("mtriple")]
            for sentence in (each for each in entry.iter("lex") if each.get("comment", "").startswith("Wiki")):
                text, spans = sentence.text or "", defaultdict[str, list[Span]](list)
                for heading, value in (fact for fact in facts if len(fact) == 2):
                    if re.match(r"[^\W\d]{2}", heading):
                        spans[heading] += occurrences(value, text)
                labels = (filled(Label(spellings(heading)), each, text) for heading, each in spans.items() if each)
                yield Example(text, tuple(labels), group="dart")


def relx(clones: Clones, random: Random) -> Iterator[Example]:
    """A relation between two names, in parallel sentences. Relations that are often mislabelled have no wording."""
    fields = wordings("relx")
    for language in ("en", "de", "es", "fr"):
        content = clones.read("boun-tabi/RELX", f"Datasets/RELX/RELX_{language}.txt").decode()
        for marked, relation, head, tail in re.findall(r'\t"(.*)"\s+(\w+:\S+)\((e\d),(e\d)\)', content):
            names = {tag: name.strip() for tag, name in re.findall(r"<(e\d)>(.*?)</e\d>", marked)}
            text = detokenised(re.sub(r"</?e\d>", "", marked).split())[0]
            text = re.sub(r"\b([dl]') ", r"\1", text)
            if relation in fields and len(names) == 2 and (spans := occurrences(names[tail], text)):
                field = fields[relation]
                worded = tuple(name.format(names[head]) for name in field.names)
                yield Example(text, (replace(field, names=worded, spans=spans),), language, relation)


def phee(clones: Clones, random: Random) -> Iterator[Example]:
    """Sentences of medical case reports that tell of one adverse effect of a drug."""
    for row in json_lines(clones.read("ZhaoyueSun/PHEE", "data/json/test.json")):
        events, text = row["annotations"][0]["events"], row["context"]
        if [event["event_type"] for event in events] == ["Adverse_event"]:
            yield Example(text, labelled(wordings("phee"), _arguments(events[0]), text), group="adverse event")


def _arguments(parent: dict[str, Any]) -> Mentions:
    mentions: Mentions = []
    for role, argument in parent.items():
        if isinstance(argument, dict):
            for parts, starts in zip(argument["text"], argument["start"], strict=True):
                mentions.append(
                    (role, (min(starts), max(at + len(part) for at, part in zip(starts, parts, strict=True))))
                )
            mentions += _arguments(argument)
    return mentions


def mobie(clones: Clones, random: Random) -> Iterator[Example]:
    """German traffic reports that tell of one event."""
    for split in ("dev", "test"):
        for row in json_lines(gzip.decompress(clones.read("DFKI-NLP/MobIE", f"v1_20210811/{split}.jsonl.gz"))):
            events, text = row["relationMentions"] or [], row["text"]
            # Offsets count UTF-16 units.
            if len(events) == 1 and max(text) <= "\uffff":
                places = ((each["role"], each["conceptMention"]["span"]) for each in events[0]["args"])
                mentions = [(role, (span["start"], span["end"])) for role, span in places]
                yield Example(text, labelled(wordings("mobie"), mentions, text), "de", "traffic event")
