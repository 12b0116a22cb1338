"""A cut-off's accuracy at a horizon, with censoring weights."""

import numpy as np

from rocdesk.arrays import Floats
from rocdesk.data.samples.follow_up import FollowUp
from rocdesk.models.core.outcomes import Outcomes, share_estimate
from rocdesk.models.ranks import empirical
from rocdesk.models.ranks.empirical import Segments
from rocdesk.results.tree import Estimate

REPLICATES = 1000
_MOST_CORNERS = 400


def youden(curve: Segments) -> tuple[float, float]:
    """The most specific of the best cut-offs, and the next value on the healthy side."""
    best = int((curve.sensitivity - curve.fpr)[1:].round(12).argmax())
    return float(curve.cutoffs[best]), float(curve.cutoffs[min(best + 1, curve.cutoffs.size - 1)])


def accuracy(
    sample: FollowUp, outcomes: Outcomes, cutoff: float, level: float
) -> dict[str, Estimate]:
    """A predictive value of a result that nobody has is left out."""
    positive, ill = (sample.sign * sample.values >= sample.sign * cutoff) * 1.0, outcomes.happened
    shares = {
        "sensitivity": outcomes.mean(positive, ill),
        "specificity": outcomes.mean(1 - positive, 1 - ill),
        "ppv": outcomes.mean(ill, positive),
        "npv": outcomes.mean(1 - ill, 1 - positive),
    }
    return {name: x.as_share("", level) for name, x in shares.items() if np.isfinite(x.value)}


def _resampled(rates: Floats, size: float, rng: np.random.Generator) -> Floats:
    counts = rng.multinomial(max(round(size), 1), np.diff(rates).clip(0), REPLICATES)
    return np.cumsum(counts, axis=1) / counts[0].sum()


def corrected(curve: Segments, rates: dict[str, Estimate], seed: int) -> dict[str, Estimate]:
    """Less the optimism of choosing by Youden's index, in resamples of the effective sizes."""
    rng, corners = (
        np.random.default_rng(seed),
        empirical.thinned(curve.fpr, curve.sensitivity, _MOST_CORNERS),
    )
    seen = curve.sensitivity[corners], curve.fpr[corners]
    sizes = float(curve.cases.sum()), float(curve.controls.sum())
    drawn = [_resampled(own, size, rng) for own, size in zip(seen, sizes, strict=True)]
    best, found = (drawn[0] - drawn[1]).argmax(axis=1), {}
    for index, (name, sign) in enumerate((("sensitivity", 1), ("specificity", -1))):
        optimism = sign * np.mean(drawn[index][np.arange(REPLICATES), best] - seen[index][best + 1])
        plain = rates[name]
        value = (plain.estimate or 0) - float(optimism)
        share = plain.estimate or 0
        error = plain.standard_error or 0
        size = share * (1 - share) / error**2 if error > 1e-12 else sizes[index]
        found[f"{name}_corrected"] = share_estimate(
            "", value, 0, size, plain.level, "wilson-corrected"
        )
    return found
