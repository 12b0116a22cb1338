"""From the probability of disease before a yes/no test to that after it."""

from collections.abc import Mapping

import numpy as np

from rocdesk.analyses.shared.figures.roc import band_caption, banded, rate_axis
from rocdesk.models.core.curves import Curve
from rocdesk.models.intervals.proportions import measure_of, risk
from rocdesk.results import formats
from rocdesk.results.figures import GUIDE, Figure, Line, Look, Mark, Points, summaries
from rocdesk.results.tree import Estimate

_BEFORE = np.sin(np.linspace(0.001, np.pi / 2 - 0.001, 120)) ** 2
_RESULTS = {"lr_positive": "After a positive result", "lr_negative": "After a negative result"}


def post_test_figure(
    estimates: Mapping[str, Estimate], prevalence: float | None, some_unclear: bool
) -> Figure:
    ends = np.array([0.0, 1.0])
    marks: list[Mark] = [Line(ends, ends, style=GUIDE, thin=True)]
    for style, (name, label) in enumerate(_RESULTS.items()):
        ratios = measure_of(estimates[name])
        if np.isnan(ratios[0]):  # nobody has that result
            continue
        band, line = banded(Curve(_BEFORE, *risk(ratios[:, None], _BEFORE)), style, label)
        marks += [line] if np.isnan(ratios).any() else [band, line]
        if prevalence:
            after = risk(ratios[:1], prevalence)
            marks.append(Points(np.array([prevalence]), after, style=style, large=True))
    caption = (
        f"By Bayes's theorem, from the likelihood ratios{' of conclusive results' * some_unclear}."
    )
    if prevalence:
        caption += f" The dots are at a pre-test probability of {formats.rate(prevalence)}."
    return Figure(
        "post-test",
        "From pre-test to post-test probability",
        rate_axis("Pre-test probability"),
        rate_axis("Post-test probability"),
        summaries(marks),
        caption,
        square=True,
        look=Look(legend="above"),
        about_bands=band_caption(estimates["lr_positive"].level, "confidence"),
    )
