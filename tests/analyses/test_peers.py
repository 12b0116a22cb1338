"""pROC and cutpointr on six public data sets.

In R, `a` and `b` are roc(status, marker, levels = 0:1, direction) of the two markers:

areas      auc(a, partial.auc = c(1, .8)), the same with partial.auc.correct = TRUE, and both for
           partial.auc = c(.95, .7), partial.auc.focus = "se"
readings   coords(a, .9, input = "specificity"), and input = "sensitivity"
bootstrap  ci.auc(a, method = "bootstrap", boot.n = 10000)
delong     roc.test(a, b, method = "delong"): difference, conf.int and p.value
rates      coords(a, "best")

The cut-offs are cutpointr(marker, status, break_ties = c) with the metrics youden, roc01,
misclassification_cost (cost_fp = 1, cost_fn = 2.7) and sens_constrain (min_constrain = .9).
"""

import pytest

from tests.support.analyses import analyse, numbers, shared_table

ROLES = {
    "asah": ("s100b", "ndka", "outcome", "Poor", "higher"),
    "wieand_pancreas": ("ca199", "ca125", "status", "1", "higher"),
    "pima": ("glu", "bmi", "type", "Yes", "higher"),
    "delong_ovarian": ("alb", "tp", "popind", "0", "lower"),
    "mayo_scores": ("mayoscore5", "mayoscore4", "censor", "1", "higher"),
    "wdbc": ("worst perimeter", "mean radius", "diagnosis", "malignant", "higher"),
}
PEERS = {
    "asah": {
        "areas": (0.0805894309, 0.668303975, 0.0973458672, 0.629929375),
        "readings": (0.390243902, 0.230555556),
        "bootstrap": (0.624, 0.8264),
        "delong": (0.119410569, -0.0488706064, 0.287691745, 0.164295175),
        "youden": [0.22],
        "corner": [0.22],
        "cost": [0.22],
        "rule_in": [0.44],
        "rates": (0.634146341, 0.805555556),
    },
    "wieand_pancreas": {
        "areas": (0.142701525, 0.84083757, 0.162200436, 0.787152571),
        "readings": (0.755555556, 0.450980392),
        "bootstrap": (0.7979, 0.9178),
        "delong": (0.155882353, 0.0436426224, 0.268122084, 0.00648754587),
        "youden": [39.3],
        "corner": [39.3],
        "cost": [12.8],
        "rule_in": [39.3],
        "rates": (0.755555556, 0.901960784),
    },
    "pima": {
        "areas": (0.0913662768, 0.698239658, 0.136029343, 0.723707498),
        "readings": (0.509416196, 0.434084507),
        "bootstrap": (0.7514, 0.8343),
        "delong": (0.113105753, 0.0545670417, 0.171644465, 0.000152507467),
        "youden": [128],
        "corner": [128],
        "cost": [128],
        "rule_in": [144],
        "rates": (0.666666667, 0.8),
    },
    "delong_ovarian": {
        "areas": (0.0688172043, 0.635603345, 0.104247312, 0.64666015),
        "readings": (0.25, 0.232258065),
        "bootstrap": (0.5457, 0.8978),
        "delong": (0.0887096774, -0.0206391109, 0.198058466, 0.11182821),
        "youden": [3],
        "corner": [3],
        "cost": [3],
        "rule_in": [2.5],
        "rates": (0.666666667, 0.870967742),
    },
    "mayo_scores": {
        "areas": (0.118049198, 0.772358883, 0.164855615, 0.79358937),
        "readings": (0.624, 0.529411765),
        "bootstrap": (0.7972, 0.8895),
        "delong": (0.070459893, 0.0319880353, 0.108931751, 0.000331176773),
        "youden": [6.131155],
        "corner": [6.131155],
        "cost": [5.829147],
        "rule_in": [6.628106, 6.627459, 6.607912, 6.603679],
        "rates": (0.752, 0.823529412),
    },
    "wdbc": {
        "areas": (0.181055441, 0.947376225, 0.240329792, 0.976557072),
        "readings": (0.929245283, 0.927170868),
        "bootstrap": (0.9635, 0.9855),
        "delong": (0.0379340415, 0.0248147927, 0.0510532904, 1.45153243e-08),
        "youden": [106],
        "corner": [106],
        "cost": [102.2],
        "rule_in": [105.3, 105, 104.6],
        "rates": (0.919811321, 0.918767507),
    },
}
every_data_set = pytest.mark.parametrize("data", PEERS)


def run(name, data, **values):
    first, second, status, positive, direction = ROLES[data]
    roles = {"status": status, "positive": positive, "direction": direction}
    marker = [first, second] if name == "compare" else first
    return analyse(name, shared_table(data), marker=marker, **roles, **values)


@every_data_set
def test_partial_areas_and_readings(data):
    first = run(
        "empirical", data, min_specificity=0.8, at_specificity=0.9, at_sensitivity=0.9
    ).estimates
    second = run("empirical", data, min_sensitivity=0.7, max_sensitivity=0.95).estimates
    areas = [each[name].estimate for each in (first, second) for name in ("pauc", "pauc_mcclish")]
    assert areas == pytest.approx(PEERS[data]["areas"], abs=1e-6)
    names = "sensitivity[specificity=0.9]", "specificity[sensitivity=0.9]"
    assert [first[name].estimate for name in names] == pytest.approx(
        PEERS[data]["readings"], abs=1e-6
    )


@every_data_set
def test_bootstrap_interval(data):
    found = run("empirical", data, bootstrap="percentile", replicates=10_000).estimates[
        "auc_percentile"
    ]
    # A 2.5% quantile of 10,000 has an error of 0.027 standard deviations; three of a difference.
    assert numbers(found)[1:] == pytest.approx(
        PEERS[data]["bootstrap"], abs=0.115 * found.standard_error
    )


@every_data_set
def test_delongs_paired_test(data):
    found = run("compare", data).estimates["auc_difference_delong"]
    assert (*numbers(found), found.p_value) == pytest.approx(PEERS[data]["delong"], rel=1e-6)


@every_data_set
def test_optimal_cutoffs(data):
    n = run("empirical", data).n
    prevalence = n["cases"] / (n["cases"] + n["controls"])
    result = run("cutoffs", data, prevalence=prevalence, cost_ratio=2.7, replicates=0)
    found = result.estimates
    for name in ("youden", "corner", "cost"):
        assert [found[f"cutoff[{name}]"].estimate] == pytest.approx(PEERS[data][name], abs=1e-6)
        assert result.details["optima"][name] == 1
    # Of the rules with that sensitivity, cutpointr lists all and we the most specific.
    assert found["cutoff[rule_in]"].estimate == pytest.approx(PEERS[data]["rule_in"][0], abs=1e-6)
    rates = found["sensitivity"].estimate, found["specificity"].estimate
    assert rates == pytest.approx(PEERS[data]["rates"], abs=1e-6)


def test_independent_groups():
    roles = {"marker": "s100b", "status": "outcome", "positive": "Poor", "group": "gender"}
    found = analyse("compare", shared_table("asah"), **roles).estimates["auc_difference_delong"]
    # roc.test(women, men)
    assert (found.estimate, found.p_value) == pytest.approx(
        (0.72 - 0.772727273, 0.616787759), abs=1e-6
    )
