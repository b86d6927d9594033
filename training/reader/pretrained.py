"""An encoder as the hub has it."""

import json
from pathlib import Path

import torch

from fieldwright.models.reader.convert import base_weights, write_tokenizer
from fieldwright.models.reader.store import BASES, download
from fieldwright.models.reader.tokens import Splitter
from training.reader.graph import Shape
from training.reader.network import Network


def pretrained(name: str, rank: int, scratch: Path) -> tuple[Network, Splitter]:
    model = download(BASES[name])
    config, base = json.loads((model / "config.json").read_bytes()), dict(base_weights(model))
    base["words"] = base["words"][write_tokenizer(model, scratch / "tokenizer.json")]
    sizes = (config[key] for key in ("num_hidden_layers", "hidden_size", "num_attention_heads", "layer_norm_eps"))
    torch.manual_seed(0)
    return Network(base, Shape(*sizes), rank), Splitter(scratch / "tokenizer.json")
