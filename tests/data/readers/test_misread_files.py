"""The files of ../shared/data/misread. Expected values are those of its README."""

import json

import pytest

from rocdesk.cli import commands
from rocdesk.data.readers.reading import read
from tests.support.analyses import shared_path

pytestmark = pytest.mark.usefixtures("in_process")
PLAIN = ["far_date.sav", "na_level.rds", "zip_time.xlsx", "mixed_marks.csv", "unit_row.csv"]


@pytest.mark.parametrize(
    ("name", "flags", "auc", "counts"),
    [
        *((name, "", 8 / 9, [6, 6, 0]) for name in [*PLAIN, "merged.xlsx"]),
        (
            "descending.rds",
            "--count-columns normal,abnormal --marker rating --status Group",
            0.911,
            [58, 51, 0],
        ),
        ("weighted.sav", "", 0.9067, [60, 50, 0]),
        (
            "summary_rows.xlsx",
            "--group-columns Controls,Cases --marker Value --status Group",
            8 / 9,
            [6, 6, 0],
        ),
        ("dipstick.csv", "--category-order x=-,1+,2+,3+", 0.8394, [30, 30, 0]),
        ("percent_mixed.xlsx", "--percent shown", 0.9444, [6, 6, 0]),
        ("latin_label.sav", "--encoding cp1252", 8 / 9, [6, 6, 0]),
        ("row_names.tsv", "", 0.8667, [5, 6, 0]),
        ("null_error.xlsx", "", 8 / 9, [6, 6, 1]),
    ],
)
def test_the_result(name, flags, auc, counts, capsys):
    roles = [] if "--marker" in flags else ["--marker", "x", "--status", "d"]
    path = shared_path(f"misread/{name}")
    analysis, digits = ("ratings", 3) if "rating" in flags else ("empirical", 4)
    commands.main(["run", analysis, str(path), "--json", *roles, *flags.split()])
    result = json.loads(capsys.readouterr().out)
    assert [result["n"][key] for key in ("controls", "cases", "excluded")] == counts
    assert round(result["estimates"]["auc"]["estimate"], digits) == round(auc, digits)


def test_the_table():
    def dataset(name, **values):
        return read(shared_path(f"misread/{name}"), values).dataset

    assert dataset("integer64.rds").column("copies").texts()[:3] == ["120", "", "4500"]
    assert dataset("cp1252.xpt", encoding="cp1252").column("unit").text(0) == "µmol/L"
    assert len(dataset("with_glm.RData")) == 6
    assert dataset("two_row_header.xlsx").names[2:] == ["CRP Day 1", "CRP Day 3"]
    assert dataset("unit_row.csv").column("x").unit == "mg/L"
    assert dataset("percent_mixed.xlsx").column("x").strays.tolist() == [7, 9, 11]
