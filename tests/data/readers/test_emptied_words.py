"""The words that a reader takes for missing values reach the result. Counts are by hand."""

from rocdesk.data.readers.layout import SAMPLE_ROWS
from tests.support.analyses import analyse, table_with


def test_the_result_names_the_words_of_each_column():
    table = table_with(marker=[1, 2, 3, 4, "NA", "n/a", "", 5], status=[0, 0, 1, 1, 0, 1, 0, "?"])
    coding = analyse("empirical", table).coding
    assert "“marker” was missing in 3 of 8 rows: empty, “NA” or “n/a” (3)." in coding
    assert "“status” was missing in 1 of 8 rows: empty or “?” (1)." in coding


def test_a_word_far_down_the_file_is_named_too():
    marker = ["NA", *range(SAMPLE_ROWS), "null"]
    table = table_with(marker=marker, id=range(len(marker)))
    assert table.column("marker").emptied == ("NA", "null")
