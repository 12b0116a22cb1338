"""The command line's side of subjects' values and of control characters in names."""

from rocdesk.cli import commands
from tests.support.reports import DATA, text_of


def run(folder, marker, *flags):
    (folder / "data.csv").write_text(DATA.replace("marker", marker), "utf-8")
    return commands.main(["run", "cutoffs", str(folder / "data.csv"), "--status", "status", *flags])


def test_the_flag_asks_for_subjects_values(tmp_path):
    flags = ["--marker", "x", "--report", str(tmp_path / "a.xlsx")]
    assert run(tmp_path, "x", *flags) == 0
    assert "left out" in text_of(tmp_path / "a.xlsx")
    assert run(tmp_path, "x", *flags, "--subject-rows") == 0
    assert "left out" not in text_of(tmp_path / "a.xlsx")


def test_an_export_tells_of_a_character_that_no_font_has(tmp_path, capsys):
    assert run(tmp_path, "x\u0378", "--marker", "x\u0378", "--report", f"{tmp_path}/a.html") == 0
    assert "U+0378" in capsys.readouterr().err


def test_an_error_spells_out_control_characters(tmp_path, capsys):
    assert run(tmp_path, "x", "--marker", "a\x1b[2J") == 2
    assert r"a\x1b[2J" in capsys.readouterr().err
