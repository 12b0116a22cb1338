"""A status with more than two values. The reference is the same data, recoded into two."""

import json

import numpy as np
import pytest

from rocdesk.analyses.registry import ANALYSES
from rocdesk.cli import commands
from rocdesk.errors import ChoiceNeeded, InputError
from tests.support.analyses import analyse, table_with

STATUS = ["healthy"] * 3 + ["benign"] * 3 + ["cancer"] * 3 + [""]
MARKER = [1, 2, 6, 3, 4, 8, 5, 7, 9, 10]


def small():
    return table_with(marker=MARKER, status=STATUS)


@pytest.mark.parametrize(
    ("positive", "negative", "pairs", "others"),
    [
        ("cancer", "healthy", 8 / 9, 3),
        ("cancer", "benign", 7 / 9, 3),
        ("cancer", ["healthy", "Benign"], 15 / 18, 0),
        (["cancer", "benign"], "healthy", 15 / 18, 0),
        (["cancer", "benign"], None, 15 / 18, 0),
        (None, ["healthy", "benign"], 15 / 18, 0),
    ],
)
def test_values_are_pooled_or_left_out_as_told(positive, negative, pairs, others):
    result = analyse("empirical", small(), positive=positive, negative=negative)
    assert result.estimates["auc"].estimate == pytest.approx(pairs)  # counted by hand
    assert (result.n["excluded"], result.n.get("other_classes", 0)) == (1, others)
    assert sum(result.n.values()) == len(STATUS)


def test_the_coding_says_who_was_pooled_and_who_left_out():
    result = analyse("empirical", small(), positive="cancer", negative="healthy")
    assert "Controls: status = healthy (3). Left out: status = benign (3)." in result.coding
    result = analyse("empirical", small(), positive="cancer", negative=["healthy", "benign"])
    assert "Controls: status = benign or healthy (6). Higher" in result.coding


@pytest.mark.parametrize("given", [{}, {"positive": "cancer"}, {"negative": "healthy"}])
def test_nothing_is_pooled_or_left_out_unasked(given):
    with pytest.raises(ChoiceNeeded, match=r"“Controls are” \(--negative\)"):
        analyse("empirical", small(), **given)


@pytest.mark.parametrize(
    ("positive", "negative", "message"),
    [
        ("cancer", ["healthy", "cancer"], "“cancer” cannot be under both"),
        ("cancer", ["healthy", "bening"], "no value “bening”"),
        ("cancer,benign", "healthy", "repeat the flag"),
        (["cancer", "benign", "healthy"], None, "left for the controls"),
    ],
)
def test_a_wrong_choice_is_explained(positive, negative, message):
    with pytest.raises(InputError, match=message):
        analyse("empirical", small(), positive=positive, negative=negative)


def test_naming_the_controls_overrides_a_plain_coding():
    table = table_with(marker=[1, 2, 3, 4], status=[0, 0, 1, 1])
    assert analyse("empirical", table, negative="1").estimates["auc"].estimate == 0


def test_a_group_of_a_split_may_lack_one_of_the_pooled_values():
    table = table_with(
        marker=range(10), status=[*"aabbcc", *"aacc"], site=["one"] * 6 + ["two"] * 4
    )
    result = analyse("empirical", table, positive="c", negative=["a", "b"], split_by="site")
    assert result.n == {"controls": 6, "cases": 4, "excluded": 0}


OWN_VALUES = {
    "compare": {"marker": ["marker", "other"]},
    "bivariate": {"marker": ["marker", "other"]},
    "combination": {"marker": ["marker", "other"]},
    "added-value": {"base": "other"},
    "conditional": {"covariate": "other"},
    "ratings": {"marker": "rating"},
    "clustered": {"subject": "id"},
    "yes-no": {"marker": "test"},
    "compare-yes-no": {"marker": ["test", "other"], "cutoff": "other=0"},
    "decision-curve": {"prevalence": 0.2},
}
TWO_GROUP_ANALYSES = [
    name
    for name, analysis in ANALYSES.items()
    if {"status", "positive"} <= {option.name for option in analysis.settings}
    and name != "time-dependent"
]


@pytest.mark.parametrize("name", TWO_GROUP_ANALYSES)
def test_every_analysis_of_two_groups_takes_the_choice(name):
    random = np.random.default_rng(1)
    status = np.repeat(["a", "b", "c", "d", "e"], [10, 11, 12, 13, 14])
    table = table_with(
        marker=random.uniform(size=60),
        other=random.normal(size=60),
        rating=random.integers(1, 6, 60),
        test=random.integers(0, 2, 60),
        id=np.arange(60) // 2,
        status=status,
    )
    given = {"marker": "marker", "status": "status", "positive": ["a", "c"], "negative": ["b", "e"]}
    if name == "describe":
        given["variable"] = given.pop("marker")
    job = ANALYSES[name].job(table, given | OWN_VALUES.get(name, {}))
    expected = {"cases": 22, "controls": 25, "other_classes": 13, "excluded": 0}
    assert expected.items() <= job.sample.n.items()
    assert "Left out: status = d (13)." in job.coding


def test_a_verified_status_that_is_left_out_counts_as_not_verified():
    table = table_with(x=range(40), known=["ill", "well", "unsure", ""] * 10)
    given = {"marker": "x", "verified": "known", "positive": "ill", "negative": "well"}
    job = ANALYSES["no-gold-standard"].job(table, given)
    assert job.sample.verified.codes[:4].tolist() == [1, 0, -1, -1]
    assert "Taken as not verified: known = unsure (10)." in job.coding


def test_the_flags_repeat_and_one_value_stays_text(tmp_path, capsys):
    path, saved = tmp_path / "data.csv", str(tmp_path / "study.rocdesk")
    path.write_text("x,d\n" + "".join(f"{x},{d}\n" for x, d in zip(MARKER, STATUS, strict=True)))
    flags = "--marker x --status d --positive cancer --negative healthy --negative benign --json"
    assert commands.main(["run", "empirical", str(path), *flags.split(), "--save", saved]) == 0
    found = json.loads(capsys.readouterr().out)
    assert found["n"] == {"controls": 6, "cases": 3, "excluded": 1}
    assert found["options"]["positive"] == "cancer"
    assert commands.main(["report", saved, "--json"]) == 0
    assert json.loads(capsys.readouterr().out)[0]["options"]["negative"] == ["healthy", "benign"]
