import numpy as np
import pytest
from scipy import stats

from rocdesk.errors import InputError
from rocdesk.models.parametric import binormal
from tests.support.analyses import analyse, analyse_groups, figures, sample_of, shared_table, warned


def test_segfr_closed_form():
    result = analyse("binormal", shared_table("segfr_lung"), marker="neg_log_segfr")
    assert result.estimates["auc"].estimate == pytest.approx(0.786, abs=0.002)


@pytest.mark.parametrize("sign", [1, -1])
def test_curve_is_that_of_the_fitted_normals(sign):
    # Means 2 and 6, standard deviations 1 and 2.
    fit = binormal.fit(
        sample_of(sign * np.array([1, 2, 3]), sign * np.array([4, 6, 8]), sign), 0.95, 1
    )
    cutoffs = sign * fit.roc.cutoffs[1:-1, 0]
    assert fit.auc.estimate == pytest.approx(stats.norm.cdf(4 / 5**0.5))
    assert fit.roc.curve.x[1:-1] == pytest.approx(stats.norm.sf(cutoffs, 2, 1))
    assert fit.roc.curve.estimate[1:-1] == pytest.approx(stats.norm.sf(cutoffs, 6, 2))


def test_distribution_band_matches_the_noncentral_t_pivot():
    controls = np.random.default_rng(0).normal(size=12)
    band, _ = figures(analyse_groups("binormal", controls, [1, 2]))["cdf-controls"].marks
    t = 12**0.5 * (band.x[70] - controls.mean()) / controls.std(ddof=1)
    tails = [stats.nct.sf(t, 11, 12**0.5 * stats.norm.ppf(p[70])) for p in (band.lower, band.upper)]
    assert tails == pytest.approx([0.025, 0.975], abs=0.008)  # three errors at 4,000 draws


def test_interval_covers_a_known_area():
    rng, truth = np.random.default_rng(1), stats.norm.cdf(2 / 5**0.5)
    samples = (sample_of(rng.normal(size=12), rng.normal(2, 2, 9)) for _ in range(1000))
    aucs = [binormal.fit(sample, 0.9, seed, 1000).auc for seed, sample in enumerate(samples)]
    assert np.mean([auc.lower < truth < auc.upper for auc in aucs]) == pytest.approx(0.9, abs=0.03)


def test_skewed_marker_is_flagged():
    result = analyse("binormal", shared_table("wieand_pancreas"), marker="ca199")
    assert warned(result, "fits the data poorly")


def test_constant_group_is_refused():
    with pytest.raises(InputError, match="does not vary among the controls"):
        analyse_groups("binormal", [1, 1, 1], [2, 3, 4])


def test_a_wild_value_is_flagged_as_misfit_and_not_as_the_wrong_direction():
    separated = analyse_groups("binormal", range(1, 21), [*range(21, 40), 5000])
    assert warned(separated, "fits the data poorly")
    dragged = analyse_groups("binormal", [*range(1, 21), 5000], range(11, 31))
    assert dragged.estimates["auc"].estimate < 0.5
    assert warned(dragged, "fits the data poorly")
    assert not warned(dragged, "change the direction")
