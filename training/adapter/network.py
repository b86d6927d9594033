"""The span model in torch: frozen int8 weights, with a trainable low-rank change to each linear map."""

import math
from pathlib import Path

import torch
from safetensors.numpy import load_file
from torch import Tensor, nn
from torch.nn import functional

from fieldwright.models.reader.convert import SPAN_LINEARS, Weights, span_linear
from fieldwright.models.reader.tokens import PAD

RANK = 12
LAYERS = 6
HEADS = 12


class Int8Product:
    """Multiplies by a fixed matrix in int8, which doubles the speed of training on a CPU."""

    def __init__(self, weight: Tensor) -> None:
        self.weight = weight
        self.packed = None

    def __call__(self, rows: Tensor) -> Tensor:
        if self.packed is None:
            # A few of RoBERTa's channels dwarf the rest. Half of their scale is moved into the weights.
            peaks = rows.abs().amax(0)
            self.channels = peaks.clamp(min=peaks.median()).sqrt()
            self.channels /= self.channels.median()
            weight = (self.weight * self.channels).contiguous()
            zeros = torch.zeros(len(weight), dtype=torch.long)
            self.packed = torch.ops.quantized.linear_prepack(
                torch.quantize_per_channel(weight, weight.abs().amax(1) / 127, zeros, 0, torch.qint8), None
            )
        rows = rows / self.channels
        scales = torch.maximum(rows.amax(1, keepdim=True), -rows.amin(1, keepdim=True)).clamp(min=1e-20)
        return torch.ops.quantized.linear_dynamic(rows.div_(scales), self.packed, True).mul_(scales)


class FrozenProduct(torch.autograd.Function):
    @staticmethod
    def forward(context, rows: Tensor, product: Int8Product, transposed: Int8Product) -> Tensor:
        context.transposed = transposed
        return product(rows)

    @staticmethod
    def backward(context, gradient: Tensor) -> tuple[Tensor, None, None]:
        return context.transposed(gradient), None, None


class Adapted(nn.Module):
    def __init__(self, weights: Weights, layer: int, name: str) -> None:
        super().__init__()
        weight, self.bias = (torch.from_numpy(span_linear(weights, layer, name, part)) for part in ("weight", "bias"))
        self.products = Int8Product(weight), Int8Product(weight.T)
        outputs, inputs = weight.shape
        self.down = nn.Parameter(torch.randn(RANK, inputs) / math.sqrt(inputs))
        self.up = nn.Parameter(torch.zeros(outputs, RANK))

    def forward(self, rows: Tensor) -> Tensor:
        return FrozenProduct.apply(rows, *self.products).add_(self.bias).addmm_(rows @ self.down.T, self.up.T)


class SpanNetwork(nn.Module):
    """Gives each token the logits of opening an answer, closing one and lying inside one."""

    def __init__(self, source: Path) -> None:
        super().__init__()
        weights = load_file(source / "model.safetensors")
        self.frozen = {name.removeprefix("roberta."): torch.from_numpy(array) for name, array in weights.items()}
        for layer in range(LAYERS):
            self.add_module(str(layer), nn.ModuleDict({name: Adapted(weights, layer, name) for name in SPAN_LINEARS}))
        ends = self.frozen["qa_outputs.weight"]
        self.head = nn.Linear(ends.shape[1], 3)
        self.head.weight.data = torch.cat([ends, ends.mean(0, keepdim=True)])
        self.head.bias.data = torch.zeros(3)

    def norm(self, rows: Tensor, name: str) -> Tensor:
        scale, shift = (self.frozen[f"{name}.LayerNorm.{part}"] for part in ("weight", "bias"))
        return functional.layer_norm(rows, scale.shape, scale, shift)

    def forward(self, ids: Tensor) -> Tensor:
        size, length = ids.shape
        words, positions, types = (
            self.frozen[f"embeddings.{name}_embeddings.weight"] for name in ("word", "position", "token_type")
        )
        rows = self.norm(words[ids] + positions[PAD + 1 : PAD + 1 + length] + types[0], "embeddings").flatten(0, 1)
        visible = (ids != PAD)[:, None, None, :]
        for layer in range(LAYERS):
            maps = self.get_submodule(str(layer))
            queries, keys, values = maps["attend"](rows).view(size, length, 3, HEADS, -1).permute(2, 0, 3, 1, 4)
            attended = functional.scaled_dot_product_attention(queries, keys, values, visible)
            merged = maps["merge"](attended.transpose(1, 2).reshape(size * length, -1))
            rows = self.norm(rows + merged, f"encoder.layer.{layer}.attention.output")
            rows = self.norm(
                rows + maps["narrow"](functional.gelu(maps["widen"](rows))), f"encoder.layer.{layer}.output"
            )
        return self.head(rows).view(size, length, 3)
