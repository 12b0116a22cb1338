import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from scipy import stats

from benchmarks.populations.follow_up import STUDIES
from rocdesk.data.samples.follow_up import FollowUpRoles, follow_ups
from rocdesk.errors import ChoiceNeeded, InputError
from rocdesk.models.survival.censoring_weights import CensoringWeights
from rocdesk.results.references import cited
from tests.support.analyses import (
    analyse,
    analyse_groups,
    figures,
    numbers,
    shared_table,
    table_with,
    tables,
    warned,
)

MAYO, PBC = {"status": "censor"}, {"positive": "2"}
SMALL = {
    "marker": [9, 7, 8, 3, 6, 2, 5, 1],
    "time": [1, 2, 3, 4, 5, 6, 7, 8],
    "status": [1, 1, 0, 1, 1, 0, 1, 0],
}
# Marker, time, and status: censored, event or competing.
subjects = st.lists(
    st.tuples(st.integers(0, 4), st.integers(0, 6), st.integers(0, 2)), min_size=4, max_size=14
)


def timed(table, **values):
    return analyse("time-dependent", table, **{"time": "time", **values})


def areas(result, name="auc"):
    return [each for key, each in result.estimates.items() if key.startswith(f"{name}[")]


# scikit-survival 0.28.0: cumulative_dynamic_auc(y, y, marker, [365, 1825, 3650]). The areas that
# ignore time are those in SOURCES.md. It weighs an event as if it came after the censorings of the
# same day, so those events are moved half a day earlier there. Here nothing is moved.
@pytest.mark.parametrize(
    ("data", "values", "expected", "ignoring_time"),
    [
        (
            "mayo_scores",
            {"marker": "mayoscore5", **MAYO},
            [0.9180250784, 0.915362104, 0.8576153171],
            0.8456,
        ),
        (
            "mayo_scores",
            {"marker": "mayoscore4", **MAYO},
            [0.9173981191, 0.828537929, 0.7667952447],
            0.7751,
        ),
        ("pbc", {"marker": "bili", **PBC}, [0.8229810997, 0.862284436, 0.8108712949], 0.7883),
        (
            "pbc",
            {"marker": "albumin", "direction": "lower", **PBC},
            [0.8204467354, 0.7631835312, 0.7055235408],
            0.6437,
        ),
    ],
)
def test_agrees_with_scikit_survival(data, values, expected, ignoring_time):
    result = timed(shared_table(data), at="365,1825,3650", censoring="pooled", **values)
    assert result.headline == "auc[time=365]"
    assert [each.estimate for each in areas(result)] == pytest.approx(expected, abs=1e-9)
    assert result.estimates["auc_ignoring_time"].estimate == pytest.approx(ignoring_time, abs=5e-5)


def test_agrees_with_scikit_survival_under_heavy_ties():
    pbc = shared_table("pbc")
    years, bili = np.ceil(pbc.numbers("time") / 365), pbc.numbers("bili").round()
    table = table_with(marker=bili, time=years, status=pbc.numbers("status").astype(int))
    found = [
        each.estimate for each in areas(timed(table, at=[1, 5, 10], censoring="pooled", **PBC))
    ]
    assert found == pytest.approx([0.8076030928, 0.8439508889, 0.7921700883], abs=1e-9)


def test_events_in_the_year_that_most_are_censored_weigh_no_more_than_others():
    """Nobody leaves before the end of year 2, so who is a case by then is known for all."""
    controls, cases = [1, 2, 2, 3, 1, 2], [7, 6, 4, 3, 1]
    time, status = [2] * 4 + [3] * 2 + [1, 1, 1, 2, 2], [0] * 6 + [1] * 5
    table = table_with(marker=controls + cases, time=time, status=status)
    # The two who are followed on, 1 and 2, stand for the controls: 8.5 of 10 pairs are in order.
    assert areas(timed(table, at=2, censoring="pooled"))[0].estimate == pytest.approx(0.85)


def by_definition(marker, time, status, at, copies, strata=0):
    """The weighted share of pairs in order, with `copies` of each subject."""
    strata = np.broadcast_to(strata, time.size)
    last = np.array([time[strata == each].max() for each in strata])
    leaves = (status == 0) & (time < last)

    def uncensored(i):
        chance, own = 1.0, copies * (strata == strata[i])
        for moment in np.unique(time[(time < time[i]) & (time <= at)]):
            lost, staying = own @ ((time == moment) & leaves), own @ (time > moment)
            chance *= staying / (staying + lost)
        return chance

    weights = copies / np.array([uncensored(i) for i in range(time.size)])
    cases = (time <= at) & (status == 1)
    controls = ~cases & ~(leaves & (time <= at))
    pairs = np.outer(weights * cases, weights * controls)
    return (pairs * (np.sign(np.subtract.outer(marker, marker)) + 1) / 2).sum() / pairs.sum()


@given(subjects)
def test_the_area_follows_from_the_definition(rows):
    marker, time, status = np.array([(4, 1, 1), (0, 3, 1), (1, 5, 2), (2, 6, 0), *rows]).T
    table = table_with(marker=marker, time=time, status=status)
    auc = timed(table, at=3, positive="1", competing="2", censoring="pooled").estimates[
        "auc[time=3]"
    ]
    assert auc.estimate == pytest.approx(by_definition(marker, time, status, 3, np.ones(time.size)))
    assert auc.lower <= auc.estimate <= auc.upper


@pytest.mark.parametrize("count", [1, 4])
def test_the_error_allows_for_the_estimated_weights(count):
    """Against numerical derivatives by each subject's number of copies, G included."""
    marker, time, status = np.random.default_rng(2).integers([5, 9, 3], size=(60, 3)).T
    roles = FollowUpRoles(
        marker="marker", time="time", status="status", positive="1", competing="2"
    )
    (sample,) = follow_ups(table_with(marker=marker - time // 3, time=time, status=status), roles)
    found = CensoringWeights(sample, count > 1).at(6, 0.95)
    strata = np.floor(count * (stats.rankdata(-sample.values) - 0.5) / 60)

    def area(copies):
        return by_definition(sample.values, sample.times, sample.ends, 6, copies, strata)

    assert found.auc.estimate == pytest.approx(area(np.ones(60)))
    slopes = np.array([(area(1 + step) - area(1 - step)) / 2e-5 for step in 1e-5 * np.eye(60)])
    is_case = (sample.times <= 6) & (sample.ends == 1)
    sizes = np.where(is_case, found.curve.cases.sum(), found.curve.controls.sum())
    assert found.auc.standard_error**2 == pytest.approx(slopes**2 @ (sizes / (sizes - 1)))


def test_without_censoring_it_is_the_empirical_analysis():
    controls, cases = [1, 2, 2, 3, 5, 0], [2, 3, 3, 4, 7]
    table = table_with(marker=controls + cases, time=[9] * 6 + [1, 2, 2, 3, 4], status=[1] * 11)
    result, plain = timed(table, at=4), analyse_groups("empirical", controls, cases)
    assert numbers(*areas(result)) == pytest.approx(numbers(plain.estimates["auc"]))
    bands = figures(result)["roc-4"].marks[1], figures(plain)["roc"].marks[1]
    assert bands[0].lower == pytest.approx(bands[1].lower)
    assert bands[0].upper == pytest.approx(bands[1].upper)


def test_risk_is_kaplan_and_meiers():
    tied = SMALL | {"time": [1, 3, 3, 4, 5, 6, 7, 8]}
    curve = stats.ecdf(
        stats.CensoredData.right_censored(tied["time"], np.equal(tied["status"], 0))
    ).cdf
    (row,) = tables(timed(table_with(**tied), at=5))["Area under the curve"].rows
    assert [cell.value for cell in row[4:]] == pytest.approx([4, 1, 3, float(curve.evaluate(5))])


def test_separation_is_not_shown_as_certainty():
    table = table_with(marker=range(10, 0, -1), time=range(1, 11), status=[1] * 10)
    result = timed(table, at=5)
    assert areas(result)[0].estimate == 1
    assert 0.55 < areas(result)[0].lower < 0.85
    assert "Newcombe" in result.methods


def test_a_third_status_is_handled_openly():
    pbc = shared_table("pbc")
    with pytest.raises(ChoiceNeeded, match="means the event"):
        timed(pbc, marker="bili")
    result = timed(pbc, marker="bili", **PBC)
    assert "Censored: status = 0 (232) or 1 (25)" in result.coding
    competing = timed(pbc, marker="bili", **PBC, **result.warnings[0].suggestion.options)
    assert competing.n["competing"] == 25
    assert "competing event “1”" in competing.methods
    assert not warned(competing, "count as censored")


def test_default_times_are_round_and_the_middle_one_leads():
    result = timed(shared_table("pbc"), marker="bili", **PBC)
    # The quartiles of the times of death are 597, 1083 and 2071 days.
    assert result.details["times"] == [600, 1000, 2000]
    assert result.headline == "auc[time=1000]"


@given(subjects)
def test_default_times_can_always_be_analysed(rows):
    marker, time, status = np.array(rows).T
    try:
        result = timed(table_with(marker=marker, time=time, status=status), positive="1")
    except InputError:
        assume(False)
    assert all(0 <= each.lower <= each.estimate <= each.upper <= 1 for each in areas(result))


def test_censoring_that_follows_the_marker_does_not_bias_the_default():
    study = STUDIES["Low markers drop out"]
    table = study.table(20_000, np.random.default_rng(0))
    result, pooled = timed(table, at=4), timed(table, at=4, censoring="pooled")
    (auc,) = areas(result)
    assert auc.lower < study.auc(4) < auc.upper < auc.lower + 0.02
    assert "within 27 strata" in result.methods and not result.warnings
    assert areas(pooled)[0].upper < study.auc(4) - 0.02
    assert areas(timed(table, at=4, **pooled.warnings[0].suggestion.options)) == [auc]


def test_a_stratum_that_nobody_outlasts_is_pointed_out():
    table = table_with(**SMALL | {"marker": range(8, 0, -1), "status": [1, 1, 1, 0, 1, 0, 1, 0]})
    early, late = (timed(table, at=at, censoring="stratified") for at in (3, 5))
    assert warned(late, "nobody is followed beyond time = 4") and not warned(early, "stratum")


def test_the_test_of_censoring_is_the_log_rank_test():
    rng = np.random.default_rng(0)
    marker, time, status = rng.integers(0, 2, 60), rng.integers(1, 9, 60), rng.integers(0, 2, 60)
    time[:2], status[:2] = 9, 1
    table = table_with(marker=marker, time=time, status=status)
    # Events leave first, and so half a unit earlier.
    groups = [
        stats.CensoredData.right_censored((time - status / 2)[own], status[own] == 1)
        for own in (marker == 0, marker == 1)
    ]
    # SciPy's variance has n - 1 where ours has n, among some 30 at risk.
    expected = stats.logrank(*groups).pvalue
    assert timed(table, at=8).details["censoring_p"] == pytest.approx(expected, abs=0.02)


@pytest.mark.parametrize(
    ("columns", "values", "message"),
    [
        ({"time": [1, 2, -3, 4, 5, 6, 7, 8]}, {}, "negative time, -3, in row 3"),
        ({}, {"at": 0.5}, "No events have happened by time = 0.5"),
        ({}, {"at": 1}, "Only one event"),
        ({}, {"at": 8}, "Only one subject is still at risk at time = 8"),
        ({}, {"at": -1}, "Report at"),
        ({}, {"at": list(np.linspace(2, 6, 13))}, "12 are allowed"),
        ({}, {"time": None}, "the time column"),
        ({}, {"time": "marker"}, "two roles"),
        ({"status": [0] * 8}, {}, "no events"),
        ({"status": [1] + [0] * 7}, {}, "Fewer than two subjects with the event"),
        ({"marker": [2] * 8}, {}, "does not vary"),
        ({"time": [3] * 8}, {}, "no value of “time”"),
        ({"time": [f"2020-01-1{i}" for i in range(8)]}, {}, "holds dates"),
        ({}, {"competing": "1"}, "both the event and the competing"),
        ({}, {"competing": "7"}, "no value “7”"),
        ({}, {"competing": "0", "model": "ddp"}, "one kind of event"),
    ],
)
def test_bad_input_is_named(columns, values, message):
    with pytest.raises(InputError, match=message):
        timed(table_with(**SMALL | columns), **values)


def test_missing_values_are_excluded_and_counted():
    more = {"marker": ["", 1, 1], "time": [1, "", 1], "status": [1, 1, ""]}
    result = timed(table_with(**{name: SMALL[name] + more[name] for name in SMALL}), at=5)
    assert result.n["excluded"] == 3
    assert result.estimates == timed(table_with(**SMALL), at=5).estimates


@pytest.mark.parametrize(
    "name", ["Early and late deaths", "Whole years, a marker that is half zeros"]
)
def test_the_mixture_recovers_a_known_curve(name):
    study = STUDIES[name]
    table = study.table(3000, np.random.default_rng(4))
    result = timed(table, at=[2, 4], model="ddp", chains=2, burn_in=300, draws=600)
    for time, auc in zip((2, 4), areas(result), strict=True):
        assert abs(auc.estimate - study.auc(time)) < 3 * auc.standard_error < 0.035
    curve = figures(result)["roc-4"].marks[-1]
    # Three binomial errors of a sensitivity from some 1,000 events.
    assert curve.y == pytest.approx(np.interp(curve.x, *study.rates(4)), abs=0.05)


def test_without_censoring_the_mixture_keeps_to_the_subjects():
    """A pattern that no smooth model has: the cases hold every fourth stretch of the marker."""
    marker = np.arange(1200)
    is_case, rng = marker // 60 % 4 == 3, np.random.default_rng(0)
    table = table_with(marker=marker, time=rng.random(1200) + ~is_case, status=[1] * 1200)
    result = timed(table, at=1, model="ddp", chains=2, burn_in=50, draws=1000)
    plain = analyse_groups("empirical", marker[~is_case], marker[is_case]).estimates["auc"]
    # Three Monte Carlo errors of a limit, and the mixture's share of 4 in 300.
    assert numbers(*areas(result)) == pytest.approx(numbers(plain), abs=0.005)


def test_the_mixture_converges_on_real_data_and_agrees_with_the_weights():
    result = timed(shared_table("mayo_scores"), marker="mayoscore5", model="ddp", **MAYO)
    assert result.details["converged"]
    for mixture, weighted in zip(areas(result), areas(result, "auc_ipcw"), strict=True):
        assert weighted.lower < mixture.estimate < weighted.upper
    assert list(result.draws) == [key for key in result.estimates if key.startswith("auc[")]
    assert any("De Iorio" in each for each in cited(result.methods))


def test_the_mixture_ignores_units_direction_and_row_order():
    table = STUDIES["Weibull times, log-normal marker"].table(80, np.random.default_rng(1))
    marker, time, status = (table.numbers(name)[::-1] for name in ("marker", "time", "status"))
    other = table_with(marker=-np.log(marker), time=1024 * time, status=status.astype(int))
    short = {"model": "ddp", "burn_in": 10, "draws": 80}
    first, second = timed(table, at=4, **short), timed(other, at=4096, direction="lower", **short)
    assert numbers(*areas(first)) == pytest.approx(numbers(*areas(second)), abs=1e-6)


@pytest.mark.parametrize(
    "time", [[0, 0, 0, 4, 5, 6, 7, 8], [2, 2, 2, 2, 2, 6, 7, 8], [1e-200, 2, 3, 4, 5, 6, 7, 1e100]]
)
def test_the_mixture_takes_zero_tied_and_wild_times(time):
    result = timed(table_with(**SMALL | {"time": time}), at=5, model="ddp", draws=200)
    assert 0 < areas(result)[0].lower < 0.7 < areas(result)[0].upper < 1
