"""What people do in spreadsheets. Expected values are those written, or worked out by hand."""

import shutil
import statistics
import subprocess
import zipfile

import pytest

from rocdesk.data.editing import edits
from rocdesk.data.readers.reading import read
from rocdesk.errors import InputError
from tests.support.files import AUC, CASES, CONTROLS, ROWS, outcome, sheet_file
from tests.support.projects import dataset_from, texts

pytestmark = pytest.mark.usefixtures("in_process")
GROUPS = [["No", "Controls", "Cases"], *zip(range(1, 7), CONTROLS, CASES, strict=True)]


def csv_text(rows):
    return "".join(",".join(map(str, row)) + "\n" for row in rows)


@pytest.fixture(params=["xlsx", "csv"])
def either(request, tmp_path):
    """Reads rows from a workbook, or from a text file."""
    if request.param == "csv":
        return lambda rows, **values: dataset_from(csv_text(rows), **values)
    return lambda rows, **values: read(sheet_file(tmp_path / "a.xlsx", rows), values).dataset


@pytest.mark.parametrize(
    "labels",
    [
        ["Mean", "SD", "SEM"],
        ["n", "AVERAGE:", "Std. Deviation", "95% CI"],
        ["Mean (mg/L)", "my own figure"],
        ["Median"],
        ["SD"],
        ["n", "Min", "Max"],
    ],
)
@pytest.mark.parametrize("gap", [[], [["", "", ""]]])
def test_summary_rows_are_no_subjects(labels, gap, either):
    dataset = either([*GROUPS, *gap, *([label, 2.8, 5.9] for label in labels)])
    stacked = edits.set_shape(dataset, "groups", ["Controls", "Cases"])
    assert outcome(stacked, "Value", "Group") == (AUC, 6, 6, 0)
    assert "as a summary" in dataset.notes[-1]


def test_summaries_under_each_group_or_labelled_on_the_right_or_not_at_all(either):
    named = [[f"P{number}", *row] for number, row in enumerate(ROWS)]
    rows = [["id", "x", "d"], *named[:6], ["Mean", 2.8, 0], ["SD", 1.1, 0], *named[6:]]
    assert outcome(either([*rows, ["Mean", 5.9, 1], ["Geomean", 5.5, 1]])) == (AUC, 6, 6, 0)
    rows = [["x", "d", ""], *([*row, ""] for row in ROWS), [4.3, 1, "Mean"], [2.3, 1, "SD"]]
    assert outcome(either(rows)) == (AUC, 6, 6, 0)
    spreads = [
        [measure(CONTROLS), measure(CASES)] for measure in (statistics.mean, statistics.stdev)
    ]
    dataset = either([*(row[1:] for row in GROUPS), *spreads])
    assert dataset.excluded.tolist() == [False] * 6 + [True] * 2


@pytest.mark.parametrize(
    "text",
    [
        "id,x\nAB,1\nSD,2\nCD,3\nSE,4\n",
        "surgery,x\ntotal,1\npartial,2\npartial,3\ntotal,4\n",
        "health,x\npoor,1\naverage,2\ngood,3\npoor,4\n",
        "x,d,note,value\n1,0,,\n2,0,Mean,2.5\n3,1,SD,1.3\n4,1,,\n",
        "x,d\n1,0\n2,0\n3,1\nN,1\n",
        "x,y\n1,2\n2,4\n6,12\n3,6\n",
    ],
)
def test_subjects_that_only_look_like_summaries_are_kept(text):
    assert not dataset_from(text).excluded.any()


def merged_file(tmp_path):
    rows = [["id", "d", "x"]]
    for number, (x, d) in enumerate(ROWS):
        rows.append(["", "", x] if number % 2 else [f"P{number}", d, x])
    spans = [(top, left, top + 1, left) for top in range(1, 13, 2) for left in (0, 1)]
    rows += [[], ["Source: the records of the ward"]]
    return sheet_file(tmp_path / "merged.xlsx", rows, [*spans, (14, 0, 16, 2)])


def test_a_merged_cell_belongs_to_each_of_its_rows(tmp_path):
    dataset = read(merged_file(tmp_path)).dataset
    assert outcome(dataset) == (AUC, 6, 6, 0)
    assert texts(dataset, "id")[:4] == ["P0", "P0", "P2", "P2"]
    assert "12 merged cells" in dataset.notes[-1]


def percent_file(tmp_path, number_format="0%"):
    rows = [[], ["", "x", "y", "d"], *(["", x, 0.25, 1] for x in (25, 0.5, 60, 0.07))]
    cells = [(3, 1), (5, 1), *((row, 2) for row in range(2, 6))]
    return sheet_file(tmp_path / "percent.xlsx", rows, (), cells, number_format)


@pytest.mark.parametrize("number_format", ["0%", "0.0 %;[Red]-0.0 %"])
def test_percentages_among_plain_numbers_are_asked_about(number_format, tmp_path):
    path = percent_file(tmp_path, number_format)
    dataset = read(path).dataset
    assert (texts(dataset, "x"), texts(dataset, "y")[0]) == (["25", "50%", "60", "7%"], "0.25")
    with pytest.raises(InputError, match="“50%” in row 2"):
        outcome(dataset)
    assert texts(read(path, {"percent": "shown"}).dataset, "x") == ["25", "50", "60", "7"]
    assert texts(read(path, {"percent": "fraction"}).dataset, "x") == ["25", "0.5", "60", "0.07"]


def test_a_percent_sign_in_quotation_marks_does_not_scale(tmp_path):
    assert texts(read(percent_file(tmp_path, '0.0"%"')).dataset, "x")[1] == "0.5"


@pytest.mark.parametrize("suffix", ["xls", "ods"])
def test_merged_cells_and_percentages_in_the_other_formats(suffix, tmp_path):
    if not shutil.which("soffice"):
        pytest.skip("LibreOffice is not installed")
    profile = f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}"
    sources = merged_file(tmp_path), percent_file(tmp_path)
    command = ["soffice", profile, "--headless", "--convert-to", suffix, *sources]
    subprocess.run(command, cwd=tmp_path, check=True, capture_output=True)
    assert outcome(read(tmp_path / f"merged.{suffix}").dataset) == (AUC, 6, 6, 0)
    assert texts(read(tmp_path / f"percent.{suffix}").dataset, "x") == ["25", "50%", "60", "7%"]


def test_time_stamps_of_the_archive_may_differ(tmp_path):
    path = sheet_file(tmp_path / "a.xlsx", [["x", "d"], *ROWS])
    content = bytearray(path.read_bytes())
    with zipfile.ZipFile(path) as archive:
        for part in archive.infolist():
            content[part.header_offset + 10] ^= 1
    path.write_bytes(content)
    assert outcome(read(path).dataset) == (AUC, 6, 6, 0)


def test_spss_exports_a_missing_value_as_an_error(either, tmp_path):
    assert outcome(either([["x", "d"], *ROWS, ["#NULL!", 1]])) == (AUC, 6, 6, 1)


@pytest.mark.parametrize(
    ("upper", "lower", "names"),
    [
        ("ID,d,CRP,", ",,Day 1,Day 3", "ID,d,CRP Day 1,CRP Day 3"),
        ("ID,d,CRP,CRP", ",,Day 1,Day 3", "ID,d,CRP Day 1,CRP Day 3"),
        ("ID,d,CRP,", ",,1,3", "ID,d,CRP 1,CRP 3"),
        ("ID,CRP,,,,d", ",a,b,c,e,", "ID,CRP a,CRP b,CRP c,CRP e,d"),
        ("ID,CRP,,IL6,", ",pre,post,pre,post", "ID,CRP pre,CRP post,IL6 pre,IL6 post"),
        (",CRP,,IL6,,", "ID,pre,post,pre,post,d", "ID,CRP pre,CRP post,IL6 pre,IL6 post,d"),
        (",CRP,,", "ID,Day 1,Day 3,d", "ID,CRP Day 1,CRP Day 3,d"),
        ("Details,Laboratory,,", "ID,CRP,IL6,d", "ID,CRP,IL6,d"),
        ("Table 1,,,", "ID,d,pre,post", "ID,d,pre,post"),
        ("Site:,Leeds,,", "ID,d,pre,post", "ID,d,pre,post"),
    ],
)
def test_a_header_of_two_rows(upper, lower, names, either):
    width = len(names.split(","))
    body = [[10 * row + place + 0.5 for place in range(width)] for row in range(4)]
    dataset = either([upper.split(","), lower.split(","), *body])
    assert (dataset.names, len(dataset)) == (names.split(","), 4)


def test_a_merged_heading_covers_just_its_columns(tmp_path):
    rows = [["", "CRP", "", ""], ["ID", "pre", "post", "d"], [1, 2, 3, 0], [2, 3, 4, 1]]
    path = sheet_file(tmp_path / "a.xlsx", rows, [(0, 1, 0, 2)])
    assert read(path).dataset.names == ["ID", "CRP pre", "CRP post", "d"]
    assert read(path, {"header_lines": 1}).dataset.names == ["ID", "pre", "post", "d"]


@pytest.mark.parametrize(
    "unit", ["mg/L", "µmol/l", "%", "10^9/L", "mmHg", "mL/min/1.73m2", "years"]
)
def test_a_line_of_units_without_brackets(unit, either):
    dataset = either([["x", "d"], [unit, ""], *ROWS])
    assert (dataset.column("x").unit, outcome(dataset)) == (unit, (AUC, 6, 6, 0))


def test_a_line_of_dashes_for_units(either):
    assert outcome(either([["x", "d"], ["-", "-"], *ROWS])) == (AUC, 6, 6, 0)


@pytest.mark.parametrize("first", [["ND", ""], ["n/d", 1], ["lost", 1], ["", 1]])
def test_a_first_subject_is_no_part_of_the_header(first, either):
    dataset = either([["x", "d"], first, *ROWS])
    assert (dataset.names, len(dataset)) == (["x", "d"], 13)


@pytest.mark.parametrize("names", [("normal", "abnormal"), (0, 1)])
def test_counts_with_a_blank_corner_and_numeric_headings(names, either):
    dataset = either([["", 1, 2, 3], [names[0], 8, 2, 0], [names[1], 1, 3, 1]])
    counts = edits.set_shape(dataset, "counts", ["1", "2", "3"])
    # By hand: 8 × 4 + 2 × 1 pairs are in order, and 8 × 1 + 2 × 3 tie, of 10 × 5.
    assert outcome(counts, "Group", "Column 1") == (41 / 50, 10, 5, 0)
