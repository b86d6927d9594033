"""The F1 of an encoder alone, with no ranker, on examples that it was not trained on."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence

import numpy as np
import torch

from fieldwright.models.reader.chances import span_chances
from fieldwright.models.reader.prompts import MOST_CHOICES, MOST_FIELDS, MOST_PASSAGE_TOKENS
from fieldwright.models.reader.tokens import Splitter
from training.reader.batches import Pass, answers, ask, packed, passes, tensors
from training.reader.descent import DEVICE
from training.reader.example import Example
from training.reader.network import Network

_WORTH_GIVING = 0.3


@torch.no_grad()
def f1(network: Network, splitter: Splitter, examples: Sequence[Example], most_fields: int = MOST_FIELDS) -> float:
    network.eval()
    texts, counts = {}, Counter()
    for example in examples:
        passage = splitter.split(example.text)
        if 0 < len(passage.ids) <= MOST_PASSAGE_TOKENS:
            labels = [label for label in example.labels if len(label.choices) <= MOST_CHOICES]
            asked = [ask(label, label.names[0], "".join(label.descriptions[:1])) for label in labels]
            texts |= {id(each): (each, example.text) for each in passes(splitter, passage, labels, asked, most_fields)}
    for rows in packed([each for each, _ in texts.values()], 4):
        logits = network(*(each.to(DEVICE) for each in tensors(rows)[:4])).cpu().numpy()
        for row, contents in enumerate(rows):
            at = field = 0
            for each in contents:
                own = logits[:, row, field : field + len(each.labels), at:]
                for right, given, wanted in _verdicts(each, texts[id(each)][1], own):
                    counts.update(right=right, all=given + wanted)
                at, field = at + len(each.ids), field + len(each.labels)
    return 2 * counts["right"] / max(counts["all"], 1)


def _verdicts(read: Pass, text: str, logits: np.ndarray) -> Iterator[tuple[int, int, int]]:
    prompt, passage, labels = read
    for label, choices, opens, closes in zip(labels, prompt.choices, *logits, strict=True):
        if choices:
            chances = np.diag(np.exp(opens[choices] - np.logaddexp.reduce(opens[choices], initial=0)))
        else:
            shift = len(prompt.ids)
            chances = span_chances(opens[passage.first + shift], closes[passage.last + shift], label.type == "list")

        def value(first: int, last: int, choices: list[int] = choices) -> object:
            return first if choices else re.sub(r"\W", "", text[passage.starts[first] : passage.ends[last]].casefold())

        shares = Counter()
        for first, last in zip(*np.nonzero(chances > 0.02), strict=True):
            shares[value(first, last)] += chances[first, last]
        most = None if label.type == "list" else 1
        given = {each for each, share in shares.most_common(most) if share > _WORTH_GIVING}
        wanted = {value(*place) for place in answers(label, passage)}
        yield len(given & wanted), len(given), min(len(wanted), most or len(wanted))
