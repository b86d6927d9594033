"""Gradient descent, on a GPU where there is one. It resumes from its checkpoint."""

import time
from pathlib import Path

import torch
from torch import Tensor
from torch.nn import functional

from fieldwright.disk import replacing
from training.reader.batches import Batch, Draws
from training.reader.network import Network

DEVICE = torch.device("cuda" if torch.cuda.is_available() else "cpu")
_WARM_UP = 0.05
CHECKPOINT_SECONDS = 60
_NEVER = -1e4


def loss(logits: Tensor, batch: Batch) -> Tensor:
    """The negative log-likelihood of the answers, for each field.

    A single value's openings compete with each other and with null, and any of its mentions will do. A list's items
    open on their own. From its opening, a value runs on piece by piece until it closes.
    """
    opens, closes = logits[0].masked_fill(~batch.may_open, _NEVER), logits[1]
    row, field, first, last, is_span = batch.answers.T
    going_on = functional.logsigmoid(-closes) * batch.may_close[:, None]
    before = going_on.cumsum(2) - going_on
    ending = before[row, field, last] - before[row, field, first] + functional.logsigmoid(closes[row, field, last])
    scores, owners = opens[row, field, first] + ending * is_span, row * opens.shape[1] + field

    zeros, kinds = opens.new_zeros(batch.kinds.numel()), batch.kinds.flatten()
    counts = zeros.index_add(0, owners, torch.ones_like(scores))
    peaks = zeros.scatter_reduce(0, owners, scores.detach(), "amax", include_self=False)
    right = peaks + (zeros.index_add(0, owners, (scores - peaks[owners]).exp()) + (counts == 0)).log()
    single = functional.softplus(opens.logsumexp(2)).flatten() - right
    listed = functional.softplus(opens).sum(2).flatten() - zeros.index_add(0, owners, scores)
    losses = torch.where(kinds == 2, listed / counts.clamp(min=1).sqrt(), single)
    return (losses * (kinds > 0)).sum() / (kinds > 0).sum()


def train(network: Network, draws: Draws, steps: int, rate: float, checkpoint: Path) -> None:
    """The learning rate rises briefly, and then falls to nothing."""
    torch.set_float32_matmul_precision("high")
    network.to(DEVICE).train()
    matrices, vectors = ([each for each in network.parameters() if each.ndim == ndim] for ndim in (2, 1))
    groups = [{"params": matrices, "weight_decay": 0.05}, {"params": vectors, "weight_decay": 0.0}]
    optimiser, done = torch.optim.AdamW(groups, betas=(0.9, 0.98), fused=True), 0
    if checkpoint.exists():
        done, weights, moments = torch.load(checkpoint, DEVICE)
        network.load_state_dict(weights)
        optimiser.load_state_dict(moments)
    workers = 6 * (DEVICE.type == "cuda")
    loader = torch.utils.data.DataLoader(
        draws, None, sampler=range(done, steps), num_workers=workers, pin_memory=workers > 0
    )
    recent, saved = [], time.monotonic()
    for step, given in enumerate(loader, done + 1):
        batch = Batch(*(each.to(DEVICE, non_blocking=True) for each in given))
        for group, share in zip(optimiser.param_groups, (1, 0.3), strict=True):
            group["lr"] = share * rate * min(step / (_WARM_UP * steps), (1 - (step - 1) / steps) / (1 - _WARM_UP))
        mean = loss(network(*batch[:4]), batch)
        optimiser.zero_grad()
        mean.backward()
        torch.nn.utils.clip_grad_norm_(network.parameters(), 1.0)
        optimiser.step()
        recent.append(mean.detach())
        if time.monotonic() - saved > CHECKPOINT_SECONDS or step == steps:
            with replacing(checkpoint) as draft:
                torch.save((step, network.state_dict(), optimiser.state_dict()), draft)
            print(f"{checkpoint.stem}: step {step} of {steps}, loss {torch.stack(recent).mean():.3f}", flush=True)
            recent, saved = [], time.monotonic()
