"""What the `small-sample` analysis refuses, warns of and offers."""

import json

import numpy as np
import pytest
from scipy import stats

from rocdesk.analyses.registry import ANALYSES
from rocdesk.cli.commands import main
from rocdesk.errors import Cancelled, InputError
from rocdesk.models.likelihood import checks
from rocdesk.models.likelihood.families import MODELS, working
from rocdesk.models.likelihood.inference import Profile
from rocdesk.results.figures import Points
from rocdesk.results.tree import Note
from rocdesk.task import Progress
from tests.support.analyses import analyse_groups, csv_of, figures, sample_of, table_from, warned

CONTROLS, CASES = [1, 2, 2, 3, 4, 6], [2, 4, 5, 7, 8, 9, 12]


@pytest.mark.parametrize(
    ("controls", "values", "message"),
    [
        ([-1, 2, 3], {"model": "exponential"}, r"“marker” has 1 negative value \(-1\)"),
        ([-1, 2, 3], {"model": "poisson"}, "1 negative value"),
        ([0, 0, 3], {"model": "gamma"}, "2 zero or negative values"),
        ([0, 2, 3], {"model": "log-normal"}, "1 zero or negative value"),
        ([1, 2.5, 3], {"model": "poisson"}, r"1 non-integer value \(2.5\)"),
        ([1, 2, 3e6], {"model": "poisson"}, "above 1,000,000"),
        ([0, 0, 0], {"model": "poisson"}, "“marker” is 0 in every control"),
        ([0, 0, 0], {"model": "exponential"}, "“marker” is 0 in every control"),
        ([2, 2, 2], {"model": "normal-unequal"}, "2 in every control.*no variation"),
        ([1, 2], {"model": "gamma"}, "Only 2 controls.*needs 3"),
        ([1], {}, "Only one control"),
        (CONTROLS, {"model": "truncated-normal"}, "needs a lower limit"),
        (CONTROLS, {"model": "truncated-normal", "lower_limit": 1.5}, "below the lower limit"),
        (CONTROLS, {"model": "truncated-exponential", "upper_limit": 10}, "above the upper limit"),
        (CONTROLS, {"model": "truncated-normal", "lower_limit": 3, "upper_limit": 1}, "be below"),
        (CONTROLS, {"lower_limit": 0}, "has no limits"),
        (CONTROLS, {"model": "poisson", "min_specificity": 0.8}, "no partial AUC"),
        (CONTROLS, {"min_specificity": 0.8, "max_specificity": 0.7}, "below its highest"),
        (CONTROLS, {"min_specificity": 0.8, "null_pauc": 0.5}, "between 0 and 0.2"),
        (CONTROLS, {"null_pauc": 0.1}, "needs a range"),
    ],
)
def test_bad_input_names_its_cause(controls, values, message):
    with pytest.raises(InputError, match=message):
        analyse_groups("small-sample", controls, CASES, **values)


def test_no_variation_within_either_group():
    with pytest.raises(InputError, match="“marker” does not vary within either group"):
        analyse_groups("small-sample", [1, 1, 1], [2, 2])


@pytest.mark.parametrize(
    ("groups", "model", "words"),
    [
        ((np.linspace(1, 2, 8), np.linspace(0, 20, 8)), "normal", "varies much more"),
        ((np.linspace(9, 10, 8), np.linspace(10, 11, 8)), "exponential", "not have that shape"),
        ((2.0 ** np.arange(12), 2.0 ** np.arange(12) + 1), "normal", "not have that shape"),
        (([0, 0, 1, 9, 20], [1, 2, 30, 40, 3]), "poisson", "variance is far from their mean"),
    ],
)
def test_a_contradicted_model_is_named(groups, model, words):
    result = analyse_groups("small-sample", *groups, model=model)
    assert words in result.warnings[0].text
    if "model" in (fix := result.warnings[0].suggestion.options):
        assert not warned(analyse_groups("small-sample", *groups, **fix), "contradict")


@pytest.mark.parametrize(
    ("model", "law"),
    [("normal", stats.norm()), ("gamma", stats.gamma(2)), ("poisson", stats.poisson(4))],
)
def test_a_true_model_is_seldom_contradicted(model, law):
    alarms = 0
    for groups in law.rvs((300, 2, 10), random_state=1):
        scaled = working(sample_of(*groups), MODELS[model])
        alarms += bool(checks.contradiction(scaled, Profile(scaled, 1, Progress()), Progress()))
    assert 0 < alarms <= stats.binom.ppf(0.99, 300, 0.04)


def test_quantile_plots_are_in_the_markers_units():
    result = analyse_groups("small-sample", CONTROLS, CASES, model="log-normal-unequal")
    points, logs = figures(result)["quantiles-cases"].marks[-1], np.log(CASES)
    fitted = stats.lognorm(logs.std(), scale=np.exp(logs.mean()))
    assert points.x == pytest.approx(fitted.ppf((np.arange(7) + 0.5) / 7))
    assert points.y == pytest.approx(CASES)


def test_the_figure_marks_the_limits_of_the_table():
    result = analyse_groups("small-sample", CONTROLS, CASES, level=0.7)
    marks = figures(result)["auc-statistics"].marks
    found = [result.estimates[f"auc_{method}"] for method in ("rstar", "rp", "wald")]
    limits = [limit for each in found for limit in (each.lower, each.upper)]
    assert [mark.x[0] for mark in marks if isinstance(mark, Points)] == pytest.approx(limits)


def test_a_truncated_normal_without_curvature_says_so_and_is_nearly_exponential():
    groups = [0.1, 0.2, 0.3, 0.5, 3, 9], [0.2, 0.4, 1, 2, 9, 30]
    result = analyse_groups("small-sample", *groups, model="truncated-normal", lower_limit=0)
    exponential = analyse_groups("small-sample", *groups, model="exponential")
    assert warned(result, "nearly exponential")
    lower = exponential.estimates["auc_rstar"].lower
    assert result.estimates["auc_rstar"].lower == pytest.approx(lower, abs=0.01)


@pytest.mark.parametrize("model", MODELS)
def test_the_offered_simulation_mimics_the_sample(model):
    limits = {"lower_limit": 0, "upper_limit": 15} if MODELS[model].truncated else {}
    values = {"model": model, "direction": "lower", "level": 0.9, **limits}
    result = analyse_groups("small-sample", CASES, CONTROLS, **values)
    (offer,) = (b.suggestion for b in result.sections[1].blocks if isinstance(b, Note))
    assert offer.options["auc"] == pytest.approx(result.estimates["auc_rstar"].estimate, abs=5e-5)
    simulated = ANALYSES[offer.analysis].job(None, {**offer.options, "replicates": 100}).run()
    assert simulated.n == result.n
    assert simulated.options["model"] == model
    assert simulated.estimates["coverage_rstar[level=0.9]"].estimate > 0.8


@pytest.mark.parametrize(("size", "pointed"), [(14, True), (15, False)])
def test_the_empirical_result_points_here_for_a_small_group(size, pointed):
    result = analyse_groups("empirical", np.arange(size), np.arange(40) + 0.5)
    offers = [each.suggestion.analysis for each in result.warnings if each.suggestion]
    assert offers == ["small-sample"] * pointed


def test_it_can_be_cancelled():
    class Stop(Progress):
        def check(self):
            raise Cancelled

    table = table_from(csv_of(CONTROLS, CASES))
    with pytest.raises(Cancelled):
        ANALYSES["small-sample"].job(table, {"marker": "marker", "status": "status"}).run(Stop())


def test_command_line(tmp_path, capsys):
    path = tmp_path / "data.csv"
    path.write_text(csv_of(CONTROLS, CASES))
    command = ["run", "small-sample", str(path), "--marker", "marker", "--status", "status"]
    assert main([*command, "--model", "exponential", "--json"]) == 0
    found = json.loads(capsys.readouterr().out)["estimates"]
    assert found.keys() == {"auc_wald", "auc_rp", "auc_rstar", "auc_exact"}
    assert found["auc_rp"]["estimate"] == pytest.approx(47 / 7 / (47 / 7 + 3))
    assert main(["run", "coverage", "--replicates", "100"]) == 0
    assert "Left misses" in capsys.readouterr().out
