"""The order that is proposed for categories. Expected orders are the scales' clinical meaning."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from rocdesk.data.readers.reading import read
from rocdesk.data.table.strays import choices
from rocdesk.data.text.natural_order import has_plain_order, natural_order
from rocdesk.data.text.numbers import category_key
from rocdesk.errors import InputError
from tests.support.analyses import analyse, table_with

PLAIN = [
    "neg, pos",
    "No, Yes",
    "benign, malignant",
    "negative, equivocal, positive",
    "not detected, detected",
    "low, medium, high",
    "none, mild, moderate, severe",
    "-, trace, 1+, 2+",
    "neg, ±, +, ++, +++",
    "0, trace, 1+, 3+",
    "3, 4a, 4b, 5, 10",
    "0, 1, 1+, 2, 5",
    "-2, -1, 0.5, 2, 10",
    "T1, T2a, T2b, T10",
    "Stage I, Stage IIA, Stage IIB, Stage IV, Stage IX",
    "<10, 10-20, 21-100, >100",
    "1:20, 1:80, 1:160",
    "definitely normal, probably normal, questionable, probably abnormal, definitely abnormal",
]


@pytest.mark.parametrize("scale", PLAIN)
def test_plain_words_get_their_natural_order(scale):
    names = scale.split(", ")
    assert natural_order(names[::-1]) == natural_order(sorted(names)) == names
    assert has_plain_order(names)


@pytest.mark.parametrize("scale", ["apple, Pear", "low, high, unknown", "1, 2, X", "M1, T1"])
def test_other_words_follow_alphabetically_and_are_not_called_plain(scale):
    names = scale.split(", ")
    assert natural_order(names[::-1]) == names
    assert not has_plain_order(names)


WORDS = st.sampled_from(", ".join(PLAIN).split(", ")) | st.text("aiv1.<+ ", min_size=1, max_size=4)


@given(st.lists(WORDS, unique_by=category_key, max_size=8), st.randoms())
def test_the_order_never_depends_on_the_rows(names, random):
    assert natural_order(random.sample(names, len(names))) == natural_order(names)


def test_two_columns_that_start_differently_get_one_proposal():
    dataset = read("a,b\npos,neg\nneg,pos\npos,pos\n").dataset
    assert choices(dataset, "a").levels == choices(dataset, "b").levels == ["neg", "pos"]


def test_the_refusal_of_words_as_a_marker_proposes_their_order():
    table = table_with(marker=["high", "low", "medium", "low"], status=[1, 0, 1, 0])
    with pytest.raises(InputError, match=r"order \(low, medium, high\)"):
        analyse("empirical", table)
