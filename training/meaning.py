"""Distils a sentence embedder into the word vectors of `fieldwright.models.meaning`: `python -m training.meaning`.

Each word is embedded alone, and the principal components are kept. The words are the commonest of each language by
Robyn Speer's wordfreq, and those of this folder's documents that wordfreq knows. Nothing is random.
"""

import re
import tempfile
from pathlib import Path

import numpy as np
import torch
import wordfreq

from fieldwright.models import meaning
from fieldwright.models.reader.prompts import CLOSE, OPEN
from fieldwright.models.reader.store import MULTILINGUAL
from training.reader.pretrained import pretrained

WORDS = {"en": 17_000, "de": 9_000, "fr": 7_000, "es": 7_000, "it": 6_500, "nl": 6_500, "pt": 5_500, "pl": 7_500}
ALWAYS_WHOLE = 2_500
"""Past this rank, a plain inflection of a known word is left out, since lookup finds its stem."""
ENDINGS = ("s", "es", "e", "n", "en", "ed", "d", "a", "u", "m", "em", "ie", "ach", "ami", "ow", "ly", "t", "nt")
BATCH = 256


def vocabulary() -> dict[str, tuple[str, float]]:
    """Each folded word, with its commonest spelling and its highest frequency in any language."""
    chosen: dict[str, str] = {}
    for language, count in WORDS.items():
        goal = len(chosen) + count
        for rank, spelling in enumerate(wordfreq.iter_wordlist(language)):
            if spelling.isalpha() and len(folded := meaning.words(spelling)) == 1 and (word := folded[0]).isascii():
                stems = (word.removesuffix(ending) for ending in ENDINGS if word.endswith(ending))
                if rank < ALWAYS_WHOLE or not any(len(stem) > 4 and stem in chosen for stem in stems):
                    chosen.setdefault(word, spelling)
            if len(chosen) == goal:
                break
    frequencies = [wordfreq.get_frequency_dict(language) for language in WORDS]
    for path in sorted(Path(__file__).parent.rglob("*")):
        if path.suffix in (".ini", ".txt"):
            for spelling in re.findall(r"[^\W\d_]{3,}", path.read_text(encoding="utf-8").lower()):
                if any(spelling in known for known in frequencies):
                    chosen.setdefault(meaning.words(spelling)[0], spelling)
    return {word: (text, max(known.get(text, 0) for known in frequencies)) for word, text in chosen.items()}


@torch.no_grad()
def embedded(spellings: list[str]) -> np.ndarray:
    with tempfile.TemporaryDirectory() as folder:
        teacher, splitter = pretrained(MULTILINGUAL, 1, Path(folder))
    # The teacher knows a German noun or a name better with its capital, which shows in fewer pieces.
    inputs = [
        [OPEN, *min((splitter.split(text).ids for text in (word, word.title())), key=len), CLOSE] for word in spellings
    ]
    vectors = np.zeros((len(inputs), teacher.shape.width), np.float32)
    for length in sorted(set(map(len, inputs))):
        alike = [index for index, ids in enumerate(inputs) if len(ids) == length]
        print(f"{len(alike)} words of {length} tokens", flush=True)
        for at in range(0, len(alike), BATCH):
            batch = alike[at : at + BATCH]
            ids = torch.tensor([inputs[index] for index in batch])
            vectors[batch] = teacher.eval().encode(ids, torch.arange(length), torch.zeros_like(ids)).mean(1).numpy()
    return vectors


def write(known: dict[str, tuple[str, float]], vectors: np.ndarray) -> None:
    vectors = vectors / np.linalg.norm(vectors, axis=1, keepdims=True)
    vectors -= vectors.mean(axis=0)
    variances, axes = np.linalg.eigh(vectors.T @ vectors)
    kept = slice(-1, -meaning.DIMENSIONS - 1, -1)
    # Half-way whitening: the first components say how rare a word is more than what it means.
    reduced = vectors @ axes[:, kept] / variances[kept] ** 0.25
    records = np.zeros(len(known), meaning.RECORD)
    records["key"] = [meaning.key(word) for word in known]
    records["weight"] = [round(255 * 0.002 / (0.002 + frequency)) for _, frequency in known.values()]
    records["vector"] = np.round(127 * reduced / np.abs(reduced).max(axis=1, keepdims=True))
    np.save(meaning.FILE, records[np.unique(records["key"], return_index=True)[1]])


if __name__ == "__main__":
    known = vocabulary()
    write(known, embedded([spelling for spelling, _ in known.values()]))
