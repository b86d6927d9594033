"""Each piece against SciPy's."""

import numpy as np
import pytest
from scipy.optimize import minimize, rosen, rosen_der
from scipy.sparse import random_array
from scipy.special import bdtr

from fieldwright.learning.numerics import Sparse, minimise
from fieldwright.learning.threshold import _at_most


@pytest.mark.parametrize("density", [0, 0.05, 0.5])
def test_sparse_products(density):
    random = np.random.default_rng(0)
    theirs = random_array((30, 12), density=density, format="csr", random_state=random)
    halves = (Sparse(np.diff(half.indptr), half.indices, half.data) for half in (theirs[:9], theirs[9:]))
    ours, theirs = Sparse.stacked(list(halves)).only([1, 4, 5, 11], 12), theirs[:, [1, 4, 5, 11]]
    across, down = random.normal(size=4), random.normal(size=30)
    assert ours.times(across) == pytest.approx(theirs @ across)
    assert ours.transposed_times(down, 4) == pytest.approx(theirs.T @ down)


def test_the_minimum_of_a_curved_valley():
    expected = minimize(rosen, np.zeros(5), jac=rosen_der, method="L-BFGS-B").x
    assert minimise(lambda at: (rosen(at), rosen_der(at)), np.zeros(5), 100) == pytest.approx(expected, abs=1e-3)


@pytest.mark.parametrize(("errors", "trials", "rate"), [(0, 150, 0.02), (7, 7, 0.5), (4_900, 100_000, 0.05)])
def test_the_binomial_distribution(errors, trials, rate):
    assert _at_most(errors, trials, rate) == pytest.approx(bdtr(errors, trials, rate))
