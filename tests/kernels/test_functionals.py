"""The fast approximations against SciPy's exact functions and root finder."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import optimize
from scipy.special import ndtr

from rocdesk.kernels.support.normal import exp_negative, normal_cdf_pdf
from rocdesk.models.core.curves import INNER_FPR
from rocdesk.models.intervals.credible import limits
from rocdesk.models.mixtures import dpm
from rocdesk.models.mixtures import draws as mixtures
from rocdesk.task import Progress
from tests.support.analyses import sample_of


def survival(x, atoms):
    weights, sds, means = atoms.T
    return weights @ ndtr((means - x) / sds)


def exact_roc(controls, cases):
    def excess(x, p):
        return survival(x, controls) - p

    return [survival(optimize.brentq(excess, -1e4, 1e4, (p,), 1e-13), cases) for p in INNER_FPR]


def random_mixtures(rng, draws):
    sizes = rng.integers(1, 12, draws)
    weights = np.concatenate([rng.dirichlet(np.full(size, 0.5)) for size in sizes])
    means, sds = rng.normal(0, 2, weights.size), 10 ** rng.uniform(-3, 1, weights.size)
    return mixtures.Mixtures.stacked(np.column_stack([weights, sds, means]), sizes)


def draw(group, index):
    return group.atoms[slice(*group.spans[index])]


@given(st.floats(-400, 0), st.floats(-1e3, 1e3))
def test_elementary_functions(x, z):
    assert exp_negative(x) == pytest.approx(np.exp(x), rel=3e-10, abs=0)
    assert normal_cdf_pdf(z)[0] == pytest.approx(ndtr(z), abs=8e-8)


@given(st.integers(0, 10_000), st.sampled_from([1, -1]))
def test_curves_of_spiky_mixtures(seed, sign):
    rng = np.random.default_rng(seed)
    groups = random_mixtures(rng, 3), random_mixtures(rng, 3)
    curves, _ = mixtures.roc_draws(*groups, sign)
    areas = mixtures.areas(*groups, sign)
    for i in range(3):
        controls, cases = (draw(group, i) * [1, 1, sign] for group in groups)
        assert curves[:, i] == pytest.approx(exact_roc(controls, cases), abs=1e-4)
        # The curve rises, so its area lies between the two step functions through its points.
        steps = np.diff(INNER_FPR, prepend=0, append=1)
        assert steps[1:] @ curves[:, i] - 1e-6 <= areas[i] <= steps @ [*curves[:, i], 1] + 1e-6


def test_curves_of_posterior_draws():
    rng = np.random.default_rng(0)
    sample = sample_of(rng.poisson(0.7, 80), rng.gamma(3, 1, 60))
    groups = [group.thinned(25) for group in dpm.fit(sample, 0.95, 1, Progress()).posterior.draws]
    curves, _ = mixtures.roc_draws(*groups, 1)
    for i in range(25):
        assert draw(groups[0], i)[:, 0].sum() == pytest.approx(1)
        assert curves[:, i] == pytest.approx(exact_roc(*(draw(g, i) for g in groups)), abs=1e-4)


@given(st.lists(st.floats(0, 1), min_size=2, max_size=50), st.floats(0.5, 0.999))
def test_limits_are_numpys_quantiles(values, level):
    expected = np.quantile(values, [(1 - level) / 2, (1 + level) / 2])
    assert limits(np.array(values), level) == pytest.approx(expected)
