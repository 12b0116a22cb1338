import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats

from rocdesk.analyses.shared.pooled.methods import DEFAULT_FITS
from rocdesk.data.editing import edits
from rocdesk.data.samples.limits import limited, limits_of
from rocdesk.data.subjects import subjects
from rocdesk.errors import InputError
from rocdesk.models.decisions import rules
from rocdesk.models.mixtures import point_masses
from rocdesk.models.mixtures.group_samplers import Group
from rocdesk.models.mixtures.point_masses import PointMasses, score_between
from rocdesk.results.figures import Line
from rocdesk.task import Progress
from tests.analyses.test_writeups import check_prose
from tests.models.test_samplers import LIMIT, PRIOR, z_scores
from tests.support.analyses import (
    analyse,
    analyse_groups,
    csv_of,
    figures,
    normal_quantiles,
    numbers,
    pair_scores,
    sample_of,
    shared_table,
    tables,
    tied_groups,
    warned,
)
from tests.support.projects import dataset_from

NAME = "detection-limit"
SHORT = {"draws": 80, "burn_in": 10}
both = pytest.mark.parametrize("name", ["dpm", NAME])


def reported(values, limits, ceiling=np.inf):
    return [
        f"<{limit}" if x < limit else f">{ceiling}" if x > ceiling else x
        for x, limit in zip(values, np.resize(limits, len(values)), strict=True)
    ]


def limits_in(controls, cases, stated=(None, None)):
    cells = [[str(x) for x in group] for group in (controls, cases)]
    values = [np.array([float(x.lstrip("<>")) for x in group]) for group in cells]
    sides = [np.array([(x[0] == ">") - (x[0] == "<") for x in group]) for group in cells]
    return limited(sample_of(*values), values, sides, stated)


@both
@pytest.mark.parametrize(
    ("data", "roles", "area"),
    [  # The empirical areas of SOURCES.md.
        ("haberman_nodes", {"marker": "nodes", "positive": "2"}, 0.7041),
        ("suicide_dsi", {"marker": "dsi", "status": "suicide"}, 0.9238),
    ],
)
def test_real_counts_with_many_zeros(name, data, roles, area):
    result = analyse(name, shared_table(data), **roles)
    assert result.estimates["auc"].estimate == pytest.approx(area, abs=0.01)
    assert result.details["converged"] and not result.warnings
    check_prose(result)


def test_shares_are_beta_and_a_yes_no_result_has_its_closed_form():
    result = analyse_groups(NAME, [0] * 80 + [1] * 20, [0] * 3 + [1] * 7, draws=20_000)
    # Of Dirichlet(1/3, 1/3, 1/3), a share's marginal is Beta(1/3, 2/3).
    for key, count, size in (("lower[controls]", 80, 100), ("upper[cases]", 7, 10)):
        exact = stats.beta(count + 1 / 3, size - count + 2 / 3)
        expected = exact.mean(), *exact.ppf([0.025, 0.975])
        assert numbers(result.estimates[f"share_{key}"]) == pytest.approx(expected, abs=0.008)
    chances = np.outer(np.array([80, 0, 20]) + 1 / 3, np.array([3, 0, 7]) + 1 / 3) / (101 * 11)
    area = (chances * pair_scores([0, 1, 2], [0, 1, 2])).sum()
    assert result.estimates["auc"].estimate == pytest.approx(area, abs=0.002)
    assert tables(result)["Results at a limit"].rows[0][:2] == ("Controls at 0", "80 of 100")


@both
@pytest.mark.parametrize("sign", [1, -1])
def test_the_curve_is_straight_across_each_limit_and_true_between(name, sign):
    # Skewed values of a binormal marker, cut off at both ends. Quantiles stand for samples.
    z, shift, low, high = normal_quantiles(400), 1.5, 0.0, 1.3
    controls, cases = (sign * np.exp(np.clip(z + mean, low, high)) for mean in (0, shift))
    direction = "higher" if sign > 0 else "lower"
    result = analyse_groups(name, controls, cases, direction=direction, min_specificity=0.95)
    cutoffs = np.linspace(high, low, 200)
    x, y = ([0, *stats.norm.sf(cutoffs - mean), 1] for mean in (0, shift))
    roc = figures(result)["roc"].marks[-1]
    assert roc.y == pytest.approx(np.interp(roc.x, x, y), abs=0.03)
    for straight in (roc.x < 0.05, roc.x > 0.6):
        slopes = np.diff(roc.y[straight]) / np.diff(roc.x[straight])
        assert slopes == pytest.approx(slopes.mean(), rel=0.01)
    assert result.estimates["auc"].estimate == pytest.approx(np.trapezoid(y, x), abs=0.003)
    assert result.estimates["pauc"].estimate == pytest.approx(y[1] / x[1] * 0.05**2 / 2, rel=0.04)
    for key in ("cdf-controls", "density-cases"):
        drawn = [mark.x for mark in figures(result)[key].marks if isinstance(mark, Line)]
        assert np.exp(low) < np.abs(drawn).min() and np.abs(drawn).max() < np.exp(high)
    assert np.exp(low) <= np.nanmin(np.abs(roc.cutoffs[:, 0]))
    assert np.nanmax(np.abs(roc.cutoffs[:, 0])) <= np.exp(high)


def test_dpm_gives_the_rule_at_a_ceiling_its_observed_accuracy():
    # A narrow normal component in the tie's place put this sensitivity 0.09 too low.
    groups = (np.minimum(np.exp(normal_quantiles(n) + m), 2) for n, m in ((400, 0), (30, 1.5)))
    sample = sample_of(*groups)
    found = rules.modelled(DEFAULT_FITS["dpm"](sample, 0.95, 1, Progress()), sample, Progress())
    assert found.cutoffs[1] == 2
    assert found.sensitivity[1] == pytest.approx(np.mean(sample.cases == 2), abs=0.015)
    assert found.fit.auc.estimate == pytest.approx(pair_scores(*sample.groups).mean(), abs=0.008)


def test_several_limits_recover_the_test_with_the_lowest():
    # Log-normal quantiles. Two thirds of the cases, but a third of the controls, had the looser.
    z, limits = normal_quantiles(300), ([0.5, 0.5, 2], [0.5, 2, 2])
    groups = [np.exp(z), np.exp(z + 0.8)]
    result = analyse_groups(
        NAME, *(reported(x, own, 8) for x, own in zip(groups, limits, strict=True))
    )
    truth = pair_scores(*np.clip(groups, 0.5, 8)).mean()
    assert result.estimates["auc"].estimate == pytest.approx(truth, abs=0.008)
    for group, mean in (("controls", 0), ("cases", 0.8)):
        shares = [result.estimates[f"share_{end}[{group}]"].estimate for end in ("lower", "upper")]
        expected = stats.norm.cdf([np.log(0.5) - mean, mean - np.log(8)])
        assert shares == pytest.approx(expected, abs=0.015)
    assert result.details["converged"] and "waic" not in result.details
    assert "treated as censored" in result.methods
    check_prose(result)


def test_text_a_stated_limit_and_a_pile_agree():
    groups = [np.exp(normal_quantiles(40) + mean) for mean in (0, 1)]
    as_text = [reported(x, [1.0]) for x in groups]
    first = analyse_groups(NAME, *as_text, **SHORT)
    halved = edits.configure_column(dataset_from(csv_of(*as_text)), "marker", limits="half")
    for other in (
        analyse_groups(NAME, *groups, lower_limit=1, **SHORT),
        analyse_groups("dpm", *np.maximum(groups, 1), **SHORT),
        analyse(NAME, subjects(halved), **SHORT),
    ):
        assert numbers(other.estimates["auc"]) == numbers(first.estimates["auc"])
    assert "not their substitutes" in other.coding


@pytest.mark.parametrize(
    ("controls", "cases", "names", "partly"),
    [
        (["<1"] * 5 + [1, 2], [2, 3, ">9"], ["below 1", "above 9"], 0),
        ([0, 1, 2], [3, 4], ["at 0"], 0),
        ([1, 2, 3], [3, 4], [], 0),
        # Nothing was measured between the two limits, or between zero and the limit.
        (["<1", "<2", 3], ["<1", 4, 5], ["below 2"], 0),
        ([0, 0, "<2", 3], [4, 5], ["below 2"], 0),
        # One diluted sample must not blur all the others.
        (["<1", "<50", 2, 3, 4], [5, 6, 7], ["below 1"], 1),
        (["<50", 2, 3, 4], [5, 6, 7], [], 1),
        # Only controls had the finer assay, so nothing tells where the cases lie below 5.
        (["<1", 2, 3, 6], ["<5"] * 4 + [7], ["below 5"], 0),
    ],
)
def test_which_limits_are_taken(controls, cases, names, partly):
    sample = limits_in(controls, cases)
    assert [end.name for end in sample.limits.ends.values()] == names
    assert sample.limits.partly_known == partly
    assert [each.size for each in sample.groups] == [len(controls), len(cases)]


def test_a_value_at_a_strict_limit_ranks_above_those_below_it():
    assert pair_scores(*limits_in(["<1", "<1"], [1, 1, 2]).groups).mean() == 1


@pytest.mark.parametrize(
    ("controls", "cases", "options", "words"),
    [
        ([1, 2], [3, 4], {"lower_limit": 3, "upper_limit": 2}, "limits of “marker” overlap"),
        ([1, 2], [3, 4], {"lower_limit": 9}, "is at or below 9"),
        (["<1", 2, 3, 6], ["<5"] * 4 + [7], {"lower_limit": 1}, "Set that limit to 5"),
        ([1, 2, 3, "<9"], [3, 4, 5], {"upper_limit": 4.5}, "past the opposite limit"),
        ([1, 2, 3, "<3"], [3, 4, 5], {"overlay": "empirical"}, "Clear “Compare with”"),
        ([1, 2, 3, "<1", "odd"], [3, 4, 5], {}, "“odd” in row 5"),
    ],
)
def test_bad_input_names_its_cause(controls, cases, options, words):
    with pytest.raises(InputError, match=words):
        analyse_groups(NAME, controls, cases, **options)


def test_without_a_limit_it_is_dpm_and_says_so():
    own, plain = (analyse_groups(name, [1, 2, 4], [3, 5, 6], **SHORT) for name in (NAME, "dpm"))
    assert own.estimates == plain.estimates and warned(own, "No limit was found")


@settings(max_examples=40)
@given(tied_groups, st.lists(st.sampled_from(["", "", "", "<", ">"]), min_size=24, max_size=24))
def test_any_small_sample_gives_finite_figures_or_a_message(groups, signs):
    sign = iter(signs)
    try:
        cells = [[f"{next(sign)}{x}" for x in group] for group in groups]
        result = analyse_groups(NAME, *cells, **SHORT)
    except InputError as error:
        assert any(words in str(error) for words in ("limit", "does not vary"))
        return
    assert all(0 <= each.lower < each.upper <= 1 for each in result.estimates.values())
    check_prose(result)
    for figure in figures(result).values():
        assert all(np.isfinite(mark.y).all() for mark in figure.marks if hasattr(mark, "y"))


@pytest.mark.parametrize("span", [(0.5, np.inf), (0, 3), (0.5, 3)])
def test_the_scale_between_limits_inverts_and_has_its_slope(span):
    sample = sample_of(*np.clip(np.exp([normal_quantiles(99), normal_quantiles(99) + 1]), *span))
    scale, x = score_between(sample.groups, limits_of(sample)).scale, np.linspace(0.6, 2.9, 30)
    assert scale.values(scale.scores(x)) == pytest.approx(x)
    slopes = (scale.scores(x + 1e-6) - scale.scores(x - 1e-6)) / 2e-6
    assert np.exp(scale.log_slope(x)) == pytest.approx(slopes, rel=1e-5)


def partly_known(rng, components=None):
    """Five subjects, of whom the first three have a bound."""
    group = Group.pooled(rng.normal(size=5), PRIOR)
    cells = np.array([[0, -np.inf, 0], [1, -np.inf, 1], [2, 0.5, np.inf]])
    group = Group(group.scores, group.design, PRIOR, group.structure._replace(censored=cells))
    return PointMasses(group, rng, components, (True, True))


def joint_scores(rounds, ever_at_a_limit=True):
    """Geweke's test, as in `test_samplers`.

    Three subjects say only on which side of a bound they are, which keeps them partly known
    whichever it is. Two are measured; four more only add to the counts at the limits.
    """
    rng, rows, cuts = np.random.default_rng(7), [], np.array([0.0, 1.0, 0.5])
    sampler = partly_known(rng)
    chain, y = sampler.mixture.chain, sampler.mixture.group.scores
    for _ in range(rounds):
        atoms = sampler.advance(2).atoms[-2:]
        means, sds = chain.coefficients[chain.labels, 0], chain.precisions[chain.labels] ** -0.5
        z = (y[:3] - means[:3]) / sds[:3]
        rows.append((*atoms[:, 0], atoms[0, 0] ** 2, chain.base_mean[0], *chain.hyper, z[0], z @ z))
        y[:] = rng.normal(means, sds)
        parts = np.searchsorted(np.cumsum(sampler.shares[:2]), rng.random(3))
        parts = parts if ever_at_a_limit else np.full(3, 2)
        below = np.choose(parts, [-np.inf, np.inf, y[:3]]) < cuts
        sampler.bounds[:] = np.where(below, [[-np.inf] * 3, cuts], [cuts, [np.inf] * 3]).T
        sampler.counts[:] = rng.multinomial(4, sampler.shares)
    third = point_masses.SHARE_PRIOR
    means = {"lower": 1 / 3, "upper": 1 / 3, "squared": (third + 1) / (9 * third + 3)}
    means |= {"m": PRIOR.mu_m, "alpha": PRIOR.a / PRIOR.b, "tau2": PRIOR.tau_s1 / PRIOR.tau_s2}
    return z_scores(rows, means | {"residual": 0, "squared residuals": 3})


def test_joint_distribution():
    scores = joint_scores(10_000)
    assert max(map(abs, scores.values())) < LIMIT, scores


def test_a_wrong_likelihood_is_caught():
    assert max(map(abs, joint_scores(3000, ever_at_a_limit=False).values())) > LIMIT


@pytest.mark.parametrize("components", [None, 30])
def test_draws_do_not_depend_on_how_sweeps_are_split(components):
    def atoms(pieces):
        sampler = partly_known(np.random.default_rng(0), components)
        return np.concatenate([sampler.advance(sweeps).atoms for sweeps in pieces])

    assert np.array_equal(atoms([30]), atoms([1, 9, 20]))
