"""How often each small-sample interval covers a known area, by simulation."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from scipy.special import ndtri

from rocdesk.arrays import Floats
from rocdesk.kernels.likelihood import families, replicates
from rocdesk.kernels.likelihood.families import Model, Summary
from rocdesk.kernels.likelihood.laws import Law
from rocdesk.models.likelihood.checks import draw
from rocdesk.models.likelihood.families import Parametric, check_limits, over_range, unbounded
from rocdesk.models.likelihood.inference import WHOLE, Profile, wald
from rocdesk.models.refusal import Refusal
from rocdesk.task import Progress, batches, in_parallel

METHODS = ("rstar", "rp", "wald")
# The fields of `Shape` that each family reads.
SHAPE_FIELDS = {
    families.UNEQUAL: ("sd_ratio",),
    families.GAMMA: ("control_shape", "case_shape"),
    families.POISSON: ("control_mean",),
    families.TRUNCATED_NORMAL: ("lower_limit", "upper_limit"),
    families.TRUNCATED_EXPONENTIAL: ("decay",),
}
_MICROSECONDS_PER_BATCH = 15_000
_BATCHES_PER_ROUND = 8


@dataclass(frozen=True, kw_only=True)
class Shape:
    """What sets two populations besides their AUC.

    Limits are in standard deviations from the controls' mean, both taken before truncation.
    `decay` is the controls' rate times the distance between the limits.
    """

    sd_ratio: float = 1.0
    control_shape: float = 2.0
    case_shape: float = 2.0
    control_mean: float = 3.0
    lower_limit: float | None = None
    upper_limit: float | None = None
    decay: float = 3.0


@dataclass(frozen=True)
class Populations:
    """`truth` is the probit of the area that the intervals aim at, as the kernels orient it."""

    model: Model
    laws: tuple[Law, Law]
    sign: int
    truth: float


@dataclass(frozen=True)
class Tally:
    """For each method, its sorted statistics at the true area, from samples that had a fit."""

    statistics: dict[str, Floats]
    drawn: int

    @property
    def fitted(self) -> int:
        return self.statistics["rstar"].size

    def shares(self, method: str, levels: Floats) -> tuple[Floats, Floats, Floats]:
        """Intervals that cover the truth, lie wholly below it (left), and wholly above (right)."""
        values, critical = self.statistics[method], ndtri((1 + levels) / 2)
        left = np.searchsorted(values, -critical, side="left")
        right = values.size - np.searchsorted(values, critical, side="right")
        return (values.size - left - right) / values.size, left / values.size, right / values.size

    def error(self, share: Floats | float) -> Floats:
        """A share's Monte Carlo standard error."""
        return np.asarray(np.sqrt(share * (1 - share) / self.fitted))


def fitted_shape(profile: Profile, probit: float) -> dict[str, float]:
    """The fields of `Shape` that mimic the best fit with a given probit."""
    controls, cases = profile.laws(probit)
    match profile.model.family:
        case families.UNEQUAL:
            return {"sd_ratio": cases.shape / controls.shape}
        case families.GAMMA:
            return {"control_shape": controls.shape, "case_shape": cases.shape}
        case families.POISSON:
            return {"control_mean": controls.location}
        case families.TRUNCATED_EXPONENTIAL:
            return {"decay": -controls.location}
        case families.TRUNCATED_NORMAL:
            limits = {"lower_limit": controls.low, "upper_limit": controls.high}
            return {
                name: (limit - controls.location) / controls.shape
                for name, limit in limits.items()
                if math.isfinite(limit)
            }
    return {}


def populations(
    spec: Parametric,
    auc: float,
    shape: Shape,
    sign: int = 1,
    specificities: tuple[float, float] = WHOLE,
) -> Populations:
    """The controls follow from `shape`; the cases are moved until the whole area is `auc`."""
    from scipy.optimize import brentq  # slow to import

    model, centre, location, spreads = unbounded(spec.family), 0.0, 0.0, (0.0, 0.0)
    match spec.family:
        case families.UNEQUAL:
            spreads = 0.0, math.log(shape.sd_ratio)
        case families.GAMMA:
            spreads = math.log(shape.control_shape), math.log(shape.case_shape)
        case families.EXPONENTIAL:
            centre = 1.0
        case families.POISSON:
            centre = float(shape.control_mean)
        case families.TRUNCATED_EXPONENTIAL:
            model, location = Model(spec.family, 0.0, 1.0), math.asinh(-shape.decay)
        case families.TRUNCATED_NORMAL:
            low, high = check_limits(shape.lower_limit, shape.upper_limit)
            model, spreads = Model(spec.family, float(low), float(high)), (1.0, 0.0)
    frame = Summary((1.0, 1.0), (centre, centre), (1.0, 1.0))

    def miss(shift: float) -> float:
        point = location, location + shift, *spreads
        return families.probit(model, frame, point) - sign * float(ndtri(auc))

    reach = -math.copysign(1e-3, miss(0.0))
    while reach * miss(reach) < 0 and abs(reach) < 1e7:
        reach *= 2
    if not reach * miss(reach) >= 0:
        raise Refusal("auc-out-of-reach", model=spec.adjective, auc=auc)
    point = location, location + brentq(miss, 0.0, reach, xtol=1e-14), *spreads
    aimed = over_range(model, specificities, sign)
    truth = families.probit(aimed, frame, point)
    return Populations(aimed, families.laws(model, frame, point), sign, truth)


def microseconds(model: Model, subjects: int) -> float:
    """A rough cost of one replicate, which depends on nothing but the scenario."""
    partial = (model.start, model.stop) != WHOLE
    fit = {families.GAMMA: 100, families.POISSON: 100, families.UNEQUAL: 30}.get(model.family, 15)
    if partial or model.family in (families.TRUNCATED_NORMAL, families.TRUNCATED_EXPONENTIAL):
        fit = (200, 1000, 3000)[families.dimension(model) - 2]
    return fit + subjects * (1 if model.family in (families.GAMMA, families.POISSON) else 0.1)


def simulate(
    truth: Populations, sizes: tuple[int, int], count: int, seed: int, progress: Progress
) -> Iterator[list[Floats]]:
    """After each round of batches, those so far. `tally` reads them."""
    size = max(int(_MICROSECONDS_PER_BATCH / microseconds(truth.model, sum(sizes))), 1)
    pieces = batches(count, size)

    def run(piece: slice) -> Floats:
        rng = np.random.default_rng([seed, piece.start])
        controls, cases = (
            draw(law, rng.random((piece.stop - piece.start, subjects)))
            for law, subjects in zip(truth.laws, sizes, strict=True)
        )
        estimate, error, root, modified = replicates.roots_at_truth(
            truth.model, controls, cases, truth.truth
        )
        return truth.sign * np.array([modified, root, wald(estimate, error, truth.truth)])

    done: list[Floats] = []
    for turn in batches(len(pieces), _BATCHES_PER_ROUND):
        progress.report(turn.start / len(pieces), "Simulating samples")
        done += in_parallel(run, pieces[turn], progress)
        yield done


def tally(done: list[Floats]) -> Tally:
    statistics = np.concatenate(done, axis=1)
    fitted = np.sort(statistics[:, np.isfinite(statistics[0])])
    return Tally(dict(zip(METHODS, fitted, strict=True)), statistics.shape[1])
