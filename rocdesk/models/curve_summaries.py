"""Posterior summaries of a part of a ROC curve, such as a partial area or one point."""

from collections.abc import Callable

import numpy as np

from rocdesk.arrays import Floats
from rocdesk.models.core.curves import FPR, Fit, with_end_heights
from rocdesk.models.intervals.credible import posterior_estimate
from rocdesk.models.parametric.binormal import BinormalFit
from rocdesk.models.ranks.bayesian_bootstrap import BootstrapFit
from rocdesk.models.ranks.resampling import Curves
from rocdesk.results.tree import Estimate

_NO_SPREAD = 1e-6  # draws are in single precision


def _curves(inner: Floats) -> Curves:
    """From heights on `INNER_FPR`, a column for each draw."""
    heights = np.pad(with_end_heights(inner).T, ((0, 0), (1, 1)), constant_values=(0, 1))
    return Curves(np.broadcast_to(np.pad(FPR, 1, mode="edge"), heights.shape), heights)


def summary(fit: Fit, measure: Callable[[Curves], Floats], level: float) -> Estimate | None:
    """The mean and limits of `measure`, taken in each draw. None without draws that vary.

    The measure of the mean curve would be another number, which may lie outside these limits.
    The binormal model has a plug-in estimate, as for its AUC.
    """
    if fit.roc.inner_draws is None:
        return None
    if isinstance(fit, BootstrapFit):
        draws = fit.measured(measure)
    else:
        draws = measure(_curves(fit.roc.inner_draws))
    plug_in = None
    if isinstance(fit, BinormalFit):
        plug_in = measure(_curves(fit.roc.curve.estimate[1:-1, None])).item()
    found = posterior_estimate("", draws.ravel(), level, plug_in)
    return found if (found.upper or 0) - (found.lower or 0) >= _NO_SPREAD else None
