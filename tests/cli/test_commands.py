import json
import subprocess
import sys

import pytest

from rocdesk.analyses.registry import ANALYSES
from rocdesk.cli import commands
from rocdesk.options import declared
from rocdesk.resources import EXAMPLES
from rocdesk.results import formats
from tests.support import ROOT
from tests.support.analyses import POOLED, csv_of


@pytest.fixture
def arguments(tmp_path):
    path = tmp_path / "data.csv"
    path.write_text(csv_of([1, 2, 4, 5], [3, 3.5, 6, 7]))
    return [str(path), "--marker", "marker", "--status", "status"]


@pytest.mark.parametrize("name", POOLED)
def test_json_has_the_promised_shape(name, arguments, capsys):
    assert commands.main(["run", name, *arguments, "--json"]) == 0
    output = json.loads(capsys.readouterr().out, parse_constant=pytest.fail)
    auc = output["estimates"]["auc"]
    assert output["analysis"] == name
    assert output["n"] == {"controls": 4, "cases": 4, "excluded": 0}
    assert auc["lower"] < auc["estimate"] < auc["upper"]
    assert (auc["rhat"] is None) == (name != "dpm")
    assert output["seconds"] > 0


def test_text_output(arguments, capsys):
    assert commands.main(["run", "empirical", *arguments, "--min-specificity", "0.8"]) == 0
    output = capsys.readouterr().out
    assert "AUC 0.750 (95% confidence interval" in output
    # Half the cases lie above every control.
    assert ["Partial", "AUC,", "raw", "0.100"] in [line.split()[:4] for line in output.splitlines()]


def test_list_names_every_analysis_and_option(capsys):
    for name, analysis in ANALYSES.items():
        commands.main(["list"])
        assert name in capsys.readouterr().out
        commands.main(["list", name])
        output = capsys.readouterr().out
        assert all(option.flag in output for option in declared(analysis.options))


def test_show_prints_plain_csv(tmp_path, capsys):
    (tmp_path / "a.csv").write_text("Title\nx;y\n1,5;a\n;b\n2;c\n")
    assert commands.main(["show", str(tmp_path / "a.csv")]) == 0
    assert capsys.readouterr().out == "x,y\n1.5,a\n,b\n2,c\n"


@pytest.mark.parametrize(
    "extra", [["--draws", "many"], ["--sampler", "slice"], ["--unknown"], ["--marker", "status"]]
)
def test_bad_input_is_one_line_and_status_2(extra, arguments, capsys):
    assert commands.main(["run", "dpm", *arguments, *extra]) == 2
    output = capsys.readouterr()
    assert (output.out, output.err.count("\n")) == ("", 1)
    assert extra[0] in output.err


def test_the_command_line_never_imports_qt(arguments):
    command = [sys.executable, "-X", "importtime", "main.py", "run", "empirical", *arguments]
    finished = subprocess.run(command, cwd=ROOT, capture_output=True, text=True, check=True)
    assert "rocdesk.cli.commands" in finished.stderr
    assert "PySide6" not in finished.stderr


@pytest.mark.parametrize("example", EXAMPLES, ids=lambda example: example.title)
def test_examples_run_without_warnings(example, capsys):
    flags = [part for name, value in example.options.items() for part in (f"--{name}", value)]
    assert commands.main(["run", example.analysis, str(example.path), *flags, "--json"]) == 0
    assert json.loads(capsys.readouterr().out)["warnings"] == []


def test_rounding_never_looks_like_certainty():
    shown = [formats.proportion(value) for value in (0.9996, 0.999999, 1, 2e-7)]
    assert shown == ["0.9996", ">0.9999", "1.000", "<0.0001"]


def test_save_then_report_gives_the_same_results(arguments, tmp_path, capsys):
    saved = str(tmp_path / "a.rocdesk")
    outputs = []
    for name, source in (("binormal", arguments[0]), ("empirical", saved)):
        assert commands.main(["run", name, source, *arguments[1:], "--json", "--save", saved]) == 0
        outputs.append(json.loads(capsys.readouterr().out))
    assert commands.main(["report", saved, "--json"]) == 0
    extra = {"dataset": "data.csv", "out_of_date": False}
    assert json.loads(capsys.readouterr().out) == [output | extra for output in outputs]
    assert commands.main(["run", "empirical", *arguments, "--save", arguments[0]]) == 2


def test_flags_prepare_the_table(tmp_path, capsys):
    (tmp_path / "a.csv").write_text("x,s,n\n<1,0,2\n2,1,1\n3,0,1\n4,1,2\n99,1,1\n0,1,1\n50,0,1\n")
    flags = "--missing 99 --detection-limits half --compute y=-x --filter x<50 --exclude-rows 6"
    flags += " --frequency n --marker y --status s --direction lower --json"
    assert commands.main(["run", "empirical", str(tmp_path / "a.csv"), *flags.split()]) == 0
    output = json.loads(capsys.readouterr().out)
    assert output["estimates"]["auc"]["estimate"] == pytest.approx(8 / 9)
    assert "The variable “y” was computed as -x" in output["coding"]
    assert "<1 as 0.5" in output["coding"]


def test_a_failed_save_still_prints_the_result(arguments, tmp_path, capsys):
    nowhere = tmp_path / "no folder" / "a.rocdesk"
    assert commands.main(["run", "empirical", *arguments, "--save", str(nowhere)]) == 2
    printed = capsys.readouterr()
    assert "AUC 0.750" in printed.out and "was not saved" in printed.err
