import pytest

import rocdesk
from rocdesk import cli, faults
from rocdesk.analyses.framework.analysis import Job
from tests.support import ROOT


def fail_on(patient):
    try:
        float(patient)
    except ValueError as error:
        raise KeyError(patient) from error


def test_a_fault_is_told_at_a_later_start_without_its_data_or_paths(monkeypatch, capsys):
    assert cli.main(["details"]) == 0 and "No fault" in capsys.readouterr().out
    monkeypatch.setattr(Job, "run", lambda *_: fail_on("Patient 4711"))
    with pytest.raises(KeyError):
        cli.main(["run", "sample-size", "--auc", "0.8"])
    cli.main(["details"])
    told = capsys.readouterr().out
    assert f"rocdesk {rocdesk.__version__}" in told and "Processor" in told and "numba" in told
    assert "KeyError" in told and "after ValueError" in told and "fail_on" in told
    assert "4711" not in told and ROOT.name + "/" not in told and ".py" not in told


def test_a_fault_is_told_though_it_cannot_be_kept(tmp_path, monkeypatch):
    (tmp_path / "file").touch()
    monkeypatch.setenv("ROCDESK_STATE", str(tmp_path / "file" / "state"))
    assert "OverflowError" in faults.report(fault=faults.remember(OverflowError()))
    assert "No fault" in faults.report()
