from hypothesis import given
from hypothesis import strategies as st

from rocdesk.analyses.registry import ANALYSES
from rocdesk.project import organising
from rocdesk.project.entry import Entry
from rocdesk.project.model import Project
from tests.support.projects import dataset_from

DATA = dataset_from("x,s\n1,0\n2,1\n")


@given(st.lists(st.sampled_from("ab"), min_size=1, max_size=8), st.data())
def test_a_move_changes_only_the_order_among_siblings(owners, data):
    entries = {str(i): Entry(owner, ANALYSES["empirical"]) for i, owner in enumerate(owners)}
    project, key = Project({"a": DATA, "b": DATA}, entries), data.draw(st.sampled_from([*entries]))
    before = organising.siblings(project, key)
    place = data.draw(st.integers(0, len(before) - 1))
    moved = organising.moved(project, key, place)
    after = organising.siblings(moved, key)
    assert after.pop(place) == key and after == [each for each in before if each != key]
    assert moved.entries == entries and [x.dataset for x in moved.entries.values()] == owners
    captions = organising.captions(moved)
    assert len({captions[each] for each in before}) == len(before)
