"""`calibration`, against R 4.2.2 with rms 6.5, survival 3.5 and riskRegression."""

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit
from scipy.stats import norm

from rocdesk.data.editing import edits
from rocdesk.data.readers.reading import read
from rocdesk.data.subjects import subjects
from rocdesk.data.table.table import Table
from rocdesk.errors import InputError
from rocdesk.project.saved_columns import offers
from tests.support.analyses import (
    analyse,
    analyse_groups,
    numbers,
    shared_path,
    shared_table,
    tables,
    warned,
)

GBSG = {"marker": "risk5_basic", "status": "event5", "time": "years5", "at": 4.99}


def values(result, *names):
    return [result.estimates[name].estimate for name in names]


def test_the_values_that_calibrationcurves_prints():
    """The index and E90 are from glm(y ~ rcs(qlogis(risk), 5), binomial)."""
    result = analyse("calibration", shared_table("calibration_test"), marker="risk", status="y")
    names = "intercept", "slope", "auc", "brier", "brier_scaled", "ici", "e90"
    printed = [0.2240468, 0.82278297, 0.81426731, 0.17703339, 0.28730517, 0.04915855, 0.09235389]
    assert values(result, *names) == pytest.approx(printed, abs=1e-7)
    assert numbers(result.estimates["intercept"])[1:] == pytest.approx((0.00339, 0.4447), abs=5e-5)
    assert numbers(result.estimates["slope"])[1:] == pytest.approx((0.666, 0.98), abs=5e-4)
    assert "too extreme" in result.summary


def test_at_a_horizon_as_coxph_survfit_and_score_have_it():
    result = analyse("calibration", shared_table("gbsg_validation"), **GBSG, censoring="pooled")
    names = "slope", "observed", "observed_expected", "brier", "brier_scaled", "auc"
    peers = [1.05535724, 0.50835513, 1.01775408, 0.2247821837, 0.100620129, 0.6774636951]
    assert values(result, *names) == pytest.approx(peers, abs=1e-7)
    assert result.estimates["slope"].standard_error == pytest.approx(0.122493205, abs=1e-7)
    # Score divides by n - 1 and approximates the weights' influence by a martingale's.
    assert result.estimates["brier"].standard_error == pytest.approx(0.0078572922, rel=0.005)
    ((_, saved),) = offers(result)
    assert saved.values[0] == pytest.approx(0.31603633, abs=1e-7)


def test_competing_events_as_finegray_and_prodlim_have_them():
    frame = pd.read_csv(shared_path("paquid_competing.csv"))
    table = Table("paquid", frame.assign(marker=expit(-1 - 0.06 * frame.DSST)))
    options = {"time": "time", "at": 5, "positive": "1", "competing": "2", "censoring": "pooled"}
    result = analyse("calibration", table, **options)
    peers = [1.76496395, 0.051432275, 0.04676240179]
    assert values(result, "slope", "observed", "brier") == pytest.approx(peers, abs=1e-6)
    assert "Fine and Gray" in result.methods


@pytest.mark.parametrize(
    ("file", "options"),
    [("calibration_test", {"marker": "risk", "status": "y"}), ("gbsg_validation", GBSG)],
)
def test_each_formula_mends_what_it_says(file, options):
    dataset = read(shared_path(f"{file}.csv")).dataset
    formulas = analyse("calibration", subjects(dataset), **options).details["formulas"]
    level, both = (
        analyse(
            "calibration",
            subjects(edits.add_computed(dataset, "new", x)),
            **options | {"marker": "new"},
        )
        for x in formulas.values()
    )
    assert values(level, "intercept") + values(both, "slope") == pytest.approx([0, 1], abs=1e-4)


def test_risks_of_zero_or_one_are_kept_and_pointed_out():
    result = analyse_groups("calibration", [0, 0.1, 0.2, 0.6, 1], [0, 0.3, 0.7, 1])
    assert warned(result, "4 risks were exactly 0 or 1")
    assert values(result, "brier") == pytest.approx(
        [(0.01 + 0.04 + 0.36 + 1 + 1 + 0.49 + 0.09) / 9]
    )
    assert np.isfinite(values(result, "slope", "intercept")).all()


def test_perfect_risks_have_no_slope():
    result = analyse_groups("calibration", [0.1, 0.2, 0.3], [0.7, 0.8, 0.9])
    assert values(result, "slope") == [None] and warned(result, "separate")


@pytest.mark.parametrize(
    ("controls", "options", "words"),
    [
        ([5, 20, 40], {}, "per cent"),
        ([-0.2, 0.1, 0.3], {}, "from 0 to 1, but “marker” runs from -0.2"),
        ([0, 0, 1], {}, "a verdict and not a risk"),
        ([0.1, 0.2, 0.3], {"at": 5}, "needs the time column"),
    ],
)
def test_bad_input_names_its_cause(controls, options, words):
    with pytest.raises(InputError, match=words):
        analyse_groups("calibration", controls, [1, 1, 0], **options)


def test_true_risks_are_not_condemned_where_hazards_are_not_proportional():
    """Log-normal times, whose true risks have a slope of 1 at the horizon."""
    rng = np.random.default_rng(1)
    x, noise = rng.normal(size=(2, 5000))
    onset, end = np.exp(2 - x + noise), rng.uniform(0, 30, x.size)
    columns = {"marker": norm.cdf(np.log(7) - 2 + x), "t": np.minimum(onset, end)}
    frame = pd.DataFrame(columns | {"status": (onset <= end) * 1})
    result = analyse("calibration", Table("data", frame), time="t", at=7)
    alone = result.estimates["slope_at_horizon"]
    assert alone.lower < 1 < alone.upper and result.estimates["slope"].lower > 1
    assert "too moderate" not in result.summary


def test_tied_risks_leave_no_tiny_group():
    result = analyse(
        "calibration", shared_table("gbsg_validation"), marker="risk5_basic", status="event5"
    )
    sizes = [row[1].value for row in tables(result)["Groups of similar risk"].rows]
    assert sum(sizes) == 686 and min(sizes) >= 686 / 20
