import numpy as np
import pandas as pd
import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st
from scipy import integrate, stats

from rocdesk.analyses.covariates import profiles
from rocdesk.analyses.covariates.analysis import ANALYSIS
from rocdesk.errors import InputError
from rocdesk.models.core.scale import choose_scale
from rocdesk.models.mixtures.posterior import PRIORS
from rocdesk.results.figures import Band, Line
from rocdesk.results.tree import Explorer
from tests.support.analyses import (
    analyse,
    analyse_groups,
    figures,
    normal_quantiles,
    numbers,
    shared_table,
    table_from,
    tables,
    warned,
)

# Normal scores in an order unrelated to x stand for noise with almost no sampling error.
N = 400
X = np.linspace(0, 10, N)
NOISE = stats.norm.ppf((np.arange(N) * 0.6180339887498949 + 0.5 / N) % 1)


def shift(x):
    return 2.2 - 0.07 * (x - 4) ** 2 + 0.1 * x


CONTROLS, CASES = 0.3 * X + NOISE, 0.3 * X + shift(X) + NOISE


def frame_of(controls=CONTROLS, cases=CASES, **columns):
    status = np.repeat([0, 1], N)
    return pd.DataFrame(
        {"marker": np.append(controls, cases), "status": status, "x": np.tile(X, 2), **columns}
    )


def regress(frame, **values):
    return analyse(
        "conditional", table_from(frame.to_csv(index=False)), **{"covariate": "x", **values}
    )


def quick(frame, **values):
    return regress(frame, **{"draws": 400, "burn_in": 100, **values})


def mark(result, key, kind=Line):
    return [each for each in figures(result)[key].marks if isinstance(each, kind)][-1]


def explorer_of(result):
    return next(b for section in result.sections for b in section.blocks if isinstance(b, Explorer))


@pytest.mark.parametrize("sampler", ["marginal", "blocked"])
def test_segfr_by_age_under_the_published_priors(sampler):
    # From 100,000 draws of a separately written sampler; ROCnReg is within 0.025 of each AUC.
    expected = {
        40: (0.907, 0.777, 0.970),
        45: (0.828, 0.709, 0.908),
        50: (0.750, 0.639, 0.841),
        55: (0.691, 0.587, 0.786),
        60: (0.659, 0.557, 0.757),
        65: (0.659, 0.552, 0.761),
        70: (0.690, 0.567, 0.800),
        75: (0.747, 0.582, 0.876),
    }
    result = analyse(
        "conditional", shared_table("segfr_lung"), marker="neg_log_segfr", covariate="age",
        at=f"age={','.join(map(str, expected))}", priors="published", sampler=sampler,
    )  # fmt: skip
    for age, values in expected.items():
        auc = result.estimates[f"auc[age={age}]"]
        assert (np.abs(np.subtract(numbers(auc), values)) <= (0.015, 0.03, 0.03)).all()
        assert auc.rhat < 1.01
        assert auc.ess >= 1000


def test_endosyn_runs_under_defaults():
    table = shared_table("endosyn_synthetic")
    result = analyse(
        "conditional", table, marker="bmi", status="cvd_idf", covariate=["age", "gender"]
    )
    assert result.details["converged"]
    assert result.warnings == []
    assert result.estimates["pooled_auc"].estimate == pytest.approx(0.7601, abs=1e-4)


@pytest.mark.parametrize("model", ["spline", "gp-mixture", "gp", "polya-tree"])
@pytest.mark.parametrize("sign", [1, -1])
def test_recovers_a_known_nonlinear_truth(model, sign):
    """Both groups are normal with sd 1, so every quantity has a closed form."""
    frame = frame_of().assign(marker=lambda f: sign * f.marker)
    direction = "higher" if sign > 0 else "lower"
    targets = {"at_specificity": 0.9, "at_sensitivity": 0.8}
    result = regress(frame, model=model, direction=direction, at="2, 9", draws=2000, **targets)
    curve, band = mark(result, "auc-by-x"), mark(result, "auc-by-x", Band)
    truth = stats.norm.cdf(shift(curve.x) / 2**0.5)
    assert curve.y[1:-1] == pytest.approx(truth[1:-1], abs=0.03)
    assert ((band.lower < truth) & (truth < band.upper)).all()
    mean = mark(result, "mean-cases-by-x")
    assert mean.y == pytest.approx(sign * (0.3 * mean.x + shift(mean.x)), abs=0.2)

    found = {name: each.estimate for name, each in result.estimates.items()}
    partial = integrate.quad(lambda p: stats.norm.cdf(shift(2) + stats.norm.ppf(p)), 0, 0.2)[0]
    assert found["pauc[x=2]"] == pytest.approx(partial, abs=0.008)
    assert found["youden[x=2]"] == pytest.approx(2 * stats.norm.cdf(shift(2) / 2) - 1, abs=0.03)
    assert found["cutoff[x=2]"] == pytest.approx(sign * (0.6 + shift(2) / 2), abs=0.1)
    high, low = stats.norm.ppf([0.9, 0.8])
    rules = {
        "cutoff[x=2,specificity=0.9]": sign * (0.6 + high),
        "cutoff[x=2,sensitivity=0.8]": sign * (0.6 + shift(2) - low),
    }
    assert {key: found[key] for key in rules} == pytest.approx(rules, abs=0.1)
    rates = {
        "sensitivity[x=2,specificity=0.9]": stats.norm.cdf(shift(2) - high),
        "specificity[x=2,sensitivity=0.8]": stats.norm.cdf(shift(2) - low),
    }
    for key, rate in rates.items():
        assert result.estimates[key].lower < rate < result.estimates[key].upper
    roc = mark(result, "roc-x=2")
    drawn = np.interp(0.1, roc.x, roc.y), 1 - np.interp(0.8, roc.y, roc.x)
    assert [found[key] for key in rates] == pytest.approx(drawn, abs=0.01)
    assert found["adjusted_auc"] == pytest.approx(
        stats.norm.cdf(shift(X) / 2**0.5).mean(), abs=0.01
    )
    assert found["auc_difference"] == pytest.approx(found["auc[x=2]"] - found["auc[x=9]"])
    assert result.estimates["auc_difference"].probability_positive > 0.99
    adjusted = next(
        m for m in figures(result)["roc-adjusted"].marks if getattr(m, "label", "") == "Adjusted"
    )
    heights = stats.norm.cdf(shift(X)[:, None] + stats.norm.ppf(adjusted.x)).mean(axis=0)
    assert adjusted.y[20:] == pytest.approx(heights[20:], abs=0.03)


def test_a_curve_gets_a_spare_knot_unless_the_subjects_are_too_few():
    """Both means are lines. With 45 subjects, five coefficients would have under ten each."""
    frame = frame_of(cases=CONTROLS + 1).iloc[: N + 45]
    terms = quick(frame, at="0.5").details["terms"]
    assert "with 1 interior" in terms["controls"] and "with 0 interior" in terms["cases"]


def test_a_tree_regression_shifts_skewed_errors_as_they_are():
    """Gumbel errors differ by a logistic variable, so the AUC is the same at every x."""
    errors = stats.gumbel_r.ppf(stats.norm.cdf(NOISE), scale=0.8)
    frame = frame_of(0.3 * X + errors, 0.3 * X + 1 + errors)
    result = quick(frame, model="polya-tree", at="1,9")
    low, high = (result.estimates[f"auc[x={x}]"] for x in (1, 9))
    assert low.estimate == pytest.approx(high.estimate, abs=0.01)
    assert abs(low.estimate - stats.logistic.cdf(1, scale=0.8)) < low.standard_error


def test_knots_are_added_where_a_cubic_would_miss():
    """A plain cubic is off by many standard errors in a sample of this size."""
    rng, status = np.random.default_rng(2), np.arange(6000) % 2
    x = rng.uniform(0, 10, 6000)
    marker = rng.standard_normal(6000) + status * (1 + np.sin(x))
    frame, truth = (
        pd.DataFrame({"marker": marker, "status": status, "x": x}),
        stats.norm.cdf((1 + np.sin(4.7)) / 2**0.5),
    )
    adapted, cubic = (quick(frame, at="4.7", knots=knots) for knots in (None, 0))
    assert (
        "with 1 interior" in adapted.details["terms"]["controls"] and "Schwarz" in adapted.methods
    )
    errors = [
        abs(x.estimate - truth) / x.standard_error
        for x in (r.estimates["auc[x=4.7]"] for r in (adapted, cubic))
    ]
    assert errors[0] < 3 < 6 < errors[1]


def test_polya_tree_regression_takes_covariates_of_one_group_and_can_be_explored():
    severity = np.tile(np.arange(N) % 2, 2)
    frame = frame_of(NOISE + 0.3 * X, NOISE + 0.3 * X + 1 + severity[:N], grade=severity)
    result = quick(frame, model="polya-tree", case_covariate="grade", at="x=5")
    for grade in (0, 1):
        found = result.estimates[f"auc[x=5,grade={grade}]"]
        assert found.estimate == pytest.approx(stats.norm.cdf((1 + grade) / 2**0.5), abs=0.02)
    note = ANALYSIS.explore(explorer_of(result).state, {"x": 5.0, "grade": "1"})[0]
    assert float(note.text.split()[1]) == pytest.approx(found.estimate, abs=0.005)


def test_gaussian_process_follows_a_changing_variance():
    sd = np.exp(0.25 * (X - 5))
    result = regress(frame_of(NOISE, 1 + 0.5 * sd * NOISE), model="gp", at="1, 9", draws=2000)
    for x in (1, 9):
        truth = stats.norm.cdf(1 / np.hypot(1, 0.5 * np.exp(0.25 * (x - 5))))
        assert result.estimates[f"auc[x={x}]"].estimate == pytest.approx(truth, abs=0.02)


def test_the_mean_of_a_skewed_marker_is_in_its_own_units():
    result = regress(frame_of(np.exp(0.1 * X + 0.6 * NOISE), np.exp(1 + 0.6 * NOISE)), draws=1000)
    mean = mark(result, "mean-controls-by-x")
    assert "asinh" in result.details["scale"]
    assert mean.y[1:-1] == pytest.approx(np.exp(0.1 * mean.x[1:-1] + 0.18), rel=0.08)


def test_linear_model_matches_least_squares_and_exact_cross_validation(monkeypatch):
    monkeypatch.setattr(profiles, "PROFILE_DRAWS", 8000)
    frame = frame_of().iloc[::10]
    result = regress(frame, model="linear", draws=8000)
    x, y = (frame[name][frame.status == 1].to_numpy() for name in ("x", "marker"))
    design, band = np.column_stack([np.ones_like(x), x]), mark(result, "mean-cases-by-x", Band)
    inverse, n = np.linalg.inv(design.T @ design), x.size
    fit = inverse @ design.T @ y
    residuals, at = y - design @ fit, np.column_stack([np.ones_like(band.x), band.x])
    errors = np.sqrt(residuals @ residuals / (n - 2) * ((at @ inverse) * at).sum(axis=1))
    # A 2.5% quantile of 8,000 draws has a standard error of 0.033 standard deviations.
    assert (band.upper - at @ fit) / errors == pytest.approx(stats.t.ppf(0.975, n - 2), abs=0.12)
    # Leaving one out, the predictive density is a t with a closed form.
    free = 1 - ((design @ inverse) * design).sum(axis=1)
    scales = np.sqrt((residuals @ residuals - residuals**2 / free) / (n - 3) / free)
    exact = stats.t.logpdf(residuals / free, n - 3, scale=scales).sum()
    assert result.details["lpml"]["cases"] == pytest.approx(exact, abs=0.3)
    assert result.details["waic"]["cases"] == pytest.approx(-2 * exact, abs=0.6)


def test_criteria_are_in_the_markers_units():
    values = np.exp(NOISE)
    first, second = (analyse_groups("dpm", unit * values, 2 * unit * values) for unit in (1, 1000))
    change = first.details["lpml"]["controls"] - second.details["lpml"]["controls"]
    assert change == pytest.approx(N * np.log(1000))
    scale, x = choose_scale(values), np.array([-50, 0.1, 1, 7, 1e5])
    slopes = (scale.scores(x * (1 + 1e-6)) - scale.scores(x * (1 - 1e-6))) / (2e-6 * x)
    assert scale.bent
    assert scale.log_slope(x) == pytest.approx(np.log(slopes), abs=1e-5)


def test_checks_expose_a_wrong_model():
    skewed = frame_of(np.exp(NOISE), 1 + np.exp(NOISE))
    outside = {}
    for model in ("linear", "spline"):
        band, _, dots = figures(quick(skewed, model=model))["residuals-controls"].marks
        outside[model] = np.mean((dots.y < band.lower) | (dots.y > band.upper))
    assert outside["linear"] > 0.5
    assert outside["spline"] < 0.05


@pytest.mark.parametrize("model", ["spline", "gp-mixture", "gp", "linear"])
def test_units_and_row_order_do_not_matter(model):
    frame = frame_of().iloc[::5].round(1)
    other = frame.assign(x=12 * frame.x + 7, marker=1e3 * frame.marker - 50).iloc[::-1]
    curves = [mark(quick(each, model=model), "auc-by-x").y for each in (frame, other)]
    assert curves[1] == pytest.approx(curves[0], abs=1e-4)


def test_curves_by_category_and_a_covariate_of_the_cases_alone():
    female, severe = np.arange(N) % 2, np.arange(N) // 2 % 2
    cases = np.where(female, 0.3 * X, 2 - 0.2 * X) + severe + np.roll(NOISE, 7)
    stage = [*[None] * N, *np.where(severe, "late", "early")]
    frame = frame_of(NOISE, cases, sex=np.tile(np.where(female, "f", "m"), 2), stage=stage)
    result = regress(
        frame, by="sex", case_covariate="stage", at=["x=8", "stage=early,late"], draws=2000
    )
    assert result.n["excluded"] == 0
    for key, gap in [("f,stage=early", 2.4), ("m,stage=early", 0.4), ("m,stage=late", 1.4)]:
        auc = result.estimates[f"auc[x=8,sex={key}]"]
        assert auc.estimate == pytest.approx(stats.norm.cdf(gap / 2**0.5), abs=0.04)


def test_choose_for_me_gives_knots_only_where_needed():
    result = regress(frame_of(NOISE, 2 * np.sin(1.2 * X) + NOISE), choose="waic", draws=400)
    terms = result.details["terms"]
    assert "0 interior knots" in terms["controls"]
    assert any(f"{knots} interior knots" in terms["cases"] for knots in (3, 4))


def test_extrapolation_is_marked_and_default_grids_avoid_it():
    frame = frame_of().query("status == 0 or x > 4")
    result = quick(frame, at="2, 6")
    assert result.details["extrapolated"] == ["x=2"]
    assert "extrapolation" in result.estimates["auc[x=2]"].label
    assert "extrapolation" in figures(result)["roc-x=2"].title
    assert warned(result, "no cases at this x")
    assert mark(result, "auc-by-x").x.min() > 4
    assert quick(frame).details["extrapolated"] == []
    assert "Extrapolation" in ANALYSIS.explore(explorer_of(result).state, {"x": 1})[0].text
    assert quick(frame_of().query("x < 2 or x > 8"), at="5").details["extrapolated"] == ["x=5"]


def test_the_explorer_agrees_with_the_reported_curve():
    result = quick(frame_of(), at="9", draws=140)
    _, roc, _ = ANALYSIS.explore(explorer_of(result).state, {"x": 9})
    assert roc.marks[-1].y == pytest.approx(mark(result, "roc-x=9").y)


def test_other_priors_are_tried_on_request():
    table = table_from(frame_of().iloc[::40].to_csv(index=False))
    found = analyse("conditional", table, prior_sensitivity="yes", covariate="x", at="5").estimates
    # With ten subjects a group, wider components pull the AUC towards one half.
    tighter, chosen, looser = (
        found[f"auc[x=5]{x}"].estimate for x in ("[tighter]", "", "[looser]")
    )
    assert tighter > chosen > looser


def test_the_looser_priors_of_dpm_are_the_stated_ones():
    table = table_from(frame_of().iloc[::40].to_csv(index=False))
    tried = analyse("dpm", table, prior_sensitivity="yes").estimates["auc[looser]"]
    prior = PRIORS["default"]
    typed = analyse(
        "dpm", table, prior_b=prior.b / 2, prior_tau_s2=prior.tau_s2 / 4, prior_s_m=prior.s_m * 4,
        prior_psi=prior.psi * 4,
    ).estimates["auc"]  # fmt: skip
    assert tried.estimate == pytest.approx(typed.estimate, abs=4 * typed.mcse)


def test_rows_with_a_missing_covariate_are_counted():
    frame = frame_of()
    frame.loc[[3, 500, 501], "x"] = None
    result = quick(frame)
    assert result.n == {"controls": N - 1, "cases": N - 2, "excluded": 3, "missing_covariate": 3}
    assert "missing covariate: 3 rows" in result.coding


@pytest.mark.parametrize(
    ("column", "values", "message"),
    [
        (np.ones(2 * N), {}, "“z” is constant"),
        (np.tile(3 * X + 1, 2), {}, "“z” is determined by"),
        (
            ["a", "b"] * (N // 2) + ["a", "c"] * (N // 2),
            {},
            "“z” has no controls in the category “c”",
        ),
        ([f"P{i}" for i in range(2 * N)], {}, "“z” has 800 categories"),
        (np.arange(2 * N), {"categorical": "z"}, "“z” has 800 categories"),
        (np.arange(2 * N), {}, "no range of the covariate “z” in common"),
        (["old", *range(2 * N - 1)], {}, "“z” must hold numbers.*row 1"),
        (np.arange(2 * N) % 3, {}, "“z” has too few different values"),
        ([None] * N + [*X], {}, "Fewer than two controls.*“z”"),
        (np.tile(NOISE, 2), {"by": "z"}, "“z” is continuous"),
        (np.tile(NOISE, 2), {"at": "w=1"}, "“w”, which is not among the covariates"),
        (np.tile(NOISE, 2), {"at": "x=old"}, "“old” is no value of the covariate “x”"),
    ],
)
def test_bad_covariates_are_named(column, values, message):
    with pytest.raises(InputError, match=message):
        quick(frame_of(z=column), covariate=["x", "z"], **values)


def test_more_coefficients_than_subjects():
    with pytest.raises(InputError, match=r"“z”.*7 coefficients, but only 5 subjects"):
        quick(frame_of(z=np.tile(NOISE, 2)).iloc[::80], covariate=["x", "z"])


@settings(max_examples=30, phases=[Phase.generate])
@given(
    st.lists(
        st.tuples(st.integers(0, 5), st.integers(0, 12), st.sampled_from("ab")),
        min_size=24,
        max_size=40,
    ),
    st.sampled_from(["spline", "gp-mixture", "gp", "linear"]),
    st.sampled_from([["x"], ["g"], ["x", "g"]]),
)
def test_any_small_table_gives_finite_numbers_or_a_message(rows, model, covariates):
    frame = pd.DataFrame(rows, columns=["marker", "x", "g"]).assign(status=np.arange(len(rows)) % 2)
    try:
        result = quick(frame, model=model, covariate=covariates, draws=100, burn_in=20)
    except InputError as error:
        assert "“" in str(error)
    else:
        assert np.isfinite([numbers(each) for each in result.estimates.values()]).all()


def test_a_category_with_no_data_at_a_value_is_an_extrapolation():
    frame = frame_of(young=np.tile((X < 6) & (np.arange(N) % 2 == 0), 2))
    default, asked = (quick(frame, covariate=["x", "young"], at=at) for at in (None, "9"))
    assert "auc[x=9,young=False]" in default.estimates
    assert "auc[x=9,young=True]" not in default.estimates
    assert asked.details["extrapolated"] == ["x=9,young=True"]


@pytest.mark.parametrize("model", ["spline", "gp"])
def test_a_skewed_confounder_invents_no_accuracy(model):
    log_x = 1.5 * stats.norm.ppf((np.arange(N) + 0.5) / N) + [[0], [1]]
    frame = frame_of(*(log_x + NOISE)).assign(x=np.exp(log_x).ravel())
    found = regress(frame, model=model, draws=2000).estimates
    # Given x, the marker is the same in both groups.
    aucs = [each.estimate for name, each in found.items() if name.startswith(("auc[", "adjusted"))]
    assert aucs == pytest.approx([0.5] * 4, abs=0.03)


@pytest.mark.parametrize("model", ["spline", "gp"])
@pytest.mark.parametrize("sign", [1, -1])
def test_a_detection_limit_that_depends_on_the_covariate(model, sign):
    means = 0.4 * X - 2.5 + [[0], [1]]
    frame = frame_of(*(sign * np.maximum(means + NOISE, 0)))
    direction = "higher" if sign > 0 else "lower"
    result = regress(frame, model=model, direction=direction, at="2, 8", draws=2000)
    found = {name: each.estimate for name, each in result.estimates.items()}

    def auc(mean):
        above = integrate.quad(
            lambda y: stats.norm.pdf(y, mean + 1) * stats.norm.cdf(y, mean), 0, 20
        )
        return above[0] + stats.norm.cdf(-mean) * stats.norm.cdf(-mean - 1) / 2

    assert found["auc[x=2]"] == pytest.approx(auc(-1.7), abs=0.025)
    assert found["auc[x=8]"] == pytest.approx(auc(0.7), abs=0.025)
    # At x = 2 the best rule is any detectable value.
    assert found["youden[x=2]"] == pytest.approx(
        stats.norm.cdf(-0.7) - stats.norm.cdf(-1.7), abs=0.04
    )
    assert found["adjusted_auc"] == pytest.approx(
        np.mean([auc(m) for m in means[0, 10::20]]), abs=0.015
    )
    mean = mark(result, "mean-controls-by-x")
    latent = 0.4 * mean.x - 2.5
    expected = latent * stats.norm.cdf(latent) + stats.norm.pdf(latent)
    assert sign * mean.y == pytest.approx(expected, abs=0.15)
    assert result.details["poor_fit"] == []


@pytest.mark.parametrize("sign", [1, -1])
def test_the_cutoff_of_a_rating_gives_its_youden_index(sign):
    controls, cases = (np.clip(np.round(NOISE + shift), 1, 4) for shift in (1.7, 3.2))
    frame = frame_of(sign * controls, sign * cases)
    found = regress(
        frame, direction="higher" if sign > 0 else "lower", at="5", draws=2000
    ).estimates
    cutoff = sign * found["cutoff[x=5]"].estimate
    assert cutoff == 3
    achieved = np.mean(cases >= cutoff) - np.mean(controls >= cutoff)
    assert found["youden[x=5]"].estimate == pytest.approx(achieved, abs=0.025)


def test_a_model_that_fits_poorly_says_so():
    assert warned(
        quick(frame_of(np.exp(2 * NOISE), np.exp(2 * NOISE + 3)), model="linear"), "poorly"
    )


def test_separation_is_not_certainty():
    result = quick(frame_of(NOISE, NOISE + 20).iloc[::33], model="linear")
    assert all(
        each.lower < 0.9
        for name, each in result.estimates.items()
        if name.startswith(("auc[", "adj"))
    )
    assert warned(result, "hardly overlap")


def test_categories_can_differ_by_category():
    smokes, female = np.arange(N) % 2, np.arange(N) // 2 % 2
    frame = frame_of(
        NOISE, NOISE + 2 * smokes * female, smokes=np.tile(smokes, 2), female=np.tile(female, 2)
    )
    found = regress(frame, covariate="smokes", by="female", at="smokes=0,1", draws=2000).estimates
    assert found["auc[smokes=0,female=0]"].estimate == pytest.approx(0.5, abs=0.03)
    assert found["auc[smokes=1,female=1]"].estimate == pytest.approx(
        stats.norm.cdf(2**0.5), abs=0.03
    )


def two_normals(size, apart):
    marker = np.append(normal_quantiles(size), normal_quantiles(size) + apart)
    return pd.DataFrame(
        {"marker": marker, "status": np.repeat([0, 1], size), "x": np.tile(["a", "b"], size)}
    )


@pytest.mark.parametrize("sign", [1, -1])
def test_a_sensitivity_beyond_a_detection_limit_makes_everyone_positive(sign):
    """A case lies at the limit with chance Φ(−0.5) = 0.31. Half of them exceed 1."""
    frame = two_normals(400, 1).assign(marker=lambda f: sign * f.marker.clip(lower=0.5))
    direction = "higher" if sign > 0 else "lower"
    result = quick(frame, direction=direction, at_sensitivity=(0.5, 0.9))
    found = {key: each.estimate for key, each in result.estimates.items()}
    assert found["specificity[x=a,sensitivity=0.9]"] == 0
    assert found["cutoff[x=a,sensitivity=0.9]"] == sign * 0.5
    assert found["specificity[x=a,sensitivity=0.5]"] == pytest.approx(stats.norm.cdf(1), abs=0.02)
    table = next(x for name, x in tables(result).items() if "sensitivity 0.9" in name)
    assert table.rows[0][1] == "None"


def test_the_trees_cutoffs_lie_between_the_corners_of_its_curve():
    frame = two_normals(3000, 1.28)
    found = quick(frame, model="polya-tree", at_specificity=0.9).estimates
    truths = {
        "cutoff[x=a]": 0.64,
        "cutoff[x=a,specificity=0.9]": stats.norm.ppf(0.9),
        "sensitivity[x=a,specificity=0.9]": stats.norm.cdf(1.28 - stats.norm.ppf(0.9)),
    }
    for key, truth in truths.items():  # the sample has no noise, so the centre is near the truth
        assert abs(found[key].estimate - truth) < 0.15 * (found[key].upper - found[key].lower), key
