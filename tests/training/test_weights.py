"""The shipped weights belong to today's features, and are as accurate as they were."""

import re
from collections import Counter
from functools import cache

import pytest

from fieldwright.documents import read_text
from fieldwright.engines.draft import assemble
from fieldwright.evaluation.matching import f1, judge
from fieldwright.extraction.pipeline import Pipeline
from fieldwright.extraction.weights import FEATURES_VERSION, GENERAL, shipped_weights, weights_for
from fieldwright.schemas import builtin_names, load_schema
from training.generator import generate_cases

SEED, CASES = 900, 16
"""No weights were fitted on this seed."""
LEAST_F1 = {
    "invoice": 0.92,
    "receipt": 0.92,
    "form": 0.80,
    "prose": 0.53,
    "ticket": 0.85,
    "job": 0.89,
    "contract": 0.91,
}
"""Without the reader: about 0.03 below what was measured, so that no near tie decides."""


@cache
def extracted(family):
    """The verdicts on the family's cases, and for each set of weights in how many cases each kind of feature came."""
    verdicts, kinds = [], Counter()
    for case in generate_cases(family, CASES, SEED):
        schema = load_schema(case["schema"])
        pipeline = Pipeline(schema, weights_for(schema))
        proposals = pipeline.propose(read_text(case["input"]))
        verdicts += judge(case["expected"], assemble(schema, pipeline.decide(proposals).values))
        bags = [slot.features for slot in proposals.slots]
        bags += (bag for slot in proposals.slots for c in slot.candidates for bag in (c.features, c.span_features))
        kinds.update((pipeline.weights, kind) for kind in set(map(kind_of, set().union(*bags))))
    return verdicts, kinds


def kind_of(feature):
    """A feature's name without the word or number that it is about."""
    return re.sub(r".*\|.*|[=&].*", "", feature)


@pytest.mark.parametrize("name", [GENERAL, *builtin_names()])
def test_weights_were_fitted_with_this_version_of_the_features(name):
    assert shipped_weights(name).features_version == FEATURES_VERSION


@pytest.mark.parametrize("family", LEAST_F1)
def test_every_common_feature_has_a_weight(family):
    """A rarer one may have been pruned, and the general weights know no field by its path."""
    common = [key for key, cases in extracted(family)[1].items() if cases >= 0.8 * CASES]
    known = {weights: set(map(kind_of, weights.ranker.features)) for weights in {weights for weights, _ in common}}
    assert common
    assert [kind for weights, kind in common if kind not in ("", "field") and kind not in known[weights]] == [], (
        "Run python -m training."
    )


@pytest.mark.parametrize("family", LEAST_F1)
def test_accuracy_on_generated_documents_has_not_fallen(family):
    assert f1(extracted(family)[0]) >= LEAST_F1[family]
