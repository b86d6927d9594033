from itertools import count

import numpy as np
import pytest

from fieldwright.models.reader.tokens import Pieces

torch = pytest.importorskip("torch", reason="The training group is not installed.")
descent = pytest.importorskip("training.adapter.descent")


def trained(checkpoint, passes=None):
    """The weights of a small network after an epoch, unless it is stopped after some forward passes."""
    torch.manual_seed(0)
    network, calls, places = torch.nn.Embedding(50, 3), count(), np.arange(1, 8)

    def stop(*_):
        if next(calls) == passes:
            raise KeyboardInterrupt

    network.register_forward_pre_hook(stop)
    examples = [
        descent.TrainingExample(Pieces([*range(at, at + 8)], places, places + 1, places, places), [[(1, 2)]], at % 2)
        for at in range(2, 12)
    ]
    descent.train_epoch(network, examples, checkpoint)
    return network.weight, next(calls)


def test_an_interrupted_epoch_goes_on_from_its_checkpoint_to_the_same_weights(tmp_path, monkeypatch):
    monkeypatch.setattr(descent, "BATCH_TOKENS", 8)
    monkeypatch.setattr(descent, "CHECKPOINT_STEPS", 3)
    whole, all_passes = trained(tmp_path / "whole.pt")
    with pytest.raises(KeyboardInterrupt):
        trained(tmp_path / "stopped.pt", passes=8)
    resumed, passes = trained(tmp_path / "stopped.pt")
    assert torch.equal(resumed, whole)
    assert passes == all_passes - 6
