"""Whether predicted risks agree with what happened (Van Calster et al., 2016).

A yes-or-no outcome is judged on the log-odds scale. One at a horizon is judged on the
complementary log-log scale, on which a Cox model's risks are straight (McLernon et al., 2023).
"""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from rocdesk.arrays import Floats
from rocdesk.data.samples import splines
from rocdesk.data.samples.follow_up import FollowUp
from rocdesk.models.core.curves import Curve
from rocdesk.models.core.outcomes import Outcomes, Statistic, share_estimate, wald_estimate
from rocdesk.models.intervals.normal import critical_value
from rocdesk.models.prediction import logistic
from rocdesk.models.survival import cox
from rocdesk.models.survival.censoring_weights import pooled_outcomes
from rocdesk.results.tree import Estimate

_POINTS = 100
_GROUPS = 10
# From these numbers in the smaller group on, the curve has a further knot.
_MORE_KNOTS = (50, 200)


@dataclass(frozen=True)
class Calibration:
    """`line` has the intercept and the slope that recalibrate, unless the slope is infinite."""

    estimates: dict[str, Estimate]
    line: tuple[float, float] | None


def held_inside(risks: Floats) -> Floats:
    """A risk of 0 or 1 has no log odds, so it moves halfway to the nearest other."""
    inner = risks[(risks > 0) & (risks < 1)]
    return risks.clip(inner.min() / 2, min((1 + inner.max()) / 2, np.nextafter(1, 0)))


def to_hazard_scale(risks: Floats) -> Floats:
    return np.log(-np.log1p(-risks))


def from_hazard_scale(scores: Floats) -> Floats:
    return -np.expm1(-np.exp(np.minimum(scores, 40)))


def brier(risks: Floats, outcomes: Outcomes) -> Statistic:
    return outcomes.mean((outcomes.happened - risks) ** 2)


def scaled_brier(risks: Floats, outcomes: Outcomes) -> Statistic:
    """The share by which it falls below that of giving everybody the mean risk."""
    own, share = brier(risks, outcomes), outcomes.mean(outcomes.happened).value
    plain = brier(np.full(risks.size, share), outcomes)
    ratio = own.value / plain.value
    return Statistic(1 - ratio, (ratio * plain.influences - own.influences) / plain.value)


def _observed_expected(observed: Statistic, risks: Floats, level: float) -> Estimate:
    expected = float(risks.mean())
    influences = observed.influences - observed.value * (risks / expected - 1) / risks.size
    share = replace(observed, influences=influences).as_share("", level)
    value, lower, upper = ((x or 0) / expected for x in (share.estimate, share.lower, share.upper))
    return Estimate("", value, lower, upper, level=level, method=share.method)


def _shift(scores: Floats, to_risks: Callable[[Floats], Floats], share: float) -> float:
    """What must be added to every score for the mean risk to be `share`."""
    from scipy.optimize import brentq  # slow to import

    reach = float(np.abs(scores).max()) + 50
    return brentq(lambda x: to_risks(scores + x).mean() - share, -reach, reach, xtol=1e-12)


def _covariance(fit: logistic.Fit, outcomes: Outcomes) -> Floats:
    """With censoring weights, the sandwich."""
    if (outcomes.weights == 1).all():
        return fit.covariance
    fitted = logistic.risks(fit.scores())
    # Residuals understate errors by their leverage (Mancl and DeRouen, 2001).
    leverages = outcomes.weights * fitted * (1 - fitted) * fit.errors(fit.design) ** 2
    residuals = outcomes.weights * (outcomes.happened - fitted) / (1 - leverages).clip(1e-3)
    influences = fit.covariance @ np.array(
        [outcomes.with_weights(x * residuals) for x in fit.design]
    )
    return influences @ influences.T


def logistic_line(
    scores: Floats, outcomes: Outcomes, level: float
) -> tuple[Estimate, tuple[float, float] | None]:
    """The slope on the log odds, and the line as `Calibration` has it."""
    is_flat = np.ptp(scores[outcomes.weights > 0]) == 0
    if is_flat or (fit := logistic.fit(scores[None], outcomes.happened, outcomes.weights)).firth:
        return Estimate("", None, level=level), None
    intercept, slope = fit.in_units.tolist()
    error = _covariance(fit, outcomes)[1, 1] ** 0.5 / fit.spreads[0]
    return wald_estimate("", slope, float(error), level), (intercept, slope)


def of_log_odds(scores: Floats, is_case: np.ndarray, level: float) -> Calibration:
    observed = Outcomes.known(is_case).mean(is_case)
    shift = _shift(scores, logistic.risks, observed.value)
    moved = logistic.risks(scores + shift)
    estimates = {
        "intercept": wald_estimate("", shift, max(moved @ (1 - moved), 1e-300) ** -0.5, level),
        "observed_expected": _observed_expected(observed, logistic.risks(scores), level),
    }
    slope, line = logistic_line(scores, Outcomes.known(is_case), level)
    return Calibration(estimates | {"slope": slope}, line)


def at_horizon(sample: FollowUp, horizon: float, level: float) -> Calibration:
    """The observed risk is Kaplan and Meier's, or Aalen and Johansen's."""
    outcomes, scores = pooled_outcomes(sample, horizon), to_hazard_scale(held_inside(sample.values))
    observed = outcomes.mean(outcomes.happened)
    shift = _shift(scores, from_hazard_scale, observed.value)
    moved = from_hazard_scale(scores + shift)
    rise = float(np.mean(np.exp(np.minimum(scores + shift, 40)) * (1 - moved)))
    gap = observed - Statistic(0.0, (moved - moved.mean()) / moved.size)
    estimates = {
        "intercept": wald_estimate("", shift, gap.error / rise, level),
        "observed_expected": _observed_expected(observed, sample.values, level),
    }
    if (fit := cox.fit(sample, scores, horizon)) is None:
        return Calibration(estimates | {"slope": Estimate("", None, level=level)}, None)
    estimates["slope"] = wald_estimate("", fit.slope, fit.error, level)
    return Calibration(estimates, (fit.log_baseline, fit.slope))


@dataclass(frozen=True)
class Smooth:
    """`gaps` are each subject's distance from the diagonal."""

    curve: Curve
    knots: int
    gaps: Floats


def smooth(risks: Floats, outcomes: Outcomes, level: float) -> Smooth | None:
    """A logistic regression on a restricted cubic spline of the risks' log odds."""
    scores, known = logistic.log_odds(held_inside(risks)), outcomes.weights > 0
    if np.ptp(scores[known]) < 1e-9:
        return None
    cases = int(outcomes.happened.sum())
    count = 3 + int(np.searchsorted(_MORE_KNOTS, min(cases, known.sum() - cases), "right"))
    knots = splines.knots_of(scores[known], count)
    is_curved = 3 <= knots.size <= np.unique(scores[known]).size

    def terms(values: Floats) -> Floats:
        return splines.basis(knots) @ splines.pieces(values, knots) if is_curved else values[None]

    fit = logistic.fit(terms(scores), outcomes.happened, outcomes.weights)
    fitted, covariance = logistic.risks(fit.scores()), _covariance(fit, outcomes)
    low, high = np.quantile(scores, [0.005, 0.995] if scores.size > 1000 else [0, 1]).tolist()
    x = logistic.risks(np.linspace(low, high, _POINTS))
    x = np.union1d(x, np.linspace(x[0], x[-1], _POINTS)).clip(1e-300, np.nextafter(1, 0))
    along = terms(logistic.log_odds(x))
    reach = critical_value(level) * fit.errors(fit.standardised(along), covariance)
    curve = (logistic.risks(fit.scores(along) + side * reach) for side in (0, -1, 1))
    return Smooth(Curve(x, *curve), knots.size if is_curved else 0, np.abs(fitted - risks))


def by_group(risks: Floats, outcomes: Outcomes, level: float) -> list[tuple[int, float, Estimate]]:
    """For up to ten groups of rising risk: the size, the mean risk and the share observed."""
    count = min(max(risks.size // 20, 2), _GROUPS)
    # A large tie falls wholly in the group of its middle, and a small remainder joins the next.
    _, places, sizes = np.unique(risks, return_inverse=True, return_counts=True)
    groups, found = ((sizes.cumsum() - sizes / 2) * count // risks.size)[places], []
    for group in np.unique(groups):
        others = groups[groups != group]
        if others.size and risks.size - others.size < risks.size / count / 2:
            groups[groups == group] = others[np.abs(others - group).argmin()]
    for members in (groups == group for group in np.unique(groups)):
        share = outcomes.mean(outcomes.happened, members)
        if np.isfinite(share.value):
            observed = share_estimate("Observed", share.value, share.error, share.size, level)
            found.append((int(members.sum()), float(risks[members].mean()), observed))
    return found
