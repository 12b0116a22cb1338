"""The band of a ROC curve whose rows are clustered or weighted. It is rocdesk's own."""

from dataclasses import replace

import numpy as np

from rocdesk.arrays import Floats
from rocdesk.models.core.curves import FPR, Roc
from rocdesk.models.intervals.credible import limits


def widened(roc: Roc, heights: Floats, level: float) -> Roc:
    """The band for independent rows, stretched to the bootstrap's where that is wider.

    The bootstrap's alone has no width where the curve is level at 1.
    """
    curve = roc.curve
    lower, upper = (
        np.interp(curve.x, FPR, np.concatenate([[0], each, [1]]))
        for each in limits(heights.T, level)
    )
    band = replace(
        curve, lower=np.minimum(curve.lower, lower), upper=np.maximum(curve.upper, upper)
    )
    return replace(roc, curve=band)
