"""The location-scale model with empirical residuals (Pepe, 1998), and its bootstrap.

Each group's score is a least-squares fit plus errors of its own, unknown distribution. The first
draw is the estimate, and the others are resamples.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain

import numpy as np
from numpy.random import Generator

from rocdesk.arrays import Floats
from rocdesk.data.samples.covariates import CovariateSample
from rocdesk.models.core.scale import Scale, score_groups
from rocdesk.models.covariates.conditional import Conditional
from rocdesk.models.covariates.design import Shape
from rocdesk.models.covariates.regression import check_scatter, design_of, fitted_terms
from rocdesk.models.covariates.shift_scale import ALLOWANCES, MOST_JUDGED, first_suited, unevenness
from rocdesk.models.covariates.shifted import Shifted
from rocdesk.models.mixtures.draws import spans_of
from rocdesk.task import Progress, in_parallel

REPLICATES = 1000
# A larger group's resamples are drawn as this many quantiles of its residuals.
MOST_RESAMPLED = 2000
_MOST_IN_ESTIMATE = 20_000


@dataclass(frozen=True)
class SemiparametricFit:
    """`scores` are on the model's scale, ties as they are. `fitted` are their fitted means."""

    model: Conditional
    scores: Sequence[Floats]
    fitted: Sequence[Floats]

    def spread_varies(self, group: int) -> bool:
        """Whether the residuals' size goes with the fitted mean, against the model."""
        return unevenness(self.scores[group], self.fitted[group]) > 1


def _scale(sample: CovariateSample) -> Scale:
    """The raw one, if it suits."""
    markers = sample.thinned(MOST_JUDGED)[0].pooled.groups
    bent = (score_groups(markers, True, allowance=each).scale for each in ALLOWANCES)
    return first_suited(sample, chain([Scale()], bent))


def _resampled(
    errors: Floats, design: Floats, inverse: Floats, replicates: int, rng: Generator
) -> tuple[Floats, Floats]:
    """The coefficients' changes and the sorted residuals of each refit (Freedman, 1981).

    Residuals are smaller than errors, so they are enlarged to the unbiased variance first.
    """
    q, n = design.shape
    drawn = (errors * np.sqrt(n / (n - q)))[rng.integers(n, size=(replicates, n))]
    changes = np.einsum("rn,an->ra", drawn, inverse @ design)
    return changes, np.sort(drawn - np.einsum("ra,an->rn", changes, design), axis=1)


def _at_shares(errors: Floats, shares: Floats) -> Floats:
    places = (shares * errors.size - 0.5).clip(0, errors.size - 1.000001)
    low = places.astype(int)
    return errors[low] + (places - low) * (errors[low + 1] - errors[low])


def _resampled_quantiles(
    errors: Floats, design: Floats, inverse: Floats, replicates: int, rng: Generator
) -> tuple[Floats, Floats]:
    """As `_resampled`, at a cost that does not grow with the group.

    A resample's quantiles are those of the errors at uniform order statistics, whose gaps are
    gamma. In a large group its slopes are normal, and independent of them.
    """
    middles = (np.arange(MOST_RESAMPLED) + 0.5) / MOST_RESAMPLED
    steps = np.diff(middles, prepend=0, append=1) * (errors.size + 1)
    passed = rng.standard_gamma(steps, (replicates, steps.size)).cumsum(axis=1)
    quantiles = _at_shares(errors, passed[:, :-1] / passed[:, -1:])
    noise = rng.standard_normal((replicates, len(design)))
    changes = errors.std() * noise @ np.linalg.cholesky(inverse).T
    moved = quantiles.mean(axis=1) - _at_shares(errors, middles).mean()
    changes[:, 0] += moved - changes @ design.mean(axis=1)
    return changes, quantiles - moved[:, None]


def _group(
    scores: Floats, design: Floats, sign: int, tie: float, replicates: int, rng: Generator
) -> Shifted:
    inverse = np.linalg.inv(np.einsum("an,bn->ab", design, design))
    coefficients = inverse @ np.einsum("an,n->a", design, sign * scores)
    errors = np.sort(sign * scores - np.einsum("a,an->n", coefficients, design))
    is_large = errors.size > MOST_RESAMPLED
    smooth = is_large and not (tie and np.unique(scores).size < MOST_RESAMPLED)  # steps stay steps
    resample = _resampled_quantiles if is_large else _resampled
    changes, others = resample(errors, design, inverse, replicates, rng)
    if errors.size > _MOST_IN_ESTIMATE:
        errors = _at_shares(errors, (np.arange(_MOST_IN_ESTIMATE) + 0.5) / _MOST_IN_ESTIMATE)
    spans = spans_of(np.append(errors.size, np.full(replicates, others.shape[1])))
    coefficients = coefficients + np.pad(changes, ((1, 0), (0, 0)))
    return Shifted(coefficients, np.append(errors, others), spans, smooth, tie, sign)


def fit(
    sample: CovariateSample,
    shapes: Sequence[Shape],
    transform: bool,
    replicates: int,
    seed: int,
    progress: Progress,
) -> SemiparametricFit:
    markers, sign = sample.pooled.groups, sample.pooled.sign
    scale = _scale(sample) if transform else Scale()
    scores = [scale.scores(each) for each in markers]
    progress.report(None, "Fitting the means")
    terms = fitted_terms(sample, shapes, scores, True, progress)
    designs = [design_of(terms[g], sample, g) for g in range(2)]
    check_scatter(sample, scores, designs)
    # Equal markers at equal covariates must stay tied, whatever the rounding of the fitted means.
    can_tie = all(each.levels for each in sample.covariates)
    tie = 1e-9 * float(scores[0].std()) if can_tie else 0.0
    rngs = np.random.default_rng(seed).spawn(2)
    progress.report(None, "Resampling")
    draws = in_parallel(
        lambda g: _group(scores[g], designs[g], sign, tie, replicates, rngs[g]), range(2), progress
    )
    fitted = [sign * each.coefficients[0] @ rows for each, rows in zip(draws, designs, strict=True)]
    freedom = min(rows.shape[1] - len(rows) for rows in designs)
    model = Conditional(draws, terms, scale, sign, None, freedom)
    return SemiparametricFit(model, scores, fitted)
