"""SPSS, Stata and SAS: weights, encodings, dates and codes. Expected values are those written."""

import datetime as dt
import struct
from types import SimpleNamespace

import pandas as pd
import pyreadstat
import pytest

from rocdesk.data.readers.import_options import ENCODINGS
from rocdesk.data.readers.reading import read
from rocdesk.data.subjects import subjects
from rocdesk.errors import ImportDoubt, InputError
from tests.support.files import AUC, D, X, outcome
from tests.support.projects import texts

STUDY = pd.DataFrame({"x": X, "d": D})


def weighted_file(path, weights, text="a", records=1):
    """`text` takes up that many 8-byte records before x, d and the weight."""
    frame = pd.DataFrame({"note": text, "x": [1, 2, 1, 2], "d": [0, 0, 1, 1], "n": weights, "z": 1})
    how = {"column_labels": {"x": "Grade"}, "missing_ranges": {"x": [{"lo": 8, "hi": 9}, 7]}}
    pyreadstat.write_sav(frame, str(path), **how)
    content = path.read_bytes()
    path.write_bytes(content[:76] + struct.pack("<i", records + 3) + content[80:])
    return path


@pytest.mark.parametrize(("text", "records"), [("a", 1), ("a" * 20, 3), ("a" * 300, 38)])
def test_spss_case_weights_are_counts(text, records, tmp_path, in_process):
    dataset = read(weighted_file(tmp_path / "a.sav", [8, 2, 1, 4], text, records)).dataset
    # By hand: 8 × 4 pairs are in order, and 8 × 1 + 2 × 4 tie, of 10 × 5.
    assert outcome(dataset) == (40 / 50, 10, 5, 0)
    assert "weights its cases by “n”" in dataset.notes[0]
    assert "stand for 15 subjects" in subjects(dataset).remarks[0]


def test_weights_that_are_no_counts(tmp_path, in_process):
    path = weighted_file(tmp_path / "a.sav", [1, 2.5, 1, 1])
    with pytest.raises(ImportDoubt, match=r"2\.5 in row 2"):
        read(path)
    assert outcome(read(path, {"case_weights": "ignore"}).dataset) == (0.5, 2, 2, 0)
    dataset = read(weighted_file(path, [2, None, -1, 3])).dataset
    assert outcome(dataset) == (1, 2, 3, 0)


def test_a_portable_file_has_weights_too(tmp_path, in_process):
    pyreadstat.write_por(pd.DataFrame({"X": [1, 2], "N": [3, 4]}), str(path := tmp_path / "a.por"))
    text = path.read_bytes().replace(b"\r\n", b"").replace(b"/70/1/X", b"/61/N70/1/X")
    path.write_bytes(b"".join(text[at : at + 80] + b"\r\n" for at in range(0, len(text), 80)))
    assert len(subjects(read(path).dataset)) == 7


@pytest.mark.parametrize("suffix", ["sav", "xpt"])
@pytest.mark.parametrize("encoding", ["cp1252", "mac-roman"])
def test_text_that_is_not_utf_8_is_asked_about(suffix, encoding, tmp_path, in_process):
    write = pyreadstat.write_sav if suffix == "sav" else pyreadstat.write_xport
    write(
        STUDY.assign(unit="Qmol"), str(path := tmp_path / f"a.{suffix}"), column_labels=["SQm"] * 3
    )
    content = path.read_bytes().replace(b"Qmol", "µmol".encode(encoding))
    path.write_bytes(content.replace(b"SQm", "Sém".encode(encoding)))
    with pytest.raises(ImportDoubt, match="Choose its encoding"):
        read(path)
    dataset = read(path, {"encoding": encoding}).dataset
    assert (dataset.column("x").label, texts(dataset, "unit")[0]) == ("Sém", "µmol")
    assert outcome(dataset) == (AUC, 6, 6, 0)


@pytest.mark.parametrize("encoding", sorted(ENCODINGS.keys() - {"utf-16"}))
def test_each_encoding_on_offer_is_known_to_the_library(encoding, tmp_path, in_process):
    pyreadstat.write_sav(STUDY, str(tmp_path / "a.sav"))
    assert read(tmp_path / "a.sav", {"encoding": encoding}).dataset.names == ["x", "d"]


def test_an_impossible_date_is_stray_text(tmp_path, in_process):
    day = (dt.datetime(2020, 2, 29) - dt.datetime(1582, 10, 14)).total_seconds()
    pyreadstat.write_sav(
        STUDY.assign(seen=[day] * 10 + [day + 86_400, 6e12], stay=90_000),
        str(tmp_path / "a.sav"),
        variable_format={"seen": "DATE11", "stay": "TIME8"},
        missing_ranges={"seen": [day + 86_400]},
    )
    dataset = read(tmp_path / "a.sav").dataset
    seen = dataset.column("seen")
    assert (seen.text(0), seen.strays.tolist()) == ("2020-02-29", [11])
    assert seen.coded_missing.nonzero()[0].tolist() == [10]
    assert texts(dataset, "stay")[0] == "25:00:00"
    assert outcome(dataset) == (AUC, 6, 6, 0)


@pytest.mark.parametrize("write", [pyreadstat.write_sav, pyreadstat.write_dta])
def test_labels_keep_their_codes(write, tmp_path, in_process):
    path = tmp_path / f"a.{write.__name__[-3:]}"
    write(STUDY, str(path), variable_value_labels={"d": {0: "Well", 1: "Ill"}})
    column = read(path).dataset.column("d")
    assert (column.text(0), column.codes) == ("Well", (("Well", 0), ("Ill", 1)))


def test_sas_labels_come_from_the_catalogue_beside_the_file(tmp_path, in_process, monkeypatch):
    pyreadstat.write_xport(STUDY, str(tmp_path / "a.xpt"), variable_format={"d": "ILL8."})
    (tmp_path / "formats.sas7bcat").write_bytes(b"not a catalogue")
    assert "formats.sas7bcat cannot be read" in read(tmp_path / "a.xpt").dataset.notes[0]
    # Only SAS can write a catalogue.
    catalogue = SimpleNamespace(value_labels={"ILL.": {0.0: "Well", 1.0: "Ill"}})
    monkeypatch.setattr(pyreadstat, "read_sas7bcat", lambda stream: (None, catalogue))
    dataset = read(tmp_path / "a.xpt").dataset
    assert dataset.column("d").codes == (("Well", 0), ("Ill", 1))
    assert dataset.notes == ("Took the value labels of “d” from formats.sas7bcat.",)


def test_a_warning_of_the_library_becomes_a_note(tmp_path, in_process):
    pyreadstat.write_xport(pd.DataFrame({"QA": [1], "QB": [2]}), str(path := tmp_path / "a.xpt"))
    path.write_bytes(path.read_bytes().replace(b"QB", b"QA"))
    (note,) = read(path).dataset.notes
    assert "warning: column 'QA' is duplicated" in note


def test_a_file_that_is_cut_short_may_be_damaged(tmp_path):
    pyreadstat.write_sav(STUDY, str(path := tmp_path / "a.sav"))
    path.write_bytes(path.read_bytes()[:-50])
    with pytest.raises(InputError, match="may be damaged"):
        read(path)


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.xpt", b"**COMPRESSED** **COMPRESSED**", "PROC CPORT"),
        ("a.sav", b"\x1c" + bytes(7) + b"ENCRYPTEDSAV", "password"),
        ("a.xlsx", b"\xd0\xcf\x11\xe0" + "EncryptedPackage".encode("utf-16-le"), "password"),
        ("a.zip", b"PK\x03\x04" + b"PK\x05\x06" + bytes(18), "holds no workbook"),
        ("a.sas7bcat", b"", "only value labels"),
        ("a.xls", b'<?xml version="1.0"?><Workbook><Table><Row/></Table></Workbook>', "XML file"),
        ("a.png", b"\x89PNG" + bytes(20), "no format that rocdesk reads|encoding"),
    ],
)
def test_a_sound_file_that_is_not_read_names_the_cause(name, content, cause, tmp_path, in_process):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(InputError, match=cause) as refusal:
        read(tmp_path / name)
    assert "damaged" not in str(refusal.value)
