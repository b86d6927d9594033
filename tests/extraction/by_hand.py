"""The pipeline, on probabilities that are set by hand."""

from types import SimpleNamespace

from fieldwright.documents import read_text
from fieldwright.extraction.confidence import Calibration
from fieldwright.extraction.pipeline import Pipeline
from fieldwright.extraction.weights import weights_for


def decided(text, schema, slots, tables=(), engines=()):
    """The draft and the proposals, with `engines` after one that proposes these slots and tables."""

    def propose(proposals):
        proposals.slots, proposals.tables = list(slots), dict(tables)

    unfitted = {
        "ranker": SimpleNamespace(rank=lambda slots: None, words=frozenset()),
        "calibration": Calibration(),
    }
    pipeline = Pipeline(schema, weights_for(schema)).using(**unfitted)
    pipeline.engines = [SimpleNamespace(propose=propose), *engines]
    proposals = pipeline.propose(read_text(text) if isinstance(text, str) else text)
    return pipeline.decide(proposals), proposals
