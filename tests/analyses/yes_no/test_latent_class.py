from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy import integrate, special, stats

from rocdesk.analyses.registry import ANALYSES
from rocdesk.data.table.table import Table
from rocdesk.errors import InputError
from rocdesk.kernels.latent_classes import Walker, class_chances, sweeps
from rocdesk.models.latent.classes import posterior
from rocdesk.models.latent.classes.design import Design, all_patterns
from rocdesk.models.mcmc.diagnostics import convergence
from tests.models.test_samplers import LIMIT
from tests.support.analyses import numbers, shared_path, table_with, warned

DENTISTS = ["V1", "V2", "V3", "V4", "V5"]
STOOL = {"marker": ["stool", "serology"]}
# The Mantoux and tine tests of Hui and Walter (1980): both negative, one, the other, and both.
TUBERCULIN = {"school": [528, 9, 4, 14], "sanatorium": [367, 37, 31, 887]}


def counted(name):
    frame = pd.read_csv(shared_path(f"{name}_latent.csv"))
    return Table(name, frame.loc[frame.index.repeat(frame["freq"])].reset_index(drop=True))


def populations(counts):
    rows = [(place, *x) for place, own in counts.items() for x in all_patterns(2).repeat(own, 0)]
    return table_with(**dict(zip(("place", "a", "b"), zip(*rows, strict=True), strict=True)))


def run(table, **values):
    return ANALYSES["latent-class"].job(table, values).run()


def test_the_dentists_as_randomlca_fits_them():
    independent, together = (
        run(counted("dentistry"), marker=DENTISTS, dependent=x, draws=1000) for x in ([], DENTISTS)
    )
    assert independent.details["bic"] == pytest.approx(15021.64, abs=0.005)
    assert together.details["bic"] == pytest.approx(14944.69, abs=0.005)
    (warning,) = (each for each in independent.warnings if "poorly" in each.text)
    assert warning.suggestion.options == {"dependent": DENTISTS}


def test_the_infarctions_as_randomlca_fits_them():
    """Its light penalty costs some likelihood. A median is not a mode: 0.01 is 0.2 of its error."""
    result = run(counted("myocardial"), marker=["Q.wave", "History", "LDH", "CPK"])
    assert -180.7027 < result.details["log_likelihood"] < -180.69
    assert result.estimates["prevalence"].estimate == pytest.approx(0.4578, abs=0.01)


def test_strongyloides_as_jags_samples_it():
    """A public tutorial's medians, within a tenth of each posterior standard deviation."""
    result = run(
        counted("strongyloides"),
        **STOOL,
        sensitivity_beta="stool=4.44,13.31; serology=21.96 5.49",
        specificity_beta="stool=71,25 3,75; serology=4.1, 1.76",
        draws=20_000,
    )
    expected = {"prevalence": 0.773, "sensitivity[stool]": 0.305, "specificity[stool]": 0.960}
    for key, value in (
        expected | {"sensitivity[serology]": 0.888, "specificity[serology]": 0.696}
    ).items():
        found = result.estimates[key]
        assert found.estimate == pytest.approx(value, abs=found.standard_error / 10), key
    assert numbers(result.estimates["prevalence"])[1:] == pytest.approx((0.517, 0.923), abs=0.01)
    assert warned(result, "rest on the priors") and "bic" not in result.details


def test_two_populations_identify_two_tests():
    """Hui and Walter's closed form gives these estimates."""
    found = run(populations(TUBERCULIN), marker=["a", "b"], group="place").estimates
    expected = {"prevalence[school]": 0.0268, "prevalence[sanatorium]": 0.7168}
    expected |= {"sensitivity[a]": 0.9661, "specificity[a]": 0.9933}
    for key, value in (expected | {"sensitivity[b]": 0.9688, "specificity[b]": 0.9841}).items():
        assert found[key].estimate == pytest.approx(value, abs=found[key].standard_error / 4), key


@pytest.mark.parametrize(
    ("values", "words"),
    [
        ({}, "cannot identify.*priors on 2 more.*another test.*--group"),
        ({"likely_sensitivity": "a=0.9", "sensitivity_bound": "a=0.8"}, "priors on 1 more"),
        ({"group": "place"}, "do not clearly differ"),
        ({"group": "place", "dependent": ["a", "b"]}, "cannot identify.*independent"),
        ({"likely_sensitivity": "a=0.9"}, "of “a” needs both"),
        ({"likely_specificity": "c=0.9"}, "no test “c”"),
        ({"sensitivity_beta": "a=3"}, "two shapes"),
        (
            {"likely_prevalence": "30", "prevalence_bound": "0.5"},
            "--likely-prevalence.*from 0 to 1",
        ),
    ],
)
def test_what_cannot_be_fitted_is_refused_with_the_remedy(values, words):
    table = populations({"north": [50, 10, 8, 30], "south": [48, 9, 11, 31]})
    with pytest.raises(InputError, match=words):
        run(table, marker=["a", "b"], **values)


def test_a_saturated_model_claims_no_good_fit():
    findings = run(populations(TUBERCULIN), marker=["a", "b"], group="place").findings
    assert "cannot confirm its fit" in findings and "no clear lack" not in findings


def test_a_useless_third_test_identifies_nothing():
    a, b = all_patterns(2).repeat([100, 20, 20, 60], axis=0).T
    with pytest.raises(InputError, match="“c” gives every subject the same result"):
        run(table_with(a=a, b=b, c=0 * a), marker=[*"abc"])
    result = run(table_with(a=a, b=b, c=np.arange(200) % 2), marker=[*"abc"])
    assert any("Fewer than three" in each.text for each in result.warnings)


def test_beliefs_identify_two_tests():
    beliefs = {"likely_specificity": "95%", "specificity_bound": "stool=0.9; serology=0.5"}
    result = run(counted("strongyloides"), **STOOL, **beliefs)
    assert result.details["converged"] and "most likely 95%, 95% sure above 90%" in result.methods


def small_design(correlations):
    shapes = [(1, 1), (3, 2), (4, 2), (0.5, 0.5), (2, 2), (5, 1), (0.5, 0.5), (3, 2)]
    shapes = np.array(shapes + [(1, 1)] * correlations, float)
    return Design(np.ones((2, 8), int), shapes, np.array([1, 1, 0]), correlations)


def test_the_random_effect_keeps_the_rates_and_has_the_stated_correlation():
    """By SciPy's quadrature. The kernel's grid ends at ±5, which leaves out 6e-7."""
    shares = np.array([0.5, 0.5, 0.9, 0.7, 0.8, 0.95, 0.6, 0.85, 0.8, 0.3])
    found = class_chances(np.arcsin(shares**0.5)[None], small_design(2).model())[0]
    for chances, positive, rho in zip(
        found, (1 - shares[5:8], shares[2:5]), (0.27, 0.72), strict=True
    ):
        assert chances @ all_patterns(3) == pytest.approx(positive, abs=1e-5)
        z = stats.norm.ppf(positive[:2])

        def both(u, z=z, rho=rho):
            return stats.norm.pdf(u) * stats.norm.cdf((z + rho**0.5 * u) / (1 - rho) ** 0.5).prod()

        assert chances[6:].sum() == pytest.approx(integrate.quad(both, -9, 9)[0], abs=1e-5)


def simulated(values, design, rng):
    """Four subjects of each population, from the model's description alone."""
    counts = np.zeros((2, 8), int)
    for place in (0, 1) * 4:
        is_ill = rng.random() < values[place]
        rho = design.correlations and values[8 if is_ill else -1] * design.dependent
        noise = np.sqrt(rho) * rng.normal() + np.sqrt(1 - rho) * rng.normal(size=3)
        is_positive = special.ndtr(noise) < (values[2:5] if is_ill else 1 - values[5:8])
        counts[place, is_positive @ [4, 2, 1]] += 1
    return counts


def joint_scores(correlations, assumed=None, count=6000):
    """Geweke's test: the chain's moments against those of independent draws from the prior."""
    rng, design = np.random.default_rng(3), small_design(correlations)
    prior, visited = posterior.prior_draws(design, 40_000, 1), []
    point, root = np.full(len(prior), 1.0), 0.15 * np.eye(len(prior))
    walker = Walker(np.zeros(point.size), point, root, np.array([1.0, 0.0, 0.0]))
    for _ in range(count):
        visited.append(design.values(np.sin(point) ** 2))
        model = replace(assumed or design, counts=simulated(visited[-1], design, rng)).model()
        (point,) = sweeps(walker, model, rng, 1, 30, 60)
    centre = prior.mean(axis=1, keepdims=True)
    chain, exact = (np.vstack([x, (x - centre) ** 2]) for x in (np.array(visited).T, prior))
    errors = np.hypot([convergence(each[None]).mcse for each in chain], stats.sem(exact, axis=1))
    return (chain.mean(axis=1) - exact.mean(axis=1)) / errors


@pytest.mark.parametrize("correlations", [0, 1, 2])
def test_joint_distribution(correlations):
    assert np.abs(joint_scores(correlations)).max() < LIMIT


def test_a_wrong_prior_is_caught():
    wrong = small_design(0)
    wrong.shapes[0] = 1.5, 1
    assert joint_scores(0, wrong, 3000)[0] > LIMIT


def test_a_run_that_does_not_settle_with_all_tests_dependent_says_why():
    """One class made these data, so the prevalence has nothing to settle on."""
    rng = np.random.default_rng(2)
    results = 1 * (1.5 * rng.normal(size=200) + rng.normal(size=(5, 200)) > 0)
    table = table_with(**dict(zip(DENTISTS, results, strict=True)))
    result = run(table, marker=DENTISTS, dependent=DENTISTS, draws=1000)
    assert not result.details["converged"]
    assert warned(result, "one class can explain")
