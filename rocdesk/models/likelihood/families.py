"""The parametric models on offer, the data that each accepts, and its working scale."""

import math
from dataclasses import dataclass

import numpy as np

from rocdesk.arrays import Floats
from rocdesk.data.samples.two_groups import TwoGroups
from rocdesk.kernels.likelihood.families import (
    EXPONENTIAL,
    GAMMA,
    NORMAL,
    POISSON,
    TRUNCATED_EXPONENTIAL,
    TRUNCATED_NORMAL,
    UNEQUAL,
    Model,
)
from rocdesk.models.refusal import Cause, Refusal

# The Poisson AUC takes time in proportion to the square root of the counts.
LARGEST_COUNT = 1_000_000


@dataclass(frozen=True)
class Parametric:
    """`adjective` fits "the … model". If `log`, the family describes the marker's logarithm."""

    label: str
    adjective: str
    family: int
    log: bool = False

    @property
    def truncated(self) -> bool:
        return self.family in (TRUNCATED_NORMAL, TRUNCATED_EXPONENTIAL)

    @property
    def separate_spreads(self) -> bool:
        return self.family in (UNEQUAL, GAMMA)

    @property
    def fewest(self) -> int:
        """Subjects in a group."""
        return 3 if self.separate_spreads else 2


MODELS = {
    "normal": Parametric("Normal, equal variances", "equal-variance normal", NORMAL),
    "normal-unequal": Parametric("Normal, unequal variances", "unequal-variance normal", UNEQUAL),
    "log-normal": Parametric(
        "Log-normal, equal variances", "equal-variance log-normal", NORMAL, log=True
    ),
    "log-normal-unequal": Parametric(
        "Log-normal, unequal variances", "unequal-variance log-normal", UNEQUAL, log=True
    ),
    "exponential": Parametric("Exponential", "exponential", EXPONENTIAL),
    "gamma": Parametric("Gamma", "gamma", GAMMA, log=True),
    "poisson": Parametric("Poisson counts", "Poisson", POISSON),
    "truncated-normal": Parametric("Truncated normal", "truncated normal", TRUNCATED_NORMAL),
    "truncated-exponential": Parametric(
        "Truncated exponential", "truncated exponential", TRUNCATED_EXPONENTIAL
    ),
}


@dataclass(frozen=True)
class Working:
    """Sorted groups on the kernels' scale: (value - origin) / unit, or its logarithm."""

    model: Model
    groups: tuple[Floats, Floats]
    origin: float
    unit: float
    log: bool

    def to_marker(self, values: Floats) -> Floats:
        return self.origin + self.unit * (np.exp(values) if self.log else values)


def unbounded(family: int) -> Model:
    """A family over all the values that it can have."""
    from_zero = family in (EXPONENTIAL, POISSON)
    return Model(family, 0.0 if from_zero else -math.inf, math.inf)


def check_limits(low: float | None, high: float | None) -> tuple[float, float]:
    """The limits of truncation, with infinity for one that is not given."""
    if low is None and high is None:
        raise Refusal("no-limits-given")
    low, high = -math.inf if low is None else low, math.inf if high is None else high
    if low >= high:
        raise Refusal("limits-reversed", low=low, high=high)
    return low, high


def _check_values(sample: TwoGroups, spec: Parametric, low: float, high: float) -> None:
    values = np.concatenate(sample.groups)

    def refuse(cause: Cause, is_wrong: np.ndarray, bound: float = 0) -> None:
        if count := int(is_wrong.sum()):
            raise Refusal(
                cause,
                marker=sample.marker,
                model=spec.adjective,
                count=count,
                example=values[is_wrong][0],
                bound=bound,
            )

    if spec.log:
        refuse("not-positive", values <= 0)
    elif spec.truncated:
        refuse("below-limit", values < low, low)
        refuse("above-limit", values > high, high)
    else:
        refuse("negative", values < low)
    if spec.family == POISSON:
        refuse("not-counts", values % 1 != 0)
        refuse("huge-counts", values > LARGEST_COUNT, LARGEST_COUNT)


def _check_groups(sample: TwoGroups, spec: Parametric, low: float, high: float) -> None:
    constant = [group[0] == group[-1] for group in sample.groups]
    shared_spread = spec.family in (NORMAL, TRUNCATED_NORMAL)
    if shared_spread and all(constant):
        raise Refusal("both-constant", marker=sample.marker)
    for name, group, same in zip(("control", "case"), sample.groups, constant, strict=True):
        about = {"marker": sample.marker, "model": spec.adjective, "group": name}
        if group.size < spec.fewest:
            raise Refusal("few-subjects", size=group.size, fewest=spec.fewest, **about)
        if same and spec.separate_spreads:
            raise Refusal("group-constant", value=group[0], **about)
        if same and group[0] in (low, high):
            raise Refusal("group-at-limit", value=group[0], **about)


def working(
    sample: TwoGroups, spec: Parametric, low: float | None = None, high: float | None = None
) -> Working:
    """Raises `Refusal` for data that the model cannot have produced, or cannot fit."""
    family = spec.family
    if spec.truncated:
        from_zero = family == TRUNCATED_EXPONENTIAL and low is None and high is not None
        low, high = check_limits(0.0 if from_zero else low, high)
    elif low is not None or high is not None:
        raise Refusal("limits-unused", model=spec.adjective)
    else:
        _, low, high, _, _ = unbounded(family)
    _check_values(sample, spec, low, high)
    _check_groups(sample, spec, low, high)

    smallest = float(min(group[0] for group in sample.groups))
    largest = float(max(group[-1] for group in sample.groups))
    if family == TRUNCATED_EXPONENTIAL and high == math.inf:
        family = EXPONENTIAL  # it has no memory, so a lower limit only shifts it
    if spec.log:
        origin, unit = 0.0, math.sqrt(smallest) * math.sqrt(largest)
    elif family == POISSON:
        origin, unit = 0.0, 1.0
    elif family in (EXPONENTIAL, TRUNCATED_EXPONENTIAL):
        origin, unit = low, (high if high < math.inf else largest) - low
    else:
        origin, unit = smallest, largest - smallest
    controls, cases = ((group - origin) / unit for group in sample.groups)
    groups = (np.log(controls), np.log(cases)) if spec.log else (controls, cases)
    model = Model(family, (low - origin) / unit, (high - origin) / unit)
    return Working(model, groups, origin, unit, spec.log)


def over_range(model: Model, specificities: tuple[float, float], sign: int) -> Model:
    """The model for a partial area. Kernels take higher values as abnormal, so where lower ones
    are, the range is mirrored here and the probit's sign must be changed by the caller.
    """
    start, stop = specificities if sign > 0 else (1 - specificities[1], 1 - specificities[0])
    return model._replace(start=float(start), stop=float(stop))
