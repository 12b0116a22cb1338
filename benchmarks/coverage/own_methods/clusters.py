"""Several rows for each subject: the curve's band, and whole and partial areas."""

import numpy as np

from benchmarks.coverage.own_methods import rivals
from benchmarks.coverage.own_methods.populations import Marker, clustered_panels
from benchmarks.coverage.own_methods.rivals import LEVEL, RESAMPLES
from benchmarks.coverage.own_methods.tables import cells, limits, print_heading, print_row
from rocdesk.kernels.resampling.weighted_curves import SAME_RATE
from rocdesk.models.core.curves import INNER_FPR
from rocdesk.models.core.spans import Span
from rocdesk.models.ranks import comparison, empirical, resampling, widened_band
from rocdesk.models.ranks.areas import area_estimate
from rocdesk.task import Progress

ROWS = 4
# Subjects in each group, the marker, and the correlation of a subject's rows.
DESIGNS = [
    ((10, 10), Marker(0.8), 0.5),
    ((15, 15), Marker(0.97), 0.8),
    ((50, 8), Marker(0.9, 2), 0.5),
    ((50, 50), Marker(0.8), 0.5),
]
BAND_FPRS = (0.1, 0.5)
AREA_WIDTHS = (1, 0.2)


def _band_intervals(panel, seed):
    """For each of `BAND_FPRS`: the drawn band, the bootstrap's, and that for independent rows."""
    found = comparison.compare(panel, Span(), Progress())
    heights = resampling.replicate(
        found.markers, found.units, lambda x: x.heights(INNER_FPR), RESAMPLES, seed, Progress()
    )
    independent = empirical.drawn_roc(found.markers[0].curve, LEVEL)
    widened = widened_band.widened(independent, heights, LEVEL)

    def read(curve, fpr):
        """At the top of a vertical step, as the bootstrap's heights are."""
        return [np.interp(fpr + SAME_RATE, curve.x, each) for each in (curve.lower, curve.upper)]

    return [
        (
            read(widened.curve, fpr),
            rivals.percentile(heights[:, np.abs(INNER_FPR - fpr).argmin()]),
            read(independent.curve, fpr),
        )
        for fpr in BAND_FPRS
    ]


def bands(count):
    print_heading("Subjects", "Marker", "r", "FPR", "rocdesk", "Bootstrap", "As if independent")
    for row, (sizes, marker, correlation) in enumerate(DESIGNS):
        panels = clustered_panels(marker, sizes, ROWS, correlation, count, row)
        studies = [_band_intervals(panel, seed) for seed, panel in enumerate(panels)]
        for fpr, intervals in zip(BAND_FPRS, zip(*studies, strict=True), strict=True):
            found = cells(intervals, marker.height(fpr), marker.weaker.height(fpr))
            print_row("{} + {}".format(*sizes), marker, correlation, fpr, *found)


def _area_intervals(panel, span):
    """All are of the area divided by the span's width."""
    area = area_estimate(comparison.compare(panel, span, Progress()), 0, LEVEL)
    share, error = area.estimate / span.width, (area.standard_error or 0) / span.width
    own = np.divide(limits(area), span.width)
    return own, rivals.wald(share, error), rivals.logit_wald(share, error)


def clustered_areas(count):
    print_heading("Subjects", "Marker", "r", "FPR", "rocdesk", "Wald", "Logit Wald")
    for width in AREA_WIDTHS:
        for row, (sizes, marker, correlation) in enumerate(DESIGNS):
            panels = clustered_panels(marker, sizes, ROWS, correlation, count, row)
            intervals = [_area_intervals(panel, Span(low=1 - width)) for panel in panels]
            found = cells(intervals, marker.mean_height(width), marker.weaker.mean_height(width))
            print_row("{} + {}".format(*sizes), marker, correlation, width, *found)
