"""From labelled cases to a ranker: prepare, fit and cross-validate."""

from collections.abc import Iterable, Iterator, Sequence
from weakref import WeakKeyDictionary

from fieldwright.evaluation.cases import Case
from fieldwright.extraction.pipeline import Pipeline
from fieldwright.extraction.ranker import Ranker
from fieldwright.extraction.sources import open_source
from fieldwright.learning.examples import Example
from fieldwright.learning.validation import Prediction, folds, predict
from fieldwright.limits import DEFAULT_LIMITS
from training.ranker.descent import Hyperparameters, fit_ranker
from training.ranker.encoding import Encoded, Vocabulary, encode


class Trainer:
    """Examples that share one numbering of features, and a ranker to start from."""

    def __init__(self, base: Ranker | None) -> None:
        self.base = base
        self._vocabulary = Vocabulary()
        self._encoded: WeakKeyDictionary[Example, Encoded] = WeakKeyDictionary()

    def prepare(self, cases: Iterable[Case], pipeline: Pipeline, weight: float = 1.0) -> Iterator[Example]:
        """Run the engines on each case once, for every fit and prediction to come."""
        pipeline = pipeline.using(ranker=self.base) if self.base else pipeline
        return (
            Example(case, pipeline.propose(open_source(case.source, None, DEFAULT_LIMITS)), weight) for case in cases
        )

    def fit(self, examples: Iterable[Example], settings: Hyperparameters) -> Ranker:
        """Only the matrices are kept, so examples that come one by one take little memory."""
        encoded = [
            self._encoded.get(each) or self._encoded.setdefault(each, encode(each, self._vocabulary))
            for each in examples
        ]
        return fit_ranker(encoded, self._vocabulary, self.base, settings)

    def cross_validate(self, examples: Sequence[Example], settings: Hyperparameters, count: int) -> list[Prediction]:
        """Answer each example with a ranker fitted on the other folds."""
        predictions = []
        for rest, held in folds(examples, {example: example.group for example in examples}, count):
            ranker = self.fit(rest, settings)
            predictions += (predict(example, ranker) for example in held)
        return predictions
