"""Many draws of a ROC curve, and posterior summaries of a part, such as a partial area."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from rocdesk.arrays import Floats
from rocdesk.kernels.resampling import weighted_curves as kernels
from rocdesk.models.core.curves import FPR, Fit, with_end_heights
from rocdesk.models.core.spans import Span
from rocdesk.models.intervals.credible import posterior_estimate
from rocdesk.results.tree import Estimate

_NO_SPREAD = 1e-6  # draws are in single precision


@dataclass(frozen=True)
class Curves:
    """Replicates or posterior draws of a ROC curve: a row each, from (0, 0) to (1, 1)."""

    fpr: Floats
    sensitivity: Floats

    def _facing(self, focus: str) -> list[Floats]:
        if focus == "specificity":
            return [np.require(each, float, ["C", "W"]) for each in (self.fpr, self.sensitivity)]
        swapped = (self.sensitivity, self.fpr)
        return [np.ascontiguousarray(1 - each[:, ::-1], float) for each in swapped]

    def areas(self, span: Span) -> Floats:
        x, y = self._facing(span.focus)
        return kernels.areas_between(x, y, 1.0 - span.high, 1.0 - span.low)

    def heights(self, rates: Floats, focus: str = "specificity") -> Floats:
        """A column for each of the rising values of 1 - `focus`."""
        x, y = self._facing(focus)
        return kernels.heights_at(x, y, rates)


def _curves(inner: Floats) -> Curves:
    """From heights on `INNER_FPR`, a column for each draw."""
    heights = np.pad(with_end_heights(inner).T, ((0, 0), (1, 1)), constant_values=(0, 1))
    return Curves(np.broadcast_to(np.pad(FPR, 1, mode="edge"), heights.shape), heights)


def summary(fit: Fit, measure: Callable[[Curves], Floats], level: float) -> Estimate | None:
    """The mean and limits of `measure`, taken in each draw. None without draws that vary.

    The measure of the mean curve would be another number, which may lie outside these limits.
    """
    if fit.roc.inner_draws is None:
        return None
    draws = fit.measured(measure) if fit.measured else measure(_curves(fit.roc.inner_draws))
    plug_in = None
    if fit.plug_in:
        plug_in = measure(_curves(fit.roc.curve.estimate[1:-1, None])).item()
    found = posterior_estimate("", draws.ravel(), level, plug_in)
    return found if (found.upper or 0) - (found.lower or 0) >= _NO_SPREAD else None
