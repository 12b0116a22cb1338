"""R's files. Each expected value is what was written into the file."""

import math
import shutil
import struct
import subprocess

import pytest

from rocdesk.data.readers.reading import read
from rocdesk.errors import ImportDoubt, InputError
from tests.support.files import AUC, D, X, outcome, r_chain, r_file, r_frame, r_sequence, r_vector
from tests.support.projects import texts

pytestmark = pytest.mark.usefixtures("in_process")
STUDY = {"x": r_vector("double", X), "d": r_vector("integer", D)}


def frame_from(tmp_path, values=None, **columns):
    return read(r_file(tmp_path / "a.rds", r_frame(**columns)), values).dataset


@pytest.mark.parametrize(("start", "step"), [(5, -1), (1, 1), (2, -1), (-7, -1)])
def test_a_compact_sequence_keeps_every_row(start, step, tmp_path):
    dataset = frame_from(tmp_path, x=r_sequence(5, start, step))
    assert dataset.column("x").numbers.tolist() == [start + step * row for row in range(5)]


def test_columns_of_unequal_length_are_refused(tmp_path):
    with pytest.raises(InputError, match="“x” has 12 rows, but “d” has 2"):
        frame_from(tmp_path, x=STUDY["x"], d=r_vector("integer", [0, 1]))


@pytest.mark.parametrize("large", [4_500_000_000, 2**62 + 1])
def test_64_bit_integers(large, tmp_path):
    counts = r_vector("bits", [120, -(2**63), large, -3], class_=["integer64"])
    found = texts(frame_from(tmp_path, n=counts), "n")
    assert found[:2] + found[3:] == ["120", "", "-3"]
    assert float(found[2]) == float(large)


def test_an_na_level_is_missing(tmp_path):
    site = r_vector("integer", [1, 2] * 6, levels=["a", None], class_=["factor"])
    dataset = frame_from(tmp_path, site=site, **STUDY)
    assert (texts(dataset, "site")[:2], dataset.column("site").levels) == (["a", ""], ("a",))
    assert outcome(dataset) == (AUC, 6, 6, 0)


def test_an_odd_column_leaves_the_others_and_a_note(tmp_path):
    dataset = frame_from(
        tmp_path,
        bytes=r_vector("raw", range(12)),
        roots=r_vector("complex", range(12)),
        month=r_vector("double", X, class_=["yearmon"]),
        seen=r_vector("double", [0, math.inf, 1e9] * 4, class_=["Date"]),
        **STUDY,
    )
    assert outcome(dataset) == (AUC, 6, 6, 0)
    assert [note.split("“")[1].split("”")[0] for note in dataset.notes] == [
        "bytes",
        "roots",
        "month",
    ]
    assert dataset.column("seen").strays.tolist()[:2] == [1, 2]


def test_other_objects_in_a_workspace_are_passed_over(tmp_path):
    base_namespace, unbound = struct.pack(">i", 250), struct.pack(">i", 252)
    model = r_vector("list", [base_namespace, unbound, r_vector("raw", b"abc", names=["a"])])
    path = r_file(tmp_path / "a.RData", r_chain(model=model, study=r_frame(**STUDY)))
    assert outcome(read(path).dataset) == (AUC, 6, 6, 0)


def test_text_in_another_encoding_is_asked_about(tmp_path):
    unit = r_vector("character", ["µg".encode("cp1252")])
    with pytest.raises(ImportDoubt, match="encoding"):
        frame_from(tmp_path, unit=unit)
    assert texts(frame_from(tmp_path, {"encoding": "cp1252"}, unit=unit), "unit") == ["µg"]


def test_havens_labels_keep_their_codes(tmp_path):
    labels = r_vector("double", [0, 3, math.nan], names=["well", "ill", "lost"])
    status = r_vector("double", [3, 0], labels=labels, class_=["haven_labelled", "double"])
    column = frame_from(tmp_path, d=status).column("d")
    assert (column.texts(), column.codes) == (["ill", "well"], (("well", 0), ("ill", 3)))


def test_a_workspace_that_r_itself_wrote(tmp_path):
    if not shutil.which("Rscript"):
        pytest.skip("R is not installed")
    script = """
        d <- data.frame(x = 3:1, text = as.character(c(0.1 + 0.2, NA, 1e5)),
                        time = as.POSIXct("2020-07-01 12:00", "Europe/Berlin") + c(0, NA, 60))
        m <- glm(am ~ wt, binomial, mtcars); bytes <- as.raw(1:3); e <- as.environment(2)
        g <- compiler::cmpfun(function(a) a + 1)
        f <- compiler::cmpfun(as.function(list(call("c", g))))
        save(m, bytes, e, f, d, file = "a.RData")"""
    subprocess.run(["Rscript", "-e", script], cwd=tmp_path, check=True, capture_output=True)
    assert [column.texts() for column in read(tmp_path / "a.RData").dataset.columns] == [
        ["3", "2", "1"],
        ["0.3", "", "100000"],
        ["2020-07-01 12:00:00", "", "2020-07-01 12:01:00"],
    ]
