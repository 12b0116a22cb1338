"""Whether the data contradict a parametric model, and the quantiles that show how."""

import numpy as np
from scipy.special import chdtr, fdtr

from rocdesk.arrays import Floats, run_middles
from rocdesk.kernels.likelihood import families, laws, replicates
from rocdesk.kernels.likelihood.families import Summary
from rocdesk.kernels.likelihood.laws import Law
from rocdesk.models.likelihood.families import Working
from rocdesk.models.likelihood.inference import Profile
from rocdesk.task import Progress

# A model gets two tests at most, so a true one is contradicted in about 4% of samples at most.
TEST_LEVEL = 0.02
_BOOTSTRAP_SAMPLES = 250
_BATCH = 10
# The distance has all but reached its limiting distribution at this size.
_LARGEST_BOOTSTRAP_GROUP = 200
_MOST_TESTED = 20_000
_MOST_PLOTTED = 300


def draw(law: Law, shares: Floats) -> Floats:
    """Uniform numbers turned into values of `law`."""
    return laws.quantiles(law, shares.ravel()).reshape(shares.shape)


def quantile_pairs(working: Working, group: int, law: Law) -> tuple[Floats, Floats]:
    """Fitted and observed quantiles, in the marker's units."""
    values = working.groups[group]
    ranks = np.union1d(run_middles(values.size, _MOST_PLOTTED), [0, values.size - 1])
    fitted = laws.quantiles(law, (ranks + 0.5) / values.size)
    return working.to_marker(fitted), working.to_marker(values[ranks])


def _in_either_tail(share: float) -> bool:
    return 2 * min(share, 1 - share) <= TEST_LEVEL


def _variances_differ(data: Summary) -> bool:
    """The F test."""
    (n, m), (first, second) = data.size, data.scatter
    ratio = first * n * (m - 1) / (second * m * (n - 1)) if second else np.inf
    return _in_either_tail(fdtr(n - 1, m - 1, ratio))


def _dispersion_differs(data: Summary) -> bool:
    """Fisher's index of dispersion, summed over the groups."""
    index = np.dot(data.size, np.divide(data.scatter, data.centre))
    return _in_either_tail(chdtr(sum(data.size) - 2, index))


def _shape_differs(working: Working, profile: Profile, progress: Progress) -> bool:
    """The Anderson-Darling distance against its parametric bootstrap.

    The seed is fixed, so that the verdict belongs to the data. Sampling stops once it is certain.
    """
    controls, cases = (g[None, run_middles(g.size, _MOST_TESTED)] for g in working.groups)
    observed = replicates.misfits(working.model, controls, cases)[0]
    rng, as_far = np.random.default_rng(0), 0
    for _ in range(_BOOTSTRAP_SAMPLES // _BATCH):
        progress.check()
        controls, cases = (
            draw(law, np.sort(rng.random((_BATCH, min(group.size, _LARGEST_BOOTSTRAP_GROUP)))))
            for law, group in zip(profile.laws(), working.groups, strict=True)
        )
        as_far += int((replicates.misfits(working.model, controls, cases) >= observed).sum())
        if as_far >= TEST_LEVEL * _BOOTSTRAP_SAMPLES:
            return False
    return True


def contradiction(working: Working, profile: Profile, progress: Progress) -> str | None:
    """What the model gets wrong: "variances", "dispersion", "shape", or nothing."""
    if working.model.family == families.POISSON:
        return "dispersion" if _dispersion_differs(profile.data) else None
    if working.model.family == families.NORMAL and _variances_differ(profile.data):
        return "variances"
    return "shape" if _shape_differs(working, profile, progress) else None
