import random
from itertools import count

import numpy as np
import pytest

from fieldwright.models.reader.convert import base_weights, convert
from fieldwright.models.reader.encoder import Encoder
from fieldwright.models.reader.tokens import Splitter
from tests.models.reader import hub
from training.reader.example import Example, Label
from training.scenarios import LANGUAGES, scenarios
from training.scenarios.variants import varied

DOORS = [
    Example(text, (Label(("door",), spans=spans), Label(("is",), "choice", choices=("dark", "light"), choice=choice)))
    for text, spans, choice in [
        ("the door is dark red", ((12, 20),), "dark"),
        ("green is the door", ((0, 5),), "light"),
        ("the door is the door", (), None),
    ]
]


def test_the_scenarios_can_be_read_and_their_marks_follow_swapped_values():
    written, rng = scenarios(), random.Random(0)
    assert {example.language for scenario in written for example in scenario.examples} == set(LANGUAGES)
    for scenario in written[::40]:
        for example in scenario.examples:
            other = varied(example, scenario.kinds, rng)
            for before, after in zip(example.labels, other.labels, strict=True):
                ends = zip(before.spans, after.spans, strict=True)
                assert all(example.text[a - 1 : a] == other.text[b - 1 : b] for (a, _), (b, _) in ends)


class TestWithTorch:
    @pytest.fixture(autouse=True)
    def model(self, tmp_path):
        self.torch = pytest.importorskip("torch", reason="The training group is not installed.")
        for name, content in hub.model_files().items():
            (tmp_path / name).write_bytes(content)
        self.folder = tmp_path

    def trained(self, name, steps, stop_at=None):
        from training.reader.batches import Draws
        from training.reader.descent import train
        from training.reader.network import Network

        self.torch.manual_seed(0)
        network, calls = Network(dict(base_weights(self.folder)), hub.SHAPE._replace(outputs=32), 8), count()

        def stop(*_):
            if next(calls) == stop_at:
                raise KeyboardInterrupt

        network.register_forward_pre_hook(stop)
        draws = Draws({"doors": DOORS}, {"doors": 1}, Splitter(self.folder / "tokenizer.json"), 1)
        train(network, draws, steps, 0.03, self.folder / f"{name}.pt")
        return network, draws, next(calls)

    def test_interrupted_training_goes_on_from_its_checkpoint_to_the_same_weights(self, monkeypatch):
        monkeypatch.setattr("training.reader.descent.CHECKPOINT_SECONDS", 0)
        whole, draws, _ = self.trained("whole", 8)
        with pytest.raises(KeyboardInterrupt):
            self.trained("stopped", 8, stop_at=5)
        resumed, _, steps = self.trained("stopped", 8)
        assert steps == 3
        np.testing.assert_equal(resumed.adapter(draws[0]), whole.adapter(draws[0]))

    def test_the_built_encoder_gives_the_answers_that_it_was_trained_on(self):
        from fieldwright.models.reader.chances import span_chances
        from training.reader.batches import ask
        from training.reader.graph import graph

        network, draws, _ = self.trained("doors", 150)
        adapter, built = self.folder / "adapter.npz", self.folder / "built"
        np.savez(adapter, graph=np.frombuffer(graph(network.shape), np.uint8), **network.adapter(draws[0]))
        built.mkdir()
        convert(self.folder, adapter, built)
        encoder = Encoder(built)
        questions = [ask(label, label.names[0], "") for label in DOORS[0].labels]
        dark, _, neither = (encoder.read(encoder.splitter.split(each.text), questions) for each in DOORS)
        assert span_chances(dark[0].opens, dark[0].closes, False)[3, 4] > 0.5
        assert dark[1].opens[0] > max(dark[1].opens[1], 0)
        assert all(reading.opens.max() < 0 for reading in neither)
