"""Several markers against censored times, in `time-dependent` and in `decision-curve`."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import norm

from rocdesk.data.samples.follow_up import FollowUp
from rocdesk.errors import InputError
from rocdesk.models.survival.concordance import Pairs
from rocdesk.results.figures import Band
from tests.support.analyses import (
    analyse,
    figures,
    numbers,
    pair_scores,
    shared_table,
    table_with,
    tables,
    warned,
)

PAQUID = {"marker": ["DSST", "MMSE"], "time": "time", "positive": "1", "competing": "2"}
PAQUID |= {"direction": "lower", "at": "5,3,10", "censoring": "pooled"}
GBSG = {"status": "event5", "time": "years5", "at": 4.99}


@pytest.fixture(scope="module")
def paquid():
    table = shared_table("paquid_competing")
    return analyse("time-dependent", table, **PAQUID, cutoff="DSST=22.5", intervals="classical")


def test_differences_as_timeroc_and_riskregression_have_them(paquid):
    """Their standard errors lack DeLong's factor n / (n - 1), which is 0.7% with 70 events."""
    for time, first, difference, error in [
        (3, 0.7991316915, 0.05173263278, 0.024414567),
        (5, 0.7779761262, 0.05787615212, 0.02214277401),
        (10, 0.7217076936, 0.05296322809, 0.01528507491),
    ]:
        found = paquid.estimates[f"auc_difference[time={time}]"]
        assert paquid.estimates[f"auc[DSST,time={time}]"].estimate == pytest.approx(first, abs=1e-9)
        assert found.estimate == pytest.approx(difference, abs=1e-9)
        assert error < found.standard_error < 1.008 * error
    assert paquid.headline == "auc_difference[time=5]"
    # timeROC's `compare`; four errors of 10,000 simulations, and that factor's effect, are allowed.
    adjusted = [row[-1].value for row in tables(paquid)["Differences in AUC"].rows]
    assert adjusted == pytest.approx([0.088, 0.0245, 0.0015], abs=0.014)


def test_the_simultaneous_band_lies_between_the_pointwise_one_and_bonferronis(paquid):
    (band,) = (x for x in figures(paquid)["difference-over-time"].marks if isinstance(x, Band))
    reach = np.interp(5, band.x, band.upper - band.lower) / 2
    z = reach / paquid.estimates["auc_difference[time=5]"].standard_error
    assert 2.2 < z < norm.isf(0.025 / band.x.size)


def test_a_cutoff_as_timerocs_sespppvnpv_has_it(paquid):
    found = [
        paquid.estimates[f"{x}[DSST]"].estimate
        for x in ("sensitivity", "specificity", "ppv", "npv")
    ]
    assert found == pytest.approx([0.768683886, 0.681200834, 0.115620927, 0.98192099], abs=1e-7)
    assert "sensitivity_corrected[MMSE]" in paquid.estimates
    assert "sensitivity_corrected[DSST]" not in paquid.estimates


def test_harrells_and_unos_c_as_survivals_concordance_has_them():
    """With timewt = "n/G2" and ymax = 4.99 for Uno's, whose error there takes G as known."""
    table, markers = shared_table("gbsg_validation"), ["index_basic", "index_pgr"]
    found = analyse("time-dependent", table, marker=markers, **GBSG).estimates
    for name, (harrell, error, uno) in zip(
        markers,
        [(0.65237051, 0.0167151749, 0.635346324), (0.674986767, 0.0160020792, 0.657389509)],
        strict=True,
    ):
        own = found[f"c_harrell[{name}]"]
        assert (own.estimate, own.standard_error) == pytest.approx((harrell, error), abs=1e-8)
        assert found[f"c_uno[{name}]"].estimate == pytest.approx(uno, abs=1e-8)


def uno_by_pairs(marker, times, ends, weights, until):
    """Wolbers's definition, for subjects with these case weights. 1 is the event, 2 competes."""

    def staying(time):
        lost = (ends == 0) & (times < min(time, times.max()))
        left = np.array([weights[(times > t) | ((times == t) & (ends == 0))].sum() for t in times])
        return np.prod(
            [1 - weights[lost & (times == t)].sum() / left[times == t][0] for t in {*times[lost]}]
        )

    inverse = 1 / np.array([staying(time) for time in times])
    later = (times > times[:, None]) | ((times == times[:, None]) & (ends == 0))
    pairs = later * inverse[:, None] + (~later & (ends == 2)) * inverse
    pairs *= (weights * inverse * (ends == 1) * (times <= until))[:, None] * weights
    return (pairs * (np.sign(marker[:, None] - marker) + 1) / 2).sum() / pairs.sum()


@given(st.integers(0, 10**6))
def test_unos_c_and_its_influences_by_counting_pairs(seed):
    rng = np.random.default_rng(seed)
    marker, times = rng.integers(4, size=14) * 1.0, np.sort(rng.integers(1, 7, 14)) * 1.0
    times[0], ends = 0.5, np.append(1, rng.integers(3, size=13))
    found = Pairs(FollowUp(marker, times, ends, 1, "x", "t", "s", "1", {})).uno(5)
    assert found.value == pytest.approx(uno_by_pairs(marker, times, ends, np.ones(14), 5))
    nudged = [uno_by_pairs(marker, times, ends, 1 + 1e-7 * row, 5) for row in np.eye(14)]
    assert found.influences == pytest.approx((np.array(nudged) - found.value) / 1e-7, abs=1e-5)


def test_without_censoring_the_integrated_auc_is_the_mean_over_the_events():
    rng = np.random.default_rng(1)
    times = np.repeat([1, 2, 3, 9], [20, 10, 30, 40])
    table = table_with(marker=rng.normal(-times / 4), time=times, status=(times < 9) * 1)
    found = analyse("time-dependent", table, time="time", at="1,2,3").estimates
    areas = [found[f"auc[time={time}]"].estimate for time in (1, 2, 3)]
    assert found["auc_integrated[marker]"].estimate == pytest.approx(
        np.average(areas, weights=[2, 1, 3])
    )


def test_censored_net_benefit_from_survfit_among_the_treated():
    options = {"marker": ["risk5_pgr", "risk5_basic"], "risk": "given", "threshold": 0.4}
    found = analyse("decision-curve", shared_table("gbsg_validation"), **GBSG, **options).estimates
    first, second = (found[f"net_benefit[{x},threshold=0.4]"].estimate for x in options["marker"])
    assert first == pytest.approx(0.195400048, abs=1e-8)
    assert found["net_benefit_difference[threshold=0.4]"].estimate == pytest.approx(first - second)


@given(st.integers(0, 10**6))
def test_with_nobody_censored_a_decision_curve_is_that_of_the_counts(seed):
    rng = np.random.default_rng(seed)
    a, b, ill = *rng.random((2, 40)).round(1), np.arange(40) % 3 == 0
    table = table_with(a=a, b=b, status=ill * 1, time=np.where(ill, 1, 9))
    options = {"marker": ["a", "b"], "risk": "given", "threshold": 0.3}
    plain, timed = (
        analyse("decision-curve", table, **options, **more).estimates
        for more in ({}, {"time": "time", "at": 5})
    )
    for name, each in plain.items():
        assert numbers(timed[name]) == pytest.approx(numbers(each)), name
    worth = np.where(ill, 1, -3 / 7) * ((a >= 0.3) * 1 - (b >= 0.3))
    reach = norm.ppf(0.975) * np.sqrt(worth.var() / 40 + 2 * (1 + (3 / 7) ** 2) / 40**2)
    assert numbers(plain["net_benefit_difference[threshold=0.3]"]) == pytest.approx(
        worth.mean() + np.array([0, -reach, reach])
    )
    avoided = 100 * ((a < 0.3) * np.where(ill, -7 / 3, 1)).mean()
    assert plain["interventions_avoided[threshold=0.3]"].estimate == pytest.approx(avoided)


@pytest.mark.parametrize(
    ("name", "options", "words"),
    [
        ("time-dependent", {"model": "ddp"}, "takes one marker"),
        ("decision-curve", {"method": "dpm", "at": 5}, "one marker and no times"),
        ("decision-curve", {"prevalence": 0.1, "at": 5}, "must be a cohort"),
        ("decision-curve", {}, "Give the horizon"),
        ("decision-curve", {"at": 5, "risk": "given"}, "per cent"),
    ],
)
def test_bad_input_names_its_cause(name, options, words):
    table = table_with(a=range(20), b=[3, 1] * 10, status=[0, 1] * 10, time=range(20))
    with pytest.raises(InputError, match=words):
        analyse(name, table, marker=["a", "b"], time="time", **options)


def followed(size=400):
    rng = np.random.default_rng(2)
    marker = rng.normal(size=size)
    return marker, rng.exponential(100 * np.exp(-marker))


def area(marker, is_case):
    return pair_scores(marker[~is_case], marker[is_case]).mean()


@pytest.mark.parametrize(("until", "error"), [(10, 1e-12), (400, 0.001)])
def test_the_integrated_auc_is_the_mean_over_the_events(until, error):
    """With nobody censored, by counting pairs. Beyond 100 events, neighbours share a time."""
    marker, times = followed()
    table = table_with(marker=marker, t=times, status=(times < times.max()) * 1)
    found = analyse("time-dependent", table, time="t", at=until).estimates["auc_integrated[marker]"]
    exact = np.mean([area(marker, times <= each) for each in times[times <= until]])
    assert found.estimate == pytest.approx(exact, abs=error)


@pytest.mark.parametrize(
    ("censoring", "followed_longer"), [("pooled", 0), ("auto", 0), ("auto", 9)]
)
def test_those_censored_at_the_horizon_are_known_controls(censoring, followed_longer):
    marker, times = followed()
    times, end = np.ceil(times), np.where(np.arange(times.size) < followed_longer, 30, 28)
    table = table_with(marker=marker, t=np.minimum(times, end), status=(times <= end) * 1)
    found = analyse("time-dependent", table, time="t", at=28, censoring=censoring)
    assert found.estimates["auc[time=28]"].estimate == pytest.approx(area(marker, times <= 28))


def test_a_group_of_whom_nobody_is_followed_to_the_horizon_has_no_net_benefit():
    marker, times = followed()
    risk = 1 - np.exp(-0.5 * np.exp(marker))
    end = np.where(risk > 0.6, 5, 200)
    table = table_with(marker=risk, t=np.minimum(times, end), status=(times <= end) * 1)
    when = {"time": "t", "at": 50}
    found = analyse("decision-curve", table, risk="given", threshold="0.2, 0.6", **when)
    assert found.estimates["net_benefit[threshold=0.6]"].estimate is None
    assert found.estimates["interventions_avoided[threshold=0.6]"].estimate is not None
    assert warned(analyse("calibration", table, **when), "nobody is followed beyond")
