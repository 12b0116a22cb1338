"""One point of the curve: at a fixed specificity, or at the cut-off that Youden's index chose."""

import numpy as np

from benchmarks.coverage.own_methods import rivals
from benchmarks.coverage.own_methods.populations import Marker
from benchmarks.coverage.own_methods.rivals import LEVEL, RESAMPLES
from benchmarks.coverage.own_methods.tables import cells, limits, print_heading, print_row
from rocdesk.analyses.cutoffs.options import Options
from rocdesk.analyses.shared.rules.optimal import optimum_estimates
from rocdesk.models.decisions import optima
from rocdesk.models.decisions.rules import observed
from rocdesk.models.ranks import empirical, partial, resampling
from rocdesk.task import Progress

# Controls, cases, the marker, and the false positive rate.
FIXED = [
    (15, 15, Marker(0.8), 0.1),
    (30, 30, Marker(0.97), 0.2),
    (200, 20, Marker(0.9, 2), 0.1),
    (20, 200, Marker(0.85), 0.05),
    (50, 50, Marker(0.85), 0.01),
    (150, 150, Marker(0.85), 0.1),
]
CHOSEN = [
    (15, 15, Marker(0.75)),
    (30, 30, Marker(0.97)),
    (200, 20, Marker(0.85)),
    (150, 150, Marker(0.8)),
]
RATES = ("sensitivity", "specificity")


def _point_intervals(sample, fpr, seed):
    curve = empirical.segments(sample)
    point = partial.reading(curve, "specificity", 1 - fpr, LEVEL)
    markers = [resampling.Placed.in_order(curve)]
    units = resampling.Units.independent(sample.controls.size, sample.cases.size)
    draws = resampling.replicate(
        markers, units, lambda curves: curves.heights(np.array([fpr])), RESAMPLES, seed, Progress()
    )
    return limits(point), rivals.wilson(point.estimate, sample.cases.size), rivals.percentile(draws)


def curve_points(count):
    print_heading("Sizes", "Marker", "FPR", "rocdesk", "Wilson", "Percentile")
    for row, (controls, cases, marker, fpr) in enumerate(FIXED):
        samples = marker.samples(controls, cases, count, row)
        intervals = [_point_intervals(sample, fpr, seed) for seed, sample in enumerate(samples)]
        found = cells(intervals, marker.height(fpr), marker.weaker.height(fpr))
        print_row(f"{controls} + {cases}", marker, fpr, *found)


def _youden_estimates(sample, seed):
    """Of the first of any equally good rules, as the `cutoffs` analysis reports them."""
    rules, criteria = observed(sample), {"youden": optima.YOUDEN}
    optimum = optima.optima(rules, criteria, LEVEL, RESAMPLES, seed, Progress())["youden"]
    return optimum_estimates(rules, optimum.corners[0], optimum, Options(level=LEVEL))


def corrected_rates(count):
    """Power is against a rate of one half."""
    print_heading("Sizes", "Marker", "Rate", "Corrected", "Bias", "Uncorrected", "Bias")
    for row, (controls, cases, marker) in enumerate(CHOSEN):
        samples = marker.samples(controls, cases, count, row)
        studies = [_youden_estimates(sample, seed) for seed, sample in enumerate(samples)]
        cutoffs = np.array([study["cutoff"].estimate for study in studies])
        truths = marker.sensitivity(cutoffs), marker.family.cdf(cutoffs)
        for rate, truth, size in zip(RATES, truths, (cases, controls), strict=True):
            pairs = [(study[f"{rate}_corrected"], study[rate]) for study in studies]
            intervals = [(limits(a), rivals.wilson(b.estimate, size)) for a, b in pairs]
            biases = np.mean([(a.estimate, b.estimate) for a, b in pairs], axis=0) - truth.mean()
            corrected, plain = cells(intervals, truth, 0.5)
            found = corrected, f"{biases[0]:+.3f}", plain, f"{biases[1]:+.3f}"
            print_row(f"{controls} + {cases}", marker, rate.capitalize(), *found)
