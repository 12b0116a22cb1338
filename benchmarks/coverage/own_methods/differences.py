"""Two markers of the same subjects: the difference of partial areas, and non-inferiority."""

import numpy as np

from benchmarks.coverage.own_methods import rivals
from benchmarks.coverage.own_methods.populations import Marker, paired_panels
from benchmarks.coverage.own_methods.rivals import LEVEL, Z
from benchmarks.coverage.own_methods.tables import cells, print_heading, print_row
from rocdesk.models.core.spans import Span
from rocdesk.models.ranks import comparison
from rocdesk.models.ranks.areas import PartialDifference, area_estimate
from rocdesk.models.ranks.comparison import NO_ERROR
from rocdesk.task import Progress

# Sizes, the two AUCs, the correlation, and the largest false positive rate in the range.
PARTIAL = [
    ((10, 10), (0.8, 0.6), 0.95, 0.1),
    ((15, 15), (0.9, 0.7), 0.5, 0.2),
    ((30, 30), (0.85, 0.75), 0.9, 0.2),
    ((30, 30), (0.9, 0.75), 0.5, 0.1),
    ((30, 30), (0.98, 0.92), 0.5, 0.2),
    ((200, 20), (0.9, 0.8), 0.5, 0.1),
    ((20, 200), (0.9, 0.8), 0.5, 0.1),
    ((20, 200), (0.9, 0.8), 0.9, 0.05),
    ((150, 150), (0.85, 0.8), 0.9, 0.2),
]
# Sizes, the standard marker's AUC, the margin, and the correlation.
MARGINS = [
    ((20, 20), 0.85, 0.1, 0.8),
    ((30, 30), 0.97, 0.05, 0.5),
    ((50, 50), 0.95, 0.05, 0.8),
    ((200, 20), 0.95, 0.05, 0.5),
    ((100, 100), 0.8, 0.05, 0.8),
    ((200, 200), 0.95, 0.03, 0.5),
]


def _partial_intervals(panel, span):
    """All are of the difference divided by the span's width."""
    found = comparison.compare(panel, span, Progress())
    contrast = found.difference(0, 1)
    if contrast.error < NO_ERROR:  # rocdesk gives no interval, and so finds no difference
        return np.zeros((3, 2))
    a, b = found.variance(0), found.variance(1)
    correlation = (a + b - contrast.error**2) / (2 * np.sqrt(a * b)) if a * b > 1e-40 else 0
    intervals = (
        PartialDifference(found, (0, 1), LEVEL, Progress()).limits(LEVEL),
        (contrast.value - Z * contrast.error, contrast.value + Z * contrast.error),
        rivals.mover(area_estimate(found, 0, LEVEL), area_estimate(found, 1, LEVEL), correlation),
    )
    return np.array(intervals) / span.width


def partial_differences(count):
    """The size is that of the two-sided test when both markers have the first one's AUC."""
    null_rows = []
    print_heading("Sizes", "AUCs", "r", "FPR", "rocdesk", "Wald", "Plain MOVER")
    for row, (sizes, aucs, correlation, width) in enumerate(PARTIAL):
        (better, worse), span = map(Marker, aucs), Span(low=1 - width)
        equal, unequal = (
            np.array(
                [
                    _partial_intervals(panel, span)
                    for panel in paired_panels(markers, sizes, correlation, count, row)
                ]
            )
            for markers in ((better, better), (better, worse))
        )
        rejected = np.mean((equal[..., 0] > 0) | (equal[..., 1] < 0), axis=0)
        found = cells(unequal, better.mean_height(width) - worse.mean_height(width), 0)
        name = "{} + {}".format(*sizes)
        print_row(name, "{}, {}".format(*aucs), correlation, width, *found)
        null_rows.append((name, aucs[0], correlation, width, *(f"{100 * x:.1f}" for x in rejected)))
    print_heading("Sizes", "Both AUCs", "r", "FPR", "rocdesk", "Wald", "Plain MOVER")
    for null_row in null_rows:
        print_row(*null_row)


def _non_inferior(panel, margin):
    """By rocdesk's test, by DeLong's, and by DeLong's with Satterthwaite's t."""
    found = comparison.compare(panel, Span(), Progress())
    contrast = found.difference(0, 1)
    if contrast.error < NO_ERROR:
        return False, False, False
    return (
        found.against_margin(0, 1, margin).limits(LEVEL)[0] > -margin,
        contrast.value - Z * contrast.error > -margin,
        contrast.limits(LEVEL)[0] > -margin,
    )


def margins(count):
    """The size is where the new marker falls short by the margin, the power where it does not."""
    print_heading("Sizes", "AUC", "Margin", "r", "rocdesk", "DeLong", "DeLong with t")
    for row, (sizes, auc, margin, correlation) in enumerate(MARGINS):
        shares = []
        for new in (auc - margin, auc):
            panels = paired_panels((Marker(new), Marker(auc)), sizes, correlation, count, row)
            shares.append(100 * np.mean([_non_inferior(each, margin) for each in panels], axis=0))
        found = (f"{size:.1f}/{power:.0f}" for size, power in zip(*shares, strict=True))
        print_row("{} + {}".format(*sizes), auc, margin, correlation, *found)
