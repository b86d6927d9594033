"""Turns a model from the hub and its adapter into the files that the encoder loads, with numpy alone."""

import json
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

import numpy as np
import regex
from numpy.typing import NDArray
from safetensors import safe_open

Floats = NDArray[np.float32]

LINEARS = {
    "attend": ("attention.self.query", "attention.self.key", "attention.self.value"),
    "merge": ("attention.output.dense",),
    "widen": ("intermediate.dense",),
    "narrow": ("output.dense",),
}
"""Each linear map of a layer, by the adapter's name for it, and the hub's maps that it stacks."""
_NORMS = {"merged": "attention.output", "narrowed": "output"}
_COMMON_TOKENS = 30_000
_KEPT_TOKEN = regex.compile(r"[\p{Latin}\p{Common}]+|.")


def base_weights(source: Path) -> Iterator[tuple[str, Floats]]:
    """A BERT or RoBERTa model's weights, under the adapter's names."""
    config = json.loads((source / "config.json").read_bytes())
    prefix, first_position = ("roberta.", 2) if config["model_type"] == "roberta" else ("", 0)
    with safe_open(source / "model.safetensors", "np") as file:

        def get(name: str) -> Floats:
            return np.asarray(file.get_tensor(prefix + name), np.float32)

        yield "words", get("embeddings.word_embeddings.weight")
        positions = get("embeddings.position_embeddings.weight")[first_position:]
        yield "positions", positions + get("embeddings.token_type_embeddings.weight")[0]
        for part in ("weight", "bias"):
            yield f"embedded.{part}", get(f"embeddings.LayerNorm.{part}")
            for layer in range(config["num_hidden_layers"]):
                for name, stacked in LINEARS.items():
                    maps = [get(f"encoder.layer.{layer}.{each}.{part}") for each in stacked]
                    yield f"{layer}.{name}.{part}", np.concatenate(maps)
                for name, hub in _NORMS.items():
                    yield f"{layer}.{name}.{part}", get(f"encoder.layer.{layer}.{hub}.LayerNorm.{part}")


def write_tokenizer(source: Path, target: Path) -> list[int]:
    """The tokenizer, fit to be given one piece at a time, and the rows of the hub's word table that it keeps.

    Rare words of other scripts are left to be spelled out, which saves a process 200 MB.
    """
    tokenizer = json.loads((source / "tokenizer.json").read_bytes()) | {
        "truncation": None,
        "padding": None,
        "added_tokens": [],
    }
    model = tokenizer["model"]
    kept = list(range(len(model["vocab"])))
    if model["type"] == "Unigram":
        kept = [row for row in kept if row < _COMMON_TOKENS or _KEPT_TOKEN.fullmatch(model["vocab"][row][0])]
        model["vocab"] = [model["vocab"][row] for row in kept]
        tokenizer["pre_tokenizer"] = {"type": "Metaspace", "replacement": "▁", "prepend_scheme": "never"}
    target.write_text(json.dumps(tokenizer, ensure_ascii=False), "utf-8")
    return kept


def convert(source: Path, adapter_file: Path, target: Path) -> None:
    """The graph in the adapter's file finds each of its weights in the file of that name."""
    kept = write_tokenizer(source, target / "tokenizer.json")
    with np.load(adapter_file) as adapter:
        (target / "graph.onnx").write_bytes(adapter["graph"].tobytes())
        for name in ("head.weight", "head.bias"):
            _unpack(adapter, name).T.tofile(target / name)
        for name, weight in base_weights(source):
            if name == "words":
                np.save(target / name, weight.astype(np.float16)[kept])
            elif name == "positions":
                np.save(target / name, weight)
            elif weight.ndim == 1:
                _unpack(adapter, name).tofile(target / name)
            else:
                changed = weight + _unpack(adapter, f"{name}.up") @ _unpack(adapter, f"{name}.down")
                _write_rounded(changed, _unpack(adapter, f"{name}.peaks"), target / name)


def _write_rounded(weight: Floats, peaks: Floats, path: Path) -> None:
    """A linear map in 8 bits. Its inputs are rounded too, and a few dwarf the rest, so the weights share that."""
    spread = np.sqrt(np.maximum(peaks, np.median(peaks) / 2))
    widened = weight * spread
    scales = np.abs(widened).max(axis=1) / 127 + np.float32(1e-12)
    np.rint(widened.T / scales).astype(np.int8).tofile(path)
    scales.tofile(f"{path}.scales")
    (1 / spread).tofile(f"{path}.inputs")


def _unpack(adapter: Mapping[str, Any], name: str) -> Floats:
    return np.asarray(adapter[name] * adapter.get(f"{name}.step", 1), np.float32)
