import numpy as np
import pytest

from fieldwright.learning.threshold import find_threshold


def simulate(random, count, slope):
    """Uniform confidences whose true error rate is `slope` times their distance from 1."""
    confidences = random.random(count)
    return list(zip(confidences, random.random(count) >= slope * (1 - confidences), strict=True))


@pytest.mark.parametrize("count", [400, 1000, 3000])
def test_the_bound_holds_as_often_as_promised(count):
    random, slope, bound = np.random.default_rng(count), 0.2, 0.05
    found = [find_threshold(simulate(random, count, slope), bound) for _ in range(400)]
    true_errors = [slope * (1 - each.confidence) / 2 for each in found if each.confidence is not None]
    assert sum(error > bound for error in true_errors) <= 0.05 * len(found)
    assert true_errors


def test_the_bound_is_not_granted_when_every_threshold_just_misses_it():
    random = np.random.default_rng(1)
    runs = [list(zip(random.random(800), random.random(800) >= 0.051, strict=True)) for _ in range(1000)]
    assert sum(find_threshold(scored, 0.05).confidence is not None for scored in runs) <= 50


def test_plenty_of_examples_accept_nearly_all_that_the_bound_allows():
    found = find_threshold(simulate(np.random.default_rng(0), 20_000, 0.125), 0.05)
    assert 0.7 <= found.accepted <= 0.8


def test_too_few_examples_say_how_many_are_needed():
    short = find_threshold([(0.99, True)] * 148, 0.02)
    assert (short.confidence, short.values, short.values_needed) == (None, 148, 149)
    assert find_threshold([(0.99, True)] * 149, 0.02).confidence == 0.99
    assert find_threshold([], 0.02).confidence is None
