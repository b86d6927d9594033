"""Turns the hub's weights into int8 CTranslate2 models, with numpy alone."""

import json
import shutil
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
from ctranslate2 import specs
from numpy.typing import NDArray
from safetensors.numpy import load_file
from tokenizers import Tokenizer

Weights = Mapping[str, NDArray[np.float32]]

SPAN_LINEARS = {
    "attend": ("attention.self.query", "attention.self.key", "attention.self.value"),
    "merge": ("attention.output.dense",),
    "widen": ("intermediate.dense",),
    "narrow": ("output.dense",),
}
"""Each linear map of a RoBERTa layer, by the adapter's name for it, and the hub's maps that it stacks."""


def span_linear(weights: Weights, layer: int, name: str, part: str) -> NDArray[np.float32]:
    """The `weight` or `bias` of one of `SPAN_LINEARS`."""
    return np.concatenate([weights[f"roberta.encoder.layer.{layer}.{hub}.{part}"] for hub in SPAN_LINEARS[name]])


def convert_spans(source: Path, adapter_file: Path, target: Path) -> None:
    """Build the span model: RoBERTa with the low-rank adapter added to its weights."""
    config, weights = json.loads((source / "config.json").read_bytes()), load_file(source / "model.safetensors")
    with np.load(adapter_file) as stored:
        adapter = {name: array.astype(np.float32) for name, array in stored.items()}

    def set_norm(norm: Any, name: str) -> None:
        norm.gamma, norm.beta = (weights[f"roberta.{name}.LayerNorm.{part}"] for part in ("weight", "bias"))

    encoder = specs.TransformerEncoderSpec(
        config["num_hidden_layers"],
        config["num_attention_heads"],
        pre_norm=False,
        activation=specs.Activation.GELU,
        layernorm_embedding=True,
    )
    words, positions, types = (
        weights[f"roberta.embeddings.{name}_embeddings.weight"] for name in ("word", "position", "token_type")
    )
    encoder.scale_embeddings = False
    encoder.embeddings[0].weight = words
    encoder.position_encodings.encodings = positions[config["pad_token_id"] + 1 :] + types[0]
    set_norm(encoder.layernorm_embedding, "embeddings")
    for index, layer in enumerate(encoder.layer):
        linears = (*layer.self_attention.linear, layer.ffn.linear_0, layer.ffn.linear_1)
        for name, linear in zip(SPAN_LINEARS, linears, strict=True):
            change = adapter[f"{index}.{name}.up"] @ adapter[f"{index}.{name}.down"]
            linear.weight = span_linear(weights, index, name, "weight") + change
            linear.bias = span_linear(weights, index, name, "bias")
        set_norm(layer.self_attention.layer_norm, f"encoder.layer.{index}.attention.output")
        set_norm(layer.ffn.layer_norm, f"encoder.layer.{index}.output")

    spec = specs.TransformerEncoderModelSpec(encoder)
    spec.register_vocabulary(_vocabulary(source, len(words)))
    spec.config.layer_norm_epsilon = config["layer_norm_eps"]
    _save(spec, source, target)
    np.savez(target / "head.npz", weight=adapter["head.weight"], bias=adapter["head.bias"])


def convert_judge(source: Path, target: Path) -> None:
    """Build the judge: T5 as it stands on the hub."""
    config, weights = json.loads((source / "config.json").read_bytes()), load_file(source / "model.safetensors")
    spec = specs.TransformerSpec.from_config(
        (config["num_layers"], config["num_decoder_layers"]),
        config["num_heads"],
        pre_norm=True,
        activation=specs.Activation.GELUTanh,
        ffn_glu=True,
        relative_attention_bias=True,
        rms_norm=True,
    )
    spec.encoder.embeddings[0].weight = spec.decoder.embeddings.weight = weights["shared.weight"]
    spec.decoder.projection.weight = weights["lm_head.weight"]
    for side in ("encoder", "decoder"):
        _set_t5_stack(getattr(spec, side), side, weights, config["relative_attention_max_distance"])

    vocabulary = _vocabulary(source, config["vocab_size"])
    spec.register_source_vocabulary(vocabulary)
    spec.register_target_vocabulary(vocabulary)
    spec.config.bos_token = spec.config.decoder_start_token = vocabulary[config["decoder_start_token_id"]]
    _save(spec, source, target)


def _set_t5_stack(stack: Any, side: str, weights: Weights, max_distance: int) -> None:
    def set_attention(attention: Any, sublayer: str, name: str, groups: tuple[str, ...]) -> None:
        attention.queries_scale = 1.0
        attention.layer_norm.gamma = weights[f"{sublayer}.layer_norm.weight"]
        for linear, group in zip(attention.linear, groups, strict=True):
            linear.weight = np.concatenate([weights[f"{sublayer}.{name}.{letter}.weight"] for letter in group])

    stack.scale_embeddings = False
    stack.layer_norm.gamma = weights[f"{side}.final_layer_norm.weight"]
    position_bias = weights[f"{side}.block.0.layer.0.SelfAttention.relative_attention_bias.weight"]
    for index, layer in enumerate(stack.layer):
        block = f"{side}.block.{index}.layer"
        set_attention(layer.self_attention, f"{block}.0", "SelfAttention", ("qkv", "o"))
        layer.self_attention.relative_attention_bias = position_bias
        layer.self_attention.relative_attention_max_distance = np.int32(max_distance)
        if side == "decoder":
            set_attention(layer.attention, f"{block}.1", "EncDecAttention", ("q", "kv", "o"))
        feed = f"{block}.{2 if side == 'decoder' else 1}"
        layer.ffn.layer_norm.gamma = weights[f"{feed}.layer_norm.weight"]
        layer.ffn.linear_0.weight, layer.ffn.linear_0_noact.weight, layer.ffn.linear_1.weight = (
            weights[f"{feed}.DenseReluDense.{name}.weight"] for name in ("wi_0", "wi_1", "wo")
        )


def _vocabulary(source: Path, size: int) -> list[str]:
    """The tokens in order of id. A model's table may have more rows than its tokenizer has tokens."""
    ids = Tokenizer.from_file(source / "tokenizer.json").compile().get_vocab()
    tokens = {index: token for token, index in ids.items()}
    return [tokens.get(index, f"<unused_{index}>") for index in range(size)]


def _save(spec: Any, source: Path, target: Path) -> None:
    spec.validate()
    spec.optimize(quantization="int8")
    target.mkdir()
    spec.save(str(target))
    shutil.copyfile(source / "tokenizer.json", target / "tokenizer.json")
