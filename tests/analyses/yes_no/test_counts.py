"""The calculator, and indeterminate results."""

import pytest

from rocdesk.analyses.registry import ANALYSES
from rocdesk.errors import ChoiceNeeded, InputError
from rocdesk.results.figures import Points
from tests.support.analyses import FOUR_COUNTS, analyse, figures, table_with

UNCLEAR = {"indeterminate_cases": 3, "indeterminate_controls": 10}


def typed(**values):
    return ANALYSES["two-by-two"].job(None, FOUR_COUNTS | values).run()


def test_indeterminate_results_are_counted_both_ways():
    found = {key: each.estimate for key, each in typed(**UNCLEAR).estimates.items()}
    assert (found["sensitivity"], found["indeterminate"]) == (30 / 37, 13 / 100)
    assert found["sensitivity[indeterminate=positive]"] == 33 / 40
    assert found["sensitivity[indeterminate=negative]"] == 30 / 40
    assert found["specificity[indeterminate=positive]"] == pytest.approx(41 / 60)
    assert found["specificity[indeterminate=negative]"] == pytest.approx(51 / 60)


def test_a_column_gives_what_its_counts_give():
    results = (
        ["pos"] * 30 + ["NEG"] * 7 + ["unclear"] * 3 + ["Pos"] * 9 + ["neg"] * 41 + ["unclear"] * 10
    )
    table = table_with(marker=results, status=[1] * 40 + [0] * 60)
    assert analyse("yes-no", table, indeterminate="unclear").estimates == typed(**UNCLEAR).estimates
    with pytest.raises(InputError, match=r"3 different values.*--indeterminate"):
        analyse("yes-no", table)


def test_the_dots_are_the_post_test_probabilities():
    dots = [
        x.y[0] for x in figures(typed(prevalence=0.2))["post-test"].marks if isinstance(x, Points)
    ]
    after = [0.2 * a / (0.2 * a + 0.8 * b) for a, b in ((30 / 37, 9 / 50), (7 / 37, 41 / 50))]
    assert dots == pytest.approx(after)


@pytest.mark.parametrize(
    ("values", "error", "words"),
    [
        ({"true_positives": -1}, InputError, "--true-positives.*whole number from 0"),
        ({"false_negatives": 2.5}, InputError, "--false-negatives.*whole number"),
        ({"true_negatives": None}, ChoiceNeeded, "--true-negatives.*even if 0"),
        ({"true_positives": 0, "false_negatives": 0}, InputError, "No cases"),
    ],
)
def test_bad_counts_are_named(values, error, words):
    with pytest.raises(error, match=words):
        typed(**values)
