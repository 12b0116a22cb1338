"""Table 1. Values marked R are from R 4.2.2, to ten digits, and are held to eight."""

import itertools
import json
import math
import statistics
import subprocess
import sys
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import assume, given, seed, settings
from hypothesis import strategies as st
from scipy import stats

from rocdesk.analyses.describe.figures import MOST_DOTS, MOST_PLOTS
from rocdesk.analyses.describe.table import INDENT
from rocdesk.analyses.registry import ANALYSES
from rocdesk.cli import commands
from rocdesk.data.editing import edits
from rocdesk.data.readers.reading import read_table
from rocdesk.data.subjects import subjects
from rocdesk.errors import InputError
from rocdesk.models.descriptive import differences, fisher
from rocdesk.report.content.subject_rows import summary_marks
from rocdesk.resources import FOLDER
from rocdesk.results import formats
from rocdesk.results.figures import Band, Line, Points
from rocdesk.results.plain import as_text
from tests.analyses.test_writeups import check_prose
from tests.support import ROOT
from tests.support.analyses import figures, shared_table, table_from, table_with, warned
from tests.support.projects import dataset_from

CIRRHOSIS = FOLDER / "examples" / "biliary_cirrhosis.csv"


def describe(table, **values):
    return ANALYSES["describe"].job(table, {"status": "status", **values}).run()


def cirrhosis(**values):
    return describe(read_table(CIRRHOSIS), status="died", **values)


def of_groups(controls, cases, **values):
    status = [0] * len(controls) + [1] * len(cases)
    return describe(table_with(x=[*controls, *cases], status=status), variable="x", **values)


def value(result, key):
    return result.estimates[key].estimate


def table_one(result):
    table = result.sections[0].blocks[0]
    assert table.key == "table-1"
    return table


def rows(result):
    """As text, with a dot for the indent."""
    return [[formats.cell(x).replace(INDENT, ".") for x in row] for row in table_one(result).rows]


def like_r(expected):
    return pytest.approx(expected, rel=1e-8, abs=0)


# R: length, quantile(x, 1:3 / 4), mean and sd, after na.omit
@pytest.mark.parametrize(
    ("key", "expected"),
    [
        ("age,all", [418, 42.835, 51, 58.2375, 50.74131579, 10.44721479]),
        ("age,controls", [257, 40.79, 48.85, 56.39, 48.74949416, 10.35597258]),
        ("age,cases", [161, 46.63, 53.5, 61.3, 53.92080745, 9.814201125]),
        ("chol,all", [284, 249.5, 309.5, 400, 369.5105634, 231.944545]),
        ("chol,controls", [170, 247.25, 298.5, 363.25, 338.5, 192.616744]),
        ("chol,cases", [114, 257.5, 339, 454, 415.754386, 275.0307645]),
    ],
)
@pytest.mark.parametrize("summary", ["median", "mean"])
def test_summaries_are_r_s_whichever_is_shown(key, expected, summary):
    result = cirrhosis(summary=summary)
    names = ("n", "q1", "median", "q3", "mean", "sd")
    assert [value(result, f"{name}[{key}]") for name in names] == like_r(expected)


def test_tests_are_r_s_and_go_with_the_summary():
    # R: wilcox.test(x ~ died), t.test(x ~ died) and chisq.test(table(died, x), correct = FALSE)
    ranks = {"age": 1.54701551e-06, "bili": 3.033612879e-23, "chol": 0.01341184454}
    means = {"age": 4.75007472e-07, "bili": 2.953996383e-13, "chol": 0.0100245701}
    shares = {"sex": 0.02089934595, "stage": 3.460378817e-09}
    for summary, usual, other in (("median", ranks, means), ("mean", means, ranks)):
        result = cirrhosis(
            comparison="tests", categorical="stage", summary=summary, other_summary="age"
        )
        expected = usual | shares | {"age": other["age"]}
        assert {name: value(result, f"p_value[{name}]") for name in expected} == like_r(expected)


def test_standardised_differences_are_r_s():
    # R: diff(tapply(x, died, mean)) / sqrt(mean(tapply(x, died, var))). For categories,
    # sqrt(d %*% solve((S(p) + S(q)) / 2, d)), with S(p) = diag(p) - outer(p, p),
    # leaving out the first category.
    expected = {"age": 0.5125834733, "chol": 0.3253816792, "sex": 0.2260897577}
    expected["stage"] = 0.6944026676
    result = cirrhosis(comparison="standardised", categorical="stage")
    assert {x: value(result, f"standardised_difference[{x}]") for x in expected} == like_r(expected)
    turned = cirrhosis(comparison="standardised", categorical="stage", positive="no")
    signs = [np.sign(value(turned, f"standardised_difference[{x}]")) for x in expected]
    assert signs == [-1, -1, -1, 1]


# R: wilcox.test(controls, cases), which is exact below 50 untied values
@pytest.mark.parametrize(
    ("controls", "cases", "p"),
    [
        ([1.1, 2.3, 3.8, 4.2, 7.5], [3.9, 5.6, 8.1, 9.4, 10.2, 12], 0.0303030303),
        ([1, 2, 2, 4, 7], [2, 5, 7, 9, 10, 12], 0.0647689697),
        (range(1, 50), np.arange(1, 11) * 5 + 10.5, 0.02262859291),
        (range(1, 51), np.arange(1, 11) * 5 + 10.5, 0.0298575485),
    ],
)
def test_mann_whitney_in_small_groups(controls, cases, p):
    assert value(of_groups(controls, cases, comparison="tests"), "p_value[x]") == like_r(p)


# R: fisher.test(counts, workspace = 2e7), but chisq.test where every expected count is just 5
@pytest.mark.parametrize(
    ("counts", "name", "p"),
    [
        ([[7, 3], [3, 7]], "pearson", 0.07363827012),
        ([[3, 1], [1, 3]], "fisher", 0.4857142857),
        ([[99000, 3], [990, 2]], "fisher", 0.0009638558545),
        ([[10, 0, 5, 2], [3, 4, 1, 0]], "fisher", 0.01812634353),
        ([[37, 20, 3, 8, 4], [2, 12, 1, 8, 18]], "fisher", 7.216970132e-09),
        ([[300, 200, 150, 90, 2], [140, 120, 60, 60, 3]], "fisher", 0.04592617278),
        (
            [[5, 3, 4, 6, 2, 1, 7, 3, 2, 4, 5, 1], [1, 4, 0, 2, 5, 3, 1, 2, 6, 0, 2, 3]],
            "fisher",
            0.02044186054,
        ),
    ],
)
def test_categories_are_tested_as_in_r(counts, name, p):
    test = differences.association(np.array(counts))
    assert (test.name, test.p_value) == (name, like_r(p))


def test_too_many_tables_are_simulated_and_the_text_says_so():
    counts = [[3000, 2500, 2000, 1500, 1000, 700, 2], [1000, 900, 640, 560, 300, 250, 2]]
    result = of_groups(*(np.repeat([*"abcdefg"], row) for row in counts), comparison="tests")
    # R: fisher.test(counts, simulate.p.value = TRUE, B = 1e6). A difference has an error of 0.0006.
    assert value(result, "p_value[x]") == pytest.approx(0.03354, abs=3 * 0.0006)
    assert "100,000 simulated tables for x" in result.methods
    assert "simulated" in table_one(result).note
    check_prose(result)


@seed(1)
@settings(max_examples=150)
@given(
    st.lists(st.tuples(st.integers(0, 5), st.integers(0, 5)).filter(any), min_size=2, max_size=5)
)
def test_any_small_table_against_the_definitions(columns):
    counts = np.array(columns).T
    assume(counts.any(axis=1).all())
    totals, first = counts.sum(axis=0).tolist(), counts[0].tolist()
    tables = itertools.product(*(range(total + 1) for total in totals))
    weights = [math.prod(map(math.comb, totals, row)) for row in tables if sum(row) == sum(first)]
    observed = math.prod(map(math.comb, totals, first))
    p = Fraction(sum(each for each in weights if each <= observed), sum(weights))
    assert fisher.exact_p(counts) == pytest.approx(float(p), rel=1e-9)

    distance = differences.standardised_shares(counts)
    shares = (counts / counts.sum(axis=1, keepdims=True))[:, 1:]
    covariance = sum(np.diag(own) - np.outer(own, own) for own in shares) / 2
    if distance is None:
        assert abs(np.linalg.det(covariance)) < 1e-12
    else:
        gap = shares[1] - shares[0]
        assert distance**2 == pytest.approx(gap @ np.linalg.solve(covariance, gap), abs=1e-9)


_GROUP = st.lists(st.none() | st.integers(-40, 400).map(lambda x: x / 10), min_size=2, max_size=25)


@seed(2)
@given(_GROUP, _GROUP, st.sampled_from(["median", "mean"]))
def test_any_values_against_python_s_statistics_and_scipy(controls, cases, summary):
    known = [[x for x in group if x is not None] for group in (controls, cases)]
    assume(all(len(set(own)) > 1 for own in known) and len({*known[0], *known[1]}) > 2)
    written = (["" if x is None else x for x in group] for group in (controls, cases))
    result = of_groups(*written, comparison="tests", summary=summary)
    groups = {"all": controls + cases, "controls": controls, "cases": cases}
    for (name, group), cell in zip(groups.items(), rows(result)[0][1:], strict=False):
        own = [x for x in group if x is not None]
        q1, median, q3 = statistics.quantiles(own, method="inclusive")
        expected = {"median": median, "q1": q1, "q3": q3, "missing": group.count(None)}
        expected |= {"mean": statistics.mean(own), "sd": statistics.stdev(own)}
        assert {key: value(result, f"{key}[x,{name}]") for key in expected} == pytest.approx(
            expected
        )
        printed = cell.replace("(", "").replace(")", "").replace(" to", "").split()
        keys = ("mean", "sd") if summary == "mean" else ("median", "q1", "q3")
        for text, key in zip(printed, keys, strict=True):
            assert abs(float(text) - expected[key]) <= 0.5001 / 10 ** len(text.partition(".")[2])
    if summary == "mean":
        test = stats.ttest_ind(*known, equal_var=False)
    else:
        is_tied = len({*known[0], *known[1]}) < len(known[0] + known[1])
        test = stats.mannwhitneyu(*known, method="asymptotic" if is_tied else "exact")
    assert value(result, "p_value[x]") == pytest.approx(test.pvalue)


def test_the_table_of_asah():
    result = describe(
        shared_table("asah"),
        status="outcome",
        positive="Poor",
        variable=["age", "gender", "s100b"],
        comparison="tests",
    )
    heading = ["Characteristic", "All (n = 113)", "Good (n = 72)", "Poor (n = 41)", "p"]
    assert table_one(result).columns == heading
    # R: quantile, table, wilcox.test and chisq.test(correct = FALSE)
    assert [[row[0], *row[2:]] for row in rows(result)] == [
        ["age", "50 (37 to 59)", "55 (45 to 63)", "0.043"],
        ["gender", "", "", "0.054"],
        [".Female", "50 (69.4%)", "21 (51.2%)", ""],
        [".Male", "22 (30.6%)", "20 (48.8%)", ""],
        ["s100b", "0.11 (0.08 to 0.17)", "0.30 (0.12 to 0.56)", "<0.001"],
    ]
    assert result.findings == "The analysis included 113 subjects (41 cases and 72 controls)."


def test_shares_are_of_those_with_a_value():
    result = cirrhosis(variable=["stage", "sex"], categorical="stage")
    # R: table(died, stage) has 2, 23, 48 and 84 of the 161 who died.
    assert [row[3] for row in rows(result)[1:6]] == [
        *("2 (1.3%)", "23 (14.6%)", "48 (30.6%)", "84 (53.5%)", "4")
    ]
    assert [row[0] for row in rows(result)[5:]] == [".Missing", "sex", ".f", ".m"]
    assert value(result, "percent[stage=4,cases]") == 8400 / 157
    assert value(result, "count[stage=4,all]") == 144
    assert result.n == {"controls": 257, "cases": 161, "excluded": 0}
    assert result.findings.endswith("Some values were missing for stage (n = 6).")


@pytest.mark.parametrize(
    ("values", "summary", "text"),
    [
        ([40, 52, 53, 70], "median", "53 (49 to 57)"),  # 52.5 goes up
        ([1, 2, 2, 3, 3, 4], "median", "2.5 (2.0 to 3.0)"),
        ([1, 2, 3, 4], "median", "2.50 (1.75 to 3.25)"),
        ([1, 2, 2, 3, 4], "median", "2 (2 to 3)"),
        ([1, 2, 6], "mean", "3.0 (2.6)"),
        ([41.2345, 50.1234, 77.7777], "median", "50.1 (45.7 to 64.0)"),
        (np.float32([0.1, 0.7, 1.3]).astype(float), "median", "0.7 (0.4 to 1.0)"),
        ([0.01, 0.02, 0.03, 900, 5000], "median", "0.03 (0.02 to 900.00)"),
        ([-30, -0.004, 30], "median", "0.0 (-15.0 to 15.0)"),
        ([1e-12, 3e-12, 5e-12], "median", "3.00e-12 (2.00e-12 to 4.00e-12)"),
        ([1e100, 3e100, 5e100], "mean", "3e+100 (2e+100)"),
    ],
)
def test_rounding_follows_the_data(values, summary, text):
    """By hand. The cases have no value, and so no say in the decimals."""
    assert rows(of_groups(values, ["", ""], summary=summary))[0][1:] == [text, text, "–"]


def test_categories_keep_their_order():
    text = "dose,smoker,size,status\n" + "10,current,S,0\n2,never,L,1\n10,former,M,1\n2,Never,S,0\n"
    dataset = edits.configure_column(dataset_from(text), "size", kind="ordered", levels=[*"SML"])
    result = describe(subjects(dataset))
    names = "dose .2 .10 smoker .never .former .current size .S .M .L"
    assert [row[0] for row in rows(result)] == names.split()
    assert not figures(result) and "The order of size was" in result.methods


def test_unsuitable_columns_are_passed_over_and_named():
    order = np.arange(60)
    table = table_with(
        PatientID=order // 2 * 7,
        line=order * 7 % 60 + 1,
        name=[f"person {i}" for i in order],
        town=[f"town {i % 25}" for i in order],
        seen=[f"2024-03-{i % 28 + 1:02}" for i in order],
        ward=["A"] * 60,
        blank=[""] * 60,
        crp=["high", *order[1:] % 17],
        lipid=order**2,
        status=order % 2,
    )
    result = describe(table)
    assert result.details["variables"] == ["lipid"]
    assert result.details["passed_over"] == {
        **dict.fromkeys(["PatientID", "line", "name"], "an identifier"),
        "town": "too many categories",
        "seen": "dates",
        "ward": "one value only",
        "blank": "no values",
        "crp": "values that cannot be read",
    }
    assert "Columns passed over: PatientID (an identifier), line" in result.coding
    assert warned(result, "the text “high” in row 1") and warned(result, "a value of PatientID.")
    assert describe(table, variable=["line", "ward"]).details["variables"] == ["line", "ward"]


def test_a_row_that_stands_for_several_subjects():
    dataset = dataset_from("sex,status,count\nf,0,30\nm,0,10\nf,1,5\nm,1,15\n")
    result = describe(subjects(edits.set_shape(dataset, "frequency", ["count"])))
    assert result.details["passed_over"] == {"count": "counts of subjects"}
    assert rows(result)[1] == [".f", "35 (58.3%)", "30 (75.0%)", "5 (25.0%)"]


def test_subjects_without_a_group_are_in_no_column():
    table = table_with(x=[1, 2, 3, 4, 90, 99], kind=[*"aabbcd"], status=[*"uuvvw", ""])
    result = describe(table, positive="v", negative="u")
    assert result.n == {"controls": 2, "cases": 2, "excluded": 1, "other_classes": 1}
    assert value(result, "mean[x,all]") == 2.5
    assert [row[0] for row in rows(result)] == ["x", "kind", ".a", ".b"]


@pytest.mark.parametrize(
    ("values", "message"),
    [
        ({"variable": "agee"}, "no column “agee”. Did you mean “age”"),
        ({"variable": "status"}, "“status” is used in two roles"),
        ({"variable": "seen"}, "“seen” holds dates"),
        ({"variable": "name"}, "“name” has more than 20 categories"),
        ({"variable": "blank"}, "No case or control has a value of “blank”"),
        ({"variable": "crp"}, "“crp” must hold numbers, but has the text “<1” in row 1"),
        ({"variable": "ratio"}, "“ratio” has an infinite value"),
        ({"variable": "age", "other_summary": "crp"}, "“crp” is listed under .* not among"),
        ({"variable": "age", "categorical": "sex"}, "“sex” is listed under .* not among"),
        ({"other_summary": "sex"}, "“sex” has categories"),
        ({"categorical": "age"}, "“age” has more than 20 categories"),
        ({"status": None}, "Choose the status column"),
    ],
)
def test_bad_input_is_named(values, message):
    order = np.arange(30)
    table = table_with(
        age=order * 2,
        sex=[*"fm"] * 15,
        name=[f"person {i}" for i in order],
        seen=["2024-03-01"] * 30,
        blank=[""] * 30,
        crp=["<1", *order[1:]],
        ratio=["inf", *order[1:]],
        status=order % 2,
    )
    with pytest.raises(InputError, match=message):
        describe(table, **values)


def test_nothing_to_describe():
    with pytest.raises(InputError, match=r"no column to describe.*“id” \(an identifier\)"):
        describe(table_from("id,status\n1,0\n2,0\n3,1\n4,1\n"))


@pytest.mark.parametrize("comparison", ["tests", "standardised"])
@pytest.mark.parametrize(
    ("controls", "cases"),
    [([1, 2, 3], ["", ""]), ("ab", ["", ""]), ("aa", "aa"), ([1, 2, 3], [4, ""])],
)
def test_what_cannot_be_compared_has_a_dash(controls, cases, comparison):
    result = of_groups(controls, cases, comparison=comparison, summary="mean")
    assert rows(result)[0][-1] == "–" and "A dash marks" in table_one(result).note
    assert "compared" not in result.methods


def test_groups_without_spread_have_no_t_test():
    result = of_groups([0.1] * 3, [0.7] * 3, other_summary="x", comparison="tests")
    assert (value(result, "sd[x,controls]"), value(result, "p_value[x]")) == (0, None)


@pytest.mark.parametrize(("treatment", "known"), [("half", 3), ("missing", 2)])
def test_detection_limits_are_told(treatment, known):
    dataset = dataset_from("crp,status\n<1,0\n2,0\n3,0\n4,1\n9,1\n")
    table = subjects(edits.configure_column(dataset, "crp", limits=treatment))
    for values in ({}, {"variable": "crp"}, {"categorical": "crp"}):
        result = describe(table, **values)
        assert result.methods.count("had 1 value beyond a detection limit") == 1
        assert value(result, "n[crp,controls]") == known
    assert warned(describe(table), "Numbers stand in for 1 value") == (treatment == "half")


def test_the_user_s_words_are_shown_and_the_keys_keep_the_names():
    dataset = dataset_from("crp,status\n1,0\n2,0\n3,1\n9,1\n,1\n")
    dataset = edits.configure_column(dataset, "crp", label="Serum protein", unit="mg/L")
    result = describe(subjects(dataset), cases_name="Sepsis")
    assert table_one(result).columns[2:] == ["status: 0 (n = 2)", "Sepsis (n = 3)"]
    figure = figures(result)["plot-crp"]
    assert rows(result)[0][0] == figure.y.label == "Serum protein, mg/L"
    assert (
        figure.x.categories == ["status: 0", "Sepsis"] and "Sepsis, n\xa0=\xa02" in figure.caption
    )
    assert "crp" not in as_text(result) + result.findings + figure.title
    assert value(result, "median[crp,cases]") == 6


@pytest.mark.parametrize(
    ("values", "present", "absent"),
    [
        ({}, ["Hyndman", "percentages"], ["compared", "standard deviation"]),
        ({"summary": "mean", "comparison": "tests"}, ["Welch", "χ²"], ["Mann", "Fisher", "median"]),
        ({"other_summary": "age", "comparison": "tests"}, ["Welch", "Mann", "median"], ["Austin"]),
        ({"comparison": "standardised"}, ["Austin"], ["Yang", "test"]),
        ({"comparison": "standardised", "categorical": "stage"}, ["Austin", "Yang"], []),
        ({"variable": "sex"}, ["Categorical"], ["Continuous", "with a value"]),
    ],
)
def test_the_methods_follow_what_ran(values, present, absent):
    result = cirrhosis(**values)
    check_prose(result)
    assert len(result.method_sentences) == 2 + ("comparison" in values)
    assert [x for x in present + absent if x in result.methods] == present


def test_mixed_summaries_are_named_in_each_row():
    result = cirrhosis(variable=["age", "bili", "sex"], other_summary="age")
    names = ["age, mean (SD)", "bili, median (IQR)", "sex, n (%)"]
    assert [row[0] for row in rows(result)[:3]] == names
    assert rows(result)[0][1] == "50.7 (10.4)"


def test_grades_are_offered_as_categories():
    offer = cirrhosis().sections[0].blocks[1]
    assert offer.is_offer and offer.suggestion.options == {"categorical": ["stage"]}
    assert len(cirrhosis(**offer.suggestion.options).sections[0].blocks) == 1


def test_a_box_has_tukey_s_whiskers_and_every_dot():
    values = [1, 2, 3, 4, 5, 6, 7, 13, 30]
    figure = figures(of_groups(values, ["", ""]))["plot-x"]
    # By hand: the quartiles are 3 and 7, so a whisker reaches as far as 13.
    box, dots = (next(x for x in figure.marks if isinstance(x, kind)) for kind in (Band, Points))
    assert (box.lower[0], box.upper[0], dots.y.tolist()) == (3, 7, values)
    heights = {y for mark in figure.marks if isinstance(mark, Line) for y in mark.y}
    assert heights == {1, 3, 5, 7, 13}
    assert summary_marks(figure) == []


def test_the_axis_is_logarithmic_where_that_helps_or_is_asked_for():
    def logarithmic(**values):
        found = figures(cirrhosis(variable=["age", "bili"], **values))
        return [found[key].y.log for key in ("plot-age", "plot-bili")]

    assert logarithmic() == [False, True]
    assert (logarithmic(axis="linear"), logarithmic(axis="log")) == ([False] * 2, [True] * 2)
    result = of_groups([0, 1, 2], [5, 900], axis="log")
    assert not figures(result)["plot-x"].y.log and warned(result, "the axis is linear for x")


def test_plots_and_dots_are_capped():
    columns = np.random.default_rng(1).normal(size=(MOST_PLOTS + 1, 800)).round(3)
    result = describe(
        table_with(status=[0, 1] * 400, **{f"v{i}": x for i, x in enumerate(columns)})
    )
    assert len(figures(result)) == MOST_PLOTS < len(rows(result))
    assert "Only the first 12 of the 13" in as_text(result)
    figure = figures(result)["plot-v0"]
    dots = next(mark for mark in figure.marks if isinstance(mark, Points))
    assert dots.y.size == MOST_DOTS and dots.y[-1] == columns[0, ::2].max()
    assert np.abs(dots.x).max() < 0.3 and "evenly ranked" in figure.caption


def test_the_flag_repeats(capsys):
    flags = ["--status", "died", "--variable", "age", "--variable", "sex", "--json"]
    assert commands.main(["run", "describe", str(CIRRHOSIS), *flags]) == 0
    found = json.loads(capsys.readouterr().out)
    assert found["details"]["variables"] == ["age", "sex"]
    assert found["estimates"]["median[age,cases]"]["estimate"] == 53.5


def test_starting_does_not_load_scipy_stats():
    code = "import sys, rocdesk.analyses.describe.analysis; sys.exit('scipy.stats' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], cwd=ROOT).returncode == 0
