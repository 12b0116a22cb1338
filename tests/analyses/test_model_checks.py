"""Every Bayesian model has its residuals, its prior check and its sensitivity to the priors."""

import re

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from benchmarks.populations.follow_up import ROLES, STUDIES
from rocdesk.analyses.registry import ANALYSES
from rocdesk.data.table.table import Table
from rocdesk.models.mcmc.residuals import binned_residuals, fits_poorly, group_residuals
from rocdesk.results.figures import Points
from tests.support.analyses import figures, normal_quantiles, tables

SHORT = {"chains": 2, "burn_in": 150, "draws": 400}
GROUPS = {"marker": "a", "status": "status"}
MODELS = {
    "dpm": ("dpm", GROUPS),
    "detection-limit": ("detection-limit", {**GROUPS, "lower_limit": -1}),
    "stochastic-order": ("stochastic-order", GROUPS),
    "polya-tree": ("polya-tree", GROUPS),
    "bivariate": ("bivariate", {**GROUPS, "marker": ["a", "b"]}),
    "surface": ("surface", {"marker": "a", "status": "stage", "method": "polya-tree"}),
    "no-gold-standard": ("no-gold-standard", {"marker": "a", "verified": "known"}),
    "survival": ("time-dependent", {**ROLES, "model": "ddp"}),
    **{
        f"regression, {model}": ("conditional", {**GROUPS, "covariate": "x", "model": model})
        for model in ("spline", "gp-mixture", "gp", "polya-tree")
    },
}


def table_for(name):
    rng = np.random.default_rng(5)
    if name == "time-dependent":
        return next(iter(STUDIES.values())).table(400, rng)
    stage, x = np.arange(600) % 3, rng.random(600)
    status = 1.0 * (stage > 0)
    a, b = rng.standard_normal((2, 600)) + status
    columns = {"a": a, "b": a + b, "x": x, "stage": stage, "status": status}
    return Table("data", pd.DataFrame(columns).assign(known=np.where(x < 0.5, status, np.nan)))


@pytest.mark.parametrize(("name", "values"), MODELS.values(), ids=MODELS)
def test_a_right_model_passes_and_its_priors_matter_little(name, values):
    table, values = table_for(name), values | SHORT
    result = ANALYSES[name].job(table, values | {"prior_sensitivity": "yes"}).run()
    plots = [each for key, each in figures(result).items() if key.startswith("residuals-")]
    assert plots and result.details["poor_fit"] == []
    for plot in plots:
        points = next(each for each in plot.marks if isinstance(each, Points))
        central = np.abs(points.x) < 1.5
        assert points.y[central] == pytest.approx(points.x[central], abs=0.35)

    reruns = {
        key: each for key, each in result.estimates.items() if re.search(r"(tight|loos)er]$", key)
    }
    assert {key.rpartition("[")[2] for key in reruns} == {"tighter]", "looser]"}
    for key, other in reruns.items():
        own = result.estimates[key.rpartition("[")[0]]
        assert 0 < abs(other.estimate - own.estimate) < own.standard_error, key
    assert "sensitivity analysis" in result.methods and "looser priors" in result.findings
    checked = (
        "What the data added"
        if name == "no-gold-standard"
        else "What the priors imply before any data"
    )
    assert checked in tables(result)


def test_residuals_are_normal_scores_under_the_truth_and_shifted_otherwise():
    values = normal_quantiles(500)
    for shift in (0.0, 0.5):
        (found,) = group_residuals([values], lambda x, s=shift: [stats.norm.cdf(x + s)[:, None]])
        assert found[5:-5] == pytest.approx(values[5:-5] + shift, abs=0.01)
        assert fits_poorly(found) == bool(shift)


def test_tied_subjects_are_spread_over_their_probability():
    found = binned_residuals(np.array([2, 0, 1]), np.array([0.4, 0.8]))
    assert stats.norm.cdf(found) == pytest.approx([0.1, 0.3, 0.9])
