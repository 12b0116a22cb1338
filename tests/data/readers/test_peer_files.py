"""Prism, jamovi and web pages. Expected values are those written.

The layouts follow files saved by Prism 6 and 8, and jamovi's own writer (formatio/omv.py).
"""

import pytest

from rocdesk.data.editing import edits
from rocdesk.data.readers.reading import SUFFIXES, read
from rocdesk.errors import ImportDoubt
from tests.support.files import AUC, CASES, CONTROLS, ROWS, D, X, jamovi_file, outcome
from tests.support.projects import texts

pytestmark = pytest.mark.usefixtures("in_process")
NO_INTEGER = -(2**31)


def prism_column(title, *subcolumns, tag="YColumn"):
    cells = ("".join(c if "<d" in str(c) else f"<d>{c}</d>" for c in each) for each in subcolumns)
    parts = "".join(f"<Subcolumn>{each}</Subcolumn>" for each in cells)
    return f"<{tag}><Title><B>{title}</B></Title>{parts}</{tag}>"


@pytest.mark.parametrize("namespace", ["", ' xmlns="http://graphpad.com/prism/Prism.htm"'])
def test_prism_tables(namespace, tmp_path):
    controls = [*(str(x).replace(".", ",") for x in CONTROLS), "<d/>", '<d Excluded="1">99</d>']
    (path := tmp_path / "a.pzfx").write_text(
        f'<?xml version="1.0"?><GraphPadPrismFile{namespace}><Table><Title>Empty</Title></Table>'
        '<Table TableType="OneWay"><Title>ROC</Title>'
        f"{prism_column('', [], tag='RowTitlesColumn')}"
        f"{prism_column('Controls', controls)}{prism_column('Cases', CASES)}</Table>"
        f'<HugeTable YFormat="replicates"><Title>XY</Title>{prism_column("t", [1], tag="XColumn")}'
        f"{prism_column('A', ['1,250'], [3])}</HugeTable>"
        f'<Table YFormat="SD"><Title>Means</Title>{prism_column("A", [2], [3])}</Table>'
        "</GraphPadPrismFile>"
    )
    dataset = read(path).dataset
    stacked = edits.set_shape(dataset, "groups", dataset.names)
    assert outcome(stacked, "Value", "Group") == (AUC, 6, 6, 0)
    assert "excluded in Prism: 99 in row 8" in dataset.notes[1]
    replicates = read(path, {"sheet": "xy"}).dataset
    assert (replicates.names, texts(replicates, "A 1")) == (["t", "A 1", "A 2"], ["1.25"])
    assert read(path, {"sheet": "Means"}).dataset.names == ["A mean", "A SD"]
    with pytest.raises(ImportDoubt, match="empty"):
        read(path, {"sheet": "Empty"})


def test_jamovi_labels_missing_values_filters_and_weights(tmp_path):
    def field(name, kind="integer", **more):
        return {"name": name, "type": kind, "dataType": "Integer", **more}

    columns = [
        (field("Filter 1", columnType="Filter", active=True), [1] * 14 + [0]),
        (field("Filter 2", columnType="Filter", active=False), [0] * 15),
        (field("id", "string", dataType="Text"), [0, 4] + [NO_INTEGER] * 13),
        (field("x", "number", missingValues=["< 0"], description="CRP"), [*X, -9, 5, 0.1]),
        (field("d", missingValues=["== 'Lost'"]), [*D, 1, 9, 1]),
        (field("grade", dataType="Text", measureType="Ordinal"), [0, 1, NO_INTEGER] * 5),
        (field("n"), [2] * 15),
    ]
    labels = {
        "d": [[0, "control", "0", False], [1, "case", "1", False], [9, "Lost", "9", False]],
        "grade": [[1, "low", "low", False], [0, "high", "high", False]],
    }
    path = jamovi_file(tmp_path / "a.omv", columns, labels, "Zö\0b\0".encode(), weights="n")
    dataset = read(path).dataset
    assert outcome(dataset) == (AUC, 12, 12, 4)
    assert texts(dataset, "id")[:3] == ["Zö", "b", ""]
    assert dataset.column("d").codes == (("control", 0), ("case", 1))
    assert dataset.column("grade").numbers[:2].tolist() == [2, 1]
    assert dataset.column("x").label == "CRP"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "cp1252", "utf-16"])
def test_a_web_page_saved_as_a_workbook(encoding, tmp_path):
    lines = [
        f'<tr><td x:num="{x}">{x:.0f}<td>&nbsp;' + ("" if row % 6 else f"<td rowspan=6>{d}")
        for row, (x, d) in enumerate(ROWS)
    ]
    (path := tmp_path / "a.xls").write_text(
        "\n<html><table><tr><td>Laboratory</td></tr></table><TABLE>"
        "<tr><th colspan=2>Sérum<th rowspan=2>d<tr><th>Day<br>1<th>Day 3"
        f"{''.join(lines)}</TABLE></html>",
        encoding,
    )
    reading = read(path)
    assert reading.dataset.names == ["Sérum Day 1", "Sérum Day 3", "d"]
    assert outcome(reading.dataset, "Sérum Day 1") == (AUC, 6, 6, 0)
    assert reading.sheets == ("Table 1", "Table 2")


def test_the_open_dialog_offers_them():
    assert {"pzfx", "omv", "html"} <= set(" ".join(SUFFIXES.values()).split())
