"""The Wald interval and test of an area: the estimate plus or minus z standard errors."""

from dataclasses import replace

from rocdesk.models.intervals.normal import critical_value, two_sided_p
from rocdesk.results.tree import Estimate, Method

# The standard error that goes with each default interval names its Wald counterpart.
_COUNTERPARTS: dict[Method, Method] = {
    "scaled-score": "delong",
    "partial-score": "delong",
    "scaled-score-clusters": "obuchowski",
    "partial-score-clusters": "obuchowski",
}


def of_area(area: Estimate, largest: float = 1.0) -> Estimate:
    """Cut off at 0 and `largest`. Without a standard error there is neither interval nor test."""
    value, error = area.estimate or 0.0, area.standard_error
    if error is None:
        return Estimate(area.label, value, level=area.level)
    reach = critical_value(area.level) * error
    return replace(
        area,
        lower=max(value - reach, 0.0),
        upper=min(value + reach, largest),
        p_value=None if area.p_value is None else two_sided_p((value - 0.5) / error),
        method=_COUNTERPARTS.get(area.method, "wald"),
    )
