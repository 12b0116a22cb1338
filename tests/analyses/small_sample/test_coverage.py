import numpy as np
import pytest
from scipy import special, stats

from rocdesk.analyses.registry import ANALYSES
from rocdesk.errors import Cancelled, InputError
from rocdesk.models.likelihood import coverage
from rocdesk.models.likelihood.checks import draw
from rocdesk.models.likelihood.families import MODELS
from rocdesk.task import Progress
from tests.support.analyses import warned

# Cortese and Ventura (2009), normal model: coverage of r and r* at 90%, then at 95%. Their 95%
# cells for 5 + 5 at an AUC of 0.95 repeat those at 0.8, and are left out.
PUBLISHED = {
    (5, 0.8): (0.845, 0.900, 0.914, 0.952),
    (5, 0.95): (0.835, 0.906),
    (10, 0.8): (0.880, 0.899, 0.932, 0.951),
    (10, 0.95): (0.869, 0.897, 0.932, 0.951),
    (30, 0.8): (0.887, 0.897, 0.943, 0.948),
    (30, 0.95): (0.893, 0.899, 0.940, 0.945),
}
SHAPE = {"sd_ratio": 2, "case_shape": 4, "lower_limit": -1}


def simulate(progress=None, **values):
    return ANALYSES["coverage"].job(None, values).run(progress)


@pytest.mark.parametrize(("size", "auc"), PUBLISHED)
def test_published_table(size, auc):
    found = simulate(controls=size, cases=size, auc=auc).estimates
    names = [f"coverage_{each}[level={level}]" for level in (0.9, 0.95) for each in ("rp", "rstar")]
    for name, published in zip(names, PUBLISHED[size, auc], strict=False):
        # Three standard errors of a difference, taking theirs to be as large as ours.
        assert found[name].estimate == pytest.approx(published, abs=3 * 2**0.5 * found[name].mcse)


def test_misses_match_the_exact_distribution_under_the_exponential_model():
    """The estimated odds over the true odds is F, and r and Wald's statistic follow from it."""
    n, m, auc, count = 4, 10, 0.85, 20_000
    found = simulate(model="exponential", controls=n, cases=m, auc=auc, replicates=count).estimates
    ratio = stats.f.ppf((np.arange(20_000) + 0.5) / 20_000, 2 * m, 2 * n)
    estimate = special.expit(special.logit(auc) + np.log(ratio))
    drop = (n + m) * np.log((n + m * ratio) / (n + m)) - m * np.log(ratio)
    for method, statistic in {
        "rp": np.sign(ratio - 1) * np.sqrt(2 * drop),
        "wald": (estimate - auc) / (estimate * (1 - estimate) * np.sqrt(1 / n + 1 / m)),
    }.items():
        for side, sign in (("left", -1), ("right", 1)):
            share = np.mean(sign * statistic > special.ndtri(0.975))
            error = np.sqrt(share * (1 - share) / count)
            each = found[f"{side}_{method}[level=0.95]"]
            assert each.estimate == pytest.approx(share, abs=3 * error)
            assert each.mcse == pytest.approx(error, rel=0.25)


@pytest.mark.parametrize("sign", [1, -1])
@pytest.mark.parametrize("model", MODELS)
def test_populations_have_the_stated_auc(model, sign):
    truth = coverage.populations(MODELS[model], 0.8, coverage.Shape(**SHAPE), sign)
    controls, cases = (draw(law, (np.arange(4000) + 0.5) / 4000) for law in truth.laws)
    pairs = stats.mannwhitneyu(sign * cases, sign * controls).statistic
    assert pairs / 4000**2 == pytest.approx(0.8, abs=5e-4)  # the grid's step is 2.5e-4


@pytest.mark.parametrize("model", [name for name in MODELS if not name.startswith("log")])
def test_rstar_holds_its_level_in_every_model(model):
    count = 1500 if model == "truncated-normal" else 4000
    result = simulate(model=model, replicates=count, **SHAPE)
    error = np.sqrt(0.95 * 0.05 / count)
    assert result.estimates["coverage_rstar[level=0.95]"].estimate == pytest.approx(
        0.95, abs=3 * error
    )
    assert result.details["without_interval"] == 0


def test_right_misses_flatter_the_test_in_either_direction():
    for direction in ("higher", "lower"):
        found = simulate(direction=direction, min_specificity=0.5, replicates=600).estimates
        assert found["right_wald[level=0.9]"].estimate > 2 * found["left_wald[level=0.9]"].estimate


def test_samples_without_an_interval_are_counted():
    result = simulate(model="poisson", control_mean=0.2, controls=5, cases=30, replicates=2000)
    assert warned(result, "only zeros")
    assert result.details["without_interval"] / 2000 == pytest.approx(np.exp(-1), abs=0.033)  # 3 SE


def test_the_seed_decides_the_result():
    first, again, other = (simulate(seed=seed, replicates=2000).estimates for seed in (1, 1, 2))
    assert first == again != other


def test_it_streams_and_can_be_cancelled():
    class Watcher(Progress):
        def __init__(self):
            self.notes = []

        def preview(self, build):
            self.notes.append(build().blocks[0].note)

        def check(self):
            if len(self.notes) == 2:
                raise Cancelled

    with pytest.raises(Cancelled):
        simulate(watcher := Watcher(), replicates=1_000_000)
    assert len(set(watcher.notes)) == 2


@pytest.mark.parametrize(
    ("values", "message"),
    [
        ({"model": "gamma", "cases": 2}, "at least 3"),
        ({"model": "truncated-normal"}, "needs a lower limit"),
        ({"model": "poisson", "control_mean": 0.1, "auc": 0.1}, "No Poisson cases"),
        ({"auc": 1}, "True AUC"),
    ],
)
def test_bad_input_names_its_cause(values, message):
    with pytest.raises(InputError, match=message):
        simulate(**values)
