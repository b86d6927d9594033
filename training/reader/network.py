"""The encoder in torch: frozen weights, with a trainable low-rank change to each linear map."""

from collections.abc import Callable, Mapping, Sequence

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from training.reader.graph import Shape

_PRECISION = torch.bfloat16 if torch.cuda.is_available() or torch.cpu._is_avx512_bf16_supported() else torch.float32
_SHORT_ROW = 64
_STEPS_PER_DEVIATION = 8
"""How finely the low-rank factors are stored."""


class Network(nn.Module):
    def __init__(self, base: Mapping[str, np.ndarray], shape: Shape, rank: int) -> None:
        super().__init__()
        self.shape = shape
        self._peaks: dict[str, Tensor] = {}
        head = nn.Linear(shape.width, shape.outputs)
        # Few tokens open a value. Unless the head starts out knowing that, the first steps make all tokens alike.
        head.bias.data[[0, shape.outputs // 2]] = torch.tensor([6.0, -7.0])
        trained = {"head.weight": head.weight.data / 2, "head.bias": head.bias.data}
        for name, weight in base.items():
            if weight.ndim == 1:
                trained[name] = torch.tensor(weight)
                continue
            self.register_buffer(
                _key(name),
                torch.tensor(weight, dtype=_PRECISION if name.endswith(".weight") else None),
                persistent=False,
            )
            if name.endswith(".weight"):
                trained[f"{name}.up"] = torch.zeros(len(weight), rank)
                trained[f"{name}.down"] = torch.randn(rank, weight.shape[1]) / weight.shape[1] ** 0.5
        self.trained = nn.ParameterDict({_key(name): value for name, value in trained.items()})

    def encode(self, ids: Tensor, positions: Tensor, passes: Tensor) -> Tensor:
        """Each row holds several passes, and `passes` numbers them so that none attends to another."""
        attend = _attention(passes)
        states = self._norm("embedded", self.words[ids] + self.positions[positions])
        for layer in range(self.shape.layers):
            attended = attend(self._linear(f"{layer}.attend", states).unflatten(2, (3, self.shape.heads, -1)))
            states = self._norm(f"{layer}.merged", states + self._linear(f"{layer}.merge", attended))
            wide = functional.gelu(self._linear(f"{layer}.widen", states))
            states = self._norm(f"{layer}.narrowed", states + self._linear(f"{layer}.narrow", wide))
        return states

    def forward(self, ids: Tensor, positions: Tensor, passes: Tensor, pooling: Tensor) -> Tensor:
        """The log-odds of opening and of closing, by row, field and token. `pooling` averages each field's tokens."""
        states = self.encode(ids, positions, passes)
        heads = functional.linear(states, self.trained["head/weight"], self.trained["head/bias"])
        asking, answering = heads.unflatten(2, (2, 2, -1)).unbind(2)
        fields = torch.einsum("bft,bthd->bfhd", pooling, asking)
        return torch.einsum("bfhd,bthd->hbft", fields, answering) / fields.shape[-1] ** 0.5

    @torch.no_grad()
    def adapter(self, sample: Sequence[Tensor]) -> dict[str, np.ndarray]:
        """What was trained, as the package stores it, and how large each map's inputs are on a sample batch."""
        self.eval().encode(*(each.to(self.words.device) for each in sample[:3]))
        arrays = {f"{name}.weight.peaks": peaks.half().cpu().numpy() for name, peaks in self._peaks.items()}
        for key, value in self.trained.items():
            name, array = key.replace("/", "."), value.detach().cpu().numpy()
            if name.endswith((".up", ".down")):
                step = max(array.std() / _STEPS_PER_DEVIATION, np.abs(array).max() / 127, 1e-12)
                arrays |= {name: np.rint(array / step).astype(np.int8), f"{name}.step": np.float32(step)}
            else:
                arrays[name] = array.astype(np.float16)
        return arrays

    def _linear(self, name: str, states: Tensor) -> Tensor:
        if not self.training:
            self._peaks[name] = states.abs().amax(1).mean(0)
        up, down, bias = (self.trained[_key(f"{name}.{part}")] for part in ("weight.up", "weight.down", "bias"))
        states, weight = states.to(_PRECISION), self.get_buffer(_key(f"{name}.weight"))
        change = functional.linear(
            functional.linear(states, down.to(_PRECISION)), up.to(_PRECISION), bias.to(_PRECISION)
        )
        return functional.linear(states, weight) + change

    def _norm(self, name: str, states: Tensor) -> Tensor:
        parts = (self.trained[_key(f"{name}.{part}")] for part in ("weight", "bias"))
        return functional.layer_norm(states, (self.shape.width,), *parts, self.shape.epsilon)


def _attention(passes: Tensor) -> Callable[[Tensor], Tensor]:
    """From stacked queries, keys and values to what each token gathers. A CPU is quicker taking pass after pass."""
    visible = (passes[:, :, None] == passes[:, None, :])[:, None]
    numbers = passes + torch.arange(len(passes), device=passes.device)[:, None] * passes.shape[1]

    def at_once(stacked: Tensor) -> Tensor:
        gathered = functional.scaled_dot_product_attention(*stacked.permute(2, 0, 3, 1, 4), visible)
        return gathered.transpose(1, 2).flatten(2)

    def in_turn(stacked: Tensor) -> Tensor:
        gathered = []
        for each in stacked.flatten(0, 1).split(numbers.unique_consecutive(return_counts=True)[1].tolist()):
            queries, keys, values = each.permute(1, 2, 0, 3)
            gathered.append(((queries / queries.shape[-1] ** 0.5 @ keys.mT).softmax(-1) @ values).transpose(0, 1))
        return torch.cat(gathered).view(*passes.shape, -1)

    return at_once if passes.is_cuda or passes.shape[1] < _SHORT_ROW else in_turn


def _key(name: str) -> str:
    return name.replace(".", "/")
