"""Under `--intervals classical`, a headline is what other programs print, on the bundled data."""

import json

import pytest
from scipy import stats

from rocdesk.cli import commands
from rocdesk.data.readers.reading import read_table
from rocdesk.project.format import file
from rocdesk.resources import FOLDER
from rocdesk.results.plain import as_text
from tests.support.analyses import analyse, analyse_groups, numbers

CYTOLOGY, RATINGS = (FOLDER / "examples" / f"{x}.csv" for x in ("breast_cytology", "ct_ratings"))
PAIR = ["worst perimeter", "mean radius"]


def classical(name, **values):
    table = read_table(CYTOLOGY)
    return analyse(name, table, status="diagnosis", intervals="classical", **values)


@pytest.mark.parametrize(
    ("name", "key"), [("empirical", "auc"), ("ratings", "auc_empirical"), ("screen", "auc[rating]")]
)
def test_an_area_has_delongs_interval(name, key):
    result = analyse(name, read_table(RATINGS), marker="rating", intervals="classical")
    # The example of Stata's roctab, on the same counts.
    assert numbers(result.estimates[key])[1:] == pytest.approx((0.83295, 0.95339), abs=5e-6)


def test_a_difference_is_procs():
    result = classical("compare", marker=PAIR)
    found = result.estimates[result.headline]
    # pROC: roc.test(a, b, method = "delong")
    expected = (0.0379340415, 0.0248147927, 0.0510532904, 1.45153243e-08)
    assert (*numbers(found), found.p_value) == pytest.approx(expected, rel=1e-6)


def test_a_two_by_two_table_has_exact_and_log_intervals():
    # Altman's liver scans: 231 of 258 cases and 32 of 86 controls are positive.
    groups = [1] * 32 + [0] * 54, [1] * 231 + [0] * 27
    found = analyse_groups("yes-no", *groups, intervals="classical").estimates
    for name, right, size in (("sensitivity", 231, 258), ("specificity", 54, 86)):
        exact = stats.binomtest(right, size).proportion_ci(method="exact")
        assert numbers(found[name])[1:] == pytest.approx(exact)
    for name, counts in (("lr_positive", (231, 258, 32, 86)), ("lr_negative", (27, 258, 54, 86))):
        ratio = stats.contingency.relative_risk(*counts)
        expected = ratio.relative_risk, *ratio.confidence_interval()
        assert numbers(found[name]) == pytest.approx(expected)


def test_a_cutoffs_rates_have_exact_intervals():
    found = classical("cutoffs", marker=PAIR[0], replicates=0).estimates["sensitivity"]
    exact = stats.binomtest(195, 212).proportion_ci(method="exact")  # pROC: 0.9198 of 212 cases
    assert numbers(found) == pytest.approx((195 / 212, *exact))


@pytest.mark.parametrize(("name", "marker"), [("empirical", PAIR[0]), ("compare", PAIR)])
def test_one_set_of_intervals_is_shown_and_the_json_keeps_its_names(name, marker):
    usual = analyse(name, read_table(CYTOLOGY), marker=marker, status="diagnosis")
    chosen = classical(name, marker=marker)
    assert usual.estimates.keys() == chosen.estimates.keys()
    assert "rocdesk's own" in as_text(usual) + usual.methods
    assert "rocdesk's own" not in as_text(chosen) + chosen.methods
    assert "DeLong" in chosen.methods


def test_the_choice_is_the_projects(tmp_path, capsys):
    path, roles = str(tmp_path / "a.rocdesk"), ["--marker", "rating", "--status", "status"]

    def run(name, source, *flags):
        assert commands.main(["run", name, source, *roles, "--json", "--save", path, *flags]) == 0
        return json.loads(capsys.readouterr().out)["estimates"]

    assert run("empirical", str(RATINGS))["auc"]["method"] == "scaled-score"
    run("cutoffs", path, "--intervals", "classical")
    assert run("empirical", path)["auc"]["method"] == "delong"
    entries = file.load(tmp_path / "a.rocdesk").project.entries.values()
    assert [each.is_fresh for each in entries] == [False, True, True]
