"""Whether having a status depends on the marker."""

import numpy as np
from scipy.special import chdtrc

from rocdesk.arrays import Floats
from rocdesk.data.samples.terms import ranks
from rocdesk.data.table.cells import Flags

_GROUPS = 5


def dependence_p(values: Floats, is_missing: Flags) -> float:
    """The smaller p of two tests, doubled: for a trend in the ranks, and across their fifths.

    The second finds a study that verified the doubtful middle, or both ends.
    """
    if not (is_missing.std() and np.ptp(values)):
        return 1.0
    scores, outcome = ranks(values), (is_missing - is_missing.mean()) / is_missing.std()
    groups = np.digitize(scores, np.sqrt(3) * np.linspace(-1, 1, _GROUPS + 1)[1:-1])
    sizes = np.bincount(groups)
    across = (np.bincount(groups, outcome)[sizes > 0] ** 2 / sizes[sizes > 0]).sum()
    trend = (scores @ outcome) ** 2 / values.size
    tests = chdtrc(1, trend), chdtrc(max(np.count_nonzero(sizes) - 1, 1), across)
    return min(2 * float(min(tests)), 1.0)
