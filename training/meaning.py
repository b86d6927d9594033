"""Distils a sentence embedder into the word vectors of `fieldwright.models.meaning`: `python -m training.meaning`.

Each word is embedded alone, and the principal components are kept. The words are the commonest of each language by
Robyn Speer's wordfreq, and those of this folder's documents that wordfreq knows. Nothing is random.
"""

import json
import re
import tempfile
from pathlib import Path

import ctranslate2
import numpy as np
import wordfreq
from ctranslate2 import specs
from huggingface_hub import snapshot_download
from safetensors.numpy import load_file
from tokenizers import Tokenizer

from fieldwright.models import meaning
from fieldwright.models.reader.convert import SPAN_LINEARS

TEACHER = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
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


def teacher(source: Path, target: str) -> ctranslate2.Encoder:
    config, weights = json.loads((source / "config.json").read_bytes()), load_file(source / "model.safetensors")

    def set_norm(norm, name: str) -> None:
        norm.gamma, norm.beta = (weights[f"{name}.LayerNorm.{part}"] for part in ("weight", "bias"))

    encoder = specs.TransformerEncoderSpec(
        config["num_hidden_layers"],
        config["num_attention_heads"],
        pre_norm=False,
        activation=specs.Activation.GELU,
        layernorm_embedding=True,
    )
    words, positions, types = (
        weights[f"embeddings.{name}_embeddings.weight"] for name in ("word", "position", "token_type")
    )
    encoder.scale_embeddings = False
    encoder.embeddings[0].weight, encoder.position_encodings.encodings = words, positions + types[0]
    set_norm(encoder.layernorm_embedding, "embeddings")
    for index, layer in enumerate(encoder.layer):
        linears = (*layer.self_attention.linear, layer.ffn.linear_0, layer.ffn.linear_1)
        for stacked, linear in zip(SPAN_LINEARS.values(), linears, strict=True):
            linear.weight, linear.bias = (
                np.concatenate([weights[f"encoder.layer.{index}.{name}.{part}"] for name in stacked])
                for part in ("weight", "bias")
            )
        set_norm(layer.self_attention.layer_norm, f"encoder.layer.{index}.attention.output")
        set_norm(layer.ffn.layer_norm, f"encoder.layer.{index}.output")
    spec = specs.TransformerEncoderModelSpec(encoder)
    spec.register_vocabulary([str(index) for index in range(len(words))])
    spec.config.layer_norm_epsilon = config["layer_norm_eps"]
    spec.validate()
    spec.optimize(quantization="int8")
    spec.save(target)
    return ctranslate2.Encoder(target, compute_type="int8", intra_threads=1)


def embedded(spellings: list[str]) -> np.ndarray:
    source = Path(snapshot_download(TEACHER, allow_patterns=["*.json", "model.safetensors"]))
    tokenizer = Tokenizer.from_file(source / "tokenizer.json").compile()
    with tempfile.TemporaryDirectory() as folder:
        encoder = teacher(source, folder)
    # The teacher knows a German noun or a name better with its capital, which shows in fewer pieces.
    inputs = [
        [0, *min((tokenizer.encode(text, add_special_tokens=False).ids for text in (word, word.title())), key=len), 2]
        for word in spellings
    ]
    vectors = np.zeros((len(inputs), 384), np.float32)
    for length in sorted(set(map(len, inputs))):
        alike = [index for index, ids in enumerate(inputs) if len(ids) == length]
        print(f"{len(alike)} words of {length} tokens", flush=True)
        for at in range(0, len(alike), BATCH):
            batch = alike[at : at + BATCH]
            vectors[batch] = np.asarray(encoder.forward_batch([inputs[i] for i in batch]).last_hidden_state).mean(1)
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
