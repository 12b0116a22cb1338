"""Ways to get data into an analysis, and parts out of its result."""

import tempfile
from pathlib import Path

import numpy as np
import pytest
from hypothesis import strategies as st
from scipy.special import ndtri

from rocdesk.analyses.registry import ANALYSES
from rocdesk.data.readers.reading import read_table
from rocdesk.data.samples.two_groups import TwoGroups
from rocdesk.results.figures import Figure
from rocdesk.results.tree import Table
from tests.support import ROOT

SHARED = ROOT.parent / "shared" / "data"
POOLED = ("empirical", "binormal", "bayesian-bootstrap", "dpm")
FOUR_COUNTS = {
    "true_positives": 30,
    "false_positives": 9,
    "false_negatives": 7,
    "true_negatives": 41,
}

# Two groups of small whole numbers, and so with many ties, that are not all equal.
tied_groups = st.tuples(*[st.lists(st.integers(-4, 4), min_size=2, max_size=12)] * 2).filter(
    lambda groups: len({*groups[0], *groups[1]}) > 1
)


def shared_path(name):
    if not (SHARED / name).exists():
        pytest.skip(f"the public data file {name} is not beside this checkout")
    return SHARED / name


def shared_table(name):
    return read_table(shared_path(f"{name}.csv"))


def table_from(content, **how):
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "data.csv"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return read_table(path, **how)


def csv_of(controls, cases):
    rows = [f"{x},{status}\n" for status, group in enumerate((controls, cases)) for x in group]
    return "marker,status\n" + "".join(rows)


def analyse(name, table, **values):
    values = {"marker": "marker", "status": "status", **values}
    return ANALYSES[name].job(table, values).run()


def analyse_groups(name, controls, cases, **values):
    return analyse(name, table_from(csv_of(controls, cases)), **values)


def normal_quantiles(size):
    """A sample that is as near to the standard normal as can be."""
    return ndtri((np.arange(size) + 0.5) / size)


def sample_of(controls, cases, sign=1):
    return TwoGroups(np.sort(np.array(controls, float)), np.sort(np.array(cases, float)), sign)


def pair_scores(controls, cases):
    """The definition: 1 where the case is higher, one half for a tie. One row per control."""
    return (np.sign(np.subtract.outer(cases, controls)).T + 1) / 2


def figures(result):
    blocks = (block for section in result.sections for block in section.blocks)
    return {block.key: block for block in blocks if isinstance(block, Figure)}


def numbers(estimate):
    return estimate.estimate, estimate.lower, estimate.upper


def warned(result, words):
    return any(words in warning.text for warning in result.warnings)


def table_with(**columns):
    rows = (",".join(map(str, row)) for row in zip(*columns.values(), strict=True))
    return table_from("\n".join([",".join(columns), *rows]))


def tables(result):
    blocks = (block for section in result.sections for block in section.blocks)
    return {block.title: block for block in blocks if isinstance(block, Table)}
