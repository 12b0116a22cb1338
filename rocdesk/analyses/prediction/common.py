"""What `calibration` shares with the analyses that fit a risk model."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from rocdesk.analyses.shared.figures.roc import band_caption, banded, rate_axis
from rocdesk.arrays import Floats
from rocdesk.models.prediction.calibration import Smooth
from rocdesk.results import formats
from rocdesk.results.figures import GUIDE, Bars, Figure, Line, Look, Mark, Points, summaries
from rocdesk.results.tree import Estimate, Style

HOLDS = "Does a risk score hold in new patients?"
# Each measure's name and format.
MEASURES: dict[str, tuple[str, Style]] = {
    "auc": ("AUC", "proportion"),
    "brier": ("Brier score", "proportion"),
    "brier_scaled": ("Scaled Brier score", "proportion"),
    "intercept": ("Calibration intercept", "thousandths"),
    "slope": ("Calibration slope", "thousandths"),
    "observed_expected": ("Observed / expected", "thousandths"),
}
Groups = Sequence[tuple[int, float, Estimate]]
_BINS, _BARS_HEIGHT = 50, 0.12


def curve_method(smooth: Smooth | None) -> str:
    if smooth is None:
        return ""
    shape = f"a restricted cubic spline with {smooth.knots} knots (Harrell, 2015) of "
    return (
        f"The calibration curve was a logistic regression on {shape if smooth.knots else ''}the "
        "log odds of the predicted risk."
    )


def calibration_figure(
    risks: Floats, smooth: Smooth | None, groups: Groups, level: float, title: str
) -> Figure:
    """The axes stop short of 1 if all the risks are low."""
    shares = np.array([(risk, each.estimate) for _, risk, each in groups], float).T
    highest = max(float(risks.max()), float(shares.max()))
    top = next(
        x for x in (0.02, 0.05, 0.1, 0.2, 0.4, 0.6, 0.8, 1.0) if 1.1 * highest <= x or x == 1
    )
    counts, edges = np.histogram(risks, _BINS, (0, top))
    ideal = np.array([0, top])
    marks: list[Mark] = [Line(ideal, ideal, "Ideal", GUIDE, thin=True)]
    marks += banded(smooth.curve, label="Smooth curve") if smooth else []
    marks.append(
        Points(shares[0].copy(), shares[1].copy(), "Groups of similar risk", 1, large=True)
    )
    bars = Bars(edges, _BARS_HEIGHT * top * counts / counts.max())
    x, y = (replace(rate_axis(f"{x} risk"), limits=(0, top)) for x in ("Predicted", "Observed"))
    return Figure(
        "calibration",
        title,
        x,
        y,
        [bars, *summaries(marks)],
        f"The bars show how the {formats.counted(risks.size, 'predicted risk')} are distributed.",
        square=True,
        look=Look(legend="upper left"),
        about_bands=band_caption(level, "confidence") if smooth else "",
    )
