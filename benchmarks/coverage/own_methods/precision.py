"""The average precision: its intervals, and the controls that its estimate imputes."""

import numpy as np

from benchmarks.coverage.own_methods import rivals
from benchmarks.coverage.own_methods.populations import Marker
from benchmarks.coverage.own_methods.rivals import LEVEL
from benchmarks.coverage.own_methods.tables import cells, limits, print_heading, print_row
from rocdesk.models.decisions import average_precision
from rocdesk.models.decisions.rules import observed
from rocdesk.task import Progress

# Controls, cases, the marker, and the prevalence if it is not the sample's.
DESIGNS = [
    (15, 15, Marker(0.8), None),
    (15, 15, Marker(0.99), None),
    (30, 30, Marker(0.97), None),
    (100, 10, Marker(0.85), None),
    (500, 10, Marker(0.95, 2), None),
    (300, 5, Marker(0.75), None),
    (100, 100, Marker(0.8), None),
    (50, 50, Marker(0.85), 0.1),
    (50, 50, Marker(0.85), 0.01),
    (50, 50, Marker(0.85, 2), 0.01),
    (50, 50, Marker(0.85, heavy_tails=True), 0.01),
]


def _study(sample, prevalence, seed):
    """rocdesk's estimate and the plain sum, and the four intervals."""
    rules = observed(sample)
    (union, draws), (cautious, _) = (
        average_precision.estimate(rules, prevalence, LEVEL, seed, Progress(), bayesian)
        for bayesian in (False, True)
    )
    plain = average_precision.plain(rules, prevalence)
    boyd = rivals.boyd(plain, sample.cases.size)
    intervals = limits(union), limits(cautious), boyd, rivals.percentile(draws)
    return (union.estimate, plain), intervals


def average_precisions(count):
    error_rows = []
    print_heading("Sizes", "Marker", "Prev.", "Union", "Cautious", "Boyd", "Bayesian bootstrap")
    for row, (controls, cases, marker, given) in enumerate(DESIGNS):
        prevalence = given or cases / (controls + cases)
        samples = marker.samples(controls, cases, count, row)
        studies = [_study(sample, prevalence, seed) for seed, sample in enumerate(samples)]
        estimates, intervals = zip(*studies, strict=True)
        truth, null = (each.average_precision(prevalence) for each in (marker, marker.weaker))
        design = f"{controls} + {cases}", marker, round(prevalence, 2)
        print_row(*design, *cells(intervals, truth, null))
        if given:
            errors = np.transpose(estimates) - truth
            found = (f"{x.mean():+.3f}/{np.sqrt(np.mean(x**2)):.3f}" for x in errors)
            error_rows.append((*design, f"{truth:.3f}", *found))
    print_heading("Sizes", "Marker", "Prev.", "True value", "Imputed controls", "Plain sum")
    for error_row in error_rows:
        print_row(*error_row)
