import numpy as np
import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from rocdesk.data.readers import delimited
from rocdesk.data.table import size
from rocdesk.data.table.strays import stray_text
from rocdesk.data.text.numbers import AmbiguousDecimal
from rocdesk.errors import InputError
from tests.support.analyses import table_from
from tests.support.projects import dataset_from, texts

CLEAN = "größe,status\n1.5,yes\n2.25,no\n1234.5,yes\n"


@pytest.mark.parametrize(
    "content",
    [
        CLEAN,
        *(CLEAN.encode(encoding) for encoding in ("utf-8-sig", "utf-16", "cp1252")),
        *(CLEAN.replace(",", separator) for separator in ("\t", ";", "|", " , ")),
        *(CLEAN.replace("\n", end) for end in ("\r\n", "\r", "\n\n", ",\n", "\n,\n")),
        "größe;status\n1,5;yes\n2,25;no\n1.234,5;yes\n",
        'größe,status\n"1,5",yes\n"2,25",no\n"1 234,5",yes\n',
        'größe,status\n1.5,Yes\n2.25,no\n"1,234.5",YES \n',
        "Study of 2020\n\n" + CLEAN,
        "Study of 2020,\n,\n" + CLEAN,
        CLEAN + "\nSource: the ward's records\n",
    ],
)
def test_a_file_as_people_save_it(content):
    table = table_from(content)
    assert table.columns == ["größe", "status"]
    assert table.numbers("größe").tolist() == [1.5, 2.25, 1234.5]
    assert table.categories("status")[0].tolist() == [0, 1, 0]


def test_none_is_a_category():
    assert table_from("x,grade\n1,None\n2,mild\n3,NA\n").categories("grade")[1] == ["None", "mild"]


def test_a_table_without_a_header_keeps_its_first_row():
    table = table_from("1.5,case\n2,control\n3,case\n")
    assert table.numbers("Column 1").tolist() == [1.5, 2, 3]


def test_repeated_names_are_told_apart():
    assert table_from("x,x\n1,2\n3,4\n").columns == ["x", "x (2)"]


@pytest.mark.parametrize("text", ["x;y\n1.234;0\n987;1\n", "x\ty\n1,234\t0\n987\t1\n"])
def test_an_ambiguous_decimal_mark_is_asked_about(text):
    with pytest.raises(AmbiguousDecimal, match=r"could be 1\.234 or 1234"):
        table_from(text)
    readings = {table_from(text, decimal=mark).numbers("x")[0] for mark in ("point", "comma")}
    assert readings == {1.234, 1234}


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "is empty"),
        ("x,y\n", "no rows"),
        ("x,y\n1,0\n2,5,1\n3,1\n", "line 3 has more cells"),
        ("x,y\n" + "1,0\n" * 2000 + "2,5,1\n", "line 2,002 has more cells"),
        ('x,y\n1,0\n"2,1\n3,1\n', "quotation mark"),
        (b"PK\x03\x04\x14\x00\x06\x00\x08\x00\x00\x00!\x00\x81\x9d", "may be damaged"),
    ],
)
def test_an_unreadable_file_names_its_cause(content, message):
    with pytest.raises(InputError, match=message):
        table_from(content)


def test_limits_are_enforced(monkeypatch):
    monkeypatch.setattr(size, "MOST_ROWS", 10)
    with pytest.raises(InputError, match="more than 10 rows"):
        table_from("x,y\n" + "1,2\n" * 2000)


@given(st.lists(st.floats(allow_nan=False, allow_infinity=False), min_size=1), st.booleans())
def test_numbers_are_read_exactly(values, european):
    text = "x,y\n" + "".join(f"{value!r},1\n" for value in [0.5, *values])
    table = table_from(text.replace(",", ";").replace(".", ",") if european else text)
    assert np.array_equal(table.numbers("x")[1:], values)


@given(st.text('ab1,;.\n" \t-', max_size=60))
def test_any_text_gives_a_table_or_a_message(text):
    try:
        table = table_from(text)
    except InputError as error:
        assert "data.csv" in str(error)
    else:
        assert len(set(table.columns)) == len(table.frame)


def test_a_stray_word_leaves_the_column_numeric_and_is_named():
    column = dataset_from("x,y\n1,a\n2,b\nlost,a\n<0.5,b\n").column("x")
    assert column.kind == "continuous"
    assert "“lost” in row 3, “<0.5” in row 4" in stray_text(column)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("x,y\n+,1\n-,2\n++,3\n", ["+", "-", "++"]),
        ("x,y\n007,1\n012,2\n", ["007", "012"]),
        ("x,y\n1.10,1\nA,2\nB,3\nA,4\n", ["1.10", "A", "B", "A"]),
        ("x\n1,5\n2\n3,25\n", ["1.5", "2", "3.25"]),
        ("x y\n1.5  a\n 2 b\n", ["1.5", "2"]),
        ("sep=;\nx;y\n1;2\n", ["1"]),
        ('"x" "y"\n"1" 5 6\n"2" 7 8\n', ["5", "7"]),
        ("x;y\n<0,01;1\n2;0\n", ["<0.01", "2"]),
        ("x,y\n1,2\n3,4\n5,\nnot detected,\n", ["1", "3", "5", "not detected"]),
        ("x,y\n01/02/2024,1\n13/02/2024,2\n", ["2024-02-01", "2024-02-13"]),
        ("x,y\n01/02/2024,1\n03/02/2024,2\n", ["01/02/2024", "03/02/2024"]),
    ],
)
def test_cells_keep_their_meaning(text, expected):
    assert texts(dataset_from(text), "x") == expected


def test_options_override_what_was_understood():
    text = "a;b;c\nx;y;z\n1;01/02/2024;99\n2;03/02/2024;3\n"
    dataset = dataset_from(
        text, header_row=2, dates="mdy", missing="99, 98", column_type="x=category"
    )
    assert texts(dataset, "y") == ["2024-01-02", "2024-03-02"]
    assert dataset.column("x").kind == "category"
    assert dataset.column("z").coded_missing.tolist() == [True, False]
    assert table_from("имя,y\n1,2\n".encode("cp1251"), encoding="cp1251").columns[0] == "имя"


def test_a_line_of_units_is_no_subject():
    dataset = dataset_from("x,y\n(mg/l),-\n1,a\n2,b\n")
    assert (len(dataset), [column.unit for column in dataset.columns]) == (2, ["mg/l", ""])


def test_a_total_row_is_no_subject():
    assert dataset_from("id,x\na,1\nb,2\nTotal,3\n").excluded.tolist() == [False, False, True]


def test_a_doubt_far_down_the_file_is_still_asked_about():
    with pytest.raises(AmbiguousDecimal):
        table_from("x;y\n" + "1;0\n" * 3000 + "1.234;1\n")
    assert table_from("x\ty\n" + "1\t0\n" * 3000 + "1,5\t1\n").numbers("x")[-1] == 1.5


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252", "utf-16", "utf-16-le", "utf-16-be"])
def test_an_accent_far_down_the_file(encoding, monkeypatch):
    monkeypatch.setattr(delimited, "_SAMPLE_BYTES", 1024)
    table = table_from(("x,y\n" + "1,a\n" * 900 + "2,é\n" + "1,a\n" * 900).encode(encoding))
    assert table.categories("y")[1] == ["a", "é"]


@given(st.lists(st.text('ab\n",', min_size=1).map("a{}b".format), min_size=1))
def test_quoted_cells_may_hold_anything(words):
    rows = "".join('{},"{}"\n'.format(i, word.replace('"', '""')) for i, word in enumerate(words))
    dataset = dataset_from("x,y\n" + rows, separator="comma")
    assert texts(dataset, "y") == words
    assert dataset.column("x").numbers.tolist() == list(range(len(words)))


@pytest.mark.parametrize("extra", [",3", ",3,4", ",3,4,5"])
def test_a_long_line_far_down_is_refused(extra):
    with pytest.raises(InputError, match="line 1,002 has more cells"):
        table_from("x,y\n" + "1,2\n" * 1000 + f"1,2{extra}\n")


@pytest.mark.parametrize(
    "cells", ["1.512 1.204 1.950", "0,5 0,7 1.250 4,0", "1.512 <0,01 2.310 3.100"]
)
def test_other_columns_alone_do_not_turn_a_point_into_thousands(cells):
    text = "conc;weight\n" + "".join(f"{cell};70,5\n" for cell in cells.split())
    with pytest.raises(AmbiguousDecimal, match="column “conc”"):
        table_from(text)
    assert table_from("conc;weight\n987;70,5\n1.250;1,5\n").numbers("conc").tolist() == [987, 1250]


@given(st.text(st.characters(min_codepoint=0x100, categories=["Lo", "Ll"]), min_size=1, max_size=4))
@example("甸堆慨困")
def test_utf_8_in_any_script_is_read_as_typed(word):
    table = table_from("outcome,gender,age\n" + f"{word},Female,42\nPoor,Male,37\n" * 10)
    assert table.column("outcome").text(0) == word


@pytest.mark.parametrize(
    "text", ["x,y\n<0.010,0\n1.250,1\n0.5,1\n", "x;y\n<0,010;0\n1,250;1\n0,5;1\n"]
)
def test_three_decimals_beside_a_word_are_no_thousands(text):
    assert texts(dataset_from(text), "x") == ["<0.01", "1.25", "0.5"]


def test_a_column_type_is_given_in_any_letter_case():
    dataset = dataset_from("ID,x\n7,1\n007,2\n12,3\n", column_type=["id=category"])
    assert texts(dataset, "ID") == ["7", "007", "12"]


def test_a_missing_code_may_have_a_decimal_comma():
    column = dataset_from("x;y\n999,9;0\n9;1\n1;1\n", missing='"999,9", "1,000"').column("x")
    assert column.coded_missing.tolist() == [True, False, False]


@pytest.mark.parametrize(
    ("cell", "remedy"),
    [("<0.01", r"\(detection-limit\)"), ("ND", "a limit such as <0.01"), ("5%", "Remove the %")],
)
def test_text_among_numbers_gets_the_remedy_that_fits(cell, remedy):
    with pytest.raises(InputError, match=remedy):
        table_from(f"x,y\n1,0\n2,1\n{cell},1\n").numbers("x")


def test_a_number_typed_on_an_east_asian_keyboard():
    assert table_from("x,y\n1.5,0\n\uff0d\uff13\uff0e\uff15,1\n").numbers("x").tolist() == [
        1.5,
        -3.5,
    ]
