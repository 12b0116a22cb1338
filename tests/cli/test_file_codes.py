"""Codes and labels from SPSS and Stata files, by the command line. Counts are by hand."""

import json

import pandas as pd
import pyreadstat
import pytest

from rocdesk.cli import commands
from rocdesk.data.editing import edits
from tests.support.labelled import GRADES, study

FRAME = pd.DataFrame(
    {
        "x": [1.0, 2, 3, 6, 4, 5, 7, 8],
        "d": [0, 0, 0, 0, 1, 1, 1, 1],
        "sex": [1, 2, 1, 2, 1, 2, 1, 2],
        "grade": [0, 0, 1, 2, 1, 2, 3, 3],
    }
)
LABELS = {"d": {0: "No disease", 1: "Disease"}, "sex": {1: "male", 2: "female"}, "grade": GRADES}


@pytest.fixture(params=["sav", "dta"])
def estimates(request, tmp_path, capsys):
    path = tmp_path / f"study.{request.param}"
    getattr(pyreadstat, f"write_{request.param}")(FRAME, str(path), variable_value_labels=LABELS)

    def run(analysis, flags):
        status = ["--status", "d", "--positive", "1", "--json"]
        assert commands.main(["run", analysis, str(path), *status, *flags.split()]) == 0
        found = json.loads(capsys.readouterr().out)["estimates"]
        return {name: estimate["estimate"] for name, estimate in found.items()}

    return run


@pytest.mark.parametrize(
    "flags", ["--filter sex<>1", "--compute male=if(sex=1,1,0) --filter male=0"]
)
def test_a_files_code_picks_rows(estimates, flags):
    assert estimates("empirical", f"--marker x {flags}")["auc"] == 3 / 4


@pytest.mark.parametrize("cutoff", ["2", "moderate"])
def test_a_files_code_is_a_cutoff(estimates, cutoff):
    flags = f"--marker grade --column-type grade=ordered --replicates 0 --cutoff {cutoff}"
    found = estimates("cutoffs", flags)
    assert found["sensitivity[cutoff=2]"] == found["specificity[cutoff=2]"] == 3 / 4


def test_a_labelled_column_made_continuous_holds_its_codes():
    dataset = edits.configure_column(study(), "grade", kind="continuous")
    assert dataset.column("grade").numbers.tolist() == [0, 0, 1, 2, 1, 2, 3, 3]
