import numpy as np
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from scipy import optimize, stats

from benchmarks.populations.panels import PANELS
from rocdesk.data.editing import edits
from rocdesk.data.subjects import subjects
from rocdesk.errors import ChoiceNeeded, InputError
from rocdesk.models.scores import combination, linear_scores, mixture_ratio, selection
from rocdesk.models.scores.combination import area, cross_validate, learn
from rocdesk.results.tree import NewColumn
from rocdesk.task import Progress
from tests.support.analyses import analyse, numbers, pair_scores, shared_table, table_with, warned
from tests.support.projects import dataset_from

KINDS = ("logistic", "linear", "mixture")


def combined(status, options=None, **columns):
    table = table_with(status=np.asarray(status, int), **columns)
    return analyse(
        "combination", table, **{"marker": list(columns), "repeats": 1, **(options or {})}
    )


def saved(result):
    blocks = (block for section in result.sections for block in section.blocks)
    return next(block for block in blocks if isinstance(block, NewColumn))


def two_markers(size=60):
    rng, status = np.random.default_rng(0), np.arange(size) % 2
    return status, rng.normal(status), rng.normal(status)


# The single areas are those in SOURCES.md.
@pytest.mark.parametrize(
    ("data", "status", "singles", "helps"),
    [
        ("wieand_pancreas", "status", {"ca199": 0.8614, "ca125": 0.7056}, False),
        ("pima", "type", {"glu": 0.7940, "bmi": 0.6809}, True),
        ("wdbc", "diagnosis", {"worst perimeter": 0.9755, "mean radius": 0.9375}, True),
    ],
)
def test_real_data(data, status, singles, helps):
    table = shared_table(data)
    markers = [name for name in table.columns if name != status]
    result = analyse("combination", table, marker=markers, status=status, repeats=2)
    found = result.estimates
    for name, expected in singles.items():
        assert found[f"auc[{name}]"].estimate == pytest.approx(expected, abs=5e-5)
    assert result.details["best_single"] == next(iter(singles))
    assert all(found[f"auc_{kind}"].estimate > max(singles.values()) for kind in KINDS)
    assert (found["gain"].lower > 0) == helps == ("Combining helps" in result.summary)
    assert not result.warnings


def test_the_logistic_weights_and_penalty_meet_their_definitions():
    values, is_case, _ = PANELS["4 log-normal markers"].draw(np.random.default_rng(1))
    markers = stats.zscore(np.log(values))
    fit = linear_scores.logistic(markers, is_case, Progress())

    def loss(b):
        risks = stats.logistic.cdf(b[0] + markers @ b[1:])
        return fit.penalty * b[1:] @ b[1:] / 2 - stats.bernoulli.logpmf(is_case, risks).sum()

    best = optimize.minimize(loss, np.zeros(5))
    assert [fit.intercept, *fit.weights] == pytest.approx(best.x, abs=1e-4)

    # With the likelihood taken for normal, the evidence has a closed form.
    precision = np.linalg.inv(fit.covariance) - fit.penalty * np.eye(4)
    unpenalised = np.linalg.solve(precision, np.linalg.solve(fit.covariance, fit.weights))

    def evidence(log_penalty):
        spread = np.linalg.inv(precision) + np.eye(4) * np.exp(-log_penalty)
        prior = stats.gamma(0.5, scale=2 / linear_scores.PENALTY_RATE).logpdf(np.exp(log_penalty))
        return stats.multivariate_normal(cov=spread).logpdf(unpenalised) + prior + log_penalty

    chosen = optimize.minimize_scalar(lambda x: -evidence(x), bounds=(-5, 5)).x
    assert fit.penalty == pytest.approx(np.exp(chosen), rel=0.005)


@given(st.lists(st.tuples(st.integers(-6, 6), st.booleans()), min_size=2, max_size=15))
def test_the_smoothed_area_is_the_mean_over_pairs(rows):
    scores, is_case = (np.array(each) for each in zip(*rows, strict=True))
    assume(is_case.any() and not is_case.all())
    gaps = np.subtract.outer(scores[is_case], scores[~is_case]) / 2
    value, slopes = linear_scores.smoothed_auc(scores / 2, is_case)
    assert value == pytest.approx(stats.laplace.cdf(gaps).mean())
    assert slopes[is_case] == pytest.approx(stats.laplace.pdf(gaps).sum(axis=1) / gaps.size)
    assert slopes[~is_case] == pytest.approx(-stats.laplace.pdf(gaps).sum(axis=0) / gaps.size)
    assert area(scores, is_case) == pytest.approx(
        pair_scores(scores[~is_case], scores[is_case]).mean()
    )


def test_the_linear_score_finds_the_best_direction_where_the_logistic_does_not():
    """Some controls have a far higher first marker, which pulls a likelihood but no rank."""
    rng, is_case = np.random.default_rng(0), np.arange(3000) % 2 == 1
    values = rng.normal(size=(3000, 2)) + np.outer(is_case, [1.5, 0.5])
    values[~is_case & (rng.random(3000) < 0.08), 0] += 25
    scores = learn(values, is_case, False, Progress()).scores(values)
    angles = np.linspace(0, 2 * np.pi, 360)
    best = max(area(values @ [np.cos(x), np.sin(x)], is_case) for x in angles)
    assert area(scores["linear"], is_case) == pytest.approx(best, abs=0.002)
    assert area(scores["logistic"], is_case) < best - 0.1


def test_the_ratio_is_that_of_normal_mixtures():
    values, is_case, best = PANELS["2 markers, two subtypes"].draw(
        np.random.default_rng(0), 2000, 2000
    )
    ratio = mixture_ratio.fit(values, is_case, Progress())
    controls, cases = ratio.groups
    assert controls.weights.size == 1
    # Three binomial errors.
    assert np.sort(cases.weights) == pytest.approx([0.3, 0.7], abs=0.03)
    densities = [
        sum(
            weight * stats.multivariate_normal(mean, np.linalg.inv(root.T @ root)).pdf(values)
            for weight, mean, root in zip(each.weights, each.means, each.roots, strict=True)
        )
        for each in ratio.groups
    ]
    assert ratio.scores(values) == pytest.approx(np.log(densities[1] / densities[0]), abs=1e-7)
    assert area(ratio.scores(values), is_case) == pytest.approx(area(best, is_case), abs=0.003)


def test_a_far_better_score_is_offered():
    values, is_case, _ = PANELS["2 markers, two subtypes"].draw(np.random.default_rng(0))
    (warning,) = combined(is_case, a=values[:, 0], b=values[:, 1]).warnings
    result = combined(is_case, warning.suggestion.options, a=values[:, 0], b=values[:, 1])
    assert result.estimates["auc"] == result.estimates["auc_mixture"]
    assert saved(result).name == "mixture_score" and not result.warnings


def test_skewed_markers_with_a_wild_value_reach_the_known_optimum():
    values, is_case, _ = PANELS["4 log-normal markers"].draw(np.random.default_rng(0), 1500, 1500)
    values[0, 0], values[-1, 1] = 1e9, -50
    result = combined(is_case, **dict(zip("abcd", values.T, strict=True)))
    # The best AUC of normal groups is Phi(Mahalanobis distance / sqrt 2).
    shifts = np.array([1.0, 0.8, 0.5, -0.3])
    truth = stats.norm.cdf(np.sqrt(shifts @ np.linalg.solve(0.3 + 0.7 * np.eye(4), shifts) / 2))
    for kind in KINDS:
        auc = result.estimates[f"auc_{kind}"]
        assert abs(auc.estimate - truth) < 2.5 * auc.standard_error < 0.02


def test_a_small_difference_of_correlated_markers_is_found():
    status, a, _ = two_markers(160)
    shared = np.random.default_rng(1).normal(size=160)
    auc = combined(status, a=shared + 0.03 * a, b=shared).estimates["auc"]
    # The difference is `a`; half a standard error is left for fitting it.
    assert auc.estimate == pytest.approx(area(a, status == 1), abs=0.02)


def test_choosing_among_useless_markers_raises_the_error_but_a_clear_winner_does_not():
    """Against real cross-validations of five markers of pure noise, whose true AUC is 0.5."""
    rng, is_case, squares = np.random.default_rng(0), np.arange(100) % 2 == 1, []
    folds = np.arange(100) // 2 % 10
    for values in rng.normal(size=(400, 100, 5)):
        areas = []
        for held in (folds == fold for fold in range(10)):
            leads = np.array([combination.area(x, is_case[~held]) - 0.5 for x in values[~held].T])
            best = np.abs(leads).argmax()
            areas.append(combination.area(np.sign(leads[best]) * values[held, best], is_case[held]))
        squares.append((np.mean(areas) - 0.5) ** 2)
    plain = 101 / (12 * 50 * 50)  # Mann and Whitney's variance
    useless = selection.variance(np.zeros(5), plain * np.eye(5), 10, 1, rng)
    # Either mean of squares has a relative error of about 0.07.
    assert useless == pytest.approx(np.mean(squares), rel=0.3) and useless > 1.8 * plain
    clear = selection.variance(np.array([0, 0, 0, 0, 0.45]), plain * np.eye(5), 10, 1, rng)
    assert clear == pytest.approx(plain, rel=0.2)


@pytest.mark.parametrize("wild", [1e6, -999])
def test_several_wild_values_do_not_silence_a_marker(wild):
    status, a, b = two_markers(1000)
    spoilt = np.arange(1000) < 50
    auc = combined(status, a=np.where(spoilt, wild, a), b=b).estimates["auc"].estimate
    # Alone, b has Phi(1 / sqrt 2) = 0.76, and with an unspoilt a Phi(1) = 0.84.
    assert auc > area(b, status == 1) + 0.04


def test_noise_has_an_area_near_one_half():
    found = []
    for seed in range(30):
        values = np.random.default_rng(seed).lognormal(size=(60, 20))
        records = cross_validate(values, np.arange(60) < 20, True, 5, 1, seed, Progress())
        found.append([numbers(each.auc(0.95)) for each in records.values()])
    estimates, lower, upper = np.array(found).T
    # An estimate's error is about 0.1, so this is three errors of a mean of 30.
    assert estimates.mean(axis=1) == pytest.approx(0.5, abs=0.055)
    assert ((lower < 0.5) & (upper > 0.5)).mean() > 0.9


def test_no_rule_sees_the_subjects_that_it_is_tested_on(monkeypatch):
    status, *columns = two_markers()
    values, is_case, trained = np.column_stack(columns), status == 1, []

    def watched(rows, *more):
        trained.append((np.isin(values[:, 0], rows[:, 0]), learn(rows, *more)))
        return trained[-1][1]

    monkeypatch.setattr(combination, "learn", watched)
    records = cross_validate(values, is_case, True, 10, 1, 1, Progress())
    assert (sum(~seen for seen, _ in trained) == 1).all()
    for name, record in records.items():
        scored = [(rules.scores(values)[name], ~seen) for seen, rules in trained]
        folds = [pair_scores(s[held & ~is_case], s[held & is_case]).mean() for s, held in scored]
        assert record.auc(0.95).estimate == pytest.approx(np.mean(folds))


def test_units_directions_and_the_order_of_rows_and_markers_do_not_matter():
    status, a, b = two_markers()
    first = combined(status, a=a, b=np.exp(b))
    second = combined(status[::-1], {"opposite": "a"}, b=1e-9 * np.exp(b)[::-1], a=-a[::-1])
    for key, each in first.estimates.items():
        assert second.estimates[key].estimate == pytest.approx(each.estimate)


@pytest.mark.parametrize("score", ["logistic", "linear"])
def test_the_printed_formula_gives_the_saved_column(score):
    status, a, b = two_markers(200)
    c = np.random.default_rng(1).normal(status)
    wild = np.where(np.arange(200) == 7, 1e4, a)
    columns = 1e6 + wild, np.exp(2 * b), 50 - np.exp(c), np.floor(np.exp(a + c))
    rows = [",".join(map(str, row)) for row in zip(status, *columns, strict=True)]
    text = "\n".join(["status,a [x],b,c,d", "1,,2,3,4", *rows])
    dataset = edits.set_filter(dataset_from(text), "b < 100")
    markers = ["a [x]", "b", "c", "d"]
    result = analyse("combination", subjects(dataset), marker=markers, score=score, repeats=1)
    formula, column = result.details["formulas"][score], saved(result)
    assert all(part in formula for part in ("min([a [x]]]", "log(b)", " - c)", "log(d + "))
    assert column.rows.tolist() == list(range(1, 201))  # those outside the filter too
    computed = edits.add_computed(dataset, "z", formula).column("z").numbers[column.rows]
    assert computed == pytest.approx(column.values, abs=0.002 * column.values.std())
    fitted = columns[1] < 100
    apparent = area(column.values[fitted], status[fitted] == 1)
    assert apparent == pytest.approx(result.estimates[f"apparent_auc_{score}"].estimate)


def test_perfect_separation_is_not_shown_as_certainty():
    status, a, b = two_markers(20)
    result = combined(status, a=a + 20 * status, b=b)
    assert result.estimates["auc"].estimate == 1
    assert 0.55 < result.estimates["auc"].lower < 0.95
    assert result.estimates["gain"].lower < 0 < result.estimates["gain"].upper
    assert np.abs(saved(result).values).max() < 20
    assert warned(result, "perfectly") and "Newcombe" in result.methods


def test_constant_and_collinear_markers_change_little():
    status, a, b = two_markers(200)
    plain, result = combined(status, a=a, b=b), combined(status, a=a, b=b, c=[3] * 200, d=a + b)
    assert warned(result, "not varying in the rows used: “c”")
    assert warned(result, "follow exactly from others (“a”, “b”, “d”)")
    for kind in KINDS:
        expected = plain.estimates[f"auc_{kind}"].estimate
        assert result.estimates[f"auc_{kind}"].estimate == pytest.approx(expected, abs=0.02)


def test_more_markers_than_subjects():
    status, values = np.arange(30) < 6, np.random.default_rng(0).normal(size=(50, 30))
    result = combined(status, **{f"m{i}": row for i, row in enumerate(values)})
    assert result.details["folds"] == 6
    assert result.estimates["apparent_auc_logistic"].estimate > 0.95
    assert result.estimates["auc"].lower < 0.5 < result.estimates["auc"].upper
    assert warned(result, "more markers (50) than cases (6)")


@settings(max_examples=15)
@given(st.lists(st.tuples(*[st.sampled_from([0, 0, 0, 1, 2, 1e12])] * 2), min_size=10, max_size=14))
def test_coarse_markers_always_give_numbers(rows):
    a, b = np.array(rows).T
    assume(np.ptp(a) and np.ptp(b))
    result = combined(np.arange(a.size) % 2, a=a, b=b)
    for key in (*(f"auc_{kind}" for kind in KINDS), "gain"):
        value, lower, upper = numbers(result.estimates[key])
        assert lower <= value <= upper and lower < upper
    assert np.isfinite(saved(result).values).all()


def test_bad_input_is_named():
    status, a, b = two_markers(12)
    with pytest.raises(ChoiceNeeded, match="two or more markers"):
        combined(status, a=a)
    with pytest.raises(InputError, match="these do not: “b”"):
        combined(status, a=a, b=[1] * 12)
    with pytest.raises(InputError, match="Only 4 cases"):
        combined(np.arange(12) < 4, a=a, b=b)
    with pytest.raises(InputError, match="at most 200 markers"):
        combined(status, **{f"m{i}": a for i in range(201)})
