"""Options and lists as people type them."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from rocdesk.cli import parser
from rocdesk.data.text.lists import joined_list, split_list
from rocdesk.errors import InputError
from rocdesk.options import Option


def parsed(kind, value, **details):
    return Option(kind, "Value", "", name="value", **details).parse(value)


@pytest.mark.parametrize(
    ("kind", "typed", "expected"),
    [
        ("number", "0,95", 0.95),
        ("number", "-0,125", -0.125),
        ("number", "1.250", 1.25),
        ("integer", "20,000", 20_000),
        ("integer", "20.000", 20_000),
        ("numbers", "365,1825,3650", (365, 1825, 3650)),
        ("numbers", "-1,0,0.5", (-1, 0, 0.5)),
        ("numbers", "0.9, 0.95 0.99", (0.9, 0.95, 0.99)),
        ("numbers", "1,5; 2,5", (1.5, 2.5)),
        ("numbers", ["1,2", "3", 4.5], (1, 2, 3, 4.5)),
    ],
)
def test_numbers_with_either_mark(kind, typed, expected):
    assert parsed(kind, typed) == expected


@pytest.mark.parametrize(
    ("kind", "typed"),
    [("number", "1,250"), *(("numbers", x) for x in ("1,5, 2,5", "1,5 2,5", "0,05", "1,000"))],
)
def test_a_comma_that_could_mean_two_things_is_refused(kind, typed):
    with pytest.raises(InputError, match="omma"):
        parsed(kind, typed)


def test_a_list_out_of_range_says_what_its_commas_did():
    with pytest.raises(InputError, match=r"not “9”\. Commas separate"):
        parsed("numbers", "0,9", limits=(0, 1))


def test_semicolons_separate_where_no_comma_does():
    assert split_list("Normal; MCI;Mild AD") == ("Normal", "MCI", "Mild AD")
    assert split_list("a;b, c") == ("a;b", "c")


@given(st.lists(st.text('ab,;"', min_size=1), unique=True))
def test_a_joined_list_splits_as_it_was(items):
    assert split_list(joined_list(items)) == tuple(items)


def test_a_value_may_begin_with_a_dash():
    found = parser.parse(["run", "surface", "a.csv", "--order", "-,+,++", "--missing", "-9,-1"])
    assert (found.order, found.missing) == ("-,+,++", ["-9,-1"])
