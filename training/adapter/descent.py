"""Gradient descent on training examples, which resumes from its checkpoint."""

import random
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import torch
from torch import Tensor
from torch.nn import functional

from fieldwright.disk import replacing
from fieldwright.models.reader.tokens import PAD, Pieces
from training.adapter.network import SpanNetwork

BATCH_TOKENS = 760
LEARNING_RATE = 7e-4
WARM_UP_STEPS = 15
CHECKPOINT_STEPS = 15


@dataclass(frozen=True)
class TrainingExample:
    """One input with its answers. Each answer lists the places, as first and last piece, where it is written."""

    pieces: Pieces
    answers: list[list[tuple[int, int]]]
    is_list: bool


def loss(logits: Tensor, example: TrainingExample) -> Tensor:
    pieces = example.pieces
    opens, closes = logits[pieces.first, 0] - logits[0, 0], logits[pieces.last, 1] - logits[0, 1]
    places = [place for answer in example.answers for place in answer]
    firsts, lasts = [first for first, _ in places], [last for _, last in places]
    inside = torch.zeros(len(opens))
    for first, last in places:
        inside[first : last + 1] = 1
    inside_loss = _tagging_loss(logits[pieces.first, 2], inside)
    if example.is_list:
        opened, closed = torch.zeros(2, len(opens))
        opened[firsts] = closed[lasts] = 1
        total = _tagging_loss(opens, opened) + _tagging_loss(closes, closed) + 0.5 * inside_loss
        return total / max(len(places), 1) ** 0.5
    right = (opens[firsts] + closes[lasts]).logsumexp(0) if places else 0.0
    every = functional.softplus(opens.logsumexp(0)) + functional.softplus(closes.logsumexp(0))
    return every - right + 0.1 * inside_loss


def _tagging_loss(logits: Tensor, tags: Tensor) -> Tensor:
    return functional.binary_cross_entropy_with_logits(logits, tags, reduction="sum")


def _batches(examples: Sequence[TrainingExample], rng: random.Random) -> list[list[TrainingExample]]:
    batches: list[list[TrainingExample]] = [[]]
    for example in sorted(examples, key=lambda example: len(example.pieces.ids) * rng.uniform(0.96, 1.04)):
        if batches[-1] and len(example.pieces.ids) * (len(batches[-1]) + 1) > BATCH_TOKENS:
            batches.append([])
        batches[-1].append(example)
    rng.shuffle(batches)
    return batches


def _mean_loss(network: SpanNetwork, batch: Sequence[TrainingExample]) -> Tensor:
    rows = [torch.tensor(example.pieces.ids) for example in batch]
    outputs = network(torch.nn.utils.rnn.pad_sequence(rows, batch_first=True, padding_value=PAD))
    return torch.stack([loss(logits, example) for logits, example in zip(outputs, batch, strict=True)]).mean()


def train_epoch(network: SpanNetwork, examples: Sequence[TrainingExample], checkpoint: Path) -> None:
    """One pass over the examples, with a learning rate that falls to nothing."""
    batches = _batches(examples, random.Random(0))
    optimiser = torch.optim.AdamW(network.parameters(), betas=(0.9, 0.98), weight_decay=0.0)
    done, recent = 0, []
    # The int8 products take their scales from the first batch they see, which must be the same after a kill.
    _mean_loss(network, batches[0]).backward()
    if checkpoint.exists():
        done, weights, moments = torch.load(checkpoint)
        network.load_state_dict(weights)
        optimiser.load_state_dict(moments)
    for step, batch in enumerate(batches[done:], done + 1):
        rate = LEARNING_RATE * min(step / WARM_UP_STEPS, 1, 1.6 * (1 - (step - 1) / len(batches)))
        optimiser.param_groups[0]["lr"] = rate
        mean = _mean_loss(network, batch)
        optimiser.zero_grad()
        mean.backward()
        torch.nn.utils.clip_grad_norm_(network.parameters(), 1.0)
        optimiser.step()
        recent.append(mean.item())
        if step % CHECKPOINT_STEPS == 0 or step == len(batches):
            with replacing(checkpoint) as draft:
                torch.save((step, network.state_dict(), optimiser.state_dict()), draft)
            print(f"{checkpoint.stem}: step {step} of {len(batches)}, loss {sum(recent) / len(recent):.2f}", flush=True)
            recent.clear()
