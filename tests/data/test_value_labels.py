"""A code and its label both work. Expected values are counted by hand from the columns given."""

import numpy as np
import pytest

from rocdesk.analyses.registry import ANALYSES
from rocdesk.data.editing import edits
from rocdesk.data.editing.search import Search
from rocdesk.data.formula.evaluation import evaluate
from rocdesk.data.readers.reading import read
from rocdesk.data.subjects import basis, included_rows, subjects
from rocdesk.data.table.dataset import Dataset
from rocdesk.data.table.named_values import with_categories_as_numbers
from rocdesk.errors import InputError
from rocdesk.project.entry import Entry
from rocdesk.project.format import file
from rocdesk.project.model import Project
from tests.support.analyses import analyse
from tests.support.labelled import GRADES, labelled, numeric, study

MALE = [1, 0] * 4
# The label "1" belongs to the code 2, and the code 1 to the label "0".
CHILDREN = {1: "0", 2: "1", 3: "2"}


def values(formula, dataset=None):
    return evaluate(formula, dataset or study()).numbers.tolist()


def alone(column):
    return Dataset.of("study", [column])


def ordered(text, order):
    dataset = read("x\n" + "\n".join(text.split())).dataset
    return edits.configure_column(dataset, "x", kind="ordered", levels=tuple(order.split()))


@pytest.mark.parametrize(
    ("formula", "expected"),
    [
        ("sex = 1", MALE),
        ('sex = "1"', MALE),
        ('"Male" = sex', MALE),
        ("sex <> 2", MALE),
        ("sex < 2", MALE),
        ('sex < "female"', MALE),
        ("2 - sex", MALE),
        ("if(sex = 1, 1, 0)", MALE),
        ('recode(sex, 1, 1, "female", 0)', MALE),
        ("grade", [0, 0, 1, 2, 1, 2, 3, 3]),
        ("grade >= 2", [0, 0, 0, 1, 0, 1, 1, 1]),
        ('grade >= "moderate"', [0, 0, 0, 1, 0, 1, 1, 1]),
        ("grade > 1.5", [0, 0, 0, 1, 0, 1, 1, 1]),
        ("recode(grade, 3, 2)", [0, 0, 1, 2, 1, 2, 2, 2]),
        ("if(d, grade, 9)", [9, 9, 9, 9, 1, 2, 3, 3]),
        ("sex = x", [1, 1, 0, 0, 0, 0, 0, 0]),
        ("sex = grade", [0, 0, 1, 1, 1, 1, 0, 0]),
    ],
)
def test_a_formula_takes_a_code_or_a_label(formula, expected):
    assert values(formula) == expected


def test_a_filter_takes_a_code():
    table = subjects(edits.set_filter(study(), "sex <> 1"))
    result = analyse("empirical", table, marker="x", status="d", positive="1")
    assert result.estimates["auc"].estimate == 3 / 4  # controls 2 and 6, cases 5 and 8


def test_a_negative_code_is_a_code():
    dataset = alone(labelled("x", [-1, 1], {-1: "worse", 1: "better"}))
    assert values("x = -1", dataset) == [1, 0]


def test_a_copy_keeps_the_codes():
    assert values("copy = 1", edits.add_computed(study(), "copy", "sex")) == MALE


def test_a_measurement_with_a_named_value_takes_that_name():
    dataset = alone(numeric("x", [0, 2.5], codes=(("undetectable", 0.0),)))
    assert values('x = "undetectable"', dataset) == values("x = 0", dataset) == [1, 0]


@pytest.mark.parametrize(
    ("formula", "message"),
    [
        ("sex = 3", r"no value “3”. Its values are “male” \(code 1\), “female” \(code 2\)"),
        ('sex <> "m"', "no value “m”"),
        ('recode(sex, "man", 1, 0)', "no value “man”"),
        ('grade >= "bad"', "no value “bad”"),
        ("grade >= 4", "no value “4”"),
        ('x = "high"', "holds numbers, and has no value “high”"),
        ('cut(x, 4) = "low"', "no value “low”"),
        ('x = ""', r"missing\(x\)"),
    ],
)
def test_a_value_that_a_column_cannot_hold_is_refused(formula, message):
    with pytest.raises(InputError, match=message):
        edits.set_filter(study(), formula)
    with pytest.raises(InputError, match=message):
        edits.add_computed(study(), "new", formula)


def test_words_without_codes_are_not_compared_with_numbers():
    dataset = read("sex\nm\nf\n").dataset
    with pytest.raises(InputError, match=r"no value “1”\. Its values are “f”, “m”"):
        edits.set_filter(dataset, "sex <> 1")
    with pytest.raises(InputError, match="until its column is Ordered"):
        edits.set_filter(dataset, 'sex > "f"')


def test_a_label_that_nobody_has_may_be_compared():
    assert values("x = 3", alone(labelled("x", [0, 1], GRADES))) == [0, 0]


def test_a_formula_does_not_stop_the_last_row_of_its_category_being_deleted():
    dataset = read("site\na\ntest\nb\n").dataset
    dataset = edits.set_filter(edits.add_computed(dataset, "t", 'site = "test"'), 'site <> "test"')
    shorter = edits.delete_rows(dataset, np.array([1]))
    assert included_rows(shorter).all()
    assert shorter.column("t").numbers.tolist() == [0, 0]


def test_a_number_that_is_a_label_and_another_code_must_be_quoted():
    dataset = alone(labelled("x", [1, 2, 3], CHILDREN, "ordered"))
    with pytest.raises(InputError, match="1 is a label, but also the code of “0”"):
        values("x = 1", dataset)
    assert values('x = "1"', dataset) == [0, 1, 0]
    assert values('x >= "1"', dataset) == [0, 1, 1]
    assert values("x = 0", dataset) == [1, 0, 0]
    assert values("x = 3", dataset) == [0, 0, 1]


def test_an_option_that_could_be_either_is_the_label_and_the_result_says_so():
    status = labelled("status", [1, 1, 2, 2], {1: "0", 2: "1"})
    table = subjects(Dataset.of("study", [numeric("marker", [1, 2, 3, 4]), status]))
    result = analyse("empirical", table, positive="1")
    assert result.estimates["auc"].estimate == 1
    assert "named by their labels" in result.coding


@pytest.mark.parametrize("positive", ["1", "1.0", "disease"])
def test_the_cases_are_named_by_code_or_label(positive):
    result = analyse("empirical", subjects(study()), marker="x", status="d", positive=positive)
    assert result.estimates["auc"].estimate == 14 / 16
    assert "Cases: d = Disease (4)" in result.coding


def test_classes_and_events_are_named_by_code():
    table = subjects(study())
    classes = ANALYSES["surface"].job(table, {"marker": "x", "status": "grade", "order": "0,2,3"})
    assert classes.sample.names == ("none", "moderate", "severe")
    times = edits.add_computed(study(), "t", "10 - x")
    given = {"marker": "x", "time": "t", "status": "grade", "positive": "3", "competing": "1"}
    sample = ANALYSES["time-dependent"].job(subjects(times), given | {"at": "4"}).sample.markers[0]
    assert (sample.event_value, sample.competing_value) == ("severe", "mild")


@pytest.mark.parametrize("missing", ["3", "Severe", "2.5 to 9"])
def test_a_missing_code_is_a_code_or_a_label(missing):
    column = labelled("x", [0, 3, 2], GRADES, missing=(missing,))
    assert column.coded_missing.tolist() == [False, True, False]


def test_a_files_missing_code_does_not_take_a_label_that_reads_alike():
    column = labelled("x", [0, 1, 2], CHILDREN, missing=("0",))
    assert column.coded_missing.tolist() == [True, False, False]


def test_nothing_equals_a_missing_code():
    dataset = alone(numeric("x", [1, 999], missing=("999",)))
    with pytest.raises(InputError, match=r"missing\(x\)"):
        values("x = 999", dataset)
    assert included_rows(edits.set_filter(dataset, "x <> 999")).tolist() == [True, False]


def test_an_ordered_column_counts_as_its_codes():
    result = analyse(
        "cutoffs", subjects(study()), marker="grade", status="d", positive="1", cutoff="2"
    )
    assert result.estimates["sensitivity[cutoff=2]"].estimate == 3 / 4
    assert result.estimates["specificity[cutoff=2]"].estimate == 3 / 4
    assert "none = 0, mild = 1, moderate = 2, severe = 3" in result.coding


def cutoffs(dataset, marker, typed):
    given = {"marker": marker, "cutoff": typed}
    settings = ANALYSES["cutoffs"].settings
    return with_categories_as_numbers(subjects(dataset), settings, given)["cutoff"]


def test_a_cutoff_is_a_code_or_a_label():
    assert cutoffs(study(), "grade", ["Moderate", "mild, 3", "1.5"]) == [2, 1, 3, 1.5]
    assert cutoffs(study(), "x", "2") == "2"


def test_a_code_follows_its_label_into_another_order():
    levels = tuple(reversed(GRADES.values()))
    dataset = edits.configure_column(study(), "grade", levels=levels)
    assert cutoffs(dataset, "grade", "3") == cutoffs(dataset, "grade", "severe") == [1]
    assert values("grade <= 2", dataset) == [0, 0, 0, 1, 0, 1, 1, 1]


def test_a_rating_that_is_a_number_is_never_taken_for_a_rank():
    dataset = ordered("3 4a 4b 5 6", "3 4a 4b 5 6")
    assert cutoffs(dataset, "x", "3, 4b, 5") == [1, 3, 4]
    with pytest.raises(InputError, match=r"no value “4”\. Its values are “3”, “4a”"):
        cutoffs(dataset, "x", "4")
    with pytest.raises(InputError, match="no value “4”"):
        values("x >= 4", dataset)


def test_words_without_codes_still_take_their_ranks():
    assert cutoffs(ordered("low mid high", "low mid high"), "x", "2") == [2]


def test_a_code_that_is_typed_into_the_grid_counts_as_its_label():
    dataset = edits.set_block(study(), 0, 2, [["2"]])
    assert dataset.column("sex").categories[1] == ["female", "male"]
    assert values('sex = "female"', dataset)[:3] == [1, 1, 0]


def test_a_reworded_label_keeps_its_code():
    dataset, _ = Search("female", column="sex").replaced(study(), "1")
    assert values("sex + 0", dataset) == [1, 2] * 4
    dataset, _ = Search("mild").replaced(study(), "slight")
    assert values("grade = 1", dataset) == [0, 0, 1, 0, 1, 0, 0, 0]


def test_codes_are_saved_and_results_depend_on_them(tmp_path):
    project = Project({"data": study()}, {"entry": Entry("data", ANALYSES["empirical"])})
    file.save(project, tmp_path / "study.rocdesk")
    dataset = file.load(tmp_path / "study.rocdesk").project.datasets["data"]
    assert values("sex = 1", dataset) == MALE
    recoded = edits.configure_column(dataset, "sex", codes=(("male", 2.0), ("female", 1.0)))
    assert basis(recoded, ["sex"]) != basis(dataset, ["sex"])
