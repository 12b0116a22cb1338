"""One area or volume: partial, nearly perfect, weighted for censoring, or of three classes."""

import numpy as np
from scipy.special import ndtr, ndtri

from benchmarks.coverage.own_methods import rivals
from benchmarks.coverage.own_methods.populations import STEPS, Marker, weaker_area
from benchmarks.coverage.own_methods.rivals import LEVEL, RESAMPLES
from benchmarks.coverage.own_methods.tables import cells, limits, print_heading, print_row
from benchmarks.populations.follow_up import ROLES, STUDIES, Study
from rocdesk.data.samples.classes import ThreeClasses
from rocdesk.data.samples.follow_up import FollowUpRoles, follow_ups
from rocdesk.errors import InputError
from rocdesk.models.core.spans import Span
from rocdesk.models.intervals import scaled_score
from rocdesk.models.intervals.separation import without_false_certainty
from rocdesk.models.ranks import bayesian_bootstrap, empirical, partial, resampling
from rocdesk.models.survival.censoring_weights import CensoringWeights
from rocdesk.models.three_classes import surface
from rocdesk.task import Progress

# Controls, cases, the marker, and the largest false positive rate in the range.
PARTIAL = [
    (15, 15, Marker(0.8), 0.2),
    (30, 30, Marker(0.8), 0.1),
    (30, 30, Marker(0.97), 0.2),
    (200, 20, Marker(0.9, 2), 0.1),
    (20, 200, Marker(0.85, 0.5), 0.1),
    (100, 100, Marker(0.85), 0.2),
    (300, 300, Marker(0.85), 0.2),
    (15, 15, Marker(0.99), 0.2),
    (100, 10, Marker(0.6), 0.05),
]
NEARLY_PERFECT = [
    (10, 10, Marker(0.95)),
    (15, 15, Marker(0.99)),
    (30, 30, Marker(0.95)),
    (30, 30, Marker(0.99)),
    (100, 10, Marker(0.98, 2)),
    (100, 100, Marker(0.999)),
]
_WEIBULL = STUDIES["Weibull times, log-normal marker"]
_STRONG = Study(lambda time, z: _WEIBULL.risk(time, 4 * z))
# Subjects, the study, and the time of the curve.
FOLLOWED = [
    (40, _WEIBULL, 4),
    (60, _STRONG, 4),
    (200, STUDIES["Rare events"], 4),
    (300, _WEIBULL, 4),
]
# The classes' sizes, the distance between neighbouring means, and the last class's spread.
CLASSES = [
    ((10, 10, 10), 1, 1),
    ((15, 15, 15), 3, 1),
    ((100, 30, 10), 2, 2),
    ((80, 80, 80), 1, 1),
]


def _wald(estimate):
    return rivals.wald(estimate.estimate, estimate.standard_error or 0)


def _partial_intervals(sample, span, seed):
    """All are of the area divided by the span's width."""
    curve = empirical.segments(sample)
    share, _ = partial.rescaled(partial.area(curve, span, LEVEL), span)
    markers = [resampling.Placed.in_order(curve)]
    units = resampling.Units.independent(sample.controls.size, sample.cases.size)
    draws = resampling.replicate(
        markers, units, lambda curves: curves.areas(span), RESAMPLES, seed, Progress()
    )
    return (
        limits(share),
        _wald(share),
        rivals.logit_wald(share.estimate, share.standard_error or 0),
        rivals.percentile(draws / span.width),
    )


def partial_areas(count):
    print_heading("Sizes", "Marker", "FPR", "rocdesk", "Wald", "Logit Wald", "Percentile")
    for row, (controls, cases, marker, width) in enumerate(PARTIAL):
        samples, span = marker.samples(controls, cases, count, row), Span(low=1 - width)
        intervals = [_partial_intervals(sample, span, seed) for seed, sample in enumerate(samples)]
        found = cells(intervals, marker.mean_height(width), marker.weaker.mean_height(width))
        print_row(f"{controls} + {cases}", marker, width, *found)


def stand_ins(count):
    print_heading("Sizes", "Marker", "Replaced", "rocdesk", "Bayesian bootstrap", "Newcombe")
    for row, (controls, cases, marker) in enumerate(NEARLY_PERFECT):
        intervals, replaced, design = [], 0, scaled_score.Design(controls, cases)
        for seed, sample in enumerate(marker.samples(controls, cases, count, row)):
            fit = bayesian_bootstrap.posterior(sample, LEVEL, seed, Progress(), RESAMPLES)
            shown = without_false_certainty(fit.auc, sample)
            newcombe = scaled_score.limits(fit.auc.estimate, 0.0, design, LEVEL)
            intervals.append((limits(shown), rivals.percentile(fit.auc_draws), newcombe))
            replaced += shown.method == "newcombe"
        found = cells(intervals, marker.auc, marker.weaker.auc)
        print_row(f"{controls} + {cases}", marker, f"{replaced / count:.0%}", *found)


def _followed_samples(study, size, time, count, seed):
    """A study that rocdesk refuses, for want of two events or two at risk, is drawn again."""
    rng, samples = np.random.default_rng(seed), []
    while len(samples) < count:
        try:
            (sample,) = follow_ups(study.table(size, rng), FollowUpRoles(**ROLES))
            sample.check_time(time)
        except InputError:
            continue
        samples.append(sample)
    return samples


def weighted_areas(count):
    print_heading("Subjects", "Events", "AUC", "rocdesk", "Wald, same weights", "Wald, pooled")
    for row, (size, study, time) in enumerate(FOLLOWED):
        intervals, events, truth = [], [], study.auc(time)
        for sample in _followed_samples(study, size, time, count, row):
            by_strata = CensoringWeights(sample, stratified=True).at(time, LEVEL).auc
            pooled = CensoringWeights(sample, stratified=False).at(time, LEVEL).auc
            intervals.append((limits(by_strata), _wald(by_strata), _wald(pooled)))
            events.append(sample.counts_at(time)[1])
        found = cells(intervals, truth, weaker_area(truth))
        print_row(size, f"{np.mean(events):.0f}", f"{truth:.2f}", *found)


def volumes(count):
    print_heading("Sizes", "VUS", "Spread", "rocdesk", "Wald")
    for row, (sizes, step, spread) in enumerate(CLASSES):
        rng, intervals, middle = np.random.default_rng(row), [], ndtri(STEPS)
        truth = np.mean(ndtr(middle + step) * ndtr((step - middle) / spread))
        for _ in range(count):
            groups = map(rng.normal, (-step, 0, step), (1, 1, spread), sizes)
            sample = ThreeClasses(tuple(map(np.sort, groups)))
            volume = surface.volume_estimate(surface.observed(sample), sample, LEVEL)
            intervals.append((limits(volume), _wald(volume)))
        found = cells(intervals, truth, weaker_area(truth, surface.CHANCE))
        print_row(" + ".join(map(str, sizes)), f"{truth:.2f}", spread, *found)
