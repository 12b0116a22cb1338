"""The numbers of the `small-sample` analysis, against sources that share no code with it."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import optimize, special, stats

from rocdesk.kernels.likelihood.areas import area_probit
from rocdesk.kernels.likelihood.laws import GAUSSIAN, LOG_GAMMA, Law, tails
from rocdesk.models.likelihood.families import MODELS, working
from rocdesk.models.likelihood.inference import Profile, Question
from rocdesk.results.plain import as_text
from rocdesk.task import Progress
from tests.support import likelihood_reference as reference
from tests.support.analyses import analyse_groups, figures, numbers, sample_of, warned

# Invented values with the sizes and effect of Cortese and Ventura's aneurysm example.
ANEURYSM = (
    np.array([4.1, 5.3, 3.8, 6.0, 5.1, 4.7, 5.6, 4.4, 3.5, 5.0]),
    np.array([6.2, 7.1, 5.4, 8.0, 6.6, 7.7, 5.9, 6.9, 7.4, 5.2]),
)
# Values with the sizes and means of their lymphoma example.
LYMPHOMA = 0.235 * np.array([0.2, 0.6, 1.2, 2.0]), 1.437 * np.linspace(0.1, 1.9, 10)
SKEWED = np.array([1, 2, 2, 3, 4, 4, 6, 9.0]), np.array([2, 4, 5, 7, 7, 8, 10, 11, 14.0])
LIMITS = {
    "truncated-normal": {"lower_limit": 0, "upper_limit": 20},
    "truncated-exponential": {"lower_limit": 0, "upper_limit": 20},
}
CONTINUOUS = [name for name in MODELS if name != "poisson"]


def estimates(groups, model="normal", **values):
    values = {**LIMITS.get(model, {}), **values}
    return analyse_groups("small-sample", *groups, model=model, **values).estimates


def profile_of(groups, model="normal"):
    limits = LIMITS.get(model, {}).values()
    return Profile(working(sample_of(*groups), MODELS[model], *limits), 1, Progress())


def everything(found):
    return np.array([(*numbers(each), each.p_value) for each in found.values()])


@pytest.mark.parametrize(
    ("groups", "model", "name", "expected"),
    [
        # Cortese and Ventura print these two rows to two decimals; ProbYX 1.1 gives the second.
        (ANEURYSM, "normal", "auc_rp", (0.9451, 0.7927, 0.9919)),
        (ANEURYSM, "normal", "auc_rstar", (0.9327, 0.7630, 0.9892)),
        # ProbYX: Prob(controls, cases, "exp", "RPstar").
        (ANEURYSM, "exponential", "auc_rstar", (0.5830, 0.3619, 0.7750)),
        # The exponential model's closed forms.
        (LYMPHOMA, "exponential", "auc_wald", (0.8594, 0.7194, 0.9995)),
        (LYMPHOMA, "exponential", "auc_rp", (0.8594, 0.6265, 0.9481)),
        (LYMPHOMA, "exponential", "auc_rstar", (None, 0.6046, 0.9469)),
        (LYMPHOMA, "exponential", "auc_exact", (None, 0.6046, 0.9468)),
    ],
)
def test_reference_values(groups, model, name, expected):
    for found, value in zip(numbers(estimates(groups, model)[name]), expected, strict=True):
        assert value is None or found == pytest.approx(value, abs=5e-4)


@pytest.mark.parametrize(
    ("auc", "r", "rstar"),
    [(0.5, 3.939736, 3.691409), (0.7, 2.661394, 2.445380), (0.989, -1.682115, -1.955964)],
)
def test_unequal_variances_against_symbolic_derivatives(auc, r, rstar):
    """From R's deriv3 and optim. ProbYX has the same r, and the same r* once its matrix of mixed
    derivatives is transposed; as published, its r* changes when the groups are swapped.
    """
    profile = profile_of(ANEURYSM, "normal-unequal")
    found = [profile.statistic(method, special.ndtri(auc)) for method in ("rp", "rstar")]
    assert found == pytest.approx([r, rstar], abs=2e-6)


CANONICAL = {
    "normal": (lambda p: [reference.normal(a, p[2]) for a in p[:2]], [0.4, 0.8, 0.11]),
    "normal-unequal": (
        lambda p: [reference.normal(*p[:2]), reference.normal(*p[2:])],
        [0.65, 0.17, 0.6, 0.08],
    ),
    "exponential": (lambda p: [reference.gamma(1, rate) for rate in p], [0.25, 0.13]),
    "gamma": (lambda p: [reference.gamma(*p[:2]), reference.gamma(*p[2:])], [2.6, 0.7, 3.8, 0.5]),
    "poisson": (lambda p: [reference.poisson(each) for each in p], [1.3, 2.0]),
    "truncated-normal": (
        lambda p: [reference.normal(a, p[2], 0, 20) for a in p[:2]],
        [0.25, 0.6, 0.085],
    ),
    "truncated-exponential": (
        lambda p: [reference.cut_exponential(rate, 20) for rate in p],
        [0.25, 0.07],
    ),
}


@pytest.mark.parametrize(
    ("model", "span", "sign"),
    [(model, (0, 1), 1) for model in CANONICAL]
    + [(model, (0.7, 0.95), -1) for model in CANONICAL if model != "poisson"]
    + [("gamma", (0.8, 1), 1), ("normal-unequal", (0.8, 1), 1), ("poisson", (0, 1), -1)],
)
def test_limits_are_where_an_independent_r_and_rstar_reach_the_critical_value(model, span, sign):
    groups = SKEWED[::sign]
    found = estimates(
        groups,
        model,
        min_specificity=span[0],
        max_specificity=span[1],
        direction="higher" if sign > 0 else "lower",
        level=0.8,
    )
    laws, start = CANONICAL[model]
    for index, method in enumerate(("rp", "rstar")):
        each = found[f"{'auc' if span == (0, 1) else 'pauc'}_{method}"]
        limit, side = (each.upper, -1) if method == "rp" else (each.lower, 1)
        there = reference.roots(
            lambda p: laws(p)[::sign], start, groups, limit, specificities=span, sign=sign
        )
        # The reference's second differences are good to about four digits.
        assert there[index] == pytest.approx(side * special.ndtri(0.9), abs=2e-4)


@pytest.mark.parametrize("sizes", [(5, 5), (4, 10), (10, 10)])
@pytest.mark.parametrize("model", ["normal", "exponential"])
def test_rstar_is_within_a_hundredth_of_the_exact_limits(model, sizes):
    rng, (n, m) = np.random.default_rng(sizes), sizes
    for _ in range(25):
        if model == "normal":
            groups = rng.normal(size=n), rng.normal(rng.uniform(0, 2.5), size=m)
            t = stats.ttest_ind(*groups[::-1]).statistic
            shifts = [
                optimize.brentq(lambda d, p=p, t=t: special.nctdtr(n + m - 2, d, t) - p, *ends)
                for p, ends in ((0.975, (t - 3 - abs(t) / 2, t)), (0.025, (t, t + 3 + abs(t) / 2)))
            ]
            exact = special.ndtr(np.array(shifts) * np.sqrt((1 / n + 1 / m) / 2))
        else:
            groups = rng.exponential(size=n), rng.exponential(rng.uniform(1, 20), size=m)
            odds = groups[1].mean() / groups[0].mean() / stats.f.ppf([0.975, 0.025], 2 * m, 2 * n)
            exact = odds / (1 + odds)
        profile = profile_of(groups, model)
        for method, tolerance in (("exact", 1e-8), ("rstar", 0.01)):
            found = profile.estimate(method, "AUC", Question(0.5))
            assert [found.lower, found.upper] == pytest.approx(exact, abs=tolerance)


@pytest.mark.parametrize("alternative", ["two-sided", "greater", "less"])
def test_the_exact_test_against_one_half_is_students(alternative):
    found = estimates(SKEWED, alternative=alternative)
    student = stats.ttest_ind(*SKEWED[::-1], alternative=alternative).pvalue
    assert found["auc_exact"].p_value == pytest.approx(student, rel=1e-8)
    errors = {name: abs(each.p_value - student) for name, each in found.items()}
    assert errors["auc_rstar"] < errors["auc_rp"] < errors["auc_wald"]


@pytest.mark.parametrize("method", ["rstar", "exact", "rp", "wald"])
def test_tests_agree_with_intervals(method):
    name = f"auc_{method}"
    both = estimates(SKEWED, level=0.8)[name]
    greater = estimates(SKEWED, level=0.9, alternative="greater", null_auc=both.lower)[name]
    less = estimates(SKEWED, level=0.9, alternative="less", null_auc=both.upper)[name]
    assert (greater.lower, greater.upper, greater.p_value) == pytest.approx((both.lower, 1, 0.1))
    assert (less.lower, less.upper, less.p_value) == pytest.approx((0, both.upper, 0.1))
    partial = estimates(SKEWED, min_specificity=0.5)[f"p{name}"]
    tested = estimates(SKEWED, min_specificity=0.5, null_pauc=partial.lower)[f"p{name}"]
    assert tested.p_value == pytest.approx(0.05)


def test_a_useless_test_is_the_same_hypothesis_for_both_areas():
    found = estimates(SKEWED, min_specificity=0.6, max_specificity=0.9)
    assert found["pauc_rstar"].p_value == pytest.approx(found["auc_rstar"].p_value, rel=1e-5)


def test_log_normal_is_normal_on_logarithms():
    logs = [np.log(group) for group in SKEWED]
    for model in ("normal", "normal-unequal"):
        expected = everything(estimates(logs, model))
        assert everything(estimates(SKEWED, f"log-{model}")) == pytest.approx(expected, abs=1e-8)


def test_distant_limits_do_not_truncate():
    plain = estimates(SKEWED)["auc_rstar"]
    far = estimates(SKEWED, "truncated-normal", lower_limit=-100, upper_limit=None)["auc_rstar"]
    assert numbers(far) == pytest.approx(numbers(plain), abs=1e-6)
    plain = estimates(SKEWED, "exponential")["auc_rstar"]
    shifted = [group + 7 for group in SKEWED]
    for upper in (None, 1000):
        far = estimates(shifted, "truncated-exponential", lower_limit=7, upper_limit=upper)
        assert numbers(far["auc_rstar"]) == pytest.approx(numbers(plain), abs=1e-6)


@pytest.mark.parametrize("model", CONTINUOUS)
def test_units_do_not_matter(model):
    plain = everything(estimates(SKEWED, model))
    shifts = [(1, 1e6)] if model in ("normal", "normal-unequal", *LIMITS) else []
    for scale, shift in [(1e-6, 0), (1e6, 0), (1e140, 0), *shifts]:
        limits = {name: x * scale + shift for name, x in LIMITS.get(model, {}).items()}
        found = estimates([group * scale + shift for group in SKEWED], model, **limits)
        assert everything(found) == pytest.approx(plain, abs=1e-7)


@pytest.mark.parametrize("model", MODELS)
def test_rstar_is_smooth_through_the_estimate(model):
    profile = profile_of(SKEWED, model)
    offsets = np.concatenate([np.linspace(-0.2, 0.2, 41), [-1e-9, 1e-12, 1e-6]])
    values = [profile.statistic("rstar", profile.probit + x * profile.error) for x in offsets]
    cubic = np.polynomial.Polynomial.fit(offsets, values, 3)
    assert values == pytest.approx(cubic(offsets), abs=1e-4)


def test_limits_stay_inside_at_an_estimate_near_one():
    base = np.linspace(-1, 1, 10) / np.linspace(-1, 1, 10).std()
    for model, groups in {
        "normal": (base, base + np.sqrt(2) * special.ndtri(0.9999)),
        "exponential": (base + 2, 9999 * (base + 2)),
    }.items():
        found = estimates(groups, model)
        assert found["auc_rp"].estimate == pytest.approx(0.9999, abs=1e-12)
        for name in ("auc_rp", "auc_rstar", "auc_exact"):
            assert 0.9 < found[name].lower < found[name].estimate < found[name].upper < 1


@pytest.mark.parametrize("gap", [0, 1000])
@pytest.mark.parametrize("model", MODELS)
def test_separated_groups_get_an_interval(model, gap):
    limits = {"lower_limit": 0, "upper_limit": 20 + gap} if model in LIMITS else {}
    groups = range(1, 6), range(6 + gap, 11 + gap)
    result = analyse_groups("small-sample", *groups, model=model, **limits)
    estimate, lower, upper = numbers(result.estimates["auc_rstar"])
    assert 0 < lower <= estimate <= upper < 1
    assert gap or lower < 0.9
    assert warned(result, "do not overlap") and warned(result, "Without a model")
    assert ">0.9999 to" not in as_text(result).split("\n\n")[1]


def test_a_bump_in_rstar_widens_the_interval_to_all_that_is_not_rejected():
    """Mirror-image groups have two equally good fits beyond some AUC, where q is infinite."""
    profile = profile_of((range(1, 6), range(6, 11)), "normal-unequal")
    probits = np.linspace(-1, 6, 1400)
    values = np.array([profile.statistic("rstar", each) for each in probits])
    assert (np.diff(values) > 0).any()
    for critical in np.arange(1.5, 3.3, 0.1):
        accepted = probits[np.abs(values) < critical]
        assert profile.solve("rstar", critical) == pytest.approx(accepted[0], abs=0.005)


positive_groups = st.tuples(
    *[st.lists(st.integers(1, 19), min_size=3, max_size=9, unique=True)] * 2
)


@given(positive_groups, st.sampled_from(list(MODELS)))
def test_swapping_the_groups_or_the_direction_mirrors_the_result(groups, model):
    found = estimates(groups, model)
    for other in (estimates(groups[::-1], model), estimates(groups, model, direction="lower")):
        for name, each in found.items():
            mirrored = 1 - each.estimate, 1 - each.upper, 1 - each.lower
            assert numbers(other[name]) == pytest.approx(mirrored, abs=1e-5)
    best = found["auc_rstar"]
    assert 0 < best.lower < best.estimate <= best.upper < 1
    assert (best.p_value < 0.05) == (not best.lower < 0.5 < best.upper)


@pytest.mark.parametrize("direction", ["higher", "lower"])
@pytest.mark.parametrize("model", MODELS)
def test_each_fitted_curve_has_its_estimate_as_its_area(model, direction):
    values = {"model": model, "direction": direction, **LIMITS.get(model, {})}
    result = analyse_groups("small-sample", *SKEWED, **values)
    for line, name in zip(figures(result)["roc"].marks[2:], ("auc_rp", "auc_rstar"), strict=True):
        # The trapezoids of some 180 points are this close to the curve.
        area = np.trapezoid(line.y, line.x)
        assert area == pytest.approx(result.estimates[name].estimate, abs=5e-4)


@pytest.mark.parametrize(
    ("controls", "cases"),
    [
        (Law(GAUSSIAN, 0.0, 1.0, -np.inf, np.inf), Law(GAUSSIAN, x, sd, -np.inf, np.inf))
        for x, sd in [(1.0, 1e-4), (-2.0, 1.0), (3.0, 1e4), (900.0, 2.0)]
    ]
    + [
        (Law(LOG_GAMMA, 0.0, a, -np.inf, np.inf), Law(LOG_GAMMA, x, b, -np.inf, np.inf))
        for a, x, b in [(0.1, 2.0, 0.3), (4.0, 5.8, 5e5), (300.0, -4.0, 900.0), (2.0, -1.0, 50.0)]
    ],
)
def test_quadrature_of_two_halves_adds_up_to_the_closed_form(controls, cases):
    whole = area_probit(controls, cases, 0.0, 1.0)
    halves = [area_probit(controls, cases, *span) for span in ((0.0, 0.5), (0.5, 1.0))]
    logs = special.log_ndtr(-np.sign(whole) * np.array([whole, *halves]))
    assert np.logaddexp(*logs[1:]) - np.log(2) == pytest.approx(logs[0], rel=1e-8)


def test_no_tail_is_undefined_within_rounding_of_a_limit():
    beside = 1 - np.arange(1, 9) * 2.0**-53
    for mean in np.linspace(0, 1, 2000):
        shares = tails(Law(GAUSSIAN, mean, 0.9, 0.0, 1.0), beside, True)
        assert shares == pytest.approx(0, abs=1e-14)


def test_large_samples_agree_with_the_delta_method():
    rng, n = np.random.default_rng(0), 200_000
    groups = rng.normal(size=n), rng.normal(1, size=n)
    probit = (groups[1].mean() - groups[0].mean()) / np.sqrt(groups[0].var() + groups[1].var())
    error = np.sqrt(1 / n + probit**2 / (4 * n))
    expected = special.ndtr(probit + error * special.ndtri([0.5, 0.025, 0.975]))
    for method in ("rstar", "exact", "rp"):
        found = profile_of(groups).estimate(method, "AUC", Question(0.5))
        assert numbers(found) == pytest.approx(expected, abs=2e-6)  # terms of order 1 / n
