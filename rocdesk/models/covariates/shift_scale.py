"""The scale of a model in which covariates only shift the marker.

Making the pooled values normal can spoil that: errors that were alike at every covariate value
get a spread that changes with the mean. So the residuals choose the scale.
"""

from collections.abc import Iterable

import numpy as np

from rocdesk.arrays import Floats, evenly_spaced
from rocdesk.data.samples.covariates import CovariateSample
from rocdesk.data.samples.terms import ranks
from rocdesk.models.core.scale import CLOSE_ALLOWANCE, GENTLE_ALLOWANCE, Scale
from rocdesk.models.covariates.design import Shape, terms_of
from rocdesk.models.covariates.regression import design_of

# Those of the bent scales that are worth trying, the gentler first.
ALLOWANCES = (GENTLE_ALLOWANCE, CLOSE_ALLOWANCE)
MOST_JUDGED = 20_000
# The spread is said to vary at this rank correlation, if it is also this many standard errors.
_UNEVEN, _PLAIN = 0.1, 3.0
_MOST_KURTOSIS = 9.0  # that of an exponential distribution


def unevenness(scores: Floats, fitted: Floats) -> float:
    """The rank correlation of the residuals' size with the fitted mean, over its limit."""
    some = evenly_spaced(scores.size, MOST_JUDGED)
    residuals = (scores - fitted)[some]
    sizes = np.abs(residuals - np.median(residuals))
    correlation = abs(float(np.mean(ranks(sizes) * ranks(fitted[some].round(9)))))
    return correlation / max(_UNEVEN, _PLAIN / some.size**0.5)


def first_suited(sample: CovariateSample, candidates: Iterable[Scale]) -> Scale:
    """The first that suits the model, or else the least unsuited.

    A scale suits if lines leave residuals of even spread, without tails that would sway the fit.
    """
    sample, lines = sample.thinned(MOST_JUDGED)[0], Shape("line")

    def design(group: int) -> Floats:
        own = (each for each in sample.covariates if group in each.groups)
        terms = [term for each in own for term in terms_of(each, sample, group, lines, True)]
        return design_of(terms, sample, group)

    designs, tried = [design(group) for group in range(2)], {}
    for scale in candidates:
        worst = 1.0
        for values, rows in zip(sample.pooled.groups, designs, strict=True):
            scores = scale.scores(values)
            fitted = np.linalg.lstsq(rows.T, scores)[0] @ rows
            squares = ((scores - fitted) / (np.ptp(scores) or 1)) ** 2
            kurtosis = np.mean(squares**2) / max(np.mean(squares) ** 2, 1e-300)
            worst = max(worst, unevenness(scores, fitted), kurtosis / _MOST_KURTOSIS)
        if worst == 1:
            return scale
        tried[scale] = worst
    return min(tried, key=tried.__getitem__)
